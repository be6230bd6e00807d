//! An agent that a user of the library wrote. Its moves are checked.

use super::{Agent, Cause, Forfeit, Strategy, Traits, Turn};
use crate::error::Result;
use crate::rules::{Game, Move, Position};

pub(super) struct Custom<F>(pub(super) F);

impl<A: Agent + 'static, F: Fn() -> A + Send + Sync> Strategy for Custom<F> {
    fn agent(&self) -> Result<Box<dyn Agent>> {
        Ok(Box::new(Checked(self.0())))
    }

    fn explain(&self, _: &Game, _: &Position, _: &Move) -> String {
        "It is the caller's own agent, and gives no reasons.".into()
    }

    fn traits(&self) -> Traits {
        Traits { is_foreign: true, ..Traits::default() }
    }
}

struct Checked<A>(A);

impl<A: Agent> Agent for Checked<A> {
    fn choose(&mut self, turn: &mut Turn<'_>) -> std::result::Result<Move, Forfeit> {
        let proposal = self.0.choose(turn)?;
        let illegal = || Forfeit::new(Cause::IllegalMove, format!("its move does not fit {}", turn.position));
        turn.game.legal_move(turn.position, &proposal).ok_or_else(illegal)
    }

    fn game_begins(&mut self, start: &Position, moves_first: bool) {
        self.0.game_begins(start, moves_first);
    }

    fn game_ends(&mut self, last: &Position, won: bool) {
        self.0.game_ends(last, won);
    }
}
