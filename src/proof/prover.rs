//! From a game, and perhaps a claim, to a verdict.

use std::sync::Arc;

use super::checker::tracks::VALUE;
use super::checker::{
    Automaton, Claim, Ending, Induction, Logic, MOST_COUPLED_PILES, Model, Numeration, Obstacle, Solved, Subject,
    Translated, coordinates,
};
use super::guess::{self, Bounds, Sample, find_rank};
use super::statement::{Finding, Worded};
use super::theorem::position_of;
use super::verdict::Outcome;
use super::workshop::Workshop;
use super::{Theorem, Verdict, built_in, twin};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::typed::lower;
use crate::rules::{Game, Source};
use crate::text::{counted, grouped};

/// How many small positions are compared with the game's own moves, for one pile and for several.
const TWIN_POSITIONS: [u32; 2] = [16, 81];
/// How far a claim that needs a theorem is first compared with a table.
const SIDE_OF_FIRST_TABLE: u64 = 128;

/// A request for a proof.
#[derive(Debug, Clone)]
pub struct Prover {
    game: Game,
    claim: Option<Claim>,
    pile_count: Option<usize>,
    steps: u64,
}

/// Ends the attempt early, with its outcome or with an error.
pub(super) enum Halt {
    Unknown(String, Option<Limit>),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Step<T> = std::result::Result<T, Halt>;

fn unknown<T>(reason: impl Into<String>) -> Step<T> {
    Err(Halt::Unknown(reason.into(), None))
}

impl Prover {
    /// The steps of work allowed unless [`steps`](Self::steps) says otherwise: a few seconds' worth.
    pub const USUAL_STEPS: u64 = 200_000_000;

    /// Finds a statement about this game, under its convention, and proves it.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), claim: None, pile_count: None, steps: Self::USUAL_STEPS }
    }

    /// Decides this claim instead.
    #[must_use]
    pub fn claim(self, claim: Claim) -> Self {
        Self { claim: Some(claim), ..self }
    }

    /// The number of piles, where they are coupled and the rules take any number.
    #[must_use]
    pub fn pile_count(self, count: usize) -> Self {
        Self { pile_count: Some(count), ..self }
    }

    /// The work after which the verdict is unknown. A step is about one transition of an automaton.
    #[must_use]
    pub fn steps(self, steps: u64) -> Self {
        Self { steps, ..self }
    }

    /// Fails for a claim that is no expression, or a number of piles that the game does not have.
    /// Rules that cannot be decided, and work that runs out, give an unknown verdict.
    pub fn run(&self, job: &Job) -> Result<Verdict> {
        let mut spent = 0;
        let outcome = match self.decide(job, &mut spent) {
            Ok(outcome) => outcome,
            Err(Halt::Unknown(reason, limit)) => Outcome::Unknown(reason, limit),
            Err(Halt::Error(error)) => return Err(error),
        };
        Ok(Verdict::new(&self.game, self.claim.as_ref(), outcome, spent))
    }

    fn piles(&self) -> Step<usize> {
        let game = &self.game;
        let count = match (self.pile_count, game.pile_count()) {
            (Some(_), _) if game.has_independent_piles() => {
                let message =
                    format!("the piles of {} are independent, so a proof needs no number of piles", game.title());
                return Err(Error::input(message).into());
            }
            _ if game.has_independent_piles() => 1,
            (Some(0), _) => return Err(Error::input("a position has at least one pile").into()),
            (Some(asked), Some(fixed)) if asked != fixed => {
                let fixed = counted(fixed as u64, "pile");
                return Err(Error::input(format!("{} has {fixed}, not {asked}", game.title())).into());
            }
            (asked, fixed) => asked.or(fixed).unwrap_or(game.usual_pile_count().min(MOST_COUPLED_PILES)),
        };
        if count > MOST_COUPLED_PILES {
            return unknown(format!("proofs cover up to {MOST_COUPLED_PILES} coupled piles, and here are {count}"));
        }
        Ok(count)
    }

