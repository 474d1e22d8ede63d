// Moving a piece on any board: by dragging it, or by two taps. Any other touch may scroll the page.
/* global make, draw, squareAt, piecesOf, tell */
/* exported offerTurn, addToTurn, playOneOf */

/** A pointer that goes further than this many pixels has not tapped. */
const TAP_PIXELS = 8;

/**
 * @typedef {object} Turn A position in which the player may move.
 * @property {HTMLElement} owner The card or Game Review, which has the board and shows the messages.
 * @property {string} frame
 * @property {string} side
 * @property {Move[] | (() => Promise<Move[]>)} moves The legal moves, or how to get them once a piece is touched.
 * @property {(move: Move) => void} play
 * @property {Promise<Move[]>} [loading]
 * @property {string} [from] The square of the piece that is picked up.
 */

/** @type {WeakMap<HTMLElement, Turn | null>} */
const turnsByBoard = new WeakMap();

/** @type {{board: HTMLElement, turn: Turn, down: PointerEvent, holds: boolean, wasPickedUp: boolean} | null} */
let press = null;

/**
 * @param {HTMLElement} board
 * @param {Turn | null} turn Null if no piece may be moved.
 */
function offerTurn(board, turn) {
  turnsByBoard.set(board, turn);
  board.classList.toggle("movable", turn !== null);
  if (press?.board === board) press = null;
}

/**
 * @param {Turn} turn
 * @returns {Move[]} Those of the piece that is picked up, as far as they are known.
 */
function movesInHand({ moves, from }) {
  return Array.isArray(moves) ? moves.filter((move) => move.from === from) : [];
}

/**
 * A king that goes onto its rook castles.
 * @param {Turn} turn
 * @param {string} square
 * @returns {Move[]}
 */
function movesTo(turn, square) {
  return movesInHand(turn).filter(({ to, rook }) => square !== "" && [to, rook].includes(square));
}

/**
 * Draws the position, and where the piece on `from` can go.
 * @param {HTMLElement} board
 * @param {Turn} turn
 * @param {string} from
 */
function pickUp(board, turn, from) {
  turn.from = from;
  const dots = movesInHand(turn).map(({ to }) => ` dot:${to}`);
  draw(board, turn.frame + (from ? ` ring:${from}${dots.join("")}` : ""));
}

/**
 * Draws something more on the board, and leaves a piece that is picked up in the player's hand.
 * @param {HTMLElement} board
 * @param {string} note
 */
function addToTurn(board, note) {
  const turn = turnsByBoard.get(board);
  if (!turn || turn.frame.includes(note)) return;
  turn.frame += ` ${note}`;
  pickUp(board, turn, turn.from ?? "");
}

/**
 * @param {HTMLElement} board
 * @param {Turn} turn
 * @returns {Promise<boolean>} Whether the moves have come while the turn is still on the board.
 */
async function loadMoves(board, turn) {
  if (Array.isArray(turn.moves)) return true;
  const moves = await (turn.loading ??= turn.moves()).catch((error) => /** @type {Error} */ (error));
  if (turnsByBoard.get(board) !== turn) return false;
  if (Array.isArray(moves)) {
    turn.moves = moves;
  } else {
    [press, turn.loading, turn.from] = [null, undefined, ""];
    tell(turn.owner, `A move of your own cannot be played here. ${moves.message}`, { kind: "unchecked" });
  }
  pickUp(board, turn, turn.from ?? "");
  return Array.isArray(moves);
}

/**
 * Plays the one move that was meant, or asks which of several it was.
 * @param {Pick<Turn, "owner" | "play">} turn
 * @param {Move[]} meant
 */
function playOneOf({ owner, play }, meant) {
  if (meant.length === 1) return play(meant[0]);
  const isPromotion = meant.every(({ san, from }) => san.includes("=") && from === meant[0].from);
  // A check or a mate would give the answer away.
  const choices = meant.map((move) => make("button", { type: "button", textContent: move.san.replace(/[+#]/, ""), onclick: () => play(move) }));
  tell(owner, isPromotion ? "Which piece does the pawn become?" : "That can be more than one move. Which do you mean?", { choices });
}

document.addEventListener("pointerdown", (event) => {
  const board = /** @type {HTMLElement} */ (event.target);
  const turn = turnsByBoard.get(board);
  if (!turn || event.button !== 0 || !event.isPrimary) return;
  const square = squareAt(board, event);
  const isOwn = (turn.side === "white" ? /[A-Z]/ : /[a-z]/).test(piecesOf(turn.frame).get(square) ?? "-");
  press = { board, turn, down: event, holds: isOwn && movesTo(turn, square).length === 0, wasPickedUp: turn.from === square };
  if (!press.holds) return;
  pickUp(board, turn, square);
  loadMoves(board, turn);
});

// Only a finger on a piece keeps the page from scrolling.
document.addEventListener("touchstart", (event) => press?.holds && event.cancelable && event.preventDefault(), { passive: false });

document.addEventListener("pointermove", (event) => {
  if (!press?.holds || event.pointerId !== press.down.pointerId) return;
  const { board, turn } = press;
  const box = board.getBoundingClientRect();
  const piece = board.querySelector(`[data-square=${turn.from}]:not([href="#ring"], [href="#moved"], [href="#dot"])`);
  if (!piece) return;
  piece.setAttribute("x", String((400 * (event.clientX - box.left)) / box.width - 25));
  piece.setAttribute("y", String((400 * (event.clientY - box.top)) / box.height - 25));
  board.append(piece);
});

document.addEventListener("pointercancel", () => {
  if (press?.holds) pickUp(press.board, press.turn, "");
  press = null;
});

document.addEventListener("pointerup", async (event) => {
  if (!press || event.pointerId !== press.down.pointerId) return;
  const { board, turn, down, holds, wasPickedUp } = press;
  const [from, square] = [turn.from, squareAt(board, event)];
  press = null;
  const isTap = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= TAP_PIXELS;
  if (!(holds || isTap)) return;
  if (!from) return tell(turn.owner, `Start with one of the ${turn.side} pieces.`);
  if (!(await loadMoves(board, turn)) || turn.from !== from) return;
  const [meant, canMove] = [movesTo(turn, square), movesInHand(turn).length > 0];
  pickUp(board, turn, meant.length === 0 && square === from && !wasPickedUp ? from : "");
  if (meant.length > 0) playOneOf(turn, meant);
  else if (turn.moves.length === 0) tell(turn.owner, "The game is over in this position.");
  else if (turn.from && !canMove) tell(turn.owner, `The piece on ${from} has no legal move.`);
  else if (square && square !== from) tell(turn.owner, `${from} to ${square} is no legal move here.`);
});
