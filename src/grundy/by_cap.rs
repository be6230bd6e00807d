//! The values of Fibonacci Nim, where a pile's state caps what may be taken from it.
//!
//! A larger cap only adds options, so a pile's value rises with its cap. A pile that is left by taking t
//! has the cap 2t, so the value that it *shows* to ever larger piles rises too, and only a few times.
//! A pile's value reaches k at the cap that reaches the nearest piles that show 0, 1, … k − 1.

use std::collections::BinaryHeap;

use crate::error::Result;
use crate::job::Job;
use crate::rules::{Fibonacci, Pile};

/// From this cap on, a pile has this value or a higher one.
#[derive(Clone, Copy)]
struct Rise {
    cap: u32,
    value: u32,
}

#[derive(Default)]
pub(crate) struct ValuesByCap {
    /// The rises of each size in turn, and where those of each size end.
    rises: Vec<Rise>,
    ends: Vec<usize>,
    /// By size: the value that it shows now.
    shown: Vec<u32>,
    /// By value: the sizes that show it, among some that did.
    showing: Vec<BinaryHeap<u32>>,
    /// By size: a list of the sizes that show it a new value, each of which leads to the next.
    first_due: Vec<Option<u32>>,
    next_due: Vec<Option<u32>>,
}

impl ValuesByCap {
    pub(crate) fn extend_to(&mut self, last: u64, job: &Job) -> Result<()> {
        for size in self.ends.len() as u32..=last as u32 {
            job.check()?;
            // No rise is past a pile's own size, so it shows its last value to a pile of less than twice that.
            self.first_due.resize(2 * size as usize + 2, None);
            let mut due = self.first_due[size as usize];
            while let Some(left) = due {
                due = self.next_due[left as usize];
                self.show(left, size);
            }
            self.add_rises(size);
            self.shown.push(0);
            self.next_due.push(self.first_due[size as usize + 1].replace(size));
        }
        Ok(())
    }

    /// Notes what `left` shows from `size` on, and when that changes.
    fn show(&mut self, left: u32, size: u32) {
        let (value, next) = self.at(left as usize, 2 * (size - left));
        self.shown[left as usize] = value;
        self.showing.resize_with(self.showing.len().max(value as usize + 1), BinaryHeap::new);
        self.showing[value as usize].push(left);
        if let Some(cap) = next {
            self.next_due[left as usize] = self.first_due[(left + cap.div_ceil(2)) as usize].replace(left);
        }
    }

    fn add_rises(&mut self, size: u32) {
        let mut cap = 0;
        for (value, sizes) in (0..).zip(&mut self.showing) {
            while sizes.peek().is_some_and(|&left| self.shown[left as usize] != value) {
                sizes.pop();
            }
            let Some(nearest) = sizes.peek() else { break };
            if size - nearest <= cap {
                self.rises.pop();
            }
            cap = cap.max(size - nearest);
            self.rises.push(Rise { cap, value: value + 1 });
        }
        self.ends.push(self.rises.len());
    }

    /// The value of a pile, and the cap at which it next rises.
    #[inline]
    fn at(&self, size: usize, cap: u32) -> (u32, Option<u32>) {
        let rises = &self.rises[size.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[size]];
        let (passed, coming) = rises.split_at(rises.partition_point(|rise| rise.cap <= cap));
        (passed.last().map_or(0, |rise| rise.value), coming.first().map(|rise| rise.cap))
    }

    #[inline]
    pub(crate) fn get(&self, pile: Pile) -> u64 {
        self.at(pile.size as usize, Fibonacci::most_taken(pile) as u32).0.into()
    }
}
