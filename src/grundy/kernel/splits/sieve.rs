//! Evidence, for a whole block of heaps at once, that a value occurs among their options.
//!
//! Each value has a plane: one bit for each heap that has it. If heap a is worth w XOR u, then the
//! plane of u, shifted by a and by the amount taken, marks the heaps that can split off a and leave
//! a total worth w. A frequent u marks many heaps with few instructions, so those come first, until
//! another shift would cost more than the scans that it saves. The sieve may miss an option, but it
//! never claims one that does not exist.

use std::cmp::Ordering;
use std::ops::Range;

use super::Moves;
use super::parts::{BUNDLE_SIZE, Parts};
use crate::grundy::Cell;
use crate::grundy::vector::{Bundle, ROW_WORDS, Row, Vectors};

pub(super) const BLOCK: usize = 64 * ROW_WORDS;

/// The planes take no more than this many bits.
const MOST_BITS: usize = 1 << 31;

/// Rough costs, in processor cycles.
const SHIFT_COST: f32 = 8.0;
const SCAN_START_COST: f32 = 40.0;

/// A heap that stays unmarked has about this many times fewer such splits than the average heap.
const SCARCITY: f32 = 6.0;

/// For 64 successive values, which of them each heap of a block is known to have as an option.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Sifted {
    rows: [Row; 64],
    /// For each heap, how many are known before the first that is not. That is all that most heaps read.
    known_first: [u8; BLOCK],
}

impl Sifted {
    pub(super) const NOTHING: Self = Self { rows: [[0; ROW_WORDS]; 64], known_first: [0; BLOCK] };

    /// A bit for each value that a heap is known to have. Only the first `wanted` are to be trusted.
    #[inline(always)]
    pub(super) fn of_heap(&self, place_in_block: usize, wanted: usize) -> u64 {
        match usize::from(self.known_first[place_in_block % BLOCK]) >= wanted.min(64) {
            true => u64::MAX,
            false => self.rows[place_in_block % 64][place_in_block / 64 % ROW_WORDS],
        }
    }
}

/// How often each value occurs in some heaps.
pub(super) fn shares<C: Cell>(cells: &[C], value_bound: usize) -> Vec<f32> {
    let mut counts = vec![0u32; value_bound];
    cells.iter().for_each(|cell| counts[cell.index()] += 1);
    counts.iter().map(|&count| count as f32 / cells.len() as f32).collect()
}

/// The values that occur, the most frequent first, with their shares.
pub(super) fn by_share(shares: &[f32]) -> Vec<(usize, f32)> {
    let mut frequent: Vec<_> = shares.iter().copied().enumerate().filter(|&(_, share)| share > 0.0).collect();
    frequent.sort_by(|a, b| b.1.total_cmp(&a.1));
    frequent
}

struct Target {
    /// The heaps of a block for which another method decides this value.
    decided: u64,
    /// The share of heaps whose value is higher, and which must therefore find this one.
    needed_by: f32,
    /// How many of a heap's splits are expected to be worth it.
    splits: f32,
}

#[derive(Default)]
pub(super) struct Sieve {
    /// The values that have a plane, the most frequent first, with their shares of recent heaps.
    frequent: Vec<(usize, f32)>,
    /// Each value's place in `frequent`, or the length of that.
    rank: Vec<usize>,
    /// A plane for each rank, in which heap `first` is bit `lead`.
    planes: Vec<u8>,
    plane_bytes: usize,
    first: usize,
    lead: usize,
    /// By value, the heaps up to `reach` that have it.
    small_parts: Vec<Parts>,
    reach: usize,
    next_to_absorb: usize,
    targets: Vec<Target>,
    full_scan_cost: f32,
}

