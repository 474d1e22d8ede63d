// Draws every board. A frame is the pieces as in a FEN, and then a word for each note; frame.rs
// writes frames, and the changes that a move makes to one.
/* exported draw, squareAt, afterMove, piecesOf */

const SQUARE = 50;
const FILES = "abcdefgh";
/** In the order of a FEN. */
const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

/**
 * @param {string} square
 * @param {string} bottom
 * @returns {[number, number]}
 */
function corner(square, bottom) {
  const [file, rank] = [FILES.indexOf(square[0]), Number(square[1]) - 1];
  const [x, y] = bottom === "white" ? [file, 7 - rank] : [7 - file, rank];
  return [x * SQUARE, y * SQUARE];
}

/**
 * @param {HTMLElement} board
 * @param {MouseEvent} event
 * @returns {string} Empty beside the board.
 */
function squareAt(board, event) {
  const box = board.getBoundingClientRect();
  const x = Math.floor((8 * (event.clientX - box.left)) / box.width);
  const y = Math.floor((8 * (event.clientY - box.top)) / box.height);
  if (Math.min(x, y) < 0 || Math.max(x, y) > 7) return "";
  return board.dataset.bottom === "white" ? `${FILES[x]}${8 - y}` : `${FILES[7 - x]}${y + 1}`;
}

/**
 * @param {string} frame
 * @returns {Map<string, string>} Each square's piece, as in a FEN, or `-`.
 */
function piecesOf(frame) {
  const letters = frame.split(" ")[0].replaceAll("/", "").replace(/\d/g, (empty) => "-".repeat(Number(empty)));
  return new Map(SQUARES.map((square, index) => [square, letters[index]]));
}

/**
 * @param {string} frame
 * @param {string} changes Each square that the move changes, with what then stands on it.
 * @returns {string}
 */
function afterMove(frame, changes) {
  const pieces = piecesOf(frame);
  for (const [, square, piece] of changes.matchAll(/(..)(.)/g)) pieces.set(square, piece);
  return `${[...pieces.values()].join("")} moved:${changes.slice(0, 2)}:${changes.slice(3, 5)}`;
}

/**
 * @param {string} kind
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @returns {string}
 */
function arrow(kind, [x, y], [toX, toY]) {
  const angle = Math.round((Math.atan2(toY - y, toX - x) * 180) / Math.PI);
  const shaft = Math.round(Math.hypot(toX - x, toY - y)) - 22;
  const place = `translate(${x + SQUARE / 2} ${y + SQUARE / 2}) rotate(${angle})`;
  return `<g class="arrow ${kind}" transform="${place}"><path d="M${shaft} 0H12"/><use href="#head" x="${shaft}"/></g>`;
}

/**
 * @param {string} mark
 * @param {string} symbol
 * @param {[number, number]} at
 * @returns {string}
 */
function badge(mark, symbol, [x, y]) {
  const place = `translate(${Math.min(x + 44, 8 * SQUARE - 12)} ${Math.max(y + 6, 12)})`;
  return `<g class="badge ${mark}" transform="${place}"><circle r="11"/><text y="4.5">${symbol}</text></g>`;
}

/**
 * @param {HTMLElement} board
 * @param {string} frame Made by koga from squares alone, so it is safe as markup.
 */
function draw(board, frame) {
  const bottom = board.dataset.bottom ?? "white";
  const notes = frame.split(" ").slice(1).filter(Boolean);
  /** @type {(id: string, square: string) => string} */
  const place = (id, square) => {
    const [x, y] = corner(square, bottom);
    return `<use href="#${id}" x="${x}" y="${y}" data-square="${square}"/>`;
  };
  let [under, pieces, over] = ["", "", ""];
  for (const [kind, square, second, symbol] of notes.map((note) => note.split(":"))) {
    if (kind === "moved") under += place(kind, square) + place(kind, second);
    else if (kind === "ring") under += place(kind, square);
    else if (kind === "dot") over += place(kind, square);
    else if (kind === "mark") over += badge(second, symbol, corner(square, bottom));
    else over += arrow(kind, corner(square, bottom), corner(second, bottom));
  }
  for (const [square, piece] of piecesOf(frame)) {
    if (piece !== "-") pieces += place((piece === piece.toLowerCase() ? "b" : "w") + piece.toLowerCase(), square);
  }
  board.innerHTML = `<use href="#squares"/>${under}<use href="#from-${bottom}"/>${pieces}${over}`;
}

/** @returns {string} The shapes that all the boards of a document share. */
function sharedShapes() {
  const dark = SQUARES.filter((_, index) => (index + (index >> 3)) % 2 === 1);
  const squares = dark.map((square) => `M${corner(square, "white").join(" ")}h50v50h-50z`).join("");
  const labels = ["white", "black"].map((bottom) => {
    const texts = SQUARES.map((square) => {
      const [x, y] = corner(square, bottom);
      const file = y === 7 * SQUARE ? `<text x="${x + 2}" y="${y + 47}">${square[0]}</text>` : "";
      return file + (x === 0 ? `<text x="2" y="${y + 10}">${square[1]}</text>` : "");
    });
    return `<g id="from-${bottom}" class="labels">${texts.join("")}</g>`;
  });
  return `<g id="squares"><rect class="light" width="400" height="400"/><path class="dark" d="${squares}"/></g>
    ${labels.join("")}<rect id="moved" width="50" height="50"/><circle id="ring" cx="25" cy="25" r="22.5"/>
    <circle id="dot" cx="25" cy="25" r="7"/><path id="head" d="M0 -13L20 0L0 13z"/>`;
}

document.querySelector(".sprite defs")?.insertAdjacentHTML("beforeend", sharedShapes());
