//! The methods that extend a table, and the choice among them.

mod any_rules;
mod capped;
mod gaps;
mod listed_amounts;
mod lookback;
mod option_sets;
mod sliding;
mod splits;
mod witnesses;

use any_rules::AnyRules;
use listed_amounts::ListedAmounts;
use option_sets::OptionSets;
use sliding::Sliding;
pub(super) use splits::SparseSpace;
use splits::{Moves, Splits};

use super::vector::Vectors;
use super::window::Scheme;
use super::{Values, ValuesByCap};
use crate::error::Result;
use crate::job::Job;
use crate::rules::{Family, Game, Structure, SubtractionSet};

/// One way to compute values by mex. All that it remembers follows from the values, so it can
/// take over a table of any length.
pub(super) trait Kernel: Send + Sync {
    /// Appends values until there are `len`.
    fn extend(&mut self, values: &mut Values, len: usize, job: &Job) -> Result<()>;

    /// What the latest `heaps` heaps of `values` are charged, in steps of about a nanosecond. It
    /// follows from the rules and the values, never from the processor, the threads or the clock.
    fn work(&mut self, values: &Values, heaps: u64) -> u64;

    /// The last heap that it computes, so that memory stays within a few gigabytes.
    fn limit(&self) -> u64;

    /// Whether it ever has a [`scheme`](Self::scheme).
    fn may_have_a_scheme(&self) -> bool {
        false
    }

    /// How a [window](super::window) could go on from `values`, if one can.
    fn scheme(&mut self, _values: &Values) -> Option<Scheme> {
        None
    }
}

pub(super) fn choose(game: &Game, structure: &Structure, vectors: Vectors) -> Box<dyn Kernel> {
    match structure {
        Structure::Code(code) => match Sliding::for_code(code, vectors) {
            Some(sliding) => Box::new(sliding),
            None if code.cycle().is_empty() && code.most_parts() == 2 => {
                Box::new(Splits::new(Moves::of(code), vectors))
            }
            None => Box::new(OptionSets::new(code.clone())),
        },
        Structure::Subtraction(SubtractionSet::Finite(amounts)) => Box::new(Sliding::taking(amounts, vectors)),
        Structure::Subtraction(SubtractionSet::AllBut(barred)) => Box::new(Sliding::taking_all_but(barred, vectors)),
        Structure::TakeAnyOrPass => Box::new(Sliding::with_pass(vectors)),
        Structure::Subtraction(endless) => Box::new(ListedAmounts::new(endless.clone(), vectors)),
        Structure::UnequalSplits => Box::new(Splits::new(Moves::unequal_splits(), vectors)),
        Structure::Unknown if matches!(game.family(), Family::Fibonacci(_)) => Box::new(ValuesByCap::default()),
        Structure::Unknown => Box::new(AnyRules::new(game)),
    }
}
