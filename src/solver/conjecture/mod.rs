//! Answers for piles beyond every table, from a pattern that is only conjectured.

mod candidates;
mod lone_pile;
mod trial;

#[cfg(all(test, feature = "lua"))]
mod tests;

use std::sync::Arc;

use lone_pile::{LonePile, lone_pile, misere_values};

use super::nim_sum::{NimSum, reason_from_sum};
use super::periodic::PeriodicValues;
use super::{Evidence, Method, Reach, Request, Status, normal};
use crate::error::{Error, Limit, Result};
use crate::formula::{Formula, discover};
use crate::grundy::{GrundyTable, ValuesFromMoves};
use crate::pattern::{Period, Sequence};
use crate::rules::{Family, Flow, GO_ON, Game, Leaves, Move, Pile, PileRules, Position, Source, Structure};
use crate::text::grouped;

/// How many of a huge pile's first moves are tried.
const MOVES_TRIED: usize = 2_000;
/// A pattern must hold in a table so many times as long as was asked for, as far as that is cheap.
const TESTING_FACTOR: u64 = 4;
/// A bound in the rules shows in a table so many times as long.
const HEAPS_PER_BOUND: u64 = 3;

/// `refusal` says why no proved method serves; it stands where there is no pattern either.
/// `short_table` is what such a method computed.
pub(super) fn prepare(request: Request<'_>, short_table: Option<Sequence>, refusal: Error) -> Result<Arc<dyn Method>> {
    let Request { game, reach, job, .. } = request;
    // Each move of Fibonacci Nim leaves a pile with a state, of which a pattern says nothing.
    let rules = game.pile_rules().filter(|_| !matches!(game.family(), Family::Fibonacci(_)));
    let is_served =
        !game.is_misere() || game.source().is_some() && reach.positions().iter().all(|one| lone_pile(one).is_some());
    let Some(rules) = rules.filter(|_| is_served && matches!(reach, Reach::Answer(_))) else { return Err(refusal) };
    let sequence = tested_sequence(request, short_table)?;
    if PeriodicValues::serves(&sequence) {
        return Ok(Arc::new(NimSum(Box::new(PeriodicValues::new(sequence)))));
    }
    let last = sequence.table().len() - 1;
    rules.admit_heaps(last, job)?;
    if game.is_misere() {
        let Some(table) = misere_values(rules, last, job)? else { return Err(refusal) };
        return Ok(Arc::new(LonePile(Conjecture::new(table, request).settling(request, rules, refusal)?)));
    }
    let table: Vec<u64> = (0..=last).map(|heap| sequence.value(heap)).collect();
    if let Some(period) = sequence.proved_period() {
        let (formula, theorem) = (Some(periodic(&table, period)), Some("Austin's theorem"));
        return Ok(Arc::new(Conjecture { table, with_states: ValuesFromMoves::default(), formula, theorem }));
    }
    let mut method = Conjecture::new(table, request);
    for pile in reach.piles().filter(|pile| pile.size <= last) {
        rules.admit_pile(pile, job)?;
        if matches!(rules.structure(), Structure::Unknown) {
            method.with_states.compute(rules, pile, job)?;
        }
    }
    Ok(Arc::new(method.settling(request, rules, refusal)?))
}

/// The values that a pattern must hold in. A limit that the rules meet on the way is not guessed past, unless
/// the user has chosen a table that ends before it.
fn tested_sequence(request: Request<'_>, short_table: Option<Sequence>) -> Result<Sequence> {
    let sequence = short_table.map_or_else(|| normal::sequence(request), Ok)?;
    let last = (TESTING_FACTOR * sequence.table().len()).min(request.reach.largest());
    let sequence = sequence.further(last, request.job)?;
    match sequence.stopped_by().filter(|_| request.last_heap.is_none()) {
        None => Ok(sequence),
        Some(limit) => {
            let last = sequence.table().len() - 1;
            let advice = format!("a table that ends by heap {} may give a conjecture", grouped(last));
            Err(Error::over(Limit::LastHeap, last, limit.to_string()).advise(advice))
        }
    }
}

fn periodic(table: &[u64], period: Period) -> Formula {
    Formula::periodic(table, period.preperiod as usize, period.period as usize, period.saltus)
}

