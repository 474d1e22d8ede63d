import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  {
    ...js.configs.recommended,
    files: ["src/**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    files: ["src/**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      ...css.configs.recommended.rules,
      // The variables are declared in one file and used in the others.
      "css/no-invalid-properties": ["error", { allowUnknownVariables: true }],
    },
  },
];
