//! The games of a class: a row for each, and the standings that follow.

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::player::normalised;
use super::tries::Described;
use super::{Chances, Reading, Review, Standings};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::notation::Assumed;
use crate::tables::{Page, Table};
use crate::text::{counted, quoted, shortened};

/// What a report keeps of one game.
#[derive(Debug, Clone)]
pub(super) struct Played {
    pub(super) file: String,
    label: Option<String>,
    pub(super) players: [String; 2],
    pub(super) title: String,
    pub(super) variant: String,
    pub(super) convention: &'static str,
    pub(super) start: String,
    pub(super) moves: usize,
    pub(super) ending: &'static str,
    pub(super) winner: Option<usize>,
    /// The seat that could force a win from the start.
    pub(super) favourite: Option<usize>,
    pub(super) blunders: Option<[u64; 2]>,
    pub(super) group: Option<String>,
    pub(super) began: Option<Timestamp>,
    /// A game may be set up long before it is played.
    pub(super) first_moved: Option<Timestamp>,
    pub(super) is_agent: [bool; 2],
    /// Each seat's hints and undos, where they were counted.
    help: Option<[(u64, u64); 2]>,
    pub(super) chances: [Chances; 2],
    pub(super) tries: Option<Vec<Described>>,
}

impl Played {
    pub(super) fn of(review: &Review, file: String, label: Option<String>, keeps_moves: bool) -> Self {
        let (record, conduct) = (review.record(), &review.record().conduct);
        Self {
            file,
            label,
            players: record.players().each_ref().map(|name| normalised(name)),
            title: record.game().to_string(),
            variant: record.game().name().into(),
            convention: record.game().convention().name(),
            start: record.start().to_string(),
            moves: record.moves().len(),
            ending: record.ending().name(),
            winner: record.ending().winner(),
            favourite: review.holder(0),
            blunders: review.blunders(),
            group: record.group().map(normalised),
            began: conduct.began,
            first_moved: conduct.times.values().next().copied(),
            is_agent: conduct.is_agent,
            help: conduct.began.map(|_| [0, 1].map(|seat| record.help_used(seat))),
            chances: review.chances(),
            tries: keeps_moves.then(|| review.described_tries()),
        }
    }

    fn name(&self, seat: Option<usize>) -> Option<&str> {
        seat.map(|seat| self.players[seat].as_str())
    }
}

/// The results of many games. It serialises as its `standings` and its `games`.
#[derive(Debug, Clone)]
pub struct Class {
    pub(super) games: Vec<Played>,
    notes: Vec<String>,
    unreadable: Vec<Error>,
}

