//! Terms, each stored once, with constants folded as they are built.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Function;

/// An integer term. Its operands have smaller indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Number(u32);

/// A term that is true or false.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Truth(u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NumberTerm {
    Constant(i64),
    /// Counting from 0. It is never negative.
    Parameter(usize),
    /// The variable of a loop; each loop has its own.
    Counter(usize),
    Apply(Operator, Number, Number),
    Choose(Truth, Number, Number),
}

/// Division and remainder round down, as in Lua, and bits are two's complement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    BitAnd,
    BitOr,
    BitXor,
    Power,
    /// A function of one argument has it twice.
    Call(Function),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum TruthTerm {
    Constant(bool),
    Less(Number, Number),
    Equal(Number, Number),
    Not(Truth),
    And(Truth, Truth),
    Or(Truth, Truth),
}

impl Number {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Truth {
    pub(crate) const FALSE: Self = Self(0);
    pub(crate) const TRUE: Self = Self(1);

    fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn of(holds: bool) -> Self {
        Self(holds.into())
    }
}

impl NumberTerm {
    pub(crate) fn constant(self) -> Option<i64> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }
}

impl Operator {
    /// None where the result is undefined or has more than 64 bits.
    #[inline]
    pub(crate) fn apply(self, left: i64, right: i64) -> Option<i64> {
        let divides = || right != 0 && left != i64::MIN;
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => divides().then(|| Integer::div_floor(&left, &right)),
            Self::Remainder => divides().then(|| left.mod_floor(&right)),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
            Self::BitXor => Some(left ^ right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Call(function) => function.apply(left, right),
        }
    }
}

pub(crate) struct Terms {
    /// Each with its depth and the line that first wrote it.
    numbers: Vec<(NumberTerm, usize, usize)>,
    truths: Vec<(TruthTerm, usize)>,
    number_ids: FxHashMap<NumberTerm, Number>,
    truth_ids: FxHashMap<TruthTerm, Truth>,
    /// The line being lowered.
    pub(super) current_line: usize,
    pub(super) greatest_depth: usize,
}

impl Terms {
    pub(super) fn new() -> Self {
        let truths = vec![(TruthTerm::Constant(false), 0), (TruthTerm::Constant(true), 0)];
        let (numbers, number_ids, truth_ids) = Default::default();
        Self { numbers, truths, number_ids, truth_ids, current_line: 1, greatest_depth: 0 }
    }

    pub(crate) fn number(&self, id: Number) -> NumberTerm {
        self.numbers[id.index()].0
    }

    pub(crate) fn truth(&self, id: Truth) -> TruthTerm {
        self.truths[id.index()].0
    }

    pub(crate) fn constant(&self, id: Number) -> Option<i64> {
        self.number(id).constant()
    }

    /// The line that first wrote this term.
    pub(crate) fn line(&self, id: Number) -> usize {
        self.numbers[id.index()].2
    }

    /// Every integer term, by its index.
    pub(crate) fn numbers(&self) -> impl ExactSizeIterator<Item = NumberTerm> {
        self.numbers.iter().map(|entry| entry.0)
    }

    /// The depth of a term with these operands.
    fn depth_above(&mut self, numbers: &[Number], truths: &[Truth]) -> usize {
        let numbers = numbers.iter().map(|id| self.numbers[id.index()].1);
        let depth = 1 + numbers.chain(truths.iter().map(|id| self.truths[id.index()].1)).max().unwrap_or(0);
        self.greatest_depth = self.greatest_depth.max(depth);
        depth
    }

    pub(super) fn add_number(&mut self, term: NumberTerm) -> Number {
        let depth = match term {
            NumberTerm::Apply(_, left, right) => self.depth_above(&[left, right], &[]),
            NumberTerm::Choose(condition, left, right) => self.depth_above(&[left, right], &[condition]),
            _ => 0,
        };
        *self.number_ids.entry(term).or_insert_with(|| {
            self.numbers.push((term, depth, self.current_line));
            Number(self.numbers.len() as u32 - 1)
        })
    }

