// Which legal moves a typed move can mean.
/* exported movesMeant */

const FIGURINES = "♔♕♖♗♘♙♚♛♜♝♞♟";

/**
 * @param {string} typed Without signs, such as `Ng1f3`, `ed5` or `e7e8Q`.
 * @param {Move[]} moves
 * @returns {Move[]}
 */
function movesWritten(typed, moves) {
  const parts = /^([KQRBNP]?)([a-h]?)([1-8]?)([a-h])([1-8]?)([QRBNqrbn]?)$/.exec(typed);
  if (!parts) return [];
  const [, letter, file, rank, toFile, toRank, promoted] = parts;
  // `ed` is a pawn's capture, and a move from a named square needs no letter.
  if (!toRank && (letter || !file)) return [];
  return moves.filter(({ san, from, to, rook }) => {
    const piece = rook ? "K" : (/^[KQRBN]/.exec(san)?.[0] ?? "P");
    return (
      (letter ? piece === letter : piece === "P" || (file && rank)) &&
      from[0] === (file || (piece === "P" ? toFile : from[0])) &&
      from[1] === (rank || from[1]) &&
      [to, file && rank ? rook : ""].some((square) => square.startsWith(toFile + toRank)) &&
      (!promoted || san.includes(`=${promoted.toUpperCase()}`))
    );
  });
}

/**
 * Reads short, long, figurine and engine notation. Case counts only where it must, as between bxc4
 * and Bxc4.
 * @param {string} text
 * @param {Move[]} moves Every legal move.
 * @returns {Move[]}
 */
function movesMeant(text, moves) {
  const typed = text
    .replace(/^\s*\d+\s*[.…]+|\s*e\.?p\.?\s*$/g, "")
    .replace(/[♔-♟]/g, (figurine) => "KQRBNP"[FIGURINES.indexOf(figurine) % 6])
    .replace(/[-–—xX×:+#=!?()/\s]/g, "");
  if (/^[O0o]{2,3}$/.test(typed)) {
    return moves.filter(({ san }) => san.replace(/[^O]/g, "").length === typed.length);
  }
  const small = typed.toLowerCase();
  const isBishops = /^B.*[a-h]/.test(typed);
  const readings = [typed, isBishops ? "" : small, small.replace(/^./, (first) => first.toUpperCase())];
  return readings.map((reading) => movesWritten(reading, moves)).find((found) => found.length > 0) ?? [];
}
