//! Checks that files are the shards of one run, and adds them up.

use std::path::Path;

use super::GamesEncoder;
use super::reader::ShardFile;
use crate::arena::rows::Rows;
use crate::arena::schedule::Schedule;
use crate::arena::tally::Tally;
use crate::arena::{GameLog, Plan, Results, Shard};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::Game;
use crate::store::shown;
use crate::tables::{DataFormat, Table};
use crate::text::{grouped, listed};

/// One whole run as it was saved: a file of its games or its standings, or a file for each of its shards.
pub struct Shards {
    game: Game,
    /// In the order of their shards. Never empty.
    files: Vec<ShardFile>,
}

impl Shards {
    /// Refuses a file that is damaged, repeated or from another run, and a run with a shard missing.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let open = |path: &Path| ShardFile::open(path).map_err(|error| error.at(shown(path)));
        let mut files = paths.iter().map(|path| open(path.as_ref())).collect::<Result<Vec<_>>>()?;
        let model = files.first().ok_or_else(|| Error::input("there is no file to read"))?;
        let game = model.plan.game.game().map_err(|error| error.at(shown(&model.path)))?;
        for file in &files[1..] {
            let (ours, theirs) = (model.shard.count, file.shard.count);
            let counts = (ours != theirs).then(|| format!("its number of shards is {theirs}, not {ours}"));
            if let Some(difference) = file.plan.difference_from(&model.plan).or(counts) {
                let (path, other) = (shown(&file.path), shown(&model.path));
                return Err(Error::input(format!("{path} is from another run than {other}: {difference}")));
            }
        }
        files.sort_by_key(|file| file.shard.index);
        if let Some([one, twin]) = files.array_windows().find(|[one, next]| one.shard == next.shard) {
            let (Shard { index, count }, one, twin) = (one.shard, shown(&one.path), shown(&twin.path));
            return Err(Error::input(format!("shard {index}/{count} is repeated: in {one} and in {twin}")));
        }
        let count = files[0].shard.count;
        let is_missing = |index: &u64| files.binary_search_by_key(index, |file| file.shard.index).is_err();
        let missing: Vec<_> = (1..=count).filter(is_missing).take(20).collect();
        if !missing.is_empty() {
            let (absent, missing) = (grouped(count - files.len() as u64), listed(missing, "and"));
            return Err(Error::input(format!(
                "{absent} of {count} shards missing: play shard I/{count} for I = {missing}"
            )));
        }
        Ok(Self { game, files })
    }

    /// What the whole tournament gives.
    pub fn results(&self, job: &Job) -> Result<Results> {
        let tally = self.files[0].tally.clone().map_or_else(|| self.tally(job), Ok)?;
        Ok(Results::new(&self.game, self.plan(), &tally, None))
    }

    fn tally(&self, job: &Job) -> Result<Tally> {
        let (schedule, mut tally) = (&Schedule::new(self.plan()), Tally::new(self.plan()));
        self.visit_rounds(schedule, false, job, |round, _, logs| {
            tally.add(schedule, schedule.slot(round), logs);
            Ok(())
        })?;
        Ok(tally)
    }

    /// Whether the files hold the [games](Self::games), and not only the standings.
    pub fn has_games(&self) -> bool {
        self.files[0].tally.is_none()
    }

    /// Hands `take` a row a game, as the whole tournament's [run](crate::arena::Run::games) would.
    pub fn games(&self, job: &Job, take: impl FnMut(&Table) -> Result<()> + Send) -> Result<()> {
        let schedule = &Schedule::new(self.plan());
        let mut rows = Rows::new(schedule, &self.game, Box::new(take));
        self.visit_rounds(schedule, true, job, |round, start, logs| rows.add_games(round, start, logs))?;
        rows.flush()
    }

    /// An encoder that writes those rows as one file.
    pub fn encoder(&self, format: DataFormat) -> Result<GamesEncoder> {
        GamesEncoder::of_plan(&self.game, self.plan(), Shard::WHOLE, Default::default(), format)
    }

    fn plan(&self) -> &Plan {
        &self.files[0].plan
    }

    fn visit_rounds(
        &self,
        schedule: &Schedule<'_>,
        needs_starts: bool,
        job: &Job,
        mut visit: impl FnMut(u64, &str, &[GameLog]) -> Result<()>,
    ) -> Result<()> {
        let stage = job.stage("files", Some(self.files.len() as u64));
        for file in &self.files {
            file.visit_rounds(schedule, &self.game, needs_starts, job, &mut visit)
                .map_err(|error| error.at(shown(&file.path)))?;
            stage.advance(1);
        }
        Ok(())
    }
}
