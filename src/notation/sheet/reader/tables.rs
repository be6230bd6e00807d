//! Headers, and the rows under them.

use super::{Reader, says_start, statements};
use crate::error::{Error, Result};
use crate::notation::sheet::entry::Written;
use crate::notation::sheet::header::Column::*;
use crate::notation::sheet::header::Header;
use crate::notation::sheet::lines::{Line, cut};
use crate::notation::sheet::prose::{Outcome, Said};
use crate::notation::sheet::row::Row;
use crate::notation::sheet::rules_named::named;
use crate::notation::sheet::words::{bare, has_digit, is_in, is_whole, unpadded};
use crate::notation::sheet::{Purpose, Sheet, prose};
use crate::text::{listed, quoted};

impl Reader<'_> {
    pub(super) fn read_header(&mut self, line: &Line<'_>) -> Result<bool> {
        let upper = self.header.as_ref().filter(|_| !self.header_has_rows);
        let Some(header) = Header::evident(line, upper)? else {
            let is_repeated = |header: &Header| cut(&line.text, header.separator).iter().eq(&header.headings);
            return Ok(self.header.as_ref().is_some_and(is_repeated));
        };
        if self.header.as_ref().is_some_and(|old| old.headings == header.headings) {
            return Ok(true);
        }
        if !self.is_early() && (header.has(Unknown) || header.columns.len() == 1) {
            return Ok(false);
        }
        self.put_header(header).map(|()| true)
    }

    pub(super) fn put_header(&mut self, header: Header) -> Result<()> {
        let is_result = |heading: &String| is_in(&bare(heading), "ending status blunders first_blunders");
        let has_moves = header.has(Before) || header.has(Pile) || header.has(Source);
        let has_only_starts = header.columns.iter().all(|&column| column == Start || !column.is_data());
        let is_results = header.headings.iter().any(is_result) && !has_moves;
        if self.purpose == Purpose::Games && (is_results || has_only_starts && header.columns.len() > 1) {
            return Err(Error::input("it heads a table of results, which holds no moves"));
        }
        if header.is_guessed {
            let piles = listed(header.piles.iter().take(8).map(|&index| quoted(&header.headings[index])), "and");
            self.note(header.line, format!("read {piles} as piles"));
        }
        // A single heading such as `position` leaves its lines free.
        self.header = Some(header).filter(|header| header.columns.len() > 1);
        self.header_has_rows = false;
        self.titles.iter_mut().for_each(|title| title.is_late = false);
        Ok(())
    }

    /// Takes in a line under a header: if `only_numbers`, only one that plainly holds piles or a move.
    pub(super) fn read_row(&mut self, line: &Line<'_>, text: &str, only_numbers: bool) -> Result<bool> {
        let Some(mut header) = self.header.take() else { return Ok(false) };
        if !self.header_has_rows {
            header.allow_for_row_names(line);
        }
        let is_label = says_start(text) && (!matches!(header.columns[0], Remark | Turn) || header.piles.is_empty());
        // `Winner: Player 2` is no row, though it has a number where a move belongs.
        let is_statement = |row: &Row<'_>| {
            (row.filled_cells() == 1 || !line.text.contains(header.separator) || header.separator == ' ')
                && (text.contains(':') && !matches!(prose::keyed(text, self.known), Ok(None))
                    || prose::heading(text).is_some_and(|(_, rest)| !has_digit(rest)))
        };
        let row = header
            .row(line, self.is_first())
            .filter(|row| !is_label && (row.has_numbers() || !only_numbers) && !is_statement(row));
        let is_read = row.map(|row| self.add_row(line, &row)).transpose().map(|read| read.is_some());
        self.header = Some(header);
        is_read
    }

    fn add_row(&mut self, line: &Line<'_>, row: &Row<'_>) -> Result<()> {
        if row.is_totals() {
            self.skip_totals(line);
            return Ok(());
        }
        self.header_has_rows = true;
        let label = row.cell(Game);
        if let Some(label) = label.filter(|_| self.purpose == Purpose::Games) {
            self.go_to_game(label.strip_suffix(".0").unwrap_or(label));
        }
        let mut written = Written { is_row: true, ..row.read(&self.habits.labels)? };
        for heading in row.set_aside() {
            let heading = if heading.is_empty() { "a blank heading".into() } else { quoted(heading) };
            self.note_once(line.number, format!("read no piles under {heading}"));
        }
        // Most rows repeat the rules and the players of the one above.
        let kinds = [Game, Rules, Misere, Seat(0), Seat(1), Winner, Loser];
        let cells: Vec<String> =
            kinds.into_iter().flat_map(|kind| row.all(kind).map(String::from).chain([String::new()])).collect();
        let mut said = Vec::new();
        if self.is_first() || cells != self.row_statements {
            self.row_statements = cells;
            let as_rules = label.filter(|label| named(label, self.known).is_ok());
            for cell in row.all(Rules).chain(as_rules.filter(|label| !is_whole(label.trim_end_matches(".0")))) {
                let (game, convention) = named(cell.strip_prefix('\'').unwrap_or(cell), self.known)
                    .map_err(|error| error.advise("own rules must be named again to be read"))?;
                said.push(Said::Rules(game, convention));
            }
            written.remarks.extend(label.filter(|_| as_rules.is_none()).map(String::from));
            if let Some(cell) = row.cell(Misere) {
                let convention = prose::yes_or_no(cell)
                    .ok_or_else(|| Error::input(format!("{} is neither yes nor no", quoted(cell))))?;
                said.push(Said::Rules(None, Some(convention)));
            }
            said.extend((0..2).filter_map(|seat| Some(Said::Seat(seat, row.cell(Seat(seat))?.into()))));
        }
        let mover = written.details.mover.as_deref().unwrap_or_default();
        let affirmed = |kind| row.cell(kind).filter(|cell| !is_in(&bare(cell), "no false 0"));
        for (kind, outcome) in [(Winner, Outcome::Wins), (Loser, Outcome::Loses)] {
            let Some(who) = affirmed(kind) else { continue };
            let who = if is_in(&bare(who), "yes true x") || bare(who).is_empty() { mover } else { who };
            said.push(Said::Outcome(who.into(), outcome));
        }
        if written.details.before.is_some() && written.details.number == Some(1) && self.is_early() {
            said.extend(row.cell(Opponent).map(|name| Said::Seat(1, name.into())));
        }
        said.extend(affirmed(Forfeit).map(|cause| Said::Outcome(String::new(), Outcome::Forfeits(cause.into()))));
        said.retain(|said| self.purpose == Purpose::Games || matches!(said, Said::Rules(..)));
        self.add(line, written)?;
        let said = statements(line.number, &line.seen(), said, true);
        let Sheet { statements, entries, .. } = self.sheet();
        // In a column of winners the last word counts.
        if said.iter().any(|new| new.is_outcome()) {
            let top = entries.first().map_or(0, |entry| entry.line);
            while statements.pop_if(|old| old.is_outcome() && (top..line.number).contains(&old.line)).is_some() {}
        }
        statements.extend(said);
        Ok(())
    }

    pub(super) fn skip_totals(&mut self, line: &Line<'_>) {
        self.totals = Some(line.number);
        self.note(line.number, format!("skipped {} as totals", quoted(unpadded(&line.seen()))));
    }
}
