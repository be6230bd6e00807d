//! `nimlab grundy`.

mod grid;
mod misere;
mod normal;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::game_options::GameOptions;
use super::long_run::with_advice;
use super::numbers;
use super::output::{Output, OutputOptions};
use nimlab::grundy::Working;
use nimlab::job::Job;
use nimlab::rules::LARGEST_PILE;
use nimlab::{Error, Limit, Result};

/// List the Grundy value of each heap, and state their pattern
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab grundy --variant lasker --max 200
  nimlab grundy --variant kayles --max 6 --explain
  nimlab grundy --variant officers --max 1e6 --summary --plot officers.png
  nimlab grundy --variant 0.06 --max 1e6 --checkpoint 0.06.checkpoint --out 0.06.parquet")]
pub(super) struct Args {
    /// The last heap [default: 100]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = numbers::within(0, LARGEST_PILE))]
    max: Option<u64>,

    /// The first heap to show
    #[arg(long, value_name = "M", default_value_t = 0, allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(0, LARGEST_PILE))]
    from: u64,

    /// Give the largest and the last value instead of the rows
    #[arg(long)]
    summary: bool,

    /// Keep only the positions that are lost for the player to move
    #[arg(long, conflicts_with = "summary")]
    losing: bool,

    /// Work each value out: every move, what it leaves and what that is worth, and then the mex
    #[arg(long, conflicts_with = "summary")]
    explain: bool,

    /// The number of piles, in a game of coupled piles that takes any number
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = numbers::within(1, 1_000))]
    pile_count: Option<u64>,

    /// Save the table here every minute, on Ctrl-C and at the end; go on from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,

    /// Draw the values as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
}

impl Args {
    /// The heaps that were asked for.
    fn heaps(&self, default_last: u64) -> Result<RangeInclusive<u64>> {
        let (first, last) = (self.from, self.max.unwrap_or(default_last));
        if first > last {
            return Err(Error::input(format!("--from `{first}` is past the last heap, {last}; raise --max")));
        }
        Ok(first..=last)
    }
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let game = args.game.game()?;
    if args.checkpoint.is_some() && (game.is_misere() || !game.has_independent_piles()) {
        return Err(Error::input(format!("--checkpoint is for tables of single piles in normal play, not {game}")));
    }
    if args.pile_count.is_some() && game.has_independent_piles() {
        return Err(Error::input(format!(
            "--pile-count is for coupled piles; in {game} each pile has a value of its own"
        )));
    }
    args.max.filter(|_| args.explain).map_or(Ok(()), Working::admit).map_err(with_advice)?;
    let outcome = match game.has_independent_piles() {
        false => grid::run(&args, &game, job),
        true if game.is_misere() => misere::run(&args, &game, job),
        true => normal::run(&args, &game, job),
    };
    outcome.map_err(|error| if args.explain { error.advise_on(Limit::Moves, "lower --max") } else { error })
}

/// Shows the working in place of a table's rows.
fn explain(output: Output, working: &Working) -> Result<()> {
    output.result(|| working.page(), working, working.heading(), &working.table())
}
