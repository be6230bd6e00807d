//! The true chance of winning, by recursion over every game that two agents can play.

use rustc_hash::FxHashMap;

use super::{Plan, Seats, Starts};
use crate::agents::{Odds, Strategy};
use crate::error::{Error, Limit, Result};
use crate::job::{Job, Stage};
use crate::rules::{Game, Position};
use crate::solver::Solver;

const MOST_STARTS: u64 = 1_000_000;
const MOST_MOVES: u64 = 50_000_000;
/// These two bound the memory: piles in the memo, and moves of the positions not yet finished.
const MOST_STORED_PILES: usize = 25_000_000;
const MOST_OPEN_MOVES: u64 = 5_000_000;

/// The first agent's win rate under `plan`. None where either agent's odds are not known.
pub(super) fn exact_win_rate(
    game: &Game,
    solver: Option<&Solver>,
    strategies: [&dyn Strategy; 2],
    starts: &Starts,
    plan: &Plan,
    job: &Job,
) -> Result<Option<f64>> {
    if !strategies.iter().all(|strategy| strategy.traits().has_odds) {
        return Ok(None);
    }
    let starts = starts.weighted(plan.rounds_each(), MOST_STARTS).ok_or_else(|| {
        Error::past(Limit::Work, MOST_STARTS, "there are more than {} starts; use fewer or smaller piles")
    })?;
    let mut recursion = Recursion {
        game,
        solver,
        strategies,
        ignores_order: strategies.iter().all(|strategy| strategy.traits().ignores_order),
        known: Default::default(),
        moves: 0,
        stored_piles: 0,
        job,
        stage: job.stage("moves summed", None),
    };
    let (mut wins, mut total) = (0.0, 0.0);
    for (start, weight) in starts {
        let beginning = recursion.mover_wins(start.clone(), 0)?;
        let rate = match plan.seats {
            Seats::Fixed => beginning,
            Seats::Swap => f64::midpoint(beginning, 1.0 - recursion.mover_wins(start, 1)?),
        };
        (wins, total) = (wins + weight * rate, total + weight);
    }
    Ok(Some((wins / total).clamp(0.0, 1.0)))
}

struct Recursion<'a> {
    game: &'a Game,
    solver: Option<&'a Solver>,
    strategies: [&'a dyn Strategy; 2],
    ignores_order: bool,
    /// By the agent to move.
    known: [FxHashMap<Position, f64>; 2],
    moves: u64,
    stored_piles: usize,
    job: &'a Job,
    stage: Stage,
}

/// A position whose moves are being summed. They are on a stack of their own: games can be long.
struct Open {
    position: Position,
    mover: usize,
    unsummed: Odds,
    wins: f64,
}

impl Recursion<'_> {
    /// The answer, if it needs no more recursion. Turns `position` into its key.
    fn settled(&self, position: &mut Position, mover: usize) -> Option<f64> {
        if self.ignores_order {
            self.game.normalise(position);
        }
        self.known[mover].get(position).copied().or_else(|| {
            if !self.game.has_move(position) {
                return Some(f64::from(self.game.is_misere()));
            }
            let won = self.solver?.is_won(position);
            let leader = if won { mover } else { 1 - mover };
            self.strategies[leader].traits().is_perfect.then_some(f64::from(won))
        })
    }

    fn open(&mut self, position: Position, mover: usize, open_moves: u64) -> Result<Open> {
        self.job.check()?;
        let breadth = self.game.move_count_up_to(&position, MOST_OPEN_MOVES + 1);
        self.moves += breadth;
        self.stored_piles += position.piles().len();
        if self.moves > MOST_MOVES || self.stored_piles > MOST_STORED_PILES || open_moves + breadth > MOST_OPEN_MOVES {
            let message = "the recursion is too large (its limit is {} moves); use smaller piles";
            return Err(Error::past(Limit::Work, MOST_MOVES, message));
        }
        self.stage.advance(breadth);
        let unsummed = self.strategies[mover].odds(self.game, &position).expect("its traits promise odds");
        Ok(Open { position, mover, unsummed, wins: 0.0 })
    }

    fn mover_wins(&mut self, mut start: Position, mover: usize) -> Result<f64> {
        if let Some(chance) = self.settled(&mut start, mover) {
            return Ok(chance);
        }
        let mut stack = vec![self.open(start, mover, 0)?];
        let (mut open_moves, mut after, mut last) = (stack[0].unsummed.len(), Position::default(), 0.0);
        while let Some(top) = stack.last_mut() {
            let Some((chosen, chance)) = top.unsummed.last() else {
                last = top.wins;
                self.known[top.mover].insert(std::mem::take(&mut top.position), last);
                stack.pop();
                continue;
            };
            after.clone_from(&top.position);
            after.apply(chosen);
            if let Some(reply_wins) = self.settled(&mut after, 1 - top.mover) {
                top.wins += chance * (1.0 - reply_wins);
                top.unsummed.pop();
                open_moves -= 1;
            } else {
                let deeper = self.open(after.clone(), 1 - top.mover, open_moves as u64)?;
                open_moves += deeper.unsummed.len();
                stack.push(deeper);
            }
        }
        Ok(last)
    }
}
