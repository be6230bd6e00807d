//! The sets of symbols that 64 successive heaps see when each looks back by the same distances.
//!
//! A symbol is a number below 4,096, kept in two halves: its low four bits, and the rest. A byte shuffle
//! turns the low half into one bit of sixteen, and a comparison tells which sixteen the high half selects, so
//! every instruction serves a whole vector of heaps.

use super::{InstructionSet, Vectors, all_if};

pub(in crate::grundy) const LANES: usize = 64;

/// The symbols that share a high half.
pub(in crate::grundy) const SYMBOL_GROUP: usize = 16;

pub(in crate::grundy) const MOST_SYMBOLS: usize = 256 * SYMBOL_GROUP;

/// A low half that stands for no symbol, whatever its low four bits are.
pub(in crate::grundy) const NO_SYMBOL: u8 = 0x80;

/// Which lanes have seen eight successive symbols: each lane's byte has a bit for each.
pub(in crate::grundy) type Seen = [u8; LANES];

impl Vectors {
    /// Adds what lies at each of the `offsets` to `seen`, which has two rows for each [`SYMBOL_GROUP`] that is wanted.
    pub(in crate::grundy) fn gather(self, halves: [&[u8]; 2], offsets: &[u32], seen: &mut [Seen]) {
        // So many groups fit in the registers.
        for (first, seen) in (0..).step_by(4).zip(seen.chunks_mut(8)) {
            match seen.len() / 2 {
                1 => self.gather_groups::<1>(halves, offsets, first, seen),
                2 => self.gather_groups::<2>(halves, offsets, first, seen),
                3 => self.gather_groups::<3>(halves, offsets, first, seen),
                _ => self.gather_groups::<4>(halves, offsets, first, seen),
            }
        }
    }

    fn gather_groups<const GROUPS: usize>(
        self,
        halves: [&[u8]; 2],
        offsets: &[u32],
        first_group: usize,
        seen: &mut [Seen],
    ) {
        match self.0 {
            InstructionSet::Portable => gather_portably::<GROUPS>(halves, offsets, first_group, seen),
            // SAFETY: a `Vectors` names only features that were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::gather_avx2::<GROUPS>(halves, offsets, first_group, seen) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::gather_avx512::<GROUPS>(halves, offsets, first_group, seen) },
        }
    }

    /// Adds `seen` to the sets of the lanes. `sets[w][lane]` holds the symbols from 64w on.
    pub(in crate::grundy) fn add_to_sets(self, seen: &[Seen], sets: &mut [[u64; LANES]]) {
        self.run(
            #[inline(always)]
            || {
                for (byte, lanes) in seen.iter().enumerate() {
                    let sets = sets[byte / 8].iter_mut();
                    sets.zip(lanes).for_each(|(set, &bits)| *set |= u64::from(bits) << (byte % 8 * 8));
                }
            },
        );
    }
}

/// Without a shuffle, each half is compared with each of its values; compilers vectorise that.
fn gather_portably<const GROUPS: usize>(
    [low, high]: [&[u8]; 2],
    offsets: &[u32],
    first_group: usize,
    all_seen: &mut [Seen],
) {
    const WIDTH: usize = 16;
    for first in (0..LANES).step_by(WIDTH) {
        let mut seen = [[[0u8; WIDTH]; 2]; GROUPS];
        for &offset in offsets {
            let load = |halves: &[u8]| *halves[first + offset as usize..].first_chunk::<WIDTH>().expect("padded");
            let (low, high) = (load(low), load(high));
            let bit = low.map(|low| (0..8).fold(0, |bit, place| bit | 1 << place & all_if(low & !8 == place)));
            for (group, [lower, upper]) in seen.iter_mut().enumerate() {
                for lane in 0..WIDTH {
                    let selected = bit[lane] & all_if(high[lane] == (first_group + group) as u8);
                    lower[lane] |= selected & all_if(low[lane] & 8 == 0);
                    upper[lane] |= selected & !all_if(low[lane] & 8 == 0);
                }
            }
        }
        add_lanes(seen.as_flattened(), first, all_seen);
    }
}

