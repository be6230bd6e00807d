//! `tournament`, `grade`, and `report` on shards.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::lab::{Lab, csv_rows, project_file};

#[test]
fn standings_explain_why_optimal_loses_and_name_the_charts() {
    let shown = Lab::new().run("tournament random optimal --seed 1");
    assert!(
        ["handed a lost start", "95% interval", "█", "--plot", "--timeline", "seed"]
            .iter()
            .all(|part| shown.contains(part)),
        "{shown}"
    );
}

#[test]
fn any_number_of_threads_writes_the_same_files() {
    let lab = Lab::new();
    for threads in [1, 3] {
        lab.run(&format!(
            "tournament random mcts:5 qlearn:20 minimax:2 --games 300 --seed 7 --threads {threads} --out {threads}.csv --moves-out m{threads}.csv"
        ));
    }
    assert!(lab.read("1.csv") == lab.read("3.csv") && lab.read("m1.csv") == lab.read("m3.csv"));
    let (games, moves) = (csv_rows(&lab.read("1.csv")), csv_rows(&lab.read("m1.csv")));
    assert_eq!(games.len(), 1800);
    assert_eq!(moves.len(), games.iter().map(|game| game["moves"].parse::<usize>().unwrap()).sum::<usize>());
    for pair in games.chunks(2) {
        assert_eq!([&pair[0]["start"], &pair[0]["first"]], [&pair[1]["start"], &pair[1]["second"]]);
        assert_eq!(pair[0]["start"].split(' ').collect::<HashSet<_>>().len(), 3, "no two piles are equal");
    }
}

#[test]
fn starts_come_from_ranges_sides_and_files() {
    let lab = Lab::new();
    let run = |options: &str| {
        lab.run(&format!("tournament optimal optimal --seats fixed --games 60 {options} --out games.csv"));
        csv_rows(&lab.read("games.csv"))
    };
    assert!(run("--only lost").iter().all(|game| game["winner"] == "optimal#2"));
    assert!(run("--only won --pile-size 1-3 --allow-equal").iter().all(|game| game["winner"] == "optimal"));
    let counts: HashSet<_> =
        run("--pile-count 1-2 --seed 1").iter().map(|game| game["start"].split(' ').count()).collect();
    assert_eq!(counts, HashSet::from([1, 2]));
    lab.write("starts.txt", "1 2 3\n3,4,5\n");
    assert_eq!(
        run("--starts starts.txt")[..3].iter().map(|game| &game["start"]).collect::<Vec<_>>(),
        ["1 2 3", "3 4 5", "1 2 3"]
    );
    lab.refuses("tournament random optimal --piles 3,4,5 --only lost", &["none", "3 4 5"]);
}

#[test]
fn a_game_too_large_to_solve_is_played_ungraded() {
    let lab = Lab::new();
    let result =
        lab.json("tournament random random --variant 0.6 --misere --pile-count 9 --pile-size 1-1000 --games 2");
    assert_eq!([&result["graded"], &result["agents"][0]["blunders"]], [&json!(false), &json!(null)]);
}

#[test]
fn the_sequential_test_stops_at_the_same_game_on_any_threads() {
    let lab = Lab::new();
    let run = |agents: &str, threads: u32| {
        lab.json(&format!("tournament {agents} --sprt --games 1e9 --seed 3 --threads {threads}"))
    };
    let (one, three) = (run("noisy:0.2 noisy:0.3", 1), run("noisy:0.2 noisy:0.3", 3));
    assert_eq!((&one, &one["sprt"]["decision"]), (&three, &json!("h1")));
    let hopeless = run("random optimal --piles 2,2 --seats fixed", 2);
    assert!(hopeless["sprt"]["decision"] == "h0" && hopeless["games"].as_u64() < Some(100), "{hopeless}");
}

