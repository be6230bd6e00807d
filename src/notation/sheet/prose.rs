//! What a line in words says about a game: its rules, its players, its start or its result.

use super::lines::cut;
use super::piles::{self, is_joined, is_numeric};
use super::rules_named::{Mention, named};
use super::words::{
    self, COUNTERS, NUMBER_WORDS, NUMBERED, STARTS, TURNS, bare, folded, has_word, is_in, is_whole, opens_with, placed,
    unpadded, words_of,
};
use crate::error::{Error, Result};
use crate::rules::{Convention, Game, Position};
use crate::text::quoted;

const WINS: &str =
    "wins won win winner victory beat beats defeats defeated gewinnt sieger gewinner gagne gagnant gana ganador";
const LOSES: &str = "loses lost lose loss loser verliert verlierer perd perdant pierde perdedor";
const RESIGNS: &str = "resigns resigned forfeits forfeited concedes conceded";
const VERSUS: [&str; 6] = [" vs. ", " vs ", " v ", " v. ", " versus ", " against "];
/// Words that may stand around a game's name in a title.
const AROUND_RULES: &str = "a the our my this that we i it is was are of in with under played playing game games version \
    variant rules rule convention mode time today positions first second third last final one nim";
const FAMILIES: &str = "lasker kayles wythoff zero-move fibonacci staircase dawson officers moore subtract allbut";
const MOVE_RULES: &str =
    "take takes remove split splits splitting pass passes passing allowed max maximum subtraction octal";
/// Keys of lines that are no part of a game, whatever follows.
const ASIDES: &str =
    "date time note notes comment comments remark title class group room course teacher source place unfinished";

/// What one line says.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    pub(crate) line: usize,
    /// The line, quoted.
    pub(crate) text: String,
    pub(crate) said: Said,
    /// False for a comment or a note, which is used only as far as it is clear.
    pub(crate) is_firm: bool,
}