impl Sieve {
    /// Prepares for `heaps`, the first of which follows `cells`. It splits off heaps up to `reach`,
    /// weighs that against scans at `split_cost` a split, and leaves alone the lanes for which a value is `decided`.
    pub(super) fn plan<C: Cell>(
        &mut self,
        cells: &[C],
        moves: &Moves,
        heaps: Range<usize>,
        (reach, split_cost): (usize, f32),
        recent_shares: &[f32],
        decided: impl Fn(usize) -> u64,
    ) {
        let bound = recent_shares.len();
        self.frequent = by_share(recent_shares);
        let largest = self.frequent.iter().map(|&(value, _)| value).max().unwrap_or(0);
        self.rank = vec![self.frequent.len(); bound];
        self.frequent.iter().enumerate().for_each(|(rank, &(value, _))| self.rank[value] = rank);

        self.reach = reach.min(heaps.end).min(MOST_BITS / self.frequent.len());
        (self.first, self.lead) = (heaps.start, self.reach + moves.largest_splitting_amount());
        // An odd number of cache lines keeps the planes from competing for the same cache sets.
        self.plane_bytes = 64 * ((self.lead + heaps.len() + 2 * BLOCK).div_ceil(512) | 1);
        self.planes.clear();
        self.planes.resize(self.plane_bytes * self.frequent.len(), 0);
        self.next_to_absorb = self.first.saturating_sub(self.lead).max(1);

        self.small_parts.resize(bound, Parts::default());
        self.small_parts.iter_mut().for_each(Parts::clear);
        let small = &cells[..cells.len().min(self.reach + 1)];
        // The smallest parts go last: their partners lie in the block, and are not known in time.
        let listed = small.iter().enumerate();
        for (heap, cell) in listed.clone().skip(2 * BLOCK).chain(listed.take(2 * BLOCK).skip(1).rev()) {
            self.small_parts[cell.index()].push(heap);
        }

        let splits = (cells.len() / 2 * moves.splitting.len()) as f32;
        self.full_scan_cost = splits * split_cost;
        let (small_shares, mut needed_by) = (shares(small, bound), 1.0);
        let target = |value: usize| {
            needed_by -= recent_shares[value];
            let chance: f32 = self.frequent.iter().map(|&(other, share)| share * small_shares[value ^ other]).sum();
            Target { decided: decided(value), needed_by, splits: chance * splits }
        };
        self.targets = (0..(largest + 1).next_multiple_of(64)).map(target).collect();
    }

    /// How many [`Sifted`] a block has.
    pub(super) fn groups(&self) -> usize {
        self.targets.len() / 64
    }

