// The list of games in a single file: choosing and ordering them as a server would.
/* global all, one, showFilters, fillFilters, isWithinDates, openingKey */
/* exported filterGames */

/**
 * @param {string} opening
 * @param {string} search
 * @returns {boolean} Whether each word is in the opening's name, however either is punctuated or spelt.
 */
function fitsOpening(opening, search) {
  return search.split(/[ -]/).every((word) => openingKey(opening).includes(openingKey(word)));
}

/**
 * @param {HTMLElement} game
 * @param {URLSearchParams} options
 * @returns {boolean}
 */
function gamePasses(game, options) {
  const { opponent = "", opening = "" } = game.dataset;
  const isFound = opponent.toLowerCase().includes((options.get("opponent") ?? "").trim().toLowerCase()) && fitsOpening(opening, options.get("opening") ?? "");
  /** @type {(name: string) => boolean} */
  const is = (name) => !options.get(name) || options.get(name) === game.dataset[name];
  return isFound && ["result", "color", "speed"].every(is) && isWithinDates(game, options);
}

/**
 * @param {HTMLElement} page A fresh copy of the list, with all its games.
 * @param {URLSearchParams} options
 */
function filterGames(page, options) {
  fillFilters(page, options);
  const every = all(page, ".games tbody tr");
  const games = every.filter((game) => gamePasses(game, options));
  const sign = options.get("order") === "best" ? -1 : 1;
  /** @type {(game: HTMLElement) => number} A game with no accuracy comes last. */
  const rank = ({ dataset: { accuracy } }) => (accuracy ? sign * Number(accuracy) : 1000);
  if (options.get("order")) games.sort((a, b) => rank(a) - rank(b));
  one(page, ".games tbody").replaceChildren(...games);
  showFilters(page, options, games.length, (_, others) => every.filter((game) => gamePasses(game, others)).length);
}
