//! The files in which a class's games may be.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Limit, Result};
use crate::store::shown;
use crate::text::listed;

const MOST_FILES: usize = 100_000;
const ENDINGS: [&str; 7] = ["json", "txt", "csv", "tsv", "parquet", "xlsx", "ods"];

/// Some files, and those in some folders whose names end as a game's may.
#[derive(Debug, Clone, Default)]
pub struct GameFiles {
    paths: Vec<PathBuf>,
    notes: Vec<String>,
}

impl GameFiles {
    /// Searches each folder with its subfolders. Hidden files are left out.
    pub fn find(files_and_folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut found = Self::default();
        for path in files_and_folders {
            let (path, known) = (path.as_ref(), found.paths.len());
            if path.is_dir() {
                found.search(path)?
            } else {
                found.paths.push(path.into())
            }
            if found.paths.len() == known {
                let (folder, endings) = (shown(path), listed(ENDINGS.map(|ending| format!(".{ending}")), "or"));
                return Err(Error::input(format!("the folder {folder} holds no games: no name ends in {endings}")));
            }
        }
        Ok(found)
    }

    /// Drops the second mention of a file, with a note.
    #[must_use]
    pub fn each_once(mut self) -> Self {
        let mut seen = HashSet::new();
        let again =
            self.paths.extract_if(.., |path| !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
        self.notes.extend(again.map(|path| format!("{} is named twice and counted once", shown(&path))));
        self
    }

    /// The files: those of a folder in the order of their names.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Which files were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Links to folders are not followed, so the search ends.
    fn search(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> =
            entries.map_err(|error| Error::input(format!("cannot read {}: {error}", shown(folder))))?;
        // Excel keeps `~$name.xlsx` beside a workbook that is open.
        let is_hidden = |name: &[u8]| name.starts_with(b".") || name.starts_with(b"~$");
        paths.retain(|path| !is_hidden(path.file_name().unwrap_or_default().as_encoded_bytes()));
        paths.sort();
        for path in paths {
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if path.is_dir() && !path.is_symlink() {
                self.search(&path)?;
            } else if path.is_file() && ENDINGS.iter().any(|known| ending == *known) {
                self.paths.push(path);
            } else {
                self.notes.push(format!("skipped {}; name it if it is a game", shown(&path)));
            }
            if self.paths.len() > MOST_FILES {
                return Err(Error::past(Limit::Input, MOST_FILES, "a report reads at most {} files"));
            }
        }
        Ok(())
    }
}
