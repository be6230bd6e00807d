//! Who wins, how, and why. This module picks the method for the game.
//!
//! A [`Question`] answers for given positions. A [`Solver`] is prepared once and then asked often.
//!
//! ```
//! use nimlab::solver::{Question, Reach, Solver, Status};
//! use nimlab::{Game, Job, Position};
//!
//! let (kayles, job): (Game, _) = ("kayles".parse()?, Job::new());
//! let huge = Position::new([1_000_000_000_000_000_000, 70]);
//! let solution = Question::new(&kayles).most_moves(1).answer(&huge, &job)?;
//! assert!(solution.first_player_wins() && solution.status() == Status::Proved);
//!
//! let solver = Solver::prepare(&kayles, Reach::PlayWithin { piles: 3, largest: 20 }, &job)?;
//! assert!(!solver.first_player_wins(&Position::new([1, 2, 3]))?);
//! assert!(!solver.covers(&huge));
//! # Ok::<(), nimlab::Error>(())
//! ```

mod batch;
mod by_pile;
mod closed_form;
mod conjecture;
mod coupled;
mod evidence;
mod graph;
mod lesson;
mod method;
mod misere;
mod nim_sum;
mod normal;
mod periodic;
#[cfg(feature = "lua")]
mod proved;
mod question;
mod reach;
mod remoteness;
mod solution;
mod verdict;
mod working;

#[cfg(test)]
pub(crate) mod brute_force;

use std::fmt;
use std::sync::Arc;

pub use batch::Batch;
#[cfg(not(feature = "lua"))]
use conjecture::prepare as last_resort;
pub use evidence::{Evidence, Status};
pub use graph::{GameGraph, Node};
use method::{Method, Request};
#[cfg(feature = "lua")]
use proved::or_conjectured as last_resort;
pub use question::Question;
pub use reach::Reach;
pub use remoteness::Remoteness;
pub use solution::Solution;
pub use verdict::Verdict;
pub use working::{Refutation, Working};

use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::pattern::Sequence;
use crate::rules::{Flow, Game, Move, Position, STOP};

/// Perfect play within a [`Reach`]. Clones share what was computed, and any thread may ask.
#[derive(Clone)]
pub struct Solver {
    game: Game,
    method: Arc<dyn Method>,
}

impl Solver {
    /// Fails with a limit error where the reach is too large for every method.
    pub fn prepare(game: &Game, reach: Reach<'_>, job: &Job) -> Result<Self> {
        Self::for_request(Request { game, reach, last_heap: None, job })
    }

    fn for_request(request: Request<'_>) -> Result<Self> {
        let mut short_table = None;
        let method = match proved_method(request, &mut short_table) {
            // Games of coupled piles have tried their proofs already.
            Err(refusal) if refusal.kind() == ErrorKind::Limit && request.game.has_independent_piles() => {
                request.reach.positions().iter().try_for_each(Position::check_size)?;
                last_resort(request, short_table, refusal)?
            }
            method => method?,
        };
        Ok(Self { game: request.game.clone(), method })
    }

    /// The game that it solves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether it can answer for this position. That is so throughout its reach, and often beyond.
    pub fn covers(&self, position: &Position) -> bool {
        self.admit(position).is_ok()
    }

    /// Whether the player to move can force a win. Fails for a position that it does not [cover](Self::covers).
    pub fn first_player_wins(&self, position: &Position) -> Result<bool> {
        self.admit(position).map(|()| self.is_won(position))
    }

    /// The winner, with up to `most_moves` winning moves. Fails likewise.
    pub fn solution(&self, position: &Position, most_moves: usize) -> Result<Solution> {
        self.admit(position).map(|()| self.solve(position, most_moves))
    }

    /// What a legal move does to the mover's chances. Fails likewise.
    pub fn verdict(&self, position: &Position, chosen: &Move) -> Result<Verdict> {
        Ok(Verdict::of(self.first_player_wins(position)?, self.first_player_wins(&position.after(chosen))?))
    }

    fn admit(&self, position: &Position) -> Result<()> {
        // Admitting runs users' rules, for which the method alone knows what it has.
        match self.game.source() {
            Some(_) => position.check_size()?,
            None => self.game.admit(position, &Job::new())?,
        }
        if self.method.covers(position) {
            return Ok(());
        }
        Err(Error::input(format!("this solver was not prepared for `{}`", position.abridged())))
    }

    /// Like all that follow, it may panic outside the reach.
    #[inline]
    pub(crate) fn is_won(&self, position: &Position) -> bool {
        self.method.is_won(position)
    }

    /// The first winning move in the method's order.
    pub(crate) fn winning_move(&self, position: &Position) -> Option<Move> {
        let mut found = None;
        let _ = self.method.visit_winning_moves(&self.game, position, &mut |winning| {
            found = Some(winning.clone());
            STOP
        });
        found
    }

    pub(crate) fn visit_winning_moves(&self, position: &Position, mut visit: impl FnMut(&Move) -> Flow) -> Flow {
        self.method.visit_winning_moves(&self.game, position, &mut visit)
    }

    pub(crate) fn winning_move_count(&self, position: &Position) -> u64 {
        method::count_up_to(&*self.method, &self.game, position, u64::MAX).unwrap_or(u64::MAX)
    }

    /// The number of winning moves, if they are few enough to count in a moment.
    fn count_winning_moves(&self, position: &Position) -> Option<u64> {
        match self.is_won(position) {
            true if self.method.finds_every_winning_move(position) => {
                self.method.count_winning_moves(&self.game, position)
            }
            true => None,
            false => Some(0),
        }
    }

    /// The position's Grundy value, in normal play and where it is known.
    pub(crate) fn grundy(&self, position: &Position) -> Option<u64> {
        self.method.grundy(position)
    }

    /// Why the position is won or lost, in a sentence or two.
    pub(crate) fn reason(&self, position: &Position) -> String {
        self.method.reason(position)
    }

    /// The normal-play value of each pile, where the answer is read off those values.
    pub(crate) fn pile_values(&self, position: &Position) -> Option<Vec<u64>> {
        self.method.pile_values(position)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solver").field(&self.game).field(&self.method.name()).finish()
    }
}

/// A table that falls short is left in `short_table`, to conjecture from.
fn proved_method(request: Request<'_>, short_table: &mut Option<Sequence>) -> Result<Arc<dyn Method>> {
    request.reach.positions().iter().try_for_each(|position| request.game.admit(position, request.job))?;
    if let (Reach::PlayWithin { largest, .. }, Some(rules)) = (request.reach, request.game.pile_rules()) {
        rules.admit_heaps(largest, request.job)?;
    }
    match coupled::prepare(request) {
        Some(prepared) => prepared,
        None if request.game.is_misere() => misere::prepare(request),
        None => normal::prepare(request, short_table),
    }
}
