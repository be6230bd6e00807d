//! The native half of the Python package. It is private: `python/nimlab` has the signatures, types and examples.
//!
//! A function here takes a Python function's arguments as one dictionary, makes one [`Call`](call::Call) into the
//! library, and gives an [`Answer`](answer::Answer).

mod agents;
mod answer;
mod arguments;
mod call;
mod failure;
mod frame;
mod game;
mod grading;
mod progress;
mod records;
mod rules;
mod theory;
mod tournament;
mod training;
mod values;

#[pyo3::pymodule]
mod _nimlab {
    #[pymodule_export]
    use crate::{
        answer::Answer,
        game::{Game, catalogue},
        grading::grade,
        records::{Sitting, read_positions, replay, report},
        theory::{check_certificate, pattern, prove, quotient, solve, solve_all, survey},
        tournament::{open_tournament, tournament},
        training::{Boards, label},
        values::values,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
