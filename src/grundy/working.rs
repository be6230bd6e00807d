//! Values worked out as they are taught: each move, what it leaves and is worth, and then the mex.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::{GO_ON, Game, Move, Pile, Position, STOP};
use crate::tables::{Heading, Page, Row, Table};
use crate::text::{counted, grouped};

const LARGEST_PILE: u64 = 1_000;
const MOST_MOVES: usize = 1_000_000;

/// A page shows so many moves of one kind in full, and of more only so many at each end.
const MOST_UNFOLDED: usize = 8;
const SHOWN_AT_EACH_END: usize = 3;
/// It shows so many of the piles with a state that one heap rests on, and so many runs of values in a mex.
const MOST_SUPPORTING: usize = 3;
const MOST_RUNS: usize = 8;

/// How each value of a table follows from the moves.
///
/// It serialises as the table's rows, each with its `options`.
#[derive(Debug, Clone)]
pub struct Working {
    game: Game,
    rows: Table,
    /// For each row, the piles with a state that it is the first to need, and last its own.
    steps: Vec<Vec<Step>>,
}

#[derive(Debug, Clone, serde::Serialize)]
struct Step {
    #[serde(serialize_with = "as_text")]
    position: Position,
    value: u64,
    options: Vec<Outcome>,
}

#[derive(Debug, Clone, serde::Serialize)]
struct Outcome {
    #[serde(rename = "move")]
    words: String,
    #[serde(serialize_with = "as_text")]
    result: Position,
    value: u64,
}

fn as_text<S: Serializer>(position: &Position, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

/// Makes steps, within the limits, from the values that a table gives.
struct Worker<'a, V> {
    game: &'a Game,
    value_of: V,
    moves: usize,
    job: &'a Job,
}

impl<V: FnMut(&[Pile]) -> Result<u64>> Worker<'_, V> {
    fn step(&mut self, position: Position) -> Result<Step> {
        self.job.check()?;
        let (game, mut options, mut failure) = (self.game, Vec::new(), None);
        let mut add = |chosen: &Move, left: &[Pile]| match self.outcome(chosen.in_words(&position), left) {
            Ok(outcome) => {
                options.push(outcome);
                GO_ON
            }
            Err(error) => {
                failure = Some(error);
                STOP
            }
        };
        let _ = match game.pile_rules() {
            Some(rules) => {
                rules.visit_options(position.piles()[0], &mut |left| add(&Move::replacing(&position, 0, left), left))
            }
            None => game.visit_moves(&position, |chosen| add(chosen, position.after(chosen).piles())),
        };
        failure.map_or(Ok(()), Err)?;
        let step = Step { value: (self.value_of)(position.piles())?, position, options };
        let values = step.option_values();
        let mex = (0..).find(|value| !values.contains(value)).filter(|_| !values.is_empty());
        if mex.unwrap_or(game.is_misere().into()) != step.value {
            return Err(Error::failure(format!("the moves from {} contradict its value", step.position)));
        }
        Ok(step)
    }

    fn outcome(&mut self, words: String, left: &[Pile]) -> Result<Outcome> {
        self.moves += 1;
        if self.moves > MOST_MOVES {
            let message = format!("the working would have more than the limit of {} moves", grouped(MOST_MOVES as u64));
            return Err(Error::over(Limit::Moves, MOST_MOVES as u64, message));
        }
        // No pile at all is written as a pile of 0, unless that has a move.
        let is_0 = left.is_empty() && self.game.pile_rules().is_some_and(|rules| !rules.has_option(Pile::EMPTY));
        let result = left.iter().copied().chain(is_0.then_some(Pile::EMPTY)).collect();
        Ok(Outcome { words, result, value: (self.value_of)(left)? })
    }

    /// The steps for `heap` and for the piles with a state that it leads to, each after those that it needs.
    fn steps_for(&mut self, heap: u64, done: &mut FxHashSet<Pile>) -> Result<Vec<Step>> {
        let with_needs = |step: Step| {
            let parts = step.options.iter().flat_map(|option| option.result.piles());
            (parts.copied().filter(|part| part.state != 0).rev().collect::<Vec<_>>(), step)
        };
        let (mut path, mut steps) = (vec![with_needs(self.step(Position::new([heap]))?)], Vec::new());
        while let Some((needs, _)) = path.last_mut() {
            match needs.pop() {
                Some(pile) if done.insert(pile) => path.push(with_needs(self.step([pile].into_iter().collect())?)),
                Some(_) => {}
                None => steps.extend(path.pop().map(|(_, step)| step)),
            }
        }
        Ok(steps)
    }
}

