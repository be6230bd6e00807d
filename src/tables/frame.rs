//! Tables as polars frames, through which Parquet is written and read.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use polars::io::parquet::write::{BatchedWriter, KeyValueMetadata};
use polars::prelude::*;

use super::{Cell, ColumnKind, Heading, Table};
use crate::error::{Error, Result};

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
    /// By column.
    unsigned: Vec<bool>,
}

impl ParquetFile {
    pub(super) fn new(first: &Table, fields: String) -> Result<Self> {
        let unsigned = first.columns().iter().map(|column| huge_count(column).is_some()).collect::<Vec<_>>();
        let (spool, metadata) =
            (Spool::default(), KeyValueMetadata::from_static(vec![(Heading::PARQUET_KEY.into(), fields)]));
        let writer = ParquetWriter::new(spool.clone())
            .with_key_value_metadata(Some(metadata))
            .set_parallel(rayon::current_num_threads() > 1);
        Ok(Self { writer: writer.batched(frame_of(first, &unsigned)?.schema()).map_err(failed)?, spool, unsigned })
    }

    pub(super) fn write(&mut self, batch: &Table, out: &mut dyn Write) -> Result<()> {
        self.writer.write_batch(&frame_of(batch, &self.unsigned)?).map_err(failed)?;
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

/// The arrays are filled from iterators, since that code is compiled here and polars's own is not optimised.
fn frame_of(table: &Table, unsigned: &[bool]) -> Result<DataFrame> {
    let convert = |(column, &is_unsigned): (&super::Column, _)| {
        macro_rules! array {
            ($array:ident, $cell:pat => $value:expr) => {{
                let values = column.cells().map(|cell| if let $cell = cell { Some($value) } else { None });
                $array::from_iter_options(column.name().into(), values).into_column()
            }};
        }
        Ok(match column.kind() {
            ColumnKind::Count if is_unsigned => array!(UInt64Chunked, Cell::Count(count) => count),
            ColumnKind::Count if let Some(count) = huge_count(column) => {
                return Err(Error::failure(format!("`{}` of {count} does not fit its Parquet column", column.name())));
            }
            ColumnKind::Count => array!(Int64Chunked, Cell::Count(count) => count as i64),
            ColumnKind::Integer => array!(Int64Chunked, Cell::Integer(integer) => integer),
            ColumnKind::Fraction => array!(Float64Chunked, Cell::Fraction(fraction) => fraction),
            ColumnKind::Flag => array!(BooleanChunked, Cell::Flag(flag) => flag),
            ColumnKind::Text => array!(StringChunked, Cell::Text(text) => text),
        })
    };
    let columns = table.columns().iter().zip(unsigned.iter().chain([&false].into_iter().cycle()));
    let columns = columns.map(convert).collect::<Result<_>>()?;
    DataFrame::new_infer_height(columns).map_err(failed)
}
