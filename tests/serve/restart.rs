//! What outlasts the server.

use std::fs;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::client::Browser;
use crate::lab::{Lab, project_file};
use crate::{fresh_server, serve};

#[test]
fn every_acknowledged_move_survives_a_kill() {
    let (lab, server) = fresh_server();
    let games: Vec<_> = (0..8).map(|_| server.pair("900 900", false)).collect();
    let (moved, moves) = mpsc::channel();
    let acknowledged: Vec<u64> = thread::scope(|scope| {
        let playing = games.iter().map(|(game, players)| {
            let moved = moved.clone();
            let is_acknowledged = move |ply: &u64| {
                let body = json!({"ply": ply, "move": format!("take 1 from {}", 1 + ply % 2)}).to_string();
                let reply = players[*ply as usize % 2].send(&format!("POST {game}/move"), &[], &body);
                reply.is_some_and(|reply| reply.json()["ply"] == ply + 1 && moved.send(()).is_ok())
            };
            scope.spawn(|| (0..).take_while(is_acknowledged).count() as u64)
        });
        let playing: Vec<_> = playing.collect();
        (0..100).for_each(|_| moves.recv_timeout(Duration::from_secs(120)).unwrap());
        drop(server);
        playing.into_iter().map(|player| player.join().unwrap()).collect()
    });

    let server = serve(&lab);
    for ((game, players), acknowledged) in games.iter().zip(acknowledged) {
        let view = server.visitor().get(game).json();
        let ply = view["ply"].as_u64().unwrap();
        // A move may have been saved whose answer never left.
        assert!((acknowledged..=acknowledged + 1).contains(&ply), "{ply} of {acknowledged}");
        assert_eq!(view["piles"][1]["size"], (900 - ply / 2).to_string());
        server.again(&players[ply as usize % 2]).play(game, ply, "1 1").json();
    }
    assert_eq!(lab.rows("report games").len(), games.len());
}

#[test]
fn links_rules_and_requests_work_after_a_restart() {
    let (lab, server) = fresh_server();
    let owner = server.owner.clone();
    owner.post("/api/rules", json!({"name": "Half", "rule": {"take": "k <= n // 2"}})).json();
    let (waiting, invited) = owner.begin(json!({"take": "k == 2"}), "5", json!({"kind": "invited"}), true);
    let (game, [ann, bob]) = server.pair("3 4", true);
    ann.play(&game, 0, "1 1").json();
    let before = ann.post(&format!("{game}/undo"), json!({"ply": 1, "step": "ask"})).json();
    drop(server);

    let server = serve(&lab);
    assert_eq!(server.owner.key, owner.key);
    let cai = server.visitor();
    cai.post("/api/describe", json!({"game": {"variant": "own:Half"}})).json();
    cai.post(&format!("{waiting}/join"), json!({"invitation": invited["invitation"], "name": "Cai"})).json();
    server.owner.play(&waiting, 0, "1 1").is_refused(400, "not allowed");
    let after = server.again(&bob).post(&format!("{game}/undo"), json!({"ply": 1, "step": "accept"})).json();
    assert!(after["ply"] == 0 && after["version"].as_u64() > before["version"].as_u64());
}

#[test]
fn a_move_that_cannot_be_saved_is_not_made() {
    let (lab, server) = fresh_server();
    let (game, [ann, bob]) = server.pair("3 4", true);
    let mut socket = bob.watch(&game);
    socket.next();
    let record =
        fs::read_dir(lab.path("games")).unwrap().map(|entry| entry.unwrap().path()).find(|path| path.is_file());
    let record = record.unwrap();
    let (writable, mut read_only) =
        (record.metadata().unwrap().permissions(), record.metadata().unwrap().permissions());
    read_only.set_readonly(true);
    fs::set_permissions(&record, read_only).unwrap();
    let refused = ann.play(&game, 0, "1 1");
    refused.is_refused(500, "could not be saved");
    assert!(!refused.text().contains("games"));
    assert_eq!(socket.next()["kind"], "busy");
    fs::set_permissions(&record, writable).unwrap();
    assert_eq!(ann.play(&game, 0, "2 1").json()["moves"], json!(["take 1 from pile 2"]));
}

#[test]
fn only_an_old_game_that_nobody_joined_is_deleted() {
    let (lab, server) = fresh_server();
    let invite = || server.owner.begin(json!({"variant": "nim"}), "3", json!({"kind": "invited"}), true).0;
    let (forgotten, joined) = (invite(), server.pair("3", true).0);
    for entry in fs::read_dir(lab.path("games/.server")).unwrap() {
        let file = fs::File::options().append(true).open(entry.unwrap().path()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(31 * 86_400)).unwrap();
    }
    let recent = invite();
    drop(server);
    let server = serve(&lab);
    let seats = lab.path(&format!("games/.server/game-{}.json", forgotten.rsplit('/').next().unwrap()));
    (0..1200).take_while(|_| seats.exists()).for_each(|_| thread::sleep(Duration::from_millis(50)));
    assert_eq!([forgotten, joined, recent].map(|game| server.owner.get(&game).status), [404, 200, 200]);
    assert_eq!(lab.rows("report games").len(), 2);
}

#[test]
fn the_samples_of_version_1_open() {
    let lab = Lab::new();
    fs::create_dir_all(lab.path("games/.server")).unwrap();
    for (sample, name) in [
        ("owner-v1.json", ".server/owner.json"),
        ("seats-v1.json", ".server/game-0123456789abcdef.json"),
        ("game-v1.json", "sample.json"),
    ] {
        fs::copy(project_file("tests/samples").join(sample), lab.path("games").join(name)).unwrap();
    }
    let server = serve(&lab);
    assert_eq!(server.owner.key, "0".repeat(32));
    let ann = Browser { key: "a".repeat(32), ..server.visitor() };
    ann.post("/api/describe", json!({"game": {"variant": "own:Half"}})).json();
    let view = ann.get("/api/games/0123456789abcdef").json();
    assert_eq!((&view["seats"], &view["ply"], &view["hints"]), (&json!([0]), &json!(4), &json!(true)));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_with_players_connected() {
    let (_lab, mut server) = fresh_server();
    let (game, [ann, _]) = server.pair("3", true);
    let mut socket = ann.watch(&game);
    socket.next();
    rustix::process::kill_process(rustix::process::Pid::from_child(&server.process), rustix::process::Signal::INT)
        .unwrap();
    assert_eq!(server.process.wait().unwrap().code(), Some(130));
}
