//! Writes a table a batch of rows at a time, so that memory does not grow with its length.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Map, Value};

#[cfg(feature = "tables")]
use super::frame::{ParquetFile, csv_head, csv_rows};
use super::latex::{self, Grid};
use super::{Table, markdown};
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::store::{Draft, shown};

/// LaTeX is laid out for so many rows together.
const ROWS_LAID_OUT_TOGETHER: usize = 5_200;

/// A format for data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataFormat {
    /// Comma-separated values.
    #[cfg(feature = "tables")]
    Csv,
    /// An array of rows or, where the [`Heading`] has fields, an object with those and `rows`.
    Json,
    /// A Markdown table under its caption.
    Markdown,
    /// A LaTeX document that can also be `\input`.
    Latex,
    /// One LaTeX `tabular`, and nothing around it.
    Tabular,
    /// Parquet, with the [`Heading`]'s fields as JSON in its metadata, under the key `nimlab`.
    #[cfg(feature = "tables")]
    Parquet,
    /// Aligned columns.
    Text,
}

impl DataFormat {
    /// The format that a file's extension names.
    pub fn of_path(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            #[cfg(feature = "tables")]
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            "md" => Ok(Self::Markdown),
            "tex" => Ok(Self::Latex),
            #[cfg(feature = "tables")]
            "parquet" => Ok(Self::Parquet),
            _ => Err(Error::input(format!(
                "cannot tell the format of {}; end its name in .csv, .parquet, .json, .md or .tex",
                shown(path)
            ))),
        }
    }
}

/// The program that will read a CSV file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CsvReader {
    /// Most programs: `true` and `false`.
    #[default]
    Any,
    /// R, which takes only `TRUE` and `FALSE` as logical values.
    R,
    /// Excel: `TRUE` and `FALSE`, and the byte-order mark without which it garbles accents.
    Excel,
}

/// What a table says about itself.
#[derive(Debug, Clone)]
pub struct Heading {
    caption: String,
    fields: Map<String, Value>,
}

impl Heading {
    /// The key under which Parquet metadata holds the fields, as JSON.
    #[cfg(feature = "tables")]
    pub(crate) const PARQUET_KEY: &str = "nimlab";

    /// The caption stands above the table in Markdown and LaTeX.
    pub fn new(caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), fields: Map::new() }
    }

    /// For a table about one game; `what` is its subject, such as "Grundy values".
    pub fn of_game(what: &str, game: &Game) -> Self {
        Self::new(format!("{what}: {game}")).with("variant", game.name()).with("convention", game.convention().name())
    }

    /// Adds a field, which JSON has beside `rows` and Parquet in its metadata.
    #[must_use]
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(field.into(), value.into());
        self
    }

    /// The caption, with what is the same in every row unless it says that already.
    fn caption_with(&self, constants: Vec<(String, String)>) -> String {
        let is_said = |name: &str| matches!(name, "variant" | "convention") && self.fields.contains_key(name);
        let unsaid = constants.into_iter().filter(|(name, _)| !is_said(name));
        match unsaid.map(|(name, cell)| format!("{name}: {cell}")).collect::<Vec<_>>().join("; ") {
            same if same.is_empty() => self.caption.clone(),
            same => format!("{}\nIn every row, {same}.", self.caption),
        }
    }
}

/// Writes a table of any length. Give it at least one batch, even an empty one: the first names the columns.
pub struct Encoder {
    format: DataFormat,
    heading: Heading,
    #[cfg(feature = "tables")]
    csv_reader: CsvReader,
    chosen_columns: Vec<String>,
    begun: bool,
    has_rows: bool,
    awaiting_layout: Grid,
    #[cfg(feature = "tables")]
    parquet: Option<ParquetFile>,
}

impl Encoder {
    /// An encoder that has written nothing yet.
    pub fn new(format: DataFormat, heading: Heading) -> Self {
        Self {
            format,
            heading,
            #[cfg(feature = "tables")]
            csv_reader: CsvReader::Any,
            chosen_columns: Vec::new(),
            begun: false,
            has_rows: false,
            awaiting_layout: Grid::default(),
            #[cfg(feature = "tables")]
            parquet: None,
        }
    }

    /// Spells CSV as this program takes it.
    #[cfg(feature = "tables")]
    #[must_use]
    pub fn csv_for(self, csv_reader: CsvReader) -> Self {
        Self { csv_reader, ..self }
    }

