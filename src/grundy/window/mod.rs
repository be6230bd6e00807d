//! Values in a window: for games whose rare heaps have died out, and whose values are small.
//!
//! Under a [sparse space](super::kernel::SparseSpace), only an option with a rare heap can be worth a
//! common value. Suppose that the rare heaps are all known. Then:
//!
//! 1. A [draft](Vectors::draft) gives each heap the least common value that no such option has. That needs only
//!    the latest values, the *memory*.
//! 2. The draft is the mex, and the heap is common, if every rare value below it is an option's. The
//!    [`witnesses`] show so, from the first heaps and the latest ones, as far as the window's *depth*.
//!
//! By induction every checked value is exact. Where a witness is missing nothing is accepted: the window
//! is made deeper, or gives way to a table. One thread drafts a page while the others check the one before.
//! Values are not kept, but the [`trail`] can draft any again, and shows when they [recur](recurrence).

mod recurrence;
mod scheme;
mod stored;
mod trail;
mod witnesses;

#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use recurrence::Recurrence;
pub(super) use scheme::Scheme;
pub(super) use stored::StoredWindow;
use trail::Trail;
use witnesses::{BLOCK, MARGIN, Witnesses};

use super::Values;
use super::vector::{GROUP, Vectors};

/// The last heap that a window computes: some hours of work, after which an earlier value takes seconds to draft again.
pub(super) const LAST_IN_A_WINDOW: u64 = 10_000_000_000_000;

/// A window doubles its depth up to this.
const DEEPEST: usize = 1 << 22;

/// The depth is at most this share of the heaps, so that a witness's larger part is no rare heap.
const HEAPS_PER_DEPTH: u64 = 4;

/// The values that follow a table.
pub(crate) struct Window {
    trail: Trail,
    witnesses: Witnesses,
    /// The symbols of the last [`history`](Self::history) heaps.
    latest: Vec<u8>,
}

/// Drafted heaps, within one page.
#[derive(Default)]
struct Draft {
    heaps: Range<u64>,
    /// After a history, and followed by anything up to a whole block.
    symbols: Vec<u8>,
}

impl Draft {
    fn count(&self) -> usize {
        (self.heaps.end - self.heaps.start) as usize
    }
}

impl Window {
    /// A window that goes on from `table`, whose scheme this is. None if the table is too short.
    pub(super) fn open(scheme: Scheme, table: &Values, vectors: Vectors) -> Option<Self> {
        let depth = scheme.memory().next_power_of_two().max(MARGIN);
        let trail = Trail::new(scheme, table.len() as u64, vectors);
        let mut window = Self { trail, witnesses: Witnesses::none(vectors), latest: Vec::new() };
        window.look_as_deep_as(depth, table).then_some(window)
    }

    /// Chooses witnesses for this depth, unless it is more than the window can have.
    fn look_as_deep_as(&mut self, depth: usize, table: &Values) -> bool {
        if depth > DEEPEST || depth as u64 * HEAPS_PER_DEPTH > self.len() {
            return false;
        }
        let (scheme, end) = (&self.trail.scheme, self.len());
        let last_symbols = |count: usize| -> Vec<u8> {
            self.values(table, end - count as u64..end).into_iter().map(|value| scheme.symbol(value)).collect()
        };
        let (opening, sample) = (self.values(table, 0..depth as u64 + 1), last_symbols(BLOCK.min(end as usize / 2)));
        (self.witnesses, self.latest) =
            (Witnesses::new(scheme, &opening, &sample, self.trail.vectors), last_symbols(depth + scheme.most_taken));
        true
    }

    /// How many heaps have a value, counting the table's.
    pub(super) fn len(&self) -> u64 {
        self.trail.heaps.end
    }

    /// How many heaps before it a heap's value and its witnesses depend on.
    fn history(&self) -> usize {
        self.latest.len()
    }

    /// What a heap is charged, in steps of about a nanosecond.
    pub(super) fn work(&self) -> u64 {
        (self.trail.scheme.common_options.len() + self.trail.scheme.bound).div_ceil(10) as u64
    }

    /// Goes on until there are `len` heaps. False if it stops short, at a heap that no window can settle.
    pub(super) fn extend(&mut self, table: &Values, len: u64) -> bool {
        // Inside the pool, handing out work needs no thread to be woken.
        while rayon::scope(|_| self.draft_and_check(len)).is_none() {
            if !self.look_as_deep_as(2 * self.witnesses.depth(), table) {
                return false;
            }
        }
        true
    }

    /// None at the first page that fails its check.
    fn draft_and_check(&mut self, len: u64) -> Option<()> {
        let (history, mut page, mut next) = (self.history(), Draft::default(), Draft::default());
        self.draft(&mut page, &self.latest, self.len()..len);
        while !page.heaps.is_empty() {
            let (count, latest) = (page.count(), &page.symbols[page.count()..][..history]);
            let ((), largest) = rayon::join(
                || self.draft(&mut next, latest, page.heaps.end..len),
                || self.witnesses.check(&self.trail.scheme, (&page.symbols, history), page.heaps.start, count),
            );
            self.trail.record(&self.latest, count, largest?);
            self.latest.copy_from_slice(latest);
            std::mem::swap(&mut page, &mut next);
        }
        Some(())
    }

    /// Drafts those of `heaps` that lie in the page of the first, which follows the symbols `latest`.
    fn draft(&self, draft: &mut Draft, latest: &[u8], heaps: Range<u64>) {
        draft.heaps = heaps.start..heaps.end.clamp(heaps.start, self.trail.page_end(heaps.start));
        let (known, count) = (latest.len(), draft.count());
        draft.symbols.resize(known + count.next_multiple_of(BLOCK), 0);
        draft.symbols[..known].copy_from_slice(latest);
        self.trail.draft(&mut draft.symbols[..known + count.next_multiple_of(GROUP)], known);
    }

    /// Shows the values of `heaps`, which follow the table.
    pub(super) fn visit(&self, heaps: Range<u64>, mut visit: impl FnMut(u8)) {
        self.trail.visit(heaps, |_, value| visit(value));
    }

    /// The value of one such heap.
    #[cold]
    pub(super) fn value(&self, heap: u64) -> u8 {
        let mut found = 0;
        self.visit(heap..heap + 1, |value| found = value);
        found
    }

    fn values(&self, table: &Values, heaps: Range<u64>) -> Vec<u8> {
        let first = self.trail.heaps.start;
        let mut values: Vec<u8> =
            (heaps.start..heaps.end.min(first)).map(|heap| table.at(heap as usize) as u8).collect();
        self.visit(heaps.start.max(first)..heaps.end, |value| values.push(value));
        values
    }

    /// The largest value among `heaps` that follow the table, and the first heap that has it.
    pub(super) fn largest(&self, heaps: Range<u64>) -> Option<(u64, u64)> {
        self.trail.largest(heaps).map(|(value, heap)| (value.into(), heap))
    }

    /// Forgets all but `len` heaps, which are more than the table's. False if they are too few to go on from.
    pub(super) fn cut(&mut self, table: &Values, len: u64) -> bool {
        self.trail.cut(len);
        self.look_as_deep_as(self.witnesses.depth(), table)
    }
}
