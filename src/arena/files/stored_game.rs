//! One row of a tournament's file, and whether any game can have had it.

use serde::Deserialize;

use crate::agents::{Cause, Forfeit};
use crate::arena::rows::PLAYED_OUT;
use crate::arena::{GameLog, Grades};
use crate::text::quoted;

/// `S` is its kind of text. Where a checksum vouches for the file, names and starts need not be read.
#[derive(Debug, Deserialize)]
pub(super) struct StoredGame<S> {
    pub(super) game: u64,
    pub(super) first: Option<S>,
    pub(super) second: Option<S>,
    pub(super) winner: Option<S>,
    pub(super) start: Option<S>,
    pub(super) first_won: bool,
    pub(super) moves: u32,
    pub(super) ending: S,
    pub(super) start_won: Option<bool>,
    pub(super) first_winning_positions: Option<u32>,
    pub(super) first_blunders: Option<u32>,
    pub(super) first_earliest_blunder: Option<u32>,
    pub(super) second_winning_positions: Option<u32>,
    pub(super) second_blunders: Option<u32>,
    pub(super) second_earliest_blunder: Option<u32>,
    pub(super) fingerprint: Option<u64>,
    pub(super) forfeit: Option<S>,
}

impl<S: AsRef<str>> StoredGame<S> {
    /// The game, or what cannot be true of it. `seated` are the agents that the schedule gives it.
    pub(super) fn log(&self, seated: [&str; 2], is_misere: bool, is_graded: bool) -> Result<GameLog, String> {
        let ending = self.ending.as_ref();
        let cause = Cause::ALL.into_iter().find(|cause| cause.name() == ending);
        if cause.is_none() && ending != PLAYED_OUT {
            return Err(format!("has the unknown ending {}", quoted(ending)));
        }
        let counts = [
            [self.first_winning_positions, self.first_blunders, self.first_earliest_blunder],
            [self.second_winning_positions, self.second_blunders, self.second_earliest_blunder],
        ];
        let grades = counts.map(|counts| {
            let [chances, blunders, first_blunder] = counts.map(Option::unwrap_or_default);
            Grades { chances, blunders, first_blunder }
        });
        let names = [(&self.first, 0), (&self.second, 1), (&self.winner, usize::from(!self.first_won))];
        if names.iter().any(|(name, seat)| name.as_ref().is_some_and(|name| name.as_ref() != seated[*seat])) {
            return Err("names players, or a winner, that do not fit the schedule and the result".into());
        }
        if self.first_won != (self.moves.is_multiple_of(2) == (is_misere && cause.is_none())) {
            return Err("has a winner that does not fit its number of moves".into());
        }
        let log = GameLog {
            first_won: self.first_won,
            start_won: self.start_won,
            plies: self.moves,
            grades,
            fingerprint: self.fingerprint.unwrap_or(0),
            forfeit: cause.map(|cause| Box::new(Forfeit::new(cause, self.forfeit.as_ref().map_or("", S::as_ref)))),
            moves: Vec::new(),
        };
        if self.start_won.is_some() != is_graded || !grades_are_possible(&log) {
            return Err("has counts of blunders and winning positions that no game can have".into());
        }
        Ok(log)
    }
}

/// One player at a time holds the win: first the favourite, and then whoever a blunder hands it to.
/// The holder's moves are the winning positions.
fn grades_are_possible(log: &GameLog) -> bool {
    let Some(start_won) = log.start_won else { return log.grades == [Grades::default(); 2] };
    let fits_its_seat = |seat: u32| {
        let Grades { chances, blunders, first_blunder } = log.grades[seat as usize];
        let is_its_move = first_blunder <= log.plies && first_blunder % 2 != seat;
        let turns = log.plies / 2 + log.plies % 2 * (1 - seat);
        blunders <= chances
            && chances <= turns
            && if blunders == 0 { first_blunder == 0 } else { first_blunder > 0 && is_its_move }
    };
    let [favourite, other] = if start_won { log.grades } else { [log.grades[1], log.grades[0]] };
    let Some(handovers @ 0..=1) = favourite.blunders.checked_sub(other.blunders) else { return false };
    // A move from a winning position is followed by one from a lost position, unless it is a blunder.
    let sound = |grades: Grades| u64::from(grades.chances - grades.blunders);
    let mover_holds_it_at_the_end = (start_won == (handovers == 0)) == log.plies.is_multiple_of(2);
    [0, 1].into_iter().all(fits_its_seat)
        && (log.forfeit.is_some() || log.first_won == (start_won == (handovers == 0)))
        && (other.blunders == 0 || favourite.first_blunder < other.first_blunder)
        && u64::from(favourite.blunders)
            + u64::from(other.blunders)
            + 2 * (sound(favourite) + sound(other))
            + u64::from(!start_won)
            == u64::from(log.plies) + u64::from(!mover_holds_it_at_the_end)
}
