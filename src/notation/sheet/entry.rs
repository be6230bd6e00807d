//! A line that stands under no header, as a position or a move with whatever is written around it.

use super::parts::{
    ARROWS, LONGEST_NAME, begins_with_piles, label_of, labelled, labelled_with_remark, name_before_colon,
    refuse_pile_as_name, speaker, split_at_arrow, start_of_remark, without_number,
};
use super::piles::{self, Gap, Piles, is_filler, is_joined, is_numeric};
use super::words::{
    self, NUMBER_WORDS, NUMBERED, PILES, STARTS, TURNS, VERBS, bare, has_digit, is_in, is_whole, placed, unpadded,
    words_of,
};
use super::{Details, Entry, Purpose, prose};
use crate::error::{Error, Result};
use crate::rules::Position;
use crate::text::quoted;

/// An entry as it was read, before it joins a sheet.
#[derive(Debug, Default)]
pub(super) struct Written {
    pub(super) piles: Piles,
    pub(super) in_columns: bool,
    /// Whether it stands under a header.
    pub(super) is_row: bool,
    pub(super) details: Details,
    /// What stands beside it in words.
    pub(super) remarks: Vec<String>,
}

impl Written {
    pub(super) fn of(position: Position) -> Self {
        Self { piles: Piles { position: Some(position), gap: None }, ..Self::default() }
    }

    /// Whether it gives neither a position nor a move.
    pub(super) fn is_blank(&self) -> bool {
        self.piles.position.is_none() && self.details.words.is_none()
    }

    pub(super) fn entry(self, line: usize) -> Entry {
        let details = (self.details != Details::default()).then(|| Box::new(self.details));
        Entry { line, position: self.piles.position, in_columns: self.in_columns, details }
    }
}

/// The habits that the first position of a game shows, and the later ones keep.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// Empty columns to the left of the table.
    margin: usize,
    /// Whether the margin is of commas or semicolons, and so no mere indent.
    pub(super) has_blank_first: bool,
    has_bullets: bool,
    /// Whether it is written `3 - 4 - 5`, so that a dash is no emptied pile.
    has_spaced_dashes: bool,
    /// The piles' labels, as in `A: 3  B: 4`.
    pub(super) labels: Vec<String>,
    /// How many piles the last line had.
    pub(super) width: usize,
}

/// What the reader knows where it meets a line.
pub(super) struct Context<'a> {
    pub(super) purpose: Purpose,
    /// Whether no position has come yet, so that the line may be a title.
    pub(super) is_first: bool,
    pub(super) players: &'a [String],
    pub(super) habits: &'a mut Habits,
}

