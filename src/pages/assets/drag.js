// Moving a piece in "Try it": by dragging it, or by two taps. Any other touch may scroll the page.
/* global one, squareAt, piecesOf, cardOf, attemptOn, showAttempt, tell, play */

/** A pointer that goes further than this many pixels has not tapped. */
const TAP_PIXELS = 8;

/** @type {{board: HTMLElement, down: PointerEvent, square: string, holds: boolean, wasPickedUp: boolean} | null} */
let press = null;

/**
 * @param {HTMLElement} board
 * @param {string} square
 * @returns {boolean} Whether the player has a piece there.
 */
function isOwn(board, square) {
  const piece = piecesOf(attemptOn(cardOf(board))?.frame ?? "").get(square) ?? "-";
  return (board.dataset.bottom === "white" ? /[A-Z]/ : /[a-z]/).test(piece);
}

/**
 * A king that goes onto its rook castles.
 * @param {Attempt} attempt
 * @param {string} square
 * @returns {Guess[]} The moves of the piece that is picked up.
 */
function movesTo(attempt, square) {
  return attempt.guesses.filter(({ from, to, rook }) => from === attempt.from && square !== "" && [to, rook].includes(square));
}

document.addEventListener("pointerdown", (event) => {
  const board = /** @type {HTMLElement} */ (event.target);
  const attempt = board.matches?.(".trying .board") && event.button === 0 && attemptOn(cardOf(board));
  if (!attempt || !event.isPrimary || attempt.guesses.length === 0) return;
  const square = squareAt(board, event);
  const holds = isOwn(board, square) && movesTo(attempt, square).length === 0;
  press = { board, down: event, square, holds, wasPickedUp: attempt.from === square };
  if (holds) showAttempt(cardOf(board), attempt, square);
});

// Only a finger on a piece keeps the page from scrolling.
document.addEventListener("touchstart", (event) => press?.holds && event.cancelable && event.preventDefault(), { passive: false });

document.addEventListener("pointermove", (event) => {
  if (!press?.holds || event.pointerId !== press.down.pointerId) return;
  const { board, square } = press;
  const box = board.getBoundingClientRect();
  const piece = one(board, `[data-square=${square}]:not([href="#ring"], [href="#moved"], [href="#dot"])`);
  piece.setAttribute("x", String((400 * (event.clientX - box.left)) / box.width - 25));
  piece.setAttribute("y", String((400 * (event.clientY - box.top)) / box.height - 25));
  board.append(piece);
});

document.addEventListener("pointercancel", () => {
  const attempt = press?.holds && attemptOn(cardOf(press.board));
  if (press && attempt) showAttempt(cardOf(press.board), attempt, "");
  press = null;
});

document.addEventListener("pointerup", (event) => {
  if (!press || event.pointerId !== press.down.pointerId) return;
  const { board, down, holds, wasPickedUp } = press;
  const [card, square] = [cardOf(board), squareAt(board, event)];
  const attempt = attemptOn(card);
  press = null;
  const isTap = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= TAP_PIXELS;
  if (!attempt || !(holds || isTap)) return;
  const [from, moves] = [attempt.from, movesTo(attempt, square)];
  if (moves.length > 0) return play(card, attempt, moves);
  const isKept = square === from && !wasPickedUp;
  showAttempt(card, attempt, isKept ? from : "");
  if (isKept && !attempt.guesses.some((guess) => guess.from === from)) tell(card, `The piece on ${from} has no legal move.`);
  else if (!from) tell(card, `Start with one of the ${board.dataset.bottom} pieces.`);
  else if (square && square !== from) tell(card, `${from} to ${square} is no legal move here.`);
});
