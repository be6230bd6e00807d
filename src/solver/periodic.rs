//! Values and winning moves from a proved period, so that a pile of 10¹⁸ costs no more than a small one.

use std::ops::{ControlFlow, RangeInclusive};

use super::Evidence;
use super::by_pile::Visitor;
use super::nim_sum::PileValues;
use crate::pattern::{Period, Sequence};
use crate::rules::{Code, Flow, GO_ON, Pile, PileRules, Structure, SubtractionSet};

/// Whether anything was found, unless the visitor has had enough.
type Found = ControlFlow<(), bool>;

/// Shows the options of a heap of `size` that are `wanted`, which must not change when a part of
/// at least the preperiod gains or loses a period.
pub(super) fn visit_code_options(
    code: &Code,
    period: Period,
    size: u64,
    wanted: &(impl Fn(&[Pile]) -> bool + ?Sized),
    visit: &mut Visitor<'_>,
) -> Flow {
    let mut offer = |leaves: &[Pile]| {
        let found = wanted(leaves);
        if found {
            visit(leaves)?;
        }
        Found::Continue(found)
    };
    for (total, parts) in code.shapes(size) {
        match parts {
            0 => offer(&[]),
            1 => offer(&[Pile::new(total)]),
            2 => try_parts(period, 1..=total / 2, |least| offer(&[least, total - least].map(Pile::new))),
            _ => try_parts(period, 1..=total / 3, |least| {
                let rest = total - least;
                try_parts(period, least..=rest / 2, |middle| offer(&[least, middle, rest - middle].map(Pile::new)))
            }),
        }?;
    }
    GO_ON
}

/// Tries each size of a split's smallest part, until a whole period of them has failed: a period
/// can be moved from the smallest part to the largest, so later sizes would fail too.
fn try_parts(period: Period, sizes: RangeInclusive<u64>, mut attempt: impl FnMut(u64) -> Found) -> Found {
    let mut found = false;
    let mut hopeless_from = period.preperiod.max(*sizes.start()) + period.period;
    for size in sizes {
        if size >= hopeless_from {
            break;
        }
        if attempt(size)? {
            found = true;
            hopeless_from = hopeless_from.max(size + 1 + period.period);
        }
    }
    Found::Continue(found)
}

/// About how many options are tried in vain where a period ends the search.
pub(super) fn tries_with_period(rules: &dyn PileRules, structure: &Structure, period: Period, pile: Pile) -> u64 {
    let sizes = pile.size.min(period.preperiod + period.period);
    match structure {
        Structure::Code(code) => code
            .shapes(pile.size)
            .map(|(_, parts)| sizes.saturating_pow(parts.max(1) as u32 - 1))
            .fold(0, u64::saturating_add),
        Structure::Subtraction(SubtractionSet::AllBut(_)) => sizes,
        _ => rules.option_count(pile) as u64,
    }
}

pub(super) struct PeriodicValues {
    values: Sequence,
    period: Period,
}

impl PeriodicValues {
    /// Whether `sequence` has a proved period from which moves follow. With a saltus, splits do not.
    pub(super) fn serves(sequence: &Sequence) -> bool {
        let is_code = matches!(sequence.table().structure(), Structure::Code(_));
        sequence.proved_period().is_some_and(|period| period.saltus == 0 || !is_code)
    }

    pub(super) fn new(values: Sequence) -> Self {
        Self { period: values.proved_period().expect("the sequence serves"), values }
    }

    /// With a saltus, each heap of the first period has at most one repetition worth `target`.
    fn visit_all_but_options(&self, set: &SubtractionSet, size: u64, target: u64, visit: &mut Visitor<'_>) -> Flow {
        let Period { preperiod, period, saltus } = self.period;
        let worth_target =
            (0..preperiod + period).filter_map(|heap| match target.checked_sub(self.values.value(heap))? {
                0 => Some(heap),
                rise if heap >= preperiod && rise % saltus == 0 => {
                    (rise / saltus).checked_mul(period)?.checked_add(heap)
                }
                _ => None,
            });
        worth_target.filter(|&left| left < size && set.contains(size - left)).try_for_each(|left| match left {
            0 => visit(&[]),
            _ => visit(&[Pile::new(left)]),
        })
    }
}

impl PileValues for PeriodicValues {
    fn origin(&self) -> (&'static str, Evidence) {
        let theorem =
            if self.period.saltus == 0 { "the Guy–Smith theorem" } else { "induction on the set of earlier values" };
        ("period", Evidence::Theorem(theorem))
    }

    fn knows(&self, _: Pile) -> bool {
        true
    }

    #[inline]
    fn value(&self, pile: Pile) -> u64 {
        self.values.value(pile.size)
    }

    fn tries(&self, rules: &dyn PileRules, pile: Pile) -> u64 {
        tries_with_period(rules, self.values.table().structure(), self.period, pile)
    }

    fn visit_options_worth(&self, rules: &dyn PileRules, pile: Pile, target: u64, visit: &mut Visitor<'_>) -> Flow {
        match self.values.table().structure() {
            Structure::Code(code) => {
                visit_code_options(code, self.period, pile.size, &|leaves: &[Pile]| self.sum(leaves) == target, visit)
            }
            // Small piles keep the order of the rules, so a move does not depend on how far the table went.
            Structure::Subtraction(set @ SubtractionSet::AllBut(_)) if pile.size >= self.values.table().len() => {
                self.visit_all_but_options(set, pile.size, target, visit)
            }
            _ => {
                rules.visit_options(pile, &mut |leaves| if self.sum(leaves) == target { visit(leaves) } else { GO_ON })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::pattern::PatternSearch;
    use crate::{Game, GrundyTable, Job, Position, Solution};

    #[test]
    fn the_period_gives_the_options_that_a_longer_table_gives() {
        for name in ["kayles", "0.137", "4.3", "0.B3", "0.33F", "0.B", "subtract:2,4,7", "allbut:2,3,7", "allbut:1,4"] {
            let (game, job): (Game, _) = (name.parse().unwrap(), Job::new());
            let periodic = PeriodicValues::new(PatternSearch::new(&game).towards(2_000, &job).unwrap());
            let (long, rules) = (GrundyTable::compute(&game, 310, &job).unwrap(), game.pile_rules().unwrap());
            for (size, target) in (0..9).chain(300..310).flat_map(|size| [0, 1, 2, 5, 70].map(|target| (size, target)))
            {
                let options = |values: &dyn PileValues| {
                    let mut found = BTreeSet::new();
                    let _ = values.visit_options_worth(rules, Pile::new(size), target, &mut |leaves| {
                        assert!(found.insert(leaves.to_vec()));
                        GO_ON
                    });
                    found
                };
                assert_eq!(options(&periodic), options(&long), "{name}: {size} to {target}");
            }
        }
    }

    #[test]
    fn huge_piles_have_legal_moves_that_leave_a_lost_position() {
        for name in ["kayles", "0.33F", "allbut:2,3,7"] {
            let (game, job): (Game, _) = (name.parse().unwrap(), Job::new());
            let position = Position::new([999_999_999_999_999_999, 5]);
            let solution = Solution::find(&game, &position, 20, &job).unwrap();
            assert!(!solution.winning_moves().is_empty(), "{name}");
            for winning in solution.winning_moves() {
                assert!(game.legal_move(&position, winning).is_some());
                assert!(!Solution::find(&game, &position.after(winning), 0, &job).unwrap().first_player_wins());
            }
        }
    }
}
