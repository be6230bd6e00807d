// What both sides of a room show: its terms, and how far the games have come.

import { el, fill } from "../dom.js";

/** @import { Fixture, RoomView } from "../api" */
/** @import { Child } from "../dom.js" */

/**
 * A part of a screen that is drawn again only when its data change, so that news of others disturbs no press.
 * @template Data
 * @param {(data: Data) => Child} draw
 * @param {string} [className]
 */
export function region(draw, className = "stack") {
  const element = el("div", { class: className });
  let drawn = "";
  /** @param {Data} data */
  function show(data) {
    const text = JSON.stringify(data);
    if (text !== drawn) fill(element, draw(data));
    drawn = text;
  }
  return { element, show };
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {RoomView} view
 * @param {Child} [beside]
 */
export function heading({ title, game, hints }, beside) {
  const terms = `${game.title}: ${game.rule} ${game.ending} Hints are ${hints ? "allowed, and counted" : "off"}.`;
  return el(
    "div",
    { class: "stack tight" },
    el("div", { class: "row apart" }, el("h1", {}, title), beside),
    el("p", { class: "note" }, terms),
  );
}

/** @param {RoomView} view */
export function allFixtures({ groups }) {
  return groups.flatMap(({ fixtures }) => fixtures);
}

/**
 * @param {RoomView} view
 * @param {string | null} group
 */
export function namesIn({ students }, group) {
  return students.flatMap((student) => (student.group === group ? student.name : []));
}

/** @param {Fixture[]} fixtures */
export function finished(fixtures) {
  return fixtures.filter(({ stage }) => stage === "over").length;
}

/** @param {Fixture[]} fixtures */
export function progress(fixtures) {
  if (fixtures.length === 0) return el("p", { class: "note" }, "Waiting for a second member.");
  const marks = ["over", "playing", "owed"].flatMap((stage) => fixtures.filter((fixture) => fixture.stage === stage));
  return el(
    "div",
    { class: "stack tight" },
    el("div", { class: "progress", "aria-hidden": true }, ...marks.map(({ stage }) => el("i", { class: stage }))),
    el("p", { class: "note" }, `${finished(fixtures)} of ${fixtures.length} games played`),
  );
}

/**
 * @param {Fixture[]} fixtures
 * @returns {[Fixture, Fixture][]}
 */
export function pairs(fixtures) {
  return fixtures.flatMap((first, index) => {
    const second = fixtures[index + 1];
    return index % 2 === 0 && second ? [[first, second]] : [];
  });
}

/** @param {Fixture} fixture */
export function outcome({ names, stage, game }) {
  if (game && game.winner !== null) return `${names[game.winner]} won`;
  return stage === "playing" ? "under way" : "to play";
}
