//! The search for a statement. Nothing here is trusted: a wrong guess only fails the check.

mod conditions;
mod learner;
mod piles;
mod rank;
mod sample;
mod wording;

use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) use rank::find_rank;
pub(super) use sample::{Bounds, Point, Sample};

use super::checker::{Automaton, Claim, Ending, Induction, Logic, Numeration, Obstacle, Solved, Subject};
use super::statement::{Finding, Worded};
use super::workshop::Workshop;
use crate::error::Result;
use crate::rules::Convention;

const NUMERATIONS: [Numeration; 4] =
    [Numeration::BINARY, Numeration::Zeckendorf, Numeration::Base(3), Numeration::Pell];
/// Tables grow through these sides, each just past a place of some numeration.
const SIDES: [u64; 13] = [4, 8, 16, 34, 89, 144, 256, 610, 1024, 1597, 4181, 17711, 65536];
const TABLE_SIZES: RangeInclusive<u64> = 64..=3_000_000;
/// Values of coupled piles are seldom regular, and are looked for in small tables only.
const LARGEST_TABLE_OF_COUPLED_VALUES: u64 = 10_000;
const LARGEST_TABLE_FOR_CONDITIONS: usize = 40_000;
const SIDE_FOR_FORMULAS: u64 = 610;
const STEPS_OF_THE_FORMULA_FINDER: usize = 2_000_000;
/// A new guess is checked on this share of the steps. A wrong one may cost far more than a right one.
const FIRST_CHECK_SHARE: u64 = 100;
const GUESSERS: usize = 4;

/// All lists of this length with entries in the range.
pub(super) fn tuples(range: RangeInclusive<i64>, length: usize) -> Vec<Vec<i64>> {
    (0..length).fold(vec![Vec::new()], |shorter, _| {
        shorter.iter().flat_map(|tuple| range.clone().map(move |entry| [&tuple[..], &[entry]].concat())).collect()
    })
}

/// The most that can be proved of a game: its lost positions first, since they are the easier, and then its values.
pub(super) fn find(workshop: &mut Workshop, game: &Arc<Ending>) -> Result<Option<Finding>> {
    let (model, convention) = (game.model(), workshop.game.convention());
    let mut lost = None;
    if !model.has_splits() {
        lost = Search::new(workshop, game, convention, Subject::Lost).run()?;
        if lost.is_none() {
            return Ok(None);
        }
        workshop.keep_share(if model.is_coupled() { 32 } else { 4 });
    }
    let game = lost.as_ref().map_or(game, |lost| lost.solved.game());
    let mut more = None;
    if Subject::Tame.suits(game.model(), convention)
        && let Some(normal) = Search::new(workshop, game, Convention::Normal, Subject::Values).run()?
    {
        let check =
            |logic: &mut Logic| Solved::check(logic, game, convention, Subject::Tame, normal.solved.automaton());
        if let Some(Induction::Holds(solved)) = workshop.with_share(1, game.model().numeration(), check)? {
            let normal_values = normal.claims.into_iter().next().map(|guess| guess.words);
            more = Some(Finding { solved, claims: Vec::new(), normal_values });
        }
    }
    if more.is_none() && Subject::Values.suits(game.model(), convention) {
        more = Search::new(workshop, game, convention, Subject::Values).run()?;
    }
    Ok(match (lost, more) {
        (Some(lost), Some(more)) => Some(Finding { claims: [lost.claims, more.claims].concat(), ..more }),
        (lost, more) => lost.or(more),
    })
}

/// Guesses from ever larger tables, until one is proved or the steps are spent.
struct Search<'a, 'w> {
    workshop: &'a mut Workshop<'w>,
    game: &'a Arc<Ending>,
    convention: Convention,
    subject: Subject,
    claims_tried: Vec<Claim>,
    automata_tried: Vec<Automaton>,
    /// Those whose first check ran out of steps. They get more if the next table bears them out.
    deferred: Vec<Candidate>,
}

struct Candidate {
    game: Arc<Ending>,
    automaton: Automaton,
    /// None if it was learned.
    guess: Option<Worded>,
}

