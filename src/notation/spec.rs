//! A game as stored files carry it.

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::rules::{Convention, Dialect, Game, Source};
use crate::text::quoted;

/// All that is needed to set the same game up again elsewhere. Flatten it into a document.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GameSpec {
    variant: String,
    convention: Convention,
    /// The text of a user's own rules, for which `variant` is only a label.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules: Option<Source>,
    /// The rules were a program's own, so the file cannot carry them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    rules_omitted: bool,
}

impl GameSpec {
    pub(crate) fn of(game: &Game) -> Self {
        Self {
            variant: game.name().to_owned(),
            convention: game.convention(),
            rules: game.source().cloned(),
            rules_omitted: !game.is_named() && game.source().is_none(),
        }
    }

    pub(crate) fn game(&self) -> Result<Game> {
        self.read_with(Ok)
    }

    /// What `read` makes of the game. A file does not say in which [`Dialect`] its own rules were played, so
    /// those that fail as exact rules are tried as plain Lua.
    pub(crate) fn read_with<T>(&self, read: impl Fn(Game) -> Result<T>) -> Result<T> {
        if self.rules_omitted {
            let name = quoted(&self.variant);
            return Err(Error::input(format!(
                "the game {name} was defined by a program, and its rules are not in the file"
            )));
        }
        let read = |game: Result<Game>| read(game?.with_convention(self.convention));
        let Some(rules) = &self.rules else { return read(self.variant.parse()) };
        read(rules.stored_game(Dialect::Exact)).or_else(|refusal| {
            let plain = read(rules.stored_game(Dialect::Plain));
            plain.map_err(|error| if error.kind() == ErrorKind::Interrupted { error } else { refusal })
        })
    }
}
