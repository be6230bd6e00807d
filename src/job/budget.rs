//! How much work and memory a computation may use. Searches explode without warning.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use smallvec::{Array, SmallVec};

use super::{Job, Stage};
use crate::error::{Error, ErrorKind, Limit, Result};

const MEGABYTE: u64 = 1_000_000;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;
/// What an allocator adds to a block, for its header and to round it up.
const BLOCK_OVERHEAD: usize = 24;

/// An allowance that runs out with a limit error. A step is about one look-up in a hash table.
///
/// Memory is counted from the sizes of things and not asked of the system, so it too runs out at the
/// same point on every machine.
pub(crate) struct Budget {
    job: Job,
    /// Kept moving while one heap takes long.
    stage: Option<Stage>,
    steps: u64,
    most_steps: u64,
    next_check: u64,
    bytes: u64,
    most_bytes: u64,
    clock: Option<(Instant, Duration)>,
}

impl Budget {
    /// A budget of work, and of 400 MB.
    pub(crate) fn of_steps(most_steps: u64, job: &Job) -> Self {
        let (job, most_bytes) = (job.clone(), 400 * MEGABYTE);
        Self { job, stage: None, steps: 0, most_steps, next_check: 0, bytes: 0, most_bytes, clock: None }
    }

    /// For a time that the user states. No default may use it.
    pub(crate) fn of_time(allowed: Duration, job: &Job) -> Self {
        Self { clock: Some((Instant::now(), allowed)), ..Self::of_steps(u64::MAX, job) }
    }

    pub(crate) fn with_megabytes(self, megabytes: u64) -> Self {
        Self { most_bytes: megabytes.saturating_mul(MEGABYTE), ..self }
    }

    pub(crate) fn job(&self) -> &Job {
        &self.job
    }

    /// Shows progress in heaps until the budget is dropped.
    pub(crate) fn heap_count(&mut self) -> &Stage {
        self.stage.get_or_insert_with(|| self.job.stage("heaps", None))
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps < self.next_check { Ok(()) } else { self.check() }
    }

    /// Accounts for memory that is about to be taken.
    #[inline]
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<()> {
        self.afford(bytes)?;
        self.bytes += bytes as u64;
        Ok(())
    }

    /// Accounts for memory that was held and has been given back.
    pub(crate) fn release(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_sub(bytes as u64);
    }

    /// Checks that there is room for memory that will be given back.
    #[inline]
    pub(crate) fn afford(&self, bytes: usize) -> Result<()> {
        if self.bytes + bytes as u64 <= self.most_bytes {
            return Ok(());
        }
        Err(Error::past(Limit::Memory, self.most_bytes / MEGABYTE, "the limit of {} MB was reached"))
    }

    /// Makes room for `more` items, and holds all the room that the list then has.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<()> {
        if list.capacity() - list.len() < more {
            let room = (list.len() + more).max(2 * list.capacity());
            self.outgrow(list.capacity() * size_of::<T>(), room * size_of::<T>())?;
            list.reserve_exact(room - list.len());
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(list, 1).map(|()| list.push(item))
    }

    /// Adds to a hash table from which nothing is removed, and holds all the room that it then has.
    #[inline]
    pub(crate) fn insert<K: Hash + Eq, V>(
        &mut self,
        map: &mut HashMap<K, V, impl BuildHasher>,
        key: K,
        value: V,
    ) -> Result<()> {
        if map.len() == map.capacity() {
            // Its slots are a power of two, each with a byte beside it, and an eighth of them stay empty.
            let slots = if map.is_empty() { 0 } else { (map.len() + 1).next_power_of_two() };
            let bytes = |slots: usize| slots * (size_of::<(K, V)>() + 1);
            self.outgrow(bytes(slots), bytes(4.max(2 * slots)))?;
        }
        map.insert(key, value);
        Ok(())
    }

    /// The memory that a short list takes outside itself.
    pub(crate) fn spilled<A: Array>(list: &SmallVec<A>) -> usize {
        if list.spilled() { BLOCK_OVERHEAD + list.capacity() * size_of::<A::Item>() } else { 0 }
    }

    /// A table holds its old and its new room while it grows.
    fn outgrow(&mut self, old: usize, new: usize) -> Result<()> {
        self.hold(new + if old == 0 { BLOCK_OVERHEAD } else { 0 })?;
        self.release(old);
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        self.job.check()?;
        self.job.most_bytes_held.fetch_max(self.bytes, Ordering::Relaxed);
        self.stage.iter().for_each(|stage| stage.advance(0));
        if self.steps > self.most_steps {
            return Err(Error::past(Limit::Work, self.most_steps, "the limit of {} steps was reached"));
        }
        if let Some((_, allowed)) = self.clock.filter(|(start, allowed)| start.elapsed() > *allowed) {
            let message = format!("the limit of {} s was reached", allowed.as_secs_f64());
            return Err(Error::over(Limit::Time, allowed.as_secs(), message));
        }
        self.next_check = self.steps + STEPS_BETWEEN_CHECKS;
        Ok(())
    }
}

/// None where a limit was reached, so that another method can be tried.
pub(crate) fn within_limits<T>(attempt: Result<T>) -> Result<Option<T>> {
    match attempt {
        Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_refused_where_its_old_and_new_room_together_pass_the_limit() {
        let budget = || Budget::of_steps(0, &Job::new()).with_megabytes(1);
        let (mut for_list, mut list) = (budget(), Vec::<u64>::new());
        while for_list.push(&mut list, 0).is_ok() {}
        // 65,536 items take 524 kB, and room for twice as many would make 1,573 kB.
        assert_eq!((list.len(), list.capacity()), (1 << 16, 1 << 16));
        let (mut for_map, mut map) = (budget(), HashMap::<u64, u64>::new());
        let refused = (0..).find(|&key| for_map.insert(&mut map, key, 0).is_err());
        // 32,768 slots of 17 bytes take 557 kB.
        assert_eq!((refused, map.capacity()), (Some(28_672), 28_672));
    }
}
