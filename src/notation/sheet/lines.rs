//! The second stage: text to lines, and a line to cells. Nothing here knows what they mean.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use crate::error::{Error, Limit, Result};
use crate::rules::MOST_SOLVED_PILES;

pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

/// Room for the most piles and some other columns.
const MOST_CELLS: usize = MOST_SOLVED_PILES + 100;
/// Where two cut a line equally well, the later is meant: a comma may belong to a number or a name.
const SEPARATORS: [char; 4] = [',', '\t', ';', '|'];

/// A line of text, or several where a quoted cell goes on; or a row of a workbook.
#[derive(Debug, Clone)]
pub(super) struct Line<'a> {
    /// Counts from 1.
    pub(super) number: usize,
    pub(super) text: Cow<'a, str>,
    /// Whether it came as cells, which `text` holds between tabs.
    pub(super) is_row: bool,
}

impl<'a> Line<'a> {
    pub(super) fn of_cells(number: usize, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut text = String::new();
        for cell in cells {
            match cell.as_ref().trim_matches(is_unseen) {
                cell if cell.contains(['"', '\t', '\n', '\r']) => text += &format!("\"{}\"", cell.replace('"', "\"\"")),
                cell => text += cell,
            }
            text.push('\t');
        }
        Self { number, text: narrowed(text.into()), is_row: true }
    }

    pub(super) fn separator(&self) -> Option<char> {
        if self.is_row { Some('\t') } else { separator(&self.text) }
    }

    /// The line as a person sees it in a spreadsheet: where it has quoted cells or bars, they give
    /// way to a tab after each cell.
    pub(super) fn seen(&self) -> Cow<'_, str> {
        let is_quoted = self.text.trim_start_matches(SEPARATORS).starts_with('"');
        let is_spaced = || self.text.contains("\" ") && self.separator().is_none();
        if !(self.is_row || self.text.starts_with('|') || is_quoted && !is_spaced()) {
            return Cow::Borrowed(&self.text);
        }
        let cells = cut(&self.text, self.separator().unwrap_or(','));
        cells.iter().flat_map(|cell| cell.chars().map(|c| if c.is_control() { ' ' } else { c }).chain(['\t'])).collect()
    }
}

/// The marks that editors leave unseen.
fn is_unseen(c: char) -> bool {
    matches!(c, ' ' | '\0' | '\u{1a}' | '\u{a0}' | '\u{200b}' | '\u{feff}')
}

/// The digits of an East Asian keyboard as plain ones, and its commas too where the line has no other separator.
fn narrowed(line: Cow<'_, str>) -> Cow<'_, str> {
    if line.is_ascii() {
        return line;
    }
    let separates = !line.contains(SEPARATORS);
    let is_wide = |c: char| matches!(c, '０'..='：' | '（' | '）') || separates && matches!(c, '，' | '；');
    line.chars()
        .map(|c| char::from_u32(u32::from(c).wrapping_sub(0xfee0)).filter(|_| is_wide(c)).unwrap_or(c))
        .collect()
}

/// The text with LF for every kind of line ending.
pub(super) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    }
}

/// The lines of a text that has only line feeds. An error names its line.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Result<Line<'_>>> {
    let (mut rest, mut next) = (text, 1);
    std::iter::from_fn(move || {
        let number = next;
        let end = match Some(rest).filter(|rest| !rest.is_empty()).map(end_of_line)? {
            Ok(end) => end,
            Err(error) => {
                rest = "";
                return Some(Err(error.at(format!("line {number}"))));
            }
        };
        let line = &rest[..end];
        next += 1 + line.bytes().filter(|&byte| byte == b'\n').count();
        rest = rest.get(end + 1..).unwrap_or_default();
        Some(Ok(Line { number, text: narrowed(line.trim_matches(is_unseen).into()), is_row: false }))
    })
}

/// Where the first line ends, with every quoted cell that it opens.
fn end_of_line(text: &str) -> Result<usize> {
    let (mut from, mut mark) = (0, None);
    loop {
        let end = text[from..].find('\n').map_or(text.len(), |length| from + length);
        let part = &text[from..end];
        if part.len() > MOST_CELLS && part.trim_end_matches(SEPARATORS).matches(SEPARATORS).nth(MOST_CELLS).is_some() {
            return Err(Error::past(Limit::Piles, MOST_SOLVED_PILES, "a position has at most {} piles"));
        }
        if !part.contains('"') {
            return Ok(end);
        }
        // The line is not whole yet, so the mark before a quote says more than the count of its cells.
        let leads_a_quote = |mark: &char| part.contains(&format!("{mark}\"")) || part.contains(&format!("{mark} \""));
        let likeliest = || separator(part).filter(leads_a_quote).or(SEPARATORS.into_iter().find(leads_a_quote));
        let mark = *mark.get_or_insert_with(|| likeliest().or(separator(part)).unwrap_or(','));
        let is_open = fields(&format!("{}\n", tight(part, mark)), mark).last().is_some_and(|last| last.ends_with('\n'));
        // A quote that nothing closes is only a character.
        let Some(close) = is_open.then(|| closing_quote(&text[end..])).flatten() else { return Ok(end) };
        from = end + close + 1;
        let after = text[from..].trim_start_matches(' ');
        if !(after.is_empty() || after.starts_with(SEPARATORS) || after.starts_with('\n')) {
            return Err(Error::input("a cell opens with `\"` and is not closed; close it, or take the quote out"));
        }
    }
}

