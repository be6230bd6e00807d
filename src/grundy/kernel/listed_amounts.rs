//! For endless subtraction sets, whose members are many and scattered.
//!
//! Vectors gather the options of a group of heaps at once, and each heap then passes its own value on
//! to those that it is near. Where amounts far outnumber values, as primes do, only the first are gathered.
//! A value that those do not give is absent or comes from few heaps, and [`Witnesses`] decides which.

use super::Kernel;
use super::lookback::Lookback;
use super::witnesses::Witnesses;
use crate::error::Result;
use crate::grundy::vector::{LANES, MOST_SYMBOLS, SYMBOL_GROUP, Vectors};
use crate::grundy::{Values, with_cells};
use crate::job::Job;
use crate::rules::SubtractionSet;

/// So many amounts nearly always show a value that is not rare.
const GATHERED_PER_VALUE: usize = 32;

pub(super) struct ListedAmounts {
    set: SubtractionSet,
    /// For each group of symbols, the first heap with such a value or a higher one.
    records: Vec<usize>,
    /// The rest serves the heaps below this.
    prepared_to: usize,
    /// The amounts that the lookback has. The witnesses answer for any others.
    gathered: Vec<usize>,
    lookback: Lookback,
    gathers_all: bool,
    witnesses: Witnesses,
    vectors: Vectors,
}

impl ListedAmounts {
    pub(super) fn new(set: SubtractionSet, vectors: Vectors) -> Self {
        let (lookback, witnesses) = (Lookback::new(&[], 0..0, vectors), Witnesses::default());
        Self {
            set,
            records: vec![0],
            prepared_to: 0,
            gathered: Vec::new(),
            lookback,
            gathers_all: true,
            witnesses,
            vectors,
        }
    }

    fn note_record(&mut self, heap: usize, value: usize) {
        if value >= SYMBOL_GROUP * self.records.len() {
            self.records.resize(value / SYMBOL_GROUP + 1, heap);
        }
    }

    /// How many symbols the values of the heaps below `end` need.
    fn symbols_below(&self, end: usize) -> usize {
        MOST_SYMBOLS.min(SYMBOL_GROUP * self.records.partition_point(|&heap| heap < end))
    }

    fn prepare_after(&mut self, values: &Values) {
        let first = values.len();
        (self.prepared_to..first).for_each(|heap| self.note_record(heap, values.at(heap)));
        self.prepared_to = first + first / 4 + 16 * LANES;
        let mut amounts = self.set.members(self.prepared_to as u64).map(|amount| amount as usize);
        self.gathered = amounts.by_ref().take(GATHERED_PER_VALUE * self.symbols_below(first + 1)).collect();
        self.gathers_all = amounts.next().is_none();
        self.lookback = Lookback::new(&self.gathered, first..self.prepared_to, self.vectors);
        self.witnesses.learn_amounts(self.set.members(self.prepared_to as u64));
    }

    /// Extends the table by at most [`LANES`] heaps.
    fn extend_group(&mut self, values: &mut Values, len: usize) {
        with_cells!(&*values, |cells| self.lookback.absorb(cells));
        let first = values.len();
        // Each heap of the group may be worth one more than all before it.
        let mut seen = vec![[0; LANES]; (self.symbols_below(len) + LANES).div_ceil(64)];
        self.lookback.gather(first, |look| self.symbols_below(len.saturating_sub(self.gathered[look])), &mut seen);
        let near = self.gathered.partition_point(|&amount| amount < LANES);
        // A value below this that is not seen is absent.
        let decided = if self.gathers_all { MOST_SYMBOLS } else { 0 };
        for lane in 0..len - first {
            let mut value = first_unseen(&seen, lane, 0);
            while value >= decided && with_cells!(&*values, |cells| self.witnesses.has_option(value, cells)) {
                value = first_unseen(&seen, lane, value + 1);
            }
            values.push(value);
            self.note_record(first + lane, value);
            if let Some(word) = seen.get_mut(value / 64) {
                let later = self.gathered[..near].iter().map(|amount| lane + amount).take_while(|&later| later < LANES);
                later.for_each(|later| word[later] |= 1 << (value % 64));
            }
        }
    }
}

/// The least value from `least` on that a lane has not seen.
#[inline(always)]
fn first_unseen(seen: &[[u64; LANES]], lane: usize, least: usize) -> usize {
    let mut first = least.max(64 * seen.len());
    for (index, word) in seen.iter().enumerate().rev() {
        let unseen = !word[lane] & u64::MAX.unbounded_shl(least.saturating_sub(64 * index) as u32);
        first = std::hint::select_unpredictable(unseen == 0, first, 64 * index + unseen.trailing_zeros() as usize);
    }
    first
}

impl Kernel for ListedAmounts {
    fn extend(&mut self, values: &mut Values, len: usize, _: &Job) -> Result<()> {
        while values.len() < len {
            if values.len() >= self.prepared_to {
                self.prepare_after(values);
            }
            self.extend_group(values, len.min(self.prepared_to).min(values.len() + LANES));
        }
        Ok(())
    }

    fn work(&mut self, values: &Values, heaps: u64) -> u64 {
        heaps * (20 + self.gathered.partition_point(|&amount| amount < values.len()) as u64 / 3)
    }

    fn limit(&self) -> u64 {
        1_000_000_000
    }
}
