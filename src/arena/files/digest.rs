//! A checksum of what a JSON document says, whatever its spacing, escapes and order of fields.
//!
//! A value's digest is made from those of its parts: an array chains them, and an object adds up
//! those of its fields. So a document is digested as it streams past, in constant memory.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::rng::subseed;
use crate::tables::{Cell, Table};

/// The field that holds a document's own checksum, and so does not count toward it.
pub(super) const FIELD: &str = "checksum";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Digest(u64);

impl Digest {
    pub(super) const EMPTY_ARRAY: Self = Self(1);
    const EMPTY_OBJECT: Self = Self(2);
    const NULL: Self = Self(3);

    /// Keeps values of different types apart.
    fn of(kind: u64, bits: u64) -> Self {
        Self(subseed(kind, bits))
    }

    fn of_text(text: &str) -> Self {
        Self::of(4, u64::from(crc32fast::hash(text.as_bytes())) << 32 | text.len() as u64)
    }

    fn of_cell(cell: Cell<'_>) -> Self {
        match cell {
            Cell::Missing => Self::NULL,
            Cell::Flag(flag) => Self::of(5, flag.into()),
            Cell::Text(text) => Self::of_text(text),
            Cell::Count(number) => Self::of(6, number),
            Cell::Integer(number) => Self::of(if number < 0 { 7 } else { 6 }, number.unsigned_abs()),
            // Formatters write `20.0` as `20`.
            Cell::Fraction(number) if number as i64 as f64 == number => Self::of_cell(Cell::Integer(number as i64)),
            Cell::Fraction(number) => Self::of(8, number.to_bits()),
        }
    }

    /// This array with one more item.
    fn with_item(self, item: Self) -> Self {
        Self(subseed(self.0, item.0))
    }

    /// This array with an object for each row.
    pub(super) fn with_rows(self, table: &Table) -> Self {
        let mut rows = vec![Self::EMPTY_OBJECT; table.height()];
        for column in table.columns() {
            let name = Self::of_text(column.name());
            rows.iter_mut()
                .zip(column.cells())
                .for_each(|(row, cell)| *row = row.with_entry(name, Self::of_cell(cell)));
        }
        rows.into_iter().fold(self, Self::with_item)
    }

    /// This object with one more field.
    pub(super) fn with_field(self, name: &str, value: Self) -> Self {
        self.with_entry(Self::of_text(name), value)
    }

    fn with_entry(self, name: Self, value: Self) -> Self {
        Self(self.0.wrapping_add(name.with_item(value).0))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "content:{:016x}", self.0)
    }
}

impl<'de> Deserialize<'de> for Digest {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(Digester)
    }
}

struct Digester;

impl<'de> Visitor<'de> for Digester {
    type Value = Digest;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Digest, E> {
        Ok(Digest::NULL)
    }

    fn visit_str<E>(self, text: &str) -> Result<Digest, E> {
        Ok(Digest::of_text(text))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Digest, E> {
        Ok(Digest::of_cell(Cell::Flag(flag)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Digest, E> {
        Ok(Digest::of_cell(Cell::Count(number)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Digest, E> {
        Ok(Digest::of_cell(Cell::Integer(number)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Digest, E> {
        Ok(Digest::of_cell(Cell::Fraction(number)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Digest, A::Error> {
        let mut digest = Digest::EMPTY_ARRAY;
        while let Some(item) = items.next_element()? {
            digest = digest.with_item(item);
        }
        Ok(digest)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Digest, A::Error> {
        let (mut digest, own) = (Digest::EMPTY_OBJECT, Digest::of_text(FIELD));
        while let Some((name, value)) = fields.next_entry()? {
            digest = if name == own { digest } else { digest.with_entry(name, value) };
        }
        Ok(digest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(text: &str) -> Digest {
        serde_json::from_str(text).unwrap()
    }

    #[test]
    fn only_the_meaning_counts() {
        let original = digest(r#"{"a":[1,20.0,-3.0],"b":"è","c":{"d":null}}"#);
        assert_eq!(digest(r#"{ "c": {"d": null}, "b": "\u00e8", "a": [1, 20, -3], "checksum": 5 }"#), original);
        for other in [
            r#"{"a":[20,1,-3],"b":"è","c":{"d":null}}"#,
            r#"{"a":[1,20,3],"b":"è","c":{"d":null}}"#,
            r#"{"a":["1",20,-3],"b":"è","c":{"d":null}}"#,
            r#"{"b":[1,20,-3],"a":"è","c":{"d":null}}"#,
            r#"{"a":[1,20,-3],"b":"è","c":{"d":false}}"#,
            r#"{"a":[1,20,-3],"b":"è","c":{}}"#,
        ] {
            assert_ne!(digest(other), original, "{other}");
        }
    }
}
