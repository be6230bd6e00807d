//! How a game was played, beyond its moves: when, in which group, and with what help.

use std::collections::BTreeMap;
use std::time::SystemTime;

use jiff::Timestamp;

use super::Record;
use crate::solver::Verdict;

/// A person's move that was taken back. Later moves may lead elsewhere, so it carries its own verdict.
#[derive(Debug, Clone)]
pub(super) struct Undone {
    pub(super) words: String,
    /// The position that it was made in, abridged.
    pub(super) before: String,
    pub(super) verdict: Verdict,
    pub(super) time: Option<Timestamp>,
    /// How many had been seen at this ply by then.
    pub(super) hints: u32,
}

/// A typed game has none of this, and one saved in version 1 only its agents.
#[derive(Debug, Clone, Default)]
pub(super) struct Conduct {
    pub(super) began: Option<Timestamp>,
    pub(super) group: Option<String>,
    pub(super) is_agent: [bool; 2],
    /// When each of the people's moves was made, by ply.
    pub(super) times: BTreeMap<usize, Timestamp>,
    /// By ply. An undo leaves them, since what was seen stays seen.
    pub(super) hints: BTreeMap<usize, u32>,
    /// By ply, in the order in which they were tried.
    pub(super) undone: BTreeMap<usize, Vec<Undone>>,
}

/// The time, to the millisecond.
pub(super) fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
}

impl Record {
    /// When the game began. A typed game does not say.
    pub fn began(&self) -> Option<SystemTime> {
        self.conduct.began.map(SystemTime::from)
    }

    /// The group of a class in which it was played.
    pub fn group(&self) -> Option<&str> {
        self.conduct.group.as_deref()
    }

    /// How often the player of move `ply` saw a hint or the working there.
    pub fn hints(&self, ply: usize) -> u32 {
        self.conduct.hints.get(&ply).copied().unwrap_or(0)
    }

    /// How often move `ply` was made and taken back.
    pub fn undos(&self, ply: usize) -> u32 {
        self.conduct.undone.get(&ply).map_or(0, |tries| tries.len() as u32)
    }

    /// The hints and the undos of one seat, in the whole game.
    pub fn help_used(&self, seat: usize) -> (u64, u64) {
        let is_own = |ply: &&usize| (**ply - 1) % 2 == seat;
        (
            self.conduct.hints.keys().filter(is_own).map(|&ply| u64::from(self.hints(ply))).sum(),
            self.conduct.undone.keys().filter(is_own).map(|&ply| u64::from(self.undos(ply))).sum(),
        )
    }
}
