//! A survey's checkpoint: a line of JSON that names the survey, then a line for each game that is done.
//!
//! Lines are only ever added, each in one write, so a kill can spoil the last at most. They come
//! batch by batch, in any order within a batch, so a run that goes on holds one batch at a time.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Take, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{Error, Result};
use crate::pattern::{Pattern, StoredPattern};
use crate::store::{Draft, Format, Lock, shown};
use crate::text::shortened;

const FORMAT: Format = Format { name: "nimlab-survey", version: 1 };
const LONGEST_LINE: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The game's place in the shard, from 0.
    game: u64,
    #[serde(flatten)]
    pattern: StoredPattern,
}

pub(super) struct Journal {
    name: String,
    /// What earlier runs wrote, and an entry that was read before its batch came.
    earlier: BufReader<Take<File>>,
    ahead: Option<Entry>,
    entries: u64,
    file: Mutex<File>,
    _lock: Lock,
}

impl Journal {
    /// Begins the file, or checks all of it.
    pub(super) fn open(path: &Path, survey: &str) -> Result<Self> {
        let (name, mut draft, lock) = (format!("checkpoint {}", shown(path)), Draft::new(path)?, Lock::take(path)?);
        if !path.exists() {
            writeln!(draft, "{}", json!({"format": FORMAT.name, "version": FORMAT.version, "survey": survey}))?;
            draft.commit()?;
        }
        let reading = || {
            let (whole_bytes, entries) = check(&mut BufReader::new(File::open(path)?), survey)?;
            let file = OpenOptions::new().append(true).open(path)?;
            file.set_len(whole_bytes)?;
            let mut earlier = BufReader::new(File::open(path)?.take(whole_bytes));
            earlier.skip_until(b'\n')?;
            Ok((earlier, entries, Mutex::new(file)))
        };
        let (earlier, entries, file) = reading().map_err(|error: Error| error.at(&name))?;
        Ok(Self { name, earlier, ahead: None, entries, file, _lock: lock })
    }

    /// How many games earlier runs finished.
    pub(super) fn entries(&self) -> u64 {
        self.entries
    }

    /// What earlier runs found among `games`. Ask for the batches in order.
    pub(super) fn recall(&mut self, games: Range<u64>) -> Result<FxHashMap<u64, Pattern>> {
        let mut found = FxHashMap::default();
        loop {
            if self.ahead.is_none() {
                self.ahead = whole_line(&mut self.earlier)?.as_deref().and_then(entry);
            }
            let Some(next) = self.ahead.take_if(|next| next.game < games.end) else { return Ok(found) };
            found.insert(next.game, next.pattern.restored());
        }
    }

    pub(super) fn add(&self, game: u64, pattern: &Pattern) -> Result<()> {
        let json = serde_json::to_string(&Entry { game, pattern: pattern.stored() }).expect("it is plain data");
        let line = format!("{:08x} {json}\n", crc32fast::hash(json.as_bytes()));
        let written = self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes());
        written.map_err(|error| Error::from(error).at(&self.name))
    }
}

/// The length of the file's whole lines, and how many of them are entries.
fn check(file: &mut impl BufRead, survey: &str) -> Result<(u64, u64)> {
    let first = whole_line(file)?.unwrap_or_default();
    let header = FORMAT.checkpoint_header(&first)?;
    if header["survey"] != survey {
        let other = shortened(header["survey"].as_str().unwrap_or_default(), 300);
        return Err(Error::input(format!("it is for {other}, not for {survey}; name another file")));
    }
    let (mut bytes, mut entries) = (first.len() as u64, 0);
    while let Some(line) = whole_line(file)? {
        if entry(&line).is_none() {
            let advice = "delete that line and all after it, or name another file";
            return Err(Error::input(format!("line {} is damaged; {advice}", entries + 2)));
        }
        (bytes, entries) = (bytes + line.len() as u64, entries + 1);
    }
    Ok((bytes, entries))
}

/// None at the end of the file, and for a last line that was cut short.
fn whole_line(file: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = file.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok((line.ends_with(b"\n") || length as u64 == LONGEST_LINE).then_some(line))
}

/// None where the line is damaged.
fn entry(line: &[u8]) -> Option<Entry> {
    let (checksum, json) = str::from_utf8(line).ok()?.trim_end().split_once(' ')?;
    let is_whole = checksum == format!("{:08x}", crc32fast::hash(json.as_bytes()));
    is_whole.then(|| serde_json::from_str(json).ok())?
}
