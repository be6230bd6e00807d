//! Calls a script's functions in Lua, and collects what they pass to `leave`.

use mlua::{Function, Lua, Value, Variadic};
use smallvec::SmallVec;

use super::LONGEST_NAME;
use super::errors::raise;
use super::guarded::Guarded;
use super::meter::MOST_STEPS;
use super::numbers::{described, is_huge, whole_of};
use super::sandbox::{Pool, Sandbox, Watch, users_line};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rules::script::listing::Gathered;
use crate::rules::script::pile_name;
use crate::rules::script::syntax::{ENTRIES, LastingChange, Tree, with_deep_stack};
use crate::rules::{Dialect, LARGEST_PILE, MOST_PILES, Pile, position_name};
use crate::text::{counted, grouped, shortened};

/// The most moves of one pile and piles that they leave, counted together.
const MOST_GATHERED: u64 = 8_000_000;
/// What a gathered move or pile costs, in steps.
pub(crate) const STEPS_A_PART: u64 = 8;
/// Besides twice its own steps, what each call may spend on being tried again in a script just loaded.
const STEPS_TO_TRY_AFRESH: u64 = 50_000;

/// The function that is called, in the order of [`ENTRIES`].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Entry {
    Moves,
    PositionMoves,
    IsPosition,
}

/// What one call is allowed.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) most_steps: u64,
    /// Pile 0 is known to have no move, so it is no part of an option.
    pub(crate) drops_zero: bool,
}

impl Terms {
    pub(crate) const USUAL: Self = Self { most_steps: MOST_STEPS, drops_zero: false };

    pub(crate) fn most_gathered(&self) -> u64 {
        MOST_GATHERED.min(self.most_steps / STEPS_A_PART)
    }
}

/// What a call gave, up to its end or its failure. For a position that exists, `is_position` gives one empty move.
pub(crate) struct Call {
    pub(crate) gathered: Gathered,
    pub(crate) steps: u64,
    pub(crate) outcome: Result<()>,
}

/// What `leave` needs, for as long as moves are asked for.
struct Collector {
    terms: Terms,
    /// Where piles are coupled, their number and `is_position`.
    coupled: Option<(usize, Option<Function>)>,
    gathered: Gathered,
    /// A pile, or a whole position. Leaving it ends the call, which is how its line is found.
    sought: Option<Vec<Pile>>,
}

struct FoundLine(Option<usize>);

impl Collector {
    /// Whether the arguments of `leave` are a move. For coupled piles they must be a position that exists.
    fn is_move(&self, arguments: &Variadic<Value>) -> mlua::Result<bool> {
        let Some((count, is_position)) = &self.coupled else { return Ok(true) };
        let given = if arguments.iter().any(Value::is_table) {
            format!("a table, but coupled piles have no states; {UNPACK}")
        } else if arguments.len() != *count {
            format!("{}, and needs all {count}, the unchanged ones too", counted(arguments.len() as u64, "pile"))
        } else {
            let is_position = is_position.as_ref().filter(|_| arguments.iter().all(Value::is_integer));
            return is_position.map_or(Ok(true), |is_position| truth_of(is_position.call(arguments.clone())?));
        };
        raise(Error::input(format!("`leave` was given {given}")))
    }

    fn gather(&mut self, lua: &Lua, arguments: &[Value]) -> Result<()> {
        let (most, is_coupled) = (self.terms.most_gathered(), self.coupled.is_some());
        if self.gathered.len() as u64 >= most {
            let message = "the moves and the piles that they leave number more than {}, which is the limit";
            return Err(Error::past(Limit::Moves, most, message));
        }
        if arguments.len() > MOST_PILES && !is_coupled {
            let most = grouped(MOST_PILES as u64);
            return Err(Error::input(format!("a move leaves at most {most} piles, which is the limit")));
        }
        let read = if is_coupled { coupled_pile_of } else { pile_of };
        let parts: SmallVec<[Pile; 4]> = arguments.iter().map(read).collect::<Result<_>>()?;
        let is_left = |sought: &[Pile]| if is_coupled { *sought == *parts } else { parts.contains(&sought[0]) };
        if self.sought.as_deref().is_some_and(is_left) {
            lua.set_app_data(FoundLine(users_line(lua)));
            return Err(Error::interrupted());
        }
        match self.coupled {
            Some(_) => self.gathered.push_in_order(parts),
            None => self.gathered.push(parts.into_iter().filter(|&part| part != Pile::EMPTY || !self.terms.drops_zero)),
        }
        Ok(())
    }
}

