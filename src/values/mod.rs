//! The table of values that suits a game: of single heaps in normal or misère play, or of whole positions.
//!
//! ```
//! use nimlab::values::Values;
//! use nimlab::{Convention, Game, Job};
//!
//! let (kayles, job): (Game, _) = ("kayles".parse()?, Job::new());
//! let misere = kayles.clone().with_convention(Convention::Misere);
//! for (game, lost) in [(kayles, 1), (misere, 2), ("wythoff".parse()?, 5)] {
//!     let values = Values::request(&game).up_to(5).only_losing(true).compute(&job)?;
//!     assert_eq!(values.batches(&job).next().unwrap()?.height(), lost);
//!     assert_eq!(matches!(values, Values::Misere(_)), game.is_misere());
//! }
//! # Ok::<(), nimlab::Error>(())
//! ```

mod request;
mod summary;

use std::ops::RangeInclusive;

pub use request::ValuesRequest;
pub use summary::ValuesSummary;

#[cfg(feature = "charts")]
use crate::charts::{Chart, PositionMap, ValuesChart};
use crate::error::{Error, Result};
use crate::grundy::Working;
use crate::job::Job;
use crate::misere::GenusTable;
use crate::pattern::HeapValues;
use crate::positions::PositionTable;
use crate::tables::{Page, Table};

/// A game's table of values, of whichever sort the game has.
#[non_exhaustive]
pub enum Values {
    /// Of single heaps in normal play.
    Normal(Box<HeapValues>),
    /// Of single heaps in misère play.
    Misere(GenusTable),
    /// Of whole positions, in either convention.
    Coupled(PositionTable),
}

impl Values {
    /// The sizes that a heap, or each pile, ranges over.
    pub fn sizes(&self) -> RangeInclusive<u64> {
        match self {
            Self::Normal(values) => values.heaps(),
            Self::Misere(table) => table.heaps(),
            Self::Coupled(table) => table.sizes(),
        }
    }

    /// The limit that ended the table early.
    pub fn stopped_by(&self) -> Option<&Error> {
        if let Self::Misere(table) = self { table.stopped_by() } else { None }
    }

    /// The rows, a batch at a time.
    pub fn batches<'a>(&'a self, job: &'a Job) -> Box<dyn Iterator<Item = Result<Table>> + 'a> {
        match self {
            Self::Normal(values) => Box::new(values.batches(job)),
            Self::Misere(table) => Box::new(table.batches(job)),
            Self::Coupled(table) => Box::new(table.batches(job)),
        }
    }

    /// The values as a person reads them. It is held in memory whole.
    pub fn page(&self) -> Page {
        match self {
            Self::Normal(values) => values.page(),
            Self::Misere(table) => table.page(),
            Self::Coupled(table) => table.page(),
        }
    }

    /// How each value follows from the moves.
    pub fn working(&self, job: &Job) -> Result<Working> {
        match self {
            Self::Normal(values) => values.working(job),
            Self::Misere(table) => table.working(job),
            Self::Coupled(table) => table.working(job),
        }
    }

    /// A [`ValuesChart`] of heaps, or a [`PositionMap`].
    #[cfg(feature = "charts")]
    pub fn chart(&self, job: &Job) -> Result<Box<dyn Chart + '_>> {
        Ok(match self {
            Self::Normal(values) => Box::new(ValuesChart::of(values)),
            Self::Misere(table) => Box::new(ValuesChart::of_misere(table, job)?),
            Self::Coupled(table) => Box::new(PositionMap::of(table)?),
        })
    }
}
