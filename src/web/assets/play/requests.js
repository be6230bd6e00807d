// What players ask of each other: to join, to take a move back, to end the game.

import { action, confirmed, field, form, linkToCopy } from "../controls.js";
import { el } from "../dom.js";
import { address, go } from "../router.js";
import { ask } from "../server.js";
import { nameOf } from "./status.js";

/** @import { Catalogue, GameView } from "../api" */

/**
 * @param {GameView} view
 * @param {Catalogue} catalogue
 */
export function invitation({ id, invitation }, catalogue) {
  if (!invitation) return null;
  return el(
    "div",
    { class: "notice stack tight" },
    linkToCopy("Send this link to the other player", catalogue.address + address(`game/${id}/${invitation}`)),
    el(
      "p",
      { class: "note" },
      "The first person to join by it gets the seat. ",
      catalogue.isLocal && "For now it works only in another browser on this computer: nimlab is not on a network.",
    ),
  );
}

/**
 * The screen that an invitation opens.
 * @param {GameView} view
 * @param {string} invitation
 * @param {Catalogue} catalogue
 */
export function joining({ id, players, game, start }, invitation, { limits }) {
  const input = el("input", { name: "name", required: true, maxlength: limits.name, autocomplete: "given-name" });
  /** @param {Record<string, string>} values */
  async function join({ name = "" }) {
    await ask("POST api/games/:id/join", { id, body: { invitation, name } });
    go(`game/${id}`, { replace: true });
  }
  return el(
    "div",
    { class: "card stack narrow" },
    el("h1", {}, el("bdi", {}, players.find(({ joined }) => joined)?.name), ` invites you to play ${game.title}`),
    el("p", { class: "lead" }, `${game.rule} ${game.ending} The piles are ${start}.`),
    form("Join the game", join, field("Your name", input)),
  );
}

/**
 * Undo and resigning, as buttons, and any request to undo that waits for an answer.
 * @param {GameView} view
 * @param {HTMLElement} problem
 * @param {(view: GameView) => void} show
 */
export function requests(view, problem, show) {
  const { id, ply, can, seats, undoAskedBy } = view;
  const undo = (/** @type {"ask" | "accept" | "decline"} */ step) => async () =>
    show(await ask("POST api/games/:id/undo", { id, body: { ply, step } }));
  async function resign() {
    if (!(await confirmed("Give up, and lose this game?", "Give up"))) return;
    show(await ask("POST api/games/:id/resign", { id, body: { ply } }));
  }
  const buttons = [
    can.undo && undoAskedBy === null && action("Undo", problem, undo("ask"), { class: "quiet" }),
    can.move && action("Give up", problem, resign, { class: "quiet" }),
  ];
  if (undoAskedBy === null || seats.length === 0) return { buttons, question: null };
  const [text, ...answers] = seats.includes(undoAskedBy)
    ? [
        `You asked to take your move back. ${nameOf(view, 1 - undoAskedBy)} has to agree.`,
        action("Never mind", problem, undo("decline")),
      ]
    : [
        `${nameOf(view, undoAskedBy)} asks to take their last move back.`,
        action("Allow it", problem, undo("accept"), { class: "primary" }),
        action("Refuse", problem, undo("decline")),
      ];
  return {
    buttons,
    question: el("div", { class: "notice row apart" }, el("p", {}, text), el("div", { class: "row" }, answers)),
  };
}
