// Practice: brings a player's cards one at a time.
/* global one, onClick, make, cardById, startTrying, readProgress, recordTry, mergeProgress, progressFile, isSolved */
/* exported showNextCard */

/** How far down the queue a card of another kind than the last one is looked for. */
const MIXED_AMONG = 8;
const NOT_STORED = "This browser does not keep your progress. Save it to a file before you leave.";

let lastCause = "";

/**
 * Says how far the player has come.
 * @param {HTMLElement} page
 * @returns {{id: string, cause: string}[]} The cards that are due again and then the new ones, each the costliest first.
 */
function queueOf(page) {
  const words = (page.dataset.deck ?? "").split(" ").filter(Boolean);
  const progress = readProgress();
  const deck = words.map((word) => word.split(":")).map(([id, cause]) => ({ id, cause, own: progress.get(id) }));
  const fresh = deck.filter(({ own }) => !own);
  const begun = deck.filter(({ own }) => own && !isSolved(own));
  const due = begun.filter(({ own }) => Number(own?.due) <= Date.now());
  const counts = { "due again": due.length, new: fresh.length, later: begun.length - due.length, solved: deck.length - fresh.length - begun.length };
  one(page, ".standing span").textContent = Object.entries(counts).map(([name, cards]) => `${cards} ${name}`).join(" · ");
  const next = new Date(Math.min(...begun.map(({ own }) => Number(own?.due))));
  const done = deck.length > 0 ? "Every card is solved." : "There are no cards to practise yet.";
  const when = begun.length > 0 && next.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  one(page, ".rest").textContent = when ? `That is all for now. The next card comes back on ${when}.` : done;
  return [...due, ...fresh];
}

async function showNextCard() {
  const page = one(document, ".practice");
  const queue = queueOf(page);
  const next = queue.slice(0, MIXED_AMONG).find(({ cause }) => cause !== lastCause) ?? queue[0];
  one(page, ".rest").hidden = next !== undefined;
  one(page, ".next").hidden = true;
  if (!next) return one(page, ".cards").replaceChildren();
  const card = await cardById(next.id).catch(() => null);
  if (!card) {
    one(page, ".cards").replaceChildren(make("p", { className: "notice", textContent: "The next card did not come. Reload the page to go on." }));
    return;
  }
  lastCause = next.cause;
  card.dataset.counts = "yes";
  one(page, ".cards").replaceChildren(card);
  startTrying(card);
  one(page, ".standing").scrollIntoView({ block: "nearest" });
}

/**
 * Only the first go at a card counts, and a wrong move counts at once.
 * @param {Event} event
 * @param {boolean} isFlawless
 */
function countTry({ target }, isFlawless) {
  const card = /** @type {HTMLElement} */ (target);
  if (!card.dataset.counts) return;
  delete card.dataset.counts;
  const page = one(document, ".practice");
  one(page, ".complaint").textContent = recordTry(card.dataset.id ?? "", isFlawless) ? "" : NOT_STORED;
  queueOf(page);
}

document.addEventListener("missed", (event) => countTry(event, false));

document.addEventListener("tried", (event) => {
  const page = document.querySelector(".practice");
  if (!page) return;
  countTry(event, /** @type {CustomEvent<boolean>} */ (event).detail);
  one(page, ".next").hidden = false;
  one(page, ".next").focus({ preventScroll: true });
});

onClick(".practice .next", showNextCard);

onClick(".practice .save", () => {
  readProgress();
  const href = URL.createObjectURL(new Blob([progressFile()], { type: "application/json" }));
  make("a", { href, download: "koga-practice.json" }).click();
});

document.addEventListener("change", async ({ target }) => {
  const file = target instanceof HTMLInputElement && target.matches(".practice .load input") && target.files?.[0];
  if (!file) return;
  const complaint = one(document, ".practice .complaint");
  try {
    complaint.textContent = mergeProgress(await file.text()) ? "" : NOT_STORED;
    await showNextCard();
  } catch {
    complaint.textContent = `“${file.name}” is not a file that Practice saved. Nothing has changed.`;
  }
  target.value = "";
});