    fn add_truth(&mut self, term: TruthTerm) -> Truth {
        let depth = match term {
            TruthTerm::Constant(holds) => return Truth::of(holds),
            TruthTerm::Less(left, right) | TruthTerm::Equal(left, right) => self.depth_above(&[left, right], &[]),
            TruthTerm::Not(inner) => self.depth_above(&[], &[inner]),
            TruthTerm::And(left, right) | TruthTerm::Or(left, right) => self.depth_above(&[], &[left, right]),
        };
        *self.truth_ids.entry(term).or_insert_with(|| {
            self.truths.push((term, depth));
            Truth(self.truths.len() as u32 - 1)
        })
    }

    pub(super) fn integer(&mut self, value: i64) -> Number {
        self.add_number(NumberTerm::Constant(value))
    }

    pub(super) fn apply(&mut self, operator: Operator, left: Number, right: Number) -> Number {
        use Operator::{Add, Divide, Max, Min, Multiply, Power, Remainder, Subtract};
        let (known_left, known_right) = (self.constant(left), self.constant(right));
        if let Some(value) = known_left.zip(known_right).and_then(|(left, right)| operator.apply(left, right)) {
            return self.integer(value);
        }
        match (operator, known_left, known_right) {
            (Add | Subtract, _, Some(0)) | (Multiply | Divide | Power, _, Some(1)) => left,
            (Add, Some(0), _) | (Multiply, Some(1), _) => right,
            (Min | Max, ..) if left == right => left,
            (Remainder, _, Some(1)) => self.integer(0),
            (Power, _, Some(2)) => self.add_number(NumberTerm::Apply(Multiply, left, left)),
            _ => self.add_number(NumberTerm::Apply(operator, left, right)),
        }
    }

    pub(super) fn negative(&mut self, number: Number) -> Number {
        let zero = self.integer(0);
        self.apply(Operator::Subtract, zero, number)
    }

    pub(super) fn choose(&mut self, condition: Truth, then: Number, otherwise: Number) -> Number {
        match condition {
            Truth::FALSE => otherwise,
            _ if condition == Truth::TRUE || then == otherwise => then,
            _ => self.add_number(NumberTerm::Choose(condition, then, otherwise)),
        }
    }

    pub(super) fn less(&mut self, left: Number, right: Number) -> Truth {
        match (self.number(left), self.number(right)) {
            (NumberTerm::Constant(left), NumberTerm::Constant(right)) => Truth::of(left < right),
            (NumberTerm::Parameter(_), NumberTerm::Constant(..=0)) => Truth::FALSE,
            _ if left == right => Truth::FALSE,
            _ => self.add_truth(TruthTerm::Less(left, right)),
        }
    }

    pub(super) fn equal(&mut self, left: Number, right: Number) -> Truth {
        if left == right || self.constant(left).and(self.constant(right)).is_some() {
            return Truth::of(left == right);
        }
        self.add_truth(TruthTerm::Equal(left, right))
    }

    pub(super) fn not(&mut self, truth: Truth) -> Truth {
        match self.truth(truth) {
            TruthTerm::Constant(holds) => Truth::of(!holds),
            TruthTerm::Not(inner) => inner,
            _ => self.add_truth(TruthTerm::Not(truth)),
        }
    }

    pub(super) fn and(&mut self, left: Truth, right: Truth) -> Truth {
        match (left, right) {
            (Truth::FALSE, _) | (_, Truth::FALSE) => Truth::FALSE,
            (Truth::TRUE, other) | (other, Truth::TRUE) => other,
            _ if left == right => left,
            _ => self.add_truth(TruthTerm::And(left, right)),
        }
    }

    pub(super) fn or(&mut self, left: Truth, right: Truth) -> Truth {
        match (left, right) {
            (Truth::TRUE, _) | (_, Truth::TRUE) => Truth::TRUE,
            (Truth::FALSE, other) | (other, Truth::FALSE) => other,
            _ if left == right => left,
            _ => self.add_truth(TruthTerm::Or(left, right)),
        }
    }

    pub(super) fn choose_truth(&mut self, condition: Truth, then: Truth, otherwise: Truth) -> Truth {
        let opposite = self.not(condition);
        match (then, otherwise) {
            _ if then == otherwise => then,
            _ if then == Truth::TRUE || then == condition => self.or(condition, otherwise),
            (_, Truth::TRUE) => self.or(opposite, then),
            _ => {
                let (first, second) = (self.and(condition, then), self.and(opposite, otherwise));
                self.or(first, second)
            }
        }
    }
}
