//! Lines and remarks in words.

use super::{MOST_NOTES, MOST_TITLES, Reader, Title, doubtful, is_bare, owned, split_comment, statements};
use crate::error::{Error, Result};
use crate::notation::sheet::entry::Written;
use crate::notation::sheet::header::{Column, Header};
use crate::notation::sheet::lines::{Line, cut};
use crate::notation::sheet::piles::is_spreadsheet_error;
use crate::notation::sheet::prose::{Numbers, Said, Statement};
use crate::notation::sheet::words::{bare, placed, unpadded};
use crate::notation::sheet::{Details, Purpose, in_line, piles, prose, words};
use crate::text::quoted;

impl Reader<'_> {
    pub(super) fn read_comment(&mut self, line: &Line<'_>) -> Result<bool> {
        let comment = line.text.strip_prefix('#').or(line.text.strip_prefix("//"));
        let Some(comment) = comment.filter(|_| !is_spreadsheet_error(&line.text)) else { return Ok(false) };
        let separator = line.separator();
        let as_row = self.header.as_ref().filter(|header| {
            !header.columns[0].is_data() && header.columns[0] != Column::Turn && header.separator != ' '
        });
        let is_row = as_row.and_then(|header| header.row(line, self.is_first())).is_some_and(|row| row.has_numbers());
        if is_row && separator.is_some() {
            let why = "may be a row or a comment; put its first cell in quotes, or delete the line";
            return if line.is_row { Ok(false) } else { Err(Error::input(format!("{} {why}", quoted(&line.text)))) };
        }
        // `#` alone heads a column of move numbers.
        if cut(&line.text, separator.unwrap_or(' ')).first().is_some_and(|first| first == "#") && self.is_early() {
            if separator.is_some() {
                return Ok(false);
            }
            if let Ok(Some(_)) = Header::evident(line, None) {
                self.demote_candidate()?;
                self.candidate = Some(owned(line));
                return Ok(true);
            }
        }
        let comment = unpadded(comment.trim_start_matches('#'));
        match prose::heading(comment).filter(|(_, rest)| is_bare(rest) && self.purpose == Purpose::Games) {
            Some((label, _)) => self.begin_game(label, true),
            None => self.read_aside(line.number, comment)?,
        }
        Ok(true)
    }

    /// A comment counts where all of it is understood. Otherwise it can earn a note, but changes nothing.
    fn read_aside(&mut self, line: usize, text: &str) -> Result<()> {
        if let Some(said) = prose::keyed(text, self.known)? {
            return self.say(line, text, said, !bare(text).starts_with("result") && !bare(text).starts_with("start"));
        }
        let prose = prose::scan(text, self.known);
        let kept = |statement: Statement| if prose.is_whole { vec![statement] } else { statement.into_mentions() };
        self.waiting.extend(statements(line, text, prose.said, false).into_iter().flat_map(kept));
        self.check_titles()
    }

    pub(super) fn say(&mut self, line: usize, text: &str, said: Vec<Said>, is_firm: bool) -> Result<()> {
        for said in &said {
            if let Said::Player(_, name) | Said::Seat(_, name) = said {
                self.players.truncate(3);
                self.players.insert(0, name.clone());
            }
        }
        self.waiting.extend(statements(line, text, said, is_firm));
        self.check_titles()
    }

    fn check_titles(&self) -> Result<()> {
        if self.titles.len() > MOST_TITLES || self.waiting.len() > MOST_TITLES * MOST_TITLES {
            let why = format!("more than {MOST_TITLES} lines on end hold no position, such as `3 4 5`");
            return Err(Error::input(why));
        }
        Ok(())
    }

    pub(super) fn read_prose(&mut self, line: &Line<'_>, text: &str) -> Result<()> {
        let (is_first, is_aside, prose) = (self.is_first(), prose::is_aside(text), prose::scan(text, self.known));
        let mut last_two = self.sheet().entries.iter().rev().take(2);
        let is_mover = last_two.any(|entry| entry.details().mover.as_deref() == Some(unpadded(text)));
        let is_telling = !is_mover && prose.said.iter().any(|said| !matches!(said, Said::Mention(_)));
        let row = self.header.as_ref().and_then(|header| header.row(line, is_first));
        let is_row = row.is_some_and(|row| row.is_numbered() || row.has_data() || prose.said.is_empty() || !is_first);
        if is_row && !is_telling && !is_aside {
            return self.read_row(line, text, false).map(drop);
        }
        if self.is_early() && (!is_telling || Header::may_begin(line)) && !is_aside {
            self.candidate = Some(owned(line));
            return Ok(());
        }
        self.read_title(line.number, text)
    }

    pub(super) fn demote_candidate(&mut self) -> Result<()> {
        match self.candidate.take() {
            Some(line) if line.text.starts_with('#') => self.read_aside(line.number, &line.text[1..]),
            Some(line) => self.read_title(line.number, split_comment(&line.seen()).0),
            None => Ok(()),
        }
    }

    fn read_title(&mut self, line: usize, text: &str) -> Result<()> {
        let (text, is_first, is_aside) = (unpadded(text), self.is_first(), prose::is_aside(text));
        let prose = prose::scan(text, self.known);
        let numbers = prose::numbers(text).filter(|numbers| {
            !is_aside || numbers.position.piles().len() > 1 + usize::from(bare(text).starts_with("date"))
        });
        let has_piles = numbers.as_ref().is_some_and(Numbers::are_several);
        let is_telling = prose.said.iter().any(|said| !matches!(said, Said::Mention(_)));
        let is_stray = !is_first && !is_telling && !is_aside;
        let follows_the_start = self.purpose == Purpose::Games && self.header.is_none() && self.is_early();
        let is_late = is_stray && numbers.is_none() && follows_the_start;
        if !is_first && has_piles || is_stray && !is_late {
            return Err(self.stray(line, text));
        }
        if !prose.is_whole && (is_first || !is_telling) && !numbers.as_ref().is_some_and(|numbers| numbers.is_start) {
            self.note(line, format!("skipped {} as a title", quoted(text)));
        }
        if is_first || is_late {
            self.titles.push(Title { line, text: text.into(), numbers, is_late });
        }
        // Above a game, `Who wins?` is a title; below it, a result is always meant.
        let (outcomes, rest): (Vec<_>, Vec<_>) =
            prose.said.into_iter().partition(|said| matches!(said, Said::Outcome(..) | Said::Seat(..)));
        // A line such as `players:` comes before a title such as `Ann vs Bob`.
        let (players, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(|said| matches!(said, Said::Player(..)));
        self.say(line, text, players, false)?;
        self.waiting.extend(statements(line, text, outcomes, !is_first && !is_aside || prose.is_whole));
        self.say(line, text, rest, true)
    }

    fn stray(&self, line: usize, text: &str) -> Error {
        let what = if self.purpose == Purpose::Games { "a position or a move" } else { "a position" };
        in_line(line, format!("{} is not {what}; mend it, or put `#` before it", quoted(text)))
    }

    pub(super) fn refuse_late_titles(&self) -> Result<()> {
        let late = self.titles.iter().find(|title| title.is_late);
        late.map_or(Ok(()), |title| Err(self.stray(title.line, &title.text)))
    }

    /// Now that the first entry is known: a title's numbers are the start, or no piles, or refused.
    pub(super) fn settle_titles(&mut self, line: &Line<'_>, written: &Written) -> Result<()> {
        self.refuse_late_titles()?;
        let first = written.details.before.as_ref().or(written.piles.position.as_ref());
        let (piles, is_list) = (first.map(|position| position.piles().len()), self.purpose == Purpose::Positions);
        for title in std::mem::take(&mut self.titles) {
            if words::is_date(&title.text) && placed(&line.seen()).any(|word| piles::is_joined(word.1)) {
                let why =
                    "may be a position that a spreadsheet turned into a date; mend it, or write `Date:` before it";
                return Err(in_line(title.line, format!("{} {why}", quoted(&title.text))));
            }
            let Some(numbers) = title.numbers.as_ref().filter(|numbers| Some(&numbers.position) != first) else {
                continue;
            };
            let (count, leads) = (numbers.position.piles().len(), piles::is_numeric(&title.text));
            if numbers.is_start && !is_list && self.sheet().entries.is_empty() {
                let details = Details { is_start: true, ..Details::default() };
                let start = Written { details, ..Written::of(numbers.position.clone()) };
                self.sheet().entries.push(start.entry(title.line));
            } else if piles.is_none_or(|piles| {
                count > 1 && (count + 1 >= piles || is_list)
                    || piles == 1
                    || title.text.contains("s of ") && title.text.to_lowercase().contains("pile")
                    || leads && (piles == 2 || is_list)
            }) {
                return Err(doubtful(&title));
            }
        }
        Ok(())
    }

    /// What stands beside an entry. `misère` counts beside the start, and `Ann wins` beside the end.
    pub(super) fn read_remark(&mut self, line: usize, remark: &str, is_first: bool, details: &Details) {
        let remark = remark.trim_matches(|c: char| matches!(c, '(' | ')' | '<' | '-' | '←' | '#' | '/' | ' '));
        let prose = match prose::keyed(remark, self.known) {
            Ok(Some(said)) => prose::Prose { said, is_whole: true },
            _ => prose::scan(remark, self.known),
        };
        let is_game = self.purpose == Purpose::Games;
        let opens = is_first && is_game;
        for mut statement in statements(line, remark, prose.said, false) {
            let kept = match &mut statement.said {
                Said::Rules(None, Some(crate::rules::Convention::Normal)) if bare(remark) == "normal" => continue,
                Said::Rules(game, _) if opens && prose.is_whole && (game.is_none() || remark.contains(':')) => {
                    vec![statement]
                }
                Said::Rules(..) | Said::Mention(_) => {
                    Statement { is_firm: prose.is_whole, ..statement }.into_mentions()
                }
                Said::Seat(..) if opens => vec![statement],
                Said::Outcome(who, _) if is_game && prose.is_whole => {
                    if who.is_empty() {
                        *who = details.mover.clone().unwrap_or_default();
                    }
                    vec![statement]
                }
                _ => continue,
            };
            let statements = &mut self.sheet().statements;
            if statements.len() < MOST_NOTES || kept.iter().any(|said| said.is_firm || said.is_outcome()) {
                statements.extend(kept);
            }
        }
    }
}
