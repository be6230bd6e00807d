//! A game and its pattern.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Certainty, Pattern, PatternSearch, Period, Shape};
use crate::error::{Error, Limit, Result};
use crate::formula::{Formula, Kind, Language};
use crate::job::Job;
use crate::rules::{Game, Source};
use crate::tables::{Heading, Page, Table};
use crate::text::{grouped, printable};

const MOST_EMITTED_VALUES: u64 = 1_000_000;

/// A bound in a rule shows in a table this many times as long.
const HEAPS_PER_BOUND: u64 = 3;

/// What a search found out about one game. It serialises as its one row.
#[derive(Debug, Clone)]
pub struct Finding {
    game: Game,
    pattern: Pattern,
    /// The period with the values that it repeats, where those were kept.
    periodic: Option<Formula>,
    /// The last heap that a table can have, where that is known.
    furthest: Option<u64>,
    stopped_by: Option<Error>,
    /// A number in own rules that is too large for its effect to show in a conjecture's table.
    unseen_bound: Option<u64>,
}

impl PatternSearch<'_> {
    /// Finds the pattern, and proves it if a theorem or the prover can.
    pub fn run(self, job: &Job) -> Result<Finding> {
        let sequence = self.sequence(job)?;
        let (table, pattern) = (sequence.table(), sequence.surest_pattern(false, job)?);
        let listed = pattern.period().filter(|period| period.preperiod + period.period <= MOST_EMITTED_VALUES);
        let periodic = listed.map(|Period { preperiod, period, saltus }| {
            Formula::periodic(&sequence.first_values(preperiod + period), preperiod as usize, period as usize, saltus)
        });
        let stopped_by = sequence.stopped_by().cloned();
        let furthest = Some(if stopped_by.is_some() { table.len() - 1 } else { table.limit() });
        Ok(Finding { periodic, furthest, stopped_by, ..Finding::new(table.game().clone(), pattern) })
    }
}

impl Finding {
    pub(crate) fn new(game: Game, pattern: Pattern) -> Self {
        let source = game.source().filter(|_| pattern.certainty() == Certainty::Conjectured);
        let is_unseen = |bound: &u64| bound.saturating_mul(HEAPS_PER_BOUND) > pattern.checked_to();
        let unseen_bound = source.map(Source::largest_constant).filter(is_unseen);
        Self { game, pattern, periodic: None, furthest: None, stopped_by: None, unseen_bound }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Its pattern.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Whether nothing is proved, and a search can go as far as `heap`.
    pub fn can_go_on_to(&self, heap: u64) -> bool {
        !self.pattern.is_proved() && self.furthest.is_some_and(|furthest| heap <= furthest)
    }

    /// For a conjecture about own rules that hold a large number: the heap that a table must reach
    /// before that number's effect shows.
    pub fn telling_heap(&self) -> Option<u64> {
        self.unseen_bound.map(|bound| bound.saturating_mul(HEAPS_PER_BOUND))
    }

    /// Reasons to doubt the result, a sentence each.
    pub fn doubts(&self) -> Vec<String> {
        let last = grouped(self.pattern.checked_to());
        let bound = self.unseen_bound.map(grouped).map(|number| {
            format!(
                "the rules hold the number {number}, and the pattern comes from heaps 0 to {last} only. \
                 If that number bounds a move, the pattern may end there"
            )
        });
        let limit = self.stopped_by.as_ref().map(|limit| format!("the table ends at heap {last}: {limit}"));
        limit.into_iter().chain(bound).collect()
    }

    /// The pattern as a function to paste, under a comment that says how sure it is.
    pub fn code(&self, language: Language) -> Result<String> {
        let formula = match (&self.pattern.shape, &self.periodic) {
            (Shape::Formula(formula), _) | (_, Some(formula)) => formula,
            (Shape::Period(period), _) if period.preperiod + period.period > MOST_EMITTED_VALUES => {
                let [needed, most] = [period.preperiod + period.period, MOST_EMITTED_VALUES].map(grouped);
                let message = format!("the code would list {needed} values, and lists at most {most}");
                return Err(Error::over(Limit::Rows, MOST_EMITTED_VALUES, message));
            }
            (Shape::None, _) => {
                let broken = self.pattern.broken().map_or(String::new(), |broken| format!(" {broken}"));
                return Err(Error::input((self.pattern.description() + &broken).trim_end_matches('.')));
            }
            _ => return Err(Error::input("a survey keeps no values to write code from; search this game alone")),
        };
        let last = grouped(self.pattern.checked_to());
        let status = match self.pattern.certainty() {
            Certainty::Proved(theorem) => {
                format!("Status: proved for every pile, by {theorem}. Checked for heaps 0 to {last}.")
            }
            _ => format!("Status: conjectured. Checked for heaps 0 to {last} only: a larger pile may break it."),
        };
        let game = format!("Game: {}.", printable(&self.game.to_string()));
        let doubts = self.doubts().into_iter().map(|doubt| format!("Warning: {}.", printable(&doubt)));
        Ok(formula.emit(language, [status, game].into_iter().chain(doubts)))
    }

    /// What rows of findings say about themselves.
    pub fn heading() -> Heading {
        Heading::new("Patterns in Grundy values")
    }

    /// Its one row.
    pub fn table(&self) -> Table {
        Self::rows(std::slice::from_ref(self))
    }

    /// The game, its pattern and how far it was computed.
    pub fn page(&self) -> Page {
        Page::new().text(self.game.to_string()).sentence(self.sentences())
    }

    fn sentences(&self) -> String {
        let broken = self.pattern.broken().map_or(String::new(), |broken| format!("{broken}\n"));
        format!("{}\n{broken}Computed heaps 0 to {}.", self.pattern.description(), grouped(self.pattern.checked_to()))
    }

    /// The columns that people are shown.
    pub(crate) fn brief_rows(findings: &[Self]) -> Table {
        let patterns = || findings.iter().map(Self::pattern);
        let of_period = |part: fn(Period) -> u64| patterns().map(move |pattern| pattern.period().map(part));
        Table::new()
            .with("variant", findings.iter().map(|finding| finding.game.name()))
            .with("kind", patterns().map(|pattern| pattern.kind().map_or("none", Kind::name)))
            .with("preperiod", of_period(Period::preperiod))
            .with("period", of_period(Period::period))
            .with("saltus", of_period(Period::saltus))
            .with("status", patterns().map(|pattern| pattern.certainty().to_string()))
            .with("checked_to", patterns().map(Pattern::checked_to))
    }

    pub(crate) fn rows(findings: &[Self]) -> Table {
        let breaks = || findings.iter().map(|finding| finding.pattern.broken());
        Self::brief_rows(findings)
            .with("description", findings.iter().map(|finding| finding.pattern.description()))
            .mathematical("description")
            .with("convention", findings.iter().map(|finding| finding.game.convention().name()))
            .with("broken_period", breaks().map(|broken| Some(broken?.period()?.period)))
            .with("broken_at", breaks().map(|broken| Some(broken?.heap())))
    }
}

/// The words of its page, on as few lines.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", printable(&self.game.to_string()), self.sentences())
    }
}

impl Serialize for Finding {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.table().row(0).serialize(serializer)
    }
}
