//! How soon a move reaches the opponent while 250 games each move once a second, and the server's memory.

#[allow(dead_code)]
#[path = "../tests/serve/client.rs"]
mod client;

use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use client::{Browser, Live, Served};
use serde_json::json;

const GAMES: u32 = 250;
const MOVES: u32 = 30;
/// For each sort of heavy work, more than the server does at once.
const HEAVY_USERS: usize = 6;

/// One player, on a socket and a connection of their own. Gives the delay of each of the opponent's moves, counted from
/// when it was due, so that a server that falls behind gains nothing by slowing its clients.
fn play(game: &str, player: &Browser, mut socket: Live, seat: u32, first_move: Instant) -> Vec<Duration> {
    let (connection, mut delays) = (player.connect().unwrap(), Vec::new());
    for ply in 0..MOVES {
        let due = first_move + Duration::from_secs(ply.into());
        if ply % 2 == seat {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let body = json!({"ply": ply, "move": format!("take 1 from pile {}", 1 + ply % 3)}).to_string();
            assert_eq!(player.send_on(&connection, &format!("POST {game}/move"), &[], &body).unwrap().status, 200);
        } else {
            socket.until(|view| view["ply"] == ply + 1);
            delays.push(due.elapsed());
        }
    }
    delays
}

/// Asks for tournaments, or has the computer search for a move, until the games are over.
fn burden(server: &Served, by_agent: bool, is_over: &AtomicBool, done: &AtomicU64) {
    let (user, nim) = (server.visitor(), json!({"variant": "nim"}));
    while !is_over.load(Ordering::Relaxed) {
        if by_agent {
            let (game, _) = user.begin(nim.clone(), "30x20", json!({"kind": "agent", "agent": "mcts:10000"}), false);
            user.play(&game, 0, "1 1").json();
            user.watch(&game).until(|view| view["ply"] == 2 || view["trouble"].is_string());
        } else {
            let field = json!({"game": nim, "agents": ["mcts:1000", "minimax:3"], "games": 200});
            assert!([200, 413, 503].contains(&user.post("/api/explore/tournament", field).status));
        }
        done.fetch_add(1, Ordering::Relaxed);
    }
}

/// The most memory that the server has had, in megabytes. Only Linux tells.
fn peak_megabytes(server: &Served) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", server.process.id())).ok()?;
    let kibibytes: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

/// Whether it met both targets.
fn measure(label: &str, heavy_users: usize) -> bool {
    // The system's own temporary folder may be in memory, where saving costs nothing.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_nimlab"));
    command.args(["serve", "--port", "0", "--games"]).arg(folder.path());
    let server = &Served::start(command);
    let games: Vec<_> = (0..GAMES).map(|_| server.pair("20 30 40", true)).collect();
    let sockets: Vec<_> = games.iter().map(|(game, players)| players.each_ref().map(|who| who.watch(game))).collect();
    let (is_over, done, start) = (&AtomicBool::new(false), &AtomicU64::new(0), Instant::now() + Duration::from_secs(2));
    let mut delays = thread::scope(|scope| {
        for user in 0..2 * heavy_users {
            scope.spawn(move || burden(server, user % 2 == 0, is_over, done));
        }
        let mut players = Vec::new();
        for (index, ((game, pair), sockets)) in (0..).zip(games.iter().zip(sockets)) {
            let first_move = start + Duration::from_secs(1) * index / GAMES;
            for (seat, (player, socket)) in (0..).zip(pair.iter().zip(sockets)) {
                players.push(scope.spawn(move || play(game, player, socket, seat, first_move)));
            }
        }
        let delays: Vec<_> = players.into_iter().filter_map(|player| player.join().ok()).flatten().collect();
        is_over.store(true, Ordering::Relaxed);
        delays
    });
    assert_eq!(delays.len(), (GAMES * MOVES) as usize);
    delays.sort_unstable();
    let [median, high, worst] =
        [50, 99, 100].map(|share| delays[(delays.len() * share).div_ceil(100) - 1].as_secs_f64() * 1e3);
    let (peak, done) = (peak_megabytes(server), done.load(Ordering::Relaxed));
    let memory = peak.map_or("unknown".into(), |peak| format!("{peak:.0} MB"));
    println!("{label:18}{median:>7.1} ms{high:>7.1} ms{worst:>7.1} ms{memory:>10}{done:>13}");
    high < 100.0 && peak.is_none_or(|peak| peak < 200.0)
}

fn main() {
    // Each player has two connections.
    #[cfg(unix)]
    {
        use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
        let _ = setrlimit(Nofile, Rlimit { current: Some(2_048), ..getrlimit(Nofile) });
    }
    println!("{:18}{:>10}{:>10}{:>10}{:>10}{:>13}", "", "median", "99%", "worst", "memory", "heavy works");
    let only = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let runs = [("games alone", 0), ("with heavy work", HEAVY_USERS)].into_iter().filter(|run| run.0.contains(&only));
    let missed = runs.filter(|&(label, heavy_users)| !measure(label, heavy_users)).count();
    assert_eq!(missed, 0, "99% of moves must arrive within 100 ms, in under 200 MB");
}
