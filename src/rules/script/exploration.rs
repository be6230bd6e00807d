//! Follows a script from a pile to all that it leads to, depth first, and so shows that play ends.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::Listing;
use super::lua::{Entry, MOST_STEPS, Terms};
use super::moves_function::MovesFunction;
use super::{expand_each, pile_name};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::rules::{LONGEST_GAME, Pile};
use crate::text::grouped;

const MOST_MEBIBYTES: usize = 1_024;
/// What a stored pile takes besides its options.
const BYTES_A_PILE: usize = 128;
/// What expanding a pile costs besides the script's own work, in steps.
const STEPS_A_PILE: u64 = 400;
/// To give up early, a pile's parts are taken to cost this many times less than the pile did.
const CHEAPER_PARTS: u64 = 16;
pub(super) const PILES_A_BATCH: usize = 64;

/// The piles whose options are known, as are those of every pile that they lead to.
#[derive(Default)]
pub(super) struct Explored {
    listings: FxHashMap<Pile, Arc<Listing>>,
    bytes: usize,
    /// An empty pile that has a move.
    live_empty: Option<Pile>,
}

/// [`Explored`], for many readers and one explorer at a time.
#[derive(Default)]
pub(super) struct Store(RwLock<Explored>);

impl Store {
    fn read<T>(&self, look: impl FnOnce(&Explored) -> T) -> T {
        look(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn get(&self, pile: Pile) -> Option<Arc<Listing>> {
        self.read(|explored| explored.listings.get(&pile).cloned())
    }

    pub(super) fn live_empty(&self) -> Option<Pile> {
        self.read(|explored| explored.live_empty)
    }

    /// Whether the pile is empty and known to have no move, and so as good as gone.
    pub(super) fn is_gone(&self, pile: Pile) -> bool {
        pile.size == 0 && self.get(pile).is_some_and(|listing| listing.count == 0)
    }

    fn insert(&self, pile: Pile, listing: Listing) {
        let mut explored = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if pile.size == 0 && listing.count > 0 {
            explored.live_empty.get_or_insert(pile);
        }
        let bytes = listing.size_in_bytes() + BYTES_A_PILE;
        if explored.listings.insert(pile, Arc::new(listing)).is_none() {
            explored.bytes += bytes;
        }
    }
}

/// A pile whose own options are known.
struct Expanded {
    pile: Pile,
    listing: Listing,
    /// The piles that it leaves and that are still to be explored, the next one last.
    waiting: Vec<Pile>,
    leaves_empty_pile: bool,
}

impl Expanded {
    fn bytes(&self) -> usize {
        self.listing.size_in_bytes() + self.waiting.capacity() * size_of::<Pile>() + 2 * BYTES_A_PILE
    }
}

pub(super) struct Exploration<'a> {
    moves: &'a MovesFunction,
    store: &'a Store,
    job: &'a Job,
    most_steps: u64,
    steps_left: u64,
    /// Each of these leaves the next.
    path: Vec<Expanded>,
    on_path: FxHashSet<Pile>,
    /// Expanded before their turn, to keep every thread busy.
    ahead: FxHashMap<Pile, Expanded>,
    /// The memory of `path` and `ahead`.
    bytes: usize,
}

impl<'a> Exploration<'a> {
    pub(super) fn new(moves: &'a MovesFunction, store: &'a Store, most_steps: u64, job: &'a Job) -> Self {
        let (path, on_path, ahead) = Default::default();
        Self { moves, store, job, most_steps, steps_left: most_steps, path, on_path, ahead, bytes: 0 }
    }

    /// Stores the options of `roots`, the last one first, and of all that they lead to.
    pub(super) fn run(mut self, mut roots: Vec<Pile>) -> Result<()> {
        loop {
            let waiting = self.path.last_mut().map_or(&mut roots, |top| &mut top.waiting);
            let Some(next) = waiting.pop() else {
                match self.path.pop() {
                    Some(done) => self.finish(done),
                    None => return Ok(()),
                }
                continue;
            };
            if self.store.get(next).is_some() {
                continue;
            }
            if self.on_path.contains(&next) {
                return Err(self.cycle_through(next));
            }
            if !self.ahead.contains_key(&next) {
                let soon = waiting.iter().rev().take(PILES_A_BATCH - 1).copied();
                let batch = [next].into_iter().chain(soon).collect();
                self.expand(batch)?;
            }
            self.on_path.insert(next);
            self.path.extend(self.ahead.remove(&next));
            if self.path.len() as u64 > LONGEST_GAME {
                let what = format!("play goes on for more than {} moves", grouped(LONGEST_GAME));
                return Err(self.too_far(Limit::Moves, LONGEST_GAME, &what));
            }
        }
    }

