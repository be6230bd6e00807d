//! A proof as a file, and checking it again. Checking makes no guess: the file brings the rank and the automaton.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::checker::{
    Claim, Ending, Induction, Logic, MOST_COUPLED_PILES, Measure, Model, Numeration, Obstacle, Solved, Subject,
    Translated,
};
use super::statement::{Finding, Worded};
use super::verdict::Outcome;
use super::{Prover, Theorem, Verdict, built_in};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::typed::lower;
use crate::rules::{Convention, Game, Source};
use crate::store::{self, Draft, Format};
use crate::text::quoted;

const FORMAT: Format = Format { name: "nimlab-certificate", version: 1 };
const MOST_BYTES: u64 = 8 << 20;
const MOST_MEASURES: usize = 16;
const MOST_CLAIMS: usize = 8;

/// The rules of a game, a statement, and the automaton and rank that prove it. Nothing in it is
/// believed until it is [checked](Self::check).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Certificate(Contents);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: String,
    version: u64,
    /// The built-in game whose rules these are.
    variant: Option<String>,
    rules: Source,
    convention: Convention,
    piles: usize,
    statement: String,
    claims: Vec<Claim>,
    rank: Vec<Measure>,
    subject: Subject,
    numeration: Numeration,
    accepting: Vec<bool>,
    transitions: Vec<Vec<u32>>,
}

impl Certificate {
    /// The steps of work that a check is usually allowed: enough for all that [`Prover::USUAL_STEPS`] can prove.
    pub const USUAL_STEPS: u64 = 2 * Prover::USUAL_STEPS;

    pub(super) fn new(game: &Game, source: &Source, solved: &Solved, claims: &[Claim]) -> Self {
        let (model, automaton) = (solved.model(), solved.automaton());
        let states = 0..automaton.states() as u32;
        Self(Contents {
            format: FORMAT.name.into(),
            version: FORMAT.version,
            variant: game.source().is_none().then(|| game.name().into()),
            rules: source.clone(),
            convention: solved.convention(),
            piles: if model.is_coupled() { model.arity() } else { 1 },
            statement: plain_statement(solved.subject(), claims),
            claims: claims.to_vec(),
            rank: solved.game().rank().to_vec(),
            subject: solved.subject(),
            numeration: model.numeration(),
            accepting: states.clone().map(|state| automaton.accepts_in(state)).collect(),
            transitions: states.map(|state| automaton.row(state).to_vec()).collect(),
        })
    }

