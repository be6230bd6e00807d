//! Tables as CSV. The `csv` crate would write an empty text as it does a missing one.

use std::io::{self, Write};

use super::{Cell, CsvReader, Table};

/// So many bytes are passed on at a time.
const PIECE: usize = 1 << 16;

pub(super) fn write(batch: &Table, is_first: bool, reader: CsvReader, out: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    if is_first {
        bytes.extend(if reader == CsvReader::Excel { "\u{feff}" } else { "" }.bytes());
        for (index, column) in batch.columns().iter().enumerate() {
            bytes.extend((index > 0).then_some(b','));
            add_text(column.name(), &mut bytes);
        }
        bytes.push(b'\n');
    }
    for row in 0..batch.height() {
        for column in batch.columns() {
            match column.get(row) {
                Cell::Missing => {}
                Cell::Text(text) if is_formula(text) => add_text(&format!("'{text}"), &mut bytes),
                Cell::Text(text) => add_text(text, &mut bytes),
                Cell::Flag(flag) if reader != CsvReader::Any => {
                    bytes.extend(if flag { "TRUE" } else { "FALSE" }.bytes())
                }
                Cell::Fraction(number) if !number.is_finite() => write!(bytes, "{number}")?,
                as_in_json => serde_json::to_writer(&mut bytes, &as_in_json)?,
            }
            bytes.push(b',');
        }
        bytes.pop();
        bytes.push(b'\n');
        if bytes.len() >= PIECE {
            out.write_all(&bytes)?;
            bytes.clear();
        }
    }
    out.write_all(&bytes)
}

/// Spreadsheets run such a cell as a formula, unless an apostrophe marks it as text.
fn is_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

fn add_text(text: &str, bytes: &mut Vec<u8>) {
    if text.is_empty() || text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r')) {
        bytes.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        bytes.extend_from_slice(text.as_bytes());
    }
}
