//! Rules over whole positions, large positions and sums of games.

use serde_json::Value;

use crate::lab::{Lab, project_file};

fn lab_with(example: &str) -> Lab {
    lab_of(&std::fs::read_to_string(project_file(&format!("examples/{example}.lua"))).unwrap())
}

fn lab_of(script: &str) -> Lab {
    let lab = Lab::new();
    lab.write("game.lua", script);
    lab
}

/// Holds every row of a table, of which there must be `count`, to a published result.
fn assert_rows(lab: &Lab, options: &str, count: usize, holds: impl Fn(&[u64], u64) -> bool) {
    let rows = lab.rows(&format!("grundy --rules game.lua {options}"));
    assert_eq!(rows.len(), count, "{options}");
    for row in rows {
        let piles: Vec<u64> = (1..).map_while(|number| row.get(&format!("pile_{number}"))?.parse().ok()).collect();
        assert!(holds(&piles, row["grundy"].parse().unwrap()), "{options}: {piles:?} is worth {}", row["grundy"]);
    }
}

fn results(answer: &Value) -> Vec<&str> {
    answer["winning_moves"].as_array().unwrap().iter().map(|winning| winning["result"].as_str().unwrap()).collect()
}

#[test]
fn delete_nim_has_the_values_of_abuku_and_suetsugu() {
    let formula = |piles: &[u64]| u64::from(((piles[0] | piles[1]) + 1).trailing_zeros());
    assert_rows(&lab_with("delete-nim"), "--max 40", 41 * 41, |piles, value| value == formula(piles));
}

#[test]
fn euclid_has_the_values_of_nivasch() {
    let formula = |a: u64, b: u64| (a * a).abs_diff(b * b) / (a * b);
    assert_rows(&lab_with("euclid"), "--max 60", 60 * 60, |piles, value| value == formula(piles[0], piles[1]));
    // Few positions lie below this one, though it is huge and some of them have 20,000 moves.
    let (a, b) = (20_000 * 1_548_008_755_920 + 956_722_026_041u128, 1_548_008_755_920u128);
    let value = (a * a - b * b) / (a * b);
    assert_eq!(lab_with("euclid").json(&format!("solve --rules game.lua {a} {b}"))["grundy"], value as u64);
}

#[test]
fn maharaja_nim_begins_with_its_known_lost_pairs() {
    let rows = lab_with("maharaja").rows("grundy --rules game.lua --max 16 --losing");
    let pairs = rows.iter().map(|row| ["pile_1", "pile_2"].map(|name| row[name].parse::<u64>().unwrap()));
    let upper: Vec<_> = pairs.filter(|pair| pair[0] <= pair[1]).collect();
    assert_eq!(upper, [[0, 0], [1, 3], [2, 6], [4, 5], [7, 10], [8, 13], [9, 16]]);
}

#[test]
fn chomp_of_six_by_thirteen_has_two_winning_bites() {
    assert_eq!(results(&lab_with("chomp").json("solve --rules game.lua 13x6")).len(), 2);
}

#[test]
fn welters_game_has_welters_function() {
    let lab = lab_of(
        "function position_moves(...)
           local coins = {...}
           for i = 1, #coins do for square = 0, coins[i] - 1 do
             local after = {...}
             after[i] = square
             table.sort(after)
             leave(table.unpack(after))
           end end
         end
         function is_position(...)
           local coins = {...}
           for i = 2, #coins do if coins[i] <= coins[i - 1] then return false end end
           return true
         end",
    );
    let welter = |coins: &[u64]| {
        let mate = |distance: u64| distance ^ (distance - 1);
        let with_earlier =
            |at: usize| coins[..at].iter().fold(coins[at], |sum, earlier| sum ^ mate(coins[at] - earlier));
        (0..coins.len()).fold(0, |sum, at| sum ^ with_earlier(at))
    };
    assert_rows(&lab, "--pile-count 3 --max 12", 286, |coins, value| value == welter(coins));
    assert_rows(&lab, "--pile-count 5 --max 8", 126, |coins, value| value == welter(coins));
}

