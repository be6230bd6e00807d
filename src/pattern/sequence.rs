//! A game's values as far as they are known: a table, and past it a proved period.

use std::ops::RangeInclusive;

use super::{Pattern, Period, Proof, guess};
use crate::error::{Error, Result};
use crate::grundy::{ClosedForm, GrundyTable};
use crate::job::Job;
use crate::rules::Pile;

pub(crate) struct Sequence {
    table: GrundyTable,
    proof: Option<Proof>,
    stopped_by: Option<Error>,
}

impl Sequence {
    pub(super) fn with_proof(table: GrundyTable, proof: Option<Proof>) -> Self {
        Self { table, proof, stopped_by: None }
    }

    pub(super) fn cut_short(table: GrundyTable, limit: Error) -> Self {
        Self { table, proof: None, stopped_by: Some(limit) }
    }

    pub(crate) fn table(&self) -> &GrundyTable {
        &self.table
    }

    pub(crate) fn into_table(self) -> GrundyTable {
        self.table
    }

    pub(crate) fn proof(&self) -> Option<Proof> {
        self.proof
    }

    pub(crate) fn proved_period(&self) -> Option<Period> {
        self.proof.map(Proof::period)
    }

    /// The limit of the rules that the heap after the table passes, if that ended the search.
    pub(crate) fn stopped_by(&self) -> Option<&Error> {
        self.stopped_by.as_ref()
    }

    /// The proved pattern, or else what the table suggests.
    pub(crate) fn pattern(&self) -> Pattern {
        self.proof.map_or_else(|| guess::conjecture(&self.table), |proof| Pattern::proved(proof, self.table.len() - 1))
    }

    /// The [`pattern`](Self::pattern), once the prover has had its say on a conjecture.
    #[cfg_attr(not(feature = "lua"), allow(unused_variables))]
    pub(super) fn surest_pattern(&self, is_hurried: bool, job: &Job) -> Result<Pattern> {
        #[cfg(feature = "lua")]
        if self.proof.is_none() {
            return super::by_automata::decided(self, self.pattern(), is_hurried, job);
        }
        Ok(self.pattern())
    }

    pub(super) fn first_values(&self, count: u64) -> Vec<u64> {
        (0..count).map(|heap| self.value(heap)).collect()
    }

    pub(crate) fn reaches(&self, heap: u64) -> bool {
        heap < self.table.len() || self.proved_period().is_some()
    }

    /// The value of a heap that it [`reaches`](Self::reaches).
    #[inline]
    pub(crate) fn value(&self, heap: u64) -> u64 {
        self.table.get(heap).unwrap_or_else(|| {
            let (earlier, rise) = self.proved_period().expect("a period continues the table").reduce(heap);
            self.table.get(earlier).unwrap_or_else(|| self.by_closed_form(earlier)) + rise
        })
    }

    /// A closed form is proved by any table, even by one that ends within the first period.
    #[cold]
    fn by_closed_form(&self, heap: u64) -> u64 {
        ClosedForm::of(self.table.game()).expect("other proofs need a whole period").value(Pile::new(heap))
    }

    /// The largest value among `heaps`, and the first of them that has it.
    pub(crate) fn largest(&self, heaps: RangeInclusive<u64>) -> (u64, u64) {
        let (first, end) = (*heaps.start(), heaps.end() + 1);
        let listed = self.table.len().min(end);
        let mut candidates = Vec::from_iter(self.table.largest(first.min(listed)..listed));
        if let Some(period) = self.proved_period() {
            // Past the table, the first period has it if values repeat, and the last one if they rise.
            let unlisted = first.max(listed);
            let mut heap = if period.saltus == 0 { unlisted } else { unlisted.max(end.saturating_sub(period.period)) };
            let end = end.min(heap + period.period);
            let held = self.table.len().min(period.preperiod + period.period);
            while heap < end {
                let (earlier, rise) = period.reduce(heap);
                let count = (end - heap).min(held.saturating_sub(earlier)).max(1);
                let found = self.table.largest(earlier..earlier + count);
                let (value, at) = found.unwrap_or_else(|| (self.by_closed_form(earlier), earlier));
                candidates.push((value + rise, at + (heap - earlier)));
                heap += count;
            }
        }
        candidates.into_iter().max_by_key(|&(value, heap)| (value, u64::MAX - heap)).expect("the range is not empty")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::examiner::Examiner;

    #[test]
    fn a_period_continues_a_table_as_computing_would() {
        for name in ["kayles", "lasker", "allbut:2,3,7"] {
            let table = |last| GrundyTable::compute(&name.parse().unwrap(), last, &Job::new()).unwrap();
            let (sequence, long) =
                (Sequence::with_proof(table(200), Examiner::of(&table(200)).look(&table(200))), table(900));
            for (first, last) in [(0, 900), (5, 5), (190, 205), (500, 503), (301, 899)] {
                assert!((first..=last).all(|heap| long.get(heap) == Some(sequence.value(heap))), "{name}");
                let (value, heap) = long.values().largest(first as usize..last as usize + 1).unwrap();
                assert_eq!(sequence.largest(first..=last), (value as u64, heap as u64), "{name} from {first}");
            }
        }
    }
}
