//! What a visitor cannot do.

use std::io::{Read, Write};
use std::process::Command;
use std::thread;

use serde_json::json;

use crate::client::{Reply, Served, new_game};
use crate::fresh_server;
use crate::lab::{Lab, PROGRAM};

#[test]
fn nobody_moves_for_another_or_twice() {
    let (_lab, server) = fresh_server();
    let (game, [ann, bob]) = server.pair("9 9", true);
    bob.play(&game, 0, "1 1").is_refused(403, "turn of Ann");
    for stranger in [server.visitor(), server.owner.clone(), crate::client::Browser { key: String::new(), ..ann }] {
        stranger.play(&game, 0, "1 1").is_refused(403, "no seat");
    }
    ann.play(&game, 0, "1 10").is_refused(400, "from 1 to 9");

    // At one screen the second click would be a legal move of the other player's.
    let (game, _) = ann.begin(json!({"variant": "nim"}), "9 9", json!({"kind": "here"}), false);
    let mut statuses = thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| ann.play(&game, 0, "1 1").status)).map(|click| click.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!((statuses, &ann.get(&game).json()["ply"]), ([200, 409, 409, 409], &json!(1)));
}

#[test]
fn an_invitation_seats_one_person() {
    let (lab, server) = fresh_server();
    let ann = server.visitor();
    let (game, view) = ann.begin(json!({"variant": "nim"}), "3 4", json!({"kind": "invited"}), false);
    let (join, as_guest) =
        (format!("{game}/join"), |name: &str| json!({"invitation": view["invitation"], "name": name}));
    ann.play(&game, 0, "1 1").is_refused(403, "has joined");
    assert_eq!(ann.post(&join, as_guest("Ann again")).json()["invitation"], view["invitation"]);
    assert!(server.visitor().get(&game).json()["invitation"].is_null());
    server.visitor().post(&join, json!({"invitation": ann.key, "name": "Eve"})).is_refused(403, "not this game's");
    for (name, status, why) in [(" ", 400, "type a name"), ("Ann", 400, "other player"), ("a\u{7}", 400, "control")] {
        server.visitor().post(&join, as_guest(name)).is_refused(status, why);
    }
    let joining = || server.visitor().post(&join, as_guest("<b>Bob</b>")).status;
    let mut statuses = thread::scope(|scope| [(); 3].map(|()| scope.spawn(joining)).map(|guest| guest.join().unwrap()));
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 403, 403]);

    ann.post(&format!("{game}/resign"), json!({"ply": 0})).json();
    lab.write("timeline.svg", ann.get(&format!("{game}/files/timeline.svg")).bytes);
    assert!(lab.svg_text("timeline.svg").contains("<b>Bob</b>"));
}

#[test]
fn no_key_reaches_a_record_a_log_or_a_view() {
    let lab = Lab::new();
    let mut command = lab.command("serve --port 0 --games games");
    command.stderr(std::fs::File::create(lab.path("log")).unwrap());
    let server = Served::start(command);
    let (game, [ann, bob]) = server.pair("3 4", true);
    let mut seen = ann.play(&game, 0, "1 1").text() + &bob.play(&game, 0, "1 1").text() + &lab.read("log");
    for viewer in [&ann, &bob, &server.owner, &server.visitor()] {
        seen += &(viewer.watch(&game).next().to_string() + &viewer.get("/api/catalogue").text());
    }
    let files = std::fs::read_dir(lab.path("games")).unwrap().map(|entry| entry.unwrap().path());
    seen.extend(files.filter_map(|path| std::fs::read_to_string(path).ok()));
    assert!(
        seen.contains("nimlab-game") && [ann, bob, server.owner.clone()].iter().all(|who| !seen.contains(&who.key))
    );
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&lab.path("games/.server").metadata().unwrap()) & 0o077, 0);
}

