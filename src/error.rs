//! The one error type.

use std::fmt::Display;
use std::io;

/// The result of anything in nimlab that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What sort of thing went wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value, a file or a path is not what was asked for.
    Input,
    /// The request makes sense but is too large.
    Limit,
    /// The [`Job`](crate::Job) was cancelled.
    Interrupted,
    /// Whoever read the output has stopped reading.
    ClosedPipe,
    /// Anything else, such as a full disk or an outside program that does not start.
    Failure,
}

/// What there was too much of. A front end that has a way to allow more can say so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The last heap that a table is computed to.
    LastHeap,
    /// Rows in a result.
    Rows,
    /// Counters in a pile.
    PileSize,
    /// Piles in a position.
    Piles,
    /// Piles in a random start that must all differ in size.
    UnequalPiles,
    /// Positions to store or to examine.
    Positions,
    /// Moves from a position, or in a game.
    Moves,
    /// Games to play or to survey.
    Games,
    /// Agents in a tournament.
    Agents,
    /// Steps of work.
    Work,
    /// Seconds.
    Time,
    /// Bytes of memory.
    Memory,
    /// Bytes, lines or files of input.
    Input,
    /// What a game's rules may hold or do.
    Rules,
    /// What a chart can show.
    Chart,
    /// The value of some other setting, which the message names.
    Setting,
}

/// A failure, with a message for people that names its cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    limit: Option<(Limit, u64)>,
    message: String,
}

impl Error {
    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// For an error of the kind [`ErrorKind::Limit`], which limit was passed.
    pub fn limit_passed(&self) -> Option<Limit> {
        self.limit.map(|(limit, _)| limit)
    }

    /// For an error of the kind [`ErrorKind::Limit`], the most that was allowed.
    pub fn most_allowed(&self) -> Option<u64> {
        self.limit.map(|(_, most)| most)
    }

    fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, limit: None, message: message.into() }
    }

    /// A value, a file or a path is not what was asked for.
    pub fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// The request needs more than `most` of what `limit` counts.
    pub fn over(limit: Limit, most: u64, message: impl Into<String>) -> Self {
        Self { limit: Some((limit, most)), ..Self::new(ErrorKind::Limit, message) }
    }

    /// Like [`over`](Self::over), with the limit's figure where the message has `{}`.
    pub(crate) fn past(limit: Limit, most: impl TryInto<u64>, message: &'static str) -> Self {
        let most = most.try_into().unwrap_or(u64::MAX);
        Self::over(limit, most, message.replacen("{}", &crate::text::grouped(most), 1))
    }

    /// Something failed that is not the request's fault.
    pub fn failure(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failure, message)
    }

    /// The work was cancelled.
    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// Says where it happened: a setting, a file, a line.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds what would work instead.
    #[must_use]
    pub fn advise(self, advice: impl Display) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    /// Adds what would work instead, if this is the limit that was passed.
    #[must_use]
    pub fn advise_on(self, limit: Limit, advice: impl Display) -> Self {
        if self.limit_passed() == Some(limit) { self.advise(advice) } else { self }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::BrokenPipe => ErrorKind::ClosedPipe,
            _ => ErrorKind::Failure,
        };
        Self::new(kind, error.to_string())
    }
}