/// The first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut quotes = text.match_indices('"').map(|(at, _)| at).peekable();
    loop {
        let at = quotes.next()?;
        if quotes.next_if_eq(&(at + 1)).is_none() {
            return Some(at);
        }
    }
}

/// What separates the cells of a line that stands alone: the mark that sets the most numbers apart.
pub(super) fn separator(line: &str) -> Option<char> {
    if line.starts_with('|') {
        return Some('|');
    }
    let merit = |mark: char| {
        let cells = cut(line, mark);
        let is_number = |cell: &&Cow<'_, str>| {
            cell.trim_end_matches('0').trim_end_matches([',', '.']).bytes().all(|byte| byte.is_ascii_digit())
        };
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let separates = cells.len() > 1 || line.ends_with(mark) && mark != '\t';
        let keeps_quotes = !line.contains(" \"") || cells.iter().all(|cell| cell.matches('"').count() != 1);
        separates.then(|| ((keeps_quotes, filled.clone().filter(is_number).count(), filled.count()), mark))
    };
    SEPARATORS
        .into_iter()
        .filter(|&mark| line.contains(mark))
        .filter_map(merit)
        .max_by_key(|best| best.0)
        .map(|best| best.1)
}

/// The cells without their quotes, up to the last that holds anything. Runs of spaces count as one.
pub(super) fn cut(line: &str, mark: char) -> Cells<'_> {
    let line = line.trim_end_matches([mark, ' ']);
    let mut cells: Cells<'_> = match mark {
        '|' if line.starts_with('|') || !line.contains('"') => between_bars(line.strip_prefix('|').unwrap_or(line)),
        ' ' if !line.contains('"') => line.split_whitespace().map(Cow::Borrowed).collect(),
        _ if !line.contains('"') => line.split(mark).map(|cell| cell.trim().into()).collect(),
        _ => fields(&tight(line, mark), mark)
            .into_iter()
            .map(|cell| cell.trim_start_matches(' ').trim_end().to_owned().into())
            .collect(),
    };
    cells.retain(|cell| mark != ' ' || !cell.is_empty());
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
    if line.contains(['(', '[', '{']) { with_brackets_whole(cells, mark) } else { cells }
}

/// People put a space between a separator and a quote, where CSV has none.
fn tight(line: &str, mark: char) -> Cow<'_, str> {
    let loose = format!("{mark} \"");
    let opens_a_cell = |at: usize| line[..at].matches('"').count().is_multiple_of(2);
    match line.find(&loose) {
        Some(at) if opens_a_cell(at) => line.replace(&loose, &format!("{mark}\"")).into(),
        _ => line.into(),
    }
}

/// The first record of `text`, as CSV.
fn fields(text: &str, mark: char) -> Vec<String> {
    type Reader = csv::Reader<Cursor<Vec<u8>>>;
    thread_local! {
        /// A reader takes far longer to build than a line to read, so there is one for each separator.
        static READERS: RefCell<Vec<(char, Reader)>> = const { RefCell::new(Vec::new()) };
    }
    READERS.with_borrow_mut(|readers| {
        let known = readers.iter().position(|reader| reader.0 == mark).unwrap_or_else(|| {
            let mut builder = csv::ReaderBuilder::new();
            builder.has_headers(false).flexible(true).delimiter(mark as u8);
            readers.push((mark, builder.from_reader(Cursor::default())));
            readers.len() - 1
        });
        let (reader, mut record) = (&mut readers[known].1, csv::StringRecord::new());
        text.as_bytes().clone_into(reader.get_mut().get_mut());
        reader
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .and_then(|()| reader.read_record(&mut record))
            .expect("text in memory can be read");
        record.iter().map(String::from).collect()
    })
}

/// A row of a Markdown table, in which a backslash makes the next mark plain.
fn between_bars(line: &str) -> Cells<'_> {
    let (mut cells, mut cell, mut chars) = (Cells::new(), String::new(), line.chars().peekable());
    while let Some(c) = chars.next() {
        match c {
            '|' => cells.push(std::mem::take(&mut cell).trim().to_owned().into()),
            '\\' => cell.push(chars.next_if(char::is_ascii_punctuation).unwrap_or(c)),
            _ => cell.push(c),
        }
    }
    cells.push(cell.trim().to_owned().into());
    cells
}

/// Joins what was cut out of `(3, 4, 5)`. Only numbers are joined, so a smiley is only a character.
fn with_brackets_whole(cells: Cells<'_>, mark: char) -> Cells<'_> {
    let is_part = |cell: &str| !cell.contains(char::is_alphabetic) || cell.starts_with("c(");
    let (mut whole, mut opened) = (Cells::new(), None);
    for cell in cells {
        if !is_part(&cell) {
            opened = None;
        } else if opened.is_none() && cell.trim_start_matches('c').starts_with(['(', '[', '{']) {
            opened = Some(whole.len());
        }
        let closes = cell.ends_with([')', ']', '}']);
        whole.push(cell);
        if let Some(first) = opened.take_if(|_| closes) {
            let joined = whole.split_off(first).join(if mark == ' ' { " " } else { ", " });
            whole.push(joined.into());
        }
    }
    whole
}
