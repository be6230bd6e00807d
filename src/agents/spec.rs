//! The names of agents, and how each is prepared.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::Strategy;
use super::exec::{Language, Launch, Program, ProgramOptions, command_words};
use super::greedy::Greedy;
use super::mcts::Mcts;
use super::minimax::Minimax;
use super::noisy::Noisy;
use super::optimal::Optimal;
use super::qlearn::QLearner;
use super::random::Random;
use super::ranking::Ranked;
use super::stubborn::Stubborn;
use super::tricky::Tricky;
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::notation::parse_number;
use crate::rng::Rng;
use crate::rules::{Game, Position};
use crate::solver::{Reach, Remoteness, Solver};
use crate::text::{closest, grouped, listed, quoted};

/// An example of each agent, with how it plays.
pub const LISTED_AGENTS: &[(&str, &str)] = &[
    ("random", "Picks evenly among the legal moves."),
    ("optimal", "Plays a winning move if there is one, else as random."),
    ("tricky", "Plays a winning move if there is one, else leaves the smallest share of winning replies."),
    ("stubborn", "Plays the quickest win if there is one, else the longest defence."),
    ("noisy:0.2", "Plays as random with this probability, else as optimal."),
    ("greedy", "Removes as many counters as it can."),
    ("minimax:4", "Searches this many moves ahead, with no theory."),
    ("mcts:1000", "Monte Carlo tree search with this many random playouts a move."),
    ("qlearn:10000", "Learns a table of moves from this many games against itself."),
    ("python:FILE", "A Python file with a function `move(piles)` that returns the piles after its move."),
    ("r:FILE", "The same in R."),
    ("exec:COMMAND", "An outside program that reads and writes JSON lines."),
];

/// An agent as the user names it. Parse one from text such as `mcts:1000`; [`LISTED_AGENTS`] has them all.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum AgentSpec {
    /// `random`.
    Random,
    /// `optimal`.
    Optimal,
    /// `tricky`.
    Tricky,
    /// `stubborn`.
    Stubborn,
    /// `noisy:P`.
    #[non_exhaustive]
    Noisy(f64),
    /// `greedy`.
    Greedy,
    /// `minimax:DEPTH`.
    #[non_exhaustive]
    Minimax(u64),
    /// `mcts:PLAYOUTS`.
    #[non_exhaustive]
    Mcts(u64),
    /// `qlearn:EPISODES`.
    #[non_exhaustive]
    QLearn(u64),
    /// `exec:COMMAND`.
    #[non_exhaustive]
    Exec(String),
    /// `python:FILE`.
    #[non_exhaustive]
    Python(PathBuf),
    /// `r:FILE`.
    #[non_exhaustive]
    R(PathBuf),
}

/// What agents are prepared from.
pub(crate) struct Setting<'a> {
    pub(super) game: &'a Game,
    solver: &'a Result<Solver>,
    draw_start: &'a dyn Fn(&mut Rng) -> Position,
    pub(super) draw_practice: &'a dyn Fn(&mut Rng) -> Position,
    /// None where there is only one start.
    reach: Option<Reach<'a>>,
    pub(super) seed: u64,
    pub(super) job: &'a Job,
    pub(super) programs: ProgramOptions,
}

impl<'a> Setting<'a> {
    /// `solver` may be the reason why there is none. Learning agents practise from `draw_start`.
    pub(crate) fn new(
        game: &'a Game,
        solver: &'a Result<Solver>,
        draw_start: &'a dyn Fn(&mut Rng) -> Position,
        seed: u64,
        job: &'a Job,
    ) -> Self {
        Self {
            game,
            solver,
            draw_start,
            draw_practice: draw_start,
            reach: None,
            seed,
            job,
            programs: ProgramOptions::default(),
        }
    }

    pub(crate) fn with_programs(self, programs: ProgramOptions) -> Self {
        Self { programs, ..self }
    }