#[test]
fn hints_that_are_off_are_off_by_every_way() {
    let (_lab, server) = fresh_server();
    let (game, [ann, _]) = server.pair("3 4 5", false);
    ann.post(&format!("{game}/hint"), json!({"ply": 0})).is_refused(403, "hints are off");
    for name in ["game.json", "moves.csv", "timeline.svg", "timeline.png"] {
        ann.get(&format!("{game}/files/{name}")).is_refused(403, "once the game is over");
    }
    let nim = json!({"variant": "nim"});
    let (disguised, asked) = (server.visitor(), json!({"game": nim, "position": "5 0 3 4"}));
    disguised.post("/api/explore/solve", asked.clone()).is_refused(403, "hints off");
    let (practice, _) = disguised.begin(nim.clone(), "4 3 5", json!({"kind": "here"}), true);
    disguised.post(&format!("{practice}/hint"), json!({"ply": 0})).is_refused(403, "hints off");
    let players = json!([{"kind": "agent", "agent": "optimal"}, {"kind": "here"}]);
    let oracle = json!({"game": nim, "piles": "3 4 5", "players": players, "hints": false});
    disguised.post("/api/games", oracle).is_refused(403, "hints off");
    server.owner.post("/api/explore/solve", asked.clone()).json();
    ann.play(&game, 0, "1 1").json();
    disguised.post("/api/explore/solve", asked).json();

    let (game, _) = ann.begin(nim, "3 4", json!({"kind": "agent", "agent": "optimal"}), false);
    ann.play(&game, 0, "1 1").json();
    let view = ann.watch(&game).until(|view| view["ply"] == 2);
    assert!(view["last"]["reason"].is_null() && view["can"]["hint"] == false);
    // The review of a finished game is as good as a hint.
    ann.post(&format!("{game}/resign"), json!({"ply": 2})).json();
    ann.post(&format!("{game}/undo"), json!({"ply": 2, "step": "ask"})).is_refused(403, "result stands");
}

#[test]
fn nobody_starts_a_program_or_names_a_path_and_only_the_owner_types_rules() {
    let (lab, server) = fresh_server();
    let (ann, nim, here) = (server.visitor(), json!({"variant": "nim"}), json!({"kind": "here"}));
    lab.write("bot.py", "open('started', 'w')");
    for (who, agent) in [(&ann, "exec:touch started"), (&ann, " Python:bot.py"), (&server.owner, "r:bot.py")] {
        let opponent = json!({"kind": "agent", "agent": agent});
        who.post("/api/games", new_game(nim.clone(), "3", opponent, true)).is_refused(403, "starts none");
        let field = json!({"game": nim, "agents": ["random", agent], "games": 2});
        who.post("/api/explore/tournament", field).is_refused(403, "starts none");
    }
    assert!(!lab.path("started").exists());
    for rule in [json!({"take": "k < 3"}), json!({"variant": "own:x", "script": "function moves(n) end"})] {
        ann.post("/api/games", new_game(rule.clone(), "3", here.clone(), true)).is_refused(403, "owner");
        ann.post("/api/explore/table", json!({"game": rule})).is_refused(403, "owner");
        ann.post("/api/rules", json!({"name": "x", "rule": rule})).is_refused(403, "owner");
    }
    ann.post("/api/describe", json!({"game": {"variant": "bot.py"}})).is_refused(400, "bot.py");
    let (game, _) = ann.begin(nim, "1", here, true);
    ann.play(&game, 0, "1 1").json();
    for path in ["/assets/../bot.py", "/api/games/..%2Fowner", &format!("{game}/files/..%2F.server%2Fowner.json")] {
        assert_eq!(ann.get(path).status, 404, "{path}");
    }
    assert_eq!(ann.watch("/api/games/0123456789abcdef").next()["kind"], "missing");
}

#[test]
fn requests_for_other_hosts_or_from_other_pages_are_refused() {
    let (_lab, server) = fresh_server();
    let (ann, port) = (server.visitor(), server.owner.port);
    let asking = |headers: &[(&str, &str)]| ann.send("GET /api/catalogue", headers, "").unwrap();
    let local = format!("localhost:{port}");
    assert_eq!(asking(&[("Host", &local), ("Origin", &format!("http://{local}"))]).json()["isLocal"], true);
    for host in ["example.org", "localhost.example.org", "192.0.2.7"] {
        asking(&[("Host", host)]).is_refused(403, "--url");
    }
    for origin in ["null", "http://example.org", "http://127.0.0.1:1"] {
        asking(&[("Origin", origin)]).is_refused(403, "another site");
    }
    let (game, _) = server.pair("3", true);
    let upgrade = [("Origin", "http://example.org"), ("Connection", "upgrade"), ("Upgrade", "websocket")];
    ann.send(&format!("GET {game}/live"), &upgrade, "").unwrap().is_refused(403, "another site");
    for reply in [ann.get("/"), ann.get("/nothing")] {
        assert!(reply.headers["content-security-policy"].starts_with("default-src 'none'; script-src 'self';"));
        assert_eq!(reply.headers["referrer-policy"], "no-referrer");
    }
}