impl Statement {
    pub(super) fn is_outcome(&self) -> bool {
        matches!(self.said, Said::Outcome(..))
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Said {
    Rules(Option<Game>, Option<Convention>),
    Mention(Mention),
    /// One of the two players, by their place in the list.
    Player(usize, String),
    /// Who moves first, or second.
    Seat(usize, String),
    /// Who it happened to, in the writer's words.
    Outcome(String, Outcome),
    /// Pairs of numbers below are a pile and a count.
    MovesFollow,
}

#[derive(Debug, Clone)]
pub(crate) enum Outcome {
    Wins,
    Loses,
    /// With its cause.
    Forfeits(String),
    WinsByForfeit,
}

/// All that a line says.
#[derive(Debug, Default)]
pub(super) struct Prose {
    pub(super) said: Vec<Said>,
    /// Whether every word was understood.
    pub(super) is_whole: bool,
}

/// Reads a line such as `game: lasker`, `players: Ann, Bob` or `Winner: Bob`. None for any other.
pub(super) fn keyed(text: &str, known: Option<&Game>) -> Result<Option<Vec<Said>>> {
    let text = text.trim_start_matches(['*', '-', ' ', '\t', ',', ';']);
    let mark = text.find([':', '=', ',', ';', '\t']).unwrap_or(text.len());
    let (key, value) = (bare(&text[..mark]), text.get(mark + 1..).unwrap_or_default().trim_start_matches('*'));
    // A header may begin with the same words, so without a colon the value has to make sense.
    let (is_declared, listed, value) = (text[mark..].starts_with([':', '=']), value, unpadded(value));
    // `First: take 2 from pile 1` is a move by a player of that name.
    let is_play = is_numeric(value)
        || placed(value).filter(|word| is_whole(word.1)).count() > 1
        || words::has_digit(value) && opens_with(value, words::VERBS);
    let is_name = !is_play && value.contains(char::is_alphabetic) && (is_declared || !value.contains([',', ';', '\t']));
    let said = match key.as_str() {
        "moves" | "move" if value.is_empty() => vec![Said::MovesFollow],
        "game" | "variant" | "rules" | "rule" | "convention" | "spiel" if !is_whole(value) => {
            match (named(value, known), scan(value, known)) {
                (Ok((game, convention)), _) => vec![Said::Rules(game, convention)],
                (_, prose) if prose.is_whole && !prose.said.is_empty() => prose.said,
                (Err(error), _) if is_declared => return Err(error),
                _ => return Ok(None),
            }
        }
        "misere" | "misere play" if yes_or_no(value).is_some() => vec![Said::Rules(None, yes_or_no(value))],
        "players" | "names" | "spieler" | "joueurs" | "jugadores" => match players(listed, text.contains('\t')) {
            Some(said) => said,
            None if is_declared => {
                return Err(Error::input(format!("{} is not two names; write `players: Ann, Bob`", quoted(value))));
            }
            None => return Ok(None),
        },
        "player 1" | "player 2" if is_name && value != "pass" => {
            vec![Said::Player(usize::from(key.ends_with('2')), value.into())]
        }
        "first" | "first player" | "first move" | "starts" | "starter" | "starting player" | "who starts" | "start"
            if is_name && !value.contains(|c: char| c.is_ascii_digit() && key == "start") =>
        {
            vec![Said::Seat(0, value.into())]
        }
        "second" | "second player" if is_name => vec![Said::Seat(1, value.into())],
        "result" | "outcome" | "score" | "ergebnis" if is_declared || is_name => match outcome(value) {
            None if is_in(&bare(value), "unfinished none") || value.is_empty() => Vec::new(),
            said => vec![said.unwrap_or_else(|| Said::Outcome(value.into(), Outcome::Wins))],
        },
        "winner" | "won by" | "loser" if is_declared && (!is_play || is_whole(value)) || is_name => {
            let outcome = if key == "loser" { Outcome::Loses } else { Outcome::Wins };
            (!bare(value).is_empty()).then(|| Said::Outcome(value.into(), outcome)).into_iter().collect()
        }
        // The caption of an export: `Moves: Nim, normal play. Ann wins by making the last move.`
        "moves" if is_declared && (value.contains(" play.") || value.ends_with(" play")) => {
            let value = cut(&format!("|{value}"), '|').join("|");
            let (rules, ending) = value.split_once(" play. ").unwrap_or((&value, ""));
            let (game, convention) = named(rules, known)?;
            [Said::Rules(game, convention)].into_iter().chain(outcome(ending)).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some(said))
}

/// Whether a line such as `Date: 3 March` says by its first word that it is no part of the game.
pub(super) fn is_aside(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| is_in(&bare(key), ASIDES))
        || ["game over", "the end", "end"].contains(&bare(text).as_str())
}

pub(super) fn yes_or_no(value: &str) -> Option<Convention> {
    match bare(value) {
        word if is_in(&word, "yes y true 1 x on ja oui si misere") => Some(Convention::Misere),
        word if is_in(&word, "no n false 0 off nein non normal") => Some(Convention::Normal),
        _ => None,
    }
}

/// `Game 2` as its label, and the rest of the line.
pub(super) fn heading(text: &str) -> Option<(&str, &str)> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ':' | ',' | ';' | '#' | '*' | '=' | '-');
    let (noun, rest) = text.trim_start_matches(is_gap).split_once(is_gap)?;
    let rest = rest.trim_start_matches(is_gap);
    let (label, rest) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len()));
    let is_code = rest
        .strip_prefix('.')
        .is_some_and(|digits| digits.starts_with(char::is_alphanumeric) || digits.starts_with('['));
    let is_label = is_whole(label) && !is_code || label.len() == 1 && unpadded(rest).is_empty();
    (is_in(&folded(noun), "game match spiel partie") && is_label)
        .then(|| (label, rest.trim_start_matches(|c| is_gap(c) || c == '.')))
}

fn players(value: &str, in_cells: bool) -> Option<Vec<Said>> {
    // In `Ann, Bob (Bob starts)` the bracket is no part of a name.
    let aside = unpadded(value).strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).or(value.rsplit_once(';'));
    let opening = aside.and_then(|(names, aside)| Some((names, opener(aside)?)));
    let value = opening.as_ref().map_or(value, |opening| opening.0);
    let value = value.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let parts_names = |&mark: &char| cut(value, mark).iter().filter(|cell| cell.matches('"').count() != 1).count() > 1;
    let mark = in_cells.then_some('\t').into_iter().chain([';', ',', '|']).find(parts_names);
    let cells = cut(value, mark.unwrap_or(','));
    let by = |words: &[&str]| words.iter().find_map(|word| value.split_once(word)).map(<[&str; 2]>::from);
    let names = match &cells[..] {
        [first, second] if value.contains(['"', '\t']) => [&**first, &**second],
        cells => by(&VERSUS).or_else(|| match cells {
            [first, second] => Some([&**first, &**second]),
            [_] => by(&[" and ", " & ", " - ", "/"]),
            _ => None,
        })?,
    };
    let mut said = Vec::new();
    for (place, name) in names.into_iter().map(str::trim).enumerate() {
        let (plain, note) = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).unwrap_or((name, ""));
        let has = |list: &str| has_word(note, list);
        let seat = [has("first 1st starts started begins began"), has("second 2nd")].iter().position(|&says| says);
        let name = Some(if seat.is_some() || has("winner wins won") { plain.trim() } else { name })
            .filter(|name| !name.is_empty())?;
        said.push(Said::Player(place, name.into()));
        said.extend(seat.map(|seat| Said::Seat(seat, name.into())));
        said.extend(has("winner wins won").then(|| Said::Outcome(name.into(), Outcome::Wins)));
    }
    said.extend(opening.map(|opening| opening.1));
    Some(said)
}