fn number_of(value: &Value, what: &str, usual: &str) -> Result<u64> {
    let fault = match whole_of(value) {
        Some(number @ 0..) if number.unsigned_abs() <= LARGEST_PILE => return Ok(number.unsigned_abs()),
        Some(..0) => format!(
            "{what} that is negative, {}; the rules are asked about small piles too, 0 included",
            described(value)
        ),
        _ if value.is_integer() || is_huge(value) => format!("{} as {what}: the limit is 10^18", described(value)),
        _ => format!("{} as {what}; it takes whole numbers, such as `n // 2`{usual}", described(value)),
    };
    Err(Error::input(format!("`leave` was given {fault}")))
}

const UNPACK: &str = "for a list of piles write `leave(table.unpack(list))`";

fn coupled_pile_of(argument: &Value) -> Result<Pile> {
    number_of(argument, "a pile", "").map(Pile::new)
}

fn pile_of(argument: &Value) -> Result<Pile> {
    let number = |value: &Value, what: &str| number_of(value, what, ", or `{size, state}`");
    let Value::Table(pair) = argument else { return number(argument, "a pile").map(Pile::new) };
    if pair.raw_len() != 2 {
        return Err(Error::input(format!("a table given to `leave` is `{{size, state}}`; {UNPACK}")));
    }
    let field = |index: i64| pair.raw_get(index).unwrap_or(Value::Nil);
    Ok(Pile::with_state(number(&field(1), "a pile")?, number(&field(2), "a state")?))
}

fn truth_of(result: Value) -> mlua::Result<bool> {
    match result {
        Value::Boolean(holds) => Ok(holds),
        Value::Nil => Ok(false),
        _ => raise(Error::input(format!("`is_position` returns {}, not true or false", described(&result)))),
    }
}

fn leave(lua: &Lua, arguments: Variadic<Value>) -> mlua::Result<()> {
    let Some(mut collector) = swap_collector(lua, None) else {
        return raise(Error::input("`leave` is called outside `moves` and `position_moves`"));
    };
    let outcome = match collector.is_move(&arguments) {
        Ok(true) => collector.gather(lua, &arguments).or_else(raise),
        other => other.map(drop),
    };
    swap_collector(lua, Some(collector));
    outcome
}

fn swap_collector(lua: &Lua, collector: Option<Collector>) -> Option<Collector> {
    lua.app_data_mut::<Option<Collector>>().and_then(|mut slot| std::mem::replace(&mut *slot, collector))
}

/// A script in a Lua state of its own.
struct Loaded {
    sandbox: Sandbox,
    script: Function,
    /// Each global that the script names, as it was before the script ran.
    globals: Vec<(String, Value)>,
}

impl Loaded {
    fn new(rules: &Written, watch: Watch) -> Result<Self> {
        let (sandbox, (script, globals)) = Sandbox::load(&rules.name, &rules.guarded, watch, |lua, script| {
            lua.set_app_data(None::<Collector>);
            lua.globals().raw_set("leave", lua.create_function(leave)?)?;
            let globals = rules.globals.iter().map(|name| Ok((name.clone(), lua.globals().raw_get(&name[..])?)));
            let globals = globals.collect::<mlua::Result<_>>()?;
            script.call::<()>(())?;
            Ok((script, globals))
        })?;
        Ok(Self { sandbox, script, globals })
    }

    /// Forgets all that calls have left behind. Gives the steps that this took.
    fn start_again(&self, job: &Job) -> Result<u64> {
        self.sandbox.run(&|| None, MOST_STEPS, job, |lua| {
            self.globals.iter().try_for_each(|(name, value)| lua.globals().raw_set(&name[..], value))?;
            self.script.call::<()>(())
        })?;
        Ok(self.sandbox.steps())
    }

    fn function(&self, name: &str) -> Option<Function> {
        self.sandbox.lua.globals().raw_get(name).ok()
    }

