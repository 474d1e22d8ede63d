// "Try it": the card hides its answer, and the player looks for the move.
/* global all, one, onClick, draw, squareAt, cardOf, showStop */
/* exported startTrying, stopTrying */

/** @typedef {{from: string, to: string, san: string, verdict?: string}} Guess */

/**
 * @param {HTMLElement} card
 * @returns {Guess[]} Every legal move.
 */
function guessesOf(card) {
  const words = (card.dataset.guesses ?? "").split(" ").map((word) => word.split(":"));
  return words.map(([from, to, san, verdict]) => ({ from, to, san, verdict }));
}

/**
 * Shows the bare position, and where the piece on `from` can go.
 * @param {HTMLElement} card
 * @param {string} from
 */
function pickUp(card, from) {
  const dots = guessesOf(card).filter((guess) => guess.from === from).map(({ to }) => ` dot:${to}`);
  const notes = dots.length > 0 ? ` ring:${from}${dots.join("")}` : "";
  card.dataset.from = from;
  draw(one(card, ".board"), (card.dataset.frame ?? "").split(" ")[0] + notes);
  one(card, ".promotions").replaceChildren();
}

/** @param {HTMLElement} card */
function startTrying(card) {
  if (!card.dataset.guesses) return;
  card.classList.add("trying");
  one(card, ".feedback").textContent = "";
  /** @type {HTMLFormElement} */ (one(card, ".try")).reset();
  pickUp(card, "");
}

/**
 * @param {HTMLElement} card
 * @param {string} feedback
 */
function stopTrying(card, feedback) {
  card.classList.remove("trying");
  one(card, ".feedback").textContent = feedback;
  showStop(card, null);
}

/**
 * @param {HTMLElement} card
 * @param {Guess} guess
 */
function judgeGuess(card, { san, verdict }) {
  if (verdict === "right") {
    stopTrying(card, `✓ Yes, ${san} is the move.`);
    one(card, ".best-line button").focus({ preventScroll: true });
    return;
  }
  pickUp(card, "");
  const why = verdict === "played" ? "is the move of the game" : "is not the engine's choice";
  one(card, ".feedback").textContent = `✗ ${san} ${why}. Try again.`;
}

/**
 * @param {HTMLElement} card
 * @param {string} square
 */
function touch(card, square) {
  const guesses = guessesOf(card).filter(({ from, to }) => from === card.dataset.from && to === square);
  if (guesses.length === 0) pickUp(card, square);
  else if (guesses.length === 1) judgeGuess(card, guesses[0]);
  else {
    const choices = guesses.map((guess) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: guess.san });
      button.addEventListener("click", () => judgeGuess(card, guess));
      return button;
    });
    one(card, ".promotions").replaceChildren(...choices);
  }
}

// A move is two clicks, or a drag.
for (const kind of /** @type {const} */ (["pointerdown", "pointerup"])) {
  document.addEventListener(kind, (event) => {
    const board = event.target instanceof Element && event.target.closest(".trying .board");
    if (!board) return;
    const [card, square] = [cardOf(board), squareAt(/** @type {HTMLElement} */ (board), event)];
    const isDrop = guessesOf(card).some(({ from, to }) => from === card.dataset.from && to === square);
    if (kind === "pointerdown" || isDrop) touch(card, square);
  });
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches(".try")) return;
  event.preventDefault();
  /** @type {(move: string) => string} */
  const bare = (move) => move.replace(/^\s*\d+\.+|[-x+#=!?\s]/g, "").replaceAll("0", "O");
  const [card, text] = [cardOf(form), String(new FormData(form).get("guess"))];
  const [guesses, typed] = [guessesOf(card), bare(text)];
  /** @type {(guess: Guess) => string[]} */
  const forms = ({ from, to, san }) => [bare(san), from + to + (/=(.)/.exec(san)?.[1] ?? "")];
  // Case counts only where it must, as between bxc4 and Bxc4.
  const guess =
    guesses.find((own) => forms(own).includes(typed)) ??
    guesses.find((own) => forms(own).some((written) => written.toLowerCase() === typed.toLowerCase()));
  if (guess) judgeGuess(card, guess);
  else one(card, ".feedback").textContent = `“${text}” is no legal move here. Write it as Nf3 or g1f3.`;
});

onClick(".try-it", (button) => {
  startTrying(cardOf(button));
  // On a phone the keyboard would cover the board.
  if (matchMedia("(hover: hover)").matches) all(cardOf(button), "input")[0].focus({ preventScroll: true });
});

onClick(".give-up", (button) => {
  stopTrying(cardOf(button), "");
  one(cardOf(button), ".try-it").focus({ preventScroll: true });
});
