//! `nimlab play`.

use std::path::{Path, PathBuf};

use nimlab::record::{Player, SaveFile, SavedGame, Setup};
use nimlab::store::shown;
use nimlab::{Error, Job, Result};

use super::console::Console;
use super::saving::{game_at, new_file};
use super::session;
use super::setup::{Wishes, set_up};
use crate::cli::game_options::GameOptions;
use crate::cli::numbers;
use crate::cli::program_options::ProgramArgs;

/// Play against a person or the computer
///
/// Without --piles or --resume it asks for whatever the options leave open. The game is saved after
/// every move. It takes up to 10,000 piles of up to 10,000,000 counters, and 1,000,000 moves.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab play
  nimlab play --variant lasker --piles 3,5,8 --second optimal --explain
  nimlab play --piles 3,4,5 --first human:Ann --second human:Bob --record ann-bob.json
  nimlab play --resume last")]
pub(in crate::cli) struct Args {
    /// The piles to start from, such as 3,4,5
    #[arg(long, value_name = "SIZES", num_args = 1.., allow_negative_numbers = true)]
    piles: Vec<String>,

    /// Who begins: human, human:NAME or an agent (see `nimlab list`) [default: human]
    #[arg(long, value_name = "WHO")]
    first: Option<String>,

    /// Who moves second [default: optimal]
    #[arg(long, value_name = "WHO")]
    second: Option<String>,

    /// The players' group in a class, which `report --learning` adds up by
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// Have the computer say why it chose each move
    #[arg(long)]
    explain: bool,

    /// Save the game here; the file must not exist [default: in your data directory]
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Go on with a saved game, or with the `last` one
    #[arg(long, value_name = "FILE", conflicts_with_all = ["piles", "record"])]
    resume: Option<PathBuf>,

    /// Makes the computer's random choices repeatable [default: picked and printed]
    #[arg(long, value_name = "N", value_parser = numbers::whole, allow_negative_numbers = true)]
    seed: Option<u64>,

    #[command(flatten)]
    game: GameOptions,

    #[command(flatten)]
    programs: ProgramArgs,
}

type Table = (Setup, SaveFile);

pub(in crate::cli) fn run(args: Args, job: &Job) -> Result<()> {
    let who = |flag: &str, text: &Option<String>| {
        text.as_deref().map(str::parse).transpose().map_err(|error: Error| error.at(flag))
    };
    let players = [who("--first", &args.first)?, who("--second", &args.second)?];
    let mut console = Console::open();
    let table = match &args.resume {
        Some(path) => Some(resume(&args, &game_at(path)?, players, job)?),
        None => begin(&args, players, &mut console, job)?,
    };
    let Some((setup, file)) = table else { return console.say("No game was begun.") };
    let setup = args.seed.into_iter().fold(setup, Setup::seed);
    let setup = args.group.as_deref().into_iter().try_fold(setup, Setup::group).map_err(|error| error.at("--group"))?;
    args.programs.around(|programs| {
        let sitting = setup.programs(programs).begin(job)?;
        session::play(sitting, file, args.explain, console, job)
    })
}

fn begin(args: &Args, players: [Option<Player>; 2], console: &mut Console, job: &Job) -> Result<Option<Table>> {
    let start = (!args.piles.is_empty()).then(|| args.piles.join(" ").parse()).transpose();
    let wishes = Wishes {
        game: args.game.named_game()?,
        misere: args.game.misere,
        players,
        start: start.map_err(|error: Error| error.at("--piles"))?,
    };
    // A named file is tried before any question; the data directory is touched only for a game.
    let named = args.record.as_deref().map(|path| new_file(Some(path))).transpose()?;
    let Some(game) = set_up(wishes, console, job)? else { return Ok(None) };
    Ok(Some((game, named.map_or_else(|| new_file(None), Ok)?)))
}

fn resume(args: &Args, path: &Path, players: [Option<Player>; 2], job: &Job) -> Result<Table> {
    let file = SaveFile::resumed(path);
    let saved = SavedGame::read(path, job)?;
    let game = saved.record().game();
    let asked = args.game.named_game()?.unwrap_or_else(|| args.game.under_convention(game.clone()));
    let asked = if asked.is_misere() { asked } else { asked.with_convention(game.convention()) };
    if (asked.name(), asked.convention(), asked.source()) != (game.name(), game.convention(), game.source()) {
        let file = shown(path);
        return Err(Error::input(format!("{file} is a game of {game}, not {asked}; leave the game's options out")));
    }
    for (seat, flag) in ["--first", "--second"].into_iter().enumerate().filter(|(seat, _)| players[*seat].is_none()) {
        saved.check_agent(seat).map_err(|error| error.at(shown(path)).advise(format!("use {flag}")))?;
    }
    let [first, second] = players;
    let setup = first.into_iter().fold(Setup::resuming(saved), Setup::first);
    Ok((second.into_iter().fold(setup, Setup::second), file))
}
