// Builds elements. A string is always text: nothing on this page is ever parsed as markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * A function among the attributes is a listener, as in `{ onclick }`. False, null and undefined are left out,
 * here and among the children; `aria-` attributes keep their `false`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flat().flatMap((child) => (child instanceof Node ? child : child || child === 0 ? `${child}` : []));
}

/**
 * Replaces what `parent` holds. Focus goes to the new element with the same `data-key`, or else the same kind and
 * text, so that an update does not throw a keyboard's user back to the top of the page.
 * @param {HTMLElement} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  const held = focused instanceof HTMLElement && parent.contains(focused) && focused !== parent;
  parent.replaceChildren(...nodes(children));
  if (!held) return;
  /** @param {HTMLElement} element */
  const key = (element) => element.dataset.key ?? element.textContent;
  const twins = /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(focused.localName));
  const heir = focused.isConnected ? focused : [...twins].find((twin) => key(twin) === key(focused));
  if (heir) heir.focus({ preventScroll: true });
  else focusOn(parent.hasChildNodes() ? parent : parent.parentElement);
}

/**
 * Moves focus to something that is no control, such as a heading.
 * @param {HTMLElement | null} element
 */
export function focusOn(element) {
  if (element && element.tabIndex < 0) element.tabIndex = -1;
  element?.focus({ preventScroll: true });
}

/**
 * Has a screen reader say `text`.
 * @param {string} text
 */
export function announce(text) {
  const line = el("p", {}, text);
  document.getElementById("announcements")?.append(line);
  setTimeout(() => line.remove(), 10_000);
}
