//! A tournament's charts.

use std::path::PathBuf;

use nimlab::arena::{Arena, Results};
use nimlab::charts::{Chart, ChartFile, CrossTable, Running, Timeline, WinRates};
use nimlab::{Job, Result};

use crate::cli::numbers;
use crate::cli::output::note;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Charts (.svg, .png or .pdf)")]
pub(super) struct ChartArgs {
    /// Draw the win rates with their intervals
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Draw the cross-table as a heat map
    #[arg(long, value_name = "FILE")]
    plot_cross: Option<PathBuf>,

    /// Draw the running win rate of the first six pairings; with --exact, closing on its true value
    #[arg(long, value_name = "FILE")]
    plot_running: Option<PathBuf>,

    /// Draw one game, move by move
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,

    /// Which game, by its number in --out [default: the first]
    #[arg(long, value_name = "N", requires = "timeline", value_parser = numbers::whole)]
    timeline_game: Option<u64>,
}

pub(super) struct Drawings {
    rates: Option<ChartFile>,
    cross: Option<ChartFile>,
    running: Option<ChartFile>,
    timeline: Option<ChartFile>,
    timeline_game: Option<u64>,
}

impl Drawings {
    pub(super) fn open(args: &ChartArgs) -> Result<Self> {
        Ok(Self {
            rates: ChartFile::optional(args.plot.as_deref())?,
            cross: ChartFile::optional(args.plot_cross.as_deref())?,
            running: ChartFile::optional(args.plot_running.as_deref())?,
            timeline: ChartFile::optional(args.timeline.as_deref())?,
            timeline_game: args.timeline_game,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        [&self.rates, &self.cross, &self.running, &self.timeline].iter().all(|file| file.is_none())
    }

    /// The game that the timeline shows, if there is to be one. A shard may have no games.
    pub(super) fn timeline_game(&self, arena: &Arena) -> Option<u64> {
        self.timeline.as_ref().and(self.timeline_game.or(arena.game_numbers().next()))
    }

    pub(super) fn save(self, results: &Results, job: &Job) -> Result<()> {
        if results.games() == 0 {
            return Ok(());
        }
        save_chart(self.rates, || WinRates::of(results), job)?;
        save_chart(self.cross, || CrossTable::of(results), job)?;
        save_chart(self.running, || Running::of(results), job)?;
        // A fresh job, since this is also what an interrupted run leaves.
        let job = if job.is_cancelled() { &Job::new() } else { job };
        match (self.timeline, results.record()) {
            (Some(file), Some(record)) => file.save(&Timeline::of(&record.review(job)?))?,
            (Some(_), None) => note("note: this run did not play the game of --timeline, so it is not drawn"),
            (None, _) => {}
        }
        Ok(())
    }
}

/// The chart of an interrupted run replaces no file.
pub(in crate::cli) fn save_chart<C: Chart>(
    file: Option<ChartFile>,
    chart: impl FnOnce() -> C,
    job: &Job,
) -> Result<()> {
    match file {
        Some(file) if job.is_cancelled() => {
            note(format!("Drew what was finished in {}.", nimlab::store::shown(&file.save_partial(&chart())?)));
            Ok(())
        }
        file => file.map_or(Ok(()), |file| file.save(&chart())),
    }
}
