// The screen of one game, for its players and for anyone who watches.

import { problemBox } from "../controls.js";
import { announce, el, fill, focusOn } from "../dom.js";
import { follow } from "../live.js";
import { withCode } from "../results.js";
import { address } from "../router.js";
import { ask } from "../server.js";
import { ending } from "./ending.js";
import { remember } from "./recent.js";
import { invitation, joining, requests } from "./requests.js";
import { headline, moveList, news, players } from "./status.js";
import { turn } from "./turn.js";

/** @import { GameView } from "../api" */
/** @import { Screen } from "../router.js" */

/** The computer answers at once, which would hide the player's own move. */
const COMPUTER_PAUSE = 700;

/**
 * What the board depends on. While that stays the same, so does a move that is half chosen.
 * @param {GameView} view
 */
function situation({ ply, piles, can, end }) {
  return JSON.stringify([ply, piles, can.move, can.hint, end]);
}

/** @type {Screen} */
export async function game({ parts: [id = "", invited], signal }) {
  const [catalogue, first] = await Promise.all([ask("GET api/catalogue"), ask("GET api/games/:id", { id })]);
  const { game, room, seats } = first;
  if (invited && seats.length === 0 && first.players.some(({ joined }) => !joined)) {
    return joining(first, invited, catalogue);
  }

  const [heading, seating, problem] = [el("h2"), el("div"), problemBox()];
  const [notices, table, moves] = [el("div", { class: "stack" }), el("div"), el("div")];
  const buttons = el("div", { class: "row" });
  let shown = first;

  /** @param {GameView} view */
  function draw(view) {
    const asked = requests(view, problem, show);
    fill(heading, view.end && el("span", { class: `star seat-${view.end.winner}` }), headline(view));
    fill(seating, players(view));
    fill(
      notices,
      invitation(view, catalogue),
      asked.question,
      view.trouble && el("p", { class: "problem" }, view.trouble),
    );
    fill(buttons, asked.buttons);
    fill(moves, moveList(view));
    if (!table.hasChildNodes() || situation(view) !== situation(shown)) {
      fill(problem);
      fill(table, view.end ? ending(view, view.end, catalogue) : turn(view, show));
    }
    if (seats.length > 0) remember(view);
  }

  /** @param {GameView} view */
  function show(view) {
    if (view.version < shown.version || signal.aborted) return;
    draw(view);
    const said = news(shown, view);
    if (said) announce(said);
    if (view.end && !shown.end) {
      focusOn(heading);
      heading.scrollIntoView({ block: "nearest" });
    }
    if (view.undoAskedBy !== shown.undoAskedBy) notices.scrollIntoView({ block: "nearest" });
    shown = view;
  }

  /** @param {GameView} view */
  function hear(view) {
    const computerMoved = view.last && view.ply > shown.ply && view.players[view.last.seat].isAgent;
    if (computerMoved) setTimeout(show, COMPUTER_PAUSE, view);
    else show(view);
  }

  draw(first);
  follow(`api/games/${encodeURIComponent(id)}/live`, signal, hear).catch((error) => fill(problem, error.message));
  return el(
    "div",
    { class: "stack" },
    el(
      "header",
      { class: "stack tight" },
      el(
        "div",
        { class: "row apart" },
        el("h1", {}, game.title, game.misere && ", misère"),
        room && el("a", { href: address(`room/${room}`) }, "Back to the class"),
      ),
      el("p", { class: "rule" }, withCode(game.rule), " ", el("strong", {}, game.ending)),
    ),
    seats.length === 0 && el("p", { class: "notice" }, invited && "Both seats are taken. ", "You are watching."),
    el(
      "div",
      { class: "with-side" },
      el(
        "section",
        { class: "card stack" },
        el("div", { class: "row apart game-head" }, heading, seating),
        notices,
        table,
      ),
      el(
        "section",
        { class: "card stack tight" },
        el("div", { class: "row apart moves-head" }, el("h2", {}, "Moves"), buttons),
        problem,
        moves,
      ),
    ),
  );
}
