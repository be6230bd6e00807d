//! An environment as the user asks for it.

use super::boards::{Host, Opponent};
use super::{Actions, Boards};
use crate::agents::{Entrant, Field, ProgramOptions, Setting};
use crate::arena::{Practice, Side};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rng::{Rng, subseed};
use crate::rules::Game;
use crate::solver::Solver;
use crate::text::grouped;

/// When the learner moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat {
    /// It begins.
    First,
    /// Its opponent begins.
    Second,
    /// A coin decides for each game.
    Random,
}

/// A game to learn, with its starts and perhaps an opponent.
#[must_use]
#[derive(Clone)]
pub struct Environment {
    game: Game,
    starts: Practice,
    only: Option<Side>,
    opponent: Option<Entrant>,
    seat: Seat,
    seed: u64,
    programs: ProgramOptions,
}

impl Environment {
    /// The most boards.
    pub const MOST_BOARDS: usize = 1_000_000;
    /// The most entries in all boards' masks and observations together.
    pub const MOST_ENTRIES: usize = 1_000_000_000;

    /// The learner makes both players' moves, from starts within [`Bounds`](crate::arena::Bounds) or drawn from a list.
    pub fn new(game: Game, starts: impl Into<Practice>) -> Self {
        let programs = ProgramOptions::default();
        Self { game, starts: starts.into(), only: None, opponent: None, seat: Seat::First, seed: 0, programs }
    }

    /// Keeps only the starts that whoever begins can win, or only the others. The actions stay the same.
    pub fn only(self, only: Option<Side>) -> Self {
        Self { only, ..self }
    }

    /// Has this agent answer each move. One copy of it serves all boards, so it is told how games begin and end only
    /// where there is a single board.
    pub fn opponent(self, opponent: Option<Entrant>) -> Self {
        Self { opponent, ..self }
    }

    /// Who begins against the opponent.
    pub fn seat(self, seat: Seat) -> Self {
        Self { seat, ..self }
    }

    /// The seed of the games, and of an opponent's own learning.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// How an outside program is run.
    pub fn programs(self, programs: ProgramOptions) -> Self {
        Self { programs, ..self }
    }

    /// Numbers the moves, solves the game where that is possible, and prepares the opponent. The boards are empty
    /// until they are [restarted](Boards::restart).
    pub fn prepare(self, boards: usize, job: &Job) -> Result<Boards> {
        let Self { game, seed, programs, .. } = self;
        let mut starts = self.starts.checked(&game, job)?;
        let actions = Actions::prepare(&game, &starts, job)?;
        let most = Self::MOST_BOARDS.min(Self::MOST_ENTRIES / (actions.count() + actions.observation_bounds().len()));
        if !(1..=most).contains(&boards) {
            let message = format!("this environment has 1 to {} boards, not `{boards}`", grouped(most as u64));
            return Err(Error::over(Limit::Setting, most as u64, message));
        }
        let solver = match Solver::prepare(&game, starts.reach(), job) {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            prepared => prepared,
        };
        if let Some(side) = self.only {
            let solver = solver.clone().map_err(|error| error.at("cannot tell which starts are won"))?;
            starts = starts.only(side, &solver)?;
        }
        let draw = |rng: &mut Rng| starts.sample(rng);
        let field = Field::assemble(self.opponent.as_slice(), &game, &programs, job)?;
        if !field.disqualified.is_empty() {
            return Err(field.refusal("there is no opponent:"));
        }
        let setting = Setting::new(&game, &solver, &draw, subseed(seed, u64::MAX), job);
        let setting = setting.with_programs(programs).within(starts.reach(), &draw);
        let strategy = field.members.first().map(|member| member.prepare(&setting)).transpose()?;
        let opponent = strategy.map(|strategy| Opponent::new(strategy, self.seat, boards == 1)).transpose()?;
        let host = Host { game, starts, actions: actions.into(), solver: solver.ok(), opponent, rng: Rng::new(seed) };
        Ok(Boards::new(host, boards))
    }
}
