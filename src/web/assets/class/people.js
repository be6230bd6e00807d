// Correcting a student's name or group, and letting a student in at another device.

import { action, confirmed, field, form, problemBox } from "../controls.js";
import { announce, el } from "../dom.js";
import { ask } from "../server.js";
import { region } from "./games.js";

/** @import { Catalogue, RoomStep, RoomView, Student } from "../api" */

/**
 * @param {string} id
 * @param {RoomStep} body
 */
export function step(id, body) {
  return ask("POST api/rooms/:id/step", { id, body });
}

/**
 * @param {string} name
 * @param {Catalogue} catalogue
 * @param {import("../dom.js").Attributes} [more]
 */
export function nameInput(name, { limits }, more = {}) {
  return el("input", {
    name,
    required: true,
    maxlength: limits.name,
    autocomplete: "off",
    spellcheck: "false",
    ...more,
  });
}

/**
 * @param {RoomView} view
 * @param {Student} student
 * @param {Catalogue} catalogue
 */
export function correct({ id, groups, mine }, { id: student, name, group }, catalogue) {
  /** @param {Record<string, string>} values */
  async function save(values) {
    if (values.name !== name) await step(id, { step: "rename", student, name: values.name ?? "" });
    if (values.group && values.group !== group) await step(id, { step: "group", student, group: values.group });
    dialog.close();
  }

  const isOwn = mine.includes(student);
  async function part() {
    const agreed = isOwn
      ? confirmed(
          `Sign ${name} out here? To come back, another of their devices or the teacher must agree.`,
          "Sign out",
        )
      : confirmed(`Remove ${name}? Their finished games stay in the results.`, "Remove");
    if (!(await agreed)) return;
    await step(id, { step: isOwn ? "forget" : "remove", student });
    dialog.close();
  }

  const problem = problemBox();
  const groupInput = nameInput("group", catalogue, { value: group, required: group !== null, list: "groups" });
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: "card", "aria-label": `Change ${name}`, onclose: () => dialog.remove() },
    form(
      "Save",
      save,
      field("Name", nameInput("name", catalogue, { value: name }), "Games that were played follow a new name."),
      field("Group", groupInput, "One that exists, or a new one."),
      el("datalist", { id: "groups" }, ...groups.map((known) => el("option", { value: known.name }))),
    ),
    problem,
    el(
      "div",
      { class: "row apart ways-out" },
      action(isOwn ? "Sign out here" : "Remove from the class", problem, part, { class: "quiet" }),
      action("Cancel", problem, () => dialog.close(), { class: "quiet" }),
    ),
  );
  document.body.append(dialog);
  addEventListener("hashchange", () => dialog.close(), { once: true });
  dialog.showModal();
}

/** @param {string} id The room's. */
export function claims(id) {
  /** @param {RoomView["claims"][number]} claim */
  function notice({ student, name, number, isOwn }) {
    const problem = problemBox();
    const answer = (/** @type {boolean} */ agreed) => () => step(id, { step: "admit", student, number, agreed });
    const text = isOwn
      ? `Waiting to go on as ${name}. On ${name}’s other device, or on the teacher’s screen, let in number ${number}.`
      : `Another device asks to be ${name}. Let it in only if ${name} sees the number ${number} on it.`;
    announce(text);
    const buttons = isOwn
      ? [action("Cancel", problem, () => step(id, { step: "forget", student }))]
      : [
          action(`Let ${number} in`, problem, answer(true), { class: "primary" }),
          action("Refuse", problem, answer(false)),
        ];
    return el("div", { class: "notice row apart" }, el("p", {}, text), el("div", { class: "row" }, buttons), problem);
  }
  return region((/** @type {RoomView["claims"]} */ all) => all.map(notice));
}
