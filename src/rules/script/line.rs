//! One condition on the amount that is taken or split off, and the row of bits that it gives a pile.

use super::compiled::RowRule;
use super::lua::{LuaLine, parse_line};
use super::syntax::{Tree, with_deep_stack};
use super::typed::lower_line;
use crate::error::Result;
use crate::job::Job;
use crate::rules::pile_rules::{remainder, two_parts};
use crate::rules::{Dialect, Flow, GO_ON, Leaves, Pile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Take,
    Split,
}

impl Kind {
    pub(super) fn given<'a>(take: Option<&'a str>, split: Option<&'a str>) -> impl Iterator<Item = (Self, &'a str)> {
        [(Self::Take, take), (Self::Split, split)].into_iter().filter_map(|(kind, text)| Some((kind, text?)))
    }

    pub(super) fn parse(self, text: &str) -> Result<Tree> {
        parse_line(&format!("the {} rule", self.name()), text, self.parameters())
    }

    fn parameters(self) -> &'static [&'static str] {
        if self == Self::Take { &["n", "k"] } else { &["n", "a", "b"] }
    }

    pub(super) fn name(self) -> &'static str {
        if self == Self::Take { "take" } else { "split" }
    }

    /// An amount is k, or the smaller part a. It runs from 1 to this.
    pub(super) fn last_amount(self, size: u64) -> u64 {
        if self == Self::Take { size } else { size / 2 }
    }

    #[inline]
    pub(super) fn leaves(self, size: u64, amount: u64) -> Leaves {
        if self == Self::Take { remainder(Pile::new(size - amount)) } else { two_parts(amount, size) }
    }
}

/// Which of some consecutive amounts are allowed.
pub(super) struct Row {
    words: Box<[u64]>,
    pub(super) count: u64,
    /// What it took to find out.
    pub(super) steps: u64,
}

impl Row {
    fn new(mut words: Vec<u64>, length: u64, steps: u64) -> Self {
        if let Some(last) = words.last_mut() {
            *last &= u64::MAX >> (length.wrapping_neg() % 64);
        }
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
        Self { count: words.iter().map(|word| u64::from(word.count_ones())).sum(), words: words.into(), steps }
    }

    /// Shows each allowed amount with the value that far from the end of `values`, in any order.
    #[inline]
    pub(super) fn for_each_of(&self, values: &[u32], mut visit: impl FnMut(usize, u32)) {
        for ((&word, values), first) in self.words.iter().zip(values.rchunks(64)).zip((1..).step_by(64)) {
            let mut rest = word;
            if word == u64::MAX {
                values.iter().enumerate().for_each(|(index, &value)| visit(first + 63 - index, value));
                rest = 0;
            }
            while rest != 0 {
                let bit = rest.trailing_zeros() as usize;
                visit(first + bit, values[values.len() - 1 - bit]);
                rest &= rest - 1;
            }
        }
    }

    /// Shows each allowed amount, counting from 1, after the first `skipped` of them.
    #[inline]
    pub(super) fn visit(&self, mut skipped: u64, mut visit: impl FnMut(u64) -> Flow) -> Flow {
        for (mut word, first) in self.words.iter().copied().zip((1..).step_by(64)) {
            if let Some(rest) = skipped.checked_sub(word.count_ones().into()) {
                skipped = rest;
                continue;
            }
            for _ in 0..std::mem::take(&mut skipped) {
                word &= word - 1;
            }
            while word != 0 {
                visit(first + u64::from(word.trailing_zeros()))?;
                word &= word - 1;
            }
        }
        GO_ON
    }
}

pub(super) struct Line {
    lua: LuaLine,
    pub(super) compiled: Option<RowRule>,
}

impl Line {
    pub(super) fn new(kind: Kind, text: &str, dialect: Dialect) -> Result<Self> {
        if dialect == Dialect::Plain {
            return Ok(Self { lua: LuaLine::plain(text, kind.parameters())?, compiled: None });
        }
        let tree = kind.parse(text)?;
        let rule = lower_line(&tree)?.ok();
        Ok(Self { lua: LuaLine::new(&tree)?, compiled: with_deep_stack(|| rule.as_ref().and_then(RowRule::new))? })
    }

    /// Tests `count` amounts from `first` on, for a pile of `size`.
    pub(super) fn test(&self, size: u64, first: u64, count: u64, most_steps: u64, job: &Job) -> Result<Row> {
        job.check()?;
        let found = self.compiled.as_ref().map(|rule| rule.row(size, first, count, most_steps));
        let Some(mut found) = found else {
            let (words, steps) = self.lua.test(size, first, first + count - 1, most_steps, job)?;
            return Ok(Row::new(words, count, steps));
        };
        // One call from the first doubt to the last keeps to one allowance of steps.
        if let Some(unsure) = found.unsure {
            let start = unsure.start / 64 * 64;
            let (words, steps) = self.lua.test(size, first + start, first + unsure.end - 1, most_steps, job)?;
            let exact = Row::new(words, unsure.end - start, steps);
            found.words[(start / 64) as usize..].iter_mut().zip(exact.words).for_each(|(word, bits)| *word |= bits);
            found.steps += steps;
        }
        Ok(Row::new(found.words, count, found.steps))
    }
}
