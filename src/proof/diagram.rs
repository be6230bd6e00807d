//! A theorem's automaton as states and arrows, for a chart.

use std::collections::BTreeMap;

use super::checker::{Automaton, digit};

/// The state that accepts nothing is left out, with all arrows into it. State 0 is the start.
pub(crate) struct Diagram {
    /// What the digits on an arrow belong to, in order.
    pub(crate) tracks: Vec<String>,
    pub(crate) accepting: Vec<bool>,
    /// The letters that lead from one state to another.
    pub(crate) arrows: BTreeMap<(usize, usize), Vec<String>>,
}

impl Diagram {
    pub(super) fn of(automaton: &Automaton, tracks: Vec<String>) -> Self {
        let live: Vec<u32> = (0..automaton.states() as u32)
            .filter(|&state| state == 0 || Some(state) != automaton.dead_state())
            .collect();
        let mut arrows: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (from, &state) in live.iter().enumerate() {
            for (letter, to) in automaton.row(state).iter().enumerate() {
                let Ok(to) = live.binary_search(to) else { continue };
                let digits = (0..tracks.len()).map(|index| digit(automaton.numeration(), letter, index).to_string());
                arrows.entry((from, to)).or_default().push(digits.collect());
            }
        }
        arrows.values_mut().for_each(|letters| letters.sort_unstable());
        Self { tracks, accepting: live.iter().map(|&state| automaton.accepts_in(state)).collect(), arrows }
    }
}
