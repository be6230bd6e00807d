//! What an exam found, as values, rows and JSON.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::Marks;
use super::answers::{Answer, labels};
use super::board::{Extent, with_bounds};
use super::marks::{with_forfeits, with_marks};
use crate::agents::{AgentSpec, Disqualified, Member};
use crate::arena::Starts;
use crate::arena::tally::Forfeits;
use crate::rules::{Convention, Game};
use crate::tables::{Row, Table};

const MOST_BANDS: u64 = 24;

/// How one agent did on one board.
#[derive(Clone)]
pub struct Grade {
    agent: String,
    spec: Option<AgentSpec>,
    pub(super) extent: Extent,
    /// Where it practised, if it learns and that was not on this board.
    pub(super) practice: Option<String>,
    /// One for each repeat that has begun.
    pub(super) seeds: Vec<u64>,
    positions: u64,
    overall: Marks,
    /// By the number of counters, divided by [`band_width`](Self::band_width) and rounded up.
    bands: BTreeMap<u64, Marks>,
    pub(super) forfeits: Forfeits,
    wrong: Vec<Answer>,
}

impl Grade {
    pub(super) fn new(member: &Member, extent: &Extent, practice: Option<&Starts>) -> Self {
        let (seeds, positions, overall, bands, forfeits, wrong) = Default::default();
        let (agent, spec, extent) = (member.name.clone(), member.spec.clone(), extent.clone());
        let practice = practice.filter(|_| matches!(spec, Some(AgentSpec::QLearn(_)))).map(Starts::to_string);
        Self { agent, spec, extent, practice, seeds, positions, overall, bands, forfeits, wrong }
    }

    pub(super) fn add(&mut self, answer: &Answer, most_wrong: usize) {
        self.positions += 1;
        answer.forfeit().into_iter().for_each(|forfeit| self.forfeits.add(forfeit));
        if answer.wins.is_empty() && answer.forfeit().is_none() {
            return;
        }
        let (band, repeat) = (answer.counters().div_ceil(self.band_width()), self.seeds.len() - 1);
        self.overall.add(answer, repeat);
        self.bands.entry(band).or_default().add(answer, repeat);
        if !answer.wins.is_empty() && !answer.correct && self.wrong.len() < most_wrong {
            self.wrong.push(answer.clone());
        }
    }

    fn band_width(&self) -> u64 {
        self.extent.most_counters.div_ceil(MOST_BANDS).max(1)
    }

    /// The agent's name.
    pub fn agent(&self) -> &str {
        &self.agent
    }

    /// Which agent it is. None for one of your own.
    pub fn spec(&self) -> Option<&AgentSpec> {
        self.spec.as_ref()
    }

    /// The board's positions, in words.
    pub fn board(&self) -> &str {
        &self.extent.description
    }

    /// The fewest and the most piles of the board's positions.
    pub fn pile_counts(&self) -> RangeInclusive<u64> {
        self.extent.counts.clone()
    }

    /// The smallest and the largest of their piles.
    pub fn pile_sizes(&self) -> RangeInclusive<u64> {
        self.extent.sizes.clone()
    }

    /// The positions that it was shown, won and lost, over all repeats.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// Its marks on all of them.
    pub fn marks(&self) -> &Marks {
        &self.overall
    }

    /// Its marks by the number of counters in a position, in at most 25 ascending bands.
    pub fn by_size(&self) -> impl Iterator<Item = (RangeInclusive<u64>, &Marks)> + Clone {
        let width = self.band_width();
        self.bands.iter().map(move |(band, marks)| ((band * width + 1).saturating_sub(width)..=band * width, marks))
    }

    /// The first positions that it got wrong, each with its move and a winning one.
    pub fn wrong(&self) -> Table {
        let columns = ["position", "agent_move", "agent_result", "best_move", "best_result"];
        labels(&self.wrong, 0).select(&columns).expect("labels have these columns")
    }
}

/// What an [`Exam`](super::Exam) found.
#[derive(Clone)]
pub struct Grading {
    pub(super) game: Game,
    pub(super) seed: u64,
    pub(super) repeats: u64,
    pub(super) is_complete: bool,
    pub(super) grades: Vec<Grade>,
    pub(super) disqualified: Vec<Disqualified>,
}

