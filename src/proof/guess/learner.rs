//! Learning an automaton from a table: two beginnings of words are one state if no ending within the
//! table tells them apart.

use smallvec::SmallVec;

use super::sample::{Sample, Speller};
use crate::error::Result;
use crate::proof::checker::{Automaton, Logic, Subject, Track};

const MOST_STATES: usize = 400;
/// A state must be seen to go on for this many digits within the table, or the table is too small to tell.
const FEWEST_DIGITS_AHEAD: usize = 2;

/// The words of the table that are in the set. Leading zeros stay at the root.
struct Tree {
    nodes: Vec<Node>,
    steps: usize,
}

struct Node {
    /// Ascending by letter.
    children: SmallVec<[(u32, u32); 2]>,
    /// The length of the shortest ending that is in the set.
    nearest: usize,
}

/// An automaton that agrees with the table on all numbers that have as many digits as the table holds in full.
pub(super) fn learn(
    logic: &mut Logic,
    sample: &Sample,
    subject: Subject,
    tracks: &[Track],
) -> Result<Option<Automaton>> {
    let places = logic.numeration.places().take_while(|&place| place <= u128::from(sample.side));
    let side = places.last().unwrap_or(1) as u64;
    let (speller, letters) = (Speller::new(logic.numeration, side), logic.letters(tracks)?);
    let mut tree =
        Tree { nodes: vec![Node { children: [(0, 0)].into_iter().collect(), nearest: usize::MAX }], steps: 0 };
    let mut word = Vec::new();
    for (mut numbers, value) in sample.rows_where(|value| subject != Subject::Lost || value == 0) {
        numbers.extend((subject != Subject::Lost).then_some(value));
        if numbers.iter().all(|&number| number < side) {
            speller.spell(&numbers, &mut word);
            tree.insert(&word[word.iter().take_while(|&&letter| letter == 0).count()..]);
            logic.spend(4 * word.len())?;
        }
    }
    // Each state is the node of its shortest word, if there is one, with the length of that word.
    let (mut states, mut rows) = (vec![(Some(0), 0)], Vec::new());
    while let Some(&(node, depth)) = states.get(rows.len()) {
        let Some(ahead) = speller.length.checked_sub(depth + 1) else { return Ok(None) };
        let mut row = Vec::new();
        for letter in 0..letters as u32 {
            let child = node.and_then(|node| tree.child(node, letter));
            // What has no member in the table is taken to have none at all.
            let alike =
                |known: Option<u32>| if child.is_none() { known.is_none() } else { tree.agree(known, child, ahead) };
            let same = states.iter().map(|state| state.0).position(alike);
            row.push(same.unwrap_or(states.len()) as u32);
            if same.is_none() {
                if states.len() == MOST_STATES || (child.is_some() && ahead < FEWEST_DIGITS_AHEAD) {
                    return Ok(None);
                }
                states.push((child, if child.is_some() { depth + 1 } else { 0 }));
            }
        }
        logic.spend(std::mem::take(&mut tree.steps))?;
        rows.push(row);
    }
    let accepting: Vec<bool> =
        states.iter().map(|state| state.0.is_some_and(|node| tree.nodes[node as usize].nearest == 0)).collect();
    let Some(learned) = logic.adopt(tracks, &rows, &accepting)? else { return Ok(None) };
    logic.spend(4 * tree.nodes.len() + learned.states() * letters * speller.length)?;
    Ok(tree.is_matched_by(&learned, speller.length).then_some(learned))
}

impl Tree {
    fn insert(&mut self, word: &[usize]) {
        let mut at = 0;
        for (read, &letter) in word.iter().enumerate() {
            let (fresh, node) = (self.nodes.len() as u32, &mut self.nodes[at]);
            node.nearest = node.nearest.min(word.len() - read);
            let index = node.children.partition_point(|child| child.0 < letter as u32);
            if node.children.get(index).is_none_or(|child| child.0 != letter as u32) {
                node.children.insert(index, (letter as u32, fresh));
            }
            at = node.children[index].1 as usize;
            if at == fresh as usize {
                self.nodes.push(Node { children: SmallVec::new(), nearest: usize::MAX });
            }
        }
        self.nodes[at].nearest = 0;
    }

    fn child(&self, node: u32, letter: u32) -> Option<u32> {
        self.nodes[node as usize].children.iter().find(|child| child.0 == letter).map(|child| child.1)
    }

    /// Whether the same endings of up to `ahead` letters are in the set.
    fn agree(&mut self, a: Option<u32>, b: Option<u32>, ahead: usize) -> bool {
        self.steps += 4;
        let nearest =
            |node: Option<u32>| node.map(|node| self.nodes[node as usize].nearest).filter(|&length| length <= ahead);
        if nearest(a) != nearest(b) {
            return false;
        }
        let (Some(a), Some(b), Some(_), Some(ahead)) = (a, b, nearest(a), ahead.checked_sub(1)) else { return true };
        [(a, b, true), (b, a, false)].into_iter().all(|(own, other, is_first)| {
            (0..self.nodes[own as usize].children.len()).all(|index| {
                let (letter, child) = self.nodes[own as usize].children[index];
                let twin = self.child(other, letter);
                (twin.is_some() && !is_first) || self.agree(Some(child), twin, ahead)
            })
        })
    }

    /// Whether the automaton accepts every word of the tree, and no other of up to `length` letters.
    fn is_matched_by(&self, automaton: &Automaton, length: usize) -> bool {
        let (mut members, mut waiting) = (0u64, vec![(0, 0)]);
        while let Some((node, state)) = waiting.pop() {
            let Node { children, nearest } = &self.nodes[node as usize];
            if (*nearest == 0) != automaton.accepts_in(state) {
                return false;
            }
            members += u64::from(*nearest == 0);
            let deeper = children.iter().filter(|child| child.1 != 0);
            waiting.extend(deeper.map(|&(letter, child)| (child, automaton.row(state)[letter as usize])));
        }
        let states = 0..automaton.states() as u32;
        let mut endings: Vec<u64> = states.clone().map(|state| automaton.accepts_in(state).into()).collect();
        for _ in 0..length {
            endings =
                states.clone().map(|state| automaton.row(state).iter().map(|&to| endings[to as usize]).sum()).collect();
        }
        endings[0] == members
    }
}
