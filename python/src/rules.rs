//! Python functions as a game's rules.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use nimlab::rules::{PileGame, PositionGame};
use nimlab::{Pile, Position};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::arguments::{Arguments, Read, piles, refusal};
use crate::call::{errand, locked};
use crate::failure::{Failure, Fallible};

/// Options are fetched so many at a time, since a generator may be endless.
const OPTIONS_AN_ERRAND: usize = 4_096;
/// Play asks for the same options again and again. So many piles of them are kept.
const MOST_KEPT_PILES: usize = 2_000_000;

/// Some options, and the iterator if it may have more.
type Batch = (Arc<[Position]>, Option<Py<PyIterator>>);

#[derive(Default)]
struct Kept {
    options: HashMap<Position, Arc<[Position]>>,
    piles: usize,
}

pub struct PythonRules {
    name: String,
    rule: String,
    pile_count: Option<usize>,
    /// Takes the sizes and the states.
    moves: Arc<Py<PyAny>>,
    is_position: Option<Arc<Py<PyAny>>>,
    kept: Mutex<Kept>,
}

impl PythonRules {
    pub fn new(recipe: &Arguments<'_>) -> Fallible<Self> {
        Ok(Self {
            name: recipe.get("name")?,
            rule: recipe.get("rule")?,
            pile_count: recipe.within("pile_count", 1..=1_000)?.map(|count| count as usize),
            moves: Arc::new(recipe.get("moves")?),
            is_position: recipe.get::<Option<_>>("is_position")?.map(Arc::new),
            kept: Mutex::default(),
        })
    }

    fn options_of(&self, from: Position) -> impl Iterator<Item = Position> + use<> {
        let known = locked(&self.kept).options.get(&from).cloned();
        let place = Arc::new((self.name.clone(), from));
        let first = known.map_or_else(|| self.first_batch(&place), |options| (options, None));
        let (mut batch, mut next) = (first, 0);
        std::iter::from_fn(move || {
            if next == batch.0.len() {
                let (rest, place) = (batch.1.take()?, Arc::clone(&place));
                (batch, next) = (errand(move |py| fetch(rest.into_bound(py), &place)), 0);
            }
            next += 1;
            batch.0.get(next - 1).cloned()
        })
    }

    fn first_batch(&self, place: &Arc<(String, Position)>) -> Batch {
        let (moves, asked) = (Arc::clone(&self.moves), Arc::clone(place));
        let batch = errand(move |py| {
            let (sizes, states): (Vec<_>, Vec<_>) = asked.1.piles().iter().map(|it| (it.size(), it.state())).unzip();
            let given = moves.bind(py).call1((sizes, states))?;
            let refused = |_| located(refusal(&given, "a list of what each move leaves"), &asked);
            fetch(given.try_iter().map_err(refused)?, &asked)
        });
        let mut kept = locked(&self.kept);
        if batch.1.is_none() && kept.piles < MOST_KEPT_PILES {
            kept.piles += batch.0.iter().chain([&place.1]).map(|it| it.piles().len().max(1)).sum::<usize>();
            kept.options.insert(place.1.clone(), Arc::clone(&batch.0));
        }
        batch
    }
}

fn located(failure: Failure, (name, from): &(String, Position)) -> PyErr {
    failure.at(format!("{name}, moving from {}", from.abridged())).into()
}

fn fetch(mut options: Bound<'_, PyIterator>, place: &(String, Position)) -> PyResult<Batch> {
    let read = |option: Bound<'_, PyAny>| match option.extract::<f64>() {
        Ok(_) => u64::read(&option).map(|size| Position::new([size])),
        Err(_) => piles(&option),
    };
    let fetched = options.by_ref().take(OPTIONS_AN_ERRAND).map(|option| read(option?));
    let fetched = fetched.collect::<Fallible<Arc<[_]>>>().map_err(|failure| located(failure, place))?;
    let rest = (fetched.len() == OPTIONS_AN_ERRAND).then(|| options.unbind());
    Ok((fetched, rest))
}

impl PileGame for PythonRules {
    fn options(&self, pile: Pile) -> impl Iterator<Item = Position> {
        self.options_of(Position::from_iter([pile]))
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn rule(&self) -> &str {
        &self.rule
    }
}

impl PositionGame for PythonRules {
    fn options(&self, piles: &[u64]) -> impl Iterator<Item = Position> {
        self.options_of(Position::new(piles.iter().copied()))
    }

    fn is_position(&self, piles: &[u64]) -> bool {
        self.is_position.clone().is_none_or(|test| {
            let piles = piles.to_vec();
            errand(move |py| test.bind(py).call1((piles,))?.is_truthy())
        })
    }

    fn pile_count(&self) -> Option<usize> {
        self.pile_count
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn rule(&self) -> &str {
        &self.rule
    }
}
