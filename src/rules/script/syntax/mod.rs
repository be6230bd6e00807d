//! Users' rules as a tree, in which each name is resolved to its variable.

mod constants;
mod kinds;
mod lasting;
mod parse;
mod tokens;

pub(super) use lasting::LastingChange;
pub(super) use tokens::{respelled, with_lua_operators};

use super::real::Real;
use crate::error::{Error, Result};

/// What the passes over a tree may recurse into. Only the part in use takes memory.
const STACK_BYTES: usize = 128 << 20;
/// Begins the names that nimlab adds to a rule.
pub(super) const OWN_PREFIX: &str = "_nimlab_";
/// The functions that nimlab calls.
pub(super) const ENTRIES: [&str; 3] = ["moves", "position_moves", "is_position"];

/// An index into [`Tree::variables`].
pub(super) type VariableId = usize;
/// An index into [`Tree::functions`].
pub(super) type FunctionId = usize;
pub(super) type Block = Vec<Statement>;

pub(super) struct Tree {
    /// The file or the rule, as errors name it.
    pub(super) origin: String,
    pub(super) variables: Vec<Variable>,
    /// The first is the whole text. For a one-line rule that has its names as parameters, and returns its value.
    pub(super) functions: Vec<Function>,
}

pub(super) struct Variable {
    pub(super) name: String,
    /// The function that declares it; None for a global.
    pub(super) owner: Option<FunctionId>,
}

#[derive(Default)]
pub(super) struct Function {
    pub(super) parameters: Vec<VariableId>,
    /// Whether `...` follows the parameters.
    pub(super) takes_more: bool,
    pub(super) body: Block,
}

pub(super) struct Statement {
    pub(super) action: Action,
    pub(super) line: usize,
}

pub(super) enum Action {
    Local(Vec<VariableId>, Vec<Expression>),
    /// Unlike in `Local`, the function can see the variable.
    LocalFunction(VariableId, Expression),
    Assign(Vec<Expression>, Vec<Expression>),
    Call(Expression),
    Do(Block),
    If(Vec<(Expression, Block)>, Block),
    /// The first value, the last and perhaps the step.
    For(VariableId, Vec<Expression>, Block),
    ForIn(Vec<VariableId>, Vec<Expression>, Block),
    While(Expression, Block),
    Repeat(Block, Expression),
    Return(Vec<Expression>),
    Break,
    Goto(String),
    Label(String),
}

pub(super) struct Expression {
    pub(super) form: Form,
    pub(super) line: usize,
}

pub(super) enum Form {
    Nil,
    Truth(bool),
    /// With its spelling.
    Number(Real, String),
    /// As it is spelled, quotes and all.
    Text(String),
    /// `...`
    More,
    Variable(VariableId),
    Index(Box<Expression>, Box<Expression>),
    Call(Box<Expression>, Vec<Expression>),
    Method(Box<Expression>, String, Vec<Expression>),
    Function(FunctionId),
    /// Values, some with a key.
    Table(Vec<(Option<Expression>, Expression)>),
    Brackets(Box<Expression>),
    /// Operators are spelled as in Lua.
    Unary(&'static str, Box<Expression>),
    Binary(&'static str, Box<Expression>, Box<Expression>),
}

/// What gives a variable a value.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Expression(&'a Expression),
    /// A loop's counter, or a pile that nimlab passes.
    Number,
    Unknown,
}

/// Runs `work` where there is room to recurse through the deepest tree that the parser lets through.
pub(super) fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl Tree {
    /// For a text that Lua has compiled. `names` are the parameters of the whole.
    pub(super) fn parse(origin: &str, text: &str, names: &[&str]) -> Result<Self> {
        with_deep_stack(|| parse::parse(origin, &tokens::plainly_spelled(text), names))?
    }

    pub(super) fn fault(&self, line: usize, message: impl Into<String>) -> Error {
        Error::input(message).at(format!("{}, line {line}", self.origin))
    }

    /// The value of a one-line rule.
    pub(super) fn expression(&self) -> &Expression {
        match &self.functions[0].body[0].action {
            Action::Return(values) => &values[0],
            _ => unreachable!("a one-line rule is parsed as a `return`"),
        }
    }

    pub(super) fn names(&self, variables: &[VariableId]) -> Vec<&str> {
        variables.iter().map(|&id| &self.variables[id].name[..]).collect()
    }

    pub(super) fn globals(&self) -> impl Iterator<Item = (VariableId, &str)> {
        let globals = self.variables.iter().enumerate().filter(|(_, variable)| variable.owner.is_none());
        globals.map(|(id, global)| (id, &global.name[..]))
    }

    pub(super) fn global(&self, name: &str) -> Option<VariableId> {
        self.globals().find(|global| global.1 == name).map(|global| global.0)
    }

    /// Every statement, with the function that it belongs to.
    fn statements(&self) -> Vec<(FunctionId, &Statement)> {
        let mut found: Vec<_> = Vec::new();
        for (id, function) in self.functions.iter().enumerate() {
            let mut waiting: Vec<_> = function.body.iter().rev().collect();
            while let Some(statement) = waiting.pop() {
                found.push((id, statement));
                waiting.extend(statement.parts().1.into_iter().flatten().rev());
            }
        }
        found
    }

    /// Every expression, each before its parts.
    pub(super) fn expressions(&self) -> Vec<(FunctionId, &Expression)> {
        let mut found = Vec::new();
        for (id, statement) in self.statements() {
            let mut waiting = statement.parts().0;
            while let Some(expression) = waiting.pop() {
                found.push((id, expression));
                waiting.extend(expression.parts());
            }
        }
        found
    }

    /// For each variable, all that ever gives it a value.
    fn origins(&self) -> Vec<Vec<Origin<'_>>> {
        let mut origins = vec![Vec::new(); self.variables.len()];
        for (_, statement) in self.statements() {
            let (targets, values): (Vec<Option<VariableId>>, &[Expression]) = match &statement.action {
                Action::Local(names, values) => (names.iter().copied().map(Some).collect(), values),
                Action::LocalFunction(name, function) => (vec![Some(*name)], std::slice::from_ref(function)),
                Action::Assign(targets, values) => (targets.iter().map(Expression::variable).collect(), values),
                Action::ForIn(names, ..) => (names.iter().copied().map(Some).collect(), &[]),
                Action::For(counter, ..) => {
                    origins[*counter].push(Origin::Number);
                    continue;
                }
                _ => continue,
            };
            for (index, target) in targets.into_iter().enumerate() {
                if let Some(target) = target {
                    origins[target].push(values.get(index).map_or(Origin::Unknown, Origin::Expression));
                }
            }
        }
        let entries = self.entry_functions(&origins);
        for (id, function) in self.functions.iter().enumerate() {
            let origin = if id == 0 || entries.contains(&id) { Origin::Number } else { Origin::Unknown };
            function.parameters.iter().for_each(|&parameter| origins[parameter].push(origin));
        }
        origins
    }

