//! A workbench for Nim and its relatives: Grundy tables, perfect play and tournaments.
//!
//! ```
//! use nimlab::{Game, GrundyTable, Job, Position, Solution};
//!
//! let lasker: Game = "lasker".parse()?;
//! let table = GrundyTable::compute(&lasker, 200, &Job::new())?;
//! assert_eq!((table.get(3), table.get(4)), (Some(4), Some(3)));
//!
//! let position = Position::new([2, 2, 3]);
//! let solution = Solution::find(&lasker, &position, 10, &Job::new())?;
//! assert!(solution.first_player_wins());
//! assert_eq!(position.after(&solution.winning_moves()[0]).to_string(), "2 2 0");
//! # Ok::<(), nimlab::Error>(())
//! ```
//!
//! Each topic has a module that opens with an example:
//!
//! | To | See |
//! |---|---|
//! | Name a game, or define one in Rust or Lua | [`rules`] |
//! | Compute values, and work them out | [`values`], [`grundy`], [`positions`] |
//! | Find periods and formulas | [`pattern`], [`formula`], [`survey`] |
//! | Prove a statement for piles of every size | `proof`, with the feature `lua` |
//! | Say who wins, how and why | [`solver`], [`misere`] |
//! | Run tournaments and grade agents | [`arena`], [`agents`], [`stats`] |
//! | Train a learner, and label positions | [`training`] |
//! | Play, save and review games | [`record`], [`notation`] |
//! | Write results, and draw them | [`tables`], and `charts` with the feature of that name |
//! | Show progress, and cancel | [`job`] |

// A module uses only those listed before it.
pub mod text;

mod error;

pub mod job;
pub mod rng;
pub mod store;

pub mod stats;

pub mod rules;

pub mod tables;

pub mod notation;

pub mod grundy;

pub mod positions;

pub mod formula;

#[cfg(feature = "lua")]
pub mod proof;

pub mod pattern;

pub mod misere;

pub mod survey;

pub mod solver;

pub mod agents;

pub mod record;

pub mod arena;

pub mod training;

#[cfg(feature = "charts")]
pub mod charts;

pub mod values;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;

pub use agents::{Agent, Forfeit, Turn};
pub use arena::{Standing, Tournament};
pub use error::{Error, ErrorKind, Limit, Result};
pub use grundy::GrundyTable;
pub use job::Job;
pub use rng::Rng;
pub use rules::{Convention, Game, Move, Pile, Position};
pub use solver::{Solution, Status};
