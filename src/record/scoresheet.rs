//! The games in one file, saved or typed.

use std::path::Path;

use super::{Record, SavedGame, paper, stored};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::notation::sheet::{LARGEST_TYPED_FILE, folded, is_json_export};
use crate::notation::{Assumed, decode};
use crate::store;
use crate::text::{counted, listed, quoted};

/// The games in one file: a saved game, typed text, CSV, a workbook, or an export of moves.
#[derive(Debug, Clone)]
pub struct Scoresheet {
    /// Each with what the file calls it.
    pub(super) games: Vec<(Option<String>, Record)>,
    /// A saved game's seed, which tells it from another game with the same moves.
    pub(super) seed: Option<u64>,
    pub(super) file: Option<String>,
    notes: Vec<String>,
}

impl Scoresheet {
    /// Reads a file and checks every move in it. `-` is standard input.
    pub fn read(path: impl AsRef<Path>, assumed: &Assumed, job: &Job) -> Result<Self> {
        let (name, bytes) = store::read_file_or_input(path.as_ref(), LARGEST_TYPED_FILE)?;
        let mut sheet = Self::from_bytes(&bytes, assumed, job).map_err(|error| error.at(&name))?;
        sheet.notes.iter_mut().for_each(|note| *note = format!("{name}: {note}"));
        Ok(Self { file: Some(name), ..sheet })
    }

    /// Like [`read`](Self::read), from a file's contents.
    pub fn from_bytes(bytes: &[u8], assumed: &Assumed, job: &Job) -> Result<Self> {
        if let Some(text) = decode(bytes).ok().filter(|text| stored::is_json(text) && !is_json_export(text)) {
            let SavedGame { record, seed, .. } = SavedGame::from_json(&text, job)?;
            return Ok(Self { games: vec![(None, record)], seed: Some(seed), file: None, notes: Vec::new() });
        }
        let (games, notes) = paper::read(bytes, assumed, job)?;
        Ok(Self { games, seed: None, file: None, notes })
    }

    /// The games, from the top. There is at least one.
    pub fn records(&self) -> impl ExactSizeIterator<Item = &Record> {
        self.games.iter().map(|game| &game.1)
    }

    /// What was skipped or assumed, for whoever wrote the file to check.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The game that the file calls `label`, or else the one of that number. Without a label, its only game.
    pub fn into_record(mut self, label: Option<&str>) -> Result<Record> {
        let count = self.games.len();
        let index = match label {
            None => Some(0).filter(|_| count == 1),
            Some(label) => {
                let is_named = |name: &str| folded(name) == folded(label);
                let numbered = label.parse::<usize>().ok().filter(|number| (1..=count).contains(number));
                let named = self.games.iter().position(|game| game.0.as_deref().is_some_and(is_named));
                named.or(numbered.map(|number| number - 1))
            }
        };
        let Some(index) = index else {
            let name =
                |(game, number): (&(Option<String>, _), usize)| quoted(&game.0.clone().unwrap_or(number.to_string()));
            let names = self.games.iter().zip(1..).take(10).map(name).chain((count > 10).then(|| "more".into()));
            let lacks = label.map(|label| format!(", and none is {}", quoted(label))).unwrap_or_default();
            let error =
                Error::input(format!("it holds {}: {}{lacks}", counted(count as u64, "game"), listed(names, "and")));
            return Err(self.file.iter().fold(error, Error::at));
        };
        Ok(self.games.swap_remove(index).1)
    }
}
