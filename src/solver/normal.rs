//! The choice of method for independent piles in normal play.

use std::sync::Arc;

use super::nim_sum::{BY_TABLE, NimSum, PileValues};
use super::periodic::PeriodicValues;
use super::{Evidence, Method, Reach, Request};
use crate::error::{Error, Limit, Result};
use crate::grundy::{ClosedForm, GrundyTable, ValuesFromMoves};
use crate::pattern::{PatternSearch, Sequence};
use crate::rules::{Convention, Pile, PileRules, Structure};
use crate::text::grouped;

/// A table that falls short is left in `short_table`.
pub(super) fn prepare(request: Request<'_>, short_table: &mut Option<Sequence>) -> Result<Arc<dyn Method>> {
    Ok(match ClosedForm::of(request.game) {
        Some(form) => Arc::new(NimSum(Box::new(form))),
        None => Arc::new(NimSum(computed_values(request, short_table)?)),
    })
}

/// The proved normal-play values of the piles in reach, whatever the game's convention.
pub(super) fn values(request: Request<'_>) -> Result<Box<dyn PileValues>> {
    match ClosedForm::of(request.game) {
        Some(form) => Ok(Box::new(form)),
        None => computed_values(request, &mut None),
    }
}

fn computed_values(request: Request<'_>, short_table: &mut Option<Sequence>) -> Result<Box<dyn PileValues>> {
    if let Some(rules) = request.game.pile_rules().filter(|rules| matches!(rules.structure(), Structure::Unknown)) {
        return Ok(Box::new(values_from_moves(request, rules)?));
    }
    let (sequence, largest) = (sequence(request)?, request.reach.largest());
    if PeriodicValues::serves(&sequence) {
        return Ok(Box::new(PeriodicValues::new(sequence)));
    }
    let table = sequence.table();
    if table.len() > largest {
        return Ok(Box::new(sequence.into_table()));
    }
    let (title, last) = (request.game.title(), table.len() - 1);
    let message =
        format!("pile `{largest}` is too large: {title} has no proved period in heaps 0 to {}", grouped(last));
    *short_table = Some(sequence);
    Err(Error::over(Limit::PileSize, last, message))
}

/// Normal-play values, as far towards the largest pile as they go.
pub(super) fn sequence(request: Request<'_>) -> Result<Sequence> {
    let game = request.game.clone().with_convention(Convention::Normal);
    PatternSearch::new(&game).up_to(request.last_heap).towards(request.reach.largest(), request.job)
}

/// Piles may have states here, so a table of fresh piles is not enough. Such rules set their own limits.
fn values_from_moves(request: Request<'_>, rules: &dyn PileRules) -> Result<ValuesFromMoves> {
    let mut values = ValuesFromMoves::default();
    if let Reach::PlayWithin { largest, .. } = request.reach {
        rules.admit_heaps(largest, request.job)?;
    }
    request.reach.piles().try_for_each(|pile| values.compute(rules, pile, request.job).map(drop))?;
    Ok(values)
}

impl PileValues for GrundyTable {
    fn origin(&self) -> (&'static str, Evidence) {
        BY_TABLE
    }

    fn knows(&self, pile: Pile) -> bool {
        pile.size < self.len()
    }

    #[inline]
    fn value(&self, pile: Pile) -> u64 {
        self.get(pile.size).expect("the table covers the reach")
    }
}

impl PileValues for ValuesFromMoves {
    fn origin(&self) -> (&'static str, Evidence) {
        BY_TABLE
    }

    fn knows(&self, pile: Pile) -> bool {
        pile == Pile::EMPTY || self.get(pile).is_some()
    }

    fn value(&self, pile: Pile) -> u64 {
        // A pile that a move has emptied was not among the move's parts, so it may not have been computed.
        self.get(pile).or((pile == Pile::EMPTY).then_some(0)).expect("every pile in reach was computed")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::brute_force::assert_solves_like_search;
    use crate::{ErrorKind, Job, Position};

    #[test]
    fn tables_and_periods_agree_with_search() {
        for name in ["kayles", "grundy", "0.3F", "4.0", "0.51", "0.1[37]", "subtract:1,3", "subtract:squares"] {
            assert_solves_like_search(&name.parse().unwrap(), 2, 11);
        }
    }

    #[test]
    fn a_pile_past_the_last_heap_needs_a_proof() {
        let positions = [Position::new([123_456])];
        let prepare = |name: &str, last_heap| {
            let (game, reach) = (&name.parse().unwrap(), Reach::Answer(&positions));
            super::prepare(Request { game, reach, last_heap: Some(last_heap), job: &Job::new() }, &mut None).map(drop)
        };
        assert!(prepare("kayles", 200).is_ok());
        for refusal in [prepare("kayles", 150), prepare("grundy", 200)].map(Result::unwrap_err) {
            assert_eq!(refusal.kind(), ErrorKind::Limit);
            assert!(refusal.to_string().contains("123456"), "{refusal}");
        }
    }
}
