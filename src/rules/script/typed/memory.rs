//! The variables and tables of rules that run on unknown piles, and how two branches join again.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::numbers::Quantity;
use super::{Lowered, Number, Outside, Statement, Terms, Truth};
use crate::rules::script::syntax::{FunctionId, Tree, VariableId};

/// The most statements and expressions that are run, a few hundredths of a second's worth.
const MOST_WORK: usize = 300_000;
/// The greatest depth of a term, and of statements and calls within one another.
const DEEPEST: usize = 1_000;

/// What is known of a Lua value.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Nil,
    Truth(Truth),
    Number(Quantity),
    /// Where the truth holds, the number, or else something that counts as true. Elsewhere nil or false.
    Maybe(Truth, Option<Number>),
    Text(Rc<str>),
    Table(Object),
    Closure(FunctionId, Scope),
    /// Such as `min`, `math` or `math.floor`.
    Library(Rc<str>),
    /// What a function has returned.
    List(Rc<[Value]>),
    /// The result of a function that is still running. It joins with anything.
    Unset,
    /// With why not, to follow the value's name.
    Unknown(&'static str),
}

/// A table, or a cell for one variable. Those made later are larger.
pub(super) type Object = usize;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Cell,
    Integer(i64),
    Text(Rc<str>),
}

pub(super) type Place = (Object, Key);

/// The cells of the locals in sight, the innermost first.
#[derive(Clone, Default)]
pub(super) struct Scope(Option<Rc<(VariableId, Object, Scope)>>);

impl PartialEq for Scope {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

/// The cells that say how the running function and its innermost loop have ended.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) scope: Scope,
    pub(super) more: Rc<[Value]>,
    pub(super) returned: Object,
    pub(super) result: Object,
    pub(super) broken: Object,
}

/// What a stretch of code would do, which has not been done.
pub(super) struct Trial<T> {
    pub(super) result: T,
    pub(super) statements: Vec<Statement>,
    /// To what was there before it.
    pub(super) changes: BTreeMap<Place, Value>,
}

