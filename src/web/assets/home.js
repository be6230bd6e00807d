// The first screen, and the owner's way in.

import { el } from "./dom.js";
import { recentGames } from "./play/recent.js";
import { go } from "./router.js";
import { ask, becomeOwner } from "./server.js";

/** @import { Screen } from "./router.js" */

/**
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
function door(href, title, text) {
  return el("a", { class: "card door stack tight", href }, el("h2", {}, title), el("p", {}, text));
}

/** Three piles, from which each player has taken. */
function picture() {
  const pile = (/** @type {number} */ kept, taken = 0, seat = 0) =>
    el(
      "div",
      { class: `counters seat-${seat}` },
      Array.from({ length: kept + taken }, (_, index) =>
        el("i", { class: index < kept ? "counter" : "counter taken" }),
      ),
    );
  return el("div", { class: "picture", "aria-hidden": true }, pile(3), pile(2, 2, 1), pile(2, 3));
}

/** @type {Screen} */
export async function home() {
  const { isOwner } = await ask("GET api/catalogue");
  const introduction = el(
    "div",
    { class: "stack" },
    el("h1", {}, "Take the last counter."),
    el(
      "p",
      { class: "lead" },
      "In Nim, two players take turns to remove counters from one pile. Whoever takes the last one wins. ",
      "One of them can always force a win. Can you find out who, and how?",
    ),
    el(
      "div",
      { class: "row" },
      el("a", { class: "button primary", href: "#/play" }, "Play the computer"),
      el("a", { class: "button", href: "#/play?against=link" }, "Invite a friend"),
    ),
  );
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "hero" }, introduction, picture()),
    recentGames(),
    el(
      "div",
      { class: "columns" },
      door("#/play", "Play", "Nim and its relatives, against the computer, someone beside you, or someone far away."),
      door("#/explore", "Explore", "See the pattern behind a game, find the winning moves, and let computers compete."),
      isOwner
        ? door("#/class", "Run a class", "Open a room, watch the games as they are played, and see who learnt.")
        : door("#/class", "Class", "Join your class by its link or QR code, and play the others in your group."),
    ),
    isOwner && el("p", { class: "note" }, "You are this server’s owner, so you can open rooms and write rules."),
  );
}

/** @type {Screen} */
export async function owner({ parts: [key = ""] }) {
  await becomeOwner(key);
  // The secret leaves the address bar, which may be on a projector.
  go("", { replace: true });
  return el("div");
}
