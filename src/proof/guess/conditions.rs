//! Guessing a condition for the lost positions, or a formula for the values, from sums of piles,
//! their remainders and their XOR.

use std::cmp::Reverse;

use super::Worded;
use super::sample::{Point, Sample};
use super::wording::{Quantity, Test, alternatives};
use crate::error::Result;
use crate::proof::Claim;
use crate::proof::checker::Logic;

const MOST_POINTS: f64 = 5000.0;
const MOST_ALTERNATIVES: usize = 6;
const MOST_TESTS: usize = 6;
/// A longer condition says less to a reader than the automaton does.
const MOST_TESTS_IN_ALL: usize = 12;
const LARGEST_MODULUS: i64 = 16;

/// Simple ones first.
fn quantities(arity: usize) -> Vec<Quantity> {
    let largest = [0, 1, 3, 2, 1, 1][arity];
    let mut sums = super::tuples(-largest..=largest, arity);
    sums.retain(|weights| weights.iter().find(|&&weight| weight != 0).is_some_and(|&first| first > 0));
    sums.sort_by_cached_key(|weights| {
        let sizes: Vec<i64> = weights.iter().map(|weight| weight.abs()).collect();
        (sizes.iter().sum::<i64>(), Reverse(sizes))
    });
    let subsets = super::tuples(0..=1, arity).into_iter().filter(|subset| subset.iter().sum::<i64>() > 1);
    sums.into_iter().map(Quantity::Sum).chain(subsets.map(Quantity::Xor)).collect()
}

/// The lost positions as a few alternatives, each of a few tests that all hold. Each alternative is built
/// greedily, from the test that best parts the lost positions still uncovered from the won ones.
pub(super) fn losing_condition(logic: &mut Logic, sample: &Sample, names: &[String]) -> Result<Option<Worded>> {
    let side = sample.side.min(MOST_POINTS.powf(1.0 / names.len() as f64) as u64);
    let points = |is_lost: bool| -> Vec<Point> {
        let rows = sample.rows_where(|value| (value == 0) == is_lost);
        rows.map(|row| row.0).filter(|point| point.iter().all(|&number| number < side)).collect()
    };
    let (mut uncovered, all_won, quantities) = (points(true), points(false), quantities(names.len()));
    let holds = |tests: &[(&Quantity, Test)], point: &Point| tests.iter().all(|(of, test)| test.passes(of.at(point)));
    let mut found: Vec<Vec<(&Quantity, Test)>> = Vec::new();
    while !uncovered.is_empty() {
        let (mut lost, mut won, mut tests) = (uncovered.clone(), all_won.clone(), Vec::new());
        while !won.is_empty() {
            logic.spend(quantities.len() * (lost.len() + won.len() + 100 * side as usize))?;
            let best = best_test(&quantities, &lost, &won, side as i64);
            let Some(test) = best.filter(|_| tests.len() < MOST_TESTS && found.len() < MOST_ALTERNATIVES) else {
                return Ok(None);
            };
            lost.retain(|point| holds(&[test], point));
            won.retain(|point| holds(&[test], point));
            tests.push(test);
        }
        for index in (0..tests.len()).rev() {
            let test = tests.remove(index);
            let let_in: Vec<Point> = all_won.iter().filter(|point| holds(&tests, point)).cloned().collect();
            if !let_in.is_empty() {
                // Beside the other tests, a simpler one may do the same.
                logic.spend(quantities.len() * (lost.len() + let_in.len() + 100 * side as usize))?;
                let does_the_same = |other: &_| {
                    lost.iter().all(|point| holds(&[*other], point))
                        && !let_in.iter().any(|point| holds(&[*other], point))
                };
                let simpler = best_test(&quantities, &lost, &let_in, side as i64).filter(does_the_same);
                tests.insert(index, simpler.unwrap_or(test));
            }
        }
        tests.sort_by_key(|(of, _)| quantities.iter().position(|other| other == *of));
        uncovered.retain(|point| !holds(&tests, point));
        found.push(tests);
    }
    let fits = found.iter().map(Vec::len).sum::<usize>() <= MOST_TESTS_IN_ALL
        && sample.rows().all(|(point, value)| found.iter().any(|tests| holds(tests, &point)) == (value == 0));
    let Some((condition, words)) = alternatives(&found, names).filter(|_| fits) else { return Ok(None) };
    Ok(Some(Worded { claim: Claim::losing(condition), words: format!("lost exactly when {words}") }))
}

