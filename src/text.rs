//! Words and numbers as nimlab's messages have them, for front ends that add their own.
//!
//! ```
//! use nimlab::text::{counted, percent, printable};
//!
//! assert_eq!(format!("{} of {}", percent(0.25), counted(2000, "game")), "25.0% of 2,000 games");
//! assert_eq!(printable("Ann\u{7}"), "Ann\\u{7}");
//! ```

const LONGEST_QUOTE: usize = 80;

/// Whether it is all printable ASCII, which is quickly seen.
pub(crate) fn is_plain(text: &str) -> bool {
    text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'))
}

/// Users' text with everything that could steer a terminal, or break XML, spelled out.
pub fn printable(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Users' text, printable, with an ellipsis in place of all past `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// An offending value as an error shows it.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, LONGEST_QUOTE))
}

/// The known name that a mistyped one most likely meant.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(LONGEST_QUOTE).collect::<String>().to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::jaro_winkler(&typed, name), name))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    (1..text.len()).rev().skip(2).step_by(3).for_each(|place| text.insert(place, ','));
    text
}

/// `1 game`, `2,000 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A share as `12.3%`. Only all and none are `100.0%` and `0.0%`: what is close gets more digits.
pub fn percent(share: f64) -> String {
    let nearest_end = share.min(1.0 - share);
    let places = if nearest_end > 0.0 { (-nearest_end.log10()).ceil().clamp(3.0, 9.0) as usize - 2 } else { 1 };
    format!("{:.places$}%", 100.0 * share)
}

/// A share as a bar of `width` characters.
pub fn bar(share: f64, width: usize) -> String {
    let filled = (share.clamp(0.0, 1.0) * width as f64).round() as usize;
    "█".repeat(filled) + &"░".repeat(width - filled)
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed<T: ToString>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_are_spelled_out() {
        assert_eq!(printable("Zoë\u{1b}[2J\n"), "Zoë\\u{1b}[2J\\n");
    }

    #[test]
    fn digits_are_grouped_from_the_right() {
        let wanted = ["0", "999", "1,000", "100,000", "18,446,744,073,709,551,615"];
        assert_eq!([0, 999, 1_000, 100_000, u64::MAX].map(grouped), wanted);
    }

    #[test]
    fn long_values_are_cut_between_characters() {
        assert_eq!(quoted(&"é".repeat(100)), format!("`{}…`", "é".repeat(80)));
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(closest("LASKR", ["nim", "lasker"]), Some("lasker"));
        assert_eq!(closest("chess", ["nim", "lasker"]), None);
    }

    #[test]
    fn numbers_and_lists_read_naturally() {
        assert_eq!([grouped(999), grouped(1_234_567)], ["999", "1,234,567"]);
        assert_eq!([counted(1, "game"), counted(1000, "game")], ["1 game", "1,000 games"]);
        assert_eq!([0.0, 0.1234, 0.99996, 1.0].map(percent), ["0.0%", "12.3%", "99.996%", "100.0%"]);
        assert_eq!([listed([1], "and"), listed([1, 2, 3], "or")], ["1", "1, 2 or 3"]);
    }
}
