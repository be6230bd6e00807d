//! What a game has without a theorem: the value of every position that play can reach.

use std::sync::{Arc, OnceLock};

use crate::error::Result;
use crate::job::{Budget, Job};
use crate::positions::{Depth, Reached, volume};
use crate::rules::{Game, Position};
use crate::solver::{Evidence, Method, Reach, Request};

/// Where no last heap says to go on for as long as it takes: some ten seconds.
const STEPS: u64 = 600_000_000;
/// Beside a theorem, values are sought for starts with at most so many smaller positions, in so many steps.
const MOST_BELOW_A_SMALL_START: u64 = 250_000;
const STEPS_FOR_SMALL_STARTS: u64 = 30_000_000;

/// A search, or a proof where that would take long and users' rules allow one.
pub(super) fn prepare(request: Request<'_>) -> Result<Arc<dyn Method>> {
    #[cfg(feature = "lua")]
    if let Some(steps) = steps_before_a_proof(request) {
        let refusal = match Searched::prepare(request, steps) {
            Err(error) if error.limit_passed().is_some() => error,
            searched => return Ok(Arc::new(searched?)),
        };
        match crate::solver::proved::prepare(request)? {
            Some(proved) => return Ok(proved),
            None if refusal.limit_passed() == Some(crate::Limit::Work) => {}
            None => return Err(refusal.advise("nor could a rule for the lost positions be proved")),
        }
    }
    Ok(Arc::new(Searched::prepare(request, request.last_heap.map_or(STEPS, |_| u64::MAX))?))
}

/// Only a search gives every value, so it gets longer where it is sure to fit. None where there can be no proof.
#[cfg(feature = "lua")]
fn steps_before_a_proof(Request { game, reach, .. }: Request<'_>) -> Option<u64> {
    const MOST_PROVED_PILES: usize = 5;
    let piles = match reach {
        Reach::PlayWithin { piles, .. } => piles,
        _ => reach.positions().iter().map(|start| start.piles().len()).max()?,
    };
    let fits = || volume(vec![reach.largest(); piles]).is_some_and(|cells| cells <= crate::positions::MOST_CELLS);
    (game.source().is_some() && piles <= MOST_PROVED_PILES).then(|| if fits() { STEPS / 4 } else { STEPS / 50 })
}

struct Searched {
    reached: Reached,
    depth: Depth,
}

impl Searched {
    fn prepare(Request { game, reach, job, .. }: Request<'_>, steps: u64) -> Result<Self> {
        let depth = if game.is_misere() { Depth::Outcomes } else { Depth::Values };
        let (mut reached, budget) = (Reached::default(), &mut Budget::of_steps(steps, job));
        match reach {
            Reach::PlayWithin { piles, largest } => reached.explore_within(game, (piles, largest), depth, budget),
            _ => reached.explore(game, reach.positions(), depth, budget),
        }
        .map(|()| Self { reached, depth })
    }
}

impl Method for Searched {
    fn name(&self) -> &'static str {
        "search"
    }

    fn evidence(&self, _: &Position) -> Evidence {
        Evidence::Computation
    }

    fn covers(&self, position: &Position) -> bool {
        self.reached.value(position).is_some()
    }

    fn is_won(&self, position: &Position) -> bool {
        self.reached.value(position).expect("every position in reach was valued") != 0
    }

    fn reason(&self, position: &Position) -> String {
        match (self.grundy(position), self.is_won(position)) {
            (Some(0), _) => "A search of all play gives the position the value 0: no move leads to another 0.".into(),
            (Some(value), _) => {
                format!(
                    "A search of all play gives the position the value {value}, and a winning move brings that to 0."
                )
            }
            (None, is_won) => {
                format!("A search of all play finds {} way to force a win.", if is_won { "a" } else { "no" })
            }
        }
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        self.reached.value(position).filter(|_| self.depth == Depth::Values)
    }
}

/// Grundy values for a game whose theorem gives only the winner. They are sought when the first is asked for.
pub(super) struct SmallValues {
    game: Game,
    starts: Vec<Position>,
    reached: OnceLock<Reached>,
}

impl SmallValues {
    pub(super) fn of(game: &Game, starts: &[Position]) -> Self {
        let is_small = |start: &&Position| {
            let below = volume(start.sizes()).filter(|&below| below <= MOST_BELOW_A_SMALL_START);
            !game.is_misere() && start.piles().len() <= 64 && below.is_some()
        };
        Self { game: game.clone(), starts: starts.iter().filter(is_small).cloned().collect(), reached: OnceLock::new() }
    }

    /// What follows a theorem's reason for a position that is won.
    pub(super) fn remark(&self, position: &Position) -> String {
        let value = self.get(position).filter(|&value| value > 0);
        value
            .map(|value| format!("\nA search of all play gives the position the Grundy value {value}."))
            .unwrap_or_default()
    }

    pub(super) fn get(&self, position: &Position) -> Option<u64> {
        let search = || {
            let (mut reached, mut starts) = (Reached::default(), Vec::from_iter(&self.starts));
            starts.sort_by_cached_key(|start| start.largest());
            // The starts that the budget does not last for go without a value.
            let budget = &mut Budget::of_steps(STEPS_FOR_SMALL_STARTS, &Job::new());
            let _ = reached.explore(&self.game, starts, Depth::Values, budget);
            reached
        };
        self.reached.get_or_init(search).value(position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;
    use crate::positions::PositionTable;
    use crate::solver::Solver;
    use crate::solver::brute_force::in_both_conventions;

    #[test]
    fn search_agrees_with_the_theorems_and_refuses_what_is_too_large() {
        for (name, piles, largest) in [("wythoff", 2, 200), ("moore:2", 4, 5), ("staircase", 4, 4)] {
            for game in &in_both_conventions(name) {
                let (reach, job) = (Reach::PlayWithin { piles, largest }, &Job::new());
                let search = Searched::prepare(Request { game, reach, last_heap: None, job }, 10_000_000).unwrap();
                let theorem = Solver::prepare(game, reach, job).unwrap();
                let table = PositionTable::request(game).pile_count(piles).up_to(largest).compute(job).unwrap();
                for (position, value) in table.rows() {
                    let winners = [theorem.is_won(&position), search.is_won(&position)];
                    assert_eq!(winners, [value > 0; 2], "{game}: {position}");
                }
            }
        }
        let (game, huge) = (&"wythoff".parse().unwrap(), [Position::new([1 << 50, 3])]);
        let request = Request { game, reach: Reach::Answer(&huge), last_heap: None, job: &Job::new() };
        assert_eq!(Searched::prepare(request, 100_000).err().map(|error| error.kind()), Some(ErrorKind::Limit));
    }
}
