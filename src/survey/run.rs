//! Which games a survey has, and how they are gone through: a batch at a time, in parallel.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::journal::Journal;
use super::sweep::Parameter;
use super::{Findings, Sweep, Tally};
use crate::error::{Error, ErrorKind, Result};
use crate::grundy::GrundyTable;
use crate::job::{Job, Stage};
use crate::misere;
use crate::pattern::{Finding, LAST_WITH_COSTLY_HEAPS, PatternSearch};
use crate::rules::{Convention, Game};

const GAMES_PER_BATCH: u64 = 8_192;

/// A request for the patterns of many games, in either convention.
#[derive(Debug, Clone)]
#[must_use]
pub struct Survey {
    sweeps: Vec<Sweep>,
    /// Each with its largest value.
    parameters: BTreeMap<Parameter, u64>,
    is_misere: bool,
    last: Option<u64>,
    shard: (u64, u64),
}

impl Default for Survey {
    fn default() -> Self {
        Self::new()
    }
}

impl Survey {
    /// A survey of no games yet.
    pub fn new() -> Self {
        Self { sweeps: Vec::new(), parameters: BTreeMap::new(), is_misere: false, last: None, shard: (1, 1) }
    }

    /// A survey of these games, with no columns for their parameters.
    pub fn of(games: impl IntoIterator<Item = Game>) -> Self {
        Self { sweeps: vec![Sweep::listed(games)], ..Self::new() }
    }

    /// Adds games at the end, and columns for their parameters.
    pub fn including(mut self, sweep: Sweep) -> Self {
        for (parameter, value) in sweep.parameters() {
            let largest = self.parameters.entry(parameter).or_default();
            *largest = value.max(*largest);
        }
        self.sweeps.push(sweep);
        self
    }

    /// Plays every game misère.
    pub fn in_misere_play(self) -> Self {
        Self { is_misere: true, ..self }
    }

    /// Computes each game until a proof or this heap.
    pub fn up_to(self, last: impl Into<Option<u64>>) -> Self {
        Self { last: last.into(), ..self }
    }

    /// Takes only every `count`th game, beginning with game `index`. Both count from 1.
    pub fn shard(self, index: u64, count: u64) -> Result<Self> {
        match (1..=count).contains(&index) {
            true => Ok(Self { shard: (index, count), ..self }),
            false => Err(Error::input(format!("there is no shard `{index}` of {count}"))),
        }
    }

    /// The number of games in its shard.
    pub fn games(&self) -> u64 {
        let (index, count) = self.shard;
        self.sweeps.iter().map(Sweep::len).sum::<u64>().saturating_sub(index - 1).div_ceil(count)
    }

