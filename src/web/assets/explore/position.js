// Who wins a position, and by which moves.

import { el } from "../dom.js";
import { chosenGame, gameAndPiles } from "../game-picker.js";
import { miniBoard } from "../play/pile.js";
import { page, workingGloss } from "../results.js";
import { address } from "../router.js";
import { ask } from "../server.js";

/** @type {import("./explore.js").Question} */
export const position = {
  tab: "Who wins",
  purpose: "Type some piles, even huge ones, to see who wins with best play, and by which moves.",
  button: "Find the winning moves",
  needs: "piles",
  fields: gameAndPiles,
  async answer(state) {
    const body = { game: chosenGame(state), position: state.piles ?? "" };
    const solved = await ask("POST api/explore/solve", { body });
    const moves = solved.winningMoves.map(({ words, result }) =>
      el(
        "li",
        { class: "row apart" },
        el("span", { class: "capitalised" }, words),
        el("a", { href: address("explore/position", { ...state, piles: result }) }, `leaves ${result}`),
      ),
    );
    return [
      el(
        "section",
        { class: "card stack" },
        el("h2", {}, `The player to move ${solved.firstPlayerWins ? "wins" : "loses"}`),
        solved.status === "conjectured" &&
          el("p", { class: "notice" }, "This is not proved. It continues a pattern that was seen in smaller piles."),
        miniBoard(solved.piles),
        moves.length > 0 && el("ul", { class: "list", "aria-label": "Winning moves" }, moves),
        el("div", { class: "row" }, el("a", { class: "button", href: address("play", state) }, "Play from here")),
      ),
      el("section", { class: "card stack" }, el("h2", {}, "The working"), page(solved.page), workingGloss()),
    ];
  },
};
