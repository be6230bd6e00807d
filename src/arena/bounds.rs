//! Positions within bounds: drawing one, and going through all.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::rules::{Game, Pile, Position};
use crate::solver::Reach;
use crate::text::grouped;

const MOST_DRAWN_PILES: u64 = 1_000;
/// Positions of some sort are found by drawing until one comes up, so they may not be rarer than this.
pub(super) const RAREST: u64 = 10_000;

/// How many piles a position has, and how large they are.
#[derive(Debug, Clone)]
#[must_use]
pub struct Bounds {
    pub(super) counts: RangeInclusive<u64>,
    pub(super) sizes: RangeInclusive<u64>,
    unequal: bool,
    /// The game, where it may lack some lists of sizes as positions.
    choosy: Option<Game>,
}

impl Bounds {
    /// Piles of these sizes, as many as is usual in `game`: three, unless it has another number.
    pub fn of(game: &Game, sizes: RangeInclusive<u64>) -> Self {
        let count = game.pile_count().unwrap_or(3) as u64;
        Self { counts: count..=count, sizes, unequal: false, choosy: None }
    }

    /// Another number of piles, or a range of numbers. `None` changes nothing.
    pub fn piles(self, counts: impl Into<Option<RangeInclusive<u64>>>) -> Self {
        Self { counts: counts.into().unwrap_or(self.counts), ..self }
    }

    /// Other sizes. `None` changes nothing.
    pub fn sizes(self, sizes: impl Into<Option<RangeInclusive<u64>>>) -> Self {
        Self { sizes: sizes.into().unwrap_or(self.sizes), ..self }
    }

    /// Whether the piles of a drawn position must all differ. Equal piles make the strategy of copying too plain.
    pub fn unequal(self, unequal: bool) -> Self {
        Self { unequal, ..self }
    }

    fn choices(&self) -> u64 {
        self.sizes.end() - self.sizes.start() + 1
    }

    /// Refuses bounds within which `game` has no positions to draw.
    pub(super) fn fit(&mut self, game: &Game, job: &Job) -> Result<()> {
        let (fewest, most) = (*self.counts.start(), *self.counts.end());
        if self.counts.is_empty() || self.sizes.is_empty() {
            return Err(Error::input(format!("no position has {self}")));
        }
        if fewest == 0 || most > MOST_DRAWN_PILES {
            let (counts, most) = (span(&self.counts, "-"), grouped(MOST_DRAWN_PILES));
            let message = format!("the pile count `{counts}` is not within 1 to {most}");
            return Err(Error::over(Limit::Piles, MOST_DRAWN_PILES, message));
        }
        Position::new([*self.sizes.end()]).check_playable()?;
        if self.unequal && most > self.choices() {
            let message = format!("{most} piles of {} cannot all differ", span(&self.sizes, " to "));
            return Err(Error::over(Limit::UnequalPiles, self.choices(), message));
        }
        for count in [fewest, most].map(|count| count as usize) {
            let fullest = Position::new(vec![*self.sizes.end(); count]);
            if game.pile_count().is_some_and(|fixed| fixed != count) || game.is_position(&fullest, job)? {
                game.admit(&fullest, job)?;
            }
        }
        if game.position_rules().is_none() {
            return game.pile_rules().map_or(Ok(()), |rules| rules.admit_heaps(*self.sizes.end(), job));
        }
        let (mut rng, mut draw, mut hits) = (Rng::new(0), Position::default(), 0);
        for _ in 0..10 * RAREST {
            self.draw_sizes(&mut rng, &mut draw);
            hits += u64::from(game.is_position(&draw, job)? || game.arranged(&draw, job).is_some());
            if hits == 10 {
                self.choosy = Some(game.clone());
                return Ok(());
            }
        }
        Err(Error::input(format!("fewer than 1 in {} lists of {self} is a position of this game", grouped(RAREST)))
            .advise("use other piles, or list the positions in a file"))
    }

    pub(super) fn reach(&self) -> Reach<'static> {
        Reach::PlayWithin { piles: *self.counts.end() as usize, largest: *self.sizes.end() }
    }

    #[inline]
    pub(super) fn draw(&self, rng: &mut Rng, position: &mut Position) {
        self.draw_sizes(rng, position);
        while !self.arrange(position) {
            self.draw_sizes(rng, position);
        }
    }

    /// Sorts drawn sizes where the game wants them so. False where they make no position.
    #[inline]
    pub(super) fn arrange(&self, draw: &mut Position) -> bool {
        self.choosy.as_ref().is_none_or(|game| game.arranged(draw, &Job::new()).map(|found| *draw = found).is_some())
    }

    #[inline]
    fn draw_sizes(&self, rng: &mut Rng, position: &mut Position) {
        let count = self.counts.start() + rng.below(self.counts.end() - self.counts.start() + 1);
        let piles = position.piles_mut();
        piles.clear();
        while (piles.len() as u64) < count {
            let pile = Pile::new(self.sizes.start() + rng.below(self.choices()));
            if !(self.unequal && piles.contains(&pile)) {
                piles.push(pile);
            }
        }
    }

    /// How many lists of sizes there are, equal piles included; None past `u64`.
    pub(super) fn total(&self) -> Option<u64> {
        self.counts.clone().try_fold(0u64, |total, count| total.checked_add(self.choices().checked_pow(count as u32)?))
    }

    /// The list of sizes with this rank, which is below [`total`](Self::total).
    pub(super) fn nth(&self, mut rank: u64) -> Position {
        let mut count = *self.counts.start() as u32;
        while let Some(later) = rank.checked_sub(self.choices().pow(count)) {
            (rank, count) = (later, count + 1);
        }
        Position::new(
            (0..count).rev().map(|place| self.sizes.start() + rank / self.choices().pow(place) % self.choices()),
        )
    }

    /// In proportion to how often these sizes are drawn.
    pub(super) fn weight(&self, position: &Position) -> f64 {
        let piles = position.piles();
        let chance = |(index, pile): (usize, &Pile)| match self.unequal {
            true if piles[..index].contains(pile) => 0.0,
            true => 1.0 / (self.choices() - index as u64) as f64,
            false => 1.0 / self.choices() as f64,
        };
        piles.iter().enumerate().map(chance).product()
    }
}

/// `3-7` with that joint, or `3` alone.
pub(super) fn span(range: &RangeInclusive<u64>, joint: &str) -> String {
    let (first, last) = (range.start(), range.end());
    if first == last { first.to_string() } else { format!("{first}{joint}{last}") }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let several = if self.unequal { "unequal piles" } else { "piles" };
        let piles = if *self.counts.end() == 1 { "pile" } else { several };
        write!(f, "{} {piles} of {}", span(&self.counts, " to "), span(&self.sizes, " to "))
    }
}
