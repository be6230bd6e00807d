//! From scripts, one-line rules and claims to their typed form.

use super::memory::{Lowering, Scope, Value};
use super::{Claim, Guarded, Lowered, Number, NumberTerm, Operator, Part, Statement, Terms, Truth, TypedRules};
use crate::error::{Error, Result};
use crate::rules::Source;
use crate::rules::script::lua::{parse_line, refuse_unknown_names};
use crate::rules::script::syntax::{Tree, with_deep_stack};
use crate::text::quoted;

const KEPT_BETWEEN_CALLS: &str = "is kept from one call to the next";

/// The outer error is a fault in the rules. `piles` is needed only where `position_moves` takes `...`.
pub(crate) fn lower(source: &Source, piles: Option<usize>) -> Result<Lowered<TypedRules>> {
    let trees = source.trees()?;
    match source {
        Source::Script { .. } => lower_script(&trees[0], piles),
        Source::Conditions { .. } => with_deep_stack(|| of_conditions(trees.iter())),
    }
}

/// A claim that is true or false, in which parameter i is `names[i]`.
pub(crate) fn lower_condition(text: &str, names: &[&str]) -> Result<Lowered<Claim<Truth>>> {
    lower_claim(text, names, "true or false, as `n % 4 == 0` is", |_, value| match value {
        Value::Truth(holds) => Some(holds),
        _ => None,
    })
}

/// A claim that is a whole number, in which parameter i is `names[i]`.
pub(crate) fn lower_value(text: &str, names: &[&str]) -> Result<Lowered<Claim<Number>>> {
    lower_claim(text, names, "a number, as `n % 4` is", |lowering, value| lowering.whole(&value).ok())
}

fn lower_claim<T: Send>(
    text: &str,
    names: &[&str],
    wanted: &str,
    convert: fn(&mut Lowering<'_>, Value) -> Option<T>,
) -> Result<Lowered<Claim<T>>> {
    let tree = parse_line("the claim", text, names)?;
    refuse_unknown_names(&tree)?;
    with_deep_stack(|| tree.refuse_misleading_conditions())??;
    let claim = with_deep_stack(|| {
        let mut lowering = Lowering::of(&tree, Terms::new());
        let parameters = lowering.parameters(names.len());
        let value = lowering.line(parameters).map(|value| convert(&mut lowering, value))?;
        Ok(value.map(|value| lowering.into_claim(value)))
    })?;
    claim.transpose().ok_or_else(|| Error::input(format!("the claim {} must be {wanted}", quoted(text))))
}

/// A take rule in n and k, or a split rule in n, a and b. Parameter 0 is the pile, and 1 is k or a.
pub(crate) fn lower_line(tree: &Tree) -> Result<Lowered<Claim<Truth>>> {
    with_deep_stack(|| {
        let mut lowering = Lowering::of(tree, Terms::new());
        let [pile, amount] = [0, 1].map(|index| lowering.terms.add_number(NumberTerm::Parameter(index)));
        lowering.allows(pile, amount).map(|holds| lowering.into_claim(holds))
    })
}

fn of_conditions<'a>(trees: impl Iterator<Item = &'a Tree>) -> Lowered<TypedRules> {
    let (mut terms, mut moves) = (Terms::new(), Vec::new());
    for tree in trees {
        let mut lowering = Lowering::of(tree, terms);
        let (pile, counter) = (lowering.terms.add_number(NumberTerm::Parameter(0)), lowering.new_counter());
        let condition = lowering.allows(pile, counter)?;
        let mut body = lowering.statements;
        terms = lowering.terms;
        let ([state, one, two], rest) =
            ([0, 1, 2].map(|value| terms.integer(value)), terms.apply(Operator::Subtract, pile, counter));
        let is_split = tree.functions[0].parameters.len() == 3;
        let (last, sizes) =
            if is_split { (terms.apply(Operator::Divide, pile, two), vec![counter, rest]) } else { (pile, vec![rest]) };
        let leave = Statement::Leave { piles: sizes.into_iter().map(|size| Part { size, state }).collect(), line: 1 };
        body.push(Statement::If { condition, then: vec![leave], otherwise: Vec::new() });
        moves.push(Statement::For { counter, first: one, last, step: one, body, line: 1 });
    }
    let is_position = Guarded { value: Truth::TRUE, fails: Truth::FALSE };
    Ok(TypedRules { terms, parameters: vec!["n".into(), "state".into()], is_coupled: false, moves, is_position })
}

