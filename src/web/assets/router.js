// Shows the screen that the address names. It is all after the `#`, which a browser never sends, so the secret in a
// link reaches no proxy's log.

import { el, fill, focusOn } from "./dom.js";

/**
 * For `#/explore/table?max=9`, `parts` is `["table"]`. `signal` aborts when the visitor leaves the screen.
 * @typedef {{ parts: string[], query: URLSearchParams, signal: AbortSignal }} Route
 */
/** @typedef {(route: Route) => HTMLElement | Promise<HTMLElement>} Screen Its `h1` becomes the window's title. */

/**
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
export function address(path, query = {}) {
  const search = String(new URLSearchParams(query));
  return `#/${path}${search && `?${search}`}`;
}

/**
 * The whole link, to send to someone.
 * @param {string} path
 */
export function link(path) {
  return new URL(address(path), location.href).href;
}

/**
 * Shows another screen. With `replace`, Back skips the present one.
 * @param {string} path
 */
export function go(path, { replace = false } = {}) {
  location[replace ? "replace" : "assign"](address(path));
}

/** @param {Record<string, Screen>} screens By the first part of their address. */
export function route(screens) {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  let visit = new AbortController();

  async function show() {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    const [path = "", search] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/);
    const [name = "", ...parts] = path.split("/");
    let content;
    try {
      const screen = Object.hasOwn(screens, name) && screens[name];
      if (!screen) throw new Error("There is no such page. Check that the whole link was copied.");
      content = await screen({ parts, query: new URLSearchParams(search), signal });
    } catch (error) {
      content = failure(/** @type {Error} */ (error), show);
    }
    if (signal.aborted) return;
    fill(main, content);
    const heading = main.querySelector("h1");
    document.title = name ? `${heading?.textContent} · nimlab` : "nimlab";
    for (const tab of document.querySelectorAll(".masthead nav a")) {
      tab.ariaCurrent = tab.getAttribute("href") === address(name) ? "page" : null;
    }
    scrollTo(0, 0);
    focusOn(heading);
  }

  addEventListener("hashchange", show);
  show();
}

/**
 * @param {Error} error
 * @param {() => void} retry
 */
function failure(error, retry) {
  return el(
    "div",
    { class: "card stack narrow" },
    el("h1", {}, "This page did not open"),
    el("p", { class: "problem" }, error.message),
    el(
      "div",
      { class: "row" },
      el("button", { class: "primary", onclick: retry }, "Try again"),
      el("a", { class: "button", href: "#/" }, "Go to the start"),
    ),
  );
}
