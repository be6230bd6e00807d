//! Arithmetic is exact or an error, and a condition means what it seems to.

use super::{assert_says, refusal, script, table};
use crate::rules::{Game, Pile, Source};
use crate::{GrundyTable, Job};

/// The table of a take rule, by the definition.
fn by_definition(last: u64, allows: fn(u128, u128) -> bool) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for n in 0..=last {
        let seen: Vec<u64> =
            (1..=n).filter(|&k| allows(n.into(), k.into())).map(|k| values[(n - k) as usize]).collect();
        values.push((0..).find(|value| !seen.contains(value)).unwrap());
    }
    values
}

/// The rule as one line and as a script, each compiled and then, since `tostring` has no typed form, in Lua.
fn on_every_route(rule: &str) -> [Source; 4] {
    let in_script = |rule: &str| {
        Source::script(&format!("function moves(n) for k = 1, n do if {rule} then leave(n - k) end end end"))
    };
    let in_lua = format!("tostring and ({rule})");
    [Source::take(rule), Source::take(&in_lua), in_script(rule), in_script(&in_lua)]
}

/// The amounts that some `most` tries find may be taken from a pile, ascending.
fn taken(game: &Game, size: u64, most: usize) -> Vec<u64> {
    let (options, _) = game.pile_rules().unwrap().sample_options(Pile::new(size), most).unwrap();
    let mut taken: Vec<u64> = options.iter().map(|leaves| size - leaves.first().map_or(0, |left| left.size)).collect();
    taken.sort_unstable();
    taken
}

#[test]
fn what_lua_would_wrap_shift_away_or_round_is_exact() {
    type Allows = fn(u128, u128) -> bool;
    let rules: [(&str, Allows); 12] = [
        ("k*k*k*k*k*k*k*k*k*k*k <= n", |n, k| k.pow(11) <= n),
        ("(1 << k) <= n", |n, k| k < 64 && 1 << k <= n),
        ("n % 2^k == 0", |n, k| n > 0 && u128::from(n.trailing_zeros()) >= k),
        ("(n >> k) & 1 == 1", |n, k| k < 64 && n >> k & 1 == 1),
        ("k^12 % 7 == 1", |_, k| k % 7 != 0),
        ("math.maxinteger + k > 0 and -math.mininteger > 0 and math.mininteger // -1 > 0", |_, _| true),
        ("0xFFFFFFFFFFFFFFFF > k and 9007199254740993.0 % 2 == 1", |_, _| true),
        ("k * 0.1 + 0.2 == 0.3", |_, k| k == 1),
        ("k / 49 * 49 == k and k <= n / 3", |n, k| 3 * k <= n),
        ("math.sqrt(k) % 1 == 0 or k == math.ceil(n ^ 0.5)", |n, k| k.isqrt().pow(2) == k || k == (n - 1).isqrt() + 1),
        ("k == math.floor(math.log(n, 5)) or k == n ^ (1 / 3)", |n, k| k == u128::from(n.ilog(5)) || k.pow(3) == n),
        ("k <= math.floor(n * (math.sqrt(5) - 1) / 2)", |n, k| (2 * k + n).pow(2) <= 5 * n * n),
    ];
    for (rule, allows) in rules {
        for source in on_every_route(rule) {
            let game = source.game().unwrap();
            for size in [1, 8, 25, 64, 125, 130] {
                let allowed: Vec<u64> = (1..=size).filter(|&k| allows(size.into(), k.into())).collect();
                assert_eq!(taken(&game, size, 1_000), allowed, "{source:?} at {size}");
            }
        }
    }
}

#[test]
fn a_huge_pile_has_its_true_divisors() {
    let size = 999_999_999_999_999_998;
    for source in &on_every_route("n/k == math.floor(n/k)")[..2] {
        assert_eq!(taken(&source.game().unwrap(), size, 300), (1..=300).filter(|k| size % k == 0).collect::<Vec<_>>());
    }
}

#[test]
fn what_cannot_be_exact_is_refused() {
    for (rule, words) in [
        ("3^(k + 90) % 2 == 1", "loses precision"),
        ("math.sqrt(k) * math.sqrt(k) == k", "loses precision"),
        ("math.log(n) / math.log(2) >= k", "loses precision"),
        ("-k >> 1 < 0", "lose the sign"),
        ("1 << (k - 2) < n", "must not be negative"),
        ("n & (1 << (k + 200)) == 0", "below 2^127"),
        ("n / 2 & 1 == 1", "not whole"),
        ("n / (k - 2) > 1", "by zero"),
        ("is_prime(k << 70)", "below 2^63"),
    ] {
        on_every_route(rule)
            .into_iter()
            .for_each(|source| assert_says(&refusal(source, 5), &["line 1", "pile", words]));
    }
}

#[test]
fn the_library_gives_no_float() {
    for claim in [
        "tonumber(' -0.1 ') * 10 == -1 and '0.1' * 30 == 3 and tonumber('zz', 36) == 1295 and tonumber('e') == nil",
        "tonumber(('1'):rep(70), 2) == 2^70 - 1 and type(1 / 3) == 'number' and math.type(1 / 3) == 'float'",
        "math.fmod(-7, 2) == -1 and math.modf(-7 / 2) == -3 and abs(-1 / 2) == 0.5 and min(math.huge, 1 / 2, 1) == 0.5",
        "math.floor(1000 * math.pi) == 3141 and math.floor(100 * math.exp(1)) == 271 and math.cos(0) == 1",
        "math.floor(100 * math.tan(1)) == 155 and math.ceil(100 * math.atan(1, 2)) == 47 and 2 ^ -2 == 0.25",
        "math.floor(math.sqrt(10^18 - 1)) == 10^9 - 1 and math.floor(math.log(10^18 - 1, 10)) == 17",
    ] {
        assert_eq!(table(&Game::take(claim).unwrap(), 1), [0, 1], "{claim}");
    }
    let halving = script(
        "function moves(n) for k = n, n / 2, -1 do for _ = 1, math.huge do if k < n then leave(k) end break end end end",
    );
    assert_eq!(table(&halving, 30), by_definition(30, |n, k| 2 * k <= n));
}

