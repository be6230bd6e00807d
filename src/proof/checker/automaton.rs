//! A set of tuples of numbers, as the automaton that reads their digits in step.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::Numeration;

/// A variable. An automaton reads one digit of each of its tracks at a time.
pub(in crate::proof) type Track = usize;

/// A complete deterministic automaton that starts in state 0 and reads the highest digits first.
/// A *letter* is a digit for each track, the first track's being the lowest digit of the letter.
///
/// Every operation relies on three invariants and keeps them: no two states are equivalent, only
/// proper spellings are accepted, and leading zeros make no difference.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::proof) struct Automaton {
    pub(super) numeration: Numeration,
    /// Ascending. Other variables are free to be anything.
    pub(super) tracks: Vec<Track>,
    /// A row for each state, with the next state for each letter.
    pub(super) next: Arc<[u32]>,
    pub(super) accepting: Arc<[bool]>,
}

impl Automaton {
    pub(in crate::proof) fn numeration(&self) -> Numeration {
        self.numeration
    }

    pub(in crate::proof) fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    pub(in crate::proof) fn states(&self) -> usize {
        self.accepting.len()
    }

    pub(in crate::proof) fn letters(&self) -> usize {
        self.next.len() / self.states()
    }

    /// The next state for each letter.
    pub(in crate::proof) fn row(&self, state: u32) -> &[u32] {
        &self.next[state as usize * self.letters()..][..self.letters()]
    }

    pub(in crate::proof) fn accepts_in(&self, state: u32) -> bool {
        self.accepting[state as usize]
    }

    pub(in crate::proof) fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// The state from which nothing is accepted, if there is one.
    pub(in crate::proof) fn dead_state(&self) -> Option<u32> {
        (0..self.states() as u32)
            .find(|&state| !self.accepts_in(state) && self.row(state).iter().all(|&to| to == state))
    }

    /// Whether the set holds the tuple in which each track has the number that `value` gives.
    pub(in crate::proof) fn contains(&self, value: impl Fn(Track) -> u64) -> bool {
        self.accepts(&word(self.numeration, self.tracks.iter().map(|&track| value(track))))
    }

    pub(in crate::proof) fn accepts(&self, word: &[usize]) -> bool {
        let letters = self.letters();
        self.accepts_in(word.iter().fold(0, |state, letter| self.next[state as usize * letters + letter]))
    }

    /// The least number that the last track has in any member, by Dijkstra's search over its spellings.
    /// None if there is no member, or if the number is beyond 128 bits.
    pub(super) fn least_on_last_track(&self) -> Option<u128> {
        let (mut is_settled, weight) = (vec![false; self.states()], self.letters() / self.numeration.radix());
        let mut spellings = BinaryHeap::from([Reverse((0, Vec::new(), 0))]);
        loop {
            let Reverse((_, digits, state)) = spellings.pop()?;
            if self.accepts_in(state) {
                return self.numeration.number(digits.into_iter().map(|digit: u8| usize::from(digit)));
            }
            if std::mem::replace(&mut is_settled[state as usize], true) {
                continue;
            }
            for (digit, row) in self.row(state).chunks(weight).enumerate() {
                let mut longer = digits.clone();
                longer.extend((digit > 0 || !digits.is_empty()).then_some(digit as u8));
                let reached = sorted(row.iter().map(|&to| to as usize).filter(|&to| !is_settled[to]));
                spellings.extend(reached.into_iter().map(|to| Reverse((longer.len(), longer.clone(), to as u32))));
            }
        }
    }

    /// A member with the fewest digits, in the order of the tracks.
    /// None if there is no member, or if this one has a number beyond 128 bits.
    pub(in crate::proof) fn example(&self) -> Option<Vec<u128>> {
        let mut came_by = vec![None; self.states()];
        let (mut queue, mut head) = (vec![0], 0);
        while !self.accepts_in(*queue.get(head)?) {
            let from = queue[head];
            for (letter, &to) in self.row(from).iter().enumerate() {
                if to != 0 && came_by[to as usize].is_none() {
                    came_by[to as usize] = Some((from, letter));
                    queue.push(to);
                }
            }
            head += 1;
        }
        let steps = std::iter::successors(came_by[queue[head] as usize], |&(from, _)| came_by[from as usize]);
        let letters: Vec<usize> = steps.map(|step| step.1).collect();
        let number = |index| self.numeration.number(letters.iter().rev().map(|&at| digit(self.numeration, at, index)));
        (0..self.tracks.len()).map(number).collect()
    }
}

/// The digit that a letter gives to the track with this index.
pub(in crate::proof) fn digit(numeration: Numeration, letter: usize, index: usize) -> usize {
    letter / numeration.radix().pow(index as u32) % numeration.radix()
}

/// The letters that spell these numbers side by side, with no leading zero.
pub(in crate::proof) fn word(numeration: Numeration, numbers: impl IntoIterator<Item: Into<u128>>) -> Vec<usize> {
    let mut lowest_first = Vec::new();
    for (index, number) in numbers.into_iter().enumerate() {
        let (digits, weight) = (numeration.digits(number.into()), numeration.radix().pow(index as u32));
        lowest_first.resize(lowest_first.len().max(digits.len()), 0);
        lowest_first
            .iter_mut()
            .zip(digits.iter().rev())
            .for_each(|(letter, &digit)| *letter += weight * usize::from(digit));
    }
    lowest_first.reverse();
    lowest_first
}

/// For each letter over `tracks`, the letter that an automaton sees if its own tracks are `seen`.
pub(in crate::proof) fn letters_seen(numeration: Numeration, tracks: &[Track], seen: &[Track]) -> Vec<usize> {
    let radix = numeration.radix();
    let weight = |track: Track| (0..).zip(seen).filter(|at| *at.1 == track).map(|at| radix.pow(at.0)).sum::<usize>();
    tracks.iter().fold(vec![0], |lower, &track| {
        let weight = weight(track);
        (0..radix).flat_map(|digit| lower.iter().map(move |letter| letter + digit * weight)).collect()
    })
}

/// These tracks, ascending and each once.
pub(in crate::proof) fn sorted(tracks: impl IntoIterator<Item = Track>) -> Vec<Track> {
    tracks.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
