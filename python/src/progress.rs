//! The workers count, and the calling thread draws the bar: only for work that lasts.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use nimlab::Job;
use nimlab::job::Gauge;
use pyo3::prelude::*;

use crate::call::locked;

const FIRST_DRAWN_AFTER: Duration = Duration::from_millis(400);
const REDRAWN_AFTER: Duration = Duration::from_millis(100);

struct Count {
    units: String,
    total: Option<u64>,
    done: AtomicU64,
    remark: Mutex<String>,
}

struct Counter(Arc<Count>);

impl Gauge for Counter {
    fn advance(&self, steps: u64) {
        self.0.done.fetch_add(steps, Relaxed);
    }

    fn remark(&self, text: &str) {
        text.clone_into(&mut locked(&self.0.remark));
    }
}

pub struct Progress<'py> {
    py: Python<'py>,
    /// The stages under way, the innermost last.
    stages: Arc<Mutex<Vec<Weak<Count>>>>,
    due: Instant,
    bar: Option<Bound<'py, PyAny>>,
}

impl<'py> Progress<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self { py, stages: Arc::default(), due: Instant::now() + FIRST_DRAWN_AFTER, bar: None }
    }

    /// A job that reports here.
    pub fn job(&self) -> Job {
        let stages = Arc::clone(&self.stages);
        Job::new().with_gauges(move |units, total| {
            let count = Arc::new(Count { units: units.into(), total, done: 0.into(), remark: Mutex::default() });
            let mut stages = locked(&stages);
            stages.retain(|stage| stage.strong_count() > 0);
            stages.push(Arc::downgrade(&count));
            Box::new(Counter(count))
        })
    }

    pub fn draw(&mut self) -> PyResult<()> {
        if Instant::now() < self.due {
            return Ok(());
        }
        self.due = Instant::now() + REDRAWN_AFTER;
        let Some(count) = locked(&self.stages).iter().rev().find_map(Weak::upgrade) else { return Ok(()) };
        let bar = match &self.bar {
            Some(bar) => bar,
            None => self.bar.insert(self.py.import("nimlab._progress")?.call_method0("Bar")?),
        };
        let remark = locked(&count.remark).clone();
        bar.call_method1("show", (&count.units, count.done.load(Relaxed), count.total, remark)).map(drop)
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.iter().for_each(|bar| drop(bar.call_method0("close")));
    }
}
