//! A line under a header.

use std::borrow::Cow;

use super::entry::Written;
use super::header::Column::{self, *};
use super::header::Header;
use super::lines::{Cells, Line, cut};
use super::parts::label_of;
use super::piles::{self, Gap, holds_piles, is_numeric, is_spreadsheet_error};
use super::words::{STARTS, bare, has_digit, is_in, is_whole};
use crate::error::{Error, Result};
use crate::text::quoted;

pub(super) struct Row<'a> {
    header: &'a Header,
    cells: Cells<'a>,
}

impl Header {
    /// None where the line does not have this table's shape.
    pub(super) fn row<'a>(&'a self, line: &'a Line<'_>, is_first: bool) -> Option<Row<'a>> {
        let own = || {
            line.separator().filter(|&mark| {
                let cells = cut(&line.text, mark);
                cells.len() >= self.columns.len() || cells.first().is_some_and(|first| !first.contains(' '))
            })
        };
        let mark = Some(self.separator).filter(|&mark| mark != ' ' && line.text.contains(mark)).or_else(own);
        let mut cells = match mark {
            Some(mark) => cut(&line.text, mark),
            None if self.is_plain() || self.separator != ' ' && line.text.starts_with(char::is_alphabetic) => {
                return None;
            }
            None => self.between_spaces(&line.text, is_first)?,
        };
        if mark == Some('|') && !self.is_framed && line.text.starts_with('|') {
            cells.insert(0, "".into());
        }
        if !line.is_row {
            self.drop_comment(&mut cells);
        }
        Some(Row { header: self, cells })
    }

    fn column(&self, index: usize) -> Column {
        self.columns[index.min(self.columns.len() - 1)]
    }

    /// A comment begins at a `#` in a cell of numbers, or after the last name. Elsewhere `#` is text.
    fn drop_comment(&self, cells: &mut Cells<'_>) {
        let start = |(index, cell): (usize, &Cow<'_, str>)| {
            let at = match self.column(index) {
                column if column.is_data() && column != Source => {
                    cell.find('#').filter(|&at| !is_spreadsheet_error(&cell[at..]))
                }
                Player if index + 1 == self.columns.len() => cell.find(" # "),
                _ => None,
            };
            Some((index, at?))
        };
        if let Some((index, at)) = cells.iter().enumerate().find_map(start) {
            cells[index] = cells[index][..at].trim().to_owned().into();
            cells.truncate(index + 1);
        }
    }

    /// Between spaces a blank cell leaves no trace and a name may be several words, so cells are
    /// told apart by what they hold.
    fn between_spaces<'a>(&self, text: &'a str, is_first: bool) -> Option<Cells<'a>> {
        let aligned: Cells<'a> =
            text.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(Cow::Borrowed).collect();
        let fits = |(cell, column): (&Cow<'_, str>, &Column)| {
            !matches!(column, Pile | Turn | Index) || !cell.contains(' ') || *column == Turn && !is_numeric(cell)
        };
        let is_in_place = |(cell, column): (&Cow<'_, str>, &Column)| *column != Pile || holds_piles(cell);
        if aligned.len() == self.columns.len()
            && !text.contains('"')
            && aligned.iter().zip(&self.columns).all(is_in_place)
            && aligned.iter().zip(&self.columns).all(fits)
            && !self.has(Player) | aligned.iter().any(|cell| !is_numeric(cell))
        {
            return Some(aligned);
        }
        let end = text.find(" # ").unwrap_or(text.len());
        let words = cut(&text[..end], ' ');
        let holds_numbers = |column: Column| {
            column.is_data() && column != Words || matches!(column, Turn | Index | Game | Aside | Unknown)
        };
        let is_all_numbers = words.iter().all(|word| holds_piles(word));
        let is_bare_start = is_first && self.piles.len() > 1 && words.len() == self.piles.len() && is_all_numbers;
        let is_full = is_all_numbers && words.len() == self.columns.len() && !self.has(Position) && !self.has(Remark);
        let (mut cells, mut rest, last_pile) = (Cells::new(), &words[..], self.piles.iter().max());
        for (index, &column) in self.columns.iter().enumerate() {
            let most = if Some(&index) == last_pile || column == Before { usize::MAX } else { 1 };
            let numbers = rest.iter().take(most).take_while(|word| holds_piles(word)).count();
            let needs_one = |column: Column| holds_numbers(column) || column == Player && is_full;
            let later = || self.columns[index + 1..].iter().filter(|&&column| needs_one(column)).count();
            let taken = match column {
                _ if is_bare_start => usize::from(column == Pile),
                Turn | Index | Game if rest.first().is_some_and(|word| is_in(&bare(word), STARTS)) => 1,
                Source | Taken => rest.len().min(1),
                Pile | Position | Before if numbers > 1 => numbers.saturating_sub(later()).max(1),
                _ if holds_numbers(column) && (numbers > 0 || !matches!(column, Aside | Unknown)) => numbers,
                Remark | Words | Aside | Unknown if index + 1 == self.columns.len() => rest.len(),
                // `Player 1` is a name, and so is a lone number where all the other cells are there.
                _ if rest.len() > 1 && is_in(&bare(&rest[0]), "player team") && is_whole(&rest[1]) => 2,
                Player if is_full => rest.len().min(1),
                Player if self.column(index + 1) == Remark => {
                    rest.iter().take_while(|word| !holds_piles(word) && !word.starts_with(char::is_lowercase)).count()
                }
                Player if self.column(index + 1) == Source => rest.len().saturating_sub(later()),
                _ if rest.first().is_some_and(|word| word == "-") && rest.len() > later() => 1,
                _ => rest.iter().take_while(|word| !holds_piles(word)).count(),
            };
            let (cell, after) = rest.split_at(taken);
            let cell = if column == Pile && taken > 1 { format!("({})", cell.join(" ")) } else { cell.join(" ") };
            cells.push(cell.into());
            rest = after;
        }
        rest.is_empty().then_some(cells)
    }
}

