//! The options of one pile, packed into a few bytes each.

use rustc_hash::FxHashSet;

use crate::rules::{Flow, GO_ON, Leaves, Pile};

/// Options as a script gave them: in any order, and perhaps more than once.
#[derive(Default)]
pub(super) struct Gathered {
    parts: Vec<Pile>,
    /// Where in `parts` each option ends.
    ends: Vec<usize>,
}

impl Gathered {
    pub(super) fn push(&mut self, leaves: impl IntoIterator<Item = Pile>) {
        let start = self.parts.len();
        self.push_in_order(leaves);
        self.parts[start..].sort_unstable();
    }

    /// For coupled piles, which keep their places.
    pub(super) fn push_in_order(&mut self, piles: impl IntoIterator<Item = Pile>) {
        self.parts.extend(piles);
        self.ends.push(self.parts.len());
    }

    /// Options and their parts together: a measure of memory.
    pub(super) fn len(&self) -> usize {
        self.parts.len() + self.ends.len()
    }

    pub(super) fn options(&self) -> impl Iterator<Item = &[Pile]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.parts[start..end])
    }

    /// Sorted, so that the order in which a script lists its moves changes no seeded game.
    pub(super) fn distinct_options(&self) -> Vec<&[Pile]> {
        let mut options: Vec<&[Pile]> = self.options().collect();
        options.sort_by_key(|&leaves| (leaves.len(), leaves));
        options.dedup();
        options
    }

    /// Every pile that some option leaves, once, the largest first.
    pub(super) fn distinct_parts(&self) -> Vec<Pile> {
        let mut parts = self.parts.clone();
        if !parts.is_sorted() {
            parts = parts.into_iter().collect::<FxHashSet<_>>().into_iter().collect();
            parts.sort_unstable();
        }
        parts.dedup();
        parts.reverse();
        parts
    }
}

/// Distinct options in sorted order.
pub(super) struct Listing {
    /// For each option its number of parts; for each part twice its size, plus 1 if a state follows.
    /// Every number takes seven bits a byte.
    bytes: Box<[u8]>,
    pub(super) count: usize,
    /// What the script took to give them.
    pub(super) steps: u64,
}

impl Listing {
    pub(super) fn new(gathered: &Gathered, steps: u64) -> Self {
        let options = gathered.distinct_options();
        let mut bytes = Vec::new();
        for leaves in &options {
            write(&mut bytes, leaves.len() as u64);
            for part in *leaves {
                write(&mut bytes, part.size << 1 | u64::from(part.state != 0));
                if part.state != 0 {
                    write(&mut bytes, part.state);
                }
            }
        }
        Self { bytes: bytes.into(), count: options.len(), steps }
    }

    pub(super) fn without(&self, is_dropped: impl Fn(Pile) -> bool) -> Self {
        let mut gathered = Gathered::default();
        let _ = self.visit(&mut |leaves| {
            gathered.push(leaves.iter().copied().filter(|&part| !is_dropped(part)));
            GO_ON
        });
        Self::new(&gathered, self.steps)
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        let mut bytes = self.bytes.iter();
        let mut leaves = Leaves::new();
        for _ in 0..self.count {
            leaves.clear();
            for _ in 0..read(&mut bytes) {
                let tagged = read(&mut bytes);
                leaves.push(Pile::with_state(tagged >> 1, if tagged & 1 == 1 { read(&mut bytes) } else { 0 }));
            }
            visit(&leaves)?;
        }
        GO_ON
    }
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
fn read(bytes: &mut std::slice::Iter<'_, u8>) -> u64 {
    let (mut number, mut shift) = (0, 0);
    for &byte in bytes {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}