/// Reads a title or a sentence.
pub(super) fn scan(text: &str, known: Option<&Game>) -> Prose {
    let text = unpadded(text);
    if let Some((game, convention)) = exact_rules(text, known) {
        return Prose { said: vec![Said::Rules(game, convention)], is_whole: true };
    }
    let mut prose = Prose { said: Vec::new(), is_whole: true };
    let convention = convention_in_words(text);
    prose.said.extend(convention.map(|convention| Said::Rules(None, Some(convention))));
    let is_general = |part: &str| convention.is_some() && convention_in_words(part).is_some();
    prose.said.extend(outcome(text).filter(|_| convention.is_none() || text.contains(" and ")));
    let is_hedged = has_word(text, "not no non never unlike instead or than if next without") || text.contains('?');
    let text = text.replace(": ", "\t").replace(" - ", "\t").replace(". ", "\t");
    let parts = text.split([',', ';', '\t', '(', ')', '[', ']', '–', '—', '|']).map(str::trim);
    for part in parts.filter(|part| !part.is_empty()) {
        match (exact_rules(part, known).filter(|_| !is_hedged), opener(part)) {
            (Some((game, convention)), _) => prose.said.push(Said::Rules(game, convention)),
            (_, Some(seat)) => prose.said.push(seat),
            _ if let Some(players) = pairing(part) => prose.said.extend(players),
            _ if is_general(part) || outcome(part).is_some() && placed(part).count() <= 4 && !is_hedged => {}
            _ => {
                prose.is_whole &= is_in(&bare(part), "nim start");
                prose.said.extend(mentions(part).into_iter().map(Said::Mention));
            }
        }
    }
    prose
}

/// A game's name with nothing but small words around it. `Nim` alone names none, as all these games are a Nim.
fn exact_rules(text: &str, known: Option<&Game>) -> Option<(Option<Game>, Option<Convention>)> {
    let text = text.trim_matches(|c: char| matches!(c, '*' | '#' | '!' | '.' | '=' | ':' | '_') || c.is_whitespace());
    let is_vague = |mention: &Mention| matches!(mention, Mention::Moves | Mention::Ending);
    if text.len() > 200 || mentions(text).iter().all(is_vague) && !text.contains(" game ") {
        return None;
    }
    let lower = folded(text).replace("-nim", " nim").replace("nim-", "nim ");
    let words = lower.split_whitespace().filter(|word| !is_in(word, AROUND_RULES) && !is_whole(word));
    let (game, convention) = named(text, known).or_else(|_| named(&words.collect::<Vec<_>>().join(" "), known)).ok()?;
    let game = game.filter(|game| game.name() != "nim");
    (game.is_some() || convention.is_some()).then_some((game, convention))
}

/// Whether a label such as `Misère:` or `Nim:` is a game's and no player's.
pub(super) fn names_rules(label: &str) -> bool {
    has_word(label, "nim") || mentions(label).iter().any(|mention| !matches!(mention, Mention::Moves))
}

/// `Ann vs Bob`.
fn pairing(text: &str) -> Option<[Said; 2]> {
    let (first, second) = VERSUS.iter().find_map(|word| text.split_once(word))?;
    let is_name = |name: &str| {
        placed(name).count() <= 3
            && words_of(name).all(|word| word.starts_with(char::is_uppercase))
            && !names_rules(name)
    };
    (is_name(first) && is_name(second))
        .then(|| [Said::Player(0, first.trim().into()), Said::Player(1, second.trim().into())])
}

