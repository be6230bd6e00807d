//! The genus of each single heap, by the cheapest method that is proved for the game.

use std::ops::RangeInclusive;

use super::periodic::PeriodicExponents;
use super::{Genus, GenusSearch, Tame, TamePiles};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::grundy::ClosedForm;
use crate::job::{Budget, Job};
use crate::pattern::{PatternSearch, Sequence};
use crate::rules::{Convention, Game, Pile, PileRules};

/// Plain search confirms a theorem up to this heap.
const CONFIRMED_HEAPS: u64 = 24;

/// A few seconds of search.
const STEPS: u64 = 40_000_000;
/// About a minute, for a last heap that seems in reach.
pub(super) const PATIENT_STEPS: u64 = 600_000_000;

/// The [`Genus`] of each heap in a range.
pub struct GenusTable {
    game: Game,
    pub(super) source: Source,
    first: u64,
    last: u64,
    pub(super) only_losing: bool,
    first_wild: Option<u64>,
    stopped_by: Option<Error>,
}

pub(super) enum Source {
    /// Each heap acts as the Nim heap with its normal value.
    ClosedForm(ClosedForm),
    /// The same, by Ferguson's theorem on subtraction games.
    Subtraction(Box<Sequence>),
    WholeQuotient(PeriodicExponents, Box<Sequence>),
    Searched(Vec<Genus>),
}

impl GenusTable {
    /// The genera of `heaps`, in misère play whatever the game's convention. Where they are out of reach,
    /// the error's [`most_allowed`](Error::most_allowed) is the last heap that is not.
    pub fn compute(game: &Game, heaps: RangeInclusive<u64>, job: &Job) -> Result<Self> {
        let ((first, last), mut table) = (heaps.clone().into_inner(), Self::within_reach(game, 0..=*heaps.end(), job)?);
        if table.last < last && last <= table.last + table.last / 2 {
            table = Self::within(game, last, u64::MAX, Budget::of_steps(PATIENT_STEPS, job))?;
        }
        table.stopped_by.clone().map_or_else(|| table.starting_at(first), Err)
    }

    /// Like [`compute`](Self::compute), but a search ends the table after a few seconds' work: see
    /// [`stopped_by`](Self::stopped_by).
    pub fn within_reach(game: &Game, heaps: RangeInclusive<u64>, job: &Job) -> Result<Self> {
        Self::within(game, *heaps.end(), u64::MAX, Budget::of_steps(STEPS, job))?.starting_at(*heaps.start())
    }

    fn starting_at(self, first: u64) -> Result<Self> {
        if first <= self.last {
            return Ok(Self { first, ..self });
        }
        Err(self.stopped_by.unwrap_or_else(|| Error::input(format!("heap `{first}` is past the last, {}", self.last))))
    }

    /// Gives rows only to the heaps that are lost on their own.
    #[must_use]
    pub fn only_losing(self, only_losing: bool) -> Self {
        Self { only_losing, ..self }
    }

    /// Goes to heap `last`, or as far as a search within `budget` reaches. A quotient may go past `last`
    /// to prove a period, but not past `horizon`.
    pub(super) fn within(game: &Game, last: u64, horizon: u64, mut budget: Budget) -> Result<Self> {
        let (rules, job) = (super::independent_piles(game)?, &budget.job().clone());
        let normal =
            || PatternSearch::new(&game.clone().with_convention(Convention::Normal)).reaching(last, job).map(Box::new);
        let mut first_wild = None;
        let source = match ClosedForm::of(game) {
            Some(form) => Source::ClosedForm(form),
            None if super::is_nim_in_disguise(game) => Source::Subtraction(normal()?),
            None => {
                let Some(whole) = PeriodicExponents::prove(rules, horizon, job)? else {
                    return Self::by_search(game, last, budget);
                };
                // Later heaps have the same options, as elements, as these do.
                first_wild = first_wild_heap(rules, last.min(whole.heaps_computed()), &mut budget)?;
                Source::WholeQuotient(whole, normal()?)
            }
        };
        let table = Self::of(game, source, last, first_wild);
        table.confirm(rules, job)?;
        Ok(table)
    }

