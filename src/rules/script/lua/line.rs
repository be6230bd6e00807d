//! A one-line rule in Lua.

use mlua::{Function, Lua, Value};

use super::errors::raise;
use super::guarded::{Guarded, SMALL_IN_A_LINE};
use super::meter::Meter;
use super::numbers::described;
use super::sandbox::{Pool, Sandbox, Watch};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::script::syntax::{LastingChange, OWN_PREFIX, Tree, respelled, with_deep_stack};
use crate::text::quoted;

/// Tests the amounts from `first` to `last` in one call, with the rule written in: a call for each would
/// cost more than the test. It works only where the answer changes. `@` stands for the prefix of nimlab's names.
const BEFORE: &str = "function(@refuse, n, @first, @last) local @words, @was, @kept, @small = {}, false, {}, n <= SMALL and @last <= SMALL \
    for @base = @first, @last, 64 do local @word, @end = @was and -1 or 0, @base + 63 \
    if @end > @last then @end = @last end \
    for AMOUNT = @base, @end do REST local @is = (";
const AFTER: &str = ") if @is ~= @was then if @is ~= not @was then @refuse(@is, AMOUNT) end \
    @word, @was = @word ~ (-1 << (AMOUNT - @base)), @is end end \
    @words[#@words + 1] = @word end return @words end";
/// A rule of up to so many parts is charged for all of them at each test, and its steps are not counted.
const MOST_PARTS_UNWATCHED: u64 = 40;

/// The loop before and after a rule in these names: n and k, or n, a and b.
fn loop_around(names: &[&str]) -> [String; 2] {
    let (rest, small) = (if names.len() == 3 { "local b = n - a" } else { "" }, SMALL_IN_A_LINE.to_string());
    [BEFORE, AFTER].map(|part| {
        part.replace("AMOUNT", names[1]).replace("REST", rest).replace("SMALL", &small).replace('@', OWN_PREFIX)
    })
}

pub(crate) struct LuaLine {
    rules: Written,
    copies: Pool<(Sandbox, Function)>,
}

struct Written {
    origin: String,
    /// `k` or `a`.
    amount: String,
    guarded: Guarded,
    /// What a test is charged beforehand; None where its steps are counted.
    steps: Option<u64>,
}

impl Written {
    fn load(&self) -> Result<(Sandbox, Function)> {
        let amount = self.amount.clone();
        let refuse = move |_: &Lua, (result, tried): (Value, u64)| {
            let message = format!("the result for {amount} = {tried} is {}, not true or false", described(&result));
            raise::<()>(Error::input(message).advise("compare something, as in `n % 2 == 0`"))
        };
        let watch = if self.steps.is_some() { Watch::Nothing } else { Watch::Steps };
        Sandbox::load(&self.origin, &self.guarded, watch, |lua, tests| tests.bind(lua.create_function(refuse)?))
    }
}

impl LuaLine {
    /// For a rule in n and k, or in n, a and b.
    pub(crate) fn new(tree: &Tree) -> Result<Self> {
        if let Some(LastingChange { line, name }) = tree.lasting_change() {
            let message = format!("a condition must not change `{name}`; make it a `local` of the function that does");
            return Err(tree.fault(line, message));
        }
        let names = tree.names(&tree.functions[0].parameters);
        let [before, after] = loop_around(&names);
        let guarded = with_deep_stack(|| Guarded::line(tree, &before, &after))?;
        // An expression can loop only in a function of its own.
        let parts = tree.expressions().len() as u64;
        let steps = (parts <= MOST_PARTS_UNWATCHED && tree.functions.len() == 1).then_some(parts);
        let rules = Written { origin: tree.origin.clone(), amount: names[1].into(), guarded, steps };
        Ok(Self { copies: Pool::of(rules.load()?), rules })
    }

    /// The rule as [plain Lua](crate::rules::Dialect::Plain).
    pub(crate) fn plain(text: &str, names: &[&str]) -> Result<Self> {
        let [before, after] = loop_around(names);
        let guarded = Guarded::plain(format!("{before}{}\n{after}", respelled(text)));
        let rules = Written { origin: quoted(text), amount: names[1].into(), guarded, steps: None };
        Ok(Self { copies: Pool::of(rules.load()?), rules })
    }

    /// A bit for each amount from `first` to `last`, with any bits after those; and the steps that it took.
    pub(crate) fn test(&self, size: u64, first: u64, last: u64, most_steps: u64, job: &Job) -> Result<(Vec<u64>, u64)> {
        self.copies.with(
            || self.rules.load(),
            |(sandbox, tests)| {
                let words: Vec<i64> = sandbox.run(&|| Some(format!("pile {size}")), most_steps, job, |lua| {
                    let each = self.rules.steps.unwrap_or(0) * Meter::of(lua).weight;
                    Meter::of(lua).charge(each.saturating_mul(last + 1 - first))?;
                    tests.call((size, first, last))
                })?;
                Ok((words.into_iter().map(i64::cast_unsigned).collect(), sandbox.steps()))
            },
        )
    }
}
