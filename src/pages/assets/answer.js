// Asking the server about a move that a player tries, and showing its answer. answer.rs writes the answers.
/* global one */
/* exported isServed, withSquares, legalMovesAfter, answerTo, tell, tellAnswer, tellThinking */

/**
 * @typedef {object} Answer
 * @property {"right" | "close" | "wrong" | "unchecked"} grade
 * @property {string} text
 * @property {string} [better] It gives the best move away.
 * @property {{text: string, changes: string}[]} [refutation]
 * @property {{eval: string, win: number, best: string | null, arrow: string | null}} [standing]
 */

/** @typedef {{san: string, changes: string, answer?: Answer}} LegalMove */
/** @typedef {LegalMove & {from: string, to: string, rook: string}} Move */

/**
 * @typedef {object} Question
 * @property {string} [fen]
 * @property {string} [variant]
 * @property {string[]} moves From `fen` on.
 * @property {string} [best] The stored best move in place of the last one.
 * @property {number} [win] The mover's stored win% there.
 * @property {number} [cost] The win% that the game's move lost there.
 */

const SIGNS = { right: "✓ ", close: "≈ ", wrong: "✗ ", unchecked: "" };

/** @returns {boolean} False in an exported file. */
function isServed() {
  return !one(document, "main").dataset.page;
}

/**
 * @param {LegalMove} move
 * @returns {Move}
 */
function withSquares(move) {
  const { san, changes } = move;
  return { ...move, from: changes.slice(0, 2), to: changes.slice(3, 5), rook: san.startsWith("O-O") ? changes.slice(6, 8) : "" };
}

/**
 * Throws an error whose message is for the player.
 * @param {string} path
 * @param {Question} question
 */
async function ask(path, question) {
  if (!isServed()) throw new Error("That needs the server, koga serve. This file has no engine.");
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(path, request).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (response?.ok && body) return body;
  throw new Error(body?.error ?? (response ? `The server answered with the error ${response.status}.` : "The server does not answer."));
}

/**
 * @param {Question} question
 * @returns {Promise<Move[]>}
 */
async function legalMovesAfter(question) {
  return (await ask("/moves", question)).map(withSquares);
}

/**
 * @param {Question} question
 * @returns {Promise<Answer>} About its last move.
 */
function answerTo(question) {
  return ask("/guess", question).catch(({ message }) => ({ grade: "unchecked", text: `${question.moves.at(-1)} was not checked. ${message}` }));
}

/**
 * @param {HTMLElement} owner A card, or Game Review.
 * @param {string} text
 * @param {{kind?: string, choices?: HTMLElement[]}} more `kind` is a grade, or `thinking`.
 */
function tell(owner, text, { kind = "", choices = [] } = {}) {
  Object.assign(one(owner, ".feedback"), { textContent: text, className: `feedback ${kind}`.trim() });
  one(owner, ".choices").replaceChildren(...choices);
  if (text) one(owner, choices.length > 0 ? ".choices" : ".feedback").scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} owner
 * @param {Answer} answer
 * @param {(string | undefined)[]} more Sentences to follow it.
 */
function tellAnswer(owner, { grade, text }, ...more) {
  tell(owner, SIGNS[grade] + [text, ...more].filter(Boolean).join(" "), { kind: grade });
}

/**
 * @param {HTMLElement} owner
 * @param {string} san
 */
function tellThinking(owner, san) {
  tell(owner, `Checking ${san}…`, { kind: "thinking" });
}
