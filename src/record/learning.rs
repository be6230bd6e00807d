//! Who learnt: how often a class, its groups and its players found the winning move, game after game.

use std::collections::{BTreeMap, HashMap};

use serde::{Serialize, Serializer};

use super::class::Played;
use super::tries::Try;
use super::{Chances, Class};
use crate::error::{Error, Result};
use crate::stats::Estimate;
use crate::tables::{Page, Table};
use crate::text::{counted, percent};

/// Longer runs of games are cut into this many periods.
const MOST_PERIODS: usize = 12;

const KEY: &str = "\
A chance is a first try, without a hint, in a position that the player can win. Helped moves are
left out. Earlier and later are the halves of each player's games. A change in percentage points
is marked * where its 95% interval leaves out 0, as about 1 in 20 would by luck alone.";

/// The chances of a class, a group or a player.
#[derive(Debug, Clone, Default)]
pub struct Learner {
    name: String,
    pub(crate) halves: [Chances; 2],
    pub(crate) periods: [Chances; MOST_PERIODS],
}

impl Learner {
    /// Its name, which for the whole class is empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// In all games.
    pub fn chances(&self) -> Chances {
        let mut all = self.halves[0];
        all += self.halves[1];
        all
    }

    /// The accuracy in the later half of each player's games, less that in the earlier half.
    pub fn change(&self) -> Option<Estimate> {
        self.halves[1].gain_over(self.halves[0])
    }
}

/// Accuracy in winning positions: over time, by group and by player. It serialises as its `learning`.
///
/// Time is counted in each player's own games, so a latecomer's first game stands beside everyone's first.
/// Computer players are left out, unless no person played.
#[derive(Debug, Clone)]
pub struct Learning {
    pub(crate) subject: String,
    class: Learner,
    groups: Vec<Learner>,
    players: Vec<Learner>,
    /// The most that one player has.
    most_games: usize,
    untimed_games: usize,
}

/// For each game and seat, which of that player's games it is, from 0; and how many each player has.
/// Games without a time come first, in the order given.
fn numbered(games: &[Played]) -> (Vec<[usize; 2]>, HashMap<&str, usize>) {
    let mut in_time: Vec<usize> = (0..games.len()).collect();
    in_time.sort_by_key(|&index| games[index].first_moved.or(games[index].began));
    let (mut numbers, mut totals) = (vec![[0; 2]; games.len()], HashMap::new());
    for (index, seat) in in_time.into_iter().flat_map(|index| [(index, 0), (index, 1)]) {
        let total = totals.entry(games[index].players[seat].as_str()).or_default();
        numbers[index][seat] = *total;
        *total += 1;
    }
    (numbers, totals)
}

impl Class {
    /// Who learnt.
    pub fn learning(&self) -> Learning {
        let (numbers, totals) = numbered(&self.games);
        let has_people = self.games.iter().any(|game| game.is_agent.contains(&false));
        let seats = self.games.iter().zip(numbers).flat_map(|(game, numbers)| [0, 1].map(|at| (game, at, numbers[at])));
        let seats: Vec<_> = seats.filter(|&(game, seat, _)| !(has_people && game.is_agent[seat])).collect();
        let most_games = seats.iter().map(|&(_, _, number)| number + 1).max().unwrap_or(0);
        let (mut class, mut groups, mut players) = (Learner::default(), BTreeMap::new(), BTreeMap::new());
        for (game, seat, number) in seats {
            let name = game.players[seat].as_str();
            let group = game.group.as_deref().map(|group| groups.entry(group).or_default());
            for learner in [&mut class, players.entry(name).or_default()].into_iter().chain(group) {
                learner.halves[usize::from(number >= totals[name].div_ceil(2))] += game.chances[seat];
                learner.periods[number / most_games.div_ceil(MOST_PERIODS)] += game.chances[seat];
            }
        }
        let listed = |learners: BTreeMap<&str, Learner>| {
            learners.into_iter().map(|(name, learner)| Learner { name: name.into(), ..learner }).collect()
        };
        let untimed_games = self.games.iter().filter(|game| game.began.is_none()).count();
        let (subject, groups, players) = (self.subject(), listed(groups), listed(players));
        Learning { subject, class, groups, players, most_games, untimed_games }
    }

    /// A row for each move, also for one that was taken back. It fails for files that were read without
    /// [keeping their moves](super::Reading::keep_moves).
    pub fn moves(&self) -> Result<Table> {
        let mut rows = Vec::new();
        for (index, (game, numbers)) in self.games.iter().zip(numbered(&self.games).0).enumerate() {
            let tries = game.tries.as_ref().ok_or_else(|| Error::input("the games were read without their moves"))?;
            rows.extend(tries.iter().map(|(tried, words, before)| (game, *tried, words, before, index, numbers)));
        }
        let (games, tries) = (|| rows.iter().map(|row| row.0), || rows.iter().map(|row| row.1));
        let seated = || games().zip(tries()).map(|(game, tried)| (game, tried.seat()));
        // A game without a time was typed, or saved before help was counted.
        let if_counted = |count: fn(Try) -> u32| {
            games().zip(tries()).map(move |(game, tried)| {
                (game.began.or(tried.time).is_some() || count(tried) > 0).then_some(u64::from(count(tried)))
            })
        };
        Ok(Table::new()
            .with("game_number", rows.iter().map(|row| row.4 + 1))
            .with("group", games().map(|game| game.group.as_ref()))
            .with("player", seated().map(|(game, seat)| &game.players[seat]))
            .with("opponent", seated().map(|(game, seat)| &game.players[1 - seat]))
            .with("computer", seated().map(|(game, seat)| game.is_agent[seat]))
            .with("player_game", rows.iter().map(|row| row.5[row.1.seat()] + 1))
            .with("ply", tries().map(|tried| tried.ply))
            .with("time", tries().map(|tried| tried.time.map(|time| format!("{time:.3}"))))
            .with("before", rows.iter().map(|row| row.3))
            .with("move", rows.iter().map(|row| row.2))
            .with("verdict", tries().map(|tried| tried.verdict.name()))
            .with("hints", if_counted(|tried| tried.hints))
            .with("undos", if_counted(|tried| tried.undos))
            .with("undone", tries().map(|tried| tried.is_undone))
            .with("chance", tries().map(|tried| tried.found().is_some()))
            .with("found", tries().map(|tried| tried.found()))
            .with("variant", games().map(|game| &game.variant))
            .with("convention", games().map(|game| game.convention))
            .with("file", games().map(|game| &game.file)))
    }
}

