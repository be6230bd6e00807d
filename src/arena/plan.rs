//! A tournament's settings, as its files carry them.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tournament;
use crate::agents::{Disqualified, MOST_AGENTS};
use crate::error::{Error, Limit, Result};
use crate::notation::GameSpec;
use crate::stats::{Rounds, Sprt};
use crate::text::{grouped, quoted};

const MOST_SHARDS: u64 = 1_000_000;

/// Who begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Seats {
    /// Each start is played twice, once from each seat.
    Swap,
    /// The agent named earlier always begins.
    Fixed,
}

/// One of several equal shares of a tournament, which can be played apart and merged.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub(super) index: u64,
    pub(super) count: u64,
}

impl Shard {
    pub(super) const WHOLE: Self = Self { index: 1, count: 1 };

    /// Share number `index` of `count`, from 1.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if (1..=count).contains(&index) && count <= MOST_SHARDS {
            return Ok(Self { index, count });
        }
        let most = grouped(MOST_SHARDS);
        Err(Error::input(format!("there is no shard {index}/{count}; shards count from 1, up to {most}")))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) game: GameSpec,
    /// Each different from the others.
    pub(super) agents: Vec<String>,
    pub(super) starts: String,
    pub(super) seats: Seats,
    /// For each pairing; even where seats are swapped.
    pub(super) games: u64,
    pub(super) seed: u64,
    /// Why moves are not graded, where they are not.
    pub(super) ungraded: Option<String>,
    pub(super) sprt: Option<Sprt>,
    /// Where it was asked for: for each pairing, the first agent's exact win rate if it is known.
    pub(super) exact: Option<Vec<Option<f64>>>,
    /// What plays under each name that does not say so itself.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) identities: BTreeMap<String, String>,
    /// The agent that is in every pairing, where it is no round robin.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) against: Option<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) same_starts: bool,
    /// The size of a group, where the [schedule](super::schedule) has heats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) group_size: Option<usize>,
    /// Where learners practised, if not from the starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) practice: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) disqualified: Vec<Disqualified>,
}

impl Plan {
    /// Refuses settings that no run has, as an edited file might hold.
    pub(super) fn check(&self, shard: Shard) -> Result<()> {
        let count = self.agents.len();
        if !(2..=MOST_AGENTS).contains(&count) {
            let most = grouped(MOST_AGENTS as u64);
            let message = format!("a tournament has 2 to {most} agents, not {count}; try `random optimal`");
            return Err(Error::over(Limit::Agents, MOST_AGENTS as u64, message));
        }
        Shard::new(shard.index, shard.count)?;
        if !(1..=Tournament::MOST_GAMES).contains(&self.games) || !self.games.is_multiple_of(self.games_per_round()) {
            let message = format!("a pairing cannot play `{}` games; use 1 to 10^12", self.games);
            return Err(Error::over(Limit::Games, Tournament::MOST_GAMES, message));
        }
        if let Some(test) = self.sprt {
            Sprt::new(test.elo0, test.elo1, test.error)?;
            if count != 2 || shard != Shard::WHOLE {
                return Err(Error::input(format!(
                    "a sequential test decides one whole match of two agents, not {count}"
                )));
            }
        }
        let odds_fit = self.exact.as_ref().is_none_or(|exact| exact.len() == self.pairing_count());
        if odds_fit && self.against.is_none_or(|agent| agent < count) && self.group_size != Some(0) {
            return Ok(());
        }
        Err(Error::input("its settings do not fit its agents"))
    }

    /// The first setting in which it is not `model`, in words.
    pub(super) fn difference_from(&self, model: &Self) -> Option<String> {
        // Why a game is too large, or an entry cannot start, may be worded by the release or the machine.
        let settings = |plan: &Self| {
            let ungraded = plan.ungraded.as_ref().map(|_| "too large".into());
            json!(Self { ungraded, disqualified: Vec::new(), ..plan.clone() })
        };
        let (ours, theirs) = (settings(model), settings(self));
        let names = ours.as_object()?.keys().chain(theirs.as_object()?.keys());
        let name = names.into_iter().find(|name| ours[name] != theirs[name])?;
        if let Some(agent) =
            (self.agents.iter().chain(&model.agents)).find(|agent| self.identity(agent) != model.identity(agent))
        {
            return Some(format!("its agent {} is not the same, or is missing", quoted(agent)));
        }
        Some(format!("its {name} is {}, not {}", quoted(&theirs[name].to_string()), quoted(&ours[name].to_string())))
    }

    /// What plays under this name, if anything does.
    pub(super) fn identity(&self, name: &str) -> Option<&String> {
        self.identities.get(name).or_else(|| self.agents.iter().find(|agent| *agent == name))
    }

    pub(super) fn no_rounds(&self) -> Rounds {
        Rounds { by_score: [0; 3], paired: self.seats == Seats::Swap }
    }

    /// Each agent against each later one, or only those pairings that have the benchmark.
    pub(super) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.agents.len();
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        all.filter(|pairing| self.against.is_none_or(|agent| pairing.contains(&agent))).collect()
    }

    pub(super) fn pairing_count(&self) -> usize {
        let count = self.agents.len();
        if self.against.is_some() { count - 1 } else { count * (count - 1) / 2 }
    }

    /// For each pairing.
    #[inline]
    pub(super) fn rounds_each(&self) -> u64 {
        if self.seats == Seats::Swap { self.games / 2 } else { self.games }
    }

    #[inline]
    pub(super) fn games_per_round(&self) -> u64 {
        if self.seats == Seats::Swap { 2 } else { 1 }
    }

    /// The numbers of a shard's rounds.
    pub(super) fn rounds(&self, shard: Shard) -> Range<u64> {
        let all = u128::from(self.rounds_each()) * self.pairing_count() as u128;
        let edge = |index: u64| (all * u128::from(index) / u128::from(shard.count)) as u64;
        edge(shard.index - 1)..edge(shard.index)
    }

    /// The numbers of a shard's games, which count from 1.
    pub(super) fn game_numbers(&self, shard: Shard) -> Range<u64> {
        let rounds = self.rounds(shard);
        self.game_number(rounds.start, 0)..self.game_number(rounds.end, 0)
    }

    /// `leg` is 0 where the pairing's first agent begins, and 1 where its second does.
    #[inline]
    pub(super) fn game_number(&self, round_number: u64, leg: usize) -> u64 {
        round_number * self.games_per_round() + leg as u64 + 1
    }
}
