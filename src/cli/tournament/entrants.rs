//! The options that `tournament` and `grade` share: who takes part, and where learners practise.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use nimlab::agents::Entrant;
use nimlab::arena::{Bounds, Practice};
use nimlab::store::shown;
use nimlab::{Error, Game, Job, Result};

use crate::cli::game_options::GameOptions;
use crate::cli::numbers;
use crate::cli::output::note;
use crate::cli::position_file::PositionFile;

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct EntrantArgs {
    /// Any of: random, optimal, tricky, stubborn, noisy:P, greedy, minimax:DEPTH, mcts:PLAYOUTS, qlearn:EPISODES,
    /// python:FILE, r:FILE, exec:COMMAND. LABEL=AGENT names one
    #[arg(value_name = "AGENT", required_unless_present = "entries")]
    agents: Vec<String>,

    /// Enter each .py and .R file of this folder, which has a function `move(piles)`. They run with your rights
    #[arg(long, value_name = "FOLDER")]
    entries: Vec<PathBuf>,
}

impl EntrantArgs {
    pub(in crate::cli) fn entrants(&self) -> Result<Vec<Entrant>> {
        let mut entrants = self.agents.iter().map(|name| name.parse()).collect::<Result<Vec<_>>>()?;
        for folder in &self.entries {
            let (entries, others) = Entrant::entries(folder)?;
            others.iter().for_each(|path| note(format!("note: skipped {}, which is no .py or .R file", shown(path))));
            entrants.extend(entries);
        }
        Ok(entrants)
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Learners")]
pub(in crate::cli) struct PracticeArgs {
    /// Have `qlearn` practise on piles of these sizes, and not on those that it is tested on
    #[arg(long, value_name = "RANGE", value_parser = numbers::range, allow_hyphen_values = true)]
    train_pile_size: Option<RangeInclusive<u64>>,

    /// Have it practise on so many piles
    #[arg(long, value_name = "RANGE", value_parser = numbers::range, allow_hyphen_values = true)]
    train_pile_count: Option<RangeInclusive<u64>>,

    /// Have it practise from the positions of a file with one a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["train_pile_size", "train_pile_count"])]
    train_positions: Option<PathBuf>,
}

impl PracticeArgs {
    /// What the options leave open is as in `tested`.
    pub(in crate::cli) fn practice(
        &self,
        game: &Game,
        tested: Bounds,
        options: &GameOptions,
        job: &Job,
    ) -> Result<Option<Practice>> {
        if let Some(path) = &self.train_positions {
            let file = PositionFile::read(path, options, job)?.playable()?;
            if file.game.name() != game.name() && file.game.name() != options.game()?.name() {
                let (its, ours) = (file.game.name(), game.name());
                return Err(Error::input(format!("{} is for `{its}`, not `{ours}`", shown(path))));
            }
            return Ok(Some(file.positions.into()));
        }
        let bounds = tested.sizes(self.train_pile_size.clone()).piles(self.train_pile_count.clone());
        Ok((self.train_pile_size.is_some() || self.train_pile_count.is_some()).then(|| bounds.into()))
    }
}
