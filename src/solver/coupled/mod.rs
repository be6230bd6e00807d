//! The choice of method for games with theorems of their own. `docs/coupled-games.md` states them.

mod fibonacci;
mod moore;
mod search;
mod staircase;
mod sum;
mod wythoff;

use std::sync::Arc;

use self::moore::ColumnSums;
use self::search::SmallValues;
use self::staircase::OddSteps;
use self::wythoff::ColdPairs;
use super::{Method, Request};
use crate::error::Result;
use crate::rules::Family;

/// None for a game that the methods for independent piles serve.
pub(super) fn prepare(request: Request<'_>) -> Option<Result<Arc<dyn Method>>> {
    let misere = request.game.is_misere();
    let values = || SmallValues::of(request.game, request.reach.positions());
    Some(match request.game.family() {
        Family::Wythoff(_) => Ok(Arc::new(ColdPairs { misere, values: values() })),
        Family::Moore(rules) => Ok(Arc::new(ColumnSums { most_piles: rules.most_piles, misere, values: values() })),
        Family::Staircase(_) => Ok(Arc::new(OddSteps { misere })),
        Family::Sum(games) => sum::prepare(request, games),
        Family::Fibonacci(_) => return fibonacci::prepare(request),
        _ if request.game.pile_rules().is_some() => return None,
        _ => search::prepare(request),
    })
}

#[cfg(test)]
mod tests {
    use crate::solver::brute_force::{assert_solves_like_search, in_both_conventions};
    use crate::{Job, Position, Rng, Solution};

    #[test]
    fn every_theorem_agrees_with_search() {
        let cases = [
            ("wythoff", 2, 40),
            ("moore:1", 3, 6),
            ("moore:2", 4, 5),
            ("moore:2", 7, 1),
            ("moore:3", 5, 3),
            ("moore:9", 3, 4),
            ("staircase", 1, 3),
            ("staircase", 5, 3),
            ("staircase", 6, 2),
            ("fibonacci", 1, 90),
            ("fibonacci", 3, 9),
        ];
        for (name, piles, largest) in cases {
            in_both_conventions(name).iter().for_each(|game| assert_solves_like_search(game, piles, largest));
        }
    }

    #[test]
    fn winning_moves_from_huge_piles_are_legal_and_leave_lost_positions() {
        let mut rng = Rng::new(5);
        for (name, piles) in [("wythoff", 2), ("moore:3", 7), ("staircase", 6), ("fibonacci", 1)] {
            for game in in_both_conventions(name).iter().cycle().take(40) {
                let solve = |position: &Position| Solution::find(game, position, 30, &Job::new()).unwrap();
                let position = Position::new((0..piles).map(|_| rng.below(500_000_000_000_000_000)));
                let solution = solve(&position);
                assert!(!solution.winning_moves().is_empty(), "{game}: {position}");
                for winning in solution.winning_moves() {
                    assert!(game.legal_move(&position, winning).is_some(), "{game}: {position}");
                    assert!(!solve(&position.after(winning)).first_player_wins(), "{game}: {position}");
                }
            }
        }
    }
}
