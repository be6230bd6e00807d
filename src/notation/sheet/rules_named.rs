//! Which game a sheet is about: by its own words, or else by what the caller assumes.

use super::prose::{Said, Statement};
use super::words::folded;
use super::{Sheet, in_line};
use crate::error::{Error, Result};
use crate::rules::{Convention, Game};

/// What a typed file is taken to be where it does not say. The default is Nim in normal play.
#[derive(Debug, Clone, Default)]
pub struct Assumed {
    game: Option<Game>,
    misere: bool,
}

impl Assumed {
    /// These rules, if any, and misère play if `misere` is set or the game is a misère one.
    pub fn new(game: Option<Game>, misere: bool) -> Self {
        Self { misere: misere || game.as_ref().is_some_and(Game::is_misere), game }
    }

    pub(crate) fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    pub(crate) fn is_misere(&self) -> bool {
        self.misere
    }

    /// The game where a file names these parts of it.
    pub(crate) fn under(&self, named: Option<&Game>, convention: Option<Convention>) -> Game {
        let game = named.or(self.game()).cloned().unwrap_or_default();
        game.with_convention(convention.unwrap_or(if self.misere { Convention::Misere } else { Convention::Normal }))
    }
}

/// Reads a game as people name it: `lasker`, `misère Nim` or `Lasker's Nim, normal play`. Either part may be missing.
pub fn game_and_convention(text: &str) -> Result<(Option<Game>, Option<Convention>)> {
    named(text, None)
}

/// Own rules have only a label in a file, which is understood if it is the `known` game's.
pub(super) fn named(text: &str, known: Option<&Game>) -> Result<(Option<Game>, Option<Convention>)> {
    let (mut convention, mut name) = (None, Vec::new());
    let text = folded(text);
    if let Some(game) = known.filter(|game| folded(game.name()) == text) {
        return Ok((Some(game.clone()), None));
    }
    for word in text.split_whitespace() {
        match word.trim_matches(['(', ')', ',', '-']) {
            "misere" => convention = Some(Convention::Misere),
            "normal" => convention = Some(Convention::Normal),
            "play" | "" => {}
            _ => name.push(word),
        }
    }
    let name = name.join(" ");
    let name = name.trim_end_matches(',');
    if name.is_empty() && convention.is_some() {
        return Ok((None, convention));
    }
    let is_titled = |game: &Game| {
        let title = folded(game.title()).split_whitespace().filter(|word| *word != "-").collect::<Vec<_>>().join(" ");
        title == name || title.split(" (").next() == Some(name)
    };
    // The title of a game with a parameter ends with it.
    let parameter = name
        .rsplit_once('{')
        .map_or_else(|| name.rsplit(' ').next().unwrap_or(name), |set| set.1.trim_end_matches('}'));
    let families = ["", "subtract:", "allbut:", "moore:"].into_iter();
    let members = families.filter_map(|family| format!("{family}{parameter}").parse().ok());
    let listed = Game::listed().into_iter().map(|entry| entry.1);
    let titled = known.cloned().into_iter().chain(listed).chain(members).find(is_titled);
    let plain = name.strip_suffix(" nim").unwrap_or(name);
    let game = titled.map_or_else(|| plain.trim_end_matches("'s").replace("zero move", "zero-move").parse(), Ok)?;
    Ok((Some(game), convention))
}

/// Rules that prose touches on, too loosely to go by.
#[derive(Debug, Clone)]
pub(crate) enum Mention {
    /// The beginning of a game's name.
    Family(String),
    Convention(Convention),
    /// What a move may do.
    Moves,
    /// What taking the last counter means.
    Ending,
}

impl Sheet {
    /// The game and the convention that the sheet names. Its own lines come before those above all games.
    pub(crate) fn named_rules(&self) -> Result<(Option<&Game>, Option<Convention>)> {
        let (own, shared) = (agreed(&self.statements)?, agreed(&self.shared)?);
        Ok((own.0.or(shared.0), own.1.or(shared.1)))
    }

    /// Refuses a line that speaks of other rules than `game`'s. A comment gets only a note.
    pub(crate) fn check_mentions(&self, game: &Game, is_named: bool, notes: &mut Vec<String>) -> Result<()> {
        // A sentence on the result may speak of the last counter too.
        let settles = |said: &Said| matches!(said, Said::Rules(_, Some(_)) | Said::Outcome(..));
        let is_settled = self.all_statements().any(|statement| statement.is_firm && settles(&statement.said));
        for statement in self.all_statements() {
            let Said::Mention(mention) = &statement.said else { continue };
            let agrees = match mention {
                Mention::Family(name) => game.name().starts_with(name) || game.source().is_some(),
                Mention::Convention(convention) => game.convention() == *convention,
                Mention::Moves => is_named,
                Mention::Ending => game.is_misere() || is_settled,
            };
            let doubt = format!("speaks of the rules, and the game is read as {game}");
            match (agrees, statement.is_firm) {
                (true, _) => {}
                (_, true) => {
                    let advice = "name the rules in a line such as `game: lasker, misère`, or put `#` before this one";
                    return Err(statement.refusal(doubt).advise(advice));
                }
                _ if matches!(mention, Mention::Moves | Mention::Ending) => {}
                _ => notes.push(statement.refusal(doubt).to_string()),
            }
        }
        Ok(())
    }
}

fn agreed(statements: &[Statement]) -> Result<(Option<&Game>, Option<Convention>)> {
    let (mut game, mut convention): (Option<(&Game, usize)>, _) = (None, None);
    for statement in statements {
        let Said::Rules(named, played) = &statement.said else { continue };
        let other_game = named.as_ref().map(|named| (named, *game.get_or_insert((named, statement.line))));
        let other_play = played.map(|played| (played, *convention.get_or_insert((played, statement.line))));
        let first = other_game.filter(|(named, first)| named.name() != first.0.name()).map(|pair| pair.1.1);
        if let Some(line) = first.or(other_play.filter(|(played, first)| *played != first.0).map(|pair| pair.1.1)) {
            return Err(statement.refusal(format!("contradicts the rules in line {line}")));
        }
    }
    Ok((game.map(|first| first.0), convention.map(|first| first.0)))
}

impl Statement {
    pub(crate) fn refusal(&self, why: impl std::fmt::Display) -> Error {
        in_line(self.line, format!("{} {why}", self.text))
    }

    /// What it says of the rules, as something that a game must agree with.
    pub(super) fn into_mentions(self) -> Vec<Self> {
        let mentions = match &self.said {
            Said::Rules(game, convention) => {
                let family = game.as_ref().map(|game| Mention::Family(game.name().into()));
                family.into_iter().chain(convention.map(Mention::Convention)).collect()
            }
            Said::Mention(mention) => vec![mention.clone()],
            _ => Vec::new(),
        };
        mentions.into_iter().map(|mention| Self { said: Said::Mention(mention), ..self.clone() }).collect()
    }
}
