//! Tables as polars frames, through which CSV and Parquet are written and Parquet is read.
//!
//! `polars-core` is not optimised, so no loop over values may be compiled there. A column is handed over as a
//! whole buffer, or through generic code, which is compiled here.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use polars::io::parquet::write::{BatchedWriter, KeyValueMetadata};
use polars::prelude::*;
use rayon::prelude::*;

use super::{ColumnKind, CsvReader, Heading, Table};
use crate::error::{Error, Result};

/// Less than this is not worth handing to another thread.
const CELLS_A_TASK: usize = 1 << 14;
/// So few that their frame stays in the cache, and its memory serves the next.
const CSV_ROWS_A_TASK: usize = 1 << 13;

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

fn converted(column: &super::Column, rows: Range<usize>, spell: impl Fn(&str) -> Cow<'_, str>) -> Column {
    let name = column.name().into();
    match column.kind() {
        ColumnKind::Count => numbers::<UInt64Type>(column, rows, |bits| bits),
        ColumnKind::Integer => numbers::<Int64Type>(column, rows, u64::cast_signed),
        ColumnKind::Fraction => numbers::<Float64Type>(column, rows, f64::from_bits),
        ColumnKind::Flag => BooleanChunked::from_iter_options(name, rows.map(|row| flag(column, row))).into_column(),
        ColumnKind::Text => match column.repeats.and(column.text(0)) {
            Some(text) => {
                let repeated = StaticArray::full(rows.len(), &*spell(text), ArrowDataType::Utf8View);
                StringChunked::with_chunk(name, repeated).into_column()
            }
            None => StringChunked::from_iter_options(name, rows.map(|row| column.text(row).map(&spell))).into_column(),
        },
    }
}

fn numbers<T: PolarsNumericType>(
    column: &super::Column,
    rows: Range<usize>,
    read: impl Fn(u64) -> T::Native,
) -> Column {
    let values = match column.repeats {
        Some(_) => vec![read(column.bits[0]); rows.len()],
        None => column.bits[rows.clone()].iter().map(|&bits| read(bits)).collect(),
    };
    let validity = (!column.is_missing.is_empty()).then(|| rows.map(|row| column.place_of(row).is_some()).collect());
    ChunkedArray::<T>::from_vec_validity(column.name().into(), values, validity).into_column()
}

fn flag(column: &super::Column, row: usize) -> Option<bool> {
    column.place_of(row).map(|index| column.bits[index] != 0)
}

/// Spreadsheets run a cell that begins with one of these as a formula, unless an apostrophe marks it as text.
fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

fn csv_frame(columns: &[super::Column], rows: Range<usize>, reader: CsvReader) -> PolarsResult<DataFrame> {
    let convert = |column: &super::Column| match column.kind() {
        ColumnKind::Flag if reader != CsvReader::Any => {
            let words = rows.clone().map(|row| flag(column, row).map(|is_set| if is_set { "TRUE" } else { "FALSE" }));
            StringChunked::from_iter_options(column.name().into(), words).into_column()
        }
        _ => converted(column, rows.clone(), for_spreadsheet),
    };
    DataFrame::new_infer_height(columns.iter().map(convert).collect())
}

/// The byte-order mark, if the reader needs one, and the names of the columns.
pub(super) fn csv_head(batch: &Table, reader: CsvReader) -> Result<Vec<u8>> {
    let frame = csv_frame(batch.columns(), 0..0, reader).map_err(failed)?;
    let names: Vec<_> = frame.columns().iter().map(|column| column.name().as_str()).collect();
    let mark: &[u8] = if reader == CsvReader::Excel { &UTF8_BOM } else { &[] };
    Ok([mark, &csv_header(&names, &SerializeOptions::default()).map_err(failed)?].concat())
}

/// The lines of the rows, in parts.
pub(super) fn csv_rows(batch: &Table, reader: CsvReader) -> Result<Vec<Vec<u8>>> {
    let lines = |columns, rows, ending: &str| {
        let (frame, mut bytes) = (csv_frame(columns, rows, reader)?, Vec::new());
        let options = SerializeOptions { line_terminator: ending.into(), ..Default::default() };
        CsvSerializer::new(frame.schema().clone(), options.into())?.serialize_to_csv(&frame, &mut bytes)?;
        Ok(bytes)
    };
    // The last columns often name the game. They are spelled once, as part of what ends each line.
    let (columns, height) = (batch.columns(), batch.height());
    let constants = columns.iter().skip(1).rev().take_while(|column| column.repeats.is_some()).count();
    let (varying, constant) = columns.split_at(columns.len() - constants);
    let ending = match constant {
        [] => "\n".into(),
        _ => format!(",{}", String::from_utf8_lossy(&lines(constant, 0..1, "\n").map_err(failed)?)),
    };
    let part = |first: usize| lines(varying, first..height.min(first + CSV_ROWS_A_TASK), &ending);
    (0..height).into_par_iter().step_by(CSV_ROWS_A_TASK).map(part).collect::<PolarsResult<_>>().map_err(failed)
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
        Ok(Self { writer: writer.batched(signed(first, 0, &unsigned)?.schema()).map_err(failed)?, spool, unsigned })
    }

    pub(super) fn write(&mut self, batch: &Table, out: &mut dyn Write) -> Result<()> {
        self.writer.write_batch(&signed(batch, batch.height(), &self.unsigned)?).map_err(failed)?;
        self.spool.drain(out)
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> Result<()> {
        self.writer.finish().map_err(failed)?;
        self.spool.drain(out)
    }
}

fn huge_count(column: &super::Column) -> Option<u64> {
    let counts = if column.kind() == ColumnKind::Count { &column.bits[..] } else { &[] };
    counts.iter().copied().find(|&count| i64::try_from(count).is_err())
}

/// The first `height` rows, as Parquet has them.
fn signed(table: &Table, height: usize, unsigned: &[String]) -> Result<DataFrame> {
    let convert = |column: &super::Column| match column.kind() {
        ColumnKind::Count if !unsigned.iter().any(|name| name == column.name()) => match huge_count(column) {
            Some(count) => {
                Err(Error::failure(format!("`{}` of {count} does not fit its Parquet column", column.name())))
            }
            None => Ok(numbers::<Int64Type>(column, 0..height, u64::cast_signed)),
        },
        _ => Ok(converted(column, 0..height, |text| text.into())),
    };
    let columns = table.columns().par_iter().with_min_len(CELLS_A_TASK / height.max(1)).map(convert);
    DataFrame::new_infer_height(columns.collect::<Result<_>>()?).map_err(failed)
}
