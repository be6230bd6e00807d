//! The names of games.

use std::str::FromStr;

use super::{parse_number, parse_range};
use crate::error::{Error, Limit, Result};
use crate::rules::{
    Code, Convention, EndlessSet, Fibonacci, Game, Lasker, MOST_PILES, Moore, Nim, Staircase, SubtractionSet,
    UnequalSplits, Wythoff, ZeroMove,
};
use crate::text::{closest, listed, quoted};

const LONGEST_CODE: usize = 1_000;
const LARGEST_AMOUNT: u64 = 1_000_000;

type Named = (&'static str, fn() -> Game);

const NAMED: [Named; 12] = [
    ("nim", || Game::of(Nim)),
    ("misere", || Game::of(Nim).with_convention(Convention::Misere)),
    ("lasker", || Game::of(Lasker)),
    ("zero-move", || Game::of(ZeroMove)),
    ("kayles", || Game::of(Code::new(&[0, 7, 7], &[])).known_as("kayles", "Kayles")),
    ("dawson-chess", || Game::of(Code::new(&[0, 1, 3, 7], &[])).known_as("dawson-chess", "Dawson's Chess")),
    ("dawson-kayles", || Game::of(Code::new(&[0, 0, 7], &[])).known_as("dawson-kayles", "Dawson's Kayles")),
    ("officers", || Game::of(Code::new(&[0, 6], &[])).known_as("officers", "Officers")),
    ("grundy", || Game::of(UnequalSplits)),
    ("fibonacci", || Game::of(Fibonacci)),
    ("wythoff", || Game::of(Wythoff)),
    ("staircase", || Game::of(Staircase)),
];

/// One member of each family that takes a parameter.
const EXAMPLES: [&str; 7] =
    ["0.123", "0.3F", "0.1[37]", "subtract:1,3,4", "allbut:2,3,7", "subtract:squares", "moore:2"];

impl Game {
    /// Every named game and an example of every family, each with the name that selects it.
    pub fn listed() -> Vec<(&'static str, Self)> {
        let examples = EXAMPLES.iter().map(|&name| (name, name.parse().expect("the examples are valid")));
        NAMED.iter().map(|&(name, make)| (name, make())).chain(examples).collect()
    }
}

/// The listed games and some corner cases, in normal play.
#[cfg(test)]
pub(crate) fn sample_games() -> Vec<Game> {
    let endless = EndlessSet::ALL.map(|set| format!("subtract:{}", set.name()));
    let corners = ["C.[1]", "8.0A", "moore:3"].map(String::from).into_iter().chain(endless);
    let listed = Game::listed().into_iter().map(|entry| entry.1).filter(|game| !game.is_misere());
    listed.chain(corners.map(|name| name.parse().unwrap())).collect()
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A plus sign also comes in numbers, such as `1e+05`.
        if text.contains(" + ") {
            return Self::sum(text.split(" + ").map(str::parse).collect::<Result<Vec<Self>>>()?);
        }
        let name = text.trim().to_lowercase().replace('è', "e").replace("e\u{300}", "e");
        if let Some((_, make)) = NAMED.iter().find(|entry| entry.0 == name) {
            return Ok(make());
        }
        let game = match name.split_once(':') {
            Some(("subtract", list)) => match EndlessSet::ALL.into_iter().find(|set| set.name() == list.trim()) {
                Some(set) => Ok(Self::of(SubtractionSet::Endless(set))),
                None if list.starts_with(char::is_alphabetic) => Err(unknown_set(list)),
                None => parse_amounts(list).map(|amounts| Self::of(SubtractionSet::Finite(amounts.into()))),
            },
            Some(("allbut", list)) => parse_amounts(list).map(|barred| Self::of(SubtractionSet::AllBut(barred.into()))),
            Some(("moore", most)) => parse_moore(most),
            None if name.contains('.') => parse_code(&name).map(Self::of),
            _ => return Err(unknown_game(text, &name)),
        };
        game.map_err(|error| error.at(format!("game {}", quoted(text))))
    }
}

fn unknown_game(text: &str, name: &str) -> Error {
    let names = NAMED.iter().map(|entry| entry.0).chain(EXAMPLES.into_iter().filter(|example| example.contains(':')));
    let as_code = format!("0.{}", name.strip_prefix("0,").unwrap_or(name));
    let guess = match closest(name, names) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None if parse_code(&as_code).is_ok() => format!("did you mean {}?", quoted(&as_code)),
        None => "names are such as `nim`, `lasker`, `0.77` or `subtract:1,3,4`".into(),
    };
    Error::input(format!("there is no game {}; {guess}", quoted(text)))
}

