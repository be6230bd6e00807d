//! Gives each heap in turn the least symbol that none of its options has.
//!
//! With AVX2, sixteen heaps are a group. A vector has their sets of sixteen symbols, a *page*: a byte of
//! each set in either half, so one byte shuffle adds an option to them all. Options inside the group
//! depend on its own symbols. If the nearest looks back by d, every round settles d more heaps,
//! so the group is right after 16 / d rounds, and no symbol has to pass through memory on the way.

use super::{InstructionSet, Vectors};

/// Heaps are drafted in groups of so many.
pub(in crate::grundy) const GROUP: usize = 16;

/// One option of every heap: the heap `distance` before it, beside a part whose value has `symbol`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::grundy) struct Look {
    pub(in crate::grundy) distance: usize,
    pub(in crate::grundy) symbol: u8,
}

impl Vectors {
    /// Fills `symbols[known..]`, which is whole groups. `looks` ascend, and reach back no further than `known`,
    /// which is two groups at least. `bound` is a power of 2, up to 64.
    ///
    /// The first heap whose options have every symbol below `bound` gets one that is not below it.
    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    pub(in crate::grundy) fn draft(self, looks: &[Look], bound: usize, symbols: &mut [u8], known: usize) {
        match self.0 {
            InstructionSet::Portable => {
                for heap in known..symbols.len() {
                    let only = |look: &Look| 1u64.wrapping_shl((symbols[heap - look.distance] ^ look.symbol).into());
                    symbols[heap] = looks.iter().fold(0, |set, look| set | only(look)).trailing_ones() as u8;
                }
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 | InstructionSet::Avx512 => {
                let draft = match bound {
                    ..=16 => avx2::draft::<1>,
                    32 => avx2::draft::<2>,
                    _ => avx2::draft::<4>,
                };
                // SAFETY: only `available` makes a `Vectors`, and it has detected AVX2.
                unsafe { draft(looks, symbols, known) }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::{GROUP, Look};

    /// A shuffle gives 0 for such an index. As a symbol it is the least of none.
    const NOTHING: u8 = u8::MAX;

    /// The byte for each half and each lane of it.
    fn vector(byte: impl Fn(usize, usize) -> u8) -> __m256i {
        // SAFETY: any 32 bytes are a vector.
        unsafe { std::mem::transmute::<[u8; 32], _>(std::array::from_fn(|at| byte(at / GROUP, at % GROUP))) }
    }

    /// A look, ready for use.
    struct Shuffles {
        distance: usize,
        /// By the last four bits of the other heap's symbol: the option's bit in its page.
        bits: __m256i,
        /// The other bits of the part's symbol.
        page: __m256i,
        /// Shuffles that fetch the other heaps from this group, the one before, and the one before that.
        fetch: [__m256i; 3],
    }

    impl Shuffles {
        fn of(&Look { distance, symbol }: &Look) -> Self {
            let bits = vector(|half, other| (1u16 << (other as u8 ^ (symbol % 16))).to_le_bytes()[half]);
            let source =
                |back: usize, lane: usize| (lane + back * GROUP).checked_sub(distance).filter(|&at| at < GROUP);
            let fetch = [0, 1, 2].map(|back| vector(|_, lane| source(back, lane).map_or(NOTHING, |at| at as u8)));
            Self { distance, bits, page: vector(|_, _| symbol & !15), fetch }
        }

        #[target_feature(enable = "avx2")]
        fn add_to<const PAGES: usize>(&self, sets: &mut [__m256i; PAGES], others: __m256i) {
            for (page, set) in sets.iter_mut().enumerate() {
                let here = _mm256_xor_si256(_mm256_xor_si256(self.page, _mm256_set1_epi8(16 * page as i8)), others);
                // The sum has its top bit unless the option lies in this page.
                let index = if PAGES == 1 { others } else { _mm256_adds_epu8(here, _mm256_set1_epi8(0x70)) };
                *set = _mm256_or_si256(*set, _mm256_shuffle_epi8(self.bits, index));
            }
        }
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn draft<const PAGES: usize>(looks: &[Look], symbols: &mut [u8], known: usize) {
        // The farthest come first, since the nearest wait longest for their symbols.
        let options: Vec<Shuffles> = looks.iter().rev().map(Shuffles::of).collect();
        let (far, near) = options.split_at(options.partition_point(|option| option.distance >= 2 * GROUP));
        let (outer, inner) = near.split_at(near.partition_point(|option| option.distance >= GROUP));
        let rounds = inner.last().map_or(1, |nearest| GROUP.div_ceil(nearest.distance));
        // For each page and each half of a byte, by its four bits: the least symbol that they lack.
        let lacking: [[__m256i; 2]; PAGES] = std::array::from_fn(|page| {
            let first = |half: usize, nibble: usize| (16 * page + 8 * half + 4 * nibble) as u8;
            let least = |bits: usize, first: u8| if bits == 15 { NOTHING } else { first + bits.trailing_ones() as u8 };
            [0, 1].map(|nibble| vector(|half, bits| least(bits, first(half, nibble))))
        });
        let (zero, nibble) = (_mm256_setzero_si256(), _mm256_set1_epi8(15));
        let reach = looks.iter().map(|look| look.distance).fold(2 * GROUP, usize::max);
        assert!(reach <= known && symbols[known..].len().is_multiple_of(GROUP));
        let (len, symbols) = (symbols.len(), symbols.as_mut_ptr());
        // SAFETY: it is called for a group's first heap less at most the reach, so by the assertion all is in the slice.
        let loaded = |first: usize| _mm256_broadcastsi128_si256(unsafe { _mm_loadu_si128(symbols.add(first).cast()) });
        let (mut older, mut last) = (loaded(known - 2 * GROUP), loaded(known - GROUP));
        for first in (known..len).step_by(GROUP) {
            let (mut outside, mut group) = ([zero; PAGES], zero);
            let (fours, rest) = far.as_chunks::<4>();
            for four in fours {
                four.iter().for_each(|option| option.add_to(&mut outside, loaded(first - option.distance)));
            }
            rest.iter().for_each(|option| option.add_to(&mut outside, loaded(first - option.distance)));
            let fetched = |option: &Shuffles, back: usize, later, earlier| {
                let later = _mm256_shuffle_epi8(later, option.fetch[back]);
                _mm256_or_si256(later, _mm256_shuffle_epi8(earlier, option.fetch[back + 1]))
            };
            for option in outer {
                option.add_to(&mut outside, fetched(option, 1, last, older));
            }
            for _ in 0..rounds {
                let mut sets = outside;
                for option in inner {
                    option.add_to(&mut sets, fetched(option, 0, group, last));
                }
                let mut least = _mm256_set1_epi8(NOTHING as i8);
                for (set, [low, high]) in sets.into_iter().zip(lacking) {
                    let low = _mm256_shuffle_epi8(low, _mm256_and_si256(set, nibble));
                    let high = _mm256_shuffle_epi8(high, _mm256_and_si256(_mm256_srli_epi16(set, 4), nibble));
                    least = _mm256_min_epu8(least, _mm256_min_epu8(low, high));
                }
                group = _mm256_min_epu8(least, _mm256_permute2x128_si256(least, least, 1));
            }
            // SAFETY: by the assertion the slice has this whole group.
            unsafe { _mm_storeu_si128(symbols.add(first).cast(), _mm256_castsi256_si128(group)) };
            (older, last) = (last, group);
        }
    }
}
