//! One attempt at a proof: the rules in each numeration, and the steps that are left.

use std::sync::Arc;

use super::checker::{Ending, Logic, Model, Numeration, Obstacle, Translated};
use crate::error::{ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rules::Game;
use crate::rules::typed::TypedRules;

pub(super) struct Workshop<'a> {
    pub(super) game: &'a Game,
    pub(super) rules: &'a TypedRules,
    pub(super) job: &'a Job,
    allowed: u64,
    left: u64,
    pub(super) spent: u64,
    /// What the latest piece of work that was given up ran out of.
    pub(super) shortage: Option<Limit>,
    translations: Vec<(Numeration, Option<Arc<Ending>>)>,
}

impl<'a> Workshop<'a> {
    pub(super) fn new(game: &'a Game, rules: &'a TypedRules, steps: u64, job: &'a Job) -> Self {
        Self { game, rules, job, allowed: steps, left: steps, spent: 0, shortage: None, translations: Vec::new() }
    }

    /// Sets aside all but one `share`th of the allowance, until it is [restored](Self::restore).
    pub(super) fn keep_share(&mut self, share: u64) {
        self.left = self.left.min(self.allowed / share);
    }

    /// What is found must not be lost for want of the few steps that stating it takes.
    pub(super) fn restore(&mut self) {
        self.left = self.allowed.saturating_sub(self.spent).max(self.allowed / 4);
    }

    /// Runs `work` on one `share`th of the steps that are left. Where those or the memory run out, the
    /// limit error is an obstacle like any other.
    pub(super) fn translate<T>(
        &mut self,
        share: u64,
        numeration: Numeration,
        work: impl FnOnce(&mut Logic) -> Translated<T>,
    ) -> Result<Translated<T>> {
        self.job.check()?;
        let steps = self.left / share;
        let mut logic = Logic::new(numeration, steps, self.job);
        let outcome = work(&mut logic);
        // Work that is refused before it starts costs nothing like its price.
        let spent = logic.spent().min(steps);
        (self.left, self.spent) = (self.left - spent, self.spent + spent);
        match outcome {
            Err(Obstacle::Error(error)) if error.kind() != ErrorKind::Limit => return Err(error),
            Err(Obstacle::Error(ref error)) => self.shortage = error.limit_passed(),
            _ => {}
        }
        Ok(outcome)
    }

    /// Like [`translate`](Self::translate), for work that meets no other obstacle. None where it runs out.
    pub(super) fn with_share<T>(
        &mut self,
        share: u64,
        numeration: Numeration,
        work: impl FnOnce(&mut Logic) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.translate(share, numeration, |logic| Ok(work(logic)?))?.ok())
    }

    /// The same game with the same rank, if its rules can be said in this numeration.
    pub(super) fn in_numeration(&mut self, game: &Arc<Ending>, numeration: Numeration) -> Result<Option<Arc<Ending>>> {
        if game.model().numeration() == numeration {
            return Ok(Some(Arc::clone(game)));
        }
        if let Some((_, known)) = self.translations.iter().find(|known| known.0 == numeration) {
            return Ok(known.clone());
        }
        let rules = self.rules;
        let translated = self.translate(3, numeration, |logic| {
            let model = Model::new(logic, rules)?;
            Ok(Ending::check(logic, model, game.rank().to_vec())?)
        })?;
        let translated = translated.ok().flatten().map(Arc::new);
        self.translations.push((numeration, translated.clone()));
        Ok(translated)
    }
}