/// Adds what the lanes from `first` on have seen.
#[inline(always)]
fn add_lanes<const WIDTH: usize>(seen: &[[u8; WIDTH]], first: usize, all_seen: &mut [Seen]) {
    for (row, lanes) in all_seen[..seen.len()].iter_mut().zip(seen) {
        row[first..first + WIDTH].iter_mut().zip(lanes).for_each(|(bits, more)| *bits |= more);
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{LANES, Seen, add_lanes};
    use crate::grundy::vector::{ONE_BIT, load, load_wide};

    const WIDTH: usize = size_of::<__m256i>();

    #[target_feature(enable = "avx2")]
    pub(super) fn gather_avx2<const GROUPS: usize>(
        [low, high]: [&[u8]; 2],
        offsets: &[u32],
        first_group: usize,
        all_seen: &mut [Seen],
    ) {
        // Shuffle tables: one bit for a low half of 0 to 7, and of 8 to 15.
        let bits = [_mm256_set_epi64x(0, ONE_BIT, 0, ONE_BIT), _mm256_set_epi64x(ONE_BIT, 0, ONE_BIT, 0)];
        for first in (0..LANES).step_by(WIDTH) {
            let (low, high) = (&low[first..], &high[first..low.len()]);
            let mut seen = [[_mm256_setzero_si256(); 2]; GROUPS];
            for &offset in offsets {
                let half = |halves: &[u8]| load(&halves[offset as usize..offset as usize + WIDTH]);
                let (low, high) = (half(low), half(high));
                let (lower, upper) = (_mm256_shuffle_epi8(bits[0], low), _mm256_shuffle_epi8(bits[1], low));
                for (group, seen) in seen.iter_mut().enumerate() {
                    let selected = _mm256_cmpeq_epi8(high, _mm256_set1_epi8((first_group + group) as i8));
                    seen[0] = _mm256_or_si256(seen[0], _mm256_and_si256(lower, selected));
                    seen[1] = _mm256_or_si256(seen[1], _mm256_and_si256(upper, selected));
                }
            }
            // SAFETY: the sizes are equal, and every bit pattern is a byte.
            let seen = seen.map(|rows| unsafe { transmute::<[__m256i; 2], [[u8; WIDTH]; 2]>(rows) });
            add_lanes(seen.as_flattened(), first, all_seen);
        }
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn gather_avx512<const GROUPS: usize>(
        [low, high]: [&[u8]; 2],
        offsets: &[u32],
        first_group: usize,
        all_seen: &mut [Seen],
    ) {
        /// The truth table of a OR (b AND c).
        const OR_BOTH: i32 = 0xf8;
        let bits = [_mm512_set4_epi64(0, ONE_BIT, 0, ONE_BIT), _mm512_set4_epi64(ONE_BIT, 0, ONE_BIT, 0)];
        let (high, mut seen) = (&high[..low.len()], [[_mm512_setzero_si512(); 2]; GROUPS]);
        for &offset in offsets {
            let half = |halves: &[u8]| load_wide(&halves[offset as usize..offset as usize + LANES]);
            let (low, high) = (half(low), half(high));
            let (lower, upper) = (_mm512_shuffle_epi8(bits[0], low), _mm512_shuffle_epi8(bits[1], low));
            for (group, seen) in seen.iter_mut().enumerate() {
                let selected = _mm512_cmpeq_epi8_mask(high, _mm512_set1_epi8((first_group + group) as i8));
                let selected = _mm512_movm_epi8(selected);
                seen[0] = _mm512_ternarylogic_epi64::<OR_BOTH>(seen[0], lower, selected);
                seen[1] = _mm512_ternarylogic_epi64::<OR_BOTH>(seen[1], upper, selected);
            }
        }
        // SAFETY: the sizes are equal, and every bit pattern is a byte.
        let seen = seen.map(|rows| unsafe { transmute::<[__m512i; 2], [Seen; 2]>(rows) });
        add_lanes(seen.as_flattened(), 0, all_seen);
    }
}