    /// Writes only these columns, in this order; all of them where none is named.
    #[must_use]
    pub fn columns(self, chosen_columns: Vec<String>) -> Self {
        Self { chosen_columns, ..self }
    }

    /// Writes more rows.
    pub fn write(&mut self, batch: &Table, out: &mut dyn Write) -> Result<()> {
        let chosen = (!self.chosen_columns.is_empty()).then(|| batch.select(&self.chosen_columns)).transpose()?;
        let (batch, is_first) = (chosen.as_ref().unwrap_or(batch), !std::mem::replace(&mut self.begun, true));
        let only_first = |text: String| if is_first { text } else { String::new() };
        match self.format {
            #[cfg(feature = "tables")]
            DataFormat::Csv => {
                if is_first {
                    out.write_all(&csv_head(batch, self.csv_reader)?)?;
                }
                csv_rows(batch, self.csv_reader)?.iter().try_for_each(|part| out.write_all(part))?;
            }
            DataFormat::Json => self.write_json(batch, is_first, out)?,
            DataFormat::Markdown => {
                write!(out, "{}{}", only_first(markdown::head(&self.heading.caption, batch)), markdown::rows(batch))?;
            }
            DataFormat::Latex => {
                write!(out, "{}", only_first(latex::OPENING.into()))?;
                if self.awaiting_layout.height() >= ROWS_LAID_OUT_TOGETHER && batch.height() > 0 {
                    self.lay_out(out)?;
                }
                self.awaiting_layout.extend(batch);
            }
            // A definition may have to stand before the tabular, so that is written whole.
            DataFormat::Tabular => self.awaiting_layout.extend(batch),
            #[cfg(feature = "tables")]
            DataFormat::Parquet => {
                let file = match &mut self.parquet {
                    Some(open) => open,
                    closed => {
                        closed.insert(ParquetFile::new(batch, Value::from(self.heading.fields.clone()).to_string())?)
                    }
                };
                file.write(batch, out)?;
            }
            DataFormat::Text => write!(out, "{}{batch}", only_first(format!("{}\n\n", self.heading.caption)))?,
        }
        Ok(())
    }

    /// Ends the table, and flushes `out`.
    pub fn finish(mut self, out: &mut dyn Write) -> Result<()> {
        match self.format {
            DataFormat::Json if self.heading.fields.is_empty() => writeln!(out, "\n]")?,
            DataFormat::Json => writeln!(out, "\n]}}")?,
            DataFormat::Latex => {
                self.lay_out(out)?;
                write!(out, "{}", latex::CLOSING)?;
            }
            DataFormat::Tabular => {
                self.take_constants();
                write!(out, "{}", latex::with_definitions(self.awaiting_layout.bare()))?;
            }
            _ => {}
        }
        #[cfg(feature = "tables")]
        self.parquet.map_or(Ok(()), |file| file.finish(out))?;
        Ok(out.flush()?)
    }

    /// Columns that were asked for by name stay.
    fn take_constants(&mut self) -> Vec<(String, String)> {
        let only_game = self.format == DataFormat::Tabular;
        if self.chosen_columns.is_empty() { self.awaiting_layout.take_constants(only_game) } else { Vec::new() }
    }

    fn lay_out(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let constants = self.take_constants();
        let set = std::mem::take(&mut self.awaiting_layout).fitted(&self.heading.caption_with(constants));
        write!(out, "{}", latex::with_definitions(set))
    }

    fn write_json(&mut self, batch: &Table, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
        if is_first {
            if !self.heading.fields.is_empty() {
                write!(out, "{{")?;
                for (field, value) in &self.heading.fields {
                    write!(out, "{}:{value},", Value::from(field.as_str()))?;
                }
                write!(out, "\"rows\":")?;
            }
            write!(out, "[")?;
        }
        let mut line = Vec::new();
        for row in 0..batch.height() {
            line.clear();
            line.extend(if std::mem::replace(&mut self.has_rows, true) { &b",\n"[..] } else { b"\n" });
            serde_json::to_writer(&mut line, &batch.row(row))?;
            out.write_all(&line)?;
        }
        Ok(())
    }
}

impl Table {
    /// Saves it in the format that the file's extension names, replacing the file whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut encoder = Encoder::new(DataFormat::of_path(path.as_ref())?, Heading::new(""));
        let mut draft = Draft::new(path.as_ref())?;
        encoder.write(self, &mut draft)?;
        encoder.finish(&mut draft)?;
        draft.commit()
    }
}