    fn decide(&self, job: &Job, spent: &mut u64) -> Step<Outcome> {
        let piles = self.piles()?;
        let source = built_in::source_of(&self.game, piles).or_else(unknown)?;
        let rules = lower(&source, Some(piles))?.or_else(|outside| unknown(beyond_rules(&source, &outside)))?;
        if let Some(claim) = &self.claim {
            claim.admit(coordinates(&rules))?;
        }
        let mut attempt = Attempt { workshop: Workshop::new(&self.game, &rules, self.steps, job), source: &source };
        let outcome = attempt.outcome(self.claim.as_ref());
        *spent = attempt.workshop.spent;
        outcome
    }
}

fn beyond_rules(source: &Source, outside: &crate::rules::typed::Outside) -> String {
    let (place, text) = match source {
        Source::Script { name, text } => {
            (format!("{name}, line {}", outside.line), text.lines().nth(outside.line.saturating_sub(1)))
        }
        Source::Conditions { take, split } => ("line 1".into(), take.as_deref().xor(split.as_deref())),
    };
    let quote = text.map_or(String::new(), |text| format!(" ({})", crate::text::quoted(text.trim())));
    format!("{place}{quote} is outside what automata can decide: {}", outside.reason)
}

struct Attempt<'a> {
    workshop: Workshop<'a>,
    source: &'a Source,
}