fn mentions(text: &str) -> Vec<Mention> {
    let lower = folded(text).replace("zero move", "zero-move").replace("nim-", "nim ");
    let mention = |word: &str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_misere = ["miser", "mizer", "misa", "mis\u{fffd}", "mis?"].iter().any(|start| {
            word.trim_start_matches("non-").starts_with(start) && word.contains('r') && !word.contains("rab")
        });
        let is_code = word.strip_prefix("0.").is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()));
        match FAMILIES.split(' ').find(|family| word.starts_with(family)) {
            _ if is_misere || is_in(word, "reverse reversed anti-nim") => Some(Mention::Convention(Convention::Misere)),
            _ if word == "normal" => Some(Mention::Convention(Convention::Normal)),
            _ if is_in(word, MOVE_RULES) || is_code => Some(Mention::Moves),
            _ if word.starts_with("grundy") && lower.contains("game") => Some(Mention::Family("grundy".into())),
            family => family.map(|family| Mention::Family(family.into())),
        }
    };
    let words: Vec<&str> = lower.split([' ', '\t', '_', '/']).collect();
    let is_last_counter =
        |pair: &[&str]| pair[0] == "last" && (is_in(&bare(pair[1]), COUNTERS) || is_in(&bare(pair[1]), "one match"));
    let ending = words.windows(2).any(is_last_counter).then_some(Mention::Ending);
    words.into_iter().filter_map(mention).chain(ending).collect()
}

/// `Last counter loses`, or `whoever cannot move loses`.
fn convention_in_words(text: &str) -> Option<Convention> {
    let words: Vec<String> = words_of(text).map(bare).collect();
    let is_stuck = |word: &String| is_in(word, "cannot can't unable");
    let subject = words.iter().position(|word| word == "last" || is_stuck(word))?;
    let is_about_play = words.get(subject + 1).is_some_and(|word| !is_in(word, "game week time year round match"));
    let verdict =
        words[subject..].iter().find(|word| is_in(word, WINS) || is_in(word, LOSES)).filter(|_| is_about_play)?;
    // In `Bob took the last counter, so Ann wins` the verdict is on a player.
    let raw: Vec<&str> = words_of(text).collect();
    let is_personal = raw[subject].starts_with(char::is_lowercase)
        && raw[subject + 1..].iter().any(|word| word.starts_with(char::is_uppercase));
    let is_denied = is_personal || words.iter().any(|word| is_in(word, "not don't doesn't never avoid"));
    let last_move_wins = is_in(verdict, WINS) != is_stuck(&words[subject]);
    (!is_denied).then_some(if last_move_wins { Convention::Normal } else { Convention::Misere })
}

/// `Bob starts`, `Bob went first` or `Bob second`.
fn opener(text: &str) -> Option<Said> {
    let words: Vec<(usize, String)> = placed(text).map(|(at, word)| (at, bare(word))).collect();
    let is_verb = |word: &str| is_in(word, "goes went moves moved plays played is was to");
    let says_when = |word: &str| is_in(word, "starts started begins began opens opened start first second");
    let end = words.iter().position(|word| is_verb(&word.1) || says_when(&word.1))?;
    let rest = words[end..].iter().map(|word| word.1.as_str());
    let when = match rest.filter(|word| !is_verb(word) && !is_in(word, "the game")).collect::<Vec<_>>()[..] {
        [] if text.contains(" to ") => "first",
        ["move" | "play"] => "first",
        [word] if says_when(word) => word,
        _ => return None,
    };
    let name = text[..words[end].0].trim();
    let is_name =
        (1..=3).contains(&end) && !is_in(&words[0].1, "our my the a we i it game who play") && !name.contains(':');
    (is_name && !text.ends_with("game")).then(|| Said::Seat(usize::from(when == "second"), name.into()))
}

