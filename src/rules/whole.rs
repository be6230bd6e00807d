//! Plays a game that is known only by its [`PositionRules`].
//!
//! Such rules can fail at any position, and visiting moves cannot. So a position where they fail
//! shows no move, and the game keeps the error for [`Game::fault`].

use std::sync::{Arc, OnceLock};

use super::position_rules::{Mover, Options, PositionRules, cycle, position_name, sorted_positions, too_many_moves};
use super::{About, Flow, Game, Move, MoveKind, Pile, Position, Rules};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::text::counted;

/// The most sizes in a list of all that one position's moves leave.
const MOST_LISTED_SIZES: u64 = 20_000_000;
/// Past this many options, a random one is drawn without listing them.
const MOST_LISTED_TO_DRAW: u64 = 4_096;
const MOST_DRAWS: usize = 256;

#[derive(Clone)]
pub(crate) struct Whole {
    about: Arc<About>,
    rules: Arc<dyn PositionRules>,
    fault: Arc<OnceLock<Error>>,
}

/// The rules, applied to one position.
struct Applied<'a> {
    rules: &'a dyn PositionRules,
    mover: Box<dyn Mover + 'a>,
    piles: Vec<u64>,
    options: Options,
}

impl Game {
    /// A game that is known only by rules over whole positions.
    pub(crate) fn of_positions(about: About, rules: impl PositionRules + 'static) -> Self {
        Self::of(Whole { about: Arc::new(about), rules: Arc::new(rules), fault: Arc::default() })
    }
}

impl Whole {
    /// The answer, or the default where the rules fail.
    fn ask<T: Default>(&self, position: &Position, question: impl FnOnce(&mut Applied<'_>) -> Result<T>) -> T {
        let answer = || {
            let (rules, piles): (_, Vec<u64>) = (&*self.rules, position.sizes().collect());
            self.check_pile_count(piles.len())?;
            let (mut mover, mut options) = (rules.mover(piles.len(), &Job::new())?, Options::default());
            options.gather(rules, &mut *mover, &piles)?;
            if options.occurrences(&piles) > 0 {
                return Err(cycle(rules, &piles, &piles));
            }
            question(&mut Applied { rules, mover, piles, options })
        };
        answer().unwrap_or_else(|error| {
            self.fault.get_or_init(|| error);
            T::default()
        })
    }

    fn check_pile_count(&self, piles: usize) -> Result<()> {
        let wanted = self.rules.pile_count().unwrap_or(piles.max(1));
        if piles == wanted {
            return Ok(());
        }
        let (name, wanted) = (&self.about.name, counted(wanted as u64, "pile"));
        Err(Error::input(format!("a position of {name} has {wanted}, not {piles}")))
    }
}

impl Applied<'_> {
    /// The positions that moves lead to, ascending, in one list of sizes.
    fn results(&mut self) -> Result<Vec<u64>> {
        let most = MOST_LISTED_SIZES / self.piles.len() as u64;
        if self.options.count() > most {
            return Err(too_many_moves(self.rules, &self.piles, most));
        }
        let mut results = Vec::new();
        for option in sorted_positions(&self.options.spelled_out(), self.piles.len()) {
            if self.mover.is_position(option)? {
                results.extend_from_slice(option);
            }
        }
        Ok(results)
    }

    /// One of the results, each equally likely.
    fn draw(&mut self, rng: &mut Rng) -> Result<Option<Vec<u64>>> {
        let count = self.options.count();
        // Without runs, listing costs no more than the rules did, and does not depend on their order.
        if count > MOST_LISTED_TO_DRAW && self.options.runs().next().is_some() {
            for _ in 0..MOST_DRAWS {
                let drawn = self.options.nth(rng.below(count));
                if rng.below(self.options.occurrences(&drawn) as u64) == 0 && self.mover.is_position(&drawn)? {
                    return Ok(Some(drawn));
                }
            }
        }
        let results = self.results()?;
        let mut results = results.chunks(self.piles.len());
        Ok((results.len() > 0).then(|| results.nth(rng.below(results.len() as u64) as usize)).flatten().map(Vec::from))
    }

    fn has_result(&mut self) -> Result<bool> {
        let ends = self.options.runs().flat_map(|run| [0, run.count - 1].map(|rank| run.at(rank).collect()));
        for option in ends.chain(self.options.singles().map(Vec::from)) {
            if self.mover.is_position(&option)? {
                return Ok(true);
            }
        }
        Ok(!self.results()?.is_empty())
    }
}

fn move_leaving(position: &Position, result: &[u64]) -> Move {
    let piles = result.iter().map(|&size| Pile::new(size)).enumerate();
    Move::changing(piles.filter(|&(index, pile)| position.piles()[index].size != pile.size))
}

impl Rules for Whole {
    fn about(&self) -> About {
        (*self.about).clone()
    }

    fn move_kinds(&self) -> &'static [MoveKind] {
        &[MoveKind::Take, MoveKind::TakeFromSeveral]
    }

    fn pile_count(&self) -> Option<usize> {
        self.rules.pile_count()
    }

    fn visit_moves(&self, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        let results = self.ask(position, |applied| applied.results());
        results.chunks(position.piles().len().max(1)).try_for_each(|result| visit(&move_leaving(position, result)))
    }

    fn admit(&self, position: &Position, job: &Job) -> Result<()> {
        self.check_pile_count(position.piles().len())?;
        position.piles().iter().try_for_each(|&pile| super::refuse_state(pile))?;
        let piles: Vec<u64> = position.sizes().collect();
        if self.rules.mover(piles.len(), job)?.is_position(&piles)? {
            return Ok(());
        }
        Err(Error::input(format!("{} has no {}: `is_position` is false there", self.about.name, position_name(&piles))))
    }

    fn has_move(&self, position: &Position) -> bool {
        self.ask(position, |applied| applied.has_result())
    }

    fn legal_move(&self, position: &Position, proposal: &Move) -> Option<Move> {
        let result = position.after(proposal);
        let has_state = result.piles().iter().any(|pile| pile.state != 0 && pile.size > 0);
        if has_state || result.piles().len() != position.piles().len() {
            return None;
        }
        let result: Vec<u64> = result.sizes().collect();
        let is_legal =
            self.ask(position, |rules| Ok(rules.options.occurrences(&result) > 0 && rules.mover.is_position(&result)?));
        is_legal.then(|| move_leaving(position, &result))
    }

    fn random_move(&self, position: &Position, rng: &mut Rng) -> Option<Move> {
        self.ask(position, |applied| applied.draw(rng)).map(|result| move_leaving(position, &result))
    }

    fn position_rules(&self) -> Option<&dyn PositionRules> {
        Some(&*self.rules)
    }

    fn fault(&self) -> Option<&Error> {
        self.fault.get()
    }
}
