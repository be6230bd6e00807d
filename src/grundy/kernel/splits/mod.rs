//! For games whose moves take a bounded amount and leave at most two piles: octal codes, and
//! Grundy's game.
//!
//! A heap has as many splits as counters, but its value is settled by far fewer:
//!
//! - [`sparse_space`] sorts values into rare and common, so that a common value can come only from
//!   the few splits with a rare heap. [`common`] gathers those for 64 heaps at once.
//! - [`sieve`] shows, for 1,024 heaps at once, that most other values occur among the options.
//! - A vector scan of the splits decides each value that is still in doubt.
//!
//! Once rare heaps have stopped turning up, an [`audit`] of whole batches takes the place of the last two.
//!
//! Where no sparse space helps, every value is sifted, and the scans go by [`sliced_scan`]. Once such
//! values are in the hundreds, AVX2 does better by filtering every split: see [`dense`].
//!
//! Statistics of the table steer all this, and are renewed for each [`epoch`]. They decide only
//! how fast a value is found, never what it is.

mod audit;
mod common;
mod dense;
mod distant;
mod epoch;
mod near;
mod parts;
mod rare_splits;
mod sieve;
mod sliced_scan;
mod sparse_space;

use dense::DenseEpoch;
use epoch::Epoch;
use sieve::BLOCK;
use sparse_space::Census;
pub(in crate::grundy) use sparse_space::SparseSpace;

use super::Kernel;
use crate::error::Result;
use crate::grundy::vector::Vectors;
use crate::grundy::window::Scheme;
use crate::grundy::{Cell, Values, with_cells};
use crate::job::Job;
use crate::rules::Code;

/// Smaller heaps are computed plainly. It exceeds every amount that a code can name.
const FIRST_PLANNED_HEAP: usize = 1_024;

const LONGEST_EPOCH: usize = 1 << 19;

/// Whether there are other threads, and the table is long enough for them to pay.
fn threads_pay_from(heap: usize) -> bool {
    heap >= 1 << 14 && rayon::current_num_threads() > 1
}

/// Inside the pool, handing out work needs no thread to be woken.
fn in_pool_if<T: Send>(shared: bool, work: impl FnOnce() -> T + Send) -> T {
    if shared { rayon::scope(|_| work()) } else { work() }
}

/// The amounts that may be taken, ascending, by the number of piles that they leave.
pub(super) struct Moves {
    clearing: Vec<usize>,
    shrinking: Vec<usize>,
    splitting: Vec<usize>,
    parts_differ: bool,
}

impl Moves {
    pub(super) fn of(code: &Code) -> Self {
        let amounts = |parts| code.amounts_leaving(parts).map(|amount| amount as usize).collect();
        Self { clearing: amounts(0), shrinking: amounts(1), splitting: amounts(2), parts_differ: false }
    }

    pub(super) fn unequal_splits() -> Self {
        Self { clearing: Vec::new(), shrinking: Vec::new(), splitting: vec![0], parts_differ: true }
    }

    fn largest_splitting_amount(&self) -> usize {
        self.splitting[self.splitting.len() - 1]
    }

    /// The sizes of a split's smaller part run from 1 to just below this.
    fn smaller_parts_end(&self, total: usize) -> usize {
        (total + usize::from(!self.parts_differ)).div_ceil(2)
    }

    /// Whether the heap after `cells` can leave one pile that is worth `value`.
    #[inline]
    fn shrinks_to<C: Cell>(&self, cells: &[C], value: usize) -> bool {
        self.shrinking.iter().any(|amount| cells[cells.len() - amount].index() == value)
    }

    /// Whether it can leave two that are, by a scan.
    fn splits_to<C: Cell>(&self, cells: &[C], value: usize, vectors: Vectors) -> bool {
        let heap = cells.len();
        // The amounts take turns, because one of them may have no such split at all.
        let mut parts = 1..1 + 4 * BLOCK;
        while parts.start <= heap / 2 {
            let scan = |total| {
                let parts = parts.start..parts.end.min(self.smaller_parts_end(total));
                vectors.has_split(cells, total, parts, value)
            };
            if self.splitting.iter().map(|amount| heap - amount).any(scan) {
                return true;
            }
            parts = parts.end..parts.end + 4 * parts.len();
        }
        false
    }

