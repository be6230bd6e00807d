//! Tables of small positions, to guess from.
//!
//! Nearly all are worked out from the model's own automata, so they cover every kind of game that has a model,
//! and their cost is counted in the same steps as the rest of a search.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::error::Result;
use crate::grundy::GrundyTable;
use crate::job::Job;
use crate::proof::checker::{Automaton, Ending, Linear, Logic, Model, Numeration, Shape, Track, sorted, word};
use crate::proof::solutions::{Options, Solutions, first_members, growth};
use crate::rules::{Convention, GO_ON, Game, STOP};

pub(in crate::proof) type Point = SmallVec<[u64; 5]>;

const NO_POSITION: u32 = u32::MAX;
const UNSOLVED: u32 = u32::MAX - 1;
const STEPS_A_POSITION: usize = 30;
/// The most options of one position that are listed.
const MOST_OPTIONS: usize = 1 << 22;

/// The values of the positions whose numbers are all below `side`. A table of lost positions has 0 and 1.
pub(in crate::proof) struct Sample {
    pub(super) side: u64,
    /// How far each coordinate goes. It stops early where the game has no larger number there.
    extents: Vec<u64>,
    entries: Vec<u32>,
}

impl Sample {
    /// The normal values of a built-in game of single piles without states, which has a far quicker table of its own.
    pub(super) fn of_built_in_game(logic: &mut Logic, game: &Game, side: u64, job: &Job) -> Result<Self> {
        const HEAPS_AT_ONCE: u64 = 256;
        const TABLE_STEPS_A_STEP: u64 = 8;
        let mut table = GrundyTable::empty(&game.clone().with_convention(Convention::Normal))?;
        while table.len() < side {
            let first = table.len();
            table.extend_to((first + HEAPS_AT_ONCE).min(side) - 1, &job.quiet())?;
            logic.spend((table.work_since(first) / TABLE_STEPS_A_STEP) as usize)?;
        }
        let entries = (0..side).filter_map(|size| table.get(size)).map(|value| value as u32).collect();
        Ok(Self { side, extents: vec![side], entries })
    }

    fn unsolved(logic: &mut Logic, model: &Model, bounds: &Bounds, side: u64, speller: &Speller) -> Result<Self> {
        let size = bounds.size(side) as usize;
        logic.spend(size * speller.length / 4)?;
        let mut sample = Self { side, extents: bounds.extents(side).collect(), entries: Vec::new() };
        let (domain, mut letters) = (model.domain(), Vec::new());
        let entry = |index| {
            speller.spell(&sample.point(index), &mut letters);
            if domain.accepts(&letters) { UNSOLVED } else { NO_POSITION }
        };
        sample.entries = (0..size).map(entry).collect();
        Ok(sample)
    }

    /// By mex, depth first, following moves out of the table where they go.
    pub(in crate::proof) fn values(
        logic: &mut Logic,
        game: &Ending,
        is_misere: bool,
        bounds: &Bounds,
        side: u64,
    ) -> Result<Self> {
        let (model, speller) = (game.model(), Speller::new(game.model().numeration(), side));
        let (mut sample, position) = (Self::unsolved(logic, model, bounds, side, &speller)?, model.position());
        let lister = |shape: &Shape| (Options::all(shape, &position), growth(&shape.moves, &position));
        let mut listers: Vec<(Options, usize)> = model.shapes().iter().map(lister).collect();
        let mut beyond: FxHashMap<Point, u32> = FxHashMap::default();
        let (mut letters, mut found, mut is_found) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..sample.entries.len() {
            let mut waiting = vec![sample.point(index)];
            while let Some(point) = waiting.last().cloned() {
                let known = |point: &[u64]| {
                    sample.index(point).map_or_else(|| *beyond.get(point).unwrap_or(&UNSOLVED), |at| sample.entries[at])
                };
                if known(&point) != UNSOLVED {
                    waiting.pop();
                    continue;
                }
                let already_waiting = waiting.len();
                speller.spell(&point, &mut letters);
                found.clear();
                for (options, growth) in &mut listers {
                    let listing = options.visit_within(&point, &letters, letters.len() + *growth, |parts| {
                        let values = parts.chunks(point.len()).map(|part| {
                            let value = known(part);
                            waiting.extend((value == UNSOLVED).then(|| part.into()));
                            value
                        });
                        found.push(values.reduce(|a, b| a ^ b).unwrap_or(is_misere.into()));
                        if found.len() < MOST_OPTIONS { GO_ON } else { STOP }
                    });
                    let steps = 2 * options.take_steps() + STEPS_A_POSITION;
                    logic.spend(if listing.is_break() { usize::MAX } else { steps })?;
                }
                logic.afford(size_of::<Point>() * (waiting.len() + 2 * beyond.len()))?;
                if waiting.len() == already_waiting {
                    let value = if found.is_empty() { is_misere.into() } else { mex(&found, &mut is_found) };
                    match sample.index(&point) {
                        Some(at) => sample.entries[at] = value,
                        None => drop(beyond.insert(point, value)),
                    }
                }
            }
        }
        Ok(sample)
    }