pub(super) struct Lowering<'a> {
    pub(super) tree: &'a Tree,
    pub(super) terms: Terms,
    pub(super) statements: Vec<Statement>,
    pub(super) frame: Frame,
    /// What `leave` takes: None outside a move, and else the number of coupled piles, if they are.
    pub(super) leaving: Option<Option<usize>>,
    /// Globals have the cells that are numbered as they are.
    memory: BTreeMap<Place, Value>,
    objects: usize,
    /// Each place that has been written, with what it held.
    journal: Vec<(Place, Value)>,
    work: usize,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn of(tree: &'a Tree, terms: Terms) -> Self {
        // Outside any function, these cells are never written.
        let (unused, objects) = (tree.variables.len(), tree.variables.len() + 1);
        let frame =
            Frame { scope: Scope::default(), more: [].into(), returned: unused, result: unused, broken: unused };
        let (statements, memory, journal) = Default::default();
        let mut lowering =
            Self { tree, terms, statements, frame, leaving: None, memory, objects, journal, work: 0, depth: 0 };
        tree.globals().for_each(|(id, name)| lowering.write((id, Key::Cell), lowering.library(name)));
        lowering
    }

    pub(super) fn outside<T>(&self, reason: impl Into<String>) -> Lowered<T> {
        Err(Outside { line: self.terms.current_line, reason: reason.into() })
    }

    pub(super) fn spend(&mut self, work: usize) -> Lowered<()> {
        self.work += work;
        if self.work > MOST_WORK { self.outside("loops or calls that are too long to write out") } else { Ok(()) }
    }

    /// Runs one statement or expression.
    pub(super) fn within<T>(&mut self, line: usize, run: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = std::mem::replace(&mut self.terms.current_line, line);
        self.spend(1)?;
        if self.depth.max(self.terms.greatest_depth) > DEEPEST {
            return self.outside("a recursion, or a chain of operations, that is too deep to write out");
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        self.terms.current_line = outer;
        result
    }

    pub(super) fn new_object(&mut self) -> Object {
        self.objects += 1;
        self.objects - 1
    }

    pub(super) fn new_cell(&mut self, value: Value) -> Object {
        let cell = self.new_object();
        self.write((cell, Key::Cell), value);
        cell
    }

    pub(super) fn declare(&mut self, variable: VariableId, value: Value) {
        let cell = self.new_cell(value);
        self.frame.scope = Scope(Some(Rc::new((variable, cell, self.frame.scope.clone()))));
    }

    pub(super) fn place_of(&self, variable: VariableId) -> Place {
        let mut visible = std::iter::successors(self.frame.scope.0.as_deref(), |entry| entry.2.0.as_deref());
        (visible.find(|entry| entry.0 == variable).map_or(variable, |entry| entry.1), Key::Cell)
    }

    pub(super) fn read(&self, place: &Place) -> Value {
        self.memory.get(place).cloned().unwrap_or(Value::Nil)
    }

    fn put(&mut self, place: Place, value: Value) -> Value {
        if value == Value::Nil { self.memory.remove(&place) } else { self.memory.insert(place, value) }
            .unwrap_or(Value::Nil)
    }

    pub(super) fn write(&mut self, place: Place, value: Value) {
        let old = self.put(place.clone(), value);
        self.journal.push((place, old));
    }

    /// The entries of a table whose keys are sure.
    pub(super) fn entries(&mut self, table: Object) -> Lowered<Vec<(Key, Value)>> {
        let entries = self.memory.range((table, Key::Cell)..(table + 1, Key::Cell));
        let entries: Vec<_> = entries.map(|((_, key), value)| (key.clone(), value.clone())).collect();
        self.spend(entries.len() / 8)?;
        if entries.iter().any(|entry| matches!(entry.1, Value::Maybe(..) | Value::Unknown(_))) {
            return self.outside("a table whose length depends on the position");
        }
        Ok(entries)
    }

    /// The values at 1, 2, … of a table that has no gap.
    pub(super) fn list(&mut self, table: Object) -> Lowered<Vec<Value>> {
        let mut entries = self.entries(table)?;
        entries.retain(|entry| matches!(entry.0, Key::Integer(1..)));
        if entries.last().is_some_and(|last| last.0 != Key::Integer(entries.len() as i64)) {
            return self.outside("the length of a table with gaps");
        }
        Ok(entries.into_iter().map(|entry| entry.1).collect())
    }

    /// Runs code and undoes it. What it has made anew stays, since its result may hold that.
    pub(super) fn trial<T>(&mut self, run: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<Trial<T>> {
        let (mark, first_new, frame) = (self.journal.len(), self.objects, self.frame.clone());
        let before = std::mem::take(&mut self.statements);
        let result = run(self);
        let statements = std::mem::replace(&mut self.statements, before);
        self.frame = frame;
        let mut changes = BTreeMap::new();
        for (place, old) in self.journal.split_off(mark).into_iter().rev().filter(|entry| entry.0.0 < first_new) {
            let new = self.put(place.clone(), old);
            changes.entry(place).or_insert(new);
        }
        changes.retain(|place, new| *new != self.read(place));
        self.spend(changes.len())?;
        Ok(Trial { result: result?, statements, changes })
    }

    /// Runs `branch` for the case that the condition holds and for the case that it does not, and joins the two.
    pub(super) fn fork(
        &mut self,
        condition: Truth,
        branch: &dyn Fn(&mut Self, bool) -> Lowered<Value>,
    ) -> Lowered<Value> {
        if matches!(condition, Truth::TRUE | Truth::FALSE) {
            return branch(self, condition == Truth::TRUE);
        }
        let then = self.trial(|lowering| branch(lowering, true))?;
        let otherwise = self.trial(|lowering| branch(lowering, false))?;
        let only_otherwise = otherwise.changes.keys().filter(|place| !then.changes.contains_key(place));
        for place in then.changes.keys().chain(only_otherwise) {
            let [left, right] =
                [&then, &otherwise].map(|side| side.changes.get(place).cloned().unwrap_or_else(|| self.read(place)));
            let joined = self.join(condition, left, right);
            self.write(place.clone(), joined);
        }
        if !then.statements.is_empty() || !otherwise.statements.is_empty() {
            self.statements.push(Statement::If { condition, then: then.statements, otherwise: otherwise.statements });
        }
        Ok(self.join(condition, then.result, otherwise.result))
    }

    /// Runs code that may run any number of times. What it changes is unknown at its start and after it.
    pub(super) fn repeatedly<T>(
        &mut self,
        why: &'static str,
        run: &dyn Fn(&mut Self) -> Lowered<T>,
    ) -> Lowered<Trial<T>> {
        loop {
            let mut trial = self.trial(run)?;
            if trial.changes.keys().any(|place| [self.frame.returned, self.frame.broken].contains(&place.0)) {
                return self.outside("`break` or `return` in a loop whose length depends on the position");
            }
            trial.changes.retain(|place, _| self.read(place) != Value::Unknown(why));
            if trial.changes.is_empty() {
                return Ok(trial);
            }
            trial.changes.into_keys().for_each(|place| self.write(place, Value::Unknown(why)));
        }
    }

    /// The value that is `then` where the condition holds, and else `otherwise`.
    fn join(&mut self, condition: Truth, then: Value, otherwise: Value) -> Value {
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => then,
            (Value::Unset, only) | (only, Value::Unset) => only,
            (unknown @ Value::Unknown(_), _) | (_, unknown @ Value::Unknown(_)) => unknown,
            (Value::Truth(then), Value::Truth(otherwise)) => {
                Value::Truth(self.terms.choose_truth(condition, then, otherwise))
            }
            (Value::List(then), Value::List(otherwise)) => {
                // Not `Nil`: what only one list has may be missing, and so the length is not sure.
                let at =
                    |list: &[Value], index: usize| list.get(index).cloned().unwrap_or(Value::Maybe(Truth::FALSE, None));
                let pairs = (0..then.len().max(otherwise.len())).map(|index| (at(&then, index), at(&otherwise, index)));
                Value::List(pairs.map(|(then, otherwise)| self.join(condition, then, otherwise)).collect())
            }
            (then, otherwise) => match then.as_maybe().zip(otherwise.as_maybe()) {
                Some(((first_holds, first), (second_holds, second))) => {
                    let number = match (first_holds, second_holds) {
                        (Truth::FALSE, _) => second,
                        (_, Truth::FALSE) => first,
                        _ => first.zip(second).map(|(first, second)| self.terms.choose(condition, first, second)),
                    };
                    Value::maybe(self.terms.choose_truth(condition, first_holds, second_holds), number)
                }
                None => Value::Unknown("is of a kind that depends on the position"),
            },
        }
    }
}

impl Value {
    pub(super) fn whole(number: Number) -> Self {
        Self::Number(Quantity::Whole(number))
    }

    pub(super) fn maybe(holds: Truth, number: Option<Number>) -> Self {
        number.filter(|_| holds == Truth::TRUE).map_or(Self::Maybe(holds, number), Self::whole)
    }

    fn as_maybe(&self) -> Option<(Truth, Option<Number>)> {
        match *self {
            Self::Nil => Some((Truth::FALSE, None)),
            Self::Truth(holds) => Some((holds, None)),
            Self::Number(Quantity::Whole(number)) => Some((Truth::TRUE, Some(number))),
            Self::Maybe(holds, number) => Some((holds, number)),
            _ => None,
        }
    }

    /// Where it counts as true.
    pub(super) fn holds(&self) -> Truth {
        self.as_maybe().map_or(Truth::TRUE, |maybe| maybe.0)
    }
}
