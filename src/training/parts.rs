//! Every move that play from some starts can meet, listed once.
//!
//! A *part* is what a move looks at: one pile where piles are independent, else the whole position.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Actions;
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::{GO_ON, Game, Move, Pile, Position, STOP};
use crate::text::grouped;

/// Fresh piles below this size are found without hashing.
const FRESH_SIZES: u64 = 1 << 16;

/// What a move does, said so that it means the same in any part. The fields' order is that of the actions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Kind {
    /// The piles that it adds, and those that it changes.
    counts: (usize, usize),
    /// Each pile that changes, with the counters that leave it.
    takes: SmallVec<[(usize, i64); 2]>,
    /// The parts of a split but the last, which follows from them.
    split_off: SmallVec<[u64; 2]>,
    /// Tells apart moves that differ only in the states that they leave.
    twin: usize,
}

impl Kind {
    fn of(part: &Position, chosen: &Move) -> Self {
        let (piles, changes) = (part.piles(), chosen.changes());
        let (changed, added) = changes.split_at(changes.partition_point(|change| change.0 < piles.len()));
        let moved_on: u64 = added.iter().map(|(_, pile)| pile.size()).fold(0, u64::wrapping_add);
        let take = |&(index, left): &(usize, Pile)| {
            (index, piles[index].size().wrapping_sub(left.size()).wrapping_sub(moved_on) as i64)
        };
        Self {
            counts: (added.len(), changed.len()),
            takes: changed.iter().map(take).collect(),
            split_off: changes[..added.len()].iter().map(|(_, pile)| pile.size()).collect(),
            twin: 0,
        }
    }
}

pub(super) struct Entry {
    pub(super) kind: u32,
    /// The part that it leaves, unless it leaves several.
    pub(super) leaves: Option<u32>,
    pub(super) chosen: Move,
}

pub(super) struct Part {
    pub(super) piles: Position,
    /// Ascending by kind.
    pub(super) moves: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Parts {
    pub(super) all: Vec<Part>,
    /// How many kinds of move there are.
    pub(super) kinds: usize,
    numbers: FxHashMap<Box<[Pile]>, u32>,
    fresh: Vec<Option<u32>>,
}

pub(super) fn too_many(most: usize, what: &str) -> Error {
    let message = format!("an environment has at most {} {what}", grouped(most as u64));
    Error::over(Limit::Moves, most as u64, message).advise("use fewer or smaller piles")
}

impl Parts {
    pub(super) fn reached_from(game: &Game, roots: impl Iterator<Item = Position>, job: &Job) -> Result<Self> {
        let (mut parts, stage) = (Self::default(), job.stage("positions", None));
        for root in roots {
            parts.add(root.piles())?;
        }
        // With each kind, its number in the order of finding; by that number, the last part that had it.
        let (mut kinds, mut last_users) = (FxHashMap::<Kind, u32>::default(), Vec::new());
        let (mut next, mut room, is_independent) = (0, Actions::MOST_MOVES, game.has_independent_piles());
        while let Some(part) = parts.all.get(next).map(|part| part.piles.clone()) {
            job.check()?;
            let mut moves = Vec::new();
            let _ = game.visit_moves(&part, |legal| {
                moves.push(Entry { kind: 0, leaves: None, chosen: legal.clone() });
                if moves.len() > Actions::MOST_ACTIONS { STOP } else { GO_ON }
            });
            game.fault()?;
            room = room.checked_sub(moves.len()).ok_or_else(|| too_many(Actions::MOST_MOVES, "moves in all"))?;
            for Entry { kind: number, leaves, chosen } in &mut moves {
                let mut kind = Kind::of(&part, chosen);
                loop {
                    *number = *kinds.entry(kind.clone()).or_insert(last_users.len() as u32);
                    last_users.resize(kinds.len(), usize::MAX);
                    if std::mem::replace(&mut last_users[*number as usize], next) != next {
                        break;
                    }
                    kind.twin += 1;
                }
                *leaves = match chosen.changes() {
                    _ if !is_independent => Some(parts.add(part.after(chosen).piles())?),
                    &[(_, pile)] => Some(parts.add(&[pile])?),
                    split => split.iter().try_for_each(|&(_, pile)| parts.add(&[pile]).map(drop)).map(|()| None)?,
                };
            }
            if kinds.len() > Actions::MOST_ACTIONS {
                return Err(too_many(Actions::MOST_ACTIONS, "actions"));
            }
            parts.all[next].moves = moves;
            next += 1;
            stage.advance(1);
        }
        parts.renumber(kinds);
        Ok(parts)
    }

    fn add(&mut self, piles: &[Pile]) -> Result<u32> {
        if let Some(number) = self.number(piles) {
            return Ok(number as u32);
        }
        if self.all.len() == Actions::MOST_PARTS {
            return Err(too_many(Actions::MOST_PARTS, "different piles, or positions of coupled piles"));
        }
        let number = self.all.len() as u32;
        if let Some(size) = fresh_size(piles) {
            self.fresh.resize(self.fresh.len().max(size + 1), None);
            self.fresh[size] = Some(number);
        } else {
            self.numbers.insert(piles.into(), number);
        }
        self.all.push(Part { piles: piles.iter().copied().collect(), moves: Vec::new() });
        Ok(number)
    }

    /// Numbers the kinds in their own order, which does not depend on how they were found.
    fn renumber(&mut self, kinds: FxHashMap<Kind, u32>) {
        let (mut ranks, mut sorted) = (vec![0; kinds.len()], Vec::from_iter(kinds));
        sorted.sort_unstable();
        sorted.iter().zip(0..).for_each(|((_, found), rank)| ranks[*found as usize] = rank);
        for part in &mut self.all {
            part.moves.iter_mut().for_each(|entry| entry.kind = ranks[entry.kind as usize]);
            part.moves.sort_unstable_by_key(|entry| entry.kind);
        }
        self.kinds = ranks.len();
    }

    #[inline(always)]
    pub(super) fn number(&self, piles: &[Pile]) -> Option<usize> {
        match fresh_size(piles) {
            Some(size) => *self.fresh.get(size)?,
            None => self.looked_up(piles),
        }
        .map(|number| number as usize)
    }

    #[inline(never)]
    fn looked_up(&self, piles: &[Pile]) -> Option<u32> {
        self.numbers.get(piles).copied()
    }

    /// Where piles are independent: the most places that play from each pile can fill, its own included.
    pub(super) fn places(&self) -> Vec<usize> {
        let leaves = |chosen: &'_ Move| -> SmallVec<[usize; 2]> {
            chosen.changes().iter().filter_map(|&(_, pile)| self.number(&[pile])).collect()
        };
        let (mut places, mut waiting) = (vec![0usize; self.all.len()], Vec::from_iter(0..self.all.len()));
        while let Some(part) = waiting.pop() {
            let (moves, before) = (self.all[part].moves.iter().map(|entry| leaves(&entry.chosen)), waiting.len());
            if places[part] == 0 {
                waiting.push(part);
                waiting.extend(moves.clone().flatten().filter(|&leaf| places[leaf] == 0));
            }
            if waiting.len() == before + 1 {
                let filled = moves.map(|leaves| leaves.iter().map(|&leaf| places[leaf]).fold(0, usize::saturating_add));
                places[part] = filled.max().unwrap_or(1);
                waiting.pop();
            }
        }
        places
    }
}

#[inline]
fn fresh_size(piles: &[Pile]) -> Option<usize> {
    match piles {
        [pile] if pile.state() == 0 && pile.size() < FRESH_SIZES => Some(pile.size() as usize),
        _ => None,
    }
}
