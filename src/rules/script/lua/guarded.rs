//! Writes a tree out as Lua again, with the guards of `exact.lua` and with everything on its own line.
//!
//! A guard is a call, which costs ten times what it guards. So arithmetic that cannot overflow on small whole
//! numbers is written twice: as it is, for when all its variables are such numbers, and else with the guards.

use crate::rules::Dialect;
use crate::rules::script::syntax::{Action, Expression, Form, Function, OWN_PREFIX, Statement, Tree, VariableId};

/// The operators that could wrap, round or shift away, each with its guard.
const GUARDED: [(&str, &str); 8] = [
    ("+", "add"),
    ("-", "subtract"),
    ("*", "multiply"),
    ("/", "divide"),
    ("//", "divide_down"),
    ("^", "raise"),
    ("<<", "shift_left"),
    (">>", "shift_right"),
];
const OTHER_GUARDS: [&str; 5] = ["keep", "range", "key", "text", "numeral"];
/// In a one-line rule, whole numbers up to this are small. One test does for the pile and all its amounts.
pub(super) const SMALL_IN_A_LINE: u64 = 1 << 20;
/// In a script they are the keys of a table, since looking a value up is the quickest test of its type too.
const SMALL_IN_A_SCRIPT: u64 = 1 << 15;

/// Lua that is ready to run.
pub(super) struct Guarded {
    /// A chunk that takes the table of guards and that of the small numbers, and returns a function.
    pub(super) text: String,
    /// In bytes, the longest text in quotes.
    pub(super) longest_text: usize,
    /// The largest number that the table of small ones must have.
    pub(super) listed_small: usize,
    pub(super) dialect: Dialect,
}

impl Guarded {
    /// A function as it is spelled, with no guards.
    pub(super) fn plain(function: String) -> Self {
        Self { text: format!("return {function}"), longest_text: 0, listed_small: 0, dialect: Dialect::Plain }
    }

    /// The function runs the script.
    pub(super) fn script(tree: &Tree) -> Self {
        Writer::chunk(tree, |writer| writer.function(&tree.functions[0]))
    }

    /// The function is a one-line rule between two pieces of Lua, of which the first has no line break.
    /// Arithmetic on the pile alone is done once, and kept in the table `kept` of nimlab's.
    /// Its `small` says whether the pile is.
    pub(super) fn line(tree: &Tree, before: &str, after: &str) -> Self {
        Writer::chunk(tree, |writer| {
            // A function of the rule's own has other variables.
            writer.route = if tree.functions.len() == 1 { Route::ByPile } else { Route::Guarded };
            writer.pile = tree.functions[0].parameters.first().copied();
            writer.put(before).expression(tree.expression()).put(after)
        })
    }
}

/// How arithmetic is being written.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Twice, after a test of each variable.
    ByVariables,
    /// Twice, after the test of the pile.
    ByPile,
    Bare,
    Guarded,
}

struct Writer<'a> {
    route: Route,
    tree: &'a Tree,
    written: Guarded,
    line: usize,
    /// The pile of a one-line rule, except within what is kept.
    pile: Option<VariableId>,
}

fn integer(expression: &Expression) -> Option<i64> {
    if let Form::Number(value, _) = expression.form { value.integer() } else { None }
}

fn guard_of(expression: &Expression) -> Option<&'static str> {
    match &expression.form {
        Form::Binary("//", _, right) if integer(right).is_some() => None,
        Form::Binary(operator, ..) => GUARDED.iter().find(|guarded| guarded.0 == *operator).map(|guarded| guarded.1),
        _ => None,
    }
}

impl<'a> Writer<'a> {
    fn chunk(tree: &'a Tree, function: impl FnOnce(&mut Self) -> &mut Self) -> Guarded {
        let text = format!("local {OWN_PREFIX}small = select(2, ...);");
        let written = Guarded { text, longest_text: 0, listed_small: 0, dialect: Dialect::Exact };
        let mut writer = Self { route: Route::ByVariables, tree, written, line: 1, pile: None };
        for guard in GUARDED.iter().map(|guarded| guarded.1).chain(OTHER_GUARDS) {
            writer.put(&format!("local {OWN_PREFIX}{guard} = (...).{guard};"));
        }
        function(writer.put("return"));
        writer.written
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.written.text.extend([" ", text]);
        self.line += text.matches('\n').count();
        self
    }

    fn reach(&mut self, line: usize) -> &mut Self {
        self.put(&"\n".repeat(line.saturating_sub(self.line)))
    }