impl Class {
    /// The results of games that are already judged.
    pub fn of<'a>(reviews: impl IntoIterator<Item = &'a Review>) -> Self {
        let games = reviews.into_iter().map(|review| Played::of(review, String::new(), None, true)).collect();
        Self::new(games, Vec::new(), Vec::new())
    }

    pub(super) fn new(games: Vec<Played>, mut notes: Vec<String>, unreadable: Vec<Error>) -> Self {
        // Names that differ only in case are two players, as they may well be; but more often it is a slip.
        let mut spellings: HashMap<String, Vec<&String>> = HashMap::new();
        for name in games.iter().flat_map(|game| &game.players) {
            let known = spellings.entry(name.to_lowercase()).or_default();
            if !known.contains(&name) {
                let pair = known.first().map(|first| format!("{} and {}", quoted(first), quoted(name)));
                notes.extend(pair.map(|pair| format!("{pair} differ only in case, and count as two players")));
                known.push(name);
            }
        }
        Self { games, notes, unreadable }
    }

    /// Reads and judges every game in these files. Where any cannot be read, the error names them all.
    ///
    /// Copies of one saved game count once, and so does an earlier save of it.
    pub fn read(files: &[impl AsRef<Path> + Sync], assumed: &Assumed, job: &Job) -> Result<Self> {
        Reading::new().read(files, assumed, job)
    }

    /// Like [`read`](Self::read), but goes on without the [unreadable](Self::unreadable) files, so long as one is left.
    pub fn read_skipping(files: &[impl AsRef<Path> + Sync], assumed: &Assumed, job: &Job) -> Result<Self> {
        Reading::new().skip_unreadable(true).read(files, assumed, job)
    }

    /// What was skipped or assumed, copies of a game, and names that may be one player's.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Why each file that was left out could not be read.
    pub fn unreadable(&self) -> &[Error] {
        &self.unreadable
    }

    /// What the games are: `3 games of Nim, normal play`.
    pub fn subject(&self) -> String {
        let count = counted(self.games.len() as u64, "game");
        match self.games.first().filter(|first| self.games.iter().all(|game| game.title == first.title)) {
            Some(first) => format!("{count} of {}", first.title),
            None => format!("{count} under several rules"),
        }
    }

    /// A row a player.
    pub fn standings(&self) -> Standings {
        Standings::of(&self.games, self.subject())
    }

    /// A row a game.
    pub fn table(&self) -> Table {
        let games = || self.games.iter();
        Table::new()
            .with("first", games().map(|game| &game.players[0]))
            .with("second", games().map(|game| &game.players[1]))
            .with("variant", games().map(|game| &game.variant))
            .with("convention", games().map(|game| game.convention))
            .with("start", games().map(|game| &game.start))
            .with("moves", games().map(|game| game.moves))
            .with("ending", games().map(|game| game.ending))
            .with("winner", games().map(|game| game.name(game.winner)))
            .with("favourite", games().map(|game| game.name(game.favourite)))
            .with("blunders", games().map(|game| game.blunders.map(|[first, second]| first + second)))
            .with("first_blunders", games().map(|game| game.blunders.map(|by| by[0])))
            .with("second_blunders", games().map(|game| game.blunders.map(|by| by[1])))
            .with("file", games().map(|game| &game.file))
            .with("game", games().map(|game| game.label.as_ref()))
            .with("group", games().map(|game| game.group.as_ref()))
            .with("began", games().map(|game| game.began.map(|time| format!("{time:.3}"))))
            .with("hints", games().map(|game| game.help.map(|[first, second]| first.0 + second.0)))
            .with("undos", games().map(|game| game.help.map(|[first, second]| first.1 + second.1)))
    }

    /// The results and the standings.
    pub fn page(&self) -> Page {
        let games = || self.games.iter();
        let winner = |game: &Played| match game.name(game.winner) {
            Some(name) if game.ending == "forfeit" => format!("{name} (forfeit)"),
            Some(name) => name.into(),
            None => format!("({})", game.ending),
        };
        let title = |game: &Played| {
            shortened(&game.variant, 24) + if game.convention == "misere" { ", misère" } else { ", normal" }
        };
        let blunders =
            |game: &Played| game.blunders.map_or("unknown".into(), |[first, second]| format!("{first} + {second}"));
        let mut results = Table::new();
        if games().any(|game| game.group.is_some()) {
            results = results.with("Group", games().map(|game| game.group.as_ref()));
        }
        results = results
            .with("First", games().map(|game| &game.players[0]))
            .with("Second", games().map(|game| &game.players[1]))
            .with("Game", games().map(title))
            .with("Start", games().map(|game| shortened(&game.start, 24)))
            .with("Moves", games().map(|game| game.moves))
            .with("Winner", games().map(winner))
            .with("Blunders", games().map(blunders));
        if games().any(|game| game.help.is_some_and(|help| help != [(0, 0); 2])) {
            results = results
                .with("Hints", games().map(|game| game.help.map(|by| format!("{} + {}", by[0].0, by[1].0))))
                .with("Undos", games().map(|game| game.help.map(|by| format!("{} + {}", by[0].1, by[1].1))));
        }
        Page::new().table(format!("Results: {}", self.subject()), results).and(self.standings().page())
    }
}

/// As [`Class::of`], holding one review at a time.
impl FromIterator<Review> for Class {
    fn from_iter<I: IntoIterator<Item = Review>>(reviews: I) -> Self {
        let games = reviews.into_iter().map(|review| Played::of(&review, String::new(), None, true)).collect();
        Self::new(games, Vec::new(), Vec::new())
    }
}

impl Serialize for Class {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map([("standings", self.standings().table()), ("games", self.table())])
    }
}
