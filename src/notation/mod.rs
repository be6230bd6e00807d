//! Games, positions and moves as text, and files of them as people type or export them.
//!
//! ```
//! use nimlab::notation::{Assumed, PositionList, read_move};
//! use nimlab::Job;
//!
//! let sheet = "Misère\nQuestion;A;B;C\n1;3;4;5\n2;1;1;1\n";
//! let list = PositionList::from_bytes(sheet.as_bytes(), &Assumed::default(), &Job::new())?;
//! let (game, position) = (list.game(), &list.positions()[0]);
//! assert_eq!(game.to_string(), "Nim, misère play");
//!
//! let chosen = read_move(game, position, "take 2 from pile 1")?;
//! assert_eq!(position.after(&chosen).to_string(), "1 4 5");
//! # Ok::<(), nimlab::Error>(())
//! ```

mod move_words;
mod number;
mod offers;
mod position;
mod script_file;
pub(crate) mod sheet;
mod spec;
mod step;
mod typed_move;
mod variant;

pub use number::{parse_number, parse_range};
pub(crate) use position::parse_pile;
pub use sheet::{Assumed, PositionList, decode, game_and_convention, read_games};
pub(crate) use spec::GameSpec;
pub(crate) use step::PileOrder;
pub use typed_move::read_move;
#[cfg(test)]
pub(crate) use variant::sample_games;
