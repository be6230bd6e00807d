//! One set of positions to examine agents on, and the asking of one question.

use std::ops::RangeInclusive;

use super::answers::Answer;
use crate::agents::Turn;
use crate::arena::referee::Player;
use crate::arena::{Side, Starts};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rng::{Rng, subseed};
use crate::rules::{GO_ON, Game, Move, Position, STOP};
use crate::solver::Solver;
use crate::tables::Table;
use crate::text::quoted;

pub(super) const MOST_QUESTIONS: u64 = 1_000_000_000;
/// Chance is the share of moves that win, and those of coupled piles are counted one by one.
const MOST_VISITED_MOVES: u64 = 100_000_000;
/// In the results of one position's winning moves together.
const MOST_LISTED_PILES: usize = 100_000;

/// How the positions are picked from their bounds.
#[derive(Clone, Copy, Default)]
pub(super) struct Sampling {
    pub(super) count: Option<u64>,
    pub(super) is_balanced: bool,
}

/// What the positions of a board lie within.
#[derive(Debug, Clone)]
pub(super) struct Extent {
    pub(super) description: String,
    pub(super) counts: RangeInclusive<u64>,
    pub(super) sizes: RangeInclusive<u64>,
    pub(super) most_counters: u64,
}

/// Adds each row's bounds.
pub(super) fn with_bounds<'a>(table: Table, rows: impl Iterator<Item = &'a Extent> + Clone) -> Table {
    table
        .with("pile_count_from", rows.clone().map(|row| *row.counts.start()))
        .with("pile_count_to", rows.clone().map(|row| *row.counts.end()))
        .with("pile_size_from", rows.clone().map(|row| *row.sizes.start()))
        .with("pile_size_to", rows.map(|row| *row.sizes.end()))
}

enum Order {
    /// Through the bounds, leaving out what is no position or would never be drawn.
    Exhaustive,
    AsStarts,
    /// Won and lost positions in turn.
    Balanced(Box<[Starts; 2]>),
}

pub(super) struct Board {
    game: Game,
    pub(super) solver: Solver,
    pub(super) starts: Starts,
    order: Order,
    pub(super) count: u64,
    pub(super) extent: Extent,
}

impl Board {
    pub(super) fn prepare(game: &Game, starts: &Starts, sampling: Sampling, job: &Job) -> Result<Self> {
        let starts = starts.clone().checked(game, job)?;
        let (count, mut extent) = match &starts {
            Starts::Listed(positions) => (Some(positions.len() as u64), extent_of(positions)),
            Starts::Drawn(bounds) | Starts::Sifted(bounds, ..) => {
                let (counts, sizes) = (bounds.counts.clone(), bounds.sizes.clone());
                let (description, most_counters) = (format!("all positions with {bounds}"), counts.end() * sizes.end());
                (sampling.count.or_else(|| bounds.total()), Extent { description, counts, sizes, most_counters })
            }
        };
        let count = count
            .filter(|&count| count <= MOST_QUESTIONS)
            .ok_or_else(|| Error::past(Limit::Games, MOST_QUESTIONS, "that is more than {} positions"))?;
        let solver =
            Solver::prepare(game, starts.reach(), job).map_err(|error| error.at("the game is too large to grade"))?;
        let order = match (&starts, sampling.count) {
            (Starts::Drawn(_), Some(_)) if sampling.is_balanced => {
                let only = |side| starts.clone().only(side, &solver);
                Order::Balanced([only(Side::Won)?, only(Side::Lost)?].into())
            }
            _ if sampling.is_balanced => return Err(Error::input("only a sample can be balanced")),
            (Starts::Drawn(_), None) => Order::Exhaustive,
            _ => Order::AsStarts,
        };
        if !matches!(order, Order::Exhaustive) {
            let balance = if sampling.is_balanced { ", half won and half lost" } else { "" };
            extent.description = starts.to_string().replace("listed start", "listed position") + balance;
        }
        Ok(Self { game: game.clone(), solver, starts, order, count, extent })
    }

    /// Asks question `number` of the exam with this seed. None where the bounds have no position of that rank.
    pub(super) fn ask(
        &self,
        player: &mut Player,
        seed: u64,
        number: u64,
        lists_wins: bool,
        job: &Job,
    ) -> Result<Option<Answer>> {
        let (game, seed, mut position) = (&self.game, subseed(seed, number), Position::default());
        match (&self.order, &self.starts) {
            (Order::Exhaustive, Starts::Drawn(bounds)) => {
                position = bounds.nth(number);
                if bounds.weight(&position) == 0.0 || !game.is_position(&position, job)? {
                    return Ok(None);
                }
            }
            (Order::Balanced(sides), _) => sides[(number % 2) as usize].set_up(number, seed, &mut position),
            (_, starts) => starts.set_up(number, seed, &mut position),
        }
        let too_many = |most: u64, what: &str| {
            let message = format!("{} has too many {what}; use smaller piles", quoted(&position.to_string()));
            Error::over(Limit::Moves, most, message)
        };
        let most = if game.pile_rules().is_some() { u64::MAX } else { MOST_VISITED_MOVES };
        let legal_moves = game.move_count_up_to(&position, most);
        if legal_moves == most {
            return Err(too_many(most, "moves to count"));
        }
        let (won, mut wins, mut winning_moves) = (self.solver.is_won(&position), Vec::new(), 0);
        let count = |winning: &Move| {
            winning_moves += 1;
            wins.extend((lists_wins || wins.is_empty()).then(|| winning.clone()));
            if wins.len() * position.piles().len() > MOST_LISTED_PILES { STOP } else { GO_ON }
        };
        if won && self.solver.visit_winning_moves(&position, count).is_break() {
            return Err(too_many(MOST_LISTED_PILES as u64, "winning moves to list"));
        }
        player.wake()?;
        // No move is better than another in a lost position, but an agent can still fail to make one.
        let is_asked = !wins.is_empty() || legal_moves > 0 && player.can_forfeit();
        let mut rng = Rng::new(subseed(seed, 0));
        let chosen = is_asked.then(|| player.choose(&mut Turn::new(game, &position, &mut rng, job))).transpose()?;
        game.fault()?;
        Ok(Some(Answer {
            won,
            grundy: self.solver.grundy(&position),
            legal_moves,
            winning_moves,
            wins,
            correct: matches!(&chosen, Some(Ok(chosen)) if !self.solver.is_won(&position.after(chosen))),
            chosen,
            position,
        }))
    }
}

fn extent_of(positions: &[Position]) -> Extent {
    fn span(numbers: impl Iterator<Item = u64> + Clone) -> RangeInclusive<u64> {
        numbers.clone().min().unwrap_or(0)..=numbers.max().unwrap_or(0)
    }
    Extent {
        description: String::new(),
        counts: span(positions.iter().map(|position| position.piles().len() as u64)),
        sizes: span(positions.iter().flat_map(Position::sizes)),
        most_counters: *span(positions.iter().map(|position| position.sizes().sum())).end(),
    }
}
