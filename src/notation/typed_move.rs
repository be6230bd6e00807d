//! A move as a person types it. Whatever [`Move::in_words`] prints is read back.

use super::{PileOrder, parse_number, parse_pile};
use crate::error::{Error, Result};
use crate::rules::{Game, Leaves, Move, MoveKind, Pile, Position, Staircase};
use crate::text::{closest, counted, quoted};

const FILLERS: &str = "and the of on it then away pile piles heap heaps row rows stack step + counter counters stone stones \
    coin coins match matches stick sticks token tokens";
const NUMBERS: [[&str; 3]; 6] = [
    ["1", "one", "first"],
    ["2", "two", "second"],
    ["3", "three", "third"],
    ["4", "four", "fourth"],
    ["5", "five", "fifth"],
    ["6", "six", "sixth"],
];
const VERBS: [&str; 5] = ["take", "split", "pass", "move", "to"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    /// Anything that is no word, so that `-1` and `2.5` are refused as numbers.
    Number(&'a str),
}
use Token::{Number, Word};

/// The legal move that `text` means. An error says what is wrong, and recalls the rule.
pub fn read_move(game: &Game, position: &Position, text: &str) -> Result<Move> {
    let lower = text.trim().trim_end_matches('.').to_lowercase();
    let with_rule = |error: Error| {
        game.fault().err().unwrap_or_else(|| {
            Error::input(format!("{}. The rule: {}", error.to_string().trim_end_matches('.'), game.rule()))
        })
    };
    if let Some(result) = lower.strip_prefix("to ") {
        let written = result.replace(['(', ')', '[', ']'], " ").parse().map_err(with_rule)?;
        return PileOrder::of(position).read_step(game, position, &written);
    }
    let reader = Reader { game, position };
    let legal = |words: &str| {
        let proposal = reader.proposal(&tokens(words), text)?;
        game.legal_move(position, &proposal).ok_or_else(|| Error::input(reader.objection(&proposal)))
    };
    // `leaving` names the parts of a split, or else the whole position, as a hint does.
    let with_result = || {
        let (words, result) = lower.rsplit_once(" leaving ")?;
        legal(words).ok().filter(|chosen| {
            result.parse().is_ok_and(|result: Position| position.after(chosen).sizes().eq(result.sizes()))
        })
    };
    legal(&lower).or_else(|error| with_result().ok_or_else(|| with_rule(error)))
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let words: Vec<&str> =
        text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()).collect();
    // `remove pile 2` names no amount, which the word `pile` alone tells.
    if let ["remove" | "removes" | "removed" | "take" | "takes" | "took", "pile", number] = words[..] {
        return vec![Word("take"), Number("all"), Word("from"), Number(number)];
    }
    let token = |word| match word {
        "remove" | "removes" | "removed" | "takes" | "took" => Some(Word("take")),
        "splits" => Some(Word("split")),
        "passes" | "passed" => Some(Word("pass")),
        "moves" | "moved" => Some(Word("move")),
        "leaving" | "leave" => Some(Word("into")),
        "each" => Some(Word("both")),
        _ if FILLERS.split(' ').any(|filler| filler == word) => None,
        _ if let Some(number) = NUMBERS.iter().find(|number| number.contains(&word)) => Some(Number(number[0])),
        // A letter names a pile.
        _ if word != "all" && word.len() > 1 && word.starts_with(char::is_alphabetic) => Some(Word(word)),
        _ => Some(Number(word)),
    };
    words.into_iter().filter_map(token).collect()
}

/// The texts of `tokens`, if all are numbers.
fn numbers<'a>(tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
    tokens.iter().map(|token| if let Number(text) = token { Some(*text) } else { None }).collect()
}

struct Reader<'a> {
    game: &'a Game,
    position: &'a Position,
}

