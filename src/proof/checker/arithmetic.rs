//! The automata that all others are made of: linear equations and inequalities, bit operations, lists.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Track, digit, word};
use super::numeration::Recurrence;
use super::{Logic, Numeration};
use crate::error::Result;

/// Carries a large constant, for a moment.
const CONSTANT: Track = Track::MAX;

/// A whole number plus multiples of variables.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(in crate::proof) struct Linear {
    /// None is 0.
    factors: BTreeMap<Track, i128>,
    constant: i128,
}

impl Linear {
    pub(in crate::proof) fn of(track: Track) -> Self {
        Self { factors: [(track, 1)].into(), constant: 0 }
    }

    pub(super) fn as_constant(&self) -> Option<i128> {
        self.factors.is_empty().then_some(self.constant)
    }

    /// Whether its numbers fit in 64 bits, so that one more sum or product cannot overflow.
    pub(super) fn is_modest(&self) -> bool {
        self.factors.values().chain([&self.constant]).all(|number| number.unsigned_abs() <= 1 << 63)
    }
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Self {
        Self { factors: BTreeMap::new(), constant }
    }
}

impl<T: Into<Linear>> Add<T> for Linear {
    type Output = Self;
    fn add(mut self, other: T) -> Self {
        let other = other.into();
        other.factors.into_iter().for_each(|(track, factor)| *self.factors.entry(track).or_default() += factor);
        self.factors.retain(|_, factor| *factor != 0);
        self.constant += other.constant;
        self
    }
}

impl<T: Into<Linear>> Sub<T> for Linear {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        self + other.into() * -1
    }
}

impl Mul<i128> for Linear {
    type Output = Self;
    fn mul(self, times: i128) -> Self {
        let factors = self.factors.into_iter().map(|(track, factor)| (track, factor * times));
        Self { factors: factors.filter(|term| term.1 != 0).collect(), constant: self.constant * times }
    }
}

/// How far a weighted sum of numbers has been read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// The sum if the digits ended here, and if each number had one more digit 0.
    Open(i64, i64),
    /// However the digits go on, it ends on this side of the target.
    Settled(Ordering),
}

impl Logic {
    pub(in crate::proof) fn equal(&mut self, left: Linear, right: impl Into<Linear>) -> Result<Automaton> {
        self.sign(left - right, Ordering::is_eq)
    }

    pub(in crate::proof) fn less(&mut self, left: Linear, right: impl Into<Linear>) -> Result<Automaton> {
        self.sign(left - right, Ordering::is_lt)
    }

    pub(in crate::proof) fn at_least(&mut self, left: Linear, right: impl Into<Linear>) -> Result<Automaton> {
        self.sign(left - right, Ordering::is_ge)
    }

