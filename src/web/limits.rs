//! How much the server takes on. `docs/serve-hosting.md` states each of these.

use std::time::Duration;

pub(super) const CONNECTIONS: usize = 2_000;
pub(super) const HEAD_BYTES: usize = 64 * 1024;
pub(super) const BODY_BYTES: usize = 64 * 1024;
/// For a client to send a request's head, its body or its key, or to take a message.
pub(super) const PATIENCE: Duration = Duration::from_secs(15);

pub(super) const NAME_CHARACTERS: usize = 40;
pub(super) const VARIANT_CHARACTERS: usize = 200;
pub(super) const OWN_RULES: usize = 50;

pub(super) const PILES: usize = 100;
/// Each move writes and sends the whole game.
pub(super) const MOVES: usize = 1_000;
pub(super) const UNDOS: u64 = 200;
pub(super) const OFFERS: usize = 500;
pub(super) const SEARCH_DEPTH: u64 = 6;
/// Playouts or episodes.
pub(super) const EFFORT: u64 = 10_000;

/// Moves that are being judged and saved.
pub(super) const STEPS_AT_ONCE: usize = 64;
/// A game in memory takes one place, and another for each megabyte that its solution may hold.
pub(super) const PLACES: usize = 1_000;
/// Games of several places leave so many free, so that a few of them cannot shut out a class.
pub(super) const PLACES_FOR_SMALL_GAMES: usize = 500;
/// A game that nobody has had open for so long leaves memory.
pub(super) const IDLE: Duration = Duration::from_secs(5 * 60);
/// As many as `report` reads.
pub(super) const STORED_GAMES: usize = 100_000;
/// A game whose invitation nobody has taken for so long is deleted.
pub(super) const INVITATION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) const ROOMS: usize = 100;
/// One more signs the oldest out.
pub(super) const BROWSERS_A_STUDENT: usize = 4;

/// For one piece of heavy work to run, and for it to wait.
pub(super) const WORK: Duration = Duration::from_secs(20);
pub(super) const WAIT: Duration = Duration::from_secs(30);
/// While the process holds more, heavy work that lasts is stopped.
pub(super) const MEGABYTES: usize = 1_000;
pub(super) const HEAP: u64 = 10_000;
pub(super) const CELLS: u64 = 20_000;
pub(super) const AGENTS: usize = 6;
pub(super) const GAMES_A_PAIRING: u64 = 10_000;
