//! Arithmetic on unknown numbers. Fractions and square roots are kept exactly, as terms over the integers.

use super::memory::{Lowering, Value};
use super::{Function, Lowered, Number, Operator, Statement, Truth};
use crate::rules::script::real::Real;

use Operator::{Add, Divide, Multiply, Power, Remainder, Subtract};
use Quantity::{Ratio, Root, Whole};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Whole(Number),
    /// Over a number that is not 0.
    Ratio(Number, Number),
    /// The square root of a number that is not negative.
    Root(Number),
}

impl Lowering<'_> {
    pub(super) fn fail_if(&mut self, condition: Truth) {
        if condition != Truth::FALSE {
            self.statements.push(Statement::Fail { line: self.terms.current_line }.only_if(condition));
        }
    }

    pub(super) fn require(&mut self, condition: Truth) {
        let fails = self.terms.not(condition);
        self.fail_if(fails);
    }

    pub(super) fn require_at_least(&mut self, number: Number, least: i64) {
        let least = self.terms.integer(least);
        let fails = self.terms.less(number, least);
        self.fail_if(fails);
    }

    pub(super) fn require_not_zero(&mut self, number: Number) {
        let zero = self.terms.integer(0);
        let fails = self.terms.equal(number, zero);
        self.fail_if(fails);
    }

    pub(super) fn literal(&mut self, value: Real) -> Lowered<Quantity> {
        if let Real::Fraction(above, below) = value
            && let (Ok(above), Ok(below)) = (above.try_into(), below.try_into())
        {
            let (above, below) = (self.terms.integer(above), self.terms.integer(below));
            return Ok(self.ratio(above, below));
        }
        self.outside("a number of more than 64 bits")
    }

    pub(super) fn quantity(&mut self, value: &Value) -> Lowered<Quantity> {
        match *value {
            Value::Number(quantity) => Ok(quantity),
            Value::Maybe(holds, Some(number)) => {
                self.require(holds);
                Ok(Whole(number))
            }
            _ => self.outside("arithmetic on what is not a number"),
        }
    }

    /// A number where only a whole one will do.
    pub(super) fn whole(&mut self, value: &Value) -> Lowered<Number> {
        let quantity = self.quantity(value)?;
        let is_whole = self.is_whole(quantity);
        self.require(is_whole);
        Ok(self.floor(quantity))
    }

    fn is_whole(&mut self, quantity: Quantity) -> Truth {
        let (left, right) = match quantity {
            Whole(_) => return Truth::TRUE,
            Ratio(above, below) => (self.terms.apply(Remainder, above, below), self.terms.integer(0)),
            Root(square) => {
                let root = self.floor(quantity);
                (self.terms.apply(Multiply, root, root), square)
            }
        };
        self.terms.equal(left, right)
    }

    pub(super) fn floor(&mut self, quantity: Quantity) -> Number {
        match quantity {
            Whole(number) => number,
            Ratio(above, below) => self.terms.apply(Divide, above, below),
            Root(square) => self.terms.apply(Operator::Call(Function::Isqrt), square, square),
        }
    }

    pub(super) fn ceiling(&mut self, quantity: Quantity) -> Number {
        if let Ratio(above, below) = quantity {
            let negated = self.terms.negative(above);
            let quotient = self.terms.apply(Divide, negated, below);
            return self.terms.negative(quotient);
        }
        let (is_whole, floor, one) = (self.is_whole(quantity), self.floor(quantity), self.terms.integer(1));
        let next = self.terms.apply(Add, floor, one);
        self.terms.choose(is_whole, floor, next)
    }

    pub(super) fn root(&mut self, value: &Value) -> Lowered<Quantity> {
        let Whole(square) = self.quantity(value)? else { return self.outside("the root of a fraction") };
        self.require_at_least(square, 0);
        Ok(self.simplest(Root(square)))
    }

    fn ratio(&mut self, above: Number, below: Number) -> Quantity {
        self.require_not_zero(below);
        self.simplest(Ratio(above, below))
    }

    fn simplest(&mut self, quantity: Quantity) -> Quantity {
        if self.is_whole(quantity) == Truth::TRUE { Whole(self.floor(quantity)) } else { quantity }
    }

    fn as_ratio(&mut self, quantity: Quantity) -> Lowered<(Number, Number)> {
        match quantity {
            Whole(number) => Ok((number, self.terms.integer(1))),
            Ratio(above, below) => Ok((above, below)),
            Root(_) => self.outside("arithmetic on a square root"),
        }
    }

    /// An operator as Lua spells it.
    pub(super) fn arithmetic(&mut self, operator: &str, left: &Value, right: &Value) -> Lowered<Quantity> {
        let on_bits = match operator {
            "&" => Operator::BitAnd,
            "|" => Operator::BitOr,
            "~" => Operator::BitXor,
            "<<" => Multiply,
            ">>" => Divide,
            "^" => return self.power(left, right),
            ".." => return self.outside("joining texts"),
            _ => {
                let (left, right) = (self.quantity(left)?, self.quantity(right)?);
                return self.rational(operator, left, right);
            }
        };
        let (left, mut right) = (self.whole(left)?, self.whole(right)?);
        if on_bits == Divide {
            self.require_at_least(left, 0);
        }
        if matches!(on_bits, Multiply | Divide) {
            self.require_at_least(right, 0);
            let two = self.terms.integer(2);
            right = self.terms.apply(Power, two, right);
        }
        Ok(Whole(self.terms.apply(on_bits, left, right)))
    }

    fn rational(&mut self, operator: &str, left: Quantity, right: Quantity) -> Lowered<Quantity> {
        let ((a, b), (c, d)) = (self.as_ratio(left)?, self.as_ratio(right)?);
        let [ad, bc, bd] = [(a, d), (b, c), (b, d)].map(|(x, y)| self.terms.apply(Multiply, x, y));
        let above = match operator {
            "+" => self.terms.apply(Add, ad, bc),
            "-" => self.terms.apply(Subtract, ad, bc),
            "*" => self.terms.apply(Multiply, a, c),
            "%" => {
                self.require_not_zero(c);
                self.terms.apply(Remainder, ad, bc)
            }
            _ => {
                let quotient = self.ratio(ad, bc);
                return Ok(if operator == "/" { quotient } else { Whole(self.floor(quotient)) });
            }
        };
        Ok(self.simplest(Ratio(above, bd)))
    }

    fn power(&mut self, base: &Value, exponent: &Value) -> Lowered<Quantity> {
        let exponent = match self.quantity(exponent)? {
            Whole(exponent) => exponent,
            Ratio(above, below) if [above, below].map(|part| self.terms.constant(part)) == [Some(1), Some(2)] => {
                return self.root(base);
            }
            _ => return self.outside("a power with an exponent that is not whole"),
        };
        let Whole(base) = self.quantity(base)? else { return self.outside("a power of a number that is not whole") };
        self.require_at_least(exponent, 0);
        Ok(Whole(self.terms.apply(Power, base, exponent)))
    }

    pub(super) fn less(&mut self, left: Quantity, right: Quantity) -> Lowered<Truth> {
        let (left, right) = match (left, right) {
            (Whole(left), _) => (left, self.ceiling(right)),
            (_, Whole(right)) => (self.floor(left), right),
            _ => {
                let (difference, zero) = (self.rational("-", left, right)?, self.terms.integer(0));
                (self.floor(difference), zero)
            }
        };
        Ok(self.terms.less(left, right))
    }

    pub(super) fn equal(&mut self, left: Quantity, right: Quantity) -> Lowered<Truth> {
        if let (Whole(whole), other) | (other, Whole(whole)) = (left, right) {
            let (is_whole, floor) = (self.is_whole(other), self.floor(other));
            let is_same = self.terms.equal(whole, floor);
            return Ok(self.terms.and(is_whole, is_same));
        }
        let (difference, zero) = (self.rational("-", left, right)?, self.terms.integer(0));
        self.equal(difference, Whole(zero))
    }
}
