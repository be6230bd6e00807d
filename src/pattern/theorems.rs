//! The theorems that turn a period seen in a table into one that lasts. `docs/patterns.md` proves them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::formula::Period;
use crate::grundy::{ClosedForm, Recurrence};
use crate::rules::{Pile, Structure, SubtractionSet};

/// What proves a pattern. It is displayed as in "proved by …".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Theorem {
    /// The formula of Nim, Lasker's Nim or zero-move Nim.
    ClosedForm,
    /// Guy and Smith's, for finite codes and subtraction sets.
    GuySmith,
    /// The theorem for games that allow all amounts but a few.
    AllBut,
    /// Austin's, for arithmetic periods of hexadecimal codes.
    Austin,
    /// The prover decided it from the rules.
    Automata,
    /// Misère values follow from normal ones, as they do in Nim.
    TameRule,
    /// The elements of a misère quotient repeat.
    WholeQuotient,
    /// In an octal game whose rare heaps have died out, the latest values recur.
    RecurringWindow,
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ClosedForm => "induction, from the closed form",
            Self::GuySmith => "the Guy–Smith theorem",
            Self::AllBut => "induction on the set of earlier values",
            Self::Austin => "Austin's theorem",
            Self::Automata => "automata, from the rules",
            Self::TameRule => "the tame rule",
            Self::WholeQuotient => "a whole misère quotient",
            Self::RecurringWindow => "induction on a window of values that recurs",
        })
    }
}

/// A period that lasts for ever. Only this file makes one: by checking a theorem's conditions, or from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Proof {
    period: Period,
    theorem: Theorem,
}

impl Proof {
    pub(crate) fn period(self) -> Period {
        self.period
    }

    pub(crate) fn theorem(self) -> Theorem {
        self.theorem
    }

    /// Each closed form goes by the heap's remainder modulo 4, from heap 1 on.
    pub(crate) fn of_closed_form(form: ClosedForm) -> Self {
        let period = Period { preperiod: 1, period: 4, saltus: 4 };
        Self { period, theorem: Theorem::ClosedForm }.least(|heap| form.value(Pile::new(heap)))
    }

    pub(super) fn of_recurrence(recurrence: Recurrence) -> Self {
        let (preperiod, period) = recurrence.preperiod_and_period();
        Self { period: Period { preperiod, period, saltus: 0 }, theorem: Theorem::RecurringWindow }
    }

    /// For the misère values of a game whose heaps act as Nim heaps: the normal ones, with 0 and 1
    /// swapped. A saltus leaves those two behind within two periods.
    pub(crate) fn of_tame_values(self) -> Self {
        let preperiod = self.period.preperiod + 2 * self.period.period;
        Self { period: Period { preperiod, ..self.period }, theorem: Theorem::TameRule }
    }

    /// From the heaps' elements in a misère quotient, to the misère values that they determine.
    pub(crate) fn of_whole_quotient(self) -> Self {
        Self { theorem: Theorem::WholeQuotient, ..self }
    }

    /// The least period and preperiod of the values that this proof is about.
    ///
    /// The least period divides every other. A divisor's relation, once it holds for a whole proved
    /// period, holds for ever: one proved period later, both its sides are greater by the same saltus.
    pub(crate) fn least(self, value: impl Fn(u64) -> u64) -> Self {
        let known = self.period;
        let laps = (1..=known.period)
            .rev()
            .filter(|&laps| known.period.is_multiple_of(laps) && known.saltus.is_multiple_of(laps));
        let mut shorter = laps.map(|laps| Period { period: known.period / laps, saltus: known.saltus / laps, ..known });
        let holds = |period: Period, heap: u64| value(heap + period.period) == value(heap) + period.saltus;
        let whole_period = known.preperiod..known.preperiod + known.period;
        let least = shorter.find(|&period| whole_period.clone().all(|heap| holds(period, heap))).unwrap_or(known);
        let preperiod = (0..known.preperiod).rev().find(|&heap| !holds(least, heap)).map_or(0, |heap| heap + 1);
        Self { period: Period { preperiod, ..least }, ..self }
    }
}

/// The Guy–Smith theorem, for a game whose moves take at most t counters and leave at most m piles:
/// a period p that holds from e ≥ 1 on, in the first m(e + p) + t values, holds for ever.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GuySmith {
    most_taken: u64,
    most_parts: u64,
}

impl GuySmith {
    /// None for a game that the theorem does not cover.
    pub(crate) fn of(structure: &Structure) -> Option<Self> {
        match structure {
            Structure::Code(code) if code.cycle().is_empty() => {
                Some(Self { most_taken: code.head().len() as u64 - 1, most_parts: code.most_parts().max(1) as u64 })
            }
            Structure::Subtraction(SubtractionSet::Finite(amounts)) => {
                Some(Self { most_taken: *amounts.last()?, most_parts: 1 })
            }
            _ => None,
        }
    }

