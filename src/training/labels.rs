//! Who wins each of many positions, with no text and no moves.

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::{Game, Pile, Position};
use crate::solver::{Reach, Solver};

const ROWS_A_CHUNK: usize = 1 << 12;

/// The solver's answers for many positions. All are proved: where only a conjecture would serve, there are no labels.
///
/// ```
/// let labels = nimlab::training::Labels::of(&"nim".parse()?, &[3, 4, 5, 1, 2, 3], 3, &nimlab::Job::new())?;
/// assert!(labels.won().eq([true, false]) && labels.grundy().eq([Some(2), Some(0)]));
/// # Ok::<(), nimlab::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Labels(Vec<Option<(bool, Option<u64>)>>);

impl Labels {
    /// `sizes` has the positions one after another, each of so many fresh `piles`.
    pub fn of(game: &Game, sizes: &[u64], piles: usize, job: &Job) -> Result<Self> {
        if piles == 0 || !sizes.len().is_multiple_of(piles) {
            return Err(Error::input(format!("{} sizes make no positions of {piles} piles", sizes.len())));
        }
        let (mut labels, rows) = (Self(vec![None; sizes.len() / piles]), || sizes.chunks(piles));
        // A solver for the largest position mostly covers all others, which then need not be stored.
        let largest = rows().max_by_key(|row| row.iter().max()).map(|row| Position::new(row.iter().copied()));
        labels.fill_in(game, largest.as_slice(), sizes, piles, job)?;
        let open = rows().zip(&labels.0).filter(|(_, label)| label.is_none());
        let open: Vec<_> = open.map(|(row, _)| Position::new(row.iter().copied())).collect();
        labels.fill_in(game, &open, sizes, piles, job)?;
        assert!(labels.0.iter().all(Option::is_some), "a solver covers its reach");
        Ok(labels)
    }

    /// Adds the labels that a solver for `reach` can give.
    fn fill_in(&mut self, game: &Game, reach: &[Position], sizes: &[u64], piles: usize, job: &Job) -> Result<()> {
        if reach.is_empty() {
            return Ok(());
        }
        let solver = Solver::prepare(game, Reach::PlayFrom(reach), job)?;
        let stage = job.stage("positions", Some(self.0.len() as u64));
        let chunks = self.0.par_chunks_mut(ROWS_A_CHUNK).zip(sizes.par_chunks(ROWS_A_CHUNK * piles));
        chunks.try_for_each(|(labels, sizes)| {
            let mut position = Position::default();
            for (label, row) in labels.iter_mut().zip(sizes.chunks(piles)).filter(|(label, _)| label.is_none()) {
                job.check()?;
                position.piles_mut().clear();
                position.piles_mut().extend(row.iter().copied().map(Pile::new));
                *label = solver.covers(&position).then(|| (solver.is_won(&position), solver.grundy(&position)));
            }
            stage.advance(labels.len() as u64);
            Ok(())
        })
    }

    /// Whether the player to move can force a win, for each position.
    pub fn won(&self) -> impl ExactSizeIterator<Item = bool> {
        self.0.iter().map(|label| label.is_some_and(|label| label.0))
    }

    /// Each position's Grundy value. None in misère play, and where only the winner is known.
    pub fn grundy(&self) -> impl ExactSizeIterator<Item = Option<u64>> {
        self.0.iter().map(|label| label.and_then(|label| label.1))
    }
}
