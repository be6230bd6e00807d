// What a move does to each pile, in the terms in which it is drawn.

/** @import { Move, Pile } from "../api" */

/**
 * From the left, a pile's counters stay, are taken, or go to another pile; `arrived` ones come from another.
 * A change in which no counter goes anywhere is a pass.
 * @typedef {{ kept: number, taken: number, moved: number, arrived?: number }} Change
 */

/**
 * @param {Pile[]} before
 * @param {Move} move
 * @returns {Map<number, Change>}
 */
export function changesOf(before, move) {
  const sizes = move.changes.map(({ index, size }) => ({
    index,
    was: Number(before[index]?.size ?? 0),
    is: Number(size),
  }));
  const gained = sizes.reduce((sum, { was, is }) => sum + Math.max(is - was, 0), 0);
  return new Map(
    sizes.map(({ index, was, is }) => {
      const kept = Math.min(was, is);
      const moved = Math.min(was - kept, gained);
      return [index, { kept, taken: was - kept - moved, moved, arrived: is - kept }];
    }),
  );
}
