//! Writes a tournament's file with its checksum.
//!
//! JSON ends with the [`Digest`] of all that it says. Parquet has, in its metadata, the CRC-32 of
//! all its bytes, taken with zeros in the place of those eight digits.

use std::io::Write;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::digest::{Digest, FIELD};
use super::{FORMAT, damaged};
use crate::arena::{Arena, Plan, Results, Shard};
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::tables::{DataFormat, Encoder, Heading, Table};

type Fields = Map<String, Value>;

const BEFORE_DIGITS: &[u8] = br#""checksum":"crc32:"#;
pub(super) const BLANK: &[u8; 8] = b"00000000";

/// Writes a run's [games](crate::arena::Run::games) as a file that [`Shards`](super::Shards) reads.
///
/// ```
/// use nimlab::arena::{GamesEncoder, Shards, Tournament};
/// use nimlab::{Job, tables::DataFormat};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.json");
/// let (job, mut file) = (Job::new(), std::fs::File::create(&path)?);
/// let arena = Tournament::new("nim".parse()?).built_in("random")?.built_in("greedy")?.games(20).prepare(&job)?;
/// let mut encoder = GamesEncoder::new(&arena, DataFormat::Json)?;
/// let results = arena.run().games(|rows| encoder.write(rows, &mut file)).play(&job)?;
/// encoder.finish(&mut file)?;
///
/// let merged = Shards::open(&[path])?.results(&job)?;
/// assert_eq!(merged.standings()[0].wins(), results.standings()[0].wins());
/// # Ok::<(), nimlab::Error>(())
/// ```
pub struct GamesEncoder {
    encoder: Encoder,
    sum: Sum,
}

enum Sum {
    Bytes(crc32fast::Hasher),
    Meaning { heading: Digest, rows: Digest },
}

impl GamesEncoder {
    /// The formats that can carry a run's settings.
    #[cfg(feature = "tables")]
    pub const FORMATS: [DataFormat; 2] = [DataFormat::Json, DataFormat::Parquet];
    /// The formats that can carry a run's settings.
    #[cfg(not(feature = "tables"))]
    pub const FORMATS: [DataFormat; 1] = [DataFormat::Json];

    /// An encoder for the games of `arena`.
    pub fn new(arena: &Arena, format: DataFormat) -> Result<Self> {
        Self::of_plan(&arena.game, &arena.plan, arena.shard, Map::new(), format)
    }

    /// An encoder for the [standings](Results::table) of a whole run. The file carries the counts behind them, so
    /// it gives the same results again. JSON also has all fields of `results`.
    pub fn of_standings(results: &Results, format: DataFormat) -> Result<Self> {
        let document = (format == DataFormat::Json).then(|| serde_json::json!(results));
        let mut fields = if let Some(Value::Object(fields)) = document { fields } else { Map::new() };
        fields.insert("tally".into(), serde_json::json!(results.tally));
        Self::of_plan(results.game(), &results.plan, Shard::WHOLE, fields, format)
    }

    pub(super) fn of_plan(game: &Game, plan: &Plan, shard: Shard, more: Fields, format: DataFormat) -> Result<Self> {
        if !Self::FORMATS.contains(&format) {
            return Err(Error::input("only Parquet and JSON can carry a tournament's settings"));
        }
        let mut fields = Map::from_iter([
            ("variant".into(), game.name().into()),
            ("convention".into(), game.convention().name().into()),
            ("format".into(), FORMAT.name.into()),
            ("version".into(), FORMAT.version.into()),
            ("settings".into(), serde_json::json!(plan)),
            ("shard".into(), serde_json::json!(shard)),
        ]);
        fields.extend(more);
        let sum = if format == DataFormat::Json {
            Sum::Meaning { heading: Digest::deserialize(&fields).map_err(damaged)?, rows: Digest::EMPTY_ARRAY }
        } else {
            fields.insert(FIELD.into(), "crc32:00000000".into());
            Sum::Bytes(crc32fast::Hasher::new())
        };
        let heading =
            fields.into_iter().fold(Heading::new("Games"), |heading, (name, value)| heading.with(&name, value));
        Ok(Self { encoder: Encoder::new(format, heading), sum })
    }

    /// Writes more games.
    pub fn write(&mut self, batch: &Table, out: &mut dyn Write) -> Result<()> {
        let mut bytes = Vec::new();
        self.encoder.write(batch, &mut bytes)?;
        match &mut self.sum {
            Sum::Bytes(sum) => sum.update(&bytes),
            Sum::Meaning { rows, .. } => *rows = rows.with_rows(batch),
        }
        Ok(out.write_all(&bytes)?)
    }

    /// Ends the file, and flushes `out`.
    pub fn finish(self, out: &mut dyn Write) -> Result<()> {
        let mut ending = Vec::new();
        self.encoder.finish(&mut ending)?;
        match self.sum {
            Sum::Bytes(mut sum) => {
                sum.update(&ending);
                digits_in(&mut ending).expect("the heading has a place for it").copy_from_slice(&spelled(sum));
            }
            Sum::Meaning { heading, rows } => {
                ending.truncate(ending.iter().rposition(|&byte| byte == b'}').expect("the document is an object"));
                writeln!(ending, r#","{FIELD}":"{}"}}"#, heading.with_field("rows", rows))?;
            }
        }
        out.write_all(&ending)?;
        Ok(out.flush()?)
    }
}

pub(super) fn digits_in(tail: &mut [u8]) -> Option<&mut [u8]> {
    let at = tail.windows(BEFORE_DIGITS.len()).rposition(|window| window == BEFORE_DIGITS)?;
    tail[at + BEFORE_DIGITS.len()..].get_mut(..BLANK.len())
}

pub(super) fn spelled(sum: crc32fast::Hasher) -> Vec<u8> {
    format!("{:08x}", sum.finalize()).into_bytes()
}
