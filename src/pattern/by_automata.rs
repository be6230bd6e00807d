//! Puts a conjecture to the prover.

use super::{Pattern, Period, Sequence, Shape};
use crate::error::Result;
use crate::job::Job;
use crate::proof::{Claim, Effort, Prover};
use crate::rules::{Structure, SubtractionSet};

/// Automata grow with the values that a claim lists. A short claim is likely to be decided, and so is
/// worth some work, the more so for own rules, which have no other theorem. A long one is not tried.
const SHORT_CLAIM: u64 = 32;
const SHORT_CLAIM_ON_OWN_RULES: u64 = 256;
const LONGEST_CLAIM: u64 = 100_000;

/// The conjecture `pattern` about `sequence`: proved, refuted, or as it was.
pub(super) fn decided(sequence: &Sequence, pattern: Pattern, is_hurried: bool, job: &Job) -> Result<Pattern> {
    let (claim, listed) = match &pattern.shape {
        &Shape::Period(Period { preperiod, period, saltus })
            if preperiod + period <= LONGEST_CLAIM && !awaits_a_longer_table(sequence.table().structure(), saltus) =>
        {
            (Claim::period(&sequence.first_values(preperiod + period), preperiod, saltus), preperiod + period)
        }
        Shape::Formula(formula) if let Some((is_value, lua)) = formula.lua() => {
            (if is_value { Claim::value(lua) } else { Claim::losing(lua) }, 0)
        }
        _ => return Ok(pattern),
    };
    let game = sequence.table().game();
    let short = if game.source().is_some() { SHORT_CLAIM_ON_OWN_RULES } else { SHORT_CLAIM };
    let effort = if is_hurried || listed > short { Effort::Glance } else { Effort::Brief };
    let Some(verdict) = effort.verdict(Prover::new(game).claim(claim), job)? else { return Ok(pattern) };
    Ok(match (verdict.theorem(), verdict.counterexample().map(|position| position.piles())) {
        (Some(theorem), _) => pattern.proved_as(theorem),
        // A pattern speaks of fresh piles only.
        (_, Some(&[pile])) if pile.state == 0 => pattern.refuted_at(pile.size),
        _ => pattern,
    })
}

/// Whether a theorem on tables decides such a period, and the table has only been cut too short for it.
fn awaits_a_longer_table(structure: &Structure, saltus: u64) -> bool {
    match structure {
        Structure::Code(code) => code.cycle().is_empty() && saltus == 0,
        Structure::Subtraction(set) => !matches!(set, SubtractionSet::Endless(_)),
        _ => false,
    }
}
