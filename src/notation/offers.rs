//! Moves for a person to choose from.

use super::read_move;
use crate::error::Result;
use crate::rules::{GO_ON, Game, Move, Position, STOP};

impl Game {
    /// The first `most` legal moves, and whether those are all.
    pub fn offers(&self, position: &Position, most: usize) -> Result<(Vec<Move>, bool)> {
        let mut moves = Vec::new();
        let visit = self.visit_moves(position, |legal| {
            if moves.len() == most {
                return STOP;
            }
            moves.push(legal.clone());
            GO_ON
        });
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
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_say_whether_they_are_all() {
        let offered = |sizes: [u64; 2]| Game::default().offers(&Position::new(sizes), 7).unwrap();
        assert_eq!(
            [[3, 4], [4, 4], [1, 10_000_000]].map(offered).map(|(moves, all)| (moves.len(), all)),
            [(7, true), (7, false), (7, false)]
        );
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
