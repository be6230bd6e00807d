// One turn: the kind of move, the board, the server's preview, and the button that makes the move.

import { attempt, choice, plainInput, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { ask, Refused } from "../server.js";
import { Board } from "./board.js";
import { Draft } from "./draft.js";
import { hints } from "./hints.js";
import { otherWays } from "./other-ways.js";
import { figure } from "./pile.js";

/** @import { GameView, Move, MoveKind } from "../api" */
/** @import { Tool } from "./draft.js" */

/** @type {Record<Tool, { kind: MoveKind, label: string, prompt: string }>} */
const TOOLS = {
  take: { kind: "take", label: "Take", prompt: "Choose a counter. It goes, with all after it." },
  both: { kind: "takeFromBoth", label: "Take from both", prompt: "Choose a counter. As many go from each pile." },
  middle: { kind: "takeAndSplit", label: "Take from the middle", prompt: "Choose counters that are neighbours." },
  split: { kind: "split", label: "Split", prompt: "Choose the counter that begins the new pile." },
  down: { kind: "moveDown", label: "Move", prompt: "Choose counters to move to the pile before." },
  pass: { kind: "pass", label: "Pass", prompt: "Choose the pile whose pass you use." },
};
/** A drag across a pile asks for one preview, not for one a counter. */
const PREVIEW_DELAY = 80;
const MOST_PILES_LISTED = 12;

/**
 * @param {GameView} view
 * @param {Move} move
 */
function inWords({ piles }, { words, changes }) {
  const after = [...piles];
  for (const pile of changes) after[pile.index] = pile;
  const left = after.length <= MOST_PILES_LISTED && ` leaving ${after.map(({ size }) => figure(size)).join(" · ")}`;
  return [el("strong", {}, words), left && el("span", { class: "note" }, left)];
}

/**
 * @param {Draft} draft
 * @param {() => void} changed
 */
function amountField(draft, changed) {
  const input = plainInput("amount", "", { inputmode: "numeric" });
  // `1,000` is a thousand, but `1,5` is no amount.
  const typed = () => (/^\d{1,3}([, ]?\d{3})*$/.test(input.value.trim()) ? Number(input.value.replace(/\D/g, "")) : 0);
  const step = (/** @type {number} */ by) => () => {
    draft.resize(Math.min(draft.span(draft.active).count + by, draft.sizes[draft.active] ?? 0));
    changed();
  };
  input.addEventListener("input", () => {
    draft.resize(typed());
    changed();
  });
  function show() {
    const { count } = draft.span(draft.active);
    if (count !== typed()) input.value = String(count || "");
    input.ariaLabel = `How many counters of pile ${draft.active + 1}`;
    element.hidden = draft.tool === "pass";
  }
  input.addEventListener("focus", show);
  const element = el(
    "div",
    { class: "amount" },
    el("button", { type: "button", "aria-label": "One fewer", onclick: step(-1) }, "−"),
    input,
    el("button", { type: "button", "aria-label": "One more", onclick: step(1) }, "+"),
  );
  return { element, input, show };
}

/**
 * @param {GameView} view
 * @param {(view: GameView) => void} show Gets the game after the move.
 */
export function turn(view, show) {
  const { id, ply, can, game, piles, seats } = view;
  const tools = /** @type {Tool[]} */ (Object.keys(TOOLS)).filter((tool) => game.kinds.includes(TOOLS[tool].kind));
  const sizes = piles.map(({ size }) => Number(size));
  const draft = new Draft(sizes, tools[0] ?? "take", game.kinds.includes("takeFromSeveral"));
  const board = new Board(view, draft, drafted);
  if (seats.length === 0) return board.element;

  const amount = amountField(draft, drafted);
  const preview = el("p", { class: "preview", "aria-live": "polite" });
  const button = el("button", { class: "primary" }, "Make this move");
  const problem = problemBox();
  let [words, timer] = ["", 0];

  /**
   * @param {string} typed
   * @param {Move} [move] What the words mean, if that is known.
   */
  function propose(typed, move) {
    clearTimeout(timer);
    fill(problem);
    words = typed;
    button.ariaDisabled = String(!words);
    board.show(move);
    amount.show();
    if (move) fill(preview, inWords(view, move));
    else if (words) timer = setTimeout(judge, PREVIEW_DELAY, words);
    else fill(preview, can.move ? TOOLS[draft.tool].prompt : "Wait for your turn.");
  }

  /** @param {string} typed */
  async function judge(typed) {
    const answer = await ask("POST api/games/:id/preview", { id, body: { ply, move: typed } }).catch((error) => error);
    if (typed !== words) return;
    button.ariaDisabled = String(answer instanceof Refused && answer.kind === "input");
    if (answer instanceof Error) return fill(preview, el("span", { class: "refused" }, answer.message));
    fill(preview, inWords(view, answer));
    if (!draft.words()) board.show(answer);
  }

  function drafted() {
    propose(draft.words());
  }

  /** @type {typeof propose} */
  function proposeInstead(typed, move) {
    draft.clear();
    propose(typed, move);
  }

  const toolbar = choice(
    "Kind of move",
    "tool",
    tools.map((tool) => [tool, TOOLS[tool].label]),
  );
  toolbar.className = "tools";
  toolbar.disabled = !can.move;
  toolbar.addEventListener("change", ({ target }) => {
    draft.tool = /** @type {Tool} */ (/** @type {HTMLInputElement} */ (target).value);
    proposeInstead("");
  });
  // A digit on a pile begins the amount.
  board.element.addEventListener("keydown", ({ key }) => {
    if (!/^\d$/.test(key)) return;
    amount.input.focus();
    amount.input.select();
  });
  const controls = el("fieldset", { class: "move-controls", disabled: !can.move }, amount.element, button);
  const bar = el("div", { class: `move-bar seat-${view.turn}` }, preview, controls, problem);
  const form = el("form", { class: "stack", novalidate: true }, tools.length > 1 && toolbar, board.element, bar);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!words) return;
    attempt(button, problem, async () => {
      clearTimeout(timer);
      // The piles are what stays on the screen, whoever's turn it is.
      board.focus(draft.active);
      show(await ask("POST api/games/:id/move", { id, body: { ply, move: words } }));
    });
  });
  drafted();
  // They keep their place out of turn, or the page would shrink under the player's finger.
  return el(
    "div",
    { class: "stack turn" },
    form,
    view.hints && el("div", { inert: !can.hint }, hints(view, proposeInstead)),
    el("div", { inert: !can.move }, otherWays(view, proposeInstead, form)),
  );
}
