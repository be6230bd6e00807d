//! Guesses about single piles: periods, and what the formula finder sees.

use std::collections::BTreeMap;

use super::Worded;
use super::wording::parity;
use crate::formula::{Period, discover, sum};
use crate::proof::{Claim, Numeration};
use crate::text::listed;

/// A longer period is stated as a period, and not case by case.
const MOST_CASES: u64 = 8;
const MOST_EXCEPTIONS: usize = 4;

/// The values as a period.
pub(super) fn periodic_values(values: &[u64]) -> Option<Worded> {
    let Period { preperiod, period, saltus } = Period::observed(values)?;
    let first = &values[..(preperiod + period) as usize];
    let claim = Claim::period(first, preperiod, saltus);
    let words = by_cases(first, preperiod, saltus).unwrap_or_else(|| claim.to_string());
    Some(Worded { claim, words })
}

/// `G(n) = n mod 4`, or how far each value is from n.
fn by_cases(first: &[u64], preperiod: u64, saltus: u64) -> Option<String> {
    let period = first.len() as u64 - preperiod;
    if preperiod == 0 && saltus == 0 && first.iter().copied().eq(0..period) {
        return Some(if period == 1 { "G(n) = 0".into() } else { format!("G(n) = n mod {period}") });
    }
    if saltus != period || period > MOST_CASES || preperiod as usize > MOST_EXCEPTIONS {
        return None;
    }
    let mut residues: BTreeMap<i64, Vec<u64>> = BTreeMap::new();
    for size in preperiod..first.len() as u64 {
        residues.entry(first[size as usize] as i64 - size as i64).or_default().push(size % period);
    }
    let case = |(shift, mut residues): (i64, Vec<u64>)| {
        residues.sort_unstable();
        let value = shifted_pile(shift);
        match (period, residues[0]) {
            (1, _) => value,
            (2, residue) => format!("{value} for {} n", parity(residue as i64)),
            _ => format!("{value} where n mod {period} is {}", listed(residues, "or")),
        }
    };
    let cases = residues.into_iter().map(case).collect::<Vec<_>>().join(", ");
    let exceptions = (0..preperiod).map(|size| format!("G({size}) = {}", first[size as usize]));
    Some(match preperiod {
        0 => format!("G(n) = {cases}"),
        _ => format!("{}, and from there on G(n) = {cases}", exceptions.collect::<Vec<_>>().join(", ")),
    })
}

/// The lost piles as a few remainders and a few exceptions. `outcomes` has 0 for a lost pile, and else 1.
pub(super) fn periodic_losses(outcomes: &[u64]) -> Option<Worded> {
    const MOST_LISTED: usize = 24;
    let Period { preperiod, period, .. } = Period::observed(outcomes).filter(|found| found.saltus == 0)?;
    let lost_among = |sizes: std::ops::Range<u64>| sizes.filter(|&size| outcomes[size as usize] == 0);
    let early: Vec<u64> = lost_among(0..preperiod).collect();
    let mut residues: Vec<u64> = lost_among(preperiod..preperiod + period).map(|size| size % period).collect();
    residues.sort_unstable();
    match early.len() + residues.len() {
        0 => return Some(Worded { claim: Claim::losing("false"), words: "never lost".into() }),
        1..=MOST_LISTED => {}
        _ => return None,
    }
    let mut lua: Vec<String> = early.iter().map(|size| format!("n == {size}")).collect();
    let mut words: Vec<String> =
        (!early.is_empty()).then(|| format!("n is {}", listed(&early, "or"))).into_iter().collect();
    let [lua_from, from] =
        [">=", "≥"].map(|sign| if preperiod == 0 { String::new() } else { format!("n {sign} {preperiod} and ") });
    lua.extend(residues.iter().map(|residue| format!("{lua_from}n % {period} == {residue}")));
    words.extend(match (&residues[..], period) {
        ([], _) => None,
        (_, 1) => Some(format!("n ≥ {preperiod}")),
        ([residue], 2) => Some(format!("{from}n is {}", parity(*residue as i64))),
        ([0], _) => Some(format!("{from}n is a multiple of {period}")),
        _ => Some(format!("{from}n mod {period} is {}", listed(&residues, "or"))),
    });
    Some(Worded { claim: Claim::losing(lua.join(" or ")), words: format!("lost exactly when {}", words.join(", or ")) })
}

/// The lost piles as the powers of a small base or the Fibonacci numbers, perhaps shifted, and a few small ones.
pub(super) fn losses_at_powers(outcomes: &[u64]) -> Option<Worded> {
    let lost: Vec<i64> = (0..).zip(outcomes).filter(|pile| *pile.1 == 0).map(|pile| pile.0).collect();
    let powers =
        (2..=4).map(|base| (Numeration::Base(base), format!("is_power(N, {base})"), format!("a power of {base}")));
    let kinds = powers.chain([(Numeration::Zeckendorf, "is_fibonacci(N)".into(), "a Fibonacci number".into())]);
    let mut guesses = kinds.flat_map(|kind| [0, 1, -1, 2, -2].map(|shift| (kind.clone(), shift)));
    guesses.find_map(|((numeration, test, noun), shift)| {
        let zero = (numeration == Numeration::Zeckendorf).then_some(0);
        let members =
            zero.into_iter().chain(numeration.places().map(|place| place as i64)).map(|member| member - shift);
        let members: Vec<i64> =
            members.take_while(|&size| size < outcomes.len() as i64).filter(|&size| size >= 0).collect();
        if lost.len() > members.len() + MOST_EXCEPTIONS || !members.iter().all(|size| lost.contains(size)) {
            return None;
        }
        let others: Vec<i64> = lost.iter().copied().filter(|size| !members.contains(size)).collect();
        let shifted = shifted_pile(shift);
        let lua =
            others.iter().map(|size| format!("n == {size} or ")).collect::<String>() + &test.replace('N', &shifted);
        let besides = if others.is_empty() { String::new() } else { format!(", or n is {}", listed(others, "or")) };
        Some(Worded { claim: Claim::losing(lua), words: format!("lost exactly when {shifted} is {noun}{besides}") })
    })
}

fn shifted_pile(shift: i64) -> String {
    sum(&[(1, "n"), (shift, "")], "", " ")
}

/// What the formula finder sees, if automata can say it.
pub(super) fn formula(values: &[u64], wants_values: bool) -> Option<Worded> {
    let formula = discover(values)?;
    match (formula.lua()?, wants_values) {
        ((true, value), true) => Some(Worded { claim: Claim::value(value), words: formula.description() }),
        ((false, condition), false) => {
            let words =
                formula.description().replace("G(n) = 0 exactly where", "exactly when").replace("G(n) = 0 ", "");
            Some(Worded { claim: Claim::losing(condition), words: format!("lost {words}") })
        }
        _ => None,
    }
}
