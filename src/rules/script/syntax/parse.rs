//! From `full_moon`'s tree, which keeps every comma, to ours.

use full_moon::ast::{self, punctuated::Punctuated};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use rustc_hash::FxHashMap;

use super::tokens::{DEEPEST, first_line_too_deep};
use super::{Action, Block, Expression, Form, Function, FunctionId, OWN_PREFIX, Statement, Tree, Variable, VariableId};
use crate::error::{Error, Result};
use crate::rules::script::real::Real;
use crate::text::{grouped, quoted, shortened};

const OPERATORS: [&str; 23] = [
    "+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>", "..", "<", "<=", ">", ">=", "==", "~=", "and", "or",
    "not", "#",
];

pub(super) fn parse(origin: &str, text: &str, names: &[&str]) -> Result<Tree> {
    let tree = Tree { origin: origin.to_owned(), variables: Vec::new(), functions: Vec::new() };
    if let Some(line) = first_line_too_deep(text) {
        let most = grouped(DEEPEST as u64);
        return Err(tree.fault(line, format!("an expression chains more than {most} operations, which is the limit")));
    }
    let parsed = full_moon::parse_fallible(text, full_moon::LuaVersion::lua54());
    if let Some(error) = parsed.errors().first() {
        let message = format!("syntax error: {}", shortened(&error.error_message(), 200));
        return Err(tree.fault(error.range().0.line(), message));
    }
    let mut reader = Reader { tree, visible: Vec::new(), globals: FxHashMap::default(), function: 0, line: 1 };
    reader.function(names.iter().map(|&name| name.to_owned()).collect(), false, parsed.ast().nodes())?;
    Ok(reader.tree)
}

fn spelling(token: &TokenReference) -> String {
    token.token().to_string()
}

struct Reader {
    tree: Tree,
    /// The locals in scope, the innermost last.
    visible: Vec<VariableId>,
    globals: FxHashMap<String, VariableId>,
    function: FunctionId,
    /// Of the token that was read last.
    line: usize,
}

impl Reader {
    fn read(&mut self, token: &TokenReference) -> String {
        self.line = token.token().start_position().line();
        spelling(token)
    }

    fn here(&self, form: Form) -> Expression {
        Expression { form, line: self.line }
    }

    fn unsupported(&self) -> Error {
        self.tree.fault(self.line, "syntax error: this is not Lua 5.4")
    }

    fn add_variable(&mut self, name: String, owner: Option<FunctionId>) -> Result<VariableId> {
        if name.starts_with(OWN_PREFIX) || name == "_ENV" {
            return Err(self.tree.fault(self.line, format!("the name {} is not for rules to use", quoted(&name))));
        }
        self.tree.variables.push(Variable { name, owner });
        Ok(self.tree.variables.len() - 1)
    }

    fn declare(&mut self, name: String) -> Result<VariableId> {
        let id = self.add_variable(name, Some(self.function))?;
        self.visible.push(id);
        Ok(id)
    }

    fn declare_all(&mut self, names: &Punctuated<TokenReference>) -> Result<Vec<VariableId>> {
        names.iter().map(|name| self.declare(spelling(name))).collect()
    }

    fn variable(&mut self, token: &TokenReference) -> Result<Expression> {
        let name = self.read(token);
        let local = self.visible.iter().rev().find(|&&id| self.tree.variables[id].name == name);
        let id = match local.or(self.globals.get(&name)) {
            Some(&id) => id,
            None => {
                let id = self.add_variable(name.clone(), None)?;
                self.globals.insert(name, id);
                id
            }
        };
        Ok(self.here(Form::Variable(id)))
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outside = self.visible.len();
        let result = read(self);
        self.visible.truncate(outside);
        result
    }

    fn function(&mut self, names: Vec<String>, takes_more: bool, block: &ast::Block) -> Result<Expression> {
        let (id, line) = (self.tree.functions.len(), self.line);
        self.tree.functions.push(Function::default());
        let outer = std::mem::replace(&mut self.function, id);
        self.tree.functions[id] = self.scoped(|reader| {
            let parameters = names.into_iter().map(|name| reader.declare(name)).collect::<Result<_>>()?;
            Ok(Function { parameters, takes_more, body: reader.statements(block)? })
        })?;
        self.function = outer;
        Ok(Expression { form: Form::Function(id), line })
    }