    /// Reads a file of at most 8 MiB.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_json(&store::read(path, MOST_BYTES)?).map_err(|error| error.at(store::shown(path)))
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        #[derive(Serialize, Deserialize)]
        struct Heading {
            format: Option<String>,
            version: Option<u64>,
        }
        admit_size(bytes.len())?;
        let text = crate::notation::decode(bytes)?;
        let malformed = |error: serde_json::Error| {
            Error::input(format!("it is no certificate: {}", crate::text::shortened(&error.to_string(), 300)))
        };
        let heading: Heading = serde_json::from_str(&text).map_err(malformed)?;
        FORMAT.version_of(&serde_json::to_value(heading).map_err(malformed)?)?;
        let contents: Contents = serde_json::from_str(&text).map_err(malformed)?;
        let is_known = |numeration| !matches!(numeration, Numeration::Base(base) if !Numeration::BASES.contains(&base));
        let faults = [
            (!is_known(contents.numeration), "its base is not from 2 to 10".into()),
            (
                !(1..=MOST_COUPLED_PILES).contains(&contents.piles),
                format!("its piles do not number 1 to {MOST_COUPLED_PILES}"),
            ),
            (contents.rank.len() > MOST_MEASURES, format!("its rank has more than {MOST_MEASURES} measures")),
            (contents.claims.len() > MOST_CLAIMS, format!("it has more than {MOST_CLAIMS} claims")),
        ];
        faults
            .into_iter()
            .find(|fault| fault.0)
            .map_or(Ok(Self(contents)), |(_, fault): (_, String)| Err(Error::input(fault)))
    }

    /// JSON with a line for each field.
    pub fn to_json(&self) -> Result<String> {
        let document = serde_json::to_value(self).map_err(|error| Error::failure(error.to_string()))?;
        let fields = document.as_object().into_iter().flatten().map(|(name, value)| format!("  \"{name}\": {value}"));
        let text = format!("{{\n{}\n}}\n", fields.collect::<Vec<_>>().join(",\n"));
        admit_size(text.len()).map(|()| text)
    }

    /// Replaces the file whole, or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_in(Draft::new(path.as_ref())?)
    }

    /// Like [`save`](Self::save), for a path that was tried before the work.
    pub fn save_in(&self, mut draft: Draft) -> Result<()> {
        draft.write_all(self.to_json()?.as_bytes())?;
        draft.commit()
    }

    /// Decides the statement again from the rules, within `steps` of work. The verdict is always proved:
    /// a certificate that does not hold is an error.
    pub fn check(&self, steps: u64, job: &Job) -> Result<Verdict> {
        let contents = &self.0;
        let game = self.game()?.with_convention(contents.convention);
        let mut logic = Logic::new(contents.numeration, steps, job);
        let solved = self.solved(&mut logic).map_err(|obstacle| match obstacle {
            Obstacle::Error(error) => error,
            Obstacle::Fault(fault) => invalid(&fault),
            Obstacle::Outside(outside) | Obstacle::Needs(_, outside) => invalid(&outside.to_string()),
        })?;
        let finding =
            Finding { solved, claims: contents.claims.iter().cloned().map(Worded::of).collect(), normal_values: None };
        let theorem = Theorem::new(&mut logic, &game, &contents.rules, finding)?;
        Ok(Verdict::new(&game, None, Outcome::Proved(theorem), logic.spent()))
    }

    fn game(&self) -> Result<Game> {
        let Some(name) = &self.0.variant else { return self.0.rules.game() };
        let game: Game = name.parse()?;
        let piles = game.pile_count().unwrap_or(self.0.piles);
        if built_in::source_of(&game, piles).as_ref() != Ok(&self.0.rules) {
            return Err(invalid(&format!("its rules are not those of {}", quoted(name))));
        }
        Ok(game)
    }

    fn solved(&self, logic: &mut Logic) -> Translated<Solved> {
        let Contents { rules, convention, piles, statement, claims, rank, subject, accepting, transitions, .. } =
            &self.0;
        let fault = |what: &str| Obstacle::Fault(what.into());
        if *statement != plain_statement(*subject, claims) {
            return Err(fault("its statement is not what its claims say"));
        }
        let model = Model::new(logic, &lower(rules, Some(*piles))?.map_err(Obstacle::Outside)?)?;
        if *piles != if model.is_coupled() { model.arity() } else { 1 } {
            return Err(fault("its rules are for another number of piles"));
        }
        let automaton = logic.adopt(&subject.tracks(&model), transitions, accepting)?;
        let automaton = automaton.ok_or_else(|| fault("its transitions are no automaton for these piles"))?;
        let game =
            Ending::check(logic, model, rank.clone())?.ok_or_else(|| fault("some move does not lower its rank"))?;
        let solved = match Solved::check(logic, &Arc::new(game), *convention, *subject, &automaton)? {
            Induction::Holds(solved) => solved,
            Induction::FailsAt(_) => return Err(fault("its automaton does not follow from its rules")),
            Induction::DoesNotApply => return Err(fault("its subject does not suit its rules and convention")),
        };
        for claim in claims {
            if !claim.exceptions(logic, &solved)?.is_some_and(|exceptions| exceptions.is_empty()) {
                let claim = quoted(&claim.to_string());
                return Err(fault(&format!("its automaton does not bear out the claim {claim}")));
            }
        }
        Ok(solved)
    }
}

fn invalid(why: &str) -> Error {
    Error::input(format!("the certificate does not hold: {why}"))
}

fn admit_size(bytes: usize) -> Result<()> {
    if bytes as u64 <= MOST_BYTES {
        return Ok(());
    }
    Err(Error::past(Limit::Input, MOST_BYTES, "a certificate has at most {} bytes"))
}

/// Only what is checked may be said, so a certificate has no free text.
fn plain_statement(subject: Subject, claims: &[Claim]) -> String {
    let automaton = match subject {
        Subject::Lost => "the automaton accepts the lost positions",
        Subject::Values => "the automaton gives the values",
        Subject::Tame => "the automaton gives the normal values, and the game is tame",
    };
    claims.iter().map(Claim::to_string).chain([automaton.into()]).collect::<Vec<_>>().join("; ")
}
