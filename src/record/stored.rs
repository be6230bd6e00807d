//! A saved game: versioned JSON that is checked move by move when it is read.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZeroU32;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::conduct::{Conduct, Undone};
use super::{Ending, LONGEST_NAME, Record};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::notation::sheet::LARGEST_TYPED_FILE;
use crate::notation::{GameSpec, decode, parse_pile};
use crate::rules::{Game, Move, Position};
use crate::solver::Verdict;
use crate::store::{self, Format};
use crate::text::{printable, quoted, shortened};

const FORMAT: Format = Format { name: "nimlab-game", version: 2 };

/// A record, with what is needed to go on playing it.
#[derive(Debug, Clone)]
pub struct SavedGame {
    pub(crate) record: Record,
    /// The agent in each seat as it was named; None for a person.
    pub(crate) agents: [Option<String>; 2],
    /// Where the agents' random choices come from.
    pub(crate) seed: u64,
}

#[derive(Deserialize)]
struct Heading {
    #[serde(default)]
    format: Value,
    #[serde(default)]
    version: Value,
}

/// What version 2 added is left out where it is empty, so the checksums of version 1 hold.
#[derive(Serialize, Deserialize)]
struct Document {
    #[serde(flatten)]
    game: GameSpec,
    start: String,
    players: [StoredPlayer; 2],
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    began: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    moves: Vec<StoredMove>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hints: Vec<StoredHints>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    undone: Vec<StoredUndo>,
    ending: StoredEnding,
    #[serde(skip_serializing)]
    checksum: String,
}

#[derive(Serialize, Deserialize)]
struct StoredPlayer {
    name: String,
    agent: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMove {
    #[serde(rename = "move")]
    words: String,
    /// What each pile that changes becomes, by its number.
    piles: BTreeMap<usize, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct StoredHints {
    ply: NonZeroU32,
    hints: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredUndo {
    ply: NonZeroU32,
    #[serde(rename = "move")]
    words: String,
    before: String,
    verdict: String,
    time: Option<String>,
    hints: u32,
}

#[derive(Serialize, Deserialize, PartialEq)]
struct StoredEnding {
    kind: String,
    winner: Option<String>,
    cause: Option<String>,
}

impl StoredEnding {
    fn of(record: &Record) -> Self {
        let ending = record.ending();
        let winner = ending.winner().map(|seat| ["first", "second"][seat].into());
        Self { kind: ending.name().into(), winner, cause: record.forfeit.clone() }
    }
}

fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data is valid JSON")
}

fn one_a_line(items: &[impl Serialize]) -> String {
    let lines: Vec<String> = items.iter().map(|item| format!("\n    {}", compact(item))).collect();
    format!("[{}\n  ]", lines.join(","))
}

impl Document {
    /// Checks every move against the rules, and then the ending.
    fn replayed(&self, game: Game, job: &Job) -> Result<Record> {
        let start: Position = self.start.parse().map_err(|error: Error| error.at("the start"))?;
        game.admit(&start, job).map_err(|error| error.at("the start"))?;

        let mut record = Record::new(game, start, self.players.each_ref().map(|player| player.name.clone()));
        for (index, stored) in self.moves.iter().enumerate() {
            job.check()?;
            let pushed = checked_move(&record, stored).and_then(|chosen| record.push_within_limits(chosen));
            pushed.map_err(|error| error.at(format!("move {}", index + 1)))?;
        }
        if let (Ending::Unfinished, Some(cause)) = (record.ending(), &self.ending.cause) {
            record.forfeit(cause);
        }
        record.game.fault()?;
        if self.ending != StoredEnding::of(&record) {
            return Err(Error::input("its ending is not the one that its moves lead to, so it was edited"));
        }
        Ok(record)
    }

    /// Covers the contents and not their layout, so a file survives being reformatted.
    fn checksum(&self) -> String {
        format!("{:08x}", crc32fast::hash(compact(self).as_bytes()))
    }

    fn conduct(&self) -> Result<Conduct> {
        let time = |text: &Option<String>| {
            let read = |text: &str| text.parse().map_err(|_| Error::input(format!("{} is not a time", quoted(text))));
            text.as_deref().map(read).transpose()
        };
        let mut conduct = Conduct {
            began: time(&self.began)?,
            group: self.group.as_ref().map(|name| shortened(name, LONGEST_NAME)),
            is_agent: self.players.each_ref().map(|player| player.agent.is_some()),
            hints: self.hints.iter().map(|seen| (seen.ply.get() as usize, seen.hints)).collect(),
            ..Conduct::default()
        };
        for (ply, stored) in (1..).zip(&self.moves) {
            conduct.times.extend(time(&stored.time)?.map(|time| (ply, time)));
        }
        for stored in &self.undone {
            let verdicts = [Verdict::Winning, Verdict::Blunder, Verdict::AlreadyLost, Verdict::Unknown];
            let verdict = verdicts.into_iter().find(|verdict| verdict.name() == stored.verdict);
            conduct.undone.entry(stored.ply.get() as usize).or_default().push(Undone {
                words: printable(&stored.words),
                before: printable(&stored.before),
                verdict: verdict
                    .ok_or_else(|| Error::input(format!("{} is not a verdict", quoted(&stored.verdict))))?,
                time: time(&stored.time)?,
                hints: stored.hints,
            });
        }
        Ok(conduct)
    }
}

/// Whether a file is meant as JSON. A typed position may begin with a brace too, but not with `{"`.
pub(super) fn is_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|inside| inside.is_empty() || inside.starts_with('"')) || text.contains(&compact(&FORMAT.name))
}

