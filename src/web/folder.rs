//! The server's folder: ordinary records and, hidden beside them, what is secret.

use std::fs::{self, DirBuilder};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use nimlab::store::{self, Draft, Format, Lock, shown};
use nimlab::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::wording::with;

/// `report` passes over hidden folders.
const PRIVATE: &str = ".server";
const LARGEST_FILE: u64 = 64 << 20;

pub(super) struct Folder {
    path: PathBuf,
    _lock: Lock,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let (private, mut builder) = (path.join(PRIVATE), DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let created = fs::create_dir_all(path).and_then(|()| builder.recursive(true).create(&private));
        created.map_err(|error| Error::input(format!("cannot keep games in {}: {error}", shown(path))))?;
        let lock =
            Lock::take(&private.join("server")).map_err(|error| error.advise("each server needs its own --games"))?;
        Ok(Self { path: path.into(), _lock: lock })
    }

    /// Where a room's records lie, or those of no room.
    pub(super) fn records(&self, room: Option<&str>) -> PathBuf {
        self.path.join(room.unwrap_or_default())
    }

    fn private(&self, name: &str) -> PathBuf {
        self.path.join(PRIVATE).join(format!("{name}.json"))
    }

    /// Replaces a private file. Its errors are failures, whose text visitors are not shown.
    pub(super) fn write(&self, name: &str, format: Format, contents: &impl Serialize) -> Result<()> {
        let (path, document) = (self.private(name), with(format.heading(), json!(contents)));
        let write = || {
            let mut draft = Draft::new(&path)?;
            writeln!(draft, "{document:#}")?;
            draft.commit()?;
            settle(&path)
        };
        write().map_err(as_failure)
    }

    /// None where there is no such file.
    pub(super) fn read<T: DeserializeOwned>(&self, name: &str, format: Format) -> Result<Option<T>> {
        let path = self.private(name);
        let damaged = |_| Error::input("it is damaged; restore it, or delete it");
        let read = || {
            let document: Value = serde_json::from_slice(&store::read(&path, LARGEST_FILE)?).map_err(damaged)?;
            format.version_of(&document)?;
            serde_json::from_value(document).map_err(damaged)
        };
        path.exists().then(read).transpose().map_err(|error| as_failure(error.at(shown(&path))))
    }

    /// How long ago a private file was written. None where there is no such file.
    pub(super) fn age(&self, name: &str) -> Option<Duration> {
        Some(fs::metadata(self.private(name)).ok()?.modified().ok()?.elapsed().unwrap_or_default())
    }

    pub(super) fn remove(&self, name: &str) -> Result<()> {
        Ok(fs::remove_file(self.private(name))?)
    }

    /// The names of the private files that begin with `prefix`.
    pub(super) fn names(&self, prefix: &str) -> Result<Vec<String>> {
        let name = |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.to_owned());
        let names = fs::read_dir(self.path.join(PRIVATE))?.flatten().filter_map(name);
        Ok(names.filter(|name| name.starts_with(prefix)).collect())
    }
}

/// Makes the renaming that put this file in place last through a power cut, as its contents already do.
pub(super) fn settle(file: &Path) -> Result<()> {
    match file.parent() {
        Some(folder) if cfg!(unix) => Ok(fs::File::open(folder)?.sync_all()?),
        _ => Ok(()),
    }
}

/// To the library a bad file is bad input. Here it is no fault of the visitor, who must not learn its path.
pub(super) fn as_failure(error: Error) -> Error {
    if error.kind() == nimlab::ErrorKind::Interrupted { error } else { Error::failure(error.to_string()) }
}
