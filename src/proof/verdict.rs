//! The answer to a request for a proof.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Claim, Numeration, Theorem};
use crate::error::Limit;
use crate::rules::{Convention, Game, Position};
use crate::tables::{Page, Table};
use crate::text::{counted, printable};

const POSITIONS_LISTED: usize = 20;

/// Whether a statement holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Decision {
    /// It holds for piles of every size.
    Proved,
    /// It is false at some position.
    Refuted,
    /// Neither could be shown.
    Unknown,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
        })
    }
}

#[derive(Debug, Clone)]
pub(super) enum Outcome {
    Proved(Theorem),
    /// With what is true there.
    Refuted(Position, &'static str),
    Unknown(String, Option<Limit>),
}

/// A theorem, a counterexample, or the reason why there is neither.
#[derive(Debug, Clone)]
pub struct Verdict {
    game: Game,
    claim: Option<Claim>,
    outcome: Outcome,
    steps: u64,
}

impl Verdict {
    pub(super) fn new(game: &Game, claim: Option<&Claim>, outcome: Outcome, steps: u64) -> Self {
        Self { game: game.clone(), claim: claim.cloned(), outcome, steps }
    }

    /// The game that it is about.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Proved, refuted or unknown.
    pub fn status(&self) -> Decision {
        match self.outcome {
            Outcome::Proved(_) => Decision::Proved,
            Outcome::Refuted(..) => Decision::Refuted,
            Outcome::Unknown(..) => Decision::Unknown,
        }
    }

    /// What was proved, or else what was claimed.
    pub fn statement(&self) -> Option<String> {
        self.theorem()
            .map(|theorem| theorem.statement().to_owned())
            .or_else(|| self.claim.as_ref().map(Claim::to_string))
    }

    /// The theorem, if there is one.
    pub fn theorem(&self) -> Option<&Theorem> {
        if let Outcome::Proved(theorem) = &self.outcome { Some(theorem) } else { None }
    }

    /// A position at which the claim is false.
    pub fn counterexample(&self) -> Option<&Position> {
        if let Outcome::Refuted(position, _) = &self.outcome { Some(position) } else { None }
    }

    /// Why the verdict is unknown.
    pub fn reason(&self) -> Option<&str> {
        if let Outcome::Unknown(reason, _) = &self.outcome { Some(reason) } else { None }
    }

    /// What ran out, if more of it might have given an answer.
    pub fn limit_passed(&self) -> Option<Limit> {
        if let Outcome::Unknown(_, limit) = self.outcome { limit } else { None }
    }

    /// The steps of work that it took: the same on every machine.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// One row.
    pub fn table(&self) -> Table {
        Table::new()
            .with("status", [self.status().to_string()])
            .with("statement", [self.statement()])
            .with("counterexample", [self.counterexample().map(Position::to_string)])
            .with("reason", [self.reason()])
            .with("numeration", [self.theorem().map(|theorem| theorem.numeration().to_string())])
            .with("states", [self.theorem().map(Theorem::states)])
            .with("steps", [self.steps])
            .naming_game(&self.game)
    }

    /// As a person reads it.
    pub fn page(&self) -> Page {
        let page = Page::new().title(self.game.to_string());
        let claimed =
            self.claim.as_ref().map(|claim| format!("Claim: {}.\n", printable(&claim.to_string()))).unwrap_or_default();
        match &self.outcome {
            Outcome::Proved(theorem) => page.text(format!("Proved. {}", printable(theorem.statement()))).text(format!(
                "The proof shows that play ends, and checks an automaton with {} in {} against every move.",
                counted(theorem.states() as u64, "state"),
                theorem.numeration()
            )),
            Outcome::Refuted(position, truth) => page.text(format!("{claimed}Refuted at {position}, where {truth}.")),
            Outcome::Unknown(reason, _) => page.text(format!("{claimed}Unknown: {}.", printable(reason))),
        }
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            variant: &'a str,
            convention: Convention,
            status: Decision,
            statement: Option<String>,
            counterexample: Option<String>,
            reason: Option<&'a str>,
            claims: &'a [Claim],
            numeration: Option<String>,
            states: Option<usize>,
            first_lost: Option<Vec<String>>,
            steps: u64,
        }
        let theorem = self.theorem();
        let fields = Fields {
            variant: self.game.name(),
            convention: self.game.convention(),
            status: self.status(),
            statement: self.statement(),
            counterexample: self.counterexample().map(Position::to_string),
            reason: self.reason(),
            claims: theorem.map_or(self.claim.as_slice(), Theorem::claims),
            numeration: theorem.map(Theorem::numeration).as_ref().map(Numeration::to_string),
            states: theorem.map(Theorem::states),
            first_lost: theorem
                .map(|theorem| theorem.first_lost(POSITIONS_LISTED).iter().map(Position::to_string).collect()),
            steps: self.steps,
        };
        fields.serialize(serializer)
    }
}