    /// Where `form` compares with 0 as `wanted`.
    pub(super) fn sign(&mut self, form: Linear, wanted: fn(Ordering) -> bool) -> Result<Automaton> {
        let weight: u128 = form.factors.values().map(|factor| factor.unsigned_abs()).sum();
        if weight == 0 {
            return Ok(self.truth(wanted(form.constant.cmp(&0))));
        }
        // It takes that many states. Refusing here also keeps the sums below far inside 64 bits.
        self.afford(usize::try_from(weight).unwrap_or(usize::MAX).saturating_mul(256))?;
        if form.constant.unsigned_abs() > 2 * weight + 8 {
            // Counting up to a constant takes a state for each number, and spelling it one for each digit.
            let spelled = self.listed(&[CONSTANT], [vec![form.constant.unsigned_abs()]])?;
            let form = Linear::of(CONSTANT) * form.constant.signum() + Linear { constant: 0, ..form };
            let relation = self.sign(form, wanted)?;
            return self.exists(|track| track == CONSTANT, &[relation, spelled]);
        }
        let (numeration, target) = (self.numeration, -form.constant as i64);
        let tracks: Vec<Track> = form.factors.keys().copied().collect();
        let added_by = |letter| {
            let terms = form.factors.values().enumerate();
            terms.map(|(index, &factor)| factor as i64 * digit(numeration, letter, index) as i64).sum()
        };
        let added: Vec<i64> = (0..self.letters(&tracks)?).map(added_by).collect();
        let (most_lost, most_gained) =
            added.iter().fold((0, 0), |(lost, gained), &sum| (lost.max(-sum), gained.max(sum)));
        let Recurrence { second, last, before_last } = numeration.recurrence();
        let [second, last, before_last] = [second, last, before_last].map(|number| number as i64);
        // If this holds, and no letter subtracts more than `loss`, then the next letter lowers neither
        // `sum` (by the first test) nor `shifted` (by both), and it holds again (by the second).
        let never_falls = |sum: i64, shifted: i64, loss: i64| {
            shifted - sum >= loss && (last - 1) * shifted + before_last * sum >= loss * second
        };
        let step = |&state: &Sum, letter: usize, after: &mut Sum| {
            *after = state;
            if let Sum::Open(sum, shifted) = state {
                let (sum, shifted) =
                    (shifted + added[letter], last * shifted + before_last * sum + added[letter] * second);
                *after = match sum.cmp(&target) {
                    Ordering::Greater if never_falls(sum, shifted, most_lost) => Sum::Settled(Ordering::Greater),
                    Ordering::Less if never_falls(-sum, -shifted, most_gained) => Sum::Settled(Ordering::Less),
                    _ => Sum::Open(sum, shifted),
                };
            }
            2
        };
        let accepts = |state: &Sum| match *state {
            Sum::Open(sum, _) => wanted(sum.cmp(&target)),
            Sum::Settled(side) => wanted(side),
        };
        self.explore(tracks, Sum::Open(0, 0), step, accepts).and_then(|words| self.proper(words))
    }

    /// In base 2: each bit of `result` is `join` of the bits of `left` and `right`. Two zeros must give 0.
    pub(in crate::proof) fn bitwise(
        &mut self,
        [left, right, result]: [Track; 3],
        join: impl Fn(bool, bool) -> bool,
    ) -> Result<Automaton> {
        assert!(self.numeration == Numeration::BINARY && !join(false, false));
        let step = |&holds: &bool, letter: usize, after: &mut bool| {
            *after = holds && join(letter & 1 != 0, letter & 2 != 0) == (letter & 4 != 0);
            1
        };
        let relation = self.explore(vec![0, 1, 2], true, step, |&holds| holds)?;
        self.renamed(&relation, |track| [left, right, result][track])
    }

    /// The numbers that are spelled as a 1 and then a multiple of `stride` zeros.
    pub(super) fn every_nth_place(&mut self, track: Track, stride: u32) -> Result<Automaton> {
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum Seen {
            Nothing,
            OneAndZeros(u32),
            More,
        }
        let step = |&seen: &Seen, digit: usize, after: &mut Seen| {
            *after = match (seen, digit) {
                (Seen::Nothing, 0) => Seen::Nothing,
                (Seen::Nothing, 1) => Seen::OneAndZeros(0),
                (Seen::OneAndZeros(zeros), 0) => Seen::OneAndZeros((zeros + 1) % stride),
                _ => Seen::More,
            };
            1
        };
        self.explore(vec![track], Seen::Nothing, step, |&seen| seen == Seen::OneAndZeros(0))
    }

    /// Just these tuples, over ascending `tracks`.
    pub(in crate::proof) fn listed(
        &mut self,
        tracks: &[Track],
        tuples: impl IntoIterator<Item = Vec<u128>>,
    ) -> Result<Automaton> {
        let (mut tree, mut ends) = (FxHashMap::from_iter([((0, 0), 0)]), vec![false]);
        for tuple in tuples {
            let letters = word(self.numeration, tuple);
            self.spend(STEPS_A_LETTER * letters.len())?;
            let end = letters.into_iter().fold(0, |node, letter| {
                *tree.entry((node, letter)).or_insert_with(|| {
                    ends.push(false);
                    ends.len() - 1
                })
            });
            ends[end] = true;
        }
        let step = |&node: &Option<usize>, letter: usize, after: &mut Option<usize>| {
            *after = node.and_then(|node| tree.get(&(node, letter)).copied());
            2
        };
        self.explore(tracks.to_vec(), Some(0), step, |node| node.is_some_and(|node| ends[node]))
    }
}

const STEPS_A_LETTER: usize = 8;
