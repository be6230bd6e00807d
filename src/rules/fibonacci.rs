//! Fibonacci Nim. A pile's state is the most that may be taken from it; 0 marks a fresh pile.

use super::pile_rules::{remainder, single};
use super::{About, Flow, Leaves, MoveKind, Pile, PileRules};
use crate::error::Result;
use crate::job::Job;
use crate::text::grouped;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Fibonacci;

impl Fibonacci {
    /// The most counters that a move may take from `pile`.
    #[inline]
    pub(crate) fn most_taken(pile: Pile) -> u64 {
        if pile.state == 0 { pile.size.saturating_sub(1) } else { pile.state.min(pile.size) }
    }

    #[inline]
    pub(crate) fn after_taking(pile: Pile, taken: u64) -> Leaves {
        remainder(Pile::with_state(pile.size - taken, 2 * taken))
    }
}

impl PileRules for Fibonacci {
    fn about(&self) -> About {
        About::new(
            "fibonacci",
            "Fibonacci Nim",
            "Take from one pile at most twice what was last taken from it; the first move on a pile may not take all of it.",
        )
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        &[MoveKind::Take]
    }

    fn remark(&self, pile: Pile) -> Option<String> {
        Some(format!("take up to {}", grouped(Self::most_taken(pile))))
    }

    fn state_example(&self) -> &'static str {
        "5:2 is a pile of 5 from which at most 2 may be taken"
    }

    fn objection_to(&self, number: usize, pile: Pile, left: Pile) -> Option<String> {
        (left.size != pile.size).then(|| format!("at most {} may be taken from pile {number}", Self::most_taken(pile)))
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        (1..=Self::most_taken(pile)).try_for_each(|taken| visit(&Self::after_taking(pile, taken)))
    }

    fn admit_pile(&self, _: Pile, _: &Job) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn option_count(&self, pile: Pile) -> u128 {
        Self::most_taken(pile).into()
    }

    #[inline]
    fn nth_option(&self, pile: Pile, rank: u128) -> Leaves {
        Self::after_taking(pile, rank as u64 + 1)
    }

    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        let wanted = single(written)?;
        let taken = pile.size.checked_sub(wanted.size)?;
        let leaves = (1..=Self::most_taken(pile)).contains(&taken).then(|| Self::after_taking(pile, taken))?;
        leaves.iter().all(|left| left.fits(wanted)).then_some(leaves)
    }
}
