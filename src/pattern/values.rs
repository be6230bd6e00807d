//! The values of a range of heaps.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Pattern, PatternSearch, Sequence};
use crate::error::{Error, Limit, Result};
use crate::grundy::{ClosedForm, ValuesFromMoves, Working};
use crate::job::Job;
use crate::rules::{Convention, Game, LARGEST_PILE, Pile};
use crate::tables::{Heading, Table};
use crate::text::{counted, grouped};

const MOST_ROWS: u64 = 4_000_000_001;
const HEAPS_PER_BATCH: u64 = 1 << 16;

/// The Grundy values of some heaps: computed from the rules, and past a proof taken from the theorem.
///
/// It serialises as its rows, beside the game and `computed_to`.
pub struct HeapValues {
    pub(super) sequence: Sequence,
    heaps: RangeInclusive<u64>,
    pub(super) only_losing: bool,
    pattern: OnceLock<Pattern>,
}

/// The largest and the last of some [`HeapValues`].
#[derive(Debug, Clone, serde::Serialize)]
pub struct Summary {
    from: u64,
    max: u64,
    max_value: u64,
    max_value_at: u64,
    last_value: u64,
    computed_to: u64,
    variant: String,
    convention: Convention,
}

impl PatternSearch<'_> {
    /// The values of `heaps`, which may lie beyond any table if a period is proved.
    pub fn values(self, heaps: RangeInclusive<u64>, job: &Job) -> Result<HeapValues> {
        let (first, last) = (*heaps.start(), *heaps.end());
        if first > last {
            return Err(Error::input(format!("the first heap, `{first}`, is past the last, {last}")));
        }
        if last > LARGEST_PILE {
            return Err(Error::over(Limit::PileSize, LARGEST_PILE, format!("heap `{last}` is larger than 10^18")));
        }
        Ok(HeapValues { sequence: self.reaching(last, job)?, heaps, only_losing: false, pattern: OnceLock::new() })
    }
}

impl HeapValues {
    /// Refuses more heaps than can be listed or drawn. A [`summary`](Self::summary) has no such limit.
    pub fn admit_rows(heaps: &RangeInclusive<u64>) -> Result<()> {
        if heaps.end().saturating_sub(*heaps.start()) < MOST_ROWS {
            return Ok(());
        }
        let message =
            format!("heaps {} to `{}` are more than the limit of {}", heaps.start(), heaps.end(), grouped(MOST_ROWS));
        Err(Error::over(Limit::Rows, MOST_ROWS, message))
    }

    /// Keeps only the rows of the heaps that are lost for the player to move.
    #[must_use]
    pub fn only_losing(self) -> Self {
        Self { only_losing: true, ..self }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        self.sequence.table().game()
    }

    /// The heaps that were asked for.
    pub fn heaps(&self) -> RangeInclusive<u64> {
        self.heaps.clone()
    }

    /// The value of any heap up to the last, and with a proved period of any up to 10¹⁸.
    pub fn get(&self, heap: u64) -> Option<u64> {
        (heap <= LARGEST_PILE && self.sequence.reaches(heap)).then(|| self.sequence.value(heap))
    }

    #[cfg(feature = "charts")]
    pub(crate) fn value(&self, heap: u64) -> u64 {
        self.sequence.value(heap)
    }

    /// The last heap whose value came from the rules.
    pub fn computed_to(&self) -> u64 {
        (self.sequence.table().len() - 1).min(*self.heaps.end())
    }

    /// What the table proves or suggests. [`PatternSearch::run`] also tries the prover.
    pub fn pattern(&self) -> &Pattern {
        self.pattern.get_or_init(|| self.sequence.pattern())
    }

    /// Whether the values were confirmed against a formula that is known to hold.
    pub fn has_closed_form(&self) -> bool {
        ClosedForm::of(self.game()).is_some()
    }

    /// The pattern in one sentence, as a formula where the game has a well-known one.
    pub fn statement(&self) -> String {
        let known = ClosedForm::of(self.game()).map(|form| format!("{}: proved by induction.", form.statement()));
        known.unwrap_or_else(|| self.pattern().description())
    }

    /// Where the values come from, in a sentence or two.
    pub fn origin(&self) -> String {
        let (confirmed, source) = match self.has_closed_form() {
            true => (", and confirmed the closed form on every one", "the theorem"),
            false => ("", "the proved period"),
        };
        let computed =
            format!("Computed {} by mex from the rules{confirmed}.", counted(self.computed_to() + 1, "value"));
        match self.computed_to() < *self.heaps.end() {
            true => format!("{computed} Heaps past {} come from {source}.", grouped(self.computed_to())),
            false => computed,
        }
    }

