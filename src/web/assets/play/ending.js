// A finished game: where it was decided, its timeline, and its files.

import { el } from "../dom.js";
import { chart } from "../results.js";
import { address } from "../router.js";

/** @import { Catalogue, End, GameFile, GameView } from "../api" */

/** @type {[GameFile, string, string][]} */
const DOWNLOADS = [
  ["timeline.png", "Timeline", "as a picture"],
  ["timeline.pdf", "Timeline", "as a PDF"],
  ["moves.csv", "Moves", "for a spreadsheet"],
  ["game.json", "Record", "for nimlab"],
];

/**
 * The form for a new game, filled in like this one.
 * @param {GameView} view
 * @param {Catalogue} catalogue
 */
function again({ game, start, seats, players }, { games }) {
  const listed = games.find(({ rule }) => rule === game.rule);
  const person = seats.length === 2 ? "here" : "link";
  return address("play", {
    ...(listed && { game: listed.variant }),
    last: game.misere ? "loses" : "wins",
    piles: start,
    against: players.some(({ isAgent }) => isAgent) ? "computer" : person,
  });
}

/**
 * @param {GameView} view
 * @param {End} end
 * @param {Catalogue} catalogue
 */
export function ending(view, { review, verdicts }, catalogue) {
  const { id, room, seats, version } = view;
  const file = (/** @type {GameFile} */ name) => `api/games/${id}/files/${name}`;
  const next = room
    ? el("a", { class: "button primary", href: address(`room/${room}`) }, "Back to the class")
    : el("a", { class: "button primary", href: again(view, catalogue) }, "Play again");
  return el(
    "div",
    { class: "stack" },
    el(
      "div",
      { class: "stack tight" },
      review.map((line) => el("p", {}, line)),
    ),
    verdicts.includes("blunder") && el("p", { class: "note" }, "A blunder is a move that throws a certain win away."),
    seats.length > 0 && el("div", { class: "row" }, next),
    // After an undo the same game may end in another way.
    chart(`${file("timeline.svg")}?${version}`, "The game’s timeline. The list of moves says the same in words."),
    el("h3", {}, "Download"),
    el(
      "div",
      { class: "columns downloads" },
      DOWNLOADS.map(([name, what, form]) =>
        el("a", { class: "button", href: file(name), download: true }, `${what} `, el("span", { class: "note" }, form)),
      ),
    ),
  );
}
