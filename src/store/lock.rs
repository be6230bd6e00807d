//! One run at a time on a checkpoint.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::draft::target_of;
use super::shown;
use crate::error::{Error, Result};

/// Keeps other runs away from a file until it is dropped, or its process ends in any way.
///
/// Each save replaces the file, so what the system locks is an empty one beside it.
#[derive(Debug)]
pub struct Lock {
    marker: PathBuf,
    _held: File,
}

impl Lock {
    /// Fails at once where another process holds it.
    pub fn take(path: &Path) -> Result<Self> {
        let refuse = |why: &dyn std::fmt::Display| Error::input(format!("cannot write {}: {why}", shown(path)));
        let target = target_of(path).map_err(|why| refuse(&why))?;
        let name = OsString::from_iter([".nimlab-".as_ref(), target.file_name().unwrap_or_default(), ".lock".as_ref()]);
        let marker = target.with_file_name(name);
        loop {
            let held = File::options().append(true).create(true).open(&marker).map_err(|error| refuse(&error))?;
            match held.try_lock() {
                Ok(()) if is_in_place(&held) => return Ok(Self { marker, _held: held }),
                // Its last holder deleted it between the opening and the locking.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    return Err(refuse(&"another run is using it; wait for that, or choose another name"));
                }
                Err(TryLockError::Error(error)) => return Err(refuse(&format!("it cannot be locked: {error}"))),
            }
        }
    }
}

#[cfg(unix)]
fn is_in_place(file: &File) -> bool {
    !file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) == 0)
}

#[cfg(not(unix))]
fn is_in_place(_: &File) -> bool {
    true
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.marker);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_run_waits_for_the_first_and_nothing_stays_behind() {
        let folder = tempfile::tempdir().unwrap();
        let first = Lock::take(&folder.path().join("run")).unwrap();
        assert!(Lock::take(&folder.path().join("./run")).unwrap_err().to_string().contains("another run"));
        drop((first, Lock::take(&folder.path().join("other")).unwrap()));
        drop(Lock::take(&folder.path().join("run")).unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