    fn entry_functions(&self, origins: &[Vec<Origin<'_>>]) -> Vec<FunctionId> {
        ENTRIES.iter().filter_map(|name| only_function(&origins[self.global(name)?])).collect()
    }

    /// `gcd` or `math.floor`, where the expression is such a name and the text never sets it.
    fn library_name(&self, expression: &Expression, origins: &[Vec<Origin<'_>>]) -> Option<String> {
        match &expression.form {
            Form::Variable(id) if origins[*id].is_empty() => Some(self.variables[*id].name.clone()),
            Form::Index(library, key) if library.variable().is_some() => {
                Some(format!("{}.{}", self.library_name(library, origins)?, key.plain_text()?))
            }
            _ => None,
        }
    }
}

fn only_function(origins: &[Origin<'_>]) -> Option<FunctionId> {
    match origins {
        [Origin::Expression(Expression { form: Form::Function(id), .. })] => Some(*id),
        _ => None,
    }
}

impl Statement {
    /// The expressions and the blocks directly within it.
    fn parts(&self) -> (Vec<&Expression>, Vec<&Block>) {
        match &self.action {
            Action::Local(_, values) | Action::Return(values) => (values.iter().collect(), Vec::new()),
            Action::LocalFunction(_, value) | Action::Call(value) => (vec![value], Vec::new()),
            Action::Assign(targets, values) => (targets.iter().chain(values).collect(), Vec::new()),
            Action::Do(body) => (Vec::new(), vec![body]),
            Action::If(arms, otherwise) => {
                (arms.iter().map(|arm| &arm.0).collect(), arms.iter().map(|arm| &arm.1).chain([otherwise]).collect())
            }
            Action::For(_, values, body) | Action::ForIn(_, values, body) => (values.iter().collect(), vec![body]),
            Action::While(condition, body) | Action::Repeat(body, condition) => (vec![condition], vec![body]),
            Action::Break | Action::Goto(_) | Action::Label(_) => Default::default(),
        }
    }
}

impl Expression {
    fn parts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Index(left, right) | Form::Binary(_, left, right) => vec![left, right],
            Form::Call(first, rest) | Form::Method(first, _, rest) => [&**first].into_iter().chain(rest).collect(),
            Form::Table(fields) => fields.iter().flat_map(|(key, value)| key.iter().chain([value])).collect(),
            Form::Brackets(inner) | Form::Unary(_, inner) => vec![inner],
            _ => Vec::new(),
        }
    }

    pub(super) fn variable(&self) -> Option<VariableId> {
        if let Form::Variable(id) = self.form { Some(id) } else { None }
    }

    /// The contents of a text in quotes that has no escapes.
    pub(super) fn plain_text(&self) -> Option<&str> {
        let Form::Text(spelled) = &self.form else { return None };
        (!spelled.starts_with('[') && !spelled.contains('\\')).then(|| &spelled[1..spelled.len() - 1])
    }
}
