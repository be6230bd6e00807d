// The games that this browser has a seat in, so that closing a tab loses none.

import { el } from "../dom.js";
import { address } from "../router.js";
import { nameOf } from "./status.js";

/** @import { GameView } from "../api" */
/** @typedef {{ id: string, players: string, game: string, over: boolean }} Entry */

const [STORE, KEPT] = ["nimlab-games", 8];

/** @returns {Entry[]} */
function entries() {
  return JSON.parse(localStorage.getItem(STORE) ?? "[]");
}

/** @param {GameView} view */
export function remember(view) {
  const { id, game, end } = view;
  const entry = { id, players: `${nameOf(view, 0)} and ${nameOf(view, 1)}`, game: game.title, over: Boolean(end) };
  localStorage.setItem(STORE, JSON.stringify([entry, ...entries().filter((other) => other.id !== id)].slice(0, KEPT)));
}

export function recentGames() {
  const items = entries().map(({ id, players, game, over }) =>
    el(
      "li",
      { class: "row apart" },
      el("a", { href: address(`game/${id}`) }, `${game}: ${players}`),
      el("span", { class: "badge" }, over ? "Finished" : "Not finished"),
    ),
  );
  return (
    items.length > 0 &&
    el("section", { class: "card stack tight" }, el("h2", {}, "Your games"), el("ul", { class: "list" }, items))
  );
}
