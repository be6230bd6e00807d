//! A stretch of heaps in a game with no useful sparse space, on a processor with a [`SumFilter`].
//!
//! A heap's values are taken a page at a time, until one has a *hole*: a value that no split is worth.
//! The splits whose parts are both older than a block do not depend on it, so each heap of the block finds
//! their holes on any thread. Then, heap by heap, the first hole that the few other options leave is the value.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{FIRST_PLANNED_HEAP, Moves, in_pool_if, threads_pay_from};
use crate::grundy::Cell;
use crate::grundy::vector::{PAGE, SumFilter, Vectors, strike_all};

/// Where values are smaller than this on average, the sieve is quicker: on one thread, and on several.
const LEAST_MEAN: [usize; 2] = [160, 110];

/// A longer block has more holes filled from within, and one thread then searches the next page alone.
const SHARED_BLOCK: usize = 128;
const LONE_BLOCK: usize = 16;

/// How many samples of a heap's splits are taken, and how many neighbouring splits make one.
const SAMPLES: usize = 32;
const SAMPLE: usize = 32;

/// Ascending, and all on one page.
type Holes = SmallVec<[usize; MOST_HOLES]>;
const MOST_HOLES: usize = 4;

pub(super) struct DenseEpoch {
    heaps: Range<usize>,
    value_bound: usize,
    /// The table as the filter reads it, and the same with heap n at n places from the end.
    forwards: [Vec<u8>; 2],
    backwards: [Vec<u8>; 2],
    filter: SumFilter,
    vectors: Vectors,
}

impl DenseEpoch {
    /// For `heaps`, the first of which follows `cells`. None if the processor has no filter, or the values do not suit it.
    pub(super) fn plan<C: Cell>(
        cells: &[C],
        heaps: Range<usize>,
        value_bound: usize,
        vectors: Vectors,
    ) -> Option<Self> {
        let recent = &cells[cells.len() - FIRST_PLANNED_HEAP..];
        let mean = recent.iter().map(|cell| cell.index()).sum::<usize>() / recent.len();
        let suits =
            mean >= LEAST_MEAN[usize::from(threads_pay_from(cells.len()))] && value_bound <= SumFilter::VALUE_BOUND;
        let filter = vectors.sum_filter().filter(|_| suits)?;
        let backwards = [(); 2].map(|()| vec![0; heaps.end]);
        Some(Self { heaps, value_bound, forwards: Default::default(), backwards, filter, vectors })
    }

    pub(super) fn has(&self, heap: usize) -> bool {
        self.heaps.contains(&heap)
    }

    /// Extends `cells` to `len`, or to the epoch's end. A value too large for the plan ends the
    /// epoch, and is returned instead of stored.
    pub(super) fn extend<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let (len, shared) = (len.min(self.heaps.end), threads_pay_from(cells.len()));
        let block = if shared { SHARED_BLOCK } else { LONE_BLOCK };
        in_pool_if(shared, || {
            let mut ends = (cells.len()..len).step_by(block).map(|first| len.min(first + block));
            ends.find_map(|end| self.extend_block(cells, end, moves, shared))
        })
    }

    fn extend_block<C: Cell>(&mut self, cells: &mut Vec<C>, end: usize, moves: &Moves, shared: bool) -> Option<usize> {
        let first = cells.len();
        for (heap, cell) in cells.iter().enumerate().skip(self.forwards[0].len()) {
            for (plane, byte) in SumFilter::bytes(cell.index()).into_iter().enumerate() {
                self.forwards[plane].push(byte);
                self.backwards[plane][self.heaps.end - 1 - heap] = byte;
            }
        }
        let first_holes = |heap| self.holes(heap, 0, cells, moves);
        let found: Vec<Holes> = match shared {
            true => (first..end).into_par_iter().with_max_len(2).map(first_holes).collect(),
            false => (first..end).map(first_holes).collect(),
        };
        for (heap, mut holes) in (first..).zip(found) {
            let is_filled = |value: usize| {
                let has_split =
                    |total| self.vectors.has_split(cells, total, 1..old_parts(total, first, moves).start, value);
                moves.shrinks_to(cells, value) || moves.splitting.iter().any(|amount| has_split(heap - amount))
            };
            let value = loop {
                match holes.iter().copied().find(|&hole| !is_filled(hole)) {
                    Some(value) => break value,
                    None => holes = self.holes(heap, holes[holes.len() - 1] + 1, &cells[..first], moves),
                }
            };
            if value == self.value_bound {
                return Some(value);
            }
            cells.push(C::narrow(value));
        }
        None
    }

    /// The first holes from `least` on that the splits of `heap` into two of `cells` leave. There is at least one.
    fn holes<C: Cell>(&self, heap: usize, least: usize, cells: &[C], moves: &Moves) -> Holes {
        let mut unseen = vec![u8::MAX; self.value_bound.max(PAGE)];
        let totals = moves.splitting.iter().map(|amount| heap - amount);
        // The filter takes whole steps.
        let filtered = |total| {
            let parts = old_parts(total, cells.len(), moves);
            parts.start + parts.len() % SumFilter::STEP..parts.end
        };
        for total in totals.clone() {
            let (all, parts) = (old_parts(total, cells.len(), moves), filtered(total));
            (all.start..parts.start).for_each(|part| strike_all([cells[part] ^ cells[total - part]], &mut unseen));
            // While most sums are new, it is quicker to mark each than to filter them. Splits that lie
            // far apart have the most different sums.
            let samples = SAMPLES.div_ceil(moves.splitting.len());
            let sampled = parts.clone().step_by((parts.len() / SAMPLE / samples).max(1) * SAMPLE);
            self.vectors.run(
                #[inline(always)]
                || {
                    for part in sampled {
                        let (smaller, larger) =
                            (&cells[part..][..SAMPLE], &cells[total + 1 - part - SAMPLE..][..SAMPLE]);
                        let mut sums = [C::default(); SAMPLE];
                        (0..SAMPLE).for_each(|at| sums[at] = smaller[at] ^ larger[SAMPLE - 1 - at]);
                        strike_all(sums, &mut unseen);
                    }
                },
            );
        }
        for (page, unseen) in unseen.as_chunks_mut::<PAGE>().0.iter_mut().enumerate().skip(least / PAGE) {
            for total in totals.clone() {
                let parts = filtered(total);
                let larger = self.heaps.end - 1 - (total - parts.start);
                let larger = self.backwards.each_ref().map(|plane| &plane[larger..][..parts.len()]);
                self.filter.strike_out(
                    self.forwards.each_ref().map(|plane| &plane[parts.clone()]),
                    larger,
                    page,
                    unseen,
                );
            }
            let stretches = (page * PAGE..).step_by(16).zip(unseen.as_chunks::<16>().0);
            let open =
                stretches.filter(|(_, bytes)| **bytes != [0; 16]).flat_map(|(first, bytes)| (first..).zip(bytes));
            let values = open.filter(|&(value, &byte)| byte != 0 && value >= least).map(|(value, _)| value);
            let holes: Holes = values.take(MOST_HOLES).collect();
            if !holes.is_empty() {
                return holes;
            }
        }
        Holes::from_slice(&[self.value_bound])
    }
}

/// The smaller parts of the splits of `total` whose larger part is below heap `first`.
fn old_parts(total: usize, first: usize, moves: &Moves) -> Range<usize> {
    let end = moves.smaller_parts_end(total);
    (total + 1).saturating_sub(first).max(1).min(end)..end
}
