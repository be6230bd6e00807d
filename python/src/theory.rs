//! Solutions, patterns, proofs and quotients.

use std::path::PathBuf;
use std::time::Duration;

use nimlab::charts::{AutomatonDiagram, ChartFormat, GraphChart, PeriodsChart};
use nimlab::formula::Language;
use nimlab::misere::{Quotient, QuotientSearch};
use nimlab::pattern::{Finding, PatternSearch};
use nimlab::proof::{Certificate, Claim, Prover, Theorem, Verdict};
use nimlab::rules::LARGEST_PILE;
use nimlab::solver::{GameGraph, Question};
use nimlab::store::shown;
use nimlab::survey::{Findings, Survey, Sweep, Tally};
use nimlab::tables::Page;
use nimlab::{Error, Game, Job, Limit, Position, Result, Solution};
use pyo3::prelude::*;

use crate::answer::{Answer, Shown, json, own_fields_page_and_table};
use crate::arguments::{Arguments, chosen};
use crate::call::Call;
use crate::failure::{Failure, Fallible};
use crate::frame::Frame;
use crate::values::opened;

/// A longer survey shows only its totals.
const MOST_GAMES_ON_A_PAGE: u64 = 100;

fn advised(error: Error) -> Error {
    error.advise_on(Limit::LastHeap, "`max` sets the last heap")
}

#[pyfunction]
pub fn solve(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (game, position): (Game, Position) = (arguments.get("self")?, arguments.get("piles")?);
    let (last, moves): (Option<u64>, _) = (arguments.get("max")?, arguments.within("moves", 0..=1_000_000)?);
    let (explain, remoteness) = (arguments.get("explain")?, arguments.get("remoteness")?);
    Call::new(arguments.py()).run(move |job| {
        let question = Question::new(&game).up_to(last).with_working(explain).with_remoteness(remoteness);
        let question = moves.into_iter().fold(question, |question, most| question.most_moves(most as usize));
        question.answer(&position, job).map(Answer::of).map_err(advised)
    })
}

