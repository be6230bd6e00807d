//! `nimlab report`.

use std::path::PathBuf;

use nimlab::charts::{ChartFile, LearningCurve, WinRates};
use nimlab::record::{Class, GameFiles, Reading};
use nimlab::store::shown;
use nimlab::tables::Heading;
use nimlab::{Error, ErrorKind, Job, Result};

use super::game_options::GameOptions;
use super::output::{self, Output, OutputOptions};
use super::play::game_at;
use super::position_file::{assumed, show_notes};
use super::tournament;

const KEY: &str = "\
Blunders are wins thrown away, by the first player + by the second. A won start is one from which
the player could force a win. Win rates count finished games.";

const MOVES_FOR_PEOPLE: [&str; 9] =
    ["game_number", "ply", "player", "before", "move", "verdict", "hints", "undone", "chance"];

/// Tabulate the results and standings of saved or typed games, or merge a tournament's files
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab report games/ --plot win-rates.png
  nimlab report games/ --out results.tex
  nimlab report games/ --learning --plot learning.png
  nimlab report a.json b.txt --standings --format csv")]
pub(super) struct Args {
    /// Saved games, typed games, or folders of them; or the Parquet or JSON files of one tournament
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Give only the standings, a row a player; CSV and Parquet otherwise hold a row a game
    #[arg(long)]
    standings: bool,

    /// Show who learnt: accuracy in winning positions, over time, by group and by player
    #[arg(long, conflicts_with = "standings")]
    learning: bool,

    /// Give a row for each move, with its time, its verdict and the help used
    #[arg(long, conflicts_with_all = ["standings", "learning"])]
    moves: bool,

    /// Save the merged games of a tournament's files, a row a game; --out has its standings
    #[arg(long, value_name = "FILE")]
    games_out: Option<PathBuf>,

    /// Name each file that cannot be read, such as a README, and go on without it
    #[arg(long)]
    skip_unreadable: bool,

    /// Draw the win rates, or with --learning or --moves who learnt, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let files = GameFiles::find(args.files.iter().map(|path| game_at(path)).collect::<Result<Vec<_>>>()?)?;
    let (mut output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let games_file = args.output.further_file(args.games_out.as_deref())?;
    let assumed = assumed(&args.game)?;
    let (shards, others): (Vec<_>, Vec<_>) =
        files.paths().iter().cloned().partition(|file| tournament::is_tournament_file(file));
    let passes_over_shards =
        || args.skip_unreadable && !others.is_empty() && Class::read_skipping(&others, &assumed, job).is_ok();
    if !shards.is_empty() && !passes_over_shards() {
        if args.learning || args.moves {
            let need = "--learning and --moves need saved or typed games";
            return Err(Error::input(format!("{need}, and {} is a tournament's file", shown(&shards[0]))));
        }
        show_notes(files.notes());
        let skipped = others.iter().filter(|_| args.skip_unreadable);
        skipped.for_each(|file| output::note(format!("skipped: {} is no file of a tournament", shown(file))));
        let paths = if args.skip_unreadable { &shards } else { files.paths() };
        return tournament::report(paths, games_file, output, plot, job);
    }

    if games_file.is_some() {
        return Err(Error::input("--games-out merges a tournament's files; for these games use --out"));
    }
    let files = files.each_once();
    show_notes(files.notes());
    let reading = Reading::new().skip_unreadable(args.skip_unreadable).keep_moves(args.moves);
    let class = reading.read(files.paths(), &assumed, job).map_err(|error| match error.kind() {
        ErrorKind::Input if !args.skip_unreadable && files.paths().len() > 1 => {
            Error::input(format!("{error}\n--skip-unreadable goes on without what cannot be read"))
        }
        _ => error,
    })?;
    class.unreadable().iter().for_each(|error| output::note(format!("skipped: {error}")));
    show_notes(class.notes());
    if args.learning || args.moves {
        return report_learning(&class, args.moves, output, plot);
    }
    let standings = class.standings();
    if let Some(plot) = plot {
        plot.save(&WinRates::of_class(&class))?;
    }
    let page = || if args.standings { standings.page() } else { class.page() };
    let is_for_people = output.is_for_people();
    output.paper(|| page().text(KEY.replace('\n', " ")))?;
    output.markdown(page)?;
    match (output.wants_data(), args.standings) {
        (true, true) => output.document(&standings, Heading::new(class.subject()), &standings.table())?,
        (true, false) => output.document(&class, Heading::new(class.subject()), &class.table())?,
        _ => {}
    }
    if is_for_people { output::print(page().text(KEY)) } else { Ok(()) }
}

fn report_learning(class: &Class, by_move: bool, mut output: Output, plot: Option<ChartFile>) -> Result<()> {
    let (learning, heading, is_for_people) = (class.learning(), Heading::new(class.subject()), output.is_for_people());
    if let Some(plot) = plot {
        plot.save(&LearningCurve::of(&learning))?;
    }
    if by_move {
        let moves = class.moves()?;
        output.table(heading, &moves)?;
        return if is_for_people { output::print(moves.select(&MOVES_FOR_PEOPLE)?) } else { Ok(()) };
    }
    output.paper(|| learning.page())?;
    output.markdown(|| learning.page())?;
    output.document(&learning, heading, &learning.table())?;
    if is_for_people { output::print(learning.page()) } else { Ok(()) }
}
