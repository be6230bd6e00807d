//! A window in a checkpoint. Marks are stored as values, which no choice of mask changes.

use serde::{Deserialize, Serialize};

use super::scheme::Scheme;
use super::trail::{Mark, PAGE};
use super::{DEEPEST, LAST_IN_A_WINDOW, Window};
use crate::grundy::Values;
use crate::grundy::vector::Vectors;

/// What a checkpoint's first line says of its window.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredWindow {
    /// Counting heap 0.
    heaps: u64,
    spacing: u64,
    memory: usize,
    depth: usize,
}

impl StoredWindow {
    /// The size of its marks, after a table of `first` heaps. None if its numbers do not fit together.
    pub(crate) fn bytes(self, first: u64) -> Option<u64> {
        let is_sound = (first..=LAST_IN_A_WINDOW + 1).contains(&self.heaps)
            && self.spacing.is_power_of_two()
            && (PAGE as u64..=LAST_IN_A_WINDOW).contains(&self.spacing)
            && self.depth.is_power_of_two()
            && self.depth <= DEEPEST;
        is_sound
            .then(|| (self.heaps - first).div_ceil(self.spacing).checked_mul((self.memory as u64).checked_add(1)?))?
    }
}

impl Window {
    /// The heading, and for each mark the values before it and then the largest value of its stretch.
    pub(in crate::grundy) fn stored(&self) -> (StoredWindow, Vec<u8>) {
        let (trail, memory, mut bytes) = (&self.trail, self.trail.scheme.memory(), Vec::new());
        for (index, mark) in trail.marks.iter().enumerate() {
            let heaps = trail.marked_heap(index) - memory as u64..;
            bytes.extend(heaps.zip(&mark.before).map(|(heap, &symbol)| trail.scheme.value(heap, symbol)));
            bytes.push(mark.largest);
        }
        (StoredWindow { heaps: self.len(), spacing: trail.spacing, memory, depth: self.witnesses.depth() }, bytes)
    }

    /// None if the marks, which have the right [size](StoredWindow::bytes), do not belong to this table.
    pub(in crate::grundy) fn restored(
        scheme: Scheme,
        table: &Values,
        (stored, bytes): (StoredWindow, &[u8]),
        vectors: Vectors,
    ) -> Option<Self> {
        let is_small = |&value: &u8| usize::from(scheme.symbol(value)) < scheme.bound;
        let fits = stored.memory == scheme.memory() && bytes.iter().all(is_small);
        let mut window = Self::open(scheme, table, vectors).filter(|_| fits)?;
        let trail = &mut window.trail;
        (trail.heaps.end, trail.spacing) = (stored.heaps, stored.spacing);
        for (index, mark) in bytes.chunks(stored.memory + 1).enumerate() {
            let (&largest, values) = mark.split_last()?;
            let symbol = |(heap, &value)| trail.scheme.is_common(heap, value).then(|| trail.scheme.symbol(value));
            let before = (trail.marked_heap(index) - stored.memory as u64..).zip(values).map(symbol);
            trail.marks.push(Mark { before: before.collect::<Option<_>>()?, largest });
        }
        window.look_as_deep_as(stored.depth.max(window.witnesses.depth()), table).then_some(window)
    }
}
