// A room as its owner sees it.

import { action, attempt, confirmed, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { follow } from "../live.js";
import { table } from "../results.js";
import { address, go } from "../router.js";
import { ask } from "../server.js";
import { allFixtures, finished, heading, pairs, region } from "./games.js";
import { claims, correct, step } from "./people.js";
import { inviteTab, liveTab } from "./projector.js";
import { downloads, reports } from "./results.js";

/** @import { Catalogue, RoomView, Student } from "../api" */
/** @typedef {(view: RoomView, catalogue: Catalogue) => { element: HTMLElement, show: (view: RoomView) => void }} Tab */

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
    const [report, problem] = [el("div", {}, "No game is finished yet."), problemBox()];
    let [played, shown] = [0, 0];
    async function load() {
      const counted = played;
      fill(report, (await reports(id))[part]);
      shown = counted;
      update.hidden = shown === played;
    }
    // A table that moved by itself could not be read out to a class.
    const update = action("Add the latest games", problem, load);
    const side = el("section", { class: "card stack tight" }, el("h2", {}, "Download"), downloads(id));

    /** @param {RoomView} view */
    function show(view) {
      played = finished(allFixtures(view));
      [side.hidden, update.hidden] = [played === 0, played === shown];
      if (played > 0 && shown === 0) attempt(update, problem, load);
    }
    const main = el("section", { class: "card stack" }, problem, update, report);
    return { element: el("div", { class: "with-side" }, main, side), show };
  };
}

/** @type {[path: string, label: string, Tab][]} */
const TABS = [
  ["invite", "Invite", inviteTab],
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
  const chosen = TABS.find((tab) => tab[0] === path)?.[2] ?? (view.size > 0 ? liveTab : inviteTab);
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