/// `Ann wins`, `won by Ann` or `Bob resigned`.
fn outcome(text: &str) -> Option<Said> {
    let words: Vec<(usize, &str)> = placed(text).collect();
    let is_key = |word: &str| [WINS, LOSES, RESIGNS, "draw drawn tie tied"].iter().any(|list| is_in(&bare(word), list));
    // In `Ji Won wins` the word in small letters is the verb.
    let in_small_letters = words.iter().position(|word| is_key(word.1) && word.1.starts_with(char::is_lowercase));
    let key = in_small_letters.or(words.iter().position(|word| is_key(word.1)))?;
    let ((at, word), verb) = (words[key], bare(words[key].1));
    let is_small = |word: &&str| is_in(&bare(word), "the is was has and by for to so game a") || bare(word).is_empty();
    let subject = |part: &str| {
        part.split_whitespace().filter(|word| !is_small(word) || *word == "A").collect::<Vec<_>>().join(" ")
    };
    let (before, after) = (subject(text[..at].rsplit(" so ").next().unwrap_or_default()), &text[at + word.len()..]);
    let who = if before.is_empty() { subject(after) } else { before };
    if let Some((loser, cause)) = after.split_once(" forfeits: ") {
        return Some(Said::Outcome(loser.trim_start_matches(", as ").trim().into(), Outcome::Forfeits(cause.into())));
    }
    let outcome = match verb.as_str() {
        verb if is_in(verb, RESIGNS) => Outcome::Forfeits("resigned".into()),
        verb if is_in(verb, LOSES) => Outcome::Loses,
        _ if after.contains("forfeit") || after.contains("resign") => Outcome::WinsByForfeit,
        _ => Outcome::Wins,
    };
    let who = if is_in(&verb, "draw drawn tie tied") { "nobody" } else { who.trim_end_matches(['.', '!', ':', ',']) };
    Some(Said::Outcome(who.into(), outcome))
}

/// The numbers in a title that may be piles: those that are no date and that count or label nothing.
pub(super) struct Numbers {
    pub(super) position: Position,
    /// Whether the title calls them the start: `We began with 3, 4 and 5`.
    pub(super) is_start: bool,
}

impl Numbers {
    pub(super) fn are_several(&self) -> bool {
        self.position.piles().len() > 1
    }
}

pub(super) fn numbers(text: &str) -> Option<Numbers> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '=');
    let raw: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty() && !piles::is_filler(word)).collect();
    if named(text, None).is_ok() {
        return None;
    }
    // `two`, `A2` and `A:2` may each be a pile.
    let in_digits = |word: String| {
        let spelled = NUMBER_WORDS.split(' ').position(|known| known == word).map(|number| number.to_string());
        let labelled = word.strip_prefix(char::is_alphabetic).map(|rest| rest.trim_start_matches(':'));
        spelled.unwrap_or_else(|| labelled.filter(|rest| is_whole(rest)).unwrap_or(&word).into())
    };
    let words: Vec<String> = raw.iter().map(|word| in_digits(bare(word))).collect();
    let word = |index: usize| words.get(index).map_or("", String::as_str);
    let is_pile = |&index: &usize| {
        let (this, last, next) = (word(index), word(index.wrapping_sub(1)), word(index + 1));
        let is_label =
            (is_in(last, NUMBERED) || is_in(last, TURNS) || last == "of" && is_whole(word(index.wrapping_sub(2))))
                && !is_whole(next)
                && !is_joined(this);
        let is_dated = words::is_year(this) && !is_whole(next)
            || words::is_month(next)
            || words::is_month(last) && !is_whole(word(index + 2))
            || this.split(['-', '/']).next().is_some_and(words::is_year) && this.len() > 4;
        let counts = is_in(next, "players piles heaps rows games moves positions problems questions rounds");
        let is_number = is_whole(this)
            || is_joined(this)
            || this.split_once(':').is_some_and(|(size, state)| is_whole(size) && state.len() == 1);
        is_number && !raw[index].starts_with('#') && !is_label && !is_dated && !counts
    };
    let places: Vec<usize> = (0..words.len()).filter(is_pile).collect();
    let cells: Vec<&str> = places.iter().map(|&index| word(index)).filter(|word| is_numeric(word)).collect();
    let position = piles::in_cells(&cells).ok()?.position?;
    // Nor is `Maths 101` a pile.
    let is_course = |only: usize| {
        let lists = [STARTS, words::PILES, "nim piles misere total size count"];
        matches!(raw[..], [.., name, number] if name.starts_with(char::is_uppercase) && is_whole(number))
            && only + 1 == raw.len()
            && !lists.iter().any(|list| is_in(word(only - 1), list))
    };
    if matches!(places[..], [only] if !is_numeric(raw[only]) && word(only.wrapping_sub(1)) != "of" || is_course(only)) {
        return None;
    }
    let is_run = places.last()? - places[0] + 1 == places.len();
    let has = |list: &str| words.iter().any(|word| is_in(word, list));
    let names_them =
        position.piles().len() > 1 && (has("nim piles heaps rows") || !mentions(text).is_empty()) && !has(MOVE_RULES);
    Some(Numbers { is_start: is_run && (has(STARTS) || names_them), position })
}
