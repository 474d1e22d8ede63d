// The filters of a tab in a single file, where no server applies them.
/* global all, one, onClick */
/* exported applyFilters, showCards */

const CARDS_AT_ONCE = 20;
/** A card lists every value of these that lets it through. */
const LISTED = ["kind", "clock", "speed", "confirmed", "pawns", "deeper", "motif", "slice"];

/**
 * @param {HTMLElement} card
 * @param {URLSearchParams} options
 * @returns {boolean}
 */
function passes({ dataset: { fits = "", firstDay, lastDay } }, options) {
  const words = fits.split(" ");
  const [since, until] = [options.get("since"), options.get("until")];
  const asked = LISTED.filter((name) => options.get(name) || name === "deeper");
  return (
    asked.every((name) => words.includes(`${name}=${options.get(name) ?? ""}`)) &&
    (!since || (firstDay !== undefined && firstDay >= since)) &&
    (!until || (lastDay !== undefined && lastDay <= until))
  );
}

/** @param {number} count How many cards to show in all. */
function showCards(count) {
  const cards = all(document, "main .card");
  cards.forEach((card, index) => (card.hidden = index >= count));
  for (const group of all(document, "main .group")) group.hidden = !group.querySelector(".card:not([hidden])");
  one(document, ".more").hidden = cards.length <= count;
}

/**
 * @param {HTMLElement} page A fresh copy of a tab, with all its cards.
 * @param {URLSearchParams} options
 */
function applyFilters(page, options) {
  for (const control of /** @type {HTMLInputElement[]} */ (all(page, ".filters [name]"))) {
    if (control.type === "checkbox") control.checked = options.get(control.name) === control.value;
    else control.value = options.get(control.name) ?? "";
  }
  for (const group of all(page, ".group")) {
    const cards = all(group, ".card").filter((card) => passes(card, options));
    if (options.get("sort") === "cost") cards.sort((a, b) => Number(b.dataset.cost) - Number(a.dataset.cost));
    one(group, ".cards").replaceChildren(...cards);
    const { motif } = group.dataset;
    if (!motif) continue;
    const chip = one(page, `.chips [data-motif=${motif}]`);
    chip.hidden = cards.length === 0;
    chip.setAttribute("href", `#tactics?${new URLSearchParams({ ...Object.fromEntries(options), motif })}`);
    one(chip, "b").textContent = one(group, "h2 span").textContent = String(cards.length);
  }
  const [total, slice] = [all(page, ".card").length, options.get("slice")];
  one(page, ".total strong").textContent = `${total.toLocaleString("en")} card${total === 1 ? "" : "s"}`;
  one(page, ".drilldown").textContent = slice ? `in the X-ray row ${slice}` : "";
  showCards(CARDS_AT_ONCE);
}

onClick(".more", () => {
  const shown = all(document, "main .card:not([hidden])").length;
  showCards(shown + CARDS_AT_ONCE);
  all(document, "main .card")[shown].querySelector("a")?.focus();
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const address = form.getAttribute("action") ?? "";
  if (!address.startsWith("#")) return;
  event.preventDefault();
  const given = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  location.hash = `${address}?${new URLSearchParams(given.filter(([, value]) => value))}`;
});
