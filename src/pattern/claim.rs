//! What the values of single heaps do in the long run, and how sure that is.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::guess::broken_period;
use super::{Proof, Theorem};
use crate::formula::{Formula, Kind, Period};
use crate::text::grouped;

/// How sure a pattern is. It is displayed as the `status` of data files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// It holds for every heap, by a theorem whose conditions were checked.
    Proved(Theorem),
    /// It holds for the heaps that were computed, and nothing more is known.
    Conjectured,
    /// No pattern was found.
    Unknown,
}

impl fmt::Display for Certainty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Proved(_) => "proved",
            Self::Conjectured => "conjectured",
            Self::Unknown => "unknown",
        })
    }
}

/// A pattern that held for long, and then failed. It is displayed as one sentence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Break {
    claim: String,
    period: Option<Period>,
    heap: u64,
}

impl Break {
    pub(super) fn of_period(period: Period, heap: u64) -> Self {
        Self { claim: period.to_string(), period: Some(period), heap }
    }

    /// What seemed to hold, if that was a period.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The heap whose value it gets wrong.
    pub fn heap(&self) -> u64 {
        self.heap
    }
}

impl fmt::Display for Break {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} seemed to hold, but breaks at heap {}.", self.claim, grouped(self.heap))
    }
}

/// What the values of single heaps do in the long run.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub(super) shape: Shape,
    theorem: Option<Theorem>,
    pub(super) checked_to: u64,
    pub(super) broken: Option<Break>,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    None,
    Period(Period),
    Formula(Formula),
    /// A formula of which a file has kept only the words.
    Stated(Kind, String),
}

/// A pattern as a survey's checkpoint keeps it.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPattern {
    period: Option<Period>,
    formula: Option<(Kind, String)>,
    theorem: Option<Theorem>,
    checked_to: u64,
    broken: Option<Break>,
}

impl Pattern {
    pub(crate) fn proved(proof: Proof, checked_to: u64) -> Self {
        Self { shape: Shape::Period(proof.period()), theorem: Some(proof.theorem()), checked_to, broken: None }
    }

    /// The period that `values`, from heap 0 on, suggest without proof.
    pub(crate) fn conjectured<T: Copy + Into<u64>>(values: &[T]) -> Self {
        let shape = Period::observed(values).map_or(Shape::None, Shape::Period);
        let checked_to = (values.len() as u64).saturating_sub(1);
        Self { shape, theorem: None, checked_to, broken: broken_period(values) }
    }

    /// `_theorem` is what the prover made of this very pattern.
    #[cfg(feature = "lua")]
    pub(super) fn proved_as(self, _theorem: &crate::proof::Theorem) -> Self {
        Self { theorem: Some(Theorem::Automata), broken: None, ..self }
    }

    #[cfg(feature = "lua")]
    pub(super) fn refuted_at(self, heap: u64) -> Self {
        let broken = self.claim().map(|claim| Break { claim, period: self.period(), heap });
        Self { shape: Shape::None, broken, ..self }
    }

    /// Its form; None where nothing was found.
    pub fn kind(&self) -> Option<Kind> {
        match &self.shape {
            Shape::None => None,
            Shape::Period(period) => Some(period.kind()),
            Shape::Formula(formula) => Some(formula.kind()),
            Shape::Stated(kind, _) => Some(*kind),
        }
    }

    /// The least period, if the pattern is one.
    pub fn period(&self) -> Option<Period> {
        if let Shape::Period(period) = self.shape { Some(period) } else { None }
    }

    /// Whether it is proved, and by what.
    pub fn certainty(&self) -> Certainty {
        match self.shape {
            Shape::None => Certainty::Unknown,
            _ => self.theorem.map_or(Certainty::Conjectured, Certainty::Proved),
        }
    }

    /// Whether it is known to hold for every heap.
    pub fn is_proved(&self) -> bool {
        matches!(self.certainty(), Certainty::Proved(_))
    }

    /// The last heap that was computed.
    pub fn checked_to(&self) -> u64 {
        self.checked_to
    }

    /// Where nothing is proved: the latest long-lived pattern that turned out false.
    pub fn broken(&self) -> Option<&Break> {
        self.broken.as_ref()
    }

    fn claim(&self) -> Option<String> {
        match &self.shape {
            Shape::None => None,
            Shape::Period(period) => Some(period.to_string()),
            Shape::Formula(formula) => Some(formula.description()),
            Shape::Stated(_, claim) => Some(claim.clone()),
        }
    }

    /// One sentence: the pattern, and how sure it is.
    pub fn description(&self) -> String {
        match (self.claim(), self.theorem, grouped(self.checked_to)) {
            (None, _, last) if self.broken.as_ref().is_some_and(|broken| broken.heap > self.checked_to) => {
                format!("The pattern of heaps 0 to {last} does not last.")
            }
            (None, _, last) => format!("No pattern found in heaps 0 to {last}."),
            (Some(claim), Some(theorem), _) => format!("{claim}: proved by {theorem}."),
            (Some(claim), None, last) => format!("{claim}: conjectured, from heaps 0 to {last}."),
        }
    }

    pub(crate) fn stored(&self) -> StoredPattern {
        let (period, &Self { theorem, checked_to, .. }) = (self.period(), self);
        let formula = self.kind().filter(|_| period.is_none()).and_then(|kind| Some((kind, self.claim()?)));
        StoredPattern { period, formula, theorem, checked_to, broken: self.broken.clone() }
    }
}

impl StoredPattern {
    /// A checkpoint whose checksum is right is trusted, as a table's values are.
    pub(crate) fn restored(self) -> Pattern {
        let Self { period, formula, theorem, checked_to, broken } = self;
        let stated = formula.map(|(kind, claim)| Shape::Stated(kind, claim));
        Pattern { shape: period.map(Shape::Period).or(stated).unwrap_or(Shape::None), theorem, checked_to, broken }
    }
}
