//! Piles and positions, and how large they may be.

use super::Move;
use crate::error::{Error, Limit, Result};
use crate::text::grouped;

/// The largest pile in a position.
pub const LARGEST_PILE: u64 = 1_000_000_000_000_000_000;
/// The largest pile that a game is played from.
pub(crate) const LARGEST_PLAYED_PILE: u64 = 10_000_000;
/// The most piles in a position.
pub(crate) const MOST_SOLVED_PILES: usize = 1_000_000;
/// The most piles in a game that is played, emptied ones included.
pub const MOST_PILES: usize = 10_000;
/// The most moves in a game.
pub(crate) const LONGEST_GAME: u64 = 1_000_000;

/// Some counters, and what the pile remembers, such as a spent pass.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pile {
    pub(crate) size: u64,
    pub(crate) state: u64,
}

impl Pile {
    pub(crate) const EMPTY: Self = Self::new(0);

    /// A fresh pile: its state is 0.
    #[inline]
    pub const fn new(size: u64) -> Self {
        Self { size, state: 0 }
    }

    /// A pile that remembers something.
    #[inline]
    pub const fn with_state(size: u64, state: u64) -> Self {
        Self { size, state }
    }

    /// The number of counters.
    #[inline]
    pub const fn size(self) -> u64 {
        self.size
    }

    /// What the pile remembers; 0 in most games.
    #[inline]
    pub const fn state(self) -> u64 {
        self.state
    }

    /// Whether someone who wrote `written` may have meant this pile: states can be left out.
    pub(crate) fn fits(self, written: Self) -> bool {
        self.size == written.size && (written.state == 0 || written.state == self.state || self.size == 0)
    }
}

/// The piles on the table. They keep their places: an emptied pile stays as 0, and the further
/// parts of a split go to the end.
///
/// It is written and parsed as `3 4 5`, or `5:1` for a pile with a state.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    piles: Vec<Pile>,
}

impl Position {
    /// Fresh piles of these sizes.
    pub fn new(sizes: impl IntoIterator<Item = u64>) -> Self {
        sizes.into_iter().map(Pile::new).collect()
    }

    /// The piles in their order.
    #[inline]
    pub fn piles(&self) -> &[Pile] {
        &self.piles
    }

    /// The position that a move made here leads to.
    #[must_use]
    pub fn after(&self, chosen: &Move) -> Self {
        let mut next = self.clone();
        next.apply(chosen);
        next
    }

    /// Makes a move that was made for this position.
    #[inline]
    pub fn apply(&mut self, chosen: &Move) {
        for &(index, pile) in chosen.changes() {
            match self.piles.get_mut(index) {
                Some(place) => *place = pile,
                None => self.piles.push(pile),
            }
        }
    }

    /// The piles themselves, for loops that reuse one allocation.
    #[inline]
    pub(crate) fn piles_mut(&mut self) -> &mut Vec<Pile> {
        &mut self.piles
    }

    /// The number of counters in each pile.
    pub fn sizes(&self) -> impl Iterator<Item = u64> + Clone + '_ {
        self.piles.iter().map(|pile| pile.size)
    }

    /// The size of the largest pile; 0 where there is none.
    pub fn largest(&self) -> u64 {
        self.sizes().max().unwrap_or(0)
    }

    /// Refuses a position that no command takes.
    pub(crate) fn check_size(&self) -> Result<()> {
        self.check_within(MOST_SOLVED_PILES, "a position has", LARGEST_PILE, ": the limit is 10^18")
    }

    /// Refuses a position too large to play a game from.
    pub fn check_playable(&self) -> Result<()> {
        self.check_within(MOST_PILES, "a game is played with", LARGEST_PLAYED_PILE, " to play: the limit is 10,000,000")
    }

    fn check_within(&self, most: usize, holder: &str, largest: u64, limit: &str) -> Result<()> {
        if self.piles.len() > most {
            let message = format!("{holder} at most {} piles", grouped(most as u64));
            return Err(Error::over(Limit::Piles, most as u64, message));
        }
        let size = self.largest();
        if size > largest {
            return Err(Error::over(Limit::PileSize, largest, format!("pile `{size}` is too large{limit}")));
        }
        Ok(())
    }
}

// Not derived, so that `clone_from` keeps the allocation.
impl Clone for Position {
    fn clone(&self) -> Self {
        Self { piles: self.piles.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.piles.clone_from(&source.piles);
    }
}

impl FromIterator<Pile> for Position {
    fn from_iter<I: IntoIterator<Item = Pile>>(piles: I) -> Self {
        Self { piles: piles.into_iter().collect() }
    }
}
