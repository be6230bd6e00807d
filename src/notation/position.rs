//! A position as text: `3 4 5`, `5:1` for a pile with a state, or `7x1000` for copies.

use std::fmt;
use std::str::FromStr;

use super::number::{parse_number, refuse_grouped};
use crate::error::{Error, Limit, Result};
use crate::rules::{MOST_SOLVED_PILES, Pile, Position};
use crate::text::quoted;

pub(crate) fn parse_pile(word: &str) -> Result<Pile> {
    let Some((size, state)) = word.split_once(':') else { return parse_number(word, "a pile").map(Pile::new) };
    let size = parse_number(size, "a pile").map_err(|error| error.at(quoted(word)))?;
    let state = parse_number(state, "a pile's state").map_err(|error| error.at(quoted(word)))?;
    // Users' rules may give an empty pile a move by its state, so only a game can say that it means nothing.
    Ok(Pile::with_state(size, state))
}

/// Appends the pile that `word` names, or its copies: `7x1000` is a thousand piles of 7.
pub(crate) fn parse_piles(word: &str, into: &mut Vec<Pile>) -> Result<()> {
    let (pile, copies) = match word.split_once(['x', 'X', '×']) {
        Some((pile, copies)) if !pile.is_empty() && copies.starts_with(|c: char| c.is_ascii_digit()) => {
            parse_pile(pile).and_then(|pile| Ok((pile, parse_number(copies, "a number of copies")?)))
        }
        _ => Ok((parse_pile(word)?, 1)),
    }
    .map_err(|error| error.at(quoted(word)))?;
    if copies > MOST_SOLVED_PILES.saturating_sub(into.len()) as u64 {
        return Err(Error::past(Limit::Piles, MOST_SOLVED_PILES, "a position has at most {} piles"));
    }
    into.extend(std::iter::repeat_n(pile, copies as usize));
    Ok(())
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split_whitespace().try_for_each(|word| refuse_grouped(word, false))?;
        let mut words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let mut position = Self::default();
        words.try_for_each(|word| parse_piles(word, position.piles_mut()))?;
        if position.piles().is_empty() {
            return Err(Error::input(format!("{} has no piles; write their sizes, such as `3,4,5`", quoted(text))));
        }
        position.check_size()?;
        Ok(position)
    }
}

impl fmt::Display for Pile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.state == 0 || self.size == 0 {
            write!(f, "{}", self.size)
        } else {
            write!(f, "{}:{}", self.size, self.state)
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        self.piles()
            .iter()
            .try_for_each(|pile| f.write_str(std::mem::replace(&mut gap, " ")).and_then(|()| pile.fmt(f)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_written_with_single_spaces_and_no_needless_state() {
        assert_eq!(" 3, 4:0,5:1  0:1".parse::<Position>().unwrap().to_string(), "3 4 5:1 0");
    }

    #[test]
    fn copies_are_spelled_out() {
        assert_eq!("7x3 0x2,5:1×2 1e1X1 4x0".parse::<Position>().unwrap().to_string(), "7 7 7 0 0 5:1 5:1 10");
    }

    #[test]
    fn limits_are_named() {
        let refusal = |text: &str| text.parse::<Position>().unwrap_err().to_string();
        assert!(refusal("1000000000000000001").contains("10^18"));
        assert!(refusal("3 1x1000000").contains("1,000,000 piles") && refusal("1x10^18").contains("1,000,000 piles"));
        assert!(refusal("7x2.5").contains("`7x2.5`") && refusal("7x").contains("`7x`"));
        assert!(refusal("3 1,000,000").contains("write `1000000` or"));
        assert!(refusal(", ,").contains("no piles"));
    }
}
