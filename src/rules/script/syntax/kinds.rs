//! Refuses conditions that Lua accepts, but reads otherwise than whoever comes from C or Python.
//!
//! In Lua every number counts as true, a number never equals a truth, and `not` binds before `==`.
//! An expression is refused only where it is sure to be of the wrong kind whenever it is reached.

use super::{Action, Expression, Form, Origin, Tree, only_function};
use crate::error::Result;
use crate::rules::script::library::{Builtin, OTHER_NUMBER_FUNCTIONS};

/// Each round carries what is known one step further, against the order of the text.
const ROUNDS: usize = 6;
const COMPARISONS: [&str; 6] = ["==", "~=", "<", "<=", ">", ">="];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Truth,
    Function,
    Table,
    Text,
}

struct Kinds<'a> {
    tree: &'a Tree,
    origins: Vec<Vec<Origin<'a>>>,
    variables: Vec<Option<Kind>>,
    results: Vec<Option<Kind>>,
}

/// The kind that all of these have.
fn common(mut kinds: impl Iterator<Item = Option<Kind>>) -> Option<Kind> {
    let first = kinds.next()??;
    kinds.all(|kind| kind == Some(first)).then_some(first)
}

/// Whether running the block always ends in a `return`.
fn returns(block: &super::Block) -> bool {
    block.last().is_some_and(|last| match &last.action {
        Action::Return(_) => true,
        Action::If(arms, otherwise) => arms.iter().all(|arm| returns(&arm.1)) && returns(otherwise),
        _ => false,
    })
}

impl<'a> Kinds<'a> {
    fn of(tree: &'a Tree) -> Self {
        let mut returned = vec![Vec::new(); tree.functions.len()];
        for (function, statement) in tree.statements() {
            if let Action::Return(values) = &statement.action {
                returned[function].push(values.first());
            }
        }
        let (variables, results) = (vec![None; tree.variables.len()], vec![None; tree.functions.len()]);
        let mut kinds = Self { tree, origins: tree.origins(), variables, results };
        for _ in 0..ROUNDS {
            for id in 0..tree.variables.len() {
                kinds.variables[id] = common(kinds.origins[id].iter().map(|origin| match origin {
                    Origin::Expression(value) => kinds.kind(value),
                    Origin::Number => Some(Kind::Number),
                    Origin::Unknown => None,
                }));
            }
            for (id, values) in returned.iter().enumerate().filter(|&(id, _)| returns(&tree.functions[id].body)) {
                kinds.results[id] = common(values.iter().map(|value| kinds.kind((*value)?)));
            }
        }
        kinds
    }

    /// What calling this gives, where it is one of nimlab's functions.
    fn library_result(&self, function: &Expression) -> Option<Kind> {
        let name = self.tree.library_name(function, &self.origins)?;
        match Builtin::named(&name) {
            Some(builtin) => Some(if builtin.is_test() { Kind::Truth } else { Kind::Number }),
            None if ["divisors", "prime_factors", "digits"].contains(&&name[..]) => Some(Kind::Table),
            None => OTHER_NUMBER_FUNCTIONS.contains(&&name[..]).then_some(Kind::Number),
        }
    }

    fn kind(&self, expression: &Expression) -> Option<Kind> {
        match &expression.form {
            Form::Truth(_) | Form::Unary("not", _) => Some(Kind::Truth),
            Form::Binary(operator, ..) if COMPARISONS.contains(operator) => Some(Kind::Truth),
            Form::Binary("or", left, right) => self.kind(right).filter(|&kind| self.kind_if_true(left) == Some(kind)),
            Form::Binary("and", left, right) => self.kind(right).filter(|&kind| self.kind(left) == Some(kind)),
            Form::Text(_) | Form::Binary("..", ..) => Some(Kind::Text),
            Form::Number(..) | Form::Unary(..) | Form::Binary(..) => Some(Kind::Number),
            Form::Function(_) => Some(Kind::Function),
            Form::Table(_) => Some(Kind::Table),
            Form::Brackets(inner) => self.kind(inner),
            Form::Variable(id) => self.variables[*id].or(self.library_result(expression).map(|_| Kind::Function)),
            Form::Call(function, _) => {
                let own = function.variable().and_then(|id| only_function(&self.origins[id]));
                own.map_or_else(|| self.library_result(function), |id| self.results[id])
            }
            _ => None,
        }
    }

