//! A tournament's progress in a file, from which a killed run goes on.
//!
//! The file is a line of JSON with the format and a checksum, and a line with the settings and the
//! tally; it is replaced whole every few seconds. A run that hands out its games also appends each
//! round to a [`Journal`], so that it can hand them all out again.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::journal::{Detail, Extent, Journal};
use super::tally::Tally;
use super::{GameLog, Plan, Shard};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::store::{self, Draft, Format, Lock, shown};

const FORMAT: Format = Format { name: "nimlab-run", version: 1 };
const LARGEST_FILE: u64 = 1_000_000_000;
const BETWEEN_SAVES: Duration = Duration::from_secs(2);

/// How far a run has come.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) next_round: u64,
    pub(super) tally: Tally,
    /// The game whose record was asked for, by its number, once it has been played.
    pub(super) recorded: Option<(u64, GameLog)>,
}

#[derive(Serialize, Deserialize)]
struct State<P> {
    settings: Plan,
    shard: Shard,
    journal: Option<Extent>,
    progress: P,
}

/// A file that lets a killed [run](super::Run::checkpoint) go on, to the very result of an unbroken one.
/// No other run can use the file while this exists.
pub struct Checkpoint {
    path: PathBuf,
    saved: Option<State<Progress>>,
    _lock: Lock,
}

impl Checkpoint {
    /// Reads the file if there is one, and fails at once if it cannot be written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let lock = Lock::take(path)?;
        drop(Draft::new(path)?);
        let saved = path.exists().then(|| read(&store::read(path, LARGEST_FILE)?)).transpose();
        Ok(Self { path: path.into(), saved: saved.map_err(|error| naming(path, error))?, _lock: lock })
    }

    /// The seed of the run that it holds.
    pub fn seed(&self) -> Option<u64> {
        self.saved.as_ref().map(|state| state.settings.seed)
    }

    /// How many games it holds.
    pub fn games(&self) -> u64 {
        self.saved.as_ref().map_or(0, |state| state.progress.tally.first_player.games())
    }

    /// Sets a fresh `progress` to the saved one, and shows `replay` the rounds so far if `wanted` asks for them.
    pub(super) fn resume(
        mut self,
        (plan, shard): (&Plan, Shard),
        progress: &mut Progress,
        wanted: Option<Detail>,
        job: &Job,
        mut replay: impl FnMut(u64, &[GameLog]) -> Result<()>,
    ) -> Result<Saver> {
        let (first_round, path) = (progress.next_round, self.path.clone());
        let journal = match self.saved.take() {
            None => wanted.map(|detail| Journal::create(&path, detail)).transpose(),
            Some(state) => state.check(plan, shard, wanted, progress).and_then(|()| {
                *progress = state.progress;
                let journal = state.journal.map(|extent| Journal::reopen(&path, extent)).transpose()?;
                wanted.and(journal.as_ref()).map_or(Ok(()), |journal| journal.replay(first_round, job, &mut replay))?;
                Ok(journal)
            }),
        };
        let journal = journal.map_err(|error| naming(&path, error))?;
        let mut saver = Saver { file: self, settings: plan.clone(), shard, journal, next_save: Instant::now() };
        saver.save(progress).map(|()| saver)
    }
}

impl State<Progress> {
    fn check(&self, plan: &Plan, shard: Shard, wanted: Option<Detail>, fresh: &Progress) -> Result<()> {
        let Shard { index, count } = self.shard;
        let other_shard = || (shard != self.shard).then(|| format!("it plays shard {index}/{count}"));
        if let Some(difference) = self.settings.difference_from(plan).or_else(other_shard) {
            return Err(Error::input(format!("it is from another run: {difference}; name another file")));
        }
        let rounds = plan.rounds(shard);
        if !self.progress.tally.has_the_shape_of(&fresh.tally)
            || !(rounds.start..=rounds.end).contains(&self.progress.next_round)
        {
            return Err(damaged("its counts do not fit its settings"));
        }
        if wanted > self.journal.map(|extent| extent.detail) {
            let rows = if wanted == Some(Detail::Moves) { "moves" } else { "games" };
            return Err(Error::input(format!("its run did not save its {rows}, so they cannot be saved now"))
                .advise("go on without saving them, or name another file"));
        }
        Ok(())
    }
}

pub(super) fn damaged(how: impl std::fmt::Display) -> Error {
    Error::input(format!("it is damaged: {how}; delete it, or name another file"))
}

fn naming(path: &Path, error: Error) -> Error {
    error.at(format!("checkpoint {}", shown(path)))
}

fn read(bytes: &[u8]) -> Result<State<Progress>> {
    let (header, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len()));
    if FORMAT.checkpoint_header(header)?["crc32"] != crc32fast::hash(body) {
        return Err(damaged("its checksum is wrong"));
    }
    serde_json::from_slice(body).map_err(damaged)
}

/// The checkpoint of a run under way.
pub(super) struct Saver {
    file: Checkpoint,
    settings: Plan,
    shard: Shard,
    journal: Option<Journal>,
    next_save: Instant,
}

impl Saver {
    /// What must be known of each game.
    pub(super) fn detail(&self) -> Option<Detail> {
        self.journal.as_ref().map(|journal| journal.extent.detail)
    }

    /// Takes note of a round that `progress` has just counted.
    pub(super) fn add(&mut self, logs: &[GameLog], progress: &Progress) -> Result<()> {
        self.journal.iter_mut().try_for_each(|journal| journal.append(logs))?;
        if Instant::now() >= self.next_save { self.save(progress) } else { Ok(()) }
    }

    pub(super) fn save(&mut self, progress: &Progress) -> Result<()> {
        let began = Instant::now();
        let journal = self.journal.as_mut().map(Journal::secure).transpose()?;
        let mut body = b"\n".to_vec();
        let state = State { settings: self.settings.clone(), shard: self.shard, journal, progress };
        serde_json::to_writer(&mut body, &state).map_err(std::io::Error::from)?;
        body.push(b'\n');
        let mut draft = Draft::new(&self.file.path)?;
        let header = json!({"format": FORMAT.name, "version": FORMAT.version, "crc32": crc32fast::hash(&body)});
        write!(draft, "{header}")?;
        draft.write_all(&body)?;
        draft.commit()?;
        // Saving takes at most a twentieth of the time.
        self.next_save = Instant::now() + BETWEEN_SAVES.max(20 * began.elapsed());
        Ok(())
    }
}
