//! A class's games, added up by player.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::class::Played;
use crate::stats::{Estimate, wilson};
use crate::tables::{Page, Table};
use crate::text::percent;

/// Only `unfinished` and `blunders` count unfinished games. What is unknown in every game stays unknown.
#[derive(Debug, Clone, Default)]
struct Totals {
    games: u64,
    wins: u64,
    unfinished: u64,
    won_starts: Option<u64>,
    blunders: Option<u64>,
}

impl Totals {
    fn rate(&self) -> Option<Estimate> {
        (self.games > 0).then(|| wilson(self.wins, self.games))
    }
}

/// The players of a [`Class`](super::Class), best first. It serialises as its `standings`.
#[derive(Debug, Clone)]
pub struct Standings {
    subject: String,
    players: Vec<(String, Totals)>,
}

impl Standings {
    pub(super) fn of(games: &[Played], subject: String) -> Self {
        let add =
            |total: &mut Option<u64>, more: Option<u64>| *total = more.map(|more| more + total.unwrap_or(0)).or(*total);
        let mut players = BTreeMap::<&str, Totals>::new();
        for (game, seat) in games.iter().flat_map(|game| [(game, 0), (game, 1)]) {
            let (totals, is_over) = (players.entry(&game.players[seat]).or_default(), game.winner.is_some());
            totals.games += u64::from(is_over);
            totals.wins += u64::from(game.winner == Some(seat));
            totals.unfinished += u64::from(!is_over);
            add(&mut totals.won_starts, game.favourite.map(|favourite| u64::from(favourite == seat && is_over)));
            add(&mut totals.blunders, game.blunders.map(|by| by[seat]));
        }
        let mut players: Vec<_> = players.into_iter().map(|(name, totals)| (name.to_owned(), totals)).collect();
        let rate = |totals: &Totals| totals.rate().map_or(-1.0, |rate| rate.value());
        players.sort_by(|(_, one), (_, other)| rate(other).total_cmp(&rate(one)).then(other.wins.cmp(&one.wins)));
        Self { subject, players }
    }

    /// Each player's name, wins and finished games.
    pub fn wins(&self) -> impl Iterator<Item = (&str, u64, u64)> {
        self.players.iter().map(|(name, totals)| (name.as_str(), totals.wins, totals.games))
    }

    fn each<T>(&self, cell: impl Fn(&Totals) -> T) -> impl Iterator<Item = T> {
        self.players.iter().map(move |player| cell(&player.1))
    }

    /// A row a player. The interval is Wilson's, at 95%.
    pub fn table(&self) -> Table {
        Table::new()
            .with("player", self.players.iter().map(|player| &player.0))
            .with("games", self.each(|totals| totals.games))
            .with("wins", self.each(|totals| totals.wins))
            .with("losses", self.each(|totals| totals.games - totals.wins))
            .with("unfinished", self.each(|totals| totals.unfinished))
            .with("won_starts", self.each(|totals| totals.won_starts))
            .with("blunders", self.each(|totals| totals.blunders))
            .with("win_rate", self.each(|totals| totals.rate().map(|rate| rate.value())))
            .with("ci_low", self.each(|totals| totals.rate().map(|rate| rate.low())))
            .with("ci_high", self.each(|totals| totals.rate().map(|rate| rate.high())))
    }

    /// The standings as people read them.
    pub fn page(&self) -> Page {
        let table = Table::new()
            .with("Player", self.players.iter().map(|player| &player.0))
            .with("Games", self.each(|totals| totals.games))
            .with("Wins", self.each(|totals| totals.wins))
            .with("Win rate", self.each(|totals| totals.rate().map(|rate| percent(rate.value()))))
            .with("95% interval", self.each(|totals| totals.rate().map(Estimate::percent_range)))
            .with("Won starts", self.each(|totals| totals.won_starts))
            .with("Blunders", self.each(|totals| totals.blunders));
        Page::new().table(format!("Standings: {}", self.subject), table)
    }
}

impl Serialize for Standings {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map([("standings", self.table())])
    }
}