impl Grading {
    /// The game that it was set in.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For each agent in turn, its grade on each board. Never empty.
    pub fn grades(&self) -> &[Grade] {
        &self.grades
    }

    /// The entries that could not start.
    pub fn disqualified(&self) -> &[Disqualified] {
        &self.disqualified
    }

    /// A row for each agent, board and band of sizes.
    pub fn table(&self) -> Table {
        let bands: Vec<_> =
            self.grades.iter().flat_map(|grade| grade.by_size().map(move |band| (grade, band))).collect();
        let table = by_size(bands.iter().map(|row| row.1.clone())).naming_game(&self.game);
        with_forfeits(self.with_setting(table, bands.iter().map(|row| row.0)), bands.iter().map(|row| row.1.1))
    }

    /// A row for each agent and board.
    pub fn summary(&self) -> Table {
        self.totals().naming_game(&self.game)
    }

    fn totals(&self) -> Table {
        let (grades, marks) = (|| self.grades.iter(), || self.grades.iter().map(Grade::marks));
        let table = self.with_setting(Table::new(), grades()).with("positions", grades().map(Grade::positions));
        with_forfeits(with_marks(table, marks()), marks())
    }

    /// Adds all that tells a row from those of other exams, so that they can be stacked.
    fn with_setting<'a>(&self, table: Table, grades: impl Iterator<Item = &'a Grade> + Clone) -> Table {
        let table =
            table.with("agent", grades.clone().map(Grade::agent)).with("seed", grades.clone().map(|_| self.seed));
        with_bounds(table, grades.clone().map(|grade| &grade.extent))
            .with("repeats", grades.clone().map(|grade| grade.seeds.len()))
            .with("effort", grades.clone().map(|grade| grade.spec.as_ref()?.effort()))
            .with("practice", grades.map(|grade| grade.practice.as_ref()))
    }
}

fn by_size<'a>(bands: impl Iterator<Item = (RangeInclusive<u64>, &'a Marks)> + Clone) -> Table {
    let table = Table::new()
        .with("counters_from", bands.clone().map(|band| *band.0.start()))
        .with("counters_to", bands.clone().map(|band| *band.0.end()));
    with_marks(table, bands.map(|band| band.1))
}

#[derive(Serialize)]
struct Document<'a> {
    variant: &'a str,
    convention: Convention,
    seed: u64,
    complete: bool,
    /// A single grade also stands at the top.
    #[serde(flatten)]
    only: Option<GradeEntry<'a>>,
    grades: Vec<GradeEntry<'a>>,
    disqualified: &'a [Disqualified],
}

#[derive(Serialize)]
struct GradeEntry<'a> {
    #[serde(flatten)]
    totals: Row<'a>,
    #[serde(serialize_with = "Forfeits::as_counts")]
    forfeits_by_cause: &'a Forfeits,
    by_seed: Table,
    by_size: Table,
    wrong: Table,
}

impl Serialize for Grading {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let totals = self.totals();
        let unseeded: Vec<_> =
            totals.columns().iter().map(|column| column.name()).filter(|&name| name != "seed").collect();
        let totals = totals.select(&unseeded).expect("it has these columns");
        let entry = |index: usize| {
            let grade = &self.grades[index];
            let accuracies = grade.overall.accuracy_by_repeat().chain(std::iter::repeat(None)).take(grade.seeds.len());
            GradeEntry {
                totals: totals.row(index),
                forfeits_by_cause: &grade.forfeits,
                by_seed: Table::new().with("seed", grade.seeds.iter().copied()).with("accuracy", accuracies),
                by_size: by_size(grade.by_size()),
                wrong: grade.wrong(),
            }
        };
        let document = Document {
            variant: self.game.name(),
            convention: self.game.convention(),
            seed: self.seed,
            complete: self.is_complete,
            only: (self.grades.len() == 1).then(|| entry(0)),
            grades: (0..self.grades.len()).map(entry).collect(),
            disqualified: &self.disqualified,
        };
        document.serialize(serializer)
    }
}
