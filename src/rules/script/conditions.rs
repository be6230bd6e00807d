//! The game of one-line rules, for taking and for splitting.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::line::{Kind, Line, Row};
use super::lua::MOST_STEPS;
use super::{STEPS_A_SAMPLED_OPTION, STEPS_TO_ADMIT, WORK_A_STEP, expand_each, within_allowance};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::pile_rules::taken_to_leave;
use crate::rules::{About, Dialect, Flow, GO_ON, Leaves, MoveKind, Pile, PileRules, refuse_state};
use crate::text::{grouped, listed, shortened};

/// A table this long takes 5 billion tests, and up to 625 MB for their results.
const LAST_HEAP: u64 = 100_000;
/// What can be reached within seconds, when nobody has asked for a table.
const LARGEST_ADMITTED: u64 = 20_000;
/// What testing an amount may cost besides [`STEPS_TO_ADMIT`], so that a plain rule reaches that far in Lua too.
const STEPS_A_PLAIN_TEST: u64 = 64;
const PILES_A_BATCH: u64 = 512;
const LONGEST_NAME: usize = 200;

struct Condition {
    kind: Kind,
    text: String,
    line: Line,
    /// By pile size.
    rows: Box<[OnceLock<Row>]>,
}

impl Condition {
    fn new(kind: Kind, text: &str, dialect: Dialect) -> Result<Self> {
        let rows = (0..=LAST_HEAP).map(|_| OnceLock::new()).collect();
        Ok(Self { kind, text: text.trim().to_owned(), line: Line::new(kind, text, dialect)?, rows })
    }

    fn expand(&self, size: u64, job: &Job) -> Result<&Row> {
        let slot = &self.rows[size as usize];
        if let Some(row) = slot.get() {
            return Ok(row);
        }
        let row = self.line.test(size, 1, self.kind.last_amount(size), MOST_STEPS, job)?;
        Ok(slot.get_or_init(|| row))
    }

    #[inline]
    fn row(&self, size: u64) -> &Row {
        self.expand(size, &Job::new()).expect("a pile is admitted before its moves are visited")
    }
}

/// The game of a take condition, a split condition or both.
#[derive(Clone)]
pub(crate) struct Conditions {
    conditions: Arc<[Condition]>,
    /// Every smaller pile has its rows.
    first_unexpanded: Arc<AtomicU64>,
}

impl Conditions {
    pub(super) fn new(take: Option<&str>, split: Option<&str>, dialect: Dialect) -> Result<Self> {
        let conditions: Arc<[_]> =
            Kind::given(take, split).map(|(kind, text)| Condition::new(kind, text, dialect)).collect::<Result<_>>()?;
        if conditions.is_empty() {
            return Err(Error::input("these rules have neither a `take` nor a `split` condition"));
        }
        Ok(Self { conditions, first_unexpanded: Arc::default() })
    }

    fn is_expanded(&self, size: u64) -> bool {
        size < self.first_unexpanded.load(Ordering::Acquire)
    }

    /// Expands every pile up to `last`, in at most so many steps beyond those of plain tests.
    fn expand_within(&self, last: u64, most_steps: u64, job: &Job) -> Result<()> {
        let mut start = self.first_unexpanded.load(Ordering::Acquire);
        let stage = job.stage("piles", Some((last + 1).saturating_sub(start)));
        let (mut steps, mut batch) = (0, 2);
        while start <= last {
            let end = (start + batch).min(last + 1);
            let piles: Vec<Pile> = (start..end).map(Pile::new).collect();
            let costs = expand_each(&piles, false, |pile| {
                let beyond_plain = |row: &Row| row.steps.saturating_sub(pile.size * STEPS_A_PLAIN_TEST);
                self.conditions.iter().map(|one| one.expand(pile.size, job).map(beyond_plain)).sum::<Result<u64>>()
            })?;
            self.first_unexpanded.fetch_max(end, Ordering::Release);
            stage.advance(end - start);
            steps += costs.iter().sum::<u64>();
            if steps > most_steps && end <= last {
                let message =
                    format!("the rule takes too many steps to try every move up to pile `{last}`; try smaller piles");
                return Err(Error::over(Limit::Work, most_steps, message));
            }
            // Costly piles come few at a time, so that the limit is not overrun by much.
            let costliest = costs.into_iter().max().unwrap_or(0);
            (start, batch) = (end, (most_steps / 8 / (costliest + 1)).clamp(2, PILES_A_BATCH.min(2 * batch)));
        }
        Ok(())
    }
}

fn too_large(limit: Limit, most: u64, what: &str, size: u64) -> Error {
    let reason = "a one-line rule, for which every move is tried";
    Error::over(limit, most, format!("{what} `{size}` is too large for {reason}: the limit is {}", grouped(most)))
}

