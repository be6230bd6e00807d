//! Sprague–Grundy theory: in normal play a position is lost exactly when its piles' values XOR to 0.

use super::by_pile::{self, Visitor};
use super::{Evidence, Method};
use crate::rules::{Flow, GO_ON, Game, Move, Pile, PileRules, Position};

/// The origin of values that were all computed.
pub(super) const BY_TABLE: (&str, Evidence) = ("table", Evidence::Computation);

/// The normal-play values of single piles, and the way back from a value to a move.
pub(super) trait PileValues: Send + Sync {
    /// The `method` field of a solution, and what the values rest on.
    fn origin(&self) -> (&'static str, Evidence);

    /// Whether it has the value of this pile, given that the game has the pile.
    fn knows(&self, pile: Pile) -> bool;

    fn value(&self, pile: Pile) -> u64;

    /// Shows the options of `pile` whose parts' values XOR to `target`. Override it where piles
    /// may have too many options to try.
    fn visit_options_worth(&self, rules: &dyn PileRules, pile: Pile, target: u64, visit: &mut Visitor<'_>) -> Flow {
        rules.visit_options(pile, &mut |leaves| if self.sum(leaves) == target { visit(leaves) } else { GO_ON })
    }

    /// About how many options [`visit_options_worth`](Self::visit_options_worth) tries in vain.
    fn tries(&self, rules: &dyn PileRules, pile: Pile) -> u64 {
        rules.option_count(pile).try_into().unwrap_or(u64::MAX)
    }

    #[inline]
    fn sum(&self, piles: &[Pile]) -> u64 {
        piles.iter().fold(0, |sum, &pile| sum ^ self.value(pile))
    }
}

pub(super) fn reason_from_sum(sum: u64) -> String {
    match sum {
        0 => "The piles' values XOR to 0, and every move changes that.".into(),
        _ => format!("The piles' values XOR to {sum}, and a winning move brings that to 0."),
    }
}

pub(super) struct NimSum<V: ?Sized>(pub(super) Box<V>);

impl<V: PileValues + ?Sized> NimSum<V> {
    /// Shows the winning options of the pile at an index. None for a lost position.
    #[inline]
    fn winning_options(&self, game: &Game, position: &Position) -> Option<impl Fn(usize, &mut Visitor<'_>) -> Flow> {
        let (piles, sum) = (position.piles(), self.0.sum(position.piles()));
        let rules = game.pile_rules().filter(|_| sum != 0)?;
        Some(move |index: usize, visit: &mut Visitor<'_>| {
            self.0.visit_options_worth(rules, piles[index], sum ^ self.0.value(piles[index]), visit)
        })
    }
}

impl<V: PileValues + ?Sized> Method for NimSum<V> {
    fn name(&self) -> &'static str {
        self.0.origin().0
    }

    fn evidence(&self, _: &Position) -> Evidence {
        self.0.origin().1
    }

    fn covers(&self, position: &Position) -> bool {
        position.piles().iter().all(|&pile| self.0.knows(pile))
    }

    fn is_won(&self, position: &Position) -> bool {
        self.0.sum(position.piles()) != 0
    }

    fn reason(&self, position: &Position) -> String {
        reason_from_sum(self.0.sum(position.piles()))
    }

    fn visit_winning_moves(&self, game: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        self.winning_options(game, position).map_or(GO_ON, |options| by_pile::visit(position, options, visit))
    }

    fn count_winning_moves(&self, game: &Game, position: &Position) -> Option<u64> {
        let rules = game.pile_rules()?;
        by_pile::count(position, self.winning_options(game, position)?, |pile| self.0.tries(rules, pile))
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        Some(self.0.sum(position.piles()))
    }

    fn pile_values(&self, position: &Position) -> Option<Vec<u64>> {
        Some(position.piles().iter().map(|&pile| self.0.value(pile)).collect())
    }
}
