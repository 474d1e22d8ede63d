// A tab's cards: drawing them and, in a single file, choosing and ordering them as a server would.
/* global all, one, onClick, showStop, startTrying, showFilters, fillFilters, isWithinDates, openingKey */
/* exported cardPasses, filterCards, showCards, revealCards */

const CARDS_AT_ONCE = 20;
/** A card lists every value of these that lets it through. */
const LISTED = ["kind", "clock", "speed", "confirmed", "pawns", "deeper", "motif", "slice", "phase", "cause"];

/**
 * @param {HTMLElement} card
 * @param {string} asked An ECO code, a range of them, or the start of a name.
 * @returns {boolean}
 */
function isOfOpening({ dataset: { eco = "", opening = "" } }, asked) {
  if (!asked.trim()) return true;
  const [key, code] = [openingKey(asked), openingKey(eco).slice(0, 3)];
  const [, first, last = first] = key.match(/^([a-e]\d\d)([a-e]\d\d)?$/) ?? [];
  return first ? code.length === 3 && first <= code && code <= last : key !== "" && openingKey(opening).startsWith(key);
}

/**
 * @param {HTMLElement} card
 * @param {URLSearchParams} options
 * @returns {boolean}
 */
function cardPasses(card, options) {
  const words = (card.dataset.fits ?? "").split(" ");
  const asked = LISTED.filter((name) => options.get(name) || name === "deeper");
  const isListed = asked.every((name) => words.includes(`${name}=${options.get(name) ?? ""}`));
  return isListed && isWithinDates(card, options) && isOfOpening(card, options.get("opening") ?? "");
}

/** Draws the boards of the cards that have come into view, as puzzles if all are to be tried. */
function revealCards() {
  const isTrying = document.querySelector("[name=try]:checked") !== null;
  for (const card of all(document, "main .card:not([hidden])").filter((own) => !one(own, ".board").firstChild)) {
    showStop(card, null);
    if (isTrying || card.matches(".trying")) startTrying(card);
  }
  for (const chips of all(document, ".motifs")) chips.hidden = isTrying;
}

/** @param {number} count How many cards to show in all. */
function showCards(count) {
  const cards = all(document, "main .card");
  cards.forEach((card, index) => (card.hidden = index >= count));
  for (const group of all(document, "main .group")) group.hidden = !group.querySelector(".card:not([hidden])");
  one(document, ".more").hidden = cards.length <= count;
  revealCards();
}

/**
 * @param {HTMLElement} page A fresh copy of a tab, with all its cards.
 * @param {URLSearchParams} options
 */
function filterCards(page, options) {
  fillFilters(page, options);
  const [every, groups] = [all(page, ".card"), all(page, ".group")];
  for (const group of groups) {
    const cards = all(group, ".card").filter((card) => cardPasses(card, options));
    one(group, ".cards").replaceChildren(...cards);
    const { motif } = group.dataset;
    if (!motif) continue;
    const chip = one(page, `.motifs [data-motif=${motif}]`);
    chip.hidden = cards.length === 0;
    chip.setAttribute("href", `#tactics?${new URLSearchParams({ ...Object.fromEntries(options), motif })}`);
    one(chip, "b").textContent = one(group, "h2 span").textContent = String(cards.length);
  }
  const cards = all(page, ".card");
  // Groups would undo an order by cost, and their headings would give the answers away.
  if (cards.length > 0 && (options.get("sort") === "cost" || options.get("try"))) {
    /** @type {(card: HTMLElement) => number} */
    const rank = ({ dataset }) => (options.get("sort") === "cost" ? Number(dataset.cost) : Date.parse(dataset.firstDay ?? "") || 0);
    one(groups[0], ".cards").replaceChildren(...cards.sort((a, b) => rank(b) - rank(a)));
    Object.assign(one(groups[0], "h2"), { className: "unseen", textContent: "Cards" });
  }
  showFilters(page, options, cards.length, (_, others) => every.filter((card) => cardPasses(card, others)).length);
  showCards(CARDS_AT_ONCE);
}

onClick(".more", () => {
  const shown = all(document, "main .card:not([hidden])").length;
  showCards(shown + CARDS_AT_ONCE);
  all(document, "main .card")[shown].querySelector("a")?.focus();
});
