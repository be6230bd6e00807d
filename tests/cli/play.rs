//! `play`, `replay` and `report`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::lab::{Lab, csv_rows, is_installed};

const PEOPLE: &str = "--first human:Ann --second human:Bob";

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn two_people_finish_a_game_despite_slips() {
    let lab = Lab::new();
    let typed = "-1 2\n1 2.5\n\nhnit\nhelp\n1 3\n2 1\nundo\nto 0 0 5\ntake 5 from 3\n";
    let said = lab.typing(&format!("play --piles 3,4,5 {PEOPLE} --record a.json"), typed);
    assert_eq!(said.matches("The rule: Take any number").count(), 3, "{said}");
    assert!(said.contains("did you mean `hint`") && said.contains("Decided at move 2: Bob"), "{said}");
    assert!(last_line(&said).starts_with("Ann wins"));
    assert_eq!(lab.column("replay a.json", "after"), ["0 4 5", "0 0 5", "0 0 0"]);
    assert_eq!(lab.column("replay a.json", "verdict"), ["blunder", "blunder", "winning"]);
}

#[test]
fn enter_accepts_the_defaults_and_last_finds_the_game() {
    let lab = Lab::new();
    lab.refuses("replay last", &["no `last` game"]);
    let said = lab.typing("play", "\n\n\n\n1 2\nquit\n");
    assert!(said.contains(&format!("Saving to {}", lab.path("nimlab").display())), "{said}");
    assert_eq!(lab.column("replay last", "player"), ["human", "optimal"]);
    lab.typing("play --piles 1 --record elsewhere.json", "1 1\n");
    assert_eq!(lab.json("replay last")["winner"], "human");
}

#[test]
fn a_bad_answer_is_asked_again() {
    let lab = Lab::new();
    let said = lab.typing("play", "laskr\nlasker\nAnn\noptimul\nrandom\n3 -4\n99999999999\n2,5\n");
    assert!(["`lasker`", "`optimal`", "negative", "10,000,000"].iter().all(|advice| said.contains(advice)), "{said}");
    let game = lab.json("replay last");
    assert_eq!([&game["variant"], &game["start"]], ["lasker", "2 5"]);
    assert_eq!(game["players"], serde_json::json!(["Ann", "random"]));
    assert_eq!(last_line(&lab.typing("play", "nim\n")), "No game was begun.");
}

#[test]
fn undo_against_the_computer_goes_back_to_the_person() {
    let lab = Lab::new();
    let said =
        lab.typing("play --piles 3,4,5 --first optimal --second human --explain --record a.json", "undo\n2 1\nundo\n");
    assert!(said.contains("no move of yours") && said.contains("Took back moves 2 and 3"), "{said}");
    assert!(said.contains("Why: ") && said.contains("1 XOR 4 XOR 5 = 0"), "{said}");
    assert_eq!(lab.column("replay a.json", "after"), ["1 4 5"]);
}

#[test]
fn a_resumed_game_goes_on_as_if_it_had_not_stopped() {
    let lab = Lab::new();
    let line = "play --piles 50,60,70,1,1 --second random --seed 5 --record";
    assert!(lab.typing(&format!("{line} whole.json"), "4 1\n5 1\n").contains("Piles 4 and 5 are equal"));
    lab.typing(&format!("{line} parts.json"), "4 1\n");
    lab.typing("play --resume parts.json", "5 1\n");
    assert_eq!(lab.json("replay parts.json"), lab.json("replay whole.json"));
    assert_eq!(lab.rows("replay parts.json").len(), 4);
    lab.refuses("play --resume parts.json --misere", &["normal play"]);
}

#[test]
fn a_hint_pairs_sizes_with_values_and_why_shows_the_working() {
    let lab = Lab::new();
    let said = lab.typing("play --variant lasker --piles 3,7,12 --record a.json", "hint\nwhy\n");
    assert!(said.contains("values: G(3) = 4, G(7) = 8, G(12) = 11"), "{said}");
    let (working, solved) = (said.split("human> ").nth(2).unwrap(), lab.run("solve --variant lasker 3 7 12 --explain"));
    assert!(
        working.lines().count() > 5 && working.lines().skip(1).all(|line| solved.contains(line)),
        "{working}\n{solved}"
    );
}

#[test]
fn a_replay_gives_values_in_normal_play_only() {
    let lab = Lab::new();
    lab.write("a.txt", "3 4 5\n1 4 5\n1 4 2");
    assert_eq!(
        ["grundy_before", "grundy_after"].map(|name| lab.column("replay a.txt", name)),
        [["2", "0"], ["0", "7"]]
    );
    assert_eq!(lab.column("replay a.txt --misere", "grundy_after"), ["", ""]);
    lab.run("replay a.txt --plot a.svg --values");
    assert!(lab.svg_text("a.svg").contains("Value"));
}

