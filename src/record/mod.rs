//! Games that are being played or have been: their moves, their verdicts and a class's results.
//!
//! ```
//! use nimlab::record::{Class, Scoresheet, Setup};
//! use nimlab::{Job, Position, notation::Assumed};
//!
//! // A game in progress takes one step at a time.
//! let job = Job::new();
//! let mut sitting = Setup::new("nim".parse()?, Position::new([1, 2])).second("optimal".parse()?).begin(&job)?;
//! sitting.play("take 2 from pile 2")?;
//! sitting.agent_turn(&job)?;
//! assert_eq!(sitting.record().outcome(), "optimal wins by making the last move.");
//!
//! // A game from paper is checked against the rules, and then judged.
//! let typed = "players: Ann, Bob\n2 3\n2 1\n1 1\n0 1\n0 0\n";
//! let record = Scoresheet::from_bytes(typed.as_bytes(), &Assumed::default(), &job)?.into_record(None)?;
//! let review = record.review(&job)?;
//! assert_eq!((review.verdict(1).name(), review.grundy(1)), ("blunder", Some(3)));
//!
//! let class = Class::of([&review, &sitting.review()]);
//! assert_eq!(class.standings().wins().next(), Some(("Bob", 1, 1)));
//! # Ok::<(), nimlab::Error>(())
//! ```
//!
//! A *seat* is 0 for whoever began, and 1 for the other player. A *ply* is one player's move, counted from 1.

mod class;
mod conduct;
mod exercise;
mod folder;
mod hint;
mod learning;
mod paper;
mod player;
mod reading;
mod review;
mod rows;
mod save_file;
mod scoresheet;
mod seating;
mod sitting;
mod standings;
mod stored;
mod tries;
mod usual_start;

#[cfg(test)]
mod tests;

pub use class::Class;
pub use exercise::{Exercise, Fixture};
pub use folder::GameFiles;
pub use hint::Hint;
pub use learning::{Learner, Learning};
pub use player::Player;
pub use reading::Reading;
pub use review::Review;
pub use save_file::SaveFile;
pub use scoresheet::Scoresheet;
pub use sitting::{Setup, Sitting};
pub use standings::Standings;
pub use stored::SavedGame;
pub use tries::Chances;
pub use usual_start::usual_start;

use crate::error::{Error, Limit, Result};
use crate::rules::{Game, LONGEST_GAME, Move, Position};
use crate::text::{printable, shortened};

/// Room for a person's name, or for the command of an outside program.
const LONGEST_NAME: usize = 1_000;

/// How a game stands after its last move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending<'a> {
    /// No move is left.
    Win {
        /// The winner's seat.
        winner: usize,
    },
    /// The player to move resigned, or was an agent that failed to move.
    Forfeit {
        /// The winner's seat.
        winner: usize,
        /// What the loser did.
        cause: &'a str,
    },
    /// It can go on.
    Unfinished,
}

impl Ending<'_> {
    /// `win`, `forfeit` or `unfinished`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Win { .. } => "win",
            Self::Forfeit { .. } => "forfeit",
            Self::Unfinished => "unfinished",
        }
    }

    /// The winner's seat, if there is one.
    pub fn winner(self) -> Option<usize> {
        match self {
            Self::Win { winner } | Self::Forfeit { winner, .. } => Some(winner),
            Self::Unfinished => None,
        }
    }
}

/// One move of a record, between its two positions.
#[derive(Debug, Clone, Copy)]
pub struct Step<'a> {
    pub(crate) ply: usize,
    pub(crate) seat: usize,
    pub(crate) chosen: &'a Move,
    pub(crate) before: &'a Position,
    pub(crate) after: &'a Position,
}

impl<'a> Step<'a> {
    /// The move's number, from 1.
    pub fn ply(self) -> usize {
        self.ply
    }

    /// Who made it.
    pub fn seat(self) -> usize {
        self.seat
    }

    /// The move.
    pub fn chosen(self) -> &'a Move {
        self.chosen
    }

    /// The position that it was made in.
    pub fn before(self) -> &'a Position {
        self.before
    }

    /// The position that it left.
    pub fn after(self) -> &'a Position {
        self.after
    }
}

/// Who played what, from which start.
#[derive(Debug, Clone)]
pub struct Record {
    game: Game,
    start: Position,
    players: [String; 2],
    moves: Vec<Move>,
    position: Position,
    /// Why the player to move forfeited.
    forfeit: Option<String>,
    conduct: conduct::Conduct,
}

impl Record {
    /// The names are made safe to print, since they may come from anyone's file.
    pub(crate) fn new(game: Game, start: Position, players: [String; 2]) -> Self {
        let players = players.map(|name| shortened(&name, LONGEST_NAME));
        let (position, conduct) = (start.clone(), conduct::Conduct::default());
        Self { game, start, players, moves: Vec::new(), position, forfeit: None, conduct }
    }

    /// The rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The names, by seat.
    pub fn players(&self) -> &[String; 2] {
        &self.players
    }

    /// The name in seat 0 or 1.
    pub fn name(&self, seat: usize) -> &str {
        &self.players[seat]
    }

    pub(crate) fn rename(&mut self, seat: usize, name: &str) {
        self.players[seat] = shortened(name, LONGEST_NAME);
    }

    /// The moves, in order.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Whose turn it is, or would be.
    pub fn seat_to_move(&self) -> usize {
        self.moves.len() % 2
    }

