//! A Lua state that cannot reach outside, run for long or grow large.

use std::sync::{Mutex, PoisonError};

use mlua::chunk::ChunkMode;
use mlua::debug::Debug;
use mlua::{Function, HookTriggers, Lua, LuaOptions, StdLib, Table, Value, VmState};

use super::errors::{CHUNK, MOST_MEBIBYTES, OWN_CHUNK, explain, raise};
use super::guarded::Guarded;
use super::meter::{MOST_STEPS, Meter};
use super::{functions, numbers};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rules::Dialect;
use crate::rules::script::syntax::Tree;
use crate::text::{closest, quoted};

const STEPS_A_TICK: u32 = 1_000;
const WITHHELD: &str = "io os require package dofile loadfile load debug print pcall xpcall coroutine setmetatable \
                        getmetatable collectgarbage _G";

/// How closely running code is followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Watch {
    /// For code that cannot loop, and is charged beforehand. Counting halves Lua's speed.
    Nothing,
    Steps,
    /// To find the line of a memory error, for which Lua gives none.
    Lines,
}

pub(super) struct Sandbox {
    pub(super) lua: Lua,
    dialect: Dialect,
    watch: Watch,
    /// The file or rule that errors name.
    origin: String,
    /// The weight of a step as the rules were once loaded.
    weight: u64,
}

fn cannot_start(error: mlua::Error) -> Error {
    Error::failure(format!("cannot start Lua: {error}"))
}

/// Compiles source text. Lua does not check bytecode, so that is refused.
fn compile(lua: &Lua, text: &str) -> mlua::Result<Function> {
    lua.load(text).set_name(format!("={CHUNK}")).set_mode(ChunkMode::Text).into_function()
}

/// Lua's own compiler has the last word on syntax, and the best words for its errors.
pub(super) fn check_syntax(origin: &str, text: &str) -> Result<()> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default()).map_err(cannot_start)?;
    compile(&lua, text).map(drop).map_err(|error| explain(&error, origin, None, None))
}

/// For an expression that is never run by Lua, which would otherwise be the one to say so.
pub(crate) fn refuse_unknown_names(tree: &Tree) -> Result<()> {
    let (lua, _) = sealed_state(Dialect::Exact).map_err(cannot_start)?;
    let is_unknown = |name: &str| lua.globals().raw_get(name).is_ok_and(|known: Value| known.is_nil());
    let Some((_, unknown)) = tree.globals().find(|global| is_unknown(global.1)) else { return Ok(()) };
    let known = tree.names(&tree.functions[0].parameters).join(", ");
    Err(tree.fault(1, format!("unknown name {}; it may speak of {known}", quoted(unknown))))
}

impl Sandbox {
    /// Compiles the rules in a state of their own, and gives `start` the function that they are.
    pub(super) fn load<T>(
        origin: &str,
        rules: &Guarded,
        watch: Watch,
        start: impl FnOnce(&Lua, Function) -> mlua::Result<T>,
    ) -> Result<(Self, T)> {
        let (lua, guards) = sealed_state(rules.dialect).map_err(cannot_start)?;
        let mut sandbox = Self { lua, dialect: rules.dialect, watch, origin: origin.to_owned(), weight: 1 };
        let loaded = sandbox.run(&|| None, MOST_STEPS, &Job::new(), |lua| {
            Meter::of(lua).hold(rules.longest_text as u64)?;
            let small = lua.create_sequence_from(std::iter::repeat_n(true, rules.listed_small))?;
            small.raw_set(0, true)?;
            start(lua, compile(lua, &rules.text)?.call((guards, small))?)
        })?;
        sandbox.weight = Meter::of(&sandbox.lua).weight;
        Ok((sandbox, loaded))
    }