#[test]
fn a_kill_loses_no_move() {
    let lab = Lab::new();
    let mut command = lab.command(&format!("play --piles 3,4,5 {PEOPLE} --record a.json"));
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    game.stdin.as_mut().unwrap().write_all(b"1 1\n2 2\n").unwrap();
    let mut lines = BufReader::new(game.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("Move 2")));
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!(lab.column("replay a.json", "after"), ["2 4 5", "2 2 5"]);
}

#[test]
fn no_game_is_ever_overwritten() {
    let lab = Lab::new();
    lab.typing(&format!("play --piles 3,4 {PEOPLE} --record a.json"), "1 1\n");
    let whole = lab.read("a.json");
    lab.refuses("play --piles 1 --record a.json", &["a.json", "--resume"]);
    lab.refuses("replay a.json --out a.json", &["would be replaced"]);
    lab.refuses("report . --out ./a.json", &["would be replaced"]);
    assert_eq!(lab.read("a.json"), whole);
    for (damaged, why) in [
        (whole[..whole.len() / 2].to_owned(), "cut short"),
        (whole.replace("3 4", "3 5"), "edited"),
        (whole.replace("\"version\": 2", "\"version\": 9"), "upgrade"),
    ] {
        lab.write("b.json", &damaged);
        lab.refuses("play --resume b.json", &["b.json", why]);
        assert_eq!(lab.read("b.json"), damaged);
    }
}

#[cfg(unix)]
#[test]
fn a_program_runs_only_when_the_command_line_names_it() {
    let lab = Lab::new();
    lab.write("bot.sh", "touch started; read hello; echo nonsense");
    lab.typing("play --piles 3,4 --second random --record a.json", "");
    let mut saved: serde_json::Value = lab.read("a.json").parse().unwrap();
    saved["players"][1]["agent"] = "exec:sh bot.sh".into();
    // Whoever writes such a file can also work out its checksum.
    let fields = saved.as_object_mut().unwrap();
    fields.retain(|field, _| !["format", "version", "checksum"].contains(&field.as_str()));
    let checksum = format!("{:08x}", crc32fast::hash(saved.to_string().as_bytes()));
    (saved["format"], saved["version"], saved["checksum"]) = ("nimlab-game".into(), 2.into(), checksum.into());
    lab.write("a.json", saved.to_string());

    lab.refuses("play --resume a.json", &["exec:sh bot.sh", "--second"]);
    assert!(!lab.path("started").exists());
    let handshake = lab.attempt("play --resume a.json --second 'exec:sh bot.sh'", "");
    assert!(lab.path("started").exists() && handshake.status == Some(1), "{}", handshake.err);
}

#[test]
fn own_rules_travel_with_the_game() {
    let lab = Lab::new();
    lab.write("halves.lua", "function moves(n) if n > 1 then leave(n // 2) end end");
    lab.typing(&format!("play --rules halves.lua --piles 9 {PEOPLE} --record a.json"), "to 4\n");
    fs::remove_file(lab.path("halves.lua")).unwrap();
    assert!(last_line(&lab.typing("play --resume a.json", "1 1\n1 2\n1 1\n")).starts_with("Ann wins"));
    assert_eq!(lab.column("replay a.json", "after"), ["4", "2", "1"]);
}

#[test]
fn rules_over_whole_positions_are_played_typed_and_drawn() {
    let lab = Lab::new();
    lab.write("shift.lua", "function position_moves(a, b) for k = 1, a do leave(a - k, b + 2 * k) end if b > 0 then leave(a, b - 1) end end");
    lab.typing(
        &format!("play --rules shift.lua --piles 2,1 {PEOPLE} --record a.json"),
        "to 1 3\n2 1\nchange pile 1 to 0 and pile 2 to 4\n",
    );
    assert_eq!(lab.column("replay a.json --plot a.svg", "after"), ["1 3", "1 2", "0 4"]);
    assert!(lab.svg_text("a.svg").contains("change pile 1 to 0"));
    lab.write("a.txt", "players: Ann, Bob\n2 1\nto 1 3\n1 2\n0 4");
    assert_eq!(lab.rows("replay a.txt --rules shift.lua"), lab.rows("replay a.json"));
}

#[test]
fn oversized_games_are_refused() {
    let lab = Lab::new();
    lab.refuses("play --piles 10000001", &["10000001", "10,000,000"]);
    lab.refuses("play --piles 3,4,5 --variant wythoff", &["two piles"]);
    lab.refuses("play --piles 3 --second optimul", &["--second", "`optimal`"]);
    assert!(!lab.path("nimlab").exists());
}

