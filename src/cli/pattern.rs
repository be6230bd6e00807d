//! `nimlab pattern`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use nimlab::charts::{ChartFile, PeriodsChart};
use nimlab::formula::Language;
use nimlab::pattern::{Certainty, Finding, PatternSearch};
use nimlab::rules::LARGEST_PILE;
use nimlab::store::shown;
use nimlab::survey::{Findings, Survey, Sweep};
use nimlab::text::{counted, grouped};
use nimlab::{Error, Game, Job, Result};

use super::game_options::GameOptions;
use super::long_run::{resumably, with_advice};
use super::output::{Output, OutputOptions, note, print};
use super::{interrupt, numbers};

/// Rows that have gone to a file are shown as well only up to this many.
const MOST_ROWS_BESIDE_A_FILE: u64 = 10_000;
/// Among more rows than this, the longest period is hard to spot.
const MOST_ROWS_AT_A_GLANCE: u64 = 30;

/// Find the period or the formula of a game's values, and prove it where that is possible
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab pattern --variant kayles --variant 0.16
  nimlab pattern --all-octal 3 --out survey.csv
  nimlab pattern --all-subtract 3 --up-to 100 --out sets.parquet --plot sets.png
  nimlab pattern --variant 0.106 --max 1e12 --checkpoint 0.106.checkpoint")]
#[command(group(clap::ArgGroup::new("sweep").args(["all_octal", "all_hex", "all_subtract", "all_allbut", "variants"])))]
#[command(group(clap::ArgGroup::new("sets").args(["all_subtract", "all_allbut"]).requires("up_to")))]
pub(super) struct Args {
    /// Compute no heap beyond this [default: a few seconds' work; 20000 in a survey of octal codes]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = numbers::within(0, LARGEST_PILE))]
    max: Option<u64>,

    /// Keep the work here, and go on from this file if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Print the pattern as a function in this language
    #[arg(long, value_name = "LANGUAGE", ignore_case = true, conflicts_with_all = ["sweep", "shard", "format", "out", "plot"])]
    #[arg(value_parser = PossibleValuesParser::new(["cpp", "python"]).map(|name| if name.eq_ignore_ascii_case("cpp") { Language::Cpp } else { Language::Python }))]
    emit: Option<Language>,

    /// Every code with 0 or 4 before the point and this many octal digits after it
    #[arg(long, value_name = "DIGITS", allow_negative_numbers = true, value_parser = numbers::whole, help_heading = "Survey")]
    all_octal: Option<u64>,

    /// Every code with 0, 4, 8 or C before the point and this many hexadecimal digits after it
    #[arg(long, value_name = "DIGITS", allow_negative_numbers = true, value_parser = numbers::whole, help_heading = "Survey")]
    all_hex: Option<u64>,

    /// Every subtraction game that allows this many amounts
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true, value_parser = numbers::whole, help_heading = "Survey")]
    all_subtract: Option<u64>,

    /// Every subtraction game that bars this many amounts
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true, value_parser = numbers::whole, help_heading = "Survey")]
    all_allbut: Option<u64>,

    /// The largest amount in those sets
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = numbers::whole, help_heading = "Survey")]
    #[arg(requires = "sets")]
    up_to: Option<u64>,

    /// The games in this file, one a line; `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = "Survey")]
    variants: Option<PathBuf>,

    /// Take only every Nth game, beginning with game I
    #[arg(long, value_name = "I/N", value_parser = numbers::shard, help_heading = "Survey")]
    shard: Option<(u64, u64)>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,

    /// Draw the periods against the games' amounts or digits, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let (mut games, sweep) = (args.game.named_games()?, args.sweep()?);
    if games.is_empty() && sweep.is_none() {
        games.push(args.game.game()?);
    }
    if let Some(game) = games.iter().find(|game| !game.has_independent_piles()) {
        let refusal =
            Error::input(format!("a move in {} involves several piles, so single piles have no pattern", game.title()));
        return Err(refusal.advise("`nimlab prove` looks for its lost positions, and `nimlab solve` answers one"));
    }
    match &games[..] {
        [game] if !game.is_misere() && sweep.is_none() && args.shard.is_none() && args.plot.is_none() => {
            search(&args, game, job)
        }
        _ if args.emit.is_some() => Err(Error::input("--emit takes one game, in normal play")),
        _ => {
            let (index, count) = args.shard.unwrap_or((1, 1));
            let games = sweep.into_iter().fold(Survey::of(games), Survey::including).up_to(args.max);
            let games = if args.game.misere { games.in_misere_play() } else { games };
            survey(&args, &games.shard(index, count)?, job).map_err(with_advice)
        }
    }
}