impl Working {
    /// Refuses a pile that is too large to work out. Ask before a table is computed for it.
    pub fn admit(pile: u64) -> Result<()> {
        if pile <= LARGEST_PILE {
            return Ok(());
        }
        let message = format!("a pile of `{pile}` is too large to work out: the limit is {}", grouped(LARGEST_PILE));
        Err(Error::over(Limit::LastHeap, LARGEST_PILE, message))
    }

    /// For independent piles. `rows` has a row for each heap, and `value_of` gives the value of some
    /// piles together under the game's convention.
    pub(crate) fn of_heaps(
        game: &Game,
        heaps: impl IntoIterator<Item = u64>,
        rows: impl FnOnce() -> Table,
        value_of: impl FnMut(&[Pile]) -> Result<u64>,
        job: &Job,
    ) -> Result<Self> {
        let (mut worker, mut done) = (Worker { game, value_of, moves: 0, job }, FxHashSet::default());
        let steps = heaps.into_iter().map(|heap| Self::admit(heap).and_then(|()| worker.steps_for(heap, &mut done)));
        Ok(Self { game: game.clone(), steps: steps.collect::<Result<_>>()?, rows: rows() })
    }

    /// The same for coupled piles, with a row for each position.
    pub(crate) fn of_positions(
        game: &Game,
        positions: impl IntoIterator<Item = Position>,
        rows: impl FnOnce() -> Table,
        value_of: impl FnMut(&[Pile]) -> Result<u64>,
        job: &Job,
    ) -> Result<Self> {
        let mut worker = Worker { game, value_of, moves: 0, job };
        let steps = positions.into_iter().map(|position| {
            position.piles().iter().try_for_each(|pile| Self::admit(pile.size))?;
            Ok(vec![worker.step(position)?])
        });
        Ok(Self { game: game.clone(), steps: steps.collect::<Result<_>>()?, rows: rows() })
    }

    /// The value that each row comes to.
    pub fn values(&self) -> impl Iterator<Item = u64> {
        self.steps.iter().filter_map(|steps| Some(steps.last()?.value))
    }

    /// What its [`table`](Self::table) says about itself.
    pub fn heading(&self) -> Heading {
        Heading::of_game("The working of each value", &self.game)
    }

    /// A row for each move: `position`, `grundy`, `move`, `result`, `value`. A position without a move has one row.
    pub fn table(&self) -> Table {
        let mut rows: Vec<(&Step, Option<&Outcome>)> = Vec::new();
        for step in self.steps.iter().flatten() {
            rows.extend(
                step.options.iter().map(Some).chain(step.options.is_empty().then_some(None)).map(|one| (step, one)),
            );
        }
        Table::new()
            .with("position", rows.iter().map(|(step, _)| step.position.to_string()))
            .with("grundy", rows.iter().map(|(step, _)| step.value))
            .with("move", rows.iter().map(|(_, option)| option.map(|option| &option.words)))
            .with("result", rows.iter().map(|(_, option)| option.map(|option| option.result.to_string())))
            .with("value", rows.iter().map(|(_, option)| option.map(|option| option.value)))
            .naming_game(&self.game)
    }

    /// The working as a person reads it, with long lists folded.
    pub fn page(&self) -> Page {
        let mut page = Page::new().text(format!("{}\n{}", self.game, self.game.rule())).sentence(self.method());
        for steps in &self.steps {
            let folded = steps.len().saturating_sub(1 + MOST_SUPPORTING);
            if let Some(own) = steps.last().filter(|_| folded > 0) {
                let more = counted(folded as u64, "more pile");
                page = page
                    .sentence(format!("Heap {} rests on {more} with a state, worked out as these are.", own.position));
            }
            page = steps[folded..].iter().fold(page, |page, step| step.set_on(page, &self.game));
        }
        page
    }

    fn method(&self) -> String {
        let options = || self.steps.iter().flatten().flat_map(|step| &step.options);
        let splits = self.game.pile_rules().is_some() && options().any(|option| option.result.piles().len() > 1);
        let lines = [
            (
                true,
                "A value G is the mex of the values that a move can leave: the least of 0, 1, 2, … that is not among them.",
            ),
            (self.game.is_misere(), "In misère play a position without a move is won, and is worth 1."),
            (splits && !self.game.is_misere(), "Several piles are worth the XOR of their values."),
            (
                splits && self.game.is_misere(),
                "Misère values do not XOR: several piles have one value together, found in the same way.",
            ),
            (
                self.steps.iter().any(|steps| steps.len() > 1),
                "A pile that remembers something, such as a spent pass, is written SIZE:STATE.",
            ),
        ];
        lines.iter().filter(|line| line.0).map(|line| line.1).collect::<Vec<_>>().join("\n")
    }
}

