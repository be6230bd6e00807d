//! The least common value that no option of a heap has.
//!
//! Only a split with a rare heap on one side can be worth a common value. Such values are handled
//! as symbols, in sets of `W` words. The set for a number of counters left is made once, and
//! serves each amount that leaves that number.

use std::ops::Range;

use super::Moves;
use super::sparse_space::{SYMBOL_VALUES, SparseSpace};
use crate::grundy::Cell;
use crate::grundy::kernel::lookback::{Gathered, Lookback, MOST_WORDS, before_gathering};
use crate::grundy::vector::{LANES, Vectors};

/// Rare heaps larger than this are looked at one by one, which bounds the memory of a lookback.
const LONGEST_LOOK: usize = 1 << 21;

/// The common values' symbols, by the heap's parity and the value.
#[derive(Clone)]
pub(super) struct Symbols(Box<[[Option<u16>; SYMBOL_VALUES]; 2]>);

impl Symbols {
    pub(super) fn absorb_into<C: Cell>(&self, lookback: &mut Lookback, cells: &[C]) {
        lookback.absorb(cells, |heap, cell| self.0[heap % 2][cell.index() % SYMBOL_VALUES].filter(|_| heap > 0));
    }
}

pub(super) struct CommonOptions {
    space: SparseSpace,
    /// It decides the symbols below this, in sets of so many words.
    symbol_bound: usize,
    words: usize,
    symbols: Symbols,
    /// By the heap's parity and a value: the set of its symbol alone, or the empty set.
    singletons: Vec<u64>,
    /// By the heap's parity and a symbol: its common value.
    values: [[u16; 64 * MOST_WORDS]; 2],
    /// The rare heaps that no lookback covers: how far back the other part lies, and their value.
    single_looks: Vec<(usize, usize)>,
    lookback: Lookback,
    ungathered: Gathered,
    gathered: Gathered,
    /// The sets that the least splitting amount gave the latest heaps, by heap modulo its length.
    latest: Vec<u64>,
}

impl CommonOptions {
    /// Prepares for `heaps`, the first of which follows `cells`. Rare heaps that look back by
    /// `delegated` or more are left to the lookback that is returned.
    pub(super) fn new<C: Cell>(
        cells: &[C],
        moves: &Moves,
        (space, rare_heaps): (SparseSpace, &[usize]),
        symbol_bound: usize,
        heaps: Range<usize>,
        delegated: usize,
        vectors: Vectors,
    ) -> (Self, Lookback) {
        let (least, words) = (moves.splitting[0], symbol_bound.div_ceil(64).next_power_of_two());
        let looks: Vec<_> = rare_heaps.iter().map(|&rare| (rare + least, cells[rare].index())).collect();
        let lookback = |distances: Range<usize>| {
            let within = looks.iter().filter(|look| distances.contains(&look.0));
            let symbols: Vec<_> = within.map(|&(distance, value)| (distance, space.symbol(value) as u8)).collect();
            Lookback::new(&symbols, heaps.clone(), vectors)
        };
        let spread = moves.largest_splitting_amount() - least;
        let mut options = Self {
            space,
            symbol_bound,
            words,
            symbols: Symbols(Box::new([[None; SYMBOL_VALUES]; 2])),
            singletons: vec![0; 2 * SYMBOL_VALUES * words],
            values: [[0; 64 * MOST_WORDS]; 2],
            single_looks: looks.iter().rev().copied().filter(|look| !(LANES..LONGEST_LOOK).contains(&look.0)).collect(),
            lookback: lookback(LANES..delegated.min(LONGEST_LOOK)),
            ungathered: before_gathering(symbol_bound),
            gathered: before_gathering(symbol_bound),
            latest: vec![0; (spread + 1).next_power_of_two() * words],
        };
        options.fill_tables();
        for heap in heaps.start - spread..heaps.start {
            let slot = heap % (options.latest.len() / words) * words;
            for &(distance, value) in looks.iter().filter(|look| look.0 < heap) {
                let singleton = (heap % 2 * SYMBOL_VALUES + (value ^ cells[heap - distance].index())) * words;
                (0..words).for_each(|word| options.latest[slot + word] |= options.singletons[singleton + word]);
            }
        }
        (options, lookback(delegated..LONGEST_LOOK))
    }

    fn fill_tables(&mut self) {
        let space = self.space;
        for parity in 0..2 {
            for value in (0..SYMBOL_VALUES).filter(|&value| space.is_common(parity, value)) {
                let symbol = space.symbol(value);
                self.symbols.0[parity][value] = Some(symbol as u16);
                self.values[parity][symbol] = value as u16;
                if symbol < self.symbol_bound {
                    self.singletons[(parity * SYMBOL_VALUES + value) * self.words + symbol / 64] = 1 << (symbol % 64);
                }
            }
        }
    }

    pub(super) fn words(&self) -> usize {
        self.words
    }

    pub(super) fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Whether [`least_absent`](Self::least_absent) knows if this heap has an option worth `value`.
    pub(super) fn decides(&self, heap: usize, value: usize) -> bool {
        self.space.is_common(heap, value) && self.space.symbol(value) < self.symbol_bound
    }

    /// Begins the [`LANES`] heaps after `cells`, from what the delegated lookback gave them.
    pub(super) fn begin_group<C: Cell>(&mut self, cells: &[C], delegated: Option<&Gathered>) {
        match delegated {
            Some(sets) => self.gathered[..self.words].copy_from_slice(&sets[..self.words]),
            None => self.gathered[..self.words].copy_from_slice(&self.ungathered[..self.words]),
        }
        self.symbols.absorb_into(&mut self.lookback, cells);
        self.lookback.gather(cells.len(), |_| self.symbol_bound, &mut self.gathered);
    }

    pub(super) fn add_rare_heap(&mut self, heap: usize, value: usize, moves: &Moves) {
        self.single_looks.push((heap + moves.splitting[0], value));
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
        for &(distance, value) in &self.single_looks {
            if let Some(other) = cells[1..].get((heap - 1).wrapping_sub(distance)) {
                set = union(set, singletons[(value ^ other.index()) % SYMBOL_VALUES]);
            }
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
