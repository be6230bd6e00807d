//! A stretch of the table as symbols, from which [`LANES`] heaps at a time read their splits with a rare heap.

use super::sparse_space::{MOST_WORDS, SYMBOL_VALUES};
use crate::grundy::Cell;
use crate::grundy::vector::{LANES, NO_SYMBOL, Probe, SYMBOL_GROUP, SYMBOL_PAGE, Vectors};

const MOST_PAGES: usize = 64 * MOST_WORDS / SYMBOL_PAGE;

/// The rows have room for at least so many new heaps before they must slide.
const LEAST_ROOM: usize = 1 << 14;

/// The symbols that [`LANES`] successive heaps see, by word and then by heap.
pub(super) type Gathered = [[u64; LANES]; MOST_WORDS];

/// The common values' symbols, by the heap's parity and the value.
pub(super) type Symbols = [[Option<u8>; SYMBOL_VALUES]; 2];

pub(super) struct RareSplits {
    /// By the row of the rare heap's symbol.
    probes: Vec<Vec<Probe>>,
    symbols: Box<Symbols>,
    /// The symbols of the pages below this are gathered.
    wanted_pages: usize,
    /// For each page that a heap has reached, two rows in which heap `first` is at index `reach`.
    pages: Vec<[Vec<u8>; 2]>,
    first: usize,
    reach: usize,
    next_to_absorb: usize,
    vectors: Vectors,
}

impl RareSplits {
    /// Serves the heaps from `first` on, each of which looks back by every distance and XORs what it sees with that
    /// distance's symbol. It gathers the symbols below `symbol_bound`, which is whole pages.
    pub(super) fn new(
        mut looks: Vec<(usize, u8)>,
        (symbols, symbol_bound): (&Symbols, usize),
        first: usize,
        vectors: Vectors,
    ) -> Self {
        let reach = looks.iter().map(|look| look.0).max().unwrap_or(0);
        let mut probes = Vec::new();
        looks.sort_by_key(|look| look.1);
        for alike in looks.chunk_by(|a, b| a.1 == b.1) {
            let (symbol, offsets) = (usize::from(alike[0].1), alike.iter().map(|look| (reach - look.0) as u32));
            probes.resize(symbol / SYMBOL_GROUP + 1, Vec::new());
            probes[symbol / SYMBOL_GROUP]
                .push(Probe { flip: (symbol % SYMBOL_GROUP) as u8, offsets: offsets.collect() });
        }
        Self {
            probes,
            symbols: Box::new(*symbols),
            wanted_pages: symbol_bound / SYMBOL_PAGE,
            pages: Vec::new(),
            first,
            reach,
            // Heap 0 is never a part.
            next_to_absorb: first.saturating_sub(reach).max(1),
            vectors,
        }
    }

    /// Takes in the heaps that `cells` has gained. Of those after them, it can then gather for any whose looks they hold.
    #[inline]
    pub(super) fn absorb<C: Cell>(&mut self, cells: &[C]) {
        if self.probes.is_empty() {
            return;
        }
        let (reach, len) = (self.reach, self.reach + LEAST_ROOM.max(self.reach / 4));
        if cells.len() + reach > self.first + len {
            self.slide(cells.len() - self.first);
        }
        for (heap, cell) in cells.iter().enumerate().skip(self.next_to_absorb) {
            let Some(symbol) = self.symbols[heap % 2][cell.index() % SYMBOL_VALUES].map(usize::from) else { continue };
            if symbol / SYMBOL_PAGE >= self.pages.len() {
                self.pages.resize(symbol / SYMBOL_PAGE + 1, [(); 2].map(|()| vec![NO_SYMBOL; len]));
            }
            let row = &mut self.pages[symbol / SYMBOL_PAGE][symbol / SYMBOL_GROUP % 2];
            row[heap + reach - self.first] = (symbol % SYMBOL_GROUP) as u8;
        }
        self.next_to_absorb = cells.len();
    }

    #[cold]
    fn slide(&mut self, heaps: usize) {
        for row in self.pages.as_flattened_mut() {
            let len = row.len();
            row.drain(..heaps.min(len));
            row.resize(len, NO_SYMBOL);
        }
        self.first += heaps;
    }

    /// Adds the symbols that the heaps from `heap` on see.
    pub(super) fn gather(&self, heap: usize, sets: &mut Gathered) {
        if self.probes.is_empty() {
            return;
        }
        let mut seen = [[[0; LANES]; 4]; MOST_PAGES];
        let seen = &mut seen[..self.wanted_pages];
        for (page, rows) in self.pages.iter().enumerate() {
            for (flip, probes) in self.probes.iter().enumerate().filter(|(_, probes)| !probes.is_empty()) {
                if let Some(seen) = seen.get_mut(page ^ (flip / 2)) {
                    let rows = [0, 1].map(|row| &rows[row ^ (flip % 2)][heap - self.first..]);
                    self.vectors.gather_page(rows, probes, seen);
                }
            }
        }
        self.vectors.add_to_sets(seen.as_flattened(), sets);
    }

    /// Sets in which the symbols that will not be gathered count as seen, so that none is taken for absent.
    pub(super) fn before_gathering(&self) -> Gathered {
        let symbols = self.wanted_pages * SYMBOL_PAGE;
        std::array::from_fn(|word| [u64::MAX.unbounded_shl(symbols.saturating_sub(64 * word) as u32); LANES])
    }
}