#[test]
fn fraenkels_wythoff_game_loses_on_the_beatty_sequences_of_root_two() {
    let lab = lab_of(
        "function position_moves(a, b)
           for k = 1, a do leave(a - k, b) end
           for k = 1, b do leave(a, b - k) end
           for k = 1, a do for l = max(1, k - 1), min(b, k + 1) do leave(a - k, b - l) end end
         end",
    );
    assert_rows(&lab, "--max 45", 46 * 46, |piles, value| {
        let (smaller, gap) = (piles[0].min(piles[1]), piles[0].abs_diff(piles[1]));
        (value == 0) == (gap % 2 == 0 && smaller == (gap * gap / 2).isqrt())
    });
}

#[test]
fn greedy_nim_is_lost_with_an_even_number_of_largest_piles() {
    let lab = lab_of(
        "function position_moves(...)
           for i, size in ipairs{...} do
             if size == math.max(...) then for left = 0, size - 1 do
               local after = {...}
               after[i] = left
               leave(table.unpack(after))
             end end
           end
         end",
    );
    assert_rows(&lab, "--pile-count 4 --max 4", 625, |piles, value| {
        let largest = piles.iter().filter(|&size| Some(size) == piles.iter().max());
        (value == 0) == (largest.count() % 2 == 0)
    });
}

#[test]
fn nim_with_one_shared_pass_is_lost_at_neighbouring_piles() {
    let lab = lab_of(
        "function position_moves(a, b, pass)
           for k = 1, a do leave(a - k, b, pass) end
           for k = 1, b do leave(a, b - k, pass) end
           if pass == 1 and a + b > 0 then leave(a, b, 0) end
         end
         function is_position(a, b, pass) return pass <= 1 end",
    );
    assert_rows(&lab, "--max 14", 2 * 15 * 15, |piles, value| {
        let (smaller, larger) = (piles[0].min(piles[1]), piles[0].max(piles[1]));
        let is_lost =
            if piles[2] == 0 { smaller == larger } else { larger == 0 || smaller % 2 == 1 && larger == smaller + 1 };
        (value == 0) == is_lost
    });
}

#[test]
fn circular_nim_on_six_piles_has_the_lost_positions_of_dufour_and_heubach() {
    let lab = lab_of(
        "function position_moves(...)
           local p = {...}
           for i = 1, 6 do
             local j, k = i % 6 + 1, (i + 1) % 6 + 1
             for x = 0, p[i] do for y = 0, p[j] do for z = 0, p[k] do
               local q = {...}
               q[i], q[j], q[k] = x, y, z
               if x + y + z < p[i] + p[j] + p[k] then leave(table.unpack(q)) end
             end end end
           end
         end",
    );
    assert_rows(&lab, "--pile-count 6 --max 2", 729, |p, value| {
        (value == 0) == (p[0] + p[1] == p[3] + p[4] && p[1] + p[2] == p[4] + p[5])
    });
}

#[test]
fn a_script_over_positions_works_in_every_command() {
    let lab = lab_with("chomp");
    assert_eq!(results(&lab.json("solve --rules game.lua 4 4 4 4")), ["4 1 1 1"]);
    assert_eq!(lab.json("solve --rules game.lua --misere 2 0")["winner"], "second");
    let batch = lab.typing("solve --rules game.lua --batch - --format csv", "5 4\n6 3 3\n3 1 1\n");
    assert_eq!(batch.matches("second").count(), 3, "{batch}");
    let run = lab.json("tournament optimal random --rules game.lua --piles 5,5,5 --seats fixed --games 30");
    assert_eq!(run["pairings"][0]["a_wins"], 30);
    lab.run("tournament optimal greedy --rules game.lua --games 10");
    lab.typing("play --rules game.lua --piles 3,3 --record a.json", "to 3 2\n");
    assert_eq!(lab.column("replay a.json --plot game.svg", "verdict"), ["winning", "already_lost"]);
    lab.refuses("solve --rules game.lua 2 3", &["game.lua", "2 3", "is_position"]);
}

