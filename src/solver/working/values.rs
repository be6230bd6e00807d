//! How the piles' values lead to a winning move.

use super::{Followed, MOST_TERMS};
use crate::rules::{GO_ON, Move, Position, STOP};
use crate::solver::Solver;
use crate::solver::lesson::shown;
use crate::text::{grouped, listed};

/// So many winning moves are looked through for one that lowers a value.
const MOST_PASSED_OVER: usize = 10_000;

impl Solver {
    /// A winning move and, if one is found soon, one in a pile whose value has the top bit of the XOR.
    pub(super) fn telling_move(&self, position: &Position) -> Option<Move> {
        let first = self.is_won(position).then(|| self.winning_move(position))??;
        let Some(values) = self.pile_values(position) else { return Some(first) };
        let (sum, mut tries, mut lowering) = (xor(&values), 0..MOST_PASSED_OVER, None);
        let _ = self.visit_winning_moves(position, |winning| {
            let value = values[winning.changes()[0].0];
            lowering = (value ^ sum < value).then(|| winning.clone());
            if lowering.is_some() || tries.next().is_none() { STOP } else { GO_ON }
        });
        lowering.or(Some(first))
    }

    /// How the piles' values lead to this winning move, where they do.
    pub(super) fn by_values(&self, position: &Position, followed: &Followed) -> Option<Vec<String>> {
        let Followed { chosen: winning, result: after, solver } = followed;
        let (values, values_after) = (self.pile_values(position)?, solver.pile_values(after)?);
        let (index, sum, sum_after) = (winning.changes()[0].0, xor(&values), xor(&values_after));
        let (number, value) = (index + 1, values[index]);
        let (target, mut steps) = (value ^ sum ^ sum_after, Vec::new());
        if sum_after == 0 && sum != 0 {
            steps.push(top_bit(&values, sum));
            steps.push(format!(
                "XOR with {sum} lowers such a value, and a pile has a move to every value below its own."
            ));
            steps.push(format!(
                "To cancel the XOR, pile {number} must go from value {value} to {value} XOR {sum} = {target}."
            ));
        } else {
            steps
                .push(format!("To leave an XOR of {sum_after}, pile {number} must go from value {value} to {target}."));
        }
        let parts = winning.changes().iter().take(MOST_TERMS + 1);
        let names: Vec<_> = parts.clone().map(|(_, part)| format!("G({part})")).collect();
        let worth = match names.len() {
            1 => format!("{} = {target}", names[0]),
            ..=MOST_TERMS => {
                format!("{} = {}", names.join(" XOR "), equation(parts.map(|part| values_after[part.0]), target))
            }
            _ => format!("the parts' values XOR to {target}"),
        };
        steps.push(format!("The move that does so: {}, since {worth}.", winning.in_words(position)));
        steps.push(match values_after.len() {
            2..=MOST_TERMS => format!("It leaves {after}, and {}.", equation(values_after.iter().copied(), sum_after)),
            _ => format!("It leaves {}, where the XOR is {sum_after}.", shown(after)),
        });
        Some(steps)
    }
}

fn xor(values: &[u64]) -> u64 {
    values.iter().fold(0, |sum, value| sum ^ value)
}

fn equation(terms: impl Iterator<Item = u64>, sum: u64) -> String {
    format!("{} = {sum}", terms.map(|term| term.to_string()).collect::<Vec<_>>().join(" XOR "))
}

fn top_bit(values: &[u64], sum: u64) -> String {
    let bit = 1 << sum.ilog2();
    let holders: Vec<usize> =
        (1..).zip(values).filter(|&(_, value)| value & bit != 0).map(|(number, _)| number).collect();
    let who = match holders[..] {
        [only] => format!("Only the value of pile {only} has"),
        _ if holders.len() <= MOST_TERMS => format!("The values of piles {} have", listed(&holders, "and")),
        _ => format!("The values of {} piles have", grouped(holders.len() as u64)),
    };
    format!("The XOR is {sum:b} in binary, so its top bit is worth {bit}. {who} that bit.")
}
