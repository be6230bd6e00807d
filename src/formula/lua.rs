//! A formula as a Lua expression in n, which is how a claim is put to the prover.

use super::function::Function;
use super::losing::LosingPiles;
use super::piecewise::{Case, Line, Piecewise, Term, Wrap};
use super::{Formula, Shape};

/// Longer lists of piles make claims that are slow to read and to decide.
const MOST_LISTED: usize = 200;

impl Formula {
    /// Whether the expression gives the value, or else the condition for losing; and the expression.
    /// None where that takes recursion, or a function that automata cannot compute; and for a period, which is
    /// claimed by its values.
    pub(crate) fn lua(&self) -> Option<(bool, String)> {
        match &self.0 {
            Shape::Periodic(..) => None,
            Shape::Piecewise(formula) => Some((true, piecewise(formula)?)),
            Shape::Losing(losing) => Some((false, condition(losing)?)),
        }
    }
}

/// The values of the first piles, then the result of the case whose test holds. The last needs no test.
fn piecewise(formula: &Piecewise) -> Option<String> {
    let modulus = formula.modulus();
    let line = |line: Line| format!("({} * (n // {modulus}) + {})", line.slope, line.offset);
    let result = |case: &Case| {
        let Some((factor, term)) = case.term else { return Some(line(case.line)) };
        let Term::Applied(Function::PowerDividing(2), argument, wrap) = term else { return None };
        let lowest_bit = format!("({0} - ({0} & ({0} - 1)))", line(argument));
        let term = match wrap {
            Wrap::Bare => lowest_bit,
            Wrap::Remainder { shift, modulus } => format!("(({lowest_bit} + {shift}) % {modulus})"),
            Wrap::AtMost(cap) => format!("min({lowest_bit}, {cap})"),
        };
        Some(format!("{} + {factor} * {term}", line(case.line)))
    };
    let (last, others) = formula.cases.split_last()?;
    let mut text: String =
        (0..).zip(&formula.head).map(|(size, value)| format!("n == {size} and {value} or ")).collect();
    for (residue, case) in others.iter().enumerate() {
        text += &format!("n % {modulus} == {residue} and {} or ", result(case)?);
    }
    Some(text + &result(last)?)
}

fn condition(losing: &LosingPiles) -> Option<String> {
    let listed = |piles: &[u64]| piles.iter().map(|pile| format!("n == {pile}")).collect::<Vec<_>>();
    let tests = match losing {
        LosingPiles::Only(piles) => listed(piles),
        LosingPiles::Strands { head, strands } if strands.iter().all(|strand| strand.growth == 0) => {
            let classes = strands
                .iter()
                .map(|one| format!("n >= {} and n % {} == {}", one.first, one.step, one.first % one.step));
            listed(head).into_iter().chain(classes).collect()
        }
        // a(i) = 2a(i − 1) + c says that a(i) + c doubles.
        LosingPiles::Sequence { piles, given, rule } if (rule.last, rule.older, rule.divisor) == (2, 0, 1) => {
            let first = piles[*given];
            let shifted = u64::try_from(i128::from(first) + i128::from(rule.constant)).ok().filter(|&x| x > 0)?;
            let (odd, sum) = (shifted >> shifted.trailing_zeros(), format!("(n + {})", rule.constant));
            let doubling = format!("n >= {first} and {sum} % {odd} == 0 and is_power({sum} // {odd}, 2)");
            listed(&piles[..*given]).into_iter().chain([doubling]).collect()
        }
        LosingPiles::Indicator(wins) => vec![format!("({}) == 0", piecewise(wins)?)],
        _ => return None,
    };
    (1..=MOST_LISTED).contains(&tests.len()).then(|| tests.join(" or "))
}
