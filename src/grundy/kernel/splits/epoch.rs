//! A stretch of heaps that is computed under one plan, block by block.
//!
//! The sieve, and the splits with a large rare heap, need only heaps that lie well back. Where
//! there is enough such work, other threads do it for the next block while this one is settled.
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
//! - `Near::rare_heaps` lists every rare heap so far, those found within the epoch included.
//! - Every value so far is below `value_bound`, a power of 2, and so every XOR of values is too. A
//!   heap that is worth the bound itself ends the epoch.

use std::ops::Range;

use rayon::prelude::*;

use super::common::{CommonOptions, Symbols};
use super::sieve::{BLOCK, Sieve, Sifted, shares};
use super::sliced_scan::SlicedScan;
use super::sparse_space::{Census, SYMBOL_VALUES, SparseSpace, beats_a_scan};
use super::{Moves, in_pool_if, threads_pay_from};
use crate::grundy::Cell;
use crate::grundy::kernel::lookback::{Gathered, Lookback, MOST_WORDS, before_gathering};
use crate::grundy::vector::{LANES, SYMBOL_GROUP, Vectors};

/// Where the sieve has only rare values to find, it splits off parts up to this size.
const SPARSE_REACH: usize = 1 << 16;

/// In a sparse space, threads pay only with this many rare heaps.
const FEWEST_SHARED_RARE_HEAPS: usize = 400;

/// What the sieve takes a scan to cost, in rough processor cycles, on one thread and on several. They are tuned, not measured.
const SCANNED_BYTE_COST: [f32; 2] = [0.035, 0.014];
const SLICED_SPLIT_COST: [f32; 2] = [0.12, 0.2];

pub(super) struct Epoch {
    heaps: Range<usize>,
    sieve: Sieve,
    /// For the current block, and with threads for the next.
    sifted: Vec<Sifted>,
    next_sifted: Option<Vec<Sifted>>,
    distant: Option<Distant>,
    near: Near,
}

/// The splits with a rare heap so large that they can be gathered a block ahead.
struct Distant {
    lookback: Lookback,
    symbols: Symbols,
    symbol_bound: usize,
    /// For the current block, and the next.
    gathered: [Vec<Gathered>; 2],
}

/// What the distant heaps say of one block.
type Evidence<'a> = (&'a [Sifted], &'a [Gathered]);

/// The work that goes heap by heap.
struct Near {
    first: usize,
    value_bound: usize,
    space: Option<SparseSpace>,
    rare_heaps: Vec<usize>,
    common: Option<CommonOptions>,
    sliced: Option<SlicedScan>,
    vectors: Vectors,
}

impl Epoch {
    /// For `heaps`, the first of which follows `cells`. It reuses the memory of the epoch that has `ended`.
    pub(super) fn plan<C: Cell>(
        cells: &[C],
        heaps: Range<usize>,
        moves: &Moves,
        census: &Census,
        ended: Option<Self>,
        vectors: Vectors,
    ) -> Self {
        let (first, value_bound, rare_heaps) = (cells.len(), census.value_bound(), census.rare_heaps());
        let sparse = census.space().filter(|_| value_bound <= SYMBOL_VALUES);
        let reach = if sparse.is_some() { SPARSE_REACH.min(first / 2 - 1) } else { heaps.end };
        let recent_shares = shares(&cells[first.saturating_sub(reach)..], value_bound);
        let shared = threads_pay_from(first) && (sparse.is_none() || rare_heaps.len() >= FEWEST_SHARED_RARE_HEAPS);
        let (symbol_bound, delegated) =
            (symbols_worth_gathering(&recent_shares), if shared { 2 * BLOCK } else { usize::MAX });
        let (common, lookback) = sparse
            .map(|space| {
                CommonOptions::new(cells, moves, (space, rare_heaps), symbol_bound, heaps.clone(), delegated, vectors)
            })
            .unzip();
        let distant = lookback.zip(common.as_ref()).filter(|_| shared).map(|(lookback, common)| {
            let gathered = [(); 2].map(|()| vec![before_gathering(symbol_bound); BLOCK / LANES]);
            Distant { lookback, symbols: common.symbols().clone(), symbol_bound, gathered }
        });

        let mut sieve = ended.map(|epoch| epoch.sieve).unwrap_or_default();
        let decided = |heap, value| common.as_ref().is_some_and(|common| common.decides(heap, value));
        let sliced = (!census.is_sparse()).then(|| SlicedScan::new(first, heaps.end, value_bound, moves)).flatten();
        let (costs, bytes) =
            if sliced.is_some() { (SLICED_SPLIT_COST, 1) } else { (SCANNED_BYTE_COST, size_of::<C>()) };
        let split_cost = costs[usize::from(shared)] * bytes as f32;
        sieve.plan(cells, moves, heaps.clone(), (reach, split_cost), &recent_shares, decided);
        let sifted = vec![Sifted::NOTHING; sieve.groups()];
        Self {
            heaps,
            sieve,
            next_sifted: shared.then(|| sifted.clone()),
            sifted,
            distant,
            near: Near {
                first,
                value_bound,
                space: census.space(),
                rare_heaps: rare_heaps.to_vec(),
                common,
                sliced,
                vectors,
            },
        }
    }

    pub(super) fn has(&self, heap: usize) -> bool {
        self.heaps.contains(&heap)
    }

