//! Exact numbers as Lua values. A `Real` in Lua is never a 64-bit integer, so `==` needs no help.

use mlua::{FromLua, Function, IntoLua, Lua, Table, UserData, UserDataFields, UserDataMethods, Value};

use super::errors::raise;
use super::meter::Meter;
use crate::error::{Error, Result};
use crate::rules::script::library::operate;
use crate::rules::script::real::Real;
use crate::text::quoted;

/// What a call into Rust that makes a number costs.
const STEPS_AN_OPERATION: u64 = 40;
/// Each of Lua's events of arithmetic, with its operator.
const EVENTS: [(&str, &str); 12] = [
    ("__add", "+"),
    ("__sub", "-"),
    ("__mul", "*"),
    ("__div", "/"),
    ("__idiv", "//"),
    ("__mod", "%"),
    ("__pow", "^"),
    ("__band", "&"),
    ("__bor", "|"),
    ("__bxor", "~"),
    ("__shl", "<<"),
    ("__shr", ">>"),
];

/// A number of any kind, on its way into Lua or out of it.
#[derive(Clone, Copy)]
struct Exact(Real);

/// What Lua holds where that is no integer.
struct Boxed(Real);

fn real_of(value: &Value) -> Option<Real> {
    match value {
        Value::Integer(whole) => Some((*whole).into()),
        Value::UserData(boxed) => boxed.borrow::<Boxed>().ok().map(|boxed| boxed.0),
        _ => None,
    }
}

/// An integer; or in plain Lua a float, such as `n / 2`, that is exactly one.
#[inline]
pub(super) fn whole_of(value: &Value) -> Option<i64> {
    match *value {
        Value::Integer(whole) => Some(whole),
        Value::Number(float) if float.fract() == 0.0 && float.abs() < 2f64.powi(53) => Some(float as i64),
        _ => None,
    }
}

/// A value of the wrong sort, as an error shows it.
pub(super) fn described(value: &Value) -> String {
    match (value, real_of(value)) {
        (_, Some(number)) => format!("the number `{number}`"),
        (Value::Nil, _) => "nil".into(),
        (Value::Boolean(truth), _) => format!("`{truth}`"),
        (Value::String(text), _) => format!("the text {}", quoted(&text.to_string_lossy())),
        (other, _) => format!("a {}", other.type_name()),
    }
}

/// Whether this is a positive number past 64 bits.
pub(super) fn is_huge(value: &Value) -> bool {
    real_of(value).is_some_and(|number| number.compare(i64::MAX.into()).is_ok_and(std::cmp::Ordering::is_gt))
}

/// What `tonumber` gives.
fn read(lua: &Lua, value: &Value, base: Option<u32>) -> mlua::Result<Option<Real>> {
    let Value::String(text) = value else { return Ok(real_of(value)) };
    let text = text.to_string_lossy();
    Meter::of(lua).charge(text.len() as u64 * STEPS_AN_OPERATION)?;
    let signed = text.trim();
    let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    let size = base.map_or_else(|| Real::parse(digits), |base| Real::of_digits(digits, base));
    Ok(size.map(|size| if signed.starts_with('-') { size.negated() } else { size }))
}

impl FromLua for Exact {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        match read(lua, &value, None)? {
            Some(number) => Ok(Self(number)),
            None => raise(Error::input(format!("attempt to perform arithmetic on {}", described(&value)))),
        }
    }
}

impl IntoLua for Exact {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        Meter::of(lua).charge(STEPS_AN_OPERATION)?;
        match self.0.integer() {
            Some(whole) => Ok(Value::Integer(whole)),
            None => Boxed(self.0.settled().or_else(raise)?).into_lua(lua),
        }
    }
}

fn exact(result: Result<Real>) -> mlua::Result<Exact> {
    result.map(Exact).or_else(raise)
}

fn operation(operator: &'static str) -> impl Fn(&Lua, (Exact, Exact)) -> mlua::Result<Exact> {
    move |_, (left, right)| exact(operate(operator, left.0, right.0).expect("the operator is arithmetic"))
}

impl UserData for Boxed {
    /// Lua's errors call a value by this name.
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field("__name", "fractional or huge");
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        EVENTS.into_iter().for_each(|(event, operator)| methods.add_meta_function(event, operation(operator)));
        methods.add_meta_function("__unm", |_, number: Exact| Ok(Exact(number.0.negated())));
        methods.add_meta_function("__bnot", |lua, number: Exact| operation("~")(lua, (number, Exact((-1).into()))));
        methods.add_meta_function("__tostring", |_, number: Exact| Ok(number.0.to_string()));
        for (event, orders) in [("__lt", -1..=-1), ("__le", -1..=0), ("__eq", 0..=0)] {
            methods.add_meta_function(event, move |lua, (left, right): (Exact, Exact)| {
                Meter::of(lua).charge(STEPS_AN_OPERATION)?;
                Ok(orders.contains(&(left.0.compare(right.0).or_else(raise)? as i8)))
            });
        }
    }
}

/// The operations for `exact.lua` to build on, each under its operator or its name in `math`.
pub(super) fn operations(lua: &Lua) -> mlua::Result<Table> {
    let table = lua.create_table()?;
    let texts = lua.type_metatable::<mlua::LuaString>().expect("the library of texts is loaded");
    for (event, operator) in EVENTS {
        let function: Function = lua.create_function(operation(operator))?;
        table.raw_set(operator, &function)?;
        if texts.contains_key(event)? {
            texts.raw_set(event, function)?;
        }
    }
    texts.raw_set("__unm", lua.create_function(|_, number: Exact| Ok(Exact(number.0.negated())))?)?;
    let curves = [f64::sin, f64::cos, f64::exp, f64::asin, f64::acos, f64::atan];
    for (name, curve) in ["sin", "cos", "exp", "asin", "acos", "atan"].into_iter().zip(curves) {
        let through = move |_: &Lua, number: Exact| Ok(Exact(number.0.through(curve, matches!(name, "sin" | "cos"))));
        table.raw_set(name, lua.create_function(through)?)?;
    }
    let logarithm =
        |_: &Lua, (number, base): (Exact, Option<Exact>)| exact(number.0.logarithm(base.map(|base| base.0)));
    let tonumber = |lua: &Lua, (value, base): (Value, Option<u32>)| Ok(read(lua, &value, base)?.map(Exact));
    table.raw_set("log", lua.create_function(logarithm)?)?;
    table.raw_set("tonumber", lua.create_function(tonumber)?)?;
    table.raw_set("floor", lua.create_function(|_, number: Exact| Ok(Exact(number.0.floor())))?)?;
    table.raw_set("pi", Exact(Real::Between(std::f64::consts::PI, std::f64::consts::PI.next_up())))?;
    table.raw_set("huge", Exact(Real::HUGE))?;
    Ok(table)
}