#[cfg(all(test, feature = "tables"))]
mod tests {
    use polars::prelude::{DataType, ParquetReader, SerReader};

    use super::*;

    fn encoded<'a>(mut encoder: Encoder, batches: impl IntoIterator<Item = &'a Table>) -> Vec<u8> {
        let mut bytes = Vec::new();
        batches.into_iter().for_each(|batch| encoder.write(batch, &mut bytes).unwrap());
        encoder.finish(&mut bytes).unwrap();
        bytes
    }

    fn two_batches() -> [Table; 2] {
        [("=a,b", Some(1u64 << 62)), ("c|d", None)]
            .map(|(name, wins)| Table::new().with("name", [name]).with("wins", [wins]).with("won", [true]))
    }

    fn encoder(format: DataFormat) -> Encoder {
        Encoder::new(format, Heading::new("Wins"))
    }

    fn text(encoder: Encoder) -> String {
        String::from_utf8(encoded(encoder, &two_batches())).unwrap()
    }

    #[test]
    fn batches_join_into_one_table() {
        assert_eq!(text(encoder(DataFormat::Csv)), "name,wins,won\n\"'=a,b\",4611686018427387904,true\nc|d,,true\n");
        assert_eq!(
            text(encoder(DataFormat::Markdown).columns(vec!["name".into(), "wins".into()])),
            "Wins\n\n| name | wins |\n|---|--:|\n| =a,b | 4611686018427387904 |\n| c\\|d |  |\n"
        );
        let rows = serde_json::json!([{"name": "=a,b", "wins": 1u64 << 62, "won": true}, {"name": "c|d", "wins": null, "won": true}]);
        assert_eq!(text(encoder(DataFormat::Json)).parse::<Value>().unwrap(), rows);
        let headed = text(Encoder::new(DataFormat::Json, Heading::new("Wins").with("seed", 7)));
        assert_eq!(headed.parse::<Value>().unwrap(), serde_json::json!({"seed": 7, "rows": rows}));

        let parquet = encoded(encoder(DataFormat::Parquet), &two_batches());
        let frame = ParquetReader::new(io::Cursor::new(parquet)).finish().unwrap();
        assert_eq!(frame["wins"].dtype(), &DataType::Int64);
        assert_eq!(serde_json::to_value(Table::of_frame(&frame).unwrap()).unwrap(), rows);
    }

    #[test]
    fn a_constant_column_is_written_like_any_other() {
        for height in [0, 1, 20_000] {
            let varying = Table::new().with("n", (0..height).map(|n| (n % 3 == 1).then_some(n)));
            let constant = (varying.clone().with_constant("rule", "=a,\"long\" enough\n").with_constant("empty", ""))
                .with_repeated("seed", 7u64)
                .with_repeated("unknown", None::<f64>)
                .with_repeated("won", true);
            let plain = (varying.with("rule", vec!["=a,\"long\" enough\n"; height]).with("empty", vec![""; height]))
                .with("seed", vec![7u64; height])
                .with("unknown", vec![None::<f64>; height])
                .with("won", vec![true; height]);
            for format in [DataFormat::Csv, DataFormat::Parquet] {
                for columns in [&[][..], &["seed", "n", "rule"], &["rule", "won"]] {
                    let written = |table| {
                        let names = columns.iter().map(|&name| name.into()).collect();
                        encoded(encoder(format).csv_for(CsvReader::R).columns(names), [table])
                    };
                    assert!(written(&constant) == written(&plain), "{format:?} of {height} rows and {columns:?}");
                }
            }
        }
    }

    #[test]
    fn what_every_row_shares_goes_in_the_caption() {
        let set = text(encoder(DataFormat::Latex));
        assert!(set.contains("In every row, won: true.") && set.contains("name & wins \\\\"), "{set}");
    }

    #[test]
    fn csv_is_spelled_for_its_reader() {
        let only_flags = |reader| text(encoder(DataFormat::Csv).csv_for(reader).columns(vec!["won".into()]));
        assert_eq!(
            [CsvReader::R, CsvReader::Excel].map(only_flags),
            ["won\nTRUE\nTRUE\n", "\u{feff}won\nTRUE\nTRUE\n"]
        );
    }
}
