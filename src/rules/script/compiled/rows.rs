//! Which amounts a one-line rule allows, as a row of bits.
//!
//! Bounds on each term decide a whole range of amounts at once where they can, as for `k <= n // 2`.
//! Otherwise the range is halved, until it is short enough for each term to be worked out in lanes.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, FIRST_INEXACT};
use super::lanes::{self, FIRST_WIDE, Lane};
use crate::rules::script::typed::{Claim, Function, Number, NumberTerm, Operator, Terms, Truth, TruthTerm};

const LANES: u64 = 1_024;
/// A range that is no longer, and still has numbers too large for lanes, is left to Lua.
const SHORTEST_RANGE: u64 = 16;
const MOST_NODES: usize = 4_096;
/// A function's results are kept for the arguments below `PAGES * PAGE`.
const PAGES: usize = 256;
const PAGE: usize = 1_024;

/// A term, with the indices of earlier nodes as its operands. Truths are 1 and 0.
enum Node {
    Constant(i64),
    Pile,
    Amount,
    Apply(Operator, usize, usize),
    /// A function of one varying argument, with the second if that is another, and pages of its results.
    Listed(Function, usize, Option<i64>, Box<[OnceLock<Box<[i32]>>]>),
    Choose(usize, usize, usize),
    Less(usize, usize),
    Equal(usize, usize),
}

impl Node {
    fn operands(&self) -> impl Iterator<Item = usize> {
        let (operands, count) = match *self {
            Self::Constant(_) | Self::Pile | Self::Amount => ([0; 3], 0),
            Self::Listed(_, only, ..) => ([only, 0, 0], 1),
            Self::Apply(_, left, right) | Self::Less(left, right) | Self::Equal(left, right) => ([left, right, 0], 2),
            Self::Choose(condition, then, otherwise) => ([condition, then, otherwise], 3),
        };
        operands.into_iter().take(count)
    }
}

struct Lister<'a> {
    terms: &'a Terms,
    nodes: Vec<Node>,
    numbers: FxHashMap<Number, usize>,
    truths: FxHashMap<Truth, usize>,
}

impl Lister<'_> {
    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn number(&mut self, term: Number) -> usize {
        if let Some(&known) = self.numbers.get(&term) {
            return known;
        }
        let node = match self.terms.number(term) {
            NumberTerm::Constant(value) => Node::Constant(value),
            NumberTerm::Parameter(0) => Node::Pile,
            NumberTerm::Parameter(_) | NumberTerm::Counter(_) => Node::Amount,
            NumberTerm::Apply(Operator::Call(function), left, right)
                if function != Function::Gcd && (left == right || self.terms.constant(right).is_some()) =>
            {
                let pages = (0..PAGES).map(|_| OnceLock::new()).collect();
                Node::Listed(function, self.number(left), self.terms.constant(right), pages)
            }
            NumberTerm::Apply(operator, left, right) => Node::Apply(operator, self.number(left), self.number(right)),
            NumberTerm::Choose(condition, then, otherwise) => {
                Node::Choose(self.truth(condition), self.number(then), self.number(otherwise))
            }
        };
        let index = self.push(node);
        *self.numbers.entry(term).or_insert(index)
    }

    fn truth(&mut self, term: Truth) -> usize {
        if let Some(&known) = self.truths.get(&term) {
            return known;
        }
        let node = match self.terms.truth(term) {
            TruthTerm::Constant(holds) => Node::Constant(holds.into()),
            TruthTerm::Less(left, right) => Node::Less(self.number(left), self.number(right)),
            TruthTerm::Equal(left, right) => Node::Equal(self.number(left), self.number(right)),
            TruthTerm::Not(inner) => Node::Apply(Operator::Subtract, self.truth(Truth::TRUE), self.truth(inner)),
            TruthTerm::And(left, right) => Node::Apply(Operator::Min, self.truth(left), self.truth(right)),
            TruthTerm::Or(left, right) => Node::Apply(Operator::Max, self.truth(left), self.truth(right)),
        };
        let index = self.push(node);
        *self.truths.entry(term).or_insert(index)
    }
}

pub(crate) struct RowRule {
    nodes: Vec<Node>,
    allows: usize,
    fails: usize,
}

