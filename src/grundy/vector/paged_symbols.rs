//! The symbols on one page that 64 successive heaps see, when each look XORs what it finds with a symbol of its own.
//!
//! A page is 32 symbols, kept in two rows. A heap's byte in the row of its symbol is the symbol's low four bits, and
//! in every other row [`NO_SYMBOL`](super::NO_SYMBOL). XOR then takes whole rows to rows, and within a row it is done
//! by the table of the byte shuffle that makes the bit. So eight symbols of a vector of heaps cost two instructions.

use super::{InstructionSet, LANES, SYMBOL_GROUP, Seen, Vectors};

pub(in crate::grundy) const SYMBOL_PAGE: usize = 2 * SYMBOL_GROUP;

/// Where the first heap looks, and what it XORs the low bits there with.
#[derive(Debug, Clone, Copy)]
pub(in crate::grundy) struct Probe {
    offset: u32,
    /// The flip, times 16: where a shuffle's tables begin.
    table: u8,
}

impl Probe {
    pub(in crate::grundy) fn new(offset: usize, symbol: u8) -> Self {
        Self { offset: offset as u32, table: symbol << 4 }
    }
}

impl Vectors {
    /// Adds what the probes show in `rows`, which are equally long, to `seen`.
    #[inline]
    pub(in crate::grundy) fn gather_page(self, rows: [&[u8]; 2], probes: &[Probe], seen: &mut [Seen; 4]) {
        match self.0 {
            InstructionSet::Portable => {
                for (index, seen) in seen.iter_mut().enumerate() {
                    let mut bits = *seen;
                    for probe in probes {
                        let (lanes, flip) =
                            (&rows[index / 2][probe.offset as usize..], (probe.table >> 4) ^ (index % 2 * 8) as u8);
                        let lanes = lanes.first_chunk::<LANES>().expect("padded");
                        (0..LANES).for_each(|lane| bits[lane] |= 1u8.unbounded_shl((lanes[lane] ^ flip).into()));
                    }
                    *seen = bits;
                }
            }
            // SAFETY: a `Vectors` names only features that were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::gather_page(rows, probes, seen) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{LANES, Probe, Seen};
    use crate::grundy::vector::load;

    /// For a row's lower eight symbols and its upper eight. At 16 × flip + low is the bit of low XOR flip, if it is among
    /// them. The rest spares a check of the index.
    static TABLES: [[u8; 256 + 16]; 2] = {
        let (mut tables, mut at) = ([[0; _]; 2], 0);
        while at < 256 {
            let symbol = (at / 16) ^ (at % 16);
            tables[symbol / 8][at] = 1 << (symbol % 8);
            at += 1;
        }
        tables
    };

    #[target_feature(enable = "avx2")]
    pub(super) fn gather_page([even, odd]: [&[u8]; 2], probes: &[Probe], seen: &mut [Seen; 4]) {
        let table = |half: usize, start: u8| {
            let bytes = *TABLES[half][start.into()..].first_chunk::<16>().expect("padded");
            // SAFETY: the sizes are equal, and every bit pattern is a vector.
            _mm256_broadcastsi128_si256(unsafe { transmute::<[u8; 16], __m128i>(bytes) })
        };
        let mut bits = seen.each_ref().map(|lanes| [load(lanes), load(&lanes[LANES / 2..])]);
        let rows = [even, &odd[..even.len()]];
        for probe in probes {
            let (offset, tables) = (probe.offset as usize, [table(0, probe.table), table(1, probe.table)]);
            for (index, bits) in bits.iter_mut().enumerate() {
                let lanes = &rows[index / 2][offset..offset + LANES];
                for (half, bits) in bits.iter_mut().enumerate() {
                    let more = _mm256_shuffle_epi8(tables[index % 2], load(&lanes[half * LANES / 2..]));
                    *bits = _mm256_or_si256(*bits, more);
                }
            }
        }
        // SAFETY: the sizes are equal, and every bit pattern is a byte.
        *seen = unsafe { transmute::<[[__m256i; 2]; 4], [Seen; 4]>(bits) };
    }
}