#[test]
fn faulty_scripts_are_refused_with_the_line_and_the_position() {
    for (body, cause) in [("leave(b, a)", "cycle"), ("leave(a // 2)", "2 3"), ("leave(a + 1, b)", "keep growing")] {
        let lab = lab_of(&format!("function position_moves(a, b)\n{body}\nend"));
        for command in
            ["solve 2 3", "tournament random random --piles 2,3", "play --piles 2,3", "grundy --from 2 --max 3"]
        {
            let cause = if command.starts_with("grundy") { "position" } else { cause };
            lab.refuses(&format!("{command} --rules game.lua"), &["game.lua", "line 2", cause]);
        }
    }
    lab_with("euclid").refuses("solve --rules game.lua 1 2 3", &["game.lua", "2 piles"]);
}

#[test]
fn the_built_in_games_have_tables_and_values() {
    let lab = Lab::new();
    let header = lab.run("grundy --variant wythoff --max 1 --format csv");
    assert!(header.starts_with("m,n,grundy,variant,convention,pile_1,pile_2\n"), "{header}");
    let table = lab.column("grundy --variant moore:2 --pile-count 3 --max 10", "grundy");
    assert_eq!(lab.json("solve --variant moore:2 5 8 10")["grundy"].to_string(), table[5 * 121 + 8 * 11 + 10]);
    assert_eq!(lab.rows("grundy --variant staircase --pile-count 2 --max 5 --losing").len(), 6);
    lab.refuses("grundy --variant wythoff --pile-count 3", &["2 piles"]);
}

#[test]
fn tables_are_drawn_explained_and_printed() {
    let lab = lab_with("chomp");
    lab.run("grundy --rules game.lua --pile-count 3 --max 4 --plot values.svg --out table.tex");
    assert!(lab.svg_text("values.svg").contains("pile 1 = 4") && lab.read("table.tex").contains("pile 1 is 4"));
    lab.run("grundy --rules game.lua --pile-count 2 --max 400 --losing --plot lost.svg");
    assert!(lab.svg_text("lost.svg").contains("The lost positions"));
    lab.refuses("grundy --rules game.lua --pile-count 4 --plot four.svg", &["3 piles"]);
    lab.refuses("grundy --variant wythoff --max 301 --plot wide.svg", &["301", "--losing"]);

    let working = lab.json("grundy --rules game.lua --pile-count 2 --max 2 --losing --explain");
    let options = working["rows"][1]["options"].as_array().unwrap().iter();
    let options: Vec<_> = options.map(|option| format!("{} {}", option["result"], option["value"])).collect();
    assert_eq!(options, [r#""1 1" 1"#, r#""2 0" 1"#]);
}

#[test]
fn a_sum_has_a_game_for_each_pile() {
    let lab = Lab::new();
    let answer = lab.json("solve --variant kayles --variant subtract:1-3 --variant lasker 10^18 6 3");
    // Kayles has period 12, and G(76) = 1.
    assert_eq!(answer["grundy"], 1 ^ 2 ^ 4);
    assert_eq!(lab.json("solve --variant nim --variant subtract:1,2 --misere 1 10^18")["winner"], "first");
    lab.refuses("solve --variant nim --variant kayles 1 2 3", &["2 games", "3 piles"]);
    lab.refuses("solve --variant nim --variant wythoff 1 2", &["Wythoff"]);
}

#[test]
fn a_position_beyond_any_search_is_solved_by_a_proof() {
    let answer = lab_with("delete-nim").json("solve --rules game.lua 10^18 3");
    assert_eq!((&answer["status"], results(&answer)), (&"proved".into(), vec!["2 0", "0 2"]));
    lab_with("euclid").refuses("solve --rules game.lua 10^18 3", &["game.lua", "limit", "proved"]);
}
