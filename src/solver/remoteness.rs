//! Steinhaus's remoteness: how many moves are left when the winner hurries and the loser delays.
//!
//! The end has remoteness 0. Any other position has one more than the least remoteness of its lost
//! options or, where it has none, than the greatest of all. So its parity names the winner.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reach;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::grundy::ClosedForm;
use crate::job::{Budget, Job};
use crate::rules::{GO_ON, Game, Move, Pile, Position, STOP};

/// Some ten seconds of search.
const STEPS: u64 = 200_000_000;

/// The remoteness of every position within a [`Reach`]. Clones share what was computed.
///
/// ```
/// use nimlab::solver::{Reach, Remoteness};
/// use nimlab::{Job, Position};
///
/// let start = [Position::new([1, 2, 4])];
/// let remoteness = Remoteness::prepare(&"lasker".parse()?, Reach::PlayFrom(&start), &Job::new())?;
/// assert_eq!(remoteness.of(&start[0]), Some(8));
/// # Ok::<(), nimlab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Remoteness {
    game: Game,
    /// By normalised position. None for Nim, which has a formula.
    searched: Option<Arc<FxHashMap<Position, u64>>>,
}

impl Remoteness {
    /// Fails with a limit error where play reaches too many positions. Nim has no such limit.
    pub fn prepare(game: &Game, reach: Reach<'_>, job: &Job) -> Result<Self> {
        reach.positions().iter().try_for_each(|position| game.admit(position, job))?;
        let prepared = match ClosedForm::of(game) {
            Some(ClosedForm::Nim) => Self { game: game.clone(), searched: None },
            _ => Self::by_search(game, reach, job).map_err(|error| match error.kind() {
                ErrorKind::Limit => {
                    error.at("remoteness takes a search of all play").advise("try fewer or smaller piles")
                }
                _ => error,
            })?,
        };
        if reach.positions().iter().any(|position| prepared.of(position).is_none()) {
            return Err(Error::over(
                Limit::Moves,
                u64::MAX,
                "remoteness is counted only where the piles add up to less than 2^64",
            ));
        }
        Ok(prepared)
    }

    fn by_search(game: &Game, reach: Reach<'_>, job: &Job) -> Result<Self> {
        let (mut known, mut budget) = (FxHashMap::default(), Budget::of_steps(STEPS, job));
        reach.try_each_start(game, |start| {
            budget.spend(1 + start.piles().len())?;
            if !game.is_position(start, job)? {
                return Ok(());
            }
            game.admit(start, job)?;
            explore(game, start, &mut known, &mut budget)
        })?;
        game.fault()?;
        Ok(Self { game: game.clone(), searched: Some(Arc::new(known)) })
    }

    /// The moves that are left. None for a position outside the reach.
    pub fn of(&self, position: &Position) -> Option<u64> {
        match &self.searched {
            None => nim_remoteness(position, self.game.is_misere()),
            Some(known) => {
                let mut key = position.clone();
                self.game.normalise(&mut key);
                known.get(&key).copied()
            }
        }
    }

    /// The quickest win or else the longest defence. None at the end, and outside the reach.
    pub fn best_move(&self, position: &Position) -> Option<Move> {
        if self.searched.is_none() {
            return nim_move(position, self.game.is_misere());
        }
        let (wanted, mut best) = (self.of(position)?.checked_sub(1), None);
        let _ = self.game.visit_moves(position, |legal| {
            best = (self.of(&position.after(legal)) == wanted).then(|| legal.clone());
            if best.is_some() { STOP } else { GO_ON }
        });
        best
    }
}

/// Depth first, on a stack of its own: a position waits until all its options are known.
fn explore(game: &Game, start: &Position, known: &mut FxHashMap<Position, u64>, budget: &mut Budget) -> Result<()> {
    let bytes = |position: &Position| 16 + size_of_val(position.piles());
    let (mut next, mut waiting) = (start.clone(), Vec::new());
    game.normalise(&mut next);
    budget.hold(bytes(&next))?;
    budget.push(&mut waiting, next.clone())?;
    while let Some(position) = waiting.last().cloned() {
        let (depth, mut quickest_win, mut longest) = (waiting.len(), None::<u64>, None::<u64>);
        if known.contains_key(&position) {
            budget.release(bytes(&position));
            waiting.pop();
            continue;
        }
        if game.pile_count().is_some_and(|piles| piles != position.piles().len()) {
            return Err(Error::input(
                "a sum of games has no remoteness where a pile can split: the parts have no game",
            ));
        }
        let mut outcome = Ok(());
        let _ = game.visit_moves(&position, |legal| {
            next.clone_from(&position);
            next.apply(legal);
            game.normalise(&mut next);
            outcome = budget.spend(2 + next.piles().len() / 2).and_then(|()| match known.get(&next) {
                None => budget.hold(bytes(&next)).and_then(|()| budget.push(&mut waiting, next.clone())),
                Some(&left) => {
                    if (left % 2 == 1) == game.is_misere() {
                        quickest_win = Some(quickest_win.map_or(left, |quickest| quickest.min(left)));
                    }
                    longest = longest.max(Some(left));
                    Ok(())
                }
            });
            if outcome.is_ok() { GO_ON } else { STOP }
        });
        outcome?;
        if waiting.len() == depth {
            waiting.pop();
            budget.insert(known, position, quickest_win.or(longest).map_or(0, |left| left + 1))?;
        }
    }
    budget.release(waiting.capacity() * size_of::<Position>());
    Ok(())
}

