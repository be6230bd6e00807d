//! The values that a large set lacks, found in a few steps however many it has.

/// Each level has a bit for each word of the level below, which is set once a search has found that word full.
/// A value is below 2³², so the last level never fills.
const LEVELS: usize = 6;

/// At first every value is a gap.
#[derive(Clone, Default)]
pub(super) struct Gaps {
    levels: [Vec<u64>; LEVELS],
    /// No gap is below this.
    floor: usize,
}

impl Gaps {
    #[inline(always)]
    pub(super) fn fill(&mut self, value: usize) {
        self.set(0, value);
    }

    /// Undoes [`fill`](Self::fill).
    #[inline(always)]
    pub(super) fn open(&mut self, mut bit: usize) {
        self.floor = self.floor.min(bit);
        for words in &mut self.levels {
            let Some(word) = words.get_mut(bit / 64) else { return };
            if std::mem::replace(word, *word & !(1 << (bit % 64))) != u64::MAX {
                return;
            }
            bit /= 64;
        }
    }

    /// The least gap that is not below `least`.
    #[inline(always)]
    pub(super) fn first_from(&mut self, least: usize) -> usize {
        let from = least.max(self.floor);
        let gap = self.first_in_word(0, from).unwrap_or_else(|| self.first_in_later_word(0, from));
        if least <= self.floor {
            self.floor = gap;
        }
        gap
    }

    /// The first clear bit of a level from `bit` on, if the same word has one.
    #[inline(always)]
    fn first_in_word(&self, level: usize, bit: usize) -> Option<usize> {
        let clear = !self.levels[level].get(bit / 64).unwrap_or(&0) >> (bit % 64);
        (clear != 0).then(|| bit + clear.trailing_zeros() as usize)
    }

    fn first_in_later_word(&mut self, level: usize, mut bit: usize) -> usize {
        loop {
            if self.levels[level][bit / 64] == u64::MAX {
                self.set(level + 1, bit / 64);
            }
            let next = bit / 64 + 1;
            bit = 64 * self.first_in_word(level + 1, next).unwrap_or_else(|| self.first_in_later_word(level + 1, next));
            if let Some(found) = self.first_in_word(level, bit) {
                return found;
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, level: usize, bit: usize) {
        let words = &mut self.levels[level];
        if words.len() <= bit / 64 {
            words.resize(bit / 64 + 1, 0);
        }
        words[bit / 64] |= 1 << (bit % 64);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_finds_the_gap_that_an_ordered_set_finds_through_four_levels() {
        const FILLED: usize = 300_000;
        let (mut gaps, mut listed, mut rng) = (Gaps::default(), BTreeSet::from([FILLED]), crate::Rng::new(1));
        (0..FILLED).for_each(|value| gaps.fill(value));
        for _ in 0..2_000 {
            let [value, from] = [(); 2].map(|()| rng.below(FILLED as u64) as usize);
            match listed.range(value..FILLED).next().copied() {
                Some(gap) => {
                    gaps.fill(gap);
                    listed.remove(&gap)
                }
                None => {
                    gaps.open(value);
                    listed.insert(value)
                }
            };
            for from in [0, from] {
                assert_eq!(Some(&gaps.first_from(from)), listed.range(from..).next());
            }
        }
    }
}
