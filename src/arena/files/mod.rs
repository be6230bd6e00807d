//! The `nimlab-tournament` format: a row a game, with the run's settings and a checksum.

mod digest;
mod merge;
#[cfg(feature = "tables")]
mod parquet;
mod reader;
mod seal;
mod stored_game;

pub use merge::Shards;
pub use reader::is_tournament_file;
pub use seal::GamesEncoder;

use crate::error::{Error, Result};
use crate::store::Format;

/// Version 1 has no checksum.
const FORMAT: Format = Format { name: "nimlab-tournament", version: 2 };

fn damaged(why: impl std::fmt::Display) -> Error {
    Error::input(format!("it is damaged, or not a tournament's file of games: {why}"))
}

fn changed() -> Error {
    damaged("its checksum is wrong, so it has changed since it was written")
}

type VisitStored<'a> = &'a mut dyn FnMut(&stored_game::StoredGame<&str>) -> Result<()>;

#[cfg(not(feature = "tables"))]
mod parquet {
    use std::path::Path;

    use super::{Error, Result, VisitStored};

    pub(super) fn fields(_: &Path) -> Option<String> {
        None
    }

    pub(super) fn heading(_: &Path) -> Result<(String, Option<bool>)> {
        Err(Error::input("this build of nimlab reads a tournament from JSON, and not from Parquet"))
    }

    pub(super) fn visit_games(path: &Path, _: bool, _: bool, _: VisitStored<'_>) -> Result<()> {
        heading(path).map(drop)
    }
}

#[cfg(all(test, feature = "tables"))]
mod tests {
    use super::*;
    use crate::Job;

    /// What `report` makes of each copy of a sample in which `mask` has changed one byte.
    fn reports_after_damage(sample: &[u8], masks: &[u8]) -> Vec<(usize, bool)> {
        let folder = tempfile::tempdir().unwrap();
        let report = |bytes: &[u8]| {
            let path = folder.path().join("games");
            std::fs::write(&path, bytes).unwrap();
            Shards::open(&[path]).and_then(|file| file.results(&Job::new())).map(|results| serde_json::json!(results))
        };
        let wanted = report(sample).unwrap();
        let damage = |(at, mask): (usize, &u8)| {
            let mut bytes = sample.to_vec();
            bytes[at] ^= mask;
            Some((at, report(&bytes).ok()? == wanted))
        };
        (0..sample.len()).zip(masks.iter().cycle()).filter_map(damage).collect()
    }

    #[test]
    fn no_changed_byte_of_a_sealed_file_passes() {
        for sample in [
            &include_bytes!("../../../tests/samples/tournament-v2.parquet")[..],
            include_bytes!("../../../tests/samples/tournament-v2.json"),
        ] {
            assert_eq!(reports_after_damage(sample, &[1, 0x80, 0x55]), []);
        }
    }

    /// Without a checksum, a changed setting such as the seed cannot be seen.
    #[test]
    fn a_changed_byte_of_version_1_is_refused_or_harmless_outside_the_settings() {
        let sample = include_bytes!("../../../tests/samples/tournament-v1.parquet");
        let find = |text: &[u8]| sample.windows(text.len()).position(|window| window == text).unwrap();
        let settings = find(b"\"settings\"")..find(b"\"shard\"");
        let believed = reports_after_damage(sample, &[1, 0x80, 0x7f, 2, 0x10]);
        assert_eq!(believed.into_iter().find(|(at, is_same)| !is_same && !settings.contains(at)), None);
    }
}
