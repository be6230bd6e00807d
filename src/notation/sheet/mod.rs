//! Games and positions as people type them, or as programs export them.
//!
//! The reader works in stages:
//!
//! 1. Bytes become text (`decode`), or a workbook's or an export's rows (`workbook`, `export`).
//! 2. Text becomes lines and cells (`lines`).
//! 3. Each line gets a meaning (`reader`): a `header`, a `row` under it, an `entry` that stands alone, or `prose`.
//! 4. The meaning is checked against the rules: for a list here (`list`), and for a game in `record`.
//!
//! Only a title or a comment is ever skipped, and only if it has no number that could be a pile
//! and no word on the rules or the result. Every other line is used, or refused with its number.

mod decode;
mod entry;
mod export;
mod header;
mod lines;
mod list;
mod parts;
mod piles;
mod prose;
mod reader;
mod row;
mod rules_named;
mod words;
#[cfg(feature = "workbooks")]
mod workbook;

#[cfg(test)]
mod tests;

pub use decode::decode;
pub(crate) use export::is_json_export;
pub use list::{PositionList, read_games};
pub(crate) use prose::{Outcome, Said, Statement};
use reader::Reader;
pub use rules_named::{Assumed, game_and_convention};
pub(crate) use words::folded;

use self::lines::Line;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::Position;
use crate::text::quoted;

/// The most bytes in a typed file or a saved game, and in what a workbook unpacks to.
pub(crate) const LARGEST_TYPED_FILE: u64 = 200_000_000;
const ZIP: &[u8] = b"PK\x03\x04";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Each line follows from the one above.
    #[default]
    Games,
    /// The lines have nothing to do with each other.
    Positions,
}

/// One game as it is written, or one list of positions. It has at least one entry.
#[derive(Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) worksheet: Option<String>,
    /// What a `game` column or a line such as `Game 2` calls it.
    pub(crate) label: Option<String>,
    pub(crate) entries: Vec<Entry>,
    /// What is said above several games, and so of all. The sheet's own statements come before these.
    pub(crate) shared: Vec<Statement>,
    pub(crate) statements: Vec<Statement>,
    /// Whether only a repeated line, such as `players:`, parts it from the game above.
    pub(crate) is_implied: bool,
    /// Whether it leaves the cell of an emptied pile blank.
    pub(crate) has_blank_piles: bool,
}

impl Sheet {
    pub(crate) fn all_statements(&self) -> impl Iterator<Item = &Statement> {
        self.shared.iter().chain(&self.statements)
    }

    /// Adds the worksheet to an error that names a line.
    pub(crate) fn locate(&self, error: Error) -> Error {
        in_worksheet(self.worksheet.as_deref(), error)
    }
}

pub(crate) fn in_line(number: usize, fault: impl Into<String>) -> Error {
    Error::input(fault).at(format!("line {number}"))
}

fn in_worksheet(name: Option<&str>, error: Error) -> Error {
    name.into_iter().fold(error, |error, name| error.at(format!("sheet {}", quoted(name))))
}

/// A line that gives a position, a move or both.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    pub(crate) position: Option<Position>,
    /// Whether the piles that are left off at the right may be blank cells.
    pub(crate) in_columns: bool,
    /// Boxed, because most lines of a long file have none.
    details: Option<Box<Details>>,
}

impl Entry {
    pub(crate) const fn bare(line: usize) -> Self {
        Self { line, position: None, in_columns: false, details: None }
    }

    pub(crate) fn details(&self) -> &Details {
        static NONE: std::sync::LazyLock<Details> = std::sync::LazyLock::new(Details::default);
        self.details.as_deref().unwrap_or_else(|| &NONE)
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Details {
    pub(crate) number: Option<u64>,
    pub(crate) is_start: bool,
    pub(crate) mover: Option<String>,
    /// A name, perhaps, from a remark. It counts only if every move has one.
    pub(crate) bystander: Option<String>,
    pub(crate) before: Option<Position>,
    /// From a column that repeats the game's start.
    pub(crate) start: Option<Position>,
    /// The move in words.
    pub(crate) words: Option<String>,
    /// Whether the words must be a legal move. Otherwise they may be a mere note on the position.
    pub(crate) words_bind: bool,
    /// How many counters the move leaves, in its pile or in all.
    pub(crate) left: Option<u64>,
    pub(crate) blank: Option<Blank>,
}

/// A line without a number: the move that cleared the table, or nothing at all.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blank {
    /// Its piles are dashes or `NA`.
    Marked,
    /// It has a move's number or a name, and blank piles.
    Labelled,
    /// It has only separators.
    Bare,
}

/// Every game or list in a file, and notes on what was skipped. An error begins with `line N`, and
/// the caller adds the file.
pub(crate) fn read_sheets(
    bytes: &[u8],
    purpose: Purpose,
    assumed: &Assumed,
    job: &Job,
) -> Result<(Vec<Sheet>, Vec<String>)> {
    let (mut sheets, mut notes, mut elsewhere, mut emptiness) = (Vec::new(), Vec::new(), Vec::new(), None);
    visit_tables(bytes, &mut |worksheet, lines| {
        let mut reader = Reader::new(purpose, assumed.game(), worksheet);
        let read = || {
            for line in lines {
                job.check()?;
                reader.read(&line?)?;
            }
            reader.finish()
        };
        let found = read().map_err(|error| in_worksheet(worksheet, error))?;
        let place = worksheet.map(|name| format!("sheet {}: ", quoted(name))).unwrap_or_default();
        if found.sheets.is_empty() {
            notes.push(format!("{place}skipped, as it holds no position"));
            emptiness.get_or_insert(found.first_line);
            elsewhere.extend(found.unused.into_iter().flat_map(Statement::into_mentions));
        } else {
            notes.extend(found.notes.iter().map(|note| format!("{place}{note}")));
        }
        sheets.extend(found.sheets);
        Ok(())
    })?;
    if sheets.is_empty() {
        let found = emptiness.flatten().map(|(number, text)| format!(" (line {number} is {text})")).unwrap_or_default();
        return Err(Error::input(format!("it holds no position{found}; write one on each line, such as `3 4 5`")));
    }
    // What a worksheet of notes says of the rules must hold of every game.
    sheets.iter_mut().for_each(|sheet| sheet.shared.extend(elsewhere.iter().cloned()));
    Ok((sheets, notes))
}

type Lines<'a, 'b> = &'a mut dyn Iterator<Item = Result<Line<'b>>>;

/// Shows the lines of a file: for a workbook those of each worksheet, with its name.
fn visit_tables(bytes: &[u8], visit: &mut dyn FnMut(Option<&str>, Lines<'_, '_>) -> Result<()>) -> Result<()> {
    #[cfg(feature = "workbooks")]
    if bytes.starts_with(ZIP) {
        return workbook::visit(bytes, &mut |name, rows| visit(Some(name), &mut rows.into_iter().map(Ok)));
    }
    #[cfg(feature = "tables")]
    if bytes.starts_with(b"PAR1") {
        return visit(None, &mut export::parquet(bytes)?.into_iter().map(Ok));
    }
    let text = lines::with_line_feeds(decode(bytes)?);
    if is_json_export(&text) {
        return visit(None, &mut export::json(&text)?.into_iter().map(Ok));
    }
    if text.contains("\\begin{tabular}") || text.contains("\\documentclass") {
        return Err(Error::input("it is LaTeX, which is for printing; use the saved game, or its CSV"));
    }
    visit(None, &mut lines::lines(&text))
}
