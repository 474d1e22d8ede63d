// A list's form of filters: which are on, and which of them has left the list empty.
/* global all, one, make */
/* exported showFilters, fillFilters, isWithinDates, openingKey, addressWith */

/** These controls leave nothing out. */
const NOT_FILTERS = ["player", "sort", "order", "try", "deeper"];

/**
 * @param {HTMLElement} page
 * @returns {HTMLInputElement[]}
 */
function controlsOf(page) {
  return /** @type {HTMLInputElement[]} */ (all(page, ".filter-box [name]"));
}

/**
 * Sets the form of a single file, where no server has.
 * @param {HTMLElement} page
 * @param {URLSearchParams} options
 */
function fillFilters(page, options) {
  for (const control of controlsOf(page)) {
    const value = options.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = value === control.value;
    else control.value = value;
    // The list lacks a value that no card has, and that filter must show all the same.
    if (control instanceof HTMLSelectElement && control.value !== value) control.append(new Option(value.replaceAll("_", " "), value, true, true));
  }
}

/**
 * @param {string} text
 * @returns {string} Without what people type in different ways, as `opening_key` has it.
 */
function openingKey(text) {
  const letters = text.normalize("NFD").replace(/[^\p{Alphabetic}\p{N}]/gu, "");
  return letters.toLowerCase().replaceAll("defenc", "defens").replaceAll("centre", "center");
}

/**
 * @param {string} address Its own options count too.
 * @param {Record<string, string | null>} options One with no value is left out.
 * @returns {string}
 */
function addressWith(address, options) {
  const [path, own] = address.split("?");
  const given = Object.entries({ ...Object.fromEntries(new URLSearchParams(own)), ...options });
  const query = new URLSearchParams(/** @type {string[][]} */ (given.filter(([, value]) => value))).toString();
  return query ? `${path}?${query}` : path;
}

/**
 * @param {HTMLElement} item
 * @param {URLSearchParams} options
 * @returns {boolean}
 */
function isWithinDates({ dataset: { firstDay, lastDay } }, options) {
  const [since, until] = [options.get("since"), options.get("until")];
  return (!since || (firstDay !== undefined && firstDay >= since)) && (!until || (lastDay !== undefined && lastDay <= until));
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @returns {string} Such as `Clock: Only time trouble`.
 */
function settingOf(control) {
  const label = control.closest("label");
  if (control.type === "checkbox") return label?.textContent?.trim() ?? "";
  const value = control instanceof HTMLSelectElement ? control.selectedOptions[0]?.text : control.value;
  return [label?.firstChild?.textContent?.trim(), value].filter(Boolean).join(": ");
}

/**
 * @param {HTMLElement} page
 * @param {URLSearchParams} options
 * @param {number} total The items that pass.
 * @param {(name: string, others: URLSearchParams) => number} countWithout Those that would, without one filter.
 */
function showFilters(page, options, total, countWithout) {
  const unfiltered = one(page, ".filter-box form").getAttribute("action") ?? "";
  const [address] = unfiltered.split("?");
  /** @type {(items: number) => string} */
  const counted = (items) => `${items.toLocaleString("en")} ${one(page, ".total").dataset.noun}${items === 1 ? "" : "s"}`;
  const on = controlsOf(page).filter(({ name }) => options.get(name) && name !== "player");
  const settings = on.map((control) => {
    const others = new URLSearchParams([...options].filter(([name, value]) => value && name !== control.name && name !== "page"));
    return { name: control.name, text: settingOf(control), others };
  });
  const chips = settings.map(({ text, others }) => make("a", { href: `${address}?${others}`, textContent: `${text} ✕`, title: "Switch it off" }));
  one(page, ".active").replaceChildren(...chips);
  one(page, ".filter-box .on").textContent = on.length > 0 ? `: ${on.length} on` : "";
  one(page, ".total strong").textContent = counted(total);

  const [empty, filters] = [one(page, ".empty"), settings.filter(({ name }) => !NOT_FILTERS.includes(name))];
  empty.hidden = total > 0;
  if (total > 0 || filters.length === 0) return;
  const causes = filters.map((own) => ({ ...own, items: countWithout(own.name, own.others) })).filter(({ items }) => items > 0);
  const sentences = causes.flatMap(({ text, items, others }) => [
    `The filter “${text}” hides the ${counted(items)} that would be here. `,
    make("a", { href: `${address}?${others}`, textContent: "Switch it off" }),
    ". ",
  ]);
  if (sentences.length > 0) empty.replaceChildren(...sentences);
  else if (filters.length > 1) {
    const together = `Nothing passes ${filters.map(({ text }) => `“${text}”`).join(" and ")} together. `;
    empty.replaceChildren(together, make("a", { href: unfiltered, textContent: "Switch them off" }), ".");
  }
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const address = form.getAttribute("action") ?? "";
  if (!address.startsWith("#")) return;
  event.preventDefault();
  const given = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  location.hash = `${address}?${new URLSearchParams(given.filter(([, value]) => value))}`;
});

// Back can bring a served page as it was left, with a filter set that its list does not follow.
addEventListener("pageshow", ({ persisted }) => {
  const form = document.querySelector(".filter-box form[action^='/']");
  if (persisted && form instanceof HTMLFormElement) form.reset();
});

// The browser's own remark about a date is brief, and speaks of the year 9999.
document.addEventListener("invalid", (event) => {
  const field = event.target;
  if (!(field instanceof HTMLInputElement && field.matches(".filter-box [type=date]"))) return;
  event.preventDefault();
  const complaint = one(document, ".filter-box .complaint");
  complaint.textContent = `“${field.closest("label")?.textContent?.trim()}” needs a whole date, with a year of four digits.`;
  field.addEventListener("input", () => (complaint.textContent = ""), { once: true });
  field.focus();
}, true);
