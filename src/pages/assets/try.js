// "Try it": the card hides its answer, and the player looks for the moves. puzzle.rs writes the turns.
/* global all, one, onClick, make, draw, afterMove, cardOf, showStop, movesMeant, offerTurn, playOneOf */
/* global isServed, withSquares, answerTo, tell, tellAnswer, tellThinking */
/* exported startTrying, focusPuzzle */

const REPLY_DELAY_MS = 400;
const REFUTATION_STEP_MS = 700;

/**
 * @typedef {object} Attempt
 * @property {string} frame The position of the present turn.
 * @property {string[]} played The moves from the card's position to that one.
 * @property {{moves: LegalMove[], best: string, reply: LegalMove | null}[]} turns The present turn and those after it.
 * @property {boolean} awaitsReply
 * @property {Move | null} asked The move whose answer is awaited. Any other answer is stale.
 * @property {number} timer For the next move of a refutation.
 * @property {Set<string>} grades Of the moves that were tried in this turn.
 */

/**
 * How an attempt went, as the event `graded` tells it. It can be `wrong` and then another. `close` and `unchecked` mean
 * that the player looked at the answer after such a move.
 * @typedef {"found" | "wrong" | "shown" | "close" | "unchecked"} Outcome
 */

/** @type {WeakMap<HTMLElement, Attempt>} */
const attempts = new WeakMap();

/**
 * @param {HTMLElement} card
 * @param {Outcome} outcome
 */
function announce(card, outcome) {
  card.dispatchEvent(new CustomEvent("graded", { bubbles: true, detail: outcome }));
}

/**
 * @param {HTMLElement} card
 * @param {{text: string, changes: string}[]} moves
 */
function setRefutation(card, moves) {
  const buttons = moves.map(({ text, changes }, index) => {
    const button = make("button", { type: "button", textContent: text, tabIndex: index === 0 ? 0 : -1 });
    button.dataset.changes = changes;
    return button;
  });
  one(card, ".refutation p").replaceChildren(...buttons);
  one(card, ".refutation").hidden = moves.length === 0;
}

/**
 * Shows a move that the player made. No other can be made on the board until the position is back.
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {Move} move
 */
