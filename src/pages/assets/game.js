// Game Review: stepping through the moves. The address always names the move that is shown.
/* global all, one, onClick, offerOwnMove, offerVariations, enterVariation, stepVariation */
/* exported showAddressedMove, moveLinks, shownPly, showMove, goToMove, showBar */

/** @returns {HTMLElement[]} The start and each move, or nothing on another page. */
function moveLinks() {
  return all(document, ".review .moves a");
}

/** @returns {number} */
function shownPly() {
  return moveLinks().findIndex((link) => link.hasAttribute("aria-current"));
}

/** @param {{win?: string, eval?: string}} standing White's win%, and the score. */
function showBar({ win = "50", eval: score = "" }) {
  const bar = one(document, ".review .bar");
  one(bar, "rect").setAttribute("height", win);
  bar.ariaLabel = `How the game stands: ${score || "no eval"}`;
  bar.classList.toggle("black-leads", Number(win) < 50);
  one(bar, "span").textContent = score;
}

/** @param {number} ply */
function showMove(ply) {
  const [review, links] = [one(document, ".review"), moveLinks()];
  const link = links[ply];
  const hadFocus = links.some((other) => other === document.activeElement);
  for (const other of links) {
    other.ariaCurrent = other === link ? "true" : null;
    other.tabIndex = other === link ? 0 : -1;
  }
  if (hadFocus) link.focus({ preventScroll: true });
  const list = one(review, ".moves");
  list.scrollTop = link.offsetTop - (list.clientHeight - link.offsetHeight) / 2;

  offerOwnMove(link.dataset.frame ?? "", ply, []);
  showBar(link.dataset);
  one(review, ".cursor").setAttribute("d", `M${(600 * ply) / Math.max(links.length - 1, 1)} 0V100`);

  const cards = all(review, ".game-cards li");
  for (const card of cards) card.classList.toggle("shown", Number(card.dataset.ply) === ply);
  const sentence = review.querySelector(".game-cards .shown .sentence")?.textContent;
  one(review, ".caption").textContent = sentence ?? link.dataset.caption ?? "";
  offerVariations();
}

/** Shows the move that the address names, or else the start. */
function showAddressedMove() {
  const links = moveLinks();
  if (links.length === 0) return;
  if (history.state?.bottom) turnBoard(history.state.bottom);
  showMove(Math.max(links.findIndex((link) => link.getAttribute("href") === location.hash), 0));
}

/** @param {number} wanted */
function goToMove(wanted) {
  const links = moveLinks();
  const ply = Math.min(Math.max(wanted, 0), links.length - 1);
  showMove(ply);
  // Stepping leaves no trail for the Back button.
  history.replaceState(history.state, "", links[ply].getAttribute("href"));
}

/** @param {string} bottom */
function turnBoard(bottom) {
  one(document, ".review .board").dataset.bottom = bottom;
  for (const side of ["white", "black"]) one(document, ".bar").classList.toggle(`from-${side}`, side === bottom);
}

function flipBoard() {
  const bottom = one(document, ".review .board").dataset.bottom === "white" ? "black" : "white";
  turnBoard(bottom);
  history.replaceState({ ...history.state, bottom }, "");
  if (!stepVariation(0)) showMove(shownPly());
}

function goToNextError() {
  const isError = moveLinks().map((link) => link.querySelector(".inaccuracy, .mistake, .blunder") !== null);
  const next = isError.indexOf(true, shownPly() + 1);
  if (isError.includes(true)) goToMove(next >= 0 ? next : isError.indexOf(true));
}

/** @type {Map<string, () => void>} */
const GAME_KEYS = new Map([
  ["ArrowLeft", () => stepVariation(-1) || goToMove(shownPly() - 1)],
  ["ArrowRight", () => stepVariation(1) || goToMove(shownPly() + 1)],
  ["Home", () => stepVariation(-Infinity) || goToMove(0)],
  ["End", () => stepVariation(Infinity) || goToMove(Infinity)],
  ["b", () => enterVariation("better")],
  ["r", () => enterVariation("reply")],
  ["Escape", () => showMove(shownPly())],
  ["n", goToNextError],
  ["f", flipBoard],
]);

document.addEventListener("keydown", (event) => {
  // The keys for up and down still choose among radio buttons.
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type=radio]), textarea, select");
  const act = GAME_KEYS.get(event.key);
  if (act && !isTyping && !event.altKey && !event.ctrlKey && !event.metaKey && shownPly() >= 0) {
    event.preventDefault();
    act();
  }
});

onClick(".controls button", (button) => GAME_KEYS.get(button.dataset.key ?? "")?.());

onClick(".review .moves a, .review a.sentence, .turning a", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  goToMove(moveLinks().findIndex((move) => move.getAttribute("href") === link.getAttribute("href")));
  one(document, ".review .board").scrollIntoView({ block: "nearest" });
});

onClick(".graph", (graph, event) => {
  const box = graph.getBoundingClientRect();
  goToMove(Math.round(((event.clientX - box.left) / box.width) * (moveLinks().length - 1)));
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.matches(".turning input"))) return;
  for (const point of all(document, ".turning li")) point.hidden = !["", point.dataset.side].includes(target.value);
  one(document, ".turning .none").hidden = all(document, ".turning li:not([hidden])").length > 0;
});
