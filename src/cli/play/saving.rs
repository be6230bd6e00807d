//! Where games are saved, and which was the latest.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use nimlab::record::SaveFile;
use nimlab::store::{self, Draft};
use nimlab::{Error, Result};

/// In the data directory: the path of the game that was played last.
const LAST_PLAYED: &str = "last-game.txt";

pub(crate) fn data_directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(dirs::data_dir)?.join("nimlab"))
}

/// The file that `path` names. The word `last` is the latest game, unless a file has that name.
pub(crate) fn game_at(path: &Path) -> Result<PathBuf> {
    if path != Path::new("last") || path.exists() {
        return Ok(path.to_owned());
    }
    let latest = data_directory().and_then(|data| {
        let noted = store::read(&data.join(LAST_PLAYED), 1 << 16).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        noted.map(PathBuf::from).filter(|path| path.is_file()).or_else(|| {
            let games = fs::read_dir(data.join("games")).ok()?.flatten().map(|entry| entry.path());
            let saved = games.filter(|path| path.extension().is_some_and(|end| end == "json"));
            saved.max_by_key(|path| fs::metadata(path).and_then(|found| found.modified()).ok())
        })
    });
    latest.ok_or_else(|| Error::input("there is no `last` game yet; `nimlab play` saves each one"))
}

/// The named file, which must not exist, or else a new one in the data directory.
pub(super) fn new_file(path: Option<&Path>) -> Result<SaveFile> {
    match path {
        Some(path) if path.is_file() => SaveFile::new(path)
            .map_err(|error| error.advise("choose another name, or go on with that game by --resume")),
        Some(path) => SaveFile::new(path),
        None => data_directory()
            .ok_or_else(|| Error::input("there is no data directory"))
            .and_then(|data| SaveFile::in_folder(data.join("games")))
            .map_err(|error| error.advise("name a file with --record")),
    }
}

/// Makes this the `last` game. A game goes on even where that cannot be noted.
pub(super) fn note_as_last(file: &SaveFile) {
    let note = || {
        let (data, path) = (data_directory()?, std::path::absolute(file.path()).ok()?);
        fs::create_dir_all(&data).ok()?;
        let mut draft = Draft::new(&data.join(LAST_PLAYED)).ok()?;
        draft.write_all(path.as_os_str().as_encoded_bytes()).ok()?;
        draft.commit().ok()
    };
    note();
}
