//! Rooms: who may do and see what, and what lasts.

use std::{fs, thread};

use serde_json::{Value, json};

use crate::client::{Browser, Reply, Served};
use crate::lab::{Lab, project_file};
use crate::{fresh_server, serve};

fn new_room(starts: &[&str]) -> Value {
    json!({"title": "Nim", "game": {"variant": "nim"}, "starts": starts, "hints": false})
}

fn step(browser: &Browser, room: &str, step: Value) -> Reply {
    browser.post(&format!("{room}/step"), step)
}

/// The room's path, and students 1, 2 and 3: Ann and Bob of the Owls, and Cai of the Larks.
fn class(server: &Served) -> (String, [Browser; 3]) {
    let room =
        format!("/api/rooms/{}", server.owner.post("/api/rooms", new_room(&["1 2"])).json()["id"].as_str().unwrap());
    let browsers = [("Ann", "Owls"), ("Bob", "Owls"), ("Cai", "Larks")].map(|(name, group)| {
        let browser = server.visitor();
        let student = step(&browser, &room, json!({"step": "join", "name": name})).json()["mine"][0].take();
        step(&browser, &room, json!({"step": "group", "student": student, "group": group})).json();
        browser
    });
    (room, browsers)
}

fn next_game(browser: &Browser, room: &str) -> String {
    format!(
        "/api/games/{}",
        browser.post(&format!("{room}/play"), json!({"pair": [2, 1]})).json()["id"].as_str().unwrap()
    )
}

#[test]
fn a_student_acts_only_for_themselves_and_sees_only_their_groups_finished_games() {
    let (_lab, server) = fresh_server();
    let (room, [ann, bob, cai]) = class(&server);
    for forbidden in [
        json!({"step": "rename", "student": 1, "name": "Eve"}),
        json!({"step": "group", "student": 1, "group": "Larks"}),
        json!({"step": "remove", "student": 3}),
        json!({"step": "lock", "locked": true}),
    ] {
        step(&cai, &room, forbidden).is_refused(403, "owner");
    }
    cai.post("/api/rooms", new_room(&["1"])).is_refused(403, "owner");
    cai.post(&format!("{room}/delete"), json!({})).is_refused(403, "owner");
    cai.post(&format!("{room}/play"), json!({"pair": [1, 2]})).is_refused(403, "not yours");
    cai.post(&format!("{room}/play"), json!({"pair": [1, 3]})).is_refused(400, "one group");

    let (game, results, owls) = (next_game(&bob, &room), format!("{room}/results"), json!({"group": "Owls"}));
    bob.play(&game, 0, "2 2").is_refused(403, "turn of Ann");
    ann.post(&format!("{game}/hint"), json!({"ply": 0})).is_refused(403, "hints are off");
    ann.play(&game, 0, "2 2").json();
    bob.post(&results, owls.clone()).is_refused(404, "no game is finished");
    bob.play(&game, 1, "1 1").json();
    assert!(bob.post(&results, owls.clone()).text().contains("Results: 1 game"));
    cai.post(&results, owls).is_refused(403, "owner");
    bob.post(&format!("{room}/file"), json!({"name": "results.csv"})).is_refused(403, "owner");
    bob.post(&format!("{room}/file"), json!({"group": "Owls", "name": "../owner.json"}))
        .is_refused(404, "no such file");

    let stranger = server.visitor();
    assert!(!stranger.get(&room).text().contains("Ann") && stranger.get("/api/rooms").json() == json!([]));
    assert!(!cai.get(&room).text().contains(game.rsplit('/').next().unwrap()));
    let shown = server.owner.get(&room).text();
    assert!(shown.contains("Ann") && !shown.contains(&ann.key));
}

