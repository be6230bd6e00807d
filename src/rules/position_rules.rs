//! Games whose moves are given for a whole position at once, as the positions that they leave.

use super::Rules;
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::text::{grouped, shortened};

/// The most numbers that the options of one position are written with.
const MOST_NUMBERS: usize = 20_000_000;

/// Rules over whole positions. Piles have no states, and their number never changes.
pub(crate) trait PositionRules: Send + Sync {
    /// None where any number of piles will do.
    fn pile_count(&self) -> Option<usize>;

    /// What one thread needs to apply the rules to positions of so many piles. Play asks for one at every move.
    fn mover(&self, piles: usize, job: &Job) -> Result<Box<dyn Mover + '_>>;

    /// For an error: the rules, with the line that leads `from` one position `to` another where that is known.
    fn place(&self, from: &[u64], to: Option<&[u64]>) -> String;
}

/// Applies [`PositionRules`].
pub(crate) trait Mover {
    fn is_position(&mut self, _piles: &[u64]) -> Result<bool> {
        Ok(true)
    }

    /// Adds what each move leaves, in any order. Repeats and non-positions do no harm. Returns the
    /// work done, in simple operations.
    fn moves(&mut self, piles: &[u64], next: &mut Options) -> Result<u64>;
}

/// One pile's part in a *code*: a number whose digits are the piles of a position, each with a base of its own.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Digit {
    /// The largest size that has a code.
    pub(crate) bound: u64,
    /// What one counter adds to the code.
    pub(crate) weight: u64,
}

/// None where some pile is past its bound.
#[inline]
pub(crate) fn code_of(piles: &[u64], digits: &[Digit]) -> Option<u64> {
    let add = |code, (&size, digit): (&u64, &Digit)| (size <= digit.bound).then(|| code + size * digit.weight);
    piles.iter().zip(digits).try_fold(0, add)
}

/// The `count` positions with the codes `first`, `first + rise`, ….
#[derive(Debug, Clone, Copy)]
pub(crate) struct CodedRun {
    pub(crate) first: u64,
    pub(crate) rise: u64,
    pub(crate) count: u64,
}

/// What the moves of one position leave: single positions, and runs of them along a line.
///
/// Given digits, it keeps the options that have codes as those alone, and its other methods speak of the rest.
#[derive(Debug, Default)]
pub(crate) struct Options {
    digits: Vec<Digit>,
    codes: Vec<u64>,
    coded_runs: Vec<CodedRun>,
    width: usize,
    singles: Vec<u64>,
    firsts: Vec<u64>,
    steps: Vec<i64>,
    counts: Vec<u64>,
}

/// The positions `first`, `first + step`, …. There are at least two, and they ascend.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run<'a> {
    pub(crate) first: &'a [u64],
    pub(crate) step: &'a [i64],
    pub(crate) count: u64,
}

impl Options {
    pub(crate) fn coded_by(digits: &[Digit]) -> Self {
        Self { digits: digits.into(), ..Self::default() }
    }

    /// Asks `mover` for the options of `piles`, in place of those held. Returns the work done.
    #[inline]
    pub(crate) fn gather(&mut self, rules: &dyn PositionRules, mover: &mut dyn Mover, piles: &[u64]) -> Result<u64> {
        self.width = piles.len();
        self.codes.clear();
        self.coded_runs.clear();
        self.singles.clear();
        self.firsts.clear();
        self.steps.clear();
        self.counts.clear();
        let work = mover.moves(piles, self)?;
        if self.is_full() { Err(too_many_moves(rules, piles, (MOST_NUMBERS / self.width) as u64)) } else { Ok(work) }
    }

    #[inline]
    pub(crate) fn leave(&mut self, piles: &[u64]) {
        debug_assert_eq!(piles.len(), self.width);
        match code_of(piles, &self.digits).filter(|_| !self.digits.is_empty()) {
            Some(code) => self.codes.push(code),
            None => self.singles.extend_from_slice(piles),
        }
    }

    /// Leaves `first`, `first + step`, …: `count` positions, all with piles from 0 to 10¹⁸.
    #[inline(always)]
    pub(crate) fn leave_run(&mut self, first: &[u64], step: &[i64], count: u64) {
        let Some(steps) = count.checked_sub(1) else { return };
        let (mut code, mut rise) = (0, 0i64);
        for ((&size, &by), digit) in first.iter().zip(step).zip(&self.digits) {
            if size > digit.bound || size.wrapping_add_signed(by.wrapping_mul(steps as i64)) > digit.bound {
                return self.leave_uncoded_run(first, step, count);
            }
            code += size * digit.weight;
            rise = rise.wrapping_add(by.wrapping_mul(digit.weight as i64));
        }
        if self.digits.is_empty() {
            self.leave_uncoded_run(first, step, count);
        } else if steps == 0 || rise == 0 {
            self.codes.push(code);
        } else {
            let first = code.wrapping_add_signed(rise.min(0) * steps as i64);
            self.coded_runs.push(CodedRun { first, rise: rise.unsigned_abs(), count });
        }
    }

