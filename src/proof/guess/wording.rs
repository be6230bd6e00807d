//! Tests on piles, as Lua and as people say them.

use crate::formula::sum;
use crate::text::listed;

/// A number made of the piles, with a weight for each.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Quantity {
    Sum(Vec<i64>),
    /// Of the piles with weight 1.
    Xor(Vec<i64>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Test {
    Is(i64),
    IsNot(i64),
    AtLeast(i64),
    AtMost(i64),
    /// This remainder, on division by that modulus.
    Leaves(i64, i64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Lua,
    Words,
}

impl Language {
    fn pick<T>(self, lua: T, words: T) -> T {
        if self == Self::Lua { lua } else { words }
    }

    fn sum<'a>(self, terms: impl Iterator<Item = (i64, &'a String)>, constant: i64) -> String {
        let terms: Vec<_> = terms.map(|(weight, name)| (weight, &name[..])).chain([(constant, "")]).collect();
        sum(&terms, self.pick(" * ", ""), " ")
    }
}

fn bracketed(text: String) -> String {
    if text.contains(' ') { format!("({text})") } else { text }
}

impl Quantity {
    pub(super) fn at(&self, point: &[u64]) -> i64 {
        let (Self::Sum(weights) | Self::Xor(weights)) = self;
        let terms = weights.iter().zip(point).map(|(weight, &number)| weight * number as i64);
        if matches!(self, Self::Sum(_)) { terms.sum() } else { terms.fold(0, |a, b| a ^ b) }
    }

    pub(super) fn negated(&self) -> Self {
        match self {
            Self::Sum(weights) => Self::Sum(weights.iter().map(|weight| -weight).collect()),
            Self::Xor(_) => self.clone(),
        }
    }

    fn written(&self, names: &[String], shift: i64, language: Language) -> String {
        match self {
            Self::Sum(weights) => language.sum(weights.iter().copied().zip(names), shift),
            Self::Xor(weights) => {
                let piles: Vec<&str> =
                    names.iter().zip(weights).filter(|pile| *pile.1 != 0).map(|pile| &pile.0[..]).collect();
                let xor = piles.join(language.pick(" ~ ", " XOR "));
                if shift == 0 && language == Language::Words {
                    xor
                } else {
                    language.sum([(1, &bracketed(xor))].into_iter(), shift)
                }
            }
        }
    }

    /// In Lua, and in words.
    pub(super) fn formula(&self, names: &[String], shift: i64, modulus: Option<i64>) -> (String, String) {
        let written = |language: Language| match (self.written(names, shift, language), modulus) {
            (sum, None) => sum,
            (sum, Some(modulus)) => format!("{} {} {modulus}", bracketed(sum), language.pick("%", "mod")),
        };
        (written(Language::Lua), written(Language::Words))
    }
}

impl Test {
    pub(super) fn passes(self, number: i64) -> bool {
        match self {
            Self::Is(other) => number == other,
            Self::IsNot(other) => number != other,
            Self::AtLeast(least) => number >= least,
            Self::AtMost(most) => number <= most,
            Self::Leaves(remainder, modulus) => number.rem_euclid(modulus) == remainder,
        }
    }

    fn written(self, quantity: &Quantity, names: &[String], language: Language) -> String {
        let whole = quantity.written(names, 0, language);
        let (sign, constant) = match self {
            Self::Is(number) => (language.pick("==", "="), number),
            Self::IsNot(number) => (language.pick("~=", "≠"), number),
            Self::AtLeast(number) => (language.pick(">=", "≥"), number),
            Self::AtMost(number) => (language.pick("<=", "≤"), number),
            Self::Leaves(remainder, modulus) => {
                return match (language, remainder, modulus) {
                    (Language::Lua, ..) => format!("{} % {modulus} == {remainder}", bracketed(whole)),
                    (_, _, 2) => format!("{whole} is {}", parity(remainder)),
                    (_, 0, _) => format!("{whole} is a multiple of {modulus}"),
                    _ => format!("{} mod {modulus} = {remainder}", bracketed(whole)),
                };
            }
        };
        let Quantity::Sum(weights) = quantity else { return format!("{whole} {sign} {constant}") };
        let side = |sign: i64, constant| {
            language.sum(weights.iter().map(|weight| (sign * weight).max(0)).zip(names), constant)
        };
        format!("{} {sign} {}", side(1, 0), side(-1, constant))
    }
}

pub(super) fn parity(remainder: i64) -> &'static str {
    if remainder == 0 { "even" } else { "odd" }
}

/// That all tests of some alternative pass: in Lua, and in words. None where there is no test.
pub(super) fn alternatives(found: &[Vec<(&Quantity, Test)>], names: &[String]) -> Option<(String, String)> {
    let each = |tests: &[(&Quantity, Test)], language| -> Vec<String> {
        tests.iter().map(|(quantity, test)| test.written(quantity, names, language)).collect()
    };
    let in_words = |tests: &Vec<(&Quantity, Test)>| match tests[..] {
        [(_, first @ Test::Leaves(remainder, 2)), _, ..] if tests.iter().all(|test| test.1 == first) => {
            let piles = listed(tests.iter().map(|test| test.0.written(names, 0, Language::Words)), "and");
            format!("{piles} are {} {}", if tests.len() == 2 { "both" } else { "all" }, parity(remainder))
        }
        _ => listed(each(tests, Language::Words), "and"),
    };
    if found.iter().all(Vec::is_empty) {
        return None;
    }
    Some((
        found.iter().map(|tests| each(tests, Language::Lua).join(" and ")).collect::<Vec<_>>().join(" or "),
        found.iter().map(in_words).collect::<Vec<_>>().join(", or "),
    ))
}
