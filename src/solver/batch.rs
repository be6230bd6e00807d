//! The answers for many positions, as rows.

use rayon::prelude::*;

use super::{Remoteness, Solver, Status};
use crate::error::Result;
use crate::job::Job;
use crate::rules::{Move, Position};
use crate::tables::{Shown, Table};

const ROWS_A_BATCH: usize = 1 << 16;

/// Positions that are ready to be answered. [`Question::answer_each`](super::Question::answer_each) makes one.
#[derive(Debug, Clone)]
pub struct Batch<'a> {
    pub(super) solver: Solver,
    pub(super) positions: &'a [Position],
    pub(super) remoteness: Option<Remoteness>,
    pub(super) with_counts: bool,
}

impl Batch<'_> {
    /// A row a position: `position`, `winner`, `status`, `grundy`, and one winning `move` with its `result`.
    /// Where they were asked for, `winning_move_count` and `remoteness` follow.
    pub fn batches(&self, job: &Job) -> impl Iterator<Item = Result<Table>> {
        let stage = job.stage("positions", Some(self.positions.len() as u64));
        self.positions.chunks(ROWS_A_BATCH).map(move |positions| {
            let rows: Vec<Row<'_>> =
                positions.par_iter().map(|position| job.check().map(|()| self.row(position))).collect::<Result<_>>()?;
            let mut table = table(&rows);
            if self.with_counts {
                let counts = positions
                    .par_iter()
                    .map(|position| job.check().map(|()| self.solver.count_winning_moves(position)));
                table = table.with("winning_move_count", counts.collect::<Result<Vec<_>>>()?);
            }
            if let Some(remoteness) = &self.remoteness {
                table = table.with("remoteness", positions.iter().map(|position| remoteness.of(position)));
            }
            stage.advance(rows.len() as u64);
            Ok(table.naming_game(self.solver.game()))
        })
    }

    fn row<'a>(&self, position: &'a Position) -> Row<'a> {
        let (solver, won) = (&self.solver, self.solver.is_won(position));
        let winning = won.then(|| solver.winning_move(position)).flatten();
        Row {
            position,
            won,
            status: solver.method.evidence(position).status(),
            grundy: solver.grundy(position),
            winning,
        }
    }
}

pub(super) struct Row<'a> {
    pub(super) position: &'a Position,
    pub(super) won: bool,
    pub(super) status: Status,
    pub(super) grundy: Option<u64>,
    pub(super) winning: Option<Move>,
}

pub(super) fn winner(won: bool) -> &'static str {
    if won { "first" } else { "second" }
}

pub(super) fn table(rows: &[Row<'_>]) -> Table {
    let moves = || rows.iter().map(|row| Some((row.position, row.winning.as_ref()?)));
    Table::new()
        .with("position", rows.iter().map(|row| Shown(row.position)))
        .with("winner", rows.iter().map(|row| winner(row.won)))
        .with("status", rows.iter().map(|row| row.status.name()))
        .with("grundy", rows.iter().map(|row| row.grundy))
        .with("move", moves().map(|made| made.map(|(position, winning)| Shown(winning.words(position)))))
        .with("result", moves().map(|made| made.map(|(position, winning)| Shown(position.after(winning)))))
}
