//! A tournament as the user asks for it.

use super::{Bounds, Practice, Results, Seats, Shard, Side, Standing, Starts};
use crate::agents::{Agent, Entrant, ProgramOptions};
use crate::error::Result;
use crate::job::Job;
use crate::rules::{Game, Position};
use crate::stats::Sprt;

/// A round robin on rayon's current pool. Each start is played twice, with seats swapped, and the
/// results are the same for any number of threads.
///
/// ```
/// use nimlab::{Agent, Forfeit, Job, Move, Tournament, Turn};
///
/// struct Careless;
///
/// impl Agent for Careless {
///     fn choose(&mut self, turn: &mut Turn<'_>) -> Result<Move, Forfeit> {
///         Ok(turn.random_move())
///     }
/// }
///
/// let tournament = Tournament::new("nim".parse()?).agent("careless", || Careless).built_in("optimal")?;
/// let standings = tournament.games(200).seed(7).run(&Job::new())?;
/// assert!(standings[1].wins() > standings[0].wins());
/// assert_eq!(standings[1].blunders(), Some(0));
/// # Ok::<(), nimlab::Error>(())
/// ```
#[must_use]
#[derive(Clone)]
pub struct Tournament {
    pub(super) game: Game,
    pub(super) entrants: Vec<Entrant>,
    pub(super) starts: Starts,
    pub(super) only: Option<Side>,
    pub(super) seats: Seats,
    pub(super) games: u64,
    pub(super) seed: u64,
    pub(super) sprt: Option<Sprt>,
    pub(super) exact: bool,
    pub(super) shard: Shard,
    pub(super) programs: ProgramOptions,
    pub(super) against: Option<String>,
    pub(super) same_starts: bool,
    pub(super) practice: Option<Practice>,
}

impl Tournament {
    /// The most games of one pairing.
    pub const MOST_GAMES: u64 = 1_000_000_000_000;

    /// 1,000 games a pairing with seed 0, each start drawn at random: three unequal piles of 1 to 15.
    pub fn new(game: Game) -> Self {
        Self {
            starts: Starts::Drawn(Bounds::of(&game, 1..=15).unequal(true)),
            game,
            entrants: Vec::new(),
            only: None,
            seats: Seats::Swap,
            games: 1000,
            seed: 0,
            sprt: None,
            exact: false,
            shard: Shard::WHOLE,
            programs: ProgramOptions::default(),
            against: None,
            same_starts: false,
            practice: None,
        }
    }

    /// Enters these agents.
    pub fn enter(mut self, entrants: impl IntoIterator<Item = Entrant>) -> Self {
        self.entrants.extend(entrants);
        self
    }

    /// Enters your own agent, as [`Entrant::own`] makes it.
    pub fn agent<A: Agent + 'static>(self, name: &str, make: impl Fn() -> A + Send + Sync + 'static) -> Self {
        self.enter([Entrant::own(name, make)])
    }

    /// Enters an agent by its name, such as `optimal` or `mcts:1000`.
    pub fn built_in(self, name: &str) -> Result<Self> {
        Ok(self.enter([name.parse()?]))
    }

    /// Plays only the pairings with this agent: one that is entered under that name, or else the one that it names.
    pub fn against<'a>(self, name: impl Into<Option<&'a str>>) -> Self {
        Self { against: name.into().map(String::from), ..self }
    }

    /// Begins every game here.
    pub fn start(self, start: Position) -> Self {
        self.starts(vec![start])
    }

    /// Takes these starts in turn.
    pub fn starts(self, starts: Vec<Position>) -> Self {
        Self { starts: Starts::Listed(starts), ..self }
    }

    /// Draws each start at random.
    pub fn within(self, bounds: Bounds) -> Self {
        Self { starts: Starts::Drawn(bounds), ..self }
    }

    /// Keeps only the starts that the first player can win, or only the others; all for `None`.
    pub fn only(self, side: impl Into<Option<Side>>) -> Self {
        Self { only: side.into(), ..self }
    }

    /// Gives every pairing the same starts, so that pairings can be compared.
    pub fn same_starts(self, same_starts: bool) -> Self {
        Self { same_starts, ..self }
    }

    /// Has learners practise there, and not from the tournament's own starts.
    pub fn practice(self, practice: impl Into<Option<Practice>>) -> Self {
        Self { practice: practice.into(), ..self }
    }

    /// Who begins.
    pub fn seats(self, seats: Seats) -> Self {
        Self { seats, ..self }
    }

    /// The games of each pairing. Where seats are swapped, an odd number is rounded up.
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// The seed that all starts and random moves follow from.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Stops a match of two agents once this test decides it.
    pub fn sprt(self, test: impl Into<Option<Sprt>>) -> Self {
        Self { sprt: test.into(), ..self }
    }

    /// Also computes each pairing's true win rate, where both agents' odds are known.
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Plays only this share of the games.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// How outside programs are run.
    pub fn programs(self, programs: ProgramOptions) -> Self {
        Self { programs, ..self }
    }

    /// Plays all games. If `job` is cancelled once they have begun, it gives the results so far.
    pub fn play(&self, job: &Job) -> Result<Results> {
        self.prepare(job)?.run().play(job)
    }

    /// Plays all games. The standings are in the order in which the agents were entered.
    pub fn run(&self, job: &Job) -> Result<Vec<Standing>> {
        let results = self.play(job)?;
        job.check().map(|()| results.standings)
    }
}
