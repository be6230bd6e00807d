//! Cuts a line into what it is made of: its number, a name, labels, piles and a remark. No other line is looked at.

use super::Details;
use super::piles::{Gap, is_filler, is_joined, is_numeric, is_wrapping};
use super::words::{
    NUMBERED, PILES, TURNS, VERBS, bare, has_digit, has_word, is_in, is_whole, placed, unpadded, words_of,
};
use crate::error::{Error, Result};
use crate::text::quoted;

pub(super) const ARROWS: [&str; 4] = ["-->", "->", "=>", "→"];
pub(super) const LONGEST_NAME: usize = 4;

pub(super) fn refuse_pile_as_name(name: &str) -> Result<()> {
    match name.split_once(' ') {
        Some((noun, label)) if is_in(&bare(noun), PILES) && (is_whole(label) || label.len() == 1) => Err(Error::input(
            format!("{} has a line to itself; write all the piles of a position on one line", quoted(name)),
        )),
        _ => Ok(()),
    }
}

/// Takes off `2.`, `Move 2:`, R's `[2,]`, and labels such as `b)` and `Question 2`.
pub(super) fn without_number<'t>(text: &'t str, details: &mut Details) -> &'t str {
    let split = |text: &'t str| text.split_once([' ', '\t']).map(|(word, rest)| (word, rest.trim_start_matches(' ')));
    let Some((first, rest)) = split(text) else { return text };
    if let Some(number) = first.strip_suffix(['.', ')', ':']).filter(|number| is_whole(number)) {
        let ends_in_a_point = |word: &str| word.strip_suffix('.').is_some_and(is_whole);
        let is_float = ends_in_a_point(first) && words_of(rest).next().is_some_and(ends_in_a_point);
        details.number = number.parse().ok().filter(|_| !is_float);
        return if is_float { text } else { rest };
    }
    let inside = first.strip_prefix(['[', '(']).and_then(|inner| inner.strip_suffix([']', ')']));
    let is_letter = |label: &str| label.len() == 1 && label.starts_with(char::is_alphabetic);
    let is_index = inside
        .is_some_and(|index| is_whole(index.trim_end_matches(',')) && rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_index || inside.or(first.strip_suffix(')')).is_some_and(is_letter) {
        return rest;
    }
    let (noun, digits) = (bare(first), rest.bytes().take_while(u8::is_ascii_digit).count());
    let (number, after) = rest.split_at(digits);
    let is_marked =
        after.starts_with([':', '.', ',', ';', ')', '\t']) || after.starts_with(" (") && after.contains("):");
    let after = after.strip_prefix([':', '.', ',', ';', ')', '\t']).unwrap_or(after).trim_start_matches(' ');
    let is_turn = is_in(&noun, TURNS);
    let is_label = is_turn || is_in(&noun, NUMBERED) && !is_in(&noun, "player team position");
    let goes_on = is_marked && is_turn
        || begins_with_piles(after) && placed(after).nth(usize::from(!is_marked)).is_some()
        || labelled(after).is_some() && is_marked;
    if digits == 0 || !is_label || !goes_on || !first.ends_with(char::is_alphabetic) || unpadded(after).is_empty() {
        return text;
    }
    details.number = number.parse().ok().filter(|_| is_turn);
    after
}

/// `Ann: 1 4 5` as the name and the rest.
pub(super) fn name_before_colon(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once(':')?;
    let is_state = name.ends_with(|c: char| c.is_ascii_digit()) && !rest.starts_with([' ', '\t', ',']);
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit() && !is_wrapping(c) || matches!(c, '"' | '('))
        && name.contains(char::is_alphabetic)
        && !begins_with_piles(name);
    let rest = rest.strip_prefix([',', ';', '\t']).unwrap_or(rest).trim_start_matches(' ');
    let is_move = || has_word(name, "take takes took split splits from");
    (is_name && !is_state && placed(name).count() <= LONGEST_NAME && !is_move()).then(|| (unpadded(name), rest))
}

