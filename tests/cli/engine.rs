//! `grundy` and `pattern` in normal play.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::lab::{Lab, csv_rows};

#[test]
fn laskers_table_shows_and_confirms_its_pattern() {
    let shown = Lab::new().run("grundy --variant lasker --max 200");
    let line = shown.lines().find(|line| line.contains("G(5) = 5")).unwrap();
    assert!(line.contains("G(7) = 8") && line.ends_with("G(8) = 7"), "{line}");
    assert!(shown.contains("Computed 201 values") && shown.contains("G(4k+3) = 4k+4"), "{shown}");
}

#[test]
fn huge_heaps_come_from_a_theorem_and_say_so() {
    let lab = Lab::new();
    let shown = lab.run("grundy --variant zero-move --from 999999999999999999 --max 1e18");
    assert!(shown.contains("100,001 values") && shown.contains("past 100,000 come from the theorem"), "{shown}");
    // 10^18 leaves 4 modulo 12, as 88 does.
    let far = lab.column("grundy --variant kayles --from 999999999999999989 --max 1e18", "grundy");
    assert_eq!(far, lab.column("grundy --variant kayles --from 77 --max 88", "grundy"));
}

/// The period is that of OEIS A071457.
#[test]
fn a_window_proves_a_long_period_and_serves_any_heap_from_its_checkpoint() {
    let lab = Lab::new();
    let unproved = lab.json("pattern --variant 0.104 --max 1e7 --checkpoint table");
    assert_eq!((&unproved[0]["status"], &unproved[0]["checked_to"]), (&json!("unknown"), &json!(10_000_000)));
    let found = lab.json("pattern --variant 0.104 --max 1e12 --checkpoint table");
    assert_eq!((&found[0]["preperiod"], &found[0]["period"]), (&json!(197_769_598), &json!(11_770_282)));
    assert!(found[0]["status"] == "proved" && fs::metadata(lab.path("table")).unwrap().len() < 2_000_000);
    let rows = |first: u64, checkpoint: &str| {
        lab.column(&format!("grundy --variant 0.104 --from {first} --max {} {checkpoint}", first + 30), "grundy")
    };
    assert_eq!(rows(4_000_000, "--checkpoint table"), rows(4_000_000, ""));
    assert_eq!(rows(200_000_000, "--checkpoint table"), rows(200_000_000 + 11_770_282_000_000, "--checkpoint table"));
    let summary = lab.json("grundy --variant 0.104 --max 1e18 --summary --checkpoint table");
    let at = summary["max_value_at"].as_u64().unwrap();
    assert_eq!(rows(at, "--checkpoint table")[0], summary["max_value"].to_string());
    lab.refuses("pattern --variant 0.106 --max 1e14", &["--max", "100000000000000"]);
}

/// Kayles first reaches 8 at heap 27 (OEIS A002186).
#[test]
fn a_summary_has_the_largest_and_the_last_value() {
    let summary = Lab::new().json("grundy --variant kayles --max 1e15 --summary");
    assert_eq!([&summary["max_value"], &summary["max_value_at"], &summary["last_value"]], [8, 27, 1]);
}

#[test]
fn rows_cross_batches_without_a_gap() {
    let lab = Lab::new();
    lab.run("grundy --variant subtract:1,2 --from 7 --max 140000 --out rows.csv");
    let wanted = (7..=140_000).map(|heap| format!("{heap},{},\"subtract:1,2\",normal", heap % 3));
    assert!(lab.read("rows.csv").lines().skip(1).eq(wanted));
}

#[test]
fn short_tables_are_drawn_as_dots_and_long_ones_as_density() {
    let lab = Lab::new();
    for (options, words) in [
        ("--variant lasker --max 200", "G(n) − n"),
        ("--variant kayles --max 200", "begins, at heap 71"),
        ("--variant kayles --max 1e5", "rare: 1"),
        ("--variant allbut:4,9,26,30 --max 30000", "G(n) − "),
        ("--variant allbut:4,9,26,30 --max 12000", "G(n) − "),
        ("--variant 0.0 --max 0", "Heap n"),
        ("--variant kayles --from 999999999999999000 --max 1e18", "counted from 999,999"),
    ] {
        lab.run(&format!("grundy {options} --summary --plot chart.svg"));
        assert!(lab.svg_text("chart.svg").contains(words) && !lab.read("chart.svg").contains("NaN"), "{options}");
    }
}

#[test]
fn only_a_theorem_makes_a_pattern_proved() {
    let games = "--variant kayles --variant allbut:2,3,7 --variant 0.F8 --variant subtract:factorials --variant subtract:squares";
    let found = Lab::new().json(&format!("pattern {games} --max 300"));
    let fields = ["kind", "preperiod", "period", "saltus", "status", "checked_to"];
    let rows: Vec<_> = found.as_array().unwrap().iter().map(|row| fields.map(|field| &row[field])).collect();
    let wanted = json!([
        ["periodic", 71, 12, 0, "proved", 167],
        ["arithmetic", 0, 4, 2, "proved", 16],
        ["arithmetic", 7, 6, 4, "proved", 60],
        ["periodic", 0, 25, 0, "conjectured", 300],
        ["none", null, null, null, "unknown", 300],
    ]);
    assert_eq!(json!(rows), wanted);
}

