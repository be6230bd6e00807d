//! The least common value that no option of a heap has.
//!
//! Only a split with a rare heap on one side can be worth a common value. Such values are handled
//! as symbols, in sets of `W` words. The set for a number of counters left is made once, and
//! serves each amount that leaves that number.

use std::ops::Range;

use super::Moves;
use super::rare_splits::{Gathered, RareSplits};
use super::sparse_space::{MOST_WORDS, SYMBOL_VALUES, SparseSpace};
use crate::grundy::Cell;
use crate::grundy::vector::{LANES, Vectors};

/// Rare heaps larger than this are looked at one by one, which bounds the memory of gathering.
const LONGEST_LOOK: usize = 1 << 21;

pub(super) struct CommonOptions {
    space: SparseSpace,
    /// It decides the symbols below this, in sets of so many words.
    symbol_bound: usize,
    words: usize,
    /// By the heap's parity and a value: the set of its symbol alone, or the empty set.
    singletons: Vec<u64>,
    /// By the heap's parity and a symbol: its common value.
    values: [[u16; 64 * MOST_WORDS]; 2],
    /// The rare heaps too small to gather: where the other part lies among the latest [`LANES`] heaps, and their value.
    close_looks: Vec<(u16, u16)>,
    /// Those too large or too new: how far back the other part lies, and their value.
    far_looks: Vec<(usize, usize)>,
    splits: RareSplits,
    ungathered: Gathered,
    gathered: Gathered,
    /// The sets that the least splitting amount gave the latest heaps, by heap modulo its length.
    latest: Vec<u64>,
}

impl CommonOptions {
    /// Prepares for the heaps after `cells`. Rare heaps that look back by `delegated` or more are left to the splits that
    /// are returned.
    pub(super) fn new<C: Cell>(
        cells: &[C],
        moves: &Moves,
        (space, rare_heaps): (SparseSpace, &[usize]),
        symbol_bound: usize,
        delegated: usize,
        vectors: Vectors,
    ) -> (Self, RareSplits) {
        let (first, least, words) = (cells.len(), moves.splitting[0], symbol_bound.div_ceil(64).next_power_of_two());
        let (mut symbols, mut values) = ([[None; SYMBOL_VALUES]; 2], [[0; 64 * MOST_WORDS]; 2]);
        let mut singletons = vec![0; 2 * SYMBOL_VALUES * words];
        for parity in 0..2 {
            for value in (0..SYMBOL_VALUES).filter(|&value| space.is_common(parity, value)) {
                let symbol = space.symbol(value);
                (symbols[parity][value], values[parity][symbol]) = (Some(symbol as u8), value as u16);
                if symbol < symbol_bound {
                    singletons[(parity * SYMBOL_VALUES + value) * words + symbol / 64] = 1 << (symbol % 64);
                }
            }
        }
        let looks: Vec<_> = rare_heaps.iter().map(|&rare| (rare + least, cells[rare].index())).collect();
        let spread = moves.largest_splitting_amount() - least;
        let mut latest = vec![0; (spread + 1).next_power_of_two() * words];
        for heap in first - spread..first {
            let slot = heap % (latest.len() / words) * words;
            for &(distance, value) in looks.iter().filter(|look| look.0 < heap) {
                let singleton = (heap % 2 * SYMBOL_VALUES + (value ^ cells[heap - distance].index())) * words;
                (0..words).for_each(|word| latest[slot + word] |= singletons[singleton + word]);
            }
        }
        let splits_within = |distances: Range<usize>| {
            let within = looks.iter().filter(|look| distances.contains(&look.0));
            let looks = within.map(|&(distance, value)| (distance, space.symbol(value) as u8)).collect();
            RareSplits::new(looks, (&symbols, symbol_bound), first, vectors)
        };
        let splits = splits_within(LANES..delegated.min(LONGEST_LOOK));
        // The nearest comes last, since it waits for the latest value.
        let close = looks.iter().rev().filter(|look| look.0 < LANES);
        let options = Self {
            space,
            symbol_bound,
            words,
            singletons,
            values,
            close_looks: close.map(|&(distance, value)| ((LANES - distance) as u16, value as u16)).collect(),
            far_looks: looks.iter().copied().filter(|look| look.0 >= LONGEST_LOOK).collect(),
            ungathered: splits.before_gathering(),
            gathered: splits.before_gathering(),
            splits,
            latest,
        };
        (options, splits_within(delegated..LONGEST_LOOK))
    }

