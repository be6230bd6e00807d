// The fields that choose a game, who wins it, and the piles. They stand in a `form`, whose values `chosenGame` reads.

import { choice, field, plainInput, valuesOf } from "./controls.js";
import { el, fill } from "./dom.js";
import { ask } from "./server.js";

/** @import { Catalogue, GameChoice } from "./api" */

const BY_CODE = "code";
export const OWN_RULE = "rule";

/**
 * @param {Record<string, string>} values
 * @returns {GameChoice}
 */
export function chosenGame({ game = "nim", code = "", take, split, script, last }) {
  const rules = game === OWN_RULE ? { take, split, script } : { variant: game === BY_CODE ? code : game };
  return { ...rules, misere: last === "loses" };
}

/** @param {Record<string, string>} values */
export function isOwnRule(values) {
  return values.game === OWN_RULE;
}

/** @param {Record<string, string>} initial */
function ownRuleFields({ take = "", split = "", script = "" }) {
  const code = { class: "code" };
  const editor = el("textarea", { name: "script", rows: 7, spellcheck: "false", autocapitalize: "off" }, script);
  return el(
    "fieldset",
    { class: "stack" },
    field("Take k counters from a pile of n, if", plainInput("take", take, code), "Such as k <= n // 2: at most half."),
    field(
      "Split a pile into a and b, if",
      plainInput("split", split, code),
      "Such as a != b. Leave empty for no splits.",
    ),
    el(
      "details",
      { open: Boolean(script) },
      el("summary", {}, "Or write a script"),
      field("Script, in Lua", editor, "Define moves(n), and call leave(…) with the piles that each move leaves."),
    ),
  );
}

/** @param {Record<string, string>} initial */
function endingField(initial) {
  return choice(
    "Whoever makes the last move",
    "last",
    [
      ["wins", "Wins"],
      ["loses", "Loses (misère)"],
    ],
    initial.last,
  );
}

/**
 * The fields of a game picker that offers only a rule of one's own.
 * @param {Record<string, string>} initial
 */
export function ownRulePicker(initial) {
  const game = el("input", { type: "hidden", name: "game", value: OWN_RULE });
  return el("div", { class: "stack" }, game, ownRuleFields(initial), endingField(initial));
}

/**
 * @param {Catalogue} catalogue
 * @param {Record<string, string>} [initial] Earlier values of the form.
 * @param {HTMLInputElement} [piles] A field that gets a suitable start whenever the game changes.
 */
export function gamePicker({ games, isOwner }, initial = {}, piles) {
  const options = [
    // Who wins has a field of its own.
    ...games.filter(({ misere }) => !misere).map(({ variant, title }) => el("option", { value: variant }, title)),
    el("option", { value: BY_CODE }, "Another game, by its code…"),
    isOwner && el("option", { value: OWN_RULE }, "A rule of your own…"),
  ];
  const select = el("select", { name: "game" }, options);
  select.value = initial.game ?? "nim";
  if (!select.value) select.selectedIndex = 0;
  const rule = el("span", { "aria-live": "polite" });
  const code = el(
    "fieldset",
    {},
    field("Code", plainInput("code", initial.code ?? "", { required: true }), "Such as subtract:1,3,4 or 0.77."),
  );
  const ownRule = ownRuleFields(initial);
  const picker = el("div", { class: "stack" }, field("Game", select, rule), code, ownRule, endingField(initial));

  function showFields() {
    code.hidden = code.disabled = select.value !== BY_CODE;
    ownRule.hidden = ownRule.disabled = select.value !== OWN_RULE;
    fill(rule, games.find(({ variant }) => variant === select.value)?.rule);
  }

  let [latest, suggested] = [0, ""];
  async function describe() {
    if (!select.form) return;
    const turn = ++latest;
    // What cannot be described is reported when the form is sent.
    const about = await ask("POST api/describe", { body: { game: chosenGame(valuesOf(select.form)) } }).catch(
      () => null,
    );
    if (!about || turn !== latest) return;
    fill(rule, about.rule);
    // Piles that someone typed, or is about to, are theirs.
    if (piles?.value === suggested && piles !== document.activeElement) piles.value = suggested = about.start;
  }

  picker.addEventListener("change", () => {
    showFields();
    describe();
  });
  showFields();
  // By then it stands in its form.
  if (piles && !isOwnRule(initial)) queueMicrotask(describe);
  return picker;
}

/**
 * A game picker with a field `piles`.
 * @param {Catalogue} catalogue
 * @param {Record<string, string>} [initial]
 */
export function gameAndPiles(catalogue, initial = {}) {
  const piles = plainInput("piles", initial.piles ?? "", { required: true });
  return el(
    "div",
    { class: "stack" },
    gamePicker(catalogue, initial, piles),
    field("Piles", piles, "How many counters each pile has, with spaces between."),
  );
}
