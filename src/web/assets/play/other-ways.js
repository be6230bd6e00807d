// A list of the legal moves, and a field for one in words. With these any rule is playable, however odd its moves.

import { attempt, field, plainInput, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { ask } from "../server.js";

/** @import { GameView, Move } from "../api" */

/**
 * @param {GameView} view
 * @param {(typed: string, move?: Move) => void} propose
 * @param {HTMLFormElement} form Makes the proposed move.
 */
export function otherWays({ id }, propose, form) {
  const problem = problemBox();
  const list = el("select", {});
  const extent = el("span");
  const typed = plainInput("words", "", { enterkeyhint: "go" });
  /** @type {Move[]} */
  let moves = [];

  async function load() {
    const offers = await ask("GET api/games/:id/offers", { id });
    moves = offers.moves;
    fill(list, el("option", {}, "Choose…"), ...moves.map(({ words }) => el("option", {}, words)));
    fill(extent, offers.complete ? "These are all." : `These are the first ${moves.length}. Any other can be typed.`);
  }

  list.addEventListener("change", () => {
    const move = moves[list.selectedIndex - 1];
    propose(move?.typed ?? "", move);
  });
  typed.addEventListener("input", () => propose(typed.value.trim()));
  typed.addEventListener("keydown", ({ key }) => key === "Enter" && form.requestSubmit());
  const details = el(
    "details",
    { class: "other-ways" },
    el("summary", {}, "Other ways to move"),
    el(
      "div",
      { class: "stack" },
      el(
        "div",
        { class: "columns" },
        field("Choose a legal move", list, extent),
        field("Or type it", typed, "Such as “take 2 from pile 1”, or the piles that it leaves: “to 1 4 5”."),
      ),
      problem,
      el(
        "p",
        { class: "note" },
        "With a keyboard: up and down choose a pile, left and right or digits choose counters, and Enter makes the move.",
      ),
    ),
  );
  details.addEventListener("toggle", () => moves.length || attempt(details, problem, load));
  return details;
}
