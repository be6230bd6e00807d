//! Reading answers off automata: the numbers that go with some given ones.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::checker::{Automaton, Shape, Track, digit, letters_seen, sorted, word};
use crate::rules::{Flow, GO_ON, STOP};

/// More digits than any 64-bit number has, in any numeration.
const LONGEST: usize = 96;

/// Lists the solutions of several automata at once. Their product is built only as far as it is walked,
/// and is kept for the next question.
#[derive(Default)]
pub(super) struct Solutions {
    facts: Vec<Fact>,
    sought: Vec<Track>,
    /// The digits of each letter over the sought tracks.
    digits: Vec<Vec<u64>>,
    places: Vec<u64>,
    states: Vec<Vec<u32>>,
    numbers: FxHashMap<Vec<u32>, usize>,
    /// For each state and given letter, where in `edges` its sought letters are.
    rows: Vec<Option<Range<usize>>>,
    edges: Vec<(usize, usize)>,
    /// For each state and number of digits left, the last question for which it led to nothing.
    barren: Vec<u32>,
    question: u32,
    steps: usize,
}

struct Fact {
    automaton: Automaton,
    dead: Option<u32>,
    given: Vec<usize>,
    sought: Vec<usize>,
}

impl Solutions {
    /// There must be a fact. All tracks that are not `given` are sought.
    pub(super) fn new(facts: &[Automaton], given: &[Track]) -> Self {
        let numeration = facts[0].numeration();
        let sought = sorted(facts.iter().flat_map(Automaton::tracks).copied().filter(|track| !given.contains(track)));
        let fact = |automaton: &Automaton| Fact {
            automaton: automaton.clone(),
            dead: automaton.dead_state(),
            given: letters_seen(numeration, given, automaton.tracks()),
            sought: letters_seen(numeration, &sought, automaton.tracks()),
        };
        let facts: Vec<Fact> = facts.iter().map(fact).collect();
        let digits_of = |letter| (0..sought.len()).map(|index| digit(numeration, letter, index) as u64).collect();
        let digits = (0..facts[0].sought.len()).map(digits_of).collect();
        let places = numeration.places().map_while(|place| u64::try_from(place).ok()).collect();
        let mut solutions = Self { facts, sought, digits, places, ..Self::default() };
        solutions.state(vec![0; solutions.facts.len()]);
        solutions
    }

    /// Where in a solution this track is, if it is sought.
    pub(super) fn index_of(&self, track: Track) -> Option<usize> {
        self.sought.iter().position(|&sought| sought == track)
    }

    /// The work done since this was last asked.
    pub(super) fn take_steps(&mut self) -> usize {
        std::mem::take(&mut self.steps)
    }

    /// Shows each solution that has at most `length` digits and fits in 64 bits, where the given tracks read `letters`.
    pub(super) fn visit(&mut self, letters: &[usize], length: usize, mut visit: impl FnMut(&[u64]) -> Flow) -> Flow {
        self.question += 1;
        let mut numbers = vec![0; self.sought.len()];
        self.descend(0, length.min(self.places.len()), letters, &mut numbers, &mut visit).map_or(STOP, |_| GO_ON)
    }

    /// Whether there was a solution; None once `visit` has had enough.
    fn descend(
        &mut self,
        state: usize,
        left: usize,
        letters: &[usize],
        numbers: &mut [u64],
        visit: &mut impl FnMut(&[u64]) -> Flow,
    ) -> Option<bool> {
        self.steps += 1;
        if left == 0 {
            let accepted = self.facts.iter().zip(&self.states[state]).all(|(fact, &at)| fact.automaton.accepts_in(at));
            return (!accepted || visit(numbers).is_continue()).then_some(accepted);
        }
        if self.barren[state * LONGEST + left] == self.question {
            return Some(false);
        }
        let given = letters.len().checked_sub(left).map_or(0, |index| letters[index]);
        let (place, mut found) = (self.places[left - 1], false);
        for edge in self.row(state, given) {
            let (letter, next) = self.edges[edge];
            let fits = |(number, digit): (&u64, &u64)| {
                digit.checked_mul(place).and_then(|more| number.checked_add(more)).is_some()
            };
            if !numbers.iter().zip(&self.digits[letter]).all(fits) {
                // Other numbers may come this way and fit.
                found = true;
                continue;
            }
            numbers.iter_mut().zip(&self.digits[letter]).for_each(|(number, digit)| *number += digit * place);
            found |= self.descend(next, left - 1, letters, numbers, visit)?;
            numbers.iter_mut().zip(&self.digits[letter]).for_each(|(number, digit)| *number -= digit * place);
        }
        if !found {
            self.barren[state * LONGEST + left] = self.question;
        }
        Some(found)
    }

    fn row(&mut self, state: usize, given: usize) -> Range<usize> {
        let index = state * self.facts[0].given.len() + given;
        if let Some(row) = &self.rows[index] {
            return row.clone();
        }
        let start = self.edges.len();
        for letter in 0..self.digits.len() {
            let after = |(fact, &at): (&Fact, &u32)| {
                Some(fact.automaton.row(at)[fact.given[given] + fact.sought[letter]])
                    .filter(|&to| Some(to) != fact.dead)
            };
            if let Some(next) = self.facts.iter().zip(&self.states[state]).map(after).collect() {
                let next = self.state(next);
                self.edges.push((letter, next));
            }
        }
        self.rows[index].insert(start..self.edges.len()).clone()
    }

