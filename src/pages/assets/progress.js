// A player's progress in Practice, by card id. It is kept in the browser, and in files.
/* exported readProgress, recordTry, mergeProgress, progressFile, isSolved */

const PROGRESS_KEY = "koga-practice";
const MINUTE_MS = 60_000;
/** The minutes until a card comes back, by how often in a row it has been found at the first try. */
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
 * @param {string} id
 * @param {boolean} isFlawless
 * @returns {boolean} Whether the browser has stored it.
 */
function recordTry(id, isFlawless) {
  const [streak, tried] = [isFlawless ? (readProgress().get(id)?.streak ?? 0) + 1 : 0, Date.now()];
  known.set(id, { streak, tried, due: tried + (WAITS[streak] ?? 0) * MINUTE_MS });
  return mergeProgress(progressFile());
}

/**
 * @param {CardProgress | undefined} card
 * @returns {boolean}
 */
function isSolved(card) {
  return (card?.streak ?? 0) >= WAITS.length;
}
