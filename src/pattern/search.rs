//! The one policy for how far a table is computed, and when a theorem or a period takes over.
//!
//! A table grows until it proves its period or reaches the last heap that is wanted. Where nobody
//! has named that heap, it also stops when [`PATIENCE`] is spent. Work is charged at fixed heaps,
//! by an estimate that follows from the rules and the values alone, so a search ends at the same
//! heap on any machine and any number of threads. Patterns and ranges of values let a long table go on
//! in a window; the solver, which reads values in any order, does not.

use super::examiner::Examiner;
use super::{Checkpoint, Pattern, Proof, Sequence};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::grundy::{ClosedForm, GrundyTable};
use crate::job::{Job, Stage};
use crate::rules::{Game, Source, Structure};
use crate::text::grouped;

/// The work of a search that has no last heap, in steps of about a nanosecond.
const PATIENCE: u64 = 4_000_000_000;

/// How long a table is made for the sake of a conjecture: usually, where each heap costs much, and
/// where a pile's answer will rest on it.
const LAST_FOR_A_GUESS: u64 = 100_000;
pub(crate) const LAST_WITH_COSTLY_HEAPS: u64 = 4_096;
const LAST_FOR_AN_ANSWER: u64 = 1 << 17;

/// A closed form stands in for the rules only past this heap.
const LAST_CONFIRMED: u64 = 100_000;

/// A table that a limit of the rules cuts shorter than this shows nothing.
const FEWEST_TELLING_HEAPS: u64 = 33;

/// A request for the values of single heaps in normal play, and for their pattern.
#[must_use]
pub struct PatternSearch<'a> {
    game: &'a Game,
    last: Option<u64>,
    checkpoint: Option<&'a mut Checkpoint>,
}

/// Where a table stops, unless it proves a period first.
#[derive(Clone, Copy)]
enum Goal {
    /// Past the limit of a table, only if a window opens before the usual work is spent.
    Heap(u64),
    /// That heap, or sooner when so much work is spent.
    Patiently(u64, u64),
}

impl Goal {
    fn last(self) -> u64 {
        let (Self::Heap(last) | Self::Patiently(last, _)) = self;
        last
    }
}

impl<'a> PatternSearch<'a> {
    /// A search that ends with a proof, or after a fixed amount of work: a few seconds' worth.
    pub fn new(game: &'a Game) -> Self {
        Self { game, last: None, checkpoint: None }
    }

    /// Goes as far as this heap, however long that takes, and computes none beyond it.
    pub fn up_to(self, last: impl Into<Option<u64>>) -> Self {
        Self { last: last.into(), ..self }
    }

    /// Goes on from the table in `checkpoint`, and keeps the longer table there.
    pub fn checkpoint(self, checkpoint: impl Into<Option<&'a mut Checkpoint>>) -> Self {
        Self { checkpoint: checkpoint.into(), ..self }
    }

    /// The pattern alone, for a survey. In a hurry the prover gets less work.
    pub(crate) fn pattern(self, is_hurried: bool, job: &Job) -> Result<Pattern> {
        self.sequence(job)?.surest_pattern(is_hurried, job)
    }

    /// As much of the sequence as shows its pattern.
    pub(super) fn sequence(mut self, job: &Job) -> Result<Sequence> {
        let table = self.begin(self.last)?;
        let examiner = Examiner::of(&table);
        let usual = match table.structure() {
            Structure::Code(code) if code.most_parts() > 2 || !code.cycle().is_empty() => LAST_WITH_COSTLY_HEAPS,
            Structure::Unknown => self.game.source().map_or(LAST_WITH_COSTLY_HEAPS, Source::usual_last_heap),
            _ if examiner.can_prove() => u64::MAX,
            _ => LAST_FOR_A_GUESS,
        };
        let goal = self.last.map_or(Goal::Patiently(usual.min(table.limit()), PATIENCE), Goal::Heap);
        let sequence = self.extend(table.allowing_a_window(goal.last()), examiner, goal, job)?;
        self.last.filter(|&last| !sequence.reaches(last)).map_or(Ok(()), |last| sequence.table().admit(last))?;
        Ok(sequence)
    }

    /// The sequence up to `heap` if that is in reach, and otherwise a table to conjecture from.
    pub(crate) fn towards(mut self, heap: u64, job: &Job) -> Result<Sequence> {
        let table = self.begin(self.last)?;
        let examiner = Examiner::of(&table);
        let usual = match table.structure() {
            Structure::Unknown => self.game.source().map_or(LAST_FOR_AN_ANSWER, Source::usual_last_heap),
            _ if examiner.can_prove() || heap <= table.limit() => u64::MAX,
            _ => LAST_FOR_AN_ANSWER,
        };
        self.last.map_or(Ok(()), |last| table.admit(last))?;
        let patiently = Goal::Patiently(heap.min(usual).min(table.limit()), PATIENCE);
        let goal = self.last.map_or(patiently, |last| Goal::Heap(last.min(heap)));
        // Austin's theorem gives values but no moves, so it serves only for heaps that no table will reach.
        self.extend(table, if heap <= LAST_FOR_AN_ANSWER { examiner.without_austin() } else { examiner }, goal, job)
    }

