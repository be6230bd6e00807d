//! Whether some amount of a subtraction set leaves a heap of a given value.
//!
//! It tries the amounts, or the heaps with that value, whichever are fewer. Even and odd are kept apart,
//! because a set of mostly odd amounts gives most values to heaps of one parity, and to few of the other.

use crate::grundy::Cell;
use crate::grundy::value_set::ValueSet;

/// A list of heaps stops growing here, and is then no longer used.
const LONGEST_LIST: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Witnesses {
    is_amount: ValueSet,
    /// By parity, ascending.
    amounts: [Vec<u32>; 2],
    /// By value and parity: the heaps below `listed`.
    heaps: Vec<[Vec<u32>; 2]>,
    listed: usize,
}

impl Witnesses {
    /// `amounts` ascend, and begin with those that it knows.
    pub(super) fn learn_amounts(&mut self, amounts: impl Iterator<Item = u64>) {
        for amount in amounts.skip(self.amounts[0].len() + self.amounts[1].len()) {
            self.is_amount.insert(amount as usize);
            self.amounts[amount as usize % 2].push(amount as u32);
        }
    }

    /// Whether the heap after `cells` has an option worth `value`.
    pub(super) fn has_option<C: Cell>(&mut self, value: usize, cells: &[C]) -> bool {
        self.absorb(cells);
        let (heap, Some(lists)) = (cells.len(), self.heaps.get(value)) else { return false };
        (0..2).any(|parity| {
            let (heaps, amounts) = (&lists[parity], &self.amounts[(heap + parity) % 2]);
            if heaps.len() < amounts.len().min(LONGEST_LIST) {
                return heaps.iter().any(|&left| self.is_amount.contains(heap - left as usize));
            }
            let mut left = amounts.iter().map_while(|&amount| heap.checked_sub(amount as usize));
            left.any(|left| cells[left].index() == value)
        })
    }

    fn absorb<C: Cell>(&mut self, cells: &[C]) {
        for (heap, cell) in cells.iter().enumerate().skip(self.listed) {
            if self.heaps.len() <= cell.index() {
                self.heaps.resize_with(cell.index() + 1, Default::default);
            }
            let list = &mut self.heaps[cell.index()][heap % 2];
            if list.len() < LONGEST_LIST {
                list.push(heap as u32);
            }
        }
        self.listed = cells.len();
    }
}
