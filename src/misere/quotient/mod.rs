//! Misère quotients: the least monoid that gives the outcome of every sum of heaps.
//!
//! Heaps are taken in one at a time. Most act as an element that there is already, which `verified`
//! finds. For any other, `lost_sets` computes all lost positions as a `diagram`, and `monoid` reads the
//! larger quotient off that. Either way nothing is kept until it has passed `verify`.

mod answer;
mod diagram;
mod lost_sets;
mod monoid;
mod presentation;
#[cfg(test)]
mod tests;
mod verified;
mod verify;

pub use answer::{Quotient, QuotientSearch};
pub(crate) use monoid::Element;
pub(crate) use presentation::Presentation;

use self::lost_sets::LostSets;
use self::monoid::IDENTITY;
use self::verified::Verified;
use self::verify::Transition;
use super::kinds::PileKinds;
use crate::error::Result;
use crate::job::Budget;
use crate::pattern::{GuySmith, Period, Proof};
use crate::rules::{GO_ON, Pile, PileRules, Structure};
use crate::text::grouped;

/// What a quotient must tell of each position.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Goal {
    #[default]
    Outcomes,
    /// Misère values. This takes a larger monoid, and is not what the literature calls the quotient.
    Values,
}

/// The quotient of the piles taken in so far. It has passed verification, also after an error.
#[derive(Default)]
pub(crate) struct QuotientSoFar {
    piles: PileKinds,
    verified: Verified,
    heap_map: Vec<Element>,
    /// The heaps at which the order grew, each with the new order.
    growth: Vec<(u64, usize)>,
    proof: Option<Proof>,
}

/// A [`QuotientSoFar`] with the working memory that lets it grow.
#[derive(Default)]
pub(crate) struct GrowingQuotient {
    quotient: QuotientSoFar,
    lost_sets: LostSets,
    /// How many heaps, from heap 0 on, have kinds. The later ones were fitted without keeping their options.
    heaps_with_kinds: u64,
}

impl GrowingQuotient {
    pub(crate) fn into_quotient(self) -> QuotientSoFar {
        self.quotient
    }

    /// Takes in `pile` and all that it leads to. Use either this or [`extend_to`](Self::extend_to).
    pub(crate) fn add(&mut self, rules: &dyn PileRules, pile: Pile, budget: &mut Budget) -> Result<()> {
        let QuotientSoFar { piles, verified, .. } = &mut self.quotient;
        piles.add(rules, pile, budget)?;
        verified.catch_up(&piles.kinds, &mut self.lost_sets, budget)
    }

    /// Takes in the heaps up to `last`, or until the heap map is proved periodic.
    pub(crate) fn extend_to(&mut self, rules: &dyn PileRules, last: u64, budget: &mut Budget) -> Result<()> {
        let structure = rules.structure();
        let (theorem, mut next_look) = (GuySmith::of(&structure), 0);
        let only_smaller_heaps = !matches!(structure, Structure::Unknown | Structure::TakeAnyOrPass);
        while self.quotient.heaps() <= last && self.quotient.proof.is_none() {
            let (heap, order) = (self.quotient.heaps(), self.quotient.order());
            // This covers the heap's name in the output too.
            budget.hold(64)?;
            if !(only_smaller_heaps && self.fit_next_heap(rules, budget)?) {
                self.add_next_heap(rules, budget)?;
            }
            let quotient = &mut self.quotient;
            if quotient.order() > order {
                quotient.growth.push((heap, quotient.order()));
                budget.heap_count().remark(&format!("order {}", grouped(quotient.order() as u64)));
            }
            if let Some(theorem) = theorem.filter(|_| heap >= next_look || heap == last) {
                quotient.proof = theorem.proof(&quotient.heap_map);
                next_look = heap + heap / 64;
            }
            budget.heap_count().advance(1);
        }
        Ok(())
    }

    /// The short way, for a heap that does not make the quotient grow.
    fn fit_next_heap(&mut self, rules: &dyn PileRules, budget: &mut Budget) -> Result<bool> {
        let quotient = &mut self.quotient;
        let (mut is_option, mut count) = (vec![false; quotient.order()], 0);
        let _ = rules.visit_options(Pile::new(quotient.heaps()), &mut |leaves| {
            is_option[usize::from(quotient.image(leaves))] = true;
            count += 1;
            GO_ON
        });
        budget.spend(1 + (count + is_option.len()) / 4)?;
        let options = quotient.verified.monoid.elements().filter(|&element| is_option[usize::from(element)]);
        let image = if count == 0 {
            Some(IDENTITY)
        } else {
            quotient.verified.fit(Transition::new(IDENTITY, options), budget)?
        };
        quotient.heap_map.extend(image);
        Ok(image.is_some())
    }

