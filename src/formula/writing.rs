//! Formulas as text, for people and for compilers.

use super::piecewise::{Case, Line, Piecewise, Term, Wrap};

/// The spelling of an expression.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    /// The name of the function that is being defined.
    pub(super) function: &'a str,
    pub(super) variable: &'a str,
    pub(super) times: &'a str,
    /// What stands around the sign in `4k+3`.
    pub(super) gap: &'a str,
    pub(super) remainder: &'a str,
    pub(super) minimum: &'a str,
}

/// Multiples of symbols added up, with no needless 0, 1 or sign. The empty symbol is the constant's.
/// The first positive term leads.
pub(crate) fn sum(terms: &[(i64, &str)], times: &str, gap: &str) -> String {
    let mut terms: Vec<(i64, &str)> = terms.iter().copied().filter(|term| term.0 != 0).collect();
    if let Some(positive) = terms.iter().position(|term| term.0 > 0) {
        terms[..=positive].rotate_right(1);
    }
    let mut text = String::new();
    for (factor, symbol) in terms {
        let sign = if factor < 0 { "-" } else { "+" };
        if !text.is_empty() {
            text += &format!("{gap}{sign}{gap}");
        } else if factor < 0 {
            text += sign;
        }
        text += &match (factor.unsigned_abs(), symbol) {
            (size, "") => size.to_string(),
            (1, _) => symbol.to_owned(),
            (size, _) => format!("{size}{times}{symbol}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// ` for n >= 3`, or nothing from pile 0.
pub(super) fn from_pile(first: u64) -> String {
    if first == 0 { String::new() } else { format!(" for n >= {first}") }
}

impl Style<'_> {
    fn line(self, line: Line) -> String {
        sum(&[(line.slope, self.variable), (line.offset, "")], self.times, self.gap)
    }

    pub(super) fn case(self, case: Case) -> String {
        let Some((factor, term)) = case.term else { return self.line(case.line) };
        let is_alone = factor == 1 && case.line == Line { slope: 0, offset: 0 };
        let term = match term {
            Term::Earlier(pile) => format!("{}({})", self.function, self.line(pile)),
            Term::Applied(function, argument, wrap) => {
                let base = function.base().map_or(String::new(), |base| format!(", {base}"));
                let call = format!("{}({}{base})", function.name_and_meaning().0, self.line(argument));
                match wrap {
                    Wrap::Bare => call,
                    Wrap::AtMost(cap) => format!("{}({call}, {cap})", self.minimum),
                    Wrap::Remainder { shift, modulus } => {
                        let dividend = if shift == 0 { call } else { format!("({call} + {shift})") };
                        let remainder = format!("{dividend} {} {modulus}", self.remainder);
                        if is_alone { remainder } else { format!("({remainder})") }
                    }
                }
            }
        };
        sum(&[(case.line.slope, self.variable), (factor, &term), (case.line.offset, "")], self.times, " ")
    }
}

/// The case for n = 2k + `residue` with n as its variable, where that needs no fraction.
fn in_terms_of_n(case: Case, residue: i64) -> Option<Case> {
    let halved = |line: Line| {
        (line.slope % 2 == 0).then(|| Line { slope: line.slope / 2, offset: line.offset - line.slope / 2 * residue })
    };
    let term = match case.term {
        None => None,
        Some((factor, Term::Applied(function, argument, wrap))) => {
            Some((factor, Term::Applied(function, halved(argument)?, wrap)))
        }
        Some((_, Term::Earlier(_))) => return None,
    };
    Some(Case { line: halved(case.line)?, term })
}

/// `G(2k) = k, G(2k+1) = G(k)`, with the exceptions and the meaning of each function.
pub(super) fn description(formula: &Piecewise, name: &str) -> String {
    const MOST_LISTED: usize = 4;
    let of_n = Style { function: name, variable: "n", times: "", gap: " ", remainder: "mod", minimum: "min" };
    let of_k = Style { variable: "k", gap: "", ..of_n };
    let by_residue = || {
        let pile = |offset| of_k.line(Line { slope: formula.modulus() as i64, offset });
        let cases = (0..)
            .zip(&formula.cases)
            .map(|(residue, &case)| format!("{name}({}) = {}", pile(residue), of_k.case(case)));
        cases.collect::<Vec<_>>().join(", ")
    };
    let mut text = match formula.cases[..] {
        [only] => format!("{name}(n) = {}", of_n.case(only)),
        [even, odd] => in_terms_of_n(odd, 1).zip(in_terms_of_n(even, 0)).map_or_else(by_residue, |(odd, even)| {
            format!("{name}(n) = {} for odd n, and {} for even n", of_n.case(odd), of_n.case(even))
        }),
        _ => by_residue(),
    };
    let earlier = |pile: u64| Some(formula.head[pile as usize].into());
    let exceptions = (0..formula.head.len() as u64).filter(|&size| formula.value_given(size, earlier) != earlier(size));
    let exceptions: Vec<String> =
        exceptions.map(|size| format!("{name}({size}) = {}", formula.head[size as usize])).collect();
    match exceptions.len() {
        0 => {}
        1..=MOST_LISTED => text += &format!("; but {}", exceptions.join(", ")),
        _ => text += &format!("; from pile {} on", formula.head.len()),
    }
    for function in formula.functions() {
        let (name, meaning) = function.name_and_meaning();
        text += &format!("; {name}({}) is {meaning}", if function.base().is_some() { "x, b" } else { "x" });
    }
    text
}