impl Learning {
    /// Everyone together.
    pub fn class(&self) -> &Learner {
        &self.class
    }

    /// The groups, by name.
    pub fn groups(&self) -> &[Learner] {
        &self.groups
    }

    /// The players, by name.
    pub fn players(&self) -> &[Learner] {
        &self.players
    }

    /// Which of a player's games each period holds: `1`, `2`… or `1-3`, `4-6`…
    pub(crate) fn periods(&self) -> impl Iterator<Item = String> {
        let length = self.most_games.div_ceil(MOST_PERIODS).max(1);
        (1..=self.most_games).step_by(length).map(move |first| match (first + length - 1).min(self.most_games) {
            last if last == first => first.to_string(),
            last => format!("{first}-{last}"),
        })
    }

    /// A row for the class, each group and each player in each `period`: `all`, `earlier`, `later`, `game 1`…
    pub fn table(&self) -> Table {
        let levels = [("class", std::slice::from_ref(&self.class)), ("group", &self.groups), ("player", &self.players)];
        let mut rows = Vec::new();
        for (level, who) in levels.into_iter().flat_map(|(level, all)| all.iter().map(move |who| (level, who))) {
            let parts = ["earlier", "later"].map(String::from).into_iter().zip(who.halves);
            let parts = parts.chain(self.periods().map(|games| format!("game {games}")).zip(who.periods));
            rows.push((level, who.name(), "all".into(), who.chances(), who.change()));
            rows.extend(parts.map(|(period, chances)| (level, who.name(), period, chances, None)));
        }
        let chances = || rows.iter().map(|row| row.3);
        let accuracy = |part: fn(Estimate) -> f64| chances().map(move |chances| chances.accuracy().map(part));
        let change = |part: fn(Estimate) -> f64| rows.iter().map(move |row| row.4.map(part));
        Table::new()
            .with("level", rows.iter().map(|row| row.0))
            .with("name", rows.iter().map(|row| Some(row.1).filter(|name| !name.is_empty())))
            .with("period", rows.iter().map(|row| &row.2))
            .with("chances", chances().map(Chances::count))
            .with("found", chances().map(Chances::found))
            .with("accuracy", accuracy(Estimate::value))
            .with("ci_low", accuracy(Estimate::low))
            .with("ci_high", accuracy(Estimate::high))
            .with("helped", chances().map(Chances::helped))
            .with("change", change(Estimate::value))
            .with("change_low", change(Estimate::low))
            .with("change_high", change(Estimate::high))
    }

    /// The class over time, then the groups and the players.
    pub fn page(&self) -> Page {
        let periods: Vec<_> = self.periods().zip(self.class.periods).collect();
        let over_time = Table::new().with("Player's game", periods.iter().map(|period| &period.0));
        let over_time = with_accuracy(over_time, periods.iter().map(|period| period.1));
        let everyone = Learner { name: "Everyone".into(), ..self.class.clone() };
        let untimed = (self.untimed_games > 0).then(|| {
            let games = counted(self.untimed_games as u64, "game");
            format!(
                "No time or help is recorded for {games}: they count as first, in the order given, and as unhelped."
            )
        });
        Page::new()
            .table(format!("Accuracy over time: {}", self.subject), over_time)
            .table("Accuracy by group", learners("Group", self.groups.iter().chain([&everyone])))
            .table("Accuracy by player", learners("Player", self.players.iter()))
            .text(KEY)
            .text(untimed.unwrap_or_default())
    }
}

fn with_accuracy(table: Table, rows: impl Iterator<Item = Chances> + Clone) -> Table {
    let accuracy = || rows.clone().map(Chances::accuracy);
    table
        .with("Chances", rows.clone().map(Chances::count))
        .with("Accuracy", accuracy().map(|rate| rate.map(|rate| percent(rate.value))))
        .with("95% interval", accuracy().map(|rate| rate.map(Estimate::percent_range)))
        .with("Helped", rows.clone().map(Chances::helped))
}

fn learners<'a>(kind: &str, all: impl Iterator<Item = &'a Learner> + Clone) -> Table {
    let half =
        |at: usize| all.clone().map(move |who| format!("{} of {}", who.halves[at].found(), who.halves[at].count()));
    let change = |change: Estimate| {
        let [value, low, high] = [change.value, change.low, change.high].map(|share| (100.0 * share).round() as i64);
        format!("{value:+} ({low:+} to {high:+}){}", if change.low * change.high > 0.0 { " *" } else { "" })
    };
    with_accuracy(Table::new().with(kind, all.clone().map(Learner::name)), all.clone().map(Learner::chances))
        .with("Earlier", half(0))
        .with("Later", half(1))
        .with("Change", all.clone().map(|who| who.change().map(change)))
}

impl Serialize for Learning {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map([("learning", self.table())])
    }
}
