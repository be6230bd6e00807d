//! Games whose piles are independent: a move replaces one pile and looks at no other.

use smallvec::SmallVec;

use super::{About, Code, Flow, GO_ON, Move, MoveKind, Pile, Position, Rules, STOP, SubtractionSet};
use crate::error::Result;
use crate::job::Job;
use crate::rng::Rng;

/// The piles that a move leaves in place of one. Empty piles are left out.
pub(crate) type Leaves = SmallVec<[Pile; 2]>;

pub(super) const PLAIN_STATE_EXAMPLE: &str = "5:1 is a pile of 5 in state 1";

/// What the fast ways to a Grundy table need to know about a game.
#[derive(Debug, Clone)]
pub(crate) enum Structure {
    Code(Code),
    Subtraction(SubtractionSet),
    UnequalSplits,
    /// Take any number, or pass once a pile.
    TakeAnyOrPass,
    /// Nothing but the moves is known.
    Unknown,
}

/// The options of one pile. Only [`visit_options`](Self::visit_options) is essential.
pub(crate) trait PileRules: Send + Sync {
    fn about(&self) -> About;

    /// Shows each option once, lazily and always in the same order. Splits are unordered, and
    /// their parts ascend.
    fn visit_options(&self, pile: Pile, visit: &mut dyn FnMut(&[Pile]) -> Flow) -> Flow;

    fn structure(&self) -> Structure {
        Structure::Unknown
    }

    fn option_kinds(&self) -> &'static [MoveKind] {
        MoveKind::ON_ONE_PILE
    }

    /// What a player should know of a non-empty pile, besides its size.
    fn remark(&self, pile: Pile) -> Option<String> {
        (pile.state != 0).then(|| format!("state {}", pile.state))
    }

    /// What a state means, by example.
    fn state_example(&self) -> &'static str {
        PLAIN_STATE_EXAMPLE
    }

    /// Why pile `number` may not give way to `left`, where the game has a reason of its own.
    fn objection_to(&self, _number: usize, _pile: Pile, _left: Pile) -> Option<String> {
        None
    }

    /// The simple operations that listing the options of an expanded pile took, beyond visiting them.
    fn listing_work(&self, _pile: Pile) -> u64 {
        0
    }

    /// Refuses a pile that this game does not have.
    fn admit_pile(&self, pile: Pile, _job: &Job) -> Result<()> {
        super::refuse_state(pile)
    }

    /// Like [`admit_pile`](Self::admit_pile), for every fresh pile up to `last`.
    fn admit_heaps(&self, last: u64, job: &Job) -> Result<()> {
        self.expand_heaps(last, job)
    }

    /// Makes it safe to visit the options of `pile` and of all that it leads to. Rules that can
    /// fail do so here. Admitting includes this, and also refuses what a position cannot hold.
    fn expand_pile(&self, _pile: Pile, _job: &Job) -> Result<()> {
        Ok(())
    }

    /// Like [`expand_pile`](Self::expand_pile), for every fresh pile up to `last`.
    fn expand_heaps(&self, _last: u64, _job: &Job) -> Result<()> {
        Ok(())
    }

    /// The last heap that a table can be worked out to from the moves alone.
    fn last_heap(&self) -> u64 {
        10_000_000
    }

    /// The options that some `most` tries find in a pile too large to admit, and whether they are all.
    fn sample_options(&self, pile: Pile, most: usize) -> Result<(Vec<Leaves>, bool)> {
        let mut found = Vec::new();
        let visit = self.visit_options(pile, &mut |leaves| {
            found.push(Leaves::from_slice(leaves));
            if found.len() < most { GO_ON } else { STOP }
        });
        Ok((found, visit.is_continue()))
    }

    /// The value of the expanded heap `smaller.len()` from those of all smaller heaps, where the rules have a quicker
    /// way than a visit.
    fn heap_value(&self, _smaller: &[u32]) -> Option<u32> {
        None
    }

    /// Whether the rules can show, quickly, that a pile too large to admit has this option, states and all.
    fn confirms(&self, pile: Pile, leaves: &[Pile]) -> bool {
        self.legal_option(pile, leaves).is_some_and(|legal| legal[..] == *leaves)
    }

    /// Rules that count their options one by one should override this.
    #[inline]
    fn has_option(&self, pile: Pile) -> bool {
        self.option_count(pile) > 0
    }

    /// Needed only for piles small enough to be played.
    fn option_count(&self, pile: Pile) -> u128 {
        let mut count = 0;
        let _ = self.visit_options(pile, &mut |_| {
            count += 1;
            GO_ON
        });
        count
    }

    /// The option with this rank, which is below [`option_count`](Self::option_count).
    fn nth_option(&self, pile: Pile, mut rank: u128) -> Leaves {
        let mut found = Leaves::new();
        let _ = self.visit_options(pile, &mut |leaves| {
            if rank == 0 {
                found.extend_from_slice(leaves);
                return STOP;
            }
            rank -= 1;
            GO_ON
        });
        found
    }

    /// Makes the move with this rank among all `count` of a position. Returns how many there are then; 0 if too many.
    #[inline(always)]
    fn play_nth(&self, position: &mut Position, rank: u64, count: u64) -> u64 {
        let (index, rank) = super::locate(position.piles().iter().map(|&pile| self.option_count(pile) as u64), rank);
        let (pile, end) = (position.piles()[index], position.piles().len());
        position.apply(&Move::replacing(position, index, &self.nth_option(pile, rank.into())));
        let left = position.piles()[end..].iter().chain([&position.piles()[index]]);
        let gained: u128 = left.map(|&pile| self.option_count(pile)).sum();
        u64::try_from(u128::from(count) - self.option_count(pile) + gained).unwrap_or(0)
    }

    /// The option that `written` means, with its parts in the written order and their states
    /// filled in. An exact match comes before one that needs a state added.
    fn legal_option(&self, pile: Pile, written: &[Pile]) -> Option<Leaves> {
        let mut best = None;
        let _ = self.visit_options(pile, &mut |leaves| match arranged_like(leaves, written) {
            Some(arranged) if arranged[..] == *written => {
                best = Some(arranged);
                STOP
            }
            arranged => {
                best = best.take().or(arranged);
                GO_ON
            }
        });
        best
    }
}

