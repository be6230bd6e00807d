//! `nimlab solve`.

use std::path::{Path, PathBuf};

use console::style;
use nimlab::charts::{ChartFile, GraphChart};
use nimlab::solver::{GameGraph, Question};
use nimlab::tables::Heading;
use nimlab::{Error, ErrorKind, Game, Job, Limit, Position, Result};

use super::game_options::GameOptions;
use super::numbers;
use super::output::{Output, OutputOptions, note, print};
use super::position_file::PositionFile;

const MOST_LISTED_MOVES: u64 = 1_000_000;
const GAME_COLUMNS: [&str; 2] = ["variant", "convention"];

/// Say who wins a position, why, and with which moves
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  nimlab solve 3 4 5 --explain --plot graph.svg\n  nimlab solve 7x1000 3 --remoteness\n  nimlab solve --variant lasker --misere 10^18 5\n  nimlab solve --batch positions.txt --format csv"
)]
pub(super) struct Args {
    /// Pile sizes up to 10^18; 7x1000 for copies, and SIZE:STATE for a pile that remembers something
    #[arg(value_name = "PILE", required_unless_present = "batch", allow_negative_numbers = true)]
    piles: Vec<String>,

    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value = "1000", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(0, MOST_LISTED_MOVES))]
    moves: u64,

    /// Solve a position a line; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with = "piles")]
    batch: Option<PathBuf>,

    /// Compute a table up to this heap if need be, however long that takes
    #[arg(long, value_name = "N", value_parser = numbers::whole, allow_negative_numbers = true)]
    max: Option<u64>,

    /// Show the working: how the values lead to a winning move, or each move and its answer
    #[arg(long, conflicts_with = "batch")]
    explain: bool,

    /// Say how many moves are left when the winner hurries and the loser delays
    #[arg(long)]
    remoteness: bool,

    /// Count the winning moves of each position in a batch, as is done for a single one
    #[arg(long)]
    count: bool,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    output: OutputOptions,

    /// Draw the game graph of a small position as .svg, .png or .pdf
    #[arg(long, value_name = "FILE", help_heading = "Output", conflicts_with = "batch")]
    plot: Option<PathBuf>,
}

impl Args {
    /// Several games make a sum, with one for each pile.
    fn game(&self) -> Result<Game> {
        let mut games = self.game.named_games()?;
        if games.len() > 1 { Game::sum(games) } else { games.pop().map_or_else(|| self.game.game(), Ok) }
    }

    fn question<'a>(&self, game: &'a Game) -> Question<'a> {
        let question = Question::new(game).up_to(self.max).most_moves(self.moves as usize);
        question.with_working(self.explain).with_remoteness(self.remoteness).with_counts(self.count)
    }

    fn advise(&self, game: &Game, error: Error) -> Error {
        match error.advise_on(Limit::LastHeap, "--max N sets the last heap") {
            error if game.is_misere() && game.has_independent_piles() && self.max.is_none() && !self.remoteness => {
                error.advise_on(Limit::Work, "with --max N it works longer")
            }
            error => error,
        }
    }
}

pub(super) fn run(args: Args, job: &Job) -> Result<()> {
    let mut output = args.output.open()?;
    if let Some(path) = &args.batch {
        return solve_batch(&args, path, output, job);
    }
    let (game, position) = (args.game()?, args.piles.join(" ").parse::<Position>()?);
    if let Some(plot) = ChartFile::optional(args.plot.as_deref())? {
        plot.save(&GraphChart::of(&GameGraph::of(&game, &position, job)?))?;
    }
    let solution = args.question(&game).answer(&position, job).map_err(|error| args.advise(&game, error))?;
    let for_people = output.is_for_people();
    output.paper(|| solution.page())?;
    output.json(&solution)?;
    if output.wants_data() {
        output.table(Heading::of_game("Solution", &game), &solution.table())?;
    }
    if for_people {
        let verdict = format!("The {} player wins.", if solution.first_player_wins() { "first" } else { "second" });
        print(solution.to_string().replacen(&verdict, &style(&verdict).bold().to_string(), 1))?;
    }
    if !solution.lists_every_move() && solution.winning_moves().len() as u64 == args.moves {
        note("note: not every winning move is listed; --moves N lists up to N");
    } else if !solution.lists_every_move() && !for_people {
        note("note: not every winning move is listed");
    }
    Ok(())
}

fn solve_batch(args: &Args, path: &Path, output: Output, job: &Job) -> Result<()> {
    let file = PositionFile::read(path, &args.game, job)?;
    let (game, positions) = (&file.game, &file.positions);
    let answers = args.question(game).answer_each(positions, job).map_err(|error| {
        let largest = (0..positions.len()).max_by_key(|&index| positions[index].largest());
        let error = args.advise(game, error);
        largest
            .filter(|_| error.kind() == ErrorKind::Limit)
            .map_or(error.clone(), |index| file.list.locate(index, error))
    })?;
    let (mut for_people, is_saved) = (output.is_for_people(), output.wants_data());
    // A bar would break into the rows.
    let job = if for_people { job.quiet() } else { job.clone() };
    let (mut rows, mut title) = (output.rows(Heading::of_game("Solutions", game)), format!("{game}\n\n"));
    for batch in answers.batches(&job) {
        let batch = batch?;
        if for_people {
            let names = batch.columns().iter().map(|column| column.name()).filter(|name| !GAME_COLUMNS.contains(name));
            match print(format_args!("{}{}", std::mem::take(&mut title), batch.select(&names.collect::<Vec<_>>())?)) {
                // `| head` must not cost the user the file.
                Err(error) if error.kind() == ErrorKind::ClosedPipe && is_saved => for_people = false,
                printed => printed?,
            }
        }
        rows.write(&batch)?;
    }
    rows.finish()
}