    pub(super) fn by_search(game: &Game, last: u64, mut budget: Budget) -> Result<Self> {
        let rules = super::independent_piles(game)?;
        let (mut tame, mut search) = (TamePiles::default(), GenusSearch::default());
        let (mut genera, mut first_wild) = (Vec::new(), None);
        let outcome = (0..=last).map(Pile::new).try_for_each(|pile| {
            if first_wild.is_none() && tame.prove(rules, pile, &mut budget)? {
                genera.push(tame.get(pile).into());
            } else {
                search.explore(rules, &[pile], &mut budget)?;
                genera.push(search.genus(&[pile]));
                first_wild.get_or_insert(pile.size);
            }
            budget.heap_count().advance(1);
            budget.hold(2 * size_of::<Genus>())
        });
        match outcome {
            Err(error) if error.kind() != ErrorKind::Limit || genera.is_empty() => Err(error),
            _ => {
                let reached = genera.len() as u64 - 1;
                let stopped_by = outcome.err().filter(|_| reached < last).map(|limit| {
                    let message =
                        format!("the search for genera stopped after heap {reached}, short of `{last}`: {limit}");
                    Error::over(Limit::LastHeap, reached, message)
                });
                Ok(Self { stopped_by, ..Self::of(game, Source::Searched(genera), reached, first_wild) })
            }
        }
    }

    fn confirm(&self, rules: &dyn PileRules, job: &Job) -> Result<()> {
        let (mut search, mut budget) = (GenusSearch::without_tame_rule(), Budget::of_steps(u64::MAX, job));
        for heap in 0..=self.last.min(CONFIRMED_HEAPS) {
            search.explore(rules, &[Pile::new(heap)], &mut budget)?;
            let (found, claimed) = (search.genus(&[Pile::new(heap)]), self.genus_of(heap));
            if found != claimed {
                return Err(Error::failure(format!("search gives heap {heap} genus {found}, but theory {claimed}")));
            }
        }
        Ok(())
    }

    fn of(game: &Game, source: Source, last: u64, first_wild: Option<u64>) -> Self {
        let game = game.clone().with_convention(Convention::Misere);
        Self { game, source, first: 0, last, only_losing: false, first_wild, stopped_by: None }
    }

    /// The game, in misère play.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The heaps that it holds.
    pub fn heaps(&self) -> RangeInclusive<u64> {
        self.first..=self.last
    }

    /// The genus of a heap, if the table reaches it.
    pub fn genus(&self, heap: u64) -> Option<Genus> {
        (heap <= self.last).then(|| self.genus_of(heap))
    }

    pub(super) fn genus_of(&self, heap: u64) -> Genus {
        match &self.source {
            Source::ClosedForm(form) => Tame::nim_heap(form.value(Pile::new(heap))).into(),
            Source::Subtraction(normal) => Tame::nim_heap(normal.value(heap)).into(),
            Source::WholeQuotient(exponents, normal) => Genus::new(normal.value(heap), exponents.of(heap).into()),
            Source::Searched(genera) => genera[heap as usize].clone(),
        }
    }

    /// With a proved period, `heap` may be past the last.
    pub(crate) fn misere_value(&self, heap: u64) -> u64 {
        match &self.source {
            Source::WholeQuotient(exponents, _) => exponents.of(heap)[0],
            _ => self.genus_of(heap).misere_value().get(),
        }
    }

    /// The largest misère value, and the first heap with it.
    pub(crate) fn peak(&self, job: &Job) -> Result<(u64, u64)> {
        let first = self.first;
        // Past the preperiod, it is in the first period if values repeat, and in the last if they rise.
        let (head_end, tail_start) = self.proved_period().map_or((self.last, u64::MAX), |(proof, _)| {
            let period = proof.period();
            let head_end = self.last.min(first.max(period.preperiod) + period.period);
            (head_end, head_end.max(self.last.saturating_sub(period.period)))
        });
        (first..=head_end).chain(tail_start..=self.last).try_fold((0, first), |peak, heap| {
            let value = self.misere_value(heap);
            job.check().map(|()| if value > peak.0 { (value, heap) } else { peak })
        })
    }

    /// The limit that ended the table early.
    pub fn stopped_by(&self) -> Option<&Error> {
        self.stopped_by.as_ref()
    }

    /// The first heap of the table that is not tame.
    pub fn first_wild(&self) -> Option<u64> {
        self.first_wild
    }

    /// How the genera were found: `tame rule`, `quotient` or `search`.
    pub fn method(&self) -> &'static str {
        match self.source {
            Source::ClosedForm(_) | Source::Subtraction(_) => "tame rule",
            Source::WholeQuotient(..) => "quotient",
            Source::Searched(_) => "search",
        }
    }

    /// The last heap whose genus a search gave, or confirmed.
    pub(super) fn searched_to(&self) -> u64 {
        if matches!(self.source, Source::Searched(_)) { self.last } else { self.last.min(CONFIRMED_HEAPS) }
    }
}