    /// Upwards by rank: a position that nothing has marked is lost, and marks all that can move to it.
    /// Lost positions are few, so this is far quicker than mex. There must be no splits.
    pub(super) fn lost(logic: &mut Logic, game: &Ending, is_misere: bool, bounds: &Bounds, side: u64) -> Result<Self> {
        let (model, speller) = (game.model(), Speller::new(game.model().numeration(), side));
        if !stays_within(logic, model, side)? {
            return Self::values(logic, game, is_misere, bounds, side).map(|sample| sample.outcomes());
        }
        let (mut sample, position) = (Self::unsolved(logic, model, bounds, side, &speller)?, model.position());
        let mut won_at_once = vec![if is_misere { model.ends(logic)? } else { logic.truth(false) }];
        let mut arrivals = Vec::new();
        for shape in model.shapes() {
            let Some(part) = shape.parts.first() else {
                won_at_once.extend((!is_misere).then(|| shape.moves.clone()));
                continue;
            };
            let given = sorted(part.iter().copied());
            arrivals.push((part, Solutions::new(std::slice::from_ref(&shape.moves), &given), given));
        }
        let won_at_once: Automaton = logic.any(&won_at_once)?;
        let mut letters = Vec::new();
        for index in sample.by_rank(logic, game)? {
            if sample.entries[index as usize] != UNSOLVED {
                continue;
            }
            let point = sample.point(index as usize);
            let is_won = !won_at_once.is_empty() && won_at_once.contains(|track| point[track]);
            sample.entries[index as usize] = is_won.into();
            for (part, earlier, given) in arrivals.iter_mut().filter(|_| !is_won) {
                let on = |track: &usize| part.iter().position(|other| other == track).map(|at| point[at]);
                if part.iter().zip(&point).any(|(track, &number)| on(track) != Some(number)) {
                    continue;
                }
                speller.spell(&given.iter().filter_map(on).collect::<Point>(), &mut letters);
                let sought: SmallVec<[_; 5]> =
                    position.iter().filter_map(|&track| Some((track, earlier.index_of(track)?))).collect();
                let mut before: Point = position.iter().map(|track| on(track).unwrap_or(0)).collect();
                let _ = earlier.visit(&letters, speller.length, |solution| {
                    sought.iter().for_each(|&(track, at)| before[track] = solution[at]);
                    sample.index(&before).into_iter().for_each(|at| sample.entries[at] = 1);
                    GO_ON
                });
                logic.spend(2 * earlier.take_steps() + 4 * STEPS_A_POSITION)?;
            }
        }
        Ok(sample)
    }

    fn by_rank(&self, logic: &mut Logic, game: &Ending) -> Result<Vec<u32>> {
        let mut order: Vec<u32> = (0..self.entries.len() as u32).collect();
        for measure in game.rank().iter().rev() {
            logic.spend(12 * order.len())?;
            let sum = |point: Point| {
                point.iter().zip(&measure.weights).map(|(&number, weight)| number as i64 * weight).sum::<i64>()
            };
            order.sort_by_cached_key(|&index| (sum(self.point(index as usize)) + measure.constant).max(0));
        }
        Ok(order)
    }