    /// For a run with many starts, whose learners may practise from others.
    pub(crate) fn within(self, reach: Reach<'a>, draw_practice: &'a dyn Fn(&mut Rng) -> Position) -> Self {
        Self { reach: Some(reach), draw_practice, ..self }
    }
}

impl AgentSpec {
    /// Whether playing it runs someone's code, with the user's rights.
    pub fn is_outside_program(&self) -> bool {
        self.launch().is_some()
    }

    pub(super) fn function(language: Language, file: PathBuf) -> Self {
        if language == Language::Python { Self::Python(file) } else { Self::R(file) }
    }

    pub(super) fn launch(&self) -> Option<Launch> {
        match self {
            Self::Exec(command) => Some(Launch::Command(command.clone())),
            Self::Python(file) => Some(Launch::Function(Language::Python, file.clone())),
            Self::R(file) => Some(Launch::Function(Language::R, file.clone())),
            _ => None,
        }
    }

    /// Its depth, playouts or episodes, if it has one of those.
    pub fn effort(&self) -> Option<u64> {
        if let Self::Minimax(effort) | Self::Mcts(effort) | Self::QLearn(effort) = *self { Some(effort) } else { None }
    }

    /// Does any learning. Fails where the agent needs a solver and there is none.
    pub(crate) fn prepare(&self, setting: &Setting<'_>) -> Result<Arc<dyn Strategy>> {
        let prepared = self.check_breadth(setting).and_then(|()| self.strategy(setting));
        prepared.map_err(|error| error.at(format!("{} cannot play this game", quoted(&self.to_string()))))
    }

    fn strategy(&self, setting: &Setting<'_>) -> Result<Arc<dyn Strategy>> {
        let solver = || setting.solver.clone();
        Ok(match *self {
            Self::Random => Arc::new(Random),
            Self::Optimal => Arc::new(Optimal(solver()?)),
            Self::Tricky => Arc::new(Ranked(Tricky(solver()?))),
            Self::Stubborn => {
                let (solver, start) = (solver()?, [(setting.draw_start)(&mut Rng::new(0))]);
                let reach = setting.reach.unwrap_or(Reach::PlayFrom(&start));
                Arc::new(Stubborn(solver, Remoteness::prepare(setting.game, reach, setting.job)?))
            }
            Self::Noisy(noise) => Arc::new(Noisy { noise, optimal: Optimal(solver()?) }),
            Self::Greedy => Arc::new(Ranked(Greedy)),
            Self::Minimax(depth) => Arc::new(Ranked(Minimax::new(depth))),
            Self::Mcts(playouts) => Arc::new(Mcts::new(playouts)),
            Self::QLearn(episodes) => Arc::new(Ranked(QLearner::train(episodes, setting)?)),
            Self::Exec(_) | Self::Python(_) | Self::R(_) => {
                let launch = self.launch().expect("it is a program");
                Arc::new(Program::new(&launch, &self.to_string(), setting.game, &setting.programs, setting.job))
            }
        })
    }

    /// Refuses starts with too many moves for an agent that looks at each, judging by a few starts.
    fn check_breadth(&self, setting: &Setting<'_>) -> Result<()> {
        let most: u64 = match self {
            Self::Greedy | Self::Tricky => 10_000_000,
            Self::Minimax(_) | Self::Mcts(_) | Self::QLearn(_) => 100_000,
            _ => return Ok(()),
        };
        let mut rng = Rng::new(0);
        let practice = matches!(self, Self::QLearn(_)).then_some(setting.draw_practice);
        let draws = std::iter::once(setting.draw_start).chain(practice).flat_map(|draw| [draw; 8]);
        let mut starts = draws.map(|draw| draw(&mut rng));
        let Some(start) = starts.find(|start| setting.game.move_count_up_to(start, most + 1) > most) else {
            return Ok(());
        };
        let (start, limit) = (quoted(&start.to_string()), grouped(most));
        let message = format!("it looks at every move, and {start} has more than its limit of {limit}");
        Err(Error::over(Limit::Moves, most, message).advise("use smaller piles"))
    }
}

