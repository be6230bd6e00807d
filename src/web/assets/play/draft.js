// The move that a player is putting together. It becomes words, and the server says whether they are legal.

/** @typedef {"take" | "split" | "middle" | "both" | "down" | "pass"} Tool */
/** @typedef {{ from: number, count: number }} Span Neighbouring counters of one pile, numbered from 0. */
/** @import { Change } from "./change.js" */

export class Draft {
  /** @type {Map<number, Span>} */
  #spans = new Map();

  /**
   * @param {number[]} sizes
   * @param {Tool} tool
   * @param {boolean} several Whether one move may take from several piles.
   */
  constructor(sizes, tool, several) {
    this.sizes = sizes;
    this.tool = tool;
    this.several = several;
    /** The pile last touched. */
    this.active = Math.max(
      sizes.findIndex((size, pile) => size > 0 && (pile > 0 || tool !== "down")),
      0,
    );
  }

  /** @param {number} pile */
  #size(pile) {
    return this.sizes[pile] ?? 0;
  }

  /** @param {number} pile */
  span(pile) {
    return this.#spans.get(pile) ?? { from: this.#size(pile), count: 0 };
  }

  clear() {
    this.#spans.clear();
  }

  /**
   * @param {number} pile
   * @param {number} from
   * @param {number} count
   */
  #set(pile, from, count) {
    this.active = pile;
    if (!this.several || this.tool !== "take") this.clear();
    this.#spans.delete(pile);
    if (count <= 0) return;
    for (const index of this.tool === "both" ? [0, 1] : [pile]) {
      this.#spans.set(index, { from: this.tool === "middle" ? from : this.#size(index) - count, count });
    }
  }

  /**
   * Begins the choice at one counter. It runs to the pile's end, but from the middle it keeps its length.
   * @param {number} pile
   * @param {number} counter
   */
  slide(pile, counter) {
    const from = Math.max(counter, Number(this.tool === "split"));
    const rest = this.#size(pile) - from;
    this.#set(pile, from, this.tool === "middle" ? Math.min(this.span(pile).count || 1, rest) : rest);
  }

  /**
   * A second tap takes the first back. From the middle, a tap on a neighbour adds it.
   * @param {number} pile
   * @param {number} counter
   */
  tap(pile, counter) {
    const { from, count } = this.span(pile);
    if (this.tool === "pass") this.#set(pile, 0, count ? 0 : Math.min(this.#size(pile), 1));
    else if (this.tool !== "middle") this.slide(pile, counter === from ? this.#size(pile) : counter);
    else if (counter === from) this.#set(pile, from + 1, count - 1);
    else if (counter === from + count - 1) this.#set(pile, from, count - 1);
    else if (counter === from - 1 || counter === from + count) this.#set(pile, Math.min(from, counter), count + 1);
    else this.#set(pile, counter, 1);
  }

  /**
   * Chooses so many counters of the active pile. Too many are left for the server to refuse, with its reason.
   * @param {number} count
   */
  resize(count) {
    this.#set(this.active, Math.min(this.span(this.active).from, this.#size(this.active) - count), count);
  }

  /** Empty where nothing is chosen. */
  words() {
    const clauses = [...this.#spans].map(([pile, { count }]) => `${count} from pile ${pile + 1}`);
    const [first] = this.#spans;
    if (!first) return "";
    const [pile, { from, count }] = first;
    const rest = this.#size(pile) - from - count;
    if (this.tool === "pass") return `pass on pile ${pile + 1}`;
    if (this.tool === "split") return `split pile ${pile + 1} into ${from > 0 ? `${from} and ` : ""}${count}`;
    if (this.tool === "down") return `move ${clauses[0]}`;
    return `take ${clauses.join(" and ")}${from > 0 && rest > 0 ? ` leaving ${from} ${rest}` : ""}`;
  }

  /**
   * @param {number} pile
   * @returns {Change | null}
   */
  change(pile) {
    const span = this.#spans.get(pile);
    if (!span) return null;
    const size = this.#size(pile);
    if (this.tool === "pass") return { kept: size, taken: 0, moved: 0 };
    const kept = Math.max(span.from, 0);
    const taken = this.tool === "split" || this.tool === "down" ? 0 : Math.min(span.count, size);
    return { kept, taken, moved: size - kept - taken };
  }
}
