// Explore: a question's form, and its answer. The address holds the form's values, so any answer can be linked to.

import { form, valuesOf } from "../controls.js";
import { announce, el, fill } from "../dom.js";
import { isOwnRule, OWN_RULE } from "../game-picker.js";
import { address } from "../router.js";
import { ask } from "../server.js";
import { position } from "./position.js";
import { rule } from "./rule.js";
import { tournament } from "./tournament.js";
import { values } from "./values.js";

/** @import { Catalogue } from "../api" */
/** @import { Child } from "../dom.js" */
/** @import { Screen } from "../router.js" */

/**
 * @typedef {object} Question
 * @property {string} tab
 * @property {string} purpose
 * @property {string} button
 * @property {(catalogue: Catalogue, state: Record<string, string>) => Child} fields
 * @property {(state: Record<string, string>, keep: Keep, catalogue: Catalogue) => Promise<Child>} answer
 * @property {string} [needs] A field without which the answer waits for the button.
 */
/** @typedef {(more: Record<string, string>) => void} Keep Adds to the address. */

/** @type {Record<string, Question>} */
const QUESTIONS = { table: values, position, tournament, rule };
const GAME_FIELDS = ["game", "code", "take", "split", "script", "last"];
const TRUSTED = "nimlab-trusted-rule";

/** @param {Record<string, string>} state */
function gameOf(state) {
  return Object.fromEntries(Object.entries(state).filter(([name]) => GAME_FIELDS.includes(name)));
}

/** @param {Record<string, string>} state */
function ruleOf({ take, split, script }) {
  return JSON.stringify([take, split, script]);
}

/** @type {Screen} */
export async function explore({ parts: [name = "table"], query, signal }) {
  const catalogue = await ask("GET api/catalogue");
  const offered = Object.entries(QUESTIONS).filter(([, question]) => question !== rule || catalogue.isOwner);
  const question = offered.find(([path]) => path === name)?.[1];
  if (!question)
    throw new Error(name === "rule" ? "Only the server’s owner can write rules." : "There is no such page.");
  const { fields, answer, button, purpose, needs } = question;
  const tabs = el("nav", { class: "tray", "aria-label": "Explore" });
  const result = el("div", { class: "stack answer" });
  /** @type {Record<string, string>} */
  let state = { ...Object.fromEntries(query), ...(question === rule && { game: OWN_RULE }) };

  function showTabs() {
    const links = offered.map(([path, { tab }]) =>
      el("a", { href: address(`explore/${path}`, gameOf(state)), "aria-current": path === name ? "page" : null }, tab),
    );
    fill(tabs, links);
  }

  /** @type {Keep} */
  function keep(more) {
    state = { ...state, ...more };
    if (!signal.aborted) history.replaceState(null, "", address(`explore/${name}`, state));
  }

  /** @param {Record<string, string>} asked */
  async function respond(asked) {
    fill(result, el("p", { class: "card note" }, "Working it out…"));
    try {
      const content = await answer(asked, keep, catalogue);
      if (latest === asked) fill(result, content);
    } catch (error) {
      if (latest === asked) fill(result);
      throw error;
    }
  }

  /** @param {Record<string, string>} typed */
  async function submit(typed) {
    latest = state = Object.fromEntries(Object.entries(typed).filter(([, value]) => value));
    if (isOwnRule(state)) sessionStorage.setItem(TRUSTED, ruleOf(state));
    history.pushState(null, "", address(`explore/${name}`, state));
    showTabs();
    await respond(state);
    announce("The answer follows the form.");
    const { top } = result.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) result.scrollIntoView();
  }

  const element = form(button, submit, fields(catalogue, state));
  let latest = { ...valuesOf(element), ...state };
  // A rule that came in someone's link runs only when the owner has seen it and pressed the button.
  const trusted = !isOwnRule(latest) || sessionStorage.getItem(TRUSTED) === ruleOf(state);
  if (trusted && (!needs || state[needs])) {
    respond(latest).catch((error) => fill(result, el("p", { class: "problem", role: "alert" }, error.message)));
  } else {
    fill(result, el("p", { class: "awaited" }, `Press “${button}”, and the answer appears here.`));
  }
  showTabs();
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "row apart explore-head" }, el("h1", {}, "Explore"), tabs),
    el("p", { class: "rule" }, purpose),
    el("div", { class: "with-side side-first" }, el("div", { class: "card" }, element), result),
  );
}
