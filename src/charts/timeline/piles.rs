//! The piles after each move, and what the move did to them.

use std::ops::Range;

use super::layout::{Layout, pile_label};
use super::symbols::{self, BAR, COUNTER, PENS};
use crate::charts::Canvas;
use crate::charts::theme::{FAINT_INK, PAPER, blend};
use crate::record::{Record, Step};
use crate::rules::Pile;

/// What a move did to one pile. Its sizes, from the lane's origin, are: kept, then either arrived,
/// or moved away and then taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Change {
    pub(super) index: usize,
    pub(super) kept: u64,
    pub(super) arrived: u64,
    pub(super) moved: u64,
    pub(super) taken: u64,
}

impl Change {
    pub(super) fn all_of(step: Step<'_>) -> Vec<Self> {
        let was = |index: usize| step.before.piles().get(index).map_or(0, |pile| pile.size);
        let changes = step.chosen.changes().iter();
        let gains = changes.clone().map(|&(index, pile)| pile.size.saturating_sub(was(index)));
        let mut arrivals = gains.fold(0, u64::saturating_add);
        let describe = |&(index, pile): &(usize, Pile)| {
            let kept = pile.size.min(was(index));
            let moved = (was(index) - kept).min(arrivals);
            arrivals -= moved;
            Self { index, kept, arrived: pile.size - kept, moved, taken: was(index) - kept - moved }
        };
        changes.map(describe).collect()
    }

    pub(super) fn is_pass(self) -> bool {
        (self.arrived, self.moved, self.taken) == (0, 0, 0)
    }
}

pub(super) struct Piles<'a, 'b> {
    pub(super) canvas: &'a Canvas<'b>,
    pub(super) layout: &'a Layout,
}

impl Piles<'_, '_> {
    pub(super) fn draw(&self, record: &Record) {
        // For each pile, the rows in which it changes and what it becomes.
        let mut histories: Vec<Vec<(usize, Pile)>> =
            record.start().piles().iter().map(|&pile| vec![(0, pile)]).collect();
        histories.resize(record.position().piles().len(), Vec::new());
        for (ply, chosen) in (1..).zip(record.moves()) {
            chosen.changes().iter().for_each(|&(index, pile)| histories[index].push((ply, pile)));
        }
        for (index, history) in histories.iter().enumerate() {
            let ends = history.iter().skip(1).map(|change| change.0).chain([record.moves().len() + 1]);
            let stretches: Vec<_> = history.iter().zip(ends).map(|(&(first, pile), end)| (first..end, pile)).collect();
            if !self.layout.worded {
                self.silhouette(index, &stretches);
            }
            stretches.into_iter().for_each(|(rows, pile)| self.stretch(index, rows, pile));
        }
        record.visit_steps(|step| {
            let changes = Change::all_of(step);
            changes.iter().for_each(|&change| self.change(step, change));
            self.arrows(step, &changes);
        })
    }

    fn radius(&self) -> f64 {
        0.41 * self.layout.unit
    }

    /// The top and bottom of a bar in this row. Low rows touch, so that a pile reads as one shape.
    fn bar_edges(&self, row: usize) -> (f64, f64) {
        let inset = if self.layout.worded { 0.24 * self.layout.row_height } else { 0.0 };
        (self.layout.top(row) + inset, self.layout.top(row + 1) - inset)
    }

    fn centre(&self, index: usize, row: usize, counter: u64) -> (f64, f64) {
        (self.layout.end(index, counter) + self.layout.unit / 2.0, self.layout.middle(row))
    }

    /// A pile's whole life as one shape, for rows too low to be drawn apart.
    fn silhouette(&self, index: usize, stretches: &[(Range<usize>, Pile)]) {
        let layout = self.layout;
        let edge = stretches
            .iter()
            .flat_map(|(rows, pile)| [rows.start, rows.end].map(|row| (layout.end(index, pile.size), layout.top(row))));
        let edge: Vec<_> = edge.collect();
        let back =
            [edge.last(), edge.first()].into_iter().flatten().map(|corner| (layout.lanes[index].origin, corner.1));
        self.canvas.polygon(edge.iter().copied().chain(back), BAR);
    }

