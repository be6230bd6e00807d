//! `--format` and `--out`: where a command's result goes.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use nimlab::store::{Draft, shown};
use nimlab::tables::{CsvReader, DataFormat, Encoder, Heading, Page, Table};
use nimlab::{Error, ErrorKind, Result};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Csv,
    Json,
    Markdown,
    Latex,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum CsvFor {
    R,
    Excel,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputOptions {
    /// How standard output looks; `table` is for people
    #[arg(long, value_enum, ignore_case = true, default_value = "table")]
    format: Format,

    /// Save the data as .csv, .parquet, .json, .md or .tex
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Give only these columns of the rows: those in --out if there is one, else those printed
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    columns: Vec<String>,

    /// Spell CSV for this program: TRUE and FALSE, and for Excel a byte-order mark
    #[arg(long, value_enum, ignore_case = true, value_name = "PROGRAM")]
    csv_for: Option<CsvFor>,

    /// In LaTeX, write each table as a bare tabular, with no caption or document around it
    #[arg(long)]
    bare: bool,
}

impl OutputOptions {
    /// Tries the path, so call it before the work.
    pub(super) fn open(&self) -> Result<Output> {
        let printed_columns = if self.out.is_none() { &self.columns[..] } else { &[] };
        let printed = match self.format {
            Format::Table => (!printed_columns.is_empty()).then_some(DataFormat::Text),
            Format::Csv => Some(DataFormat::Csv),
            Format::Json => Some(DataFormat::Json),
            Format::Markdown => Some(DataFormat::Markdown),
            Format::Latex => Some(DataFormat::Latex),
        };
        let file = self.out.as_deref().map(|path| self.data_file(path, &self.columns)).transpose()?;
        Ok(Output { printed: printed.map(|format| self.style(format, printed_columns)), file })
    }

    /// For a command's further files, such as `--moves-out`. They keep all their columns.
    pub(super) fn further_file(&self, path: Option<&Path>) -> Result<Option<DataFile>> {
        path.map(|path| self.data_file(path, &[])).transpose()
    }

    fn data_file(&self, path: &Path, columns: &[String]) -> Result<DataFile> {
        Ok(DataFile { style: self.style(DataFormat::of_path(path)?, columns), draft: Draft::new(path)? })
    }

    fn style(&self, format: DataFormat, columns: &[String]) -> Style {
        let csv_reader = match self.csv_for {
            None => CsvReader::Any,
            Some(CsvFor::R) => CsvReader::R,
            Some(CsvFor::Excel) => CsvReader::Excel,
        };
        let format = if self.bare && format == DataFormat::Latex { DataFormat::Tabular } else { format };
        Style { format, csv_reader, columns: columns.to_vec() }
    }
}

struct Style {
    format: DataFormat,
    csv_reader: CsvReader,
    columns: Vec<String>,
}

impl Style {
    fn encoder(self, heading: Heading) -> Encoder {
        Encoder::new(self.format, heading).csv_for(self.csv_reader).columns(self.columns)
    }

    /// Whoever names columns wants rows, whatever else the format would hold.
    fn is_whole(&self, formats: &[DataFormat]) -> bool {
        self.columns.is_empty() && formats.contains(&self.format)
    }
}

/// A path that has been tried, waiting for its data.
pub(super) struct DataFile {
    style: Style,
    draft: Draft,
}

impl DataFile {
    pub(super) fn format(&self) -> DataFormat {
        self.style.format
    }

    /// The draft, for a writer of the library's that has a format of its own, if the file is in one of
    /// `formats` and keeps all columns.
    pub(super) fn into_draft(self, formats: &[DataFormat]) -> std::result::Result<Draft, Box<Self>> {
        if self.style.is_whole(formats) { Ok(self.draft) } else { Err(self.into()) }
    }

    pub(super) fn rows(self, heading: Heading) -> Rows {
        Rows { printed: None, saved: Some((self.style.encoder(heading), self.draft)) }
    }
}

/// The data formats that were asked for. Text for people is the command's own: it writes that to
/// [`stdout`] where [`is_for_people`](Self::is_for_people), after it has saved its files.
pub(super) struct Output {
    printed: Option<Style>,
    file: Option<DataFile>,
}

impl Output {
    /// Ask before anything is written.
    pub(super) fn is_for_people(&self) -> bool {
        self.printed.is_none()
    }

    /// Whether anything would receive rows.
    pub(super) fn wants_data(&self) -> bool {
        self.printed.is_some() || self.file.is_some()
    }

    /// For a command whose `--out` holds other data than its standard output.
    pub(super) fn take_file(&mut self) -> Option<DataFile> {
        self.file.take()
    }

    /// Like [`take_file`](Self::take_file), for some formats only.
    pub(super) fn take_file_if(&mut self, wanted: impl FnOnce(DataFormat) -> bool) -> Option<DataFile> {
        self.file.take_if(|file| wanted(file.format()))
    }

    /// Serves LaTeX from what a person sees. Other formats stay to be written.
    pub(super) fn paper(&mut self, page: impl Fn() -> Page) -> Result<()> {
        self.serve(&[DataFormat::Latex, DataFormat::Tabular], |format| {
            Ok(if format == DataFormat::Latex { page().latex() } else { page().bare_latex() })
        })
    }

    /// Serves Markdown from a page, for a result of several tables. Other formats stay to be written.
    pub(super) fn markdown(&mut self, page: impl Fn() -> Page) -> Result<()> {
        self.serve(&[DataFormat::Markdown], |_| Ok(page().markdown()))
    }

    /// Serves JSON from a result that is more than rows. Other formats stay to be written.
    pub(super) fn json(&mut self, document: &impl Serialize) -> Result<()> {
        let text = |_| serde_json::to_string_pretty(document).map_err(|error| Error::failure(error.to_string()));
        self.serve(&[DataFormat::Json], |format| Ok(text(format)? + "\n"))
    }

    fn serve(&mut self, formats: &[DataFormat], text: impl Fn(DataFormat) -> Result<String>) -> Result<()> {
        if let Some(mut file) = self.file.take_if(|file| file.style.is_whole(formats)) {
            file.draft.write_all(text(file.style.format)?.as_bytes())?;
            file.draft.commit()?;
        }
        match self.printed.take_if(|style| style.is_whole(formats)).map(|style| print(text(style.format)?)) {
            // `| head` must not cost the user the file.
            Some(Err(error)) if error.kind() == ErrorKind::ClosedPipe && self.file.is_some() => Ok(()),
            outcome => outcome.unwrap_or(Ok(())),
        }
    }

    /// For a table too long to hold.
    pub(super) fn rows(self, heading: Heading) -> Rows {
        let printed = self.printed.map(|style| (style.encoder(heading.clone()), stdout()));
        Rows { printed, saved: self.file.and_then(|file| file.rows(heading).saved) }
    }

    pub(super) fn table(self, heading: Heading, table: &Table) -> Result<()> {
        let mut rows = self.rows(heading);
        rows.write(table)?;
        rows.finish()
    }

    /// For a result that is `document` in JSON, and `table` in every other format.
    pub(super) fn document(mut self, document: &impl Serialize, heading: Heading, table: &Table) -> Result<()> {
        self.json(document)?;
        self.table(heading, table)
    }

    /// For a result that is also `page` for people and in LaTeX.
    pub(super) fn result(
        mut self,
        page: impl Fn() -> Page,
        document: &impl Serialize,
        heading: Heading,
        table: &Table,
    ) -> Result<()> {
        let is_for_people = self.is_for_people();
        self.paper(&page)?;
        self.document(document, heading, table)?;
        if is_for_people { print(page()) } else { Ok(()) }
    }

    /// Writes a long table, whose batches are made only if something receives them.
    pub(super) fn batches(self, heading: Heading, mut batches: impl Iterator<Item = Result<Table>>) -> Result<()> {
        if !self.wants_data() {
            return Ok(());
        }
        let mut rows = self.rows(heading);
        batches.try_for_each(|batch| rows.write(&batch?))?;
        rows.finish()
    }
}

/// A table on its way out. Write at least one batch. The file is replaced only by [`finish`](Self::finish).
pub(super) struct Rows {
    printed: Option<(Encoder, BufWriter<Stdout>)>,
    saved: Option<(Encoder, Draft)>,
}

impl Rows {
    pub(super) fn write(&mut self, batch: &Table) -> Result<()> {
        if let Some((encoder, draft)) = &mut self.saved {
            encoder.write(batch, draft)?;
        }
        match self.printed.as_mut().map(|(encoder, out)| encoder.write(batch, out)) {
            // `| head` must not cost the user the file.
            Some(Err(error)) if error.kind() == ErrorKind::ClosedPipe && self.saved.is_some() => self.printed = None,
            outcome => outcome.unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.finish_with(Draft::commit)
    }

    /// For rows that were cut short: they replace no file.
    pub(super) fn finish_partial(self) -> Result<()> {
        self.finish_with(save_partial)
    }

    fn finish_with(self, commit: fn(Draft) -> Result<()>) -> Result<()> {
        if let Some((encoder, mut draft)) = self.saved {
            encoder.finish(&mut draft)?;
            commit(draft)?;
        }
        self.printed.map_or(Ok(()), |(encoder, mut out)| encoder.finish(&mut out))
    }
}

/// Saves what an interrupted run has made, beside the file if that exists, and says where.
pub(super) fn save_partial(draft: Draft) -> Result<()> {
    note(format!("Saved what was finished in {}.", shown(&draft.commit_partial()?)));
    Ok(())
}

/// Buffered standard output; flush it. `println!` would panic on a closed pipe.
pub(super) fn stdout() -> BufWriter<Stdout> {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = stdout();
    write!(out, "{text}")?;
    Ok(out.flush()?)
}

/// A line on standard error.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