#[test]
fn shards_merge_into_the_whole_run_and_nothing_else_does() {
    let lab = Lab::new();
    let line = "tournament random noisy:0.3 optimal --games 101 --exact --pile-size 1-6";
    for (shard, file) in [("1/3", "a.parquet"), ("2/3", "b.json"), ("3/3", "c.parquet")] {
        lab.run(&format!("{line} --seed 5 --shard {shard} --out {file}"));
    }
    lab.run(&format!("{line} --seed 6 --shard 3/3 --out foreign.parquet"));
    assert_eq!(lab.json("report c.parquet a.parquet b.json"), lab.json(&format!("{line} --seed 5")));

    lab.refuses("report a.parquet c.parquet", &["missing", "I = 2"]);
    lab.refuses("report a.parquet b.json c.parquet a.parquet", &["1/3", "repeated"]);
    lab.refuses("report a.parquet b.json foreign.parquet", &["foreign.parquet", "seed"]);
    let mut short = as_version_1(&lab.read("b.json"));
    short["rows"].as_array_mut().unwrap().truncate(10);
    lab.write("short.json", short.to_string());
    lab.refuses("report a.parquet short.json c.parquet", &["short.json", "only 10"]);
    lab.write("newer.json", lab.read("b.json").replace(r#""version":2"#, r#""version":99"#));
    lab.refuses("report newer.json", &["newer.json", "upgrade"]);
    lab.write("cut.parquet", &std::fs::read(lab.path("a.parquet")).unwrap()[..500]);
    lab.refuses("report cut.parquet", &["cut.parquet", "damaged"]);
    lab.refuses(&format!("{line} --seed 5 --shard 1/3 --out a.csv"), &["parquet"]);
}

#[test]
fn a_shard_without_games_is_saved_though_a_timeline_is_asked_for() {
    let lab = Lab::new();
    let shard = lab.json("tournament random optimal --games 2 --seed 1 --shard 1/2 --out a.json --timeline a.svg");
    assert!(shard["games"] == 0 && lab.path("a.json").exists() && !lab.path("a.svg").exists());
}

fn as_version_1(text: &str) -> Value {
    let mut document: Value = text.parse().unwrap();
    document.as_object_mut().unwrap().remove("checksum");
    document["version"] = 1.into();
    document
}

#[test]
fn json_may_be_reformatted_but_not_edited() {
    let lab = Lab::new();
    let wanted = lab.json("tournament random noisy:0.3 --games 20 --seed 1 --sprt --out games.json");
    let mut saved: Value = lab.read("games.json").parse().unwrap();
    saved.sort_all_objects();
    lab.write(
        "tidy.json",
        format!("\u{feff}{saved:#}").replace('\n', "\r\n").replace("20.0", "20").replace("nim\"", "n\\u0069m\""),
    );
    assert_eq!(lab.json("report tidy.json"), wanted);
    for (field, value) in [("/rows/3/start", json!("1 2 3")), ("/settings/seed", json!(2)), ("/checksum", json!(null))]
    {
        let mut edited = saved.clone();
        *edited.pointer_mut(field).unwrap() = value;
        lab.write("edited.json", edited.to_string());
        lab.refuses("report edited.json", &["edited.json", "checksum"]);
    }
}

#[test]
fn a_file_of_version_1_must_agree_with_itself() {
    let lab = Lab::new();
    for game in ["--misere", "--variant lasker --seats fixed", "--variant 0.6 --pile-size 0-3"] {
        let wanted =
            lab.json(&format!("tournament random noisy:0.3 greedy --games 200 --seed 1 {game} --out games.json"));
        lab.write("old.json", as_version_1(&lab.read("games.json")).to_string());
        assert_eq!(lab.json("report old.json")["agents"], wanted["agents"]);
    }
    let sample: Value =
        std::fs::read_to_string(project_file("tests/samples/tournament-v1.json")).unwrap().parse().unwrap();
    for (column, value) in [
        ("first_blunders", json!(999)),
        ("first_blunders", json!(0)),
        ("second_winning_positions", json!(4)),
        ("first_earliest_blunder", json!(2)),
        ("first_won", json!(true)),
        ("start_won", json!(false)),
        ("start_won", json!(null)),
        ("winner", json!("random")),
        ("moves", json!(8)),
    ] {
        let mut edited = sample.clone();
        edited["rows"][2][column] = value;
        lab.write("edited.json", edited.to_string());
        lab.refuses("report edited.json", &["edited.json", "game 3"]);
    }
}

/// Also pins the generator: a stored seed must give the same games in every release.
#[test]
fn files_of_each_version_open_and_their_seed_gives_the_same_games() {
    let lab = Lab::new();
    let mut today = lab.json("tournament random optimal --variant lasker --games 6 --seed 1");
    for sample in ["tournament-v2.json", "tournament-v2.parquet", "tournament-v1.json", "tournament-v1.parquet"] {
        if sample.contains("v1") {
            today["pairings"][0]["distinct_games"] = Value::Null;
        }
        assert_eq!(lab.json(&format!("report '{}'", project_file("tests/samples").join(sample).display())), today);
    }
}

#[test]
fn charts_name_their_agents() {
    let lab = Lab::new();
    lab.run("tournament random greedy optimal --exact --pile-size 1-6 --plot a.svg --plot-cross b.svg --plot-running c.svg --timeline d.svg");
    lab.run("grade greedy --plot e.svg");
    for chart in ["a.svg", "b.svg", "c.svg", "d.svg", "e.svg"] {
        assert!(lab.svg_text(chart).contains("greedy") && lab.svg_text(chart).contains("Nim"), "{chart}");
    }
    assert!(lab.svg_text("c.svg").contains("exactly"));
}

#[test]
fn grades_match_a_count_made_directly() {
    let lab = Lab::new();
    // Two piles of 0 to 3: the 12 unequal ones each have one winning move, among a + b moves.
    // Greedy finds it just where one pile is empty.
    let found = lab.json("grade greedy --pile-count 2 --pile-size 0-3 --out labels.csv");
    let chance = 2.0 * [1.0, 2.0, 3.0, 3.0, 4.0, 5.0].iter().map(|moves| 1.0 / moves).sum::<f64>() / 12.0;
    assert_eq!([&found["positions"], &found["winning_positions"], &found["correct"]], [16, 12, 6]);
    assert!((found["chance"].as_f64().unwrap() - chance).abs() < 1e-12);
    assert_eq!([&found["wrong"][0]["position"], &found["wrong"][0]["best_result"]], ["1 2", "1 1"]);
    let labels = csv_rows(&lab.read("labels.csv"));
    assert!(labels.len() == 16 && labels.iter().all(|row| (row["won"] == "true") == (row["pile_1"] != row["pile_2"])));
    assert_eq!(lab.json("grade optimal --variant lasker --pile-size 1-1000 --sample 50")["accuracy"], 1.0);
}

#[test]
fn a_report_on_files_without_settings_says_how_to_save_them() {
    let lab = Lab::new();
    lab.write("standings.json", lab.run("tournament random optimal --games 4 --out games.csv --format json"));
    for file in ["games.csv", "standings.json"] {
        lab.refuses(&format!("report {file}"), &[file, "FILE.parquet"]);
    }
}
