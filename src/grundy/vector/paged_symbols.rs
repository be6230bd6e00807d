//! The symbols on one page that 64 successive heaps see, when each look XORs what it finds with a symbol of its own.
//!
//! A page is 32 symbols, kept in two rows. A heap's byte in the row of its symbol is the symbol's low four bits, and
//! in every other row [`NO_SYMBOL`](super::NO_SYMBOL). XOR then takes whole rows to rows, and within a row it is done
//! by the table of the byte shuffle that makes the bit. So eight symbols of a vector of heaps cost two instructions.

use super::{InstructionSet, LANES, SYMBOL_GROUP, Seen, Vectors, all_if};

pub(in crate::grundy) const SYMBOL_PAGE: usize = 2 * SYMBOL_GROUP;

/// The looks that XOR the low bits with one `flip`, and so share a shuffle's tables.
#[derive(Debug, Clone)]
pub(in crate::grundy) struct Probe {
    pub flip: u8,
    /// Where the first heap looks.
    pub offsets: Vec<u32>,
}

impl Vectors {
    /// Adds what the probes show in `rows`, which are equally long, to `seen`.
    #[inline]
    pub(in crate::grundy) fn gather_page(self, rows: [&[u8]; 2], probes: &[Probe], seen: &mut [Seen; 4]) {
        match self.0 {
            InstructionSet::Portable => {
                rows.into_iter().zip(seen.as_chunks_mut().0).for_each(|(row, seen)| gather_row(row, probes, seen));
            }
            // SAFETY: a `Vectors` names only features that were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::gather_avx2(rows, probes, seen) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::gather_avx512(rows, probes, seen) },
        }
    }
}

/// Without a shuffle, the bit is made once and masked for either half. Compilers vectorise that.
fn gather_row(row: &[u8], probes: &[Probe], seen: &mut [Seen; 2]) {
    let [mut lower, mut upper] = *seen;
    for probe in probes {
        for &offset in &probe.offsets {
            let lanes = row[offset as usize..].first_chunk::<LANES>().expect("padded");
            for lane in 0..LANES {
                let low = lanes[lane] ^ probe.flip;
                let bit = 1 << (low % 8);
                lower[lane] |= bit & all_if(low / 8 == 0);
                upper[lane] |= bit & all_if(low / 8 == 1);
            }
        }
    }
    *seen = [lower, upper];
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{LANES, Probe, Seen};
    use crate::grundy::vector::{load, load_wide};

    /// By flip, for a row's lower eight symbols and its upper eight: the bit of each low half XOR the flip, if it is among them.
    static TABLES: [[__m128i; 2]; 16] = {
        let (mut tables, mut at) = ([[[0; 16]; 2]; 16], 0);
        while at < 256 {
            let symbol = (at / 16) ^ (at % 16);
            tables[at / 16][symbol / 8][at % 16] = 1 << (symbol % 8);
            at += 1;
        }
        // SAFETY: the sizes are equal, and every bit pattern is a vector.
        unsafe { transmute::<[[[u8; 16]; 2]; 16], _>(tables) }
    };

    #[target_feature(enable = "avx2")]
    pub(super) fn gather_avx2([even, odd]: [&[u8]; 2], probes: &[Probe], seen: &mut [Seen; 4]) {
        // SAFETY: the sizes are equal, and every bit pattern is a vector.
        let mut bits = unsafe { transmute::<[Seen; 4], [[__m256i; 2]; 4]>(*seen) };
        let rows = [even, &odd[..even.len()]];
        for probe in probes {
            let [lower, upper] = TABLES[usize::from(probe.flip)];
            let tables = [_mm256_broadcastsi128_si256(lower), _mm256_broadcastsi128_si256(upper)];
            for offset in probe.offsets.iter().map(|&offset| offset as usize) {
                for (index, bits) in bits.iter_mut().enumerate() {
                    let lanes = &rows[index / 2][offset..offset + LANES];
                    for (half, bits) in bits.iter_mut().enumerate() {
                        let more = _mm256_shuffle_epi8(tables[index % 2], load(&lanes[half * LANES / 2..]));
                        *bits = _mm256_or_si256(*bits, more);
                    }
                }
            }
        }
        // SAFETY: the sizes are equal, and every bit pattern is a byte.
        *seen = unsafe { transmute::<[[__m256i; 2]; 4], [Seen; 4]>(bits) };
    }

    #[target_feature(enable = "avx512f,avx512bw")]
    pub(super) fn gather_avx512([even, odd]: [&[u8]; 2], probes: &[Probe], seen: &mut [Seen; 4]) {
        // SAFETY: the sizes are equal, and every bit pattern is a vector.
        let mut bits = unsafe { transmute::<[Seen; 4], [__m512i; 4]>(*seen) };
        let rows = [even, &odd[..even.len()]];
        for probe in probes {
            let [lower, upper] = TABLES[usize::from(probe.flip)];
            let tables = [_mm512_broadcast_i32x4(lower), _mm512_broadcast_i32x4(upper)];
            for offset in probe.offsets.iter().map(|&offset| offset as usize) {
                for (index, bits) in bits.iter_mut().enumerate() {
                    let lanes = load_wide(&rows[index / 2][offset..offset + LANES]);
                    *bits = _mm512_or_si512(*bits, _mm512_shuffle_epi8(tables[index % 2], lanes));
                }
            }
        }
        // SAFETY: the sizes are equal, and every bit pattern is a byte.
        *seen = unsafe { transmute::<[__m512i; 4], [Seen; 4]>(bits) };
    }
}
