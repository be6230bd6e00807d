//! The text of users' own rules.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Game;
use crate::error::{Error, Limit, Result};

/// The most bytes in a script or a condition.
pub(crate) const LONGEST_SOURCE: u64 = 1 << 20;

/// Where nobody says how far to go, a pattern is sought in a table that ends within these heaps.
const USUAL_LAST_HEAPS: RangeInclusive<u64> = 4_096..=20_000;
/// A bound in a rule shows in a table this many times as long.
const HEAPS_PER_BOUND: u64 = 3;

/// All that defines a game of the user's own, in Lua. Stored files carry it as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// One-line rules.
    Conditions {
        /// As for [`Game::take`].
        take: Option<String>,
        /// As for [`Game::split`].
        split: Option<String>,
    },
    /// A script.
    Script {
        /// For messages only; it is never opened.
        name: String,
        /// As for [`Game::from_lua`].
        text: String,
    },
}

/// How the Lua of a [`Source`] is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Arithmetic is exact, or an error.
    Exact,
    /// Lua as it is, with floats and integers that wrap. The first release stored games by such rules, and
    /// nothing else is read this way.
    Plain,
}

/// Users' own rules. Each of these is an error in a build without the feature `lua`.
impl Game {
    /// k counters may be taken from a pile of n where the condition holds.
    ///
    /// ```
    /// # if cfg!(feature = "lua") {
    /// let game = nimlab::Game::take("k <= n // 2")?;
    /// assert_eq!(nimlab::GrundyTable::compute(&game, 6, &nimlab::Job::new())?.get(6), Some(3));
    /// # }
    /// # Ok::<(), nimlab::Error>(())
    /// ```
    pub fn take(condition: &str) -> Result<Self> {
        Source::Conditions { take: Some(condition.into()), split: None }.game()
    }

    /// A pile of n may be split into a ≤ b where the condition, such as `a != b`, holds.
    pub fn split(condition: &str) -> Result<Self> {
        Source::Conditions { take: None, split: Some(condition.into()) }.game()
    }

    /// Either move is allowed: that of [`take`](Self::take), or that of [`split`](Self::split).
    pub fn take_or_split(take: &str, split: &str) -> Result<Self> {
        Source::Conditions { take: Some(take.into()), split: Some(split.into()) }.game()
    }

    /// The game of a script whose `moves(n, state)`, or `position_moves(a, b, …)`, calls `leave` with what each move leaves.
    pub fn from_lua(text: &str) -> Result<Self> {
        Self::from_named_lua("rules.lua", text)
    }

    /// Like [`from_lua`](Self::from_lua), under a name for results and errors.
    pub fn from_named_lua(name: &str, text: &str) -> Result<Self> {
        Source::Script { name: name.into(), text: text.into() }.game()
    }
}

impl Source {
    /// The game of these rules, in normal play.
    pub fn game(&self) -> Result<Game> {
        self.check_length()?;
        self.refuse_misleading_conditions()?;
        self.stored_game(Dialect::Exact)
    }

    /// Like [`game`](Self::game), for rules that games were played by. Those meant what Lua makes of them,
    /// even where their author meant something else.
    pub(crate) fn stored_game(&self, dialect: Dialect) -> Result<Game> {
        self.check_length()?;
        Ok(self.compile(dialect)?.defined_by(self.clone(), dialect))
    }

    fn check_length(&self) -> Result<()> {
        let length = match self {
            Self::Conditions { take, split } => take.iter().chain(split).map(String::len).sum(),
            Self::Script { text, .. } => text.len(),
        };
        if length as u64 > LONGEST_SOURCE {
            return Err(Error::past(Limit::Input, LONGEST_SOURCE, "rules have at most {} bytes"));
        }
        Ok(())
    }

    /// How far to tabulate in search of a pattern: past the rules' own numbers, where that is quick.
    pub(crate) fn usual_last_heap(&self) -> u64 {
        let telling = self.largest_constant().saturating_mul(HEAPS_PER_BOUND);
        if USUAL_LAST_HEAPS.contains(&telling) { telling } else { *USUAL_LAST_HEAPS.start() }
    }
}

#[cfg(not(feature = "lua"))]
impl Source {
    fn compile(&self, _: Dialect) -> Result<Game> {
        Err(Error::input("this build of nimlab cannot run rules of your own; build it with the `lua` feature"))
    }

    fn refuse_misleading_conditions(&self) -> Result<()> {
        Ok(())
    }

    pub(crate) fn largest_constant(&self) -> u64 {
        0
    }
}

#[cfg(all(test, feature = "lua"))]
impl Source {
    pub(crate) fn take(condition: &str) -> Self {
        Self::Conditions { take: Some(condition.into()), split: None }
    }

    pub(crate) fn script(text: &str) -> Self {
        Self::Script { name: "test.lua".into(), text: text.into() }
    }
}