#[test]
fn shards_and_threads_divide_a_survey_without_changing_it() {
    let (lab, survey) = (Lab::new(), "pattern --all-octal 2 --max 400 --format csv");
    let whole = csv_rows(&lab.run(&format!("{survey} --threads 1")));
    assert_eq!(whole.len(), 128);
    assert_eq!(whole.iter().find(|row| row["variant"] == "0.07").unwrap()["period"], "34");
    let second_of_three: Vec<_> = whole.into_iter().skip(1).step_by(3).collect();
    assert_eq!(csv_rows(&lab.run(&format!("{survey} --shard 2/3 --threads 3"))), second_of_three);
}

#[test]
fn a_sweep_has_its_parameters_as_columns_and_a_chart() {
    let lab = Lab::new();
    let rows = lab.rows("pattern --all-subtract 2 --up-to 12 --plot periods.svg");
    assert_eq!(rows.len(), 66);
    for row in rows {
        // Winning Ways: {a, b} has period 2a where b is an odd multiple of a, and otherwise a + b.
        let [a, b, period] = ["amount_1", "amount_2", "period"].map(|name| row[name].parse::<u64>().unwrap());
        assert_eq!(period, if b % (2 * a) == a { 2 * a } else { a + b }, "{a}, {b}");
    }
    let words = lab.svg_text("periods.svg");
    assert!(words.contains("amount 2") && words.contains("66 games: 66 proved"), "{words}");
    assert_eq!(lab.rows("pattern --all-hex 1 --max 50 --shard 16/64")[0]["digit_1"], "15");
    assert_eq!(lab.column("pattern --all-allbut 1 --up-to 2 --misere", "convention"), ["misere"; 2]);
    assert_eq!(lab.json("pattern --all-octal 1 --shard 20/30"), json!([]));
}

#[test]
fn games_are_read_from_a_file() {
    let lab = Lab::new();
    lab.write("games.txt", "\u{feff}kayles\r\n# two sets\r\nsubtract:1,3,4\r\nallbut:2\r\n");
    assert_eq!(lab.column("pattern --variants games.txt", "period"), ["12", "7", "4"]);
    assert_eq!(lab.column("pattern --variants games.txt", "amount_2"), ["", "3", ""]);
    lab.write("games.txt", "kayles\nlaskr\n");
    lab.refuses("pattern --variants games.txt", &["games.txt", "line 2", "laskr"]);
}

#[test]
fn a_killed_survey_goes_on_to_the_result_of_an_unbroken_one() {
    let (lab, survey) = (Lab::new(), "pattern --all-subtract 2 --up-to 130 --format csv");
    let mut command = lab.command(&format!("{survey} --checkpoint sweep"));
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    // The first batch's rows fill the pipe, so the last games are not begun.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100]).unwrap();
    lab.refuses(&format!("{survey} --checkpoint sweep"), &["sweep", "another run"]);
    child.kill().unwrap();
    child.wait().unwrap();
    let resumed = lab.attempt(&format!("{survey} --checkpoint sweep --threads 3"), "");
    assert!(resumed.err.contains("the 8,192 games"), "{}", resumed.err);
    assert!(resumed.out == lab.run(survey) && resumed.out.lines().count() == 1 + 8_385);
    lab.refuses(&format!("{survey} --checkpoint sweep --shard 1/2"), &["sweep", "shard 1/1", "shard 1/2"]);
}

#[test]
fn each_mex_is_worked_out_in_both_conventions() {
    let lab = Lab::new();
    let options = |line: &str, heap: usize| {
        let options = lab.json(&format!("grundy {line} --max 4 --explain"))["rows"][heap]["options"].take();
        json!(options.as_array().unwrap().iter().map(|one| json!([one["result"], one["value"]])).collect::<Vec<_>>())
    };
    assert_eq!(options("--variant lasker", 3), json!([["0", 0], ["1", 1], ["2", 2], ["1 2", 3]]));
    assert_eq!(options("--variant zero-move", 2), json!([["0", 0], ["1", 2], ["2:1", 2]]));
    // Alone, a pile of 1 has misère value 0; two of them have 1, which is no XOR of those.
    assert_eq!(options("--variant lasker --misere", 2), json!([["0", 1], ["1", 0], ["1 1", 1]]));

    let shown = lab.run("grundy --variant lasker --from 3 --max 40 --explain");
    assert!(shown.contains("G(1) XOR G(2) = 3") && shown.contains("G(3) = mex{0, 1, 2, 3} = 4"), "{shown}");
    assert!(shown.contains("… 34 more moves") && !shown.contains("Heap 2\n"), "{shown}");
    let shown = lab.run("grundy --variant zero-move --from 2 --max 2 --explain");
    assert!(shown.find("G(2:1) = mex{0, 1} = 2").unwrap() < shown.find("G(2) = mex{0, 2} = 1").unwrap(), "{shown}");
    let supporting = lab.json("grundy --variant zero-move --from 9 --max 9 --explain")["supporting"].take();
    assert_eq!((supporting.as_array().unwrap().len(), &supporting[8]["position"]), (9, &json!("9:1")));
    assert_eq!(lab.column("grundy --variant subtract:2 --max 2 --explain", "result"), ["", "", "0"]);
}

