//! A typed game, checked against the rules: the last stage of reading a sheet.

use super::{Record, seating};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::notation::sheet::{Assumed, Blank, Entry, Purpose, Said, Sheet, in_line, read_sheets};
use crate::notation::{PileOrder, read_move};
use crate::rules::{Game, Move, Position};
use crate::text::quoted;

/// A game, with what its file calls it.
type Named = (Option<String>, Record);

/// Stands for the start where that has no line of its own.
static NO_LINE: Entry = Entry::bare(0);

/// Every game in a typed file, and notes on what was skipped or assumed.
pub(super) fn read(bytes: &[u8], assumed: &Assumed, job: &Job) -> Result<(Vec<Named>, Vec<String>)> {
    let (sheets, mut notes) = read_sheets(bytes, Purpose::Games, assumed, job)?;
    let has_worksheets = sheets.iter().any(|sheet| sheet.worksheet != sheets[0].worksheet);
    let mut games: Vec<Named> = Vec::new();
    for (index, sheet) in sheets.iter().enumerate() {
        let above = games.last().filter(|_| sheets[index - 1].worksheet == sheet.worksheet).map(|game| &game.1);
        let record = record_of(sheet, above, assumed, &mut notes, job).map_err(|error| sheet.locate(error))?;
        let names: Vec<&str> =
            sheet.worksheet.iter().filter(|_| has_worksheets).chain(&sheet.label).map(String::as_str).collect();
        games.push(((!names.is_empty()).then(|| names.join(" ")), record));
    }
    notes.dedup();
    Ok((games, notes))
}

fn record_of(
    sheet: &Sheet,
    above: Option<&Record>,
    assumed: &Assumed,
    notes: &mut Vec<String>,
    job: &Job,
) -> Result<Record> {
    let (named, convention) = sheet.named_rules()?;
    let (game, is_named) = (assumed.under(named, convention), named.or(assumed.game()).is_some());
    if assumed.game().is_some_and(|asked| asked.name() != game.name()) || assumed.is_misere() && !game.is_misere() {
        notes.push(format!("the file names its own game, {game}, which comes before the options"));
    }
    sheet.check_mentions(&game, is_named, notes)?;
    if let Some(upper) = above {
        let (is_silent, line) = (named.is_none() && convention.is_none(), sheet.entries[0].line);
        if is_silent && upper.game.to_string() != game.to_string() {
            let why = format!("the game above is {}, and this one does not say; name its rules too", upper.game);
            return Err(in_line(line, why));
        }
        if sheet.is_implied && upper.ending().winner().is_none() {
            let why = "a new game seems to begin, but the one above is unfinished";
            return Err(in_line(line, why).advise("if so, write `Start:` before this position"));
        }
    }

    let has_pairs = sheet.all_statements().any(|statement| matches!(statement.said, Said::MovesFollow));
    let follow = |pairs_are_moves| Follower::new(sheet, &game, pairs_are_moves, job)?.follow(job);
    let is_all_pairs = sheet.entries.len() > 1
        && sheet.entries[1..].iter().all(|entry| entry.position.as_ref().is_none_or(|pair| pair.piles().len() == 2));
    let is_wide = sheet.entries[0].position.as_ref().is_some_and(|start| start.piles().len() > 2);
    let announced = (has_pairs && is_all_pairs).then(|| follow(true)).filter(Result::is_ok);
    let mut follower = match announced.unwrap_or_else(|| follow(false)) {
        Ok(follower) => follower,
        // Pairs that fail as positions from the very first, and never as moves, are moves.
        Err(error) if is_all_pairs && let Ok(mut follower) = follow(true) => {
            let first_pair =
                sheet.entries[1..].iter().find(|entry| entry.position.is_some()).map_or(0, |entry| entry.line);
            if !is_wide || !error.to_string().starts_with(&format!("line {first_pair}:")) {
                let advice = "If each line is a pile and a count, put a line `Moves:` above them.";
                return Err(Error::input(format!("{error} {advice}")));
            }
            follower.notes.push(format!("line {first_pair}: read each pair of numbers as a pile and a count"));
            follower
        }
        Err(error) if !is_named && error.to_string().contains("The rule:") => {
            return Err(Error::input(format!("{error} If this is not Nim, add a first line such as `game: lasker`.")));
        }
        Err(error) => return Err(error),
    };
    notes.append(&mut follower.notes);
    seating::name_players(&mut follower.record, sheet, &follower.movers)?;
    seating::check_outcomes(&mut follower.record, sheet)?;
    Ok(follower.record)
}

