//! A review as rows for programs, and as a page for people.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::Review;
use crate::error::Result;
use crate::rules::Position;
use crate::solver::Verdict;
use crate::tables::{Heading, Page, Table};
use crate::text::counted;

/// A batch ends with this much text, so that memory does not grow with moves times piles.
const BATCH_BYTES: usize = 1 << 22;

impl Review {
    fn fields(&self) -> [(&'static str, Value); 6] {
        let (record, ending) = (self.record(), self.record().ending());
        [
            ("variant", record.game().name().into()),
            ("convention", record.game().convention().name().into()),
            ("players", record.players().to_vec().into()),
            ("start", record.start().to_string().into()),
            ("ending", ending.name().into()),
            ("winner", ending.winner().map(|seat| record.name(seat)).into()),
        ]
    }

    /// What stands above the rows: the game, the players, the start and the ending.
    pub fn heading(&self) -> Heading {
        let heading = Heading::new(format!("Moves: {}. {}", self.record().game(), self.record().outcome()));
        self.fields().into_iter().fold(heading, |heading, (field, value)| heading.with(field, value))
    }

    /// A row a move. [`Scoresheet`](super::Scoresheet) reads them back as the same game.
    pub fn table(&self) -> Table {
        self.rows(&mut 0, &mut self.record().start().clone(), usize::MAX)
    }

    /// The same rows a few megabytes at a time, and at least one batch.
    pub fn batches(&self) -> impl Iterator<Item = Result<Table>> + '_ {
        let (mut made, mut position) = (0, self.record().start().clone());
        let first = self.rows(&mut made, &mut position, BATCH_BYTES);
        let rest =
            move || (made < self.record().moves().len()).then(|| self.rows(&mut made, &mut position, BATCH_BYTES));
        [first].into_iter().chain(std::iter::from_fn(rest)).map(Ok)
    }

    /// The rows after the first `made`, which lead to `position`. Both are moved on.
    fn rows(&self, made: &mut usize, position: &mut Position, most_bytes: usize) -> Table {
        let record = self.record();
        let (mut words, mut positions, mut bytes) = (Vec::new(), vec![position.to_string()], 0);
        while let Some(chosen) = record.moves().get(*made + words.len()).filter(|_| bytes <= most_bytes) {
            words.push(chosen.in_words(position));
            position.apply(chosen);
            positions.push(position.to_string());
            bytes += words[words.len() - 1].len() + positions[words.len()].len();
        }
        let plies = *made + 1..*made + 1 + words.len();
        *made += words.len();
        Table::new()
            .with("ply", plies.clone())
            .with("player", plies.clone().map(|ply| record.name((ply - 1) % 2)))
            .with("move", &words)
            .with("before", &positions[..words.len()])
            .with("after", &positions[1..])
            .with("verdict", plies.clone().map(|ply| self.verdict(ply).name()))
            .naming_game(record.game())
            .with("grundy_before", plies.clone().map(|ply| self.grundy(ply - 1)))
            .with("grundy_after", plies.clone().map(|ply| self.grundy(ply)))
            .with("opponent", plies.clone().map(|ply| record.name(ply % 2)))
            .with("forfeit", plies.map(|ply| record.forfeit.as_deref().filter(|_| ply == record.moves().len())))
    }

    /// The moves with their values and verdicts, and where the game was decided.
    pub fn page(&self) -> Page {
        let (record, mut words, mut afters) = (self.record(), Vec::new(), Vec::new());
        record.visit_steps(|step| {
            words.push(step.chosen.in_words(step.before));
            afters.push(step.after.abridged());
        });
        let plies = || 1..=record.moves().len();
        let mut table = Table::new()
            .with("ply", plies())
            .with("player", plies().map(|ply| record.name((ply - 1) % 2)))
            .with("move", words)
            .with("after", afters);
        if self.grundy(0).is_some() {
            table = table.with("value before", plies().map(|ply| self.grundy(ply - 1)));
            table = table.with("value after", plies().map(|ply| self.grundy(ply)));
        }
        let verdicts = plies().map(|ply| match self.verdict(ply) {
            Verdict::Blunder => "blunder !",
            Verdict::AlreadyLost => "already lost",
            verdict => verdict.name(),
        });
        let [first, second] = record.players();
        let help = (0..2).map(|seat| (record.name(seat), record.help_used(seat))).filter(|used| used.1 != (0, 0));
        let help = help.map(|(name, (hints, undos))| {
            format!("{name} used {} and {}.\n", counted(hints, "hint"), counted(undos, "undo"))
        });
        Page::new()
            .title(format!("{}: {first} against {second}, from {}", record.game(), record.start().abridged()))
            .table("", table.with("verdict", verdicts))
            .text(format!("{}\n{}{}", self.sentences().join("\n"), help.collect::<String>(), record.outcome()))
    }
}

impl Serialize for Review {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut document = serializer.serialize_map(None)?;
        self.fields().iter().try_for_each(|(field, value)| document.serialize_entry(field, value))?;
        document.serialize_entry("rows", &self.table())?;
        document.end()
    }
}
