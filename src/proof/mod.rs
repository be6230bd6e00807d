//! Theorems about piles of every size, found and checked by machine.
//!
//! ```
//! use nimlab::proof::{Certificate, Claim, Prover};
//! use nimlab::{Game, Job, Position};
//!
//! let (game, job): (Game, _) = ("subtract:1-3".parse()?, Job::new());
//! let verdict = Prover::new(&game).run(&job)?;
//! let theorem = verdict.theorem().expect("this game is periodic");
//! assert!(theorem.statement().ends_with("G(n) = n mod 4."));
//! assert_eq!(theorem.is_lost(&Position::new([1_000_000_000_000_000_000])), Some(true));
//! theorem.certificate().check(Certificate::USUAL_STEPS, &job)?;
//!
//! let verdict = Prover::new(&game).claim(Claim::losing("n % 4 == 0 and n < 1000000")).run(&job)?;
//! assert_eq!(verdict.counterexample(), Some(&Position::new([1_000_000])));
//! # Ok::<(), nimlab::Error>(())
//! ```
//!
//! Piles are written as digits, and sets of positions become finite automata that read them. Rules made of
//! sums, comparisons, remainders by constants and bit operations are automata too, and so is the set of
//! positions at which an induction over the moves would fail. A statement is proved when that set is empty.

mod built_in;
mod certificate;
mod checker;
#[cfg(feature = "charts")]
mod diagram;
mod guess;
mod prover;
mod solutions;
mod statement;
mod theorem;
mod twin;
mod verdict;
mod workshop;

#[cfg(test)]
mod tests;

pub use certificate::Certificate;
pub use checker::{Claim, Numeration};
#[cfg(feature = "charts")]
pub(crate) use diagram::Diagram;
pub use prover::Prover;
pub use theorem::Theorem;
pub use verdict::{Decision, Verdict};

use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::rules::Game;

/// How much work a proof is worth to something that can do without one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Glance,
    Brief,
    Full,
}

impl Effort {
    /// None where the prover refuses the request, as it does a claim that is not about its game.
    pub(crate) fn verdict(self, prover: Prover, job: &Job) -> Result<Option<Verdict>> {
        let share = match self {
            Self::Glance => 80,
            Self::Brief => 4,
            Self::Full => 1,
        };
        match prover.steps(Prover::USUAL_STEPS / share).run(job) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            verdict => Ok(verdict.ok()),
        }
    }
}

/// A theorem about the game, with so many piles if they are coupled.
pub(crate) fn attempt(game: &Game, piles: usize, effort: Effort, job: &Job) -> Result<Option<Theorem>> {
    let prover = Prover::new(game);
    let verdict = effort.verdict(if game.has_independent_piles() { prover } else { prover.pile_count(piles) }, job)?;
    Ok(verdict.and_then(|verdict| verdict.theorem().cloned()))
}
