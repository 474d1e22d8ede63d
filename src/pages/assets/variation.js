// Game Review: leaving the game for the engine's better line, for its line after the move, or for one's own.
/* global all, one, onClick, make, draw, afterMove, moveLinks, shownPly, showMove, showBar, offerOwnMove, showOwnAnswer */
/* exported offerVariations, enterVariation, openVariation, stepVariation, shownVariation */

/** @typedef {{text: string, changes: string, isRefutation?: boolean, answer?: Promise<Answer>}} Step */

/**
 * @typedef {object} Variation
 * @property {string} kind `better`, `reply` or `own`.
 * @property {number} ply It starts after this move of the game.
 * @property {string} frame The position there.
 * @property {Step[]} steps
 * @property {number} shown How many of them are played on the board.
 */

/** @type {Variation | null} */
let variation = null;

/** @returns {Variation | null} Null if the game is on the board. */
function shownVariation() {
  return variation;
}

/**
 * @param {string} kind `better` or `reply`.
 * @returns {Variation | null} That line of the move that is shown.
 */
function variationOf(kind) {
  const [links, isBetter] = [moveLinks(), kind === "better"];
  const [ply, { arrows }] = [shownPly() - Number(isBetter), links[shownPly()].dataset];
  const { line, gamesReply, frame = "" } = links[ply]?.dataset ?? {};
  const words = isBetter ? arrows && line : line || gamesReply;
  if (!words) return null;
  const steps = words.split(" ").map((word) => ({ text: word.split(":")[0], changes: word.split(":")[1] }));
  // The better line opens on its arrow, and the other on its first move.
  return { kind, ply, steps, frame: isBetter ? `${frame.split(" ")[0]} ${arrows}` : frame, shown: isBetter ? 0 : 1 };
}

/** @returns {boolean} Whether the move that is shown is an inaccuracy or worse. */
function showsError() {
  return moveLinks()[shownPly()].querySelector(".inaccuracy, .mistake, .blunder") !== null;
}

/** @param {string} kind The kind of line that is on the board, or empty for the game. */
function showButtons(kind) {
  const review = one(document, ".review");
  review.classList.toggle("off-game", kind !== "");
  for (const button of all(review, "[data-variation]")) {
    const own = button.dataset.variation ?? "";
    const hadFocus = button === document.activeElement;
    button.hidden = own === kind || (own !== "" && !variationOf(own)) || (kind !== "" && button.matches(".inset")) || (kind === "own" && own !== "");
    if (hadFocus && button.hidden) one(review, ".controls [data-key=ArrowRight]").focus({ preventScroll: true });
  }
  one(review, "[data-variation=reply]").textContent = showsError() ? "Refutation" : "Engine's line";
  one(review, ".no-line").hidden = kind !== "" || !showsError() || variationOf("reply") !== null;
  one(review, ".variation").hidden = kind === "";
}

/** Goes with a move of the game. The better move's arrow is on a small board of the position before it. */
function offerVariations() {
  variation = null;
  showButtons("");
  const [better, inset] = [variationOf("better"), one(document, ".inset svg")];
  inset.dataset.bottom = one(document, ".review .board").dataset.bottom;
  if (better) draw(inset, better.frame);
  else inset.replaceChildren();
}

/**
 * @param {Variation} line
 * @param {string} caption
 */
function openVariation(line, caption) {
  variation = line;
  showButtons(line.kind);
  one(document, ".review .caption").textContent = caption;
  one(document, ".variation").replaceChildren(...line.steps.map(({ text }) => make("button", { type: "button", textContent: text })));
  stepVariation(0);
}

/** @param {string} kind */
function enterVariation(kind) {
  const line = variationOf(kind);
  if (!line) return;
  const start = moveLinks()[line.ply].dataset;
  const played = moveLinks()[shownPly()].dataset.caption?.split(" ")[0];
  const where = kind === "better" ? `instead of ${played}` : `after ${played}`;
  const caption = start.line
    ? `The engine's line ${where}. This is not the game.`
    : `The engine left no line ${where}, but the opponent answered well in the game:`;
  showBar(start);
  openVariation(line, caption);
}

/**
 * @param {number} plies
 * @returns {boolean} False if the game is on the board.
 */
function stepVariation(plies) {
  if (!variation) return false;
  const shown = Math.min(Math.max(variation.shown + plies, 0), variation.steps.length);
  variation.shown = shown;
  const played = variation.steps.slice(0, shown);
  const frame = played.reduce((before, { changes }) => afterMove(before, changes), variation.frame);
  offerOwnMove(frame, variation.ply, played);
  all(document, ".variation button").forEach((move, index) => (move.ariaCurrent = index + 1 === shown ? "true" : null));
  if (variation.kind === "own") showOwnAnswer(variation);
  return true;
}

onClick("[data-variation]", ({ dataset: { variation: kind } }) => (kind ? enterVariation(kind) : showMove(shownPly())));

onClick(".variation button", (move) => {
  stepVariation(all(document, ".variation button").indexOf(move) + 1 - (variation?.shown ?? 0));
});
