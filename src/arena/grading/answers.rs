//! Positions with their labels, and what the agent did there.

use std::fmt;

use crate::agents::Forfeit;
use crate::rules::{Move, Position};
use crate::tables::{Shown, Table};

#[derive(Clone)]
pub(super) struct Answer {
    pub(super) position: Position,
    pub(super) won: bool,
    pub(super) grundy: Option<u64>,
    pub(super) legal_moves: u64,
    pub(super) winning_moves: u64,
    /// The first winning move, or all where they are to be listed.
    pub(super) wins: Vec<Move>,
    /// The agent is asked where a move wins and, if it can forfeit, wherever there is a move.
    pub(super) chosen: Option<Result<Move, Forfeit>>,
    pub(super) correct: bool,
}

impl Answer {
    pub(super) fn counters(&self) -> u64 {
        self.position.sizes().sum()
    }

    pub(super) fn forfeit(&self) -> Option<&Forfeit> {
        self.chosen.as_ref()?.as_ref().err()
    }

    pub(super) fn winning_results(&self) -> Option<String> {
        let results: Vec<_> = self.wins.iter().map(|winning| self.position.after(winning).to_string()).collect();
        (!results.is_empty()).then(|| results.join(";"))
    }

    /// What it did where that counts toward its accuracy.
    fn attempt(&self) -> Option<&Result<Move, Forfeit>> {
        self.chosen.as_ref().filter(|_| !self.wins.is_empty())
    }

    fn agent_move(&self) -> Option<Shown<impl fmt::Display>> {
        let attempt = self.attempt()?;
        Some(Shown(fmt::from_fn(move |f| match attempt {
            Ok(chosen) => write!(f, "{}", chosen.words(&self.position)),
            Err(forfeit) => write!(f, "forfeit: {forfeit}"),
        })))
    }
}

/// A row a position, with a column for each of the first `piles` piles.
pub(super) fn labels(answers: &[Answer], piles: usize) -> Table {
    let rows = || answers.iter();
    let with_size = |table: Table, index: usize| {
        let sizes = rows().map(|row| row.position.piles().get(index).map_or(0, |pile| pile.size()));
        table.with(format!("pile_{}", index + 1), sizes)
    };
    let after = |row: &Answer, chosen: Option<&Move>| Some(Shown(row.position.after(chosen?)));
    (0..piles)
        .fold(Table::new().with("position", rows().map(|row| Shown(&row.position))), with_size)
        .with("counters", rows().map(Answer::counters))
        .with("won", rows().map(|row| row.won))
        .with("grundy", rows().map(|row| row.grundy))
        .with("legal_moves", rows().map(|row| row.legal_moves))
        .with("winning_moves", rows().map(|row| row.winning_moves))
        .with("best_move", rows().map(|row| Some(Shown(row.wins.first()?.words(&row.position)))))
        .with("best_result", rows().map(|row| after(row, row.wins.first())))
        .with("agent_move", rows().map(Answer::agent_move))
        .with("agent_result", rows().map(|row| after(row, row.attempt()?.as_ref().ok())))
        .with("correct", rows().map(|row| row.attempt().map(|_| row.correct)))
}
