//! Take-and-break games: bit j of digit k allows taking k counters and leaving j non-empty piles.

use std::fmt;
use std::sync::Arc;

use super::pile_rules::{remainder, taken_to_leave, two_parts};
use super::{About, Flow, GO_ON, Leaves, MoveKind, Pile, PileRules, Structure};
use crate::text::{counted, listed};

/// The digits of a code, in their shortest spelling.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Code {
    head: Arc<[u8]>,
    cycle: Arc<[u8]>,
}

impl Code {
    /// A hexadecimal digit has bits for 0 to 3 parts.
    pub(crate) const MOST_PARTS: usize = 3;

    /// `head` begins with the digit for taking nothing; `cycle` follows it for ever.
    pub(crate) fn new(head: &[u8], cycle: &[u8]) -> Self {
        let mut head = head.to_vec();
        let period = (1..=cycle.len()).find(|&p| cycle.chunks(p).all(|part| part == &cycle[..p]));
        let mut cycle = period.map_or(vec![0], |period| cycle[..period].to_vec());
        while head.len() > 1 && head.last() == cycle.last() {
            head.pop();
            cycle.rotate_right(1);
        }
        if cycle == [0] {
            cycle.clear();
        }
        Self { head: head.into(), cycle: cycle.into() }
    }

    /// The digits before any repetition, from the one for taking nothing.
    pub(crate) fn head(&self) -> &[u8] {
        &self.head
    }

    /// The digits that repeat for ever; empty in a finite code.
    pub(crate) fn cycle(&self) -> &[u8] {
        &self.cycle
    }

    pub(crate) fn digit(&self, taken: u64) -> u8 {
        match taken.checked_sub(self.head.len() as u64) {
            None => self.head[taken as usize],
            Some(_) if self.cycle.is_empty() => 0,
            Some(past) => self.cycle[(past % self.cycle.len() as u64) as usize],
        }
    }

    pub(crate) fn allows(&self, taken: u64, parts: usize) -> bool {
        parts <= Self::MOST_PARTS && self.digit(taken) >> parts & 1 == 1
    }

    /// The most piles that a move leaves.
    pub(crate) fn most_parts(&self) -> usize {
        self.head.iter().chain(self.cycle.iter()).filter_map(|digit| digit.checked_ilog2()).max().unwrap_or(0) as usize
    }

    /// The amounts, before any repetition, that may be taken so as to leave this many piles.
    pub(crate) fn amounts_leaving(&self, parts: usize) -> impl Iterator<Item = u64> + '_ {
        (0..self.head.len() as u64).filter(move |&taken| self.allows(taken, parts))
    }

    /// Each kind of move on a pile of `size`: how many counters stay, and in how many parts.
    pub(crate) fn shapes(&self, size: u64) -> impl Iterator<Item = (u64, usize)> + '_ {
        let endless = self.cycle.iter().any(|&digit| digit > 1);
        let amounts = if endless { size } else { size.min(self.head.len() as u64) };
        let partial = (0..amounts).flat_map(move |taken| {
            let digit = self.digit(taken);
            (1..=Self::MOST_PARTS).filter(move |parts| digit >> parts & 1 == 1).map(move |parts| (size - taken, parts))
        });
        self.allows(size, 0).then_some((0, 0)).into_iter().chain(partial)
    }

    fn rule(&self) -> String {
        let clause = |taken: usize, digit: u8| {
            let parts = (0..=Self::MOST_PARTS).filter(|parts| digit >> parts & 1 == 1);
            format!("take {taken} and leave {}", listed(parts, "or"))
        };
        let digits = self.head.iter().chain(self.cycle.iter()).enumerate();
        let clauses: Vec<_> = digits.filter(|(_, digit)| **digit > 0).map(|(k, &digit)| clause(k, digit)).collect();
        let repeat = match self.cycle.len() as u64 {
            0 => String::new(),
            period => format!(" From {} on, the rule repeats every {}.", self.head.len(), counted(period, "counter")),
        };
        match clauses.len() {
            0 => "There are no moves.".into(),
            1..=8 => format!("From one pile, {} non-empty piles in its place.{repeat}", clauses.join(", or ")),
            _ => format!("Take k from one pile and leave j non-empty piles, where digit k of {self} has bit j."),
        }
    }
}

/// The number of ways to write `total` as an unordered sum of `parts` positive numbers.
fn partition_count(total: u64, parts: usize) -> u128 {
    let total = u128::from(total);
    match parts {
        0 | 1 => 1,
        2 => total / 2,
        _ => (total * total + 3) / 12,
    }
}

fn three_parts(least: u64, middle: u64, total: u64) -> Leaves {
    [least, middle, total - least - middle].into_iter().map(Pile::new).collect()
}

fn nth_partition(total: u64, parts: usize, rank: u128) -> Leaves {
    let mut rank = rank as u64;
    match parts {
        0 | 1 => remainder(Pile::new(total)),
        2 => two_parts(rank + 1, total),
        _ => {
            let middles = |least: u64| (total - least) / 2 + 1 - least;
            let mut least = 1;
            while rank >= middles(least) {
                rank -= middles(least);
                least += 1;
            }
            three_parts(least, least + rank, total)
        }
    }
}

impl PileRules for Code {
    fn about(&self) -> About {
        let hexadecimal = self.head.iter().chain(self.cycle.iter()).any(|&digit| digit > 7);
        let kind = if hexadecimal { "Hexadecimal" } else { "Octal" };
        About::new(self.to_string(), format!("{kind} game {self}"), self.rule())
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        match (self.most_parts() > 1, self.allows(0, 2) || self.allows(0, 3)) {
            (false, _) => &[MoveKind::Take],
            (true, false) => &[MoveKind::Take, MoveKind::TakeAndSplit],
            (true, true) => MoveKind::ON_ONE_PILE,
        }
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        for (total, parts) in self.shapes(pile.size) {
            match parts {
                0 | 1 => visit(&remainder(Pile::new(total)))?,
                2 => (1..=total / 2).try_for_each(|smaller| visit(&two_parts(smaller, total)))?,
                _ => (1..=total / 3).try_for_each(|least| {
                    (least..=(total - least) / 2).try_for_each(|middle| visit(&three_parts(least, middle, total)))
                })?,
            }
        }
        GO_ON
    }

    fn structure(&self) -> Structure {
        Structure::Code(self.clone())
    }

    fn has_option(&self, pile: Pile) -> bool {
        self.shapes(pile.size).any(|(total, parts)| total >= parts as u64)
    }

    fn option_count(&self, pile: Pile) -> u128 {
        self.shapes(pile.size).map(|(total, parts)| partition_count(total, parts)).sum()
    }

    fn nth_option(&self, pile: Pile, mut rank: u128) -> Leaves {
        for (total, parts) in self.shapes(pile.size) {
            match rank.checked_sub(partition_count(total, parts)) {
                Some(later) => rank = later,
                None => return nth_partition(total, parts, rank),
            }
        }
        unreachable!("the rank is below the number of options")
    }

    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        self.allows(taken_to_leave(pile, written)?, written.len()).then(|| written.into())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = |digits: &[u8]| digits.iter().map(|digit| format!("{digit:X}")).collect::<String>();
        write!(f, "{}.{}", hex(&self.head[..1]), hex(&self.head[1..]))?;
        match (self.head.len(), self.cycle.len()) {
            (1, 0) => write!(f, "0"),
            (_, 0) => Ok(()),
            _ => write!(f, "[{}]", hex(&self.cycle)),
        }
    }
}
