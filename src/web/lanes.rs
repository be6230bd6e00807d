//! Where work runs. Moves have threads of their own, and each sort of heavy work has a lane, so none waits for another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use nimlab::Job;
use tokio::sync::{Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::limits;
use super::refusal::{Answer, Refusal};

/// As much as the library has on the main thread of a command.
pub(super) const STACK: usize = 8 << 20;
const CHECK: Duration = Duration::from_millis(50);

pub(super) struct Lanes {
    /// Solving a new game, and hints.
    pub(super) openings: Lane,
    /// Reading a game that had left memory. It was solved in time once, so it gets longer.
    pub(super) waking: Lane,
    /// Listing the legal moves.
    pub(super) offers: Lane,
    /// Computer players that search.
    pub(super) agents: Lane,
    pub(super) explore: Lane,
    /// Timelines, and a class's results.
    pub(super) reports: Lane,
}

impl Lanes {
    pub(super) fn new() -> Self {
        let lane = |at_once, gives_way, time| Lane {
            turns: Arc::new(Semaphore::new(at_once)),
            gives_way,
            time,
            megabytes: limits::MEGABYTES,
        };
        Self {
            openings: lane(3, false, limits::WORK),
            waking: lane(3, false, 3 * limits::WORK),
            offers: lane(3, false, limits::WORK),
            agents: lane(4, true, limits::WORK),
            explore: lane(2, true, limits::WORK),
            reports: lane(2, true, limits::WORK),
        }
    }
}

pub(super) struct Lane {
    turns: Arc<Semaphore>,
    /// Whether the system should prefer every other thread to its own.
    gives_way: bool,
    time: Duration,
    megabytes: usize,
}

/// Cancels the job when its answer is no longer awaited.
struct Awaited(Job);

impl Drop for Awaited {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Lane {
    /// Waits for a turn, and does the work on one thread. It is cancelled at a limit, or when the client leaves.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Job) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let turn = timeout(limits::WAIT, self.turns.clone().acquire_owned()).await;
        let turn =
            turn.map_err(|_| Refusal::busy("the server is busy with other people's questions; try again soon"))?;
        let (awaited, gives_way, (sender, outcome)) = (Awaited(Job::new()), self.gives_way, oneshot::channel());
        // A pool of its own keeps the library's parallel loops on this thread.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK).panic_handler(drop).build();
        let job = awaited.0.clone();
        pool.map_err(|error| Refusal::failure("the work could not start", error))?.spawn(move || {
            let _held = turn;
            if gives_way {
                give_way();
            }
            let _ = sender.send(work(&job));
        });
        tokio::select! {
            biased;
            outcome = outcome => outcome.map_err(|error| Refusal::failure("the work failed", error))?,
            refusal = self.limit_reached() => Err(refusal),
        }
    }

    /// The library's own budgets allow each search hundreds of megabytes, so the whole process is watched.
    async fn limit_reached(&self) -> Refusal {
        let began = Instant::now();
        while began.elapsed() < self.time {
            sleep(CHECK).await;
            if memory_stats::memory_stats().is_some_and(|held| held.physical_mem / 1_000_000 >= self.megabytes) {
                return Refusal::busy("the server is short of memory; ask something smaller, or try again soon");
            }
        }
        Refusal::limit(format!("that takes more than the {} s that this server allows", self.time.as_secs()))
    }
}

/// Only on Linux is this the priority of one thread.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}

/// For short work that blocks, such as saving. Once begun it is finished, even if the client leaves.
pub(super) async fn at_once<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| Refusal::failure("the work failed", error))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_that_passes_a_limit_or_panics_gives_its_turn_back() {
        let endless = |job: &Job| -> Answer<()> {
            loop {
                job.check()?;
            }
        };
        let mut lane = Lane { turns: Arc::new(Semaphore::new(1)), gives_way: false, time: CHECK, megabytes: 1 };
        assert!(lane.run(endless).await.unwrap_err().error.contains("short of memory"));
        lane.megabytes = usize::MAX;
        assert!(lane.run(endless).await.unwrap_err().error.contains("takes more than"));
        lane.time = limits::WORK;
        assert!(lane.run(|_| -> Answer<()> { panic!("a fault") }).await.unwrap_err().error.contains("failed"));
        assert_eq!(lane.run(|_| Ok(rayon::current_num_threads())).await.unwrap(), 1);
    }
}
