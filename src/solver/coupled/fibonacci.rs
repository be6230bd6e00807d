//! Fibonacci Nim: Whinihan's theorem for one pile of any size, and Grundy values for several.

use std::iter::successors;
use std::sync::{Arc, LazyLock};

use crate::error::{Error, Limit, Result};
use crate::grundy::ValuesByCap;
use crate::job::Job;
use crate::rules::{Fibonacci, Flow, GO_ON, Game, Move, Pile, Position};
use crate::solver::nim_sum::{BY_TABLE, NimSum, PileValues};
use crate::solver::{Evidence, Method, Reach, Request};
use crate::text::grouped;

/// The largest pile that gets a table of values.
const LARGEST_VALUED: u64 = 20_000;
/// A single pile needs no table, so it gets one, for its Grundy value, only where that costs nothing.
const LARGEST_VALUED_ALONE: u64 = 2_000;

/// None for several piles in misère play, which have no theorem.
pub(super) fn prepare(Request { game, reach, job, .. }: Request<'_>) -> Option<Result<Arc<dyn Method>>> {
    let one_pile = match reach {
        Reach::PlayWithin { piles, .. } => piles <= 1,
        _ => reach.positions().iter().all(|position| live_piles(position).count() <= 1),
    };
    if one_pile && (game.is_misere() || reach.largest() > LARGEST_VALUED_ALONE) {
        return Some(Ok(Arc::new(Zeckendorf { misere: game.is_misere() })));
    }
    (!game.is_misere()).then(|| Ok(Arc::new(NimSum(values_up_to(reach.largest(), job)?)) as _))
}

fn live_piles(position: &Position) -> impl Iterator<Item = (usize, Pile)> {
    position.piles().iter().copied().enumerate().filter(|&(_, pile)| Fibonacci::most_taken(pile) > 0)
}

/// The Fibonacci numbers, no two of them neighbours, that add up to `number`, ascending.
fn zeckendorf(mut number: u64) -> Vec<u64> {
    static ALL: LazyLock<Vec<u64>> = LazyLock::new(|| {
        successors(Some((1u64, 2u64)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|pair| pair.0).collect()
    });
    let mut terms = Vec::new();
    while number > 0 {
        terms.insert(0, ALL[ALL.partition_point(|&term| term <= number) - 1]);
        number -= terms[0];
    }
    terms
}

/// One pile is won when the smallest of its Zeckendorf terms may be taken. Misère play is normal
/// play for all counters but the last.
struct Zeckendorf {
    misere: bool,
}

impl Zeckendorf {
    fn terms(&self, pile: Pile) -> Vec<u64> {
        zeckendorf(pile.size - u64::from(self.misere))
    }
}

impl Method for Zeckendorf {
    fn name(&self) -> &'static str {
        "Zeckendorf sum"
    }

    fn evidence(&self, _: &Position) -> Evidence {
        Evidence::Theorem("Whinihan's theorem")
    }

    fn covers(&self, position: &Position) -> bool {
        live_piles(position).nth(1).is_none()
    }

    fn is_won(&self, position: &Position) -> bool {
        live_piles(position).next().map_or(self.misere, |(_, pile)| {
            self.terms(pile).first().is_some_and(|&smallest| smallest <= Fibonacci::most_taken(pile))
        })
    }

    fn reason(&self, position: &Position) -> String {
        let Some((_, pile)) = live_piles(position).next() else { return "There is no move.".into() };
        let counters = if self.misere { "all counters but the last" } else { "the counters" };
        match self.terms(pile).first() {
            None => "The mover must take the last counter.".into(),
            Some(smallest) => format!(
                "Write {counters} as a sum of Fibonacci numbers, no two of them neighbours. The mover wins just when the smallest may be taken: it is {smallest}, and up to {} may be taken.",
                Fibonacci::most_taken(pile)
            ),
        }
    }

    /// A winning move takes the few smallest terms, and less than half of the next.
    fn visit_winning_moves(&self, _: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        let Some((index, pile)) = live_piles(position).next() else { return GO_ON };
        let (terms, mut taken) = (self.terms(pile), 0);
        for (place, term) in terms.iter().enumerate() {
            taken += term;
            if taken <= Fibonacci::most_taken(pile) && terms.get(place + 1).is_none_or(|&next| 2 * taken < next) {
                visit(&Move::replacing(position, index, &Fibonacci::after_taking(pile, taken)))?;
            }
        }
        GO_ON
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        (!self.misere && !self.is_won(position)).then_some(0)
    }
}

/// The values of piles up to `last`, in every state.
pub(super) struct Tabled {
    values: ValuesByCap,
    last: u64,
}

pub(super) fn values_up_to(last: u64, job: &Job) -> Result<Box<Tabled>> {
    if last > LARGEST_VALUED {
        let limit = format!("with several piles of Fibonacci Nim the limit is {}", grouped(LARGEST_VALUED));
        let message = format!("pile `{last}` is too large: {limit}; one pile alone may have 10^18");
        return Err(Error::over(Limit::PileSize, LARGEST_VALUED, message));
    }
    let mut values = ValuesByCap::default();
    values.extend_to(last, job).map(|()| Box::new(Tabled { values, last }))
}

impl PileValues for Tabled {
    fn origin(&self) -> (&'static str, Evidence) {
        BY_TABLE
    }

    fn knows(&self, pile: Pile) -> bool {
        pile.size <= self.last
    }

    #[inline]
    fn value(&self, pile: Pile) -> u64 {
        self.values.get(pile)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_theorem_gives_the_winning_moves_that_the_values_give() {
        let game: Game = "fibonacci".parse().unwrap();
        let (values, theorem) = (NimSum(values_up_to(250, &Job::new()).unwrap()), Zeckendorf { misere: false });
        for pile in (0..=250).flat_map(|size| (0..=size + 1).map(move |cap| Pile::with_state(size, cap))) {
            let position = Position::from_iter([pile]);
            let answer = |method: &dyn Method| {
                let mut moves = Vec::new();
                let _ = method.visit_winning_moves(&game, &position, &mut |winning| {
                    moves.push(winning.clone());
                    GO_ON
                });
                (method.is_won(&position), moves)
            };
            assert_eq!(answer(&theorem), answer(&values), "{position}");
        }
    }
}