    /// A sequence that reaches `heap`, however long its table takes.
    pub(crate) fn reaching(mut self, heap: u64, job: &Job) -> Result<Sequence> {
        let last = self.last.map_or(heap, |last| last.min(heap));
        let table = self.begin(Some(last))?.allowing_a_window(last);
        let (examiner, limit) = (Examiner::of(&table), table.limit());
        if ClosedForm::of(self.game).is_some() {
            let last = last.min(LAST_CONFIRMED);
            let sequence = self.extend(table, examiner.not_before(last), Goal::Heap(last), job)?;
            sequence.proof().ok_or_else(|| Error::failure("the rules contradict the closed form"))?;
            return Ok(sequence);
        }
        let needs_a_period = last > limit && !table.may_reach_in_a_window(last);
        let goal =
            if needs_a_period && examiner.can_prove() { Goal::Patiently(limit, PATIENCE) } else { Goal::Heap(last) };
        let sequence = self.extend(table, examiner, goal, job)?;
        if sequence.reaches(heap) {
            return Ok(sequence);
        }
        let most = last.min(sequence.table().limit());
        let [largest, computed] = [most, sequence.table().len() - 1].map(grouped);
        let message = format!(
            "heap `{heap}` is too large: a table goes up to heap {largest}, and heaps 0 to {computed} prove no period to continue it"
        );
        Err(Error::over(Limit::LastHeap, most, message))
    }

    /// The table to go on from, with no heap beyond `last`.
    fn begin(&mut self, last: Option<u64>) -> Result<GrundyTable> {
        if self.game.is_misere() {
            return Err(Error::input(format!("Grundy values belong to normal play, and this is {}", self.game)));
        }
        match &mut self.checkpoint {
            Some(checkpoint) => checkpoint.table(self.game, last),
            None => GrundyTable::empty(self.game),
        }
    }

    fn extend(&mut self, mut table: GrundyTable, examiner: Examiner, goal: Goal, job: &Job) -> Result<Sequence> {
        let last = goal.last();
        if !table.may_reach_in_a_window(last) {
            table.admit(last)?;
        }
        let total = matches!(goal, Goal::Heap(_)).then(|| (last + 1).saturating_sub(table.len()));
        let outcome = self.seek_proof(&mut table, examiner, goal, &job.stage("heaps", total), job);
        self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.close(&table, job))?;
        // Rules whose moves multiply fast may still show their pattern in the heaps that they reached.
        let may_end_here = total.is_none() && table.len() >= FEWEST_TELLING_HEAPS;
        match outcome {
            Err(error) if error.kind() == ErrorKind::Limit && may_end_here => Ok(Sequence::cut_short(table, error)),
            outcome => Ok(Sequence::with_proof(table, outcome?)),
        }
    }

    fn seek_proof(
        &mut self,
        table: &mut GrundyTable,
        mut examiner: Examiner,
        goal: Goal,
        stage: &Stage,
        job: &Job,
    ) -> Result<Option<Proof>> {
        let (last, mut work_left) = match goal {
            Goal::Heap(last) => (last, (last > table.limit()).then_some(PATIENCE)),
            Goal::Patiently(last, work) => (last, Some(work)),
        };
        loop {
            let first = table.len();
            let next_charge = if work_left.is_some() { first + first / 16 + 3 } else { u64::MAX };
            let stop = last.min(examiner.next_heap()).min(next_charge);
            while table.len() <= stop {
                table.advance(stop, stage, job)?;
                self.checkpoint.as_mut().map_or(Ok(()), |checkpoint| checkpoint.save_when_due(table))?;
            }
            if matches!(goal, Goal::Patiently(..)) || table.window().is_none() {
                work_left = work_left.map(|left| left.saturating_sub(table.work_since(first)));
            }
            let is_over = work_left == Some(0) || table.len() > last;
            let proof = if is_over || table.len() > examiner.next_heap() { examiner.look(table) } else { None };
            if is_over || proof.is_some() {
                return Ok(proof);
            }
        }
    }
}

impl Sequence {
    /// Goes on towards `last` for a quarter of the usual work, to put a conjecture to a harder test.
    pub(crate) fn further(self, last: u64, job: &Job) -> Result<Self> {
        if self.proof().is_some() || self.stopped_by().is_some() {
            return Ok(self);
        }
        let table = self.into_table();
        let (game, goal) = (table.game().clone(), Goal::Patiently(last.min(table.limit()), PATIENCE / 4));
        let examiner = Examiner::of(&table);
        PatternSearch::new(&game).extend(table, examiner, goal, job)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_runs_out_at_the_same_heap_on_any_threads_and_in_any_slices() {
        for (name, work) in [
            ("0.6", 25_000_000),
            ("0.06", 2_000_000),
            ("0.F6", 300_000),
            ("subtract:squares", 200_000),
            ("fibonacci", 200_000),
        ] {
            let game: Game = name.parse().unwrap();
            let reached = |threads: usize, work: u64| {
                let table = GrundyTable::empty(&game).unwrap();
                let (examiner, goal) = (Examiner::of(&table), Goal::Patiently(table.limit(), work));
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| {
                    PatternSearch::new(&game).extend(table, examiner, goal, &Job::new()).unwrap().table().len()
                })
            };
            let alone = reached(1, work);
            assert_eq!(alone, reached(3, work), "{name}");
            assert!(reached(1, work / 20) < alone && (name != "0.6" || alone > 1 << 14), "{name}: {alone}");
        }
    }
}