impl Args {
    fn sweep(&self) -> Result<Option<Sweep>> {
        let up_to = self.up_to.unwrap_or_default();
        let sweeps = [
            ("--all-octal", self.all_octal.map(Sweep::octal)),
            ("--all-hex", self.all_hex.map(Sweep::hexadecimal)),
            ("--all-subtract", self.all_subtract.map(|size| Sweep::subtraction(size, up_to))),
            ("--all-allbut", self.all_allbut.map(|size| Sweep::all_but(size, up_to))),
            ("--variants", self.variants.as_deref().map(|path| nimlab::notation::read_games(path).map(Sweep::listed))),
        ];
        sweeps.into_iter().find_map(|(flag, sweep)| Some(sweep?.map_err(|error| error.at(flag)))).transpose()
    }
}

fn search(args: &Args, game: &Game, job: &Job) -> Result<()> {
    let mut output = args.output.open()?;
    let finding = resumably(game, args.checkpoint.as_deref(), job, |kept| {
        PatternSearch::new(game).checkpoint(kept).up_to(args.max).run(job)
    })?;
    warn_of_doubts(&finding);
    let known_break = finding.pattern().broken().map_or(0, |broken| broken.heap());
    let can_go_on = finding.can_go_on_to(finding.pattern().checked_to().max(known_break) + 1);
    if let Some(language) = args.emit {
        let code = finding.code(language);
        let may_help = can_go_on && finding.pattern().certainty() == Certainty::Unknown;
        let code = code.map_err(|error| if may_help { error.advise("a larger --max may find one") } else { error })?;
        note(finding.pattern().description());
        return print(code);
    }
    let for_people = output.is_for_people();
    output.paper(|| finding.page())?;
    output.table(Finding::heading(), &finding.table())?;
    let advice = if can_go_on { "; --max N searches as far as heap N" } else { "" };
    if for_people { print(format!("{}{advice}.\n", finding.to_string().trim_end_matches('.'))) } else { Ok(()) }
}

fn survey(args: &Args, survey: &Survey, job: &Job) -> Result<()> {
    let (mut output, chart) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let (for_people, games) = (output.is_for_people(), survey.games());
    let shows_rows = for_people && (!output.wants_data() || games <= MOST_ROWS_BESIDE_A_FILE);
    interrupt::wind_down_first();
    let mut run = match args.checkpoint.as_deref() {
        Some(path) => survey.run_with_checkpoint(path, job)?,
        None => survey.run(job)?,
    };
    if let Some(path) = args.checkpoint.as_deref().filter(|_| run.games_recalled() > 0) {
        note(format!("Going on from the {} in {}.", counted(run.games_recalled(), "game"), shown(path)));
    }
    let first = run.next().expect("there is at least one batch")?;
    if run.tally().games() == games {
        output.paper(|| first.page().sentence(run.tally().to_string()))?;
    }
    let lone = first.as_slice().first().filter(|_| games == 1).map(Finding::to_string);
    let is_whole = write_batches(output, [Ok(first)].into_iter().chain(&mut run), shows_rows && lone.is_none(), games)?;
    let tally = run.into_tally();
    if is_whole {
        chart.map_or(Ok(()), |file| file.save(&PeriodsChart::of(&tally)))?;
    } else {
        let advice = if args.checkpoint.is_some() { " The same command goes on from there." } else { "" };
        note(format!("Interrupted after {} of {}.{advice}", grouped(tally.games()), counted(games, "game")));
    }
    let longest = tally.longest().filter(|_| games > MOST_ROWS_AT_A_GLANCE);
    let longest =
        longest.map(|one| format!("{} has the longest period. {}\n", one.game().name(), one.pattern().description()));
    match lone {
        _ if !for_people => {}
        Some(text) => print(text + "\n")?,
        None => print(format!("{}{tally}\n", longest.unwrap_or_default()))?,
    }
    job.check()
}

/// Whether they held all `games`.
fn write_batches(
    output: Output,
    batches: impl Iterator<Item = Result<Findings>>,
    shown: bool,
    games: u64,
) -> Result<bool> {
    let (wants_data, mut written, mut printed) = (output.wants_data(), 0, Ok(()));
    let mut rows = output.rows(Finding::heading());
    for findings in batches {
        let findings = findings?;
        findings.as_slice().iter().for_each(warn_of_doubts);
        written += findings.as_slice().len() as u64;
        if shown {
            printed = printed.and_then(|()| print(format_args!("{}\n", findings.page())));
        }
        // `| head` must not cost the user the file.
        if wants_data { rows.write(&findings.table()) } else { printed.clone() }?;
    }
    if written == games { rows.finish() } else { rows.finish_partial() }?;
    Ok(written == games)
}

fn warn_of_doubts(finding: &Finding) {
    finding.doubts().iter().for_each(|doubt| note(format!("warning: {doubt}")));
    if let Some(heap) = finding.telling_heap().filter(|&heap| finding.can_go_on_to(heap)) {
        note(format!("--max {heap} would show whether it does"));
    }
}
