//! Moves for a person to choose from.

use super::read_move;
use crate::error::Result;
use crate::rules::{GO_ON, Game, Move, MoveKind, Position, STOP};

/// Among coupled piles, so many moves are looked at in search of those that change one pile.
const MOST_LOOKED_AT: usize = 200_000;

impl Game {
    /// Up to `most` legal moves, and whether those are all. With `pile`, only moves that change the pile at that index.
    pub fn offers(&self, position: &Position, pile: Option<usize>, most: usize) -> Result<(Vec<Move>, bool)> {
        let (mut moves, mut looked_at) = (Vec::new(), 0);
        let mut offer = |legal: &Move| {
            let is_wanted = pile.is_none_or(|pile| legal.changes().iter().any(|change| change.0 == pile));
            looked_at += 1;
            if is_wanted && moves.len() == most || looked_at > MOST_LOOKED_AT.max(most) {
                return STOP;
            }
            moves.extend(is_wanted.then(|| legal.clone()));
            GO_ON
        };
        let visit = match (pile.filter(|&index| index < position.piles().len()), self.pile_rules()) {
            (Some(index), Some(rules)) => {
                rules.visit_options(position.piles()[index], &mut |left| offer(&Move::replacing(position, index, left)))
            }
            _ => self.visit_moves(position, offer),
        };
        self.fault().map(|()| (moves, visit.is_continue()))
    }
}

impl Move {
    /// Text that [`read_move`] reads as this legal move: its words, unless they leave a pile's state open.
    pub fn as_typed(&self, game: &Game, position: &Position) -> String {
        let words = self.in_words(position);
        match read_move(game, position, &words) {
            Ok(read) if read == *self => words,
            _ => format!("to {}", position.after(self)),
        }
    }

    /// What sort of move it is in `position`. Own rules may have moves of no such sort.
    pub fn kind(&self, position: &Position) -> Option<MoveKind> {
        let removed = self.removed(position);
        if let Some((_, leaves)) = self.as_replacement(position) {
            return match (leaves.len(), removed) {
                (0 | 1, 1..) => Some(MoveKind::Take),
                (1, 0) => Some(MoveKind::Pass),
                (2.., 0) => Some(MoveKind::Split),
                (2.., 1..) => Some(MoveKind::TakeAndSplit),
                _ => None,
            };
        }
        let lost = |&(index, pile)| Self::setting(index, pile).removed(position);
        match self.changes() {
            [lower, upper] if removed == 0 && upper.0 == lower.0 + 1 && lost(upper) > 0 => Some(MoveKind::MoveDown),
            _ if !self.only_takes(position) => None,
            [one, other] if position.piles().len() == 2 && lost(one) == lost(other) => Some(MoveKind::TakeFromBoth),
            _ => Some(MoveKind::TakeFromSeveral),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::sample_games;

    #[test]
    fn the_offers_on_a_pile_are_the_moves_that_change_it() {
        for game in sample_games() {
            let position = Position::new([9, 6, 6].into_iter().take(game.pile_count().unwrap_or(3)));
            let all = game.moves(&position);
            assert_eq!(game.offers(&position, None, all.len()).unwrap(), (all.clone(), true), "{game}");
            assert!(!game.offers(&position, None, all.len() - 1).unwrap().1, "{game}");
            assert!(all.iter().all(|legal| legal.kind(&position).is_some_and(|kind| game.allows(kind))), "{game}");
            let on_second = all.into_iter().filter(|legal| legal.changes().iter().any(|change| change.0 == 1));
            assert_eq!(game.offers(&position, Some(1), 1000).unwrap(), (on_second.collect(), true), "{game}");
        }
    }

    #[test]
    fn a_small_pile_behind_a_huge_one_is_offered_whole() {
        let (moves, is_complete) = Game::default().offers(&Position::new([10_000_000, 3]), Some(1), 10).unwrap();
        assert_eq!((moves.len(), is_complete), (3, true));
    }

    #[cfg(feature = "lua")]
    #[test]
    fn moves_with_the_same_words_are_typed_apart() {
        let rules = "function moves(n) if n > 1 then leave(n - 1) leave({n - 1, 1}) leave({n - 1, 2}) end end";
        let (game, position) = (Game::from_lua(rules).unwrap(), Position::new([4, 4]));
        game.admit(&position, &crate::Job::new()).unwrap();
        for legal in game.moves(&position) {
            assert_eq!(read_move(&game, &position, &legal.as_typed(&game, &position)).unwrap(), legal);
        }
    }
}
