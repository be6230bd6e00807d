//! A table of values that can be extended.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::kernel::{self, Kernel};
use super::vector::Vectors;
use super::window::{LAST_IN_A_WINDOW, Scheme};
use super::{Values, Window, with_cells};
use crate::error::{Error, Limit, Result};
use crate::job::{Job, Stage};
use crate::rules::{Game, PileRules, Structure};
use crate::text::grouped;

/// Work is done in slices of about this long, between which progress and cancellation are attended to.
const SLICE: Duration = Duration::from_millis(40);

/// A window is tried when a table has this many heaps, and again each time that it has doubled.
const FIRST_WINDOW: u64 = 1 << 20;

/// A window is not worth opening unless the heaps that are wanted are this many times the table's. It then
/// also proves any period that the whole table would.
const LEAST_GAIN: u64 = 4;

/// The normal-play Grundy values of single fresh piles, computed by mex from the rules.
pub struct GrundyTable {
    game: Game,
    structure: Structure,
    kernel: Box<dyn Kernel>,
    values: Values,
    heaps_per_slice: usize,
    /// The heaps after `values`, where those are not kept.
    pub(super) window: Option<Window>,
    /// The lengths at which a window may still be opened.
    window_tries: Range<u64>,
    vectors: Vectors,
}

impl GrundyTable {
    /// The values of heaps 0 to `last`. Fails for a game whose piles are not independent.
    pub fn compute(game: &Game, last: u64, job: &Job) -> Result<Self> {
        let mut table = Self::empty(game)?;
        table.extend_to(last, job)?;
        Ok(table)
    }

    /// Computes the values up to heap `last`. After an error, those computed so far are kept.
    pub fn extend_to(&mut self, last: u64, job: &Job) -> Result<()> {
        self.admit(last)?;
        let stage = job.stage("heaps", Some((last + 1).saturating_sub(self.len())));
        while self.len() <= last {
            self.advance(last, &stage, job)?;
        }
        Ok(())
    }

