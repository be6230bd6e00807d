//! A winning move and its reason, in brief.

use std::fmt;

use crate::rules::{Move, Position};
use crate::solver::Solver;

const MOST_TERMS: usize = 12;
const LONGEST_BINARY: usize = 24;

/// What a player who asks for help is told. It displays as a few lines.
#[derive(Debug, Clone)]
pub struct Hint {
    winning: Option<Move>,
    text: String,
}

impl Hint {
    pub(super) fn at(solver: Option<&Solver>, position: &Position) -> Self {
        let Some(solver) = solver else {
            let text = "No hint: this game is too large to solve, so nimlab does not know who can win.".into();
            return Self { winning: None, text };
        };
        let winning = solver.winning_move(position);
        let advice = match &winning {
            Some(winning) => {
                format!("Hint: {}, leaving {}.", winning.in_words(position), position.after(winning).abridged())
            }
            None if solver.is_won(position) => "A winning move exists, but nimlab cannot find it.".into(),
            None => "There is no winning move: only a mistake by your opponent can save you.".into(),
        };
        let text = format!("{advice}\n{}{}", solver.reason(position), arithmetic(solver, position, winning.as_ref()));
        Self { winning, text }
    }

    /// A move that keeps the win, if one is known.
    pub fn winning_move(&self) -> Option<&Move> {
        self.winning.as_ref()
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Each size with its value, and the XOR before a move and after it, each on a new line. Nothing where piles have no values.
pub(super) fn arithmetic(solver: &Solver, position: &Position, chosen: Option<&Move>) -> String {
    let Some(values) = solver.pile_values(position) else { return String::new() };
    let next = chosen.map(|chosen| position.after(chosen));
    let after = next.as_ref().and_then(|next| Some((next, solver.pile_values(next)?)));
    let mut pairs: Vec<String> = Vec::new();
    let later = after.iter().flat_map(|(next, values)| next.piles().iter().zip(values));
    for (pile, value) in position.piles().iter().zip(&values).chain(later).filter(|(pile, _)| pile.size > 0) {
        if pairs.len() <= MOST_TERMS {
            pairs.extend(Some(format!("G({pile}) = {value}")).filter(|pair| !pairs.contains(pair)));
        }
    }
    pairs.iter_mut().skip(MOST_TERMS).for_each(|more| *more = "…".into());
    let is_misere = solver.game().is_misere();
    let paired = match pairs.is_empty() || !solver.game().has_independent_piles() {
        true => String::new(),
        false => format!("\n  values{}: {}", if is_misere { " in normal play" } else { "" }, pairs.join(", ")),
    };
    match (xor_sum(&values).filter(|_| !is_misere), after.and_then(|after| xor_sum(&after.1))) {
        (Some(before), Some(after)) => format!("{paired}\n  before: {before}\n  after:  {after}"),
        (Some(before), None) => format!("{paired}\n  {before}"),
        _ => paired,
    }
}

/// `3 XOR 5 = 6`, and the same in binary where that is short.
fn xor_sum(values: &[u64]) -> Option<String> {
    let terms: Vec<u64> = values.iter().copied().filter(|&value| value > 0 || values.len() <= MOST_TERMS).collect();
    let sum = terms.iter().fold(0, |sum, value| sum ^ value);
    let bits = terms.iter().max()?.checked_ilog2().unwrap_or(0) as usize + 1;
    let decimal = terms.iter().map(u64::to_string).collect::<Vec<_>>().join(" XOR ");
    let binary: String = terms.iter().map(|value| format!("{value:0bits$b} ")).collect();
    let binary =
        if binary.len() <= LONGEST_BINARY { format!("  (binary {binary}→ {sum:0bits$b})") } else { String::new() };
    (2..=MOST_TERMS).contains(&terms.len()).then(|| format!("{decimal} = {sum}{binary}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Job;
    use crate::record::Setup;

    fn hint_for(game: &str, start: &str) -> String {
        let setup = Setup::new(game.parse().unwrap(), start.parse().unwrap());
        setup.begin(&Job::new()).unwrap().hint().to_string()
    }

    #[test]
    fn a_hint_pairs_each_size_with_its_value() {
        let said = hint_for("lasker", "3 4");
        assert!(said.contains("values: G(3) = 4, G(4) = 3") && said.contains("before: 4 XOR 3 = 7"), "{said}");
    }

    #[test]
    fn a_hint_gives_the_move_and_its_arithmetic() {
        let said = hint_for("nim", "3 4 5");
        assert!(said.starts_with("Hint: take 2 from pile 1, leaving 1 4 5."), "{said}");
        assert!(said.contains("3 XOR 4 XOR 5 = 2"), "{said}");
        assert!(said.ends_with("1 XOR 4 XOR 5 = 0  (binary 001 100 101 → 000)"), "{said}");
    }

    #[test]
    fn a_hint_is_honest_where_it_has_no_move() {
        assert!(hint_for("nim", "1 2 3").starts_with("There is no winning move"));
        assert!(Hint::at(None, &Position::new([3])).to_string().contains("does not know"));
    }
}
