//! Cells as piles.

use std::borrow::Cow;

use super::lines::{cut, separator};
use super::words::{COUNTERS, is_date, is_in, is_whole};
use crate::error::{Error, Result};
use crate::notation::number::refuse_grouped;
use crate::notation::position::parse_piles;
use crate::rules::{MOST_SOLVED_PILES, Pile, Position};
use crate::text::quoted;

/// A way of writing an emptied pile other than 0, the least deliberate last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Dash,
    Blank,
    /// `NA`.
    Missing,
    /// `NaN` or `null`: what a program writes where it has lost a number.
    Lost,
}

impl Gap {
    pub(super) fn of(cell: &str) -> Option<Self> {
        match cell {
            "" => Some(Self::Blank),
            "-" | "–" | "—" => Some(Self::Dash),
            "NA" => Some(Self::Missing),
            "N/A" | "n/a" | "NaN" | "nan" | "NULL" | "null" | "<NA>" => Some(Self::Lost),
            _ => None,
        }
    }
}

/// The piles of one line.
#[derive(Debug, Default)]
pub(super) struct Piles {
    /// Up to the last number. None where there is none.
    pub(super) position: Option<Position>,
    /// The least deliberate of its gaps.
    pub(super) gap: Option<Gap>,
}

fn is_bracket(c: char) -> bool {
    matches!(c, '(' | ')' | '[' | ']' | '{' | '}')
}

pub(super) fn is_wrapping(c: char) -> bool {
    is_bracket(c) || matches!(c, '"' | '\'' | '“' | '”' | '‘' | '’' | '\u{200b}' | '`' | '*')
}

pub(super) fn is_spreadsheet_error(text: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#####"];
    errors.iter().any(|error| text.starts_with(error)) && !text.trim_start_matches('#').starts_with(' ')
}

/// Whether a word or a cell begins as a number does, rightly or not.
pub(super) fn is_numeric(text: &str) -> bool {
    let inner = text.strip_prefix("c(").unwrap_or(text).trim_start_matches(|c| is_wrapping(c) || c == ' ');
    inner.strip_prefix(['-', '+', '.', '−']).unwrap_or(inner).starts_with(|c: char| c.is_ascii_digit())
        || is_spreadsheet_error(text)
}

/// Whether a cell begins with a number, or with a mark for an emptied pile.
pub(super) fn holds_piles(cell: &str) -> bool {
    let first = cell.split([' ', ',', ';']).map(|word| word.trim_matches(is_wrapping)).find(|word| !word.is_empty());
    is_numeric(cell) || first.and_then(Gap::of).is_some()
}

/// The position in cells that hold a pile each, or in one that holds them all.
pub(super) fn in_cells(cells: &[impl AsRef<str>]) -> Result<Piles> {
    let (mut piles, mut numbered, mut gap) = (Vec::new(), 0, None);
    let filled = cells.iter().rposition(|cell| !cell.as_ref().is_empty()).map_or(0, |last| last + 1);
    let is_alone = cells.iter().filter(|cell| Gap::of(cell.as_ref()).is_none()).count() == 1;
    for cell in cells[..filled].iter().map(AsRef::as_ref) {
        // Beside other piles, a comma inside a cell belongs to its number, and so does the gap in `1 500`.
        let in_threes = cell
            .split_whitespace()
            .skip(1)
            .all(|group| group.len() == 3 && is_whole(group.split(['.', ',']).next().unwrap_or(group)));
        if !is_alone
            && cell.contains(|c: char| c == ',' || c.is_whitespace())
            && in_threes
            && !cell.contains(is_bracket)
        {
            add(cell.trim_end_matches(','), &mut piles).map_err(|error| error.advise("leave out any separators"))?;
            numbered = piles.len();
            continue;
        }
        if cell.match_indices(['\'', '’']).any(|(at, mark)| {
            cell[..at].ends_with(char::is_numeric) && cell[at + mark.len()..].starts_with(char::is_numeric)
        }) {
            return Err(Error::input(format!("{} cannot be a pile; leave out any separators", quoted(cell))));
        }
        if cell.contains(',') {
            refuse_thousands(cell, !cell.contains(is_bracket))?;
        }
        let is_gap = |c: char| c.is_whitespace() || is_wrapping(c) || matches!(c, ',' | ';' | '|' | '，' | '；');
        let words = cell.strip_prefix("c(").unwrap_or(cell).split(is_gap);
        let mut words = words.filter(|word| !word.is_empty() && (is_whole(word) || !is_filler(word))).peekable();
        for word in words.peek().is_none().then_some("").into_iter().chain(words).take(MOST_SOLVED_PILES + 1) {
            if let Some(kind) = Gap::of(word) {
                gap = gap.max(Some(kind));
                piles.push(Pile::EMPTY);
            } else if ends_thousands(word) && !cells[0].as_ref().starts_with('0') {
                let why = "looks like the end of a number such as `1,000`; leave out any separators";
                return Err(Error::input(format!("{} {why}", quoted(word))));
            } else {
                add(word, &mut piles)?;
                numbered = piles.len();
            }
        }
    }
    piles.truncate(numbered);
    let position: Position = piles.into_iter().collect();
    position.check_size()?;
    Ok(Piles { position: (numbered > 0).then_some(position), gap })
}

