//! Nim: take any number of counters from one pile.

use super::pile_rules::{remainder, taken_to_leave};
use super::{About, Code, Flow, Leaves, MoveKind, Pile, PileRules, Position, Structure};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Nim;

impl Nim {
    /// Makes the move with this rank, and returns the sum and the XOR of the sizes after it. It writes every
    /// pile, because a store to a place that the draw decides would hold up all later loads.
    #[inline(always)]
    pub(crate) fn take_nth<'a>(sizes: impl Iterator<Item = &'a mut u64>, mut rank: u64) -> (u64, u64) {
        sizes.fold((0, 0), |(sum, xor), size| {
            // Past the pile that it falls in, the rank wraps round to more than any size.
            (*size, rank) = (rank.min(*size), rank.wrapping_sub(*size));
            (sum + *size, xor ^ *size)
        })
    }
}

impl PileRules for Nim {
    fn about(&self) -> About {
        About::new("nim", "Nim", "Take any number of counters from one pile.")
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        &[MoveKind::Take]
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        (0..pile.size).try_for_each(|left| visit(&remainder(Pile::new(left))))
    }

    fn structure(&self) -> Structure {
        Structure::Code(Code::new(&[0], &[3]))
    }

    #[inline]
    fn option_count(&self, pile: Pile) -> u128 {
        pile.size.into()
    }

    #[inline]
    fn nth_option(&self, _: Pile, rank: u128) -> Leaves {
        remainder(Pile::new(rank as u64))
    }

    #[inline(always)]
    fn play_nth(&self, position: &mut Position, rank: u64, _: u64) -> u64 {
        Self::take_nth(position.piles_mut().iter_mut().map(|pile| &mut pile.size), rank).0
    }

    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        (written.len() <= 1 && taken_to_leave(pile, written)? > 0).then(|| written.into())
    }
}
