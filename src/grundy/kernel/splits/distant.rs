//! The splits with a rare heap so large that other threads can gather them a block ahead.

use std::ops::Range;

use rayon::prelude::*;

use super::rare_splits::{Gathered, RareSplits};
use super::sieve::BLOCK;
use crate::grundy::Cell;
use crate::grundy::vector::LANES;

pub(super) struct Distant {
    splits: RareSplits,
    /// For the current block, and the next.
    gathered: [Vec<Gathered>; 2],
}

impl Distant {
    /// From this far back, the next block sees nothing of the current one.
    pub(super) const NEAREST: usize = 2 * BLOCK;

    pub(super) fn new(splits: RareSplits) -> Self {
        Self { gathered: [(); 2].map(|()| vec![splits.before_gathering(); BLOCK / LANES]), splits }
    }

    /// Has `settle` go on with the block from heap `first`, and meanwhile gathers for the next among `heaps`.
    pub(super) fn beside<C: Cell, T: Send>(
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
        self.splits.absorb(cells);
        let gather = |first: usize, gathered: &mut [Gathered]| {
            let groups = gathered.par_iter_mut().take((heaps.end - first) / LANES).enumerate();
            groups.with_max_len(1).for_each(|(group, sets)| {
                *sets = self.splits.before_gathering();
                self.splits.gather(first + group * LANES, sets);
            });
        };
        if first == heaps.start {
            gather(first, next);
        }
        std::mem::swap(current, next);
        rayon::join(|| settle(cells, current), || gather(first + BLOCK, next)).0
    }
}
