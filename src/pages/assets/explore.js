// Game Review: moves of one's own, for either side. They make a line beside the game, as the engine's do in variation.js.
/* global one, draw, moveLinks, goToMove, showBar, offerTurn, addToTurn, shownVariation, openVariation, stepVariation */
/* global legalMovesAfter, answerTo, tell, tellAnswer, tellThinking */
/* exported offerOwnMove, showOwnAnswer */

/** A bar that moves by this many points of win% after a right move needs a word. */
const PLAIN_SHIFT = 5;

/**
 * @param {string} text A move of a line, with or without its number.
 * @returns {string}
 */
function sanOf(text) {
  return text.replace(/^\d+\.+/, "");
}

/**
 * @param {number} ply Of the game.
 * @param {Step[]} steps The moves that follow it.
 * @returns {Question} With all the game's moves before them, so that repetitions count.
 */
function questionAfter(ply, steps) {
  const { fen, variant } = one(document, ".review").dataset;
  const game = moveLinks().slice(1, ply + 1);
  return { fen, variant, moves: [...game.map(({ dataset }) => dataset.san ?? ""), ...steps.map(({ text }) => sanOf(text))] };
}

/**
 * @param {number} plies From the game's start.
 * @returns {{side: string, number: number}} Whose move it is then, and its number.
 */
function moverAfter(plies) {
  const [, side, , , , number] = (one(document, ".review").dataset.fen ?? "").split(" ");
  const count = plies + (side === "b" ? 1 : 0);
  return { side: count % 2 === 0 ? "white" : "black", number: Number(number) + Math.floor(count / 2) };
}

/**
 * @param {number} ply
 * @param {Step[]} steps
 * @param {Step[]} more
 * @param {number} shown
 */
function openOwnLine(ply, steps, more, shown) {
  const numbered = more.map(({ text, changes }, own) => {
    const index = steps.length + own;
    const { side, number } = moverAfter(ply + index);
    return { changes, isRefutation: index >= shown, text: (side === "white" ? `${number}.` : index === 0 ? `${number}...` : "") + sanOf(text) };
  });
  const frame = moveLinks()[ply].dataset.frame ?? "";
  openVariation({ kind: "own", ply, frame, steps: [...steps, ...numbered], shown }, "A line of your own. This is not the game.");
}

/**
 * Lets the player move in the position that is on the board.
 * @param {string} frame
 * @param {number} ply
 * @param {Step[]} steps The moves from that ply of the game to this position.
 */
function offerOwnMove(frame, ply, steps) {
  const owner = one(document, ".review");
  /** @param {Move} move */
  const play = ({ san, changes }) => {
    const line = shownVariation();
    if (steps.length === 0 && san === moveLinks()[ply + 1]?.dataset.san) goToMove(ply + 1);
    else if (line?.kind === "own" && line.steps[steps.length]?.changes === changes) stepVariation(1);
    else openOwnLine(ply, steps, [{ text: san, changes }], steps.length + 1);
  };
  const moves = () => legalMovesAfter(questionAfter(ply, steps));
  draw(one(owner, ".board"), frame);
  offerTurn(one(owner, ".board"), { owner, frame, side: moverAfter(ply + steps.length).side, moves, play });
  tell(owner, "");
}

/**
 * @param {number} ply
 * @param {Step[]} steps
 * @returns {Promise<Answer>} About the last of them.
 */
function ownAnswer(ply, steps) {
  const { best, lost } = (steps.length === 1 && moveLinks()[ply + 1]?.dataset) || {};
  const whites = Number(moveLinks()[ply].dataset.win);
  const win = best ? (moverAfter(ply).side === "white" ? whites : 100 - whites) : undefined;
  return answerTo({ ...questionAfter(ply, steps), best, win, cost: lost ? Number(lost) : undefined });
}

/**
 * Gives the verdict on the move of one's own line that is shown, with the bar and the engine's next move.
 * @param {Variation} line
 */
async function showOwnAnswer(line) {
  const [review, { ply, shown }] = [one(document, ".review"), line];
  const steps = line.steps.slice(0, shown);
  const step = steps.at(-1);
  if (!step) return showBar(moveLinks()[ply].dataset);
  tellThinking(review, sanOf(step.text));
  showBar({ win: one(review, ".bar rect").getAttribute("height") ?? undefined });
  const answer = await (step.answer ??= ownAnswer(ply, steps));
  // The server may be able to check it the next time.
  if (answer.grade === "unchecked") delete step.answer;
  if (shownVariation() !== line || line.shown !== shown || !review.isConnected) return;
  const { standing, refutation = [] } = answer;
  if (answer.grade === "wrong" && refutation.length > 0 && shown === line.steps.length) return openOwnLine(ply, steps, refutation, shown);
  if (standing) showBar({ win: standing.win.toFixed(1), eval: standing.eval });
  // A refutation that goes on with another move is not contradicted.
  const isOther = line.steps[shown]?.isRefutation && sanOf(line.steps[shown].text) !== sanOf(standing?.best ?? "");
  const next = isOther ? undefined : standing;
  if (next?.arrow) addToTurn(one(review, ".board"), next.arrow);
  const shift = shown === 1 && standing ? Math.abs(standing.win - Number(moveLinks()[ply].dataset.win)) : 0;
  const whyShifted = answer.grade === "right" && shift >= PLAIN_SHIFT ? "The bar moves because this search scores the position differently from the game's." : "";
  tellAnswer(review, answer, answer.better, next?.best ? `The best reply is ${next.best}.` : "", whyShifted);
}
