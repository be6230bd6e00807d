//! An exam's results as a person reads them.

use super::{Grade, Grading, Marks};
use crate::agents::AgentSpec;
use crate::arena::bounds::span;
use crate::arena::short_names;
use crate::tables::{Page, Table};
use crate::text::{bar, counted, grouped, percent, printable};

impl Grading {
    /// One agent on one board in detail; several in a row each.
    pub fn page(&self) -> Page {
        let (title, body) = match &self.grades[..] {
            [only] => (format!("{} in {}", printable(only.agent()), self.game), in_detail(only)),
            _ => (self.game.to_string(), Page::new().table("", self.side_by_side()).text(KEY)),
        };
        Page::new().title(title).text(self.conditions()).and(body).text(self.warnings())
    }

    /// What the accuracies do not show, in a line each: forfeits, entries that could not start, and how learners trained.
    pub fn warnings(&self) -> String {
        let (names, mut text) = (self.short_names(), String::new());
        for (grade, name) in self.grades.iter().zip(&names) {
            text += &grade.forfeits.in_words(name, "position");
            if let lost @ 1.. = grade.marks().forfeits_when_lost {
                text +=
                    &format!("Accuracy does not count the {} that {name} forfeited.\n", counted(lost, "lost position"));
            }
        }
        text.extend(self.disqualified.iter().map(|entry| format!("{entry}\n")));
        if let Some(learner) = self.grades.iter().find(|grade| matches!(grade.spec(), Some(AgentSpec::QLearn(_)))) {
            text += &match &learner.practice {
                Some(starts) => format!("Learners practised from: {}.\n", printable(starts)),
                None => "Learners practised on the boards that they were then tested on.\n".into(),
            };
            if self.repeats == 1 {
                text += "A learner's interval describes one trained table; another seed trains another.\n";
            }
        }
        text
    }

    /// The positions where all grades share them, and the seed, in a line.
    pub(crate) fn conditions(&self) -> String {
        let (board, seed) = (self.grades[0].board(), self.seed);
        let seeds = if self.repeats == 1 {
            format!("seed {seed}")
        } else {
            format!("{} repeats from seed {seed}", grouped(self.repeats))
        };
        if self.has_one_board() {
            return format!("Positions: {}; {seeds}", printable(board));
        }
        let boards = self.grades.iter().take_while(|grade| grade.agent() == self.grades[0].agent()).count() as u64;
        format!("{}; {seeds}", counted(boards, "board"))
    }

    pub(crate) fn has_one_board(&self) -> bool {
        self.grades.iter().all(|grade| grade.board() == self.grades[0].board())
    }

    /// By grade.
    pub(crate) fn short_names(&self) -> Vec<String> {
        let by_agent = || self.grades.chunk_by(|one, next| one.agent() == next.agent());
        let names = short_names(&by_agent().map(|grades| grades[0].agent().to_owned()).collect::<Vec<_>>());
        by_agent().zip(names).flat_map(|(grades, name)| vec![name; grades.len()]).collect()
    }

    fn side_by_side(&self) -> Table {
        let marks = || self.grades.iter().map(Grade::marks);
        let mut table = Table::new().with("agent", self.short_names());
        if !self.has_one_board() {
            table = table.with("board", self.grades.iter().map(Grade::board_in_brief));
        }
        table = with_accuracy(table, marks())
            .with("95% interval", marks().map(|marks| Some(marks.accuracy()?.percent_range())));
        with_chance(table, marks())
    }
}

const KEY: &str = "\
The positions are those with a winning move; the agent found one in this share of them.
Chance is how often a move at random would.";

impl Grade {
    /// Such as `3 piles of 0-9`.
    pub(crate) fn board_in_brief(&self) -> String {
        let piles = if self.pile_counts() == (1..=1) { "pile" } else { "piles" };
        format!("{} {piles} of {}", span(&self.pile_counts(), "-"), span(&self.pile_sizes(), "-"))
    }
}

fn with_accuracy<'a>(table: Table, rows: impl Iterator<Item = &'a Marks> + Clone) -> Table {
    table
        .with("positions", rows.clone().map(|marks| grouped(marks.winning_positions())))
        .with("found", rows.clone().map(|marks| Some(percent(marks.accuracy()?.value))))
        .with("", rows.map(|marks| Some(bar(marks.accuracy()?.value, 20))))
}

/// Forfeits too, if there are any.
fn with_chance<'a>(table: Table, rows: impl Iterator<Item = &'a Marks> + Clone) -> Table {
    let table = table.with("chance", rows.clone().map(|marks| marks.chance().map(percent)));
    let any_forfeit = rows.clone().any(|marks| marks.forfeits() > 0);
    if any_forfeit { table.with("forfeits", rows.map(|marks| grouped(marks.forfeits()))) } else { table }
}

fn in_detail(grade: &Grade) -> Page {
    let (marks, positions) = (grade.marks(), counted(grade.positions(), "position"));
    let Some((found, chance)) = marks.accuracy().zip(marks.chance()) else {
        return Page::new().text(format!("None of the {positions} has a winning move to find."));
    };
    let (asked, correct) = (marks.winning_positions(), marks.correct());
    let finding = format!(
        "Of {positions}, {} have a winning move. It found one in {}: {} ({}).\nA move at random would find one in {}.",
        grouped(asked),
        grouped(correct),
        percent(found.value),
        found.percent_range(),
        percent(chance)
    );
    let (bands, sizes) = (|| grade.by_size().map(|band| band.1), grade.by_size().map(|band| span(&band.0, "-")));
    let page = Page::new()
        .text(finding)
        .table("", with_chance(with_accuracy(Table::new().with("counters", sizes), bands()), bands()));
    match grade.wrong().select(&["position", "agent_move", "best_move"]) {
        Ok(wrong) if wrong.height() > 0 => page.table(
            format!("The first {} of the {} that it got wrong:", wrong.height(), grouped(asked - correct)),
            wrong,
        ),
        _ => page,
    }
}