    /// Runs `work` within the limits. Errors name its `subject`, such as a pile.
    pub(super) fn run<T>(
        &self,
        subject: &dyn Fn() -> Option<String>,
        most_steps: u64,
        job: &Job,
        work: impl FnOnce(&Lua) -> mlua::Result<T>,
    ) -> Result<T> {
        job.check()?;
        *Meter::of(&self.lua) = Meter::new(most_steps, self.weight, self.dialect, job);
        let watch = self.watch;
        let (triggers, steps) = match watch {
            Watch::Nothing => (HookTriggers::new(), 0),
            Watch::Steps => (HookTriggers::new().every_nth_instruction(STEPS_A_TICK), STEPS_A_TICK),
            Watch::Lines => (HookTriggers::EVERY_LINE, 1),
        };
        let tick = move |lua: &Lua, _: &Debug| {
            let mut meter = Meter::of(lua);
            let weight = meter.weight;
            let charged = meter.charge(u64::from(steps) * weight);
            if charged.is_err() || watch == Watch::Lines {
                meter.line = users_line(lua);
            }
            charged.map(|()| VmState::Continue)
        };
        // Setting the hook anew restarts Lua's count, which would otherwise carry over from other piles.
        let result = self.lua.set_global_hook(triggers, tick).and_then(|()| work(&self.lua));
        result.map_err(|error| explain(&error, &self.origin, Meter::of(&self.lua).line, subject()))
    }

    /// The steps of the last run, to the nearest tick.
    pub(super) fn steps(&self) -> u64 {
        Meter::of(&self.lua).steps
    }
}

/// The state, and the guards of its arithmetic.
fn sealed_state(dialect: Dialect) -> mlua::Result<(Lua, Value)> {
    let lua = Lua::new_with(StdLib::MATH | StdLib::STRING | StdLib::TABLE, LuaOptions::default())?;
    lua.set_app_data(Meter::new(MOST_STEPS, 1, dialect, &Job::new()));
    let own = |text: &'static str| lua.load(text).set_name(format!("={OWN_CHUNK}"));
    let hold = lua.create_function(|lua, bytes: u64| Meter::of(lua).hold(bytes))?;
    let charge = lua.create_function(|lua, steps: u64| Meter::of(lua).charge(steps))?;
    let plain_pairs: Function = lua.globals().raw_get("pairs")?;
    own(include_str!("prelude.lua")).call::<()>((lua.create_function(refuse_name)?, &hold, charge))?;
    let guards = match dialect {
        Dialect::Exact => own(include_str!("exact.lua")).call((numbers::operations(&lua)?, hold))?,
        Dialect::Plain => lua.globals().raw_set("pairs", plain_pairs).map(|()| Value::Nil)?,
    };
    functions::offer(&lua)?;
    lua.set_memory_limit(MOST_MEBIBYTES << 20)?;
    Ok((lua, guards))
}

/// The line of the user's text that is running, or that called what is running.
pub(super) fn users_line(lua: &Lua) -> Option<usize> {
    let line = |frame: &Debug| frame.current_line().filter(|_| frame.source().short_src.as_deref() == Some(CHUNK));
    (0..).map_while(|level| lua.inspect_stack(level, line)).flatten().next()
}

/// Lua would read a mistyped name as nil, and so as false.
fn refuse_name(_: &Lua, (prefix, name, library): (String, Value, Table)) -> mlua::Result<()> {
    let name = name.to_string()?;
    let mut known: Vec<String> = library.pairs::<String, Value>().flatten().map(|entry| entry.0).collect();
    known.sort();
    let advice = match closest(&name, known.iter().map(String::as_str)) {
        _ if WITHHELD.split_whitespace().any(|withheld| withheld == name) => {
            "rules only compute, and cannot reach files, programs or the screen".into()
        }
        Some(meant) => format!("did you mean {}?", quoted(&format!("{prefix}{meant}"))),
        None => "a take rule knows n and k, a split rule n, a and b, and a script what it has set".to_owned(),
    };
    raise(Error::input(format!("unknown name {}; {advice}", quoted(&format!("{prefix}{name}")))))
}

/// Loaded copies of one rule, so that each thread has its own.
pub(super) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub(super) fn of(first: T) -> Self {
        Self(Mutex::new(vec![first]))
    }

    /// A copy that has failed is dropped: it may be out of memory or half changed.
    pub(super) fn with<R>(
        &self,
        load: impl FnOnce() -> Result<T>,
        work: impl FnOnce(&mut T) -> Result<R>,
    ) -> Result<R> {
        let copies = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = copies().pop();
        let mut copy = idle.map_or_else(load, Ok)?;
        let result = work(&mut copy)?;
        copies().push(copy);
        Ok(result)
    }
}