#[pyfunction]
pub fn solve_all(arguments: Arguments<'_>) -> Fallible<Bound<'_, PyAny>> {
    let (game, positions): (Game, Vec<Position>) = (arguments.get("self")?, arguments.get("positions")?);
    let (last, remoteness, count): (Option<u64>, _, _) =
        (arguments.get("max")?, arguments.get("remoteness")?, arguments.get("count")?);
    if positions.is_empty() {
        return Err(Failure::input("the list of positions is empty"));
    }
    let frame = Call::new(arguments.py()).run(move |job| {
        let question = Question::new(&game).up_to(last).with_remoteness(remoteness).with_counts(count);
        Frame::of(question.answer_each(&positions, job).map_err(advised)?.batches(job))
    });
    Ok(frame?.into_polars(arguments.py())?)
}

impl Shown for Solution {
    own_fields_page_and_table!();

    fn chart(&self, _: &str, format: ChartFormat, job: &Job) -> Result<Vec<u8>> {
        format.encode(&GraphChart::of(&GameGraph::of(self.game(), self.position(), job)?))
    }
}

#[pyfunction]
pub fn pattern(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (game, checkpoint): (Game, Option<PathBuf>) = (arguments.get("self")?, arguments.get("checkpoint")?);
    let last = arguments.within("max", 0..=LARGEST_PILE)?;
    Call::new(arguments.py()).saving(checkpoint.is_some()).run(move |job| {
        let finding = match game.is_misere() {
            true => Surveyed::of(&Survey::of([game]).up_to(last), checkpoint, job)?.batches[0].as_slice()[0].clone(),
            false => PatternSearch::new(&game)
                .checkpoint(opened(checkpoint.as_deref(), &game)?.as_mut())
                .up_to(last)
                .run(job)?,
        };
        Ok(Answer::of(finding))
    })
}

impl Shown for Finding {
    own_fields_page_and_table!();

    fn text(&self, language: &str) -> Result<String> {
        self.code(chosen(language, &[("python", Language::Python), ("cpp", Language::Cpp)])?)
    }

    fn notes(&self) -> Vec<String> {
        self.doubts()
    }
}

#[pyfunction]
pub fn survey(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (number, up_to) = (|name| arguments.get::<Option<u64>>(name), arguments.get::<Option<u64>>("up_to")?);
    let up_to = || up_to.ok_or_else(|| Error::input("give `up_to`, the largest amount in the sets"));
    let sweeps = [
        number("octal")?.map(Sweep::octal),
        number("hexadecimal")?.map(Sweep::hexadecimal),
        number("subtract")?.map(|size| Sweep::subtraction(size, up_to()?)),
        number("allbut")?.map(|size| Sweep::all_but(size, up_to()?)),
    ];
    let survey = Survey::of(arguments.get::<Vec<Game>>("games")?).up_to(arguments.within("max", 0..=LARGEST_PILE)?);
    let survey = sweeps.into_iter().flatten().try_fold(survey, |survey, sweep| sweep.map(|it| survey.including(it)))?;
    if survey.games() == 0 {
        return Err(Failure::input("there is no game to survey; list some, or give such as octal=2"));
    }
    let (index, count) = arguments.get::<Option<_>>("shard")?.unwrap_or((1, 1));
    let survey = if arguments.get("misere")? { survey.in_misere_play() } else { survey }.shard(index, count)?;
    Frame::admit(survey.games())?;
    let checkpoint: Option<PathBuf> = arguments.get("checkpoint")?;
    let call = Call::new(arguments.py()).saving(checkpoint.is_some());
    call.run(move |job| Surveyed::of(&survey, checkpoint, job).map(Answer::of))
}

struct Surveyed {
    batches: Vec<Findings>,
    tally: Tally,
}

impl Surveyed {
    fn of(survey: &Survey, checkpoint: Option<PathBuf>, job: &Job) -> Result<Self> {
        let mut run = checkpoint.map_or_else(|| survey.run(job), |path| survey.run_with_checkpoint(&path, job))?;
        let batches = run.by_ref().collect::<Result<_>>()?;
        job.check().map(|()| Self { batches, tally: run.into_tally() })
    }
}

impl Shown for Surveyed {
    fn fields(&self, _: &Job) -> Result<String> {
        json(&serde_json::json!({"games": self.tally.games(), "proved": self.tally.proved()}))
    }

    fn page(&self, _: &Job) -> Result<Page> {
        let rows = self.batches.iter().filter(|_| self.tally.games() <= MOST_GAMES_ON_A_PAGE);
        Ok(rows.map(Findings::page).fold(Page::new(), Page::and).sentence(self.tally.to_string()))
    }

    fn frame(&self, _: &str, job: &Job) -> Result<Frame> {
        Frame::of(self.batches.iter().map(|findings| job.check().map(|()| findings.table())))
    }

    fn chart(&self, _: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        format.encode(&PeriodsChart::of(&self.tally))
    }

    fn notes(&self) -> Vec<String> {
        self.batches.iter().flat_map(Findings::as_slice).flat_map(Finding::doubts).collect()
    }
}

#[pyfunction]
pub fn prove(arguments: Arguments<'_>) -> Fallible<Answer> {
    arguments.excludes("losing", &["value"])?;
    let (losing, value): (Option<String>, Option<String>) = (arguments.get("losing")?, arguments.get("value")?);
    let prover = Prover::new(&arguments.get("self")?);
    let prover = arguments.get::<Option<u64>>("steps")?.into_iter().fold(prover, Prover::steps);
    let prover = losing.map(Claim::losing).or(value.map(Claim::value)).into_iter().fold(prover, Prover::claim);
    let piles = arguments.get::<Option<u64>>("pile_count")?.map(|count| count as usize);
    let prover = piles.into_iter().fold(prover, Prover::pile_count);
    Call::new(arguments.py()).run(move |job| prover.run(job).map(Answer::of))
}

#[pyfunction]
pub fn check_certificate(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (path, steps): (PathBuf, Option<u64>) = (arguments.get("path")?, arguments.get("steps")?);
    Call::new(arguments.py()).run(move |job| {
        let checked = Certificate::read(&path)?.check(steps.unwrap_or(Certificate::USUAL_STEPS), job);
        checked.map(Answer::of).map_err(|error| error.at(shown(&path)).advise_on(Limit::Work, "allow more `steps`"))
    })
}

fn theorem(verdict: &Verdict) -> Result<&Theorem> {
    verdict.theorem().ok_or_else(|| Error::input("nothing was proved, so there is no certificate or chart"))
}

impl Shown for Verdict {
    own_fields_page_and_table!();

    fn chart(&self, _: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        format.encode(&AutomatonDiagram::of(theorem(self)?)?)
    }

    fn text(&self, _: &str) -> Result<String> {
        theorem(self)?.certificate().to_json()
    }
}

#[pyfunction]
pub fn quotient(arguments: Arguments<'_>) -> Fallible<Answer> {
    let search = QuotientSearch::new(&arguments.get("self")?);
    let search = search.up_to(arguments.within("max", 0..=QuotientSearch::LAST_HEAP)?);
    let search = search.time_limit(arguments.get::<Option<Duration>>("time_limit")?);
    let search =
        arguments.within("memory_limit", 1..=1_000_000)?.into_iter().fold(search, QuotientSearch::memory_limit);
    Call::new(arguments.py()).run(move |job| search.run(job).map(Answer::of).map_err(advised))
}

impl Shown for Quotient {
    fn fields(&self, _: &Job) -> Result<String> {
        json(self)
    }

    fn page(&self, _: &Job) -> Result<Page> {
        Ok(self.page())
    }

    fn frame(&self, _: &str, _: &Job) -> Result<Frame> {
        Frame::of(self.batches().map(Ok))
    }

    fn notes(&self) -> Vec<String> {
        let note = |stop| format!("the result is only for heaps up to {}: {stop}", self.last_heap());
        self.stopped_by().into_iter().map(note).collect()
    }
}