fn ends_thousands(word: &str) -> bool {
    word.len() == 3 && word.starts_with('0') && is_whole(word)
}

/// What people write between piles, and that changes none.
pub(super) fn is_filler(word: &str) -> bool {
    matches!(word, "and" | "&" | "+" | "/") || is_in(word, COUNTERS)
}

/// The position in a line that has nothing else.
pub(super) fn in_text(text: &str) -> Result<Piles> {
    refuse_several(text)?;
    // A tab at the end marks text that came as cells.
    let mark = if text.ends_with('\t') { Some('\t') } else { separator(text) };
    if mark.is_none_or(|mark| mark == ',') && text.contains(',') {
        refuse_thousands(text, text.contains([' ', '"']) && !text.contains("\",") && !text.contains(",\""))?;
    }
    in_cells(&mark.map_or_else(|| vec![Cow::Borrowed(text)], |mark| cut(text, mark)))
}

/// The quick way, for what programs write: numbers with one and the same mark between them.
pub(super) fn plain_position(line: &str) -> Option<Position> {
    let mark = [", ", " ", "\t", ";"].into_iter().find(|mark| line.contains(mark)).unwrap_or(",");
    let pile = |word: &str| word.parse().ok().filter(|_| !ends_thousands(word)).map(Pile::new);
    let position: Position = line.split(mark).take(MOST_SOLVED_PILES + 1).map(pile).collect::<Option<_>>()?;
    position.check_size().ok().map(|()| position)
}

/// Whether a word joins its piles as `3-4-5`, `3/4/5` or `2+3` does.
pub(super) fn is_joined(word: &str) -> bool {
    let is_pile = |part: &str| part.split(':').all(is_whole);
    word.contains(JOINTS) && word.split(JOINTS).all(is_pile) && !is_date(word)
}

const JOINTS: [char; 4] = ['-', '–', '/', '+'];

fn add(word: &str, piles: &mut Vec<Pile>) -> Result<()> {
    if is_joined(word) {
        return word.split(JOINTS).try_for_each(|part| parse_piles(part, piles));
    }
    if is_date(word) {
        let why = "a spreadsheet turns `3-4-5` into one, so give each pile a cell";
        return Err(Error::input(format!("{} is a date, not a pile: {why}", quoted(word))));
    }
    // Spreadsheets write 3 as `3.0` or `3,00`; but `3.000` may be three thousand.
    let whole = word.rsplit_once(['.', ',']).filter(|(_, fraction)| matches!(*fraction, "" | "0" | "00"));
    match whole.map(|(whole, _)| parse_piles(whole, piles)) {
        Some(Ok(())) => Ok(()),
        _ => parse_piles(word, piles),
    }
}

/// Refuses `(3, 4) (1, 4)`, which would be read as one position.
fn refuse_several(line: &str) -> Result<()> {
    let after_first = line.split_once([')', ']', '}']).map_or("", |(_, rest)| rest);
    let mut numbers = after_first.split(|c: char| !c.is_ascii_digit()).filter(|word| !word.is_empty());
    match after_first.contains(['(', '[', '{']) && numbers.nth(1).is_some() {
        true => Err(several_positions(line)),
        false => Ok(()),
    }
}

pub(super) fn several_positions(line: &str) -> Error {
    Error::input(format!("{} holds several positions; put each on a line of its own", quoted(line)))
}

/// Refuses `1,000`, and `1,234` too where commas may well be `in_numbers`.
fn refuse_thousands(text: &str, in_numbers: bool) -> Result<()> {
    let mut words = text.split(|c: char| c == ' ' || is_wrapping(c)).map(|word| word.trim_end_matches(','));
    words.try_for_each(|word| refuse_grouped(word, in_numbers))
}