impl Step {
    fn option_values(&self) -> BTreeSet<u64> {
        self.options.iter().map(|option| option.value).collect()
    }

    fn set_on(&self, page: Page, game: &Game) -> Page {
        let is_heap = game.pile_rules().is_some();
        let (noun, values_add) = (if is_heap { "Heap" } else { "Position" }, is_heap && !game.is_misere());
        let (position, name) = (&self.position, value_name(self.position.piles()));
        if self.options.is_empty() {
            return page.sentence(format!("{noun} {position} has no move, so {name} = {}.", self.value));
        }
        // A pass stands apart from taking, and each number of piles that is left from the others.
        let kind =
            |option: &&Outcome| (option.result.piles().len(), option.result.piles().iter().any(|pile| pile.state != 0));
        let mut options: Vec<&Outcome> = self.options.iter().collect();
        options.sort_by_key(kind);
        let line = |option: &&Outcome| [option.words.clone(), option.result.to_string(), option.worth(values_add)];
        let mut lines: Vec<[String; 3]> = Vec::new();
        for alike in options.chunk_by(|a, b| kind(a) == kind(b)) {
            if alike.len() <= MOST_UNFOLDED {
                lines.extend(alike.iter().map(line));
                continue;
            }
            let (first, rest) = alike.split_at(SHOWN_AT_EACH_END);
            let (folded, last) = rest.split_at(rest.len() - SHOWN_AT_EACH_END);
            let worth = format!("one of {{{}}}", in_runs(&folded.iter().map(|option| option.value).collect()));
            let fold = [format!("… {}", counted(folded.len() as u64, "more move")), String::new(), worth];
            lines.extend(first.iter().map(line).chain([fold]).chain(last.iter().map(line)));
        }
        let mex = format!("{name} = mex{{{}}} = {}", in_runs(&self.option_values()), self.value);
        lines.push(["the mex".into(), String::new(), mex]);
        let columns = ["move", "leaves", "worth"].into_iter().enumerate();
        let table =
            columns.fold(Table::new(), |table, (index, name)| table.with(name, lines.iter().map(|line| &line[index])));
        page.table(format!("{noun} {position}"), table.mathematical("worth"))
    }
}

impl Outcome {
    /// `G(1) XOR G(2) = 3` where values add, and otherwise `G(1, 2) = 3`.
    fn worth(&self, values_add: bool) -> String {
        let piles = self.result.piles();
        if piles.is_empty() {
            return self.value.to_string();
        }
        let names: Vec<String> = piles.chunks(if values_add { 1 } else { piles.len() }).map(value_name).collect();
        format!("{} = {}", names.join(" XOR "), self.value)
    }
}

fn value_name(piles: &[Pile]) -> String {
    format!("G({})", piles.iter().map(Pile::to_string).collect::<Vec<_>>().join(", "))
}

/// `0, …, 8, 11`. Past the first few runs only the last value is given, which leaves the mex plain to see.
fn in_runs(values: &BTreeSet<u64>) -> String {
    let values: Vec<u64> = values.iter().copied().collect();
    let written = |run: &[u64]| match run {
        [first, _, _, _, _, .., last] => format!("{first}, …, {last}"),
        _ => run.iter().map(u64::to_string).collect::<Vec<_>>().join(", "),
    };
    let mut runs: Vec<String> = values.chunk_by(|a, b| a + 1 == *b).map(written).collect();
    if runs.len() > MOST_RUNS {
        runs.splice(MOST_RUNS - 1.., [format!("some more up to {}", values[values.len() - 1])]);
    }
    runs.join(", ")
}

impl Serialize for Working {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(serde::Serialize)]
        struct Explained<'a> {
            #[serde(flatten)]
            row: Row<'a>,
            options: &'a [Outcome],
        }
        let (mut rows, mut supporting) = (Vec::new(), Vec::new());
        for (own, needed) in self.steps.iter().filter_map(|steps| steps.split_last()) {
            rows.push(Explained { row: self.rows.row(rows.len()), options: &own.options });
            supporting.extend(needed);
        }
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("variant", self.game.name())?;
        fields.serialize_entry("convention", &self.game.convention())?;
        fields.serialize_entry("rows", &rows)?;
        fields.serialize_entry("supporting", &supporting)?;
        fields.end()
    }
}
