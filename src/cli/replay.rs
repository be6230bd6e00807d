//! `nimlab replay`.

use std::path::PathBuf;

use nimlab::charts::{ChartFile, Timeline};
use nimlab::record::Scoresheet;
use nimlab::store::shown;
use nimlab::{Job, Result};

use super::game_options::GameOptions;
use super::output::{self, OutputOptions};
use super::play::game_at;
use super::position_file::{assumed, show_notes};

/// Print a saved or typed game, with a verdict on each move
///
/// A typed game is text, CSV, .xlsx or .ods, with a position such as `3 4 5` or a move on each line. Lines such as `game: lasker` and
/// `players: Ann, Bob` may come first.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab replay last
  nimlab replay paper.txt --variant lasker --plot timeline.png")]
pub(super) struct Args {
    /// A saved game, a typed one, `last` for the latest game played, or `-` for standard input
    file: PathBuf,

    /// Draw the timeline as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// Show each position's Grundy value in the timeline
    #[arg(long, requires = "plot")]
    values: bool,

    /// In a file of several games: the one with this label, worksheet or number
    #[arg(long = "game", value_name = "LABEL")]
    label: Option<String>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let path = game_at(&args.file)?;
    let (mut output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    if path != args.file {
        output::note(format!("The last game is {}", shown(&path)));
    }
    let sheet = Scoresheet::read(&path, &assumed(&args.game)?, job)?;
    show_notes(sheet.notes());
    let record = sheet.into_record(args.label.as_deref()).map_err(|error| error.advise("choose one with --game"))?;
    let review = record.review(job).map_err(|error| error.at(shown(&path)))?;
    if args.values && review.grundy(0).is_none() {
        output::note("note: the timeline shows no values: misère play has none, nor has a game too large to solve");
    }
    if let Some(plot) = plot {
        let timeline = Timeline::of(&review);
        plot.save(&if args.values { timeline.with_values() } else { timeline })?;
    }
    let is_for_people = output.is_for_people();
    output.paper(|| review.page())?;
    if output.wants_data() {
        output.batches(review.heading(), review.batches())?;
    }
    if is_for_people { output::print(review.page()) } else { Ok(()) }
}