fn damaged(error: serde_json::Error) -> Error {
    let what = if error.is_eof() { "the saved game is cut short" } else { "the saved game is damaged" };
    Error::input(format!("{what}: {}", shortened(&error.to_string(), 200)))
}

impl SavedGame {
    /// The game so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Where the agents' random choices come from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Reads a file, and checks it as [`from_json`](Self::from_json) does.
    pub fn read(path: impl AsRef<Path>, job: &Job) -> Result<Self> {
        let path = path.as_ref();
        let bytes = store::read(path, LARGEST_TYPED_FILE)?;
        let saved = decode(&bytes).and_then(|text| match is_json(&text) {
            true => Self::from_json(&text, job),
            false => Err(Error::input("it is not a saved game; a typed one can be replayed, but not resumed")),
        });
        saved.map_err(|error| error.at(store::shown(path)))
    }

    /// Checks every move against the rules, then the ending, then the checksum.
    pub fn from_json(text: &str, job: &Job) -> Result<Self> {
        let heading: Heading = serde_json::from_str(text).map_err(damaged)?;
        FORMAT.version_of(&json!({"format": heading.format, "version": heading.version}))?;
        let document: Document = serde_json::from_str(text).map_err(damaged)?;
        let mut record = document.game.read_with(|game| document.replayed(game, job))?;
        if document.checksum != document.checksum() {
            return Err(Error::input(
                "it was edited after it was saved: its checksum does not match. Restore it, or type the game as a position a line",
            ));
        }
        record.conduct = document.conduct()?;
        Ok(Self { record, seed: document.seed, agents: document.players.map(|player| player.agent) })
    }

    /// Writes a field a line, and a move a line.
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let (record, conduct) = (&self.record, &self.record.conduct);
        let mut moves = Vec::with_capacity(record.moves.len());
        record.visit_steps(|step| {
            let piles = step.chosen.changes().iter().map(|(index, pile)| (index + 1, pile.to_string())).collect();
            let time = conduct.times.get(&step.ply).map(Timestamp::to_string);
            moves.push(StoredMove { words: step.chosen.in_words(step.before), piles, time });
        });
        let number = |ply: usize| NonZeroU32::new(ply as u32).expect("plies count from 1");
        let undone = conduct.undone.iter().flat_map(|(&ply, tries)| {
            tries.iter().map(move |undone| StoredUndo {
                ply: number(ply),
                words: undone.words.clone(),
                before: undone.before.clone(),
                verdict: undone.verdict.name().into(),
                time: undone.time.map(|time| time.to_string()),
                hints: undone.hints,
            })
        });
        let document = Document {
            game: GameSpec::of(&record.game),
            start: record.start.to_string(),
            players: [0, 1]
                .map(|seat| StoredPlayer { name: record.players[seat].clone(), agent: self.agents[seat].clone() }),
            seed: self.seed,
            began: conduct.began.map(|time| time.to_string()),
            group: conduct.group.clone(),
            moves,
            hints: conduct.hints.iter().map(|(&ply, &hints)| StoredHints { ply: number(ply), hints }).collect(),
            undone: undone.collect(),
            ending: StoredEnding::of(record),
            checksum: String::new(),
        };

        let opening = [FORMAT.heading(), json!(document.game)];
        let opening = opening.iter().filter_map(Value::as_object).flatten();
        let mut fields: Vec<_> = opening.map(|(key, value)| (key.as_str(), compact(value))).collect();
        fields.extend([("start", compact(&document.start)), ("players", compact(&document.players))]);
        fields.push(("seed", compact(&document.seed)));
        fields.extend(document.began.iter().map(|began| ("began", compact(began))));
        fields.extend(document.group.iter().map(|group| ("group", compact(group))));
        fields.push(("moves", one_a_line(&document.moves)));
        fields.extend((!document.hints.is_empty()).then(|| ("hints", one_a_line(&document.hints))));
        fields.extend((!document.undone.is_empty()).then(|| ("undone", one_a_line(&document.undone))));
        fields.extend([("ending", compact(&document.ending)), ("checksum", compact(&document.checksum()))]);
        let lines: Vec<String> = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
        let text = format!("{{\n{}\n}}\n", lines.join(",\n"));
        if text.len() as u64 > LARGEST_TYPED_FILE {
            return Err(Error::past(Limit::Input, LARGEST_TYPED_FILE, "a saved game has at most {} bytes"));
        }
        Ok(out.write_all(text.as_bytes())?)
    }
}

fn checked_move(record: &Record, stored: &StoredMove) -> Result<Move> {
    let changes = stored.piles.iter().map(|(number, pile)| match number.checked_sub(1) {
        Some(index) => Ok((index, parse_pile(pile)?)),
        None => Err(Error::input("there is no pile 0")),
    });
    let proposal = Move::changing(changes.collect::<Result<Vec<_>>>()?);
    record.game.legal_move(&record.position, &proposal).filter(|legal| *legal == proposal).ok_or_else(|| {
        let (piles, from) = (quoted(&compact(&stored.piles)), record.position.abridged());
        Error::input(format!("{piles} is not a legal move from {from}, so the file was edited"))
    })
}