struct Conjecture {
    table: Vec<u64>,
    /// The named piles within the table and all that they lead to, where piles may have states.
    with_states: ValuesFromMoves,
    formula: Option<Formula>,
    /// What proves the formula, where only the moves are left to guess.
    theorem: Option<&'static str>,
}

impl Conjecture {
    /// Looks for a pattern if the table stops short of the largest pile.
    fn new(table: Vec<u64>, request: Request<'_>) -> Self {
        let pattern = || Period::observed(&table).map(|period| periodic(&table, period)).or_else(|| discover(&table));
        let last_resort = || request.game.source().and_then(|_| Formula::few_losing_piles(&table));
        let formula = (request.reach.largest() >= table.len() as u64).then(|| pattern().or_else(last_resort)).flatten();
        Self { table, with_states: ValuesFromMoves::default(), formula, theorem: None }
    }

    fn last_heap(&self) -> u64 {
        self.table.len() as u64 - 1
    }

    /// Itself, if it names the winner of every position and nothing speaks against it.
    fn settling(self, request: Request<'_>, rules: &dyn PileRules, refusal: Error) -> Result<Self> {
        let most_heaps = GrundyTable::empty(request.game)?.limit();
        let (last, largest) = (self.last_heap(), request.reach.largest());
        let bound = self.formula.as_ref().and(request.game.source()).map_or(0, Source::largest_constant);
        let (seen, telling) = (format!("heaps 0 to {}", grouped(last)), bound.saturating_mul(HEAPS_PER_BOUND));
        let is_settled = |position: &Position| match lone_pile(position).filter(|_| request.game.is_misere()) {
            Some((_, alone)) => self.covers(&alone),
            None => self.covers(position),
        };
        let fault = match (&self.formula, self.counterexample(request, rules)?) {
            _ if telling > last => {
                format!("the rules hold the number {}, and a pattern in {seen} may end there", grouped(bound))
            }
            (Some(formula), Some(pile)) => {
                format!("the pattern of {seen} fails by pile {pile}: {}", formula.description())
            }
            _ if request.reach.positions().iter().all(is_settled) => return Ok(self),
            (None, _) => format!("{seen} show no pattern to go by"),
            (Some(formula), _) => format!("the pattern does not settle this position: {}", formula.description()),
        };
        // Only a last heap that the game allows, and that can change the outcome, is advised.
        let advice = match most_heaps {
            most if last < largest && largest <= most => {
                format!("a table up to heap {} would answer", grouped(largest))
            }
            most if last < telling && telling <= most => {
                format!("a table up to heap {} would show that", grouped(telling))
            }
            most if telling <= last && last < most.min(largest) => {
                format!("a longer table, up to heap {}, may do better", grouped(most))
            }
            _ => return Err(Error::over(Limit::PileSize, last, refusal.advise(fault).to_string())),
        };
        Err(Error::over(Limit::LastHeap, last, refusal.advise(fault).advise(advice).to_string()))
    }

    /// A further sentence on what the answer rests on, unless it is proved.
    fn grounds(&self, position: &Position) -> String {
        let used = self.formula.as_ref().filter(|_| self.evidence(position).status() == Status::Conjectured);
        used.map_or(String::new(), |formula| {
            let last = grouped(self.last_heap());
            format!(" This rests on a conjecture that holds for heaps 0 to {last}: {}.", formula.description())
        })
    }

    fn computed(&self, pile: Pile) -> Option<u64> {
        let fresh = || self.table.get(usize::try_from(pile.size).ok()?).copied().filter(|_| pile.state == 0);
        fresh().or_else(|| self.with_states.get(pile))
    }

    fn is_computed(&self, position: &Position) -> bool {
        position.piles().iter().all(|&pile| self.computed(pile).is_some())
    }

    /// The pattern, if it speaks of this pile: it was seen in fresh piles only.
    fn formula_for(&self, pile: Pile) -> Option<&Formula> {
        self.formula.as_ref().filter(|_| pile.state == 0)
    }

    fn value(&self, pile: Pile) -> Option<u64> {
        self.computed(pile).or_else(|| {
            let formula = self.formula_for(pile)?;
            formula.value(pile.size).or_else(|| formula.is_losing(pile.size)?.then_some(0))
        })
    }

