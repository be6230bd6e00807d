//! Users' own rules, and the patterns found in them.
#![cfg(feature = "lua")]

use std::fs;

use crate::lab::{Lab, project_file};

fn lab_with(example: &str) -> Lab {
    let lab = Lab::new();
    lab.write(example, fs::read(project_file("examples").join(example)).unwrap());
    lab
}

#[test]
fn the_zero_move_script_equals_the_built_in_game_in_both_conventions() {
    let lab = lab_with("zero-move.lua");
    for convention in ["", "--misere"] {
        let [own, built_in] = ["--rules zero-move.lua", "--variant zero-move"].map(|game| {
            let answer = lab.json(&format!("solve {game} {convention} 2 4:1 5"));
            let moves = answer["winning_moves"].as_array().unwrap();
            let mut results: Vec<String> = moves.iter().map(|winning| winning["result"].to_string()).collect();
            results.sort();
            (lab.column(&format!("grundy {game} {convention} --max 12"), "grundy"), answer["winner"].clone(), results)
        });
        assert_eq!(own, built_in);
    }
}

#[test]
fn threads_change_no_value_and_no_error() {
    let lab = lab_with("take-or-split-in-three.lua");
    lab.write("late.lua", "function moves(n) if n > 40 then leave(-1) end end");
    for line in ["--take 'gcd(n, k) < 3' --max 300", "--rules take-or-split-in-three.lua --max 70", "--rules late.lua"]
    {
        let [one, many] = [1, 4].map(|threads| lab.attempt(&format!("grundy {line} --threads {threads}"), ""));
        assert_eq!((one.out, one.err), (many.out, many.err));
    }
    lab.refuses("grundy --rules late.lua", &["late.lua, line 1, pile 41"]);
    assert_eq!(lab.rows("grundy --rules late.lua --max 40").len(), 41);
}

#[test]
fn a_rule_leads_to_a_formula_and_to_a_winner_at_the_largest_pile() {
    let lab = Lab::new();
    let found = &lab.json("pattern --take 'k <= n // 2' --max 500")[0];
    assert_eq!((found["kind"].as_str(), found["status"].as_str()), (Some("recurrence"), Some("conjectured")));
    assert!(lab.run("pattern --take 'k <= n // 2' --max 500 --emit python").contains("return grundy(k)"));
    let answer = lab.json("solve --take 'k <= n // 2' --max 500 1000000000000000000");
    assert_eq!((answer["status"].as_str(), answer["grundy"].as_u64()), (Some("conjectured"), Some(10u64.pow(18) / 2)));
    assert_eq!(answer["winning_moves"][0]["result"], ((1u64 << 59) - 1).to_string());
}

#[test]
fn a_script_that_shrinks_piles_fast_is_solved_in_full() {
    let lab = Lab::new();
    lab.write("halve.lua", "function moves(n) if n > 0 then leave(n // 2) end end");
    // The game lasts as many moves as the pile has bits: 60.
    let answer = lab.json("solve --rules halve.lua 1000000000000000000");
    assert_eq!((answer["winner"].as_str(), answer["status"].as_str()), (Some("second"), Some("proved")));
}

#[test]
fn a_saved_game_replays_without_its_script_and_cannot_reach_outside() {
    let home = lab_with("zero-move.lua");
    home.typing("play --rules zero-move.lua --piles 2,3 --second human --record game.json", "pass 2\n1 2\nquit\n");
    let (elsewhere, saved) = (Lab::new(), home.read("game.json"));
    elsewhere.write("game.json", &saved);
    assert_eq!(elsewhere.column("replay game.json", "after"), ["2 3:1", "0 3:1"]);
    elsewhere.write("altered.json", saved.replace("function moves", "io.open('made', 'w') function moves"));
    elsewhere.refuses("replay altered.json", &["zero-move.lua", "unknown name `io`"]);
    assert!(!elsewhere.path("made").exists());
}

#[test]
fn every_command_refuses_a_faulty_rule_before_it_plays() {
    let lab = Lab::new();
    lab.write(
        "bad.lua",
        "function moves(n)\n  if n == 2 then leave(stones) end\n  if n > 0 then leave(n - 1) end\nend",
    );
    let commands = [
        "grundy",
        "solve 5",
        "pattern",
        "tournament random greedy",
        "grade random",
        "play --piles 5 --record game.json",
    ];
    for (command, convention) in commands.into_iter().flat_map(|command| [(command, ""), (command, "--misere")]) {
        lab.refuses(&format!("{command} {convention} --rules bad.lua"), &["bad.lua, line 2, pile 2", "`stones`"]);
    }
    lab.refuses("quotient --max 4 --rules bad.lua", &["bad.lua, line 2, pile 2"]);
    lab.refuses("grundy --rules missing.lua", &["missing.lua"]);
    lab.refuses("grundy --take true --variant nim", &["--take", "--variant"]);
    lab.refuses("grundy --take true --max 100001", &["100,000"]);
}

