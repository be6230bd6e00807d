//! The compiled evaluators, held to Lua on random rules; and both to arithmetic in 128 bits.

use num_integer::Integer;
use proptest::prelude::*;
use proptest::sample::select;

use super::super::line::{Kind, Line};
use super::super::lua::{Entry, LuaScript, MOST_STEPS, Terms, parse_script};
use super::super::moves_function::MovesFunction;
use crate::job::Job;
use crate::rng::seeded_cases;
use crate::rules::{Dialect, GO_ON, Pile};

/// An integer expression in n and k.
#[derive(Debug, Clone)]
enum Sum {
    Atom(&'static str),
    Of(&'static str, Box<Sum>, Box<Sum>),
}

impl Sum {
    fn any() -> impl Strategy<Value = Self> {
        let atoms = select(vec!["n", "k", "n", "k", "1", "2", "3", "7", "(-5)", "64", "2097151", "4000000000000"])
            .prop_map(Self::Atom);
        let operators = || select(vec!["+", "-", "*", "//", "%", "&", "|", "~", "min", "max", "gcd", "<<", ">>"]);
        atoms.prop_recursive(3, 8, 2, move |inner| {
            (operators(), inner.clone(), inner)
                .prop_map(|(operator, left, right)| Self::Of(operator, left.into(), right.into()))
        })
    }

    fn text(&self) -> String {
        match self {
            Self::Atom(atom) => (*atom).into(),
            Self::Of(name @ ("min" | "max" | "gcd"), left, right) => {
                format!("{name}({}, {})", left.text(), right.text())
            }
            Self::Of(operator, left, right) => format!("({} {operator} {})", left.text(), right.text()),
        }
    }

    /// None where the rules may refuse.
    fn value(&self, n: i128, k: i128) -> Option<i128> {
        let (operator, a, b) = match self {
            Self::Atom("n") => return Some(n),
            Self::Atom("k") => return Some(k),
            Self::Atom(number) => return number.trim_matches(['(', ')']).parse().ok(),
            Self::Of(operator, left, right) => (*operator, left.value(n, k)?, right.value(n, k)?),
        };
        let power = || 2i128.checked_pow(b.try_into().ok()?);
        match operator {
            "+" => a.checked_add(b),
            "-" => a.checked_sub(b),
            "*" => a.checked_mul(b),
            "//" => (b != 0).then(|| Integer::div_floor(&a, &b)),
            "%" => (b != 0).then(|| a.mod_floor(&b)),
            "&" => Some(a & b),
            "|" => Some(a | b),
            "~" => Some(a ^ b),
            "min" => Some(a.min(b)),
            "max" => Some(a.max(b)),
            "gcd" => (a.abs().max(b.abs()) < 1 << 63).then(|| a.gcd(&b)),
            "<<" => a.checked_mul(power()?),
            _ => Some(a / power()?).filter(|_| a >= 0),
        }
    }
}

/// The amounts that a rule allows, compiled and in Lua.
fn allowed(rule: &str, size: u64, first: u64, count: u64) -> [Option<Vec<u64>>; 2] {
    let mut line = Line::new(Kind::Take, rule, Dialect::Exact).unwrap();
    assert!(line.compiled.is_some(), "{rule}");
    [(); 2].map(|()| {
        let (row, mut amounts) = (line.test(size, first, count, MOST_STEPS, &Job::new()), Vec::new());
        line.compiled = None;
        let _ = row.ok()?.visit(0, |offset| {
            amounts.push(first + offset - 1);
            GO_ON
        });
        Some(amounts)
    })
}

fn number(names: &'static [&'static str]) -> BoxedStrategy<String> {
    let atoms =
        prop_oneof![3 => select(names).prop_map(String::from), 1 => (0..5u8).prop_map(|small| small.to_string())];
    let shapes = [
        "(A + B)",
        "(A - B)",
        "(A + B)",
        "(A - B)",
        "(3 * A)",
        "(A * B)",
        "min(A, B)",
        "max(A, B)",
        "(A // 3)",
        "(A % 4)",
        "(A % (B + 9))",
        "(A // -2)",
        "abs(-A)",
        "math.ceil(A / 3)",
        "math.floor(A / 2 + B * 0.3)",
        "(A < B and A or 2)",
        "(A ~ B)",
        "popcount(abs(A))",
        "digit_sum(abs(A), 3)",
    ];
    let build = move |inner: BoxedStrategy<String>| (select(shapes.to_vec()), inner.clone(), inner).prop_map(filled);
    atoms.prop_recursive(2, 5, 2, build).boxed()
}

fn filled((shape, a, b): (&str, String, String)) -> String {
    shape.replace('A', &a).replace('B', &b)
}

fn condition(names: &'static [&'static str]) -> BoxedStrategy<String> {
    let shapes = vec![
        "A < B",
        "A <= B",
        "A == B",
        "A ~= B",
        "A >= B / 2",
        "A / 3 == B / 2",
        "A / 4 < B / 3",
        "is_square(A) or B > 7",
        "A ~= 0 and B % A == 0",
        "A < math.sqrt(abs(B))",
        "B // A > 1",
    ];
    let joins = vec!["(A) and (B)", "(A) or (B)", "not (A)", "(A) == (B)"];
    let simple = (select(shapes), number(names), number(names)).prop_map(filled);
    simple.prop_recursive(2, 3, 2, move |inner| (select(joins.clone()), inner.clone(), inner).prop_map(filled)).boxed()
}

