//! The typed form of users' rules, which the compiled evaluator runs and the prover reads.
//!
//! It comes of running the rules on unknown piles. Locals, helpers, early returns, tables of a fixed
//! shape and the loops over them vanish on the way. What is left is pure terms over the unbounded
//! integers, and four statements.
//!
//! Each way to fail, such as dividing by zero, is a [`Statement::Fail`] under its condition, so a term
//! matters only where it is defined. The one fault besides is to leave a negative number.

mod calls;
mod expressions;
mod lower;
mod memory;
mod numbers;
mod statements;
mod terms;

use std::fmt;

pub(crate) use super::library::Builtin as Function;
pub(crate) use lower::{lower, lower_condition, lower_value};
pub(super) use lower::{lower_line, lower_script};
pub(crate) use terms::{Number, NumberTerm, Operator, Terms, Truth, TruthTerm};

#[derive(Debug, Clone)]
pub(crate) enum Statement {
    If {
        condition: Truth,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// `counter` runs from `first`, by a `step` that is not 0, while it is not past `last`.
    For {
        counter: Number,
        first: Number,
        last: Number,
        step: Number,
        body: Vec<Statement>,
        line: usize,
    },
    /// For coupled piles the whole next position, which `is_position` has accepted. Otherwise the parts, in any order.
    Leave {
        piles: Vec<Part>,
        line: usize,
    },
    Fail {
        line: usize,
    },
}

impl Statement {
    pub(super) fn only_if(self, condition: Truth) -> Self {
        if condition == Truth::TRUE { self } else { Self::If { condition, then: vec![self], otherwise: Vec::new() } }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Part {
    pub(crate) size: Number,
    pub(crate) state: Number,
}

/// A value, and where working it out is an error.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Guarded<T> {
    pub(crate) value: T,
    pub(crate) fails: Truth,
}

pub(crate) struct TypedRules {
    pub(crate) terms: Terms,
    /// The names of coupled piles; or `n` and `state`.
    pub(crate) parameters: Vec<String>,
    pub(crate) is_coupled: bool,
    pub(crate) moves: Vec<Statement>,
    pub(crate) is_position: Guarded<Truth>,
}

/// An expression in named parameters, and where working it out is an error.
pub(crate) struct Claim<T> {
    pub(crate) terms: Terms,
    pub(crate) value: T,
    pub(crate) fails: Truth,
}

/// Why rules have no typed form.
#[derive(Debug, Clone)]
pub(crate) struct Outside {
    pub(crate) line: usize,
    pub(crate) reason: String,
}

impl fmt::Display for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.reason)
    }
}

type Lowered<T> = Result<T, Outside>;
