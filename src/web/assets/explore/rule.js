// The owner's own rule: its table, its picture and its proof, and an offer of it to everyone.

import { action, attempt, confirmed, field, form, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { chosenGame, ownRulePicker } from "../game-picker.js";
import { chart, page, svgAddress } from "../results.js";
import { address } from "../router.js";
import { ask } from "../server.js";
import { largestPileField, valueTable } from "./values.js";

const VERDICTS = { proved: "A pattern is proved", refuted: "The pattern is false", unknown: "No proof was found" };

/**
 * A proof may take a while, so the table does not wait for it.
 * @param {Record<string, string>} state
 */
function proof(state) {
  const [content, problem] = [
    el("div", { class: "stack" }, el("p", { class: "note" }, "Looking for one…")),
    problemBox(),
  ];
  attempt(content, problem, async () => {
    const found = await ask("POST api/explore/proof", { body: { game: chosenGame(state) } }).finally(() =>
      fill(content),
    );
    fill(
      content,
      el("h3", {}, VERDICTS[found.status]),
      page(found.page),
      found.chart && chart(svgAddress(found.chart), "The machine that reads a pile’s digits, as the proof describes."),
    );
  });
  return el("section", { class: "card stack" }, el("h2", {}, "The proof"), content, problem);
}

/**
 * @param {Record<string, string>} state
 * @param {number} longestName
 */
function offer({ take, split, script }, longestName) {
  const done = el("p", { role: "status" });
  /** @param {Record<string, string>} values */
  async function send({ name = "" }) {
    await ask("POST api/rules", { body: { name, rule: { take, split, script } } });
    fill(done, `Everyone now finds “${name}” among the games. `, el("a", { href: address("play") }, "Go to Play"));
  }
  const input = el("input", { name: "name", required: true, maxlength: longestName, autocomplete: "off" });
  return el(
    "section",
    { class: "card stack" },
    el("h2", {}, "Let others play it"),
    form("Add it to the games", send, field("A name for this game", input)),
    done,
  );
}

/**
 * The rules that are on offer, each with a button that withdraws it. Games that have begun keep their rule.
 * @param {import("../api").Catalogue} catalogue
 */
function offered({ games }) {
  const problem = problemBox();
  const rules = games.filter(({ variant }) => variant.startsWith("own:"));
  const items = rules.map(({ title }) => {
    const item = el("li", { class: "row apart" });
    async function withdraw() {
      if (!(await confirmed(`Remove “${title}” from the games?`, "Remove"))) return;
      await ask("POST api/rules", { body: { name: title } });
      fill(item, `${title} is removed.`);
    }
    fill(item, title, action("Remove", problem, withdraw, { class: "quiet", "aria-label": `Remove ${title}` }));
    return item;
  });
  const list = el("ul", { class: "list" }, items);
  return items.length > 0 && el("details", {}, el("summary", {}, "Rules that you added"), list, problem);
}

/** @type {import("./explore.js").Question} */
export const rule = {
  tab: "Your rule",
  purpose: "Say which moves are allowed. nimlab works out the values, looks for their pattern, and tries to prove it.",
  button: "Study this rule",
  fields: (catalogue, state) => [
    ownRulePicker(state),
    largestPileField(catalogue.limits.heap, state),
    offered(catalogue),
  ],
  async answer(state, keep, { limits }) {
    return [...(await valueTable(state, keep)), proof(state), offer(state, limits.name)];
  },
};