    fn add_next_heap(&mut self, rules: &dyn PileRules, budget: &mut Budget) -> Result<()> {
        let (heap, order) = (self.quotient.heaps(), self.quotient.order());
        (self.heaps_with_kinds..=heap).try_for_each(|size| self.add(rules, Pile::new(size), budget))?;
        self.heaps_with_kinds = heap + 1;
        let QuotientSoFar { piles, verified, heap_map, .. } = &mut self.quotient;
        if verified.monoid.order() > order {
            heap_map.clear();
        }
        let unmapped = heap_map.len() as u64..=heap;
        heap_map.extend(unmapped.map(|size| verified.image(piles.sum_of(Pile::new(size)))));
        Ok(())
    }

    /// A search for a monoid that gives [`exponents`](QuotientSoFar::exponents).
    pub(super) fn for_genera(budget: &mut Budget) -> Result<Self> {
        let mut search = Self { lost_sets: LostSets::new(Goal::Values), ..Self::default() };
        let QuotientSoFar { piles, verified, .. } = &mut search.quotient;
        let mut nim_heaps = Vec::new();
        while piles.kinds.two().is_none() {
            nim_heaps.push(piles.kinds.game_with(&mut nim_heaps.clone(), budget)?);
        }
        verified.catch_up(&piles.kinds, &mut search.lost_sets, budget)?;
        Ok(search)
    }
}

impl QuotientSoFar {
    pub(crate) fn order(&self) -> usize {
        self.verified.monoid.order()
    }

    pub(crate) fn p_portion(&self) -> impl Iterator<Item = Element> {
        self.verified.monoid.elements().filter(|&element| self.in_p(element))
    }

    /// Whether the positions with this image are lost for the player to move.
    #[inline]
    pub(crate) fn in_p(&self, element: Element) -> bool {
        self.verified.monoid.value(element) == 0
    }

    /// Whether the pile was taken in, or is covered by the [`period`](Self::period).
    pub(crate) fn knows(&self, pile: Pile) -> bool {
        pile.state == 0 && (pile.size < self.heaps() || self.proof.is_some())
            || self.piles.has(pile) && self.verified.covers(self.piles.sum_of(pile))
    }

    /// It must [know](Self::knows) the piles.
    pub(crate) fn image(&self, piles: &[Pile]) -> Element {
        piles.iter().fold(IDENTITY, |product, &pile| {
            let size = match self.period() {
                Some(period) if pile.size >= self.heaps() => period.reduce(pile.size).0,
                _ => pile.size,
            };
            let mapped = self.heap_map.get(size as usize).filter(|_| pile.state == 0).copied();
            self.times(product, mapped.unwrap_or_else(|| self.verified.image(self.piles.sum_of(pile))))
        })
    }

    #[inline]
    pub(crate) fn times(&self, x: Element, y: Element) -> Element {
        self.verified.monoid.times(x, y)
    }

    /// How many heaps, from heap 0 on, were computed.
    pub(crate) fn heaps(&self) -> u64 {
        self.heap_map.len() as u64
    }

    /// The smallest single pile with this image, which may have a state.
    pub(crate) fn smallest_pile(&self, element: Element) -> Option<Pile> {
        let taken_in = self.piles.iter().filter(|(_, sum)| self.verified.covers(sum));
        taken_in.filter(|(_, sum)| self.verified.image(sum) == element).map(|(pile, _)| pile).min()
    }

    /// The image of each heap that was computed.
    pub(crate) fn heap_map(&self) -> &[Element] {
        &self.heap_map
    }

    /// The proved period of the heap map. With one, this is the quotient of the whole game.
    pub(crate) fn period(&self) -> Option<Period> {
        self.proof.map(Proof::period)
    }

    pub(crate) fn proof(&self) -> Option<Proof> {
        self.proof
    }

    pub(crate) fn presentation(&self) -> Presentation {
        Presentation::of(&self.verified.monoid)
    }

    /// The misère values of `element` beside 0, 1, 2, … Nim heaps of 2, until they alternate for ever.
    pub(super) fn exponents(&self, element: Element) -> Option<Vec<u64>> {
        let two = self.verified.image(&[self.piles.kinds.two()?]);
        let mut sums = vec![element];
        while !matches!(sums[..], [.., before, _, last] if before == last) {
            if sums.len() > self.order() + 2 {
                return None;
            }
            sums.push(self.times(sums[sums.len() - 1], two));
        }
        Some(sums.into_iter().map(|sum| self.verified.monoid.value(sum).into()).collect())
    }
}