    pub(super) fn words(&self) -> usize {
        self.words
    }

    pub(super) fn symbol_bound(&self) -> usize {
        self.symbol_bound
    }

    /// A bit for each of the 64 heaps from `first` on of which [`least_absent`](Self::least_absent) knows if they have an
    /// option worth `value`.
    pub(super) fn decided_lanes(&self, first: usize, value: usize) -> u64 {
        if self.space.symbol(value) < self.symbol_bound { self.space.common_lanes(first, value) } else { 0 }
    }

    /// Begins the [`LANES`] heaps after `cells`, from what the delegated splits gave them.
    pub(super) fn begin_group<C: Cell>(&mut self, cells: &[C], delegated: Option<&Gathered>) {
        match delegated {
            Some(sets) => self.gathered[..self.words].copy_from_slice(&sets[..self.words]),
            None => self.gathered[..self.words].copy_from_slice(&self.ungathered[..self.words]),
        }
        self.splits.absorb(cells);
        self.splits.gather(cells.len(), &mut self.gathered);
    }

    pub(super) fn add_rare_heap(&mut self, heap: usize, value: usize, moves: &Moves) {
        self.far_looks.push((heap + moves.splitting[0], value));
    }

    /// For the heap after `cells`, which is in this `lane` of its group. `W` is [`words`](Self::words).
    /// None if every value that it decides is present.
    #[inline(always)]
    pub(super) fn least_absent<C: Cell, const W: usize>(
        &mut self,
        cells: &[C],
        lane: usize,
        moves: &Moves,
    ) -> Option<usize> {
        let heap = cells.len();
        let singletons = &self.singletons.as_chunks::<W>().0[heap % 2 * SYMBOL_VALUES..][..SYMBOL_VALUES];
        let union = |set: [u64; W], other: [u64; W]| std::array::from_fn(|word| set[word] | other[word]);
        let mut set: [u64; W] = std::array::from_fn(|word| self.gathered[word][lane]);
        for &(distance, value) in &self.far_looks {
            if let Some(other) = cells[1..].get((heap - 1).wrapping_sub(distance)) {
                set = union(set, singletons[(value ^ other.index()) % SYMBOL_VALUES]);
            }
        }
        let close = cells.last_chunk::<LANES>().expect("smaller heaps are computed plainly");
        for &(place, value) in &self.close_looks {
            set = union(
                set,
                singletons[(usize::from(value) ^ close[usize::from(place) % LANES].index()) % SYMBOL_VALUES],
            );
        }
        if let [least, others @ ..] = &moves.splitting[..]
            && !others.is_empty()
        {
            let latest = self.latest.as_chunks_mut::<W>().0;
            let last_slot = latest.len() - 1;
            latest[heap & last_slot] = set;
            set = others.iter().fold(set, |set, amount| union(set, latest[(heap + least - amount) & last_slot]));
        }
        for amount in &moves.shrinking {
            set = union(set, singletons[cells[heap - amount].index() % SYMBOL_VALUES]);
        }
        let mut symbol = 64 * W;
        for word in (0..W).rev() {
            let first = 64 * word + set[word].trailing_ones() as usize;
            symbol = std::hint::select_unpredictable(set[word] == u64::MAX, symbol, first);
        }
        self.values[heap % 2][..64 * W].get(symbol).map(|&value| value.into())
    }
}
