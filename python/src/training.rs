//! The library's boards and labels over NumPy arrays.

use std::sync::{Arc, Mutex, TryLockError};

use nimlab::agents::{AgentSpec, Entrant};
use nimlab::arena::Practice;
use nimlab::rng::fresh_seed;
use nimlab::solver::Verdict;
use nimlab::training::{self, Actions, Environment, Labels, Outcome, Seat};
use nimlab::{Error, Game, Job, Position, Result};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::agents::{listed_starts, programs, start_bounds};
use crate::arguments::{Arguments, chosen, refusal};
use crate::call::{Call, at_once};
use crate::failure::Fallible;

type Row<'py, T> = Bound<'py, PyArray1<T>>;
type Rows<'py, T> = Bound<'py, PyArray2<T>>;

/// The order of `VERDICTS` in `envs/_boards.py`; the next number stands for no verdict.
const VERDICTS: [Verdict; 4] = [Verdict::Winning, Verdict::Blunder, Verdict::AlreadyLost, Verdict::Unknown];

fn code(verdict: Option<Verdict>) -> u8 {
    VERDICTS.iter().position(|&known| Some(known) == verdict).unwrap_or(VERDICTS.len()) as u8
}

fn reward(outcome: &Outcome) -> f64 {
    outcome.won().map_or(0.0, |won| if won { 1.0 } else { -1.0 })
}

fn rows<T: numpy::Element>(py: Python<'_>, flat: Vec<T>, width: usize) -> Rows<'_, T> {
    Array2::from_shape_vec((flat.len() / width, width), flat).expect("the rows are whole").into_pyarray(py)
}

/// Python may change an array while the GIL is released.
fn copied<T: numpy::Element + Clone>(array: &PyReadonlyArray1<'_, T>) -> Result<Vec<T>> {
    array.as_slice().map(<[T]>::to_vec).map_err(|error| Error::input(error.to_string()))
}

/// The observations and the masks.
fn view(boards: &training::Boards) -> (Vec<i64>, Vec<bool>) {
    (boards.actions().observe(boards.positions()), boards.masks())
}

#[pyclass(frozen, module = "nimlab._nimlab")]
pub struct Boards {
    boards: Arc<Mutex<training::Boards>>,
    actions: Arc<Actions>,
    /// The numbers in an observation.
    width: usize,
    /// Whether the opponent may think for long, so that Ctrl-C has to reach it.
    is_slow: bool,
}

impl Boards {
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        asks_opponent: bool,
        work: impl FnOnce(&mut training::Boards, &Job) -> Result<T> + Send + 'static,
    ) -> Fallible<T> {
        let run = |boards: &Mutex<training::Boards>, job: &Job| match boards.try_lock() {
            Ok(mut boards) => work(&mut boards, job),
            Err(TryLockError::Poisoned(boards)) => work(&mut boards.into_inner(), job),
            Err(TryLockError::WouldBlock) => Err(Error::input("the environment is in the middle of another step")),
        };
        if !(asks_opponent && self.is_slow) {
            return at_once(py, |job| run(&self.boards, job));
        }
        let boards = Arc::clone(&self.boards);
        Call::new(py).run(move |job| run(&boards, job))
    }

    fn admitted(&self, arguments: &Arguments<'_>) -> Fallible<Position> {
        let position = arguments.get("piles")?;
        Ok(self.actions.admit(&position).map(|()| position)?)
    }
}

/// The observation, mask, reward, verdict, reply and forfeit.
type Step<'py> = (Row<'py, i64>, Row<'py, bool>, f64, u8, u8, Option<String>);
/// The same for all boards, after the observations from before finished games were begun anew.
type Steps<'py> =
    (Rows<'py, i64>, Rows<'py, i64>, Rows<'py, bool>, Row<'py, f64>, Row<'py, u8>, Row<'py, u8>, Option<String>);

#[pymethods]
impl Boards {
    #[new]
    fn new(arguments: Arguments<'_>) -> Fallible<Self> {
        let (game, opponent): (Game, Option<Entrant>) = (arguments.get("game")?, arguments.get("opponent")?);
        let bounds = start_bounds(&arguments, &game)?.unequal(!arguments.get("allow_equal")?);
        let starts = listed_starts(&arguments)?.map_or(bounds.into(), Practice::from);
        let seats = [("first", Seat::First), ("second", Seat::Second), ("random", Seat::Random)];
        let seat = arguments.get::<Option<String>>("seat")?.map_or(Ok(Seat::First), |word| chosen(&word, &seats))?;
        let is_quick =
            |spec: &AgentSpec| matches!(spec, AgentSpec::Random | AgentSpec::Optimal | AgentSpec::Noisy { .. });
        let is_slow = !opponent.as_ref().and_then(Entrant::spec).is_none_or(is_quick);
        let environment = Environment::new(game, starts).opponent(opponent).seat(seat).only(arguments.get("only")?);
        let environment = environment.programs(programs(&arguments)?);
        let (count, seed) = (arguments.get::<u64>("boards")? as usize, arguments.get::<Option<u64>>("seed")?);
        let environment = environment.seed(seed.unwrap_or_else(fresh_seed));
        let boards = Call::new(arguments.py()).run(move |job| environment.prepare(count, job))?;
        let (actions, width) = (Arc::clone(boards.actions()), boards.actions().observation_bounds().len());
        Ok(Self { boards: Arc::new(Mutex::new(boards)), actions, width, is_slow })
    }