fn arranged_like(leaves: &[Pile], written: &[Pile]) -> Option<Leaves> {
    if leaves.len() != written.len() {
        return None;
    }
    let mut unused = Leaves::from_slice(leaves);
    let mut claim = |wanted: &Pile| {
        let exact = unused.iter().position(|part| part == wanted);
        Some(unused.remove(exact.or_else(|| unused.iter().position(|part| part.fits(*wanted)))?))
    };
    written.iter().map(&mut claim).collect()
}

/// One pile, or nothing where it has no counters.
#[inline]
pub(super) fn remainder(pile: Pile) -> Leaves {
    Leaves::from_buf_and_len([pile, Pile::EMPTY], usize::from(pile.size > 0))
}

/// The reverse of [`remainder`]; None for a split.
pub(super) fn single(leaves: &[Pile]) -> Option<Pile> {
    (leaves.len() <= 1).then(|| leaves.first().copied().unwrap_or(Pile::EMPTY))
}

/// Two non-empty piles that add up to `total`, the smaller first.
#[inline]
pub(super) fn two_parts(smaller: u64, total: u64) -> Leaves {
    Leaves::from_buf([Pile::new(smaller), Pile::new(total - smaller)])
}

/// How many counters were taken from `pile` to leave these stateless, non-empty parts.
pub(super) fn taken_to_leave(pile: Pile, parts: &[Pile]) -> Option<u64> {
    let take = |left: u64, part: &Pile| left.checked_sub(part.size).filter(|_| part.size > 0 && part.state == 0);
    parts.iter().try_fold(pile.size, take)
}

impl<P: PileRules> Rules for P {
    fn about(&self) -> About {
        PileRules::about(self)
    }

    fn visit_moves(&self, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        position.piles().iter().enumerate().try_for_each(|(index, &pile)| {
            self.visit_options(pile, &mut |leaves| visit(&Move::replacing(position, index, leaves)))
        })
    }

    fn move_kinds(&self) -> &'static [MoveKind] {
        self.option_kinds()
    }

    fn pile_remark(&self, _: usize, pile: Pile) -> Option<String> {
        self.remark(pile).filter(|_| pile.size > 0)
    }

    fn objection(&self, position: &Position, proposal: &Move) -> Option<String> {
        let (index, leaves) = proposal.as_replacement(position)?;
        self.objection_to(index + 1, position.piles()[index], single(&leaves)?)
    }

    fn admit(&self, position: &Position, job: &Job) -> Result<()> {
        position.piles().iter().try_for_each(|&pile| self.admit_pile(pile, job))
    }

    #[inline]
    fn has_move(&self, position: &Position) -> bool {
        position.piles().iter().any(|&pile| self.has_option(pile))
    }

    fn legal_move(&self, position: &Position, proposal: &Move) -> Option<Move> {
        let (index, written) = proposal.as_replacement(position)?;
        let leaves = self.legal_option(position.piles()[index], &written)?;
        Some(Move::replacing(position, index, &leaves))
    }

    fn random_move(&self, position: &Position, rng: &mut Rng) -> Option<Move> {
        let piles = position.piles();
        let (index, rank) = super::pick_weighted(piles.iter().map(|&pile| self.option_count(pile)), rng)?;
        Some(Move::replacing(position, index, &self.nth_option(piles[index], rank)))
    }

    fn nth_move(&self, position: &Position, rank: u64) -> Option<Move> {
        let (index, rank) = super::locate(position.piles().iter().map(|&pile| self.option_count(pile)), rank.into());
        Some(Move::replacing(position, index, &self.nth_option(*position.piles().get(index)?, rank)))
    }

    #[inline(always)]
    fn play_at_random(&self, position: &mut Position, rng: &mut Rng, count: &mut super::MoveCount) -> bool {
        if count.0 == 0 {
            match u64::try_from(position.piles().iter().map(|&pile| self.option_count(pile)).sum::<u128>()) {
                Ok(0) => return false,
                Ok(total) => count.0 = total,
                Err(_) => return self.random_move(position, rng).map(|chosen| position.apply(&chosen)).is_some(),
            }
        }
        count.0 = self.play_nth(position, rng.below(count.0), count.0);
        true
    }

    fn pile_rules(&self) -> Option<&dyn PileRules> {
        Some(self)
    }
}
