//! One call into the library.
//!
//! The work runs on a pool of its own, while the calling thread waits without the GIL. That thread wakes to look for
//! Ctrl-C, to draw progress, and to run *errands*: the calls of users' Python functions. So those run where their
//! author expects, one at a time, and Ctrl-C reaches even an endless loop in them.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nimlab::{Error, Job, Result};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::failure::{Failure, Fallible};
use crate::progress::Progress;

const TICK: Duration = Duration::from_millis(50);
/// Cancelled work that takes longer than this to stop is left to do so alone.
const PATIENCE: Duration = Duration::from_secs(1);
/// As much as a program's main thread has.
const STACK_BYTES: usize = 8 << 20;

type Errand = Box<dyn FnOnce(Python<'_>, &Job) -> PyResult<()> + Send>;

enum Message {
    Errand(Errand),
    Done,
}

thread_local! {
    static CALLER: OnceCell<Sender<Message>> = const { OnceCell::new() };
}

/// Workers that serve one call at a time. With a shared pool, an agent that calls nimlab could wait for ever.
struct Crew {
    pool: ThreadPool,
    post: Sender<Message>,
    inbox: Receiver<Message>,
    is_serial: bool,
    /// A forked child has this struct, but none of its threads.
    process: u32,
}

static IDLE: Mutex<Vec<Crew>> = Mutex::new(Vec::new());

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Crew {
    fn hire(is_serial: bool) -> Result<Self> {
        let (process, mut idle) = (std::process::id(), locked(&IDLE));
        if let Some(at) = idle.iter().rposition(|crew| (crew.process, crew.is_serial) == (process, is_serial)) {
            return Ok(idle.remove(at));
        }
        let (post, inbox) = channel();
        let address = post.clone();
        let pool = ThreadPoolBuilder::new().num_threads(usize::from(is_serial)).stack_size(STACK_BYTES);
        let pool = pool.start_handler(move |_| CALLER.with(|caller| drop(caller.set(address.clone())))).build();
        let pool = pool.map_err(|error| Error::failure(format!("cannot start threads: {error}")))?;
        Ok(Self { pool, post, inbox, is_serial, process })
    }
}

#[must_use]
pub struct Call<'py> {
    py: Python<'py>,
    is_serial: bool,
    is_saving: bool,
}

impl<'py> Call<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, is_serial: false, is_saving: false }
    }

    /// Works on one thread, so that games are played in order.
    pub fn serial(self, is_serial: bool) -> Self {
        Self { is_serial, ..self }
    }

    /// After Ctrl-C, waits for a checkpoint to be written, or for a second Ctrl-C.
    pub fn saving(self, is_saving: bool) -> Self {
        Self { is_saving, ..self }
    }

    pub fn run<T: Send + 'static>(self, work: impl FnOnce(&Job) -> Result<T> + Send + 'static) -> Fallible<T> {
        let (give, outcome) = sync_channel(1);
        self.wait_for(Box::new(move |job| drop(give.send(guarded(|| work(job))))))?;
        outcome.recv().expect("the work is done")
    }

    fn wait_for(self, work: Box<dyn FnOnce(&Job) + Send>) -> Fallible<()> {
        let (mut crew, mut progress) = (Crew::hire(self.is_serial)?, Progress::new(self.py));
        let (job, post) = (progress.job(), crew.post.clone());
        let its_job = job.clone();
        crew.pool.spawn(move || {
            work(&its_job);
            let _ = post.send(Message::Done);
        });
        let mut stop: Option<(PyErr, Instant)> = None;
        loop {
            let inbox = &mut crew.inbox;
            let served = match self.py.detach(move || inbox.recv_timeout(TICK)) {
                Ok(Message::Done) => break locked(&IDLE).push(crew),
                Ok(Message::Errand(errand)) if stop.is_none() => errand(self.py, &job),
                _ => Ok(()),
            };
            match (served.and_then(|()| self.py.check_signals()).and_then(|()| progress.draw()), &stop) {
                (Err(raised), None) => {
                    job.cancel();
                    stop = Some((raised, Instant::now()));
                }
                (Err(_), Some(_)) => break,
                (Ok(()), Some((_, since))) if !self.is_saving && since.elapsed() > PATIENCE => break,
                _ => {}
            }
        }
        stop.map_or(Ok(()), |(raised, _)| Err(raised.into()))
    }
}

/// For work that is too short to be worth a [`Call`], and uses no rayon.
pub fn at_once<T: Send>(py: Python<'_>, work: impl FnOnce(&Job) -> Result<T> + Send) -> Fallible<T> {
    py.detach(|| guarded(|| work(&Job::new())))
}

fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Fallible<T> {
    Ok(catch_unwind(AssertUnwindSafe(work)).map_err(Failure::of_unwinding)??)
}

/// Runs Python on the thread that made the call. An exception cancels the job and is raised from the call, and then
/// this gives None.
pub fn try_errand<T: Send + 'static>(task: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static) -> Option<T> {
    let Some(caller) = CALLER.with(|caller| caller.get().cloned()) else {
        return Some(Python::attach(task).unwrap_or_else(|raised| resume_unwind(Box::new(raised))));
    };
    let (give, answer) = sync_channel(1);
    let errand = move |py: Python<'_>, job: &Job| {
        // The worker must find the job cancelled when it wakes.
        task(py).map(|value| drop(give.send(value))).inspect_err(|_| job.cancel())
    };
    let _ = caller.send(Message::Errand(Box::new(errand)));
    answer.recv().ok()
}

/// Like [`try_errand`], for code that cannot fail: it unwinds the worker's stack instead.
pub fn errand<T: Send + 'static>(task: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static) -> T {
    try_errand(task).unwrap_or_else(|| resume_unwind(Box::new(())))
}