    fn call(&self, entry: Entry, piles: &[u64], terms: Terms, sought: Option<Vec<Pile>>, job: &Job) -> Call {
        let coupled = (entry != Entry::Moves).then(|| (piles.len(), self.function("is_position")));
        let collector = Collector { terms, coupled, gathered: Gathered::default(), sought };
        swap_collector(&self.sandbox.lua, Some(collector).filter(|_| entry != Entry::IsPosition));
        let name = ENTRIES[entry as usize];
        let outcome = self.sandbox.run(&|| Some(subject(entry, piles)), terms.most_steps, job, |lua| {
            match lua.globals().get::<Function>(name)?.call(piles.iter().copied().collect::<Variadic<u64>>())? {
                result if entry == Entry::IsPosition => truth_of(result),
                Value::Table(_) => {
                    raise(Error::input(format!("`{name}` returns a table; call `leave` for each move instead")))
                }
                _ => Ok(false),
            }
        });
        let mut gathered =
            swap_collector(&self.sandbox.lua, None).map(|collector| collector.gathered).unwrap_or_default();
        if matches!(outcome, Ok(true)) {
            gathered.push([]);
        }
        let steps = self.sandbox.steps() + gathered.len() as u64 * STEPS_A_PART;
        Call { gathered, steps, outcome: outcome.map(drop) }
    }
}

/// The arguments of a call, as errors name them.
fn subject(entry: Entry, piles: &[u64]) -> String {
    if entry == Entry::Moves { pile_name(Pile::with_state(piles[0], piles[1])) } else { position_name(piles) }
}

struct Written {
    name: String,
    guarded: Guarded,
    globals: Vec<String>,
    lasting: Option<LastingChange>,
}

/// What one thread runs. A script may keep a cache or scratch space between calls, so long as that
/// changes no move: each call is tried again in a twin that has just been loaded.
struct Runner {
    kept: Loaded,
    twin: Option<Loaded>,
    /// Steps that the twin has run ahead of its allowance. It sits out calls until they are made up.
    debt: u64,
}

impl Runner {
    fn new(rules: &Written) -> Result<Self> {
        let twin = rules.lasting.as_ref().map(|_| Loaded::new(rules, Watch::Steps)).transpose()?;
        Ok(Self { kept: Loaded::new(rules, Watch::Steps)?, twin, debt: 0 })
    }

    /// Whether what earlier calls have left behind has decided this one.
    fn depends_on_history(&mut self, call: &Call, again: impl FnOnce(&Loaded) -> Call, job: &Job) -> Result<bool> {
        self.debt = self.debt.saturating_sub(2 * call.steps + STEPS_TO_TRY_AFRESH);
        let Some(twin) = self.twin.as_ref().filter(|_| self.debt == 0) else { return Ok(false) };
        self.debt = twin.start_again(job)?;
        let fresh = again(twin);
        self.debt += fresh.steps;
        Ok(match (&call.outcome, &fresh.outcome) {
            (Ok(()), Ok(())) => call.gathered.distinct_options() != fresh.gathered.distinct_options(),
            (Ok(()), Err(error)) | (Err(error), Ok(())) => error.kind() == ErrorKind::Input,
            (Err(_), Err(_)) => false,
        })
    }
}

/// A script, whose functions any thread may call.
pub(crate) struct LuaScript {
    rules: Written,
    runners: Pool<Runner>,
    /// For `position_moves`, its named piles and whether it takes more.
    pub(crate) coupled: Option<(usize, bool)>,
    pub(crate) tests_positions: bool,
}

