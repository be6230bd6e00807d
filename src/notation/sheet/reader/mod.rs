//! The third stage: what each line means, given those above it.

mod games;
mod tables;
mod titles;

use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::notation::sheet::entry::{Context, Habits, Written};
use crate::notation::sheet::header::Header;
use crate::notation::sheet::lines::Line;
use crate::notation::sheet::piles::is_spreadsheet_error;
use crate::notation::sheet::prose::{Numbers, Said, Statement};
use crate::notation::sheet::words::{STARTS, has_digit, opens_with, placed, unpadded};
use crate::notation::sheet::{Blank, Details, Entry, Purpose, Sheet, in_line, piles, prose};
use crate::rules::Game;
use crate::text::quoted;

const MOST_TITLES: usize = 100;
const MOST_NOTES: usize = 200;

/// What one table holds.
pub(super) struct Found {
    pub(super) sheets: Vec<Sheet>,
    pub(super) notes: Vec<String>,
    /// Where there is no sheet: what was said, and the first line of it, quoted.
    pub(super) unused: Vec<Statement>,
    pub(super) first_line: Option<(usize, String)>,
}

/// A line above the first position that has not been understood.
struct Title {
    line: usize,
    text: String,
    numbers: Option<Numbers>,
    /// Whether it stands below `start:`, where only a header after it shows that it is no move.
    is_late: bool,
}

#[derive(Default)]
pub(super) struct Reader<'a> {
    purpose: Purpose,
    known: Option<&'a Game>,
    worksheet: Option<&'a str>,
    /// The last, or the one that a `game` column has gone back to, is `current`.
    sheets: Vec<Sheet>,
    current: usize,
    by_label: HashMap<String, usize>,
    shared: Vec<Statement>,
    /// What has been said since the last entry. The next one shows which game it belongs to.
    waiting: Vec<Statement>,
    players: Vec<String>,
    titles: Vec<Title>,
    /// A title, unless the next line shows it to be a header.
    candidate: Option<Line<'static>>,
    header: Option<Header>,
    header_has_rows: bool,
    /// What the last row said in its columns of rules and players.
    row_statements: Vec<String>,
    /// The line of a row of totals, below which the game cannot go on.
    totals: Option<usize>,
    habits: Habits,
    notes: Vec<String>,
    noted: Vec<String>,
    size: (usize, u64),
}

impl<'a> Reader<'a> {
    pub(super) fn new(purpose: Purpose, known: Option<&'a Game>, worksheet: Option<&'a str>) -> Self {
        let mut reader = Self { purpose, known, worksheet, ..Self::default() };
        reader.open(None);
        // A worksheet's name is its first title.
        let said = worksheet.map(|name| prose::scan(name, known).said).unwrap_or_default().into_iter();
        let said = said.filter(|said| matches!(said, Said::Rules(..) | Said::Mention(_)));
        reader.shared = statements(1, worksheet.unwrap_or_default(), said, true);
        reader
    }

    pub(super) fn read(&mut self, line: &Line<'_>) -> Result<()> {
        self.interpret(line).map_err(|error| {
            if error.to_string().starts_with("line ") { error } else { error.at(format!("line {}", line.number)) }
        })
    }

    pub(super) fn finish(mut self) -> Result<Found> {
        self.demote_candidate()?;
        self.refuse_late_titles()?;
        let first_line = self.titles.first().map(|title| (title.line, quoted(&title.text)));
        let is_empty = self.sheets.iter().all(|sheet| sheet.entries.is_empty());
        if let Some(header) = self.header.as_ref().filter(|_| !self.header_has_rows && !is_empty) {
            let text = quoted(&header.headings.join(" "));
            let why = "is neither a position, a move nor the header of any rows";
            return Err(in_line(header.line, format!("{text} {why}")));
        }
        if let Some(title) = self.titles.iter().find(|title| title.numbers.as_ref().is_some_and(Numbers::are_several)) {
            return Err(doubtful(title));
        }
        // Below a table of games, only the result belongs to the last alone.
        if self.by_label.len() > 1 {
            let general: Vec<_> = self.waiting.extract_if(.., |statement| !statement.is_outcome()).collect();
            self.sheets.iter_mut().for_each(|sheet| sheet.shared.extend(general.iter().cloned()));
        }
        let unused = if is_empty { [self.shared.clone(), self.waiting.clone()].concat() } else { Vec::new() };
        self.sheets[self.current].statements.append(&mut self.waiting);
        self.sheets.retain(|sheet| !sheet.entries.is_empty());
        self.sheets.iter_mut().for_each(|sheet| sheet.shared.extend(self.shared.iter().cloned()));
        Ok(Found { sheets: self.sheets, notes: self.notes, unused, first_line })
    }

    fn sheet(&mut self) -> &mut Sheet {
        &mut self.sheets[self.current]
    }

