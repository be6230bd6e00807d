// A student's first two steps: a name, and a group.

import { action, field, form, problemBox } from "../controls.js";
import { el, fill } from "../dom.js";
import { Refused } from "../server.js";
import { namesIn, region } from "./games.js";
import { nameInput, step } from "./people.js";

/** @import { Catalogue, RoomView } from "../api" */

/**
 * @param {string} id The room's.
 * @param {Catalogue} catalogue
 * @param {string} label
 * @param {string} button
 */
export function nameForm(id, catalogue, label, button) {
  const [input, namesake, problem] = [nameInput("name", catalogue), el("div"), problemBox()];

  /** @param {"join" | "claim"} how */
  async function enter(how) {
    await step(id, { step: how, name: input.value });
    input.value = "";
    fill(namesake);
  }

  async function join() {
    try {
      await enter("join");
    } catch (error) {
      if (!(error instanceof Refused && error.kind === "stale")) throw error;
      const advice = el(
        "p",
        { role: "alert" },
        error.message,
        " If that is someone else, add a surname or an initial.",
      );
      const same = action("It is the same person", problem, () => enter("claim"));
      fill(namesake, el("div", { class: "notice stack tight" }, advice, same, problem));
    }
  }

  input.addEventListener("input", () => fill(namesake));
  return form(button, join, field(label, input), namesake);
}

/**
 * For the first student at this screen who has no group. It is hidden while there is none.
 * @param {string} id The room's.
 * @param {Catalogue} catalogue
 */
export function groupChooser(id, catalogue) {
  const [title, problem, input] = [el("h2"), problemBox(), nameInput("group", catalogue)];
  let student = 0;

  /** @param {string} group */
  async function enter(group) {
    await step(id, { step: "group", student, group });
    input.value = "";
  }

  /** @param {{ name: string, members: string }} group */
  function offer({ name, members }) {
    const join = action("Join", problem, () => enter(name), { "aria-label": `Join ${name}`, "data-key": name });
    return el(
      "li",
      { class: "beside" },
      el("div", {}, el("strong", {}, name), el("p", { class: "note" }, members)),
      join,
    );
  }

  const offers = region((/** @type {Parameters<typeof offer>[0][]} */ groups) =>
    groups.length ? el("ul", { class: "list" }, groups.map(offer)) : el("p", {}, "There is no group yet."),
  );
  const help = "One of you starts it, and the others join it from the list.";
  const fresh = form("Start this group", () => enter(input.value), field("A new group’s name", input, help));
  const element = el("section", { class: "card stack", hidden: true }, title, offers.element, problem, fresh);

  /** @param {RoomView} view */
  function show(view) {
    const { students, groups, mine } = view;
    const chooser = students.find(({ id, group }) => mine.includes(id) && group === null);
    element.hidden = !chooser;
    if (!chooser) return;
    student = chooser.id;
    fill(title, `${chooser.name}, choose your group`);
    offers.show(groups.map(({ name }) => ({ name, members: namesIn(view, name).join(", ") })));
  }
  return { element, show };
}
