//! What a window leaves behind: evenly spaced marks, from which any checked value is drafted again.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::scheme::Scheme;
use super::witnesses::BLOCK;
use crate::grundy::vector::{GROUP, Vectors};

/// Heaps are drafted so many at a time, and marks are a power of 2 times as far apart.
pub(super) const PAGE: usize = 4 * BLOCK;

/// The drafter loads so many earlier symbols, even if it needs fewer.
const PADDING: usize = 2 * GROUP;

/// When the marks pass either limit, every other one is dropped.
const MOST_MARKS: usize = 1 << 13;
const MOST_BYTES: usize = 1 << 24;

/// The start of a stretch of heaps.
#[derive(Clone)]
pub(super) struct Mark {
    /// The symbols of the [memory](Scheme::memory) before it.
    pub(super) before: Box<[u8]>,
    /// The largest value in the stretch.
    pub(super) largest: u8,
}

pub(super) struct Trail {
    pub(super) scheme: Scheme,
    pub(super) vectors: Vectors,
    /// The heaps that have been checked. The first has a mark.
    pub(super) heaps: Range<u64>,
    pub(super) spacing: u64,
    pub(super) marks: Vec<Mark>,
    /// The page that was drafted last: its first heap, and its symbols after [`PADDING`] and a memory.
    page: Mutex<(Option<u64>, Vec<u8>)>,
}

impl Trail {
    /// A trail that is to begin at `first`.
    pub(super) fn new(scheme: Scheme, first: u64, vectors: Vectors) -> Self {
        let (heaps, spacing) = (first..first, PAGE as u64);
        Self { scheme, vectors, heaps, spacing, marks: Vec::new(), page: Mutex::default() }
    }

    /// Drafts `symbols[known..]`, which is whole groups.
    pub(super) fn draft(&self, symbols: &mut [u8], known: usize) {
        self.vectors.draft(&self.scheme.common_options, self.scheme.bound, symbols, known);
    }

    /// The heap after the page that holds `heap`.
    pub(super) fn page_end(&self, heap: u64) -> u64 {
        heap + PAGE as u64 - (heap - self.heaps.start) % PAGE as u64
    }

    pub(super) fn marked_heap(&self, mark: usize) -> u64 {
        self.heaps.start + mark as u64 * self.spacing
    }

    /// Adds `count` checked heaps, all in one page, which follow the symbols `earlier`.
    pub(super) fn record(&mut self, earlier: &[u8], count: usize, largest: u8) {
        let memory = self.scheme.memory();
        if self.heaps.end == self.marked_heap(self.marks.len()) {
            self.marks.push(Mark { before: earlier[earlier.len() - memory..].into(), largest });
        }
        self.marks.last_mut().into_iter().for_each(|mark| mark.largest = mark.largest.max(largest));
        self.heaps.end += count as u64;
        if self.marks.len() > MOST_MARKS.min(MOST_BYTES / memory) {
            self.thin();
        }
    }

    pub(super) fn thin(&mut self) {
        let merged =
            |pair: &[Mark]| Mark { largest: pair[0].largest.max(pair[pair.len() - 1].largest), ..pair[0].clone() };
        (self.marks, self.spacing) = (self.marks.chunks(2).map(merged).collect(), 2 * self.spacing);
    }

    /// Forgets the heaps from `end` on, which is past the first.
    pub(super) fn cut(&mut self, end: u64) {
        let last = ((end - 1 - self.heaps.start) / self.spacing) as usize;
        self.marks[last].largest = self.scan_for_largest(self.marked_heap(last)..end).0;
        self.marks.truncate(last + 1);
        self.heaps.end = end;
    }

    /// Shows the symbols of `heaps`, a page at a time: the first heap, and the symbols from a memory before it.
    pub(super) fn replay(&self, heaps: Range<u64>, mut visit: impl FnMut(u64, &[u8])) {
        let (memory, mut guard) = (self.scheme.memory(), self.page.lock().unwrap_or_else(PoisonError::into_inner));
        let ((drafted, symbols), known) = (&mut *guard, PADDING + memory);
        symbols.resize(known + PAGE, 0);
        let mut heap = heaps.start;
        while heap < heaps.end {
            let (end, mark) = (self.page_end(heap), ((heap - self.heaps.start) / self.spacing) as usize);
            let first = end - PAGE as u64;
            while *drafted != Some(first) {
                *drafted = match drafted.filter(|drafted| (self.marked_heap(mark)..first).contains(drafted)) {
                    Some(earlier) => {
                        symbols.copy_within(PAGE.., 0);
                        Some(earlier + PAGE as u64)
                    }
                    None => {
                        symbols[PADDING..known].copy_from_slice(&self.marks[mark].before);
                        Some(self.marked_heap(mark))
                    }
                };
                self.draft(symbols, known);
            }
            visit(heap, &symbols[PADDING + (heap - first) as usize..known + (end.min(heaps.end) - first) as usize]);
            heap = end;
        }
    }

    /// Shows each of `heaps` with its value.
    pub(super) fn visit(&self, heaps: Range<u64>, mut visit: impl FnMut(u64, u8)) {
        self.replay(heaps, |first, symbols| {
            for (heap, &symbol) in (first..).zip(&symbols[self.scheme.memory()..]) {
                visit(heap, self.scheme.value(heap, symbol));
            }
        });
    }

    /// The largest value among `heaps`, and the first heap that has it.
    pub(super) fn largest(&self, heaps: Range<u64>) -> Option<(u8, u64)> {
        let stretch = |mark: usize| self.marked_heap(mark).max(heaps.start)..self.marked_heap(mark + 1).min(heaps.end);
        let mut promising: Vec<usize> = (0..self.marks.len()).filter(|&mark| !stretch(mark).is_empty()).collect();
        promising.sort_by_key(|&mark| u8::MAX - self.marks[mark].largest);
        // Only the two stretches at the ends can fall short of their marks, so at most three are drafted.
        let rank = |(value, heap): (u8, u64)| (value, u64::MAX - heap);
        promising.into_iter().fold(None, |best, mark| match best {
            Some(found) if rank(found) >= rank((self.marks[mark].largest, stretch(mark).start)) => best,
            _ => best.into_iter().chain([self.scan_for_largest(stretch(mark))]).max_by_key(|&found| rank(found)),
        })
    }

    fn scan_for_largest(&self, heaps: Range<u64>) -> (u8, u64) {
        let mut best = (0, heaps.start);
        self.visit(heaps, |heap, value| best = if value > best.0 { (value, heap) } else { best });
        best
    }
}
