//! Looking for a rank that every move lowers.

use crate::error::Result;
use crate::proof::checker::{Automaton, Logic, Measure, Model, Track};

const MOST_MEASURES: usize = 10;
/// Added to a sum with negative weights, to keep it positive while it falls.
const CONSTANTS: [i64; 3] = [0, 64, 1 << 61];

/// Moves, with the tracks of one of the positions that they leave.
type Moves<'a> = Vec<(&'a [Track], Automaton)>;

/// Takes a measure that no move raises and some lower, and goes on with the moves that leave it level.
pub(in crate::proof) fn find_rank(logic: &mut Logic, model: &Model) -> Result<Option<Vec<Measure>>> {
    let parts = model.shapes().iter().flat_map(|shape| shape.parts.iter().map(|part| (&part[..], shape.moves.clone())));
    let (mut level, mut rank): (Moves, _) = (parts.collect(), Vec::new());
    let (position, candidates) = (model.position(), weightings(model));
    while !level.is_empty() {
        let Some(measure) = next_measure(logic, &position, &level, &candidates)?.filter(|_| rank.len() < MOST_MEASURES)
        else {
            return Ok(None);
        };
        for (part, moves) in &mut level {
            *moves = measure.is_lower(logic, part, &position).and_then(|falls| logic.without(moves, &falls))?;
        }
        level.retain(|(_, moves)| !moves.is_empty());
        rank.push(measure);
    }
    Ok(Some(rank))
}

fn next_measure(
    logic: &mut Logic,
    position: &[Track],
    level: &Moves,
    candidates: &[Vec<i64>],
) -> Result<Option<Measure>> {
    // A move that spoiled one candidate spoils most others, at no cost in automata.
    let mut changes: Vec<Vec<i128>> = Vec::new();
    'candidates: for weights in candidates {
        let raises = |change: &Vec<i128>| {
            change.iter().zip(weights).map(|(by, &weight)| by * i128::from(weight)).sum::<i128>() > 0
        };
        if changes.iter().any(raises) {
            continue;
        }
        let sum = Measure { weights: weights.clone(), constant: 0 };
        let mut falling = Vec::new();
        for (part, moves) in level {
            let rising = logic.less(sum.sum(position), sum.sum(part)).and_then(|rises| logic.and(moves, &rises))?;
            if !rising.is_empty() {
                if let Some(numbers) = rising.example() {
                    let at = |track| numbers[rising.tracks().partition_point(|other| other < track)] as i64 as i128;
                    changes.push(part.iter().zip(position).map(|(after, before)| at(after) - at(before)).collect());
                }
                continue 'candidates;
            }
            let falls = logic.less(sum.sum(part), sum.sum(position))?;
            falling.push(logic.exists(|track| !position.contains(&track), &[moves.clone(), falls])?);
        }
        let falling = logic.any(&falling)?;
        for constant in CONSTANTS.into_iter().filter(|_| !falling.is_empty()) {
            let measure = Measure { constant, ..sum.clone() };
            let exhausted = logic.less(measure.sum(position), 1)?;
            if logic.and(&falling, &exhausted)?.is_empty() {
                return Ok(Some(measure));
            }
        }
    }
    Ok(None)
}

/// The total first, and then the simplest.
fn weightings(model: &Model) -> Vec<Vec<i64>> {
    let range = if model.arity() <= 3 { -2..=4 } else { -1..=2 };
    let mut all = super::tuples(range, model.arity());
    all.retain(|weights| weights.iter().any(|&weight| weight != 0));
    all.sort_by_key(|weights| {
        let is_total = model.is_coupled() && weights.iter().all(|&weight| weight == 1);
        let size: i64 = weights.iter().map(|weight| weight.abs()).sum();
        (!is_total, weights.iter().any(|&weight| weight < 0), size, weights[0] == 0)
    });
    all
}