#[test]
fn what_is_too_large_is_refused_by_name() {
    let (_lab, server) = fresh_server();
    let (ann, nim) = (server.visitor(), json!({"variant": "nim"}));
    let against = |agent: &str| json!({"kind": "agent", "agent": agent});
    for (path, body, saying) in [
        ("games", new_game(nim.clone(), "1x101", against("random"), true), "100 piles"),
        ("games", new_game(nim.clone(), "10000001", against("random"), true), "10,000,000"),
        ("games", new_game(nim.clone(), "3", against("mcts:10001"), true), "10,000 playouts"),
        ("games", new_game(nim.clone(), "3", json!({"kind": "here", "name": "n".repeat(41)}), true), "40 characters"),
        ("explore/table", json!({"game": nim, "max": 10_001}), "10,000"),
        ("explore/table", json!({"game": {"variant": "wythoff"}, "max": 141}), "20,000 positions"),
        ("explore/tournament", json!({"game": nim, "agents": ["random", "random"], "games": 10_001}), "10,000 games"),
        ("games", json!("x".repeat(65_535)), "65,536 bytes"),
    ] {
        ann.post(&format!("/api/{path}"), body).is_refused(413, saying);
    }
    ann.send("POST /api/games", &[], "{").unwrap().is_refused(400, "cannot read");
    ann.post("/api/games", new_game(nim, "0 0", against("random"), true)).is_refused(400, "no move");
}

#[test]
fn large_games_leave_room_for_small_ones_and_idle_ones_make_way() {
    let (_lab, server) = fresh_server();
    let (ann, nim, here) = (server.visitor(), json!({"variant": "nim"}), json!({"kind": "here"}));
    let huge = || ann.begin(nim.clone(), "10000000", here.clone(), false).0;
    let closed: Vec<_> = (0..30).map(|_| huge()).collect();
    let watched = |game: &String| {
        let mut socket = ann.watch(game);
        socket.next()["view"].is_object().then_some(socket)
    };
    let open: Vec<_> = closed.iter().map_while(watched).collect();
    assert_eq!(open.len(), 12);
    ann.post("/api/games", new_game(nim.clone(), "10000000", here.clone(), false)).is_refused(503, "smaller piles");
    ann.begin(nim, "3 4 5", here, false);
}

#[cfg(unix)]
#[test]
fn connections_are_limited_and_slow_ones_are_dropped() {
    let lab = Lab::new();
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 100; exec "$0" serve --port 0 --games games"#, PROGRAM]).current_dir(lab.path(""));
    let server = Served::start(command);
    let ann = server.visitor();
    let mut idle: Vec<_> = (0..25).map(|_| ann.connect().unwrap()).collect();
    ann.get("/").is_refused(503, "at most 25 connections");
    idle[0].write_all(b"POST /api/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{").unwrap();
    idle[1].write_all(b"GET / HT").unwrap();
    Reply::read(&idle[0]).unwrap().is_refused(413, "within 15 s");
    idle[1..].iter_mut().for_each(|stream| _ = stream.read_to_end(&mut Vec::new()).unwrap());
    assert_eq!(ann.get("/").status, 200);
}

#[test]
fn a_taken_port_or_folder_is_named() {
    let (lab, server) = fresh_server();
    lab.refuses("serve --port 0 --games games", &["its own --games"]);
    lab.refuses(&format!("serve --port {} --games other", server.owner.port), &["another --port"]);
    lab.refuses("serve --port 0 --url nim.example.org", &["https://nim.example.org"]);
}