fn first_wild_heap(rules: &dyn PileRules, last: u64, budget: &mut Budget) -> Result<Option<u64>> {
    let mut tame = TamePiles::default();
    for heap in 0..=last {
        if !tame.prove(rules, Pile::new(heap), budget)? {
            return Ok(Some(heap));
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::Rng;

    fn unlimited() -> Budget {
        Budget::of_steps(u64::MAX, &Job::new())
    }

    fn table(name: &str, last: u64) -> GenusTable {
        GenusTable::compute(&name.parse().unwrap(), 0..=last, &Job::new()).unwrap()
    }

    /// The genera are in Winning Ways, and among the expected values of CGSuite's tests.
    #[test]
    fn published_genera_and_first_wild_heaps() {
        let cases = [
            ("nim", 8, "8^(8,10)", None),
            ("kayles", 5, "4^146", Some(5)),
            ("kayles", 9, "4^046", Some(5)),
            ("grundy", 12, "1^031", None),
            ("grundy", 18, "4^0564", Some(13)),
            ("0.3F", 18, "9^(1,9,12,11,9)", Some(6)),
        ];
        for (name, heap, genus, first_wild) in cases {
            let found = table(name, heap);
            assert_eq!((found.genus_of(heap).to_string().as_str(), found.first_wild()), (genus, first_wild), "{name}");
        }
    }

    /// The definition, with the Nim heaps beside the position played out in full.
    fn misere_value(game: &Game, key: (Vec<Pile>, u64, u64), known: &mut HashMap<(Vec<Pile>, u64, u64), u64>) -> u64 {
        if let Some(&value) = known.get(&key) {
            return value;
        }
        let (position, ones, twos) = (key.0.iter().copied().collect(), key.1, key.2);
        let mut options = Vec::new();
        for legal in game.moves(&position) {
            let mut piles: Vec<Pile> = position.after(&legal).piles().iter().copied().filter(|p| p.size > 0).collect();
            piles.sort();
            options.push((piles, ones, twos));
        }
        options.extend(ones.checked_sub(1).map(|ones| (key.0.clone(), ones, twos)));
        options.extend((0..2).filter_map(|left| Some((key.0.clone(), ones + left, twos.checked_sub(1)?))));
        let values: Vec<u64> = options.into_iter().map(|option| misere_value(game, option, known)).collect();
        let value = if values.is_empty() { 1 } else { (0..).find(|value| !values.contains(value)).unwrap() };
        known.insert(key, value);
        value
    }

    #[test]
    fn genera_of_random_codes_follow_the_definition() {
        let mut rng = Rng::new(3);
        let codes = (0..25).map(|_| format!("0.{:X}{:X}{:X}", rng.below(16), rng.below(16), rng.below(8)));
        for name in codes.chain(["fibonacci", "zero-move", "lasker"].map(String::from)) {
            let (game, mut known) = (name.parse().unwrap(), HashMap::new());
            let found = GenusTable::within(&game, 11, 14, unlimited()).unwrap();
            for heap in 0..=11 {
                let genus = found.genus_of(heap);
                let values = (0..8).map(|twos| misere_value(&game, (vec![Pile::new(heap)], 0, twos), &mut known));
                assert_eq!(genus, Genus::new(genus.normal_value(), values.collect()), "{name}: heap {heap}");
            }
        }
    }

    #[test]
    fn a_whole_quotient_gives_the_genera_that_search_gives() {
        for (name, last) in [("0.75", 45), ("0.123", 300), ("0.15", 60), ("0.333", 100)] {
            let game: Game = name.parse().unwrap();
            let searched = GenusTable::by_search(&game, last, unlimited()).unwrap();
            let found = table(name, last);
            assert_eq!((found.method(), found.first_wild()), ("quotient", searched.first_wild()), "{name}");
            assert!((0..=last).all(|heap| found.genus(heap) == searched.genus(heap)), "{name}");
        }
    }

    #[test]
    fn a_search_that_runs_out_keeps_what_it_found() {
        let game = "grundy".parse().unwrap();
        let found = GenusTable::within(&game, 1000, 1000, Budget::of_steps(100_000, &Job::new())).unwrap();
        assert!((20..200).contains(&found.last) && found.stopped_by().unwrap().to_string().contains("100,000"));
    }
}
