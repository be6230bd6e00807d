//! The choice of method for independent piles in misère play.

mod quotient;
mod search;
mod tame;

use std::sync::Arc;

use self::quotient::ByQuotient;
use self::search::Searched;
use self::tame::TameRule;
use super::{Method, Reach, Request, normal};
use crate::error::{ErrorKind, Result};
use crate::grundy::ClosedForm;
use crate::job::{Budget, within_limits};
use crate::misere::{TamePiles, independent_piles, is_nim_in_disguise};
use crate::pattern::GuySmith;
use crate::rules::PileRules;

/// Enough for most quotients that are finite. Many are not, and must not hold up the search.
const QUICK_STEPS: u64 = 3_000_000;
/// What any other try may spend: a second or two.
const STEPS: u64 = 25_000_000;
/// How many times as much they may spend where the user has given a last heap.
const PERSISTENCE: u64 = 20;

/// Past this, a whole quotient is likely to be quicker than a table of every pile.
const LARGEST_BEFORE_PERIOD: u64 = 500;

/// Budgets count steps and not time, so the choice is the same on every machine.
pub(super) fn prepare(request: Request<'_>) -> Result<Arc<dyn Method>> {
    let Request { game, reach, last_heap, job } = request;
    if let Some(form) = ClosedForm::of(game) {
        return Ok(Arc::new(TameRule(Box::new(form))));
    }
    if is_nim_in_disguise(game) {
        return Ok(Arc::new(TameRule(normal::values(request)?)));
    }
    let rules = independent_piles(game)?;
    let steps = if last_heap.is_some() { PERSISTENCE * STEPS } else { STEPS };
    let budget = |steps| Budget::of_steps(steps, job);
    let wants_period = reach.largest() > LARGEST_BEFORE_PERIOD && GuySmith::of(&rules.structure()).is_some();
    if !wants_period && let Some(Some(tame)) = within_limits(tame_piles(rules, reach, &mut budget(steps)))? {
        return Ok(Arc::new(TameRule(Box::new(tame))));
    }
    let by_quotient = |steps| within_limits(ByQuotient::prepare(rules, reach, budget(steps)));
    if let Some(method) = by_quotient(QUICK_STEPS)? {
        return Ok(Arc::new(method));
    }
    let refusal = match Searched::prepare(game, reach, &mut budget(steps)) {
        Err(error) if error.kind() == ErrorKind::Limit => error,
        searched => return Ok(Arc::new(searched?)),
    };
    if let Some(method) = by_quotient(steps)? {
        return Ok(Arc::new(method));
    }
    let beyond = format!("{game}: piles up to `{}` are beyond reach", reach.largest());
    Err(refusal
        .at(format!("{beyond}: no quotient was found for them, and a search stopped"))
        .advise("try fewer or smaller piles"))
}

/// Whether misère Nim's rule holds, on their normal values, for the piles in reach and all that they lead to.
pub(super) fn is_tame(request: Request<'_>) -> Result<bool> {
    if is_nim_in_disguise(request.game) {
        return Ok(true);
    }
    let (rules, mut budget) = (independent_piles(request.game)?, Budget::of_steps(STEPS, request.job));
    Ok(within_limits(tame_piles(rules, request.reach, &mut budget))?.flatten().is_some_and(|tame| tame.are_nim_heaps()))
}

/// None where some pile is wild.
fn tame_piles(rules: &dyn PileRules, reach: Reach<'_>, budget: &mut Budget) -> Result<Option<TamePiles>> {
    let mut tame = TamePiles::default();
    for pile in reach.piles() {
        if !tame.prove(rules, pile, budget)? {
            return Ok(None);
        }
    }
    Ok(Some(tame))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::solver::Solver;
    use crate::solver::brute_force::{BruteForce, assert_solves_like_search};
    use crate::{Convention, Game, Job, Position, Rng, Solution};

    fn misere(name: &str) -> Game {
        name.parse::<Game>().unwrap().with_convention(Convention::Misere)
    }

    #[test]
    fn each_method_is_chosen_where_it_should_be_and_agrees_with_plain_search() {
        let cases = [
            ("subtract:2,3,7", 12, "tame rule"),
            ("subtract:squares", 12, "tame rule"),
            ("allbut:2", 9, "tame rule"),
            ("4.[3]", 6, "tame rule"),
            ("0.07", 9, "tame rule"),
            ("kayles", 9, "quotient"),
            ("0.123", 15, "quotient"),
            ("grundy", 13, "quotient"),
            ("0.3F", 12, "search"),
        ];
        for (name, largest, method) in cases {
            let (game, reach) = (misere(name), Reach::PlayWithin { piles: 2, largest });
            assert_eq!(Solver::prepare(&game, reach, &Job::new()).unwrap().method.name(), method, "{name}");
            assert_solves_like_search(&game, 2, largest);
        }
    }

    #[test]
    fn the_search_agrees_with_plain_search_on_random_codes() {
        let mut rng = Rng::new(4);
        for _ in 0..30 {
            let game = misere(&format!("0.{:X}{:X}{:X}", rng.below(16), rng.below(16), rng.below(8)));
            let (reach, mut budget) =
                (Reach::PlayWithin { piles: 3, largest: 7 }, Budget::of_steps(STEPS, &Job::new()));
            let searched = Searched::prepare(&game, reach, &mut budget).unwrap();
            let mut plain = BruteForce::new(&game);
            for _ in 0..40 {
                let position = Position::new((0..1 + rng.below(3)).map(|_| rng.below(8)));
                assert_eq!(searched.is_won(&position), plain.is_won(&position), "{game}: {position}");
            }
        }
    }

    #[test]
    fn a_whole_quotient_finds_every_winning_move_past_its_table() {
        for name in ["kayles", "0.75", "0.15", "0.123"] {
            let (game, start) = (misere(name), [Position::new([1_000_000])]);
            let solver = Solver::prepare(&game, Reach::PlayFrom(&start), &Job::new()).unwrap();
            for position in (400..430).map(|size| Position::new([size, size % 7, 5])) {
                let tried = game.moves(&position).into_iter().filter(|legal| !solver.is_won(&position.after(legal)));
                let found = solver.solve(&position, usize::MAX);
                assert_eq!(found.winning_moves().iter().cloned().collect::<HashSet<_>>(), tried.collect(), "{name}");
                assert_eq!(found.first_player_wins(), !found.winning_moves().is_empty(), "{name}: {position}");
            }
        }
    }

    #[test]
    fn a_position_beyond_reach_is_refused_with_its_limit() {
        let refusal = Solution::find(&misere("grundy"), &Position::new([1 << 40]), 1, &Job::new()).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::Limit);
        assert!(refusal.to_string().contains("1099511627776") && refusal.to_string().contains("limit"), "{refusal}");
    }
}
