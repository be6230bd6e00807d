//! The listed moves, laid out so that a step is a few look-ups and asks no rules.

use super::parts::{Entry, Parts};
use crate::rng::Rng;
use crate::rules::{Pile, Position};

const ILLEGAL: u32 = u32::MAX;
/// A block of a mask up to this long is written with one store, whose surplus the next block overwrites.
const SHORT_BLOCK: usize = 32;

/// A position with the numbers of its parts, and the number of its moves.
#[derive(Clone, Default)]
pub(super) struct Indexed {
    position: Position,
    parts: Vec<u32>,
    moves: u64,
}

impl Indexed {
    #[inline]
    pub(super) fn position(&self) -> &Position {
        &self.position
    }

    #[inline]
    pub(super) fn has_move(&self) -> bool {
        self.moves > 0
    }
}

/// A legal move of the part in a place.
type Found<'a> = (usize, &'a Entry);

/// Each table by part has one more row, without moves, for a part that is unknown or absent.
pub(super) struct Tables {
    parts: Parts,
    is_independent: bool,
    /// By part: how many moves it has.
    counts: Vec<u32>,
    /// By part and kind of move: where that stands among the part's moves.
    ranks: Vec<u32>,
    /// The same as legal or not, with a short block to spare.
    masks: Vec<bool>,
    /// By action: its place and kind.
    meanings: Vec<(u32, u32)>,
}

impl Tables {
    pub(super) fn new(parts: Parts, is_independent: bool, blocks: usize) -> Self {
        let kinds = parts.kinds;
        let mut ranks = vec![ILLEGAL; (parts.all.len() + 1) * kinds];
        for (part, ranks) in parts.all.iter().zip(ranks.chunks_mut(kinds)) {
            part.moves.iter().zip(0..).for_each(|(entry, rank)| ranks[entry.kind as usize] = rank);
        }
        Self {
            counts: parts.all.iter().map(|part| part.moves.len() as u32).chain([0]).collect(),
            masks: ranks.iter().map(|&rank| rank != ILLEGAL).chain([false; SHORT_BLOCK]).collect(),
            meanings: (0..blocks as u32).flat_map(|place| (0..kinds as u32).map(move |kind| (place, kind))).collect(),
            parts,
            is_independent,
            ranks,
        }
    }

    pub(super) fn action_count(&self) -> usize {
        self.meanings.len()
    }

    #[inline]
    fn no_part(&self) -> u32 {
        self.parts.all.len() as u32
    }

    pub(super) fn knows(&self, board: &Indexed) -> bool {
        !board.parts.contains(&self.no_part())
    }

    /// Changes the position in any way.
    #[inline]
    pub(super) fn rewrite<T>(&self, board: &mut Indexed, change: impl FnOnce(&mut Position) -> T) -> T {
        let outcome = change(&mut board.position);
        self.index(board);
        outcome
    }

    fn index(&self, Indexed { position, parts, moves }: &mut Indexed) {
        let number = |piles: &[Pile]| self.parts.number(piles).map_or(self.no_part(), |number| number as u32);
        parts.clear();
        match self.is_independent {
            true => parts.extend(position.piles().iter().map(|&pile| number(&[pile]))),
            false => parts.push(number(position.piles())),
        }
        *moves = parts.iter().map(|&part| u64::from(self.counts[part as usize])).sum();
    }

    /// For each board in turn, whether each action is legal.
    pub(super) fn masks<'a>(&self, boards: impl ExactSizeIterator<Item = &'a Indexed>) -> Vec<bool> {
        let (kinds, length) = (self.parts.kinds, boards.len() * self.action_count());
        let (mut masks, mut at, blocks) = (vec![false; length + SHORT_BLOCK], 0, self.action_count() / kinds);
        for board in boards {
            for place in 0..blocks {
                let row = board.parts.get(place).copied().unwrap_or(self.no_part()) as usize * kinds;
                let (block, known) = (&mut masks[at..], &self.masks[row..]);
                match (block.first_chunk_mut::<SHORT_BLOCK>(), known.first_chunk()) {
                    (Some(block), Some(known)) if kinds <= SHORT_BLOCK => *block = *known,
                    _ => block[..kinds].copy_from_slice(&known[..kinds]),
                }
                at += kinds;
            }
        }
        masks.truncate(length);
        masks
    }

    #[inline(always)]
    pub(super) fn find(&self, board: &Indexed, action: usize) -> Option<Found<'_>> {
        let &(place, kind) = self.meanings.get(action)?;
        let part = *board.parts.get(place as usize)? as usize;
        let rank = self.ranks[part * self.parts.kinds + kind as usize];
        Some((place as usize, self.parts.all.get(part)?.moves.get(rank as usize)?))
    }

    /// A legal move, each equally likely.
    #[inline(always)]
    pub(super) fn draw(&self, board: &Indexed, rng: &mut Rng) -> Option<Found<'_>> {
        let rank = board.has_move().then(|| rng.below(board.moves))?;
        // It passes over all parts: where the rank falls is a branch that no processor predicts.
        let (mut place, mut before, mut reached) = (0, 0, 0);
        for &part in &board.parts {
            reached += u64::from(self.counts[part as usize]);
            place += usize::from(reached <= rank);
            before = std::hint::select_unpredictable(reached <= rank, reached, before);
        }
        Some((place, &self.parts.all[board.parts[place] as usize].moves[(rank - before) as usize]))
    }

    #[inline]
    pub(super) fn action(&self, (place, entry): Found<'_>) -> usize {
        place * self.parts.kinds + entry.kind as usize
    }

    #[inline(always)]
    pub(super) fn play(&self, board: &mut Indexed, found @ (place, entry): Found<'_>) {
        for (index, pile) in self.changes(&board.position, found) {
            match board.position.piles_mut().get_mut(index) {
                Some(was) => *was = pile,
                None => board.position.piles_mut().push(pile),
            }
        }
        let Some(left) = entry.leaves else { return self.index(board) };
        let was = std::mem::replace(&mut board.parts[place], left);
        board.moves = board.moves + u64::from(self.counts[left as usize]) - u64::from(self.counts[was as usize]);
    }

    /// What a part's move changes in the whole position.
    #[inline(always)]
    pub(super) fn changes<'a>(
        &self,
        position: &Position,
        (place, entry): Found<'a>,
    ) -> impl Iterator<Item = (usize, Pile)> + use<'a> {
        let shift = if self.is_independent { position.piles().len() - 1 } else { 0 };
        entry.chosen.changes().iter().map(move |&(at, pile)| (if at == 0 { place } else { at + shift }, pile))
    }
}
