//! `nimlab grundy`.

mod show;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use nimlab::charts::ChartFile;
use nimlab::grundy::Working;
use nimlab::pattern::HeapValues;
use nimlab::rules::LARGEST_PILE;
use nimlab::text::grouped;
use nimlab::values::{Values, ValuesRequest};
use nimlab::{Error, Game, Job, Limit, Result};

use super::game_options::GameOptions;
use super::long_run::{resumably, with_advice};
use super::numbers;
use super::output::{OutputOptions, note};

const MOST_MISERE_ROWS: u64 = 100_000_000;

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
    /// The table that was asked for, unless the flags do not fit the game or ask for too much.
    fn request(&self, game: &Game) -> Result<ValuesRequest> {
        if self.checkpoint.is_some() && !is_resumable(game) {
            return Err(Error::input(format!("--checkpoint is for tables of single piles in normal play, not {game}")));
        }
        if self.pile_count.is_some() && game.has_independent_piles() {
            return Err(Error::input(format!(
                "--pile-count is for coupled piles; in {game} each pile has a value of its own"
            )));
        }
        self.max.filter(|_| self.explain).map_or(Ok(()), Working::admit).map_err(with_advice)?;
        let request = Values::request(game).from(self.from).up_to(self.max).only_losing(self.losing);
        let request = request.pile_count(self.pile_count.map(|count| count as usize));
        let (first, last) = request.sizes().into_inner();
        if first > last {
            return Err(Error::input(format!("--from `{first}` is past the last heap, {last}; raise --max")));
        }
        if game.has_independent_piles() && (!self.summary || self.plot.is_some()) {
            admit_rows(game, first..=last)?;
        }
        Ok(request)
    }

    /// Adds the flags that would help, where a table or its chart is too large.
    fn advise(&self, game: &Game, error: Error) -> Error {
        if game.has_independent_piles() {
            let advice = format!("use --max {}", error.most_allowed().unwrap_or_default());
            return error.advise_on(Limit::LastHeap, advice);
        }
        let piles = self.pile_count.unwrap_or(game.usual_pile_count() as u64);
        let smaller =
            if self.losing { "draw less with --max" } else { "draw less with --max, or only the lost with --losing" };
        let error = if piles <= 3 { error.advise_on(Limit::Chart, smaller) } else { error };
        error.advise_on(Limit::Positions, "lower --max, or ask `nimlab solve` about one position")
    }
}

fn is_resumable(game: &Game) -> bool {
    game.has_independent_piles() && !game.is_misere()
}

fn admit_rows(game: &Game, heaps: RangeInclusive<u64>) -> Result<()> {
    if !game.is_misere() {
        return HeapValues::admit_rows(&heaps).map_err(|error| error.advise("lower --max, or raise --from"));
    }
    if heaps.end() - heaps.start() > MOST_MISERE_ROWS {
        let (last, most) = (heaps.end(), grouped(MOST_MISERE_ROWS));
        let refusal = format!("--max `{last}` asks for more than the limit of {most} heaps");
        return Err(Error::over(Limit::Rows, MOST_MISERE_ROWS, refusal).advise("lower it, or raise --from"));
    }
    Ok(())
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let game = args.game.game()?;
    let outcome = answer(&args, &game, job);
    outcome.map_err(|error| if args.explain { error.advise_on(Limit::Moves, "lower --max") } else { error })
}

fn answer(args: &Args, game: &Game, job: &Job) -> Result<()> {
    let (request, advised) = (args.request(game)?, |error| args.advise(game, error));
    let (output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    plot.iter().try_for_each(|_| request.admit_chart()).map_err(advised)?;
    let values = match is_resumable(game) {
        true => resumably(game, args.checkpoint.as_deref(), job, |kept| request.resume(kept, job))?,
        false => request.compute(job).map_err(advised)?,
    };
    if let Some(stop) = values.stopped_by() {
        note(format!("warning: {stop}; with an explicit --max it works longer"));
    }
    let chart = plot.is_some().then(|| values.chart(job)).transpose().map_err(advised)?;
    let working = args.explain.then(|| values.working(job)).transpose()?;
    plot.zip(chart).map_or(Ok(()), |(file, chart)| file.save(&*chart))?;
    if let Some(working) = working {
        return output.result(|| working.page(), &working, working.heading(), &working.table());
    }
    let (for_people, show) = (output.is_for_people(), if args.summary { show::summary } else { show::rows });
    show(game, &values, output, job)?;
    if let Values::Normal(values) = &values { show::remark(values, for_people) } else { Ok(()) }
}
