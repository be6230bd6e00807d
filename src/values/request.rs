//! What a table of values is to hold, and the choice of its sort.

use std::ops::RangeInclusive;

use super::Values;
use crate::error::Result;
use crate::job::Job;
use crate::misere::GenusTable;
use crate::pattern::{Checkpoint, PatternSearch};
use crate::positions::{PositionTable, TableRequest};
use crate::rules::Game;

/// What [`Values`] are to hold.
#[derive(Debug, Clone)]
#[must_use]
pub struct ValuesRequest {
    game: Game,
    first: u64,
    last: Option<u64>,
    may_stop_early: bool,
    piles: Option<usize>,
    only_losing: bool,
}

impl Values {
    /// Begins to ask for a game's table.
    pub fn request(game: &Game) -> ValuesRequest {
        let game = game.clone();
        ValuesRequest { game, first: 0, last: None, may_stop_early: true, piles: None, only_losing: false }
    }
}

impl ValuesRequest {
    /// The smallest size; 0 by default.
    pub fn from(self, first: u64) -> Self {
        Self { first, ..self }
    }

    /// The largest size. By default the table goes [`towards`](Self::towards) one that a person can take in:
    /// 100 for single heaps.
    pub fn up_to(self, last: impl Into<Option<u64>>) -> Self {
        let last = last.into();
        Self { last, may_stop_early: last.is_none(), ..self }
    }

    /// Like [`up_to`](Self::up_to), but a misère search ends the table after a few seconds' work: see
    /// [`Values::stopped_by`].
    pub fn towards(self, last: impl Into<Option<u64>>) -> Self {
        Self { may_stop_early: true, ..self.up_to(last) }
    }

    /// The number of piles, where they are coupled; the game's [usual one](Game::usual_pile_count) by default.
    pub fn pile_count(self, piles: impl Into<Option<usize>>) -> Self {
        Self { piles: piles.into(), ..self }
    }

    /// Gives rows only to what is lost for the player to move.
    pub fn only_losing(self, only_losing: bool) -> Self {
        Self { only_losing, ..self }
    }

    /// The sizes that a heap, or each pile, ranges over.
    pub fn sizes(&self) -> RangeInclusive<u64> {
        self.positions().sizes()
    }

    /// Refuses coupled piles that cannot be drawn, before their table is computed.
    #[cfg(feature = "charts")]
    pub fn admit_chart(&self) -> Result<()> {
        if self.game.has_independent_piles() { Ok(()) } else { crate::charts::PositionMap::admit(&self.positions()) }
    }

    /// Computes the sort of table that the game has.
    pub fn compute(&self, job: &Job) -> Result<Values> {
        self.resume(None, job)
    }

    /// The same, going on from `checkpoint` and saving to it. Only single heaps in normal play use one.
    pub fn resume(&self, checkpoint: Option<&mut Checkpoint>, job: &Job) -> Result<Values> {
        Ok(if !self.game.has_independent_piles() {
            Values::Coupled(self.positions().compute(job)?)
        } else if self.game.is_misere() {
            let compute = if self.may_stop_early { GenusTable::within_reach } else { GenusTable::compute };
            Values::Misere(compute(&self.game, self.sizes(), job)?.only_losing(self.only_losing))
        } else {
            let values = PatternSearch::new(&self.game).checkpoint(checkpoint).values(self.sizes(), job)?;
            Values::Normal(Box::new(if self.only_losing { values.only_losing() } else { values }))
        })
    }

    /// Single heaps have the sizes of positions of one pile.
    fn positions(&self) -> TableRequest {
        let piles = if self.game.has_independent_piles() { Some(1) } else { self.piles };
        let request = PositionTable::request(&self.game).from(self.first);
        let request = piles.into_iter().fold(request, TableRequest::pile_count);
        let request = self.last.into_iter().fold(request, TableRequest::up_to);
        if self.only_losing { request.lost_only() } else { request }
    }
}
