//! A file with a position a line, as `solve --batch`, `tournament --starts` and `grade --positions` read it.

use std::path::Path;

use nimlab::notation::{Assumed, PositionList};
use nimlab::{Game, Job, Position, Result};

use super::game_options::GameOptions;
use super::output::note;

/// What a typed file is taken to be, where it does not say.
pub(super) fn assumed(options: &GameOptions) -> Result<Assumed> {
    Ok(Assumed::new(options.named_game()?, options.misere))
}

pub(super) fn show_notes(notes: &[String]) {
    notes.iter().for_each(|text| note(format!("note: {text}")));
}

pub(super) struct PositionFile {
    /// What the options name, or else what the file does.
    pub(super) game: Game,
    pub(super) positions: Vec<Position>,
    pub(super) list: PositionList,
}

impl PositionFile {
    /// `-` is standard input.
    pub(super) fn read(path: &Path, options: &GameOptions, job: &Job) -> Result<Self> {
        let mut list = PositionList::read(path, &assumed(options)?, job)?;
        show_notes(list.notes());
        Ok(Self { game: list.game().clone(), positions: list.take_positions(), list })
    }

    /// For positions that will be played from.
    pub(super) fn playable(self) -> Result<Self> {
        let check = |(index, position): (usize, &Position)| {
            position.check_playable().map_err(|error| self.list.locate(index, error))
        };
        self.positions.iter().enumerate().try_for_each(check)?;
        Ok(self)
    }
}
