//! nimlab's functions, as Lua calls them.

use mlua::{Lua, Value};

use super::errors::raise;
use super::meter::Meter;
use super::numbers::{described, whole_of};
use crate::error::Error;
use crate::rules::number_theory::{digits, divisors, prime_factors};
use crate::rules::script::library::Builtin;

/// What a call into Rust costs, and each entry of a list that it gives.
const STEPS_A_CALL: u64 = 10;

fn at_least(function: &str, value: &Value, least: i64) -> mlua::Result<i64> {
    let need = match whole_of(value) {
        Some(whole) if whole >= least => return Ok(whole),
        Some(_) => format!("at least {least}"),
        None => "a whole number below 2^63".into(),
    };
    raise(Error::input(format!("`{function}` was given {} and needs {need}", described(value))))
}

/// Offers a function from a number, and perhaps a base, to a list.
fn offer_list(lua: &Lua, name: &'static str, list: fn(u64, u64) -> Vec<u64>) -> mlua::Result<()> {
    let function = move |lua: &Lua, (number, base): (Value, Value)| {
        let number = at_least(name, &number, 0)?.unsigned_abs();
        let (base, factoring) = match (name, &base) {
            ("digits", Value::Nil) => (10, 0),
            ("digits", _) => (at_least(name, &base, 2)?.unsigned_abs(), 0),
            // Trial division, and then Pollard's method, which takes about the fourth root.
            _ => (10, number.isqrt().min(1_000) / 4 + number.isqrt().isqrt() * if number > 1 << 20 { 20 } else { 0 }),
        };
        let list = list(number, base);
        Meter::of(lua).charge(factoring + (1 + list.len() as u64) * STEPS_A_CALL)?;
        Ok(list)
    };
    lua.globals().raw_set(name, lua.create_function(function)?)
}

pub(super) fn offer(lua: &Lua) -> mlua::Result<()> {
    for builtin in Builtin::ALL {
        let function = move |lua: &Lua, (first, second): (Value, Value)| {
            let first = at_least(builtin.name(), &first, builtin.domain()[0])?;
            let second = match (builtin.domain().get(1), builtin.usual_base()) {
                (None, _) => first,
                (_, Some(usual)) if second.is_nil() => usual,
                (Some(&least), _) => at_least(builtin.name(), &second, least)?,
            };
            Meter::of(lua).charge(builtin.steps(first))?;
            let result = builtin.apply(first, second).expect("the arguments are in the domain");
            Ok(if builtin.is_test() { Value::Boolean(result == 1) } else { Value::Integer(result) })
        };
        lua.globals().raw_set(builtin.name(), lua.create_function(function)?)?;
    }
    offer_list(lua, "divisors", |number, _| if number == 0 { Vec::new() } else { divisors(number) })?;
    offer_list(lua, "prime_factors", |number, _| prime_factors(number).into_vec())?;
    offer_list(lua, "digits", |number, base| digits(number, base).collect())
}
