// A room as its owner sees it. It may be on a projector, so it never shows who can win a game that is under way.

import { action, attempt, confirmed, linkToCopy, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { follow } from "../live.js";
import { miniBoard } from "../play/pile.js";
import { mark, table } from "../results.js";
import { address, go } from "../router.js";
import { ask } from "../server.js";
import { counted, finished, heading, pairs, progress, region } from "./games.js";
import { claims, correct, step } from "./people.js";
import { downloads, reports } from "./results.js";

/** @import { Catalogue, Fixture, Group, RoomView, Student } from "../api" */
/** @typedef {(view: RoomView, catalogue: Catalogue) => { element: HTMLElement, show: (view: RoomView) => void }} Tab */

/** @param {RoomView} view */
function allFixtures({ groups }) {
  return groups.flatMap(({ fixtures }) => fixtures);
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
function liveTab({ id }, { address: origin, isLocal }) {
  const invitation = el(
    "section",
    { class: "card stack tight invitation" },
    el("h2", {}, "Scan to join"),
    el("img", { src: `api/rooms/${id}/qr.svg`, alt: "The room’s link as a QR code" }),
    el("p", {}, "Or open ", el("strong", {}, origin.replace(/^http:\/\/|\/$/g, "")), ", choose Class, and type"),
    el("p", { class: "room-code" }, `${id.slice(0, 4)} ${id.slice(4)}`),
    linkToCopy("Or send this link", origin + address(`room/${id}`)),
    isLocal &&
      el(
        "p",
        { class: "problem" },
        "Only this computer can open it. For a class, start nimlab serve with --host 0.0.0.0.",
      ),
  );
  const figure = (/** @type {string[]} */ [number, words]) => el("p", {}, el("b", {}, number), ` ${words}`);
  const totals = region((/** @type {string[][]} */ figures) => figures.map(figure), "card figures");
  const loners = region(
    (/** @type {string[]} */ names) => names.length > 0 && el("p", {}, `In no group yet: ${names.join(", ")}`),
  );
  const board = el("div", { class: "groups" });
  /** @type {Map<string, ReturnType<typeof region<Parameters<typeof groupCard>[0]>>>} */
  let cards = new Map();

  /** @param {RoomView} view */
  function show(view) {
    const [{ students, groups }, fixtures] = [view, allFixtures(view)];
    const names = (/** @type {string | null} */ group) =>
      students.flatMap((one) => (one.group === group ? one.name : []));
    totals.show([
      counted(students.length, "student").split(" "),
      counted(groups.length, "group").split(" "),
      [`${fixtures.filter(({ stage }) => stage === "playing").length}`, "under way"],
      [`${finished(fixtures)}`, `of ${fixtures.length} played`],
    ]);
    loners.show(names(null));
    const isSame = groups.length === cards.size && groups.every(({ name }) => cards.has(name));
    cards = new Map(groups.map(({ name }) => [name, cards.get(name) ?? region(groupCard, "card stack tight")]));
    for (const group of groups) cards.get(group.name)?.show({ ...group, names: names(group.name) });
    if (!isSame) fill(board, ...[...cards.values()].map(({ element }) => element));
  }

  const games = el("div", { class: "stack" }, totals.element, loners.element, board);
  return { element: el("div", { class: "with-side" }, games, invitation), show };
}

/** @type {Tab} */
function studentsTab(view, catalogue) {
  const [{ id }, problem] = [view, problemBox()];

  /** @param {Student & { owes: string }} student */
  function row(student) {
    const attributes = { class: "quiet", "aria-label": `Change ${student.name}`, "data-key": student.id };
    const change = el("button", { ...attributes, onclick: () => correct(view, student, catalogue) }, student.name);
    return [change, student.group, student.owes];
  }

  async function remove() {
    if (!(await confirmed("Delete this room? Its games stay in the server’s folder.", "Delete"))) return;
    await ask("POST api/rooms/:id/delete", { id });
    go("class");
  }

  const columns = ["Name", "Group", "Still to play"].map((name) => ({ name }));
  const roster = region((/** @type {Parameters<typeof row>[0][]} */ students) =>
    students.length
      ? table("Press a name to correct it, move it or remove it", columns, students.map(row))
      : "Nobody has joined yet.",
  );
  const lock = region(
    (/** @type {boolean} */ locked) => [
      el("p", {}, locked ? "The room is locked: it takes no new names." : "Anyone with the link can join."),
      action(locked ? "Unlock the room" : "Lock the room", problem, () => step(id, { step: "lock", locked: !locked })),
    ],
    "stack tight",
  );
  const side = el(
    "section",
    { class: "card stack tight" },
    el("h2", {}, "The room"),
    el("p", {}, `Starts from ${view.starts.join("; ")}.`),
    lock.element,
    el("a", { class: "button", href: address(`room/${id}/join`) }, "Join as a student"),
    action("Delete the room", problem, remove, { class: "quiet" }),
    problem,
  );

  /** @param {RoomView} latest */
  function show(latest) {
    view = latest;
    const owed = pairs(allFixtures(view)).filter((games) => finished(games) < 2);
    /** @param {number} student */
    const opponents = (student) =>
      owed.flatMap(([{ players, names }]) => (players.includes(student) ? names[1 - players.indexOf(student)] : []));
    const sorted = view.students.toSorted((one, other) => (one.group ?? "").localeCompare(other.group ?? ""));
    roster.show(sorted.map((student) => ({ ...student, owes: opponents(student.id).join(", ") })));
    lock.show(view.locked);
  }
  return { element: el("div", { class: "with-side" }, el("section", { class: "card" }, roster.element), side), show };
}

/**
 * @param {"results" | "learning"} part
 * @returns {Tab}
 */
function reportTab(part) {
  return ({ id }) => {
    const [report, problem] = [el("div"), problemBox()];
    let [played, shown] = [0, -1];
    async function load() {
      [shown, update.hidden] = [played, true];
      try {
        fill(report, (await reports(id))[part]);
      } finally {
        update.hidden = shown === played && report.hasChildNodes();
      }
    }
    // A table that moved by itself could not be read out to a class.
    const update = action("Add the latest games", problem, load);

    /** @param {RoomView} view */
    function show(view) {
      played = finished(allFixtures(view));
      if (shown < 0) attempt(update, problem, load);
      else if (shown !== played) update.hidden = false;
    }
    return { element: el("section", { class: "card stack" }, downloads(id), problem, update, report), show };
  };
}

/** @type {[path: string, label: string, Tab][]} */
const TABS = [
  ["live", "Live", liveTab],
  ["students", "Students", studentsTab],
  ["results", "Results", reportTab("results")],
  ["learning", "Who learnt", reportTab("learning")],
];

/**
 * @param {RoomView} view
 * @param {Catalogue} catalogue
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function ownersScreen(view, catalogue, path, signal) {
  const chosen = TABS.find((tab) => tab[0] === path)?.[2] ?? liveTab;
  const [requests, tab] = [claims(view.id), chosen(view, catalogue)];
  await follow(`api/rooms/${view.id}/watch`, signal, (/** @type {RoomView} */ latest) => {
    requests.show(latest.claims);
    tab.show(latest);
  });
  const links = TABS.map(([name, label, make]) =>
    el("a", { href: address(`room/${view.id}/${name}`), "aria-current": make === chosen ? "page" : null }, label),
  );
  const tabs = el("nav", { class: "tray", "aria-label": "The room" }, links);
  return el("div", { class: "stack room" }, heading(view, tabs), requests.element, tab.element);
}
