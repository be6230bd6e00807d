//! The pattern of the misère values of single heaps.
//!
//! What is proved first is a period P of something finer, the normal values or the quotient's elements,
//! and the misère values v may repeat sooner and more often than that. A shorter period is proved too, and
//! not merely observed. Let v(n + P) = v(n) + S for all n ≥ N, and let v(n + p) = v(n) + s be checked for
//! the P heaps from N on. Adding P to n adds S to both sides, so it holds for all n ≥ N. The heaps below N
//! are finitely many, and are compared one by one. [`Proof::least`] makes just these checks.

use super::GenusTable;
use super::table::Source;
use crate::error::Result;
use crate::job::{Budget, Job};
use crate::pattern::{Pattern, Proof};
use crate::rules::Game;

/// What the search for one game may spend: a survey has hundreds of them.
const STEPS: u64 = 10_000_000;

/// Computes no heap beyond `last`.
pub(crate) fn pattern(game: &Game, last: u64, job: &Job) -> Result<Pattern> {
    Ok(GenusTable::within(game, last, last, Budget::of_steps(STEPS, job))?.pattern())
}

impl GenusTable {
    /// The pattern of the misère values, and how sure it is.
    pub fn pattern(&self) -> Pattern {
        let value = |heap| self.misere_value(heap);
        match self.proved_period() {
            Some((proof, checked_to)) => Pattern::proved(proof.least(value), checked_to),
            None => Pattern::conjectured(&(0..=*self.heaps().end()).map(value).collect::<Vec<_>>()),
        }
    }

    /// The proof of some period of the misère values, and the last heap computed for it.
    pub(super) fn proved_period(&self) -> Option<(Proof, u64)> {
        Some(match &self.source {
            Source::ClosedForm(form) => (Proof::of_closed_form(*form).of_tame_values(), self.searched_to()),
            Source::Subtraction(normal) => (normal.proof()?.of_tame_values(), normal.table().len() - 1),
            Source::WholeQuotient(whole, _) => (whole.proof().of_whole_quotient(), whole.heaps_computed() - 1),
            Source::Searched(_) => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Convention;
    use crate::pattern::{Certainty, Period};

    fn is_proved(pattern: &Pattern) -> bool {
        matches!(pattern.certainty(), Certainty::Proved(_))
    }

    fn found(name: &str, last: u64) -> Pattern {
        pattern(&name.parse::<Game>().unwrap().with_convention(Convention::Misere), last, &Job::new()).unwrap()
    }

    #[test]
    fn a_table_shorter_than_its_proof_still_has_the_pattern() {
        for (name, last) in
            ["0.123", "subtract:2,3", "lasker"].into_iter().flat_map(|name| (0..15).map(move |last| (name, last)))
        {
            let short = GenusTable::compute(&name.parse().unwrap(), 0..=last, &Job::new()).unwrap().pattern();
            assert!(!is_proved(&short) || short.period() == found(name, 100).period(), "{name} to {last}");
        }
    }

    #[test]
    fn proved_patterns_hold_in_a_searched_table_and_start_no_earlier() {
        for name in ["nim", "lasker", "zero-move", "subtract:2,3,7", "allbut:1,4", "0.123", "0.75", "0.35"] {
            let (pattern, game) = (found(name, 60), name.parse::<Game>().unwrap());
            let budget = Budget::of_steps(u64::MAX, &Job::new());
            let table = GenusTable::by_search(&game, 45, budget).unwrap();
            if name == "0.35" {
                // Its first values pass the Guy–Smith test and then change.
                assert!(!is_proved(&pattern));
                continue;
            }
            let Period { preperiod, period, saltus } = pattern.period().expect(name);
            let holds = |n: u64| table.misere_value(n + period) == table.misere_value(n) + saltus;
            assert!(is_proved(&pattern), "{name}");
            assert!((preperiod..=45 - period).all(holds) && (preperiod == 0 || !holds(preperiod - 1)), "{name}");
        }
    }
}
