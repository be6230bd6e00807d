//! Tables that a program wrote as JSON or Parquet, as the lines of a sheet.

use serde_json::{Map, Value};

use super::lines::Line;
use crate::error::{Error, Result};
use crate::text::{quoted, shortened};

/// Whether a text is JSON with rows, and no stored file, which names its `format`.
pub(crate) fn is_json_export(text: &str) -> bool {
    let opens = |bracket: char, next: char| {
        text.trim_start().strip_prefix(bracket).is_some_and(|rest| rest.trim_start().starts_with(next))
    };
    opens('[', '{') && text.contains('"')
        || opens('{', '"') && text.contains("\"rows\"") && !text.contains("\"format\"")
}

pub(super) fn json(text: &str) -> Result<Vec<Line<'static>>> {
    let damaged =
        |error: serde_json::Error| Error::input(format!("its JSON is damaged: {}", shortened(&error.to_string(), 200)));
    match serde_json::from_str(text).map_err(damaged)? {
        Value::Object(mut fields) => lines(&fields.remove("rows").unwrap_or_default(), &fields),
        rows => lines(&rows, &Map::new()),
    }
}

/// polars allocates whatever a damaged file asks for, so its sizes are checked first; on other damage it panics.
#[cfg(feature = "tables")]
pub(super) fn parquet(bytes: &[u8]) -> Result<Vec<Line<'static>>> {
    let damaged = || Error::input("its Parquet data is damaged");
    crate::store::checked_metadata(std::io::Cursor::new(bytes), "").ok_or_else(damaged)?;
    std::panic::catch_unwind(|| decoded(bytes)).map_err(|_| damaged())?
}

#[cfg(feature = "tables")]
fn decoded(bytes: &[u8]) -> Result<Vec<Line<'static>>> {
    use polars::prelude::{ParquetReader, SerReader};

    use crate::tables::{Heading, Table};

    let damaged = |error| Error::input(format!("its Parquet data cannot be decoded: {error}"));
    let mut reader = ParquetReader::new(std::io::Cursor::new(bytes));
    let metadata = reader.get_metadata().map_err(damaged)?.clone();
    let mut pairs = metadata.key_value_metadata().iter().flatten();
    let fields = pairs
        .find(|pair| pair.key == Heading::PARQUET_KEY)
        .and_then(|pair| serde_json::from_str(pair.value.as_ref()?).ok());
    let unpacked = metadata.row_groups.iter().map(|group| group.total_byte_size() as u64).fold(0, u64::saturating_add);
    super::list::check_size(metadata.num_rows, unpacked)?;
    let table = Table::of_frame(&reader.finish().map_err(damaged)?)?;
    lines(&serde_json::to_value(table).unwrap_or_default(), &fields.unwrap_or_default())
}

/// The fields and the header count as line 1, so that rows are numbered as nimlab's JSON has them.
fn lines(rows: &Value, fields: &Map<String, Value>) -> Result<Vec<Line<'static>>> {
    let rows: Option<Vec<&Map<String, Value>>> =
        rows.as_array().and_then(|rows| rows.iter().map(Value::as_object).collect());
    let rows = rows.ok_or_else(|| Error::input("its JSON is no list of rows"))?;
    let field = |key: &'static str| Some((key, fields.get(key).filter(|value| !value.is_null())?));
    let stated = ["variant", "convention", "players", "start"].into_iter().filter_map(field).map(|(key, value)| {
        let values = value.as_array().map_or_else(|| vec![cell(value)], |names| names.iter().map(cell).collect());
        Line::of_cells(1, [format!("{key}:")].into_iter().chain(values))
    });
    let headings: Vec<&String> = rows.first().into_iter().flat_map(|row| row.keys()).collect();
    let body = rows.iter().zip(1..).map(|(row, number)| {
        if let Some(key) = row.keys().find(|key| !rows[0].contains_key(*key)) {
            return Err(Error::input(format!("row {number} has the field {}, which the first lacks", quoted(key))));
        }
        Ok(Line::of_cells(number + 1, headings.iter().map(|&heading| row.get(heading).map(cell).unwrap_or_default())))
    });
    // Exports of the first release say only here that a game was forfeited.
    let is_forfeit = fields.get("ending").is_some_and(|ending| ending == "forfeit");
    let winner =
        field("winner").map(|(_, name)| format!("{} wins{}", cell(name), if is_forfeit { " by forfeit" } else { "" }));
    let closing = winner.map(|winner| Line::of_cells(1, ["result:", &winner]));
    stated.chain([Line::of_cells(1, &headings)]).map(Ok).chain(body).chain(closing.map(Ok)).collect()
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
