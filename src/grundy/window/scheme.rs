//! Which earlier heaps decide a value, once no new heap is rare.

use crate::grundy::kernel::SparseSpace;
use crate::grundy::vector::Look;

/// A set of symbols fits in one word.
const MOST_SYMBOLS: usize = 64;

/// Past these, a table is as quick as a window, or the window is no longer small.
const MOST_COMMON_OPTIONS: usize = 512;
const LONGEST_MEMORY: usize = 1 << 16;

/// The rare heaps count as having died out when the table is this many times as long as the last of them.
const HEAPS_PER_LAST_RARE_HEAP: u64 = 16;

/// A game's moves and its division of heaps, in terms of [symbols](SparseSpace::symbol).
#[derive(Debug, Clone)]
pub(in crate::grundy) struct Scheme {
    space: SparseSpace,
    /// By the heap's parity and a symbol: the rare value, and the common one.
    values: [[[u8; 2]; MOST_SYMBOLS]; 2],
    /// Every option that is worth a common value, the nearest first.
    pub(super) common_options: Vec<Look>,
    /// The options that leave one pile and are worth a rare value.
    pub(super) rare_shrinks: Vec<Look>,
    /// The amounts that may be taken so as to leave two piles, ascending.
    pub(super) splitting: Vec<usize>,
    pub(super) most_taken: usize,
    /// A power of 2 above every symbol. A value with a new bit is as a rule rare, so this does not grow.
    pub(super) bound: usize,
}

impl Scheme {
    /// None unless the values of `cells` are small, and its rare heaps few and small.
    pub(in crate::grundy) fn of(
        cells: &[u8],
        (space, rare_heaps): (SparseSpace, &[usize]),
        shrinking: &[usize],
        splitting: &[usize],
    ) -> Option<Self> {
        let is_small =
            rare_heaps.len() * splitting.len() <= MOST_COMMON_OPTIONS && rare_heaps.last() < Some(&LONGEST_MEMORY);
        let largest = usize::from(*cells.iter().max().filter(|_| is_small)?);
        if largest >= 2 * MOST_SYMBOLS {
            return None;
        }
        let mut values = [[[0; 2]; MOST_SYMBOLS]; 2];
        for (parity, value) in (0..2).flat_map(|parity| (0..2 * MOST_SYMBOLS).map(move |value| (parity, value))) {
            values[parity].get_mut(space.symbol(value))?[usize::from(space.is_common(parity, value))] = value as u8;
        }
        let look = |distance, value: u8| Look { distance, symbol: space.symbol(value.into()) as u8 };
        let splits = splitting.iter().flat_map(|amount| rare_heaps.iter().map(move |&rare| (rare + amount, rare)));
        // Where parity counts, taking an odd amount turns a common value into a rare one.
        let stays_common = |look: &Look| space.is_common(look.distance, values[0][0][1].into());
        let (mut common_options, rare_shrinks): (Vec<_>, _) =
            shrinking.iter().map(|&amount| look(amount, 0)).partition(stays_common);
        common_options.extend(splits.map(|(distance, rare)| look(distance, cells[rare])));
        common_options.sort();
        common_options.dedup();
        let most_taken = shrinking.iter().chain(splitting).copied().max()?;
        let bound = (0..=largest).map(|value| space.symbol(value) + 1).max()?.next_power_of_two();
        Some(Self { space, values, common_options, rare_shrinks, splitting: splitting.into(), most_taken, bound })
    }

    /// Whether a table of `len` heaps has gone so long without a rare one that a window is likely to last.
    pub(in crate::grundy) fn has_died_out(&self, len: u64) -> bool {
        self.memory() as u64 * HEAPS_PER_LAST_RARE_HEAP <= len
    }

    /// How many values in a row settle all the later ones, if these are common.
    pub(super) fn memory(&self) -> usize {
        self.common_options.last().map_or(1, |look| look.distance)
    }

    pub(super) fn symbol(&self, value: u8) -> u8 {
        self.space.symbol(value.into()) as u8
    }

    pub(super) fn is_common(&self, heap: u64, value: u8) -> bool {
        self.space.is_common((heap % 2) as usize, value.into())
    }

    /// The value of a common heap.
    #[inline]
    pub(super) fn value(&self, heap: u64, symbol: u8) -> u8 {
        self.values[(heap % 2) as usize][usize::from(symbol) % MOST_SYMBOLS][1]
    }

    /// Whether a common heap with `symbol` must have an option worth the rare value with the symbol `target`.
    #[inline]
    pub(super) fn needs(&self, heap: u64, symbol: u8, target: u8) -> bool {
        self.values[(heap % 2) as usize][usize::from(target)][0] < self.value(heap, symbol)
    }
}