#[test]
fn a_condition_that_means_something_else_is_refused_with_what_to_write() {
    for (rule, words) in [
        ("not k == 2", "`not (k == 2)`"),
        ("not n < k", "`not (k == 2)`"),
        ("not (k % 2)", "`k % 2 == 0`"),
        ("k % 2 and k < 9", "even 0 is true"),
        ("k < 9 and (k % 2 or k == 2)", "even 0 is true"),
        ("(n % 2 and 1 or 2) == k", "even 0 is true"),
        ("is_prime(k) == 1", "`is_prime(k)`"),
        ("0 ~= (k > 2)", "never equals"),
        ("k % 2 == true", "never equals"),
        ("n == k == 2", "`a == b and b == 2`"),
        ("1 <= k <= 3", "`1 <= k and k <= 3`"),
        ("is_prime and k < 3", "call it"),
        ("divisors(k) == 2", "`#list`"),
        ("k == '2'", "without quotes"),
    ] {
        on_every_route(rule)
            .into_iter()
            .for_each(|source| assert_says(&source.game().unwrap_err(), &["line 1", words]));
    }
    for body in [
        "if n % 2 then leave() end",
        "if n == 1 or 2 then leave() end",
        "local rest = n % 3 while rest do rest = rest - 1 end",
        "local function odd(x) return x % 2 end if odd(n) then leave() end",
        "local function odd(x) return x % 2 == 1 end if odd(n) == 1 then leave() end",
        "if state then leave() end",
    ] {
        let text = format!("function moves(n, state)\n{body}\nend");
        assert_says(&Source::script(&text).game().unwrap_err(), &["test.lua, line 2"]);
    }
}

#[test]
fn the_idioms_of_lua_are_not_refused() {
    let game = script(
        "function moves(n, state)
           state = state or 0
           local best, seen = nil, {[0] = 0}
           if n > 0 then best = n % 2 == 0 and 0 or n > 3 and 2 or 1 end
           if best and seen[0] and (n > 0) == not (n == 0) then leave(n - 1) end
         end",
    );
    assert_eq!(table(&game, 4), [0, 1, 0, 1, 0]);
}

#[test]
fn returning_nil_is_not_returning_nothing() {
    for count in ["select('#', maybe(n))", "table.pack(maybe(n)).n"] {
        let game = script(&format!(
            "local function maybe(n) if n > 2 then return nil end end
             function moves(n) if n > 0 then leave(n - 1) end if n > 1 and {count} == 1 then leave(n - 2) end end"
        ));
        assert_eq!(table(&game, 5), [0, 1, 0, 2, 1, 0], "{count}");
    }
}

#[test]
fn a_script_whose_moves_depend_on_earlier_calls_is_refused() {
    for (before, change, condition) in [
        ("local count = 0", "count = count + 1", "count < 7"),
        ("count = 0", "count = count + 1", "count % 2 == 1"),
        ("local count = {}", "count[#count + 1] = n", "#count < 7"),
        ("local count = {}", "table.insert(count, n)", "#count < 7"),
        ("local count = {}", "count[n] = true", "count[n - 1]"),
        ("local seen = {0}", "local count = seen count[1] = n + seen[1]", "seen[1] == n"),
    ] {
        let text = format!("{before} function moves(n)\n{change}\nif n > 0 and {condition} then leave(n - 1) end end");
        let refusal = GrundyTable::compute(&script(&text), 12, &Job::new()).err().expect(change);
        assert_says(&refusal, &["line 2", "earlier calls", "`count`"]);
    }
    assert_says(&refusal(Source::take("(function() last = k return true end)()"), 1), &["must not change `last`"]);
}

#[test]
fn a_cache_or_scratch_space_may_be_kept() {
    let expected = by_definition(40, |_, k| k.isqrt().pow(2) == k);
    for text in [
        "local known = {} local function good(k) if known[k] == nil then known[k] = is_square(k) end return known[k] end
         function moves(n) for k = 1, n do if good(k) then leave(n - k) end end end",
        "function moves(n) root = 1 while root * root <= n do leave(n - root * root) root = root + 1 end end",
    ] {
        assert_eq!(table(&script(text), 40), expected);
    }
}

#[test]
fn pairs_has_the_same_order_in_every_run() {
    let game = script(
        "function moves(n) for _, k in pairs{d = 4, b = 2, a = 1, c = 3} do if k <= n then leave(n - k) end return end end",
    );
    assert_eq!(table(&game, 5), [0, 1, 0, 1, 0, 1]);
}

#[test]
fn arithmetic_is_exact_on_both_sides_of_small() {
    // Each product is just below 2⁶³ at the largest small number of a line, or of a script.
    for (factors, edge) in [("7 * n * n * n", 1u64 << 20), ("7 * n * n * n * n", 1 << 15)] {
        for source in
            on_every_route(&format!("k < 3 and {factors} > 0 and 2 * {factors} > 0 and 1 - {factors} - n < 0"))
        {
            let game = source.game().unwrap();
            for size in [edge, edge + 1, 2 * edge] {
                assert_eq!(taken(&game, size, 9), [1, 2], "{source:?}");
            }
        }
    }
    let mixed = script("function moves(n) local half, two = 1 / 2, '2' if n > 0 then leave(n - half * two) end end");
    assert_eq!(table(&mixed, 3), [0, 1, 0, 1]);
}
