//! The inner loops, compiled for each instruction set and chosen at run time.
//!
//! A loop is written once, in safe code over arrays of a fixed length, which the compiler turns
//! into the vectors of whichever function it is inlined in. Compiled with no extensions, the same
//! code is the portable twin. Only what the compiler does not find, such as shuffles, is spelled out.
#![allow(unsafe_code)]

mod drafter;
mod one_hot;
mod paged_symbols;
mod shifted_rows;
mod sliced_sums;
mod split_scan;
mod unseen_sums;

pub(super) use drafter::{GROUP, Look};
pub(super) use one_hot::{LANES, MOST_SYMBOLS, NO_SYMBOL, SYMBOL_GROUP, Seen};
pub(super) use paged_symbols::{Probe, SYMBOL_PAGE};
pub(super) use shifted_rows::{Bundle, ROW_WORDS, Row};
pub(super) use sliced_sums::Slice;
pub(super) use unseen_sums::{PAGE, SumFilter, strike_all};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// Only gathering has loops of its own for it. The rest runs as for AVX2.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// An instruction set that this processor is known to have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Vectors(InstructionSet);

impl Vectors {
    /// All that this processor has, the fastest last.
    pub(crate) fn available() -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_mut))]
        let mut sets = vec![Self(InstructionSet::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                sets.push(Self(InstructionSet::Avx2));
                // VBMI marks the processors whose clock the wide vectors do not slow.
                if has!("avx512f") && has!("avx512bw") && has!("avx512vbmi") {
                    sets.push(Self(InstructionSet::Avx512));
                }
            }
        }
        sets
    }

    pub(crate) fn best() -> Self {
        *Self::available().last().expect("the portable twin runs everywhere")
    }

    /// Runs `work`, which must be `#[inline(always)]`, compiled for this instruction set.
    #[inline(always)]
    pub(super) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        match self.0 {
            InstructionSet::Portable => work(),
            // SAFETY: only `available` makes a `Vectors`, and it has detected these features.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 | InstructionSet::Avx512 => unsafe { with_avx2(work) },
        }
    }
}

/// A byte's mask: all ones or none.
#[inline(always)]
fn all_if(condition: bool) -> u8 {
    0u8.wrapping_sub(condition.into())
}

/// The bytes 1, 2, 4, … 128: a shuffle's table for turning a number into a bit.
#[cfg(target_arch = "x86_64")]
const ONE_BIT: i64 = 0x8040_2010_0804_0201_u64 as i64;

/// The first 64 of `bytes`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn load_wide(bytes: &[u8]) -> std::arch::x86_64::__m512i {
    // SAFETY: the sizes are equal, and every bit pattern is a vector.
    unsafe { std::mem::transmute::<[u8; 64], _>(*bytes.first_chunk().expect("a whole vector")) }
}

/// The first 32 of `bytes`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn load(bytes: &[u8]) -> std::arch::x86_64::__m256i {
    // SAFETY: the sizes are equal, and every bit pattern is a vector.
    unsafe { std::mem::transmute::<[u8; 32], _>(*bytes.first_chunk().expect("a whole vector")) }
}
