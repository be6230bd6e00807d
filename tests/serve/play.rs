//! Whole games.

use serde_json::{Value, json};

use crate::fresh_server;
use crate::lab::csv_rows;

fn sizes(view: &Value) -> String {
    view["piles"].as_array().unwrap().iter().map(|pile| pile["size"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn two_people_play_by_link_and_the_command_line_reads_their_game() {
    let (lab, server) = fresh_server();
    let (game, players) = server.pair("3 4 5", false);
    let mut sockets = players.each_ref().map(|player| player.watch(&game));
    sockets[0].until(|view| view["players"][1]["connected"] == true);
    let moves = [("1 1", "2 4 5"), ("3 5", "2 4 0"), ("2 2", "2 2 0"), ("1 2", "0 2 0"), ("take 2 from 2", "0 0 0")];
    for (ply, (words, after)) in moves.into_iter().enumerate() {
        players[ply % 2].play(&game, ply as u64, words).json();
        let seen = sockets[1 - ply % 2].until(|view| view["ply"] == ply + 1);
        assert_eq!((sizes(&seen).as_str(), &seen["can"]["move"]), (after, &json!(ply < 4)));
    }
    let [mut anns, bobs] = sockets;
    drop(bobs);
    let end = &anns.until(|view| view["players"][1]["connected"] == false)["end"];
    assert_eq!(end["verdicts"], json!(["blunder", "blunder", "winning", "already_lost", "winning"]));
    assert!(end["review"][0].as_str().unwrap().starts_with("Decided at move 2: Bob"), "{end}");

    let file = |name: &str| server.visitor().get(&format!("{game}/files/{name}"));
    lab.write("downloaded.json", file("game.json").bytes);
    lab.write("timeline.svg", file("timeline.svg").bytes);
    assert!(lab.svg_text("timeline.svg").contains("Bob"));
    assert!(file("timeline.png").bytes.starts_with(b"\x89PNG") && file("timeline.pdf").bytes.starts_with(b"%PDF"));
    assert_eq!(lab.column("replay downloaded.json", "after"), moves.map(|made| made.1));
    assert_eq!(csv_rows(&file("moves.csv").text())[1]["verdict"], "blunder");
    assert_eq!(lab.column("report games", "winner"), ["Ann"]);
}

#[test]
fn every_listed_game_and_an_own_rule_can_be_played_from_the_offers_alone() {
    let (lab, server) = fresh_server();
    let chomp = std::fs::read_to_string(crate::lab::project_file("examples/chomp.lua")).unwrap();
    server.owner.post("/api/rules", json!({"name": "Chomp", "rule": {"script": chomp}})).json();
    server.owner.post("/api/rules", json!({"name": "Half", "rule": {"take": "k <= n // 2"}})).json();
    let ann = server.visitor();
    let listed = ann.get("/api/catalogue").json()["games"].as_array().unwrap().clone();
    assert!(listed.iter().any(|entry| entry["variant"] == "own:Chomp"));
    for entry in &listed {
        let choice = json!({"variant": entry["variant"]});
        let start = ann.post("/api/describe", json!({"game": choice})).json()["start"].take();
        let (game, mut view) = ann.begin(choice, start.as_str().unwrap(), json!({"kind": "here"}), false);
        while view["end"].is_null() {
            let offers = ann.get(&format!("{game}/offers")).json()["moves"].take();
            let chosen = &offers[offers.as_array().unwrap().len() * 2 / 3];
            let typed = json!({"ply": view["ply"], "move": chosen["typed"]});
            assert_eq!(&ann.post(&format!("{game}/preview"), typed.clone()).json(), chosen);
            view = ann.post(&format!("{game}/move"), typed).json();
            for change in chosen["changes"].as_array().unwrap() {
                assert_eq!(
                    view["piles"][change["index"].as_u64().unwrap() as usize]["size"],
                    change["size"],
                    "{entry}"
                );
            }
        }
    }
    assert_eq!(lab.rows("report games").len(), listed.len());
}

#[test]
fn hints_beat_the_computer_and_the_record_counts_them() {
    let (_lab, server) = fresh_server();
    let ann = server.visitor();
    for agent in ["optimal", "mcts:50"] {
        let (game, _) =
            ann.begin(json!({"variant": "lasker"}), "3 4 6", json!({"kind": "agent", "agent": agent}), true);
        let (mut socket, mut ply) = (ann.watch(&game), 0);
        let end = loop {
            let hint = ann.post(&format!("{game}/hint"), json!({"ply": ply, "working": true})).json();
            assert!(hint["working"].is_array());
            let mut view = ann.play(&game, ply, hint["move"]["typed"].as_str().unwrap()).json();
            assert_eq!(view["ply"], ply + 1);
            if view["end"].is_object() {
                break view["end"].take();
            }
            ply += 2;
            socket.until(|view| view["ply"] == ply);
        };
        assert_eq!(end["winner"], 0);
        assert_eq!(ann.get(&format!("{game}/files/game.json")).json()["hints"][0], json!({"ply": 1, "hints": 1}));
        let undone = ann.post(&format!("{game}/undo"), json!({"ply": ply + 1, "step": "ask"})).json();
        assert_eq!((&undone["ply"], &undone["end"]), (&json!(ply), &Value::Null));
    }
}

#[test]
fn a_huge_pile_is_played_by_numbers() {
    let (_lab, server) = fresh_server();
    let ann = server.visitor();
    let (game, _) = ann.begin(json!({"variant": "lasker"}), "10000000 3", json!({"kind": "here"}), false);
    assert_eq!(ann.get(&format!("{game}/offers")).json()["complete"], false);
    ann.post(&format!("{game}/preview"), json!({"ply": 0, "move": "2 4"})).is_refused(400, "from 1 to 3");
    assert_eq!(sizes(&ann.play(&game, 0, "split 1 into 1 9999999").json()), "1 3 9999999");
}

#[test]
fn an_undo_between_two_people_needs_both() {
    let (_lab, server) = fresh_server();
    let (game, [ann, bob]) = server.pair("3 4", true);
    let (undo, step) = (format!("{game}/undo"), |ply: u64, step: &str| json!({"ply": ply, "step": step}));
    ann.play(&game, 0, "1 1").json();
    bob.post(&undo, step(1, "ask")).is_refused(403, "not yours");
    bob.post(&undo, step(1, "accept")).is_refused(409, "nobody is asking");
    assert_eq!(ann.post(&undo, step(1, "ask")).json()["undoAskedBy"], 0);
    ann.post(&undo, step(1, "accept")).is_refused(403, "only your opponent");
    server.owner.post(&undo, step(1, "accept")).is_refused(403, "no seat");
    assert_eq!(bob.post(&undo, step(1, "decline")).json()["ply"], 1);
    ann.post(&undo, step(1, "ask")).json();
    assert_eq!(sizes(&bob.post(&undo, step(1, "accept")).json()), "3 4");
    // Neither the consent nor a request outlives the next move.
    assert!(ann.play(&game, 0, "1 2").json()["undoAskedBy"].is_null());
    ann.post(&undo, step(1, "ask")).json();
    assert!(bob.play(&game, 1, "2 1").json()["undoAskedBy"].is_null());
    bob.post(&format!("{game}/resign"), json!({"ply": 2})).is_refused(403, "turn of Ann");
    assert_eq!(ann.post(&format!("{game}/resign"), json!({"ply": 2})).json()["end"]["winner"], 1);
    bob.post(&undo, step(2, "ask")).is_refused(403, "result stands");
}