impl Reader<'_> {
    /// The move that the words describe, legal or not.
    fn proposal(&self, tokens: &[Token<'_>], text: &str) -> Result<Move> {
        let unread = || not_a_move(tokens, text);
        match *tokens {
            [Word("pass")] => self.passing(self.only_pile("pass")?),
            [Word("pass"), Number(pile)] => self.passing(self.pile(pile)?),
            [Word("split"), Number(pile), Word("into"), ref parts @ ..]
            | [Word("split"), Number(pile), ref parts @ ..] => {
                self.splitting(self.pile(pile)?, None, &numbers(parts).ok_or_else(unread)?)
            }
            [Word("take"), Number(count), Word("from"), Number(pile), Word("split"), Word("into"), ref parts @ ..]
            | [Word("take"), Number(count), Word("from"), Number(pile), Word("into"), ref parts @ ..] => {
                self.splitting(self.pile(pile)?, Some(count), &numbers(parts).ok_or_else(unread)?)
            }
            [Word("replace"), Number(_), Number(pile), Word("with"), ref parts @ ..]
            | [Word("replace"), Number(pile), Word("with"), ref parts @ ..] => {
                Ok(Move::replacing(self.position, self.pile(pile)?, &leaves(&numbers(parts).ok_or_else(unread)?)?))
            }
            [Word("move"), Number(count), Word("from"), Number(pile), Word("to"), Number(target)] => {
                let (from, to) = (self.pile(pile)?, self.pile(target)?);
                let count = self.count(from, count)?;
                let mut changes = [(from, Pile::new(self.size(from) - count)), (to, Pile::new(self.size(to) + count))];
                changes.sort_unstable();
                let legal = self.game.legal_move(self.position, &Move::changing(changes)).filter(|_| from != to);
                let (count, from, to) = (counted(count, "counter"), from + 1, to + 1);
                legal.ok_or_else(|| Error::input(format!("{count} cannot go from pile {from} to pile {to}")))
            }
            [Word("change"), ref clauses @ ..] if !clauses.is_empty() => {
                let change = |clause: &[Token<'_>]| match *clause {
                    [Number(pile), Word("to"), Number(size)] => Ok((self.pile(pile)?, parse_pile(size)?)),
                    _ => Err(unread()),
                };
                let mut changes = clauses.chunks(3).map(change).collect::<Result<Vec<_>>>()?;
                changes.sort_unstable();
                refuse_twice(&changes)?;
                Ok(Move::changing(changes))
            }
            [Word("move"), Number(count), Word("from"), Number(pile)]
            | [Word("move"), Number(count), Word("from"), Number(pile), Word("down")]
            | [Word("move"), Number(count), Word("down"), Word("from"), Number(pile)]
            | [Word("from"), Number(pile), Word("take"), Number(count)]
            | [Number(pile), Word("take"), Number(count)] => self.taking(vec![(self.pile(pile)?, count)]),
            [Word("take"), Number(count), Word("from"), Word("both")]
            | [Number(count), Word("from"), Word("both")]
            | [Word("both"), Number(count)] => match self.position.piles().len() {
                2 => self.taking(vec![(0, count), (1, count)]),
                piles => Err(Error::input(format!("`both` needs two piles, not {piles}"))),
            },
            [Word("take"), Number(count)] => self.taking(vec![(self.only_pile(&format!("take {count} from"))?, count)]),
            [Word("take"), ref clauses @ ..] | ref clauses @ [Number(_), Word("from"), ..] => {
                self.taking(self.clauses(clauses).ok_or_else(unread)??)
            }
            _ => {
                let pairs = numbers(tokens).filter(|all| !all.is_empty() && all.len() % 2 == 0).ok_or_else(unread)?;
                self.taking(pairs.chunks(2).map(|pair| Ok((self.pile(pair[0])?, pair[1]))).collect::<Result<_>>()?)
            }
        }
    }

    /// `2 from 1 and 3 from 4`, or `2 from piles 1 and 4`. None where the words are neither.
    fn clauses<'t>(&self, tokens: &[Token<'t>]) -> Option<Result<Vec<(usize, &'t str)>>> {
        let (mut takes, mut count, mut rest) = (Vec::new(), None, tokens);
        loop {
            rest = match *rest {
                [] => return count.map(|_| takes.into_iter().collect()),
                [Word("take"), ref rest @ ..] => rest,
                [Number(amount), Word("from"), Number(_), ..] => {
                    count = Some(amount);
                    &rest[2..]
                }
                [Number(pile), ref rest @ ..] => {
                    let count = count?;
                    takes.push(self.pile(pile).map(|index| (index, count)));
                    rest
                }
                _ => return None,
            };
        }
    }

    /// Whether counters go down to a floor, where other games take them.
    fn moves_down(&self) -> bool {
        self.game.allows(MoveKind::MoveDown)
    }

    fn size(&self, index: usize) -> u64 {
        self.position.piles()[index].size
    }

    fn pile(&self, text: &str) -> Result<usize> {
        let letter = matches!(text.as_bytes(), [b'a'..=b'z']).then(|| u64::from(text.as_bytes()[0] - b'a') + 1);
        match (letter.or(parse_number(text, "a pile's number").ok()), self.position.piles().len()) {
            (Some(number), piles) if (1..=piles as u64).contains(&number) => Ok(number as usize - 1),
            (_, 1) => Err(Error::input(format!("there is no pile {}: the only pile is 1", quoted(text)))),
            (_, piles) => Err(Error::input(format!("there is no pile {}: the piles are 1 to {piles}", quoted(text)))),
        }
    }

    /// The pile that is meant where none is named.
    fn only_pile(&self, wording: &str) -> Result<usize> {
        let mut live =
            (usize::from(self.moves_down())..self.position.piles().len()).filter(|&index| self.size(index) > 0);
        let first = live.next().unwrap_or(0);
        if live.next().is_some() {
            return Err(Error::input(format!("name the pile, as in {}", quoted(&format!("{wording} {}", first + 1)))));
        }
        Ok(first)
    }

    /// How many counters `text` takes from a pile that has them.
    fn count(&self, index: usize, text: &str) -> Result<u64> {
        let size = self.size(index);
        let count = if text == "all" { Some(size) } else { parse_number(text, "a count").ok() };
        match count {
            _ if size == 0 => Err(Error::input(format!("pile {} is empty", index + 1))),
            Some(count) if (1..=size).contains(&count) => Ok(count),
            _ => Err(Error::input(format!(
                "cannot take {} from pile {}, which has {}: use a whole number from 1 to {size}",
                quoted(text),
                index + 1,
                counted(size, "counter")
            ))),
        }
    }

    fn taking(&self, mut takes: Vec<(usize, &str)>) -> Result<Move> {
        takes.sort_unstable();
        refuse_twice(&takes)?;
        match takes[..] {
            [(0, _)] if self.moves_down() => Err(Error::input("counters on the floor stay there")),
            [(at, text)] if self.moves_down() => Ok(Staircase::lowering(self.position, at, self.count(at, text)?)),
            _ => {
                let left = |(index, text)| Ok((index, Pile::new(self.size(index) - self.count(index, text)?)));
                Ok(Move::changing(takes.into_iter().map(left).collect::<Result<Vec<_>>>()?))
            }
        }
    }

    fn passing(&self, index: usize) -> Result<Move> {
        match self.size(index) {
            0 => Err(Error::input(format!("pile {} is empty, so it has no pass", index + 1))),
            size => Ok(Move::setting(index, Pile::new(size))),
        }
    }

    /// Where one part is given, the other is the rest.
    fn splitting(&self, index: usize, taken: Option<&str>, parts: &[&str]) -> Result<Move> {
        let kept = self.size(index) - taken.map_or(Ok(0), |count| self.count(index, count))?;
        let mut parts = leaves(parts)?;
        match parts[..] {
            [] => return Err(Error::input(format!("name the parts, as in `split {} into 1 2`", index + 1))),
            [only] if taken.is_none() || only.size < kept => parts.push(Pile::new(kept.saturating_sub(only.size))),
            _ => {}
        }
        let total = parts.iter().fold(0, |total: u64, part| total.saturating_add(part.size));
        let proposal = Move::replacing(self.position, index, &parts);
        if parts.iter().any(|part| part.size == 0) {
            Err(Error::input(format!("each part needs a counter, and pile {} has {kept} to share", index + 1)))
        } else if total != kept && (taken.is_some() || self.game.legal_move(self.position, &proposal).is_none()) {
            Err(Error::input(format!("the parts add up to {total}, and pile {} has {kept} to share", index + 1)))
        } else {
            Ok(proposal)
        }
    }

    /// Why a move that makes sense is not allowed.
    fn objection(&self, proposal: &Move) -> String {
        if let Some(objection) = self.game.objection(self.position, proposal) {
            return objection;
        }
        let Some((index, parts)) = proposal.as_replacement(self.position) else {
            return match self.game.source() {
                Some(_) => format!("no move leads to {}", self.position.after(proposal).abridged()),
                None => format!("one move cannot take from {} piles", proposal.changes().len()),
            };
        };
        let (number, pile, removed) = (index + 1, self.position.piles()[index], proposal.removed(self.position));
        match (parts.len(), removed) {
            (1, 0) => format!("there is no pass on pile {number}"),
            (0 | 1, 1..) => format!("taking {removed} from a pile of {} is not allowed", pile.size),
            _ => {
                format!("a pile of {} cannot become {}", pile.size, parts.into_iter().collect::<Position>().abridged())
            }
        }
    }
}

