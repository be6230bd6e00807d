//! Games as learning algorithms want them: numbered actions, masks, many boards stepped together, and labels.
//!
//! ```
//! use nimlab::solver::Verdict;
//! use nimlab::training::Environment;
//! use nimlab::{Game, Job, Position};
//!
//! let (start, job) = (Position::new([3, 4, 5]), Job::new());
//! let environment = Environment::new(Game::default(), vec![start.clone()]).opponent(Some("optimal".parse()?));
//! let mut boards = environment.prepare(1, &job)?;
//! assert_eq!(boards.actions().chosen(&start, 1).unwrap().in_words(&start), "take 2 from pile 1");
//!
//! boards.restart(&job)?;
//! assert_eq!(boards.step(&[1], &job)?[0].verdict(), Some(Verdict::Winning));
//! # Ok::<(), nimlab::Error>(())
//! ```

mod actions;
mod boards;
mod environment;
mod labels;
mod parts;
mod tables;

#[cfg(test)]
mod tests;

pub use actions::Actions;
pub use boards::{Boards, Outcome};
pub use environment::{Environment, Seat};
pub use labels::Labels;