    fn function_body(&mut self, body: &ast::FunctionBody, is_method: bool) -> Result<Expression> {
        self.read(body.parameters_parentheses().tokens().0);
        let named = body.parameters().iter().filter_map(|parameter| match parameter {
            ast::Parameter::Name(name) => Some(spelling(name)),
            _ => None,
        });
        let takes_more = body.parameters().iter().any(|parameter| matches!(parameter, ast::Parameter::Ellipsis(_)));
        self.function(is_method.then(|| "self".to_owned()).into_iter().chain(named).collect(), takes_more, body.block())
    }

    fn block(&mut self, block: &ast::Block) -> Result<Block> {
        self.scoped(|reader| reader.statements(block))
    }

    fn statements(&mut self, block: &ast::Block) -> Result<Block> {
        let mut statements = Vec::new();
        for statement in block.stmts() {
            let line = statement.start_position().map_or(self.line, |start| start.line());
            statements.push(Statement { action: self.action(statement)?, line });
        }
        if let Some(last) = block.last_stmt() {
            let line = last.start_position().map_or(self.line, |start| start.line());
            let action = match last {
                ast::LastStmt::Return(values) => Action::Return(self.expressions(values.returns())?),
                _ => Action::Break,
            };
            statements.push(Statement { action, line });
        }
        Ok(statements)
    }

    fn action(&mut self, statement: &ast::Stmt) -> Result<Action> {
        Ok(match statement {
            ast::Stmt::LocalAssignment(local) => {
                let values = self.expressions(local.expressions())?;
                Action::Local(self.declare_all(local.names())?, values)
            }
            ast::Stmt::LocalFunction(local) => {
                Action::LocalFunction(self.declare(spelling(local.name()))?, self.function_body(local.body(), false)?)
            }
            ast::Stmt::Assignment(assignment) => Action::Assign(
                assignment.variables().iter().map(|target| self.target(target)).collect::<Result<_>>()?,
                self.expressions(assignment.expressions())?,
            ),
            ast::Stmt::FunctionDeclaration(declaration) => {
                let method = declaration.name().method_name();
                let mut path = declaration.name().names().iter().chain(method);
                let first = self.variable(path.next().ok_or_else(|| self.unsupported())?)?;
                let target = path.fold(first, |table, name| self.field(table, name));
                Action::Assign(vec![target], vec![self.function_body(declaration.body(), method.is_some())?])
            }
            ast::Stmt::FunctionCall(call) => Action::Call(self.suffixed(call.prefix(), call.suffixes())?),
            ast::Stmt::Do(inner) => Action::Do(self.block(inner.block())?),
            ast::Stmt::If(choice) => {
                let further = choice.else_if().into_iter().flatten().map(|arm| (arm.condition(), arm.block()));
                let arms = [(choice.condition(), choice.block())].into_iter().chain(further);
                let arms = arms.map(|(condition, block)| Ok((self.expression(condition)?, self.block(block)?)));
                let arms = arms.collect::<Result<_>>()?;
                Action::If(arms, choice.else_block().map_or(Ok(Vec::new()), |block| self.block(block))?)
            }
            ast::Stmt::NumericFor(count) => {
                let range = self.expressions([count.start(), count.end()].into_iter().chain(count.step()))?;
                self.scoped(|reader| {
                    let counter = reader.declare(spelling(count.index_variable()))?;
                    Ok(Action::For(counter, range, reader.block(count.block())?))
                })?
            }
            ast::Stmt::GenericFor(each) => {
                let source = self.expressions(each.expressions())?;
                self.scoped(|reader| {
                    Ok(Action::ForIn(reader.declare_all(each.names())?, source, reader.block(each.block())?))
                })?
            }
            ast::Stmt::While(repeat) => {
                Action::While(self.expression(repeat.condition())?, self.block(repeat.block())?)
            }
            ast::Stmt::Repeat(repeat) => self.scoped(|reader| {
                Ok(Action::Repeat(reader.statements(repeat.block())?, reader.expression(repeat.until())?))
            })?,
            ast::Stmt::Goto(jump) => Action::Goto(spelling(jump.label_name())),
            ast::Stmt::Label(label) => Action::Label(spelling(label.name())),
            _ => return Err(self.unsupported()),
        })
    }

