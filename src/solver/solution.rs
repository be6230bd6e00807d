//! The answer for one position.

use std::fmt::Display;

use serde::{Serialize, Serializer};

use super::batch::{self, Row, winner};
use super::{Evidence, Reach, Solver, Status, Working};
use crate::error::Result;
use crate::job::Job;
use crate::rules::{Convention, GO_ON, Game, Move, Position, STOP};
use crate::tables::{Shown, Table};

/// Who wins a position, and how. It displays as a lesson for the terminal, and keeps its solver's tables alive.
#[derive(Debug, Clone)]
pub struct Solution {
    pub(super) solver: Solver,
    position: Position,
    won: bool,
    winning_moves: Vec<Move>,
    lists_every_move: bool,
    pub(super) working: Option<Working>,
    /// With the quickest win or the longest defence.
    pub(super) remoteness: Option<(u64, Option<Move>)>,
}

impl Solution {
    /// Solves `position` and lists up to `most_moves` of its winning moves.
    pub fn find(game: &Game, position: &Position, most_moves: usize, job: &Job) -> Result<Self> {
        let solver = Solver::prepare(game, Reach::Answer(std::slice::from_ref(position)), job)?;
        Ok(solver.solve(position, most_moves))
    }

    /// The game that was solved.
    pub fn game(&self) -> &Game {
        self.solver.game()
    }

    /// The position that was solved.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whether the player to move can force a win.
    pub fn first_player_wins(&self) -> bool {
        self.won
    }

    /// What the answer rests on.
    pub fn evidence(&self) -> Evidence {
        self.solver.method.evidence(&self.position)
    }

    /// Whether the answer is proved or rests on a conjecture.
    pub fn status(&self) -> Status {
        self.evidence().status()
    }

    /// The same for the winner alone. A theorem may prove that and leave the value to a conjecture.
    pub fn winner_status(&self) -> Status {
        self.solver.method.evidence_of_winner(&self.position).status()
    }

    /// How it was found, such as `closed form`, `period` or `quotient`.
    pub fn method(&self) -> &'static str {
        self.solver.method.name()
    }

    /// Why the position is won or lost, in a sentence or two.
    pub fn reason(&self) -> String {
        if !self.solver.method.is_admitted(&self.position) || self.game().has_move(&self.position) {
            return self.solver.reason(&self.position);
        }
        format!("There is no move. {}", self.game().convention().rule())
    }

    /// The position's Grundy value. None in misère play, and where only the winner is known.
    pub fn grundy(&self) -> Option<u64> {
        self.solver.grundy(&self.position)
    }

    /// The normal-play value of each pile, where the answer is read off those values.
    pub fn pile_values(&self) -> Option<Vec<u64>> {
        self.solver.pile_values(&self.position)
    }

    /// The moves that keep the win.
    pub fn winning_moves(&self) -> &[Move] {
        &self.winning_moves
    }

    /// False where there are, or may be, more winning moves than those listed.
    pub fn lists_every_move(&self) -> bool {
        self.lists_every_move
    }

    /// The number of winning moves, listed or not. None where they are too many to count in a moment.
    pub fn winning_move_count(&self) -> Option<u64> {
        if self.lists_every_move {
            Some(self.winning_moves.len() as u64)
        } else {
            self.solver.count_winning_moves(&self.position)
        }
    }

    /// The working, if it was [asked for](super::Question::with_working).
    pub fn working(&self) -> Option<&Working> {
        self.working.as_ref()
    }

    /// The moves left when the winner hurries and the loser delays, if that was [asked for](super::Question::with_remoteness).
    pub fn remoteness(&self) -> Option<u64> {
        self.remoteness.as_ref().map(|remoteness| remoteness.0)
    }

    /// A row for each winning move, or one without a move: `position`, `winner`, `status`, `grundy`, `move`, `result`.
    pub fn table(&self) -> Table {
        let (position, won, status, grundy) = (&self.position, self.won, self.status(), self.grundy());
        let moves = self.winning_moves.iter().cloned().map(Some).chain(self.winning_moves.is_empty().then_some(None));
        let rows: Vec<_> = moves.map(|winning| Row { position, won, status, grundy, winning }).collect();
        let table = batch::table(&rows);
        match self.remoteness() {
            Some(left) => table.with("remoteness", vec![left; rows.len()]),
            None => table,
        }
        .naming_game(self.game())
    }

    /// Each listed `move`, and its `result` as `show` has it.
    pub(super) fn moves_table<T: Display>(&self, show: impl Fn(Position) -> T) -> Table {
        let (position, moves) = (&self.position, || self.winning_moves.iter());
        let table = Table::new().with("move", moves().map(|winning| Shown(winning.words(position))));
        table.with("result", moves().map(|winning| Shown(show(position.after(winning)))))
    }
}

#[derive(Serialize)]
struct Document<'a> {
    variant: &'a str,
    convention: Convention,
    position: String,
    winner: &'static str,
    status: Status,
    grundy: Option<u64>,
    method: &'static str,
    winning_moves: Table,
    more_moves: bool,
    winning_move_count: Option<u64>,
    winner_status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<u64>,
    #[serde(flatten)]
    working: Option<&'a Working>,
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let position = &self.position;
        let document = Document {
            variant: self.game().name(),
            convention: self.game().convention(),
            position: position.to_string(),
            winner: winner(self.won),
            status: self.status(),
            grundy: self.grundy(),
            method: self.method(),
            winning_moves: self.moves_table(|result| result),
            more_moves: !self.lists_every_move,
            winning_move_count: self.winning_move_count(),
            winner_status: self.winner_status(),
            remoteness: self.remoteness(),
            working: self.working(),
        };
        document.serialize(serializer)
    }
}

impl Solver {
    pub(crate) fn solve(&self, position: &Position, most_moves: usize) -> Solution {
        let won = self.is_won(position);
        let mut winning_moves = Vec::new();
        let mut list = |winning: &Move| {
            if winning_moves.len() == most_moves {
                return STOP;
            }
            winning_moves.push(winning.clone());
            GO_ON
        };
        let lists_every_move = !won
            || self.visit_winning_moves(position, &mut list).is_continue()
                && self.method.finds_every_winning_move(position);
        Solution {
            solver: self.clone(),
            position: position.clone(),
            won,
            winning_moves,
            lists_every_move,
            working: None,
            remoteness: None,
        }
    }
}
