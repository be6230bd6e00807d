//! Finds where a call may leave something behind for the next.

use rustc_hash::FxHashSet;

use super::{Action, Expression, Form, FunctionId, Origin, Tree};

/// A place where a function changes what may outlive the call of `moves` that it serves.
#[derive(Clone)]
pub(crate) struct LastingChange {
    pub(crate) line: usize,
    /// The variable, or the one that holds the table.
    pub(crate) name: String,
}

impl Tree {
    /// The first such place. Where there is none, a call depends on its arguments alone.
    pub(crate) fn lasting_change(&self) -> Option<LastingChange> {
        let origins = self.origins();
        let entries = self.entry_functions(&origins);
        // What an entry declares could outlive it only by way of some other lasting change.
        let is_brief = |id: usize, function: FunctionId| {
            self.variables[id].owner.is_some_and(|owner| owner == function || entries.contains(&owner))
        };
        let is_new_table = |origin: &Origin<'_>| match origin {
            Origin::Expression(Expression { form: Form::Call(function, _), .. }) => self
                .library_name(function, &origins)
                .is_some_and(|name| ["table.pack", "digits", "divisors", "prime_factors"].contains(&&name[..])),
            _ => matches!(origin, Origin::Expression(Expression { form: Form::Table(_), .. })),
        };
        let holds_brief_table = |table: &Expression, function: FunctionId| {
            table.variable().is_some_and(|id| is_brief(id, function) && origins[id].iter().all(is_new_table))
        };
        let mut changed: Vec<&Expression> = Vec::new();
        for (function, statement) in self.statements().into_iter().filter(|found| found.0 != 0) {
            if let Action::Assign(targets, _) = &statement.action {
                changed.extend(targets.iter().filter(|target| match &target.form {
                    Form::Index(table, _) => !holds_brief_table(table, function),
                    _ => target.variable().is_some_and(|id| !is_brief(id, function)),
                }));
            }
        }
        // Each mention of the library `table` must be seen to be harmless: it may be passed on under any name.
        let mut harmless = FxHashSet::<*const Expression>::default();
        for (function, expression) in self.expressions() {
            let (member, first) = match &expression.form {
                Form::Call(member, arguments) => (&**member, arguments.first()),
                _ => (expression, None),
            };
            let is_brief = function == 0 || first.is_some_and(|table| holds_brief_table(table, function));
            match (self.library_name(member, &origins).as_deref(), &member.form, first) {
                (Some("table.insert" | "table.remove" | "table.sort"), Form::Index(library, _), Some(table)) => {
                    changed.extend(Some(table).filter(|_| !is_brief));
                    harmless.insert(&**library);
                }
                (Some("table.unpack" | "table.concat" | "table.pack"), Form::Index(library, _), _) => {
                    harmless.insert(&**library);
                }
                (Some("table"), ..) if !harmless.contains(&std::ptr::from_ref(member)) => changed.push(member),
                _ => {}
            }
        }
        let mut first = changed.into_iter().min_by_key(|target| target.line)?;
        while let Form::Index(table, _) = &first.form {
            first = table;
        }
        let name = first.variable().map_or("a table", |id| &self.variables[id].name);
        Some(LastingChange { line: first.line, name: name.to_owned() })
    }
}