    fn expand(&mut self, mut batch: Vec<Pile>) -> Result<()> {
        let (moves, store, job) = (self.moves, self.store, self.job);
        batch.retain(|pile| {
            !self.on_path.contains(pile) && !self.ahead.contains_key(pile) && store.get(*pile).is_none()
        });
        let most_steps = self.steps_left.clamp(MOST_STEPS / 10, MOST_STEPS);
        let terms = Terms { most_steps, drops_zero: store.is_gone(Pile::EMPTY) };
        let expansions = expand_each(&batch, moves.needs_order(), |pile| {
            let call = moves.call(pile, terms, job);
            call.outcome?;
            let mut waiting = call.gathered.distinct_parts();
            let leaves_empty_pile = waiting.last().is_some_and(|part| part.size == 0);
            store.read(|explored| waiting.retain(|part| !explored.listings.contains_key(part)));
            waiting.shrink_to_fit();
            Ok(Expanded { pile, listing: Listing::new(&call.gathered, call.steps), waiting, leaves_empty_pile })
        })?;
        let mut is_hopeless = false;
        for expanded in expansions {
            let steps = expanded.listing.steps;
            is_hopeless |= steps / CHEAPER_PARTS * expanded.waiting.len() as u64 > self.steps_left;
            self.steps_left = self.steps_left.saturating_sub(steps + STEPS_A_PILE);
            self.bytes += expanded.bytes();
            self.ahead.insert(expanded.pile, expanded);
        }
        if self.steps_left == 0 || is_hopeless {
            let what = "there are too many piles and moves to follow within seconds";
            return Err(self.too_far(Limit::Work, self.most_steps, what));
        }
        if self.bytes + store.read(|explored| explored.bytes) > MOST_MEBIBYTES << 20 {
            let what = format!("the moves take more than {} MiB", grouped(MOST_MEBIBYTES as u64));
            return Err(self.too_far(Limit::Memory, (MOST_MEBIBYTES as u64) << 20, &what));
        }
        Ok(())
    }

    fn finish(&mut self, done: Expanded) {
        self.on_path.remove(&done.pile);
        self.bytes -= done.bytes();
        let listing =
            if done.leaves_empty_pile { done.listing.without(|part| self.store.is_gone(part)) } else { done.listing };
        self.store.insert(done.pile, listing);
    }

    /// Says on which line `pile` leaves `part`.
    fn blame(&self, pile: Pile, part: Pile) -> String {
        let place = self.moves.script.place_that_leaves(Entry::Moves, &[pile.size, pile.state], vec![part]);
        format!("{place}, {}: this move leaves {}", pile_name(pile), pile_name(part))
    }

    fn cycle_through(&self, again: Pile) -> Error {
        let last = self.path.last().map_or(again, |top| top.pile);
        let way = if last == again { " again".into() } else { format!(", which leads back to {}", pile_name(last)) };
        Error::input(format!("{}{way}: a cycle, so play might never end", self.blame(last, again)))
    }

    /// Piles that keep growing are a fault of the rules, for which no conjecture may stand in.
    fn too_far(&self, limit: Limit, most: u64, what: &str) -> Error {
        let place = match &self.path[..] {
            [first, .., before, last] if last.pile > first.pile => {
                let (blame, first) = (self.blame(before.pile, last.pile), pile_name(first.pile));
                return Error::input(format!("{blame}; from {first} {what}, which is the limit, and it may never end"));
            }
            [first, ..] => format!("{}, {}", self.moves.name(), pile_name(first.pile)),
            [] => self.moves.name().to_owned(),
        };
        Error::over(limit, most, format!("{place}: {what}, which is the limit; try smaller piles"))
    }
}