    /// The kind where it is neither false nor nil: that of x in `c and x`.
    fn kind_if_true(&self, expression: &Expression) -> Option<Kind> {
        match &expression.form {
            Form::Brackets(inner) | Form::Binary("and", _, inner) => self.kind_if_true(inner),
            Form::Binary("or", left, right) => common([left, right].into_iter().map(|arm| self.kind_if_true(arm))),
            _ => self.kind(expression),
        }
    }

    /// Refuses what is always true where it is asked whether it is.
    fn check_condition(&self, condition: &Expression) -> Result<()> {
        let advice = match self.kind(condition) {
            Some(Kind::Truth) => return Ok(()),
            Some(Kind::Number) => {
                "a number is used as a condition, and in Lua even 0 is true; compare it, as in `k % 2 ~= 0` or `k % 2 == 0`"
            }
            Some(Kind::Function) => {
                "a function is used as a condition, which is always true; call it, as in `is_prime(k)`"
            }
            Some(Kind::Table) if condition.variable().is_none() => {
                "a list is used as a condition, and in Lua even an empty one is true; write `#list > 0`"
            }
            _ => {
                return match &condition.form {
                    Form::Brackets(inner) | Form::Binary("and", _, inner) => self.check_condition(inner),
                    Form::Binary("or", left, right) => self.check_condition(left).and(self.check_condition(right)),
                    _ => Ok(()),
                };
            }
        };
        Err(self.tree.fault(condition.line, advice))
    }

    fn check_comparison(&self, operator: &str, left: &Expression, right: &Expression, line: usize) -> Result<()> {
        let is_equality = matches!(operator, "==" | "~=");
        let advice = match (&left.form, self.kind(left), self.kind(right)) {
            (Form::Unary("not", _), _, kind) if kind != Some(Kind::Truth) => {
                "`not` and `!` bind before a comparison; write `not (k == 2)` in place of `not k == 2`"
            }
            (Form::Binary(inner, ..), _, kind) if COMPARISONS.contains(inner) && kind != Some(Kind::Truth) => {
                "comparisons do not chain; write `1 <= k <= 3` as `1 <= k and k <= 3`, and `a == b == 2` as `a == b and b == 2`"
            }
            (_, Some(Kind::Truth), Some(Kind::Number)) | (_, Some(Kind::Number), Some(Kind::Truth)) => {
                "true or false is compared with a number, and never equals one; write `is_prime(k)` or \
                 `not is_prime(k)` alone, and compare a number with a number, as in `k % 2 == 1`"
            }
            (_, Some(Kind::Text), Some(other)) | (_, Some(other), Some(Kind::Text)) if other != Kind::Text => {
                "a text is compared with what is no text, and never equals it; write a number without quotes, or use `tonumber`"
            }
            (_, Some(left), Some(right)) if is_equality && left != right => {
                "a list or a function is compared with a value that it never equals; write `#list` for its length, \
                 and call a function, as in `isqrt(n)`"
            }
            _ => return Ok(()),
        };
        Err(self.tree.fault(line, advice))
    }
}

impl Tree {
    pub(crate) fn refuse_misleading_conditions(&self) -> Result<()> {
        let kinds = Kinds::of(self);
        // Each expression comes before its parts, so `not k == 2` is seen before `not k`.
        for (_, expression) in self.expressions() {
            match &expression.form {
                Form::Binary(operator, left, right) if COMPARISONS.contains(operator) => {
                    kinds.check_comparison(operator, left, right, expression.line)?;
                }
                Form::Unary("not", condition) | Form::Binary("and", condition, _) => {
                    kinds.check_condition(condition)?
                }
                // `state or 0` does no harm, and `c and x or y` is a choice.
                Form::Binary("or", left, right)
                    if kinds.kind(left).is_some()
                        && (left.variable().is_none() || kinds.kind(right) == Some(Kind::Truth)) =>
                {
                    kinds.check_condition(left)?;
                }
                Form::Call(function, arguments)
                    if self.library_name(function, &kinds.origins).as_deref() == Some("assert") =>
                {
                    arguments.iter().take(1).try_for_each(|condition| kinds.check_condition(condition))?;
                }
                _ => {}
            }
        }
        for (_, statement) in self.statements() {
            match &statement.action {
                Action::If(arms, _) => arms.iter().try_for_each(|arm| kinds.check_condition(&arm.0))?,
                // `while 1 do` means what it does in C.
                Action::While(Expression { form: Form::Number(one, _), .. }, _) if one.integer() == Some(1) => {}
                Action::While(condition, _) | Action::Repeat(_, condition) => kinds.check_condition(condition)?,
                _ => {}
            }
        }
        Ok(())
    }
}
