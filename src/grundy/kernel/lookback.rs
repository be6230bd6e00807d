//! A stretch of the table as symbols, from which [`LANES`] heaps at a time read their options.

use std::ops::Range;

use smallvec::SmallVec;

use crate::grundy::Cell;
use crate::grundy::vector::{LANES, MOST_SYMBOLS, NO_SYMBOL, Seen, Vectors};

/// Gathering passes over its looks several times. The lines that so many read stay in the nearest cache.
const SCATTERED_LOOKS: usize = 64;

pub(super) struct Lookback {
    /// Where the first heap looks.
    offsets: Vec<u32>,
    /// The halves of each heap's symbol. Heap `first` is at index `reach`.
    low: Vec<u8>,
    high: Vec<u8>,
    first: usize,
    reach: usize,
    next_to_absorb: usize,
    vectors: Vectors,
}

impl Lookback {
    /// Serves `heaps`, each of which looks back by every distance. It sees nothing in a heap that has not been absorbed.
    pub(super) fn new(distances: &[usize], heaps: Range<usize>, vectors: Vectors) -> Self {
        let reach = distances.iter().copied().max().unwrap_or(0);
        let len = reach + heaps.len() + LANES;
        Self {
            offsets: distances.iter().map(|distance| (reach - distance) as u32).collect(),
            low: vec![NO_SYMBOL; len],
            high: vec![0; len],
            first: heaps.start,
            reach,
            next_to_absorb: heaps.start.saturating_sub(reach),
            vectors,
        }
    }

    /// Takes in the heaps that `cells` has gained. A value is its own symbol, if it is small enough to be one.
    #[inline]
    pub(super) fn absorb<C: Cell>(&mut self, cells: &[C]) {
        let from = self.next_to_absorb + self.reach - self.first;
        let gained = &cells[self.next_to_absorb..];
        let (low, high) = (&mut self.low[from..][..gained.len()], &mut self.high[from..][..gained.len()]);
        for (index, value) in gained.iter().map(|cell| cell.index()).enumerate() {
            (low[index], high[index]) =
                if value < MOST_SYMBOLS { (value as u8 & 15, (value >> 4) as u8) } else { (NO_SYMBOL, 0) };
        }
        self.next_to_absorb = cells.len();
    }

    /// Adds the symbols below `symbols(0)` that the heaps from `heap` on see. From look number n on, it is enough to
    /// gather `symbols(n)` of them. Each is a whole number of groups.
    pub(super) fn gather(&self, heap: usize, symbols: impl Fn(usize) -> usize, sets: &mut [[u64; LANES]]) {
        let halves = [&self.low[heap - self.first..], &self.high[heap - self.first..]];
        let mut seen = SmallVec::<[Seen; 32]>::from_elem([0; LANES], symbols(0) / 8);
        let chunk = if self.reach > LANES * self.offsets.len() { SCATTERED_LOOKS } else { self.offsets.len().max(1) };
        for (first, offsets) in (0..).step_by(chunk).zip(self.offsets.chunks(chunk)) {
            self.vectors.gather(halves, offsets, &mut seen[..symbols(first) / 8]);
        }
        self.vectors.add_to_sets(&seen, sets);
    }
}
