// Who plays, whose turn it is, and the moves so far.

import { el } from "../dom.js";
import { mark } from "../results.js";

/** @import { GameView } from "../api" */

/**
 * @param {GameView} view
 * @param {number} seat
 */
export function nameOf({ players }, seat) {
  const player = players[seat];
  if (!player?.joined) return "Free seat";
  return player.isAgent ? `Computer (${player.name})` : player.name;
}

/** @param {GameView} view */
export function headline(view) {
  const { end, players, seats, turn } = view;
  if (end) return end.outcome;
  if (players.some(({ joined }) => !joined)) return "Waiting for the other player to join";
  if (seats.length === 1 && seats[0] === turn) return "Your move";
  return players[turn].isAgent ? "The computer is thinking…" : `${nameOf(view, turn)} to move`;
}

/**
 * What a screen reader says when `view` follows `before`. Empty where nothing of note has changed.
 * @param {GameView} before
 * @param {GameView} view
 */
export function news(before, view) {
  const { last, ply, piles, undoAskedBy } = view;
  const moved = ply !== before.ply;
  return [
    ply < before.ply && "The move was taken back.",
    ply > before.ply && last && `${nameOf(view, last.seat)}: ${last.move.words}.`,
    moved && `Piles: ${piles.map(({ size }) => size).join(", ")}.`,
    undoAskedBy !== null && before.undoAskedBy === null && `${nameOf(view, undoAskedBy)} asks to take a move back.`,
    undoAskedBy === null && before.undoAskedBy !== null && !moved && "The move stands.",
    (moved || headline(before) !== headline(view)) && headline(view),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {GameView} view */
export function players(view) {
  const { seats, turn, end } = view;
  const chips = view.players.map(({ joined, connected, isAgent }, seat) => {
    const mine = seats.some((held) => held === seat);
    return el(
      "li",
      { class: `player seat-${seat}`, "aria-current": !end && seat === turn },
      mark(seat),
      el("bdi", {}, nameOf(view, seat)),
      mine && seats.length === 1 && el("span", { class: "note" }, "you"),
      joined && !connected && !isAgent && !mine && !end && el("span", { class: "badge" }, "away"),
    );
  });
  return el("ul", { class: "players", "aria-label": "Players" }, chips);
}

/** @param {GameView} view */
export function moveList(view) {
  const { moves, end } = view;
  if (moves.length === 0) return el("p", { class: "note" }, "None yet.");
  const deciding = end?.verdicts.lastIndexOf("blunder");
  const items = moves.map((words, index) => {
    const blunder = end?.verdicts[index] === "blunder";
    return el(
      "li",
      { class: blunder ? "blunder" : null },
      mark(index % 2),
      el("span", { class: "unseen" }, `${nameOf(view, index % 2)}: `),
      words,
      blunder && el("strong", {}, index === deciding ? "The deciding blunder" : "A blunder"),
    );
  });
  return el("ol", { class: "moves" }, items);
}
