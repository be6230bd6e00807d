//! The division of heaps into rare and common.
//!
//! Under a mask, a value is rare if it has an even number of the mask's bits, so the XOR of two
//! common values is rare. Where all splitting moves take amounts of one parity, the heap's own
//! parity may count as one more bit. Any mask is correct; a good one leaves few heaps rare.

use super::Moves;
use crate::grundy::Cell;

/// A set of symbols has at most this many words.
pub(super) const MOST_WORDS: usize = 4;

/// The values that have a symbol are those below this.
pub(super) const SYMBOL_VALUES: usize = 2 * 64 * MOST_WORDS;

/// With more than one heap in this many rare, the division saves nothing.
const HEAPS_PER_RARE_HEAP: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::grundy) struct SparseSpace {
    mask: usize,
    /// Where the heap's parity counts: the parity of the amounts that splitting moves take.
    amount_parity: Option<usize>,
}

impl SparseSpace {
    #[inline]
    pub(in crate::grundy) fn is_common(self, heap: usize, value: usize) -> bool {
        let parity = self.amount_parity.map_or(0, |amount| heap + amount);
        ((value & self.mask).count_ones() as usize + parity) % 2 == 1
    }

    /// A bit for each of the 64 heaps from `first` on for which `value` is common.
    pub(super) fn common_lanes(self, first: usize, value: usize) -> u64 {
        let lanes = |parity: usize| if self.is_common(first + parity, value) { (u64::MAX / 3) << parity } else { 0 };
        lanes(0) | lanes(1)
    }

    /// The value without the mask's lowest bit, which its class implies. This keeps XOR, and the
    /// order within a class.
    pub(in crate::grundy) fn symbol(self, value: usize) -> usize {
        let below = (1 << self.mask.trailing_zeros()) - 1;
        value & below | value >> 1 & !below
    }
}

/// Whether trying each rare heap is quicker than a vector scan of all the splits of `heap`.
pub(super) fn beats_a_scan(rare_heaps: &[usize], heap: usize) -> bool {
    const HEAPS_SCANNED_PER_TRY: usize = 40;
    rare_heaps.len() * HEAPS_SCANNED_PER_TRY < heap
}

/// What is known of the whole table.
#[derive(Default)]
pub(super) struct Census {
    /// For each value, how many even heaps and how many odd ones have it. The length is a power of 2.
    counts: Vec<[i64; 2]>,
    counted: usize,
    space: Option<SparseSpace>,
    rare_heaps: Vec<usize>,
}

impl Census {
    /// Counts the heaps that `cells` has gained, and chooses the mask afresh.
    pub(super) fn update<C: Cell>(&mut self, cells: &[C], moves: &Moves) {
        // Heap 0 is never a part.
        let mut unsorted = self.counted.max(1);
        let largest = cells[unsorted..].iter().copied().max().unwrap_or_default().index();
        self.counts.resize(self.counts.len().max(64).max((largest + 1).next_power_of_two()), [0; 2]);
        for (heap, cell) in cells.iter().enumerate().skip(unsorted) {
            self.counts[cell.index()][heap % 2] += 1;
        }
        self.counted = cells.len();
        let (rare, best) = self.best_space(moves);
        let space = (rare * HEAPS_PER_RARE_HEAP <= cells.len()).then_some(best);
        if space != self.space {
            (self.space, self.rare_heaps, unsorted) = (space, Vec::new(), 1);
        }
        if space.is_some() {
            let newly_rare = (unsorted..cells.len()).filter(|&heap| !best.is_common(heap, cells[heap].index()));
            self.rare_heaps.extend(newly_rare.take(rare - self.rare_heaps.len()));
        }
    }

    /// The space with the fewest rare heaps, and their number.
    fn best_space(&self, moves: &Moves) -> (usize, SparseSpace) {
        let first_parity = moves.splitting[0] % 2;
        let one_parity = moves.splitting.iter().all(|amount| amount % 2 == first_parity);
        let spaces = [None].into_iter().chain(one_parity.then_some(Some(first_parity))).flat_map(|amount_parity| {
            let signed = |counts: &[i64; 2]| match amount_parity {
                None => counts[0] + counts[1],
                Some(parity) => counts[parity] - counts[1 - parity],
            };
            // For each mask, the transform gives the rare heaps less the common ones.
            let excesses = walsh_hadamard(self.counts.iter().map(signed).collect()).into_iter().enumerate().skip(1);
            let heaps = self.counted as i64 - 1;
            excesses.map(move |(mask, excess)| ((heaps + excess) as usize / 2, SparseSpace { mask, amount_parity }))
        });
        spaces.min_by_key(|(rare, _)| *rare).expect("there are at least 63 masks")
    }

    /// A power of 2 above every value, and so above every XOR of values.
    pub(super) fn value_bound(&self) -> usize {
        self.counts.len()
    }

    /// Whether the space spares a heap most of its splits.
    pub(super) fn is_sparse(&self) -> bool {
        self.space.is_some() && (self.value_bound() <= SYMBOL_VALUES || beats_a_scan(&self.rare_heaps, self.counted))
    }

    /// Whether the latest third of the table has no rare heap.
    pub(super) fn is_quiet(&self) -> bool {
        self.rare_heaps.last().is_none_or(|last| last + last / 2 < self.counted)
    }

    pub(super) fn space(&self) -> Option<SparseSpace> {
        self.space
    }

    pub(super) fn rare_heaps(&self) -> &[usize] {
        &self.rare_heaps
    }
}

fn walsh_hadamard(mut terms: Vec<i64>) -> Vec<i64> {
    for half in (0..terms.len().ilog2()).map(|level| 1 << level) {
        for pair in terms.chunks_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
        }
    }
    terms
}
