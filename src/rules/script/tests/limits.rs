//! Limits are counted in work, and no text overflows the stack.

use super::super::lua::{Entry, LuaScript, Terms, parse_script};
use super::{assert_says, refusal, table};
use crate::error::{ErrorKind, Limit};
use crate::job::Job;
use crate::rules::{Dialect, Game, Pile, Source};

#[test]
fn a_loop_of_slow_instructions_is_charged_for_its_work() {
    for body in [
        "local s = ('x'):rep(1e6)",
        "local s = (''):rep(1e6)",
        "local s = long .. 'x'",
        "local s = long:upper()",
        "local s = long < other",
        "local s = table.concat(list)",
        "table.insert(list, 1, 0) table.remove(list, 1)",
        "table.sort(list)",
        "select(1, table.unpack(list))",
        "prime_factors(999999937 * 1000000007)",
    ] {
        let text = format!(
            "local long, other, list = ('x'):rep(1e5), ('x'):rep(1e5), {{}} for i = 1, 1e4 do list[i] = i end
             function moves() for round = 1, 500 do\n{body} end end"
        );
        let script = LuaScript::new(&parse_script("slow.lua", &text).unwrap()).unwrap();
        // These rounds have far fewer instructions than this.
        let call = script.call(Entry::Moves, &[1, 0], Terms { most_steps: 100_000, ..Terms::USUAL }, &Job::new());
        assert_eq!(call.outcome.unwrap_err().limit_passed(), Some(Limit::Work), "{body}");
    }
}

#[test]
fn the_steps_of_a_pile_do_not_depend_on_the_piles_before_it() {
    let text = "function moves(n) for k = 1, n do if gcd(n, k) == 1 and is_prime(k) then leave(n - k) end end end";
    let steps = |earlier: u64| {
        let script = LuaScript::new(&parse_script("steps.lua", text).unwrap()).unwrap();
        (200 - earlier..=200).map(|size| script.call(Entry::Moves, &[size, 0], Terms::USUAL, &Job::new()).steps).last()
    };
    assert_eq!([steps(1), steps(2), steps(9)], [steps(0); 3]);
}

#[test]
fn a_one_line_rule_has_the_limits_of_a_script() {
    assert_says(&refusal(Source::take("#('x'):rep(2^24):rep(8) > 0"), 1), &["pile 1", "64 MiB"]);
    let slow = refusal(Source::take("#table.concat({}, '', 1, 2^40) == 0"), 50);
    assert_eq!(slow.limit_passed(), Some(Limit::Work), "{slow}");
}

#[test]
fn a_fault_of_the_rules_is_no_limit_that_a_conjecture_could_cover_for() {
    for (body, size, words) in [
        ("local left = {} for i = 1, n do left[i] = 0 end leave(table.unpack(left))", 20_000, "10,000 piles"),
        ("if n > 0 then leave(n * n) end", 2, "10^18"),
    ] {
        let source = Source::script(&format!("function moves(n) {body} end"));
        let fault = refusal(source, size);
        assert!(fault.kind() == ErrorKind::Input && fault.to_string().contains(words), "{fault}");
    }
    let sample = |game: Game| game.pile_rules().unwrap().sample_options(Pile::new(1 << 59), 10);
    assert_says(&sample(Game::take("n^3 % 7 == k").unwrap()).unwrap_err(), &["loses precision"]);
    assert_says(&sample(Game::from_lua("function moves(n) leave(2 * n) end").unwrap()).unwrap_err(), &["10^18"]);
    let (found, are_all) =
        sample(Game::from_lua("function moves(n) for k = 1, n do leave(n - k) end end").unwrap()).unwrap();
    assert!(found.len() >= 10 && !are_all);
}

#[test]
fn deep_texts_are_run_or_refused() {
    let long = |piece: &str, times: usize| piece.repeat(times);
    for rule in [
        long("(", 5_000) + "true" + &long(")", 5_000),
        long("not ", 5_000) + "true",
        long("k + ", 5_000) + "1 > 0",
        long("k == 1 or ", 2_000) + "true",
        "math".to_owned() + &long(".pi", 5_000),
        "min".to_owned() + &long("()", 5_000),
        long("(", 150) + "true" + &long(&(long(" or true", 300) + ")"), 5) + &long(")", 145),
        long("function() end or ", 2_000) + "true",
    ] {
        assert_says(&Game::take(&rule).unwrap_err(), &["the take rule"]);
    }
    let amounts: String = (2..490).map(|k| format!("k == {k} or ")).collect();
    for (rule, values) in [(long("(", 150) + "true" + &long(")", 150), [0, 1, 2, 3]), (amounts + "false", [0, 0, 1, 1])]
    {
        assert_eq!(table(&Game::take(&rule).unwrap(), 3), values);
    }
    for text in [
        long("do ", 150) + "function moves(n) if n > 0 then leave(n - 1) end end" + &long(" end", 150),
        "function moves(n) local m = n ".to_owned()
            + &long("m = m + 1 ", 1_200)
            + "if n > 0 then leave(m - 1201) end end",
        "function moves(n) ".to_owned() + &long("if n == 0 then return end abs(n) ", 600) + "leave(n - 1) end",
        "local function down(m) if m == 1 then return 0 end return 1 + down(m - 1) end
         function moves(n) if n > 0 then leave(down(n)) end end"
            .to_owned(),
    ] {
        assert_eq!(table(&Game::from_lua(&text).unwrap(), 3), [0, 1, 0, 1]);
    }
}

#[test]
fn plain_lua_is_charged_for_its_time_and_is_never_proved() {
    let text = "local long = ('x'):rep(1e6) function moves() for round = 1, 2000 do local s = long .. 'x' end end";
    let terms = Terms { most_steps: 100_000, ..Terms::USUAL };
    let call = LuaScript::plain("slow.lua", text).unwrap().call(Entry::Moves, &[1, 0], terms, &Job::new());
    assert_eq!(call.outcome.unwrap_err().limit_passed(), Some(Limit::Work));

    let game = Source::take("k <= 3").stored_game(Dialect::Plain).unwrap();
    assert!(crate::proof::Prover::new(&game).run(&Job::new()).unwrap().theorem().is_none());
}
