//! What tournaments, exams and environments share: agents, among them Python functions, and starts.

use std::path::PathBuf;
use std::sync::Arc;

use nimlab::agents::{Entrant, ProgramOptions};
use nimlab::arena::{Bounds, Practice};
use nimlab::{Agent, Forfeit, Game, Move, Position, Turn};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::arguments::{Arguments, Range, Read};
use crate::call::try_errand;
use crate::failure::{Failure, Fallible};

/// A `Function` of `_agents.py`.
#[derive(Clone)]
struct Function {
    function: Arc<Py<PyAny>>,
    wants_legal: bool,
}

impl Agent for Function {
    fn choose(&mut self, turn: &mut Turn<'_>) -> Result<Move, Forfeit> {
        let sizes = |position: &Position| position.sizes().collect::<Vec<_>>();
        let states: Vec<_> = turn.position().piles().iter().map(|pile| pile.state()).collect();
        let legal = self.wants_legal.then(|| turn.legal_results()).flatten();
        let legal = legal.map(|results| results.iter().map(sizes).collect::<Vec<_>>());
        // The draw that an outside program gets, so a function plays the same games as its file does.
        let request = (sizes(turn.position()), states, legal, turn.rng().below(1 << 31));
        let function = Arc::clone(&self.function);
        let reply = try_errand(move |py| {
            let (result, error): (Bound<'_, PyAny>, Option<String>) = function.bind(py).call1(request)?.extract()?;
            Ok(match (error, Position::read(&result)) {
                (Some(error), _) => Err(Forfeit::crash(&error)),
                (None, Ok(position)) => Ok(position.to_string()),
                (None, Err(Failure::Python(raised))) if !raised.is_instance_of::<PyException>(py) => {
                    return Err(raised);
                }
                (None, Err(_)) => Ok(result.repr().map(|text| text.to_string()).unwrap_or_default()),
            })
        });
        // A cancelled run does not count the game that was under way.
        turn.move_to(&reply.unwrap_or_else(|| Err(Forfeit::resign("interrupted")))?)
    }
}

impl Read for Entrant {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        if !value.is_callable() {
            return Ok(String::read(value)?.parse()?);
        }
        let (name, wants_legal) = (String::read(&value.getattr("name")?)?, bool::read(&value.getattr("wants_legal")?)?);
        let agent = Function { function: Arc::new(value.clone().unbind()), wants_legal };
        Ok(Self::own(&name, move || agent.clone()))
    }
}

/// Who takes part in a tournament or an exam.
pub struct Field {
    pub entrants: Vec<Entrant>,
    pub programs: ProgramOptions,
    /// A function may remember things, so it gets its games one by one.
    pub is_serial: bool,
    pub notes: Vec<String>,
}

impl Field {
    pub fn read(arguments: &Arguments<'_>) -> Fallible<Self> {
        let (mut entrants, mut notes) = (arguments.get::<Vec<Entrant>>("agents")?, Vec::new());
        if let Some(folder) = arguments.get::<Option<PathBuf>>("entries")? {
            let (entries, others) = Entrant::entries(&folder)?;
            notes.extend(others.iter().map(|path| format!("skipped {}, which is no .py or .R file", path.display())));
            entrants.extend(entries);
        }
        let is_serial = entrants.iter().any(|entrant| entrant.spec().is_none());
        let in_order = arguments.get::<bool>("one_process")? && !is_serial;
        Ok(Self { entrants, programs: programs(arguments)?.one_process(in_order), is_serial, notes })
    }
}

pub fn programs(arguments: &Arguments<'_>) -> Fallible<ProgramOptions> {
    let options = ProgramOptions::default();
    let options = arguments.get::<Option<PathBuf>>("logs")?.into_iter().fold(options, ProgramOptions::logs);
    let options = arguments.get::<Option<_>>("move_time")?.into_iter().fold(options, ProgramOptions::move_time);
    Ok(arguments.get::<Option<_>>("handshake_time")?.into_iter().fold(options, ProgramOptions::handshake_time))
}

/// `piles` or `starts`, where one of them is given.
pub fn listed_starts(arguments: &Arguments<'_>) -> Fallible<Option<Vec<Position>>> {
    arguments.excludes("piles", &["starts", "pile_count", "pile_size"])?;
    arguments.excludes("starts", &["pile_count", "pile_size"])?;
    Ok(arguments.get::<Option<_>>("piles")?.map(|start| vec![start]).or(arguments.get("starts")?))
}

pub fn start_bounds(arguments: &Arguments<'_>, game: &Game) -> Fallible<Bounds> {
    let (sizes, counts): (Option<Range>, Option<Range>) = (arguments.get("pile_size")?, arguments.get("pile_count")?);
    Ok(Bounds::of(game, 1..=15).sizes(sizes).piles(counts))
}

/// What the arguments leave open is as in `tested`.
pub fn practice(arguments: &Arguments<'_>, tested: Bounds) -> Fallible<Option<Practice>> {
    arguments.excludes("train_positions", &["train_pile_size", "train_pile_count"])?;
    let sizes: Option<Range> = arguments.get("train_pile_size")?;
    let counts: Option<Range> = arguments.get("train_pile_count")?;
    let drawn = (sizes.is_some() || counts.is_some()).then(|| tested.sizes(sizes).piles(counts).into());
    Ok(arguments.get::<Option<Vec<Position>>>("train_positions")?.map(Practice::from).or(drawn))
}
