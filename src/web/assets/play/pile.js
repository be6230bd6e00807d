// One pile on the screen: counters, or a bar where they are too many to count.

import { el, fill } from "../dom.js";

/** @import { Pile } from "../api" */
/** @import { Change } from "./change.js" */

export const MOST_COUNTERS = 40;

/** @param {number | string} size */
export function figure(size) {
  return BigInt(size).toLocaleString("en");
}

/**
 * @param {Change | null | undefined} change
 * @param {number} counter
 */
function fate(change, counter) {
  if (!change || counter < change.kept) return "";
  if (counter < change.kept + change.taken) return "taken";
  return change.moved ? "moved" : "arrived";
}

/** @param {Change | null | undefined} change */
function isPass(change) {
  return Boolean(change && !change.taken && !change.moved && !change.arrived);
}

export class PileView {
  #size;
  #becomes = el("span", { class: "becomes" });
  /** @type {HTMLElement[]} */
  #counters = [];

  /**
   * @param {number} index
   * @param {Pile} pile
   * @param {number} largest The size of a bar that fills the row.
   * @param {{ seat: number, change: Change }} [last] What the last move did to it, which stays faintly in view.
   */
  constructor(index, { size, remark }, largest, last) {
    this.#size = Number(size);
    const gone = last ? last.change.taken + last.change.moved : 0;
    if (this.#size > MOST_COUNTERS) {
      this.surface = el("div", { class: "bar" });
      this.surface.style.setProperty("--share", String(this.#size / largest));
    } else {
      this.#counters = Array.from({ length: this.#size }, () => el("i", { class: "counter" }));
      const traces = Array.from({ length: Math.min(gone, MOST_COUNTERS - this.#size) }, (_, offset) =>
        el("i", { class: `counter trace seat-${last?.seat} ${fate(last?.change, this.#size + offset)}` }),
      );
      this.surface = el("div", { class: "counters" }, this.#counters, traces);
    }
    const difference = gone ? `−${figure(gone)}` : `+${figure(last?.change.arrived ?? 0)}`;
    const label = el(
      "div",
      { class: "pile-label", "aria-hidden": true },
      el("span", { class: "pile-name" }, `Pile ${index + 1}`),
      el("span", { class: "pile-size" }, figure(size), this.#becomes),
      last && el("span", { class: `badge lately seat-${last.seat}` }, isPass(last.change) ? "passed" : difference),
      remark && el("span", { class: "badge" }, remark),
    );
    this.element = el("div", { class: this.#size ? "pile" : "pile empty" }, label, this.surface);
  }

  /**
   * The counter under a pointer, if any.
   * @param {MouseEvent} event
   */
  counterAt({ clientX, clientY }) {
    if (this.#size > MOST_COUNTERS) {
      const { left, width } = this.surface.getBoundingClientRect();
      return Math.min(Math.max(Math.floor(((clientX - left) / width) * this.#size), 0), this.#size - 1);
    }
    const counter = this.#counters.indexOf(/** @type {HTMLElement} */ (document.elementFromPoint(clientX, clientY)));
    return counter < 0 ? null : counter;
  }

  /**
   * Shows what a move would do.
   * @param {Change | null | undefined} change
   * @param {boolean} splits Whether the counters that move become a pile of their own.
   */
  preview(change, splits) {
    this.element.classList.toggle("passing", isPass(change));
    this.#counters.forEach((counter, index) => {
      counter.className = `counter ${fate(change, index)}`;
    });
    const { kept = this.#size, taken = 0, moved = 0, arrived = 0 } = change ?? {};
    this.surface.style.setProperty("--kept", `${(100 * kept) / this.#size}%`);
    this.surface.style.setProperty("--taken", `${(100 * (kept + taken)) / this.#size}%`);
    const sizes = splits && moved ? `${figure(kept)} + ${figure(moved)}` : figure(kept + arrived);
    fill(this.#becomes, change && !isPass(change) && ` → ${sizes}`);
  }
}

/**
 * Piles to look at, in little room.
 * @param {Pile[]} piles
 */
export function miniBoard(piles) {
  const shown = piles.slice(0, 8);
  const row = (/** @type {Pile} */ { size }) =>
    el(
      "div",
      { class: "counters" },
      el("b", {}, figure(size)),
      Number(size) <= 12 && Array.from({ length: Number(size) }, () => el("i", { class: "counter" })),
    );
  const more = piles.length > shown.length && `and ${piles.length - shown.length} more`;
  const label = `Piles: ${shown.map(({ size }) => size).join(", ")} ${more || ""}`;
  return el("div", { class: "mini-board", role: "img", "aria-label": label }, shown.map(row), more);
}