    /// Whether an automaton for lost positions or for values, over `tracks`, agrees with every entry.
    pub(super) fn is_matched_by(&self, logic: &mut Logic, automaton: &Automaton, tracks: &[Track]) -> Result<bool> {
        let (automaton, speller) = (logic.widened(automaton, tracks)?, Speller::new(logic.numeration, self.side));
        let (has_values, mut letters) = (tracks.len() > self.extents.len(), Vec::new());
        for (mut numbers, value) in self.rows() {
            numbers.extend(has_values.then_some(value));
            speller.spell(&numbers, &mut letters);
            logic.spend(letters.len() / 2)?;
            if automaton.accepts(&letters) != (has_values || value == 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn outcomes(&self) -> Self {
        let outcome = |&entry: &u32| if entry == NO_POSITION { entry } else { entry.min(1) };
        Self { side: self.side, extents: self.extents.clone(), entries: self.entries.iter().map(outcome).collect() }
    }

    fn point(&self, index: usize) -> Point {
        let mut rest = index as u32;
        let mut point = Point::from_slice(&self.extents);
        for number in point.iter_mut().rev() {
            (*number, rest) = ((rest % *number as u32).into(), rest / *number as u32);
        }
        point
    }

    fn index(&self, point: &[u64]) -> Option<usize> {
        point.iter().zip(&self.extents).try_fold(0, |index, (&number, &extent)| {
            (number < extent).then(|| index * extent as usize + number as usize)
        })
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(in crate::proof) fn rows(&self) -> impl Iterator<Item = (Point, u64)> {
        self.rows_where(|_| true)
    }

    pub(super) fn rows_where(&self, wanted: impl Fn(u64) -> bool) -> impl Iterator<Item = (Point, u64)> {
        let entries = self.entries.iter().copied().enumerate();
        let kept = entries.filter(move |&(_, entry)| entry != NO_POSITION && wanted(entry.into()));
        kept.map(|(index, entry)| (self.point(index), entry.into()))
    }

    /// The values of piles 0, 1, 2, … in state 0, in a game of single piles.
    pub(super) fn fresh_piles(&self) -> Vec<u64> {
        self.entries.iter().step_by(self.entries.len() / self.side as usize).map(|&entry| entry.into()).collect()
    }
}

/// For each coordinate, a number that it stays below in every position.
pub(in crate::proof) struct Bounds(Vec<u64>);

impl Bounds {
    pub(in crate::proof) fn of(logic: &mut Logic, model: &Model) -> Result<Self> {
        const MOST_LISTED: usize = 32;
        let bound = |own| {
            let numbers = logic.exists(|track| track != own, std::slice::from_ref(model.domain()))?;
            let numbers = first_members(&numbers, MOST_LISTED + 1).concat();
            Ok(numbers.last().filter(|_| numbers.len() <= MOST_LISTED).map_or(u64::MAX, |last| last.saturating_add(1)))
        };
        (0..model.arity()).map(bound).collect::<Result<_>>().map(Self)
    }

    fn extents(&self, side: u64) -> impl Iterator<Item = u64> {
        self.0.iter().map(move |&bound| bound.min(side))
    }

    /// How many entries the table with this side has.
    pub(super) fn size(&self, side: u64) -> u64 {
        self.extents(side).fold(1, u64::saturating_mul)
    }
}

fn mex(values: &[u32], is_found: &mut Vec<bool>) -> u32 {
    is_found.clear();
    is_found.resize(values.len() + 1, false);
    values.iter().filter(|&&value| (value as usize) < values.len()).for_each(|&value| is_found[value as usize] = true);
    is_found.iter().take_while(|&&is_found| is_found).count() as u32
}

/// Whether no move leads out of the table.
fn stays_within(logic: &mut Logic, model: &Model, side: u64) -> Result<bool> {
    let mut all_below = |tracks: &[usize]| {
        let each: Result<Vec<_>> =
            tracks.iter().map(|&track| logic.less(Linear::of(track), i128::from(side))).collect();
        logic.all(&each?)
    };
    let mut moves_and_bounds = Vec::new();
    for shape in model.shapes() {
        moves_and_bounds.push((&shape.moves, all_below(&model.position())?, all_below(&shape.parts.concat())?));
    }
    for (moves, starts_within, ends_within) in moves_and_bounds {
        if !logic.and(moves, &starts_within).and_then(|moves| logic.without(&moves, &ends_within))?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Spells small numbers from a list.
pub(super) struct Speller {
    numeration: Numeration,
    /// The digits of each number below the side, padded to `length`.
    digits: Vec<Vec<u8>>,
    pub(super) length: usize,
}

impl Speller {
    pub(super) fn new(numeration: Numeration, side: u64) -> Self {
        let length = numeration.digits(u128::from(side) - 1).len();
        let padded = |digits: Vec<u8>| [vec![0; length - digits.len()], digits].concat();
        Self { numeration, digits: (0..side).map(|number| padded(numeration.digits(number.into()))).collect(), length }
    }

    /// Gives at least `length` letters.
    pub(super) fn spell(&self, numbers: &[u64], letters: &mut Vec<usize>) {
        if numbers.iter().any(|&number| number >= self.digits.len() as u64) {
            *letters = word(self.numeration, numbers.iter().copied());
            return;
        }
        letters.clear();
        letters.resize(self.length, 0);
        let radix = self.numeration.radix();
        for &number in numbers.iter().rev() {
            letters
                .iter_mut()
                .zip(&self.digits[number as usize])
                .for_each(|(letter, &digit)| *letter = *letter * radix + usize::from(digit));
        }
    }
}
