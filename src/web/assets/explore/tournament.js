// A small tournament between computer players.

import { checkbox, field, plainInput } from "../controls.js";
import { el } from "../dom.js";
import { chosenGame, gamePicker } from "../game-picker.js";
import { chart, page, svgAddress } from "../results.js";
import { ask } from "../server.js";

/** The field of each player who takes part has this before the player's name. */
const ENTERED = "with.";
const USUAL = { [`${ENTERED}random`]: "on", [`${ENTERED}greedy`]: "on", [`${ENTERED}optimal`]: "on" };

/** @type {import("./explore.js").Question} */
export const tournament = {
  tab: "Tournament",
  purpose: "Let computer players meet each other many times, and see how often each wins.",
  button: "Run the tournament",
  needs: "games",
  fields(catalogue, state) {
    const entered = state.games ? state : USUAL;
    const players = catalogue.agents.map(({ name, about }) =>
      checkbox(el("span", {}, name, el("span", { class: "note capitalised" }, about)), {
        name: ENTERED + name,
        checked: ENTERED + name in entered,
      }),
    );
    const games = { type: "number", name: "games", required: true, min: 1, max: catalogue.limits.games };
    return [
      gamePicker(catalogue, state),
      el("fieldset", { class: "stack tight" }, el("legend", {}, `Players, up to ${catalogue.limits.agents}`), players),
      field("Games for each pair", el("input", { ...games, value: state.games ?? 100 })),
      field("Piles", plainInput("piles", state.piles ?? ""), "Leave empty for a random start each time."),
    ];
  },
  async answer(state, keep) {
    const agents = Object.keys(state).flatMap((name) => (name.startsWith(ENTERED) ? name.slice(ENTERED.length) : []));
    const seed = state.seed ? Number(state.seed) : undefined;
    const body = { game: chosenGame(state), agents, games: Number(state.games), piles: state.piles || undefined, seed };
    const result = await ask("POST api/explore/tournament", { body });
    // With the seed, a link shows the very same games.
    keep({ seed: String(result.seed) });
    return [
      el(
        "section",
        { class: "card stack" },
        el("h2", {}, "The result"),
        chart(svgAddress(result.chart), "A chart of the win rates, which the tables below give in figures."),
        el(
          "p",
          { class: "note" },
          "A 95% interval is a range around a measured rate that holds the true rate 95 times in 100.",
        ),
      ),
      el(
        "section",
        { class: "card stack" },
        el("h2", {}, "The figures"),
        page(result.page),
        el("p", { class: "note" }, "Elo is a rating: a player who is 400 points ahead wins 10 games to 1."),
      ),
    ];
  },
};