impl Context<'_> {
    fn is_player(&self, name: &str) -> bool {
        self.players.iter().any(|player| bare(player) == bare(name))
    }

    /// None where the line is prose.
    pub(super) fn read(&mut self, text: &str) -> Result<Option<Written>> {
        let mut written = Written::default();
        let mut text = without_number(self.without_margin(text), &mut written.details);
        let may_be_named = || labelled_with_remark(text).is_none() && self.labelled(text).is_none();
        if let Some((name, rest)) = name_before_colon(text).filter(|_| may_be_named()) {
            refuse_pile_as_name(name)?;
            let is_player = self.is_player(name);
            let is_start = name.split_whitespace().any(|word| is_in(&bare(word), STARTS)) && !is_player;
            // `Group: 3` is a title, and `Ann: 3 4 5` is not.
            let is_sure = is_start || words_of(rest).filter(|word| is_numeric(word)).count() > 1;
            if self.is_first && !is_player && (!is_sure || prose::names_rules(name)) {
                return Ok(None);
            }
            let name = name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(name);
            (written.details.is_start, written.details.mover) = (is_start, (!is_start).then(|| name.into()));
            text = rest;
        }
        let text = ARROWS.iter().find_map(|arrow| text.strip_prefix(arrow)).map_or(text, str::trim_start);
        let is_entry = if let Some(piles) = self.labelled(text) {
            self.read_labelled(&piles, &mut written)?
        } else if let Some((piles, remark)) = labelled_with_remark(text).filter(|_| self.purpose == Purpose::Games) {
            written.details.bystander = speaker(remark, self.players);
            written.remarks.push(remark.into());
            self.read_labelled(&piles, &mut written)?
        } else if begins_with_piles(text) {
            self.read_piles(text, &mut written)?
        } else {
            self.read_move(text, &mut written)? || self.read_named(text, &mut written)?
        };
        Ok(is_entry.then_some(written))
    }

    fn without_margin<'t>(&mut self, text: &'t str) -> &'t str {
        let is_separator = |c: char| matches!(c, ',' | ';' | '\t');
        if self.is_first {
            self.habits.margin =
                text.chars().take_while(|&c| is_separator(c) || c == ' ').filter(|&c| c != ' ').count();
            self.habits.has_blank_first = text.starts_with([',', ';']);
            self.habits.has_bullets = self.purpose == Purpose::Games && text.starts_with("- ");
        }
        let text = (0..self.habits.margin)
            .fold(text, |text, _| text.strip_prefix(is_separator).map_or(text, |rest| rest.trim_start_matches(' ')));
        let bullets = ["* ", "• ", "> "].into_iter().chain(self.habits.has_bullets.then_some("- "));
        bullets.filter_map(|bullet| text.strip_prefix(bullet)).next().unwrap_or(text)
    }

    /// `Ann: 3` names a player, unless piles have been labelled so.
    fn labelled<'t>(&self, text: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
        labelled(text).filter(|piles| piles.len() > 1 || self.habits.labels.contains(&label_of(piles[0].0)))
    }

    /// Piles go by their labels, and one that is left out is empty.
    fn read_labelled(&mut self, piles: &[(&str, &str)], written: &mut Written) -> Result<bool> {
        let mut piles: Vec<(String, &str)> = piles.iter().map(|&(label, size)| (label_of(label), size)).collect();
        if piles.iter().any(|(label, _)| label.len() > 1 && is_in(label, NUMBERED)) {
            return Ok(false);
        }
        piles.retain(|(label, size)| match is_in(label, TURNS) {
            true => written.details.number.replace(size.parse().unwrap_or(0)).is_some(),
            false => !is_in(label, "total sum xor nim-sum"),
        });
        let labels = &mut self.habits.labels;
        if self.is_first || self.purpose == Purpose::Positions {
            labels.clear();
            let are_ranks = piles.iter().all(|(label, _)| label.len() == 1 || is_whole(label));
            if are_ranks && piles.iter().any(|(label, _)| is_in(label, "a 1")) {
                piles.sort_by_key(|(label, _)| (label.len(), label.clone()));
            }
        }
        let mut places: std::collections::HashMap<String, usize> = labels.iter().cloned().zip(0..).collect();
        let mut cells = vec![None; labels.len()];
        for (label, size) in piles {
            let place = *places.entry(label.clone()).or_insert_with(|| {
                labels.push(label.clone());
                cells.push(None);
                cells.len() - 1
            });
            if cells[place].replace(size).is_some() {
                return Err(Error::input(format!("pile {} is given twice", quoted(&label))));
            }
        }
        written.piles = piles::in_cells(&cells.iter().map(|cell| cell.unwrap_or("0")).collect::<Vec<_>>())?;
        written.in_columns = true;
        Ok(true)
    }

    fn read_piles(&mut self, text: &str, written: &mut Written) -> Result<bool> {
        if let Some((before, after)) = split_at_arrow(text).filter(|(_, after)| is_numeric(after)) {
            if split_at_arrow(after).is_some() || self.purpose == Purpose::Positions {
                return Err(piles::several_positions(text));
            }
            written.details.before = piles::in_text(before)?.position;
            return self.read_piles(after, written);
        }
        let (piles, remark) = text.split_at(start_of_remark(text));
        let words: Vec<&str> = words_of(piles).collect();
        let said: Vec<String> = words_of(remark).map(bare).filter(|word| !word.is_empty()).collect();
        let (speaker, says_start) = (speaker(remark, self.players), said.iter().any(|word| is_in(word, STARTS)));
        let is_dated = words.iter().any(|word| words::is_date(word))
            || said.first().is_some_and(|word| words::is_month(word) && words.len() == 1 && speaker.is_none());
        let is_one_number = matches!(words[..], [only] if !is_joined(only) && !only.contains(['x', '(', '[']));
        let is_spoken = says_start
            || speaker.as_ref().is_some_and(|name| self.is_player(name) || said.iter().any(|word| is_in(word, VERBS)));
        let is_unlabelled = written.details == Details::default();
        if self.is_first && is_unlabelled && (is_dated || is_one_number && !said.is_empty() && !is_spoken) {
            return Ok(false);
        }
        if self.is_first || self.purpose == Purpose::Positions {
            let is_dash = |at: usize| Gap::of(words[at]) == Some(Gap::Dash);
            self.habits.has_spaced_dashes = words.len() >= 5
                && !piles.contains([',', ';'])
                && (0..words.len()).all(|at| is_dash(at) == (at % 2 == 1));
        }
        written.piles = match self.habits.has_spaced_dashes {
            true => piles::in_text(&piles.replace(" - ", " ").replace(" – ", " "))?,
            false => piles::in_text(piles)?,
        };
        written.in_columns =
            piles.trim_end_matches(' ').ends_with([',', ';', '\t', '-']) || written.piles.gap.is_some();
        if !unpadded(remark).is_empty() {
            let width = written.piles.position.as_ref().map_or(0, |position| position.piles().len());
            if self.may_hide_a_pile(remark, &said, width) && !is_spoken {
                let word = quoted(words_of(remark).next().unwrap_or(remark));
                let advice = "use a whole number in digits, or put `#` before a remark";
                return Err(Error::input(format!("{word} cannot be a pile: {advice}")));
            }
            written.details.is_start |= says_start && self.is_first;
            written.details.bystander = speaker;
            written.remarks.push(unpadded(remark).into());
        }
        Ok(true)
    }

    /// Whether a remark may be a slip, as in `3 x 5` or `3 4 five`.
    fn may_hide_a_pile(&self, remark: &str, said: &[String], width: usize) -> bool {
        if !remark.starts_with(char::is_alphanumeric) || said.is_empty() {
            let is_set_off = remark.starts_with(['(', '[', '<', '←', '-', '→', '!']);
            let is_unchecked = self.purpose == Purpose::Positions || self.is_first || width < self.habits.width;
            return !said.is_empty() && said.iter().all(|word| is_whole(word)) || !is_set_off && is_unchecked;
        }
        // In a game the rules check each line, and in a list nothing does.
        let first_is_in = |lists: &[&str]| lists.iter().any(|list| is_in(&said[0], list));
        let is_slip = match said {
            [only] if only.chars().count() == 1 || first_is_in(&[NUMBER_WORDS, "none nil inf"]) => true,
            [_, second, ..] => is_whole(second) && !first_is_in(&[VERBS, NUMBERED, TURNS]),
            _ => width < self.habits.width && !first_is_in(&["end done over finished good nice oops blunder"]),
        };
        self.purpose == Purpose::Positions || is_slip || first_is_in(&["taken removed left marks points"])
    }

    /// `take 2 from pile 1`, `Ann takes 2 from pile 1 (oops)` or `take 2 from 1 -> 1 4 5`.
    fn read_move(&mut self, text: &str, written: &mut Written) -> Result<bool> {
        let words: Vec<(usize, String)> =
            placed(text).take(LONGEST_NAME + 3).map(|(at, word)| (at, bare(word))).collect();
        let word = |index: usize| words.get(index).map_or("", |word| word.1.as_str());
        let opens = |index: usize| match word(index) {
            verb if is_in(verb, VERBS) => true,
            "to" | "both" | "from" => is_whole(word(index + 1)) || word(index + 1) == "pile",
            "pile" | "heap" => is_in(word(index + 2), VERBS),
            count => {
                (is_whole(count) || count == "all") && (word(index + 1) == "from" || index == 0 && word(1) == "take")
            }
        };
        let Some(first) = (0..words.len().min(LONGEST_NAME + 1)).find(|&index| opens(index)) else { return Ok(false) };
        let (name, rest) = text.split_at(words[first].0);
        if (1..first).any(|at| is_in(word(at), "wins won loses lost resigns resigned")) && !name.contains("Won") {
            return Ok(false);
        }
        // Above the start, `Take 1, 2 or 3` is a rule.
        let names_a_pile = rest.contains("from")
            && placed(rest).filter(|word| is_whole(word.1)).count() == 2
            && rest.ends_with(|c: char| c.is_ascii_digit());
        let says_how_many = has_digit(rest) || rest.to_lowercase().contains("pass") || rest.contains("all");
        if self.is_first && !names_a_pile || !says_how_many {
            return Ok(false);
        }
        let (chosen, after) = split_at_arrow(rest).unwrap_or((rest, ""));
        let end =
            [" (", " - ", " – ", "!", "?"].iter().filter_map(|mark| chosen.find(mark)).min().unwrap_or(chosen.len());
        // A remark may also follow a wide gap or a comma, unless the move goes on there.
        let goes_on = |word: &str| {
            let lists = [VERBS, PILES, "and from into leaving to all both"];
            word.len() == 1 || is_numeric(word) || is_filler(word) || lists.iter().any(|list| is_in(word, list))
        };
        let is_apart = |at: usize| {
            ["  ", ", ", "; ", "\t"].iter().any(|gap| chosen[..at].ends_with(gap)) && has_digit(&chosen[..at])
        };
        let set_apart = placed(chosen).take(50).find(|&(at, word)| is_apart(at) && !goes_on(&bare(word)));
        let end = set_apart.map_or(end, |(at, _)| at.min(end));
        let (chosen, remark) = chosen.split_at(if word(first) == "to" { chosen.len() } else { end });
        if !after.is_empty() {
            self.read_piles(after, written)?;
        }
        if !unpadded(name).is_empty() {
            written.details.mover = Some(unpadded(name).into());
        }
        // Piles may go by their labels: `take 2 from red`.
        let numbered = |word: &str| {
            let place = self.habits.labels.iter().position(|label| *label == bare(word) && !is_whole(label));
            place.map_or(word.into(), |index| (index + 1).to_string())
        };
        written.details.words = Some(unpadded(chosen).split(' ').map(numbered).collect::<Vec<_>>().join(" "));
        written.details.words_bind = true;
        written.remarks.extend(Some(unpadded(remark).to_owned()).filter(|remark| !remark.is_empty()));
        Ok(true)
    }

    /// `Ann,1,4,5`, `Ann 1 4 5` or `Start 3 4 5`.
    fn read_named(&mut self, text: &str, written: &mut Written) -> Result<bool> {
        let fits = |name: &str| !words_of(name).any(is_whole) || self.is_player(name) || name.split(' ').count() == 2;
        let (name, rest, is_cell) = match text.split_once([',', ';', '\t']) {
            Some((name, rest)) if fits(name) && begins_with_piles(rest) => (name.trim(), rest, true),
            _ => {
                let words: Vec<(usize, &str)> = placed(text).take(LONGEST_NAME + 1).collect();
                let is_label = |index: usize| index > 0 && is_in(&bare(words[index - 1].1), "player team");
                let Some(first) = (1..words.len()).find(|&index| is_numeric(words[index].1) && !is_label(index)) else {
                    return Ok(false);
                };
                (unpadded(&text[..words[first].0]), &text[words[first].0..], false)
            }
        };
        let numbers = placed(&rest[..start_of_remark(rest)]).filter(|word| is_numeric(word.1)).count();
        let (is_start, is_under_way) = (is_in(&bare(name), STARTS), !self.is_first && self.purpose == Purpose::Games);
        let is_name = bare(name).chars().count() > 1 && !is_in(&bare(name), NUMBER_WORDS) && !name.starts_with('#');
        // In a list a word in the first cell may be a slip for a pile, so only a label such as `Q1` will do.
        let is_name = is_name && (self.purpose == Purpose::Games || has_digit(name) && !name.contains(' '));
        let is_sure = is_start
            || self.is_player(name)
            || is_name && (numbers > 1 && (is_cell || is_under_way) || numbers == 1 && is_cell && is_under_way);
        if !is_sure || self.is_first && !self.is_player(name) && prose::names_rules(name) {
            return Ok(false);
        }
        refuse_pile_as_name(name)?;
        written.details.is_start = is_start;
        written.details.mover = (!is_start).then(|| name.into());
        self.read_piles(rest.trim_start_matches(' '), written)
    }
}
