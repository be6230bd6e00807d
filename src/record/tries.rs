//! Each move that was tried in a game, whether it stood or was taken back, and which of them show skill.

use std::ops::AddAssign;

use jiff::Timestamp;

use super::Review;
use super::conduct::Undone;
use crate::solver::Verdict;
use crate::stats::{Estimate, wilson};

#[derive(Debug, Clone, Copy)]
pub(super) struct Try {
    pub(super) ply: usize,
    pub(super) verdict: Verdict,
    pub(super) time: Option<Timestamp>,
    /// Seen at this ply before it.
    pub(super) hints: u32,
    /// Tries at this ply before it.
    pub(super) undos: u32,
    pub(super) is_undone: bool,
}

impl Try {
    pub(super) fn seat(self) -> usize {
        (self.ply - 1) % 2
    }

    fn could_win(self) -> bool {
        matches!(self.verdict, Verdict::Winning | Verdict::Blunder)
    }

    /// Whether it kept the win, if it is a chance: a first try, without a hint, in a winning position.
    pub(super) fn found(self) -> Option<bool> {
        (self.could_win() && self.hints == 0 && self.undos == 0).then_some(self.verdict == Verdict::Winning)
    }
}

/// A try with its move in words and its position, abridged.
pub(super) type Described = (Try, String, String);

impl Review {
    /// By ply; at each, those taken back come before the one that stood.
    fn tries(&self) -> impl Iterator<Item = (Try, Option<&Undone>)> {
        let (record, conduct) = (self.record(), &self.record().conduct);
        let at = move |ply: usize| {
            let undone = conduct.undone.get(&ply).into_iter().flatten().zip(0..).map(move |(undone, undos)| {
                let Undone { verdict, time, hints, .. } = *undone;
                (Try { ply, verdict, time, hints, undos, is_undone: true }, Some(undone))
            });
            let (time, hints, undos) = (conduct.times.get(&ply).copied(), record.hints(ply), record.undos(ply));
            let stood = Try { ply, verdict: self.verdict(ply), time, hints, undos, is_undone: false };
            undone.chain((ply <= record.moves().len()).then_some((stood, None)))
        };
        let beyond = conduct.undone.range(record.moves().len() + 1..).map(|(&ply, _)| ply);
        (1..=record.moves().len()).chain(beyond).flat_map(at)
    }

    pub(super) fn described_tries(&self) -> Vec<Described> {
        let (record, mut position) = (self.record(), self.record().start().clone());
        let describe = |(tried, undone): (Try, Option<&Undone>)| match undone {
            Some(undone) => (tried, undone.words.clone(), undone.before.clone()),
            None => {
                let chosen = &record.moves()[tried.ply - 1];
                let described = (tried, chosen.in_words(&position), position.abridged());
                position.apply(chosen);
                described
            }
        };
        self.tries().map(describe).collect()
    }

    /// Each seat's chances.
    pub fn chances(&self) -> [Chances; 2] {
        let mut seats = [Chances::default(); 2];
        for (tried, _) in self.tries().filter(|(tried, _)| tried.could_win()) {
            let (count, found) = (u64::from(tried.found().is_some()), u64::from(tried.found() == Some(true)));
            seats[tried.seat()] += Chances { count, found, helped: 1 - count };
        }
        seats
    }
}

/// How often a winning move was there to be found, and how often it was.
///
/// A *chance* is a first try, without a hint, in a position that the player can win. It counts even if it is taken back.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Chances {
    count: u64,
    found: u64,
    helped: u64,
}

impl Chances {
    /// How many chances there were.
    pub fn count(self) -> u64 {
        self.count
    }

    /// How many of them kept the win.
    pub fn found(self) -> u64 {
        self.found
    }

    /// The moves in winning positions that are no chances, because they followed a hint or an undo.
    pub fn helped(self) -> u64 {
        self.helped
    }

    /// The share that was found, with Wilson's interval.
    pub fn accuracy(self) -> Option<Estimate> {
        (self.count > 0).then(|| wilson(self.found, self.count))
    }

    /// This accuracy less an earlier one, with Newcombe's interval, which is built from both of Wilson's.
    pub(super) fn gain_over(self, earlier: Self) -> Option<Estimate> {
        let (new, old) = (self.accuracy()?, earlier.accuracy()?);
        let value = new.value - old.value;
        let low = value - f64::hypot(new.value - new.low, old.high - old.value);
        Some(Estimate { value, low, high: value + f64::hypot(new.high - new.value, old.value - old.low) })
    }
}

impl AddAssign for Chances {
    fn add_assign(&mut self, more: Self) {
        *self =
            Self { count: self.count + more.count, found: self.found + more.found, helped: self.helped + more.helped };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gains_have_the_intervals_that_newcombe_published() {
        let of = |found, count| Chances { count, found, helped: 0 };
        for (new, old, wanted) in [(of(56, 70), of(48, 80), "0.0524 0.3339"), (of(9, 10), of(3, 10), "0.1705 0.8090")] {
            let gain = new.gain_over(old).unwrap();
            assert_eq!(format!("{:.4} {:.4}", gain.low, gain.high), wanted);
        }
    }
}
