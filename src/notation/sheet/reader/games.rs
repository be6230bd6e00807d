//! Where one game ends and the next begins, and the entries of each.

use super::Reader;
use crate::error::{Error, Result};
use crate::notation::sheet::entry::Written;
use crate::notation::sheet::lines::Line;
use crate::notation::sheet::piles::Gap;
use crate::notation::sheet::prose::{Said, Statement};
use crate::notation::sheet::words::unpadded;
use crate::notation::sheet::{Blank, Details, Entry, Purpose, Sheet, list, piles};
use crate::text::quoted;

impl Reader<'_> {
    /// Whether the next position begins a game.
    pub(super) fn is_first(&self) -> bool {
        self.sheets[self.current].entries.is_empty() || self.says_again()
    }

    /// Whether the game has at most its start, so that a header may still come.
    pub(super) fn is_early(&self) -> bool {
        self.is_first() || self.sheets[self.current].entries.len() == 1
    }

    /// Whether the rules or the players are named a second time, as they are above a further game.
    fn says_again(&self) -> bool {
        let is_said = |new: &Statement| {
            self.sheets[self.current].statements.iter().any(|old| match (&old.said, &new.said) {
                (Said::Rules(game, convention), Said::Rules(again, played)) => {
                    game.is_some() && again.is_some() || convention.is_some() && played.is_some()
                }
                (Said::Player(place, _), Said::Player(again, _)) => place == again && old.is_firm == new.is_firm,
                _ => false,
            })
        };
        self.purpose == Purpose::Games && self.waiting.iter().any(is_said)
    }

    pub(super) fn open(&mut self, label: Option<&str>) {
        let [worksheet, label] = [self.worksheet, label].map(|name| name.map(String::from));
        self.sheets.push(Sheet { worksheet, label, ..Sheet::default() });
        (self.current, self.totals) = (self.sheets.len() - 1, None);
    }

    /// At a line such as `Game 2`. What stands above the first such line is said of all games.
    pub(super) fn begin_game(&mut self, label: &str, is_implied: bool) {
        if self.sheet().label.as_deref() == Some(label) && self.waiting.is_empty() {
            return;
        }
        let mut said = std::mem::take(&mut self.waiting);
        match self.sheets.len() == 1 && self.sheet().entries.is_empty() {
            true => self.shared.append(&mut said),
            false => self.sheet().statements.append(&mut said),
        }
        self.open(Some(label));
        self.sheet().is_implied = is_implied;
    }

    /// At a row with this label in its `game` column.
    pub(super) fn go_to_game(&mut self, label: &str) {
        if self.sheet().label.as_deref() == Some(label) {
            return;
        }
        if self.by_label.is_empty() && self.sheet().entries.is_empty() {
            self.shared.append(&mut self.waiting);
        }
        self.close_game();
        // A start above the table is that of its first game.
        let is_unused = self.by_label.is_empty() && self.sheet().entries.len() <= 1;
        match self.by_label.get(label) {
            Some(&index) => self.current = index,
            None if is_unused => self.sheet().label = Some(label.into()),
            None => self.open(Some(label)),
        }
        self.by_label.insert(label.into(), self.current);
    }

    /// Of what was said between two games, the results that come first belong to the upper one.
    fn close_game(&mut self) {
        let results = self.waiting.iter().take_while(|statement| statement.is_outcome()).count();
        self.sheets[self.current].statements.extend(self.waiting.drain(..results));
    }

    pub(super) fn add(&mut self, line: &Line<'_>, mut written: Written) -> Result<()> {
        let (is_list, number) = (self.purpose == Purpose::Positions, line.number);
        if written.is_blank() {
            written.piles.position = written.details.before.take().or(written.details.start.take());
        }
        self.check_gap(number, &written)?;
        let needs_blank = is_list && self.habits.has_blank_first && !written.is_row && written.details.mover.is_none();
        if needs_blank && !line.seen().starts_with([',', ';', '\t']) {
            let why = "the first position begins with a blank cell and this one does not; write 0 for an empty pile";
            return Err(Error::input(why));
        }
        if written.is_blank() {
            if self.is_first() || is_list {
                if written.details.mover.iter().chain(&written.remarks).any(|cell| piles::is_numeric(cell)) {
                    return Err(Error::input("it has numbers, but none under the headings of the piles"));
                }
                self.note(number, format!("skipped {}, which has no piles", quoted(unpadded(&line.seen()))));
                return Ok(());
            }
            let is_marked = written.piles.gap.is_some_and(|gap| gap != Gap::Blank);
            written.details.blank = Some(if is_marked { Blank::Marked } else { Blank::Labelled });
        }
        let (entries, details) = (&self.sheets[self.current].entries, &written.details);
        let is_bare_row =
            (written.is_row || self.header.is_some()) && details.number.is_none() && details.mover.is_none();
        let is_start = details.words.is_none() && (details.is_start || details.number == Some(0) || is_bare_row);
        let is_like = |start: &Entry| start.position == written.piles.position && start.details().is_start;
        if is_start && matches!(&entries[..], [start] if is_like(start)) {
            // The start is given again.
            self.sheet().entries.clear();
        } else if !entries.is_empty() && !is_list && (self.says_again() || details.is_start) {
            self.close_game();
            self.open(None);
            self.sheet().is_implied = !details.is_start;
        }
        if let Some(totals) = self.totals.filter(|_| !is_list) {
            return Err(Error::input(format!("the game goes on below the totals in line {totals}")));
        }
        let is_first = self.sheet().entries.is_empty();
        if let Details { number: Some(1), mover: Some(name), before: None, start: None, words: None, .. } = details
            && is_first
            && !is_list
        {
            let doubt = format!("read this as the start, with {} to move", quoted(name));
            self.note_once(number, format!("{doubt}; if it is move 1, put the start above it"));
        }
        self.settle_titles(line, &written)?;
        let sheet = &mut self.sheets[self.current];
        sheet.statements.append(&mut self.waiting);
        // A remark on who wins is the result only beside the last move.
        if let Some(last) = sheet.entries.last().filter(|_| details.blank.is_none()) {
            let is_guess = |said: &mut Statement| said.is_outcome() && !said.is_firm && said.line >= last.line;
            while sheet.statements.pop_if(is_guess).is_some() {}
        }
        sheet.has_blank_piles |= written.piles.gap == Some(Gap::Blank)
            || written.in_columns
                && written.piles.position.as_ref().is_some_and(|position| position.piles().len() < self.habits.width);
        for remark in std::mem::take(&mut written.remarks) {
            self.read_remark(number, &remark, is_first, &written.details);
        }
        if let Some(position) = &written.piles.position {
            self.habits.width = position.piles().len();
            self.size.1 += self.habits.width as u64;
        }
        self.size.0 += 1;
        list::check_size(self.size.0, self.size.1)?;
        self.sheet().entries.push(written.entry(number));
        Ok(())
    }

    /// In a game the rules check an emptied pile. In a list nothing does, so it is announced.
    fn check_gap(&mut self, line: usize, written: &Written) -> Result<()> {
        let note = match (written.piles.gap, self.purpose) {
            (Some(Gap::Lost), Purpose::Positions) => {
                return Err(Error::input("a pile is `NaN` or another mark of a missing number; write its size, or 0"));
            }
            (Some(Gap::Lost), _) => "read a missing number, such as `NaN`, as an empty pile",
            (Some(Gap::Missing), Purpose::Positions) => "read `NA` as an empty pile",
            (Some(Gap::Blank), Purpose::Positions) => "read a blank cell as an empty pile",
            _ => return Ok(()),
        };
        self.note_once(line, note.into());
        Ok(())
    }
}