/// `A: 3  B: 4` or `pile 1 = 3, pile 2 = 4` as labels and sizes. None unless that is all of it.
pub(super) fn labelled(text: &str) -> Option<Vec<(&str, &str)>> {
    let (mut piles, mut rest) = (Vec::new(), text.trim_matches(|c| is_wrapping(c) || c == '\t'));
    while !rest.is_empty() {
        let (label, after) = rest.split_once([':', '='])?;
        let (label, after) = (label.trim_matches(|c| is_wrapping(c) || c == ' '), after.trim_start());
        let (size, after) = after.split_at(after.find([' ', '\t', ',', ';', '|']).unwrap_or(after.len()));
        let is_label = label.starts_with(char::is_alphabetic) && placed(label).count() <= 2;
        let is_grouped = after.strip_prefix(',').is_some_and(is_numeric);
        if !is_label || is_grouped || !(is_numeric(size) || Gap::of(size) == Some(Gap::Dash)) || is_joined(size) {
            return None;
        }
        piles.push((label, size));
        rest = after.trim_start_matches([' ', '\t', ',', ';', '|']);
    }
    Some(piles).filter(|piles| !piles.is_empty())
}

/// `A: 3  B: 4  start`.
pub(super) fn labelled_with_remark(text: &str) -> Option<(Vec<(&str, &str)>, &str)> {
    let mark = text.rfind([':', '='])?;
    let (at, size) = placed(text).find(|word| word.0 + word.1.len() > mark + 1)?;
    let (piles, remark) = text.split_at(at + size.len());
    let remark = Some(unpadded(remark)).filter(|remark| !remark.is_empty() && !is_numeric(remark))?;
    Some((labelled(piles).filter(|piles| piles.len() > 1)?, remark))
}

/// `Pile A` and `a` are one label.
pub(super) fn label_of(text: &str) -> String {
    let text = bare(text);
    let label = PILES.split(' ').find_map(|noun| text.strip_prefix(noun)).map(|label| label.trim_matches([' ', '_']));
    label.filter(|label| !label.is_empty()).unwrap_or(&text).into()
}

pub(super) fn split_at_arrow(text: &str) -> Option<(&str, &str)> {
    ARROWS.iter().find_map(|arrow| text.split_once(arrow)).map(|(before, after)| (before.trim(), after.trim()))
}

fn is_part_of_piles(word: &str) -> bool {
    let inner = word.trim_matches(is_wrapping);
    is_numeric(word) || Gap::of(inner).is_some() || is_filler(inner) || word == "c("
}

pub(super) fn begins_with_piles(text: &str) -> bool {
    let mut words = words_of(text).filter(|word| !word.chars().all(is_wrapping));
    let is_ordinal =
        |word: &str| ["st", "nd", "rd", "th"].iter().any(|end| word.strip_suffix(end).is_some_and(is_whole));
    let first = words.next().is_some_and(|word| is_part_of_piles(word) && !is_filler(word) && !is_ordinal(word));
    first && words.find(|word| !is_filler(word)).is_none_or(|second| !matches!(second, "from" | "take"))
}

/// Where the piles end: at the first word that is none, or at the bracket that opens before it.
pub(super) fn start_of_remark(text: &str) -> usize {
    let is_exclaimed = |word: &str| word.ends_with(['!', '?']) && !word.starts_with('#');
    let Some((at, word)) = placed(text).find(|word| !is_part_of_piles(word.1) || is_exclaimed(word.1)) else {
        return text.len();
    };
    let at = if is_numeric(word) { at + word.trim_end_matches(['!', '?']).len() } else { at };
    let open =
        text[..at].rfind(['(', '[']).filter(|&open| has_digit(&text[..open]) && !text[open..at].contains([')', ']']));
    open.unwrap_or(at)
}

/// Who a remark such as `(Ann)` or `Ann takes 1` names.
pub(super) fn speaker(remark: &str, players: &[String]) -> Option<String> {
    let remark = remark.trim_matches(|c: char| !c.is_alphanumeric());
    let is_verb = |word: &str| is_in(word, VERBS) || is_in(word, "to plays played starts begins");
    let name =
        placed(remark).find(|word| is_verb(&bare(word.1)) && word.0 > 0).map_or(remark, |verb| remark[..verb.0].trim());
    let is_listed = players.iter().any(|player| bare(player) == bare(name));
    let is_capitalised = placed(name).all(|word| !word.1.starts_with(char::is_lowercase));
    let is_name = name.chars().count() > 1
        && is_capitalised
        && placed(name).count() <= LONGEST_NAME
        && name.starts_with(char::is_alphabetic);
    (is_listed || is_name && !is_in(&bare(name), "he she we they then start end")).then(|| name.into())
}
