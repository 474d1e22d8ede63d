// A table: follows the review, so that everyone who has it open sees the same.
/* global one, pageAt, showAddressedMove */
/* exported followTable */

const POLL_MS = 500;

/** @typedef {{state: string, ticket: number, percent: number | null, text: string}} Standing */

async function refreshTable() {
  const view = one(document, ".table-view");
  const { table = "", ticket, state } = view.dataset;
  /** @type {Standing} */
  const now = await (await fetch(`${table}/state`)).json();
  if (String(now.ticket) !== ticket || now.state !== state) {
    view.replaceWith(one(await pageAt(table), ".table-view"));
    // The move in the address was one of another game.
    if (String(now.ticket) !== ticket) history.replaceState(null, "", table);
    showAddressedMove();
  } else if (state !== "done") {
    const status = one(view, "[role=status]");
    if (status.textContent !== now.text) status.textContent = now.text;
    one(view, "progress").setAttribute("value", String(now.percent ?? 0));
  }
}

async function followTable() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    await refreshTable().catch(() => {
      const status = document.querySelector(".table-view .notice [role=status]");
      if (status) status.textContent = "The server does not answer. Still trying.";
    });
  }
}

// Sent from here, a game that is refused stays in the form to be mended.
document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".upload")) return;
  event.preventDefault();
  const complaint = one(form, ".complaint");
  try {
    const answer = await fetch(form.action, { method: "POST", body: new FormData(form) });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    complaint.textContent = answer.ok ? "" : (page.querySelector(".complaint") ?? page.body).textContent;
    if (answer.ok) {
      form.reset();
      scrollTo(0, 0);
    }
  } catch {
    complaint.textContent = "The server did not take the upload. It may be too large.";
  }
});