    /// Extends `cells` to `len`, or to the epoch's end. A value too large for the plan ends the
    /// epoch, and is returned instead of stored.
    pub(super) fn extend<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let (len, shared) = (len.min(self.heaps.end), self.next_sifted.is_some());
        in_pool_if(shared, || {
            while cells.len() < len {
                if let Some(unforeseen) = self.extend_block(cells, len, moves) {
                    return Some(unforeseen);
                }
            }
            None
        })
    }

    fn extend_block<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let Self { heaps, sieve, sifted, next_sifted, near, distant } = self;
        let first = cells.len() - (cells.len() - heaps.start) % BLOCK;
        let (len, vectors) = (len.min(first + BLOCK), near.vectors);
        let mut settle = |cells: &mut Vec<C>, sifted: &[Sifted]| {
            let mut with =
                |cells: &mut Vec<C>, gathered: &[Gathered]| near.extend(cells, len, (sifted, gathered), moves);
            match distant {
                Some(distant) => distant.beside(cells, first, heaps, with),
                None => with(cells, &[]),
            }
        };
        if cells.len() > first {
            return settle(cells, sifted);
        }
        let Some(next) = next_sifted else {
            sieve.absorb(sieve.gained(cells));
            sifted.iter_mut().enumerate().for_each(|(group, sifted)| sieve.sift(first, group, moves, sifted, vectors));
            return settle(cells, sifted);
        };
        let sift = |sieve: &mut Sieve, gained: &[C], first: usize, sifted: &mut [Sifted]| {
            sieve.absorb(gained);
            if heaps.contains(&first) {
                let groups = sifted.par_iter_mut().enumerate().with_max_len(1);
                groups.for_each(|(group, sifted)| sieve.sift(first, group, moves, sifted, vectors));
            }
        };
        if first == heaps.start {
            sift(sieve, sieve.gained(cells), first, next);
        }
        std::mem::swap(sifted, next);
        let gained = sieve.gained(cells).to_vec();
        rayon::join(|| settle(cells, sifted), || sift(sieve, &gained, first + BLOCK, next)).0
    }
}

/// A common value that is not gathered takes a search of the rare heaps, which costs as much as
/// gathering a group of symbols for a hundred heaps.
fn symbols_worth_gathering(shares: &[f32]) -> usize {
    let suffices = |symbols: &usize| shares.iter().skip(2 * symbols).sum::<f32>() < 0.01;
    (SYMBOL_GROUP..SYMBOL_VALUES / 2).step_by(SYMBOL_GROUP).find(suffices).unwrap_or(SYMBOL_VALUES / 2)
}

impl Distant {
    /// Has `settle` go on with the block from heap `first`, and meanwhile gathers for the next among `heaps`.
    fn beside<C: Cell, T: Send>(
        &mut self,
        cells: &mut Vec<C>,
        first: usize,
        heaps: &Range<usize>,
        settle: impl FnOnce(&mut Vec<C>, &[Gathered]) -> T + Send,
    ) -> T {
        let [current, next] = &mut self.gathered;
        if cells.len() > first {
            return settle(cells, current);
        }
        self.symbols.absorb_into(&mut self.lookback, cells);
        let gather = |first: usize, gathered: &mut [Gathered]| {
            let groups = gathered.par_iter_mut().take((heaps.end - first) / LANES).enumerate();
            groups.with_max_len(1).for_each(|(group, sets)| {
                *sets = before_gathering(self.symbol_bound);
                self.lookback.gather(first + group * LANES, |_| self.symbol_bound, sets);
            });
        };
        if first == heaps.start {
            gather(first, next);
        }
        std::mem::swap(current, next);
        rayon::join(|| settle(cells, current), || gather(first + BLOCK, next)).0
    }
}

impl Near {
    /// Like [`Epoch::extend`], within one block.
    fn extend<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, evidence: Evidence, moves: &Moves) -> Option<usize> {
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
        (sifted, gathered): Evidence,
        moves: &Moves,
    ) -> Option<usize> {
        for heap in cells.len()..len {
            let place = (heap - self.first) % BLOCK;
            let absent = self.common.as_mut().and_then(|common| {
                if place.is_multiple_of(LANES) {
                    common.begin_group(cells, gathered.get(place / LANES));
                }
                common.least_absent::<C, W>(cells, place % LANES, moves)
            });
            let ceiling = absent.unwrap_or(usize::MAX).min(self.value_bound);
            let value = self.first_absent_in_doubt(cells, ceiling, place, sifted, moves).unwrap_or(ceiling);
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

    /// Whether the heap after `cells` has an option worth `value`.
    #[inline(never)]
    fn has_option<C: Cell>(&mut self, cells: &[C], value: usize, moves: &Moves) -> bool {
        let heap = cells.len();
        if moves.shrinking.iter().any(|amount| cells[heap - amount].index() == value) {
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
        // The amounts take turns, because one of them may have no such split at all.
        let mut parts = 1..1 + 4 * BLOCK;
        while parts.start <= heap / 2 {
            let scan = |total| {
                let parts = parts.start..parts.end.min(moves.smaller_parts_end(total));
                self.vectors.has_split(cells, total, parts, value)
            };
            if totals.clone().any(scan) {
                return true;
            }
            parts = parts.end..parts.end + 4 * parts.len();
        }
        false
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
