//! Numbered tasks done in parallel, with their results handed over in order.
//!
//! The tasks go in waves. While rayon works on one, the last is consumed, so memory stays level.
//! A wave's size follows the clock, which nothing that the consumer sees depends on.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::rules::Flow;

const LARGEST_WAVE: u64 = 1 << 14;
const CHUNKS_PER_THREAD: u64 = 8;
const WAVE_TIME: Duration = Duration::from_millis(60);

/// What a chunk finished, and what stopped it short.
type Chunk<T> = (Vec<T>, Option<Error>);

/// Each thread works with a `W` of its own, made when it is first needed. A result is made and consumed where it
/// lies, since copies would take a good part of a short game's time.
///
/// After a cancellation the consumer has seen an unbroken first part of the tasks, and this
/// returns `Ok`. Of several errors it returns that of the earliest task.
///
/// With `one_worker` the tasks are also done in order.
pub(super) fn in_order<W: Send, T: Default + Send>(
    tasks: Range<u64>,
    one_worker: bool,
    job: &Job,
    new_worker: impl Fn() -> W + Sync + Send,
    work: impl Fn(&mut W, u64, &mut T) -> Result<()> + Sync + Send,
    consume: impl FnMut(u64, &mut T) -> Result<Flow> + Send,
) -> Result<()> {
    let run = || in_waves(tasks, job, new_worker, work, consume);
    if one_worker {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        return pool.map_err(|error| Error::failure(error.to_string()))?.install(run);
    }
    // Begun on a thread of the pool, the consumer stays on it, so only one thread's heap grows to hold its batches.
    rayon::scope(|_| run())
}

fn in_waves<W: Send, T: Default + Send>(
    tasks: Range<u64>,
    job: &Job,
    new_worker: impl Fn() -> W + Sync,
    work: impl Fn(&mut W, u64, &mut T) -> Result<()> + Sync,
    mut consume: impl FnMut(u64, &mut T) -> Result<Flow> + Send,
) -> Result<()> {
    let idle = Mutex::new(Vec::new());
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    // Buffers go round: fresh ones would be faulted in from the system again and again.
    let spare = Mutex::new(Vec::new());
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let run_chunk = |chunk: Range<u64>| -> Chunk<T> {
        let resting = idle().pop();
        let mut worker = resting.unwrap_or_else(&new_worker);
        let mut done: Vec<T> = spare().pop().unwrap_or_default();
        let outcome = chunk.into_iter().try_for_each(|task| {
            work(&mut worker, task, done.push_mut(T::default()))?;
            // A task that was cut short may have given anything.
            job.check()
        });
        done.pop_if(|_| outcome.is_err());
        idle().push(worker);
        (done, outcome.err())
    };
    let threads = rayon::current_num_threads() as u64;
    let chunks = threads * CHUNKS_PER_THREAD;
    let (mut next, mut consumed, mut size) = (tasks.start, tasks.start, threads);
    let mut finished: Vec<Chunk<T>> = Vec::new();
    let mut hand_over = |wave: Vec<Chunk<T>>| -> Result<bool> {
        for (mut results, failure) in wave {
            for result in &mut results {
                if consume(consumed, result)?.is_break() {
                    return Ok(false);
                }
                consumed += 1;
            }
            results.clear();
            spare().push(results);
            if let Some(error) = failure {
                return if error.kind() == ErrorKind::Interrupted { Ok(false) } else { Err(error) };
            }
        }
        Ok(true)
    };
    while next < tasks.end && finished.iter().all(|chunk| chunk.1.is_none()) {
        let (first, count, began) = (next, size.min(tasks.end - next), Instant::now());
        next += count;
        let parts = chunks.min(count);
        let edge = |part: u64| first + count * part / parts;
        let (goes_on, wave) = rayon::join(
            || hand_over(finished),
            || {
                (0..parts as usize)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(|part| run_chunk(edge(part as u64)..edge(part as u64 + 1)))
                    .collect()
            },
        );
        if !goes_on? {
            return Ok(());
        }
        finished = wave;
        size = if size < chunks || began.elapsed() < WAVE_TIME {
            (size * 2).min(LARGEST_WAVE)
        } else {
            (size * 3 / 4).max(chunks)
        };
    }
    hand_over(finished).map(drop)
}
