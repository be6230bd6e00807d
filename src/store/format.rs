//! Stored documents say which format they are in.

use serde_json::Value;

use crate::error::{Error, Result};
use crate::text::quoted;

/// A kind of stored JSON document, which carries these two fields.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    pub(crate) name: &'static str,
    /// The version that this release writes. It reads all from 1 to this one.
    pub(crate) version: u64,
}

impl Format {
    /// The format of this name, which is written in `version` and read in every one up to it.
    pub const fn new(name: &'static str, version: u64) -> Self {
        Self { name, version }
    }

    /// A document that has only `format` and `version`.
    pub fn heading(self) -> Value {
        serde_json::json!({"format": self.name, "version": self.version})
    }

    /// The line of JSON that a checkpoint of this kind begins with.
    pub(crate) fn checkpoint_header(self, line: &[u8]) -> Result<Value> {
        let header = serde_json::from_slice(line)
            .map_err(|_| Error::input("it is damaged, or no checkpoint at all; name another file"))?;
        self.version_of(&header).map(|_| header)
    }

    /// The version of `document`, if it is of this kind and not from a later release.
    pub fn version_of(self, document: &Value) -> Result<u64> {
        match (document["format"].as_str(), document["version"].as_u64()) {
            (Some(name), _) if name != self.name => {
                Err(Error::input(format!("its format is {}, not `{}`", quoted(name), self.name)))
            }
            (Some(_), Some(version)) if version > self.version => Err(Error::input(format!(
                "it is in version {version} of `{}`, and this nimlab reads up to version {}; upgrade nimlab",
                self.name, self.version
            ))),
            (Some(_), Some(version)) if version > 0 => Ok(version),
            _ => Err(Error::input(format!("it lacks the `format` and `version` of a `{}` file", self.name))),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn foreign_and_newer_documents_are_told_apart() {
        let format = Format { name: "nimlab-game", version: 2 };
        let refusal = |document| format.version_of(&document).unwrap_err().to_string();
        assert_eq!(format.version_of(&json!({"format": "nimlab-game", "version": 1})).unwrap(), 1);
        assert!(refusal(json!({"format": "nimlab-game", "version": 3})).contains("upgrade"));
        assert!(refusal(json!({"format": "other", "version": 1})).contains("`other`"));
        assert!(refusal(json!([])).contains("lacks"));
    }
}
