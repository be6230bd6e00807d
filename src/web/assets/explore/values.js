// A game's table of values, in which a click on a pile shows where its value comes from.

import { attempt, field, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { chosenGame, gamePicker } from "../game-picker.js";
import { chart, page, scrolling, svgAddress } from "../results.js";
import { ask } from "../server.js";

/** @import { ValueTable } from "../api" */
/** @import { Keep, Question } from "./explore.js" */

/**
 * About `usual` cells, or a multiple of a short period, so that it shows in the columns.
 * @param {ValueTable} table
 * @param {number} usual
 */
function rowLength({ period }, usual) {
  const length = period && period.period <= 1.5 * usual ? period.period : 1;
  return String(length * Math.max(Math.floor(usual / length), 1));
}

/**
 * One radio button a cell, so that the table is a single stop for Tab, and the arrow keys walk through it.
 * @param {ValueTable} table
 * @param {string | undefined} chosen
 */
function cells(table, chosen) {
  const pair = table.pileCount === 2;
  const buttons = table.cells.map(({ position, value, genus }) => {
    const name = `${table.pileCount > 1 ? "Piles" : "Pile of"} ${position}: value ${value}`;
    const cell = el(
      "label",
      { class: value === "0" ? "cell lost" : "cell" },
      el("input", { type: "radio", name: "cell", value: position, checked: position === chosen, "aria-label": name }),
      el("small", {}, position),
      el("b", {}, value),
      genus && el("small", {}, genus),
    );
    const [row = 0, column = 0] = position.split(" ").map(Number);
    if (pair) cell.style.gridArea = `${row + 1} / ${column + 1}`;
    return cell;
  });
  const grid = el(
    "div",
    { class: pair ? "cells pairs" : "cells", role: "radiogroup", "aria-label": "Values" },
    buttons,
  );
  grid.style.setProperty("--row", rowLength(table, 12));
  grid.style.setProperty("--short-row", rowLength(table, 8));
  return grid;
}

/**
 * @param {Record<string, string>} state
 * @param {Keep} keep
 */
export async function valueTable(state, keep) {
  const game = chosenGame(state);
  const table = await ask("POST api/explore/table", { body: { game, max: state.max ? Number(state.max) : undefined } });
  const [reason, problem] = [el("div", { "aria-live": "polite" }), problemBox()];
  const grid = cells(table, state.cell);
  const unit = table.pileCount > 1 ? "position" : "pile";
  let latest = "";

  /** @param {string} position */
  function explain(position) {
    latest = position;
    keep({ cell: position });
    // Each choice has a control of its own, so that none is dropped while another loads.
    attempt(el("div"), problem, async () => {
      const mex = await ask("POST api/explore/mex", { body: { game, position } });
      if (position !== latest) return;
      const gloss = "It is the mex: the least of 0, 1, 2, … that is not the worth of any move.";
      const moves = mex.page.flatMap((block) => (block.kind === "table" ? { ...block, caption: "" } : []));
      const content = [el("h3", {}, `Why ${position} has the value ${mex.value}`), el("p", {}, gloss), page(moves)];
      fill(reason, el("div", { class: "notice stack tight mex" }, content));
      reason.scrollIntoView({ block: "nearest" });
    });
  }

  grid.addEventListener("change", ({ target }) => explain(/** @type {HTMLInputElement} */ (target).value));
  if (state.cell) explain(state.cell);
  return [
    el(
      "section",
      { class: "card stack" },
      el("h2", {}, table.game.title, table.game.misere && ", misère"),
      el(
        "p",
        { class: "note" },
        `Each box has a ${unit} and, below it, its value. Where that is 0, whoever must move from `,
        "there loses against best play. Choose a box to see why it has its value.",
        table.cells[0]?.genus && " The third line is its genus, which also gives its values beside Nim piles of 2.",
      ),
      scrolling("Table of values", grid),
      problem,
      reason,
    ),
    el(
      "section",
      { class: "card stack" },
      el("h2", {}, "The pattern"),
      page(table.page),
      table.chart && chart(svgAddress(table.chart), "A chart of the values in the table."),
    ),
  ];
}

/**
 * @param {number} most
 * @param {Record<string, string>} state
 */
export function largestPileField(most, { max }) {
  return field(
    "Largest pile",
    el("input", { type: "number", name: "max", min: 0, max: most, value: max }),
    "Optional.",
  );
}

/** @type {Question} */
export const values = {
  tab: "Values",
  purpose: "Every pile has a Grundy value: the size of the Nim pile that plays just like it. The values often repeat.",
  button: "Show the table",
  fields: (catalogue, state) => [gamePicker(catalogue, state), largestPileField(catalogue.limits.heap, state)],
  answer: valueTable,
};
