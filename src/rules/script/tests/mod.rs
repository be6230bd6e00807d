mod exact;
mod limits;
mod positions;
mod twins;

use crate::notation::GameSpec;
use crate::rules::{Game, Pile, Position, Source};
use crate::{Error, ErrorKind, GrundyTable, Job, Rng};

fn table(game: &Game, last: u64) -> Vec<u64> {
    let table = GrundyTable::compute(game, last, &Job::new()).unwrap();
    (0..=last).map(|heap| table.get(heap).unwrap()).collect()
}

fn script(text: &str) -> Game {
    Source::script(text).game().unwrap()
}

fn take(condition: &str) -> Game {
    Game::take(condition).unwrap()
}

fn refusal(source: Source, size: u64) -> Error {
    source.game().and_then(|game| game.admit(&Position::new([size]), &Job::new())).unwrap_err()
}

#[track_caller]
fn assert_says(error: &Error, words: &[&str]) {
    assert!(matches!(error.kind(), ErrorKind::Input | ErrorKind::Limit), "{error:?}");
    assert!(words.iter().all(|word| error.to_string().contains(word)), "{error} should say {words:?}");
}

#[test]
fn own_rules_have_the_moves_of_the_built_in_games() {
    let sorted_results = |game: &Game, position: &Position| {
        let mut results: Vec<_> = game.moves(position).iter().map(|legal| position.after(legal)).collect();
        results.sort();
        results
    };
    for (own, name) in [
        (Game::take_or_split("true", "true").unwrap(), "lasker"),
        (Game::split("a != b").unwrap(), "grundy"),
        (take("is_square(k) -- a comment"), "subtract:squares"),
        (take("is_prime(k)"), "subtract:primes"),
        (take("is_fibonacci(k)"), "subtract:fibonacci"),
        (take("is_power(k, 2)"), "subtract:powers-of-2"),
        (take("!(k == 2 || k > 63 && k < 66)"), "allbut:2,64,65"),
        (script(include_str!("../../../../examples/zero-move.lua")), "zero-move"),
    ] {
        let built_in: Game = name.parse().unwrap();
        assert_eq!(table(&own, 140), table(&built_in, 140), "{name}");
        let (mut position, mut rng) = (Position::new([129, 64, 7]), Rng::new(1));
        own.admit(&position, &Job::new()).unwrap();
        while let Some(chosen) = own.random_move(&position, &mut rng) {
            assert_eq!(sorted_results(&own, &position), sorted_results(&built_in, &position), "{name}: {position}");
            assert_eq!(own.legal_move(&position, &chosen), built_in.legal_move(&position, &chosen));
            position.apply(&chosen);
        }
        assert!(!built_in.has_move(&position) && !own.has_move(&position));
    }
}

#[test]
fn every_rank_is_the_option_that_a_visit_shows() {
    let game = Game::take_or_split("k % 3 == 0 && (k < 60 || k > 130)", "gcd(a, b) == 1").unwrap();
    let (rules, pile) = (game.pile_rules().unwrap(), Pile::new(200));
    let position = Position::new([200]);
    let by_rank =
        (0..rules.option_count(pile)).map(|rank| crate::Move::replacing(&position, 0, &rules.nth_option(pile, rank)));
    assert_eq!(by_rank.collect::<Vec<_>>(), game.moves(&position));
    assert!(rules.legal_option(pile, &[Pile::new(198)]).is_none());
}

#[test]
fn the_examples_have_their_known_values() {
    let odious: Vec<u64> = (0..60u64).filter(|n| n.count_ones() % 2 == 1).collect();
    assert_eq!(table(&script(include_str!("../../../../examples/mock-turtles.lua")), 30)[1..], odious);
    // The most distinct amounts that fit into the pile.
    let most_amounts: Vec<u64> = (0..=25u64).map(|n| ((8 * n + 1).isqrt() - 1) / 2).collect();
    assert_eq!(table(&script(include_str!("../../../../examples/each-amount-once.lua")), 25), most_amounts);
    let three = table(&script(include_str!("../../../../examples/take-or-split-in-three.lua")), 17);
    assert_eq!(three, [0, 1, 2, 3, 4, 5, 6, 8, 7, 9, 10, 11, 12, 13, 14, 16, 15, 17]);
    // 20 has 64 partitions into distinct parts, one of which is no split.
    let parts = script(include_str!("../../../../examples/distinct-parts.lua"));
    assert_eq!(parts.moves(&Position::new([20])).len(), 63);
}

