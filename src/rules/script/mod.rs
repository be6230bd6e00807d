//! Users' own rules, in Lua.
//!
//! The text is parsed once ([`syntax`]). From the tree come two routes to the same moves: a [`typed`]
//! form with its [`compiled`] evaluators, and [`lua`] itself, for all that those cannot do.
//!
//! Rules can fail and visiting moves cannot. So admitting a pile runs the rules on it and on all that
//! it leads to, once, and everything after that reads the stored options.

mod compiled;
mod conditions;
mod exploration;
mod library;
mod line;
mod listing;
mod lua;
mod moves_function;
mod positions;
mod program;
mod real;
mod syntax;
pub(crate) mod typed;

#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

pub(crate) use conditions::Conditions;
use moves_function::MovesFunction;
pub(crate) use program::Script;

use super::{Dialect, Game, Pile, Source};
use crate::error::{ErrorKind, Result};

/// The steps, a few seconds' worth, that go into a pile when nobody has asked for a table.
const STEPS_TO_ADMIT: u64 = 500_000_000;
/// What sampling a pile too large to admit may spend on each option that is wanted.
const STEPS_A_SAMPLED_OPTION: u64 = 2_000;
/// The simple operations that a step counts as in others' budgets.
const WORK_A_STEP: u64 = 3;

impl Source {
    pub(super) fn compile(&self, dialect: Dialect) -> Result<Game> {
        let moves = match self {
            Self::Conditions { take, split } => {
                return Conditions::new(take.as_deref(), split.as_deref(), dialect).map(Game::of);
            }
            Self::Script { name, text } if dialect == Dialect::Plain => {
                MovesFunction { script: lua::LuaScript::plain(name, text)?, tape: None }
            }
            Self::Script { name, text } => {
                let tree = lua::parse_script(name, text)?;
                let script = lua::LuaScript::new(&tree)?;
                if script.coupled.is_some() {
                    return Ok(positions::game(tree, script));
                }
                MovesFunction::new(&tree, script)?
            }
        };
        Ok(Game::of(Script::new(moves)))
    }

    pub(super) fn refuse_misleading_conditions(&self) -> Result<()> {
        let trees = self.trees()?;
        syntax::with_deep_stack(|| trees.iter().try_for_each(syntax::Tree::refuse_misleading_conditions))?
    }

    /// The script, or each condition.
    fn trees(&self) -> Result<Vec<syntax::Tree>> {
        match self {
            Self::Conditions { take, split } => {
                line::Kind::given(take.as_deref(), split.as_deref()).map(|(kind, text)| kind.parse(text)).collect()
            }
            Self::Script { name, text } => Ok(vec![lua::parse_script(name, text)?]),
        }
    }

    /// The largest number in the rules, however it is spelled. A pattern in smaller piles may end at it.
    pub(crate) fn largest_constant(&self) -> u64 {
        let trees = self.trees().unwrap_or_default();
        let written = syntax::with_deep_stack(|| trees.iter().map(syntax::Tree::largest_constant).max());
        // Lowering also sees what helpers and loops work out.
        let lowered = typed::lower(self, None).ok().and_then(|rules| rules.ok()).and_then(|rules| {
            rules.terms.numbers().filter_map(typed::NumberTerm::constant).map(i64::unsigned_abs).max()
        });
        written.map_or(u64::MAX, |written| written.max(lowered).unwrap_or(0))
    }
}

/// Expands piles, on every thread unless their order matters. The error is that of the first faulty
/// pile, whatever the timing.
fn expand_each<T: Send>(piles: &[Pile], in_order: bool, expand: impl Fn(Pile) -> Result<T> + Sync) -> Result<Vec<T>> {
    if in_order || piles.len() == 1 {
        return piles.iter().copied().map(expand).collect();
    }
    let first_fault = AtomicUsize::new(usize::MAX);
    let attempt = |(index, &pile): (usize, &Pile)| {
        let is_needed = index < first_fault.load(Ordering::Relaxed);
        is_needed.then(|| expand(pile).inspect_err(|_| _ = first_fault.fetch_min(index, Ordering::Relaxed)))
    };
    let attempts: Vec<Result<T>> = piles.par_iter().enumerate().with_max_len(4).filter_map(attempt).collect();
    attempts.into_iter().collect()
}

/// None where a sample has used up its allowance, which is no fault.
fn within_allowance<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        _ => result.map(Some),
    }
}

/// A pile as errors name it. Unlike a position, it shows the state of an empty pile.
fn pile_name(pile: Pile) -> String {
    match pile.state {
        0 => format!("pile {}", pile.size),
        state => format!("pile {}:{state}", pile.size),
    }
}
