//! The exact set of lost positions, as a [`Diagram`].
//!
//! Fix the piles of every kind from L up. Which sums of the first L kinds are lost beside them
//! depends only on the *exits*: the sets of those sums for which a move in a fixed pile wins. The
//! answer is found for 0, 1, 2, … piles of kind L - 1 in turn, each answer giving the next its
//! exits, until they repeat.
//!
//! Few answers differ, so each is remembered with the exits that it relied on. It is the answer
//! again whenever those exits are there and no exit meets it.

use num_integer::lcm;
use smallvec::SmallVec;

use super::Goal;
use super::diagram::{Diagram, ENDED, Lasso, NOTHING, Set};
use crate::error::{Error, Limit, Result};
use crate::job::Budget;
use crate::misere::kinds::{Kind, Kinds};

/// Each level is a frame on the stack.
const MOST_LEVELS: usize = 1500;

#[derive(Clone)]
struct Answer {
    lost: Set,
    relied_on: SmallVec<[Set; 6]>,
}

/// The answers of one level.
#[derive(Default)]
struct Memory {
    /// Each answer is filed under one exit that it relied on, or under [`NOTHING`].
    filed: Vec<Vec<Answer>>,
    /// Scratch: which sets are among the exits.
    present: Vec<bool>,
}

#[derive(Default)]
pub(super) struct LostSets {
    goal: Goal,
    pub(super) diagram: Diagram,
    memories: Vec<Memory>,
}

impl LostSets {
    pub(super) fn new(goal: Goal) -> Self {
        Self { goal, ..Self::default() }
    }

    /// The lost sums of all the kinds, as a set at the diagram's top level.
    pub(super) fn of_all(&mut self, kinds: &Kinds, budget: &mut Budget) -> Result<Set> {
        if kinds.len() > MOST_LEVELS {
            return Err(Error::past(
                Limit::Piles,
                MOST_LEVELS,
                "the quotient still grows at the limit of {} different piles",
            ));
        }
        while self.diagram.top() < kinds.len() {
            self.diagram.add_level(budget)?;
            self.memories.push(Memory::default());
        }
        // In misère play the end is won, as if it had an exit.
        Ok(self.solve(kinds, kinds.len(), &[ENDED], budget)?.lost)
    }

    /// `exits` ascend.
    fn solve(&mut self, kinds: &Kinds, level: usize, exits: &[Set], budget: &mut Budget) -> Result<Answer> {
        if level == 0 {
            // The lost Nim heap is the least that has no exit.
            let mex = exits.iter().zip(ENDED..).take_while(|(exit, wanted)| *exit == wanted).count();
            let lost = if mex == 0 || self.goal == Goal::Values { ENDED + mex as Set } else { NOTHING };
            return Ok(Answer { lost, relied_on: exits[..mex].into() });
        }
        if let Some(answer) = self.recall(level, exits, budget)? {
            return Ok(answer);
        }
        let answer = self.work_out(kinds, level, exits, budget)?;
        budget.hold(Budget::spilled(&answer.relied_on))?;
        let filed = &mut self.memories[level - 1].filed;
        let file = answer.relied_on.iter().min_by_key(|&&exit| filed[exit as usize].len()).unwrap_or(&NOTHING);
        budget.push(&mut filed[*file as usize], answer.clone())?;
        Ok(answer)
    }

    fn recall(&mut self, level: usize, exits: &[Set], budget: &mut Budget) -> Result<Option<Answer>> {
        let Memory { filed, present } = &mut self.memories[level - 1];
        let sets = filed.len().max(exits.last().map_or(1, |&last| last as usize + 1));
        budget.reserve(filed, sets - filed.len())?;
        filed.resize_with(sets, Vec::new);
        present.clear();
        budget.reserve(present, sets)?;
        present.resize(sets, false);
        exits.iter().for_each(|&exit| present[exit as usize] = true);
        for &file in [NOTHING].iter().chain(exits) {
            budget.spend(1 + filed[file as usize].len() / 4)?;
            'answers: for answer in &filed[file as usize] {
                if answer.relied_on.iter().all(|&exit| present[exit as usize]) {
                    for &exit in exits {
                        if self.diagram.meet(level, answer.lost, exit, budget)? {
                            continue 'answers;
                        }
                    }
                    return Ok(Some(answer.clone()));
                }
            }
        }
        Ok(None)
    }

    fn work_out(&mut self, kinds: &Kinds, level: usize, exits: &[Set], budget: &mut Budget) -> Result<Answer> {
        let lassos = exits.iter().map(|&exit| self.diagram.lasso(level, exit));
        let (settled, period) =
            lassos.fold((1, 1), |(settled, period), exit| (exit.cycle_start.max(settled), lcm(period, exit.period())));
        let (mut terms, mut relied_on) = (SmallVec::<[Set; 6]>::new(), SmallVec::<[Set; 6]>::new());
        let (mut own_exits, mut all_exits) = (Vec::new(), Vec::new());
        let cycle_start = loop {
            let count = terms.len();
            budget.spend(count + exits.len())?;
            let mut same_phase = (settled..=count).rev().step_by(period).skip(1);
            if let Some(earlier) = same_phase.find(|&earlier| terms[earlier - 1] == terms[count - 1]) {
                break earlier;
            }
            if let Some(&one_fewer) = terms.last() {
                self.exits_by_moving(kinds, level - 1, one_fewer, &mut own_exits, budget)?;
            }
            all_exits.clone_from(&own_exits);
            all_exits.extend(exits.iter().map(|&exit| self.diagram.lasso(level, exit).term(count)));
            all_exits.retain(|&exit| exit != NOTHING);
            all_exits.sort_unstable();
            all_exits.dedup();
            let below = self.solve(kinds, level - 1, &all_exits, budget)?;
            for needed in below.relied_on.into_iter().filter(|needed| !own_exits.contains(needed)) {
                let provides = |exit: &Set| self.diagram.lasso(level, *exit).term(count) == needed;
                if !relied_on.iter().any(provides) {
                    relied_on.extend(exits.iter().copied().find(provides));
                }
            }
            terms.push(below.lost);
        };
        Ok(Answer { lost: self.diagram.number(level, Lasso { terms, cycle_start }, budget)?, relied_on })
    }

    /// The exits that a pile of the kind just above `level` gives, where `lost` is lost without it.
    fn exits_by_moving(
        &mut self,
        kinds: &Kinds,
        level: usize,
        lost: Set,
        exits: &mut Vec<Set>,
        budget: &mut Budget,
    ) -> Result<()> {
        exits.clear();
        for option in kinds.options(level as Kind) {
            exits.push(option.iter().try_fold(lost, |set, &kind| self.diagram.shift(level, set, kind, budget))?);
        }
        budget.spend(exits.len())
    }
}
