//! Grundy values of single piles in normal play, computed by mex from the rules.
//!
//! A [`GrundyTable`] holds exactly the heaps that it is asked for. To let a proved period take over,
//! or for rows and charts, see [`PatternSearch::values`](crate::pattern::PatternSearch::values).
//!
//! ```
//! use nimlab::{GrundyTable, Job};
//!
//! let (job, kayles) = (Job::new(), "kayles".parse()?);
//! let mut table = GrundyTable::compute(&kayles, 5, &job)?;
//! assert_eq!((table.get(5), table.get(27)), (Some(4), None));
//!
//! table.extend_to(27, &job)?;
//! assert_eq!(table.get(27), Some(8));
//! # Ok::<(), nimlab::Error>(())
//! ```

mod by_cap;
mod checkpoint;
mod closed_form;
mod from_moves;
mod kernel;
mod table;
mod value_set;
mod values;
mod vector;
mod window;
mod working;

#[cfg(test)]
mod tests;

pub(crate) use by_cap::ValuesByCap;
#[cfg(any(test, fuzzing))]
pub(crate) use checkpoint::read_checkpoint;
pub(crate) use closed_form::ClosedForm;
pub(crate) use from_moves::ValuesFromMoves;
pub use table::GrundyTable;
pub(crate) use value_set::first_clear_bit;
pub(crate) use values::{Cell, Values, with_cells};
pub(crate) use window::{Recurrence, Window};
pub use working::Working;