impl PileRules for Conditions {
    fn about(&self) -> About {
        let each = |words: fn(Kind, String) -> String| {
            self.conditions.iter().map(move |one| words(one.kind, shortened(&one.text, LONGEST_NAME)))
        };
        let name = each(|kind, text| format!("{} if {text}", kind.name())).collect::<Vec<_>>().join("; ");
        let moves = each(|kind, text| match kind {
            Kind::Take => format!("take k counters where {text}"),
            Kind::Split => format!("split it into a and b, a <= b, where {text}"),
        });
        About::new(&name, format!("Own rules ({name})"), format!("From a pile of n, {}.", listed(moves, "or")))
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        match &self.conditions[..] {
            [Condition { kind: Kind::Take, .. }] => &[MoveKind::Take],
            [_] => &[MoveKind::Split],
            _ => &[MoveKind::Take, MoveKind::Split],
        }
    }

    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow {
        let size = pile.size;
        self.conditions.iter().try_for_each(|one| match one.kind {
            Kind::Take => one.row(size).visit(0, |k| visit(&[Pile::new(size - k)][..usize::from(k < size)])),
            Kind::Split => one.row(size).visit(0, |a| visit(&[Pile::new(a), Pile::new(size - a)])),
        })
    }

    fn admit_pile(&self, pile: Pile, job: &Job) -> Result<()> {
        refuse_state(pile)?;
        match pile.size {
            size if self.is_expanded(size) => Ok(()),
            size @ ..=LARGEST_ADMITTED => self.expand_within(size, STEPS_TO_ADMIT, job),
            size => Err(too_large(Limit::PileSize, LARGEST_ADMITTED, "pile", size)),
        }
    }

    fn expand_heaps(&self, last: u64, job: &Job) -> Result<()> {
        match last {
            _ if self.is_expanded(last) => Ok(()),
            ..=LAST_HEAP => self.expand_within(last, u64::MAX, job),
            _ => Err(too_large(Limit::LastHeap, LAST_HEAP, "heap", last)),
        }
    }

    fn expand_pile(&self, pile: Pile, job: &Job) -> Result<()> {
        self.admit_pile(pile, job)
    }

    fn last_heap(&self) -> u64 {
        LAST_HEAP
    }

    fn listing_work(&self, pile: Pile) -> u64 {
        self.conditions.iter().map(|one| one.row(pile.size).steps * WORK_A_STEP).sum()
    }

    fn heap_value(&self, smaller: &[u32]) -> Option<u32> {
        let size = smaller.len();
        // A value is at most the number of options, which is below twice the size.
        let mut seen = vec![false; (2 * size + 1).next_power_of_two()];
        for one in self.conditions.iter() {
            let row = one.row(size as u64);
            match one.kind {
                Kind::Take => row.for_each_of(smaller, |_, value| seen[value as usize] = true),
                Kind::Split => row.for_each_of(smaller, |a, value| seen[(value ^ smaller[a]) as usize] = true),
            }
        }
        seen.iter().position(|&seen| !seen).map(|least| least as u32)
    }

    fn option_count(&self, pile: Pile) -> u128 {
        self.conditions.iter().map(|one| u128::from(one.row(pile.size).count)).sum()
    }

    fn nth_option(&self, pile: Pile, rank: u128) -> Leaves {
        let (mut rank, mut found) = (rank as u64, Leaves::new());
        let _ = self.conditions.iter().try_for_each(|one| {
            let row = one.row(pile.size);
            row.visit(rank, |amount| {
                found = one.kind.leaves(pile.size, amount);
                Flow::Break(())
            })?;
            rank -= row.count;
            GO_ON
        });
        found
    }

    /// Asks the rule about this one move, so the pile may be of any size.
    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        let (kind, amount) = match (written, taken_to_leave(pile, written)?) {
            ([] | [_], taken @ 1..) => (Kind::Take, taken),
            ([a, b], 0) => (Kind::Split, a.size.min(b.size)),
            _ => return None,
        };
        let condition = self.conditions.iter().find(|one| one.kind == kind)?;
        let row = condition.line.test(pile.size, amount, 1, MOST_STEPS, &Job::new()).ok()?;
        (row.count == 1).then(|| Leaves::from_slice(written))
    }

    fn sample_options(&self, pile: Pile, most: usize) -> Result<(Vec<Leaves>, bool)> {
        let (mut found, most) = (Vec::new(), most as u64);
        for one in self.conditions.iter() {
            let count = one.kind.last_amount(pile.size).min(most);
            let row = one.line.test(pile.size, 1, count, most * STEPS_A_SAMPLED_OPTION, &Job::new());
            if let Some(row) = within_allowance(row)? {
                let _ = row.visit(0, |amount| {
                    found.push(one.kind.leaves(pile.size, amount));
                    GO_ON
                });
            }
        }
        Ok((found, false))
    }
}