/// A body for `moves(a, b)`, after [`PREAMBLE`].
fn statements() -> impl Strategy<Value = String> {
    const NAMES: &[&str] = &["a", "b", "x", "x", "y", "t[1]", "pick(x, b)"];
    let simple = vec![
        "leave(abs(A), abs(B))",
        "leave({abs(A), abs(B)})",
        "leave(x + 40, abs(A))",
        "leave(A)",
        "local y = A leave(y + 99)",
        "y = A",
        "t[1], t[2] = t[2], A",
        "for i = 1, #t do t[i] = t[i] + i end leave(abs(t[2]))",
    ];
    let ranges = vec!["A, B", "0, A", "1, a", "b, 0, -1", "A, 30, 3", "a, B / 2, -2"];
    let range = (select(ranges), number(NAMES), number(NAMES)).prop_map(filled).boxed();
    (select(simple), number(NAMES), number(NAMES)).prop_map(filled).prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            2 => (inner.clone(), inner.clone()).prop_map(|(first, second)| format!("{first} {second}")),
            2 => (condition(NAMES), inner.clone(), inner.clone()).prop_map(|(test, then, otherwise)| format!("if {test} then {then} else {otherwise} end")),
            1 => (condition(NAMES), inner.clone()).prop_map(|(test, rest)| format!("if {test} then return end {rest}")),
            1 => (condition(NAMES), inner.clone()).prop_map(|(test, body)| format!("for _, x in ipairs{{2, 5, 6}} do if {test} then break end {body} end")),
            4 => (range.clone(), inner).prop_map(|(range, body)| format!("for x = {range} do {body} end")),
        ]
    })
}

const PREAMBLE: &str = "local function pick(p, q) if p > q then return p - q end return q end
                        function moves(a, b) local x, y, t = 1, b, {a, 3}";

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn a_rule_allows_what_exact_arithmetic_does(
        left in Sum::any(),
        right in Sum::any(),
        is_equality: bool,
        (size, first, count) in prop_oneof![(1..200u64).prop_map(|n| (n, 1, n)), (0..60u32, 1..40u64).prop_map(|(bits, first)| ((1 << bits) + 77, first << (bits / 2), 70))],
    ) {
        let rule = format!("{} {} {}", left.text(), if is_equality { "==" } else { "<" }, right.text());
        let holds = |k: u64| {
            let (left, right) = (left.value(size.into(), k.into())?, right.value(size.into(), k.into())?);
            Some((if is_equality { left == right } else { left < right }).then_some(k))
        };
        let exact = (first..first + count).map(holds).collect::<Option<Vec<_>>>().map(|row| row.into_iter().flatten().collect());
        let [compiled, lua] = allowed(&rule, size, first, count);
        prop_assert!(lua.is_none() || compiled == lua, "{rule}");
        prop_assert!(exact.is_none() || lua == exact, "{rule}");
    }

    #[test]
    fn rows_are_those_of_lua(rule in condition(&["n", "k", "k"]), size in prop_oneof![9 => 0..140u64, 1 => 1_000..2_300u64]) {
        let [compiled, lua] = allowed(&rule, size, 1, size);
        prop_assert_eq!(compiled, lua);
    }
}

#[test]
fn runs_are_the_moves_of_lua() {
    let (compiled_calls, job) = (std::cell::Cell::new(0), Job::new());
    let piles = proptest::collection::vec((0..25u64, 0..25u64), 4);
    proptest!(seeded_cases(200), |(body in statements(), piles in piles)| {
        let tree = parse_script("random.lua", &format!("{PREAMBLE} {body} end")).unwrap();
        let moves = MovesFunction::new(&tree, LuaScript::new(&tree).unwrap()).unwrap();
        let terms = Terms { most_steps: 20_000, ..Terms::USUAL };
        for (size, state) in piles {
            let Some(compiled) = moves.compiled(Pile::with_state(size, state), terms, &job) else { continue };
            let lua = moves.script.call(Entry::Moves, &[size, state], Terms::USUAL, &job);
            prop_assert!(lua.outcome.is_ok(), "{:?}", lua.outcome);
            let [mut fast, mut plain] = [&compiled, &lua].map(|call| call.gathered.options().collect::<Vec<_>>());
            fast.sort();
            plain.sort();
            compiled_calls.set(compiled_calls.get() + usize::from(!fast.is_empty()));
            prop_assert_eq!(fast, plain);
        }
    });
    assert!(compiled_calls.get() > 200, "only {} calls were compiled", compiled_calls.get());
}