/// What [`RowRule::row`] has found. Bit i and the offset i stand for the amount `first + i`.
pub(crate) struct Found {
    pub(crate) words: Vec<u64>,
    /// From the first offset that is left to Lua to the last. Such an offset's bit is clear.
    pub(crate) unsure: Option<Range<u64>>,
    pub(crate) steps: u64,
}

struct Search<'a> {
    rule: &'a RowRule,
    size: u64,
    first: u64,
    most_steps: u64,
    found: Found,
    bounds: Vec<Bounds>,
    is_needed: Vec<bool>,
}

impl RowRule {
    /// None where the rule is too long.
    pub(crate) fn new(rule: &Claim<Truth>) -> Option<Self> {
        let (nodes, numbers, truths) = Default::default();
        let mut lister = Lister { terms: &rule.terms, nodes, numbers, truths };
        let (allows, fails) = (lister.truth(rule.value), lister.truth(rule.fails));
        (lister.nodes.len() <= MOST_NODES).then_some(Self { nodes: lister.nodes, allows, fails })
    }

    /// Tests `count` amounts from `first` on, for a pile of `size`.
    pub(crate) fn row(&self, size: u64, first: u64, count: u64, most_steps: u64) -> Found {
        let found = Found { words: vec![0; count.div_ceil(64) as usize], unsure: None, steps: 0 };
        let (bounds, is_needed, mut narrow, mut wide) = Default::default();
        let mut search = Search { rule: self, size, first, most_steps, found, bounds, is_needed };
        if count > 0 {
            search.decide(0..count, &mut narrow, &mut wide);
        }
        search.found
    }
}

