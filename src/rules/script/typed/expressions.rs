//! Expressions on unknown piles.

use super::memory::{Key, Lowering, Place, Value};
use super::numbers::Quantity;
use super::{Lowered, Truth};
use crate::rules::script::syntax::{Expression, Form};
use crate::text::quoted;

impl Lowering<'_> {
    /// The values of a list, whose last expression may give any number.
    pub(super) fn values(&mut self, list: &[Expression]) -> Lowered<Vec<Value>> {
        let mut values = Vec::new();
        for (index, expression) in list.iter().enumerate() {
            if index + 1 == list.len() {
                values.extend(self.all_values(expression)?);
            } else {
                values.push(self.value(expression)?);
            }
        }
        Ok(values)
    }

    fn all_values(&mut self, expression: &Expression) -> Lowered<Vec<Value>> {
        self.within(expression.line, |lowering| {
            let values = match &expression.form {
                Form::More => lowering.frame.more.to_vec(),
                Form::Call(function, arguments) => {
                    let (function, arguments) = (lowering.value(function)?, lowering.values(arguments)?);
                    lowering.call(&function, arguments)?
                }
                _ => vec![lowering.single(expression)?],
            };
            lowering.spend(values.len() / 8)?;
            if let Some(Value::Unknown(why)) = values.iter().find(|value| matches!(value, Value::Unknown(_))) {
                let name = expression.variable().map(|id| quoted(&lowering.tree.variables[id].name));
                let what = name.map_or("a value".into(), |name| format!("a variable, {name},"));
                return lowering.outside(format!("{what} that {why}"));
            }
            Ok(values)
        })
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Lowered<Value> {
        Ok(self.all_values(expression)?.into_iter().next().unwrap_or(Value::Nil))
    }

    fn single(&mut self, expression: &Expression) -> Lowered<Value> {
        Ok(match &expression.form {
            Form::Nil => Value::Nil,
            Form::Truth(holds) => Value::Truth(Truth::of(*holds)),
            Form::Number(value, _) => Value::Number(self.literal(*value)?),
            Form::Text(_) => match expression.plain_text() {
                Some(text) => Value::Text(text.into()),
                None => return self.outside("a text with escapes"),
            },
            Form::Variable(id) => self.read(&self.place_of(*id)),
            Form::Index(table, key) => match (self.value(table)?, self.value(key)?) {
                (Value::Library(library), Value::Text(name)) => self.library(&format!("{library}.{name}")),
                (table, key) => self.read(&self.entry(&table, &key)?),
            },
            Form::Function(id) => Value::Closure(*id, self.frame.scope.clone()),
            Form::Table(fields) => self.table(fields)?,
            Form::Brackets(inner) => self.value(inner)?,
            Form::Unary(operator, operand) => {
                let operand = self.value(operand)?;
                self.unary(operator, &operand)?
            }
            Form::Binary(operator @ ("and" | "or"), left, right) => {
                let (left, goes_on_if) = (self.value(left)?, *operator == "and");
                self.fork(left.holds(), &|lowering, holds| match (holds == goes_on_if, &left) {
                    (true, _) => lowering.value(right),
                    (false, Value::Truth(_)) => Ok(Value::Truth(Truth::of(holds))),
                    (false, Value::Maybe(_, number)) => Ok(Value::maybe(Truth::of(holds), *number)),
                    (false, _) => Ok(left.clone()),
                })?
            }
            Form::Binary(operator, left, right) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(operator, &left, &right)?
            }
            Form::More | Form::Call(..) | Form::Method(..) => return self.outside("a call with `:`"),
        })
    }

    /// Where `table[key]` is kept.
    pub(super) fn entry(&self, table: &Value, key: &Value) -> Lowered<Place> {
        let key = match key {
            Value::Number(Quantity::Whole(number)) => self.terms.constant(*number).map(Key::Integer),
            Value::Text(text) => Some(Key::Text(text.clone())),
            _ => None,
        };
        match (table, key) {
            (Value::Table(table), Some(key)) => Ok((*table, key)),
            (Value::Table(_), None) => self.outside("a table with an index that depends on the position"),
            _ => self.outside("an index into what is not a table"),
        }
    }

    fn table(&mut self, fields: &[(Option<Expression>, Expression)]) -> Lowered<Value> {
        let (table, mut listed) = (self.new_object(), Vec::new());
        for (index, (key, value)) in fields.iter().enumerate() {
            match key {
                Some(key) => {
                    let (key, value) = (self.value(key)?, self.value(value)?);
                    self.write(self.entry(&Value::Table(table), &key)?, value);
                }
                None if index + 1 == fields.len() => listed.extend(self.all_values(value)?),
                None => listed.push(self.value(value)?),
            }
        }
        for (value, index) in listed.into_iter().zip(1..) {
            if self.read(&(table, Key::Integer(index))) != Value::Nil {
                return self.outside("a table that gives one index twice");
            }
            self.write((table, Key::Integer(index)), value);
        }
        Ok(Value::Table(table))
    }

    pub(super) fn integer(&mut self, value: i64) -> Value {
        Value::whole(self.terms.integer(value))
    }

    fn unary(&mut self, operator: &str, operand: &Value) -> Lowered<Value> {
        match (operator, operand) {
            ("not", _) => Ok(Value::Truth(self.terms.not(operand.holds()))),
            ("#", Value::Table(table)) => self.list(*table).map(|list| self.integer(list.len() as i64)),
            ("#", _) => self.outside("the length of what is not a table"),
            ("~", _) => {
                let (all_set, bits) = (self.integer(-1), Value::whole(self.whole(operand)?));
                self.binary("-", &all_set, &bits)
            }
            _ => {
                let zero = self.integer(0);
                self.binary("-", &zero, operand)
            }
        }
    }

    pub(super) fn binary(&mut self, operator: &str, left: &Value, right: &Value) -> Lowered<Value> {
        let holds = match operator {
            "==" | "~=" => self.same(left, right)?,
            "<" | ">=" | ">" | "<=" => {
                let (left, right) = (self.quantity(left)?, self.quantity(right)?);
                if matches!(operator, "<" | ">=") { self.less(left, right)? } else { self.less(right, left)? }
            }
            _ => return self.arithmetic(operator, left, right).map(Value::Number),
        };
        Ok(Value::Truth(if matches!(operator, "~=" | ">=" | "<=") { self.terms.not(holds) } else { holds }))
    }

    fn same(&mut self, left: &Value, right: &Value) -> Lowered<Truth> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => self.equal(*left, *right),
            (Value::Truth(left), Value::Truth(right)) => {
                let opposite = self.terms.not(*right);
                Ok(self.terms.choose_truth(*left, *right, opposite))
            }
            (Value::Maybe(holds, Some(number)), Value::Number(other))
            | (Value::Number(other), Value::Maybe(holds, Some(number))) => {
                let is_same = self.equal(Quantity::Whole(*number), *other)?;
                Ok(self.terms.and(*holds, is_same))
            }
            (Value::Maybe(..) | Value::Closure(..) | Value::Library(_), _)
            | (_, Value::Maybe(..) | Value::Closure(..) | Value::Library(_)) => {
                self.outside("a comparison of a value whose kind depends on the position")
            }
            _ => Ok(Truth::of(left == right)),
        }
    }
}
