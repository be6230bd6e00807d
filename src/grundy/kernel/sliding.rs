//! For games that take ranges of amounts: Nim, Lasker, zero-move, finite and all-but subtraction.
//!
//! From one heap to the next, a range of amounts gains one option and loses one, so the values of
//! the options are kept as counts. The least value with no count is the candidate. Where heaps may
//! be split as well, a vector scan looks for a split worth the candidate, and if there is one the
//! next absent value takes its place.
//!
//! Repeating digits that are no range give a heap all the options that they gave one cycle earlier, so those
//! are never lost, and need a set for each place in the cycle but no counts.

use super::Kernel;
use super::gaps::Gaps;
use crate::error::Result;
use crate::grundy::vector::Vectors;
use crate::grundy::{Values, with_cells};
use crate::job::Job;
use crate::rules::Code;

/// The end of a range that has none.
const ENDLESS: usize = usize::MAX;

/// Which heaps may be taken whole.
enum Clearing {
    /// Those whose size is an amount, so heap 0 is an option like any other.
    AsAmounts,
    ByCode(Code),
}

pub(super) struct Sliding {
    /// Each range's first amount, and the first one past it.
    ranges: Vec<(usize, usize)>,
    clearing: Clearing,
    /// The amounts after which the rest may be split in two.
    split_amounts: Vec<usize>,
    /// Where a heap may pass once: the game that it turns into, and that game's values.
    after_pass: Option<Box<(Sliding, Values)>>,
    options: Counts,
    /// The amounts in a code's first cycle that may leave one pile.
    repeating_amounts: Vec<usize>,
    /// What the cycle allows, by heap modulo its length.
    carried: Vec<Gaps>,
    /// `next_heap` modulo the length of the cycle.
    place_in_cycle: usize,
    /// The heap whose options are counted next.
    next_heap: usize,
    vectors: Vectors,
}

impl Sliding {
    fn new(ranges: Vec<(usize, usize)>, vectors: Vectors) -> Self {
        Self {
            ranges,
            clearing: Clearing::AsAmounts,
            split_amounts: Vec::new(),
            after_pass: None,
            options: Counts::default(),
            repeating_amounts: Vec::new(),
            carried: Vec::new(),
            place_in_cycle: 0,
            next_heap: 0,
            vectors,
        }
    }

    pub(super) fn taking(amounts: &[u64], vectors: Vectors) -> Self {
        Self::new(ranges_of(amounts), vectors)
    }

    pub(super) fn taking_all_but(barred: &[u64], vectors: Vectors) -> Self {
        let gaps = ranges_of(barred);
        let firsts = [1].into_iter().chain(gaps.iter().map(|gap| gap.1));
        let ends = gaps.iter().map(|gap| gap.0).chain([ENDLESS]);
        Self::new(firsts.zip(ends).filter(|(first, end)| first < end).collect(), vectors)
    }

    pub(super) fn with_pass(vectors: Vectors) -> Self {
        let nim = || Self::taking_all_but(&[], vectors);
        Self { after_pass: Some(Box::new((nim(), Values::default()))), ..nim() }
    }

    /// None where splits, not ranges, make most of the options.
    pub(super) fn for_code(code: &Code, vectors: Vectors) -> Option<Self> {
        let takes_any = matches!(code.cycle(), [2 | 3]);
        let mut ranges = ranges_of(&code.amounts_leaving(1).collect::<Vec<_>>());
        ranges.extend(takes_any.then_some((code.head().len(), ENDLESS)));
        let cycle = if takes_any { 0 } else { code.cycle().len() };
        let first_cycle = (code.head().len()..).take(cycle);
        (code.most_parts() <= 1 + usize::from(takes_any)).then(|| Self {
            clearing: Clearing::ByCode(code.clone()),
            repeating_amounts: first_cycle.filter(|&amount| code.allows(amount as u64, 1)).collect(),
            carried: vec![Gaps::default(); cycle],
            split_amounts: code.amounts_leaving(2).map(|amount| amount as usize).collect(),
            ..Self::new(ranges, vectors)
        })
    }