    /// Adds a move, which must be legal in [`position`](Self::position).
    pub(crate) fn push(&mut self, chosen: Move) {
        self.position.apply(&chosen);
        self.moves.push(chosen);
    }

    /// Like [`push`](Self::push), but refuses to outgrow what a record can hold.
    pub(crate) fn push_within_limits(&mut self, chosen: Move) -> Result<()> {
        if self.moves.len() as u64 >= LONGEST_GAME {
            return Err(Error::past(Limit::Moves, LONGEST_GAME, "a game has at most {} moves"));
        }
        if chosen.changes().last().is_some_and(|change| change.0 >= self.position.piles().len()) {
            self.position.after(&chosen).check_size()?;
        }
        self.push(chosen);
        Ok(())
    }

    /// Ends the game against the player to move. `cause` says what that player did.
    pub(crate) fn forfeit(&mut self, cause: impl Into<String>) {
        self.forfeit = Some(cause.into());
    }

    /// Goes back to the position after the first `plies` moves.
    pub(crate) fn rewind(&mut self, plies: usize) {
        self.position = self.position_after(plies);
        self.moves.truncate(plies);
        self.conduct.times.split_off(&(plies + 1));
        self.forfeit = None;
    }

    /// The position after the first `plies` moves.
    pub fn position_after(&self, plies: usize) -> Position {
        let mut position = self.start.clone();
        self.moves.iter().take(plies).for_each(|chosen| position.apply(chosen));
        position
    }

    /// Who has won, and how.
    pub fn ending(&self) -> Ending<'_> {
        let (stuck, other) = (self.seat_to_move(), 1 - self.seat_to_move());
        match &self.forfeit {
            Some(cause) => Ending::Forfeit { winner: other, cause },
            None if self.game.has_move(&self.position) => Ending::Unfinished,
            None => Ending::Win { winner: if self.game.is_misere() { stuck } else { other } },
        }
    }

    /// The ending as a sentence, which holds `NAME wins` where there is a winner.
    pub fn outcome(&self) -> String {
        match self.ending() {
            Ending::Unfinished => format!("Unfinished: {} is to move.", self.name(self.seat_to_move())),
            Ending::Forfeit { winner, cause } => {
                format!("{} wins, as {} forfeits: {}", self.name(winner), self.name(1 - winner), printable(cause))
            }
            Ending::Win { winner } if self.moves.is_empty() => {
                format!("{} wins: the start allows no move.", self.name(winner))
            }
            Ending::Win { winner } if self.game.is_misere() => {
                format!("{} wins: {} made the last move.", self.name(winner), self.name(1 - winner))
            }
            Ending::Win { winner } => format!("{} wins by making the last move.", self.name(winner)),
        }
    }

    /// Shows each move in order. No position is copied, so a long game of many piles is cheap.
    pub fn visit_steps(&self, mut visit: impl FnMut(Step<'_>)) {
        let (mut before, mut after) = (self.start.clone(), self.start.clone());
        for (index, chosen) in self.moves.iter().enumerate() {
            after.apply(chosen);
            visit(Step { ply: index + 1, seat: index % 2, chosen, before: &before, after: &after });
            before.apply(chosen);
        }
    }
}

#[cfg(test)]
pub(crate) mod samples {
    use super::*;
    use crate::Rng;

    /// A game between Ann and Bob through these positions.
    pub(crate) fn through(game: &str, positions: &[&str]) -> Record {
        let mut record = Record::new(game.parse().unwrap(), positions[0].parse().unwrap(), players());
        for after in &positions[1..] {
            record.push(record.game.move_to(&record.position, &after.parse().unwrap()).unwrap());
        }
        record
    }

    /// A whole game of random moves from a small random start.
    pub(crate) fn random(game: &Game, rng: &mut Rng) -> Record {
        let piles = if game.name() == "wythoff" { 2 } else { 4 };
        let mut record = Record::new(game.clone(), Position::new((0..piles).map(|_| 1 + rng.below(9))), players());
        while let Some(chosen) = game.random_move(&record.position, rng) {
            record.push(chosen);
        }
        record
    }

    fn players() -> [String; 2] {
        ["Ann".into(), "Bob".into()]
    }
}

#[cfg(test)]
mod endings {
    use super::samples::through;
    use super::*;

    #[test]
    fn the_convention_decides_who_wins() {
        assert_eq!(through("nim", &["1 2", "0 2", "0 0"]).ending(), Ending::Win { winner: 1 });
        assert_eq!(through("misere", &["1 2", "0 2", "0 0"]).ending(), Ending::Win { winner: 0 });
        assert_eq!(through("grundy", &["2 1"]).ending(), Ending::Win { winner: 1 });
    }

    #[test]
    fn a_name_cannot_steer_a_terminal() {
        let record = Record::new(Game::default(), Position::new([1]), ["A\x1b[2J".into(), "B".into()]);
        assert_eq!(record.name(0), "A\\u{1b}[2J");
    }

    #[test]
    fn the_player_to_move_forfeits_and_rewinding_takes_that_back() {
        let mut record = through("lasker", &["5", "2 3"]);
        record.forfeit("no answer");
        assert_eq!(record.outcome(), "Ann wins, as Bob forfeits: no answer");
        record.rewind(0);
        assert_eq!((record.ending(), record.position()), (Ending::Unfinished, record.start()));
    }
}
