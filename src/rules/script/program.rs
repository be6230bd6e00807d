//! The game of a script's `moves`.

use std::sync::Arc;

use super::exploration::{Exploration, PILES_A_BATCH, Store};
use super::listing::{Gathered, Listing};
use super::lua::Terms;
use super::moves_function::MovesFunction;
use super::{STEPS_A_SAMPLED_OPTION, STEPS_TO_ADMIT, WORK_A_STEP, pile_name, within_allowance};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::{About, Flow, LARGEST_PLAYED_PILE, Leaves, Pile, PileRules};
use crate::text::grouped;

const LAST_HEAP: u64 = 1_000_000;
/// A huge pile is within reach only if its moves shrink it fast, which soon shows.
const STEPS_TO_ADMIT_HUGE: u64 = 30_000_000;

#[derive(Clone)]
pub(crate) struct Script {
    moves: Arc<MovesFunction>,
    store: Arc<Store>,
}

impl Script {
    pub(super) fn new(moves: MovesFunction) -> Self {
        Self { moves: Arc::new(moves), store: Arc::default() }
    }

    fn explore(&self, roots: Vec<Pile>, most_steps: u64, job: &Job) -> Result<()> {
        // Pile 0 comes first: any pile may end as it, and whether it has moves shapes every option.
        [vec![Pile::EMPTY], roots]
            .into_iter()
            .try_for_each(|roots| Exploration::new(&self.moves, &self.store, most_steps, job).run(roots))
    }

    fn listing(&self, pile: Pile) -> Arc<Listing> {
        let late = || self.expand_pile(pile, &Job::new()).ok().and_then(|()| self.store.get(pile));
        self.store.get(pile).or_else(late).expect("a pile is admitted before its moves are visited")
    }

    /// A position writes a pile that is gone as 0, so it could not also hold a 0 that has moves.
    fn refuse_live_empty_pile(&self) -> Result<()> {
        let Some(pile) = self.store.live_empty() else { return Ok(()) };
        Err(Error::input(format!(
            "{}: {} has a move, but in a position 0 is a pile that is gone; number the piles from 1, \
             or keep to tables and patterns in normal play",
            self.moves.name(),
            pile_name(pile)
        )))
    }
}

impl PileRules for Script {
    fn about(&self) -> About {
        let name = self.moves.name();
        About::new(name, format!("Own rules ({name})"), format!("Replace one pile as `moves` in {name} allows."))
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        self.listing(pile).visit(visit)
    }

    fn admit_pile(&self, pile: Pile, job: &Job) -> Result<()> {
        self.expand_pile(pile, job)?;
        self.refuse_live_empty_pile()
    }

    fn admit_heaps(&self, last: u64, job: &Job) -> Result<()> {
        self.expand_heaps(last, job)?;
        self.refuse_live_empty_pile()
    }

    fn expand_pile(&self, pile: Pile, job: &Job) -> Result<()> {
        if self.store.get(pile).is_some() {
            return Ok(());
        }
        let most_steps = if pile.size > LARGEST_PLAYED_PILE { STEPS_TO_ADMIT_HUGE } else { STEPS_TO_ADMIT };
        self.explore(vec![pile], most_steps, job)
    }

    fn expand_heaps(&self, last: u64, job: &Job) -> Result<()> {
        if last > LAST_HEAP {
            let message = format!("heap `{last}` is too large for a script: the limit is {}", grouped(LAST_HEAP));
            return Err(Error::over(Limit::LastHeap, LAST_HEAP, message));
        }
        let heaps: Vec<Pile> = (0..=last).map(Pile::new).filter(|&pile| self.store.get(pile).is_none()).collect();
        let stage = job.stage("piles", Some(heaps.len() as u64));
        for batch in heaps.chunks(PILES_A_BATCH) {
            self.explore(batch.iter().rev().copied().collect(), u64::MAX, job)?;
            stage.advance(batch.len() as u64);
        }
        Ok(())
    }

    fn last_heap(&self) -> u64 {
        LAST_HEAP
    }

    fn option_count(&self, pile: Pile) -> u128 {
        self.listing(pile).count as u128
    }

    fn confirms(&self, _: Pile, _: &[Pile]) -> bool {
        false
    }

    fn listing_work(&self, pile: Pile) -> u64 {
        self.listing(pile).steps * WORK_A_STEP
    }

    fn sample_options(&self, pile: Pile, most: usize) -> Result<(Vec<Leaves>, bool)> {
        let terms = Terms { most_steps: most as u64 * STEPS_A_SAMPLED_OPTION, drops_zero: true };
        let call = self.moves.call(pile, terms, &Job::new());
        let mut remaining = Gathered::default();
        for leaves in call.gathered.options() {
            remaining.push(leaves.iter().copied().filter(|&part| !self.store.is_gone(part)));
        }
        let found = remaining.distinct_options().into_iter().map(Leaves::from_slice).collect();
        Ok((found, within_allowance(call.outcome)?.is_some()))
    }
}