    /// The rows in which a pile stays the same.
    fn stretch(&self, index: usize, rows: Range<usize>, pile: Pile) {
        let (canvas, layout, first) = (self.canvas, self.layout, rows.start);
        let (origin, tip) = (layout.lanes[index].origin, layout.end(index, pile.size));
        for row in rows.take(if layout.worded { usize::MAX } else { 1 }) {
            if layout.counters {
                (0..pile.size)
                    .for_each(|counter| canvas.disc(self.centre(index, row, counter), self.radius(), COUNTER));
            } else if layout.worded && pile.size > 0 {
                let (top, bottom) = self.bar_edges(row);
                canvas.rectangle((origin, top), (tip, bottom), BAR);
            }
            let Some(style) = layout.numbers else { continue };
            let style = match (row == first, pile.size) {
                (true, _) if layout.worded && row > 0 => style.bold(),
                (true, _) => style,
                (false, 0) => style.coloured(blend(FAINT_INK, PAPER, 0.55)),
                (false, _) => style.coloured(FAINT_INK),
            };
            let right = origin - if layout.worded { 4.0 } else { 2.5 };
            canvas.text((right, layout.middle(row)), &pile_label(pile), style.flush_right());
        }
    }

    fn change(&self, step: Step<'_>, change: Change) {
        let (canvas, layout) = (self.canvas, self.layout);
        let Change { index, kept, arrived, moved, taken } = change;
        let (seat, colour, (top, bottom)) = (step.seat, PENS[step.seat], self.bar_edges(step.ply));
        if change.is_pass() {
            let (lane, inset) = (layout.lanes[index], if layout.worded { 2.5 } else { 0.0 });
            let corner = (lane.left + 1.0, layout.top(step.ply) + inset);
            let opposite = (layout.end(index, kept) + 3.0, layout.top(step.ply + 1) - inset);
            return symbols::outline(canvas, corner, opposite, colour);
        }
        let (gone, end) = (kept + arrived + moved, kept + arrived + moved + taken);
        if layout.counters {
            return (kept..end).for_each(|counter| {
                let at = self.centre(index, step.ply, counter);
                match counter < gone {
                    true => symbols::moved(canvas, seat, at, self.radius(), if arrived > 0 { COUNTER } else { PAPER }),
                    false => symbols::taken(canvas, seat, at, self.radius()),
                }
            });
        }
        // However few counters changed among many, the mark can be seen.
        let least = layout.row_height.clamp(1.5, 3.5);
        let left = layout.end(index, kept);
        let middle = if gone > kept { layout.end(index, gone).max(left + least) } else { left };
        if gone > kept {
            symbols::outline(canvas, (left, top), (middle, bottom), colour);
        }
        if taken > 0 {
            symbols::taken_bar(canvas, seat, (middle, top), (layout.end(index, end).max(middle + least), bottom));
        }
    }

    /// From the pile that counters left to each pile that they reached, along the row's lower edge.
    fn arrows(&self, step: Step<'_>, changes: &[Change]) {
        let layout = self.layout;
        let Some(source) = changes.iter().find(|change| change.moved > 0) else { return };
        let centre = |change: &Change| {
            (layout.end(change.index, change.kept)
                + layout.end(change.index, change.kept + change.moved + change.arrived))
                / 2.0
        };
        let (colour, size) = (PENS[step.seat], (layout.row_height * 0.6).min(6.0));
        let (from, foot) = (centre(source), layout.top(step.ply + 1) - if layout.worded { 3.0 } else { 0.0 });
        for target in changes.iter().filter(|change| change.arrived > 0) {
            let edge =
                if layout.counters { layout.middle(step.ply) + self.radius() } else { self.bar_edges(step.ply).1 };
            self.canvas.line([(from, edge), (from, foot + size / 10.0)], colour, size / 5.0);
            symbols::arrow(self.canvas, colour, (from, foot), centre(target), size);
        }
    }
}
