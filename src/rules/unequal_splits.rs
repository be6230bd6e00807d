//! Grundy's game: split a pile into two unequal piles.

use super::pile_rules::{taken_to_leave, two_parts};
use super::{About, Flow, Leaves, MoveKind, Pile, PileRules, Structure};

#[derive(Debug, Clone, Copy)]
pub(crate) struct UnequalSplits;

impl PileRules for UnequalSplits {
    fn about(&self) -> About {
        About::new("grundy", "Grundy's game", "Split a pile into two non-empty piles of different sizes.")
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        &[MoveKind::Split]
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        (0..self.option_count(pile)).try_for_each(|rank| visit(&self.nth_option(pile, rank)))
    }

    fn structure(&self) -> Structure {
        Structure::UnequalSplits
    }

    #[inline]
    fn option_count(&self, pile: Pile) -> u128 {
        (pile.size.saturating_sub(1) / 2).into()
    }

    #[inline]
    fn nth_option(&self, pile: Pile, rank: u128) -> Leaves {
        two_parts(rank as u64 + 1, pile.size)
    }

    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        let unequal = matches!(written, [one, other] if one != other);
        (unequal && taken_to_leave(pile, written)? == 0).then(|| written.into())
    }
}