#[test]
fn the_offered_functions_compute_what_they_say() {
    for claim in [
        "gcd(-12, 18) == 6 && isqrt(99) == 9 && !is_prime(-3) && !is_square(-4) && !is_power(0, 2)",
        "popcount(11) == 3 && bit_length(11) == 4 && valuation(72, 2) == 3 && max(1, abs(-2)) == 2",
        "digit_sum(905) == 14 && digit_count(8, 3) == 2 && digits(905)[1] == 5 && gcd(8 / 2, 6) == 2",
        "table.concat(divisors(12), ' ') == '1 2 3 4 6 12' && table.concat(prime_factors(12)) == '223'",
    ] {
        assert_eq!(table(&take(claim), 1), [0, 1], "{claim}");
    }
}

#[test]
fn a_move_counts_once_however_it_is_written() {
    let game = script("function moves(n) if n == 3 then leave(1, 2) leave(2, 0, 1.0) leave() leave({0, 4}) end end");
    assert_eq!(game.moves(&Position::new([3])).len(), 2);
}

#[test]
fn a_pile_0_with_moves_has_a_value_but_no_place_in_a_position() {
    let source = Source::script("function moves(n) leave() for a = 0, n - 1 do leave(a) end end");
    let (game, mut values) = (source.game().unwrap(), crate::grundy::ValuesFromMoves::default());
    let found = [0, 3].map(|size| values.compute(game.pile_rules().unwrap(), Pile::new(size), &Job::new()).unwrap());
    assert_eq!(found, [1, 4]);
    assert_says(&refusal(source, 2), &["pile 0 has a move", "from 1"]);
}