    fn leave_uncoded_run(&mut self, first: &[u64], step: &[i64], count: u64) {
        match (count, step.iter().find(|&&step| step != 0)) {
            (1, _) | (_, None) => return self.leave(first),
            (_, Some(1..)) => {
                self.firsts.extend(first.iter().copied());
                self.steps.extend(step.iter().copied());
            }
            _ => {
                self.firsts.extend(Run { first, step, count }.at(count - 1));
                self.steps.extend(step.iter().map(|step| -step));
            }
        }
        self.counts.push(count);
    }

    /// Whether there is more here than may be. A mover should then stop.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.singles.len() + 2 * self.firsts.len() + self.codes.len() + 3 * self.coded_runs.len() > MOST_NUMBERS
    }

    /// The single options that have codes, and the runs that do.
    #[inline]
    pub(crate) fn coded(&self) -> (&[u64], &[CodedRun]) {
        (&self.codes, &self.coded_runs)
    }

    #[inline]
    pub(crate) fn are_all_coded(&self) -> bool {
        self.singles.is_empty() && self.counts.is_empty()
    }

    pub(crate) fn singles(&self) -> impl Iterator<Item = &[u64]> {
        self.singles.chunks(self.width)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        self.counts.iter().enumerate().map(|(index, &count)| {
            let piles = index * self.width..(index + 1) * self.width;
            Run { first: &self.firsts[piles.clone()], step: &self.steps[piles], count }
        })
    }

    /// How many there are, with repeats and non-positions.
    pub(crate) fn count(&self) -> u64 {
        self.counts.iter().fold((self.singles.len() / self.width) as u64, |sum, &count| sum.saturating_add(count))
    }

    /// How often `piles` is among them.
    pub(crate) fn occurrences(&self, piles: &[u64]) -> usize {
        self.singles().filter(|&single| single == piles).count() + self.runs().filter(|run| run.holds(piles)).count()
    }

    /// The one with this rank, which is below [`count`](Self::count).
    pub(crate) fn nth(&self, mut rank: u64) -> Vec<u64> {
        for run in self.runs() {
            match rank.checked_sub(run.count) {
                Some(rest) => rank = rest,
                None => return run.at(rank).collect(),
            }
        }
        self.singles[rank as usize * self.width..][..self.width].to_vec()
    }

    /// All of them in one list of sizes.
    pub(crate) fn spelled_out(&self) -> Vec<u64> {
        let mut sizes = self.singles.clone();
        self.runs().for_each(|run| sizes.extend((0..run.count).flat_map(|rank| run.at(rank))));
        sizes
    }
}

impl<'a> Run<'a> {
    #[inline]
    pub(crate) fn at(self, rank: u64) -> impl Iterator<Item = u64> + 'a {
        self.first.iter().zip(self.step).map(move |(first, step)| first.wrapping_add_signed(step * rank as i64))
    }

    fn holds(self, piles: &[u64]) -> bool {
        let Some(lead) = self.step.iter().position(|&step| step != 0) else { return false };
        let rank = piles[lead].checked_sub(self.first[lead]).map(|rise| rise / self.step[lead] as u64);
        rank.is_some_and(|rank| rank < self.count && self.at(rank).eq(piles.iter().copied()))
    }
}

/// The distinct positions of `width` piles in one list of sizes, ascending.
pub(crate) fn sorted_positions(sizes: &[u64], width: usize) -> Vec<&[u64]> {
    let mut positions: Vec<&[u64]> = sizes.chunks(width).collect();
    positions.sort();
    positions.dedup();
    positions
}

/// A position as errors name it.
pub(crate) fn position_name(piles: &[u64]) -> String {
    let sizes: Vec<String> = piles.iter().take(61).map(u64::to_string).collect();
    format!("position {}", shortened(&sizes.join(" "), 120))
}

#[cold]
pub(crate) fn too_many_moves(rules: &dyn PositionRules, piles: &[u64], most: u64) -> Error {
    let message = format!("{} has more than {} moves, which is the limit", position_name(piles), grouped(most));
    Error::over(Limit::Moves, most, message).at(rules.place(piles, None))
}

/// The error for a move `from` a position `to` one that leads back to it.
#[cold]
pub(crate) fn cycle(rules: &dyn PositionRules, from: &[u64], to: &[u64]) -> Error {
    let left = if from == to { "it as it is".into() } else { format!("{}, which leads back to it", position_name(to)) };
    let (place, from) = (rules.place(from, Some(to)), position_name(from));
    Error::input(format!("{place}: a move from {from} leaves {left}: a cycle, so play might never end"))
}

/// The built-in games need no scratch space, and have no lines to blame.
impl<R: Rules + Mover + Copy> PositionRules for R {
    fn pile_count(&self) -> Option<usize> {
        Rules::pile_count(self)
    }

    fn mover(&self, _: usize, _: &Job) -> Result<Box<dyn Mover + '_>> {
        Ok(Box::new(*self))
    }

    fn place(&self, _: &[u64], _: Option<&[u64]>) -> String {
        self.about().title
    }
}
