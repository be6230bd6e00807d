//! A set of values, as bits.

/// The least value whose bit is clear; None if every word is full.
#[inline]
pub(crate) fn first_clear_bit(words: impl IntoIterator<Item = u64>) -> Option<usize> {
    let (index, word) = words.into_iter().enumerate().find(|&(_, word)| word != u64::MAX)?;
    Some(64 * index + word.trailing_ones() as usize)
}

#[derive(Debug, Clone, Default)]
pub(super) struct ValueSet {
    words: Vec<u64>,
}

impl ValueSet {
    /// The values whose entry in `marks` is set. Its length is a multiple of 64.
    pub(super) fn from_marks(marks: &[bool]) -> Self {
        let word = |marks: &[bool]| marks.iter().rev().fold(0, |word, &mark| word << 1 | u64::from(mark));
        Self { words: marks.chunks(64).map(word).collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        8 * self.words.len()
    }

    fn grow(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    #[inline]
    pub(super) fn insert(&mut self, value: usize) {
        self.grow(value / 64 + 1);
        self.words[value / 64] |= 1 << (value % 64);
    }

    #[inline]
    pub(super) fn contains(&self, value: usize) -> bool {
        self.words.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    pub(super) fn insert_all(&mut self, other: &Self) {
        self.grow(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Inserts `value` XOR each member of `other`, whose length is a power of 2.
    pub(super) fn insert_sums(&mut self, value: usize, other: &Self) {
        const LOW_HALVES: [u64; 6] =
            [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65_537, u32::MAX as u64];
        self.grow(other.words.len().max((value / 64 + 1).next_power_of_two()));
        for (index, &word) in other.words.iter().enumerate().filter(|(_, word)| **word != 0) {
            let swaps = LOW_HALVES.iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
            self.words[index ^ (value / 64)] |=
                swaps.fold(word, |word, (bit, low)| (word & low) << (1 << bit) | word >> (1 << bit) & low);
        }
    }

    /// The least value that is not in the set.
    pub(super) fn mex(&self) -> usize {
        first_clear_bit(self.words.iter().copied()).unwrap_or(64 * self.words.len())
    }
}
