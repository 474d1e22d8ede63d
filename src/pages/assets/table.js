// A table: follows the review, so that everyone who has it open sees the same.
/* global one, pageAt, showAddressedMove */
/* exported followTable */

const POLL_MS = 500;

/** @typedef {{state: string, ticket: number, percent: number | null, text: string}} Standing */

/** What the form held when it was last taken. It stays there until the review is done, in case that fails. */
let handedIn = "";

/**
 * @param {HTMLFormElement} form
 * @returns {string}
 */
function contentOf(form) {
  return [...new FormData(form).values()].map((own) => (own instanceof File ? own.name : own)).join("\n");
}

/** An address names a move together with its game, which another may have replaced since. */
function noteReplacedGame() {
  const [game] = location.hash.slice(1).split("/");
  one(document, ".replaced").hidden = !game || game === one(document, ".table-view").dataset.game;
}

async function refreshTable() {
  const view = one(document, ".table-view");
  const { table = "", ticket, state } = view.dataset;
  /** @type {Standing} */
  const now = await (await fetch(`${table}/state`)).json();
  one(document, ".offline").hidden = true;
  const form = /** @type {HTMLFormElement} */ (one(document, ".upload"));
  const text = /** @type {HTMLTextAreaElement} */ (one(form, "textarea"));
  if (String(now.ticket) !== ticket || now.state !== state) {
    const page = await pageAt(table);
    const fresh = one(page, ".table-view");
    view.replaceWith(fresh);
    showAddressedMove();
    const [box, isBlank] = [one(document, ".new-game"), !contentOf(form).trim()];
    if (fresh.dataset.state === "failed" && isBlank) text.value = one(page, "textarea").textContent ?? "";
    if (["failed", "empty"].includes(fresh.dataset.state ?? "")) box.toggleAttribute("open", true);
    // A review needs the room, unless the viewer is busy with the form.
    if (fresh.dataset.state === "done" && isBlank && !form.contains(document.activeElement)) box.removeAttribute("open");
    if (fresh.dataset.state === "done" && contentOf(form) === handedIn) {
      form.reset();
      text.value = "";
    }
  } else if (state !== "done") {
    const status = one(view, "[role=status]");
    if (status.textContent !== now.text) status.textContent = now.text;
    one(view, "progress").setAttribute("value", String(now.percent ?? 0));
  }
}

async function followTable() {
  addEventListener("hashchange", noteReplacedGame);
  for (;;) {
    noteReplacedGame();
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    await refreshTable().catch(() => (one(document, ".offline").hidden = false));
  }
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<string>} Why the game was not taken, or an empty text.
 */
async function handIn(form) {
  const [body, most] = [new FormData(form), Number(form.dataset.maxBytes)];
  if (new Blob([...body.values()]).size > most) return `An upload may have ${most / 1024} KiB at most.`;
  const answer = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (!answer) return "The server does not answer. Your game is still here; try again in a moment.";
  if (answer.ok) return "";
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return page.querySelector(".complaint, main > .notice:not(.offline)")?.textContent || `The server answered with the error ${answer.status}.`;
}

// Sent from here, a game that is refused stays in the form to be mended.
document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".upload")) return;
  event.preventDefault();
  const content = contentOf(form);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const complaint = await handIn(form).finally(() => (form.ariaBusy = null));
  one(form, ".complaint").textContent = complaint;
  if (complaint) return;
  handedIn = content;
  history.replaceState(null, "", location.pathname);
  one(document, ".new-game").removeAttribute("open");
  one(document, ".new-game summary").focus();
});

// A new file takes the place of the game that was pasted and handed in.
document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.matches(".upload [type=file]"))) return;
  const text = /** @type {HTMLTextAreaElement} */ (one(document, ".upload textarea"));
  if (handedIn.trim() === text.value.trim()) text.value = "";
});