fn unknown_set(name: &str) -> Error {
    let names = EndlessSet::ALL.map(EndlessSet::name);
    let advice = match closest(name, names) {
        Some(meant) => format!("did you mean `subtract:{meant}`?"),
        None => format!("use numbers, or {}", listed(names, "or")),
    };
    Error::input(format!("there is no set {}; {advice}", quoted(name)))
}

fn parse_moore(most: &str) -> Result<Game> {
    match parse_number(most, "a number of piles")? {
        0 => Err(Error::input("a move must take from at least 1 pile")),
        most if most > MOST_PILES as u64 => Err(Error::past(Limit::Piles, MOST_PILES, "K is at most {}")),
        most => Ok(Game::of(Moore { most_piles: most as usize })),
    }
}

fn parse_amounts(list: &str) -> Result<Vec<u64>> {
    let items = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty());
    let mut ranges = items.map(|item| parse_range(item, "an amount")).collect::<Result<Vec<_>>>()?;
    ranges.sort_by_key(|range| *range.start());
    let mut amounts: Vec<u64> = Vec::new();
    for range in ranges {
        if *range.start() == 0 {
            return Err(Error::input("taking 0 would let play go on for ever; amounts begin at 1"));
        }
        if *range.end() > LARGEST_AMOUNT {
            return Err(Error::past(Limit::Rules, LARGEST_AMOUNT, "an amount is at most {}"));
        }
        let unseen = amounts.last().map_or(0, |last| last + 1);
        amounts.extend(unseen.max(*range.start())..=*range.end());
    }
    if amounts.is_empty() {
        Err(Error::input("list the amounts after the colon, such as `1,3,4`"))
    } else {
        Ok(amounts)
    }
}

fn parse_code(name: &str) -> Result<Code> {
    let malformed = || Error::input("a code is one digit, a point and more digits, such as `0.77`, `0.3F` or `4.[3]`");
    let digits = |text: &str| -> Result<Vec<u8>> {
        text.chars().map(|c| c.to_digit(16).map(|digit| digit as u8).ok_or_else(malformed)).collect()
    };
    let (before, after) = name.split_once('.').ok_or_else(malformed)?;
    let (fixed, cycle) = match after.split_once('[') {
        Some((fixed, rest)) => (fixed, rest.strip_suffix(']').filter(|cycle| !cycle.is_empty()).ok_or_else(malformed)?),
        None => (after, ""),
    };
    if before.len() > 1 || (after.is_empty() && before != "4") {
        return Err(malformed());
    }
    if fixed.len() + cycle.len() > LONGEST_CODE {
        return Err(Error::past(Limit::Rules, LONGEST_CODE, "a code has at most {} digits"));
    }
    let first = digits(before)?.first().copied().unwrap_or(0);
    if first & 3 != 0 {
        return Err(Error::input(
            "the digit before the point allows a move that changes nothing, so play could go on for ever; use 0, 4, 8 or C there",
        ));
    }
    Ok(Code::new(&[vec![first], digits(fixed)?].concat(), &digits(cycle)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_parses_back_to_its_game() {
        for game in sample_games() {
            assert_eq!(game.name().parse::<Game>().unwrap().to_string(), game.to_string());
        }
    }

    #[test]
    fn spellings_are_made_canonical() {
        for (typed, name) in
            [(".770", "0.77"), ("0.3f", "0.3F"), (" KAYLES ", "kayles"), ("subtract:4, 1-3,2,9", "subtract:1-4,9")]
        {
            assert_eq!(typed.parse::<Game>().unwrap().name(), name);
        }
        assert!("Misère".parse::<Game>().unwrap().is_misere());
    }

    #[test]
    fn refusals_quote_the_name_and_say_what_would_work() {
        for (typed, advice) in [
            ("laskr", "`lasker`"),
            ("77", "`0.77`"),
            ("moore", "`moore:2`"),
            ("3.7", "for ever"),
            ("0.7[", "4.[3]"),
            ("0.7G", "0.3F"),
            ("subtract:0,2", "begin at 1"),
            ("subtract:sqares", "`subtract:squares`"),
            ("subtract:1-99999999999", "1,000,000"),
            ("allbut:", "1,3,4"),
            ("moore:0", "at least 1"),
        ] {
            let said = typed.parse::<Game>().unwrap_err().to_string();
            assert!(said.contains(typed) && said.contains(advice), "{said}");
        }
    }
}
