// The piles of one position, from which a player chooses counters by touch, mouse or keyboard.

import { el } from "../dom.js";
import { changesOf } from "./change.js";
import { figure, MOST_COUNTERS, PileView } from "./pile.js";

/** @import { GameView, Move } from "../api" */
/** @import { Draft } from "./draft.js" */

/** How many pixels a pointer may slip in a tap. */
const SLIP = 8;

export class Board {
  #view;
  #draft;
  #changed;
  #rows;

  /**
   * @param {GameView} view
   * @param {Draft} draft
   * @param {() => void} changed Called when the player has changed the draft.
   */
  constructor(view, draft, changed) {
    this.#view = view;
    this.#draft = draft;
    this.#changed = changed;
    const { piles, last, can, turn, start } = view;
    const lately = last ? changesOf(last.before, last.move) : new Map();
    const largest = Math.max(...draft.sizes);
    this.#rows = piles.map((pile, index) => {
      const trace = last && lately.has(index) ? { seat: last.seat, change: lately.get(index) } : undefined;
      const picture = new PileView(index, pile, largest, trace);
      // Keyboards and screen readers get a slider, whose thumb stands before the first counter chosen.
      const slider = el("input", {
        type: "range",
        class: "unseen",
        max: pile.size,
        value: pile.size,
        "aria-label": `Pile ${index + 1}`,
        "aria-disabled": !can.move,
        "data-key": `pile ${index}`,
      });
      picture.element.append(slider);
      this.#listenToKeys(index, slider);
      if (can.move) this.#listenToPointer(index, picture, slider);
      return { picture, slider };
    });
    this.element = el(
      "div",
      { class: `board seat-${turn}`, role: "group", "aria-label": "Piles", "data-movable": can.move },
      this.#rows.map(({ picture }) => picture.element),
    );
    // Counters keep their size through a game.
    const longest = Math.max(largest, ...start.split(" ").map((size) => Number.parseInt(size, 10)));
    this.element.style.setProperty("--longest", String(Math.min(longest, MOST_COUNTERS)));
    this.element.style.setProperty("--piles", String(piles.length));
    this.show();
  }

  /** @param {number} pile */
  focus(pile) {
    this.#rows[pile]?.slider.focus({ preventScroll: true });
  }

  /**
   * Shows the draft, or a move that was chosen in another way.
   * @param {Move} [move]
   */
  show(move) {
    const { piles } = this.#view;
    const changes = move && changesOf(piles, move);
    const splits = move ? move.changes.some(({ index }) => index >= piles.length) : this.#draft.tool !== "down";
    this.element.dataset.tool = this.#draft.tool;
    this.#rows.forEach(({ picture, slider }, index) => {
      picture.preview(changes ? changes.get(index) : this.#draft.change(index), splits);
      const [{ from, count }, { size = "0", remark } = {}] = [this.#draft.span(index), piles[index]];
      slider.value = String(from);
      const counters = `${figure(size)} ${size === "1" ? "counter" : "counters"}`;
      slider.ariaValueText = [count && `${figure(count)} chosen`, counters, remark].filter(Boolean).join(", ");
    });
  }

  /**
   * @param {number} pile
   * @param {HTMLInputElement} slider
   */
  #listenToKeys(pile, slider) {
    const edit = (/** @type {() => void} */ change) => {
      if (!this.#view.can.move) return this.show();
      change();
      this.#changed();
    };
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowUp: () => this.#rows[pile - 1]?.slider.focus(),
      ArrowDown: () => this.#rows[pile + 1]?.slider.focus(),
      Enter: () => slider.form?.requestSubmit(),
      Escape: () => edit(() => this.#draft.clear()),
    };
    slider.addEventListener("input", () => edit(() => this.#draft.slide(pile, slider.valueAsNumber)));
    // Tab passes over the later piles on its way to the amount, which must stay that of the chosen pile.
    slider.addEventListener("focus", () => {
      if (!this.#draft.words()) this.#draft.active = pile;
    });
    slider.addEventListener("keydown", (event) => {
      if (/^\d$/.test(event.key)) this.#draft.active = pile;
      if (!keys[event.key]) return;
      event.preventDefault();
      keys[event.key]?.();
    });
  }

  /**
   * @param {number} pile
   * @param {PileView} picture
   * @param {HTMLInputElement} slider
   */
  #listenToPointer(pile, picture, slider) {
    let [downAt, dragged] = [Number.NaN, false];
    /**
     * @param {"tap" | "slide"} gesture
     * @param {MouseEvent} event
     */
    const choose = (gesture, event) => {
      const counter = picture.counterAt(event);
      if (counter === null) return;
      this.#draft[gesture](pile, counter);
      this.#changed();
    };
    picture.surface.addEventListener("pointerdown", (event) => {
      [downAt, dragged] = [event.clientX, false];
    });
    picture.surface.addEventListener("pointermove", (event) => {
      dragged ||= event.buttons === 1 && Math.abs(event.clientX - downAt) > SLIP;
      if (dragged && event.buttons === 1) choose("slide", event);
    });
    picture.surface.addEventListener("click", (event) => {
      if (!dragged) choose("tap", event);
      slider.focus({ preventScroll: true });
    });
  }
}