impl<'a, 'w> Search<'a, 'w> {
    fn new(workshop: &'a mut Workshop<'w>, game: &'a Arc<Ending>, convention: Convention, subject: Subject) -> Self {
        let (claims_tried, automata_tried, deferred) = Default::default();
        Self { workshop, game, convention, subject, claims_tried, automata_tried, deferred }
    }

    fn run(mut self) -> Result<Option<Finding>> {
        let model = self.game.model();
        // Values keep to the numeration of the rules, or of the lost positions where those were found.
        let others =
            NUMERATIONS.into_iter().filter(|&other| self.subject == Subject::Lost && other != model.numeration());
        let numerations: Vec<_> = [model.numeration()].into_iter().chain(others).collect();
        let is_for_coupled_values = model.is_coupled() && self.subject == Subject::Values;
        let largest = if is_for_coupled_values { LARGEST_TABLE_OF_COUPLED_VALUES } else { *TABLE_SIZES.end() };
        let Some(bounds) = self.workshop.with_share(4, model.numeration(), |logic| Bounds::of(logic, model))? else {
            return Ok(None);
        };
        let mut latest = None;
        let is_telling = |&side: &u64| side.max(bounds.size(side)) >= *TABLE_SIZES.start();
        for side in SIDES.into_iter().filter(is_telling).take_while(|&side| bounds.size(side) <= largest) {
            let Some(sample) = self.sample(&bounds, side)? else { break };
            let sample = &*latest.insert(sample);
            if let Some(found) = self.resume(sample)? {
                return Ok(Some(found));
            }
            if let Some(found) = self.by_claims(sample, &numerations)? {
                return Ok(Some(found));
            }
            for &numeration in &numerations {
                if let Some(found) = self.by_learning(sample, numeration)? {
                    return Ok(Some(found));
                }
            }
        }
        latest.map_or(Ok(None), |sample| self.resume(&sample))
    }

    fn sample(&mut self, bounds: &Bounds, side: u64) -> Result<Option<Sample>> {
        let (rules, job, game) = (self.workshop.game, self.workshop.job, self.game);
        let (is_misere, is_for_losses) = (self.convention == Convention::Misere, self.subject == Subject::Lost);
        self.workshop.with_share(2, game.model().numeration(), |logic| {
            if is_for_losses {
                return Sample::lost(logic, game, is_misere, bounds, side);
            }
            if is_misere || rules.source().is_some() || game.model().arity() > 1 || game.model().is_coupled() {
                return Sample::values(logic, game, is_misere, bounds, side);
            }
            Sample::of_built_in_game(logic, rules, side, job)
        })
    }

    /// The guesses that a table suggests, the cheapest first. There are [`GUESSERS`] of them.
    fn guess(&mut self, sample: &Sample, index: usize, use_finder: bool) -> Result<Option<Worded>> {
        let (model, wants_values) = (self.game.model(), self.subject == Subject::Values);
        let guess = |logic: &mut Logic| match (index, model.is_coupled(), wants_values) {
            (0, false, true) => Ok(piles::periodic_values(&sample.fresh_piles())),
            (0, false, false) => Ok(piles::periodic_losses(&sample.fresh_piles())),
            (1, _, true) if model.arity() > 1 => Ok(conditions::value_formula(sample, model.names())),
            (1, _, false) if sample.len() <= LARGEST_TABLE_FOR_CONDITIONS => {
                conditions::losing_condition(logic, sample, model.names())
            }
            (2, false, false) => Ok(piles::losses_at_powers(&sample.fresh_piles())),
            (3, false, _) if use_finder => {
                logic.spend(STEPS_OF_THE_FORMULA_FINDER)?;
                Ok(piles::formula(&sample.fresh_piles(), wants_values))
            }
            // With splits the lost piles were not sought, but they may have words where the values have none.
            (GUESSERS, false, true) if model.has_splits() => {
                Ok(piles::periodic_losses(&sample.outcomes().fresh_piles()))
            }
            _ => Ok(None),
        };
        Ok(self.workshop.with_share(4, model.numeration(), guess)?.flatten())
    }

