//! The game of a script's `position_moves` and `is_position`.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::WORK_A_STEP;
use super::compiled::{Machine, Tape};
use super::lua::{Entry, LuaScript, MOST_STEPS, Terms};
use super::syntax::{Tree, with_deep_stack};
use super::typed::{Statement, TypedRules, lower_script};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::{About, Game, Mover, Options, Pile, PositionRules};
use crate::text::counted;

/// What a call into Lua costs before any step is counted.
const STEPS_A_CALL: u64 = 500;

/// The rules for one number of piles.
struct Compiled {
    moves: Tape,
    /// Has one move, which leaves nothing, from each position that exists.
    is_position: Tape,
}

impl Compiled {
    fn new(rules: &TypedRules) -> Option<Self> {
        let test = [
            Statement::Fail { line: 0 }.only_if(rules.is_position.fails),
            Statement::Leave { piles: Vec::new(), line: 0 }.only_if(rules.is_position.value),
        ];
        Some(Self {
            moves: Tape::new(&rules.terms, &rules.moves, false)?,
            is_position: Tape::new(&rules.terms, &test, false)?,
        })
    }
}

struct PositionScript {
    tree: Tree,
    script: LuaScript,
    /// By the number of piles; None where the rules need Lua.
    compiled: RwLock<FxHashMap<usize, Option<Arc<Compiled>>>>,
}

pub(super) fn game(tree: Tree, script: LuaScript) -> Game {
    let name = script.name();
    let rule = format!("Change the piles as `position_moves` in {name} allows.");
    let about = About::new(name, format!("Own rules ({name})"), rule);
    Game::of_positions(about, PositionScript { tree, script, compiled: RwLock::default() })
}

impl PositionScript {
    fn compiled_for(&self, piles: usize) -> Result<Option<Arc<Compiled>>> {
        if let Some(known) = self.compiled.read().unwrap_or_else(PoisonError::into_inner).get(&piles) {
            return Ok(known.clone());
        }
        let (named, takes_more) = self.script.coupled.unwrap_or_default();
        if piles < named || piles > named && !takes_more {
            let wanted = format!("{}{}", if takes_more { "at least " } else { "" }, counted(named as u64, "pile"));
            return Err(Error::input(format!("`position_moves` takes {wanted}, not {piles}")).at(self.script.name()));
        }
        let rules = lower_script(&self.tree, Some(piles))?.ok();
        let compiled = with_deep_stack(|| rules.as_ref().and_then(Compiled::new))?.map(Arc::new);
        self.compiled.write().unwrap_or_else(PoisonError::into_inner).insert(piles, compiled.clone());
        Ok(compiled)
    }
}

impl PositionRules for PositionScript {
    fn pile_count(&self) -> Option<usize> {
        self.script.coupled.filter(|&(_, takes_more)| !takes_more).map(|(named, _)| named)
    }

    fn mover(&self, piles: usize, job: &Job) -> Result<Box<dyn Mover + '_>> {
        let compiled = self.compiled_for(piles)?.map(|tapes| (Machine::new(&tapes.moves), tapes));
        Ok(Box::new(ScriptMover { script: &self.script, compiled, job: job.clone() }))
    }

    fn place(&self, from: &[u64], to: Option<&[u64]>) -> String {
        let Some(to) = to else { return self.script.name().to_owned() };
        self.script.place_that_leaves(Entry::PositionMoves, from, to.iter().copied().map(Pile::new).collect())
    }
}

struct ScriptMover<'a> {
    script: &'a LuaScript,
    /// Both tapes come from the same terms, and that of the moves has the more registers.
    compiled: Option<(Machine, Arc<Compiled>)>,
    job: Job,
}

impl Mover for ScriptMover<'_> {
    fn is_position(&mut self, piles: &[u64]) -> Result<bool> {
        if !self.script.tests_positions {
            return Ok(true);
        }
        if let Some((machine, tapes)) = &mut self.compiled
            && machine.run(&tapes.is_position, piles, MOST_STEPS, &self.job).is_some()
        {
            return Ok(machine.runs().next().is_some());
        }
        let call = self.script.call(Entry::IsPosition, piles, Terms::USUAL, &self.job);
        call.outcome.map(|()| call.gathered.len() > 0)
    }

    fn moves(&mut self, piles: &[u64], next: &mut Options) -> Result<u64> {
        if let Some((machine, tapes)) = &mut self.compiled
            && let Some(steps) = machine.run(&tapes.moves, piles, MOST_STEPS, &self.job)
        {
            machine.runs().for_each(|(first, slopes, count)| next.leave_run(first, slopes, count));
            return Ok(steps * WORK_A_STEP);
        }
        let call = self.script.call(Entry::PositionMoves, piles, Terms::USUAL, &self.job);
        call.outcome?;
        let sizes: Vec<u64> = call.gathered.options().flatten().map(|pile| pile.size).collect();
        sizes.chunks(piles.len().max(1)).for_each(|position| next.leave(position));
        Ok((call.steps + STEPS_A_CALL) * WORK_A_STEP)
    }
}
