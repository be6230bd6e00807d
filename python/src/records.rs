//! Games in progress, saved and typed games, and a class's results.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use nimlab::charts::{ChartFormat, LearningCurve, Timeline, WinRates};
use nimlab::notation::{Assumed, PositionList};
use nimlab::record::{
    self, Class, GameFiles, Learning, Player, Reading, Review, SaveFile, SavedGame, Scoresheet, Setup,
};
use nimlab::tables::Page;
use nimlab::{Job, Position, Result};
use pyo3::prelude::*;

use crate::agents::programs;
use crate::answer::{Answer, Shown, json, own_fields_page_and_table};
use crate::arguments::Arguments;
use crate::call::{Call, locked};
use crate::failure::Fallible;
use crate::frame::Frame;

/// What a typed file is taken to be, where it does not say.
fn assumed(arguments: &Arguments<'_>) -> Fallible<Assumed> {
    Ok(Assumed::new(arguments.get("game")?, arguments.get("misere")?))
}

/// With the notes on how the file was read.
#[pyfunction]
pub fn read_positions(arguments: Arguments<'_>) -> Fallible<(Vec<String>, Vec<String>)> {
    let (path, assumed): (PathBuf, _) = (arguments.get("path")?, assumed(&arguments)?);
    Call::new(arguments.py()).run(move |job| {
        let list = PositionList::read(path, &assumed, job)?;
        Ok((list.positions().iter().map(Position::to_string).collect(), list.notes().into()))
    })
}

/// With the notes on how the file was read.
#[pyfunction]
pub fn replay(arguments: Arguments<'_>) -> Fallible<(Answer, Vec<String>)> {
    let (path, label): (PathBuf, Option<String>) = (arguments.get("path")?, arguments.get("label")?);
    let assumed = assumed(&arguments)?;
    Call::new(arguments.py()).run(move |job| {
        let sheet = Scoresheet::read(path, &assumed, job)?;
        let notes = sheet.notes().into();
        let record = sheet.into_record(label.as_deref()).map_err(|error| error.advise("choose one with `label`"))?;
        Ok((Answer::of(record.review(job)?), notes))
    })
}

impl Shown for Review {
    fn fields(&self, _: &Job) -> Result<String> {
        json(self)
    }

    fn page(&self, _: &Job) -> Result<Page> {
        Ok(self.page())
    }

    fn frame(&self, _: &str, _: &Job) -> Result<Frame> {
        Frame::of(self.batches())
    }

    fn chart(&self, name: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        format.encode(&if name == "values" { Timeline::of(self).with_values() } else { Timeline::of(self) })
    }
}

struct Report(Class, GameFiles);

#[pyfunction]
pub fn report(arguments: Arguments<'_>) -> Fallible<Answer> {
    let (paths, assumed): (Vec<PathBuf>, _) = (arguments.get("paths")?, assumed(&arguments)?);
    let reading =
        Reading::new().skip_unreadable(arguments.get("skip_unreadable")?).keep_moves(arguments.get("keep_moves")?);
    Call::new(arguments.py()).run(move |job| {
        let files = GameFiles::find(paths)?.each_once();
        Ok(Answer::of(Report(reading.read(files.paths(), &assumed, job)?, files)))
    })
}

impl Shown for Report {
    fn fields(&self, _: &Job) -> Result<String> {
        json(&self.0)
    }

    fn page(&self, _: &Job) -> Result<Page> {
        Ok(self.0.page())
    }

    fn frame(&self, name: &str, _: &Job) -> Result<Frame> {
        Frame::of_table(match name {
            "standings" => self.0.standings().table(),
            "moves" => self.0.moves().map_err(|error| error.advise("give keep_moves=True"))?,
            _ => self.0.table(),
        })
    }

    fn chart(&self, _: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        format.encode(&WinRates::of_class(&self.0))
    }

    fn part(&self, _: &Job) -> Result<Answer> {
        Ok(Answer::of(self.0.learning()))
    }

