//! The largest number that a rule holds, however it is spelled: a pattern may end at it.

use super::{Expression, Form, Origin, Tree};
use crate::rules::script::library::operate;
use crate::rules::script::real::Real;

struct Constants<'a> {
    tree: &'a Tree,
    origins: Vec<Vec<Origin<'a>>>,
    variables: Vec<Option<Real>>,
    largest: f64,
}

impl Constants<'_> {
    fn note(&mut self, value: Real) -> Real {
        let (low, high) = value.bounds();
        self.largest = self.largest.max(low.abs().min(high.abs()));
        value
    }

    /// The value of an expression, from those of its parts.
    fn folded(&self, expression: &Expression, parts: &[Option<Real>]) -> Option<Real> {
        match (&expression.form, parts) {
            (Form::Number(value, _), _) => Some(*value),
            (Form::Variable(id), _) => self.variables[*id],
            (Form::Brackets(_), [inner]) => *inner,
            (Form::Unary("-", _), [inner]) => inner.map(Real::negated),
            (Form::Binary(operator, ..), [left, right]) => operate(operator, (*left)?, (*right)?)?.ok(),
            (Form::Call(function, arguments), [_, first]) => {
                match &self.tree.library_name(function, &self.origins)?[..] {
                    "math.floor" | "math.ceil" | "math.tointeger" => *first,
                    "tonumber" => Real::parse(arguments[0].plain_text()?),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn fixed(&self, expression: &Expression) -> Option<Real> {
        self.folded(expression, &expression.parts().into_iter().map(|part| self.fixed(part)).collect::<Vec<_>>())
    }

    /// Notes every constant within the expression, and gives its own value if it has one.
    fn value(&mut self, expression: &Expression) -> Option<Real> {
        let parts: Vec<Option<Real>> = expression.parts().into_iter().map(|part| self.value(part)).collect();
        if let (Form::Binary("<" | "<=" | ">" | ">=" | "==" | "~=", left, right), [at_left, at_right]) =
            (&expression.form, &parts[..])
        {
            let (varying, bound) = at_left.map_or((left, *at_right), |bound| (right, Some(bound)));
            self.reach(varying, bound?);
        }
        self.folded(expression, &parts).map(|value| self.note(value))
    }

    /// Notes how large a variable must be for `expression` to reach `bound`: 10⁶ for `digit_count(k) <= 6`.
    fn reach(&mut self, expression: &Expression, bound: Real) -> Option<()> {
        let (inner, bound) = match &expression.form {
            Form::Brackets(inner) => (&**inner, Ok(bound)),
            Form::Binary(operator @ ("/" | "//" | ">>" | "-" | "*" | "^"), inner, right) => {
                (&**inner, Ok(undone(operator, bound, self.fixed(right)?)?))
            }
            Form::Call(function, arguments) => {
                let base = |usual: i64| arguments.get(1).and_then(|base| self.fixed(base)).unwrap_or(usual.into());
                let bound = match &self.tree.library_name(function, &self.origins)?[..] {
                    "math.floor" | "math.ceil" => Ok(bound),
                    "isqrt" | "math.sqrt" => bound.power(2.into()),
                    "bit_length" => Real::from(2).power(bound),
                    "digit_count" => base(10).power(bound),
                    "math.log" => base(3).power(bound),
                    _ => return None,
                };
                (arguments.first()?, bound)
            }
            _ => return None,
        };
        let bound = self.note(bound.ok()?);
        self.reach(inner, bound)
    }
}

/// The x for which `x OPERATOR by` is `result`.
fn undone(operator: &str, result: Real, by: Real) -> Option<Real> {
    match operator {
        "-" => Some(result.plus(by)),
        "*" => result.over(by).ok(),
        "^" => result.power(Real::from(1).over(by).ok()?).ok(),
        ">>" => result.shifted_left(by).ok(),
        _ => Some(result.times(by)),
    }
}

impl Tree {
    /// Saturates; 0 where there is no number.
    pub(crate) fn largest_constant(&self) -> u64 {
        let variables = vec![None; self.variables.len()];
        let mut constants = Constants { tree: self, origins: self.origins(), variables, largest: 0.0 };
        for id in 0..self.variables.len() {
            if let [Origin::Expression(only)] = constants.origins[id][..] {
                constants.variables[id] = constants.value(only);
            }
        }
        for (_, statement) in self.statements() {
            statement.parts().0.into_iter().for_each(|expression| _ = constants.value(expression));
        }
        constants.largest.round() as u64
    }
}