/// From a lost position of Nim, taking 1 from a pile with the lowest 1 bit leaves no winning
/// answer but to take 1 too. So play lasts a move for each counter, but for the misère ending
/// from 2 2, which saves one. The winner's quickest move is therefore the one that takes most.
fn nim_remoteness(position: &Position, misere: bool) -> Option<u64> {
    let of_lost = |lost: &Position| {
        let counters = lost.sizes().try_fold(0, u64::checked_add)?;
        Some(counters - u64::from(misere && lost.largest() > 1))
    };
    match largest_nim_win(position, misere) {
        Some(winning) => of_lost(&position.after(&winning))?.checked_add(1),
        None => of_lost(position),
    }
}

fn nim_move(position: &Position, misere: bool) -> Option<Move> {
    largest_nim_win(position, misere).or_else(|| {
        let piles = position.sizes().enumerate().filter(|&(_, size)| size > 0);
        let (index, size) = piles.min_by_key(|&(_, size)| size.trailing_zeros())?;
        Some(Move::setting(index, Pile::new(size - 1)))
    })
}

fn largest_nim_win(position: &Position, misere: bool) -> Option<Move> {
    let sum = position.sizes().fold(0, |sum, size| sum ^ size);
    let large = position.sizes().filter(|&size| size > 1).count();
    let wins = position.sizes().enumerate().filter_map(|(index, size)| {
        let left = sum ^ size ^ u64::from(misere && large == usize::from(size > 1));
        (left < size).then(|| (size - left, index, left))
    });
    let (_, index, left) = wins.min_by_key(|&(taken, ..)| std::cmp::Reverse(taken))?;
    Some(Move::setting(index, Pile::new(left)))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::Convention;
    use crate::rng::seeded_cases;
    use crate::solver::brute_force::{BruteForce, in_both_conventions};

    /// The definition, with the winner from a search of its own.
    fn plainly(game: &Game, position: &Position, search: &mut BruteForce, known: &mut HashMap<Position, u64>) -> u64 {
        if let Some(&left) = known.get(position) {
            return left;
        }
        let won = search.is_won(position);
        let moves = if won { search.winning_moves(position).into_iter().collect() } else { game.moves(position) };
        let options = moves.iter().map(|chosen| 1 + plainly(game, &position.after(chosen), search, known));
        let left = if won { options.min() } else { options.max() }.unwrap_or(0);
        known.insert(position.clone(), left);
        left
    }

    proptest! {
        #![proptest_config(seeded_cases(80))]

        #[test]
        fn best_moves_last_as_long_as_the_definition_says(
            name in prop::sample::select(&["nim", "lasker", "zero-move", "kayles", "moore:2", "staircase"]),
            misere: bool,
            sizes in prop::collection::vec(0..5u64, 1..4),
        ) {
            let convention = if misere { Convention::Misere } else { Convention::Normal };
            let (game, mut position) = (name.parse::<Game>().unwrap().with_convention(convention), Position::new(sizes));
            let remoteness = Remoteness::prepare(&game, Reach::PlayFrom(&[position.clone()]), &Job::new()).unwrap();
            for left in (0..=plainly(&game, &position, &mut BruteForce::new(&game), &mut HashMap::new())).rev() {
                prop_assert_eq!(remoteness.of(&position), Some(left));
                let best = remoteness.best_move(&position);
                prop_assert_eq!(best.is_some(), left > 0);
                best.iter().for_each(|best| position.apply(best));
            }
        }
    }

    #[test]
    fn the_formula_for_nim_agrees_with_search() {
        for game in in_both_conventions("nim") {
            let (reach, job) = (Reach::PlayWithin { piles: 4, largest: 9 }, Job::new());
            let formula = Remoteness::prepare(&game, reach, &job).unwrap();
            let known = Remoteness::by_search(&game, reach, &job).unwrap().searched.unwrap();
            assert_eq!(known.len(), 715);
            for (position, &left) in known.iter() {
                let after_best = formula.best_move(position).and_then(|best| formula.of(&position.after(&best)));
                assert_eq!((formula.of(position), after_best), (Some(left), left.checked_sub(1)), "{game}: {position}");
            }
        }
    }

    #[test]
    fn a_range_skips_what_is_no_position() {
        let reach = Reach::PlayWithin { piles: 2, largest: 5 };
        let remoteness = Remoteness::prepare(&"wythoff".parse().unwrap(), reach, &Job::new()).unwrap();
        let of = |sizes: [u64; 2]| remoteness.of(&Position::new(sizes));
        assert_eq!([of([3, 5]), of([5, 3]), of([4, 4]), of([6, 0])], [Some(4), Some(4), Some(1), None]);
    }
}