    /// How many values, from heap 0 on, must follow `period` to prove it.
    pub(crate) fn values_needed(self, period: Period) -> u64 {
        self.most_parts * (period.preperiod.max(1) + period.period) + self.most_taken
    }

    /// The least period that `values`, from heap 0 on, prove.
    pub(crate) fn proof<T: Copy + Into<u64>>(self, values: &[T]) -> Option<Proof> {
        let len = values.len() as u64;
        let window = len - len.checked_sub(self.most_taken)? / self.most_parts;
        let period = Period::ending(values, window as usize).filter(|&period| self.values_needed(period) <= len)?;
        Some(Proof { period, theorem: Theorem::GuySmith })
    }

    /// A period that the table follows, and that a table up to half as long again might prove.
    pub(super) fn foresee<T: Copy + Into<u64>>(self, values: &[T]) -> Option<Period> {
        Period::ending(values, if self.most_parts == 1 { self.most_taken as usize } else { values.len() / 4 })
    }
}

/// The arithmetic period that `values` prove for the game that takes any amount, with exceptions
/// up to `largest_barred`.
///
/// The options of a heap are all heaps further back than that, and some of the nearer ones. If from
/// one heap to the heap a period later the values of both kinds rise by the saltus, and the far ones
/// gain 0 to saltus − 1, then the mex rises by the saltus too, and the same holds one heap on.
pub(super) fn prove_all_but<T: Copy + Into<u64>>(values: &[T], largest_barred: u64) -> Option<Proof> {
    let period = Period::observed(values)?;
    let later_far = (values.len() as u64).checked_sub(largest_barred)?;
    let earlier_far = later_far.checked_sub(period.period).filter(|&end| end >= period.preperiod)?;
    let value_set = |end: u64| {
        let mut present = Vec::new();
        for value in values[..end as usize].iter().map(|&value| value.into() as usize) {
            present.resize(present.len().max(value + 1), false);
            present[value] = true;
        }
        present
    };
    let raised = [vec![true; period.saltus as usize], value_set(earlier_far)].concat();
    (value_set(later_far) == raised).then_some(Proof { period, theorem: Theorem::AllBut })
}

/// Austin's theorem, for a finite code whose moves may leave three piles.
///
/// With a saltus that is a power of 2, XOR treats the multiples of the saltus and the remainders apart,
/// and any way in which the period could fail shows within eight periods. Splitting off one pile and
/// halving the rest reaches every value that is not close to the heap's own.
#[derive(Debug, Clone, Copy)]
pub(super) struct Austin {
    most_taken: u64,
    /// Whether both odd and even amounts may be taken so as to leave three piles.
    takes_either_parity: bool,
}

impl Austin {
    /// None for a game that the theorem does not cover.
    pub(super) fn of(structure: &Structure) -> Option<Self> {
        let Structure::Code(code) = structure else { return None };
        let takes = |parity: u64| code.amounts_leaving(3).any(|amount| amount % 2 == parity);
        let theorem = Self { most_taken: code.head().len() as u64 - 1, takes_either_parity: takes(0) && takes(1) };
        (code.cycle().is_empty() && code.most_parts() == 3).then_some(theorem)
    }

    /// The least arithmetic period that `values`, from heap 0 on, prove.
    pub(super) fn proof<T: Copy + Into<u64>>(self, values: &[T]) -> Option<Proof> {
        let period = Period::observed(values).filter(|period| period.saltus.is_power_of_two())?;
        let irregular = period.preperiod.saturating_sub(1);
        let up_to = |last: u64| values[..=last as usize].iter().map(|&value| -> u64 { value.into() });
        let small_values_occur = |step: u64, saltus: u64| {
            let mut parities = vec![0u8; 2 * saltus as usize];
            for (heap, value) in up_to(irregular + 2 * step).enumerate().skip(1) {
                parities.get_mut(value as usize).into_iter().for_each(|seen| *seen |= 1 << (heap % 2));
            }
            parities.iter().all(|&seen| seen == 3 || seen > 0 && self.takes_either_parity)
        };
        let mut multiples = (0..32)
            .map(|doublings| (period.period << doublings, period.saltus << doublings))
            .take_while(|(step, _)| irregular + 8 * step + self.most_taken < values.len() as u64);
        let fits = |(step, saltus): (u64, u64)| {
            step >= self.most_taken + 2
                && up_to(irregular).all(|value| value < saltus)
                && up_to(irregular + step).all(|value| value < 2 * saltus)
                && small_values_occur(step, saltus)
        };
        multiples.any(fits).then_some(Proof { period, theorem: Theorem::Austin })
    }
}
