//! The user's settings for an engine: the `[engine]` table of a pipeline and `--engine-option`.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// The options that koga sets itself, with what to do instead.
const RESERVED: [(&str, &str); 6] = [
    ("Threads", "searches repeat exactly only on one thread, so use --workers for more cores"),
    ("Hash", "set `hash_mb` under [search] in the pipeline file"),
    ("MultiPV", "koga sets it for each search"),
    ("Ponder", "koga never lets an engine ponder"),
    ("UCI_Chess960", "koga sets it for each game"),
    ("SyzygyPath", "give the folder to --syzygy"),
];

/// Two settings are equal when they differ only in the case of the options' names.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EngineSettings {
    /// The arguments of the engine's command line.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "read_options")]
    pub options: BTreeMap<String, String>,
    /// The description of the tables that `--syzygy` gave. Their folder is no part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tablebases: Option<String>,
}

impl EngineSettings {
    pub fn is_default(&self) -> bool {
        *self == EngineSettings::default()
    }

    /// Sets an option, in place of any that has the same name.
    pub fn set(&mut self, option: EngineOption) -> Result<(), String> {
        if let Some((name, instead)) = RESERVED.iter().find(|(name, _)| option.is_named(name)) {
            let is_already_so = *name == "Threads" && option.value == "1";
            return if is_already_so {
                Ok(())
            } else {
                Err(format!("the engine option {name} cannot be set: {instead}"))
            };
        }
        self.options.retain(|name, _| !option.is_named(name));
        self.options.insert(option.name, option.value);
        Ok(())
    }

    /// The same settings with the options' names in lower case, which UCI does not tell apart.
    pub fn normalized(&self) -> EngineSettings {
        let options = self.options.iter().map(|(name, value)| (name.to_lowercase(), value.clone()));
        EngineSettings { options: options.collect(), ..self.clone() }
    }
}

impl PartialEq for EngineSettings {
    fn eq(&self, other: &EngineSettings) -> bool {
        let [a, b] = [self, other].map(EngineSettings::normalized);
        (a.arguments, a.options, a.tablebases) == (b.arguments, b.options, b.tablebases)
    }
}

/// One option with its value. Neither holds a line end, which would start another UCI command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EngineOption {
    pub name: String,
    pub value: String,
}

impl EngineOption {
    fn new(name: &str, value: &str) -> Result<EngineOption, String> {
        let (name, value) = (name.split_whitespace().collect::<Vec<_>>().join(" "), value.trim());
        if name.is_empty() || name.chars().chain(value.chars()).any(char::is_control) {
            return Err("an engine option needs a name, and a value on one line".to_owned());
        }
        let truth = ["true", "false"].into_iter().find(|word| value.eq_ignore_ascii_case(word));
        Ok(EngineOption { name, value: truth.unwrap_or(value).to_owned() })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl FromStr for EngineOption {
    type Err = String;

    fn from_str(text: &str) -> Result<EngineOption, String> {
        let parts = text.split_once('=');
        let (name, value) = parts.ok_or("give NAME=VALUE, such as 'Use NNUE=false'")?;
        EngineOption::new(name, value)
    }
}

/// A file may give a value as text, as a number or as true or false.
fn read_options<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, String>, D::Error> {
    use serde_json::Value;

    let mut settings = EngineSettings::default();
    for (name, value) in BTreeMap::<String, Value>::deserialize(from)? {
        let value = match value {
            Value::String(text) => text,
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => {
                return Err(Error::custom(format!(
                    "`{name}` must be text, a number, true or false"
                )));
            }
        };
        let option = EngineOption::new(&name, &value).map_err(Error::custom)?;
        if settings.options.keys().any(|known| option.is_named(known)) {
            return Err(Error::custom(format!("the option `{name}` is given twice")));
        }
        settings.set(option).map_err(Error::custom)?;
    }
    Ok(settings.options)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_flags(flags: &[&str]) -> Result<EngineSettings, String> {
        let mut settings = EngineSettings::default();
        flags.iter().try_for_each(|flag| settings.set(flag.parse()?))?;
        Ok(settings)
    }

    #[test]
    fn a_file_and_flags_in_any_spelling_give_equal_settings() {
        let file = "[options]\n'Use NNUE' = false\nContempt = 7\nEvalFile = 'a=b.nnue'";
        let flags =
            ["contempt=1", "use  nnue = False", "Contempt=7", "Threads=1", "EvalFile=a=b.nnue"];
        assert_eq!(toml::from_str::<EngineSettings>(file).unwrap(), from_flags(&flags).unwrap());
        assert_ne!(from_flags(&["EvalFile=a"]), from_flags(&["EvalFile=A"]));
    }

    #[test]
    fn options_that_koga_sets_and_text_that_is_no_option_are_refused() {
        let cases = [
            ("threads=4", "--workers"),
            ("SyzygyPath=tables", "--syzygy"),
            ("Contempt", "NAME=VALUE"),
            ("=1", "needs a name"),
            ("Contempt=1\nquit", "on one line"),
        ];
        for (flag, expected) in cases {
            assert!(from_flags(&[flag]).unwrap_err().contains(expected), "{flag}");
        }
        for file in ["options = {MultiPV = 3}", "options = {a = [1]}", "options = {a = 1, A = 2}"] {
            assert!(toml::from_str::<EngineSettings>(file).is_err(), "{file}");
        }
    }
}
