//! What the server keeps of a game besides its record.

use std::path::PathBuf;

use nimlab::record::SavedGame;
use nimlab::store::Format;
use nimlab::{Job, Result};
use serde::{Deserialize, Serialize};

use crate::web::folder::{Folder, as_failure};
use crate::web::key::{Caller, Key, is_id};
use crate::web::refusal::{Answer, Refusal};

const FORMAT: Format = Format::new("nimlab-seats", 1);
/// What the names of the private files begin with.
pub(super) const PREFIX: &str = "game-";

/// What is settled for the whole of a game.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::web) struct Terms {
    pub(in crate::web) hints: bool,
    pub(in crate::web) undo: bool,
    pub(in crate::web) room: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::web) struct Seating {
    /// The name of the record's file.
    pub(super) record: String,
    #[serde(flatten)]
    pub(in crate::web) terms: Terms,
    /// Who holds each seat. An agent's has no key, nor has one that is still free.
    pub(in crate::web) keys: [Option<Key>; 2],
    /// What takes the free seat.
    pub(super) invitation: Option<Key>,
    /// The move that its player has asked to take back.
    pub(super) undo_asked: Option<usize>,
}

pub(super) fn no_such_game() -> Refusal {
    Refusal::missing("there is no such game on this server; check that the link is whole")
}

pub(super) fn file_name(id: &str) -> String {
    format!("{PREFIX}{id}")
}

impl Seating {
    pub(super) fn read(folder: &Folder, id: &str) -> Answer<Self> {
        let found = is_id(id).then(|| folder.read(&file_name(id), FORMAT)).transpose()?.flatten();
        found.ok_or_else(no_such_game)
    }

    pub(super) fn write(&self, folder: &Folder, id: &str) -> Result<()> {
        folder.write(&file_name(id), FORMAT, self)
    }

    pub(super) fn record_path(&self, folder: &Folder) -> PathBuf {
        folder.records(self.terms.room.as_deref()).join(&self.record)
    }

    pub(super) fn saved_game(&self, folder: &Folder, job: &Job) -> Answer<SavedGame> {
        let path = Some(self.record_path(folder)).filter(|path| path.exists()).ok_or_else(no_such_game)?;
        Ok(SavedGame::read(path, job).map_err(as_failure)?)
    }

    pub(super) fn holds(&self, caller: &Caller, seat: usize) -> bool {
        caller.key.is_some() && self.keys[seat] == caller.key
    }

    pub(super) fn seats_of(&self, caller: &Caller) -> Vec<usize> {
        (0..2).filter(|&seat| self.holds(caller, seat)).collect()
    }

    pub(super) fn is_between_two_browsers(&self) -> bool {
        matches!(&self.keys, [Some(first), Some(second)] if first != second)
    }
}
