//! `nimlab play`: a game in progress, over a terminal or a pipe.

mod args;
mod board;
mod console;
mod help;
mod saving;
mod session;
mod setup;

pub(super) use args::{Args, run};
#[cfg(feature = "web")]
pub(super) use saving::data_directory;
pub(super) use saving::game_at;
