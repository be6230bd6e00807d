//! Moore's theorem: a position is lost when each binary column of its piles adds up to a multiple
//! of K + 1. In misère play, once no pile is above 1, the last column must add up to one more.

use super::search::SmallValues;
use crate::rules::{Flow, GO_ON, Game, Move, Pile, Position};
use crate::solver::{Evidence, Method};
use crate::text::listed;

pub(super) struct ColumnSums {
    pub(super) most_piles: usize,
    pub(super) misere: bool,
    pub(super) values: SmallValues,
}

fn ones_in(sizes: impl Iterator<Item = u64>, bit: u32) -> usize {
    sizes.filter(|size| size >> bit & 1 == 1).count()
}

impl ColumnSums {
    /// By how much the column is above what a lost position has, modulo K + 1.
    fn excess(&self, sizes: impl Iterator<Item = u64> + Clone, bit: u32) -> usize {
        let ones = ones_in(sizes.clone(), bit);
        let endgame = self.misere && bit == 0 && sizes.max().unwrap_or(0) <= 1;
        match ones.checked_sub(usize::from(endgame)) {
            Some(above) => above % self.most_piles.saturating_add(1),
            None => self.most_piles,
        }
    }

    fn highest_wrong_column(&self, position: &Position) -> Option<u32> {
        (0..=(position.largest() | 1).ilog2()).rev().find(|&bit| self.excess(position.sizes(), bit) != 0)
    }
}

impl Method for ColumnSums {
    fn name(&self) -> &'static str {
        "Moore's theorem"
    }

    fn evidence(&self, _: &Position) -> Evidence {
        Evidence::Theorem(self.name())
    }

    fn covers(&self, _: &Position) -> bool {
        true
    }

    fn is_won(&self, position: &Position) -> bool {
        self.highest_wrong_column(position).is_some()
    }

    fn reason(&self, position: &Position) -> String {
        let modulus = self.most_piles.saturating_add(1);
        let ones = |bit: u32| ones_in(position.sizes(), bit);
        if self.misere && position.largest() <= 1 {
            return format!(
                "With no pile above 1, a position is lost when the number of 1s is one more than a multiple of {modulus}; here it is {}.",
                ones(0)
            );
        }
        let rule =
            format!("A position is lost when each binary column of the piles adds up to a multiple of {modulus}");
        match self.highest_wrong_column(position) {
            Some(bit) => format!(
                "{rule}; here the column worth {} adds up to {}.{}",
                1u64 << bit,
                ones(bit),
                self.values.remark(position)
            ),
            None => format!("{rule}, as here."),
        }
    }

    fn working(&self, position: &Position) -> Vec<String> {
        let sums = (0..=(position.largest() | 1).ilog2()).rev().map(|bit| ones_in(position.sizes(), bit));
        vec![format!("From the highest down, the columns add up to {}.", listed(sums, "and"))]
    }

    fn visit_winning_moves(&self, _: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        if !self.is_won(position) {
            return GO_ON;
        }
        let mut repair = Repair { rule: self, sizes: position.sizes().collect(), lowered: Vec::new(), visit };
        repair.columns_below((position.largest() | 1).ilog2() + 1)
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        match self.most_piles {
            _ if self.misere => None,
            1 => Some(position.sizes().fold(0, |sum, size| sum ^ size)),
            _ if self.is_won(position) => self.values.get(position),
            _ => Some(0),
        }
    }
}

/// Sets the columns right from the highest down. A pile that has been lowered in a higher column
/// may take any digit, and with at most K of those each column can be set right: no branch is a dead end.
struct Repair<'a> {
    rule: &'a ColumnSums,
    /// A lowered pile has zeros in the columns that are still to be set.
    sizes: Vec<u64>,
    lowered: Vec<usize>,
    visit: &'a mut dyn FnMut(&Move) -> Flow,
}

impl Repair<'_> {
    fn columns_below(&mut self, done: u32) -> Flow {
        let Some(bit) = done.checked_sub(1) else { return self.finish() };
        let (most, free) = (self.rule.most_piles, self.lowered.len());
        let excess = self.rule.excess(self.sizes.iter().copied(), bit);
        let ones: Vec<usize> = (0..self.sizes.len()).filter(|&index| self.sizes[index] >> bit & 1 == 1).collect();
        for dropped in 0..=ones.len().min(most - free) {
            let raised = dropped.checked_sub(excess).unwrap_or_else(|| most - (excess - dropped - 1));
            if raised <= free {
                each_choice(ones.len(), dropped, |drops| {
                    each_choice(free, raised, |raises| self.set_column(bit, drops.iter().map(|&at| ones[at]), raises))
                })?;
            }
        }
        GO_ON
    }

    fn set_column(&mut self, bit: u32, drops: impl Iterator<Item = usize>, raises: &[usize]) -> Flow {
        let free = self.lowered.len();
        self.lowered.extend(drops);
        let before: Vec<u64> = self.lowered.iter().map(|&index| self.sizes[index]).collect();
        raises.iter().for_each(|&at| self.sizes[self.lowered[at]] |= 1 << bit);
        self.lowered[free..].iter().for_each(|&index| self.sizes[index] &= u64::MAX << bit << 1);
        let flow = self.columns_below(bit);
        self.lowered.iter().zip(before).for_each(|(&index, size)| self.sizes[index] = size);
        self.lowered.truncate(free);
        flow
    }

    fn finish(&mut self) -> Flow {
        let mut changes: Vec<_> = self.lowered.iter().map(|&index| (index, Pile::new(self.sizes[index]))).collect();
        changes.sort_unstable();
        (self.visit)(&Move::changing(changes))
    }
}

/// Shows each ascending list of `count` numbers below `from`.
fn each_choice(from: usize, count: usize, mut visit: impl FnMut(&[usize]) -> Flow) -> Flow {
    let mut chosen: Vec<usize> = (0..count).collect();
    loop {
        visit(&chosen)?;
        let Some(place) = (0..count).rfind(|&place| chosen[place] < from - count + place) else { return GO_ON };
        let next = chosen[place] + 1..;
        chosen[place..].iter_mut().zip(next).for_each(|(number, next)| *number = next);
    }
}
