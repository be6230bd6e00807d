//! Progress and cancellation of long computations.
//!
//! ```
//! use nimlab::{ErrorKind, GrundyTable, Job};
//!
//! let job = Job::new();
//! job.clone().cancel(); // as another thread or a signal handler would
//! let outcome = GrundyTable::compute(&"officers".parse()?, 1_000_000, &job);
//! assert_eq!(outcome.err().map(|error| error.kind()), Some(ErrorKind::Interrupted));
//! # Ok::<(), nimlab::Error>(())
//! ```

mod budget;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

pub(crate) use budget::{Budget, within_limits};

use crate::error::{Error, Result};

/// Shows how far one stage of a job has come. Dropping it ends the stage.
pub trait Gauge: Send + Sync {
    /// So many more units are done; 0 only says that the work goes on.
    fn advance(&self, steps: u64);

    /// A few words to show beside the count.
    fn remark(&self, text: &str);
}

/// Makes a gauge from what is being counted and, where it is known, how many there are.
type GaugeMaker = dyn Fn(&str, Option<u64>) -> Box<dyn Gauge> + Send + Sync;

/// The handle through which a long computation is cancelled. Clones control the same job.
#[derive(Clone, Default)]
pub struct Job {
    cancelled: Arc<AtomicBool>,
    most_bytes_held: Arc<AtomicU64>,
    gauges: Option<Arc<GaugeMaker>>,
}

impl Job {
    /// A job that runs until it is done or cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the computation to stop soon. Any thread may call this.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// An error of the kind [`Interrupted`](crate::ErrorKind::Interrupted), once the job is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// About the most memory, in bytes, that one of its searches has held. Tables of single piles are not counted.
    pub fn most_bytes_held(&self) -> u64 {
        self.most_bytes_held.load(Ordering::Relaxed)
    }

    /// Reports progress. For each stage `make` gets what is counted, such as "heaps", and the total if known.
    #[must_use]
    pub fn with_gauges(self, make: impl Fn(&str, Option<u64>) -> Box<dyn Gauge> + Send + Sync + 'static) -> Self {
        Self { gauges: Some(Arc::new(make)), ..self }
    }

    /// The same job without progress reports, for the parts of a stage that has its own.
    #[must_use]
    pub fn quiet(&self) -> Self {
        Self { gauges: None, ..self.clone() }
    }

    /// Begins a stage that counts `units`, such as "heaps".
    pub fn stage(&self, units: &str, total: Option<u64>) -> Stage {
        Stage(self.gauges.as_ref().map(|make| make(units, total)))
    }
}

/// One counted stretch of a job. Report in batches: each call may redraw a bar.
pub struct Stage(Option<Box<dyn Gauge>>);

impl Stage {
    /// Counts so many more units as done.
    pub fn advance(&self, steps: u64) {
        if let Some(gauge) = &self.0 {
            gauge.advance(steps);
        }
    }

    /// Shows a few words beside the count.
    pub fn remark(&self, text: &str) {
        if let Some(gauge) = &self.0 {
            gauge.remark(text);
        }
    }
}
