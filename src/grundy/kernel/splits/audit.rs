//! Checks drafted heaps: each must have an option, its *witness*, for every rare value below its own.
//!
//! As in the [sieve](super::sieve), a shifted plane shows which heaps of a block have one particular witness. But here the
//! heaps' values are known, so each rare value is a task of its own, scans included, for any thread. And the
//! shifts are learnt: a heap that they miss adds one of its own witnesses, which tends to serve the heaps that
//! resemble it. That takes a third of the shifts that the sieve needs.

use std::ops::Range;

use rayon::prelude::*;

use super::parts::Parts;
use super::sieve::{BLOCK, by_share};
use super::sparse_space::{SYMBOL_VALUES, SparseSpace};
use super::{Moves, threads_pay_from};
use crate::grundy::Cell;
use crate::grundy::vector::{ROW_WORDS, Row, Vectors};

/// The most heaps that are checked at once.
pub(super) const BATCH: usize = 32 * BLOCK;

/// How far a shift looks back.
const REACH: usize = 16 * BLOCK;

/// From here on, a part within reach is the smaller one.
pub(super) const FIRST_AUDITED: usize = 2 * REACH + BLOCK;

/// An odd number of cache lines keeps the planes from competing for the same cache sets.
const PLANE_BYTES: usize = (REACH + BATCH) / 8 + 64;

/// A shift is learnt if it may be expected to save so many scans in a block.
const LEAST_SAVING: f32 = 0.1;

#[derive(Default)]
pub(super) struct Audit {
    /// By value, its shifts: bits back from a plane that would follow all the others. They hold in any epoch.
    learnt: Vec<Parts>,
    planes: Planes,
}

#[derive(Default)]
struct Planes {
    /// For each value, a bit for each heap that has it. The batch begins at bit [`REACH`].
    exactly: Vec<u8>,
    /// For each value and block of the batch, a bit for each heap that is worth more.
    above: Vec<Vec<Row>>,
    /// The values of recent heaps, the most frequent first, with their shares.
    frequent: Vec<(usize, f32)>,
    /// By value, the parts within reach that have it, as [`REACH`] less their size.
    small_parts: Vec<Vec<u16>>,
}

impl Audit {
    /// Prepares for heaps after `cells`.
    pub(super) fn plan<C: Cell>(&mut self, cells: &[C], moves: &Moves, recent_shares: &[f32]) {
        self.learnt.resize(recent_shares.len(), Parts::default());
        self.planes.frequent = by_share(recent_shares);
        self.planes.small_parts = vec![Vec::new(); recent_shares.len()];
        for (part, cell) in (1..).zip(&cells[1..=REACH - moves.largest_splitting_amount()]) {
            self.planes.small_parts[cell.index()].push(REACH as u16 - part);
        }
    }

    /// The first heap from `first` on that has no option for a rare value below its own.
    pub(super) fn first_wrong<C: Cell>(
        &mut self,
        cells: &[C],
        first: usize,
        (space, moves): (SparseSpace, &Moves),
        vectors: Vectors,
    ) -> Option<usize> {
        let planes = &mut self.planes;
        vectors.run(
            #[inline(always)]
            || planes.fill(&cells[first - REACH..]),
        );
        let batch = Batch { planes, cells, heaps: first..cells.len(), space, moves, vectors };
        let check = |(value, learnt)| batch.first_without(value, learnt);
        let learnt = &mut self.learnt[..planes.above.len()];
        match threads_pay_from(first) {
            true => learnt.par_iter_mut().enumerate().with_max_len(4).filter_map(check).min(),
            false => learnt.iter_mut().enumerate().filter_map(check).min(),
        }
    }
}

impl Planes {
    /// `cells` are a batch, and the heaps within its reach.
    #[inline(always)]
    fn fill<C: Cell>(&mut self, cells: &[C]) {
        let largest = cells.iter().copied().max().unwrap_or_default().index();
        // A plane that was ever in use stays, since a witness may lie in it.
        self.exactly.fill(0);
        self.exactly.resize(self.exactly.len().max((largest + 1) * PLANE_BYTES), 0);
        for (bit, cell) in cells.iter().enumerate() {
            self.exactly[cell.index() * PLANE_BYTES + bit / 8] |= 1 << (bit % 8);
        }
        let mut above = vec![[0; ROW_WORDS]; (cells.len() - REACH).div_ceil(BLOCK)];
        self.above.resize(largest, Vec::new());
        for (value, rows) in self.above.iter_mut().enumerate().rev() {
            let next = self.exactly[(value + 1) * PLANE_BYTES + REACH / 8..].as_chunks().0;
            above.as_flattened_mut().iter_mut().zip(next).for_each(|(word, next)| *word |= u64::from_le_bytes(*next));
            rows.clone_from(&above);
        }
    }
}

struct Batch<'a, C> {
    planes: &'a Planes,
    cells: &'a [C],
    heaps: Range<usize>,
    space: SparseSpace,
    moves: &'a Moves,
    vectors: Vectors,
}

