//! Examinations of agents.

use nimlab::arena::{Bounds, Exam, Grade, Grading};
use nimlab::charts::{Accuracy, AccuracyBy, ChartFormat};
use nimlab::rng::fresh_seed;
use nimlab::tables::Page;
use nimlab::{Game, Job, Limit, Position, Result};
use pyo3::prelude::*;

use crate::agents::{Field, practice};
use crate::answer::{Answer, Shown, json};
use crate::arguments::{Arguments, Range, Several, chosen};
use crate::call::Call;
use crate::failure::{Failure, Fallible};
use crate::frame::Frame;
use crate::tournament::Kept;

struct Examined {
    grading: Grading,
    answers: Kept,
    notes: Vec<String>,
}

/// A board for each count with each size.
fn boards(arguments: &Arguments<'_>, game: &Game) -> Fallible<Vec<Bounds>> {
    let ranges = |name| -> Fallible<Vec<Option<Range>>> { Ok(arguments.get::<Several<_>>(name)?.0) };
    let (counts, sizes) = (ranges("pile_count")?, ranges("pile_size")?);
    let board =
        |count: &Option<Range>, size: &Option<Range>| Bounds::of(game, 0..=9).piles(count.clone()).sizes(size.clone());
    Ok(counts.iter().flat_map(|count| sizes.iter().map(|size| board(count, size))).collect())
}

#[pyfunction]
pub fn grade(arguments: Arguments<'_>) -> Fallible<Answer> {
    arguments.excludes("positions", &["pile_count", "pile_size", "sample"])?;
    let (game, Field { entrants, programs, is_serial, notes }) = (arguments.get("game")?, Field::read(&arguments)?);
    let (sample, balanced) = (arguments.within("sample", 1..=Exam::MOST_POSITIONS)?, arguments.get("balanced")?);
    if balanced && sample.is_none() {
        return Err(Failure::input("`balanced` needs a `sample`"));
    }
    let boards = boards(&arguments, &game)?;
    let exam = Exam::new(game).practice(practice(&arguments, boards[0].clone())?);
    let exam = match arguments.get::<Option<Vec<Position>>>("positions")? {
        Some(positions) => exam.positions(positions),
        None => boards.into_iter().fold(exam, Exam::within),
    };
    let exam = exam.enter(entrants).programs(programs).sample(sample).balanced(balanced);
    let exam = exam.repeats(arguments.get("repeats")?).all_winning_moves(arguments.get("all_winning_moves")?);
    let exam = exam.seed(arguments.get::<Option<_>>("seed")?.unwrap_or_else(fresh_seed));
    let keeps_answers = arguments.get("keep_answers")?;
    Call::new(arguments.py()).serial(is_serial).run(move |job| {
        let mut answers = Kept::default();
        let grading = if keeps_answers { exam.run_with(job, |rows| answers.add(rows)) } else { exam.run(job) };
        let grading = grading.map_err(|error| error.advise_on(Limit::Games, "take fewer with `sample`"))?;
        Ok(Answer::of(Examined { grading, answers, notes }))
    })
}

impl Shown for Examined {
    fn fields(&self, _: &Job) -> Result<String> {
        json(&self.grading)
    }

    fn page(&self, _: &Job) -> Result<Page> {
        Ok(self.grading.page())
    }

    fn frame(&self, name: &str, _: &Job) -> Result<Frame> {
        match name {
            "by_size" => Frame::of_table(self.grading.table()),
            "answers" => self.answers.frame("keep_answers=True"),
            _ => Frame::of_table(self.grading.summary()),
        }
    }

    fn chart(&self, name: &str, format: ChartFormat, _: &Job) -> Result<Vec<u8>> {
        use AccuracyBy::*;

        if name.is_empty() {
            return format.encode(&Accuracy::of(&self.grading));
        }
        let measures = [
            ("counters", Counters),
            ("board", Board),
            ("playouts", Playouts),
            ("training", Training),
            ("depth", Depth),
        ];
        let measure = chosen(name, &measures)?;
        measure.check(self.grading.grades().iter().filter_map(Grade::spec))?;
        format.encode(&Accuracy::by(&self.grading, measure))
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}