    fn notes(&self) -> Vec<String> {
        let skipped = self.0.unreadable().iter().map(|error| format!("skipped: {error}"));
        self.1.notes().iter().chain(self.0.notes()).cloned().chain(skipped).collect()
    }
}

impl Shown for Learning {
    own_fields_page_and_table!();

    fn chart(&self, _: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        format.encode(&LearningCurve::of(self))
    }
}

/// A game in progress, and the file that it is kept in.
#[pyclass(frozen, module = "nimlab._nimlab")]
pub struct Sitting(Arc<Mutex<(record::Sitting, Option<SaveFile>)>>);

impl Sitting {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut record::Sitting) -> Result<T> + Send + 'static,
    ) -> Fallible<T> {
        let shared = Arc::clone(&self.0);
        Call::new(py).run(move |_| question(&mut locked(&shared).0))
    }
}

#[pymethods]
impl Sitting {
    #[new]
    fn new(arguments: Arguments<'_>) -> Fallible<Self> {
        arguments.excludes("resume", &["piles", "game", "seed", "record"])?;
        let (resumed, new): (Option<PathBuf>, Option<PathBuf>) = (arguments.get("resume")?, arguments.get("record")?);
        let file = resumed.as_ref().map(SaveFile::resumed).or(new.map(SaveFile::new).transpose()?);
        let setup = match resumed {
            Some(path) => Setup::resuming(Call::new(arguments.py()).run(|job| SavedGame::read(path, job))?),
            None => Setup::new(arguments.get::<Option<_>>("game")?.unwrap_or_default(), arguments.get("piles")?),
        };
        let player = |name| -> Fallible<Option<Player>> {
            Ok(arguments.get::<Option<String>>(name)?.map(|who| who.parse()).transpose()?)
        };
        let setup = player("first")?.into_iter().fold(setup.programs(programs(&arguments)?), Setup::first);
        let setup = player("second")?.into_iter().fold(setup, Setup::second);
        let setup = arguments.get::<Option<u64>>("seed")?.into_iter().fold(setup, Setup::seed);
        Ok(Self(Arc::new(Mutex::new((Call::new(arguments.py()).run(|job| setup.begin(job))?, file)))))
    }

    /// Lets the agents move until a person has to, and saves the game.
    fn go_on(&self, py: Python<'_>) -> Fallible<()> {
        let shared = Arc::clone(&self.0);
        Call::new(py).run(move |job| {
            let (sitting, file) = &mut *locked(&shared);
            let mut played = Ok(());
            while played.is_ok() && !sitting.is_over() && sitting.is_agent(sitting.record().seat_to_move()) {
                played = sitting.agent_turn(job);
            }
            file.iter_mut().try_for_each(|file| file.save(sitting.saved())).and(played)
        })
    }

    fn play(&self, arguments: Arguments<'_>) -> Fallible<()> {
        let words = arguments
            .get::<String>("move")
            .or_else(|_| arguments.get("move").map(|to: Position| format!("to {to}")))?;
        self.ask(arguments.py(), move |sitting| sitting.play(&words))
    }

    fn undo(&self, py: Python<'_>) -> Fallible<bool> {
        self.ask(py, |sitting| Ok(sitting.undo().is_some()))
    }

    fn hint(&self, py: Python<'_>) -> Fallible<String> {
        self.ask(py, |sitting| Ok(sitting.ask_hint().to_string()))
    }

    /// The position, and the winner's name.
    fn state(&self, py: Python<'_>) -> Fallible<(String, Option<String>)> {
        self.ask(py, |sitting| {
            let record = sitting.record();
            Ok((record.position().to_string(), record.ending().winner().map(|seat| record.name(seat).into())))
        })
    }

    fn review(&self, py: Python<'_>) -> Fallible<Answer> {
        self.ask(py, |sitting| Ok(Answer::of(sitting.review())))
    }
}
