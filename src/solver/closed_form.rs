//! Winning moves from a closed form, by inverting it, so that a pile of 10¹⁸ costs nothing.

use super::Evidence;
use super::by_pile::Visitor;
use super::nim_sum::PileValues;
use crate::grundy::ClosedForm;
use crate::rules::{Flow, GO_ON, Pile, PileRules, ZeroMove};

impl PileValues for ClosedForm {
    fn origin(&self) -> (&'static str, Evidence) {
        ("closed form", Evidence::Theorem("induction, from the closed form"))
    }

    fn knows(&self, _: Pile) -> bool {
        true
    }

    #[inline]
    fn value(&self, pile: Pile) -> u64 {
        ClosedForm::value(*self, pile)
    }

    fn tries(&self, _: &dyn PileRules, _: Pile) -> u64 {
        1
    }

    /// Matches once and not for each pile: a tournament asks after every move.
    #[inline]
    fn sum(&self, piles: &[Pile]) -> u64 {
        let sum = |form: Self| piles.iter().fold(0, |sum, &pile| sum ^ form.value(pile));
        match self {
            Self::Nim => sum(Self::Nim),
            Self::Lasker => sum(Self::Lasker),
            Self::ZeroMove => sum(Self::ZeroMove),
        }
    }

    #[inline]
    fn visit_options_worth(&self, _: &dyn PileRules, pile: Pile, target: u64, visit: &mut Visitor<'_>) -> Flow {
        match self.value(Pile::with_state(target, pile.state)) {
            left if left >= pile.size => {}
            0 => visit(&[])?,
            left => visit(&[Pile::with_state(left, pile.state)])?,
        }
        match self {
            Self::Lasker => visit_lasker_splits(pile.size, target, visit),
            Self::ZeroMove if pile.size > 0 && pile.size == target && pile.state != ZeroMove::SPENT => {
                visit(&[Pile::with_state(pile.size, ZeroMove::SPENT)])
            }
            _ => GO_ON,
        }
    }
}

/// The splits a + b = `size` with G(a) XOR G(b) = `target`.
///
/// G moves a number by at most 1, so u = G(a) and v = G(b) add up to within 2 of `size`. Their sum
/// and XOR fix the bits that they share, and each bit of `target` goes to just one of them. The
/// two lowest bits decide how far G moves u and v, and so whether a + b is right; the others are free.
fn visit_lasker_splits(size: u64, target: u64, visit: &mut Visitor<'_>) -> Flow {
    let size_worth = |value: u64| ClosedForm::Lasker.value(Pile::new(value));
    // Splits are unordered, so v always gets the highest bit.
    let free = target & !target.checked_ilog2().map_or(0, |highest| 1 << highest);
    for sum in size.saturating_sub(2)..=size + 2 {
        let Some(shared) = sum.checked_sub(target).filter(|twice| twice % 2 == 0 && (twice / 2) & target == 0) else {
            continue;
        };
        for low in subsets(free & 3) {
            let values = subsets(free & !3).map(|high| (shared / 2) | high | low).filter(|&u| u > 0);
            let splits = values.map(|u| (size_worth(u), size_worth(u ^ target)));
            for (a, b) in splits.take_while(|(a, b)| a + b == size) {
                visit(&[Pile::new(a.min(b)), Pile::new(a.max(b))])?;
            }
        }
    }
    GO_ON
}

/// Every number whose bits are among those of `mask`, ascending.
fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0), move |&subset: &u64| (subset != mask).then(|| subset.wrapping_sub(mask) & mask))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::brute_force::{assert_solves_like_search, in_both_conventions};
    use crate::{Game, Job, Move, Position, Solution};

    #[test]
    fn the_founding_games_agree_with_search_in_both_conventions() {
        for game in ["nim", "lasker", "zero-move"].into_iter().flat_map(in_both_conventions) {
            assert_solves_like_search(&game, 3, 6);
        }
    }

    #[test]
    fn lasker_splits_are_those_that_a_scan_finds() {
        let value = |size| ClosedForm::Lasker.value(Pile::new(size));
        for (size, target) in (0..150).flat_map(|size| (0..260).map(move |target| (size, target))) {
            let mut found = Vec::new();
            let _ = visit_lasker_splits(size, target, &mut |parts| {
                found.push(parts[0].size);
                GO_ON
            });
            found.sort();
            let scanned: Vec<u64> = (1..=size / 2).filter(|&a| value(a) ^ value(size - a) == target).collect();
            assert_eq!(found, scanned, "{size} into parts worth {target}");
        }
    }

    #[test]
    fn huge_lasker_piles_have_winning_splits() {
        let game: Game = "lasker".parse().unwrap();
        let (a, b, value) =
            ((1 << 58) + 5, (1 << 58) + (1 << 40) + 10, |size| ClosedForm::Lasker.value(Pile::new(size)));
        let position = Position::new([a + b, value(value(a) ^ value(b))]);
        let solution = Solution::find(&game, &position, 1000, &Job::new()).unwrap();
        assert!(solution.winning_moves().contains(&Move::replacing(&position, 0, &[Pile::new(a), Pile::new(b)])));
        for winning in solution.winning_moves() {
            assert!(game.legal_move(&position, winning).is_some());
            assert_eq!(ClosedForm::Lasker.sum(position.after(winning).piles()), 0);
        }
    }
}
