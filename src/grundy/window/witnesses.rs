//! Checks drafted values: a heap must have an option, its *witness*, for each rare value below its own.
//!
//! A block of heaps is cut into eight strips, one for each bit of a byte. The *plane* of a symbol has
//! the bits of the heaps with that symbol, so ORing a plane from some bytes back shows which heaps have
//! one particular witness, 256 to a vector. Each rare value has a list of such looks, picked greedily
//! on a sample. The few heaps that a list misses are scanned, as far back as the window's depth.

use rayon::prelude::*;

use super::scheme::Scheme;
use crate::grundy::vector::{Look, Vectors};

const STRIP: usize = 1 << 13;
pub(super) const BLOCK: usize = 8 * STRIP;

/// How far a list may look back.
pub(super) const MARGIN: usize = 1 << 10;
const PLANE: usize = MARGIN + STRIP;

/// So many bytes of a plane stay in registers.
const TILE: usize = 256;
const SCAN_STRIDE: usize = 128;

/// A look is picked by its worth to so many heaps of the sample, and costs as much as scanning `FEWEST_HELPED`.
const JURY: usize = 255;
const FEWEST_HELPED: usize = 3;

/// In place of a rare heap's symbol: no XOR with it is a symbol.
const NO_PART: u8 = 0x80;

struct Target {
    /// Heaps with a symbol below this do not need it.
    least_needing: usize,
    /// Where in the planes each look begins, for the first tile.
    starts: Vec<usize>,
}

pub(super) struct Witnesses {
    /// The symbols of the heaps from the depth down to 1.
    parts: Vec<u8>,
    /// One for each symbol below the bound.
    targets: Vec<Target>,
    vectors: Vectors,
}

impl Witnesses {
    /// `opening` has the values of the heaps from 0 to the depth. `sample` has the symbols of some common heaps in a row.
    pub(super) fn new(scheme: &Scheme, opening: &[u8], sample: &[u8], vectors: Vectors) -> Self {
        let bound = scheme.bound;
        let part = |heap: usize| if scheme.is_common(heap as u64, opening[heap]) { 0 } else { NO_PART };
        let parts: Vec<u8> = (1..opening.len()).rev().map(|heap| part(heap) | scheme.symbol(opening[heap])).collect();
        // For each amount that splits, what lies beside each of the last `MARGIN` heaps.
        let beside: Vec<[u8; MARGIN]> = (scheme.splitting.iter())
            .map(|amount| std::array::from_fn(|at| *parts.get(parts.len() - MARGIN + amount + at).unwrap_or(&NO_PART)))
            .collect();
        let target = |target: u8| {
            let is_needed = |symbol: &u8| (0..2).any(|heap| scheme.needs(heap, *symbol, target));
            let least_needing = (0..bound as u8).find(is_needed).map_or(bound, usize::from);
            let needy = (MARGIN..sample.len()).filter(|&heap| usize::from(sample[heap]) >= least_needing).collect();
            let looks = vectors.run(
                #[inline(always)]
                || pick_looks(target, needy, sample, &beside, &scheme.rare_shrinks),
            );
            let start = |look: Look| usize::from(look.symbol ^ target) * PLANE + MARGIN - look.distance;
            Target { least_needing, starts: looks.into_iter().map(start).collect() }
        };
        Self { targets: (0..bound as u8).map(target).collect(), parts, vectors }
    }

    /// In place of those that are yet to be chosen.
    pub(super) fn none(vectors: Vectors) -> Self {
        Self { parts: Vec::new(), targets: Vec::new(), vectors }
    }

    pub(super) fn depth(&self) -> usize {
        self.parts.len()
    }

    /// Checks `count` heaps, of which `first` stands at `symbols[known]`, and gives their largest value.
    /// None if a witness is missing, or a symbol is too large. `symbols` goes on to the end of a block.
    pub(super) fn check(
        &self,
        scheme: &Scheme,
        (symbols, known): (&[u8], usize),
        first: u64,
        count: usize,
    ) -> Option<u8> {
        let blocks = (0..count.div_ceil(BLOCK)).into_par_iter().map(|block| block * BLOCK);
        let check = |planes: &mut Vec<u8>, skipped: usize| {
            let symbols = &symbols[..known + skipped + BLOCK];
            let block = Block { scheme, symbols, first: first + skipped as u64, count: BLOCK.min(count - skipped) };
            self.vectors.run(
                #[inline(always)]
                || {
                    let largest = block.largest_value()?;
                    block.fill(planes);
                    self.covers(&block, planes).then_some(largest)
                },
            )
        };
        let checked: Vec<_> = blocks.map_init(|| vec![0; scheme.bound * PLANE], check).collect();
        checked.into_iter().try_fold(0, |largest, block| Some(largest.max(block?)))
    }

    #[inline(always)]
    fn covers(&self, block: &Block<'_>, planes: &[u8]) -> bool {
        for tile in (0..STRIP).step_by(TILE) {
            let add = |bits: &mut [u8; TILE], start: usize| {
                bits.iter_mut().zip(&planes[start + tile..][..TILE]).for_each(|(bits, more)| *bits |= more);
            };
            let (mut exempt, mut exempted) = ([0; TILE], 0);
            for (symbol, target) in self.targets.iter().enumerate() {
                (exempted..target.least_needing).for_each(|lower| add(&mut exempt, lower * PLANE + MARGIN));
                exempted = target.least_needing;
                if is_full(&exempt) {
                    break;
                }
                let mut settled = exempt;
                target.starts.iter().for_each(|&start| add(&mut settled, start));
                if is_full(&settled) {
                    continue;
                }
                for (word, bits) in settled.as_chunks().0.iter().enumerate() {
                    let mut open = !u64::from_le_bytes(*bits);
                    while open != 0 {
                        let bit = open.trailing_zeros() as usize;
                        if !self.is_content(block, bit % 8 * STRIP + tile + 8 * word + bit / 8, symbol as u8) {
                            return false;
                        }
                        open &= open - 1;
                    }
                }
            }
        }
        true
    }

