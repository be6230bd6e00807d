//! Files that list things a line each: positions, or games.

use std::path::Path;

use super::lines::cut;
use super::rules_named::named;
use super::words::{bare, is_in, unpadded};
use super::{Assumed, LARGEST_TYPED_FILE, Purpose, Sheet, in_line, in_worksheet, read_sheets, visit_tables};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rules::{Game, Position};
use crate::store;
use crate::text::quoted;

const MOST_POSITIONS: usize = 10_000_000;

/// Refuses more lines than a file may have, or more piles than its bytes could have spelled out.
pub(super) fn check_size(lines: usize, piles: u64) -> Result<()> {
    match (lines > MOST_POSITIONS, piles > LARGEST_TYPED_FILE / 2) {
        (true, _) => Err(Error::past(Limit::Input, MOST_POSITIONS, "a file has at most {} positions")),
        (_, true) => Err(Error::past(Limit::Input, LARGEST_TYPED_FILE / 2, "a file has at most {} piles in all")),
        _ => Ok(()),
    }
}

/// The positions in a file that has one on each line, and the game that they belong to.
#[derive(Debug, Clone)]
pub struct PositionList {
    game: Game,
    positions: Vec<Position>,
    lines: Vec<usize>,
    /// Each worksheet's name, with the index of its first position.
    worksheets: Vec<(usize, Option<String>)>,
    file: Option<String>,
    notes: Vec<String>,
}

impl PositionList {
    /// Reads text, CSV, a workbook or an export. `-` is standard input.
    pub fn read(path: impl AsRef<Path>, assumed: &Assumed, job: &Job) -> Result<Self> {
        let (name, bytes) = store::read_file_or_input(path.as_ref(), LARGEST_TYPED_FILE)?;
        let mut list = Self::from_bytes(&bytes, assumed, job).map_err(|error| error.at(&name))?;
        list.notes.iter_mut().for_each(|note| *note = format!("{name}: {note}"));
        Ok(Self { file: Some(name), ..list })
    }

    /// Like [`read`](Self::read), from a file's contents. A file that names other rules than the assumed ones is refused,
    /// but one for normal play may be asked about in misère play, with a [note](Self::notes).
    pub fn from_bytes(bytes: &[u8], assumed: &Assumed, job: &Job) -> Result<Self> {
        let (sheets, notes) = read_sheets(bytes, Purpose::Positions, assumed, job)?;
        let game = assumed.under(None, None);
        let mut list =
            Self { game, positions: Vec::new(), lines: Vec::new(), worksheets: Vec::new(), file: None, notes };
        for mut sheet in sheets {
            list.add(&mut sheet, assumed).map_err(|error| sheet.locate(error))?;
        }
        for (index, position) in list.positions.iter().enumerate() {
            // What is only too large for a table may still be answered from a pattern.
            match list.game.admit(position, job) {
                Err(error) if error.kind() == ErrorKind::Input => return Err(list.locate(index, error)),
                _ => {}
            }
        }
        Ok(list)
    }

    /// Moves a sheet's positions here.
    fn add(&mut self, sheet: &mut Sheet, assumed: &Assumed) -> Result<()> {
        let (named, convention) = sheet.named_rules()?;
        let game = assumed.under(named, convention.filter(|_| !assumed.is_misere()));
        let expected = if self.positions.is_empty() {
            assumed.game().filter(|asked| asked.name() != game.name())
        } else {
            Some(&self.game).filter(|first| first.to_string() != game.to_string())
        };
        if let Some(expected) = expected {
            let (name, play) = (game.name(), game.convention().name());
            return Err(Error::input(format!("it is for `{name}`, {play} play, not for {expected}")));
        }
        sheet.check_mentions(&game, named.or(assumed.game()).is_some(), &mut self.notes)?;
        if self.positions.is_empty() && convention.is_some_and(|named| named != game.convention()) {
            self.notes.push(format!("it is for normal play, and is read as {game}, as asked"));
        }
        self.game = game;
        self.worksheets.push((self.positions.len(), sheet.worksheet.clone()));
        for (index, entry) in std::mem::take(&mut sheet.entries).into_iter().enumerate() {
            let (before, start) = entry.details.map_or((None, None), |details| (details.before, details.start));
            let opening = before.filter(|_| index == 0 || entry.position.is_none());
            self.positions.extend(opening.into_iter().chain(entry.position.or(start)));
            if self.positions.len() == self.lines.len() {
                return Err(in_line(entry.line, "it is a move, and this file is read for positions"));
            }
            self.lines.resize(self.positions.len(), entry.line);
        }
        Ok(())
    }

