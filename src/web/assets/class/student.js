// A room as a student sees it: whom they still have to play, and what their group hands in.

import { action, attempt, linkToCopy, problemBox } from "../controls.js";
import { announce, el, fill, focusOn } from "../dom.js";
import { follow } from "../live.js";
import { address, go } from "../router.js";
import { ask } from "../server.js";
import { finished, heading, outcome, pairs, progress, region } from "./games.js";
import { groupChooser, nameForm } from "./joining.js";
import { claims, correct } from "./people.js";
import { downloads, reports } from "./results.js";

/** @import { Catalogue, Fixture, Group, RoomView, Student } from "../api" */

/** @param {Fixture} fixture */
function gameLine(fixture) {
  const { names, stage, game } = fixture;
  const label = `Timeline of ${names[0]} against ${names[1]}`;
  const timeline =
    game && stage === "over" && el("a", { href: address(`game/${game.id}`), "aria-label": label }, "Timeline");
  return el("p", { class: `game-line ${stage}` }, el("span", {}, `${names[0]} begins: ${outcome(fixture)} `, timeline));
}

/**
 * One button for the pair, so that two who press at once meet in the same game.
 * @param {string} id The room's.
 * @param {[Fixture, Fixture]} games
 * @param {number[]} mine
 * @param {string[]} busy Whoever is in the middle of a game.
 */
function pairRow(id, games, mine, busy) {
  const [{ players, names }, problem] = [games[0], problemBox()];
  const others = names.filter((_, seat) => !mine.includes(players[seat] ?? 0));
  const isUnderWay = games.some(({ stage }) => stage === "playing");
  const label = isUnderWay ? "Go to the game" : "Play";
  const play = async () => go(`game/${(await ask("POST api/rooms/:id/play", { id, body: { pair: players } })).id}`);
  const attributes = {
    class: isUnderWay ? "primary" : null,
    "data-key": `${players}`,
    "aria-label": `${label}: ${names.join(" and ")}`,
  };
  const button = others.length < 2 && finished(games) < 2 && action(label, problem, play, attributes);
  const title = el("h3", {}, others.length === 1 ? `You and ${others}` : names.join(" and "));
  const isBusy = button && !isUnderWay && others.some((name) => busy.includes(name));
  const warning = isBusy && el("p", { class: "note" }, `${others} is in another game just now.`);
  return el(
    "li",
    {},
    el("div", { class: "beside" }, el("div", {}, title, warning, games.map(gameLine)), button),
    problem,
  );
}

/**
 * @param {string} id The room's.
 * @param {string} name The group's.
 */
function groupPanel(id, name) {
  const games = region((/** @type {{ fixtures: Fixture[], mine: number[] }} */ { fixtures, mine }) => {
    const isMine = (/** @type {Fixture[]} */ [game]) => Number(game?.players.some((player) => mine.includes(player)));
    const rows = pairs(fixtures).sort((one, other) => isMine(other) - isMine(one));
    const busy = fixtures.flatMap(({ stage, names }) => (stage === "playing" ? names : []));
    return [
      progress(fixtures),
      rows.length > 0 && el("ul", { class: "list" }, ...rows.map((pair) => pairRow(id, pair, mine, busy))),
    ];
  });
  const [tables, problem] = [el("div", { class: "stack" }), problemBox()];
  async function load() {
    if (!details.open) return;
    const { results, learning } = await reports(id, name);
    fill(tables, results, learning);
  }
  const reload = () => attempt(tables, problem, load);
  const details = el(
    "details",
    { ontoggle: reload },
    el("summary", {}, "See the results table, and who learnt"),
    problem,
    tables,
  );
  const done = el("p", { class: "notice" }, "Your group has played all its games.");
  const handIn = el(
    "section",
    { class: "card stack tight" },
    el("h2", {}, "To hand in"),
    done,
    downloads(id, name),
    details,
  );
  const card = el("section", { class: "card stack" }, el("h2", {}, `Your group: ${name}`), games.element);
  const element = el("div", { class: "stack" }, card, handIn);
  /** @type {Fixture[] | null} */
  let before = null;

  /**
   * @param {Group} group
   * @param {number[]} mine
   */
  function show({ fixtures }, mine) {
    const brief = fixtures.map((fixture) => ({
      ...fixture,
      game: fixture.game && { ...fixture.game, ply: 0, piles: [] },
    }));
    games.show({ fixtures: brief, mine });
    [handIn.hidden, done.hidden] = [finished(fixtures) === 0, finished(fixtures) < fixtures.length];
    const first = handIn.hidden || done.hidden ? card : handIn;
    if (element.firstChild !== first) element.prepend(first);
    const isKnown = (/** @type {Fixture} */ { stage, game }) =>
      before?.some((old) => old.stage === stage && old.game?.id === game?.id) !== false;
    const news = fixtures.filter((fixture) => fixture.game && !isKnown(fixture));
    for (const fixture of news) announce(`${fixture.names.join(" against ")}: ${outcome(fixture)}.`);
    if (news.some(({ stage }) => stage === "over")) reload();
    before = fixtures;
  }
  return { element, show };
}