#[test]
fn coupled_games_take_their_own_wordings() {
    let lab = Lab::new();
    for (game, piles, typed) in [
        ("wythoff", "3,5", "take 2 from pile 2\ntake 3 from both\n"),
        ("moore:2", "1,2,3", "take 3 from 3\ntake 1 from 1 and 2 from 2\n"),
        ("staircase", "0,0,2", "move 2 from 3 to 2\n2 2\n"),
        ("fibonacci", "3", "1 3\n1 1\n1 2\n"),
    ] {
        let said = lab.typing(&format!("play --variant {game} --piles {piles} {PEOPLE}"), typed);
        assert!(last_line(&said).starts_with("Bob wins"), "{said}");
    }
}

#[test]
fn a_typed_game_is_read_with_its_title_mentioned() {
    let lab = Lab::new();
    let run = lab.attempt("replay - --format csv", "Our game\r\ngame: lasker\r\n(5, 1)\r\n(2, 3, 1)\r\n(2, 1)\r\n");
    assert!(run.err.contains("line 1: skipped `Our game`"), "{}", run.err);
    let moves: Vec<String> = csv_rows(&run.out).into_iter().map(|row| row["move"].clone()).collect();
    assert_eq!(moves, ["split pile 1 into 2 and 3", "take 3 from pile 3"]);
    lab.write("paper.txt", "3 4 5\n\n3 4 6\n");
    lab.refuses("replay paper.txt", &["paper.txt: line 3", "cannot grow"]);
}

#[test]
fn a_long_game_of_many_piles_keeps_every_row() {
    let lab = Lab::new();
    let piles = vec!["1000000"; 600].join(",");
    lab.typing(&format!("play --piles {piles} {PEOPLE} --record a.json"), &"1 1\n".repeat(1000));
    let rows = lab.rows("replay a.json");
    assert_eq!(rows.len(), 1000);
    for (ply, row) in (1..).zip(&rows) {
        assert_eq!(row["ply"], ply.to_string());
        assert!(row["before"].starts_with(&format!("{} ", 1_000_001 - ply)));
        assert!(row["after"].starts_with(&format!("{} ", 1_000_000 - ply)));
    }
}

fn class() -> Lab {
    let lab = Lab::new();
    fs::create_dir_all(lab.path("games/late")).unwrap();
    lab.write("games/1.txt", "players: Ann, Bob\n1 2\n1 1\n0 1\n0 0");
    lab.write("games/2.csv", "players: Bob, Ann\n1,2\n1,0\n0,0");
    lab.write("games/late/3.txt", "players: =Cy_1%, Bob\n2 2\n2 1");
    lab
}

#[test]
fn a_folder_becomes_results_and_standings() {
    let lab = class();
    assert_eq!(lab.column("report games", "winner"), ["Ann", "Ann", ""]);
    assert_eq!(lab.column("report games", "first_blunders"), ["0", "1", "0"]);
    let rows = lab.rows("report games games/1.txt --standings");
    let fields = ["player", "games", "wins", "losses", "unfinished", "won_starts", "blunders"];
    let lines: Vec<String> = rows.iter().map(|row| fields.map(|field| row[field].as_str()).join(" ")).collect();
    assert_eq!(lines, ["Ann 2 2 0 0 1 0", "Bob 2 0 2 1 1 1", "'=Cy_1% 0 0 0 1 0 0"]);
    // Wilson's lower bound for n wins of n is n / (n + z²).
    let low = lab.json("report games")["standings"][0]["ci_low"].as_f64().unwrap();
    assert!((low - 2.0 / (2.0 + 1.96 * 1.96)).abs() < 1e-4);
}

#[test]
fn help_at_the_terminal_is_saved_and_not_counted_as_skill() {
    let lab = Lab::new();
    lab.typing(&format!("play --piles 1,2 {PEOPLE} --group =Owls --record a.json"), "2 2\nundo\n2 1\n1 1\nwhy\n");
    lab.typing("play --resume a.json", "2 1\n");
    assert!(lab.run("replay a.json").contains("Ann used 1 hint and 1 undo.\nAnn wins"));
    let fields = ["group", "ply", "verdict", "hints", "undos", "undone", "found"];
    let rows = lab.rows("report a.json --moves");
    assert_eq!(
        rows.iter().map(|row| fields.map(|field| row[field].as_str()).join(" ")).collect::<Vec<_>>(),
        [
            "'=Owls 1 blunder 0 0 true false",
            "'=Owls 1 winning 0 1 false ",
            "'=Owls 2 already_lost 0 0 false ",
            "'=Owls 3 winning 1 0 false "
        ]
    );
    let all = &lab.json("report a.json --learning --plot a.svg --out a.tex")["learning"][0];
    assert_eq!([&all["chances"], &all["found"], &all["helped"]], [1, 0, 2]);
    assert!(lab.svg_text("a.svg").contains("1 chance, and 2 helped moves") && lab.read("a.tex").contains("by group"));
}

