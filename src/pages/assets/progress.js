// A player's progress in Practice, by card id. It is kept in the browser, and in files.
/* exported readProgress, recordTry, whenItReturns, mergeProgress, progressFile, isSolved */

const PROGRESS_KEY = "koga-practice";
const MINUTE_MS = 60_000;
/** The minutes until a card comes back, by how often in a row it has been found with no wrong move. */
const WAITS = [10, 24 * 60, 3 * 24 * 60, 7 * 24 * 60];

/** @typedef {{streak: number, tried: number, due: number}} CardProgress The times are in milliseconds since 1970. */

/** @type {Map<string, CardProgress>} What this page knows, for a browser that stores nothing. */
const known = new Map();

/**
 * Takes in the later of two states of each card.
 * @param {string} text
 */
function takeIn(text) {
  const { format, cards } = JSON.parse(text);
  /** @type {[string, CardProgress][]} */
  const entries = Object.entries(cards);
  const isWhole = entries.every(([, { streak, tried, due }]) => [streak, tried, due].every((own) => Number.isInteger(own) && own >= 0));
  if (format !== PROGRESS_KEY || !isWhole) throw new Error("this is not progress from Practice");
  for (const [id, card] of entries) if (card.tried > (known.get(id)?.tried ?? -1)) known.set(id, card);
}

/** @returns {string} */
function progressFile() {
  return JSON.stringify({ format: PROGRESS_KEY, cards: Object.fromEntries(known) });
}

/** @returns {Map<string, CardProgress>} */
function readProgress() {
  try {
    takeIn(localStorage.getItem(PROGRESS_KEY) ?? progressFile());
  } catch {
    // The next write says so, if the browser refuses.
  }
  return known;
}

/**
 * @param {string} text A saved file. It throws if this is none.
 * @returns {boolean} Whether the browser has stored the result.
 */
function mergeProgress(text) {
  readProgress();
  takeIn(text);
  try {
    localStorage.setItem(PROGRESS_KEY, progressFile());
    return true;
  } catch {
    return false;
  }
}

/**
 * A card that is neither found nor missed keeps its streak, and comes back as soon as a missed one.
 * @param {string} id
 * @param {"found" | "missed" | "open"} result
 * @returns {{card: CardProgress, isStored: boolean}}
 */
function recordTry(id, result) {
  const [before, tried] = [readProgress().get(id)?.streak ?? 0, Date.now()];
  const streak = { found: before + 1, missed: 0, open: before }[result];
  const card = { streak, tried, due: tried + (WAITS[result === "found" ? streak : 0] ?? 0) * MINUTE_MS };
  known.set(id, card);
  return { card, isStored: mergeProgress(progressFile()) };
}

/**
 * @param {CardProgress} card
 * @returns {string}
 */
function whenItReturns(card) {
  if (isSolved(card)) return "It is solved, and will not come back.";
  const minutes = (card.due - card.tried) / MINUTE_MS;
  const days = minutes / (24 * 60);
  return `It comes back in ${days < 1 ? `${minutes} minutes` : days === 1 ? "1 day" : `${days} days`}.`;
}

/**
 * @param {CardProgress | undefined} card
 * @returns {boolean}
 */
function isSolved(card) {
  return (card?.streak ?? 0) >= WAITS.length;
}
