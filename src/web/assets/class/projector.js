// What the owner puts on a projector: the way in, and the games as they are played. It never shows who can win.

import { checkbox, linkToCopy } from "../controls.js";
import { el, fill } from "../dom.js";
import { miniBoard } from "../play/pile.js";
import { mark } from "../results.js";
import { address } from "../router.js";
import { allFixtures, counted, finished, namesIn, progress, region } from "./games.js";

/** @import { Fixture, Group, RoomView } from "../api" */
/** @import { Tab } from "./owner.js" */

/** @type {Tab} */
export function inviteTab({ id }, { address: origin, isLocal }) {
  const arrivals = region(
    (/** @type {string[]} */ names) => [
      el("h3", {}, names.length ? `${counted(names.length, "student")} so far` : "Nobody has joined yet"),
      el("p", {}, ...names.slice(-12).map((name) => [el("span", { class: "badge" }, name), " "])),
    ],
    "stack tight",
  );
  const advice = [
    "Only this computer can open the room. For a class, start the server with ",
    el("code", {}, "--host 0.0.0.0"),
  ];
  const words = el(
    "div",
    { class: "stack" },
    el("h2", {}, "Scan the code to join"),
    el(
      "p",
      { class: "lead" },
      "Or open ",
      el("strong", {}, origin.replace(/^http:\/\/|\/$/g, "")),
      ", choose Class, and type",
    ),
    el("p", { class: "room-code" }, `${id.slice(0, 4)} ${id.slice(4)}`),
    linkToCopy("Or send this link", origin + address(`room/${id}`)),
    isLocal && el("p", { class: "problem" }, advice),
    arrivals.element,
  );
  const code = el("img", { src: `api/rooms/${id}/qr.svg`, alt: "The room’s link as a QR code" });
  const element = el("section", { class: "card columns invitation" }, code, words);
  return { element, show: ({ students }) => arrivals.show(students.map(({ name }) => name)) };
}

/** @param {Fixture} fixture */
function liveGame({ names, stage, game }) {
  if (!game || stage !== "playing") return null;
  const player = (/** @type {string} */ name, /** @type {number} */ seat) =>
    el("div", {}, mark(seat), " ", game.ply % 2 === seat ? el("strong", {}, `${name} to move`) : name);
  const board = miniBoard(game.piles.map((size) => ({ size, remark: null })));
  return el(
    "a",
    { class: "live-game", href: address(`game/${game.id}`), "data-key": game.id },
    names.map(player),
    board,
  );
}

/** @param {Group & { names: string[] }} group */
function groupCard({ name, names, fixtures }) {
  const title = el("div", {}, el("h2", {}, name), el("p", { class: "note" }, names.join(", ")));
  return [title, progress(fixtures), ...fixtures.map(liveGame)];
}

/** @type {Tab} */
export function liveTab() {
  const figure = (/** @type {string[]} */ [number, words]) => el("p", {}, el("b", {}, number), ` ${words}`);
  const totals = region((/** @type {string[][]} */ figures) => figures.map(figure), "figures");
  const loners = region(
    (/** @type {string[]} */ names) => names.length > 0 && el("p", {}, `In no group yet: ${names.join(", ")}`),
  );
  const board = el("div", { class: "groups" });
  /** @type {Map<string, ReturnType<typeof region<Parameters<typeof groupCard>[0]>>>} */
  let cards = new Map();

  /** @param {RoomView} view */
  function show(view) {
    const [{ students, groups }, fixtures] = [view, allFixtures(view)];
    totals.show([
      counted(students.length, "student").split(" "),
      counted(groups.length, "group").split(" "),
      [`${fixtures.filter(({ stage }) => stage === "playing").length}`, "under way"],
      [`${finished(fixtures)}`, `of ${fixtures.length} played`],
    ]);
    loners.show(namesIn(view, null));
    const isSame = groups.length === cards.size && groups.every(({ name }) => cards.has(name));
    cards = new Map(groups.map(({ name }) => [name, cards.get(name) ?? region(groupCard, "card stack tight")]));
    for (const group of groups) cards.get(group.name)?.show({ ...group, names: namesIn(view, group.name) });
    if (!isSame) fill(board, ...[...cards.values()].map(({ element }) => element));
  }

  const boards = checkbox("Show the boards", { checked: true, class: "boards" });
  return {
    element: el(
      "div",
      { class: "stack tight" },
      el("div", { class: "row apart" }, totals.element, boards),
      loners.element,
      board,
    ),
    show,
  };
}