/**
 * @param {RoomView} view
 * @param {Catalogue} catalogue
 * @param {AbortSignal} signal
 */
export async function studentsScreen(view, catalogue, signal) {
  const { id } = view;
  const [requests, chooser, groups] = [claims(id), groupChooser(id, catalogue), el("div", { class: "stack" })];
  /** @type {Map<string, ReturnType<typeof groupPanel>>} */
  let panels = new Map();

  /** @param {Student} student */
  function person(student) {
    const attributes = { class: "quiet", "aria-label": `Change ${student.name}`, "data-key": student.id };
    const change = el("button", { ...attributes, onclick: () => correct(view, student, catalogue) }, "Change");
    const group = el("p", { class: "note" }, student.group ?? "No group yet");
    return el("div", { class: "beside" }, el("div", {}, el("strong", {}, student.name), group), change);
  }

  const people = region((/** @type {Student[]} */ students) => students.map(person), "stack tight");
  const door = el(
    "section",
    { class: "card stack" },
    el("h2", {}, "Join the class"),
    el("p", {}, "You will form a group, and play two games against each of the others. Each of you begins one."),
    nameForm(id, catalogue, "Your name", "Join"),
  );
  const side = el(
    "section",
    { class: "card stack tight" },
    el("h2", {}, "At this screen"),
    people.element,
    el("details", {}, el("summary", {}, "Add someone who shares it"), nameForm(id, catalogue, "Their name", "Add")),
    el(
      "details",
      {},
      el("summary", {}, "Invite someone far away"),
      linkToCopy("The room’s link", catalogue.address + address(`room/${id}`)),
    ),
  );
  const main = el("div", { class: "stack" }, door, chooser.element, groups);

  /** @param {RoomView} latest */
  function show(latest) {
    view = latest;
    const [{ mine }, focused] = [view, document.activeElement];
    [door.hidden, side.hidden] = [mine.length > 0, mine.length === 0];
    requests.show(view.claims);
    chooser.show(view);
    people.show(view.students.filter((student) => mine.includes(student.id)));
    const own = view.groups.filter(({ members }) => members.some((member) => mine.includes(member)));
    const isSame = own.length === panels.size && own.every(({ name }) => panels.has(name));
    panels = new Map(own.map(({ name }) => [name, panels.get(name) ?? groupPanel(id, name)]));
    for (const group of own) panels.get(group.name)?.show(group, mine);
    if (!isSame) fill(groups, ...[...panels.values()].map(({ element }) => element));
    // A step that is done takes its form away, so the next one gets the focus.
    if (focused?.closest("[hidden]")) focusOn(main.querySelector("section:not([hidden]) h2"));
  }

  await follow(`api/rooms/${id}/live`, signal, show);
  const back = catalogue.isOwner && el("a", { href: address(`room/${id}/live`) }, "The owner’s view");
  return el(
    "div",
    { class: "stack" },
    heading(view, back),
    requests.element,
    el("div", { class: "with-side" }, main, side),
  );
}