    /// The value of a heap, if the table reaches it.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u64> {
        if heap < self.values.len() as u64 {
            return Some(self.values.at(heap as usize) as u64);
        }
        self.window().filter(|window| heap < window.len()).map(|window| window.value(heap).into())
    }

    pub(crate) fn empty(game: &Game) -> Result<Self> {
        Self::continuing(game, Values::default(), Vectors::best())
    }

    pub(super) fn continuing(game: &Game, values: Values, vectors: Vectors) -> Result<Self> {
        let rules = game.pile_rules().ok_or_else(|| {
            Error::input(format!(
                "a move in {} involves several piles, so single piles have no Grundy values",
                game.title()
            ))
        })?;
        let structure = rules.structure();
        let kernel = kernel::choose(game, &structure, vectors);
        let game = game.clone();
        Ok(Self { game, structure, kernel, values, heaps_per_slice: 16, window: None, window_tries: 0..0, vectors })
    }

    /// Lets it go on in a window, on its way to heap `last`.
    pub(crate) fn allowing_a_window(mut self, last: u64) -> Self {
        let end = if last > self.kernel.limit() { self.kernel.limit() + 2 } else { last / LEAST_GAIN + 1 };
        self.window_tries = self.len().max(FIRST_WINDOW)..end;
        self
    }

    /// Whether a window might still carry it to heap `last`.
    pub(crate) fn may_reach_in_a_window(&self, last: u64) -> bool {
        self.kernel.may_have_a_scheme() && !self.window_tries.is_empty() && last <= LAST_IN_A_WINDOW
    }

    pub(crate) fn window(&self) -> Option<&Window> {
        self.window.as_ref()
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn rules(&self) -> &dyn PileRules {
        self.game.pile_rules().expect("a table is made only for independent piles")
    }

    pub(crate) fn structure(&self) -> &Structure {
        &self.structure
    }

    /// How many heaps have a value, counting heap 0.
    #[inline]
    pub(crate) fn len(&self) -> u64 {
        self.window().map_or(self.values.len() as u64, Window::len)
    }

    /// The values that are kept: all, unless it has a window.
    pub(crate) fn values(&self) -> &Values {
        &self.values
    }

    /// The largest value among `heaps`, and the first heap that has it.
    pub(crate) fn largest(&self, heaps: Range<u64>) -> Option<(u64, u64)> {
        let kept = |heap: u64| heap.min(self.values.len() as u64) as usize;
        let early = self.values.largest(kept(heaps.start)..kept(heaps.end));
        let late = self.window().and_then(|window| window.largest(heaps));
        late.into_iter().chain(early.map(|(value, heap)| (value as u64, heap as u64))).max_by_key(|&(value, _)| value)
    }

    /// The last heap that it can reach, as it is now computed.
    pub(crate) fn limit(&self) -> u64 {
        if self.window.is_some() { LAST_IN_A_WINDOW } else { self.kernel.limit() }
    }

    /// Refuses a last heap beyond the [`limit`](Self::limit).
    pub(crate) fn admit(&self, last: u64) -> Result<()> {
        if last <= self.limit() {
            return Ok(());
        }
        let (title, limit) = (self.game.title(), grouped(self.limit()));
        let mut message = format!("heap `{last}` is too large: a table of {title} goes up to heap {limit}");
        if self.window.is_none() && self.may_reach_in_a_window(LAST_IN_A_WINDOW) {
            message += &format!(", or to {} if it can go on in a window", grouped(LAST_IN_A_WINDOW));
        }
        Err(Error::over(Limit::LastHeap, self.limit(), message))
    }

    /// Computes a moment's worth of the heaps up to `last`.
    pub(crate) fn advance(&mut self, last: u64, stage: &Stage, job: &Job) -> Result<()> {
        job.check()?;
        let (before, began) = (self.len(), Instant::now());
        self.admit(before)?;
        // Slices never outgrow the table, because the cost of a heap may rise with its size.
        let heaps = self.heaps_per_slice.min(before.max(16) as usize);
        let len = (before + heaps as u64).min(last.min(self.limit()) + 1);
        if self.window.is_none() && self.window_tries.contains(&before) {
            let scheme = self.scheme().filter(|scheme| scheme.has_died_out(before));
            self.window = scheme.and_then(|scheme| Window::open(scheme, &self.values, self.vectors));
            self.window_tries.start = 2 * before;
        }
        match &mut self.window {
            Some(window) => {
                if !window.extend(&self.values, len) {
                    self.close_window()?;
                }
            }
            // Stopping at the next try makes it fall on the same heap, whatever the slices.
            None if !self.window_tries.is_empty() => {
                self.kernel.extend(&mut self.values, len.min(self.window_tries.start) as usize, job)?;
            }
            None => self.kernel.extend(&mut self.values, len as usize, job)?,
        }
        stage.advance(self.len() - before);
        self.heaps_per_slice = if began.elapsed() < SLICE { 2 * heaps } else { heaps.div_ceil(2) };
        Ok(())
    }

    pub(super) fn scheme(&mut self) -> Option<Scheme> {
        self.kernel.scheme(&self.values)
    }

    /// Falls back on keeping every value.
    fn close_window(&mut self) -> Result<()> {
        let (len, limit) = (self.len(), self.kernel.limit());
        if len > limit {
            let [last, limit] = [len - 1, limit].map(grouped);
            let message = format!(
                "soon after heap {last} comes one that a window cannot settle, and a whole table goes only up to heap {limit}"
            );
            return Err(Error::over(Limit::LastHeap, len - 1, message));
        }
        if let (Some(window), Values::Bytes(cells)) = (self.window.take(), &mut self.values) {
            window.visit(cells.len() as u64..len, |value| cells.push(value));
        }
        self.window_tries.start = 2 * len;
        Ok(())
    }

    /// What the heaps from `first` on are charged, in steps of about a nanosecond. Ask once for each stretch.
    pub(crate) fn work_since(&mut self, first: u64) -> u64 {
        let heaps = self.len() - first;
        self.window().map(|window| heaps * window.work()).unwrap_or_else(|| self.kernel.work(&self.values, heaps))
    }

    /// The same table without the heaps beyond `last`.
    pub(crate) fn cut_after(mut self, last: u64) -> Result<Self> {
        if self.len() <= last.saturating_add(1) {
            return Ok(self);
        }
        if let Some(window) = self.window.as_mut().filter(|_| last >= self.values.len() as u64) {
            // So short a run would have opened no window.
            let is_short = last / LEAST_GAIN < self.values.len() as u64 && last < self.kernel.limit();
            if !window.cut(&self.values, last + 1) || is_short {
                self.close_window()?;
            }
            return Ok(self);
        }
        with_cells!(&mut self.values, |cells| cells.truncate(last as usize + 1));
        Self::continuing(&self.game, self.values, Vectors::best())
    }
}
