//! A server, and browsers that talk to it. The load benchmark uses them too.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

/// It is killed when dropped, with no chance to save anything.
pub struct Served {
    pub process: Child,
    pub owner: Browser,
}

#[derive(Clone)]
pub struct Browser {
    pub port: u16,
    pub key: String,
}

pub struct Reply {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub bytes: Vec<u8>,
}

pub struct Live(pub WebSocket<TcpStream>);

impl Served {
    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let (port, key) = first_line.strip_prefix("http://127.0.0.1:").unwrap().split_once("/#/owner/").unwrap();
        Self { process, owner: Browser { port: port.parse().unwrap(), key: key.into() } }
    }

    pub fn visitor(&self) -> Browser {
        static VISITORS: AtomicU64 = AtomicU64::new(0);
        Browser { port: self.owner.port, key: format!("c0ffee{:026x}", VISITORS.fetch_add(1, Ordering::Relaxed)) }
    }

    /// The same browser, after a restart on another port.
    pub fn again(&self, browser: &Browser) -> Browser {
        Browser { port: self.owner.port, key: browser.key.clone() }
    }

    /// The path of a game of Nim that Ann has invited Bob to, and the two.
    pub fn pair(&self, piles: &str, hints: bool) -> (String, [Browser; 2]) {
        let (ann, bob) = (self.visitor(), self.visitor());
        let (game, view) = ann.begin(json!({"variant": "nim"}), piles, json!({"kind": "invited"}), hints);
        bob.post(&format!("{game}/join"), json!({"invitation": view["invitation"], "name": "Bob"})).json();
        (game, [ann, bob])
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn new_game(game: Value, piles: &str, opponent: Value, hints: bool) -> Value {
    json!({"game": game, "piles": piles, "players": [{"kind": "here", "name": "Ann"}, opponent], "hints": hints})
}

impl Browser {
    pub fn connect(&self) -> std::io::Result<TcpStream> {
        let stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    /// `headers` replace the usual ones. None where the server has gone.
    pub fn send_on(
        &self,
        mut stream: &TcpStream,
        request: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Option<Reply> {
        let (host, bearer) = (format!("127.0.0.1:{}", self.port), format!("Bearer {}", self.key));
        let usual = [("Host", host.as_str()), ("Authorization", &bearer)];
        let all: HashMap<&str, &str> = usual.into_iter().chain(headers.iter().copied()).collect();
        let lines: String = all.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let text = format!("{request} HTTP/1.1\r\n{lines}Content-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(text.as_bytes()).ok()?;
        Reply::read(stream)
    }

    pub fn send(&self, request: &str, headers: &[(&str, &str)], body: &str) -> Option<Reply> {
        self.send_on(&self.connect().ok()?, request, headers, body)
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[], "").unwrap()
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST {path}"), &[], &body.to_string()).unwrap()
    }

    /// The new game's path, and its view.
    pub fn begin(&self, game: Value, piles: &str, opponent: Value, hints: bool) -> (String, Value) {
        let view = self.post("/api/games", new_game(game, piles, opponent, hints)).json();
        (format!("/api/games/{}", view["id"].as_str().unwrap()), view)
    }

    pub fn play(&self, game: &str, ply: u64, words: &str) -> Reply {
        self.post(&format!("{game}/move"), json!({"ply": ply, "move": words}))
    }

    pub fn watch(&self, path: &str) -> Live {
        let address = format!("ws://127.0.0.1:{}{path}/live", self.port);
        let (mut socket, _) = tungstenite::client(address, self.connect().unwrap()).unwrap();
        socket.send(Message::text(&self.key)).unwrap();
        Live(socket)
    }
}

impl Reply {
    pub fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let fields = head.iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<String, String> = fields.map(|(name, value)| (name.into(), value.into())).collect();
        let mut bytes = vec![0; headers.get("content-length")?.parse().ok()?];
        reader.read_exact(&mut bytes).ok()?;
        Some(Self { status: head[0].split(' ').nth(1)?.parse().ok()?, headers, bytes })
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text());
        self.text().parse().unwrap()
    }

    #[track_caller]
    pub fn is_refused(&self, status: u16, saying: &str) {
        let refusal: Value = self.text().parse().unwrap();
        let says_so = refusal["error"].as_str().is_some_and(|error| error.contains(saying));
        assert!(self.status == status && says_so, "{}: {refusal}", self.status);
    }
}

impl Live {
    /// The next view or refusal.
    pub fn next(&mut self) -> Value {
        loop {
            if let Message::Text(text) = self.0.read().unwrap()
                && !text.starts_with(r#"{"beat""#)
            {
                return text.parse().unwrap();
            }
        }
    }

    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.next()["view"].take()).find(holds).unwrap()
    }
}
