//! Tables of values, and their working.

use std::path::{Path, PathBuf};

use nimlab::charts::ChartFormat;
use nimlab::grundy::Working;
use nimlab::pattern::{Checkpoint, HeapValues};
use nimlab::rules::LARGEST_PILE;
use nimlab::tables::Page;
use nimlab::values::Values;
use nimlab::{Error, Game, Job, Result};
use pyo3::prelude::*;

use crate::answer::{Answer, Shown, json, own_fields_page_and_table};
use crate::arguments::{Arguments, Range};
use crate::call::Call;
use crate::failure::{Failure, Fallible};
use crate::frame::Frame;

/// A longer table shows as its summary.
const MOST_ROWS_ON_A_PAGE: u64 = 2_000;

#[pyfunction]
pub fn values(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (game, losing): (Game, bool) = (arguments.get("self")?, arguments.get("losing")?);
    let (first, last) = (arguments.get::<u64>("start")?, arguments.within("max", 0..=LARGEST_PILE)?);
    let (piles, checkpoint) =
        (arguments.within("pile_count", 1..=1_000)?, arguments.get::<Option<PathBuf>>("checkpoint")?);
    let is_single = game.has_independent_piles();
    if checkpoint.is_some() && (game.is_misere() || !is_single) {
        return Err(Failure::input(format!("a checkpoint is for tables of single piles in normal play, not {game}")));
    }
    if piles.is_some() && is_single {
        return Err(Failure::input(format!("pile_count is for coupled piles; in {game} each has a value of its own")));
    }
    let request = Values::request(&game).from(first).up_to(last).only_losing(losing);
    let request = request.pile_count(piles.map(|count| count as usize));
    let heaps = request.sizes();
    if heaps.is_empty() {
        return Err(Failure::input(format!("start `{first}` is past the last heap, {}; raise max", heaps.end())));
    }
    if is_single && arguments.get("as_rows")? {
        Frame::admit(count(&heaps))?;
    }
    Call::new(arguments.py())
        .saving(checkpoint.is_some())
        .run(move |job| request.resume(opened(checkpoint.as_deref(), &game)?.as_mut(), job).map(Answer::of))
}

pub fn opened(checkpoint: Option<&Path>, game: &Game) -> Result<Option<Checkpoint>> {
    checkpoint.map(|path| Checkpoint::open(path, game)).transpose()
}

fn count(heaps: &Range) -> u64 {
    heaps.end() - heaps.start() + 1
}

fn rows(values: &Values) -> u64 {
    if let Values::Coupled(table) = values { table.summary().row_count() } else { count(&values.sizes()) }
}

impl Shown for Values {
    fn fields(&self, job: &Job) -> Result<String> {
        json(&self.summary(job)?.table().row(0))
    }

    fn page(&self, job: &Job) -> Result<Page> {
        Ok(if rows(self) <= MOST_ROWS_ON_A_PAGE { self.page() } else { self.summary(job)?.page() })
    }

    fn frame(&self, _: &str, job: &Job) -> Result<Frame> {
        Frame::admit(rows(self))?;
        Frame::of(self.batches(job))
    }

    fn chart(&self, _: &str, format: ChartFormat, job: &Job) -> Result<Vec<u8>> {
        match self {
            Self::Normal(values) => HeapValues::admit_rows(&values.heaps())?,
            Self::Misere(_) => Frame::admit(rows(self))?,
            _ => {}
        }
        format.encode(&*self.chart(job)?)
    }

    fn part(&self, job: &Job) -> Result<Answer> {
        self.working(job).map(Answer::of)
    }

    fn notes(&self) -> Vec<String> {
        let advised = |stop: &Error| stop.clone().advise("with a `max` it works longer").to_string();
        self.stopped_by().map(advised).into_iter().collect()
    }
}

impl Shown for Working {
    own_fields_page_and_table!();
}
