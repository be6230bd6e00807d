//! The command line: one file a command, each with its arguments and its output.

mod game_options;
mod grade;
mod grundy;
mod interrupt;
mod list;
mod long_run;
mod numbers;
mod output;
mod pattern;
mod play;
mod position_file;
mod program_options;
mod progress;
#[cfg(feature = "lua")]
mod prove;
mod quotient;
mod replay;
mod report;
#[cfg(feature = "web")]
mod serve;
mod solve;
mod terminal;
mod tournament;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use nimlab::store::shown;

use nimlab::job::Job;
use nimlab::{Error, ErrorKind, Result};

const MOST_THREADS: u64 = 1024;
const MOST_WAITING_THREADS: usize = 32;

/// A workbench for Nim and its relatives: Grundy tables, perfect play and tournaments.
#[derive(Parser)]
#[command(
    name = "nimlab",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nimlab grundy --variant lasker --max 200
  nimlab tournament random optimal
  nimlab play"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to work on; the results are the same for any number [default: one a core]
    #[arg(long, global = true, value_name = "N", display_order = 900, allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(1, MOST_THREADS))]
    threads: Option<u64>,
}

#[derive(Subcommand)]
enum Command {
    Grundy(grundy::Args),
    Solve(solve::Args),
    Pattern(pattern::Args),
    #[cfg(feature = "lua")]
    Prove(prove::Args),
    Quotient(quotient::Args),
    Tournament(Box<tournament::Args>),
    Grade(grade::Args),
    Play(play::Args),
    Replay(replay::Args),
    Report(report::Args),
    #[cfg(feature = "web")]
    Serve(serve::Args),
    List(list::Args),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  nimlab completions bash > ~/.local/share/bash-completion/completions/nimlab")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the program on the process's arguments.
pub(crate) fn main() -> ExitCode {
    terminal::choose_colours();
    let Err(error) = run(&Cli::command().get_matches()) else { return ExitCode::SUCCESS };
    let status = match error.kind() {
        ErrorKind::ClosedPipe => return ExitCode::SUCCESS,
        ErrorKind::Interrupted => return ExitCode::from(interrupt::STATUS),
        ErrorKind::Input | ErrorKind::Limit => 2,
        _ => 1,
    };
    output::note(format!("{} {error}", console::style("error:").for_stderr().red().bold()));
    ExitCode::from(status)
}

/// Rules are read before any output is opened, so the library cannot see that one would replace them.
fn protect_rules(arguments: &ArgMatches) -> Result<()> {
    let file = |id: &str| arguments.try_get_one::<PathBuf>(id).ok()??.canonicalize().ok();
    let ids = || arguments.ids().map(clap::Id::as_str);
    let is_named_twice = |id: &&str| file(id).is_some() && ids().any(|other| other != *id && file(other) == file(id));
    match ["rules", "variants"].into_iter().find(is_named_twice).and_then(|id| arguments.get_one::<PathBuf>(id)) {
        Some(path) => {
            Err(Error::input(format!("{} is being read and would be replaced; choose another name", shown(path))))
        }
        None => Ok(()),
    }
}

/// Threads beyond the cores only wait for each other, except those that wait for outside programs.
fn start_threads(asked: u64, command: &Command) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let useful = if matches!(command, Command::Tournament(_) | Command::Grade(_)) {
        cores.max(MOST_WAITING_THREADS)
    } else {
        cores
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(useful.min(asked as usize));
    pool.build_global().map_err(|error| Error::input(format!("cannot start --threads {asked}: {error}")))
}

fn run(arguments: &ArgMatches) -> Result<()> {
    let cli = Cli::from_arg_matches(arguments).unwrap_or_else(|error| error.exit());
    arguments.subcommand().map_or(Ok(()), |(_, arguments)| protect_rules(arguments))?;
    cli.threads.map_or(Ok(()), |asked| start_threads(asked, &cli.command))?;
    let job = progress::on_terminal(Job::new());
    interrupt::listen(&job)?;
    match cli.command {
        Command::Grundy(args) => grundy::run(args, &job),
        Command::Solve(args) => solve::run(args, &job),
        Command::Pattern(args) => pattern::run(args, &job),
        #[cfg(feature = "lua")]
        Command::Prove(args) => prove::run(args, &job),
        Command::Quotient(args) => quotient::run(args, &job),
        Command::Tournament(args) => tournament::run(*args, &job),
        Command::Grade(args) => grade::run(args, &job),
        Command::Play(args) => {
            terminal::remember();
            play::run(args, &job)
        }
        Command::Replay(args) => replay::run(args, &job),
        Command::Report(args) => report::run(args, &job),
        #[cfg(feature = "web")]
        Command::Serve(args) => serve::run(args),
        Command::List(args) => list::run(&args),
        Command::Completions { shell } => {
            // clap_complete panics where a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "nimlab", &mut script);
            Ok(std::io::stdout().write_all(&script)?)
        }
    }
}
