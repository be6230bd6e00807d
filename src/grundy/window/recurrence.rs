//! The period that a window proves.
//!
//! Drafts follow from the memory before them, so once a memory recurs after p heaps, the drafts repeat for
//! ever. (Where parity counts, equal values lie an even distance apart.) It remains to show that every
//! later draft is right. Let a whole period of heaps have been checked, with witnesses that lie wholly in
//! the repeating part. By induction, any later heap has the options with a rare heap, and the witnesses, of
//! its twin in that period. So it has the twin's value, and is common too.

use rustc_hash::FxHashMap;

use super::Window;
use crate::grundy::Values;
use crate::rules::number_theory::prime_factors;

/// A memory's hash is its polynomial at this number, so it can be rolled along.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// A search drafts one stretch again, so it is worth making after this many, or this share of the heaps.
const STRETCHES_PER_SEARCH: u64 = 32;
const SEARCHES_PER_DOUBLING: u64 = 64;

/// A period that lasts for ever, with the least period and preperiod. Only this file makes one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Recurrence {
    preperiod: u64,
    period: u64,
}

impl Recurrence {
    pub(crate) fn preperiod_and_period(self) -> (u64, u64) {
        (self.preperiod, self.period)
    }
}

fn rolled(hash: u64, symbol: u8) -> u64 {
    hash.wrapping_mul(BASE).wrapping_add(symbol.into())
}

fn hash(symbols: &[u8]) -> u64 {
    symbols.iter().copied().fold(0, rolled)
}

impl Window {
    /// How many more heaps make the next [`recurrence`](Self::recurrence) worth its cost.
    pub(crate) fn heaps_between_searches(&self) -> u64 {
        (STRETCHES_PER_SEARCH * self.trail.spacing).min(self.len() / 4).max(self.len() / SEARCHES_PER_DOUBLING)
    }

    /// The period, if the window has gone round it once since it passed a mark.
    pub(crate) fn recurrence(&self, table: &Values) -> Option<Recurrence> {
        let (marked, multiple) = self.recurring_mark()?;
        let (memory, first) = (self.trail.scheme.memory() as u64, self.trail.heaps.start);
        // Within the table a memory does not settle what follows, so the comparison goes on to its end.
        let repeats_from = |heap: u64, period: u64| {
            let end = first.max(heap + memory);
            self.values(table, heap..end) == self.values(table, heap + period..end + period)
        };
        let period = prime_factors(multiple).into_iter().fold(multiple, |period, factor| {
            if repeats_from(marked - memory, period / factor) { period / factor } else { period }
        });
        let (mut low, mut high) = (0, marked - memory);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if repeats_from(middle, period) { (low, middle) } else { (middle + 1, high) };
        }
        Some(Recurrence { preperiod: high, period })
    }

    /// A marked heap whose memory recurs, and how many heaps later.
    ///
    /// Any stretch as long as the marks' spacing has a heap that lies a period after a mark. The one that is
    /// searched ends a history before the last checked heap, which leaves room for the witnesses.
    fn recurring_mark(&self) -> Option<(u64, u64)> {
        let (trail, memory) = (&self.trail, self.trail.scheme.memory());
        let end = self.len().checked_sub(self.history() as u64)?;
        let earliest: FxHashMap<u64, usize> =
            trail.marks.iter().enumerate().rev().map(|(index, mark)| (hash(&mark.before), index)).collect();
        let (leaving_weight, mut found) = (BASE.wrapping_pow(memory as u32), None);
        trail.replay(end.saturating_sub(trail.spacing).max(trail.heaps.start)..end, |first, symbols| {
            let mut rolling = hash(&symbols[..memory]);
            for (heap, symbols) in (first..).zip(symbols.windows(memory + 1)) {
                if found.is_none()
                    && let Some(&mark) = earliest.get(&rolling)
                    && trail.marked_heap(mark) < heap
                    && trail.scheme.value(heap, 0) == trail.scheme.value(trail.marked_heap(mark), 0)
                    && *trail.marks[mark].before == symbols[..memory]
                {
                    found = Some((trail.marked_heap(mark), heap - trail.marked_heap(mark)));
                }
                rolling = rolled(rolling, symbols[memory]).wrapping_sub(leaving_weight.wrapping_mul(symbols[0].into()));
            }
        });
        found
    }
}
