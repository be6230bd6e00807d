//! Tournaments between agents, and examinations of how often they find a winning move.
//!
//! ```
//! use nimlab::arena::{Exam, Seats, Tournament};
//! use nimlab::{Game, Job, Position};
//!
//! let (nim, job) = ("nim".parse::<Game>()?, Job::new());
//! let duel = Tournament::new(nim.clone()).built_in("random")?.built_in("optimal")?;
//! let results = duel.start(Position::new([3, 4, 5])).seats(Seats::Fixed).exact(true).play(&job)?;
//! let exact = results.pairings()[0].exact_win_rate().unwrap();
//! assert!((exact - 12_211.0 / 1_814_400.0).abs() < 1e-12);
//! println!("{}", results.page());
//!
//! let grading = Exam::new(nim).enter(["greedy".parse()?]).run(&job)?;
//! assert!(grading.grades()[0].marks().accuracy().unwrap().high() < 0.5);
//! # Ok::<(), nimlab::Error>(())
//! ```

mod bounds;
mod checkpoint;
mod exact;
mod files;
mod grading;
mod journal;
mod page;
mod pairing;
mod plan;
mod pool;
mod preparation;
mod referee;
mod results;
mod rows;
mod run;
mod schedule;
mod short_names;
mod standing;
mod starts;
mod tally;
mod tournament;
mod waves;

#[cfg(test)]
mod tests;

pub use bounds::Bounds;
pub use checkpoint::Checkpoint;
pub use files::{GamesEncoder, Shards, is_tournament_file};
pub use grading::{Exam, Grade, Grading, Marks};
pub use pairing::Pairing;
use plan::Plan;
pub use plan::{Seats, Shard};
pub use preparation::Arena;
use referee::{GameLog, Grades};
pub use results::Results;
pub use run::Run;
pub(crate) use short_names::short_names;
pub use standing::Standing;
pub(crate) use starts::Starts;
pub use starts::{Practice, Side};
pub use tournament::Tournament;

use crate::error::Result;
use crate::tables::Table;

/// Takes the rows of a long table, a batch at a time. It gets at least one batch, which may be empty.
type Sink<'a> = Box<dyn FnMut(&Table) -> Result<()> + Send + 'a>;
