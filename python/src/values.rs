//! Tables of values, and their working.

use std::path::{Path, PathBuf};

use nimlab::charts::{ChartFormat, PositionMap, ValuesChart};
use nimlab::grundy::Working;
use nimlab::misere::GenusTable;
use nimlab::pattern::{Checkpoint, HeapValues, PatternSearch};
use nimlab::positions::PositionTable;
use nimlab::rules::LARGEST_PILE;
use nimlab::tables::Page;
use nimlab::{Error, Game, Job, Result};
use pyo3::prelude::*;

use crate::answer::{Answer, Shown, json, own_fields_page_and_table};
use crate::arguments::{Arguments, Range};
use crate::call::Call;
use crate::failure::{Failure, Fallible};
use crate::frame::Frame;

/// A longer table shows as its summary.
const MOST_ROWS_ON_A_PAGE: u64 = 2_000;

enum Values {
    Normal(Box<HeapValues>),
    Misere(GenusTable),
    Coupled(PositionTable),
}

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
    let usual_piles = if is_single { 1 } else { game.usual_pile_count() };
    let grid = PositionTable::request(&game).pile_count(piles.map_or(usual_piles, |count| count as usize));
    let heaps = first..=last.unwrap_or(*grid.sizes().end());
    if heaps.is_empty() {
        return Err(Failure::input(format!("start `{first}` is past the last heap, {}; raise max", heaps.end())));
    }
    if is_single && arguments.get("as_rows")? {
        Frame::admit(count(&heaps))?;
    }
    Call::new(arguments.py()).saving(checkpoint.is_some()).run(move |job| {
        Ok(Answer::of(if !is_single {
            let grid = grid.from(first).up_to(*heaps.end());
            Values::Coupled(if losing { grid.lost_only() } else { grid }.compute(job)?)
        } else if game.is_misere() {
            let compute = if last.is_some() { GenusTable::compute } else { GenusTable::within_reach };
            Values::Misere(compute(&game, heaps, job)?.only_losing(losing))
        } else {
            let values = searching(&game, checkpoint.as_deref(), |search| search.values(heaps, job))?;
            Values::Normal(Box::new(if losing { values.only_losing() } else { values }))
        }))
    })
}

pub fn searching<T>(game: &Game, file: Option<&Path>, ask: impl FnOnce(PatternSearch<'_>) -> Result<T>) -> Result<T> {
    let mut checkpoint = file.map(|path| Checkpoint::open(path, game)).transpose()?;
    ask(PatternSearch::new(game).checkpoint(checkpoint.as_mut()))
}

fn count(heaps: &Range) -> u64 {
    heaps.end() - heaps.start() + 1
}

impl Values {
    fn rows(&self) -> u64 {
        match self {
            Self::Normal(values) => count(&values.heaps()),
            Self::Misere(values) => count(&values.heaps()),
            Self::Coupled(values) => values.summary().row_count(),
        }
    }
}

impl Shown for Values {
    fn fields(&self, job: &Job) -> Result<String> {
        match self {
            Self::Normal(values) => json(&values.summary()),
            Self::Misere(values) => json(&values.summary(job)?),
            Self::Coupled(values) => json(&values.summary()),
        }
    }

    fn page(&self, job: &Job) -> Result<Page> {
        Ok(match (self, self.rows() <= MOST_ROWS_ON_A_PAGE) {
            (Self::Normal(values), true) => values.page(),
            (Self::Normal(values), false) => values.summary_page(),
            (Self::Misere(values), true) => values.page(),
            (Self::Misere(values), false) => values.summary(job)?.page(),
            (Self::Coupled(values), true) => values.page(),
            (Self::Coupled(values), false) => values.summary().page(),
        })
    }

    fn frame(&self, _: &str, job: &Job) -> Result<Frame> {
        Frame::admit(self.rows())?;
        match self {
            Self::Normal(values) => Frame::of(values.batches(job)),
            Self::Misere(values) => Frame::of(values.batches(job)),
            Self::Coupled(values) => Frame::of(values.batches(job)),
        }
    }

    fn chart(&self, _: &str, format: ChartFormat, job: &Job) -> Result<Vec<u8>> {
        match self {
            Self::Normal(values) => {
                HeapValues::admit_rows(&values.heaps()).and_then(|()| format.encode(&ValuesChart::of(values)))
            }
            Self::Misere(values) => {
                Frame::admit(self.rows()).and_then(|()| format.encode(&ValuesChart::of_misere(values, job)?))
            }
            Self::Coupled(values) => format.encode(&PositionMap::of(values)?),
        }
    }

    fn part(&self, job: &Job) -> Result<Answer> {
        match self {
            Self::Normal(values) => values.working(job),
            Self::Misere(values) => values.working(job),
            Self::Coupled(values) => values.working(job),
        }
        .map(Answer::of)
    }

    fn notes(&self) -> Vec<String> {
        let stop = if let Self::Misere(values) = self { values.stopped_by() } else { None };
        stop.into_iter().map(|stop| Error::advise(stop.clone(), "with a `max` it works longer").to_string()).collect()
    }
}

impl Shown for Working {
    own_fields_page_and_table!();
}