/// Ties go to the simpler test. Constants stay small, so that the table cannot be learned by heart.
fn best_test<'a>(quantities: &'a [Quantity], lost: &[Point], won: &[Point], side: i64) -> Option<(&'a Quantity, Test)> {
    let purity = |lost: usize, won: usize| (lost as f64 / (lost + won) as f64).ln();
    let (before, mut best, mut best_gain) = (purity(lost.len(), won.len()), None, 0.0);
    let reach = (side / 4).min(64);
    for quantity in quantities {
        let least = lost.iter().chain(won).map(|point| quantity.at(point)).min()?;
        let mut counts: Vec<[usize; 2]> = Vec::new();
        for (kind, point) in
            [lost, won].into_iter().enumerate().flat_map(|(kind, points)| points.iter().map(move |point| (kind, point)))
        {
            let index = (quantity.at(point) - least) as usize;
            counts.resize(counts.len().max(index + 1), [0; 2]);
            counts[index][kind] += 1;
        }
        let mut consider = |test: Test, [lost, won]: [usize; 2]| {
            let gain = lost as f64 * (purity(lost, won) - before);
            if gain > best_gain * 1.000_001 {
                (best, best_gain) = (Some((quantity, test)), gain);
            }
        };
        let sum = |a: [usize; 2], b: &[usize; 2]| [a[0] + b[0], a[1] + b[1]];
        let others = |some: [usize; 2]| [lost.len() - some[0], won.len() - some[1]];
        let small = || (least..).zip(&counts).enumerate().filter(|(_, (number, _))| number.abs() <= reach);
        small().for_each(|(_, (number, &count))| consider(Test::Is(number), count));
        if matches!(quantity, Quantity::Xor(_)) {
            continue;
        }
        for modulus in 2..=LARGEST_MODULUS.min((side / 2).max(2)) {
            for first in 0..modulus {
                let count = counts.iter().skip(first as usize).step_by(modulus as usize).fold([0; 2], sum);
                consider(Test::Leaves((least + first).rem_euclid(modulus), modulus), count);
            }
        }
        for (index, (number, &count)) in small() {
            let below = counts[..index].iter().fold([0; 2], sum);
            consider(Test::AtLeast(number), others(below));
            consider(Test::AtMost(number), sum(below, &count));
            consider(Test::IsNot(number), others(count));
        }
    }
    best
}

/// The value of coupled piles as one quantity, perhaps shifted or reduced by a modulus.
pub(super) fn value_formula(sample: &Sample, names: &[String]) -> Option<Worded> {
    let rows: Vec<(Point, u64)> = sample.rows().collect();
    let (first, first_value) = rows.first()?;
    let moduli = [None, Some(rows.iter().map(|row| row.1 as i64 + 1).max()?)];
    quantities(names.len()).iter().flat_map(|quantity| [quantity.clone(), quantity.negated()]).find_map(|quantity| {
        moduli.into_iter().find_map(|modulus| {
            let reduced = |number: i64| modulus.map_or(number, |modulus| number.rem_euclid(modulus));
            let shift = reduced(*first_value as i64 - quantity.at(first));
            let fits = rows.iter().all(|(point, value)| reduced(quantity.at(point) + shift) == *value as i64);
            let (lua, words) = fits.then(|| quantity.formula(names, shift, modulus))?;
            Some(Worded { claim: Claim::value(lua), words: format!("the value is {words}") })
        })
    })
}
