//! Random games, written in random layouts with awkward names and notes.

use proptest::prelude::*;
use proptest::sample::select;

use super::read;
use crate::record::{Record, samples};
use crate::rng::seeded_cases;
use crate::{Convention, Game, Pile, Rng};

const GAMES: &[&str] = &["nim", "lasker", "zero-move", "kayles", "wythoff", "moore:2", "staircase", "fibonacci"];
const NAMES: &[&str] = &[
    "Ann", "Bob Lee", "Ji-won", "Ji Won", "Team #1", "Lee, Cai", "Zoë", "李", "O'Neil", "Dee :(", "R2D2", "Eve; Jr",
    "\"Ace\"", "Player 7", "May", "Mr Moore", "a|b", "Winner", "=1+1", "Max", "random#2", "Pass", "Norma L",
];
const NOTES: &[&str] = &[
    "",
    "",
    "good",
    "try #2",
    "easy; a classic",
    "took 2, I think",
    "said \"hi\"",
    "two\nlines",
    "see\n7",
    "fine :)",
    "6\" tall",
    "3 left",
    "1 2 3",
    "# hm",
    "who wins?",
    "(oops",
    "-",
    "a\tb",
    "game on",
    "12:30",
    "好，很好",
];
const TITLES: &[&str] = &[
    "",
    "",
    "Our game",
    "Round 2",
    "3 March 2026",
    "Class 7B, week 12",
    "# exported",
    "Date: 2026-03-04",
    "Who wins?",
    "Nim",
];

/// How the game itself is written.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    PileColumns,
    PositionColumn,
    MoveColumn,
    Lines(&'static str),
    LabelledPiles,
    MoveLines,
}

#[derive(Debug, Clone)]
struct Layout {
    form: Form,
    separator: char,
    /// Whether cells are quoted as CSV requires. A person who types does not bother.
    quotes: bool,
    emptied: &'static str,
    title: &'static str,
    /// Where the columns of numbers, of players and of notes go: left out, before the piles or after them.
    places: [u8; 3],
    names_the_winner: bool,
    line_end: &'static str,
    notes: Vec<&'static str>,
}

const FORMS: &[Form] = &[
    Form::PileColumns,
    Form::PileColumns,
    Form::PositionColumn,
    Form::MoveColumn,
    Form::Lines(" "),
    Form::Lines(", "),
    Form::Lines("-"),
    Form::LabelledPiles,
    Form::MoveLines,
];

prop_compose! {
    fn layouts()(
        form in select(FORMS),
        separator in select(vec![',', ';', '\t']),
        quotes in any::<bool>(),
        emptied in select(vec!["0", "0", "", "-", "NA"]),
        title in select(TITLES),
        places in [0..3u8, 0..3u8, 0..3u8],
        names_the_winner in any::<bool>(),
        line_end in select(vec!["\n", "\r\n"]),
        notes in prop::collection::vec(select(NOTES), 1..4),
    ) -> Layout {
        Layout { form, separator, quotes, emptied, title, places, names_the_winner, line_end, notes }
    }
}

impl Layout {
    fn is_table(&self) -> bool {
        matches!(self.form, Form::PileColumns | Form::PositionColumn | Form::MoveColumn)
    }

