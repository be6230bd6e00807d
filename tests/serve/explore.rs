//! Explore gives what the commands give.

use serde_json::{Value, json};

use crate::fresh_server;

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}

#[test]
fn tables_and_their_mexes_are_those_of_grundy() {
    let (lab, server) = fresh_server();
    for (game, options, position) in [
        (json!({"variant": "kayles"}), "--variant kayles", "7"),
        (json!({"variant": "kayles", "misere": true}), "--variant kayles --misere", "7"),
        (json!({"variant": "wythoff"}), "--variant wythoff", "3 6"),
        (json!({"take": "k <= n // 2", "split": ""}), "--take 'k <= n // 2'", "6"),
    ] {
        let table = server.owner.post("/api/explore/table", json!({"game": game, "max": 9})).json();
        assert_eq!(each(&table["cells"], "value"), lab.column(&format!("grundy {options} --max 9"), "grundy"));
        roxmltree::Document::parse(table["chart"].as_str().unwrap()).unwrap();
        let mex = server.owner.post("/api/explore/mex", json!({"game": game, "position": position})).json();
        let cell = table["cells"].as_array().unwrap().iter().find(|cell| cell["position"] == position).unwrap();
        assert!(mex["value"] == cell["value"] && mex["page"].to_string().contains("= mex{0, "), "{mex}");
    }
    let kayles = server.visitor().post("/api/explore/table", json!({"game": {"variant": "kayles"}, "max": 200})).json();
    assert_eq!(kayles["period"], json!({"preperiod": 71, "period": 12}));
}

#[test]
fn a_pile_past_the_range_of_javascript_is_solved_exactly() {
    let (_lab, server) = fresh_server();
    let asked = json!({"game": {"variant": "nim"}, "position": "999999999999999999 999999999999999998"});
    let solved = server.visitor().post("/api/explore/solve", asked).json();
    assert_eq!(each(&solved["winningMoves"], "result"), ["999999999999999998 999999999999999998"]);
    assert!(solved["piles"][0]["size"] == "999999999999999999" && solved["status"] == "proved");
}

#[test]
fn a_seeded_tournament_and_a_proof_are_those_of_the_commands() {
    let (lab, server) = fresh_server();
    let field = json!({"game": {"variant": "nim"}, "agents": ["random", "greedy"], "games": 200, "seed": 5});
    let played = server.visitor().post("/api/explore/tournament", field).json();
    lab.run("tournament random greedy --games 200 --seed 5 --plot wins.svg");
    assert_eq!(played["chart"], lab.read("wins.svg"));
    let proved = server.owner.post("/api/explore/proof", json!({"game": {"take": "k <= 3"}})).json();
    assert!(proved["status"] == "proved" && proved["chart"].is_string(), "{proved}");
    server.owner.post("/api/explore/proof", json!({"game": {"take": "k <="}})).is_refused(400, "k <=");
}

#[test]
fn a_move_is_made_while_analysis_waits_and_whoever_leaves_frees_their_turn() {
    use std::io::Write;
    let (_lab, server) = fresh_server();
    let (game, [ann, bob]) = server.pair("3 4", true);
    let endless = json!({"game": {"variant": "nim"}, "agents": ["mcts:10000", "random"], "games": 10_000}).to_string();
    let head = format!("POST /api/explore/tournament HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}", bob.key);
    let waiting = [(); 8].map(|()| {
        let mut stream = bob.connect().unwrap();
        write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{endless}", endless.len()).unwrap();
        stream
    });
    ann.play(&game, 0, "1 1").json();
    for stream in waiting {
        stream.set_nonblocking(true).unwrap();
        assert_eq!(stream.peek(&mut [0]).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    }
    // Had they gone on, they would take longer than this may wait.
    ann.post("/api/explore/table", json!({"game": {"variant": "nim"}})).json();
}
