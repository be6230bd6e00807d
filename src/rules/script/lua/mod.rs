//! Lua itself: it runs what has no typed form, and whatever the compiled form is not sure of.
//!
//! Exact rules never see a float. They are written out again with each operation that could wrap or
//! round as a call, which gives an exact integer, a [`Real`](super::real::Real) or an error.

mod errors;
mod functions;
mod guarded;
mod line;
mod meter;
mod numbers;
mod sandbox;
mod script;

pub(super) use line::LuaLine;
pub(super) use meter::MOST_STEPS;
pub(super) use sandbox::refuse_unknown_names;
pub(super) use script::{Call, Entry, LuaScript, STEPS_A_PART, Terms};

use super::syntax::{Tree, with_lua_operators};
use crate::error::Result;
use crate::text::{quoted, shortened};

const LONGEST_NAME: usize = 80;

pub(super) fn parse_script(name: &str, text: &str) -> Result<Tree> {
    let name = shortened(name, LONGEST_NAME);
    sandbox::check_syntax(&name, text)?;
    Tree::parse(&name, text, &[])
}

/// One expression in these names, which may use `!=`, `&&`, `||` and `!`. Errors call it `what`.
pub(super) fn parse_line(what: &str, text: &str, names: &[&str]) -> Result<Tree> {
    let (origin, expression) = (format!("{what} {}", quoted(text)), with_lua_operators(text));
    let bare = format!("return {expression}");
    // Text that compiles both bare and in brackets is one expression.
    sandbox::check_syntax(&origin, &bare)?;
    sandbox::check_syntax(&origin, &format!("return ({expression}\n)"))?;
    Tree::parse(&origin, &bare, names)
}