    fn by_claims(&mut self, sample: &Sample, numerations: &[Numeration]) -> Result<Option<Finding>> {
        for index in 0..GUESSERS {
            let Some(guess) = self.guess(sample, index, sample.side == SIDE_FOR_FORMULAS)? else { continue };
            if guess.claim.is_about_fresh_piles(self.game.model()) || self.claims_tried.contains(&guess.claim) {
                continue;
            }
            self.claims_tried.push(guess.claim.clone());
            for &numeration in numerations {
                let Some(game) = self.workshop.in_numeration(self.game, numeration)? else { continue };
                let claimed =
                    self.workshop.translate(4, numeration, |logic| guess.claim.automaton(logic, game.model()))?;
                if matches!(claimed, Err(Obstacle::Needs(..))) {
                    continue;
                }
                if let Ok(automaton) = claimed
                    && let Some(found) = self.propose(Candidate { game, automaton, guess: Some(guess) }, sample)?
                {
                    return Ok(Some(found));
                }
                break;
            }
        }
        Ok(None)
    }

    fn by_learning(&mut self, sample: &Sample, numeration: Numeration) -> Result<Option<Finding>> {
        let tracks = self.subject.tracks(self.game.model());
        let learn = |logic: &mut Logic| learner::learn(logic, sample, self.subject, &tracks);
        let Some(automaton) = self.workshop.with_share(8, numeration, learn)?.flatten() else { return Ok(None) };
        if self.automata_tried.contains(&automaton) || !self.fits(&automaton, sample)? {
            return Ok(None);
        }
        let Some(game) = self.workshop.in_numeration(self.game, numeration)? else { return Ok(None) };
        self.propose(Candidate { game, automaton, guess: None }, sample)
    }

    fn fits(&mut self, automaton: &Automaton, sample: &Sample) -> Result<bool> {
        let fits = |logic: &mut Logic| sample.is_matched_by(logic, automaton, &self.subject.tracks(self.game.model()));
        Ok(self.workshop.with_share(2, automaton.numeration(), fits)? != Some(false))
    }

    fn propose(&mut self, candidate: Candidate, sample: &Sample) -> Result<Option<Finding>> {
        self.automata_tried.push(candidate.automaton.clone());
        self.check(candidate, sample, FIRST_CHECK_SHARE)
    }

    fn resume(&mut self, sample: &Sample) -> Result<Option<Finding>> {
        for candidate in std::mem::take(&mut self.deferred) {
            let share = if candidate.guess.is_some() { 1 } else { 2 };
            if self.fits(&candidate.automaton, sample)?
                && let Some(found) = self.check(candidate, sample, share)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn check(&mut self, candidate: Candidate, sample: &Sample, share: u64) -> Result<Option<Finding>> {
        let Candidate { game, automaton, guess } = &candidate;
        let check = |logic: &mut Logic| Solved::check(logic, game, self.convention, self.subject, automaton);
        match (self.workshop.with_share(share, automaton.numeration(), check)?, guess) {
            (Some(Induction::Holds(solved)), None) => return self.described(solved, sample).map(Some),
            (Some(Induction::Holds(solved)), Some(guess)) => {
                return Ok(Some(Finding { solved, claims: vec![guess.clone()], normal_values: None }));
            }
            (None, _) if share == FIRST_CHECK_SHARE => self.deferred.push(candidate),
            _ => {}
        }
        Ok(None)
    }

    /// Looks for words for a learned automaton.
    fn described(&mut self, solved: Solved, sample: &Sample) -> Result<Finding> {
        let mut claims = Vec::new();
        for index in 0..=GUESSERS {
            let Some(guess) = self.guess(sample, index, true)? else { continue };
            let compare = |logic: &mut Logic| guess.claim.exceptions(logic, &solved);
            let exceptions = self.workshop.translate(8, solved.model().numeration(), compare)?;
            if matches!(exceptions, Ok(Some(exceptions)) if exceptions.is_empty()) {
                claims.push(guess);
                break;
            }
        }
        Ok(Finding { solved, claims, normal_values: None })
    }
}
