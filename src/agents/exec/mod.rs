//! Agents in processes of their own, which speak the JSON-lines protocol of `docs/protocol.md`.

mod function;
mod log;
mod messages;
mod options;
mod process;
mod transcript;

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub(crate) use function::Language;
use log::Log;
#[cfg(any(test, fuzzing))]
pub(crate) use messages::read_reply;
use messages::{PROTOCOL, Wishes};
pub use options::ProgramOptions;
use process::Process;
pub use process::stop_all_programs;
use serde_json::Value;
pub use transcript::Transcript;

use super::{Agent, Cause, Forfeit, Strategy, Traits, Turn};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::{Game, Move, Position};
use crate::text::{counted, printable, quoted, shortened};

/// What is started.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Launch {
    Command(String),
    Function(Language, PathBuf),
}

/// Splits a command into words as a shell would. No shell runs it.
pub(super) fn command_words(command: &str) -> Result<Vec<String>> {
    let words = shlex::split(command).ok_or_else(|| Error::input("a quotation mark in the command is not closed"))?;
    if words.is_empty() { Err(Error::input("name a command, such as `exec:python3 agent.py`")) } else { Ok(words) }
}

impl Launch {
    /// The command or the file, as the user wrote it.
    pub(super) fn subject(&self) -> String {
        match self {
            Self::Command(command) => command.clone(),
            Self::Function(_, file) => file.to_string_lossy().into_owned(),
        }
    }

    fn command(&self) -> Result<Command> {
        match self {
            Self::Function(language, file) => Ok(language.host(file)),
            Self::Command(line) => {
                let words = command_words(line)?;
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                Ok(command)
            }
        }
    }

    fn cannot_start(&self, why: &std::io::Error) -> Error {
        match self {
            Self::Command(_) => Error::failure(format!("it cannot be started: {why}"))
                .advise("name a script with its interpreter, as in `exec:python3 agent.py`, or as `exec:./agent`"),
            Self::Function(language, _) => {
                let interpreter = quoted(&language.interpreter().to_string_lossy());
                Error::failure(format!("{interpreter} cannot be started: {why}"))
                    .advise(format!("install it, or name it in the environment variable {}", language.variable()))
            }
        }
    }
}

pub(super) struct Program {
    launch: Launch,
    /// Only a function has one.
    log: Option<Arc<Log>>,
    hello: Value,
    options: ProgramOptions,
    job: Job,
    has_started: AtomicBool,
    timeouts: AtomicU64,
}

impl Program {
    pub(super) fn new(launch: &Launch, name: &str, game: &Game, options: &ProgramOptions, job: &Job) -> Arc<Self> {
        Arc::new(Self {
            launch: launch.clone(),
            log: matches!(launch, Launch::Function(..)).then(|| options.log_of(name)),
            hello: messages::hello(game, options.move_time),
            options: options.clone(),
            job: job.clone(),
            has_started: AtomicBool::new(false),
            timeouts: AtomicU64::new(0),
        })
    }

    fn is_function(&self) -> bool {
        self.log.is_some()
    }

    /// Starts it and stops it again.
    pub(super) fn try_out(&self) -> Result<()> {
        self.start().map(drop)
    }

    fn start(&self) -> Result<(Process, Wishes)> {
        self.job.check()?;
        let mut process =
            Process::start(self.launch.command()?, self.launch.subject(), self.log.clone(), &self.options)
                .map_err(|error| self.launch.cannot_start(&error))?;
        let reply = process.ask(&self.hello, self.options.handshake_time, &self.job);
        self.job.check()?;
        let expected = format!(r#"it must answer `hello` with {{"protocol": {PROTOCOL}}} on one line, and flush"#);
        Err(Error::failure(match reply {
            Ok(reply) if reply["protocol"] == PROTOCOL => {
                self.has_started.store(true, Relaxed);
                return Ok((process, Wishes::of(&reply)));
            }
            Ok(reply) => match reply["error"].as_str() {
                Some(error) => shortened(error, messages::LONGEST_ERROR),
                None => format!("it answered {}; {expected}", quoted(&reply.to_string())),
            },
            Err(failure) if self.is_function() => format!("it did not finish loading: {}", failure.detail),
            Err(failure) => format!("the handshake failed: {}; {expected}", failure.detail),
        }))
    }
}

impl Strategy for Arc<Program> {
    fn agent(&self) -> Result<Box<dyn Agent>> {
        // A function that has loaded once can only lose games from then on, and never end the run.
        let waits = self.is_function() && self.has_started.load(Relaxed);
        let started = (!waits).then(|| self.start()).transpose();
        let started = started.map_err(|error| error.at(format!("program `{}`", printable(&self.launch.subject()))))?;
        Ok(Box::new(Running { program: Arc::clone(self), started, requests: 0, moves_first: true }))
    }

    fn explain(&self, _: &Game, _: &Position, _: &Move) -> String {
        "It is an outside program, and gives no reasons.".into()
    }

    fn traits(&self) -> Traits {
        Traits { is_foreign: true, is_program: true, outlives_forfeits: self.is_function(), ..Traits::default() }
    }
}

struct Running {
    program: Arc<Program>,
    /// A function's process is started when it is asked to move, and again after it has died or hung.
    started: Option<(Process, Wishes)>,
    requests: u64,
    moves_first: bool,
}

impl Running {
    fn process(&mut self) -> std::result::Result<&mut (Process, Wishes), Forfeit> {
        let Program { options, timeouts, .. } = &*self.program;
        // An endless loop would otherwise cost the whole time limit in each of thousands of games.
        if self.program.is_function() && timeouts.load(Relaxed) >= options.most_timeouts {
            let times = counted(options.most_timeouts, "timeout");
            return Err(Forfeit::new(Cause::Timeout, format!("it is no longer asked after {times}")));
        }
        let restart = || {
            self.program.start().map_err(|error| {
                timeouts.fetch_add(1, Relaxed);
                Forfeit::new(Cause::Crash, format!("it did not start again: {error}"))
            })
        };
        let started = self.started.take().map_or_else(restart, Ok)?;
        Ok(self.started.insert(started))
    }
}

impl Agent for Running {
    fn choose(&mut self, turn: &mut Turn<'_>) -> std::result::Result<Move, Forfeit> {
        self.requests += 1;
        let (id, patience) = (self.requests, self.program.options.move_time);
        let (process, wishes) = self.process()?;
        let reply = process.ask(&messages::request(id, turn, *wishes), patience, turn.job).inspect_err(|failure| {
            self.program.timeouts.fetch_add(u64::from(failure.cause == Cause::Timeout), Relaxed);
            self.started = None;
        })?;
        messages::read_reply(&reply, id, turn.game, turn.position)
    }

    fn game_begins(&mut self, start: &Position, moves_first: bool) {
        self.moves_first = moves_first;
        if let Some((process, Wishes { game_start: true, .. })) = &self.started {
            process.tell(&messages::game_start(start, moves_first));
        }
    }

    fn game_ends(&mut self, last: &Position, won: bool) {
        // A function hears only requests for moves.
        if let Some((process, _)) = self.started.as_ref().filter(|_| !self.program.is_function()) {
            process.tell(&messages::game_over(last, self.moves_first, won));
        }
    }
}
