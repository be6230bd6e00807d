//! A tournament's games and moves as rows.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::schedule::Schedule;
use super::{GameLog, Sink};
use crate::error::Result;
use crate::rules::{Game, Position};
use crate::solver::Verdict;
use crate::tables::Table;

/// In Parquet a batch is a row group. Smaller ones save little, and each leaves a description in memory until the end.
const BATCH_ROWS: usize = 1 << 14;
/// Positions with many piles fill a batch early.
const BATCH_BYTES: usize = 1 << 24;
/// The ending of a game that was played out. Any other is the cause of a forfeit.
pub(super) const PLAYED_OUT: &str = "win";

/// Where a text is among those of its batch.
type Span = Range<usize>;

pub(super) trait Row: Sized {
    fn table(batch: &[Self], texts: &str, game: &Game) -> Table;
}

/// Gathers rows, and hands them over a batch at a time.
pub(super) struct Rows<'a, R> {
    schedule: &'a Schedule<'a>,
    game: &'a Game,
    sink: Sink<'a>,
    batch: Vec<R>,
    texts: String,
}

impl<'a, R: Row> Rows<'a, R> {
    pub(super) fn new(schedule: &'a Schedule<'a>, game: &'a Game, sink: Sink<'a>) -> Self {
        Self { schedule, game, sink, batch: Vec::new(), texts: String::new() }
    }

    fn keep(&mut self, text: impl Display) -> Span {
        let start = self.texts.len();
        let _ = write!(self.texts, "{text}");
        start..self.texts.len()
    }

    fn is_full(&self) -> bool {
        self.batch.len() >= BATCH_ROWS || self.texts.len() >= BATCH_BYTES
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let table = R::table(&self.batch, &self.texts, self.game);
        self.batch.clear();
        self.texts.clear();
        (self.sink)(&table)
    }
}

pub(super) struct Played<'a> {
    number: u64,
    round: u64,
    /// By seat.
    agents: [&'a str; 2],
    start: Span,
    log: GameLog,
}

impl<'a> Rows<'a, Played<'a>> {
    pub(super) fn add_games(&mut self, round: u64, start: impl Display, logs: &[GameLog]) -> Result<()> {
        if self.is_full() {
            self.flush()?;
        }
        let start = self.keep(start);
        self.batch.extend(logs.iter().enumerate().map(|(leg, log)| Played {
            number: self.schedule.plan.game_number(round, leg),
            round: round + 1,
            agents: self.schedule.seated(round, leg),
            start: start.clone(),
            log: GameLog { moves: Vec::new(), forfeit: log.forfeit.clone(), ..*log },
        }));
        Ok(())
    }
}

impl Row for Played<'_> {
    fn table(batch: &[Self], texts: &str, game: &Game) -> Table {
        let (games, logs) = (|| batch.iter(), || batch.iter().map(|game| &game.log));
        let mut table = Table::new()
            .with("game", games().map(|game| game.number))
            .with("round", games().map(|game| game.round))
            .with("first", games().map(|game| game.agents[0]))
            .with("second", games().map(|game| game.agents[1]))
            .with("start", games().map(|game| &texts[game.start.clone()]))
            .with("start_won", logs().map(|log| log.start_won))
            .with("winner", games().map(|game| game.agents[usize::from(!game.log.first_won)]))
            .with("first_won", logs().map(|log| log.first_won))
            .with("moves", logs().map(|log| log.plies))
            .with("ending", logs().map(|log| log.forfeit.as_ref().map_or(PLAYED_OUT, |forfeit| forfeit.cause.name())));
        for (seat, name) in ["first", "second"].into_iter().enumerate() {
            let grades = || logs().map(|log| log.start_won.map(|_| log.grades[seat]));
            let earliest = grades().map(|found| Some(found?.first_blunder).filter(|&ply| ply > 0));
            table = table
                .with(format!("{name}_winning_positions"), grades().map(|found| Some(found?.chances)))
                .with(format!("{name}_blunders"), grades().map(|found| Some(found?.blunders)))
                .with(format!("{name}_earliest_blunder"), earliest);
        }
        table
            .naming_game(game)
            .with("fingerprint", logs().map(|log| Some(log.fingerprint).filter(|&taken| taken != 0)))
            .with("forfeit", logs().map(|log| Some(&log.forfeit.as_ref()?.detail).filter(|detail| !detail.is_empty())))
    }
}

pub(super) struct Ply<'a> {
    game: u64,
    number: u64,
    agent: &'a str,
    words: Span,
    before: Span,
    after: Span,
    verdict: Verdict,
}

impl<'a> Rows<'a, Ply<'a>> {
    pub(super) fn add_moves(&mut self, round: u64, start: &Position, logs: &[GameLog]) -> Result<()> {
        for (leg, log) in logs.iter().enumerate() {
            let (game, seated) = (self.schedule.plan.game_number(round, leg), self.schedule.seated(round, leg));
            let mut position = start.clone();
            for ((number, &(ref chosen, verdict)), agent) in (1..).zip(&log.moves).zip(seated.into_iter().cycle()) {
                if self.is_full() {
                    self.flush()?;
                }
                let left = self.batch.last().filter(|_| number > 1).map(|last| last.after.clone());
                let (before, words) =
                    (left.unwrap_or_else(|| self.keep(&position)), self.keep(chosen.words(&position)));
                position.apply(chosen);
                let after = self.keep(&position);
                self.batch.push(Ply { game, number, agent, words, before, after, verdict });
            }
        }
        Ok(())
    }
}

impl Row for Ply<'_> {
    fn table(batch: &[Self], texts: &str, game: &Game) -> Table {
        let plies = || batch.iter();
        Table::new()
            .with("game", plies().map(|ply| ply.game))
            .with("ply", plies().map(|ply| ply.number))
            .with("player", plies().map(|ply| ply.agent))
            .with("move", plies().map(|ply| &texts[ply.words.clone()]))
            .with("before", plies().map(|ply| &texts[ply.before.clone()]))
            .with("after", plies().map(|ply| &texts[ply.after.clone()]))
            .with("verdict", plies().map(|ply| ply.verdict.name()))
            .naming_game(game)
    }
}