    #[inline(always)]
    fn slide_to(&mut self, heap: usize, values: &Values) {
        let least_left = usize::from(matches!(self.clearing, Clearing::ByCode(_)));
        let left = |amount: usize| heap.checked_sub(amount).filter(|&left| left >= least_left);
        for &(first, end) in &self.ranges {
            let Some(gained) = left(first) else { break };
            self.options.add(values.at(gained));
            if let Some(lost) = left(end) {
                self.options.remove(values.at(lost));
            }
        }
        if let Some(carried) = self.carried.get_mut(self.place_in_cycle) {
            for &amount in &self.repeating_amounts {
                let Some(gained) = left(amount) else { break };
                carried.fill(values.at(gained));
            }
        }
    }

    #[inline(always)]
    fn value(&mut self, heap: usize, values: &Values) -> usize {
        let mut least = 0;
        loop {
            let carried = self.carried.get_mut(self.place_in_cycle);
            let uncarried = carried.map(|carried| carried.first_from(least));
            least = self.options.absent.first_from(uncarried.unwrap_or(least));
            if uncarried.is_none_or(|uncarried| uncarried == least) {
                if !self.has_other_option(least, heap, values) {
                    return least;
                }
                least += 1;
            }
        }
    }

    /// Whether taking all, passing or a split is worth `target`.
    #[inline(always)]
    fn has_other_option(&self, target: usize, heap: usize, values: &Values) -> bool {
        target == 0 && matches!(&self.clearing, Clearing::ByCode(code) if code.allows(heap as u64, 0))
            || self.after_pass.as_ref().is_some_and(|spent| heap > 0 && spent.1.at(heap) == target)
            || !self.split_amounts.is_empty() && self.some_split_is_worth(target, heap, values)
    }

    fn some_split_is_worth(&self, target: usize, heap: usize, values: &Values) -> bool {
        let mut totals = self.split_amounts.iter().filter(|&&amount| amount + 2 <= heap).map(|amount| heap - amount);
        totals.any(|total| with_cells!(values, |cells| self.vectors.has_split(cells, total, 1..total / 2 + 1, target)))
    }
}

impl Kernel for Sliding {
    fn extend(&mut self, values: &mut Values, len: usize, job: &Job) -> Result<()> {
        if let Some((kernel, spent)) = self.after_pass.as_deref_mut() {
            kernel.extend(spent, len, job)?;
        }
        for heap in self.next_heap..len {
            job.check()?;
            self.slide_to(heap, values);
            if heap == values.len() {
                let value = self.value(heap, values);
                values.push(value);
            }
            self.next_heap += 1;
            self.place_in_cycle =
                if self.place_in_cycle + 1 < self.carried.len() { self.place_in_cycle + 1 } else { 0 };
        }
        Ok(())
    }

    fn work(&mut self, values: &Values, heaps: u64) -> u64 {
        let ranges = self.ranges.partition_point(|range| range.0 < values.len()) + self.repeating_amounts.len();
        heaps * (8 + 5 * ranges + self.split_amounts.len() * values.len() / 24) as u64
    }

    fn limit(&self) -> u64 {
        match self.carried.len() {
            0 if self.ranges.last().is_none_or(|range| range.1 != ENDLESS) => 1_000_000_000,
            0 => 200_000_000,
            _ => 10_000_000,
        }
    }
}

fn ranges_of(amounts: &[u64]) -> Vec<(usize, usize)> {
    amounts.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0] as usize, run[0] as usize + run.len())).collect()
}

/// How many options have each value.
#[derive(Default)]
struct Counts {
    counts: Vec<u32>,
    absent: Gaps,
}

impl Counts {
    #[inline(always)]
    fn add(&mut self, value: usize) {
        if value >= self.counts.len() {
            self.counts.resize(value + 1, 0);
        }
        self.counts[value] += 1;
        self.absent.fill(value);
    }

    #[inline(always)]
    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.absent.open(value);
        }
    }
}
