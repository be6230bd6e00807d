//! Tables as polars frames, through which CSV and Parquet are written and Parquet is read.

use std::borrow::Cow;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};

use polars::io::parquet::write::{BatchedWriter, KeyValueMetadata};
use polars::prelude::*;
use rayon::prelude::*;

use super::{Cell, ColumnKind, CsvReader, Heading, Table};
use crate::error::{Error, Result};

/// Less than this is not worth handing to another thread.
const CELLS_A_TASK: usize = 1 << 14;
const CSV_ROWS_A_TASK: NonZeroUsize = NonZeroUsize::new(1 << 13).unwrap();

fn failed(error: PolarsError) -> Error {
    Error::failure(error.to_string())
}

impl Table {
    pub(crate) fn of_frame(frame: &DataFrame) -> Result<Self> {
        let add = |table: Self, column: &Column| {
            let (name, kind) = (column.name().as_str(), column.dtype());
            Ok(match kind {
                DataType::Boolean => table.with(name, column.bool()?.iter()),
                _ if kind.is_float() => table.with(name, column.cast(&DataType::Float64)?.f64()?.iter()),
                _ if kind.is_signed_integer() => table.with(name, column.cast(&DataType::Int64)?.i64()?.iter()),
                _ if kind.is_integer() => table.with(name, column.cast(&DataType::UInt64)?.u64()?.iter()),
                _ => table.with(name, column.cast(&DataType::String)?.str()?.iter()),
            })
        };
        frame.columns().iter().try_fold(Self::new(), add).map_err(failed)
    }
}

/// A column of polars's from the cells of one kind. It is filled from an iterator, so that the loop is compiled here.
macro_rules! filled {
    ($array:ident, $column:expr, $cell:pat => $value:expr) => {{
        let values = $column.cells().map(|cell| if let $cell = cell { Some($value) } else { None });
        $array::from_iter_options($column.name().into(), values).into_column()
    }};
}

fn frame_of(table: &Table, convert: impl Fn(&super::Column) -> Result<Column> + Sync + Send) -> Result<DataFrame> {
    let columns = table.columns().par_iter().with_min_len(CELLS_A_TASK / table.height().max(1)).map(convert);
    DataFrame::new_infer_height(columns.collect::<Result<_>>()?).map_err(failed)
}

fn converted(column: &super::Column, spell: impl Fn(&str) -> Cow<'_, str>) -> Column {
    match column.kind() {
        ColumnKind::Count => filled!(UInt64Chunked, column, Cell::Count(count) => count),
        ColumnKind::Integer => filled!(Int64Chunked, column, Cell::Integer(integer) => integer),
        ColumnKind::Fraction => filled!(Float64Chunked, column, Cell::Fraction(fraction) => fraction),
        ColumnKind::Flag => filled!(BooleanChunked, column, Cell::Flag(flag) => flag),
        ColumnKind::Text => match (column.repeats, column.get(0)) {
            (Some(rows), Cell::Text(text)) => {
                StringChunked::full(column.name().into(), &spell(text), rows).into_column()
            }
            _ => filled!(StringChunked, column, Cell::Text(text) => spell(text)),
        },
    }
}

/// Spreadsheets run a cell that begins with one of these as a formula, unless an apostrophe marks it as text.
fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub(super) fn csv(batch: &Table, is_first: bool, reader: CsvReader) -> Result<Vec<u8>> {
    let mut frame = frame_of(batch, |column| {
        Ok(match column.kind() {
            ColumnKind::Flag if reader != CsvReader::Any => {
                filled!(StringChunked, column, Cell::Flag(flag) => if flag { "TRUE" } else { "FALSE" })
            }
            _ => converted(column, for_spreadsheet),
        })
    })?;
    let mut bytes = Vec::new();
    let writer = CsvWriter::new(&mut bytes).n_threads(rayon::current_num_threads()).with_batch_size(CSV_ROWS_A_TASK);
    let writer = writer.include_header(is_first);
    writer.include_bom(is_first && reader == CsvReader::Excel).finish(&mut frame).map_err(failed)?;
    Ok(bytes)
}

/// polars owns the writer of a Parquet file, so it gets this one and the bytes are passed on.
#[derive(Clone, Default)]
struct Spool(Arc<Mutex<Vec<u8>>>);

impl Spool {
    fn drain(&self, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(&std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)))?)
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Counts are written signed, because a difference of unsigned ones wraps in pandas. Only a column that
/// begins with a number from 2⁶³ on, as a seed may, stays unsigned.
pub(super) struct ParquetFile {
    writer: BatchedWriter<Spool>,
    spool: Spool,
    unsigned: Vec<String>,
}

impl ParquetFile {
    pub(super) fn new(first: &Table, fields: String) -> Result<Self> {
        let unsigned = first.columns().iter().filter(|column| huge_count(column).is_some());
        let unsigned: Vec<_> = unsigned.map(|column| column.name().to_owned()).collect();
        let (spool, metadata) =
            (Spool::default(), KeyValueMetadata::from_static(vec![(Heading::PARQUET_KEY.into(), fields)]));
        let writer = ParquetWriter::new(spool.clone())
            .with_key_value_metadata(Some(metadata))
            .set_parallel(rayon::current_num_threads() > 1);
        Ok(Self { writer: writer.batched(signed(first, &unsigned)?.schema()).map_err(failed)?, spool, unsigned })
    }

    pub(super) fn write(&mut self, batch: &Table, out: &mut dyn Write) -> Result<()> {
        self.writer.write_batch(&signed(batch, &self.unsigned)?).map_err(failed)?;
        self.spool.drain(out)
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> Result<()> {
        self.writer.finish().map_err(failed)?;
        self.spool.drain(out)
    }
}

fn huge_count(column: &super::Column) -> Option<u64> {
    column.cells().find_map(|cell| match cell {
        Cell::Count(count) if i64::try_from(count).is_err() => Some(count),
        _ => None,
    })
}

fn signed(table: &Table, unsigned: &[String]) -> Result<DataFrame> {
    frame_of(table, |column| match column.kind() {
        ColumnKind::Count if !unsigned.iter().any(|name| name == column.name()) => match huge_count(column) {
            Some(count) => {
                Err(Error::failure(format!("`{}` of {count} does not fit its Parquet column", column.name())))
            }
            None => Ok(filled!(Int64Chunked, column, Cell::Count(count) => count as i64)),
        },
        _ => Ok(converted(column, |text| text.into())),
    })
}