impl Search<'_> {
    /// The range begins with a word of the row, or lies within one. `narrow` and `wide` are room for lanes.
    fn decide(&mut self, range: Range<u64>, narrow: &mut Vec<f32>, wide: &mut Vec<f64>) {
        let (rule, length) = (self.rule, range.end - range.start);
        self.find_bounds(&range);
        if let (Some(0.0), Some(allows)) = (self.bounds[rule.fails].only_value(), self.bounds[rule.allows].only_value())
        {
            let words = (0..length).step_by(64).map(|done| u64::MAX >> 64u64.saturating_sub(length - done));
            return self.found.set(range.start, words.filter(|_| allows == 1.0));
        }
        let largest = if length <= LANES { self.mark_needed() } else { f64::INFINITY };
        let is_decided = match largest {
            _ if self.found.steps > self.most_steps => false,
            ..FIRST_WIDE => self.evaluate(&range, narrow),
            ..FIRST_INEXACT => self.evaluate(&range, wide),
            _ if length > SHORTEST_RANGE => {
                let middle = range.start + length.next_power_of_two() / 2;
                self.decide(range.start..middle, narrow, wide);
                return self.decide(middle..range.end, narrow, wide);
            }
            _ => false,
        };
        if !is_decided {
            self.found.unsure.get_or_insert(range.clone()).end = range.end;
        }
    }

    fn find_bounds(&mut self, range: &Range<u64>) {
        self.found.steps += 4 * self.rule.nodes.len() as u64;
        self.bounds.clear();
        for node in &self.rule.nodes {
            let at = |index: usize| self.bounds[index];
            let bounds = match *node {
                Node::Constant(value) => Bounds::around([value as f64]),
                Node::Pile => Bounds::around([self.size as f64]),
                Node::Amount => Bounds::around([range.start, range.end - 1].map(|offset| (self.first + offset) as f64)),
                Node::Apply(operator, left, right) => Bounds::apply(operator, at(left), at(right)),
                Node::Listed(function, only, second, _) => Bounds::apply(
                    Operator::Call(function),
                    at(only),
                    second.map_or(at(only), |second| Bounds::around([second as f64])),
                ),
                Node::Choose(condition, then, otherwise) => match at(condition).only_value() {
                    Some(holds) => at(if holds == 1.0 { then } else { otherwise }),
                    None => Bounds::around([at(then).low, at(then).high, at(otherwise).low, at(otherwise).high]),
                },
                Node::Less(left, right) => Bounds::truth(at(left).high < at(right).low, at(left).low < at(right).high),
                Node::Equal(left, right) => Bounds::truth(
                    at(left) == at(right) && at(left).only_value().is_some(),
                    at(left).low <= at(right).high && at(right).low <= at(left).high,
                ),
            };
            self.bounds.push(bounds);
        }
    }

    /// Marks the nodes that lanes must hold, and gives the size of the largest number in them.
    fn mark_needed(&mut self) -> f64 {
        self.is_needed.clear();
        self.is_needed.resize(self.bounds.len(), false);
        self.is_needed[self.rule.fails] = self.bounds[self.rule.fails].high > 0.0;
        self.is_needed[self.rule.allows] = true;
        let mut largest = 0f64;
        for (index, node) in self.rule.nodes.iter().enumerate().rev() {
            if self.is_needed[index] {
                largest = largest.max(self.bounds[index].size());
                if self.bounds[index].only_value().is_none() {
                    node.operands().for_each(|operand| self.is_needed[operand] = true);
                }
            }
        }
        largest
    }

    /// Works out each needed node in lanes, and sets the bits. False if the rule fails at some amount.
    fn evaluate<T: Lane>(&mut self, range: &Range<u64>, memory: &mut Vec<T>) -> bool {
        let Self { rule, first, ref bounds, ref is_needed, ref mut found, .. } = *self;
        let length = (range.end - range.start) as usize;
        memory.resize(memory.len().max(rule.nodes.len() * length), T::ZERO);
        for (index, node) in rule.nodes.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
            let (earlier, result) = memory.split_at_mut(index * length);
            let (result, at) = (&mut result[..length], |index: usize| &earlier[index * length..][..length]);
            let positive =
                |index: usize| bounds[index].only_value().filter(|&value| value > 0.0).map(|value| value as u64);
            found.steps += length as u64 / 8;
            if let Some(value) = bounds[index].only_value() {
                result.fill(T::of(value));
                continue;
            }
            match *node {
                Node::Constant(_) | Node::Pile => {
                    unreachable!("a number that is small enough for lanes has exact bounds")
                }
                Node::Amount => {
                    let start = T::of((first + range.start) as f64);
                    result
                        .iter_mut()
                        .enumerate()
                        .for_each(|(offset, amount)| *amount = start + T::of_index(offset as i32));
                }
                Node::Apply(Operator::Call(Function::Gcd), left, right)
                    if positive(left).or(positive(right)).is_some() =>
                {
                    let (fixed, other) = positive(left).map_or((positive(right), left), |fixed| (Some(fixed), right));
                    lanes::gcd_with(fixed.unwrap_or(1), result, at(other));
                }
                Node::Apply(operator, left, right) => {
                    if let Operator::Call(function) = operator {
                        found.steps += length as u64 * function.steps(bounds[left].size() as i64);
                    }
                    lanes::apply(operator, result, at(left), at(right));
                }
                Node::Listed(function, only, second, ref pages) => {
                    let compute = |argument: i64| function.apply(argument, second.unwrap_or(argument)).unwrap_or(0);
                    for (result, argument) in result.iter_mut().zip(at(only)) {
                        let (argument, place) = (argument.whole(), argument.whole() as usize);
                        let list = || {
                            (place / PAGE * PAGE..).take(PAGE).map(|argument| compute(argument as i64) as i32).collect()
                        };
                        let page = pages.get(place / PAGE).map(|page| page.get_or_init(list));
                        found.steps += page.map_or_else(|| function.steps(argument), |_| 1);
                        *result = page
                            .map_or_else(|| T::of(compute(argument) as f64), |page| T::of_index(page[place % PAGE]));
                    }
                }
                Node::Choose(condition, then, otherwise) => {
                    let sides = at(then).iter().zip(at(otherwise));
                    for ((result, &holds), (&then, &otherwise)) in result.iter_mut().zip(at(condition)).zip(sides) {
                        *result = if holds == T::ZERO { otherwise } else { then };
                    }
                }
                Node::Less(left, right) => lanes::each(result, at(left), at(right), |x, y| lanes::truth(x < y)),
                Node::Equal(left, right) => lanes::each(result, at(left), at(right), |x, y| lanes::truth(x == y)),
            }
        }
        let words = |index: usize| memory[index * length..][..length].chunks(64).map(lanes::packed);
        let fails = bounds[rule.fails].high > 0.0 && words(rule.fails).any(|word| word != 0);
        if !fails {
            found.set(range.start, words(rule.allows));
        }
        !fails
    }
}

impl Found {
    fn set(&mut self, start: u64, words: impl Iterator<Item = u64>) {
        for (word, bits) in self.words[(start / 64) as usize..].iter_mut().zip(words) {
            *word |= bits << (start % 64);
        }
    }
}