/// Goes down a sheet, and makes the move that each line gives.
struct Follower<'a> {
    sheet: &'a Sheet,
    record: Record,
    order: PileOrder,
    /// Whether a line such as `2 1` is a pile and a count, and no position.
    pairs_are_moves: bool,
    /// Whether a row's position is the one from which its move is made.
    positions_lead: bool,
    /// The lines of the start and of each move, for the names that stand there.
    movers: Vec<&'a Entry>,
    last_number: Option<u64>,
    notes: Vec<String>,
}

impl<'a> Follower<'a> {
    fn new(sheet: &'a Sheet, game: &Game, pairs_are_moves: bool, job: &Job) -> Result<Self> {
        let (first, details) = (&sheet.entries[0], sheet.entries[0].details());
        let Some(start) = details.before.as_ref().or(details.start.as_ref()).or(first.position.as_ref()) else {
            let why = "there are moves but no start; add a line such as `start: 3 4 5` above them";
            return Err(in_line(first.line, why));
        };
        game.admit(start, job).map_err(|error| error.at(format!("line {}", first.line)))?;
        let has_move =
            details.words.as_ref().is_some_and(|words| details.words_bind || read_move(game, start, words).is_ok());
        Ok(Self {
            sheet,
            record: Record::new(game.clone(), start.clone(), [String::new(), String::new()]),
            order: PileOrder::of(start),
            pairs_are_moves,
            positions_lead: has_move && first.position.as_ref() == Some(start) && details.before.is_none(),
            movers: Vec::new(),
            last_number: None,
            notes: Vec::new(),
        })
    }

    fn follow(mut self, job: &Job) -> Result<Self> {
        let entries = &self.sheet.entries;
        let first = &entries[0];
        let is_only_the_start = first.position.as_ref() == Some(self.record.start())
            && !self.positions_lead
            && (first.details().before.is_none()
                || first.details().words.is_none() && first.details().number.is_none_or(|number| number == 0));
        self.movers.push(if is_only_the_start { first } else { &NO_LINE });
        self.last_number = first.details().number.filter(|_| is_only_the_start);
        let last = entries.iter().rposition(|entry| entry.details().blank != Some(Blank::Bare));
        for (index, entry) in entries.iter().enumerate().skip(usize::from(is_only_the_start)) {
            job.check()?;
            self.step(entry, Some(index) >= last).map_err(|error| error.at(format!("line {}", entry.line)))?;
        }
        Ok(self)
    }

    fn step(&mut self, entry: &'a Entry, is_last: bool) -> Result<()> {
        let details = entry.details();
        let leading = entry.position.as_ref().filter(|_| self.positions_lead);
        let (before, reached) = (details.before.as_ref().or(leading), self.record.position());
        if let Some(before) = before.filter(|before| !has_same_sizes(before, reached)) {
            let why = format!("but the start and the moves above lead to {}", reached.abridged());
            return Err(Error::input(format!("it goes on from {}, {why}", before.abridged())));
        }
        let chosen = match (details.blank, entry.position.as_ref().filter(|_| !self.positions_lead), &details.words) {
            (Some(blank), ..) => self.clearing(entry, blank, is_last)?,
            (_, Some(pair), _) if self.pairs_are_moves => Some(self.worded(&pair.to_string())?),
            (_, Some(written), _) => Some(self.leading_to(written, entry)?),
            (_, None, Some(words)) => Some(self.worded(words)?),
            _ => None,
        };
        self.record.game.fault()?;
        let Some(chosen) = chosen else { return Ok(()) };
        self.record.push_within_limits(chosen)?;
        self.movers.push(entry);
        details.left.map_or(Ok(()), |left| self.check_left(left))?;
        // A line that is missing would give the win to the other player.
        let next = self.last_number.map(|last| last.saturating_add(1));
        if let Some((number, last)) = details.number.zip(self.last_number).filter(|_| details.number > next) {
            let advice = "add the missing line, or number the moves again";
            return Err(Error::input(format!("move {number} follows move {last}; {advice}")));
        }
        self.last_number = details.number.or(next);
        Ok(())
    }

