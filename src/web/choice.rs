//! What a visitor may name: a game, piles, an agent, a person.

use nimlab::agents::AgentSpec;
use nimlab::rules::Source;
use nimlab::text::quoted;
use nimlab::{Convention, Game, Position};
use serde::{Deserialize, Serialize};

use super::key::Caller;
use super::refusal::{Answer, Refusal};
use super::{Server, limits};

/// What the variants that the owner offers begin with.
pub(super) const OFFERED: &str = "own:";

/// Rules in Lua, as the owner types them.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct OwnRule {
    take: String,
    split: String,
    script: String,
}

impl OwnRule {
    pub(super) fn game(&self, name: &str) -> Answer<Game> {
        let given = |text: &String| Some(text.clone()).filter(|text| !text.trim().is_empty());
        let source = match (given(&self.take), given(&self.split), given(&self.script)) {
            (None, None, None) => return Err(Refusal::input("name a game, or type a rule")),
            (None, None, Some(text)) => Source::Script { name: name.into(), text },
            (take, split, None) => Source::Conditions { take, split },
            _ => return Err(Refusal::input("give either conditions or a script, not both")),
        };
        Ok(source.game()?)
    }
}

/// A game as a request names it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct GameChoice {
    variant: String,
    #[serde(flatten)]
    rule: OwnRule,
    misere: bool,
}

impl GameChoice {
    /// Refuses Lua from anyone but the owner, and fills in the text of a rule that the owner offers.
    pub(super) fn resolved(self, server: &Server, caller: &Caller) -> Answer<Self> {
        caller.key()?;
        Refusal::past(self.variant.chars().count(), limits::VARIANT_CHARACTERS, "characters in a game's name")?;
        if self.rule != OwnRule::default() {
            caller.owner()?;
            return if self.variant.is_empty() {
                Ok(self)
            } else {
                Err(Refusal::input("name a game or type a rule, not both"))
            };
        }
        let Some(name) = self.variant.strip_prefix(OFFERED) else { return Ok(self) };
        let withdrawn = || Refusal::missing(format!("the server's owner offers no rule {}", quoted(name)));
        Ok(Self { rule: server.owner.rule(name).ok_or_else(withdrawn)?, ..self })
    }

    /// Own rules remember their faults, so each use makes its own game. It may take a while.
    pub(super) fn game(&self) -> Answer<Game> {
        let game = match self.variant.strip_prefix(OFFERED) {
            Some(name) => self.rule.game(name)?,
            None if self.variant.trim().is_empty() => self.rule.game("rules.lua")?,
            None => self.variant.parse()?,
        };
        Ok(if self.misere { game.with_convention(Convention::Misere) } else { game })
    }
}

pub(super) fn start(piles: &str) -> Answer<Position> {
    let position: Position = piles.parse()?;
    Refusal::past(position.piles().len(), limits::PILES, "piles")?;
    Ok(position)
}

/// Nobody, not even the owner, starts a program through the server.
pub(super) fn agent(name: &str) -> Answer<AgentSpec> {
    let spec: AgentSpec = name.parse()?;
    if spec.is_outside_program() {
        return Err(Refusal::forbidden(format!("{} is an outside program, and this server starts none", quoted(name))));
    }
    let (most, what) = match spec {
        AgentSpec::Minimax { .. } => (limits::SEARCH_DEPTH, "moves of search"),
        _ => (limits::EFFORT, "playouts or episodes"),
    };
    Refusal::past(spec.effort().unwrap_or(0), most, what)?;
    Ok(spec)
}

/// A name with its spaces made single.
pub(super) fn name(typed: &str) -> Answer<String> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    Refusal::past(name.chars().count(), limits::NAME_CHARACTERS, "characters in a name")?;
    match nimlab::text::printable(&name) {
        _ if name.is_empty() => Err(Refusal::input("type a name")),
        shown if shown != name => Err(Refusal::input(format!("the name {} has a control character", quoted(&name)))),
        _ => Ok(name),
    }
}