    fn sum(&self, piles: &[Pile]) -> Option<u64> {
        piles.iter().try_fold(0, |sum, &pile| Some(sum ^ self.value(pile)?))
    }

    /// The XOR of the values that are known, and the piles whose values are not, by index.
    fn partial_sum(&self, position: &Position) -> (u64, Vec<usize>) {
        let (mut sum, mut unknown) = (0, Vec::new());
        for (index, &pile) in position.piles().iter().enumerate() {
            self.value(pile).map_or_else(|| unknown.push(index), |value| sum ^= value);
        }
        (sum, unknown)
    }

    /// Whether the player to move wins, if the pattern settles that.
    fn winner(&self, position: &Position) -> Option<bool> {
        let (sum, unknown) = self.partial_sum(position);
        match unknown[..] {
            [] => Some(sum != 0),
            [index] if sum == 0 => {
                let pile = position.piles()[index];
                self.formula_for(pile)?.is_losing(pile.size).map(|loses| !loses)
            }
            _ => None,
        }
    }

    /// Options of a pile beyond the table that are worth `target`. The rules vouch for each.
    fn huge_options_worth(&self, rules: &dyn PileRules, pile: Pile, target: u64) -> Vec<Leaves> {
        let is_worth_it = |leaves: &Leaves| self.sum(leaves) == Some(target);
        let (mut options, are_all) = rules.sample_options(pile, MOVES_TRIED).unwrap_or_default();
        options.retain(is_worth_it);
        if let Some(formula) = self.formula_for(pile).filter(|_| !are_all) {
            let guesses = candidates::guesses(formula, &self.table, pile.size, target);
            options.extend(guesses.filter(is_worth_it).filter(|leaves| rules.confirms(pile, leaves)));
        }
        options.sort_by(|a, b| a.len().cmp(&b.len()).then(b.cmp(a)));
        options.dedup();
        options
    }
}

impl Method for Conjecture {
    fn name(&self) -> &'static str {
        match (&self.formula, self.theorem) {
            (_, Some(_)) => "period",
            (Some(_), None) => "observed pattern",
            (None, None) => "table",
        }
    }

    fn is_won(&self, position: &Position) -> bool {
        self.winner(position).expect("the pattern settles every position in reach")
    }

    fn reason(&self, position: &Position) -> String {
        let verdict = match self.sum(position.piles()) {
            Some(sum) => reason_from_sum(sum),
            None => "One pile is not a losing one, and the others' values XOR to 0.".to_owned(),
        };
        verdict + &self.grounds(position)
    }

    fn visit_winning_moves(&self, game: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        let Some(rules) = game.pile_rules() else { return GO_ON };
        let (sum, unknown) = self.partial_sum(position);
        // A pile of unknown value must be the one that moves.
        let mut movable = position.piles().iter().enumerate().filter(|(index, _)| unknown.iter().all(|i| i == index));
        movable.try_for_each(|(index, &pile)| {
            let target = sum ^ self.value(pile).unwrap_or(0);
            let mut offer = |leaves: &[Pile]| visit(&Move::replacing(position, index, leaves));
            if self.computed(pile).is_none() {
                return self.huge_options_worth(rules, pile, target).iter().try_for_each(|leaves| offer(leaves));
            }
            rules
                .visit_options(pile, &mut |leaves| if self.sum(leaves) == Some(target) { offer(leaves) } else { GO_ON })
        })
    }

    fn finds_every_winning_move(&self, position: &Position) -> bool {
        self.is_computed(position)
    }

    fn evidence(&self, position: &Position) -> Evidence {
        match self.theorem {
            _ if self.is_computed(position) => Evidence::Computation,
            Some(theorem) => Evidence::Theorem(theorem),
            None => Evidence::Observed { last_heap: self.last_heap() },
        }
    }

    fn is_admitted(&self, position: &Position) -> bool {
        self.is_computed(position)
    }

    fn covers(&self, position: &Position) -> bool {
        self.winner(position).is_some()
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        self.sum(position.piles())
    }

    fn pile_values(&self, position: &Position) -> Option<Vec<u64>> {
        position.piles().iter().map(|&pile| self.value(pile)).collect()
    }
}