impl<C: Cell> Batch<'_, C> {
    /// The first heap for which `value` is rare, below its own, and no option's.
    fn first_without(&self, value: usize, learnt: &mut Parts) -> Option<usize> {
        let common = self.space.common_lanes(self.heaps.start, value);
        if common == u64::MAX {
            return None;
        }
        for (first, above) in self.heaps.clone().step_by(BLOCK).zip(&self.planes.above[value]) {
            let origin = 8 * SYMBOL_VALUES * PLANE_BYTES + REACH + first - self.heaps.start;
            let mark =
                |row: &mut Row, shifts: &_| self.vectors.mark_shifted(row, &self.planes.exactly, origin, shifts, &[0]);
            let mut content = above.map(|word| !word | common);
            if content == [u64::MAX; ROW_WORDS] {
                continue;
            }
            let (mut open, mut is_learning) = (mark(&mut content, learnt.bundles()), true);
            for word in 0..ROW_WORDS {
                while content[word] != u64::MAX {
                    let heap = first + 64 * word + content[word].trailing_ones() as usize;
                    if is_learning && let Some(shift) = self.shift_for(heap, value, open - 1) {
                        learnt.push(shift);
                        open = mark(&mut content, &[[shift as u32; _]]);
                    } else if self.has_option(heap, value) {
                        // Seeking a shift in vain costs many scans, so it is done once in a block.
                        (content[word], open, is_learning) = (content[word] | (content[word] + 1), open - 1, false);
                    } else {
                        return Some(heap);
                    }
                }
            }
        }
        None
    }

    fn has_option(&self, heap: usize, value: usize) -> bool {
        let cells = &self.cells[..heap];
        self.moves.shrinks_to(cells, value) || self.moves.splits_to(cells, value, self.vectors)
    }

    /// A witness of `value` for `heap`, in a plane so frequent that it should also serve some of the `others` that lack one.
    fn shift_for(&self, heap: usize, value: usize, others: u32) -> Option<usize> {
        let Self { planes, cells, moves, .. } = self;
        for &(other, share) in &planes.frequent {
            if share * (others as f32) < LEAST_SAVING {
                break;
            }
            let (parts, wanted) = (&planes.small_parts[value ^ other], C::narrow(other));
            let split = |amount: &usize| {
                let larger = cells[..heap - amount].last_chunk::<REACH>()?;
                let place = parts.iter().find(|&&place| larger[usize::from(place) % REACH] == wanted)?;
                Some(amount + REACH - usize::from(*place))
            };
            let shrunk =
                moves.shrinking.iter().copied().find(|amount| other == value && cells[heap - amount] == wanted);
            if let Some(distance) = shrunk.or_else(|| moves.splitting.iter().find_map(split)) {
                return Some(8 * (SYMBOL_VALUES - other) * PLANE_BYTES + distance);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::sieve::shares;
    use super::super::sparse_space::Census;
    use super::*;
    use crate::grundy::with_cells;
    use crate::rules::Structure;
    use crate::{GrundyTable, Job};

    fn table_of(name: &str) -> (Vec<u16>, Moves) {
        let table =
            GrundyTable::compute(&name.parse().unwrap(), (FIRST_AUDITED + 5 * BLOCK) as u64, &Job::new()).unwrap();
        let moves =
            if let Structure::Code(code) = table.structure() { Moves::of(code) } else { Moves::unequal_splits() };
        (with_cells!(table.values(), |cells| cells.iter().map(|cell| cell.index() as u16).collect()), moves)
    }

    /// Under another game's mask many heaps are rare, and a draft would have made each too large.
    #[test]
    fn a_heap_that_passed_over_its_value_is_found_whatever_has_been_learnt() {
        for (name, masked_as) in [("0.6", "0.16"), ("0.104", "0.6"), ("grundy", "0.104"), ("0.376", "0.104")] {
            let (mut census, (cells, moves)) = (Census::default(), table_of(masked_as));
            census.update(&cells, &moves);
            let (space, (cells, moves)) = (census.space().unwrap(), table_of(name));
            for vectors in Vectors::available() {
                let mut audit = Audit::default();
                audit.plan(&cells, &moves, &shares(&cells, SYMBOL_VALUES));
                let mut first_wrong = |cells: &[u16]| audit.first_wrong(cells, FIRST_AUDITED, (space, &moves), vectors);
                assert_eq!(first_wrong(&cells), None, "{name}");
                let rare = (FIRST_AUDITED..cells.len()).filter(|&heap| !space.is_common(heap, cells[heap].into()));
                let tried: Vec<_> = rare.step_by(101).collect();
                assert!(tried.len() > 5, "{name}");
                for heap in tried {
                    let mut drafted = cells[..=heap].to_vec();
                    drafted[heap] += 1;
                    assert_eq!(first_wrong(&drafted), Some(heap), "{name}");
                }
            }
        }
    }
}
