//! Files that list things a line each: positions, or games.

use std::path::Path;

use super::lines::cut;
use super::words::{bare, is_in, unpadded};
use super::{Assumed, LARGEST_TYPED_FILE, Purpose, in_line, in_worksheet, read_sheets, rules_named, visit_tables};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rules::{Convention, Game, Position};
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

    /// Like [`read`](Self::read), from a file's contents. A file that names other rules than the assumed ones is refused.
    pub fn from_bytes(bytes: &[u8], assumed: &Assumed, job: &Job) -> Result<Self> {
        let (sheets, notes) = read_sheets(bytes, Purpose::Positions, assumed, job)?;
        let game = assumed.under(None, None);
        let mut list =
            Self { game, positions: Vec::new(), lines: Vec::new(), worksheets: Vec::new(), file: None, notes };
        for mut sheet in sheets {
            let (named, convention) = sheet.named_rules().map_err(|error| sheet.locate(error))?;
            let game = assumed.under(
                named,
                convention.filter(|_| !assumed.is_misere()).or(assumed.is_misere().then_some(Convention::Misere)),
            );
            let expected = if list.positions.is_empty() {
                assumed.game().filter(|asked| asked.name() != game.name())
            } else {
                Some(&list.game).filter(|first| first.to_string() != game.to_string())
            };
            if let Some(expected) = expected {
                let (name, play) = (game.name(), game.convention().name());
                return Err(sheet.locate(Error::input(format!("it is for `{name}`, {play} play, not for {expected}"))));
            }
            sheet
                .check_mentions(&game, named.or(assumed.game()).is_some(), &mut list.notes)
                .map_err(|error| sheet.locate(error))?;
            list.game = game;
            list.worksheets.push((list.positions.len(), sheet.worksheet.clone()));
            for (index, mut entry) in std::mem::take(&mut sheet.entries).into_iter().enumerate() {
                let (before, start) =
                    entry.details.take().map_or((None, None), |details| (details.before, details.start));
                let opening = before.filter(|_| index == 0 || entry.position.is_none());
                let known = list.positions.len();
                list.positions.extend(opening.into_iter().chain(entry.position.or(start)));
                if list.positions.len() == known {
                    return Err(sheet.locate(in_line(entry.line, "it is a move, and this file is read for positions")));
                }
                list.lines.resize(list.positions.len(), entry.line);
            }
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
            let name = match &header {
                Some((_, count, _)) if *count > 1 && cells.len() > *count => Err(Error::input(format!(
                    "{} has more cells than the header; put a name with commas in quotes",
                    quoted(text)
                ))),
                Some((_, 2.., columns)) => {
                    Ok(columns.iter().filter_map(|&at| cells.get(at).map(|cell| &**cell)).collect::<Vec<_>>().join(" "))
                }
                // A spreadsheet that opened `subtract:1,3,4` as CSV has cut it into cells.
                _ => Ok(text.replace(['\t', ';'], ",")),
            };
            let game = name.and_then(|name| {
                name.parse::<Game>().or_else(|_| {
                    rules_named::named(&name, None)
                        .map(|(game, convention)| Assumed::default().under(game.as_ref(), convention))
                })
            });
            games.push(game.map_err(|error| in_worksheet(worksheet, error.at(format!("line {}", line.number))))?);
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