function showTried(card, attempt, move) {
  setRefutation(card, []);
  showStop(card, null);
  offerTurn(one(card, ".board"), null);
  draw(one(card, ".board"), afterMove(attempt.frame, move.changes));
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 */
function beginTurn(card, attempt) {
  const [opponent, reply] = [one(card, ".board").dataset.bottom === "white" ? "Black" : "White", attempt.played.at(-1)];
  one(card, ".prompt").hidden = reply !== undefined;
  one(card, ".next-prompt").textContent = reply ? `${opponent} replied ${reply}. Find the next move.` : "";
  card.dataset.turnFrame = attempt.frame;
  setRefutation(card, []);
  showStop(card, null);
}

/** @param {HTMLElement} card */
function startTrying(card) {
  const { turns, frame = "" } = card.dataset;
  if (!turns) return;
  /** @type {Attempt} */
  const attempt = { frame: frame.split(" ")[0], played: [], turns: JSON.parse(turns), awaitsReply: false, asked: null, timer: 0, grades: new Set() };
  attempts.set(card, attempt);
  card.classList.add("trying");
  card.classList.remove("stepping");
  /** @type {HTMLFormElement} */ (one(card, ".try")).reset();
  tell(card, "");
  beginTurn(card, attempt);
}

/**
 * @param {HTMLElement} card
 * @param {Outcome} outcome
 */
function stopTrying(card, outcome) {
  const hadFocus = card.contains(document.activeElement);
  clearTimeout(attempts.get(card)?.timer);
  attempts.delete(card);
  card.classList.remove("trying");
  delete card.dataset.turnFrame;
  setRefutation(card, []);
  offerTurn(one(card, ".board"), null);
  showStop(card, null);
  if (hadFocus) one(card, ".try-it").focus({ preventScroll: true });
  announce(card, outcome);
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {HTMLElement[]} moves Those that are still to be played.
 */
function playRefutation(card, attempt, [move, ...rest]) {
  showStop(card, move);
  if (rest.length > 0) attempt.timer = setTimeout(() => playRefutation(card, attempt, rest), REFUTATION_STEP_MS);
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {Move} move
 * @param {Answer} answer
 */
function accept(card, attempt, move, answer) {
  const { best, reply } = attempt.turns[0];
  const frame = afterMove(attempt.frame, move.changes);
  tellAnswer(card, answer);
  if (move.san !== best || !reply) {
    stopTrying(card, "found");
    draw(one(card, ".board"), frame);
    one(card, ".reset").hidden = false;
    return;
  }
  attempt.awaitsReply = true;
  attempt.timer = setTimeout(() => {
    Object.assign(attempt, { frame: afterMove(frame, reply.changes), awaitsReply: false, grades: new Set() });
    attempt.played.push(move.san, reply.san);
    attempt.turns.shift();
    beginTurn(card, attempt);
    tellAnswer(card, answer, `The reply is ${reply.san}.`);
  }, REPLY_DELAY_MS);
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @param {Move} move
 */
async function judge(card, attempt, move) {
  const { fen, variant, lost } = card.dataset;
  const cost = attempt.played.length === 0 ? Number(lost) : undefined;
  showTried(card, attempt, move);
  attempt.asked = move;
  if (!move.answer && isServed()) tellThinking(card, move.san);
  const answer = move.answer ?? (await answerTo({ fen, variant, moves: [...attempt.played, move.san], best: attempt.turns[0].best, cost }));
  if (attempts.get(card) !== attempt || attempt.asked !== move || !card.isConnected) return;
  attempt.asked = null;
  attempt.grades.add(answer.grade);
  if (answer.grade === "right") return accept(card, attempt, move, answer);
  if (answer.grade === "wrong") announce(card, "wrong");
  const refutation = answer.refutation ?? [];
  const isRefuted = answer.grade === "wrong" && refutation.length > 0;
  setRefutation(card, refutation.length > 0 ? [{ text: move.san, changes: move.changes }, ...refutation] : []);
  if (isRefuted) playRefutation(card, attempt, all(card, ".refutation button"));
  else showStop(card, null);
  tellAnswer(card, answer, isRefuted ? "" : "Try another move, or look at the answer.");
  if (isRefuted) one(card, ".again").scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLElement} card
 * @param {Attempt} attempt
 * @returns {Turn & {moves: Move[]}}
 */
function turnOf(card, attempt) {
  const [side, moves] = [one(card, ".board").dataset.bottom ?? "", attempt.turns[0].moves.map(withSquares)];
  return { owner: card, frame: attempt.frame, side, moves, play: (move) => judge(card, attempt, move) };
}

/** @param {HTMLElement} card */
function focusPuzzle(card) {
  // On a phone the keyboard would cover the board.
  (matchMedia("(hover: hover)").matches ? one(card, "input") : card).focus({ preventScroll: true });
}

// Any step ends the playing of a refutation, and the pieces can be moved only in the turn's own position.
document.addEventListener("stepped", (event) => {
  const [card, isInLine] = [/** @type {HTMLElement} */ (event.target), /** @type {CustomEvent<boolean>} */ (event).detail];
  const attempt = attempts.get(card);
  if (!attempt) return;
  clearTimeout(attempt.timer);
  offerTurn(one(card, ".board"), isInLine ? null : turnOf(card, attempt));
  one(card, ".again").hidden = !isInLine;
});

// A tap on a refutation's board brings the position back. This must run before drag.js plays a move.
document.addEventListener("pointerup", ({ target }) => {
  const card = target instanceof Element && target.matches(".trying .board") && cardOf(target);
  if (card && !one(card, ".again").hidden) showStop(card, null);
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".try")) return;
  event.preventDefault();
  const [card, text] = [cardOf(form), String(new FormData(form).get("guess")).trim()];
  const attempt = attempts.get(card);
  if (!attempt || attempt.awaitsReply) return;
  const turn = turnOf(card, attempt);
  const meant = movesMeant(text, turn.moves);
  if (meant.length === 0) return tell(card, `${text ? `“${text}” is no legal move here. ` : ""}Write a move as Nf3 or g1f3.`);
  form.reset();
  playOneOf(turn, meant);
});

onClick(".try-it", (button) => {
  const card = cardOf(button);
  startTrying(card);
  card.scrollIntoView({ block: "nearest" });
  focusPuzzle(card);
});

onClick(".again", (button) => {
  showStop(cardOf(button), null);
  focusPuzzle(cardOf(button));
});

onClick(".give-up", (button) => {
  const card = cardOf(button);
  const attempt = attempts.get(card);
  const isUnchecked = attempt?.asked || attempt?.grades.has("unchecked");
  tell(card, "");
  stopTrying(card, attempt?.grades.has("close") ? "close" : isUnchecked ? "unchecked" : "shown");
});