    /// Begins the survey. The work is done as the batches are asked for.
    pub fn run(&self, job: &Job) -> Result<Run<'_>> {
        self.begin(None, job)
    }

    /// Like [`run`](Self::run), but records each game in `checkpoint`, and goes on from that file if it exists.
    /// A file that is in use, damaged or for another survey is refused and left as it is.
    pub fn run_with_checkpoint(&self, checkpoint: &Path, job: &Job) -> Result<Run<'_>> {
        self.begin(Some(checkpoint), job)
    }

    fn begin(&self, checkpoint: Option<&Path>, job: &Job) -> Result<Run<'_>> {
        let coupled = self.sweeps.iter().flat_map(Sweep::listed_games).find(|game| !game.has_independent_piles());
        coupled.map(GrundyTable::empty).transpose()?;
        let journal = checkpoint.map(|path| Journal::open(path, &self.identity())).transpose()?;
        let stage = job.stage("games", Some(self.games().saturating_sub(journal.as_ref().map_or(0, Journal::entries))));
        let tally = Tally::new(&self.parameters, self.games());
        Ok(Run { survey: self, journal, next: Some(0), tally, stage, job: job.quiet() })
    }

    fn last_heap(&self) -> Option<u64> {
        self.last.or_else(|| self.sweeps.iter().find_map(Sweep::usual_last_heap))
    }

    fn identity(&self) -> String {
        let sweeps: Vec<String> = self.sweeps.iter().filter(|sweep| sweep.len() > 0).map(Sweep::identity).collect();
        let convention = if self.is_misere { " in misère play" } else { "" };
        let last = self.last_heap().map_or("no last heap".into(), |last| format!("to heap {last}"));
        format!("{}{convention}, {last}, shard {}/{}", sweeps.join(" and "), self.shard.0, self.shard.1)
    }

    /// `place` counts the games of the shard, from 0.
    fn game(&self, place: u64) -> Game {
        let mut index = place * self.shard.1 + self.shard.0 - 1;
        let sweep = self.sweeps.iter().find(|sweep| index.checked_sub(sweep.len()).map(|rest| index = rest).is_none());
        let game = sweep.expect("the place is within the shard").game(index);
        if self.is_misere { game.with_convention(Convention::Misere) } else { game }
    }

    fn examine(&self, game: Game, job: &Job) -> Result<Finding> {
        job.check()?;
        let is_family = self.sweeps.iter().any(|sweep| sweep.usual_last_heap().is_some());
        let pattern = match game.is_misere() {
            true => misere::pattern(&game, self.last_heap().unwrap_or(LAST_WITH_COSTLY_HEAPS), job),
            false => PatternSearch::new(&game).up_to(self.last_heap()).pattern(is_family, job),
        };
        let pattern = pattern.map_err(|error| if self.games() > 1 { error.at(game.name()) } else { error })?;
        Ok(Finding::new(game, pattern))
    }
}

/// A survey under way: an iterator over batches of findings, in the order of the games. There is at least one.
///
/// Once the job is cancelled it gives the games that were finished, and then ends.
pub struct Run<'a> {
    survey: &'a Survey,
    journal: Option<Journal>,
    /// The place of the next batch's first game; None at the end.
    next: Option<u64>,
    tally: Tally,
    stage: Stage,
    job: Job,
}

impl Run<'_> {
    /// How many games its checkpoint held when it began.
    pub fn games_recalled(&self) -> u64 {
        self.journal.as_ref().map_or(0, Journal::entries)
    }

    /// The batches so far, added up.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Ends the run and its report of progress.
    pub fn into_tally(self) -> Tally {
        self.tally
    }

    fn batch(&mut self, first: u64) -> Result<Findings> {
        let (survey, end) = (self.survey, self.survey.games().min(first + GAMES_PER_BATCH));
        let recalled = self.journal.as_mut().map(|journal| journal.recall(first..end)).transpose()?.unwrap_or_default();
        let find = |place: u64| {
            if let Some(pattern) = recalled.get(&place) {
                return Ok(Finding::new(survey.game(place), pattern.clone()));
            }
            let finding = survey.examine(survey.game(place), &self.job)?;
            self.journal.as_ref().map_or(Ok(()), |journal| journal.add(place, finding.pattern()))?;
            self.stage.advance(1);
            Ok(finding)
        };
        let outcomes = (first as usize..end as usize).into_par_iter().with_max_len(1).map(|place| find(place as u64));
        let is_unfinished =
            |outcome: &Result<Finding>| matches!(outcome, Err(error) if error.kind() == ErrorKind::Interrupted);
        let findings: Vec<Finding> = outcomes.filter(|outcome| !is_unfinished(outcome)).collect::<Result<_>>()?;
        findings.iter().for_each(|finding| self.tally.add(finding));
        self.next = (end < survey.games() && !self.job.is_cancelled()).then_some(end);
        Ok(Findings { findings, parameters: survey.parameters.keys().copied().collect() })
    }
}

impl Iterator for Run<'_> {
    type Item = Result<Findings>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next.take().map(|first| self.batch(first))
    }
}
