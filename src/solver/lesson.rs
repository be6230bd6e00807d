//! A solution for people: the winner, the values in binary columns with their XOR, and the moves.

use std::borrow::Borrow;
use std::fmt;

use super::batch::winner;
use super::{Solution, Solver, Status, Working};
use crate::rules::Position;
use crate::tables::{Page, Table};
use crate::text::counted;

const MOST_PILES_SHOWN: usize = 60;
/// With more binary places than this, the columns lose their headings and their gaps.
const MOST_SPACED_PLACES: u32 = 10;

impl Solution {
    /// The lesson, with the winning moves as a table.
    pub fn page(&self) -> Page {
        self.lesson(Page::table)
    }

    fn lesson(&self, add_moves: impl Fn(Page, String, Table) -> Page) -> Page {
        let (position, moves) = (self.position(), self.winning_moves());
        let mut verdict = format!(
            "{}\nThe {} player wins. ({}, {})",
            self.reason(),
            winner(self.first_player_wins()),
            self.winner_status(),
            self.method()
        );
        verdict += match (self.status(), self.winner_status()) {
            (Status::Proved, _) => "",
            (_, Status::Proved) => {
                "\nThe winner and the moves are proved. The value rests on a conjecture: a pattern seen in smaller piles."
            }
            _ => "\nThis answer rests on a conjecture: a pattern seen in smaller piles, not a proof.",
        };
        let title = Page::new().title(format!("{}: {}", self.game(), shown(position)));
        let mut page = title.and(self.solver.value_columns(position)).sentence(verdict);
        page = page.and(self.working().map(Working::beyond_the_reason).unwrap_or_default()).text(self.length_of_play());
        if !moves.is_empty() {
            let caption = format!("{}:", counted(moves.len() as u64, "winning move"));
            page = add_moves(page, caption, self.moves_table(shown));
        }
        page.text(match self.winning_move_count() {
            _ if self.lists_every_move() => String::new(),
            Some(count) => {
                format!("In all there {} {}.", if count == 1 { "is" } else { "are" }, counted(count, "winning move"))
            }
            None if self.solver.method.finds_every_winning_move(position) => "There are more winning moves.".into(),
            None if moves.is_empty() => "No winning move was found: not every move can be tried.".into(),
            None => "There may be more winning moves: not every move can be tried.".into(),
        })
    }

    fn length_of_play(&self) -> String {
        let Some((left, best)) = &self.remoteness else { return String::new() };
        let aim = if self.first_player_wins() { "quickest win" } else { "longest defence" };
        let best = best.as_ref().map(|best| format!("\nThe {aim}: {}.", best.in_words(self.position())));
        let moves = counted(*left, "move");
        format!(
            "Remoteness {left}: the game lasts {moves} when the winner hurries and the loser delays.{}",
            best.unwrap_or_default()
        )
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let page = self.lesson(|page, mut text, moves| {
            let [words, results] = [0, 1].map(|index| moves.columns()[index].texts());
            let width = words.clone().map(str::len).max().unwrap_or(0);
            let spaces = " ".repeat(width);
            words
                .zip(results)
                .for_each(|(words, result)| text.extend(["\n  ", words, &spaces[words.len()..], "  ->  ", result]));
            page.text(text)
        });
        page.fmt(f)
    }
}

/// A position in full, unless that would fill pages.
pub(super) fn shown(position: impl Borrow<Position>) -> impl fmt::Display {
    fmt::from_fn(move |f| match position.borrow().piles() {
        piles if piles.len() <= MOST_PILES_SHOWN => fmt::Display::fmt(position.borrow(), f),
        piles => {
            let first: Position = piles.iter().copied().take(12).collect();
            write!(f, "{first} … ({})", counted(piles.len() as u64, "pile"))
        }
    })
}

impl Solver {
    /// Each pile's value in binary, and their XOR; nothing where the answer is not read off those.
    pub(super) fn value_columns(&self, position: &Position) -> Page {
        let values = (position.piles().len() <= MOST_PILES_SHOWN).then(|| self.pile_values(position)).flatten();
        let heading = if self.game.is_misere() { "normal value" } else { "value" };
        values.map_or_else(Page::new, |values| Page::new().table("", binary_columns(position, &values, heading)))
    }
}

fn binary_columns(position: &Position, values: &[u64], value_heading: &str) -> Table {
    let sum = values.iter().fold(0, |sum, value| sum ^ value);
    let places = values.iter().max().and_then(|largest| largest.checked_ilog2()).unwrap_or(0) + 1;
    let weights = || (0..places).rev().map(|place| 1u64 << place);
    let spaced = |cell: &dyn Fn(u64) -> u64| {
        weights().map(|weight| format!("{:>1$}", cell(weight), weight.to_string().len())).collect::<Vec<_>>().join(" ")
    };
    let in_binary = |&value: &u64| match places {
        ..=MOST_SPACED_PLACES => spaced(&|weight| u64::from(value & weight != 0)),
        _ => format!("{value:00$b}", places as usize),
    };
    let binary_heading = if places <= MOST_SPACED_PLACES { spaced(&|weight| weight) } else { "in binary".into() };
    let with_sum = || values.iter().chain([&sum]);
    Table::new()
        .with("pile", (1..=values.len()).map(|number| number.to_string()).chain(["XOR".into()]))
        .with("size", position.piles().iter().map(ToString::to_string).chain([String::new()]))
        .with(value_heading, with_sum().copied())
        .with(format!(" {binary_heading}"), with_sum().map(|value| format!(" {}", in_binary(value))))
}
