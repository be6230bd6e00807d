//! `nimlab grade`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use nimlab::agents::{AgentSpec, Entrant};
use nimlab::arena::{Bounds, Exam, Grade};
use nimlab::charts::{Accuracy, AccuracyBy, ChartFile};
use nimlab::rng::fresh_seed;
use nimlab::tables::Heading;
use nimlab::text::grouped;
use nimlab::{Job, Limit, Result};

use super::game_options::GameOptions;
use super::output::{OutputOptions, note, print};
use super::position_file::PositionFile;
use super::program_options::ProgramArgs;
use super::tournament::{EntrantArgs, PracticeArgs, note_each, save_chart};
use super::{interrupt, numbers};

const TRAINING_ADVICE: &str = "--repeats 20 trains and tests 20 times; --train-pile-size trains on other boards.";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum PlotBy {
    Counters,
    Board,
    Playouts,
    Training,
    Depth,
}

/// Examine agents: how often each finds a winning move, beside chance
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab grade mcts:200 --plot accuracy.svg
  nimlab grade mcts:200 qlearn:5000 --pile-size 0-3 --pile-size 0-7 --pile-size 0-15 --plot boards.svg
  nimlab grade optimal --pile-count 4 --pile-size 0-99 --sample 100000 --balanced --out labelled.parquet")]
pub(super) struct Args {
    #[command(flatten)]
    entrants: EntrantArgs,

    /// How many piles a position has, such as 4 or 2-6; repeat it for several boards [default: 3]
    #[arg(long, value_name = "RANGE", value_parser = numbers::range, allow_hyphen_values = true)]
    pile_count: Vec<RangeInclusive<u64>>,

    /// How large they are; repeat it for several boards
    #[arg(long, value_name = "RANGE", default_value = "0-9", value_parser = numbers::range, allow_hyphen_values = true)]
    pile_size: Vec<RangeInclusive<u64>>,

    /// Draw this many positions at random instead of taking all
    #[arg(long, value_name = "N", value_parser = numbers::within(1, Exam::MOST_POSITIONS), allow_negative_numbers = true)]
    sample: Option<u64>,

    /// Make half of the sample won positions, and half lost ones
    #[arg(long, requires = "sample")]
    balanced: bool,

    /// Take the positions from a file with one a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pile_count", "pile_size", "sample"])]
    positions: Option<PathBuf>,

    /// Hold the exam, training included, under N seeds; intervals then cover the mean over seeds
    #[arg(long, value_name = "N", default_value = "1", value_parser = numbers::within(1, Exam::MOST_REPEATS), allow_negative_numbers = true)]
    repeats: u64,

    /// List at most this many positions that it got wrong; --out has all positions, labelled
    #[arg(long, value_name = "N", default_value = "10", value_parser = numbers::within(0, 10_000), allow_negative_numbers = true)]
    wrong: u64,

    /// Makes the run repeatable [default: picked and printed]
    #[arg(long, value_name = "N", value_parser = numbers::whole, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    practice: PracticeArgs,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,

    /// Print a row for each agent and board, and not one for each band of sizes
    #[arg(long, help_heading = "Output")]
    summary: bool,

    /// In --out, list the result of every winning move
    #[arg(long, help_heading = "Output", requires = "out")]
    all_winning_moves: bool,

    /// Draw the accuracy, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    plot: Option<PathBuf>,

    /// What it is drawn against [default: board where there are several, else counters]
    #[arg(long, value_enum, ignore_case = true, value_name = "WHAT", requires = "plot", help_heading = "Output")]
    plot_by: Option<PlotBy>,

    #[command(flatten)]
    programs: ProgramArgs,
}

impl Args {
    fn exam(&self, job: &Job) -> Result<Exam> {
        let listed =
            self.positions.as_ref().map(|path| PositionFile::read(path, &self.game, job)?.playable()).transpose()?;
        let game = listed.as_ref().map_or_else(|| self.game.game(), |file| Ok(file.game.clone()))?;
        let counts: Vec<_> =
            self.pile_count.iter().cloned().map(Some).chain(self.pile_count.is_empty().then_some(None)).collect();
        let of_count = |count: &Option<_>| {
            self.pile_size.iter().map(|sizes| Bounds::of(&game, sizes.clone()).piles(count.clone())).collect::<Vec<_>>()
        };
        let boards: Vec<Bounds> = counts.iter().flat_map(of_count).collect();
        let practice = self.practice.practice(&game, boards[0].clone(), &self.game, job)?;
        let exam = match listed {
            Some(file) => Exam::new(game).positions(file.positions),
            None => boards.into_iter().fold(Exam::new(game), Exam::within),
        };
        let exam = exam.sample(self.sample).balanced(self.balanced).practice(practice).repeats(self.repeats);
        Ok(exam.wrong(self.wrong as usize).all_winning_moves(self.all_winning_moves))
    }

    fn measure(&self) -> Option<AccuracyBy> {
        self.plot_by.map(|measure| match measure {
            PlotBy::Counters => AccuracyBy::Counters,
            PlotBy::Board => AccuracyBy::Board,
            PlotBy::Playouts => AccuracyBy::Playouts,
            PlotBy::Training => AccuracyBy::Training,
            PlotBy::Depth => AccuracyBy::Depth,
        })
    }
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let (mut output, plot) = (args.output.open()?, ChartFile::optional(args.plot.as_deref())?);
    let (entrants, seed) = (args.entrants.entrants()?, args.seed.unwrap_or_else(fresh_seed));
    let specs = || entrants.iter().filter_map(Entrant::spec);
    args.measure().map_or(Ok(()), |measure| measure.check(specs())).map_err(|error| error.at("--plot-by"))?;
    let advises = args.repeats == 1 && specs().any(|spec| matches!(spec, AgentSpec::QLearn { .. }));
    let exam = args.exam(job)?.enter(entrants.clone()).seed(seed);
    let heading = |what| match (Heading::of_game(what, exam.game()), &entrants[..]) {
        (heading, [only]) => heading.with("agent", only.name()).with("seed", seed),
        (heading, _) => heading.with("seed", seed),
    };
    let labelled = output.take_file().map(|file| file.rows(heading("Labelled positions")));

    let outcome = args.programs.around(|programs| {
        let exam = exam.clone().programs(programs);
        interrupt::wind_down_first();
        let Some(mut rows) = labelled else { return exam.run(job) };
        let grading = exam.run_with(job, |batch| rows.write(batch))?;
        if job.is_cancelled() { rows.finish_partial() } else { rows.finish() }.map(|()| grading)
    });
    let grading = outcome.map_err(|error| error.advise_on(Limit::Games, "take fewer with --sample"))?;

    let chart = || args.measure().map_or_else(|| Accuracy::of(&grading), |measure| Accuracy::by(&grading, measure));
    save_chart(plot, chart, job)?;
    if job.is_cancelled() {
        let positions = grouped(grading.grades().iter().map(Grade::positions).sum());
        note(format!("interrupted: these are the first {positions} positions"));
    }
    if output.is_for_people() {
        print(grading.page().text(if advises { TRAINING_ADVICE } else { "" }))?;
    } else {
        args.seed.is_none().then(|| note(format!("seed {seed}")));
        note_each(&grading.warnings());
        output.paper(|| grading.page())?;
        let (what, table) =
            if args.summary { ("Accuracy", grading.summary()) } else { ("Accuracy by position size", grading.table()) };
        output.document(&grading, heading(what), &table)?;
    }
    job.check()
}