impl LuaScript {
    pub(crate) fn new(tree: &Tree) -> Result<Self> {
        let globals = tree.globals().map(|(_, name)| name.to_owned()).collect();
        let guarded = with_deep_stack(|| Guarded::script(tree))?;
        let rules = Written { name: tree.origin.clone(), guarded, globals, lasting: tree.lasting_change() };
        let first =
            Runner::new(&rules).map_err(|error| with_line(error, || Loaded::new(&rules, Watch::Lines).map(drop)))?;
        let [moves, coupled, test] = ENTRIES.map(|name| {
            let info = first.kept.function(name)?.info();
            Some((usize::from(info.num_params), info.is_vararg))
        });
        let test_name = tree.global("is_position");
        let is_called = || tree.expressions().iter().filter(|found| found.1.variable() == test_name).count() > 1;
        let fault = match (moves, coupled, test) {
            (None, None, _) => {
                "there is no `function moves(n, state)` and no `function position_moves(a, b)`; define one, without `local`"
            }
            (Some(_), Some(_), _) => {
                "there is both a `moves` and a `position_moves`; keep the one that is meant, or make the other `local`"
            }
            (Some(_), _, Some(_)) if !is_called() => {
                "`is_position` goes with `position_moves`, and `moves` would ignore it"
            }
            (_, Some((0, false)), _) => "`position_moves` needs a parameter for each pile, or `...`",
            (_, Some(piles), Some(tested @ (_, false))) if piles != tested => {
                "`is_position` must take the same piles as `position_moves`"
            }
            _ => return Ok(Self { rules, runners: Pool::of(first), coupled, tests_positions: test.is_some() }),
        };
        Err(Error::input(fault).at(&rules.name))
    }

    /// The script as [plain Lua](Dialect::Plain), of which only `moves` is called.
    pub(crate) fn plain(name: &str, text: &str) -> Result<Self> {
        let guarded = Guarded::plain(format!("function(...) {text}\nend"));
        let rules = Written { name: shortened(name, LONGEST_NAME), guarded, globals: Vec::new(), lasting: None };
        let first = Runner::new(&rules)?;
        first.kept.function("moves").ok_or_else(|| Error::input("there is no `function moves(n, state)`"))?;
        Ok(Self { rules, runners: Pool::of(first), coupled: None, tests_positions: false })
    }

    pub(crate) fn name(&self) -> &str {
        &self.rules.name
    }

    /// Whether the order of calls could matter, so that they should come from one thread.
    pub(crate) fn may_keep_state(&self) -> bool {
        self.rules.lasting.is_some() || self.rules.guarded.dialect == Dialect::Plain
    }

    /// For an error: the script, with the line on which a call leaves the one pile of `sought`, or for coupled
    /// piles all of it.
    pub(crate) fn place_that_leaves(&self, entry: Entry, piles: &[u64], sought: Vec<Pile>) -> String {
        let line = Loaded::new(&self.rules, Watch::Steps).ok().and_then(|loaded| {
            loaded.call(entry, piles, Terms::USUAL, Some(sought), &Job::new());
            loaded.sandbox.lua.remove_app_data::<FoundLine>()?.0
        });
        line.map_or_else(|| self.name().to_owned(), |line| format!("{}, line {line}", self.name()))
    }

    /// `piles` is the position, or for `moves` the size and the state.
    pub(crate) fn call(&self, entry: Entry, piles: &[u64], terms: Terms, job: &Job) -> Call {
        let (mut gathered, mut steps) = (Gathered::default(), 0);
        let run = |loaded: &Loaded| loaded.call(entry, piles, terms, None, job);
        let outcome = self.runners.with(
            || Runner::new(&self.rules),
            |runner| {
                let call = run(&runner.kept);
                if let Some(LastingChange { line, name }) = &self.rules.lasting
                    && runner.depends_on_history(&call, run, job)?
                {
                    return Err(Error::input(format!(
                        "{}, line {line}, {}: the moves depend on what earlier calls left behind, as in `{name}`; \
                         they must follow from the piles alone, so keep what is to be remembered in a state or a pile",
                        self.name(),
                        subject(entry, piles)
                    )));
                }
                (gathered, steps) = (call.gathered, call.steps);
                call.outcome
            },
        );
        let outcome =
            outcome.map_err(|error| with_line(error, || run(&Loaded::new(&self.rules, Watch::Lines)?).outcome));
        Call { gathered, steps, outcome }
    }
}

/// Gives a memory error its line, by making it happen again while lines are followed.
fn with_line(error: Error, repeat: impl FnOnce() -> Result<()>) -> Error {
    let is_memory = |error: &Error| error.limit_passed() == Some(Limit::Memory);
    if is_memory(&error) { repeat().err().filter(is_memory).unwrap_or(error) } else { error }
}