impl FromStr for AgentSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, argument) = text.split_once(':').map_or((text, None), |(kind, argument)| (kind, Some(argument)));
        let spec = match (kind.trim().to_lowercase().as_str(), argument) {
            ("random", None) => Ok(Self::Random),
            ("optimal", None) => Ok(Self::Optimal),
            ("tricky", None) => Ok(Self::Tricky),
            ("stubborn", None) => Ok(Self::Stubborn),
            ("noisy", Some(noise)) => parse_probability(noise).map(Self::Noisy),
            ("greedy", None) => Ok(Self::Greedy),
            ("minimax", Some(depth)) => parse_effort(depth, "the depth", 100).map(Self::Minimax),
            ("mcts", Some(playouts)) => parse_effort(playouts, "the number of playouts", 10_000_000).map(Self::Mcts),
            ("qlearn", Some(episodes)) => {
                parse_effort(episodes, "the number of episodes", 100_000_000).map(Self::QLearn)
            }
            ("exec", Some(command)) => command_words(command).map(|_| Self::Exec(command.into())),
            ("python" | "r", Some("")) => Err(Error::input("name the file that has the function `move`")),
            ("python", Some(file)) => Ok(Self::Python(file.into())),
            ("r", Some(file)) => Ok(Self::R(file.into())),
            _ => return Err(unknown_agent(text, kind)),
        };
        spec.map_err(|error| error.at(format!("agent {}", quoted(text))))
    }
}

fn parse_effort(text: &str, what: &str, most: u64) -> Result<u64> {
    let number = Some(parse_number(text, what)?).filter(|number| (1..=most).contains(number));
    number.ok_or_else(|| Error::over(Limit::Setting, most, format!("{what} is from 1 to {}", grouped(most))))
}

fn parse_probability(text: &str) -> Result<f64> {
    let number = text.trim().parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or_else(|| {
        Error::input(format!("{} is no probability; use a number from 0 to 1, such as 0.2", quoted(text)))
    })
}

fn unknown_agent(text: &str, kind: &str) -> Error {
    if let Some(language) = Language::of_file(text.as_ref()).filter(|_| kind == text) {
        return Error::input(format!(
            "there is no agent {}; did you mean {}?",
            quoted(text),
            quoted(&format!("{}:{text}", language.name()))
        ));
    }
    let kind_of = |example: &'static str| example.split(':').next().unwrap_or(example);
    let meant = closest(kind, LISTED_AGENTS.iter().map(|entry| kind_of(entry.0)));
    let example = LISTED_AGENTS.iter().find(|entry| Some(kind_of(entry.0)) == meant);
    let all = || format!("the agents are {}", listed(LISTED_AGENTS.iter().map(|entry| entry.0), "and"));
    let advice = example.map_or_else(all, |entry| format!("did you mean `{}`?", entry.0));
    Error::input(format!("there is no agent {}; {advice}", quoted(text)))
}

impl fmt::Display for AgentSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => write!(f, "random"),
            Self::Optimal => write!(f, "optimal"),
            Self::Noisy(noise) => write!(f, "noisy:{noise}"),
            Self::Tricky => write!(f, "tricky"),
            Self::Stubborn => write!(f, "stubborn"),
            Self::Greedy => write!(f, "greedy"),
            Self::Minimax(depth) => write!(f, "minimax:{depth}"),
            Self::Mcts(playouts) => write!(f, "mcts:{playouts}"),
            Self::QLearn(episodes) => write!(f, "qlearn:{episodes}"),
            Self::Exec(command) => write!(f, "exec:{command}"),
            Self::Python(file) => write!(f, "python:{}", file.display()),
            Self::R(file) => write!(f, "r:{}", file.display()),
        }
    }
}