/// The changes are sorted by their piles.
fn refuse_twice<T>(changes: &[(usize, T)]) -> Result<()> {
    let twice = changes.windows(2).find(|pair| pair[0].0 == pair[1].0);
    twice.map_or(Ok(()), |pair| Err(Error::input(format!("pile {} is named twice", pair[0].0 + 1))))
}

fn leaves(parts: &[&str]) -> Result<Leaves> {
    parts.iter().map(|part| parse_pile(part)).collect()
}

fn not_a_move(tokens: &[Token<'_>], text: &str) -> Error {
    let advice = match tokens.first() {
        Some(Word(word)) if !VERBS.contains(word) => closest(word, VERBS).map(|verb| format!("begin with `{verb}`")),
        _ => None,
    };
    let advice = advice.unwrap_or_else(|| "type a pile's number and then a count, such as `2 1`".into());
    match text.trim() {
        "" => Error::input(format!("the line is empty: {advice}")),
        text => Error::input(format!("{} is not a move: {advice}", quoted(text))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::notation::sample_games;

    fn result(game: &str, before: &str, typed: &str) -> Result<String> {
        let before: Position = before.parse().unwrap();
        Ok(before.after(&read_move(&game.parse().unwrap(), &before, typed)?).to_string())
    }

    #[test]
    fn every_legal_move_is_read_back_from_its_words_and_from_its_result() {
        let mut rng = Rng::new(9);
        for game in sample_games() {
            let mut position = Position::new([9, 6, 6].into_iter().take(if game.name() == "wythoff" { 2 } else { 3 }));
            while let Some(next) = game.random_move(&position, &mut rng) {
                for legal in game.moves(&position) {
                    for typed in [legal.in_words(&position), format!("to {}", position.after(&legal))] {
                        assert_eq!(read_move(&game, &position, &typed).unwrap(), legal, "{game}: {position}: {typed}");
                    }
                }
                position.apply(&next);
            }
        }
    }

    #[test]
    fn natural_wordings_are_understood() {
        for (game, before, wordings, after) in [
            (
                "nim",
                "3 4",
                "2 4/2,4/Take all from pile 2/remove 4 counters from heap 2/pile 2 take 4/4 from 2/took 4 from pile B./take four from the second pile/take 4 from pile 2, leaving 3 0/to (3)",
                "3 0",
            ),
            ("nim", "0 4", "take 1", "0 3"),
            ("lasker", "5 1", "split 1 into 2 3/split 1 2 3/split pile 1 into 2/split 1 into 2 + 3/to 2 3 1", "2 1 3"),
            ("kayles", "7", "take 2 from 1 leaving 1 and 4/split 1 into 1 4", "1 4"),
            ("zero-move", "0 2", "pass/pass 2/to 0 2", "0 2:1"),
            ("wythoff", "5 7", "both 3/3 from both/take 3 from each pile/1 3 2 3/take 3 from piles 1 and 2", "2 4"),
            ("moore:2", "5 7 1", "3 1 1 2/take 2 from 1, 1 from 3/take 2 from 1 and take 1 from 3", "3 7 0"),
            ("staircase", "0 1 5", "3 2/move 2 from 3/move 2 down from step 3/move 2 from 3 to 2", "0 3 3"),
        ] {
            for typed in wordings.split('/') {
                assert_eq!(result(game, before, typed).unwrap(), after, "{game}: {typed}");
            }
        }
    }

    #[test]
    fn a_refusal_says_why_and_recalls_the_rule() {
        for (game, before, typed, why) in [
            ("nim", "3 4", "-1 2", "no pile `-1`"),
            ("nim", "3 4", "1 2.5", "`2.5`"),
            ("nim", "3 4", "1 0", "from 1 to 3"),
            ("nim", "0 4", "1 1", "pile 1 is empty"),
            ("nim", "3 4", "", "empty"),
            ("nim", "3 4", "tkae 1 from 2", "`take`"),
            ("nim", "3 4", "take 1", "name the pile"),
            ("nim", "3 4", "1 1 2 1", "2 piles"),
            ("nim", "3 4", "pass 1", "no pass"),
            ("nim", "3 4", "to 3 5", "cannot grow"),
            ("lasker", "5", "split 1 into 2 2", "add up to 4"),
            ("lasker", "5", "split 1 into 0 5", "needs a counter"),
            ("grundy", "4", "split 1 into 2 2", "cannot become 2 2"),
            ("zero-move", "2:1", "pass 1", "spent"),
            ("fibonacci", "9:2", "1 3", "at most 2"),
            ("wythoff", "5 7", "1 1 2 2", "differ"),
            ("moore:2", "5 7", "1 1 1 2", "twice"),
            ("staircase", "1 1 1", "1 1", "floor"),
            ("staircase", "1 1 1", "move 1 from 3 to 1", "cannot go"),
        ] {
            let said = result(game, before, typed).unwrap_err().to_string();
            assert!(said.contains(why) && said.ends_with(game.parse::<Game>().unwrap().rule()), "{said}");
        }
    }
}
