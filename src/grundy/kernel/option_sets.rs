//! For any code, even one with three parts or repeating splits.
//!
//! The values of all ways to leave `total` counters in two piles, or in three, form a set that is
//! computed once and serves every heap that can leave that many. The repeating digits of heap n
//! allow all that they allowed one cycle earlier, so their union is carried along.

use super::Kernel;
use crate::error::{Error, Limit, Result};
use crate::grundy::value_set::ValueSet;
use crate::grundy::{Cell, Values, with_cells};
use crate::job::Job;
use crate::rules::Code;
use crate::text::grouped;

const MOST_BYTES: usize = 1 << 30;

pub(super) struct OptionSets {
    code: Code,
    /// By the number of counters left. Sets that no later heap needs are emptied.
    pairs: Vec<ValueSet>,
    triples: Vec<ValueSet>,
    /// What the repeating digits allow, by heap modulo the length of the cycle.
    carried: Vec<ValueSet>,
    /// A power of 2 above every value so far, and so above every XOR of them.
    value_bound: usize,
    bytes: usize,
}

impl OptionSets {
    pub(super) fn new(code: Code) -> Self {
        let carried = vec![ValueSet::default(); code.cycle().len()];
        Self { code, pairs: Vec::new(), triples: Vec::new(), carried, value_bound: 64, bytes: 0 }
    }

    /// The value of the heap that follows `cells`.
    fn next<C: Cell>(&mut self, cells: &[C]) -> usize {
        let heap = cells.len();
        self.add_sets(cells);
        let (head, cycle) = (self.code.head().len(), self.code.cycle().len());
        let add_options = |set: &mut ValueSet, taken: usize| {
            let (digit, left) = (self.code.digit(taken as u64), heap - taken);
            if digit & 1 != 0 && left == 0 {
                set.insert(0);
            }
            if digit & 2 != 0 && left > 0 {
                set.insert(cells[left].index());
            }
            if digit & 4 != 0 {
                set.insert_all(&self.pairs[left]);
            }
            if digit & 8 != 0 {
                set.insert_all(&self.triples[left]);
            }
        };
        let mut options = ValueSet::default();
        if cycle > 0 {
            let carried = &mut self.carried[heap % cycle];
            (head..(head + cycle).min(heap + 1)).for_each(|taken| add_options(carried, taken));
            options.insert_all(carried);
        }
        (0..head.min(heap + 1)).for_each(|taken| add_options(&mut options, taken));
        options.mex()
    }

    fn add_sets<C: Cell>(&mut self, cells: &[C]) {
        let (total, most_parts) = (cells.len(), self.code.most_parts());
        let (mut pairs, mut triples) = (ValueSet::default(), ValueSet::default());
        if most_parts >= 2 && total >= 2 {
            let mut marks = vec![false; self.value_bound];
            for (&smaller, &larger) in cells[1..=total / 2].iter().zip(cells.iter().rev()) {
                marks[(smaller ^ larger).index()] = true;
            }
            pairs = ValueSet::from_marks(&marks);
        }
        if most_parts == 3 {
            (1..=total / 3).for_each(|least| triples.insert_sums(cells[least].index(), &self.pairs[total - least]));
            self.bytes += pairs.bytes();
        }
        self.pairs.push(pairs);
        self.triples.push(triples);
        if let Some(stale) = total.checked_sub(self.code.head().len() + self.code.cycle().len()) {
            self.triples[stale] = ValueSet::default();
            if most_parts < 3 {
                self.pairs[stale] = ValueSet::default();
            }
        }
    }
}

impl Kernel for OptionSets {
    fn extend(&mut self, values: &mut Values, len: usize, job: &Job) -> Result<()> {
        for heap in self.pairs.len()..len {
            job.check()?;
            if self.bytes + self.carried.len() * self.value_bound / 8 > MOST_BYTES {
                let (code, last) = (&self.code, grouped(heap as u64 - 1));
                return Err(Error::over(
                    Limit::LastHeap,
                    heap as u64 - 1,
                    format!("{code} needs more than 1 GiB past heap {last}"),
                ));
            }
            let value = with_cells!(&*values, |cells| self.next(&cells[..heap]));
            self.value_bound = self.value_bound.max((value + 1).next_power_of_two());
            if heap == values.len() {
                values.push(value);
            }
        }
        Ok(())
    }

    fn work(&mut self, values: &Values, heaps: u64) -> u64 {
        let (words, parts) = (self.value_bound / 64, self.code.most_parts());
        let pairs = if parts >= 2 { values.len() / 2 + self.value_bound } else { 0 };
        let triples = if parts == 3 { values.len() / 3 * (6 + 3 * words) } else { 0 };
        heaps * (50 + pairs + triples + (self.code.head().len() + self.code.cycle().len()) * (2 + words)) as u64
    }

    fn limit(&self) -> u64 {
        10_000_000
    }
}
