//! The work that goes heap by heap.
//!
//! A heap's value is the least that no option has. Three sources settle that, in order of cost:
//!
//! ```text
//! ceiling = the least common value that no option has     (exact; see `common`)
//! for each value below the ceiling that the sieve has not marked:
//!     if a scan finds no option with it, it is the heap's value
//! otherwise the ceiling is
//! ```
//!
//! That is exact while these hold:
//!
//! - Every mark of the sieve stands for a real option, or for a value that `common` decides. A missing
//!   mark costs only a scan, so evidence from an older, shorter table is as sound as any.
//! - `rare_heaps` lists every rare heap so far, those found within the epoch included.
//! - Every value so far is below `value_bound`, a power of 2, and so every XOR of values is too. A
//!   heap that is worth the bound itself ends the epoch.
//!
//! Without the sieve it only drafts: it takes every rare value for present, and leaves the proof to the audit.

use super::Moves;
use super::common::CommonOptions;
use super::rare_splits::Gathered;
use super::sieve::{BLOCK, Sifted};
use super::sliced_scan::SlicedScan;
use super::sparse_space::{Census, MOST_WORDS, SparseSpace, beats_a_scan};
use crate::grundy::Cell;
use crate::grundy::vector::{LANES, Vectors};

/// What the distant heaps say of one block.
type Distantly<'a> = (Option<&'a [Sifted]>, &'a [Gathered]);

pub(super) struct Near {
    first: usize,
    value_bound: usize,
    space: Option<SparseSpace>,
    rare_heaps: Vec<usize>,
    common: Option<CommonOptions>,
    sliced: Option<SlicedScan>,
    vectors: Vectors,
}

impl Near {
    pub(super) fn new(
        first: usize,
        census: &Census,
        common: Option<CommonOptions>,
        sliced: Option<SlicedScan>,
        vectors: Vectors,
    ) -> Self {
        let (value_bound, space, rare_heaps) = (census.value_bound(), census.space(), census.rare_heaps().to_vec());
        Self { first, value_bound, space, rare_heaps, common, sliced, vectors }
    }

    pub(super) fn vectors(&self) -> Vectors {
        self.vectors
    }

    /// Extends `cells` to `len`, within one block. A value that is too large is returned instead of stored.
    pub(super) fn extend<C: Cell>(
        &mut self,
        cells: &mut Vec<C>,
        len: usize,
        evidence: Distantly,
        moves: &Moves,
    ) -> Option<usize> {
        self.vectors.run(
            #[inline(always)]
            || match self.common.as_ref().map(CommonOptions::words) {
                Some(2) => self.extend_with::<C, 2>(cells, len, evidence, moves),
                Some(MOST_WORDS) => self.extend_with::<C, MOST_WORDS>(cells, len, evidence, moves),
                _ => self.extend_with::<C, 1>(cells, len, evidence, moves),
            },
        )
    }

    #[inline(always)]
    fn extend_with<C: Cell, const W: usize>(
        &mut self,
        cells: &mut Vec<C>,
        len: usize,
        (sifted, gathered): Distantly,
        moves: &Moves,
    ) -> Option<usize> {
        for heap in cells.len()..len {
            let place = (heap - self.first) % BLOCK;
            // A closure here might not be inlined, and so not compiled for the instruction set.
            let mut absent = None;
            if let Some(common) = &mut self.common {
                if place.is_multiple_of(LANES) {
                    common.begin_group(cells, gathered.get(place / LANES));
                }
                absent = common.least_absent::<C, W>(cells, place % LANES, moves);
            }
            let ceiling = absent.unwrap_or(usize::MAX).min(self.value_bound);
            let lower = match sifted {
                Some(sifted) => self.first_absent_in_doubt(cells, ceiling, place, sifted, moves),
                None if absent.is_none() => self.first_absent_ungathered(cells, moves),
                None => None,
            };
            let value = lower.unwrap_or(ceiling);
            if value == self.value_bound {
                return Some(value);
            }
            if Some(value) != absent {
                self.note_if_rare(heap, value, moves);
            }
            cells.push(C::narrow(value));
        }
        None
    }

    /// The least value below `ceiling` that no option of the heap after `cells` has, given that
    /// those that are decided elsewhere are all present.
    #[inline(always)]
    fn first_absent_in_doubt<C: Cell>(
        &mut self,
        cells: &[C],
        ceiling: usize,
        place: usize,
        sifted: &[Sifted],
        moves: &Moves,
    ) -> Option<usize> {
        for group in 0..=ceiling / 64 {
            let mut known = sifted.get(group).map_or(0, |sifted| sifted.of_heap(place, ceiling - 64 * group));
            while known != u64::MAX {
                let value = 64 * group + known.trailing_ones() as usize;
                if value >= ceiling {
                    return None;
                }
                if !self.has_option(cells, value, moves) {
                    return Some(value);
                }
                known |= known + 1;
            }
        }
        None
    }

    /// The least common value that no option of the heap after `cells` has, given that all the gathered ones are present.
    #[cold]
    fn first_absent_ungathered<C: Cell>(&mut self, cells: &[C], moves: &Moves) -> Option<usize> {
        let (space, gathered) = (self.space?, self.common.as_ref()?.symbol_bound());
        let ungathered = |&value: &usize| space.is_common(cells.len(), value) && space.symbol(value) >= gathered;
        (gathered..self.value_bound).filter(ungathered).find(|&value| !self.has_option(cells, value, moves))
    }

    /// Whether the heap after `cells` has an option worth `value`.
    #[inline(never)]
    fn has_option<C: Cell>(&mut self, cells: &[C], value: usize, moves: &Moves) -> bool {
        let heap = cells.len();
        if moves.shrinks_to(cells, value) {
            return true;
        }
        let totals = moves.splitting.iter().map(|amount| heap - amount);
        if self.space.is_some_and(|space| space.is_common(heap, value)) && beats_a_scan(&self.rare_heaps, heap) {
            return totals.into_iter().any(|total| {
                let mut parts = self.rare_heaps.iter().take_while(|&&rare| rare < total);
                parts.any(|&rare| (cells[rare] ^ cells[total - rare]).index() == value)
            });
        }
        // Only a split into equal parts is worth 0 without being a move.
        if let Some(sliced) = self.sliced.as_mut().filter(|_| value > 0 || !moves.parts_differ) {
            return sliced.has_split(cells, value, moves, self.vectors);
        }
        moves.splits_to(cells, value, self.vectors)
    }

    #[inline(never)]
    fn note_if_rare(&mut self, heap: usize, value: usize, moves: &Moves) {
        if self.space.is_some_and(|space| !space.is_common(heap, value)) {
            self.rare_heaps.push(heap);
            if let Some(common) = &mut self.common {
                common.add_rare_heap(heap, value, moves);
            }
        }
    }
}