    fn worded(&mut self, words: &str) -> Result<Move> {
        let Record { game, position, .. } = &self.record;
        if !game.has_move(position) {
            return Err(Error::input("the game was already over"));
        }
        let chosen = read_move(game, position, words)?;
        self.order = PileOrder::of(&position.after(&chosen));
        Ok(chosen)
    }

    /// The move to a written position. Words beside it must agree, and they tell equal piles apart.
    fn leading_to(&mut self, written: &Position, entry: &Entry) -> Result<Move> {
        let (Record { game, position, .. }, details) = (&self.record, entry.details());
        let padded = self.order.padded(written).filter(|_| entry.in_columns);
        let chosen = match padded.and_then(|padded| self.order.read_step(game, position, &padded).ok()) {
            Some(chosen) => chosen,
            None if !game.has_move(position) => {
                let advice = "put a line such as `Game 2` above a further game";
                return Err(Error::input("the game was already over").advise(advice));
            }
            None => self.order.read_step(game, position, written)?,
        };
        let Some(words) = details.words.as_ref().filter(|words| **words != chosen.in_words(position)) else {
            return Ok(chosen);
        };
        let said = match read_move(game, position, words) {
            Err(_) if !details.words_bind => return Ok(chosen),
            said => said?,
        };
        let (meant, reached) = (position.after(&said), position.after(&chosen));
        if !has_same_sizes(&meant, &reached) {
            let (words, meant) = (quoted(words), meant.abridged());
            return Err(Error::input(format!("{words} leaves {meant}, not {}", written.abridged())));
        }
        let mut piles = meant.piles().iter().zip(written.piles());
        let agrees = meant.sizes().eq(reached.sizes()) && piles.all(|(pile, shown)| shown.state == 0 || pile == shown);
        Ok(if agrees { said } else { chosen })
    }

    /// A line without a number is the move that clears the table, where it can be and is meant so.
    fn clearing(&mut self, entry: &Entry, blank: Blank, is_last: bool) -> Result<Option<Move>> {
        let Record { game, position, .. } = &self.record;
        if !game.has_move(position) || blank == Blank::Bare && !is_last {
            return Ok(None);
        }
        match (self.order.read_step(game, position, &Position::new([0])), blank) {
            (Ok(chosen), Blank::Marked) => Ok(Some(chosen)),
            (Ok(chosen), Blank::Labelled) if self.sheet.has_blank_piles => Ok(Some(chosen)),
            (Ok(_), _) => Err(Error::input(
                "its piles are all blank, which may be the last move or nothing; write 0, or delete the line",
            )),
            (Err(error), Blank::Marked) if is_last || entry.details().mover.is_some() => Err(error),
            (_, Blank::Bare) => Ok(None),
            _ => {
                let note = format!("line {}: skipped, as it has no piles", entry.line);
                self.notes.extend((self.notes.len() < 20).then_some(note));
                Ok(None)
            }
        }
    }

    /// The last move must leave so many counters, in a pile that it changes or in all.
    fn check_left(&self, left: u64) -> Result<()> {
        let Record { moves, position, .. } = &self.record;
        let is_in_pile = moves.last().is_some_and(|made| made.changes().iter().any(|change| change.1.size == left));
        if is_in_pile || position.sizes().map(u128::from).sum::<u128>() == u128::from(left) {
            return Ok(());
        }
        Err(Error::input(format!("it says that {left} are left, but the move leaves {}", position.abridged())))
    }
}

/// Whether two positions differ at most in order, in states and in emptied piles.
fn has_same_sizes(one: &Position, other: &Position) -> bool {
    one == other || one.sorted_sizes() == other.sorted_sizes()
}
