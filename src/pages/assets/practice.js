// Practice: brings a player's cards one at a time.
/* global one, onClick, make, cardById, showStop, startTrying, focusPuzzle, cardPasses, fillFilters, showFilters */
/* global readProgress, recordTry, whenItReturns, mergeProgress, progressFile, isSolved */
/* exported startPractice, filterDeck */

/** How far down the queue a card of another kind than the last one is looked for. */
const MIXED_AMONG = 8;
const NOT_STORED = "This browser does not keep your progress. Save it to a file before you leave.";
/** How often a page with no card looks for one that has fallen due. */
const DUE_CHECK_MS = 5000;

/** @type {Record<Outcome, ["found" | "missed" | "open", string]>} */
const GRADES = {
  found: ["found", "Found, with no wrong move."],
  wrong: ["missed", "Missed: a move was wrong, so this card starts again."],
  shown: ["missed", "Missed: you looked at the answer, so this card starts again."],
  close: ["open", "Close: your move was not the best, and costs no streak."],
  unchecked: ["open", "Not graded: your move could not be checked, and costs no streak."],
};

let lastCause = "";
let dueTimer = 0;

/**
 * Keeps the cards that a server would have listed, in a single file.
 * @param {HTMLElement} page
 * @param {Map<string | undefined, HTMLElement>} cards
 * @param {URLSearchParams} options
 */
function filterDeck(page, cards, options) {
  const { dataset } = one(page, ".practice");
  const every = (dataset.deck ?? "").split(" ");
  /** @type {(asked: URLSearchParams) => string[]} */
  const passing = (asked) => {
    const [tab, moves] = [asked.get("tab") || (asked.get("cause") ? "blunders" : ""), new Set()];
    return every.filter((word) => {
      const card = cards.get(word.split(":")[0]);
      if (!card || (tab && card.dataset.tab !== tab) || !cardPasses(card, asked)) return false;
      return !moves.has(card.dataset.card) && moves.add(card.dataset.card);
    });
  };
  const deck = passing(options);
  dataset.deck = deck.join(" ");
  fillFilters(page, options);
  showFilters(page, options, deck.length, (_, others) => passing(others).length);
}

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
  const [standing, text] = [one(page, ".standing span"), Object.entries(counts).map(([name, cards]) => `${cards} ${name}`).join(" · ")];
  // A screen reader would say the same words again.
  if (standing.textContent !== text) standing.textContent = text;
  const next = new Date(Math.min(...begun.map(({ own }) => Number(own?.due))));
  const done = deck.length > 0 ? "Every card is solved." : "There are no cards to practise yet.";
  const when = begun.length > 0 && next.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  one(page, ".rest").textContent = when ? `That is all for now. The next card comes back on ${when}.` : done;
  return [...due, ...fresh];
}

/**
 * @param {HTMLElement} page
 * @param {string} id
 * @returns {Promise<HTMLElement | null>} The card, once it is on the page.
 */
async function bringCard(page, id) {
  const card = await cardById(id).catch(() => null);
  const notice = make("p", { className: "notice", textContent: "The next card did not come. Reload the page to go on." });
  const next = make("button", { type: "button", className: "main next", textContent: "Next card", hidden: true });
  card?.querySelector(".response")?.append(make("p", { className: "grade", role: "status" }), next);
  one(page, ".cards").replaceChildren(card ?? notice);
  return card;
}

/**
 * @param {HTMLElement} page
 * @param {boolean} takesFocus
 */
async function showNextCard(page, takesFocus) {
  clearTimeout(dueTimer);
  if (!page.isConnected) return;
  const queue = queueOf(page);
  const next = queue.slice(0, MIXED_AMONG).find(({ cause }) => cause !== lastCause) ?? queue[0];
  const rest = one(page, ".rest");
  rest.hidden = next !== undefined;
  page.querySelector(".next")?.toggleAttribute("hidden", true);
  if (!next) {
    one(page, ".cards").replaceChildren();
    if (takesFocus) rest.focus();
    dueTimer = setTimeout(() => showNextCard(page, document.activeElement === rest), DUE_CHECK_MS);
    return;
  }
  const card = await bringCard(page, next.id);
  if (!card) return;
  lastCause = next.cause;
  startTrying(card);
  for (const part of [".standing", ".board"]) one(page, part).scrollIntoView({ block: "nearest" });
  if (takesFocus) focusPuzzle(card);
}

/** @typedef {{id: string, grade: string, isDone: boolean}} Practised */

/** @param {Practised} [practised] The card that the Back button should bring, if any. */
function keepForBack(practised) {
  history.replaceState({ ...history.state, practised }, "");
}

/**
 * Brings the card that the player left by a link, as it was graded, or else the next.
 * @param {HTMLElement} page
 */
async function startPractice(page) {
  // It has words only where a filter hides every card.
  const empty = one(document, ".empty");
  page.hidden = empty.textContent !== "";
  empty.hidden = !page.hidden;
  /** @type {{practised?: Practised}} */
  const { practised } = history.state ?? {};
  if (!practised || !page.dataset.deck?.includes(`${practised.id}:`)) return showNextCard(page, false);
  queueOf(page);
  const card = await bringCard(page, practised.id);
  if (!card) return;
  one(page, ".grade").textContent = practised.grade;
  one(page, ".next").hidden = !practised.isDone;
  if (practised.isDone) showStop(card, null);
  else startTrying(card);
}

// Only the first go at a card counts, and a wrong move counts at once.
document.addEventListener("graded", (event) => {
  const card = /** @type {HTMLElement} */ (event.target);
  const page = /** @type {HTMLElement | null} */ (card.closest(".practice"));
  if (!page) return;
  if (!one(page, ".grade").textContent) {
    const [result, text] = GRADES[/** @type {CustomEvent<Outcome>} */ (event).detail];
    const { card: progress, isStored } = recordTry(card.dataset.id ?? "", result);
    one(page, ".grade").textContent = `${text} ${whenItReturns(progress)}`;
    one(page, ".complaint").textContent = isStored ? "" : NOT_STORED;
    keepForBack();
    queueOf(page);
  }
  if (card.matches(".trying")) return;
  one(page, ".next").hidden = false;
  one(page, ".next").focus({ preventScroll: true });
  one(page, ".next").scrollIntoView({ block: "nearest" });
});

onClick("a[href]", () => {
  const card = /** @type {HTMLElement | null} */ (document.querySelector(".practice .card"));
  if (!card) return;
  const [grade, isDone] = [one(document, ".grade").textContent, !one(document, ".next").hidden];
  keepForBack({ id: card.dataset.id ?? "", grade, isDone });
});

function leaveCard() {
  keepForBack();
  return showNextCard(one(document, ".practice"), true);
}

onClick(".practice .next", leaveCard);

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
    await leaveCard();
  } catch {
    complaint.textContent = `“${file.name}” is not a file that Practice saved. Nothing has changed.`;
  }
  target.value = "";
});