    fn cell(&self, text: &str) -> String {
        let needs_quotes = text.contains([self.separator, '"', '\n']) || text.starts_with('#');
        if self.quotes && needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.replace('\n', " ") }
    }

    fn row(&self, around: [&str; 3], middle: Vec<String>) -> String {
        let placed =
            |place: u8| (0..3).filter(move |&kind| self.places[kind] == place).map(move |kind| self.cell(around[kind]));
        let cells: Vec<_> = placed(1).chain(middle.iter().map(|cell| self.cell(cell))).chain(placed(2)).collect();
        cells.join(&self.separator.to_string())
    }

    fn line(&self, record: &Record, ply: usize) -> String {
        let (position, width) = (record.position_after(ply), record.position().piles().len());
        let piles = |emptied: &str| {
            let written = |pile: &Pile| if pile.size() == 0 { emptied.into() } else { pile.to_string() };
            position.piles().iter().map(written).collect::<Vec<_>>()
        };
        let words = ply.checked_sub(1).map(|made| record.moves()[made].in_words(&record.position_after(made)));
        let (name, note) = (if ply == 0 { "" } else { record.name((ply - 1) % 2) }, self.notes[ply % self.notes.len()]);
        let around = [&ply.to_string(), name, note];
        let body = match (self.form, words) {
            (Form::MoveColumn | Form::MoveLines, None) => return format!("start: {position}"),
            (Form::MoveColumn, Some(words)) => return self.row(around, vec![words]),
            (Form::PositionColumn, _) => return self.row(around, vec![position.to_string()]),
            (Form::PileColumns, _) => {
                let mut cells =
                    piles(if position.largest() == 0 && self.emptied.is_empty() { "0" } else { self.emptied });
                cells.resize(width, String::new());
                return self.row(around, cells);
            }
            (Form::MoveLines, Some(words)) => words,
            (Form::Lines(gap), _) => piles("0").join(gap),
            (Form::LabelledPiles, _) => {
                let labelled = |(pile, number)| format!("Pile {number}: {pile}");
                piles("0").into_iter().zip(1..).map(labelled).collect::<Vec<_>>().join("  ")
            }
        };
        let number = if self.places[0] > 0 { format!("{ply}. ") } else { String::new() };
        let name = if self.places[1] > 0 && ply > 0 { format!("{name}: ") } else { String::new() };
        let note = if note.is_empty() {
            String::new()
        } else {
            format!("{}{}", ["  # ", "  # ", "  "][usize::from(self.places[2])], note.replace('\n', " "))
        };
        let is_bare_number =
            self.places[2] == 2 && note.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-');
        format!("{number}{name}{body}{}", if is_bare_number { "" } else { &note })
    }

    fn write(&self, record: &Record) -> String {
        let names = record.players().each_ref().map(|name| {
            if name.contains([',', ';', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.clone() }
        });
        let mut lines =
            vec![self.title.into(), format!("game: {}", record.game()), format!("players: {}", names.join(", "))];
        let middle = match self.form {
            Form::PileColumns => (1..=record.position().piles().len()).map(|number| format!("Pile {number}")).collect(),
            Form::PositionColumn => vec!["Position".into()],
            _ => vec!["Action".into()],
        };
        lines.extend(self.is_table().then(|| self.row(["Move", "Player", "Notes"], middle)));
        lines.extend((0..=record.moves().len()).map(|ply| self.line(record, ply)));
        let winner = record.ending().winner().filter(|_| self.names_the_winner);
        lines.extend(winner.map(|seat| format!("Winner: {}", record.name(seat))));
        lines.join("\n").replace('\n', self.line_end)
    }
}

fn games() -> impl Strategy<Value = Record> {
    let parts = (select(GAMES), any::<bool>(), any::<u64>(), select(NAMES), select(NAMES));
    parts.prop_filter_map("two names", |(name, misere, seed, first, second)| {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        let game = name.parse::<Game>().ok()?.with_convention(convention);
        let mut record = samples::random(&game, &mut Rng::new(seed));
        record.rename(0, first);
        record.rename(1, second);
        (first != second).then_some(record)
    })
}

/// The rules, the players, the winner, and the piles after each move in any order.
fn essence(record: &Record) -> impl PartialEq + std::fmt::Debug + use<> {
    let positions: Vec<_> = (0..=record.moves().len()).map(|ply| record.position_after(ply).sorted_sizes()).collect();
    (record.game().to_string(), record.players().clone(), record.ending().winner(), positions)
}

proptest! {
    #![proptest_config(seeded_cases(1_500))]

    #[test]
    fn a_game_in_any_layout_is_read_as_itself_or_refused(record in games(), layout in layouts()) {
        let text = layout.write(&record);
        match read(text.as_bytes()).and_then(|sheet| sheet.into_record(None)) {
            Ok(found) => prop_assert_eq!(essence(&found), essence(&record), "\n{}", text),
            // Well-formed CSV leaves no doubt, so it may not be refused.
            Err(error) => prop_assert!(error.to_string().starts_with("line ") && !(layout.quotes && layout.is_table()), "{}\n{}", error, text),
        }
    }
}
