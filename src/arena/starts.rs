//! Where games begin.

use std::fmt;

use super::Bounds;
use super::bounds::RAREST;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::rules::{Game, Position};
use crate::solver::{Reach, Solver};
use crate::text::{counted, grouped, shortened};

/// Who can force a win from a start, seen by the player who begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Side {
    /// The player who begins can.
    Won,
    /// The other player can.
    Lost,
}

impl Side {
    fn name(self) -> &'static str {
        if self == Self::Won { "won" } else { "lost" }
    }

    #[inline]
    fn holds(self, solver: &Solver, position: &Position) -> bool {
        solver.is_won(position) == (self == Self::Won)
    }
}

/// Where learning agents practise: from starts drawn within [`Bounds`], or from a list of positions.
#[derive(Clone)]
pub struct Practice(Starts);

impl Practice {
    pub(crate) fn checked(self, game: &Game, job: &Job) -> Result<Starts> {
        self.0.checked(game, job).map_err(|error| error.at("practice"))
    }
}

impl From<Bounds> for Practice {
    fn from(bounds: Bounds) -> Self {
        Self(Starts::Drawn(bounds))
    }
}

impl From<Vec<Position>> for Practice {
    fn from(positions: Vec<Position>) -> Self {
        Self(Starts::Listed(positions))
    }
}

#[derive(Clone)]
pub(crate) enum Starts {
    /// Taken in turn.
    Listed(Vec<Position>),
    Drawn(Bounds),
    /// Drawn until one is won, or lost.
    Sifted(Bounds, Side, Solver),
}

impl Starts {
    /// Refuses what `game` cannot be played from. Nothing may be drawn before this.
    pub(super) fn checked(mut self, game: &Game, job: &Job) -> Result<Self> {
        match &mut self {
            Self::Listed(starts) if starts.is_empty() => Err(Error::input("the list of positions is empty")),
            Self::Listed(starts) => {
                starts.iter().try_for_each(|start| start.check_playable().and_then(|()| game.admit(start, job)))
            }
            Self::Drawn(bounds) | Self::Sifted(bounds, ..) => bounds.fit(game, job),
        }
        .map(|()| self)
    }

    pub(crate) fn reach(&self) -> Reach<'_> {
        match self {
            Self::Listed(starts) => Reach::PlayFrom(starts),
            Self::Drawn(bounds) | Self::Sifted(bounds, ..) => bounds.reach(),
        }
    }

    /// Only the starts that are won, or only those that are lost.
    pub(crate) fn only(self, side: Side, solver: &Solver) -> Result<Self> {
        let refusal = |how_many: &str| Error::input(format!("{how_many} of the starts ({self}) are {}", side.name()));
        match &self {
            Self::Listed(starts) => {
                let kept: Vec<_> = starts.iter().filter(|start| side.holds(solver, start)).cloned().collect();
                if kept.is_empty() { Err(refusal("none")) } else { Ok(Self::Listed(kept)) }
            }
            Self::Drawn(bounds) | Self::Sifted(bounds, ..) => {
                let (mut rng, mut start) = (Rng::new(0), Position::default());
                let mut hits = (0..10 * RAREST).filter(|_| {
                    bounds.draw(&mut rng, &mut start);
                    side.holds(solver, &start)
                });
                let too_rare = || {
                    refusal(&format!("fewer than 1 in {}", grouped(RAREST)))
                        .advise("use other piles, or list the positions in a file")
                };
                hits.nth(9).map(|_| Self::Sifted(bounds.clone(), side, solver.clone())).ok_or_else(too_rare)
            }
        }
    }

    /// Sets `position` to the start of a round. A drawn one depends on `seed` alone.
    #[inline]
    pub(crate) fn set_up(&self, round: u64, seed: u64, position: &mut Position) {
        match self {
            Self::Listed(starts) if starts.len() == 1 => position.clone_from(&starts[0]),
            Self::Listed(starts) => position.clone_from(&starts[(round % starts.len() as u64) as usize]),
            Self::Drawn(bounds) => bounds.draw(&mut Rng::new(seed), position),
            Self::Sifted(bounds, side, solver) => {
                let mut rng = Rng::new(seed);
                bounds.draw(&mut rng, position);
                while !side.holds(solver, position) {
                    bounds.draw(&mut rng, position);
                }
            }
        }
    }

    /// Any start, as for practice.
    pub(crate) fn sample(&self, rng: &mut Rng) -> Position {
        let (mut position, seed) = (Position::default(), rng.below(u64::MAX));
        self.set_up(seed, seed, &mut position);
        position
    }

    /// Every start, weighted by how much of a run of `rounds` it has. None where there are more than `most`.
    pub(crate) fn weighted(&self, rounds: u64, most: u64) -> Option<Vec<(Position, f64)>> {
        let (bounds, sieve) = match self {
            Self::Listed(starts) => {
                let uses = |index: u64| (rounds - index).div_ceil(starts.len() as u64) as f64;
                return Some(starts.iter().cloned().zip((0..rounds).map(uses)).collect());
            }
            Self::Drawn(bounds) => (bounds, None),
            Self::Sifted(bounds, side, solver) => (bounds, Some((side, solver))),
        };
        let draws = (0..bounds.total().filter(|&total| total <= most)?).map(|rank| bounds.nth(rank));
        let possible = draws.map(|draw| (bounds.weight(&draw), draw)).filter(|entry| entry.0 > 0.0);
        let starts = possible.filter_map(|(weight, mut draw)| bounds.arrange(&mut draw).then_some((draw, weight)));
        Some(starts.filter(|(start, _)| sieve.is_none_or(|(side, solver)| side.holds(solver, start))).collect())
    }
}

/// Shards are compared by this text, so it tells any two sets of starts apart.
impl fmt::Display for Starts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(starts) => match &starts[..] {
                [only] if only.piles().len() <= 20 => write!(f, "{only}"),
                _ => {
                    let mut checksum = crc32fast::Hasher::new();
                    starts.iter().for_each(|start| checksum.update(format!("{start}\n").as_bytes()));
                    let (count, first) =
                        (counted(starts.len() as u64, "listed start"), shortened(&starts[0].to_string(), 20));
                    write!(f, "{count} (first {first}, checksum {:08x})", checksum.finalize())
                }
            },
            Self::Drawn(bounds) => write!(f, "{bounds}, drawn at random"),
            Self::Sifted(bounds, side, _) => {
                write!(f, "{bounds}, drawn at random among those {} for the first player", side.name())
            }
        }
    }
}
