//! One tournament file: recognising it, trying its checksum, and reading its settings and games.

use std::fmt;
use std::io::{BufReader, Read};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::digest::Digest;
use super::stored_game::StoredGame;
use super::{FORMAT, changed, damaged, parquet};
use crate::arena::schedule::Schedule;
use crate::arena::tally::Tally;
use crate::arena::{GameLog, Plan, Shard};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::Game;
use crate::store;
use crate::text::grouped;

type VisitGames<'a> = &'a mut dyn FnMut(u64, &str, &[GameLog]) -> Result<()>;

const PARQUET_MAGIC: &[u8] = b"PAR1";
const LARGEST_JSON: u64 = 4_000_000_000;

fn opening(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    store::open(path)?.take(1 << 16).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether a file begins as a tournament's CSV does, or its standings in JSON.
fn lacks_settings(opening: &str) -> bool {
    let is_standings =
        opening.contains("\n  \"pairings\": [") && !is_marked(opening) && !opening.contains("\"checksum\"");
    is_standings || opening.trim_start_matches('\u{feff}').starts_with("game,round,first,second,")
}

fn is_marked(text: &str) -> bool {
    let names_the_format =
        |rest: &str| rest.trim_start_matches([':', ' ']).starts_with(&format!("\"{}\"", FORMAT.name));
    text.split("\"format\"").skip(1).any(names_the_format)
}

/// Whether the file looks like one that a tournament wrote. It may still be damaged.
pub fn is_tournament_file(path: &Path) -> bool {
    // Looking into a pipe would use its first bytes up.
    let Some(bytes) = path.is_file().then(|| opening(path).ok()).flatten() else { return false };
    let text = String::from_utf8_lossy(&bytes);
    if !bytes.starts_with(PARQUET_MAGIC) {
        return is_marked(&text) || lacks_settings(&text) || text.contains("\"content:");
    }
    parquet::fields(path).is_none_or(|fields| fields.contains("\"shard\"") || is_marked(&fields))
}

/// Everything in a file but its rows.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    format: Value,
    version: Value,
    settings: Value,
    shard: Value,
    checksum: Option<String>,
    tally: Option<Tally>,
}

pub(super) struct ShardFile {
    pub(super) path: PathBuf,
    pub(super) plan: Plan,
    pub(super) shard: Shard,
    /// Where its rows are standings and not games.
    pub(super) tally: Option<Tally>,
    is_parquet: bool,
    is_sealed: bool,
}

fn read_json<T>(path: &Path, reader: impl for<'de> DeserializeSeed<'de, Value = T>) -> Result<T> {
    let file = store::open(path)?;
    if file.metadata()?.len() > LARGEST_JSON {
        return Err(Error::past(Limit::Input, LARGEST_JSON, "JSON is read up to {} bytes; save large runs as Parquet"));
    }
    let mut bytes = BufReader::new(file);
    bytes.seek_relative(if opening(path)?.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 })?;
    let mut source = serde_json::Deserializer::from_reader(bytes);
    reader.deserialize(&mut source).and_then(|found| source.end().map(|()| found)).map_err(damaged)
}