    /// The value of the heap after `cells`, from every one of its options.
    fn plain_value<C: Cell>(&self, cells: &[C]) -> usize {
        let heap = cells.len();
        let largest = cells.iter().copied().max().unwrap_or_default().index();
        let mut seen = vec![false; (largest + 1).next_power_of_two() + 1];
        seen[0] = self.clearing.contains(&heap);
        for amount in self.shrinking.iter().filter(|&&amount| amount < heap) {
            seen[cells[heap - amount].index()] = true;
        }
        for total in self.splitting.iter().filter(|&&amount| amount + 2 <= heap).map(|amount| heap - amount) {
            for (&smaller, &larger) in cells[1..self.smaller_parts_end(total)].iter().zip(cells[..total].iter().rev()) {
                seen[(smaller ^ larger).index()] = true;
            }
        }
        seen.iter().take_while(|&&seen| seen).count()
    }
}

enum Plan {
    Sifting(Box<Epoch>),
    Dense(DenseEpoch),
}

impl Plan {
    fn has(&self, heap: usize) -> bool {
        match self {
            Self::Sifting(epoch) => epoch.has(heap),
            Self::Dense(epoch) => epoch.has(heap),
        }
    }
}

pub(super) struct Splits {
    moves: Moves,
    census: Census,
    plan: Option<Plan>,
    vectors: Vectors,
}

impl Splits {
    pub(super) fn new(moves: Moves, vectors: Vectors) -> Self {
        Self { moves, census: Census::default(), plan: None, vectors }
    }

    fn plan_after<C: Cell>(&mut self, cells: &[C], ended: Option<Plan>) -> Plan {
        self.census.update(cells, &self.moves);
        let (first, census) = (cells.len(), &self.census);
        let heaps = first..first + (first / 4).next_multiple_of(BLOCK).min(LONGEST_EPOCH);
        if !census.is_sparse()
            && let Some(dense) = DenseEpoch::plan(cells, heaps.clone(), census.value_bound(), self.vectors)
        {
            return Plan::Dense(dense);
        }
        let ended = if let Some(Plan::Sifting(epoch)) = ended { Some(*epoch) } else { None };
        Plan::Sifting(Box::new(Epoch::plan(cells, heaps, &self.moves, census, ended, self.vectors)))
    }
}

impl Kernel for Splits {
    fn extend(&mut self, values: &mut Values, len: usize, _: &Job) -> Result<()> {
        while values.len() < len.min(FIRST_PLANNED_HEAP) {
            values.push(with_cells!(&*values, |cells| self.moves.plain_value(cells)));
        }
        while values.len() < len {
            let mut plan = match self.plan.take() {
                Some(plan) if plan.has(values.len()) => plan,
                ended => with_cells!(&*values, |cells| self.plan_after(cells, ended)),
            };
            let unforeseen = with_cells!(&mut *values, |cells| match &mut plan {
                Plan::Sifting(epoch) => epoch.extend(cells, len, &self.moves),
                Plan::Dense(epoch) => epoch.extend(cells, len, &self.moves),
            });
            match unforeseen {
                Some(value) => values.push(value),
                None => self.plan = Some(plan),
            }
        }
        Ok(())
    }

    fn work(&mut self, values: &Values, heaps: u64) -> u64 {
        let every_split = self.moves.splitting.len() * values.len() / 5;
        if values.len() > FIRST_PLANNED_HEAP {
            with_cells!(values, |cells| self.census.update(cells, &self.moves));
        }
        let splits = if self.census.is_sparse() { self.census.rare_heaps().len() / 2 } else { every_split };
        heaps * (40 + splits) as u64
    }

    fn limit(&self) -> u64 {
        4_000_000_000
    }

    fn may_have_a_scheme(&self) -> bool {
        // Grundy's game has too many rare heaps.
        !self.moves.parts_differ
    }

    fn scheme(&mut self, values: &Values) -> Option<Scheme> {
        let Values::Bytes(cells) = values else { return None };
        self.census.update(cells, &self.moves);
        let division = (self.census.space()?, self.census.rare_heaps());
        Scheme::of(cells, division, &self.moves.shrinking, &self.moves.splitting)
    }
}