impl Attempt<'_> {
    fn outcome(&mut self, claim: Option<&Claim>) -> Step<Outcome> {
        let (model, claimed) = self.translated(claim)?;
        let (numeration, count) = (model.numeration(), TWIN_POSITIONS[usize::from(model.arity() > 1)]);
        if let Some(position) = twin::disagreement(&model, self.workshop.game, count, self.workshop.job)? {
            return unknown(format!(
                "the automata and the game differ on the moves from {position}, which is a fault in nimlab"
            ));
        }
        let ending = self.work("showing that play ends", numeration, |logic| {
            find_rank(logic, &model)?.map_or(Ok(None), |rank| Ending::check(logic, model, rank))
        })?;
        let Some(game) = ending.map(Arc::new) else {
            return unknown(
                "play might never end: no weighted sum of the piles, nor any list of such sums, falls with every move",
            );
        };
        let Some((claim, claimed)) = claim.zip(claimed) else {
            let finding = self.found(&game)?;
            return self.proved(finding);
        };
        let convention = self.workshop.game.convention();
        if !claim.subject().suits(game.model(), convention) || claim.is_about_fresh_piles(game.model()) {
            return self.through_theorem(&game, claim, &claimed);
        }
        let check = |logic: &mut Logic| Solved::check(logic, &game, convention, claim.subject(), &claimed);
        match self.work("checking the claim", numeration, check)? {
            Induction::Holds(solved) => {
                self.proved(Finding { solved, claims: vec![Worded::of(claim.clone())], normal_values: None })
            }
            Induction::FailsAt(failing) => self.refuted(&game, &failing, claim, &claimed),
            Induction::DoesNotApply => unknown("the claim does not suit the game"),
        }
    }

    /// The rules and the claim in base 2, or else in the numeration that one of them needs.
    fn translated(&mut self, claim: Option<&Claim>) -> Step<(Model, Option<Automaton>)> {
        let (rules, mut numeration) = (self.workshop.rules, Numeration::BINARY);
        loop {
            let mut is_in_claim = false;
            let translated = self.workshop.translate(1, numeration, |logic| {
                let model = Model::new(logic, rules)?;
                is_in_claim = true;
                let claimed = claim.map(|claim| claim.automaton(logic, &model)).transpose()?;
                Ok((model, claimed))
            })?;
            let task = if is_in_claim { "the claim into an automaton" } else { "the rules into automata" };
            match translated {
                Err(Obstacle::Needs(other, _)) if numeration == Numeration::BINARY => numeration = other,
                translated => return self.cleared(&format!("turning {task}"), is_in_claim, translated),
            }
        }
    }

    fn cleared<T>(&self, task: &str, is_in_claim: bool, translated: Translated<T>) -> Step<T> {
        translated.or_else(|obstacle| match obstacle {
            Obstacle::Outside(outside) | Obstacle::Needs(_, outside) => unknown(match is_in_claim {
                true => format!("the claim is outside what automata can decide: {}", outside.reason),
                false => beyond_rules(self.source, &outside),
            }),
            Obstacle::Fault(fault) => unknown(fault),
            Obstacle::Error(shortage) => {
                let what = if shortage.limit_passed() == Some(Limit::Memory) { "memory" } else { "steps of work" };
                Err(Halt::Unknown(format!("{task} takes more {what} than allowed"), shortage.limit_passed()))
            }
        })
    }

    fn work<T>(&mut self, task: &str, numeration: Numeration, work: impl FnOnce(&mut Logic) -> Result<T>) -> Step<T> {
        let done = self.workshop.translate(1, numeration, |logic| Ok(work(logic)?))?;
        self.cleared(task, false, done)
    }

    fn found(&mut self, game: &Arc<Ending>) -> Step<Finding> {
        let finding = guess::find(&mut self.workshop, game)?;
        self.workshop.restore();
        finding.ok_or_else(|| {
            let needs = match (game.model().has_splits(), self.workshop.game.is_misere()) {
                (true, true) => {
                    "with splits, misère play is proved only where it follows the normal values as in Nim, and "
                }
                (true, false) => "with splits a proof needs all values, and ",
                _ => "",
            };
            let spent = grouped(self.workshop.spent);
            Halt::Unknown(
                format!("{needs}no period, formula or automaton guessed from tables passed the check in {spent} steps"),
                self.workshop.shortage,
            )
        })
    }

    fn proved(&mut self, finding: Finding) -> Step<Outcome> {
        let (game, source, numeration) = (self.workshop.game, self.source, finding.solved.model().numeration());
        self.workshop.restore();
        self.work("stating the theorem", numeration, |logic| Theorem::new(logic, game, source, finding))
            .map(Outcome::Proved)
    }

    /// The claim must be false at the lowest of `failing`.
    fn refuted(&mut self, game: &Ending, failing: &Automaton, claim: &Claim, claimed: &Automaton) -> Step<Outcome> {
        self.workshop.restore();
        let lowest =
            self.work("finding a counterexample", failing.numeration(), |logic| game.lowest(logic, failing))?;
        let point: Option<Vec<u64>> =
            lowest.and_then(|point| point.into_iter().map(|number| number.try_into().ok()).collect());
        let Some(point) = point else {
            return unknown("the claim is false, but first at a position too large to write in 64 bits");
        };
        Ok(refutation(game.model(), &point, claim, claimed))
    }

    /// For a claim that says too little to carry an induction: the lost piles of a game with splits,
    /// or the fresh piles of a game with states.
    fn through_theorem(&mut self, game: &Arc<Ending>, claim: &Claim, claimed: &Automaton) -> Step<Outcome> {
        let (model, is_misere) = (game.model(), self.workshop.game.is_misere());
        if !(is_misere && model.has_splits()) {
            let table = self.workshop.with_share(16, model.numeration(), |logic| {
                let bounds = Bounds::of(logic, model)?;
                Sample::values(logic, game, is_misere, &bounds, SIDE_OF_FIRST_TABLE)
            })?;
            let is_false_at = |(point, value): &(guess::Point, u64)| {
                let holds = claimed.contains(|track| if track == VALUE { *value } else { point[track] });
                let is_covered = !claim.is_about_fresh_piles(model) || point[1] == 0;
                is_covered && holds != (claim.subject() == Subject::Values || *value == 0)
            };
            if let Some((point, _)) = table.iter().flat_map(Sample::rows).find(is_false_at) {
                return Ok(refutation(model, &point, claim, claimed));
            }
        }
        let mut finding = self.found(game)?;
        let truth = &finding.solved;
        let exceptions =
            self.workshop.translate(1, truth.model().numeration(), |logic| claim.exceptions(logic, truth))?;
        match self.cleared("checking the claim", true, exceptions)? {
            None => unknown("only the lost piles could be proved, and the claim is about values"),
            Some(exceptions) if exceptions.is_empty() => {
                finding.claims.retain(|guess| guess.claim.subject() != claim.subject());
                finding.claims.insert(0, Worded::of(claim.clone()));
                self.proved(finding)
            }
            Some(exceptions) => self.refuted(truth.game(), &exceptions, claim, claimed),
        }
    }
}

fn refutation(model: &Model, point: &[u64], claim: &Claim, claimed: &Automaton) -> Outcome {
    let truth = match claim.subject() {
        Subject::Lost if claimed.contains(|track| point[track]) => "the player to move wins",
        Subject::Lost => "the player to move loses",
        _ => "the value is another",
    };
    Outcome::Refuted(position_of(model, point), truth)
}