    /// The heaps that `cells` has gained since the last [`absorb`](Self::absorb).
    pub(super) fn gained<'a, C>(&self, cells: &'a [C]) -> &'a [C] {
        &cells[self.next_to_absorb..]
    }

    pub(super) fn absorb<C: Cell>(&mut self, gained: &[C]) {
        for (heap, cell) in (self.next_to_absorb..).zip(gained) {
            let bit = heap + self.lead - self.first;
            if let Some(byte) = self.planes.get_mut(self.rank[cell.index()] * self.plane_bytes + bit / 8) {
                *byte |= 1 << (bit % 8);
            }
            if (self.first..=self.reach).contains(&heap) {
                self.small_parts[cell.index()].push(heap);
            }
        }
        self.next_to_absorb += gained.len();
    }

    /// Sifts the values from 64 × `group` on, for the block that begins at `heap`.
    pub(super) fn sift(&self, heap: usize, group: usize, moves: &Moves, sifted: &mut Sifted, vectors: Vectors) {
        let targets = &self.targets[64 * group..][..64];
        let mut progress = Vec::with_capacity(64);
        for (index, (target, row)) in targets.iter().zip(&mut sifted.rows).enumerate() {
            *row = [target.decided; ROW_WORDS];
            let unmarked = (ROW_WORDS as u32 * target.decided.count_zeros()) as f32;
            progress.push(Progress { index, unmarked, unseen_splits: target.splits, marked: 0.0, expected: 0.0 });
        }
        // Heaps of one value may all mark the same heaps, as they do in a period, so each plane gets
        // a short turn before any gets a long one. Within a turn the plane stays in the cache.
        for turn in [0.0..2.0, 2.0..16.0] {
            let mut open: Vec<_> = progress.iter_mut().collect();
            for (rank, &(other, share)) in self.frequent.iter().enumerate() {
                let plane = &self.planes[rank * self.plane_bytes..][..self.plane_bytes];
                let [skipped, taken] =
                    [turn.start, turn.end].map(|marks| ((marks / share) as usize).div_ceil(BUNDLE_SIZE));
                open.retain_mut(|progress| {
                    let value = 64 * group + progress.index;
                    let scan_cost =
                        SCAN_START_COST + self.full_scan_cost / (progress.unseen_splits / SCARCITY).max(1.0);
                    if progress.marks_per_shift(share) * targets[progress.index].needed_by * scan_cost < SHIFT_COST {
                        return false;
                    }
                    let parts = self.parts_worth(value ^ other, rank, heap, moves);
                    let parts = &parts[parts.len().min(skipped)..parts.len().min(taken)];
                    if !parts.is_empty() {
                        let (row, origin) = (&mut sifted.rows[progress.index], heap + self.lead - self.first);
                        let unmarked = vectors.mark_shifted(row, plane, origin, parts, &moves.splitting);
                        progress.record(
                            unmarked as f32,
                            (parts.as_flattened().len() * moves.splitting.len()) as f32 * share,
                        );
                    }
                    true
                });
                if open.is_empty() {
                    break;
                }
            }
        }
        vectors.run(
            #[inline(always)]
            || {
                transpose(&mut sifted.rows);
                for (place, known) in sifted.known_first.iter_mut().enumerate() {
                    *known = sifted.rows[place % 64][place / 64].trailing_ones() as u8;
                }
            },
        );
    }

    /// The small parts worth `value` that go with the plane of `rank`, in a block from `heap` on.
    fn parts_worth(&self, value: usize, rank: usize, heap: usize, moves: &Moves) -> &[Bundle] {
        let parts = self.small_parts[value].bundles();
        match self.rank[value].cmp(&rank) {
            // The same splits are found sooner the other way round.
            Ordering::Less if self.reach >= heap => &[],
            // Here a part might be paired with itself.
            Ordering::Equal if moves.parts_differ && 2 * self.reach >= heap => &[],
            _ => parts,
        }
    }
}

/// How far the sifting of one value has come.
struct Progress {
    index: usize,
    unmarked: f32,
    unseen_splits: f32,
    /// How many heaps were marked lately, and how many would have been if marks fell at random.
    marked: f32,
    expected: f32,
}

impl Progress {
    /// Marks do not fall at random: the heaps that are left tend to be those that lack the value.
    fn marks_per_shift(&self, share: f32) -> f32 {
        self.unmarked * share * ((self.marked + 1.0) / (self.expected + 1.0)).min(1.0)
    }

    /// Notes a step that gave the average heap this many `marks`.
    fn record(&mut self, unmarked: f32, marks: f32) {
        let memory = 1.0 / (1.0 + marks / 2.0);
        self.marked = memory * (self.marked + self.unmarked - unmarked);
        self.expected = memory * (self.expected + self.unmarked * marks / (1.0 + marks));
        self.unmarked = unmarked;
        self.unseen_splits -= marks;
    }
}

/// Transposes each of the 64 × 64 bit matrices that lie side by side in `rows`.
#[inline(always)]
fn transpose(rows: &mut [Row; 64]) {
    let mut low = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for pair in rows.chunks_exact_mut(2 * half) {
            let (upper, lower) = pair.split_at_mut(half);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut()) {
                let swapped = (*upper >> half ^ *lower) & low;
                *upper ^= swapped << half;
                *lower ^= swapped;
            }
        }
        low ^= low << (half / 2);
    }
}
