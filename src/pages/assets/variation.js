// Game Review: leaving the game for the engine's better line, or for its line after the move.
/* global all, one, onClick, make, draw, afterMove, moveLinks, shownPly, showMove, showBar */
/* exported offerVariations, enterVariation, stepVariation */

/** @type {{frames: string[], shown: number} | null} The line on the board, from its start. */
let variation = null;

/**
 * @param {string} kind `better` or `reply`.
 * @returns {{start: HTMLElement, frame: string, moves: string[][]} | null} That line of the move that is shown.
 */
function variationOf(kind) {
  const [links, ply] = [moveLinks(), shownPly()];
  const [start, { arrows }] = [links[kind === "better" ? ply - 1 : ply], links[ply].dataset];
  const line = start?.dataset.line || (kind === "reply" && start.dataset.gamesReply);
  if (!line || (kind === "better" && !arrows)) return null;
  const own = start.dataset.frame ?? "";
  const frame = kind === "better" ? `${own.split(" ")[0]} ${arrows}` : own;
  return { start, frame, moves: line.split(" ").map((word) => word.split(":")) };
}

/** @returns {boolean} Whether the move that is shown is an inaccuracy or worse. */
function showsError() {
  return moveLinks()[shownPly()].querySelector(".inaccuracy, .mistake, .blunder") !== null;
}

/** @param {string} kind The line that is on the board, or empty for the game. */
function showButtons(kind) {
  const review = one(document, ".review");
  review.classList.toggle("off-game", kind !== "");
  for (const button of all(review, "[data-variation]")) {
    const own = button.dataset.variation ?? "";
    const hadFocus = button === document.activeElement;
    button.hidden = own === kind || (own !== "" && !variationOf(own)) || (kind !== "" && button.matches(".inset"));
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

/** @param {string} kind */
function enterVariation(kind) {
  const line = variationOf(kind);
  if (!line) return;
  const frames = [line.frame];
  for (const [, changes] of line.moves) frames.push(afterMove(frames[frames.length - 1], changes));
  variation = { frames, shown: 0 };
  showButtons(kind);
  showBar(line.start);
  const played = moveLinks()[shownPly()].dataset.caption?.split(" ")[0];
  const where = kind === "better" ? `instead of ${played}` : `after ${played}`;
  one(document, ".review .caption").textContent = line.start.dataset.line
    ? `The engine's line ${where}. This is not the game.`
    : `The engine left no line ${where}, but the opponent answered well in the game:`;
  const buttons = line.moves.map(([textContent]) => make("button", { type: "button", textContent }));
  one(document, ".variation").replaceChildren(...buttons);
  // The better line opens on its arrow, and the other on its first move.
  stepVariation(kind === "better" ? 0 : 1);
}

/**
 * @param {number} plies
 * @returns {boolean} False if the game is on the board.
 */
function stepVariation(plies) {
  if (!variation) return false;
  const shown = Math.min(Math.max(variation.shown + plies, 0), variation.frames.length - 1);
  variation.shown = shown;
  draw(one(document, ".review .board"), variation.frames[shown]);
  all(document, ".variation button").forEach((move, index) => (move.ariaCurrent = index + 1 === shown ? "true" : null));
  return true;
}

onClick("[data-variation]", ({ dataset: { variation: kind } }) => (kind ? enterVariation(kind) : showMove(shownPly())));

onClick(".variation button", (move) => {
  stepVariation(all(document, ".variation button").indexOf(move) + 1 - (variation?.shown ?? 0));
});
