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
 * @returns {HTMLElement[]} The moves of the line that was chosen last, or else of the first. A puzzle has only a refutation.
 */
function chosenLine(card) {
  const lines = all(card, card.matches(".trying") ? ".refutation" : ".line.answer");
  return all(lines.find((line) => line.matches(".chosen")) ?? lines[0], "button");
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement | null} stop A move of one of its lines, or null for the position from which they start.
 */
function showStop(card, stop) {
  for (const move of all(card, ".line button")) move.ariaCurrent = move === stop ? "true" : null;
  if (stop) for (const line of all(card, ".line")) line.classList.toggle("chosen", line.contains(stop));
  const line = chosenLine(card);
  const played = line.slice(0, stop ? line.indexOf(stop) + 1 : 0);
  const start = card.dataset.turnFrame ?? card.dataset.frame ?? "";
  const frame = played.reduce((before, move) => afterMove(before, move.dataset.changes ?? ""), start);
  draw(one(card, ".board"), frame);
  one(card, ".reset").hidden = stop === null;
  one(card, "[data-step='-1']").ariaDisabled = String(stop === null);
  one(card, "[data-step='1']").ariaDisabled = String(played.length === line.length);
  const key = stop?.parentElement?.querySelector(".key")?.textContent;
  one(card, ".steps span").textContent = stop && `${key ? `${key}:` : "After"} ${stop.textContent}`;
  // From now on a phone keeps the board in view.
  if (stop) card.classList.add("stepping");
  card.dispatchEvent(new CustomEvent("stepped", { bubbles: true, detail: stop !== null }));
}

/**
 * @param {HTMLElement} card
 * @param {HTMLElement[]} line
 * @param {number} step
 * @returns {HTMLElement | null} The move that is then shown.
 */
function stepLine(card, line, step) {
  const shown = line.findIndex((move) => move.hasAttribute("aria-current"));
  const next = line[Math.min(shown + step, line.length - 1)] ?? null;
  showStop(card, next);
  return next;
}

onClick(".line button", (move) => {
  showStop(cardOf(move), move);
  move.scrollIntoView({ block: "nearest" });
});

onClick(".steps [aria-disabled=false]", (button) => stepLine(cardOf(button), chosenLine(cardOf(button)), Number(button.dataset.step)));

onClick(".card .reset", (button) => {
  showStop(cardOf(button), null);
  chosenLine(cardOf(button))[0].focus();
});

document.addEventListener("keydown", (event) => {
  const move = /** @type {HTMLElement} */ (event.target);
  const step = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
  if (Math.abs(step) !== 1 || event.altKey || !move.matches(".line button")) return;
  event.preventDefault();
  stepLine(cardOf(move), all(move.closest(".line") ?? move, "button"), step)?.focus();
});

onClick(".why-box summary", async (summary) => {
  const link = summary.parentElement?.querySelector("a");
  if (!link) return;
  // If this fails the link stays, and leads to a page that says why.
  const page = await pageAt(link.getAttribute("href") ?? "").catch(() => null);
  const reasoning = page?.querySelector(".why");
  if (reasoning) link.parentElement?.replaceWith(reasoning);
});
