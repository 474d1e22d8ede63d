// Draws a frame, as board.rs does: the pieces as in a FEN, and then a word for each note.
/* exported draw, squareAt */

const SQUARE = 50;
const FILES = "abcdefgh";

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
 * @returns {string}
 */
function squareAt(board, event) {
  const box = board.getBoundingClientRect();
  const x = Math.floor((8 * (event.clientX - box.left)) / box.width);
  const y = Math.floor((8 * (event.clientY - box.top)) / box.height);
  return board.dataset.bottom === "white" ? `${FILES[x]}${8 - y}` : `${FILES[7 - x]}${y + 1}`;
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
  const [placement, ...notes] = frame.split(" ");
  /** @type {(id: string, square: string) => string} */
  const place = (id, square) => {
    const [x, y] = corner(square, bottom);
    return `<use href="#${id}" x="${x}" y="${y}"/>`;
  };
  let [under, pieces, over] = ["", "", ""];
  for (const [kind, square, second, symbol] of notes.map((note) => note.split(":"))) {
    if (kind === "moved") under += place(kind, square) + place(kind, second);
    else if (kind === "ring") under += place(kind, square);
    else if (kind === "dot") over += place(kind, square);
    else if (kind === "mark") over += badge(second, symbol, corner(square, bottom));
    else over += arrow(kind, corner(square, bottom), corner(second, bottom));
  }
  const squares = placement.replaceAll("/", "").replace(/\d/g, (empty) => ".".repeat(Number(empty)));
  [...squares].forEach((piece, index) => {
    const id = (piece === piece.toLowerCase() ? "b" : "w") + piece.toLowerCase();
    if (piece !== ".") pieces += place(id, `${FILES[index % 8]}${8 - Math.floor(index / 8)}`);
  });
  board.innerHTML = `<use href="#squares"/>${under}<use href="#from-${bottom}"/>${pieces}${over}`;
}
