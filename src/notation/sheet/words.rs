//! Words as the reader compares them, and the few lists that several of its parts need.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Nouns whose number is a label and no pile: `Round 2`.
pub(super) const NUMBERED: &str = "game match round question q exercise ex problem task puzzle case example item no nr \
    number id group team pair pod table class section room week day lesson lab session year grade period page part \
    sheet set level chapter unit homework hw assignment version player position line spiel runde aufgabe partie trial test nummer frage exercice numero";
pub(super) const TURNS: &str = "move ply turn step zug coup jugada";
pub(super) const PILES: &str = "pile heap stack haufen stapel tas monton";
pub(super) const COUNTERS: &str =
    "counter counters stone stones coin coins matches stick sticks token tokens chip chips objects";
pub(super) const STARTS: &str =
    "start starts started starting begin begins began beginning initial initially opening setup anfang debut inicio";
pub(super) const VERBS: &str =
    "take takes took remove removes removed split splits pass passes passed move moves moved replace replaces";

pub(super) const NUMBER_WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

/// Whether `word` is one of the words of `list`.
pub(super) fn is_in(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// Lower case without accents, so that `Misère` and `misere` are one word.
pub(crate) fn folded(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.nfkd().filter(|&c| !is_combining_mark(c)).collect::<String>().to_lowercase().replace('’', "'"),
    }
}

/// A word without the punctuation around it, folded.
pub(super) fn bare(word: &str) -> String {
    folded(word).trim_matches(|c: char| !c.is_alphanumeric()).into()
}

/// The words between spaces and commas, each with where it begins.
pub(super) fn placed(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|')).filter(|word| !word.is_empty());
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// The same words without their places.
pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    placed(text).map(|(_, word)| word)
}

/// Whether any word of `text`, once it is [`bare`], is in `list`.
pub(super) fn has_word(text: &str, list: &str) -> bool {
    words_of(text).any(|word| is_in(&bare(word), list))
}

/// Whether the first word is.
pub(super) fn opens_with(text: &str, list: &str) -> bool {
    words_of(text).next().is_some_and(|word| has_word(word, list))
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn is_whole(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` without the separators and quotes that a spreadsheet leaves around it.
pub(super) fn unpadded(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|'))
}

/// `2026-03-04`, `4/3/2026` or `04.03.26`, but not `3-4-5`.
pub(super) fn is_date(word: &str) -> bool {
    let parts: Vec<&str> = word.split(['-', '/', '.']).take(4).collect();
    let is_small = |part: &&str| part.len() <= 2 && part.parse().is_ok_and(|number: u8| (1..=31).contains(&number));
    let is_padded = |part: &&str| part.len() == 2 && part.starts_with('0');
    match parts.iter().filter(|part| is_small(part)).count() {
        _ if parts.len() != 3 => false,
        2 => is_year(parts[0]) || is_year(parts[2]),
        3 => parts.iter().any(is_padded),
        _ => false,
    }
}

pub(super) fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u16| (1900..2100).contains(&year))
}

pub(super) fn is_month(word: &str) -> bool {
    let months = "january february march april may june july august september october november december";
    word.len() >= 3 && months.split(' ').any(|month| month.starts_with(word))
}
