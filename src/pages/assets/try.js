// "Try it": the card hides its answer, and the player looks for the moves. puzzle.rs writes the turns.
/* global one, onClick, make, draw, afterMove, cardOf, showStop, movesMeant */
/* exported startTrying, attemptOn, showAttempt, tell, play */

const REPLY_DELAY_MS = 400;

/**
 * @typedef {object} Attempt
 * @property {string} frame
 * @property {Guess[]} guesses The legal moves, or none while the opponent is to move.
 * @property {Guess[][]} turns The present turn and those after it.
 * @property {boolean} isFlawless
 * @property {string} from The square of the piece that is picked up.
 */

/** @type {WeakMap<HTMLElement, Attempt>} */
const attempts = new WeakMap();

/**
 * @param {HTMLElement} card
 * @returns {Attempt | undefined}
 */
function attemptOn(card) {
  return attempts.get(card);
}

/**
 * @param {string} word
 * @returns {Guess}
 */
function guessOf(word) {
  const [san, changes, verdict] = word.split(":");
  const rook = san.startsWith("O-O") ? changes.slice(6, 8) : "";
  return { san, changes, verdict, rook, from: changes.slice(0, 2), to: changes.slice(3, 5) };
}

/**
 * Draws the position, and where the piece on `from` can go.
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {string} from
 */
function showAttempt(card, attempt, from) {
  attempt.from = from;
  const dots = attempt.guesses.filter((guess) => guess.from === from).map(({ to }) => ` dot:${to}`);
  draw(one(card, ".board"), attempt.frame + (from ? ` ring:${from}${dots.join("")}` : ""));
}

/**
 * @param {HTMLElement} card
 * @param {string} text
 * @param {HTMLElement[]} choices
 */
function tell(card, text, choices = []) {
  const feedback = one(card, ".feedback");
  feedback.textContent = text;
  feedback.className = `feedback ${{ "✓": "right", "✗": "wrong" }[text[0]] ?? ""}`;
  one(card, ".choices").replaceChildren(...choices);
  if (text) one(card, ".response").scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 */
function beginTurn(card, attempt) {
  attempt.guesses = attempt.turns[0].filter(({ verdict }) => verdict !== "reply");
  showAttempt(card, attempt, "");
}

/** @param {HTMLElement} card */
function startTrying(card) {
  const { turns: text, frame = "" } = card.dataset;
  if (!text) return;
  const turns = text.split("|").map((turn) => turn.split(" ").map(guessOf));
  const attempt = { frame: frame.split(" ")[0], guesses: [], turns, isFlawless: true, from: "" };
  attempts.set(card, attempt);
  card.classList.add("trying");
  /** @type {HTMLFormElement} */ (one(card, ".try")).reset();
  tell(card, "");
  beginTurn(card, attempt);
}

/**
 * @param {HTMLElement} card
 * @param {boolean} isFlawless Whether every move was found at the first try.
 */
function stopTrying(card, isFlawless) {
  attempts.delete(card);
  card.classList.remove("trying");
  showStop(card, null);
  card.dispatchEvent(new CustomEvent("tried", { bubbles: true, detail: isFlawless }));
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {Guess} guess
 */
function judge(card, attempt, { san, changes, verdict }) {
  if (verdict !== "best" && verdict !== "right") {
    attempt.isFlawless = false;
    card.dispatchEvent(new CustomEvent("missed", { bubbles: true }));
    showAttempt(card, attempt, "");
    return tell(card, `✗ ${san} is ${verdict === "played" ? "the move of the game" : "not the engine's choice"}. Try again.`);
  }
  const reply = attempt.turns[0].find((guess) => guess.verdict === "reply");
  attempt.frame = afterMove(attempt.frame, changes);
  if (verdict === "right" || !reply) {
    stopTrying(card, attempt.isFlawless);
    draw(one(card, ".board"), attempt.frame);
    one(card, ".reset").hidden = false;
    return tell(card, `✓ Yes, ${san} ${verdict === "right" ? "is as good as the engine's move" : "is the move"}.`);
  }
  attempt.guesses = [];
  showAttempt(card, attempt, "");
  tell(card, `✓ Yes, ${san}.`);
  setTimeout(() => {
    if (attempts.get(card) !== attempt) return;
    attempt.frame = afterMove(attempt.frame, reply.changes);
    attempt.turns.shift();
    beginTurn(card, attempt);
    tell(card, `✓ Yes, ${san}. The reply is ${reply.san}. What now?`);
  }, REPLY_DELAY_MS);
}

/**
 * Judges the one move that was meant, or asks which of several it was.
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {Guess[]} meant
 */
function play(card, attempt, meant) {
  if (meant.length === 1) return judge(card, attempt, meant[0]);
  const isPromotion = meant.every(({ san, from }) => san.includes("=") && from === meant[0].from);
  // A check or a mate would give the answer away.
  const choices = meant.map((guess) =>
    make("button", { type: "button", textContent: guess.san.replace(/[+#]/, ""), onclick: () => judge(card, attempt, guess) }),
  );
  showAttempt(card, attempt, "");
  tell(card, isPromotion ? "Which piece does the pawn become?" : "That can be more than one move. Which do you mean?", choices);
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".try")) return;
  event.preventDefault();
  const [card, text] = [cardOf(form), String(new FormData(form).get("guess")).trim()];
  const attempt = attempts.get(card);
  if (!attempt?.guesses.length) return;
  const meant = movesMeant(text, attempt.guesses);
  if (meant.length === 0) return tell(card, `${text ? `“${text}” is no legal move here. ` : ""}Write a move as Nf3 or g1f3.`);
  form.reset();
  play(card, attempt, meant);
});

onClick(".try-it", (button) => {
  const card = cardOf(button);
  startTrying(card);
  card.scrollIntoView({ block: "nearest" });
  // On a phone the keyboard would cover the board.
  if (matchMedia("(hover: hover)").matches) one(card, "input").focus({ preventScroll: true });
});

onClick(".give-up", (button) => {
  const card = cardOf(button);
  tell(card, "");
  stopTrying(card, false);
  if (!card.closest(".practice")) one(card, ".try-it").focus({ preventScroll: true });
});
