// The library's results as they are shown: pages of sentences and tables, charts, and the players' marks.

import { checkbox } from "./controls.js";
import { el } from "./dom.js";

/** @import { Block, Page } from "./api" */
/** @import { Child } from "./dom.js" */

/**
 * A blue disc for the first player, and an orange square for the second.
 * @param {number} seat
 */
export function mark(seat) {
  return el("span", { class: `mark seat-${seat}`, "aria-hidden": true });
}

/**
 * What may be wider than a phone. It takes focus, so that a keyboard can scroll it.
 * @param {string} label
 * @param {Child} content
 */
export function scrolling(label, content) {
  return el("div", { class: "scrolls", role: "group", "aria-label": label, tabindex: 0, "data-key": label }, content);
}

/**
 * @param {string} caption
 * @param {{ name: string, figures?: boolean }[]} columns
 * @param {Child[][]} rows
 */
export function table(caption, columns, rows) {
  const aligned = (/** @type {number} */ column) => ({ class: columns[column]?.figures ? "number" : null });
  const head = columns.map(({ name }, column) => el(name ? "th" : "td", aligned(column), name));
  const body = rows.map((row) => el("tr", {}, ...row.map((cell, column) => el("td", aligned(column), cell))));
  return scrolling(
    caption || "Table",
    el("table", {}, caption && el("caption", {}, caption), el("thead", {}, el("tr", {}, head)), el("tbody", {}, body)),
  );
}

/**
 * A text in which backticks mark code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

/** The words that a working takes for granted. */
export function workingGloss() {
  return el(
    "p",
    { class: "note" },
    "G(n) is the value of a pile of n: the size of the Nim pile that plays just like it. ",
    "XOR adds in binary without carrying, so 3 XOR 5 = 6.",
  );
}

/** @param {Block} part */
function block(part) {
  switch (part.kind) {
    case "table": {
      // Bars made of characters are for terminals.
      const kept = (/** @type {unknown} */ _, /** @type {number} */ column) =>
        !/^[█░]+$/.test(part.rows[0]?.[column] ?? "");
      return table(
        part.caption,
        part.columns.filter(kept),
        part.rows.map((row) => row.filter(kept)),
      );
    }
    case "formulas":
      return el("p", {}, `${part.caption}\n`, el("code", {}, part.formulas.join(", ")));
    case "title":
      return el("p", {}, el("strong", {}, part.text));
    case "sentence":
      return el("p", {}, withCode(part.text));
    case "text":
      return el("p", {}, part.text);
  }
}

/** @param {Page} blocks */
export function page(blocks) {
  return el("div", { class: "page stack" }, blocks.map(block));
}

/**
 * The address of a chart that came as text. In an `img` it can run no script.
 * @param {string} svg
 */
export function svgAddress(svg) {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/**
 * @param {string} src
 * @param {string} alt What it shows, for those who cannot see it.
 */
export function chart(src, alt) {
  return el("figure", { class: "chart" }, scrolling("Chart", el("img", { src, alt })), checkbox("Enlarge", {}));
}
