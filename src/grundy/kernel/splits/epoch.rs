//! A stretch of heaps that is computed under one plan, block by block.
//!
//! While rare heaps still turn up, the [sieve](super::sieve) goes ahead of each block, and each heap is settled in turn.
//! Once they have stopped, heaps are *drafted* as if all were common, and an [audit](super::audit) follows each batch. By
//! induction the heaps before the first that fails are exact. That one is computed plainly, and ends the epoch.
//!
//! The sieve, and the splits with a [distant](super::distant) rare heap, need only heaps that lie well back. Where
//! there is enough such work, other threads do it for the next block while this one is settled.

use std::ops::Range;

use rayon::prelude::*;

use super::audit::{Audit, BATCH, FIRST_AUDITED};
use super::common::CommonOptions;
use super::distant::Distant;
use super::near::Near;
use super::rare_splits::Gathered;
use super::sieve::{BLOCK, Sieve, Sifted, shares};
use super::sliced_scan::SlicedScan;
use super::sparse_space::{Census, SYMBOL_VALUES, SparseSpace};
use super::{Moves, in_pool_if, threads_pay_from};
use crate::grundy::Cell;
use crate::grundy::vector::{SYMBOL_PAGE, Vectors};

/// Where the sieve has only rare values to find, it splits off parts up to this size.
const SPARSE_REACH: usize = 1 << 16;

/// In a sparse space, threads pay only with this many rare heaps.
const FEWEST_SHARED_RARE_HEAPS: usize = 400;

/// What the sieve takes a scan to cost, in rough processor cycles, on one thread and on several. They are tuned, not measured.
const SCANNED_BYTE_COST: [f32; 2] = [0.035, 0.014];
const SLICED_SPLIT_COST: [f32; 2] = [0.12, 0.2];

pub(super) struct Epoch {
    heaps: Range<usize>,
    shared: bool,
    evidence: Evidence,
    distant: Option<Distant>,
    near: Near,
}

/// What shows that a heap has the values which its splits with a rare heap do not decide.
enum Evidence {
    /// What is sifted is for the current block, and with threads for the next.
    Before(Sieve, [Vec<Sifted>; 2]),
    After(Audit, SparseSpace),
}

impl Epoch {
    /// For `heaps`, the first of which follows `cells`. It takes over what it can from the epoch that has `ended`.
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
            (symbols_worth_gathering(&recent_shares), if shared { Distant::NEAREST } else { usize::MAX });
        let (common, distant) = sparse
            .map(|space| CommonOptions::new(cells, moves, (space, rare_heaps), symbol_bound, delegated, vectors))
            .unzip();
        let sliced = (!census.is_sparse()).then(|| SlicedScan::new(first, heaps.end, value_bound, moves)).flatten();

        let ended = ended.map(|epoch| epoch.evidence);
        let evidence = if let Some(space) = sparse.filter(|_| first >= FIRST_AUDITED && census.is_quiet()) {
            let mut audit = if let Some(Evidence::After(audit, _)) = ended { audit } else { Audit::default() };
            audit.plan(cells, moves, &recent_shares);
            Evidence::After(audit, space)
        } else {
            let mut sieve = if let Some(Evidence::Before(sieve, _)) = ended { sieve } else { Sieve::default() };
            let decided = |value| common.as_ref().map_or(0, |common| common.decided_lanes(first, value));
            let (costs, bytes) =
                if sliced.is_some() { (SLICED_SPLIT_COST, 1) } else { (SCANNED_BYTE_COST, size_of::<C>()) };
            let split_cost = costs[usize::from(shared)] * bytes as f32;
            sieve.plan(cells, moves, heaps.clone(), (reach, split_cost), &recent_shares, decided);
            let sifted = [true, shared].map(|used| vec![Sifted::NOTHING; if used { sieve.groups() } else { 0 }]);
            Evidence::Before(sieve, sifted)
        };
        let (distant, near) =
            (distant.filter(|_| shared).map(Distant::new), Near::new(first, census, common, sliced, vectors));
        Self { heaps, shared, evidence, distant, near }
    }

    pub(super) fn has(&self, heap: usize) -> bool {
        self.heaps.contains(&heap)
    }

    /// Extends `cells` to `len`, or to the epoch's end. A value that the plan did not foresee ends the
    /// epoch, and is returned instead of stored.
    pub(super) fn extend<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let len = len.min(self.heaps.end);
        in_pool_if(self.shared, || {
            let mut ends = (cells.len()..len).step_by(BATCH).map(|first| len.min(first + BATCH));
            ends.find_map(|end| self.extend_batch(cells, end, moves))
        })
    }

    fn extend_batch<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let (first, mut too_large) = (cells.len(), None);
        while cells.len() < len && too_large.is_none() {
            too_large = self.extend_block(cells, len, moves);
        }
        let Evidence::After(audit, space) = &mut self.evidence else { return too_large };
        let wrong = audit.first_wrong(cells, first, (*space, moves), self.near.vectors());
        cells.truncate(wrong.or(too_large.map(|_| cells.len()))?);
        Some(moves.plain_value(cells))
    }

    fn extend_block<C: Cell>(&mut self, cells: &mut Vec<C>, len: usize, moves: &Moves) -> Option<usize> {
        let Self { heaps, shared, evidence, near, distant } = self;
        let first = cells.len() - (cells.len() - heaps.start) % BLOCK;
        let (len, vectors) = (len.min(first + BLOCK), near.vectors());
        let mut settle = |cells: &mut Vec<C>, sifted: Option<&[Sifted]>| {
            let mut with =
                |cells: &mut Vec<C>, gathered: &[Gathered]| near.extend(cells, len, (sifted, gathered), moves);
            match distant {
                Some(distant) => distant.beside(cells, first, heaps, with),
                None => with(cells, &[]),
            }
        };
        let Evidence::Before(sieve, [sifted, next]) = evidence else { return settle(cells, None) };
        if cells.len() > first {
            return settle(cells, Some(sifted));
        }
        if !*shared {
            sieve.absorb(sieve.gained(cells));
            sifted.iter_mut().enumerate().for_each(|(group, sifted)| sieve.sift(first, group, moves, sifted, vectors));
            return settle(cells, Some(sifted));
        }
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
        rayon::join(|| settle(cells, Some(sifted)), || sift(sieve, &gained, first + BLOCK, next)).0
    }
}

/// A common value that is not gathered takes a search of the rare heaps, which costs as much as
/// gathering a page of symbols for a hundred heaps.
fn symbols_worth_gathering(shares: &[f32]) -> usize {
    let suffices = |symbols: &usize| shares.iter().skip(2 * symbols).sum::<f32>() < 0.01;
    (SYMBOL_PAGE..SYMBOL_VALUES / 2).step_by(SYMBOL_PAGE).find(suffices).unwrap_or(SYMBOL_VALUES / 2)
}