#[test]
fn each_pile_is_expanded_once() {
    let game = script(
        "local seen = {} function moves(n) assert(not seen[n]) seen[n] = true
         if n > 0 and n < 90 then leave(n + 1) leave(n + 2, n + 1) end end",
    );
    let one_state = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_state.install(|| {
        game.admit(&Position::new([50, 20]), &Job::new()).unwrap();
        assert_eq!(table(&game, 100)[89..], [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    });
}

#[test]
fn a_faulty_script_is_refused_with_its_line_and_pile() {
    for (fault, words) in [
        ("leave(stones)", "unknown name `stones`"),
        ("leave(divisor(n))", "did you mean `divisors`"),
        ("leave('one')", "the text `one`"),
        ("leave(n / 2)", "`1.5`"),
        ("leave(n - 5)", "negative, the number `-2`"),
        ("leave({1, 2, 3})", "{size, state}"),
        ("leave(gcd(n))", "given nil"),
        ("leave(gcd(n, 1.5))", "`gcd` was given the number `1.5`"),
        ("leave(n // 0)", "by zero"),
        ("error('half is ' .. n / 2)", "concatenate a fractional or huge value"),
        ("table.insert(n, 1)", "bad argument #1 (table expected"),
        ("leave(1, n)", "cycle"),
        ("leave(n + 1)", "pile 4, which leads back to pile 3"),
        ("error('\\27[2J')", "\\u{1b}[2J"),
        ("while true do local _ = table.concat({}, '', 1, 1e9) end", "endless loop"),
        ("local s = 'x' while true do s = s .. s end", "64 MiB"),
        ("local function deeper() return 1 + deeper() end deeper()", ""),
    ] {
        let text = format!("function moves(n) if n == 4 then leave(3) end\nif n == 3 then\n{fault}\nend end");
        assert_says(&refusal(Source::script(&text), 4), &["test.lua, line 3, pile 3: ", words]);
    }
    assert_says(&refusal(Source::script("\nfunction moves(n) leave( end"), 1), &["test.lua, line 2: syntax error"]);
    assert_says(&refusal(Source::script("local function moves() end"), 1), &["no `function moves"]);
    assert_says(&refusal(Source::script("leave(1)"), 1), &["line 1", "outside"]);
    assert_says(&refusal(Source::script("function moves(n) leave(2 * n + 1) end"), 1), &["line 1", "10^18"]);
}

#[test]
fn a_faulty_condition_is_refused_with_its_text() {
    for (condition, words) in [
        ("k <=", "line 1: syntax error"),
        ("", "syntax error"),
        ("true) end end end return (1", "syntax error"),
        ("k % 2", "pile 1: the result for k = 1 is the number `1`"),
        ("k < 3 or nil", "pile 3: the result for k = 3 is nil"),
        ("a < 3", "line 1, pile 1: unknown name `a`"),
    ] {
        assert_says(&refusal(Source::take(condition), 5), &["the take rule", condition, words]);
    }
    assert_says(&refusal(Source::take("true"), 20_001), &["20,000"]);
}

#[test]
fn nothing_that_reaches_outside_or_escapes_the_limits_has_a_name() {
    let names = "io os require package dofile loadfile load debug print warn pcall xpcall coroutine setmetatable \
                 rawget collectgarbage _G math.random table.move string.dump string.find ('').gsub";
    for name in names.split_whitespace() {
        assert_says(&refusal(Source::script(&format!("x = {name}")), 1), &["unknown name"]);
    }
    assert_says(&refusal(Source::script("x = (''):rep(1 << 60)"), 1), &["line 1", "too many copies"]);
    assert_says(&refusal(Source::script("\u{1b}LuaT"), 1), &["binary chunk"]);
}

#[test]
fn stored_rules_come_back_without_their_file() {
    for game in
        [Game::take_or_split("k < 4", "a == b").unwrap(), script(include_str!("../../../../examples/zero-move.lua"))]
    {
        let stored = serde_json::to_string(&GameSpec::of(&game)).unwrap();
        let restored = serde_json::from_str::<GameSpec>(&stored).unwrap().game().unwrap();
        assert_eq!((restored.name(), table(&restored, 30)), (game.name(), table(&game, 30)));
    }
}

#[test]
fn the_usual_table_goes_past_a_bound_in_the_rules_where_that_is_quick() {
    for (rule, last) in [("k <= 5000", 15_000), ("k <= 3 -- 5000", 4_096), ("k <= 2^11", 6_144), ("k <= 1e9", 4_096)] {
        assert_eq!(Source::take(rule).usual_last_heap(), last, "{rule}");
    }
}

#[test]
fn a_bound_is_found_however_it_is_spelled() {
    for rule in [
        "k <= 10 ^ 6",
        "k <= 1e+6",
        "k <= 1000 * 1000",
        "k <= 0xF4240",
        "k <= (999 + 1) ^ 2 // 1",
        "k <= 15625 << 6",
        "k // 1000 <= 1000",
        "digit_count(k) <= 6",
        "isqrt(k) < 1000",
        "#digits(k) > 0 and k <= math.floor(1000.0 * 1000)",
    ] {
        assert_eq!(Source::take(rule).largest_constant(), 1_000_000, "{rule}");
    }
    for bound in ["local M = 1000 local most = M * M", "local most = 1 for _ = 1, 6 do most = most * 10 end"] {
        let source =
            Source::script(&format!("{bound} function moves(n) for k = 1, min(n, most) do leave(n - k) end end"));
        assert_eq!(source.largest_constant(), 1_000_000, "{bound}");
    }
    assert_eq!(Source::take("k <= 10 ^ 400 or '1000' == ''").largest_constant(), u64::MAX);
}

#[test]
fn operators_of_c_are_left_alone_in_quotes() {
    assert_eq!(table(&take("#'é!&&' == 5 && !(k != 1)"), 3), [0, 1, 0, 1]);
}

#[test]
fn every_spelling_that_lua_reads_is_the_same_script() {
    for text in [
        "; function moves(n); if n > 0 then ; leave(n - 1);; end; end;",
        "-- é\rfunction moves(n) -- a comment\r\nif n > 0 then\x0cleave(n - 1) end end\r",
        "function moves(n) for k = 1, n do leave(n - k) break ::never:: leave(n) end end",
        "function moves(n) local t = {1; function() return; end; ';'}; local f = leave; (n > 0 and f or t[2])(n - t[1]) end",
        "function moves(n) local one <const> = 0x.8p1 for k = 1, n do if k > one then goto continue end leave(n - k) ::continue:: end end",
    ] {
        assert_eq!(table(&script(text), 3), [0, 1, 0, 1], "{text}");
    }
}
