//! Calls on unknown piles: of helpers, which are written out, of the library, and of `leave`.

use super::memory::{Frame, Key, Lowering, Value};
use super::numbers::Quantity;
use super::{Function, Lowered, Operator, Part, Statement, Truth};
use crate::rules::script::library::OTHER_NUMBER_FUNCTIONS;
use crate::rules::script::syntax::FunctionId;
use crate::text::quoted;

/// What `ipairs` gives, under a name that no rule can write.
pub(super) const NEXT_IN_LIST: &str = "the next in a list";
const FURTHER_NAMES: [&str; 10] =
    ["math", "table", "table.unpack", "table.pack", "table.insert", "ipairs", "select", "assert", "error", "leave"];

impl Lowering<'_> {
    /// What a name such as `min` or `math.floor` is until the rules set it.
    pub(super) fn library(&self, name: &str) -> Value {
        if Function::named(name).is_some() || OTHER_NUMBER_FUNCTIONS.contains(&name) || FURTHER_NAMES.contains(&name) {
            Value::Library(name.into())
        } else {
            Value::Unknown("is neither set by the rules nor part of their arithmetic")
        }
    }

    pub(super) fn call(&mut self, function: &Value, arguments: Vec<Value>) -> Lowered<Vec<Value>> {
        match function {
            Value::Closure(id, scope) => {
                let frame = Frame { scope: scope.clone(), ..self.frame.clone() };
                let caller = std::mem::replace(&mut self.frame, frame);
                let results = self.run(*id, arguments)?;
                self.frame = caller;
                Ok(results)
            }
            Value::Library(name) => self.call_library(name, arguments),
            _ => self.outside("a call of what is not a function"),
        }
    }

    fn run(&mut self, id: FunctionId, mut arguments: Vec<Value>) -> Lowered<Vec<Value>> {
        let function = &self.tree.functions[id];
        self.frame.more = arguments.split_off(function.parameters.len().min(arguments.len())).into();
        self.frame.returned = self.new_cell(Value::Truth(Truth::FALSE));
        self.frame.broken = self.new_cell(Value::Truth(Truth::FALSE));
        self.frame.result = self.new_cell(Value::Unset);
        self.declare_all(&function.parameters, arguments);
        self.block(&function.body)?;
        self.unless_stopped(&|lowering| {
            lowering.give_back(Vec::new());
            Ok(())
        })?;
        match self.read(&(self.frame.result, Key::Cell)) {
            Value::List(results) => Ok(results.to_vec()),
            _ => self.outside("a result that depends on a loop"),
        }
    }

    fn call_library(&mut self, name: &str, arguments: Vec<Value>) -> Lowered<Vec<Value>> {
        if let Some(function) = Function::named(name) {
            return Ok(vec![self.builtin(function, &arguments)?]);
        }
        let has_sure_length = !matches!(arguments.last(), Some(Value::Maybe(..)));
        let result = match (name.strip_prefix("math.").unwrap_or(name), &arguments[..]) {
            ("leave", _) => return self.leave(&arguments).map(|()| Vec::new()),
            (name @ ("min" | "max"), [first, rest @ ..]) => {
                let operator = if name == "min" { Operator::Min } else { Operator::Max };
                rest.iter().try_fold(first.clone(), |best, next| self.extreme(operator, &best, next))?
            }
            ("abs", [number]) => {
                let zero = self.integer(0);
                let negated = self.binary("-", &zero, number)?;
                self.extreme(Operator::Max, number, &negated)?
            }
            ("floor", [number]) => Value::whole(self.quantity(number).map(|number| self.floor(number))?),
            ("ceil", [number]) => Value::whole(self.quantity(number).map(|number| self.ceiling(number))?),
            ("sqrt", [number]) => Value::Number(self.root(number)?),
            ("ipairs", [table @ Value::Table(_)]) => {
                return Ok(vec![Value::Library(NEXT_IN_LIST.into()), table.clone()]);
            }
            ("table.unpack", [Value::Table(table)]) => return self.list(*table),
            ("table.pack", _) if has_sure_length => {
                let (table, count) = (self.new_object(), self.integer(arguments.len() as i64));
                self.write((table, Key::Text("n".into())), count);
                for (value, index) in arguments.into_iter().zip(1..) {
                    self.write((table, Key::Integer(index)), value);
                }
                Value::Table(table)
            }
            ("table.insert", [Value::Table(table), value]) => {
                let end = self.list(*table)?.len() as i64 + 1;
                self.write((*table, Key::Integer(end)), value.clone());
                return Ok(Vec::new());
            }
            ("select", [Value::Text(hash), rest @ ..]) if **hash == *"#" && has_sure_length => {
                self.integer(rest.len() as i64)
            }
            ("select", [index, rest @ ..]) => {
                return match self.whole(index).map(|index| self.terms.constant(index))? {
                    Some(index @ 1..) => Ok(rest.iter().skip(index as usize - 1).cloned().collect()),
                    _ => self.outside("`select` with an index that depends on the position"),
                };
            }
            ("assert", [condition, ..]) => {
                self.require(condition.holds());
                return Ok(arguments);
            }
            ("error", _) => {
                self.require(Truth::FALSE);
                return Ok(Vec::new());
            }
            _ => return self.outside(format!("this call of {}", quoted(name))),
        };
        Ok(vec![result])
    }

    fn extreme(&mut self, operator: Operator, left: &Value, right: &Value) -> Lowered<Value> {
        match (self.quantity(left)?, self.quantity(right)?) {
            (Quantity::Whole(left), Quantity::Whole(right)) => {
                Ok(Value::whole(self.terms.apply(operator, left, right)))
            }
            _ => self.outside("`min`, `max` or `abs` of a number that may not be whole"),
        }
    }

    fn builtin(&mut self, function: Function, arguments: &[Value]) -> Lowered<Value> {
        let usual_base = function.usual_base().map(|base| self.integer(base));
        let mut numbers = Vec::new();
        for (index, &least) in function.domain().iter().enumerate() {
            let given = arguments.get(index).or(usual_base.as_ref().filter(|_| index == 1));
            numbers.push(self.whole(given.unwrap_or(&Value::Nil))?);
            if least >= 0 {
                self.require_at_least(numbers[index], least);
            }
        }
        let result = self.terms.apply(Operator::Call(function), numbers[0], numbers[numbers.len() - 1]);
        let one = self.terms.integer(1);
        Ok(if function.is_test() { Value::Truth(self.terms.equal(result, one)) } else { Value::whole(result) })
    }

    fn leave(&mut self, arguments: &[Value]) -> Lowered<()> {
        let Some(coupled) = self.leaving else { return self.outside("`leave` outside a move") };
        if coupled.is_some_and(|count| count != arguments.len()) {
            self.require(Truth::FALSE);
            return Ok(());
        }
        let mut piles = Vec::new();
        for argument in arguments {
            let (size, state) = match argument {
                Value::Table(pair) if coupled.is_none() => match <[Value; 2]>::try_from(self.list(*pair)?) {
                    Ok([size, state]) => (size, state),
                    Err(_) => return self.outside("a table given to `leave` that is not `{size, state}`"),
                },
                _ => (argument.clone(), self.integer(0)),
            };
            piles.push(Part { size: self.whole(&size)?, state: self.whole(&state)? });
        }
        let leave = Statement::Leave { piles: piles.clone(), line: self.terms.current_line };
        let sizes = piles.iter().map(|pile| Value::whole(pile.size)).collect();
        let exists = if coupled.is_some() { self.is_position(sizes)? } else { Truth::TRUE };
        self.statements.push(leave.only_if(exists));
        Ok(())
    }

    /// The value of a global, if the rules have set it.
    pub(super) fn global(&self, name: &str) -> Option<Value> {
        let value = self.read(&self.place_of(self.tree.global(name)?));
        Some(value).filter(|value| *value != self.library(name) && *value != Value::Nil)
    }

    pub(super) fn is_position(&mut self, piles: Vec<Value>) -> Lowered<Truth> {
        let Some(function) = self.global("is_position") else { return Ok(Truth::TRUE) };
        let leaving = self.leaving.take();
        let results = self.call(&function, piles);
        self.leaving = leaving;
        match results?.first() {
            Some(Value::Truth(holds)) => Ok(*holds),
            _ => self.outside("an `is_position` that does not always return true or false"),
        }
    }
}
