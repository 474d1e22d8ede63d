// Starts the page. In a single file, also swaps in the page that the address names.
/* global all, one, onClick, showAddressedMove, showFilters, filterCards, filterGames, showCards, revealCards */
/* global draw, startPractice, filterDeck, carryFilters, followTable */
/* exported pageAt, cardById */

const main = one(document, "main");
const firstPage = main.dataset.page;
/** The pages of a single file, by their address. */
const stored = new Map(all(document, "template").map((page) => [page.dataset.page, page]));

/**
 * A copy of a page, from the server or from the file.
 * @param {string} address
 * @returns {Promise<ParentNode>}
 */
async function pageAt(address) {
  if (address.startsWith("#")) return copyOf(address.slice(1));
  return new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
}

/**
 * @param {string | undefined} name
 * @returns {DocumentFragment}
 */
function copyOf(name) {
  return document.importNode(/** @type {HTMLTemplateElement} */ (stored.get(name)).content, true);
}

/**
 * @param {string} id
 * @returns {Promise<HTMLElement>} A copy of a card.
 */
async function cardById(id) {
  if (!firstPage) return one(await pageAt(`/card/${id}`), ".card");
  const card = storedCard(id);
  if (!card) throw new Error(`the file has no card ${id}`);
  return document.importNode(card, true);
}

/**
 * @param {string} id
 * @returns {HTMLElement | null} A file has only the cards of its player.
 */
function storedCard(id) {
  const tab = /** @type {HTMLTemplateElement | undefined} */ (stored.get(id.split("-").pop()));
  return tab?.content.querySelector(`.card[data-id="${CSS.escape(id)}"]`) ?? null;
}

/** @returns {Map<string | undefined, HTMLElement>} Every card of the file's tabs, by its id. */
function storedCards() {
  const tabs = ["blunders", "tactics"].map((name) => /** @type {HTMLTemplateElement} */ (stored.get(name)).content);
  return new Map(tabs.flatMap((tab) => all(tab, ".card")).map((card) => [card.dataset.id, card]));
}

/** @param {string} path Such as `card/ID`. If the file has that card, it gets a page on which it is a puzzle. */
function storePuzzle(path) {
  const card = path.startsWith("card/") && !stored.has(path) && storedCard(path.slice("card/".length))?.cloneNode(true);
  if (!(card instanceof HTMLElement)) return;
  card.classList.toggle("trying", Boolean(card.dataset.turns));
  card.hidden = false;
  const page = document.createElement("template");
  page.content.append(card);
  page.dataset.title = "A card · koga";
  stored.set(path, page);
}

/** @param {URLSearchParams} options A server has applied them, and says what each filter hides. */
function showServersFilters(options) {
  const words = (one(main, ".active").dataset.countsWithout ?? "").split(" ");
  const counts = Object.fromEntries(words.map((word) => word.split(":")));
  showFilters(main, options, Number(one(main, ".total").dataset.count), (name) => Number(counts[name]));
}

/** @param {URLSearchParams} options */
function startPage(options) {
  if (main.querySelector(".more")) filterCards(main, options);
  else if (firstPage && main.querySelector(".games")) filterGames(main, options);
  else if (firstPage && main.querySelector(".practice")) filterDeck(main, storedCards(), options);
  else if (main.querySelector(".active")) showServersFilters(options);
  carryFilters(main, options);
  revealCards();
  for (const board of all(main, "[data-still]")) draw(board, board.dataset.still ?? "");
  if (firstPage) for (const link of all(main, ".as-puzzle")) link.hidden = !storedCard(link.dataset.id ?? "");
  if (main.querySelector(".practice")) startPractice(one(main, ".practice"));
  if (matchMedia("(width < 46rem)").matches) main.querySelector(".filter-box")?.removeAttribute("open");
  showAddressedMove();
}

function showAddressedPage() {
  const address = location.hash.slice(1);
  const [path, query] = address.split("?");
  storePuzzle(path);
  const name = [address, path, path.replace(/\/\d+$/, "")].find((own) => stored.has(own)) ?? firstPage;
  if (name === main.dataset.page && main.querySelector(".review")) return showAddressedMove();
  main.dataset.page = name;
  document.title = stored.get(name)?.dataset.title ?? "";
  main.replaceChildren(copyOf(name));
  startPage(new URLSearchParams(query));
  /** @type {{cards?: number, top?: number}} */
  const { cards = 0, top = 0 } = history.state ?? {};
  if (cards > 0 && main.querySelector(".more")) showCards(cards);
  main.focus({ preventScroll: true });
  scrollTo(0, top);
}

/** Lets the Back button return to the same place in a list. */
function rememberPlace() {
  history.replaceState({ ...history.state, cards: all(main, ".card:not([hidden])").length, top: scrollY }, "");
}

if (firstPage) {
  const copy = document.createElement("template");
  copy.content.append(...main.childNodes);
  copy.dataset.title = document.title;
  stored.set(firstPage, copy);
  history.scrollRestoration = "manual";
  onClick("main a", rememberPlace);
  showAddressedPage();
  addEventListener("hashchange", showAddressedPage);
} else {
  startPage(new URLSearchParams(location.search));
  addEventListener("hashchange", showAddressedMove);
  if (main.querySelector(".table-view")) followTable();
}