    /// The largest and the last value.
    pub fn summary(&self) -> Summary {
        let ((max_value, max_value_at), (from, max)) = (self.sequence.largest(self.heaps()), self.heaps().into_inner());
        let (variant, convention) = (self.game().name().into(), self.game().convention());
        let (last_value, computed_to) = (self.sequence.value(max), self.computed_to());
        Summary { from, max, max_value, max_value_at, last_value, computed_to, variant, convention }
    }

    /// What its rows say about themselves.
    pub fn heading(&self) -> Heading {
        Heading::of_game("Grundy values", self.game()).with("computed_to", self.computed_to())
    }

    /// Those of `heaps` that have a row.
    pub(super) fn listed(&self, heaps: RangeInclusive<u64>) -> impl Iterator<Item = u64> {
        heaps.filter(|&heap| !self.only_losing || self.sequence.value(heap) == 0)
    }

    /// The heaps that have a row, a batch at a time.
    pub(super) fn listed_batches(&self, job: &Job) -> impl Iterator<Item = Result<Vec<u64>>> {
        let stage = job.stage("rows", Some(self.heaps.end() - self.heaps.start() + 1));
        self.heaps().step_by(HEAPS_PER_BATCH as usize).map(move |first| {
            Self::admit_rows(&self.heaps).and_then(|()| job.check())?;
            let last = (first + HEAPS_PER_BATCH - 1).min(*self.heaps.end());
            stage.advance(last - first + 1);
            Ok(self.listed(first..=last).collect())
        })
    }

    /// The rows `n`, `grundy`, `variant`, `convention`, a batch at a time.
    pub fn batches(&self, job: &Job) -> impl Iterator<Item = Result<Table>> {
        self.listed_batches(job).map(|heaps| Ok(self.rows(heaps?.into_iter())))
    }

    fn rows(&self, heaps: impl Iterator<Item = u64> + Clone) -> Table {
        let values = heaps.clone().map(|heap| self.sequence.value(heap));
        Table::new().with("n", heaps).with("grundy", values).naming_game(self.game())
    }

    /// How each value follows from the moves.
    pub fn working(&self, job: &Job) -> Result<Working> {
        Working::admit(*self.heaps.end())?;
        let (rules, mut from_moves) = (self.sequence.table().rules(), ValuesFromMoves::default());
        let mut value = |pile: Pile| match self.get(pile.size).filter(|_| pile.state == 0) {
            Some(value) => Ok(value),
            None => from_moves.compute(rules, pile, job),
        };
        let sum = |piles: &[Pile]| piles.iter().try_fold(0, |sum, &pile| Ok(sum ^ value(pile)?));
        let heaps: Vec<u64> = self.listed(self.heaps()).collect();
        Working::of_heaps(self.game(), heaps.clone(), || self.rows(heaps.into_iter()), sum, job)
    }
}

impl Serialize for HeapValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        struct Rows<'a>(&'a HeapValues);
        impl Serialize for Rows<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                use serde::ser::{Error, SerializeSeq};
                let (mut rows, job) = (serializer.serialize_seq(None)?, Job::new());
                for batch in self.0.batches(&job) {
                    let batch = batch.map_err(S::Error::custom)?;
                    (0..batch.height()).try_for_each(|index| rows.serialize_element(&batch.row(index)))?;
                }
                rows.end()
            }
        }
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("variant", self.game().name())?;
        fields.serialize_entry("convention", &self.game().convention())?;
        fields.serialize_entry("computed_to", &self.computed_to())?;
        fields.serialize_entry("rows", &Rows(self))?;
        fields.end()
    }
}

impl Summary {
    /// The largest value.
    pub fn largest(&self) -> u64 {
        self.max_value
    }

    /// The first heap that has it.
    pub fn largest_at(&self) -> u64 {
        self.max_value_at
    }

    /// One row, with the fields that it serialises.
    pub fn table(&self) -> Table {
        Table::new()
            .with("from", [self.from])
            .with("max", [self.max])
            .with("max_value", [self.max_value])
            .with("max_value_at", [self.max_value_at])
            .with("last_value", [self.last_value])
            .with("computed_to", [self.computed_to])
            .with_constant("variant", &self.variant)
            .with_constant("convention", self.convention.name())
    }

    pub(super) fn sentences(&self) -> String {
        let [first, last, largest, at, closing] =
            [self.from, self.max, self.max_value, self.max_value_at, self.last_value].map(grouped);
        format!(
            "The largest value in heaps {first} to {last} is {largest}, first at heap {at}.\nThe last value is G({last}) = {closing}."
        )
    }
}
