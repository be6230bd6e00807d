// A finished game: where it was decided, its timeline, and its files.

import { el } from "../dom.js";
import { chart, sentence } from "../results.js";
import { address } from "../router.js";

/** @import { End, GameFile, GameView } from "../api" */

/** @type {[GameFile, string][]} */
const DOWNLOADS = [
  ["timeline.png", "Timeline as a picture"],
  ["timeline.pdf", "Timeline as PDF"],
  ["moves.csv", "Moves for a spreadsheet"],
  ["game.json", "Record for nimlab"],
];

/**
 * @param {GameView} view
 * @param {End} end
 */
export function ending({ id, room, start, seats, version }, { review, verdicts }) {
  const file = (/** @type {GameFile} */ name) => `api/games/${id}/files/${name}`;
  const next = room
    ? el("a", { class: "button primary", href: address(`room/${room}`) }, "Back to the class")
    : el("a", { class: "button primary", href: address("play", { piles: start }) }, "Play again");
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "stack tight" }, review.map(sentence)),
    verdicts.includes("blunder") && el("p", { class: "note" }, "A blunder is a move that throws a certain win away."),
    seats.length > 0 && el("div", { class: "row" }, next),
    // After an undo the same game may end in another way.
    chart(`${file("timeline.svg")}?${version}`, "The game’s timeline. The list of moves says the same in words."),
    el("h3", {}, "Download"),
    el(
      "div",
      { class: "row" },
      DOWNLOADS.map(([name, label]) => el("a", { class: "button", href: file(name), download: true }, label)),
    ),
  );
}
