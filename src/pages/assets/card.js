// A card: playing through its lines, and opening "Why is this here?".
/* global all, one, onClick, draw, afterMove, pageAt */
/* exported cardOf, showStop */

/**
 * @param {Element} element
 * @returns {HTMLElement}
 */
function cardOf(element) {
  return /** @type {HTMLElement} */ (element.closest(".card"));
}

/**
 * @param {HTMLElement} card
 * @param {Element | null} stop A move of one of its lines, or null for the card's own position.
 */
function showStop(card, stop) {
  for (const move of all(card, ".line button")) move.ariaCurrent = move === stop ? "true" : null;
  const line = stop ? all(stop.closest(".line") ?? card, "button") : [];
  const played = line.slice(0, line.findIndex((move) => move === stop) + 1);
  const frame = played.reduce((before, move) => afterMove(before, move.dataset.changes ?? ""), card.dataset.frame ?? "");
  draw(one(card, ".board"), frame);
  one(card, ".reset").hidden = stop === null;
}

onClick(".line button", (move) => showStop(cardOf(move), move));

onClick(".card .reset", (button) => {
  showStop(cardOf(button), null);
  one(cardOf(button), ".line button").focus();
});

document.addEventListener("keydown", (event) => {
  const move = /** @type {HTMLElement} */ (event.target);
  const step = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
  if (Math.abs(step) !== 1 || event.altKey || !move.matches(".line button")) return;
  event.preventDefault();
  const moves = all(move.closest(".line") ?? move, "button");
  const shown = moves.findIndex((other) => other.hasAttribute("aria-current"));
  const next = moves[Math.min(shown + step, moves.length - 1)] ?? null;
  showStop(cardOf(move), next);
  next?.focus();
});

onClick(".why-box summary", async (summary) => {
  const link = summary.parentElement?.querySelector("a");
  if (!link) return;
  // If this fails the link stays, and leads to a page that says why.
  const page = await pageAt(link.getAttribute("href") ?? "").catch(() => null);
  const reasoning = page?.querySelector(".why");
  if (reasoning) link.parentElement?.replaceWith(reasoning);
});
