//! Who sits in a seat, and what they are called.

use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use super::SavedGame;
use crate::agents::AgentSpec;
use crate::error::{Error, Limit, Result};
use crate::text::{printable, quoted};

const LONGEST_NAME: usize = 200;

/// Who sits in a seat. Parse one from `human`, `human:Ann` or an agent's name.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Player {
    /// A person, with a name or without.
    Person(Option<String>),
    /// A computer player.
    Agent(AgentSpec),
}

impl Player {
    /// A person of this name.
    pub fn named(name: &str) -> Result<Self> {
        match name.trim() {
            "" => Err(Error::input("`human:` lacks a name; write `human` or `human:Ann`")),
            name => Ok(Self::Person(Some(checked_name(name)?))),
        }
    }

    /// The agent, unless this is a person.
    pub fn agent(&self) -> Option<&AgentSpec> {
        if let Self::Agent(spec) = self { Some(spec) } else { None }
    }
}

/// One name can be typed with its accent built in or added after, and with more spaces.
pub(super) fn normalised(name: &str) -> String {
    name.nfc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The name of a person or a group, safe to print.
pub(super) fn checked_name(name: &str) -> Result<String> {
    match name.trim() {
        "" => Err(Error::input("the name is empty")),
        name if name.chars().count() > LONGEST_NAME => Err(Error::over(
            Limit::Setting,
            LONGEST_NAME as u64,
            format!("the name {} has more than {LONGEST_NAME} characters", quoted(name)),
        )),
        name => Ok(printable(name)),
    }
}

impl FromStr for Player {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_human = |kind: &str| kind.trim().eq_ignore_ascii_case("human");
        match text.split_once(':') {
            None if is_human(text) => Ok(Self::Person(None)),
            Some((kind, name)) if is_human(kind) => Self::named(name),
            _ => text
                .parse()
                .map(Self::Agent)
                .map_err(|error: Error| error.advise("a person is `human` or `human:NAME`")),
        }
    }
}

/// Two names that differ.
fn names(players: &[Player; 2]) -> [String; 2] {
    let among_people = players.iter().all(|who| who.agent().is_none());
    let [first, second] = [0, 1].map(|seat| match &players[seat] {
        Player::Person(Some(name)) => name.clone(),
        Player::Person(None) if among_people => format!("Player {}", seat + 1),
        Player::Person(None) => "human".into(),
        Player::Agent(spec) => spec.to_string(),
    });
    let second = if first == second { second + "#2" } else { second };
    [first, second]
}

impl SavedGame {
    /// Refuses a seat whose saved agent is unknown or an outside program. To go on, name a player for it.
    pub fn check_agent(&self, seat: usize) -> Result<()> {
        match self.agents.get(seat).and_then(Option::as_ref) {
            Some(agent) if agent.parse::<AgentSpec>()?.is_outside_program() => Err(Error::input(format!(
                "its {} player is the program {}, and a file cannot start a program; if you trust it, name it yourself",
                ["first", "second"][seat],
                quoted(agent)
            ))),
            _ => Ok(()),
        }
    }
}

/// Puts the players in a game: those that it has, unless others are wished for.
pub(super) fn seat(saved: &mut SavedGame, wishes: [Option<Player>; 2]) -> Result<[Player; 2]> {
    let seat = |seat: usize| match (wishes[seat].clone(), &saved.agents[seat]) {
        (None | Some(Player::Person(None)), None) => {
            Ok(Player::Person(Some(saved.record.players()[seat].clone()).filter(|name| !name.is_empty())))
        }
        (Some(who), _) => Ok(who),
        (None, Some(agent)) => saved.check_agent(seat).and_then(|()| agent.parse().map(Player::Agent)),
    };
    let players = [seat(0)?, seat(1)?];
    for (seat, name) in names(&players).into_iter().enumerate() {
        saved.record.rename(seat, &name);
        saved.agents[seat] = players[seat].agent().map(AgentSpec::to_string);
        saved.record.conduct.is_agent[seat] = saved.agents[seat].is_some();
    }
    Ok(players)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::samples::through;

    #[test]
    fn two_players_never_share_a_name() {
        for (players, wanted) in [
            (["human", "HUMAN"], ["Player 1", "Player 2"]),
            (["human", "optimal"], ["human", "optimal"]),
            (["random", "random"], ["random", "random#2"]),
            (["human: Ann:B", "human"], ["Ann:B", "Player 2"]),
        ] {
            assert_eq!(names(&players.map(|who| who.parse().unwrap())), wanted);
        }
    }

    #[test]
    fn a_file_alone_cannot_seat_a_program() {
        let mut saved =
            SavedGame { record: through("nim", &["3"]), agents: [None, Some(" EXEC:./bot".into())], seed: 0 };
        assert!(seat(&mut saved, [None, None]).unwrap_err().to_string().contains("its second player"));
        seat(&mut saved, [None, "random".parse().ok()]).unwrap();
        assert_eq!(saved.record.players(), &["Ann", "random"]);
    }
}
