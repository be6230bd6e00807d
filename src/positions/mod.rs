//! Values of whole positions, for games in which a move may look at and change several piles.
//!
//! The value of a position is the least number that none of its options has, and the mover loses exactly where it
//! is 0. In misère play a position without a move has the value 1.
//!
//! ```
//! use nimlab::positions::PositionTable;
//! use nimlab::{Game, Job};
//!
//! let wythoff: Game = "wythoff".parse()?;
//! let table = PositionTable::request(&wythoff).up_to(5).compute(&Job::new())?;
//! assert_eq!(table.value(&[4, 5]), Some(6));
//!
//! let lost: Vec<String> = table.lost().map(|position| position.to_string()).collect();
//! assert_eq!(lost, ["0 0", "1 2", "2 1", "3 5", "5 3"]);
//! # Ok::<(), nimlab::Error>(())
//! ```

mod memo;
mod page;
mod reached;
mod search;
mod seen;
mod summary;
mod table;
mod wythoff;

#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "lua")]
pub(crate) use memo::MOST_CELLS;
pub(crate) use memo::volume;
pub(crate) use reached::Reached;
pub(crate) use search::Depth;
pub use summary::PositionSummary;
pub use table::{PositionTable, TableRequest};
