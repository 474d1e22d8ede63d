// The links that take a page's filters along to another page.
/* global all, one, addressWith */
/* exported carryFilters */

/** Every page of a player has these. */
const OF_GAMES = ["speed", "since", "until"];
/** The X-ray report's links to cards have one of these. */
const OF_XRAY = ["slice", "cause", "phase", "opening", "motif"];

/**
 * @param {HTMLElement} link
 * @param {Record<string, string | null>} options
 */
function addToLink(link, options) {
  link.setAttribute("href", addressWith(link.getAttribute("href") ?? "", options));
}

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} options
 */
function carryFilters(page, options) {
  const pressure = /** @type {HTMLElement | null} */ (page.querySelector(".pressure"));
  const [hasSwitch, clock] = [pressure !== null && OF_XRAY.some((name) => options.get(name)), options.get("clock") ?? ""];
  for (const link of all(page, ".tabs a")) {
    const address = link.getAttribute("href") ?? "";
    // A file has its X-ray report only for all of its games.
    if (!address.startsWith("#xray")) addToLink(link, Object.fromEntries(OF_GAMES.map((name) => [name, options.get(name)])));
    const isIncluded = hasSwitch ? clock === "" : options.get("time_pressure") === "included";
    if (isIncluded && address.startsWith("xray", 1)) addToLink(link, { time_pressure: "included" });
  }
  if (!pressure) return;
  const own = { ...Object.fromEntries(options), page: null };
  pressure.hidden = !hasSwitch;
  for (const link of all(pressure, "a")) {
    link.setAttribute("href", addressWith(one(page, ".filter-box form").getAttribute("action") ?? "", { ...own, clock: link.dataset.clock ?? "" }));
    if (link.dataset.clock === clock) link.setAttribute("aria-current", "true");
  }
  const practise = one(page, ".practise");
  practise.hidden = !page.querySelector(".card");
  addToLink(practise, { ...own, sort: null, try: null, tab: practise.dataset.tab ?? "" });
}
