//! Moves as numbers, and positions as rows of numbers.

use super::parts::{Parts, too_many};
use super::tables::{Indexed, Tables};
use crate::arena::Starts;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::{Game, LARGEST_PILE, MOST_PILES, Move, Pile, Position};
use crate::solver::Reach;

const MOST_RANKS: usize = 50_000_000;

/// One numbering of all moves that can follow from an [`Environment`](super::Environment)'s starts.
///
/// An action means the same wherever it is legal, such as "take 2 from pile 1". Where piles are independent, each
/// place on the board has a block of as many actions. Within a block, and among coupled piles, moves that split come
/// last, and the rest is ordered by the number of piles that change, by which they are, and by the counters taken.
pub struct Actions {
    pub(super) tables: Tables,
    places: usize,
    largest: u64,
    largest_state: u64,
}

impl Actions {
    /// The most actions.
    pub const MOST_ACTIONS: usize = 100_000;
    /// The most different piles that play can meet or, where piles are coupled, different positions.
    pub const MOST_PARTS: usize = 1_000_000;
    /// The most moves that those have together.
    pub const MOST_MOVES: usize = 5_000_000;

    pub(super) fn prepare(game: &Game, starts: &Starts, job: &Job) -> Result<Self> {
        let (reach, is_independent) = (starts.reach(), game.has_independent_piles());
        let parts = if is_independent {
            Parts::reached_from(game, reach.piles().map(|pile| Position::from_iter([pile])), job)?
        } else {
            let all = starts.weighted(u64::MAX, Self::MOST_PARTS as u64);
            let all = all.ok_or_else(|| too_many(Self::MOST_PARTS, "starts of coupled piles"))?;
            Parts::reached_from(game, all.into_iter().map(|start| start.0), job)?
        };
        let places = match is_independent {
            true => places_for(&parts, reach),
            false => parts.all.iter().map(|part| part.piles.piles().len()).max().unwrap_or(0),
        };
        let piles = || parts.all.iter().flat_map(|part| part.piles.piles());
        let [largest, largest_state] = [Pile::size, Pile::state].map(|of| piles().copied().map(of).max().unwrap_or(0));
        let blocks = if is_independent { places } else { 1 };
        if parts.kinds == 0 {
            Err(Error::input("no start has a move"))
        } else if largest_state > LARGEST_PILE {
            Err(Error::input("in an environment a pile's state is at most 10^18"))
        } else if places > MOST_PILES {
            Err(too_many(MOST_PILES, "places for piles"))
        } else if blocks * parts.kinds > Self::MOST_ACTIONS {
            Err(too_many(Self::MOST_ACTIONS, "actions"))
        } else if parts.all.len() * parts.kinds > MOST_RANKS {
            Err(too_many(MOST_RANKS, "pairs of a position and an action"))
        } else {
            Ok(Self { tables: Tables::new(parts, is_independent, blocks), places, largest, largest_state })
        }
    }

    /// How many actions there are.
    pub fn count(&self) -> usize {
        self.tables.action_count()
    }

    /// The largest value of each number in an [observation](Self::observe).
    pub fn observation_bounds(&self) -> Vec<u64> {
        let states = if self.largest_state > 0 { self.places } else { 0 };
        [vec![self.largest; self.places], vec![self.largest_state; states]].concat()
    }

    /// Refuses a position that has no observation or mask, since play from the starts cannot meet its piles.
    pub fn admit(&self, position: &Position) -> Result<()> {
        if position.piles().len() <= self.places && self.tables.knows(&self.indexed(position)) {
            return Ok(());
        }
        Err(Error::input(format!("`{}` lies outside this environment's bounds", position.abridged())))
    }

    /// For each position in turn: the size of the pile in each place, with 0 for a place that no split has filled
    /// yet. Where piles have states, those follow.
    pub fn observe<'a>(&self, positions: impl ExactSizeIterator<Item = &'a Position>) -> Vec<i64> {
        let width = if self.largest_state > 0 { 2 * self.places } else { self.places };
        let mut observations = vec![0; positions.len() * width];
        for (position, observation) in positions.zip(observations.chunks_exact_mut(width)) {
            let (sizes, states) = observation.split_at_mut(self.places);
            sizes.iter_mut().zip(position.piles()).for_each(|(size, pile)| *size = pile.size() as i64);
            states.iter_mut().zip(position.piles()).for_each(|(state, pile)| *state = pile.state() as i64);
        }
        observations
    }

    /// Whether each action is legal.
    pub fn mask(&self, position: &Position) -> Vec<bool> {
        self.tables.masks([&self.indexed(position)].into_iter())
    }

    /// The move that an action stands for, if it is legal here.
    pub fn chosen(&self, position: &Position, action: usize) -> Option<Move> {
        let found = self.tables.find(&self.indexed(position), action)?;
        Some(Move::changing(self.tables.changes(position, found)))
    }

    fn indexed(&self, position: &Position) -> Indexed {
        let mut indexed = Indexed::default();
        self.tables.rewrite(&mut indexed, |piles| piles.clone_from(position));
        indexed
    }
}

/// The most independent piles, emptied ones included, that a game can come to.
fn places_for(parts: &Parts, reach: Reach<'_>) -> usize {
    let places = parts.places();
    let of_pile = |pile: Pile| parts.number(&[pile]).map_or(1, |part| places[part]);
    let of_start = |start: &Position| start.piles().iter().copied().map(of_pile).fold(0, usize::saturating_add);
    match reach {
        Reach::PlayWithin { piles, .. } => reach.piles().map(of_pile).max().unwrap_or(0).saturating_mul(piles),
        _ => reach.positions().iter().map(of_start).max().unwrap_or(0),
    }
}