    fn state(&mut self, states: Vec<u32>) -> usize {
        *self.numbers.entry(states).or_insert_with_key(|states| {
            self.states.push(states.clone());
            self.rows.resize(self.states.len() * self.facts[0].given.len(), None);
            self.barren.resize(self.states.len() * LONGEST, 0);
            self.states.len() - 1
        })
    }
}

/// By how many digits the other numbers of a member can be longer than those on the `given` tracks.
pub(super) fn growth(automaton: &Automaton, given: &[Track]) -> usize {
    let others: Vec<Track> = automaton.tracks().iter().copied().filter(|track| !given.contains(track)).collect();
    let (letters, dead) = (letters_seen(automaton.numeration(), &others, automaton.tracks()), automaton.dead_state());
    let after = |states: &[usize], letters: &[usize]| {
        let reached =
            states.iter().flat_map(|&state| letters.iter().map(move |&letter| automaton.row(state as u32)[letter]));
        Some(sorted(reached.filter(|&to| Some(to) != dead).map(|to| to as usize))).filter(|states| !states.is_empty())
    };
    std::iter::successors(after(&[0], &letters[1..]), |states| after(states, &letters)).take(LONGEST).count()
}

/// The function that an automaton computes from its other tracks to its last.
#[derive(Debug, Clone)]
pub(super) struct Function {
    automaton: Automaton,
    dead: Option<u32>,
    growth: usize,
    places: Vec<u128>,
}

impl Function {
    pub(super) fn new(automaton: &Automaton) -> Self {
        let growth = growth(automaton, &automaton.tracks()[..automaton.tracks().len() - 1]);
        let places = automaton.numeration().places().collect();
        Self { automaton: automaton.clone(), dead: automaton.dead_state(), growth, places }
    }

    /// None where it has no value that fits in 64 bits.
    pub(super) fn at(&self, arguments: &[u64]) -> Option<u64> {
        let numeration = self.automaton.numeration();
        let letters = [vec![0; self.growth], word(numeration, arguments.iter().copied())].concat();
        let weight = self.automaton.letters() / numeration.radix();
        let (mut runs, mut longer) = (vec![(0, 0u128)], Vec::new());
        for (letter, place) in letters.iter().zip(self.places.get(..letters.len())?.iter().rev()) {
            for (state, value) in runs.drain(..) {
                for digit in 0..numeration.radix() {
                    let to = self.automaton.row(state)[letter + digit * weight];
                    // Of two runs that meet neither is accepted, or there would be two values.
                    if Some(to) != self.dead && longer.iter().all(|run: &(u32, u128)| run.0 != to) {
                        longer.push((to, value.saturating_add(place.saturating_mul(digit as u128))));
                    }
                }
            }
            std::mem::swap(&mut runs, &mut longer);
        }
        runs.into_iter().find(|run| self.automaton.accepts_in(run.0))?.1.try_into().ok()
    }
}

/// The members with the fewest digits, by their largest number and then from the left.
pub(super) fn first_members(set: &Automaton, count: usize) -> Vec<Vec<u64>> {
    const MOST_COMPARED: usize = 20_000;
    let (mut solutions, mut members) = (Solutions::new(std::slice::from_ref(set), &[]), Vec::new());
    for length in 0..LONGEST {
        let shorter = members.clone();
        let _ = solutions.visit(&[], length, |member| {
            members.extend(shorter.iter().all(|known: &Vec<u64>| known != member).then(|| member.to_vec()));
            if members.len() < MOST_COMPARED { GO_ON } else { STOP }
        });
        if members.len() >= count {
            break;
        }
    }
    members.sort_by_cached_key(|member| (member.iter().max().copied(), member.clone()));
    members.truncate(count);
    members
}

/// Lists the options of positions under one shape of move.
pub(super) struct Options {
    solutions: Solutions,
    /// For each coordinate of each part: where it is in a solution, or else in the position.
    sources: Vec<Result<usize, usize>>,
    parts: Vec<u64>,
}

impl Options {
    /// `facts` begins with the moves. `given` begins with the position's tracks.
    pub(super) fn new(parts: &[Vec<Track>], facts: &[Automaton], given: &[Track]) -> Self {
        let solutions = Solutions::new(facts, given);
        let sources = parts.iter().flatten().map(|&track| solutions.index_of(track).ok_or(track)).collect();
        Self { solutions, sources, parts: Vec::new() }
    }

    /// For every move of the shape.
    pub(super) fn all(shape: &Shape, position: &[Track]) -> Self {
        Self::new(&shape.parts, std::slice::from_ref(&shape.moves), position)
    }

    pub(super) fn take_steps(&mut self) -> usize {
        self.solutions.take_steps()
    }

    /// Shows the coordinates of each option's parts, one part after another.
    pub(super) fn visit(&mut self, given: &[u64], visit: impl FnMut(&[u64]) -> Flow) -> Flow {
        let letters = word(self.solutions.facts[0].automaton.numeration(), given.iter().copied());
        self.visit_within(given, &letters, LONGEST, visit)
    }

    /// The same, with `given` already spelled as `letters`, for parts of at most `length` digits.
    pub(super) fn visit_within(
        &mut self,
        given: &[u64],
        letters: &[usize],
        length: usize,
        mut visit: impl FnMut(&[u64]) -> Flow,
    ) -> Flow {
        self.solutions.visit(letters, length, |solution| {
            self.parts.clear();
            self.parts.extend(self.sources.iter().map(|source| source.map_or_else(|at| given[at], |at| solution[at])));
            visit(&self.parts)
        })
    }
}
