//! `nimlab serve`, run on a free port of this machine and used as its page uses it.

mod client;
mod explore;
mod guards;
#[allow(dead_code)]
#[path = "../cli/lab.rs"]
mod lab;
mod play;
mod restart;
mod rooms;

use client::Served;
use lab::Lab;

/// A server whose games are in the lab's folder `games`.
fn serve(lab: &Lab) -> Served {
    Served::start(lab.command("serve --port 0 --games games"))
}

/// A new lab, which must be kept, and its server.
fn fresh_server() -> (Lab, Served) {
    let lab = Lab::new();
    let server = serve(&lab);
    (lab, server)
}