#[test]
fn a_name_passes_to_another_browser_only_by_its_number() {
    let (_lab, server) = fresh_server();
    let (room, [ann, ..]) = class(&server);
    let (game, phone, other) = (next_game(&ann, &room), server.visitor(), server.visitor());
    step(&phone, &room, json!({"step": "join", "name": " ann"})).is_refused(409, "here already");
    let claim =
        |browser| step(browser, &room, json!({"step": "claim", "name": "ann"})).json()["claims"][0]["number"].take();
    let admit = |browser, number| {
        step(browser, &room, json!({"step": "admit", "student": 1, "number": number, "agreed": true}))
    };
    admit(&other, claim(&other)).is_refused(403, "only that student");
    admit(&ann, json!(0)).is_refused(409, "no longer open");
    admit(&ann, claim(&phone)).json();
    assert_eq!((other.get(&room).json()["mine"].take(), next_game(&phone, &room)), (json!([]), game.clone()));
    assert_eq!([&phone, &ann].map(|browser| browser.get(&game).json()["seats"].take()), [json!([0]), json!([])]);
}

#[test]
fn presses_at_once_begin_one_game_which_outlasts_the_server_but_not_its_record() {
    let (lab, server) = fresh_server();
    let (room, [ann, bob, _]) = class(&server);
    let games = thread::scope(|scope| {
        [&ann, &bob, &ann, &bob]
            .map(|browser| scope.spawn(|| next_game(browser, &room)))
            .map(|press| press.join().unwrap())
    });
    assert!(games.iter().all(|game| *game == games[0]));
    ann.play(&games[0], 0, "2 2").json();
    bob.play(&games[0], 1, "1 1").json();
    drop(server);

    let server = serve(&lab);
    let (bob, folder) = (server.again(&bob), format!("games/{}", room.rsplit('/').next().unwrap()));
    let stages =
        |browser: &Browser| [0, 1].map(|at| browser.get(&room).json()["groups"][1]["fixtures"][at]["stage"].take());
    assert_eq!(stages(&bob), ["over", "owed"]);
    step(&bob, &room, json!({"step": "rename", "student": 2, "name": "Rob"})).json();
    assert_eq!(lab.column(&format!("report {folder}"), "winner"), ["Rob"]);
    drop(server);

    fs::remove_dir_all(lab.path(&folder)).unwrap();
    let server = serve(&lab);
    let bob = server.again(&bob);
    assert_eq!(stages(&bob), ["owed", "owed"]);
    assert_ne!(next_game(&bob, &room), games[0]);
    assert_eq!(stages(&bob), ["playing", "owed"]);
    server.owner.post(&format!("{room}/delete"), json!({})).json();
    bob.get(&room).is_refused(404, "no such room");
    assert_eq!(lab.column(&format!("report {folder}"), "ending"), ["unfinished"]);
}

#[test]
fn a_room_that_could_not_be_played_is_not_opened() {
    let (_lab, server) = fresh_server();
    for (starts, status, saying) in [
        (&[][..], 400, "needs a start"),
        (&["3 4", "0"], 400, "no move can be made from 0"),
        (&["1"; 29], 413, "28 starts"),
    ] {
        server.owner.post("/api/rooms", new_room(starts)).is_refused(status, saying);
    }
}

#[test]
fn the_sample_of_a_room_opens() {
    let lab = Lab::new();
    fs::create_dir_all(lab.path("games/.server")).unwrap();
    fs::copy(project_file("tests/samples/room-v1.json"), lab.path("games/.server/room-abcdefgh.json")).unwrap();
    let server = serve(&lab);
    let ann = Browser { key: "a".repeat(32), ..server.visitor() };
    let view = ann.get("/api/rooms/abcdefgh").json();
    assert_eq!(
        [&view["mine"], &view["groups"][0]["members"], &view["starts"]],
        [&json!([1]), &json!([1, 2]), &json!(["3 4 5"])]
    );
    assert_eq!(view["claims"][0]["name"], "Ann");
    assert_eq!(ann.get(&next_game(&ann, "/api/rooms/abcdefgh")).json()["hints"], true);
}