#[test]
fn losing_keeps_the_heaps_of_value_0() {
    let lab = Lab::new();
    // OEIS A030193.
    let lost = ["0", "2", "5", "7", "10", "12", "15", "17", "20", "22", "34", "39"];
    assert_eq!(lab.column("grundy --variant subtract:squares --max 40 --losing", "n"), lost);
    assert!(lab.run("grundy --variant subtract:squares --max 40 --losing").contains("  20  22\n  34  39\n"));
    assert!(lab.run("grundy --from 1 --losing").contains("none"));
    assert_eq!(lab.json("grundy --from 1 --losing")["rows"], json!([]));
}

#[test]
fn latex_has_the_grid_and_the_pattern_of_the_terminal() {
    let lab = Lab::new();
    let paper = lab.run("grundy --variant lasker --max 200 --format latex");
    assert!(paper.contains("$G(199) = 200$ & $G(200) = 199$") && paper.contains("$G(4k+3) = 4k+4$"), "{paper}");
    assert!(lab.run("pattern --variant kayles --format latex").contains("$G(n + 12) = G(n)$"));
}

#[test]
fn a_broken_period_is_named() {
    let found = Lab::new().json("pattern --variant 0.F6 --max 2000");
    assert_eq!([&found[0]["broken_period"], &found[0]["broken_at"]], [43, 1929]);
}

#[test]
fn a_period_is_emitted_as_code() {
    assert!(Lab::new().run("pattern --variant subtract:1,2 --emit python").contains("[0, 1, 2]"));
}

#[test]
fn a_run_goes_on_from_its_checkpoint_under_any_name_of_the_game() {
    let lab = Lab::new();
    lab.run("pattern --variant officers --max 3000 --checkpoint table");
    let resumed = lab.attempt("grundy --variant 0.6 --max 5000 --checkpoint table --format csv", "");
    assert!(resumed.err.contains("3,001 heaps"), "{}", resumed.err);
    assert_eq!(resumed.out, lab.run("grundy --variant 0.6 --max 5000 --format csv"));
}

#[test]
fn a_foreign_or_damaged_checkpoint_is_refused_and_left_alone() {
    let lab = Lab::new();
    lab.run("grundy --variant 0.6 --checkpoint table");
    lab.refuses("grundy --variant 0.06 --checkpoint table", &["table", "`0.6`", "`0.06`"]);
    let mut bytes = fs::read(lab.path("table")).unwrap();
    *bytes.iter_mut().nth_back(20).unwrap() ^= 1;
    lab.write("table", &bytes);
    lab.refuses("pattern --variant 0.6 --checkpoint table", &["table", "damaged"]);
    assert_eq!(fs::read(lab.path("table")).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_computed() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let lab = Lab::new();
    lab.run("grundy --variant 0.06 --checkpoint table");
    let mut command = lab.command("grundy --variant 0.06 --max 1e8 --summary --checkpoint table");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.next().unwrap().contains("101 heaps"));
    std::thread::sleep(std::time::Duration::from_secs(1));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(said.next().unwrap().contains("--checkpoint table"));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let resumed = lab.attempt("grundy --variant 0.06 --checkpoint table", "");
    assert!(resumed.status == Some(0) && !resumed.err.contains("the 101 heaps"), "{}", resumed.err);
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let lab = Lab::new();
    lab.refuses("grundy --variant 0.6 --max 1e15", &["--max", "1000000000000000"]);
    lab.refuses("grundy --variant grundy --max 1e15 --summary", &["--max", "4,000,000,000"]);
    lab.refuses("grundy --from 200", &["--from", "200", "--max"]);
    lab.refuses("grundy --take 'k < 3' --checkpoint table", &["--checkpoint"]);
    lab.refuses("pattern --variant wythoff", &["Wythoff", "nimlab prove"]);
    lab.refuses("pattern --variant 0.6 --variant 0.7 --emit cpp", &["--emit", "one game"]);
    lab.refuses("pattern --all-subtract 3", &["--up-to"]);
    lab.refuses("pattern --all-subtract 9 --up-to 1000", &["--all-subtract", "1000", "1,000,000,000"]);
    lab.refuses("pattern --all-hex 6", &["--all-hex", "6", "5"]);
    lab.refuses("grundy --max 1001 --explain", &["1001", "--max 1000"]);
    lab.refuses("grundy --variant 0.FFF --max 1000 --explain", &["1,000,000 moves", "--max"]);
    lab.refuses("grundy --pile-count 3", &["--pile-count", "coupled"]);
    lab.refuses("pattern --variant 0.6 --max 200 --emit cpp", &["No pattern", "--max"]);
}
