// The form that begins a game.

import { checkbox, choice, field, form, valuesOf } from "../controls.js";
import { el, fill } from "../dom.js";
import { chosenGame, gameAndPiles } from "../game-picker.js";
import { go } from "../router.js";
import { ask } from "../server.js";

/** @import { Catalogue, NewPlayer } from "../api" */
/** @import { Screen } from "../router.js" */

const LAST_SETUP = "nimlab-setup";

/** @param {Record<string, string>} values */
async function begin({ piles = "", ...values }) {
  const { against, agent = "", name = "", other = "", first, hints } = values;
  /** @type {NewPlayer} */
  let opponent = { kind: "agent", agent };
  if (against === "link") opponent = { kind: "invited" };
  if (against === "here") opponent = { kind: "here", name: other };
  /** @type {[NewPlayer, NewPlayer]} */
  const players = [{ kind: "here", name }, opponent];
  if (first === "them") players.reverse();
  const { id } = await ask("POST api/games", {
    body: { game: chosenGame(values), piles, players, hints: Boolean(hints) },
  });
  localStorage.setItem(LAST_SETUP, JSON.stringify(values));
  go(`game/${id}`);
}

/**
 * @param {Catalogue} catalogue
 * @param {string} chosen
 */
function computerField({ agents }, chosen) {
  const options = agents.map(({ name }) => el("option", { selected: name === chosen }, name));
  const [select, about] = [el("select", { name: "agent" }, options), el("span", { class: "capitalised" })];
  const explain = () => fill(about, agents[select.selectedIndex]?.about);
  select.addEventListener("change", explain);
  explain();
  return field("How the computer plays", select, about);
}

/** @type {Screen} */
export async function setup({ query }) {
  const catalogue = await ask("GET api/catalogue");
  /** @type {Record<string, string>} */
  const initial = { ...JSON.parse(localStorage.getItem(LAST_SETUP) ?? '{"hints":"on"}'), ...Object.fromEntries(query) };
  const nameField = (/** @type {string} */ label, /** @type {string} */ name) =>
    field(label, el("input", { name, value: initial[name], maxlength: catalogue.limits.name, autocomplete: "off" }));
  const computer = computerField(catalogue, initial.agent ?? "optimal");
  const other = nameField("The other player’s name", "other");
  const byLink = el("p", { class: "note" }, "On the next page you get a link to send.");
  const players = [
    choice(
      "Play against",
      "against",
      [
        ["computer", "The computer"],
        ["here", "Someone here"],
        ["link", "Someone by link"],
      ],
      initial.against,
    ),
    computer,
    byLink,
    nameField("Your name", "name"),
    other,
    choice(
      "Who moves first",
      "first",
      [
        ["you", "You"],
        ["them", "Your opponent"],
      ],
      initial.first,
    ),
  ];
  const rules = [
    gameAndPiles(catalogue, initial),
    checkbox("Allow hints", { name: "hints", checked: Boolean(initial.hints) }),
  ];
  const element = form(
    "Start the game",
    begin,
    el(
      "div",
      { class: "columns setup" },
      el("section", { class: "card stack" }, el("h2", {}, "The game"), rules),
      el("section", { class: "card stack" }, el("h2", {}, "The players"), players),
    ),
  );
  function showFields() {
    const { against } = valuesOf(element);
    computer.hidden = against !== "computer";
    other.hidden = against !== "here";
    byLink.hidden = against !== "link";
  }
  element.addEventListener("change", showFields);
  showFields();
  return el("div", { class: "stack" }, el("h1", {}, "A new game"), element);
}
