//! Counts the work of a running rule, so that no machine's speed decides whether it is refused.
//!
//! A step is one of Lua's instructions. A call into the library is charged for what it goes through.
//! Comparing texts or passing on `...` cannot be seen, so every step weighs more once a long text or
//! list of values is about. Plain Lua is not rewritten to show those, so there the clock counts too.

use std::time::Instant;

use mlua::Lua;

use super::errors::raise;
use crate::error::{Error, Limit};
use crate::job::Job;
use crate::rules::Dialect;
use crate::text::grouped;

/// The most steps for one pile or position.
pub(crate) const MOST_STEPS: u64 = 100_000_000;
const BYTES_A_STEP: u64 = 8;
const BYTES_A_WEIGHT: u64 = 1_024;
/// In plain Lua, so long counts as a step at least.
const NANOSECONDS_A_STEP: u64 = 50;

pub(super) struct Meter {
    pub(super) steps: u64,
    /// The steps that an instruction counts as.
    pub(super) weight: u64,
    most_steps: u64,
    job: Job,
    /// For plain Lua only.
    began: Option<Instant>,
    /// Where a limit was met, or the latest while lines are followed.
    pub(super) line: Option<usize>,
}

impl Meter {
    pub(super) fn new(most_steps: u64, weight: u64, dialect: Dialect, job: &Job) -> Self {
        let began = (dialect == Dialect::Plain).then(Instant::now);
        Self { steps: 0, weight, most_steps, job: job.clone(), began, line: None }
    }

    pub(super) fn of(lua: &Lua) -> mlua::AppDataRefMut<'_, Self> {
        lua.app_data_mut().expect("a sandbox has a meter")
    }

    pub(super) fn charge(&mut self, steps: u64) -> mlua::Result<()> {
        let by_the_clock = self.began.map_or(0, |began| began.elapsed().as_nanos() as u64 / NANOSECONDS_A_STEP);
        self.steps = self.steps.saturating_add(steps).max(by_the_clock);
        if self.steps <= self.most_steps {
            return self.job.check().or_else(raise);
        }
        let most = grouped(self.most_steps);
        let message = format!("still running after {most} steps, which is the limit; is there an endless loop?");
        raise(Error::over(Limit::Work, self.most_steps, message))
    }

    /// Charges for making something of this size, and for having it about.
    pub(super) fn hold(&mut self, bytes: u64) -> mlua::Result<()> {
        if self.began.is_some() {
            return self.charge(0);
        }
        self.weight = self.weight.max(1 + bytes / BYTES_A_WEIGHT);
        self.charge(bytes / BYTES_A_STEP)
    }
}
