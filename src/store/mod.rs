//! Files that are replaced whole or not at all.
//!
//! ```
//! use std::io::Write;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("notes.txt");
//! let mut draft = nimlab::store::Draft::new(&path)?; // a bad path fails here, before the work
//! writeln!(draft, "3 4 5 is won")?;
//! assert!(!path.exists());
//! draft.commit()?;
//! assert!(path.exists());
//! # Ok::<(), nimlab::Error>(())
//! ```

mod draft;
mod format;
mod lock;
#[cfg(feature = "tables")]
mod parquet_layout;
mod reading;

use std::path::Path;

pub use draft::{Draft, discard_drafts_and_exit};
pub use format::Format;
pub use lock::Lock;
#[cfg(feature = "tables")]
pub(crate) use parquet_layout::checked_metadata;
pub use reading::read;
pub(crate) use reading::{open, read_file_or_input};

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    crate::text::printable(&path.to_string_lossy())
}
