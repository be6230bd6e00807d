//! Bouton's rule for misère play. It holds for few games, so use it only where it is proved.

use crate::grundy::ClosedForm;
use crate::misere::TamePiles;
use crate::rules::{Flow, GO_ON, Game, Move, Pile, Position};
use crate::solver::by_pile::{self, Visitor};
use crate::solver::nim_sum::{BY_TABLE, PileValues};
use crate::solver::{Evidence, Method};

/// The values of a game that is proved tame.
pub(super) trait TameValues: PileValues {
    /// Whether the firm piles are simply those with a value above 1, as in Nim.
    const FIRM_ABOVE_1: bool = true;

    /// Whether the pile's misère value is its normal value.
    #[inline]
    fn is_firm(&self, pile: Pile) -> bool {
        self.value(pile) > 1
    }
}

impl TameValues for ClosedForm {}

/// Only for subtraction games, which Ferguson showed to be tame.
impl TameValues for dyn PileValues {}

impl PileValues for TamePiles {
    fn origin(&self) -> (&'static str, Evidence) {
        BY_TABLE
    }

    fn knows(&self, pile: Pile) -> bool {
        TamePiles::knows(self, pile)
    }

    fn value(&self, pile: Pile) -> u64 {
        self.get(pile).value
    }
}

impl TameValues for TamePiles {
    const FIRM_ABOVE_1: bool = false;

    fn is_firm(&self, pile: Pile) -> bool {
        self.get(pile).firm
    }
}

/// Play as in normal play while some pile is firm; after that, leave an odd number of 1s.
pub(super) struct TameRule<V: ?Sized>(pub(super) Box<V>);

impl<V: TameValues + ?Sized> TameRule<V> {
    fn firm_piles(&self, piles: &[Pile]) -> usize {
        piles.iter().filter(|&&pile| self.0.is_firm(pile)).count()
    }

    /// Shows the winning options of the pile at an index. None for a lost position.
    #[inline]
    fn winning_options(&self, game: &Game, position: &Position) -> Option<impl Fn(usize, &mut Visitor<'_>) -> Flow> {
        let (rules, piles) = (game.pile_rules().filter(|_| self.is_won(position))?, position.piles());
        let (sum, firm) = (self.0.sum(piles), self.firm_piles(piles));
        Some(move |index: usize, visit: &mut Visitor<'_>| {
            let pile = piles[index];
            let (others_sum, others_firm) = (sum ^ self.0.value(pile), firm > self.firm_piles(&[pile]));
            // A lost result has sum 1 and no firm pile, or sum 0 and some firm pile.
            [false, true].into_iter().filter(|&ends_firm| ends_firm || !others_firm).try_for_each(|ends_firm| {
                self.0.visit_options_worth(rules, pile, others_sum ^ u64::from(!ends_firm), &mut |leaves| {
                    if (others_firm || self.firm_piles(leaves) > 0) == ends_firm { visit(leaves) } else { GO_ON }
                })
            })
        })
    }
}

impl<V: TameValues + ?Sized> Method for TameRule<V> {
    fn name(&self) -> &'static str {
        "tame rule"
    }

    fn evidence(&self, _: &Position) -> Evidence {
        Evidence::Theorem("the tame rule")
    }

    fn covers(&self, position: &Position) -> bool {
        position.piles().iter().all(|&pile| self.0.knows(pile))
    }

    fn is_won(&self, position: &Position) -> bool {
        let piles = position.piles();
        self.0.sum(piles) != u64::from(self.firm_piles(piles) == 0)
    }

    fn reason(&self, position: &Position) -> String {
        let sum = self.0.sum(position.piles());
        match (self.firm_piles(position.piles()), sum) {
            (0, _) if !V::FIRM_ABOVE_1 => format!("Every pile is tame, and each has its misère and normal values 0 and 1 swapped. Then the position is lost just when the normal values XOR to 1; they XOR to {sum}."),
            _ if !V::FIRM_ABOVE_1 => format!("Every pile is tame, and some pile has the same value in misère as in normal play. Then the position is lost just when the normal values XOR to 0; they XOR to {sum}."),
            (0, 0) => "No pile has a normal-play value above 1, and the number of 1s is even: in misère play that is won.".into(),
            (0, _) => "No pile has a normal-play value above 1, and the number of 1s is odd: in misère play that is lost.".into(),
            (1, _) => "Just one pile has a normal-play value above 1, so the mover can leave only values 0 and 1, with an odd number of 1s.".into(),
            (_, 0) => "Several piles have normal-play values above 1, so normal play's rule still holds: the values XOR to 0, and every move changes that.".into(),
            _ => format!("Several piles have normal-play values above 1, so normal play's rule still holds: the values XOR to {sum}, and a winning move brings that to 0."),
        }
    }

    fn working(&self, position: &Position) -> Vec<String> {
        let mut firm = (1..).zip(position.piles()).filter(|&(_, &pile)| self.0.is_firm(pile)).map(|(number, _)| number);
        let kind = if V::FIRM_ABOVE_1 { "a value above 1" } else { "the same value in both conventions" };
        vec![match (firm.next(), firm.next()) {
            (None, _) => format!("The strategy has turned: no pile has {kind}, so aim for an XOR of 1 and not of 0."),
            (Some(only), None) => format!(
                "Here the strategy turns: only pile {only} has {kind}. Once that is gone, normal play wants an XOR of 0, but misère play one of 1."
            ),
            _ => format!("The strategy turns when just one pile has {kind}. That is still to come."),
        }]
    }

    fn visit_winning_moves(&self, game: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        self.winning_options(game, position).map_or(GO_ON, |options| by_pile::visit(position, options, visit))
    }

    fn count_winning_moves(&self, game: &Game, position: &Position) -> Option<u64> {
        let rules = game.pile_rules()?;
        by_pile::count(position, self.winning_options(game, position)?, |pile| self.0.tries(rules, pile))
    }

    fn pile_values(&self, position: &Position) -> Option<Vec<u64>> {
        Some(position.piles().iter().map(|&pile| self.0.value(pile)).collect())
    }
}