    fn names(&mut self, variables: &[VariableId]) -> &mut Self {
        self.put(&self.tree.names(variables).join(", "))
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            write(self.put(if index == 0 { "" } else { "," }), item);
        }
        self
    }

    fn list<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) -> &mut Self {
        self.separated(expressions, Self::expression)
    }

    /// Opens the call of a guard.
    fn guard(&mut self, name: &str) -> &mut Self {
        self.put(&format!("{OWN_PREFIX}{name}("))
    }

    fn function(&mut self, function: &Function) -> &mut Self {
        let more =
            match (function.takes_more || std::ptr::eq(function, &self.tree.functions[0]), function.parameters.len()) {
                (false, _) => "",
                (true, 0) => "...",
                (true, _) => ", ...",
            };
        self.put("function(").names(&function.parameters).put(more).put(")").block(&function.body).put("end")
    }

    fn block(&mut self, block: &[Statement]) -> &mut Self {
        block.iter().fold(self, |writer, statement| writer.reach(statement.line).action(&statement.action).put(";"))
    }

    fn action(&mut self, action: &Action) -> &mut Self {
        match action {
            Action::Local(names, values) => {
                self.put("local").names(names).put(if values.is_empty() { "" } else { "=" }).list(values)
            }
            Action::LocalFunction(name, function) => {
                self.put("local").names(&[*name]).put(";").names(&[*name]).put("=").expression(function)
            }
            Action::Assign(targets, values) => self.separated(targets, Self::target).put("=").list(values),
            Action::Call(call) => self.expression(call),
            Action::Do(body) => self.put("do").block(body).put("end"),
            Action::If(arms, otherwise) => {
                for (index, (condition, body)) in arms.iter().enumerate() {
                    self.put(if index == 0 { "if" } else { "elseif" }).expression(condition).put("then").block(body);
                }
                self.put("else").block(otherwise).put("end")
            }
            Action::For(counter, range, body) => {
                let ends = format!("{OWN_PREFIX}first, {OWN_PREFIX}last, {OWN_PREFIX}step");
                self.put("do local").put(&ends).put("=").guard("range").list(range).put(", 1)");
                self.put("for").names(&[*counter]).put("=").put(&ends).put("do").block(body).put("end end")
            }
            Action::ForIn(names, source, body) => {
                self.put("for").names(names).put("in").list(source).put("do").block(body).put("end")
            }
            Action::While(condition, body) => self.put("while").expression(condition).put("do").block(body).put("end"),
            Action::Repeat(body, condition) => self.put("repeat").block(body).put("until").expression(condition),
            Action::Return(values) => match &values[..] {
                // As a tail call, a guard would lose the line.
                [only @ Expression { form: Form::Binary(..) | Form::Unary(..), .. }] => {
                    self.put("return (").expression(only).put(")")
                }
                _ => self.put("return").list(values),
            },
            Action::Break => self.put("break"),
            Action::Goto(label) => self.put("goto").put(label),
            Action::Label(label) => self.put("::").put(label).put("::"),
        }
    }

    fn target(&mut self, target: &Expression) -> &mut Self {
        match &target.form {
            Form::Index(table, key) => self.expression(table).key(key),
            _ => self.expression(target),
        }
    }

    fn key(&mut self, key: &Expression) -> &mut Self {
        if matches!(key.form, Form::Text(_)) || integer(key).is_some() {
            return self.put("[").expression(key).put("]");
        }
        let guarded = |writer: &mut Self| _ = writer.guard("key").expression(key).put(")");
        if !self.put("[").twice(key, guarded) {
            guarded(self);
        }
        self.put("]")
    }

    /// How far from 0 this and each part of it can be while its variables, which are noted, are small. None where
    /// that could overflow, and for all but arithmetic on `line` that keeps numbers whole.
    fn reach_when_small(&self, expression: &Expression, line: usize, variables: &mut Vec<VariableId>) -> Option<i64> {
        let mut of = |part| self.reach_when_small(part, line, variables);
        match &expression.form {
            _ if expression.line != line => None,
            Form::Number(value, _) => value.integer(),
            Form::Brackets(inner) | Form::Unary("-", inner) => of(inner),
            Form::Binary("+" | "-", left, right) => of(left)?.checked_add(of(right)?),
            Form::Binary("*", left, right) => of(left)?.checked_mul(of(right)?),
            Form::Binary("//", left, right) => of(right).and(of(left)),
            Form::Binary("%", left, right) => of(left).and(of(right)),
            Form::Variable(id) if self.route == Route::ByPile => {
                self.tree.variables[*id].owner.map(|_| SMALL_IN_A_LINE as i64)
            }
            Form::Variable(id) => {
                variables.extend(Some(*id).filter(|id| !variables.contains(id)));
                Some(SMALL_IN_A_SCRIPT as i64)
            }
            _ => None,
        }
    }

    /// Writes the expression bare for small numbers and then `guarded`, if it is of that kind.
    fn twice(&mut self, expression: &Expression, guarded: impl FnOnce(&mut Self)) -> bool {
        let (route, mut variables) = (self.route, Vec::new());
        if matches!(route, Route::Bare | Route::Guarded)
            || self.reach_when_small(expression, expression.line, &mut variables).is_none()
        {
            return false;
        }
        self.reach(expression.line).put("(");
        if route == Route::ByPile {
            self.put(&format!("{OWN_PREFIX}small and"));
        }
        for variable in variables {
            self.put(&format!("{OWN_PREFIX}small[")).names(&[variable]).put("] and");
            self.written.listed_small = SMALL_IN_A_SCRIPT as usize;
        }
        self.route = Route::Bare;
        self.expression(expression).put("or").route = Route::Guarded;
        guarded(self);
        self.put(")").route = route;
        true
    }

    /// Whether this is arithmetic on constants, `math` and the pile.
    fn is_fixed(&self, expression: &Expression) -> bool {
        let is_math =
            |id: VariableId| self.tree.variables[id].owner.is_none() && self.tree.variables[id].name == "math";
        match &expression.form {
            Form::Number(..) => true,
            Form::Variable(id) => self.pile == Some(*id),
            Form::Brackets(inner) | Form::Unary("-", inner) => self.is_fixed(inner),
            Form::Index(library, name) => library.variable().is_some_and(is_math) && name.plain_text() != Some("modf"),
            Form::Call(function, arguments) => {
                self.is_fixed(function) && arguments.iter().all(|argument| self.is_fixed(argument))
            }
            Form::Binary(operator, left, right) => {
                GUARDED.iter().any(|guarded| guarded.0 == *operator) && self.is_fixed(left) && self.is_fixed(right)
            }
            _ => false,
        }
    }

    /// Brackets are in the tree, so none need be added.
    fn expression(&mut self, expression: &Expression) -> &mut Self {
        if guard_of(expression).is_some() && self.twice(expression, |writer| _ = writer.expression(expression)) {
            return self;
        }
        let is_bare = self.route == Route::Bare;
        if self.pile.is_some()
            && !is_bare
            && matches!(expression.form, Form::Call(..) | Form::Binary(..))
            && self.is_fixed(expression)
        {
            let (pile, slot) = (self.pile.take(), self.written.text.len());
            self.put(&format!("({OWN_PREFIX}kept[{slot}] or")).guard("keep").put(&format!("{OWN_PREFIX}kept, {slot},"));
            self.expression(expression).pile = pile;
            return self.put("))");
        }
        if !matches!(expression.form, Form::Binary(..)) {
            self.reach(expression.line);
        }
        match &expression.form {
            Form::Nil => self.put("nil"),
            Form::Truth(holds) => self.put(&holds.to_string()),
            Form::Number(value, spelled) => match value.integer() {
                Some(whole) => self.put(&whole.to_string()),
                None => self.guard("numeral").put(&format!("'{spelled}')")),
            },
            Form::Text(spelled) => {
                self.written.longest_text = self.written.longest_text.max(spelled.len());
                self.put(spelled)
            }
            Form::More => self.put("..."),
            Form::Variable(id) => self.names(&[*id]),
            Form::Index(table, key) => self.expression(table).put("[").expression(key).put("]"),
            Form::Call(function, arguments) => self.expression(function).put("(").list(arguments).put(")"),
            Form::Method(object, name, arguments) => {
                self.expression(object).put(":").put(name).put("(").list(arguments).put(")")
            }
            Form::Function(id) => self.function(&self.tree.functions[*id]),
            Form::Table(fields) => self
                .put("{")
                .separated(fields, |writer, (key, value)| match key {
                    Some(key) => writer.key(key).put("=").expression(value),
                    None => writer.expression(value),
                })
                .put("}"),
            Form::Brackets(inner) => self.put("(").expression(inner).put(")"),
            Form::Unary("-", operand) if integer(operand).is_none() && !is_bare => {
                self.guard("subtract").put("0,").expression(operand).put(")")
            }
            Form::Unary(operator, operand) => self.put(operator).expression(operand),
            Form::Binary("..", left, right) => self.guard("text").expression(left).put("..").expression(right).put(")"),
            Form::Binary(operator, left, right) => match guard_of(expression).filter(|_| !is_bare) {
                Some(guard) => self.guard(guard).list([&**left, &**right]).put(")"),
                None => self.expression(left).reach(expression.line).put(operator).expression(right),
            },
        }
    }
}
