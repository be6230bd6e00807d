//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::shown;
use crate::error::{Error, Result};

/// Each unfinished draft's own path, and the file that it will replace.
static DRAFTS: Mutex<Vec<(PathBuf, PathBuf)>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<(PathBuf, PathBuf)>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a draft is about to replace this file.
pub(super) fn is_awaited(path: &Path) -> bool {
    fs::canonicalize(path).is_ok_and(|target| drafts().iter().any(|draft| draft.1 == target))
}

/// Deletes every unfinished draft and ends the process. It is for a signal handler: exiting runs no destructors.
pub fn discard_drafts_and_exit(status: i32) -> ! {
    // The lock is held to the end, so that no other thread begins a draft.
    let drafts = drafts();
    for (path, _) in drafts.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

/// The next contents of a file. Until they are committed the file itself is untouched.
pub struct Draft {
    writer: BufWriter<NamedTempFile>,
    /// The path as the user gave it, and where its symbolic links lead.
    path: PathBuf,
    target: PathBuf,
    _listing: Listing,
}

/// A draft's entry in [`DRAFTS`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        drafts().retain(|(path, _)| *path != self.0);
    }
}

impl Draft {
    /// Fails at once where `path` cannot be written, so call it before long work.
    pub fn new(path: &Path) -> Result<Self> {
        let refuse = |why: &str| Error::input(format!("cannot write {}: {why}", shown(path)));
        let target = target_of(path).map_err(|why| refuse(&why))?;
        let existing = fs::metadata(&target);
        match &existing {
            Ok(found) if !found.is_file() => return Err(refuse("it is a folder or a device, not a file")),
            Ok(found) if found.permissions().readonly() => return Err(refuse("it is read-only")),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(refuse(&error.to_string())),
            _ => {}
        }
        let (folder, mut drafts) = (target.parent().unwrap_or(&target), drafts());
        if drafts.iter().any(|draft| draft.1 == target) {
            return Err(refuse("it is named for two outputs; choose another name"));
        }
        // `File::create_new` gives the usual permissions; tempfile's own are private to the user.
        let file = tempfile::Builder::new()
            .prefix(".nimlab-")
            .make_in(folder, |path| File::create_new(path))
            .map_err(|error| refuse(&error.to_string()))?;
        if let Ok(found) = existing {
            file.as_file().set_permissions(found.permissions()).map_err(|error| refuse(&error.to_string()))?;
        }
        drafts.push((file.path().to_owned(), target.clone()));
        let listing = Listing(file.path().to_owned());
        Ok(Self { writer: BufWriter::new(file), path: path.to_owned(), target, _listing: listing })
    }

    /// Puts the draft in the file's place.
    pub fn commit(self) -> Result<()> {
        self.finish(|file, target| file.persist(target))
    }

    /// Like [`commit`](Self::commit), but refuses to replace a file.
    pub fn commit_new(self) -> Result<()> {
        self.finish(|file, target| file.persist_noclobber(target))
    }

    /// For contents that were cut short, which must not replace whole ones. Where the file exists they go
    /// beside it, `games.csv` to `games.partial.csv`. Gives the path that holds them.
    pub fn commit_partial(self) -> Result<PathBuf> {
        let (asked, mut saved) = (self.path.clone(), PathBuf::new());
        let ending = asked.extension().map_or(String::new(), |ending| format!(".{}", ending.to_string_lossy()));
        let beside = |number: u32| match number {
            0 => asked.clone(),
            1 => asked.with_extension(format!("partial{ending}")),
            _ => asked.with_extension(format!("partial-{number}{ending}")),
        };
        self.finish(|mut file, target| {
            let mut number = 0;
            loop {
                // The draft lies in the target's folder, and can be renamed only within its file system.
                let (named, is_linked) = (beside(number), asked.is_symlink());
                let place = if number == 0 {
                    target.to_owned()
                } else {
                    target.with_file_name(named.file_name().unwrap_or_default())
                };
                saved = if is_linked { place.clone() } else { named };
                match file.persist_noclobber(place) {
                    Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => file = taken.file,
                    outcome => return outcome,
                }
                number += 1;
            }
        })?;
        Ok(saved)
    }

    fn finish(
        self,
        persist: impl FnOnce(NamedTempFile, &Path) -> std::result::Result<File, tempfile::PersistError>,
    ) -> Result<()> {
        let failed = |error: io::Error| match error.kind() {
            io::ErrorKind::AlreadyExists => Error::input(format!("{} already exists", shown(&self.path))),
            _ => naming(&self.path, error).into(),
        };
        let file = self.writer.into_inner().map_err(|error| failed(error.into_error()))?;
        file.as_file().sync_data().map_err(failed)?;
        persist(file, &self.target).map(drop).map_err(|error| failed(error.error))
    }
}

/// The absolute path of the file that writing to `path` would fill, through symbolic links even if they dangle.
pub(super) fn target_of(path: &Path) -> std::result::Result<PathBuf, String> {
    const MOST_LINKS: usize = 40;
    if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err("it names a folder, not a file".into());
    }
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let linked = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    let folder = linked.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let found = fs::canonicalize(folder).ok().filter(|folder| folder.is_dir());
    let folder = found.ok_or_else(|| format!("there is no folder {}", shown(folder)))?;
    Ok(folder.join(linked.file_name().ok_or("it is a folder, not a file")?))
}

fn naming(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", shown(path)))
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| naming(&self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| naming(&self.path, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_changes_only_on_commit_and_no_draft_stays_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.csv");
        fs::write(&path, "old").unwrap();
        let draft = || drafted(&path, "new");
        drop(draft());
        assert!(draft().commit_new().unwrap_err().to_string().contains("already exists"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        draft().commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    fn drafted(path: &Path, contents: &str) -> Draft {
        let mut draft = Draft::new(path).unwrap();
        draft.write_all(contents.as_bytes()).unwrap();
        draft
    }

    #[test]
    fn partial_contents_replace_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["a.csv", "a.partial.csv", "a.partial-2.csv"];
        for name in names {
            assert_eq!(drafted(&folder.path().join("a.csv"), name).commit_partial().unwrap(), folder.path().join(name));
        }
        assert_eq!(names.map(|name| fs::read_to_string(folder.path().join(name)).unwrap()), names);
    }

    #[cfg(unix)]
    #[test]
    fn a_dangling_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let link = |name: &str, to: &str| {
            std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
            folder.path().join(name)
        };
        let latest = link("latest.csv", "run.csv");
        drafted(&latest, "new").commit().unwrap();
        assert!(latest.is_symlink());
        assert_eq!(fs::read_to_string(folder.path().join("run.csv")).unwrap(), "new");
        assert!(Draft::new(&link("lost.csv", "gone/run.csv")).is_err() && Draft::new(&link("ring", "ring")).is_err());
    }
}
