//! Every value on one page that a heap's splits are worth, at little more than the cost of looking for one.
//!
//! The page's values that are not yet seen are a table of bits in four registers. Byte shuffles look 32
//! sums up in it at once, and only those that are new leave the vector unit to be marked. Few are, after
//! the first thousand.

use super::{InstructionSet, Vectors};
use crate::grundy::Cell;

/// So many successive values make a page.
pub(in crate::grundy) const PAGE: usize = 512;

/// A value as the filter reads it. XOR of values is XOR of these.
///
/// The first is its low byte, which picks a register of the table by its two top bits, and a byte there by its
/// low half. The second has the three other bits of a place on the page, which pick a bit; and above them the page.
type PlaneBytes = [u8; 2];

/// Proof that the processor can do this.
#[derive(Clone, Copy)]
pub(in crate::grundy) struct SumFilter(());

impl Vectors {
    pub(in crate::grundy) fn sum_filter(self) -> Option<SumFilter> {
        (self.0 != InstructionSet::Portable).then_some(SumFilter(()))
    }
}

impl SumFilter {
    pub(in crate::grundy) const VALUE_BOUND: usize = 1 << 14;
    /// It takes pairs by so many.
    pub(in crate::grundy) const STEP: usize = 64;

    pub(in crate::grundy) fn bytes(value: usize) -> PlaneBytes {
        [value as u8, (value >> 8 & 1 | value >> 3 & 6 | (value / PAGE) << 3) as u8]
    }

    /// Clears `unseen[v]`, which is all ones or 0, where the values at some place of `one` and `other` XOR to
    /// value v of `page`. They have a plane for each of the [`PlaneBytes`], and a whole number of steps.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(in crate::grundy) fn strike_out(
        self,
        one: [&[u8]; 2],
        other: [&[u8]; 2],
        page: usize,
        unseen: &mut [u8; PAGE],
    ) {
        // SAFETY: a `SumFilter` comes only from a `Vectors` for which these features were detected.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            x86::strike_out(one, other, page, unseen)
        }
    }
}

/// Clears each of `sums`, modulo the length of `unseen`, which is a power of 2. They come in a batch because
/// a processor may hold every load back until it knows where all earlier stores go.
#[inline(always)]
pub(in crate::grundy) fn strike_all<C: Cell, const N: usize>(sums: [C; N], unseen: &mut [u8]) {
    let last = unseen.len().checked_sub(1).expect("there are values");
    sums.into_iter().for_each(|sum| unseen[sum.index() & last] = 0);
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{PAGE, SumFilter, strike_all};
    use crate::grundy::vector::{ONE_BIT, load};

    const STEP: usize = SumFilter::STEP;

    /// The table is renewed after each batch of steps. Batches double between these lengths.
    const FIRST_BATCH: usize = 8;
    const LONGEST_BATCH: usize = 64;

    #[target_feature(enable = "avx2,bmi1,bmi2")]
    pub(super) fn strike_out(one: [&[u8]; 2], other: [&[u8]; 2], page: usize, unseen: &mut [u8; PAGE]) {
        let (mut first, mut batch) = (0, FIRST_BATCH);
        // By step: which of its sums are new.
        let (mut new, mut sums) = ([0u64; LONGEST_BATCH], [0u16; LONGEST_BATCH * STEP]);
        while first < one[0].len()
            && let Some(table) = table_of(unseen)
        {
            let end = one[0].len().min(first + batch * STEP);
            let (a, b) = (one[0][first..end].as_chunks::<STEP>().0, other[0][first..end].as_chunks::<STEP>().0);
            let (c, d) = (one[1][first..end].as_chunks::<STEP>().0, other[1][first..end].as_chunks::<STEP>().0);
            let (mut steps_with_new, mut count) = (0u64, 0);
            for step in 0..a.len().min(LONGEST_BATCH) {
                let half = |at: usize| {
                    let sum = |one: &[u8], other: &[u8]| _mm256_xor_si256(load(&one[at..]), load(&other[at..]));
                    u64::from(new_sums(&table, sum(&a[step], &b[step]), sum(&c[step], &d[step]), page)) << at
                };
                new[step] = half(0) | half(32);
                steps_with_new |= u64::from(new[step] != 0) << step;
            }
            // The steps take turns to give one sum, because no processor predicts how many each has.
            while steps_with_new != 0 {
                let mut waiting = std::mem::take(&mut steps_with_new);
                while waiting != 0 {
                    let step = waiting.trailing_zeros() as usize % LONGEST_BATCH;
                    let at = new[step].trailing_zeros() as usize % STEP;
                    let (byte, bit) = (u16::from(a[step][at] ^ b[step][at]), u16::from(c[step][at] ^ d[step][at]));
                    sums[count] = byte | bit << 8;
                    new[step] &= new[step] - 1;
                    steps_with_new |= u64::from(new[step] != 0) << step;
                    (waiting, count) = (waiting & (waiting - 1), count + 1);
                }
            }
            let (whole, rest) = sums[..count].as_chunks::<4>();
            whole.iter().for_each(|&sums| strike_all(sums, unseen));
            rest.iter().for_each(|&sum| strike_all([sum], unseen));
            (first, batch) = (end, LONGEST_BATCH.min(2 * batch));
        }
    }

    /// Laid out as [`PlaneBytes`](super::PlaneBytes) says. None where all values are seen.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn table_of(unseen: &[u8; PAGE]) -> Option<[__m256i; 4]> {
        let (mut table, mut any) = ([_mm256_setzero_si256(); 4], _mm256_setzero_si256());
        for (index, register) in table.iter_mut().enumerate() {
            for (offset, bit) in [(0, 0), (256, 1), (32, 4), (288, 5)] {
                let bits = _mm256_set_m128i(_mm_set1_epi8(4 << bit), _mm_set1_epi8(1 << bit));
                *register = _mm256_or_si256(*register, _mm256_and_si256(load(&unseen[64 * index + offset..]), bits));
            }
            *register = _mm256_or_si256(*register, _mm256_permute2x128_si256::<1>(*register, *register));
            any = _mm256_or_si256(any, *register);
        }
        (_mm256_testz_si256(any, any) == 0).then_some(table)
    }

    /// A bit for each of 32 sums that is on `page` and in `table`. A shuffle gives 0 where the top bit is set.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new_sums(table: &[__m256i; 4], byte: __m256i, bit: __m256i, page: usize) -> u32 {
        let flipped = _mm256_xor_si256(byte, _mm256_set1_epi8(i8::MIN));
        let either = |low, high| _mm256_or_si256(_mm256_shuffle_epi8(low, byte), _mm256_shuffle_epi8(high, flipped));
        let byte =
            _mm256_blendv_epi8(either(table[0], table[2]), either(table[1], table[3]), _mm256_add_epi8(byte, byte));
        let bit = _mm256_adds_epu8(_mm256_xor_si256(bit, _mm256_set1_epi8((8 * page) as i8)), _mm256_set1_epi8(0x78));
        let found = _mm256_and_si256(byte, _mm256_shuffle_epi8(_mm256_set1_epi64x(ONE_BIT), bit));
        !_mm256_movemask_epi8(_mm256_cmpeq_epi8(found, _mm256_setzero_si256())) as u32
    }
}