#[test]
fn a_report_to_hand_in_has_both_tables_and_a_chart() {
    let lab = class();
    let markdown = lab.run("report games --format markdown --out report.tex --plot rates.svg");
    for text in [markdown, lab.read("report.tex")] {
        assert!(["Results: 3 games of Nim", "Standings", r"Cy\_1"].iter().all(|part| text.contains(part)), "{text}");
    }
    assert!(lab.svg_text("rates.svg").contains("Ann"));
}

#[test]
fn latex_compiles_alone_and_inside_a_document() {
    if !is_installed("pdflatex", &["--version"]) {
        return;
    }
    let lab = class();
    lab.write("games/4.txt", "players: \\stop{}%$&, [李^~#]\n1\n0");
    lab.run("report games --out report.tex");
    lab.run("replay games/4.txt --out table.tex");
    lab.write("both.tex", r"\documentclass{article}\begin{document}\input{report}\input{table}\end{document}");
    for file in ["report.tex", "table.tex", "both.tex"] {
        let mut latex = std::process::Command::new("pdflatex");
        let done = latex.args(["-interaction=nonstopmode", file]).current_dir(lab.path("")).output().unwrap();
        let said = String::from_utf8_lossy(&done.stdout);
        assert!(done.status.success() && said.contains("Output written") && !said.contains("Overfull"), "{said}");
    }
}

#[test]
fn a_report_names_every_file_that_it_cannot_read() {
    let lab = class();
    lab.write("games/4.txt", "3\n4");
    lab.write("games/5.json", "{\"format\":");
    lab.refuses("report games", &["4.txt: line 2", "5.json", "2 of the 5"]);
}

#[cfg(unix)]
mod in_a_terminal {
    use rexpect::process::WaitStatus;
    use rexpect::session::{PtySession, spawn_command};

    use crate::lab::Lab;

    fn start(lab: &Lab, line: &str) -> PtySession {
        let mut command = lab.command(line);
        command.env("TERM", "xterm");
        spawn_command(command, Some(60_000)).unwrap()
    }

    /// Waits for `prompt`, and then presses `keys`.
    fn answer(terminal: &mut PtySession, prompt: &str, keys: &str) {
        terminal.exp_string(prompt).unwrap();
        terminal.send(keys).unwrap();
        terminal.flush().unwrap();
    }

    fn status(mut terminal: PtySession) -> i32 {
        terminal.exp_eof().unwrap();
        let WaitStatus::Exited(_, status) = terminal.process.wait().unwrap() else { panic!("it was killed") };
        status
    }

    #[test]
    fn a_whole_game_is_played_with_editing_and_history() {
        let lab = Lab::new();
        let mut terminal = start(&lab, "play");
        for (prompt, keys) in
            [("Game [nim]", "\r"), ("first [human]", "Ann\r"), ("second [optimal]", "Bob\r"), ("Piles [", "2 3\r")]
        {
            answer(&mut terminal, prompt, keys);
        }
        answer(&mut terminal, "Ann> ", "hint\r");
        terminal.exp_string("take 1 from pile 2").unwrap();
        // A slip and Backspace; then the left arrow and an insertion; then the up arrow, twice.
        answer(&mut terminal, "Ann> ", "2 9\u{7f}1\r");
        answer(&mut terminal, "Bob> ", " 2\u{1b}[D\u{1b}[D1\r");
        answer(&mut terminal, "Ann> ", "\u{1b}[A\u{1b}[A\r");
        answer(&mut terminal, "Bob> ", "\u{1b}[A\r");
        terminal.exp_string("Bob wins").unwrap();
        assert_eq!(status(terminal), 0);
        assert_eq!(lab.column("replay last", "after"), ["2 2", "0 2", "0 1", "0 0"]);
    }

    #[test]
    fn ctrl_c_keeps_the_game_and_ctrl_d_leaves_it() {
        let lab = Lab::new();
        let mut terminal = start(&lab, "play --piles 3,4 --first human:Ann --second human:Bob --record a.json");
        answer(&mut terminal, "Ann> ", "1 1\r");
        answer(&mut terminal, "Bob> ", "\u{3}");
        terminal.exp_string("--resume a.json").unwrap();
        assert_eq!(status(terminal), 130);
        let mut terminal = start(&lab, "play --resume a.json");
        answer(&mut terminal, "Bob> ", "\u{4}");
        assert_eq!(status(terminal), 0);
        assert_eq!(lab.column("replay a.json", "after"), ["2 4"]);
    }
}
