//! The union of many stretches of one bit string, each beginning at any bit.
//!
//! A load can begin at any byte. Stretches that begin at the same bit of their bytes are therefore
//! united as they lie, and shifted once.

use super::{InstructionSet, Vectors};

pub(in crate::grundy) const ROW_WORDS: usize = 16;
pub(in crate::grundy) type Row = [u64; ROW_WORDS];

/// Distances that are equal modulo 8.
pub(in crate::grundy) type Bundle = [u32; 8];

impl Vectors {
    /// ORs into `row` the bits of `plane` from `origin` − amount − part on, for each amount and part.
    /// Returns how many bits of `row` are still 0.
    #[inline]
    pub(in crate::grundy) fn mark_shifted(
        self,
        row: &mut Row,
        plane: &[u8],
        origin: usize,
        parts: &[Bundle],
        amounts: &[usize],
    ) -> u32 {
        match self.0 {
            InstructionSet::Portable => {
                for amount in amounts {
                    for &part in parts.as_flattened() {
                        let shifted = row_from(plane, origin - amount - part as usize);
                        row.iter_mut().zip(shifted).for_each(|(word, shifted)| *word |= shifted);
                    }
                }
                unmarked(row)
            }
            // SAFETY: a `Vectors` names only features that were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 | InstructionSet::Avx512 => unsafe { mark_avx2(row, plane, origin, parts, amounts) },
        }
    }
}

#[inline(always)]
fn unmarked(row: &Row) -> u32 {
    row.iter().map(|word| word.count_zeros()).sum()
}

/// The bits of `plane` from `bit` on.
#[inline(always)]
pub(super) fn row_from(plane: &[u8], bit: usize) -> Row {
    let (bytes, mut row) = (&plane[bit / 8..][..size_of::<Row>() + 1], [0; ROW_WORDS]);
    let word = |first: usize| u64::from_le_bytes(*bytes[first..].first_chunk().expect("a whole word"));
    for (index, bits) in row.iter_mut().enumerate() {
        *bits = word(8 * index) >> (bit % 8) | word(8 * index + 1) << (8 - bit % 8);
    }
    row
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn mark_avx2(row: &mut Row, plane: &[u8], origin: usize, parts: &[Bundle], amounts: &[usize]) -> u32 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    let last_start = plane.len().checked_sub(size_of::<Row>() + 1).expect("a plane is longer than a row");
    // SAFETY: the sizes are equal, and every bit pattern is a vector.
    let mut marked = unsafe { transmute::<Row, [__m256i; 4]>(*row) };
    for origin in amounts.iter().map(|amount| origin - amount) {
        for bundle in parts {
            let (mut union, mut beyond) = ([_mm256_setzero_si256(); 4], 0);
            for first in bundle.iter().map(|&part| (origin - part as usize) / 8) {
                assert!(first <= last_start);
                // SAFETY: a row and a byte lie in the plane from `first` on. Slicing would check that twice.
                let (vectors, byte) = unsafe {
                    let start = plane.as_ptr().add(first);
                    (start.cast::<[__m256i; 4]>().read_unaligned(), *start.add(size_of::<Row>()))
                };
                (0..4).for_each(|index| union[index] = _mm256_or_si256(union[index], vectors[index]));
                beyond |= byte;
            }
            let shift = ((origin - bundle[0] as usize) % 8) as i64;
            let (down, up) = (_mm256_set1_epi64x(shift), _mm256_set1_epi64x(64 - shift));
            let mut next = _mm256_set1_epi64x(beyond.into());
            for index in (0..4).rev() {
                let following =
                    _mm256_permute4x64_epi64::<0b00_11_10_01>(_mm256_blend_epi32::<0b11>(union[index], next));
                let shifted = _mm256_or_si256(_mm256_srlv_epi64(union[index], down), _mm256_sllv_epi64(following, up));
                (marked[index], next) = (_mm256_or_si256(marked[index], shifted), union[index]);
            }
        }
    }
    // SAFETY: the sizes are equal, and every bit pattern is a word.
    *row = unsafe { transmute::<[__m256i; 4], Row>(marked) };
    unmarked(row)
}
