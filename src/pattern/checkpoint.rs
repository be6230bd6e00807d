//! A search that survives an interruption or a crash.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::grundy::GrundyTable;
use crate::job::Job;
use crate::rules::Game;
use crate::store::{Draft, Lock};

const BETWEEN_SAVES: Duration = Duration::from_secs(60);

/// A spare checkpoint does not keep less work than this.
const WORTH_KEEPING: Duration = Duration::from_secs(5);
/// How many names a spare checkpoint tries, where other runs hold the first.
const SPARE_NAMES: u32 = 16;

/// A file that keeps a table of values from one run to the next. No other run can use it meanwhile.
pub struct Checkpoint {
    path: PathBuf,
    /// None for a spare one, which is locked only while it is written.
    lock: Option<Lock>,
    loaded: Option<GrundyTable>,
    heaps: u64,
    next_save: Instant,
}

impl Checkpoint {
    /// Reads the file if there is one. The table is saved about once a minute, and when a search ends.
    ///
    /// A file that is in use, damaged or for another game is refused and left as it is.
    pub fn open(path: &Path, game: &Game) -> Result<Self> {
        GrundyTable::empty(game)?.rules_name()?;
        Draft::new(path)?;
        let lock = Some(Lock::take(path)?);
        let loaded = path.exists().then(|| GrundyTable::load(game, path)).transpose()?;
        let heaps = loaded.as_ref().map_or(0, GrundyTable::len);
        Ok(Self { path: path.to_owned(), lock, loaded, heaps, next_save: Instant::now() + BETWEEN_SAVES })
    }

    /// A place for the table of a search that is cancelled after some seconds. It is never read, and
    /// whatever it held is replaced. If another run is using it, a number is added to its name.
    pub fn spare(path: &Path) -> Self {
        Self { path: path.to_owned(), lock: None, loaded: None, heaps: 0, next_save: Instant::now() + WORTH_KEEPING }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many heaps it keeps, counting heap 0.
    pub fn heaps(&self) -> u64 {
        self.heaps
    }

    /// What it keeps of the heaps up to `last`. The file keeps the later ones too.
    pub(super) fn table(&mut self, game: &Game, last: Option<u64>) -> Result<GrundyTable> {
        let table = match self.loaded.take().filter(|table| table.game().name() == game.name()) {
            Some(table) => table,
            None if self.lock.is_some() && self.path.exists() => GrundyTable::load(game, &self.path)?,
            None => GrundyTable::empty(game)?,
        };
        table.cut_after(last.unwrap_or(u64::MAX))
    }

    pub(super) fn save_when_due(&mut self, table: &GrundyTable) -> Result<()> {
        let began = Instant::now();
        if self.lock.is_some() && began >= self.next_save {
            self.save(table)?;
            // Saving takes a twentieth of the time at most, but one save that was held up must not put off the next for long.
            self.next_save = Instant::now() + (20 * began.elapsed()).clamp(BETWEEN_SAVES, 10 * BETWEEN_SAVES);
        }
        Ok(())
    }

    /// The search is over, for whatever reason.
    pub(super) fn close(&mut self, table: &GrundyTable, job: &Job) -> Result<()> {
        if self.lock.is_some() {
            return self.save(table);
        }
        if !job.is_cancelled() || Instant::now() < self.next_save || table.rules_name().is_err() {
            return Ok(());
        }
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let (first, mut lock) = (self.path.clone(), Lock::take(&self.path));
        for number in 2..=SPARE_NAMES {
            if lock.is_err() {
                self.path = first.with_added_extension(number.to_string());
                lock = Lock::take(&self.path);
            }
        }
        let _held = lock?;
        self.save(table)
    }

    fn save(&mut self, table: &GrundyTable) -> Result<()> {
        if table.len() > self.heaps {
            table.save(Draft::new(&self.path)?)?;
            self.heaps = table.len();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spare_one_keeps_only_long_work_that_was_cancelled_and_spares_a_file_in_use() {
        let (folder, game, job) = (tempfile::tempdir().unwrap(), "0.6".parse().unwrap(), Job::new());
        let (path, table) = (folder.path().join("cache/spare"), GrundyTable::compute(&game, 50, &job).unwrap());
        let closed = |mut spare: Checkpoint| spare.close(&table, &job).map(|()| (spare.path, spare.heaps)).unwrap();
        let overdue = || Checkpoint { next_save: Instant::now(), ..Checkpoint::spare(&path) };
        assert_eq!(closed(overdue()).1, 0);
        job.cancel();
        assert_eq!(closed(Checkpoint::spare(&path)).1, 0);
        assert_eq!(closed(overdue()), (path.clone(), 51));
        let in_use = Checkpoint::open(&path, &game).unwrap();
        assert_eq!((closed(overdue()), in_use.heaps()), ((folder.path().join("cache/spare.2"), 51), 51));
    }
}
