//! A game, from any of the ways to state one.

use std::ops::ControlFlow;
use std::path::PathBuf;

use nimlab::agents::LISTED_AGENTS;
use nimlab::text::grouped;
use nimlab::{Convention, Error, Limit, Position, Result};
use pyo3::prelude::*;

use crate::arguments::{Arguments, Read, refusal};
use crate::call::Call;
use crate::failure::Fallible;
use crate::rules::PythonRules;

/// The most piles in the results of a position's listed moves.
const MOST_LISTED_PILES: usize = 1_000_000;

#[pyclass(frozen, module = "nimlab._nimlab")]
pub struct Game(nimlab::Game);

impl Read for nimlab::Game {
    fn read(value: &Bound<'_, PyAny>) -> Fallible<Self> {
        match value.getattr_opt("_native")?.and_then(|native| native.cast_into::<Game>().ok()) {
            Some(native) => Ok(native.get().0.clone()),
            None => Ok(value.extract::<String>().map_err(|_| refusal(value, "a game, or the name of one"))?.parse()?),
        }
    }
}

type Maker = Box<dyn FnOnce() -> Result<nimlab::Game> + Send>;

fn maker(recipe: &Arguments<'_>) -> Fallible<Maker> {
    use nimlab::Game;

    let (take, split): (Option<String>, Option<String>) = (recipe.get("take")?, recipe.get("split")?);
    let made = |game: Game| -> Maker { Box::new(|| Ok(game)) };
    Ok(match (recipe.get::<String>("kind")?.as_str(), take, split) {
        ("conditions", Some(take), Some(split)) => Box::new(move || Game::take_or_split(&take, &split)),
        ("conditions", None, Some(split)) => Box::new(move || Game::split(&split)),
        ("conditions", take, None) => Box::new(move || Game::take(&take.unwrap_or_default())),
        ("script", ..) => {
            let (name, text): (String, String) = (recipe.get("name")?, recipe.get("text")?);
            Box::new(move || Game::from_named_lua(&name, &text))
        }
        ("file", ..) => {
            let path: PathBuf = recipe.get("path")?;
            Box::new(|| Game::read_lua(path))
        }
        ("sum", ..) => made(Game::sum(recipe.get::<Vec<_>>("games")?)?),
        ("piles", ..) => made(Game::from_piles(PythonRules::new(recipe)?)),
        ("positions", ..) => made(Game::from_positions(PythonRules::new(recipe)?)),
        _ => made(recipe.get("variant")?),
    })
}

#[pymethods]
impl Game {
    #[new]
    fn new(recipe: Arguments<'_>) -> Fallible<Self> {
        let make = maker(&recipe)?;
        let game = Call::new(recipe.py()).run(|_| make())?;
        Ok(Self(if recipe.get("misere")? { game.with_convention(Convention::Misere) } else { game }))
    }

    /// Its name, title and rule, and whether it is misère.
    fn about(&self) -> (&str, String, &str, bool) {
        (self.0.name(), self.0.to_string(), self.0.rule(), self.0.is_misere())
    }

    /// Each move in words, with what it leaves.
    fn moves(&self, arguments: Arguments<'_>) -> Fallible<Vec<(String, String)>> {
        let (game, position): (_, Position) = (self.0.clone(), arguments.get("piles")?);
        Call::new(arguments.py()).run(move |job| {
            game.admit(&position, job)?;
            let (mut moves, most) = (Vec::new(), MOST_LISTED_PILES / position.piles().len());
            let listing = game.visit_moves(&position, |legal| {
                moves.push((legal.in_words(&position), position.after(legal).to_string()));
                if moves.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            let message = format!("{} has more than {} moves to list", position.abridged(), grouped(most as u64));
            game.fault()?;
            listing.continue_value().map(|()| moves).ok_or(Error::over(Limit::Moves, most as u64, message))
        })
    }
}

/// The built-in games and agents, each with its rule.
#[pyfunction]
pub fn catalogue() -> Vec<(&'static str, &'static str, String)> {
    let game =
        |(name, game): (_, nimlab::Game)| ("game", name, format!("{} {}", game.rule(), game.convention().rule()));
    let agents = LISTED_AGENTS.iter().map(|&(name, rule)| ("agent", name, rule.into()));
    nimlab::Game::listed().into_iter().map(game).chain(agents).collect()
}