    /// The number of actions, and the largest value of each observed number.
    fn spaces(&self) -> (usize, Vec<u64>) {
        (self.actions.count(), self.actions.observation_bounds())
    }

    /// The observations and masks of all boards, end to end.
    fn reset<'py>(&self, py: Python<'py>, seed: Option<u64>) -> Fallible<(Row<'py, i64>, Row<'py, bool>)> {
        let (observations, masks) = self.with(py, true, move |boards, job| {
            boards.clear(seed);
            boards.restart(job).map(|()| view(boards))
        })?;
        Ok((observations.into_pyarray(py), masks.into_pyarray(py)))
    }

    /// Steps a single board.
    fn step<'py>(&self, py: Python<'py>, action: &Bound<'py, PyAny>) -> Fallible<Step<'py>> {
        let action = action.extract::<i64>().map_err(|_| refusal(action, "an action; give an integer"))? as usize;
        let (outcome, (observation, mask), forfeit) = self.with(py, true, move |boards, job| {
            Ok((boards.step(&[action], job)?[0], view(boards), boards.take_forfeit().map(|it| it.to_string())))
        })?;
        let (observation, mask) = (observation.into_pyarray(py), mask.into_pyarray(py));
        Ok((observation, mask, reward(&outcome), code(outcome.verdict()), code(outcome.reply()), forfeit))
    }

    /// Steps all boards, and begins anew where a game ends.
    fn step_all<'py>(&self, py: Python<'py>, actions: PyReadonlyArray1<'py, i64>) -> Fallible<Steps<'py>> {
        let actions: Vec<_> = copied(&actions)?.into_iter().map(|action| action as usize).collect();
        let (outcomes, last, (observations, masks), forfeit) = self.with(py, true, move |boards, job| {
            let (outcomes, last) = (boards.step(&actions, job)?, boards.actions().observe(boards.positions()));
            boards.restart(job)?;
            Ok((outcomes, last, view(boards), boards.take_forfeit().map(|it| it.to_string())))
        })?;
        let codes =
            |of: fn(Outcome) -> Option<Verdict>| PyArray1::from_iter(py, outcomes.iter().map(|&it| code(of(it))));
        let (width, rewards) = (self.width, PyArray1::from_iter(py, outcomes.iter().map(reward)));
        let (last, observations) = (rows(py, last, width), rows(py, observations, width));
        let masks = rows(py, masks, self.actions.count());
        Ok((last, observations, masks, rewards, codes(Outcome::verdict), codes(Outcome::reply), forfeit))
    }

    fn masks<'py>(&self, py: Python<'py>) -> Fallible<Rows<'py, bool>> {
        let masks = self.with(py, false, |boards, _| Ok(boards.masks()))?;
        Ok(rows(py, masks, self.actions.count()))
    }

    fn winning_masks<'py>(&self, py: Python<'py>) -> Fallible<Rows<'py, bool>> {
        let unsolved = || Error::input("the game is too large to solve from these starts");
        let masks = self.with(py, false, move |boards, _| boards.winning_masks().ok_or_else(unsolved))?;
        Ok(rows(py, masks, self.actions.count()))
    }

    fn random_actions<'py>(&self, py: Python<'py>) -> Fallible<Row<'py, i64>> {
        let draw = |boards: &mut training::Boards| {
            boards.random_actions().into_iter().map(|action| action as i64).collect::<Vec<_>>()
        };
        Ok(self.with(py, false, move |boards, _| Ok(draw(boards)))?.into_pyarray(py))
    }

    fn positions(&self, py: Python<'_>) -> Fallible<Vec<String>> {
        self.with(py, false, |boards, _| Ok(boards.positions().map(Position::to_string).collect()))
    }

    /// The observation and mask of any position within the bounds.
    fn view<'py>(&self, arguments: Arguments<'py>) -> Fallible<(Row<'py, i64>, Row<'py, bool>)> {
        let (position, py) = ([self.admitted(&arguments)?], arguments.py());
        Ok((self.actions.observe(position.iter()).into_pyarray(py), self.actions.mask(&position[0]).into_pyarray(py)))
    }

    /// An action's move from such a position, in words and by what it leaves.
    fn chosen(&self, arguments: Arguments<'_>) -> Fallible<Option<(String, String)>> {
        let (position, action) = (self.admitted(&arguments)?, arguments.get::<u64>("action")?);
        let chosen = self.actions.chosen(&position, action as usize);
        Ok(chosen.map(|chosen| (chosen.in_words(&position), position.after(&chosen).to_string())))
    }
}

/// Who wins each row, and its Grundy value or -1.
#[pyfunction]
pub fn label<'py>(
    arguments: Arguments<'py>,
    sizes: PyReadonlyArray1<'py, u64>,
) -> Fallible<(Row<'py, bool>, Row<'py, i64>)> {
    let (game, piles, py): (Game, _, _) =
        (arguments.get("game")?, arguments.get::<u64>("piles")? as usize, arguments.py());
    let sizes = copied(&sizes)?;
    let (won, grundy): (Vec<_>, Vec<_>) = Call::new(py).run(move |job| {
        let labels = Labels::of(&game, &sizes, piles, job)?;
        Ok((labels.won().collect(), labels.grundy().map(|value| value.map_or(-1, |value| value as i64)).collect()))
    })?;
    Ok((won.into_pyarray(py), grundy.into_pyarray(py)))
}