pub(crate) fn lower_script(tree: &Tree, piles: Option<usize>) -> Result<Lowered<TypedRules>> {
    with_deep_stack(|| {
        let mut lowering = Lowering::of(tree, Terms::new());
        lowering.call(&Value::Closure(0, Scope::default()), Vec::new())?;
        if !lowering.statements.is_empty() {
            return lowering.outside("a script that may fail as it is loaded");
        }
        let (entry, parameters, is_coupled) = match (lowering.global("position_moves"), lowering.global("moves")) {
            (Some(entry @ Value::Closure(id, _)), None) => (entry, lowering.pile_names(id, piles)?, true),
            (None, Some(entry)) => (entry, vec!["n".into(), "state".into()], false),
            _ => return lowering.outside("a script without exactly one of `moves` and `position_moves`"),
        };
        let arguments = lowering.parameters(parameters.len());
        let test = |lowering: &mut Lowering<'_>| {
            if is_coupled { lowering.is_position(arguments.clone()) } else { Ok(Truth::TRUE) }
        };
        // Either function may run after the other, so each is lowered once what the other changes is unknown.
        lowering.repeatedly(KEPT_BETWEEN_CALLS, &test)?;
        lowering.leaving = Some(is_coupled.then_some(parameters.len()));
        let run = |lowering: &mut Lowering<'_>| match lowering.call(&entry, arguments.clone())?.first() {
            Some(Value::Table(_) | Value::Unknown(_)) => lowering.outside("moves that are returned"),
            _ => Ok(()),
        };
        let moves = lowering.repeatedly(KEPT_BETWEEN_CALLS, &run)?;
        let tested = lowering.repeatedly(KEPT_BETWEEN_CALLS, &test)?;
        let is_position = Guarded { value: tested.result, fails: failure(&mut lowering.terms, &tested.statements) };
        Ok(TypedRules { terms: lowering.terms, parameters, is_coupled, moves: moves.statements, is_position })
    })
}

/// Where one of these statements fails, or might: a loop that is kept for its faults alone is taken to.
fn failure(terms: &mut Terms, statements: &[Statement]) -> Truth {
    match statements {
        [] => Truth::FALSE,
        [Statement::If { condition, then, otherwise }] => {
            let (then, otherwise) = (failure(terms, then), failure(terms, otherwise));
            terms.choose_truth(*condition, then, otherwise)
        }
        [Statement::For { body, .. }] => Truth::of(!body.is_empty()),
        [_] => Truth::TRUE,
        _ => {
            // By halves, to keep the term shallow.
            let (earlier, later) = statements.split_at(statements.len() / 2);
            let (earlier, later) = (failure(terms, earlier), failure(terms, later));
            terms.or(earlier, later)
        }
    }
}

impl Lowering<'_> {
    fn parameters(&mut self, count: usize) -> Vec<Value> {
        (0..count).map(|index| Value::whole(self.terms.add_number(NumberTerm::Parameter(index)))).collect()
    }

    fn pile_names(&self, function: usize, piles: Option<usize>) -> Lowered<Vec<String>> {
        let function = &self.tree.functions[function];
        let mut names: Vec<String> = self.tree.names(&function.parameters).into_iter().map(String::from).collect();
        if function.takes_more {
            let Some(piles) = piles else { return self.outside("`...` without a number of piles") };
            let letters = ('a'..='z').map(String::from).chain((27..).map(|place| format!("p{place}")));
            let further: Vec<_> =
                letters.filter(|letter| !names.contains(letter)).take(piles.saturating_sub(names.len())).collect();
            names.extend(further);
        }
        Ok(names)
    }

    /// The value of a one-line text.
    fn line(&mut self, parameters: Vec<Value>) -> Lowered<Value> {
        let results = self.call(&Value::Closure(0, Scope::default()), parameters)?;
        Ok(results.into_iter().next().unwrap_or(Value::Nil))
    }

    fn allows(&mut self, pile: Number, amount: Number) -> Lowered<Truth> {
        let rest = self.terms.apply(Operator::Subtract, pile, amount);
        match self.line([pile, amount, rest].map(Value::whole).into())? {
            Value::Truth(holds) => Ok(holds),
            _ => self.outside("a condition that is not always true or false"),
        }
    }

    fn into_claim<T>(mut self, value: T) -> Claim<T> {
        Claim { value, fails: failure(&mut self.terms, &self.statements), terms: self.terms }
    }
}