#[test]
fn formulas_of_unforeseen_games_hold_beyond_their_tables() {
    let lab = Lab::new();
    let script = |name: &str, body: &str| {
        lab.write(name, format!("function moves(n) if n > 0 then {body} end end"));
        format!("--rules {name}")
    };
    let games = [
        script("thirds.lua", "leave(n - 1) if n % 2 == 0 then leave(n // 2, n // 2, n // 2) end"),
        script("digits.lua", "for _, d in ipairs(digits(n)) do if d > 0 then leave(n - d) end end"),
    ];
    let takes = ["k > 1 && k < n && n % k == 0", "n & k == k", "k == 1 || k == (n + 1) // 2", "k <= n & -n"];
    // One huge pile sends the whole batch to the formula.
    lab.write("piles.txt", (1_990..=2_050).chain([1u64 << 59]).map(|size| format!("{size}\n")).collect::<String>());
    for game in games.into_iter().chain(takes.map(|rule| format!("--take '{rule}'"))) {
        let values = lab.column(&format!("grundy {game} --from 1990 --max 2050"), "grundy");
        for (row, value) in lab.rows(&format!("solve {game} --max 400 --batch piles.txt")).iter().zip(values) {
            assert_eq!(row["winner"] == "second", value == "0", "{game}: {row:?}");
            assert!(row["grundy"].is_empty() || row["grundy"] == value, "{game}: {row:?}");
        }
    }
}

#[test]
fn a_bound_in_a_rule_that_the_table_does_not_show_is_named() {
    // `is_square` keeps the rule from being proved.
    let (lab, rule) = (Lab::new(), "--take 'k <= 1000 * 1e6 && is_square(k * k)' --max 300");
    lab.refuses(&format!("solve {rule} 10^18"), &["the rules hold the number 1,000,000,000"]);
    assert!(lab.attempt(&format!("pattern {rule}"), "").err.contains("the rules hold the number 1,000,000,000"));
}

#[test]
fn habits_from_other_languages_get_advice() {
    for (rule, advice) in [("k = 1", "`==`"), ("k**2 <= n", "`k * k`"), ("1 <= k <= 3", "and k"), ("n ? k : 1", "or b")]
    {
        Lab::new().refuses(&format!("grundy --take '{rule}'"), &[rule, advice]);
    }
}

#[test]
fn games_that_the_first_release_saved_open_and_are_played_again_from_their_seeds() {
    let lab = Lab::new();
    for (sample, game) in [
        ("own-script-v1.json", "--rules halves.lua --piles 11,20"),
        ("own-conditions-v1.json", "--take '2^k <= n && !(k == 2)' --split 'a != b' --piles 9,70"),
    ] {
        lab.write(sample, fs::read(project_file("tests/samples").join(sample)).unwrap());
        let saved: serde_json::Value = serde_json::from_str(&lab.read(sample)).unwrap();
        lab.write("halves.lua", saved["rules"]["text"].as_str().unwrap_or_default());
        lab.run(&format!("play {game} --first random --second optimal --seed 5 --record new-{sample}"));
        let [old, new] = ["", "new-"].map(|age| lab.column(&format!("replay {age}{sample}"), "after"));
        assert_eq!(old.len(), saved["moves"].as_array().unwrap().len());
        assert_eq!(old, new, "{sample}");
    }
}

#[test]
fn large_numbers_do_not_change_the_winner() {
    let lab = Lab::new();
    for line in ["--take 'k*k*k*k*k*k <= n' 1992", "--take '(1 << k) <= n' 101"] {
        let answer = lab.json(&format!("solve {line}"));
        assert_eq!((answer["winner"].as_str(), answer["status"].as_str()), (Some("second"), Some("proved")), "{line}");
    }
}

#[test]
fn what_would_be_another_game_is_refused() {
    let lab = Lab::new();
    lab.write("state.lua", "function moves(n, s) if s > 0 then leave({n, s - 1}) end end");
    lab.refuses("solve --rules state.lua 0:1", &["state.lua", "pile 0:1 has a move"]);
    lab.write(
        "count.lua",
        "local calls = 0 function moves(n) calls = calls + 1 if n > 0 and calls < 50 then leave(n - 1) end end",
    );
    for threads in [1, 4] {
        lab.refuses(
            &format!("grundy --rules count.lua --threads {threads}"),
            &["count.lua, line 1, pile 49", "`calls`"],
        );
    }
    lab.refuses("grundy --take 'not k == 2'", &["--take", "`not (k == 2)`"]);
    lab.refuses("grundy --split 'a == b == 2'", &["--split", "`a == b and b == 2`"]);
}

#[test]
fn a_game_saved_under_a_rule_that_is_now_refused_still_opens() {
    let lab = Lab::new();
    lab.refuses("solve --take 'k == 1 or not k == 2' 2 3", &["not"]);
    // Lua reads the second half as false, so every move took one counter.
    let saved = project_file("tests/samples/game-v1-misleading.json");
    let verdicts = lab.column(&format!("replay '{}'", saved.display()), "verdict");
    assert_eq!(verdicts, ["winning", "already_lost", "winning", "already_lost", "winning"]);
}

/// The verdicts' initials are what the first release gave.
#[test]
fn games_that_need_plain_lua_open_as_the_first_release_played_them() {
    let (lab, sample) = (Lab::new(), |name: &str| project_file(&format!("tests/samples/plain-lua-v1/{name}.json")));
    for (name, verdicts) in [
        ("keys", "wawawawawawawawaw"),
        ("both", "bwawawawawawawaw"),
        ("wraps", "wabwawaw"),
        ("floats", "bwawawawaw"),
        ("rounds", "wabwawawawawawawawawawawawawaw"),
    ] {
        let saved = fs::read_to_string(sample(name)).unwrap();
        lab.write("game.json", &saved);
        assert_eq!(
            lab.column("replay game.json", "verdict").iter().map(|verdict| &verdict[..1]).collect::<String>(),
            verdicts
        );
        lab.write("game.json", saved.replace("\"12 19\"", "\"12 18\""));
        lab.refuses("replay game.json", &["game.json"]);
    }
    assert_eq!(lab.column(&format!("report '{}'", sample("tournament").display()), "wins"), ["0", "4"]);
}
