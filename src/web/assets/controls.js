// Labelled fields, and buttons and forms that wait for the server and show its refusal.

import { announce, el, fill } from "./dom.js";

/** @import { Child } from "./dom.js" */

let lastId = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {Child} [help]
 */
export function field(label, control, help) {
  control.id = `field-${++lastId}`;
  const note = help ? el("p", { class: "note", id: `${control.id}-note` }, help) : null;
  if (note) control.setAttribute("aria-describedby", note.id);
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, note);
}

/**
 * A field for what is no prose, such as piles, which a phone must not correct.
 * @param {string} name
 * @param {string} value
 * @param {import("./dom.js").Attributes} [more]
 */
export function plainInput(name, value, more = {}) {
  return el("input", { name, value, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...more });
}

/**
 * One of a few, as radio buttons. The first is chosen where `chosen` is none of them.
 * @param {string} legend
 * @param {string} name
 * @param {[value: string, label: string][]} options
 * @param {string | null} [chosen]
 */
export function choice(legend, name, options, chosen) {
  const checked = options.find(([value]) => value === chosen) ?? options[0];
  const radios = options.map((option) =>
    el("label", {}, el("input", { type: "radio", name, value: option[0], checked: option === checked }), option[1]),
  );
  return el("fieldset", {}, el("legend", {}, legend), el("div", { class: "tray" }, radios));
}

/**
 * @param {Child} label
 * @param {import("./dom.js").Attributes} attributes
 */
export function checkbox(label, attributes) {
  return el("label", { class: "check" }, el("input", { type: "checkbox", ...attributes }), label);
}

/** A place for errors, which a screen reader speaks at once. */
export function problemBox() {
  return el("p", { class: "problem", role: "alert" });
}

/**
 * Runs `work` unless `control` is still busy with the last press, and puts its error in `problem`.
 * @param {HTMLElement} control
 * @param {HTMLElement} problem
 * @param {() => unknown} work
 */
export async function attempt(control, problem, work) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  fill(problem);
  try {
    await work();
  } catch (error) {
    fill(problem, /** @type {Error} */ (error).message);
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {string} label
 * @param {HTMLElement} problem
 * @param {() => unknown} work
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function action(label, problem, work, attributes = {}) {
  const button = el("button", { type: "button", ...attributes }, label);
  button.addEventListener("click", () => attempt(button, problem, work));
  return button;
}

/**
 * A form with one button. `submit` gets the named fields, and what it throws is shown.
 * @param {string} label
 * @param {(values: Record<string, string>) => unknown} submit
 * @param {...Child} fields
 */
export function form(label, submit, ...fields) {
  const [button, problem] = [el("button", { class: "primary" }, label), problemBox()];
  const element = el("form", { class: "stack" }, ...fields, problem, button);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(button, problem, () => submit(valuesOf(element)));
  });
  return element;
}

/** @param {HTMLFormElement} element */
export function valuesOf(element) {
  return Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));
}

/**
 * A link to pass on, with a button that copies it.
 * @param {string} label
 * @param {string} url
 */
export function linkToCopy(label, url) {
  const input = el("input", { readonly: true, value: url, "data-key": label });
  input.addEventListener("focus", () => input.select());
  const button = el("button", { type: "button", "data-key": label }, "Copy");
  button.addEventListener("click", () => {
    // `navigator.clipboard` needs TLS, which a classroom's network lacks.
    input.select();
    if (!document.execCommand("copy")) return;
    button.focus();
    fill(button, "Copied");
    announce("The link is copied.");
  });
  return el("div", { class: "joined" }, field(label, input), button);
}

/**
 * Asks before a step that cannot be taken back.
 * @param {string} question
 * @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmed(question, yes) {
  const buttons = [el("button", {}, "Cancel"), el("button", { class: "primary", value: "yes" }, yes)];
  const dialog = el(
    "dialog",
    { class: "card", "aria-label": question },
    el("form", { method: "dialog", class: "stack" }, el("h2", {}, question), el("div", { class: "row" }, buttons)),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