impl ShardFile {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let opening = opening(path)?;
        let is_parquet = opening.starts_with(PARQUET_MAGIC);
        let (header, is_whole) = if is_parquet {
            let (fields, is_whole) = parquet::heading(path)?;
            let header = (!fields.is_empty()).then(|| serde_json::from_str(&fields)).transpose().map_err(damaged)?;
            (header.unwrap_or_default(), is_whole)
        } else if lacks_settings(&String::from_utf8_lossy(&opening)) {
            return Err(Error::input("a tournament's CSV and its printed standings lack its settings")
                .advise("save its games as FILE.parquet or FILE.json, which carry them"));
        } else {
            let header: Header = read_json(path, PhantomData)?;
            let is_right =
                |stated: &String| Ok::<_, Error>(read_json::<Digest>(path, PhantomData)?.to_string() == *stated);
            let is_whole = header.checksum.as_ref().map(is_right).transpose()?;
            (header, is_whole)
        };
        match (FORMAT.version_of(&json!({"format": header.format, "version": header.version}))?, is_whole) {
            (_, Some(false)) => return Err(changed()),
            (2.., None) => return Err(damaged("its checksum is missing")),
            _ => {}
        }
        let plan = Plan::deserialize(header.settings).map_err(damaged)?;
        let shard = Shard::deserialize(header.shard).map_err(damaged)?;
        plan.check(shard).map_err(damaged)?;
        let is_sound =
            |tally: &Tally| is_whole.is_some() && shard == Shard::WHOLE && tally.has_the_shape_of(&Tally::new(&plan));
        if !header.tally.as_ref().is_none_or(is_sound) {
            return Err(damaged("its counts do not fit its settings"));
        }
        Ok(Self { path: path.into(), plan, shard, tally: header.tally, is_parquet, is_sealed: is_whole.is_some() })
    }

    /// Shows `visit` each round's number, start and games. Starts may be empty unless `needs_starts`.
    pub(super) fn visit_rounds(
        &self,
        schedule: &Schedule<'_>,
        game: &Game,
        needs_starts: bool,
        job: &Job,
        visit: VisitGames<'_>,
    ) -> Result<()> {
        if self.tally.is_some() {
            return Err(Error::input("it holds only the standings; the games are in the files that it was made from"));
        }
        let numbers = self.plan.game_numbers(self.shard);
        let mut rounds =
            Rounds { schedule, game, expected: numbers.clone(), start: String::new(), logs: Vec::new(), job, visit };
        if self.is_parquet {
            parquet::visit_games(&self.path, needs_starts, self.is_sealed, &mut |game| rounds.add(game))?;
        } else {
            let mut failure = None;
            let read =
                read_json(&self.path, JsonRows(&mut |game| rounds.add(game).map_err(|error| failure = Some(error))));
            failure.map_or(read, Err)?;
        }
        if !rounds.logs.is_empty() {
            return Err(damaged("its last round lacks a game"));
        }
        let Shard { index, count } = self.shard;
        if count > 1 && !rounds.expected.is_empty() {
            let (held, all) = (grouped(rounds.expected.start - numbers.start), grouped(numbers.end - numbers.start));
            return Err(Error::input(format!(
                "it has only {held} of its {all} games; play shard {index}/{count} again"
            )));
        }
        Ok(())
    }
}

/// Gathers games into rounds, and holds each against the schedule.
struct Rounds<'a> {
    schedule: &'a Schedule<'a>,
    game: &'a Game,
    expected: std::ops::Range<u64>,
    start: String,
    logs: Vec<GameLog>,
    job: &'a Job,
    visit: VisitGames<'a>,
}

impl Rounds<'_> {
    fn add(&mut self, stored: &StoredGame<impl AsRef<str>>) -> Result<()> {
        let unsound = |why: &str| damaged(format!("game {} {why}", stored.game));
        if self.expected.next() != Some(stored.game) {
            return Err(unsound("is out of place"));
        }
        let (legs, start) = (self.schedule.plan.games_per_round(), stored.start.as_ref().map_or("", AsRef::as_ref));
        let round = (stored.game - 1) / legs;
        let seated = self.schedule.seated(round, self.logs.len());
        let log = stored
            .log(seated, self.game.is_misere(), self.schedule.plan.ungraded.is_none())
            .map_err(|why| unsound(&why))?;
        // By bytes: starts that are not read are empty, and `memcmp` can be very slow on an empty string's address.
        if self
            .logs
            .first()
            .is_some_and(|twin| twin.start_won != log.start_won || !self.start.bytes().eq(start.bytes()))
        {
            return Err(unsound("has another start than the other game of its round"));
        }
        start.clone_into(&mut self.start);
        self.logs.push(log);
        if self.logs.len() as u64 == legs {
            self.job.check()?;
            (self.visit)(round, start, &self.logs)?;
            self.logs.clear();
        }
        Ok(())
    }
}

/// Hands over a document's `rows` one at a time, so that memory does not grow with the file.
struct JsonRows<'a>(&'a mut dyn FnMut(&StoredGame<String>) -> std::result::Result<(), ()>);

impl<'de> DeserializeSeed<'de> for JsonRows<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> std::result::Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for JsonRows<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of games")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<(), A::Error> {
        let mut rows = Some(self);
        while let Some(name) = fields.next_key::<String>()? {
            match rows.take_if(|_| name == "rows") {
                Some(rows) => fields.next_value_seed(rows)?,
                None => drop(fields.next_value::<IgnoredAny>()?),
            }
        }
        rows.map_or(Ok(()), |_| Err(de::Error::missing_field("rows")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut games: A) -> std::result::Result<(), A::Error> {
        while let Some(game) = games.next_element()? {
            self.0(&game).map_err(|()| de::Error::custom("a game was refused"))?;
        }
        Ok(())
    }
}
