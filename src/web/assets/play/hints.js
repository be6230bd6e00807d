// A hint and the working, where the game allows them.

import { action, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { page, workingGloss } from "../results.js";
import { ask } from "../server.js";

/** @import { GameView, Move } from "../api" */

/**
 * @param {GameView} view
 * @param {(typed: string, move: Move) => void} propose Puts the winning move on the board.
 */
export function hints({ id, ply }, propose) {
  const [answer, problem] = [el("div", { "aria-live": "polite" }), problemBox()];
  const request = (/** @type {boolean} */ working) => async () => {
    const hint = await ask("POST api/games/:id/hint", { id, body: { ply, working } });
    const content = page(hint.working ?? [{ kind: "text", text: hint.text }]);
    fill(answer, el("div", { class: "notice stack" }, content, content.textContent.includes("XOR") && workingGloss()));
    if (hint.move) propose(hint.move.typed, hint.move);
  };
  const buttons = [action("Hint", problem, request(false)), action("Show the working", problem, request(true))];
  return el("div", { class: "stack tight" }, el("div", { class: "row" }, buttons), problem, answer);
}
