//! Moves as numbers, and positions as rows of numbers.

use super::parts::{Parts, too_many};
use crate::arena::Starts;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::rules::{Game, LARGEST_PILE, MOST_PILES, Move, Pile, Position};
use crate::solver::Reach;

const MOST_RANKS: usize = 50_000_000;
const ILLEGAL: u32 = u32::MAX;

/// One numbering of all moves that can follow from an [`Environment`](super::Environment)'s starts.
///
/// An action means the same wherever it is legal, such as "take 2 from pile 1". Where piles are independent, each
/// place on the board has a block of as many actions. Within a block, and among coupled piles, moves that split come
/// last, and the rest is ordered by the number of piles that change, by which they are, and by the counters taken.
pub struct Actions {
    parts: Parts,
    is_independent: bool,
    /// For each part and kind of move, where that stands among the part's moves.
    ranks: Vec<u32>,
    places: usize,
    largest: u64,
    largest_state: u64,
}

/// A legal move of the part that begins at an index.
type Found<'a> = (usize, &'a (u32, Move));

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
        let mut actions = Self { parts, is_independent, ranks: Vec::new(), places, largest, largest_state };
        actions.check_size()?;
        let Self { parts, ranks, .. } = &mut actions;
        ranks.resize(parts.all.len() * parts.kinds, ILLEGAL);
        for (part, ranks) in parts.all.iter().zip(ranks.chunks_mut(parts.kinds)) {
            part.moves.iter().zip(0..).for_each(|(&(kind, _), rank)| ranks[kind as usize] = rank);
        }
        Ok(actions)
    }

    fn check_size(&self) -> Result<()> {
        if self.parts.kinds == 0 {
            Err(Error::input("no start has a move"))
        } else if self.largest_state > LARGEST_PILE {
            Err(Error::input("in an environment a pile's state is at most 10^18"))
        } else if self.places > MOST_PILES {
            Err(too_many(MOST_PILES, "places for piles"))
        } else if self.count() > Self::MOST_ACTIONS {
            Err(too_many(Self::MOST_ACTIONS, "actions"))
        } else if self.parts.all.len() * self.parts.kinds > MOST_RANKS {
            Err(too_many(MOST_RANKS, "pairs of a position and an action"))
        } else {
            Ok(())
        }
    }

    /// How many actions there are.
    pub fn count(&self) -> usize {
        self.parts.kinds * if self.is_independent { self.places } else { 1 }
    }

    /// The largest value of each number in an [observation](Self::observe).
    pub fn observation_bounds(&self) -> Vec<u64> {
        let states = if self.largest_state > 0 { self.places } else { 0 };
        [vec![self.largest; self.places], vec![self.largest_state; states]].concat()
    }

    /// Refuses a position that has no observation or mask, since play from the starts cannot meet its piles.
    pub fn admit(&self, position: &Position) -> Result<()> {
        if position.piles().len() <= self.places && self.parts_of(position).all(|part| part.is_some()) {
            return Ok(());
        }
        Err(Error::input(format!("`{}` lies outside this environment's bounds", position.abridged())))
    }

    /// Writes the size of the pile in each place, with 0 for a place that no split has filled yet. Where piles have
    /// states, those follow.
    ///
    /// # Panics
    /// If `observation` is shorter than its [bounds](Self::observation_bounds).
    #[inline]
    pub fn observe(&self, position: &Position, observation: &mut [i64]) {
        let (sizes, states) = observation.split_at_mut(self.places);
        let pile = |place: usize| position.piles().get(place).copied().unwrap_or(Pile::EMPTY);
        sizes.iter_mut().enumerate().for_each(|(place, size)| *size = pile(place).size() as i64);
        states.iter_mut().enumerate().for_each(|(place, state)| *state = pile(place).state() as i64);
    }

    /// Writes whether each action is legal.
    ///
    /// # Panics
    /// If `mask` has not one entry for each action.
    #[inline]
    pub fn mask(&self, position: &Position, mask: &mut [bool]) {
        let (kinds, mut parts, mut rest) = (self.parts.kinds, self.parts_of(position), mask);
        while !rest.is_empty() {
            let block = rest.split_off_mut(..kinds).expect("a mask has an entry for each action");
            match parts.next().flatten() {
                Some(part) => block
                    .iter_mut()
                    .zip(&self.ranks[part * kinds..][..kinds])
                    .for_each(|(is_legal, &rank)| *is_legal = rank != ILLEGAL),
                None => block.fill(false),
            }
        }
    }

    /// The move that an action stands for, if it is legal here.
    pub fn chosen(&self, position: &Position, action: usize) -> Option<Move> {
        self.find(position, action).map(|found| Move::changing(self.changes(position, found)))
    }

    /// A legal action, each equally likely.
    #[inline]
    pub fn random(&self, position: &Position, rng: &mut Rng) -> Option<usize> {
        self.draw(position, rng).map(|(index, (kind, _))| index * self.parts.kinds + *kind as usize)
    }

    #[inline]
    pub(super) fn has_move(&self, position: &Position) -> bool {
        self.move_count(position) > 0
    }

    #[inline]
    pub(super) fn find(&self, position: &Position, action: usize) -> Option<Found<'_>> {
        let (action, kinds) = (u32::try_from(action).ok()?, self.parts.kinds as u32);
        let (index, kind) = ((action / kinds) as usize, action % kinds);
        let part = self.parts.number(self.piles_of(position, index)?)?;
        let rank = self.ranks[part * self.parts.kinds + kind as usize];
        Some((index, self.parts.all[part].moves.get(rank as usize)?))
    }

    #[inline]
    pub(super) fn draw(&self, position: &Position, rng: &mut Rng) -> Option<Found<'_>> {
        let rank = rng.below(Some(self.move_count(position) as u64).filter(|&count| count > 0)?) as usize;
        // It passes over all parts: where the rank falls is a branch that no processor predicts.
        let (mut index, mut before, mut reached) = (0, 0, 0);
        for part in self.parts_of(position) {
            reached += self.moves(part).len();
            index += usize::from(reached <= rank);
            before = std::hint::select_unpredictable(reached <= rank, reached, before);
        }
        Some((index, &self.moves(self.parts.number(self.piles_of(position, index)?))[rank - before]))
    }

    #[inline]
    pub(super) fn play(&self, position: &mut Position, found: Found<'_>) {
        for (index, pile) in self.changes(position, found) {
            match position.piles_mut().get_mut(index) {
                Some(place) => *place = pile,
                None => position.piles_mut().push(pile),
            }
        }
    }

    /// What a part's move changes in the whole position.
    #[inline]
    fn changes<'a>(&self, position: &Position, found: Found<'a>) -> impl Iterator<Item = (usize, Pile)> + use<'a> {
        let ((index, (_, chosen)), end) = (found, position.piles().len());
        let shift = if self.is_independent { end - 1 } else { 0 };
        chosen.changes().iter().map(move |&(at, pile)| (if at == 0 { index } else { at + shift }, pile))
    }

    #[inline]
    fn move_count(&self, position: &Position) -> usize {
        self.parts_of(position).map(|part| self.moves(part).len()).sum()
    }

    #[inline]
    fn moves(&self, part: Option<usize>) -> &[(u32, Move)] {
        part.map_or(&[], |part| &self.parts.all[part].moves)
    }

    #[inline]
    fn piles_of<'a>(&self, position: &'a Position, index: usize) -> Option<&'a [Pile]> {
        match self.is_independent {
            true => position.piles().get(index).map(std::slice::from_ref),
            false => (index == 0).then(|| position.piles()),
        }
    }

    #[inline]
    fn parts_of(&self, position: &Position) -> impl Iterator<Item = Option<usize>> {
        (0..).map_while(|index| self.piles_of(position, index)).map(|piles| self.parts.number(piles))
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
