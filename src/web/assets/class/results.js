// The results of a group or of the whole class, with their downloads.

import { action, problemBox } from "../controls.js";
import { el } from "../dom.js";
import { chart, page, svgAddress } from "../results.js";
import { ask } from "../server.js";

/** @import { RoomFile } from "../api" */

/** @type {[RoomFile, string][]} */
const FILES = [
  ["results.csv", "Results (CSV)"],
  ["standings.csv", "Standings (CSV)"],
  ["learning.csv", "Who learnt (CSV)"],
  ["moves.csv", "Every move (CSV)"],
  ["learning.png", "Chart (PNG)"],
  ["report.tex", "Report (LaTeX)"],
];

/**
 * @param {string} id The room's.
 * @param {string} [group]
 */
export function downloads(id, group) {
  const problem = problemBox();

  /** @param {RoomFile} name */
  async function save(name) {
    // A link could not carry the key.
    const href = URL.createObjectURL(await ask("POST api/rooms/:id/file", { id, body: { group, name } }));
    el("a", { href, download: `${(group ?? "class").replace(/[^\p{L}\p{N}]+/gu, "_")}-${name}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  const all = action("Download everything (ZIP)", problem, () => save("everything.zip"), { class: "primary" });
  const each = FILES.map(([name, label]) => action(label, problem, () => save(name), { class: "quiet" }));
  const note = el("p", { class: "note" }, "The tables, and each game’s timeline and record.");
  return el(
    "div",
    { class: "stack tight" },
    el("div", { class: "row" }, all, note),
    el("div", { class: "row" }, each),
    problem,
  );
}

/**
 * @param {string} id The room's.
 * @param {string} [group]
 */
export async function reports(id, group) {
  const answer = await ask("POST api/rooms/:id/results", { id, body: { group } });
  const picture = chart(svgAddress(answer.chart), "Accuracy in winning positions. The tables below have its figures.");
  const key = el("p", { class: "note" }, "Blunders are wins thrown away: the first player’s + the second’s.");
  // A whole class's standings would lie below hundreds of games.
  const tables = page(group === undefined ? answer.results.toReversed() : answer.results);
  return {
    results: el("div", { class: "stack" }, tables, key),
    learning: el("div", { class: "stack" }, picture, page(answer.learning)),
  };
}
