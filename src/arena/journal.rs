//! The games behind a checkpoint, in a file beside it: a line of JSON for each round.
//!
//! It only grows. The checkpoint says how much of it counts, so a line that a kill cut short is dropped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::checkpoint::damaged;
use super::{GameLog, Grades};
use crate::agents::{Cause, Forfeit};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::{Move, Pile};
use crate::solver::Verdict;
use crate::store::{self, Draft, shown};

const FIRST_LINE: &[u8] = b"{\"format\":\"nimlab-run-games\",\"version\":1}\n";

/// How much is kept of each game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Detail {
    Games,
    Moves,
}

/// The part of a journal that is known to be on disk.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Extent {
    pub(super) detail: Detail,
    bytes: u64,
    crc32: u32,
}

impl Extent {
    fn add(&mut self, bytes: &[u8]) {
        let mut sum = crc32fast::Hasher::new_with_initial(self.crc32);
        sum.update(bytes);
        (self.bytes, self.crc32) = (self.bytes + bytes.len() as u64, sum.finalize());
    }
}

pub(super) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
    pub(super) extent: Extent,
}

fn path_beside(checkpoint: &Path) -> PathBuf {
    checkpoint.with_added_extension("games")
}

impl Journal {
    pub(super) fn create(checkpoint: &Path, detail: Detail) -> Result<Self> {
        let (path, mut opening) = (path_beside(checkpoint), Vec::new());
        if path.exists() {
            store::open(&path)?.take(FIRST_LINE.len() as u64).read_to_end(&mut opening)?;
        }
        if !FIRST_LINE.starts_with(&opening) {
            return Err(Error::input(format!("its games would replace {}; name another file", shown(&path))));
        }
        let (mut draft, mut extent) = (Draft::new(&path)?, Extent { detail, bytes: 0, crc32: 0 });
        draft.write_all(FIRST_LINE)?;
        draft.commit()?;
        extent.add(FIRST_LINE);
        Self::reopen(checkpoint, extent)
    }

    pub(super) fn reopen(checkpoint: &Path, extent: Extent) -> Result<Self> {
        let (path, mut found) = (path_beside(checkpoint), Extent { bytes: 0, crc32: 0, ..extent });
        for line in BufReader::new(store::open(&path)?.take(extent.bytes)).split(b'\n') {
            found.add(&line?);
            found.add(b"\n");
        }
        if (found.bytes, found.crc32) != (extent.bytes, extent.crc32) {
            return Err(damaged(format!("its games in {} have changed", shown(&path))));
        }
        let cut = |mut file: File| file.set_len(extent.bytes).and(file.seek(SeekFrom::End(0))).map(|_| file);
        let file = File::options().write(true).open(&path).and_then(cut).map_err(|error| cannot_write(&path, error))?;
        Ok(Self { path, file: BufWriter::new(file), extent })
    }

    pub(super) fn replay(
        &self,
        first_round: u64,
        job: &Job,
        mut visit: impl FnMut(u64, &[GameLog]) -> Result<()>,
    ) -> Result<()> {
        for (round, line) in (first_round..).zip(BufReader::new(store::open(&self.path)?).split(b'\n').skip(1)) {
            job.check()?;
            visit(round, &serde_json::from_slice::<Vec<GameLog>>(&line?).map_err(damaged)?)?;
        }
        Ok(())
    }

    pub(super) fn append(&mut self, logs: &[GameLog]) -> Result<()> {
        let mut line = serde_json::to_vec(logs).map_err(io::Error::from)?;
        line.push(b'\n');
        self.extent.add(&line);
        self.file.write_all(&line).map_err(|error| cannot_write(&self.path, error))
    }

    /// Puts all of it on disk.
    pub(super) fn secure(&mut self) -> Result<Extent> {
        let synced = self.file.flush().and_then(|()| self.file.get_ref().sync_data());
        synced.map(|()| self.extent).map_err(|error| cannot_write(&self.path, error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::from(error).at(format!("cannot write {}", shown(path)))
}

/// A game as an array, which is a third as long as an object: whether the first player won and could force
/// that, the moves, the grades by seat, the fingerprint, any forfeit, and the moves that were kept.
type StoredLog = (bool, Option<bool>, u32, [[u32; 3]; 2], u64, Option<(Cause, String)>, Vec<StoredMove>);
/// The verdict's index, and each pile that changes with its index, size and state.
type StoredMove = (usize, Vec<(usize, u64, u64)>);

const VERDICTS: [Verdict; 4] = [Verdict::Winning, Verdict::Blunder, Verdict::AlreadyLost, Verdict::Unknown];

impl Serialize for GameLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let stored_move = |(chosen, verdict): &(Move, Verdict)| {
            let changes = chosen.changes().iter().map(|&(index, pile)| (index, pile.size(), pile.state()));
            (VERDICTS.iter().take_while(|known| *known != verdict).count(), changes.collect())
        };
        let grades = self.grades.map(|grades| [grades.chances, grades.blunders, grades.first_blunder]);
        let forfeit = self.forfeit.as_ref().map(|forfeit| (forfeit.cause, forfeit.detail.clone()));
        let moves = self.moves.iter().map(stored_move).collect();
        let stored: StoredLog = (self.first_won, self.start_won, self.plies, grades, self.fingerprint, forfeit, moves);
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for GameLog {
    fn deserialize<D: Deserializer<'de>>(source: D) -> std::result::Result<Self, D::Error> {
        let (first_won, start_won, plies, grades, fingerprint, forfeit, moves) = StoredLog::deserialize(source)?;
        let kept_move = |(verdict, changes): StoredMove| {
            let changes = changes.into_iter().map(|(index, size, state)| (index, Pile::with_state(size, state)));
            (Move::changing(changes), VERDICTS.get(verdict).copied().unwrap_or(Verdict::Unknown))
        };
        Ok(Self {
            first_won,
            start_won,
            plies,
            grades: grades.map(|[chances, blunders, first_blunder]| Grades { chances, blunders, first_blunder }),
            fingerprint,
            forfeit: forfeit.map(|(cause, detail)| Box::new(Forfeit::new(cause, detail))),
            moves: moves.into_iter().map(kept_move).collect(),
        })
    }
}
