//! A finite commutative monoid with its P-portion, read off the set of lost positions.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Set};
use crate::error::{Error, Limit, Result};
use crate::job::Budget;
use crate::misere::genus::mex;
use crate::misere::kinds::Kind;

/// Elements are numbered in the order of their least positions, where positions are compared by
/// their count of the last kind, then of the one before. So every move from a least position goes
/// down, and the elements that the first few kinds generate come first.
pub(crate) type Element = u16;

pub(super) const IDENTITY: Element = 0;

#[derive(Clone)]
pub(super) struct Monoid {
    products: Vec<Element>,
    /// The misère value of each element, or `told_values` where it is at least that.
    values: Vec<u32>,
    /// How many misère values it tells apart. For outcomes alone that is just 0, the P-portion.
    told_values: u32,
    contexts: Vec<u64>,
    /// The least position of each element but the identity: that of a lower element, and one more pile.
    steps: Vec<(Element, Kind)>,
}

impl Monoid {
    /// The monoid of no piles.
    pub(super) fn trivial() -> Self {
        Self { products: vec![IDENTITY], values: vec![1], told_values: 1, contexts: vec![0], steps: Vec::new() }
    }

    /// The monoid of the shifts of `lost`, and the image of each kind. Two positions shift the lost
    /// set alike exactly when no sum tells them apart, so there is nothing left to reduce.
    pub(super) fn of_shifts(diagram: &mut Diagram, lost: Set, budget: &mut Budget) -> Result<(Self, Vec<Element>)> {
        let top = diagram.top();
        let (mut sets, mut steps) = (vec![lost], Vec::new());
        let mut elements = FxHashMap::from_iter([(lost, IDENTITY)]);
        let mut images = Vec::new();
        for kind in 0..top as Kind {
            let image = diagram.shift(top, lost, kind, budget)?;
            let mut next = if elements.contains_key(&image) { sets.len() } else { 0 };
            while next < sets.len() {
                let shifted = diagram.shift(top, sets[next], kind, budget)?;
                if let Entry::Vacant(unseen) = elements.entry(shifted) {
                    unseen.insert(element_number(sets.len())?);
                    sets.push(shifted);
                    steps.push((next as Element, kind));
                }
                next += 1;
            }
            images.push(elements[&image]);
        }
        let order = sets.len();
        let values: Vec<_> = sets.iter().map(|&set| diagram.lone_nim_heap(top, set)).collect();
        let told_values = values.iter().flatten().max().map_or(1, |largest| largest + 1);
        let values = values.into_iter().map(|value| value.unwrap_or(told_values)).collect();
        budget.hold(bytes_for(order, told_values))?;
        let mut products = Vec::with_capacity(order * order);
        products.extend((0..order).map(|element| element as Element));
        for run in steps.chunk_by(|one, other| one.1 == other.1) {
            let shifted = sets.iter().map(|&set| Ok(elements[&diagram.shift(top, set, run[0].1, budget)?]));
            let times_kind = shifted.collect::<Result<Vec<Element>>>()?;
            for &(lower, _) in run {
                budget.spend(order / 8)?;
                let row = products.len();
                products.extend_from_within(usize::from(lower) * order..(usize::from(lower) + 1) * order);
                products[row..].iter_mut().for_each(|product| *product = times_kind[usize::from(*product)]);
            }
        }
        let mut monoid = Self { products, values, told_values, contexts: Vec::new(), steps };
        let of_row = |row: &[Element]| monoid.value_bits(row.iter().map(|&product| monoid.value(product)));
        let mut contexts = Vec::with_capacity(order * monoid.bits_for(order).div_ceil(64));
        contexts.extend(monoid.products.chunks(order).flat_map(of_row));
        monoid.contexts = contexts;
        Ok((monoid, images))
    }

    /// What [`of_shifts`](Self::of_shifts) held for it.
    pub(super) fn bytes(&self) -> usize {
        bytes_for(self.order(), self.told_values)
    }

    /// A group of bits for each element in turn, in which the one for the given value is set if it is told.
    pub(super) fn value_bits(&self, values: impl Iterator<Item = u32>) -> Vec<u64> {
        let mut bits = vec![0; self.bits_for(self.order()).div_ceil(64)];
        for (element, value) in values.enumerate().filter(|&(_, value)| value < self.told_values) {
            let bit = self.bits_for(element) + value as usize;
            bits[bit / 64] |= 1 << (bit % 64);
        }
        bits
    }

    /// How many [`value_bits`](Self::value_bits) the first few elements take.
    #[inline]
    pub(super) fn bits_for(&self, elements: usize) -> usize {
        elements * self.told_values as usize
    }

    /// The value of a position whose options have these values, as far as it is told.
    pub(super) fn mex(&self, values: impl Iterator<Item = u32>) -> u32 {
        mex(self.told_values as usize, values.map(u64::from)) as u32
    }

    #[inline]
    pub(super) fn order(&self) -> usize {
        self.steps.len() + 1
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = Element> + Clone + use<> {
        0..=self.steps.len() as Element
    }

    #[inline]
    pub(super) fn times(&self, x: Element, y: Element) -> Element {
        self.products[usize::from(x) * self.order() + usize::from(y)]
    }

    #[inline]
    pub(super) fn value(&self, x: Element) -> u32 {
        self.values[usize::from(x)]
    }

    /// The [`value_bits`](Self::value_bits) of x times each element.
    #[inline]
    pub(super) fn contexts(&self, x: Element) -> &[u64] {
        let words = self.bits_for(self.order()).div_ceil(64);
        &self.contexts[usize::from(x) * words..][..words]
    }

    /// The last pile of the element's least position, and the element of the rest.
    pub(super) fn last_step(&self, x: Element) -> Option<(Element, Kind)> {
        Some(self.steps[usize::from(x).checked_sub(1)?])
    }

    /// How many elements the kinds up to `kind` generate.
    pub(super) fn span(&self, kind: Kind) -> usize {
        1 + self.steps.partition_point(|step| step.1 <= kind)
    }
}

/// Each element has a row of products, a row of contexts, and its least position and class in verification.
fn bytes_for(order: usize, told_values: u32) -> usize {
    order * (size_of::<Element>() * order + 2 * order * told_values as usize / 8 + 512)
}

fn element_number(index: usize) -> Result<Element> {
    let most = 1 << Element::BITS;
    let refusal = |_| Error::past(Limit::Positions, most, "the limit of {} elements was reached");
    Element::try_from(index).map_err(refusal)
}
