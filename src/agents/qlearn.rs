//! `qlearn:EPISODES`: tabular Q-learning by self-play, finished before the first game.
//!
//! Moves are deterministic, so Q(position, move) is stored under the position that the move leaves.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Setting;
use super::ranking::{Ranking, top_scoring};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::rules::{Game, Move, Position};
use crate::text::counted;

const LEARNING_RATE: f32 = 0.5;
const DISCOUNT: f32 = 0.95;
const EXPLORATION: f64 = 0.2;
/// Counted in piles, which is what takes the memory.
const LARGEST_TABLE: usize = 30_000_000;

/// What leaving each position is worth to the player who left it, from -1 to 1; 0 where untried.
#[derive(Default)]
struct Table(FxHashMap<Position, f32>);

impl Table {
    /// Leaves the move's key in `after`.
    fn worth(&self, game: &Game, position: &Position, chosen: &Move, after: &mut Position) -> f32 {
        after.clone_from(position);
        after.apply(chosen);
        game.normalise(after);
        self.0.get(after).copied().unwrap_or(0.0)
    }

    fn best_moves(&self, game: &Game, position: &Position) -> Vec<Move> {
        let mut after = Position::default();
        top_scoring(game, position, |legal| self.worth(game, position, legal, &mut after))
    }

    /// Plays one game against itself. Returns how many piles the table grew by.
    fn practise(&mut self, game: &Game, mut position: Position, rng: &mut Rng, job: &Job) -> Result<usize> {
        let (mut after, mut scratch, mut growth) = (Position::default(), Position::default(), 0);
        let mut best = self.best_moves(game, &position);
        while !best.is_empty() {
            job.check()?;
            let exploring = rng.chance(EXPLORATION).then(|| game.random_move(&position, rng)).flatten();
            let chosen = exploring.unwrap_or_else(|| best.swap_remove(rng.below(best.len() as u64) as usize));
            let old = self.worth(game, &position, &chosen, &mut after);
            best = self.best_moves(game, &after);
            let target = match best.first() {
                Some(reply) => -DISCOUNT * self.worth(game, &after, reply, &mut scratch),
                None if game.is_misere() => -1.0,
                None => 1.0,
            };
            if self.0.insert(after.clone(), old + LEARNING_RATE * (target - old)).is_none() {
                growth += after.piles().len();
            }
            std::mem::swap(&mut position, &mut after);
        }
        Ok(growth)
    }
}

#[derive(Clone)]
pub(super) struct QLearner {
    episodes: u64,
    table: Arc<Table>,
}

impl QLearner {
    pub(super) fn train(episodes: u64, setting: &Setting<'_>) -> Result<Self> {
        let (mut table, mut rng, mut size) = (Table::default(), Rng::new(setting.seed), 0);
        let stage = setting.job.stage("practice games", Some(episodes));
        for _ in 0..episodes {
            size += table.practise(setting.game, (setting.draw_practice)(&mut rng), &mut rng, setting.job)?;
            if size > LARGEST_TABLE {
                let error = Error::past(Limit::Memory, LARGEST_TABLE, "its table passed {} piles");
                return Err(error.advise("use fewer episodes or smaller starts"));
            }
            stage.advance(1);
        }
        Ok(Self { episodes, table: Arc::new(table) })
    }
}

impl Ranking for QLearner {
    fn best_moves(&mut self, game: &Game, position: &Position, _: &Job) -> Vec<Move> {
        self.table.best_moves(game, position)
    }

    fn explain(&self, game: &Game, position: &Position, chosen: &Move) -> String {
        let worth = self.table.worth(game, position, chosen, &mut Position::default());
        let practice = counted(self.episodes, "practice game");
        format!(
            "After {practice} it values this move at {worth:+.2}, between -1 for a loss and +1 for a win, and none higher."
        )
    }
}
