//! A stretch of the table as symbols, from which [`LANES`] heaps at a time read their options.

use std::ops::Range;

use smallvec::SmallVec;

use crate::grundy::vector::{LANES, NO_SYMBOL, Probe, Seen, Vectors};

/// A set of symbols has at most this many words.
pub(super) const MOST_WORDS: usize = 4;

/// Gathering passes over its probes several times. The lines that so many read stay in the nearest cache.
const SCATTERED_PROBES: usize = 64;

/// The symbols that [`LANES`] successive heaps see, by word and then by heap.
pub(super) type Gathered = [[u64; LANES]; MOST_WORDS];

pub(super) struct Lookback {
    probes: Vec<Probe>,
    /// Whether any probe has a symbol but 0.
    flips: bool,
    /// The halves of each heap's symbol. Heap `first` is at index `reach`.
    low: Vec<u8>,
    high: Vec<u8>,
    first: usize,
    reach: usize,
    next_to_absorb: usize,
    vectors: Vectors,
}

impl Lookback {
    /// Serves `heaps`, each of which looks back by every distance and XORs what it sees with that
    /// distance's symbol. It sees nothing in a heap that has not been absorbed.
    pub(super) fn new(looks: &[(usize, u8)], heaps: Range<usize>, vectors: Vectors) -> Self {
        let reach = looks.iter().map(|look| look.0).max().unwrap_or(0);
        let len = if looks.is_empty() { 0 } else { reach + heaps.len() + LANES };
        Self {
            probes: looks.iter().map(|&(distance, symbol)| Probe::new(reach - distance, symbol)).collect(),
            flips: looks.iter().any(|look| look.1 != 0),
            low: vec![NO_SYMBOL; len],
            high: vec![0; len],
            first: heaps.start,
            reach,
            next_to_absorb: heaps.start.saturating_sub(reach),
            vectors,
        }
    }

    /// Takes in the heaps that `cells` has gained. `symbol` gives a heap's symbol, if it has one.
    #[inline]
    pub(super) fn absorb<C: Copy>(&mut self, cells: &[C], symbol: impl Fn(usize, C) -> Option<u16>) {
        if self.probes.is_empty() {
            return;
        }
        let from = self.next_to_absorb + self.reach - self.first;
        let gained = &cells[self.next_to_absorb..];
        let (low, high) = (&mut self.low[from..][..gained.len()], &mut self.high[from..][..gained.len()]);
        for (index, &cell) in gained.iter().enumerate() {
            let symbol = symbol(self.next_to_absorb + index, cell);
            (low[index], high[index]) =
                symbol.map_or((NO_SYMBOL, 0), |symbol| (symbol as u8 & 15, (symbol >> 4) as u8));
        }
        self.next_to_absorb = cells.len();
    }

    /// Adds the symbols below `symbols(0)` that the heaps from `heap` on see. From look number n on, it is enough to
    /// gather `symbols(n)` of them. Each is a whole number of groups.
    pub(super) fn gather(&self, heap: usize, symbols: impl Fn(usize) -> usize, sets: &mut [[u64; LANES]]) {
        if self.probes.is_empty() {
            return;
        }
        let halves = [&self.low[heap - self.first..], &self.high[heap - self.first..]];
        let mut seen = SmallVec::<[Seen; 8 * MOST_WORDS]>::from_elem([0; LANES], symbols(0) / 8);
        let chunk = if self.reach > LANES * self.probes.len() { SCATTERED_PROBES } else { self.probes.len() };
        for (first, probes) in (0..).step_by(chunk).zip(self.probes.chunks(chunk)) {
            let seen = &mut seen[..symbols(first) / 8];
            match self.flips {
                true => self.vectors.gather::<true>(halves, probes, seen),
                false => self.vectors.gather::<false>(halves, probes, seen),
            }
        }
        self.vectors.add_to_sets(&seen, sets);
    }
}

/// Sets in which the symbols that will not be gathered count as seen, so that none is taken for absent.
pub(super) fn before_gathering(symbols: usize) -> Gathered {
    std::array::from_fn(|word| [u64::MAX.unbounded_shl(symbols.saturating_sub(64 * word) as u32); LANES])
}