impl Row<'_> {
    fn at(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| cell)
    }

    /// The cells of one kind that hold anything.
    pub(super) fn all(&self, wanted: Column) -> impl Iterator<Item = &str> {
        let cells = self.cells.iter().zip(&self.header.columns).filter(move |pair| *pair.1 == wanted);
        cells.map(|pair| &**pair.0).filter(|cell| Gap::of(cell).is_none())
    }

    pub(super) fn cell(&self, wanted: Column) -> Option<&str> {
        // A leading apostrophe keeps a spreadsheet from running a name.
        let cell = self.all(wanted).next()?;
        cell.strip_prefix('\'').filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@'])).or(Some(cell))
    }

    fn data(&self) -> impl Iterator<Item = (Column, &str)> {
        let cells = self.cells.iter().enumerate().map(|(index, cell)| (self.header.column(index), &**cell));
        cells.filter(|(column, cell)| column.is_data() && Gap::of(cell).is_none())
    }

    /// Whether it holds a pile or a move, and so is no prose.
    pub(super) fn has_numbers(&self) -> bool {
        let is_pass = |cell: &str| bare(cell).starts_with("pass");
        let is_marked = |&index: &usize| Gap::of(self.at(index)).is_some_and(|gap| gap != Gap::Blank);
        !self.has_data() && self.header.piles.iter().any(is_marked)
            || self.data().any(|(column, cell)| match column {
                Words | Source | Taken => {
                    is_numeric(cell) || is_pass(cell) || column == Words && has_digit(cell) && !cell.contains("layer")
                }
                _ => holds_piles(cell),
            })
    }

    pub(super) fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub(super) fn has_data(&self) -> bool {
        self.data().next().is_some()
    }

    pub(super) fn is_numbered(&self) -> bool {
        self.cell(Turn).is_some_and(is_whole)
    }

    pub(super) fn is_totals(&self) -> bool {
        let first = self.cells.iter().enumerate().find(|(_, cell)| !cell.is_empty());
        first.is_some_and(|(index, cell)| self.header.column(index) != Remark && is_in(&bare(cell), "total totals"))
    }

    /// Whether a quoted cell has swallowed what looks like a further row.
    fn refuse_swallowed(&self) -> Result<()> {
        let is_row = |line: &str| {
            has_digit(line) && line.matches(self.header.separator).count() + 1 == self.header.columns.len()
        };
        match self.cells.iter().flat_map(|cell| cell.lines().skip(1)).find(|line| is_row(line)) {
            Some(line) => Err(Error::input(format!(
                "a quoted cell goes on over {}, which looks like a row; take the quotes or that text out",
                quoted(line)
            ))),
            None => Ok(()),
        }
    }

    /// The headings of unknown columns in which this row has a number.
    pub(super) fn set_aside(&self) -> impl Iterator<Item = &String> {
        let header = self.header;
        header.places(Unknown).filter(|&index| is_numeric(self.at(index))).map(|index| &header.headings[index])
    }

    /// `labels` are the piles' names where the start gave them any.
    pub(super) fn read(&self, labels: &[String]) -> Result<Written> {
        self.refuse_swallowed()?;
        self.refuse_doubtful()?;
        let (header, mut written) = (self.header, Written::default());
        // In a log of moves, the start has no column of its own.
        let start = self.cells.iter().position(|cell| is_in(&bare(cell), STARTS)).filter(|&at| {
            header.piles.is_empty() && !header.has(Start) && !header.has(Before) && header.column(at) != Remark
        });
        if let Some(at) = start {
            let rest = self.cells[at + 1..].iter().skip_while(|cell| !is_numeric(cell));
            let piles: Vec<_> = rest.take_while(|cell| is_numeric(cell)).collect();
            (written.piles, written.details.is_start) = (piles::in_cells(&piles)?, true);
            return Ok(written);
        }
        let count = header.columns.len();
        // Splits add piles past the last heading.
        let further = if header.piles.contains(&(count - 1)) { count..self.cells.len() } else { 0..0 };
        let piles: Vec<&str> = header.piles.iter().copied().chain(further).map(|index| self.at(index)).collect();

        let before: Vec<&str> = header.places(Before).map(|index| self.at(index)).collect();
        let details = &mut written.details;
        details.before = piles::in_cells(&before)?.position;
        details.start = piles::in_cells(self.cell(Start).as_slice())?.position;
        written.in_columns = header.has(Pile);
        written.piles = piles::in_cells(&piles)?;
        // Beside other columns of piles, `2,5` is one number.
        let fraction = piles.iter().find(|cell| cell.contains(',') && !cell.ends_with(['0', ')', ']']));
        if let Some(cell) = fraction.filter(|_| header.has(Pile) && header.piles.len() > 1) {
            return Err(Error::input(format!("{} cannot be a pile: use a whole number in digits", quoted(cell))));
        }

        let mut left = self.cell(Left);
        if left.is_some_and(|cell| cell.contains([' ', ',', '-'])) && written.piles.position.is_none() {
            written.piles = piles::in_cells(&[left.take().unwrap_or_default()])?;
        } else if self.cell(Source).is_some() && header.has(Position) && matches!(piles[..], [only] if is_whole(only)) {
            // `Pile, Before, After` gives the sizes of that one pile.
            (left, written.piles, details.before) = (Some(piles[0]), Default::default(), None);
        }
        let turns = || self.all(Turn).chain(self.all(Index));
        details.number = self.all(Turn).find_map(|cell| cell.trim_end_matches('.').parse().ok());
        details.is_start = turns().chain(self.cell(Player)).any(|cell| is_in(&bare(cell), "start initial setup"));
        details.mover = self.cell(Player).filter(|name| !is_in(&bare(name), "start initial setup")).map(String::from);
        let worded_turn = self.all(Turn).find(|cell| !is_whole(cell.trim_end_matches('.')));
        let said = self.cell(Words).or(worded_turn).filter(|_| !details.is_start);
        details.bystander = said.or(self.cell(Unknown)).filter(|cell| !has_digit(cell)).map(String::from);
        let logged = self.logged_move(said, left, labels)?;
        details.words_bind = logged.is_some() && (self.cell(Source).is_some() || written.piles.position.is_none());
        details.left = left.filter(|_| self.cell(Taken).is_some()).and_then(|cell| cell.parse().ok());
        let is_move = |said: &&str| !is_in(&bare(said), STARTS) && (has_digit(said) || self.has_data());
        details.words = logged.or(said.filter(is_move).map(String::from));
        written.remarks =
            self.all(Remark).chain(self.all(Unknown).filter(|cell| !is_numeric(cell))).map(String::from).collect();
        // A name under `Result` is the winner's.
        let results = header.places(Remark).filter(|&index| header.headings[index].eq_ignore_ascii_case("result"));
        let is_name = |cell: &&str| cell.starts_with(char::is_uppercase) && !cell.contains(' ');
        written.remarks.extend(results.map(|index| self.at(index)).filter(is_name).map(|name| format!("{name} wins")));
        Ok(written)
    }

    /// Refuses numbers that may be piles or a move, under headings that do not say.
    fn refuse_doubtful(&self) -> Result<()> {
        let header = self.header;
        let count = header.columns.len();
        let spills =
            !header.column(count).is_data() && (self.at(count - 1).is_empty() || is_numeric(self.at(count - 1)));
        if let Some(cell) = self.cells.iter().skip(count).find(|cell| spills && is_numeric(cell)) {
            return Err(Error::input(format!("{} stands under no heading; give its column one", quoted(cell))));
        }
        let Some(pile) = header.bare else { return Ok(()) };
        let is_doubtful = |&index: &usize| match header.columns[index] {
            Unknown => true,
            Pile => {
                index != pile && !header.headings[index].is_empty() && header.headings[index] != header.headings[pile]
            }
            Index | Seat(_) => index > pile,
            _ => false,
        };
        match (0..count).filter(is_doubtful).find(|&index| is_numeric(self.at(index))) {
            Some(index) => Err(Error::input(format!(
                "{} and {} may be a move or a position; head a move `Pile` and `Taken`, and a position `Pile 1`, `Pile 2`",
                quoted(&header.headings[pile]),
                quoted(&header.headings[index])
            ))),
            None => Ok(()),
        }
    }

    /// The move that the columns of a log describe, in words.
    fn logged_move(&self, verb: Option<&str>, left: Option<&str>, labels: &[String]) -> Result<Option<String>> {
        let header = self.header;
        let parts = self.all(Parts).collect::<Vec<_>>().join(" ").replace('+', " ");
        let taken = self.cell(Taken).map(|cell| cell.strip_suffix(".0").unwrap_or(cell));
        let Some(source) = self.cell(Source).map(|cell| cell.strip_suffix(".0").unwrap_or(cell)) else {
            return Ok(taken.filter(|&taken| taken != "0").map(|taken| format!("take {taken}")));
        };
        let named = match header.piles.is_empty() {
            true => labels.iter().position(|label| *label == label_of(source)),
            false => header.piles.iter().position(|&index| label_of(&header.headings[index]) == label_of(source)),
        };
        let pile = named.map_or_else(|| source.to_owned(), |index| (index + 1).to_string());
        let verb = verb.filter(|verb| !has_digit(verb)).map(bare).or(taken.map(bare)).unwrap_or_default();
        Ok(Some(match (taken.filter(|&taken| taken != "0" && (has_digit(taken) || taken == "all")), left) {
            _ if verb.starts_with("pass") => format!("pass {pile}"),
            (Some(parts), _) if verb.starts_with("split") && !header.has(Parts) => {
                let parts = parts.trim_start_matches(|c: char| !c.is_ascii_digit());
                format!("split {pile} into {}", parts.replace('+', " "))
            }
            (Some(taken), _) if !parts.is_empty() => format!("take {taken} from {pile} leaving {parts}"),
            (Some(taken), _) => format!("take {taken} from {pile}"),
            (None, _) if !parts.is_empty() => format!("split {pile} into {parts}"),
            (None, Some(left)) => format!("replace {pile} with {left}"),
            _ if taken == Some("0") => format!("pass {pile}"),
            _ if self.header.piles.iter().any(|&index| !self.at(index).is_empty()) => return Ok(None),
            _ => {
                let pile = quoted(source);
                return Err(Error::input(format!("the move on pile {pile} does not say how many were taken")));
            }
        }))
    }
}