    fn expressions<'a>(&mut self, list: impl IntoIterator<Item = &'a ast::Expression>) -> Result<Vec<Expression>> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn operator(&mut self, token: &TokenReference) -> Result<(&'static str, usize)> {
        let spelled = self.read(token);
        let known = OPERATORS.into_iter().find(|&known| known == spelled);
        known.map(|known| (known, self.line)).ok_or_else(|| self.unsupported())
    }

    fn expression(&mut self, expression: &ast::Expression) -> Result<Expression> {
        let form = match expression {
            ast::Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, (operator, line)) = (self.expression(lhs)?, self.operator(binop.token())?);
                let right = self.expression(rhs)?;
                return Ok(Expression { form: Form::Binary(operator, left.into(), right.into()), line });
            }
            ast::Expression::UnaryOperator { unop, expression } => {
                let (operator, line) = self.operator(unop.token())?;
                return Ok(Expression { form: Form::Unary(operator, self.expression(expression)?.into()), line });
            }
            ast::Expression::Parentheses { contained, expression } => {
                self.read(contained.tokens().0);
                return Ok(Expression { line: self.line, form: Form::Brackets(self.expression(expression)?.into()) });
            }
            ast::Expression::Function(function) => return self.function_body(function.body(), false),
            ast::Expression::FunctionCall(call) => return self.suffixed(call.prefix(), call.suffixes()),
            ast::Expression::TableConstructor(table) => return self.table(table),
            ast::Expression::Var(target) => return self.target(target),
            ast::Expression::Number(token) => {
                let numeral = self.read(token);
                let value = Real::parse(&numeral).filter(|value| value.settled().is_ok());
                let refusal = || self.tree.fault(self.line, format!("{} cannot be held exactly", quoted(&numeral)));
                Form::Number(value.ok_or_else(refusal)?, numeral)
            }
            ast::Expression::String(token) => Form::Text(self.read(token)),
            ast::Expression::Symbol(token) => match &self.read(token)[..] {
                "nil" => Form::Nil,
                "..." => Form::More,
                truth => Form::Truth(truth == "true"),
            },
            _ => return Err(self.unsupported()),
        };
        Ok(self.here(form))
    }

    fn target(&mut self, target: &ast::Var) -> Result<Expression> {
        match target {
            ast::Var::Name(name) => self.variable(name),
            ast::Var::Expression(path) => self.suffixed(path.prefix(), path.suffixes()),
            _ => Err(self.unsupported()),
        }
    }

    fn key(&mut self, name: &TokenReference) -> Expression {
        let name = self.read(name);
        self.here(Form::Text(format!("'{name}'")))
    }

    fn field(&mut self, table: Expression, name: &TokenReference) -> Expression {
        Expression { line: table.line, form: Form::Index(table.into(), self.key(name).into()) }
    }

    fn suffixed<'a>(
        &mut self,
        prefix: &ast::Prefix,
        suffixes: impl Iterator<Item = &'a ast::Suffix>,
    ) -> Result<Expression> {
        let mut value = match prefix {
            ast::Prefix::Name(name) => self.variable(name)?,
            ast::Prefix::Expression(inner) => self.expression(inner)?,
            _ => return Err(self.unsupported()),
        };
        for suffix in suffixes {
            let line = value.line;
            let form = match suffix {
                ast::Suffix::Index(ast::Index::Dot { name, .. }) => self.field(value, name).form,
                ast::Suffix::Index(ast::Index::Brackets { expression, .. }) => {
                    Form::Index(value.into(), self.expression(expression)?.into())
                }
                ast::Suffix::Call(ast::Call::AnonymousCall(arguments)) => {
                    Form::Call(value.into(), self.arguments(arguments)?)
                }
                ast::Suffix::Call(ast::Call::MethodCall(call)) => {
                    Form::Method(value.into(), spelling(call.name()), self.arguments(call.args())?)
                }
                _ => return Err(self.unsupported()),
            };
            value = Expression { form, line };
        }
        Ok(value)
    }

    fn arguments(&mut self, arguments: &ast::FunctionArgs) -> Result<Vec<Expression>> {
        match arguments {
            ast::FunctionArgs::Parentheses { arguments, .. } => self.expressions(arguments),
            ast::FunctionArgs::String(text) => {
                let text = self.read(text);
                Ok(vec![self.here(Form::Text(text))])
            }
            ast::FunctionArgs::TableConstructor(table) => Ok(vec![self.table(table)?]),
            _ => Err(self.unsupported()),
        }
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Result<Expression> {
        self.read(table.braces().tokens().0);
        let line = self.line;
        let fields = table.fields().iter().map(|field| match field {
            ast::Field::ExpressionKey { key, value, .. } => Ok((Some(self.expression(key)?), self.expression(value)?)),
            ast::Field::NameKey { key, value, .. } => Ok((Some(self.key(key)), self.expression(value)?)),
            ast::Field::NoKey(value) => Ok((None, self.expression(value)?)),
            _ => Err(self.unsupported()),
        });
        Ok(Expression { form: Form::Table(fields.collect::<Result<_>>()?), line })
    }
}