    /// What the file names, or else what was assumed.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The positions, from the top. There is at least one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// Takes the positions out. Errors can still be [located](Self::locate).
    pub fn take_positions(&mut self) -> Vec<Position> {
        std::mem::take(&mut self.positions)
    }

    /// What was skipped or assumed, for whoever wrote the file to check.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Adds to an error the file and the line of the position with this index.
    pub fn locate(&self, index: usize, error: Error) -> Error {
        let error = self.lines.get(index).into_iter().fold(error, |error, line| error.at(format!("line {line}")));
        let worksheet = self.worksheets.iter().rfind(|sheet| sheet.0 <= index).and_then(|sheet| sheet.1.as_deref());
        self.file.iter().fold(in_worksheet(worksheet, error), Error::at)
    }
}

/// Reads a file that names a game on each line, such as `kayles` or `subtract:1,3,4`, or a table
/// with a `variant` column. `-` is standard input.
pub fn read_games(path: impl AsRef<Path>) -> Result<Vec<Game>> {
    let (name, bytes) = store::read_file_or_input(path.as_ref(), LARGEST_TYPED_FILE)?;
    games_in(&bytes).map_err(|error| error.at(name))
}

pub(super) fn games_in(bytes: &[u8]) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    visit_tables(bytes, &mut |worksheet, lines| {
        // The separator and the number of columns, and which of them name the game and its convention.
        let mut header: Option<(char, usize, Vec<usize>)> = None;
        for line in lines {
            let line = line.map_err(|error| in_worksheet(worksheet, error))?;
            let seen = line.seen();
            let text = unpadded(seen.split('#').next().unwrap_or_default());
            if !text.contains(char::is_alphanumeric) || text.starts_with("sep=") || text.starts_with("```") {
                continue;
            }
            let mark = header.as_ref().map_or_else(|| line.separator().unwrap_or(','), |header| header.0);
            let cells = cut(&line.text, mark);
            let column = |names: &str| cells.iter().position(|cell| is_in(&bare(cell), names));
            if let Some(variant) =
                column("variant variants").or(column("game games code rules")).filter(|_| !text.contains(':'))
            {
                header = Some((mark, cells.len(), [variant].into_iter().chain(column("convention")).collect()));
                continue;
            }
            let locate = |error: Error| in_worksheet(worksheet, error.at(format!("line {}", line.number)));
            let name = match &header {
                Some((_, count @ 2.., _)) if cells.len() > *count => {
                    let why = "has more cells than the header; put a name with commas in quotes";
                    return Err(locate(Error::input(format!("{} {why}", quoted(text)))));
                }
                Some((_, 2.., columns)) => {
                    columns.iter().filter_map(|&at| cells.get(at).map(|cell| &**cell)).collect::<Vec<_>>().join(" ")
                }
                // A spreadsheet that opened `subtract:1,3,4` as CSV has cut it into cells.
                _ => text.replace(['\t', ';'], ","),
            };
            let in_words = |_| named(&name, None).map(|(game, play)| Assumed::default().under(game.as_ref(), play));
            games.push(name.parse().or_else(in_words).map_err(locate)?);
            check_size(games.len(), 0)?;
        }
        Ok(())
    })?;
    if games.is_empty() {
        Err(Error::input("it names no game; write one on each line, such as `kayles`"))
    } else {
        Ok(games)
    }
}