    fn note(&mut self, line: usize, note: String) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(format!("line {line}: {note}"));
        }
    }

    fn note_once(&mut self, line: usize, note: String) {
        if !self.noted.contains(&note) && self.noted.len() < MOST_NOTES {
            self.noted.push(note.clone());
            self.note(line, note);
        }
    }

    fn interpret(&mut self, line: &Line<'_>) -> Result<()> {
        let needs_no_header = self.candidate.is_none()
            && self.header.as_ref().is_none_or(Header::is_plain)
            && self.habits.labels.is_empty();
        if let Some(position) = needs_no_header.then(|| piles::plain_position(&line.text)).flatten() {
            self.header_has_rows = true;
            return self.add(line, Written::of(position));
        }
        if self.read_layout(line)? || self.read_comment(line)? {
            return Ok(());
        }
        if let Some(header) = self.candidate.as_ref().and_then(|candidate| Header::over(candidate, line)) {
            self.candidate = None;
            self.put_header(header)?;
        }
        self.demote_candidate()?;
        let seen = line.seen();
        let (text, comment) = if line.is_row { (&*seen, "") } else { split_comment(&seen) };
        if self.read_row(line, text, true)? {
            return Ok(());
        }
        if let Some(said) = prose::keyed(text, self.known)? {
            return self.say(line.number, text, said, true);
        }
        if let Some((label, rest)) = prose::heading(text).filter(|_| self.purpose == Purpose::Games) {
            self.begin_game(label, false);
            let rest = Line { text: rest.into(), is_row: false, ..*line };
            return if is_bare(&rest.text) { Ok(()) } else { self.interpret(&rest) };
        }
        if self.read_header(line)? {
            return Ok(());
        }
        if opens_with(text, "total totals") && !self.is_first() {
            self.skip_totals(line);
            return Ok(());
        }
        let is_first = self.is_first();
        let mut context = Context { purpose: self.purpose, is_first, players: &self.players, habits: &mut self.habits };
        let is_free = self.header.as_ref().is_none_or(|header| {
            header.is_plain() || !line.is_row && !line.text.contains(header.separator) || says_start(text)
        }) && !prose::is_aside(text);
        if let Some(mut written) = if is_free { context.read(text)? } else { None } {
            written.remarks.extend((!comment.is_empty()).then(|| comment.to_owned()));
            self.header_has_rows |= !written.details.is_start;
            return self.add(line, written);
        }
        self.read_prose(line, text)
    }

    /// Takes in a line that has no letter or digit, or that only frames a table.
    fn read_layout(&mut self, line: &Line<'_>) -> Result<bool> {
        if !is_bare(&line.text) {
            return Ok(line.text.starts_with("```")
                || line.text.starts_with("[,1]")
                || line.text.trim_start_matches('"').starts_with("sep="));
        }
        let blank = match piles::in_text(&line.text).ok() {
            _ if self.is_first() || self.purpose == Purpose::Positions => None,
            Some(_) if line.text.contains(['-', '–', '—']) => Some(Blank::Marked),
            Some(_) if self.sheet().has_blank_piles && line.text.contains([',', ';', '|']) => Some(Blank::Bare),
            _ => None,
        };
        if blank.is_some() {
            let details = Some(Box::new(Details { blank, ..Details::default() }));
            self.sheet().entries.push(Entry { details, ..Entry::bare(line.number) });
        }
        Ok(true)
    }
}

fn statements(line: usize, text: &str, said: impl IntoIterator<Item = Said>, is_firm: bool) -> Vec<Statement> {
    said.into_iter()
        .map(|said| Statement { line, text: quoted(&unpadded(text).replace('\t', " ")), said, is_firm })
        .collect()
}

fn doubtful(title: &Title) -> Error {
    let advice = "write only the piles, as in `start: 3 4 5`, or put `#` before a title";
    in_line(title.line, format!("{} may be a title or a position; {advice}", quoted(&title.text)))
}

fn owned(line: &Line<'_>) -> Line<'static> {
    Line { text: line.text.to_string().into(), ..*line }
}

fn is_bare(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || ",;|\"-–—=+:_*~()[].".contains(c))
}

/// Whether a line begins `Start: 3`.
fn says_start(text: &str) -> bool {
    let Some((key, rest)) = text.split_once(':') else { return false };
    placed(key).count() <= 2 && opens_with(key, STARTS) && has_digit(rest) && !key.contains([',', ';', '\t'])
}

/// Parts a line from its comment. In `Team #1` and `random#2` the mark belongs to a name.
fn split_comment(text: &str) -> (&str, &str) {
    let mut in_quotes = false;
    let begins = |&(at, c): &(usize, char)| {
        in_quotes ^= c == '"';
        let (before, rest) = text.split_at(at);
        let is_marked = c == '#' && !is_spreadsheet_error(rest) || rest.starts_with("//");
        let in_name = || {
            before.trim_end().ends_with(char::is_alphabetic)
                && !rest[1..].starts_with([' ', '/'])
                && (!before.ends_with(' ') || rest[1..].starts_with(|c: char| c.is_ascii_digit()))
        };
        is_marked && !in_quotes && at > 0 && !in_name() && !before.ends_with(':')
    };
    text.char_indices().find(begins).map_or((text, ""), |(at, _)| (text[..at].trim_end_matches(' '), &text[at..]))
}