    /// Whether the heap at `index` in the block has a witness for `target`, or needs none.
    #[inline(always)]
    fn is_content(&self, block: &Block<'_>, index: usize, target: u8) -> bool {
        let (earlier, own) = block.symbols.split_at(block.symbols.len() - BLOCK + index);
        if index >= block.count || !block.scheme.needs(block.first + index as u64, own[0], target) {
            return true;
        }
        for amount in &block.scheme.splitting {
            let others = earlier[..earlier.len() - amount].as_rchunks::<SCAN_STRIDE>().1;
            for (parts, others) in self.parts.as_rchunks::<SCAN_STRIDE>().1.iter().rev().zip(others.iter().rev()) {
                if parts.iter().zip(others).fold(false, |hit, (part, other)| hit | (part ^ other == target)) {
                    return true;
                }
            }
        }
        block.scheme.rare_shrinks.iter().any(|look| earlier[earlier.len() - look.distance] == target)
    }
}

#[inline(always)]
fn is_full(bits: &[u8; TILE]) -> bool {
    bits.iter().fold(u8::MAX, |all, bits| all & bits) == u8::MAX
}

/// Again and again takes the look that gives `target` to the most of the heaps that are still `needy`.
#[inline(always)]
fn pick_looks(
    target: u8,
    mut needy: Vec<usize>,
    sample: &[u8],
    beside: &[[u8; MARGIN]],
    shrinks: &[Look],
) -> Vec<Look> {
    let mut picked = Vec::new();
    loop {
        let jury: Vec<usize> = needy.iter().copied().step_by(needy.len() / JURY + 1).collect();
        let helps = |look: Look, heap: usize| sample[heap - look.distance] ^ look.symbol == target;
        let votes = |look: Look| jury.iter().filter(|&&heap| helps(look, heap)).count();
        let mut best = shrinks.iter().map(|&look| (votes(look), look)).max();
        for parts in beside {
            let mut votes = [0u8; MARGIN];
            for &heap in &jury {
                let others = &sample[heap - MARGIN..][..MARGIN];
                (0..MARGIN).for_each(|at| votes[at] += u8::from(parts[at] ^ others[at] == target));
            }
            let at = (0..MARGIN).max_by_key(|&at| votes[at]).unwrap_or_default();
            best = best.max(Some((votes[at].into(), Look { distance: MARGIN - at, symbol: parts[at] })));
        }
        let Some((_, look)) = best.filter(|&(votes, _)| votes >= FEWEST_HELPED) else { return picked };
        needy.retain(|&heap| !helps(look, heap));
        picked.push(look);
    }
}

/// The last [`BLOCK`] of `symbols`, which begins with the heap `first`. Only `count` of them matter.
struct Block<'a> {
    scheme: &'a Scheme,
    symbols: &'a [u8],
    first: u64,
    count: usize,
}

impl Block<'_> {
    /// None if a symbol is not below the bound.
    #[inline(always)]
    fn largest_value(&self) -> Option<u8> {
        const LANES: usize = 64;
        let (rows, rest) = self.symbols[self.symbols.len() - BLOCK..][..self.count].as_chunks::<LANES>();
        let mut largest = [0; LANES];
        largest[..rest.len()].copy_from_slice(rest);
        for row in rows {
            largest = std::array::from_fn(|lane| largest[lane].max(row[lane]));
        }
        // A lane's heaps have one parity, so among them a larger symbol is a larger value.
        let mut lanes = (self.first..).zip(largest).take(self.count);
        lanes.try_fold(0, |most, (heap, symbol)| {
            (usize::from(symbol) < self.scheme.bound).then(|| self.scheme.value(heap, symbol).max(most))
        })
    }

    /// Begins with one plane of all heaps, and lets each bit of the symbols in turn split every plane in two.
    #[inline(always)]
    fn fill(&self, planes: &mut [u8]) {
        const WIDTH: usize = 64;
        const EACH_BYTE: u64 = u64::MAX / 255;
        let symbols = &self.symbols[self.symbols.len() - BLOCK - MARGIN..];
        let (symbols, planes) = (symbols.as_chunks::<WIDTH>().0, planes.as_chunks_mut::<WIDTH>().0);
        for column in 0..PLANE / WIDTH {
            let at = |symbol: usize| symbol * (PLANE / WIDTH) + column;
            planes[at(0)] = [u8::MAX; WIDTH];
            for place in 0..self.scheme.bound.ilog2() {
                let (bit, mut words) = (1u8 << place, [0; WIDTH / 8]);
                for strip in 0..8 {
                    for (word, symbols) in words.iter_mut().zip(symbols[strip * STRIP / WIDTH + column].as_chunks().0) {
                        *word |= (u64::from_le_bytes(*symbols) >> place & EACH_BYTE) << strip;
                    }
                }
                let bytes = words.map(u64::to_le_bytes);
                let has_bit = bytes.as_flattened();
                for symbol in 0..usize::from(bit) {
                    let both = planes[at(symbol)];
                    planes[at(symbol)] = std::array::from_fn(|lane| both[lane] & !has_bit[lane]);
                    planes[at(symbol + usize::from(bit))] = std::array::from_fn(|lane| both[lane] & has_bit[lane]);
                }
            }
        }
    }
}
