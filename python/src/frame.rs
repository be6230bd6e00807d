//! The library's tables as arrays, from which `_frames.py` makes a polars frame.

use std::collections::HashMap;

use nimlab::tables::{Cell, ColumnKind, Table};
use nimlab::text::grouped;
use nimlab::{Error, Limit, Result};
use numpy::IntoPyArray;
use pyo3::prelude::*;

const MOST_ROWS: u64 = 100_000_000;

enum Values {
    Counts(Vec<u64>),
    Integers(Vec<i64>),
    Fractions(Vec<f64>),
    Flags(Vec<bool>),
    /// Each row's text by its number. Most columns have few different ones.
    Texts(Vec<u32>, HashMap<String, u32>),
}

struct Column {
    name: String,
    values: Values,
    missing_rows: Vec<u32>,
}

#[derive(Default)]
pub struct Frame {
    columns: Vec<Column>,
    height: u64,
}

impl Frame {
    pub fn admit(rows: u64) -> Result<()> {
        if rows <= MOST_ROWS {
            return Ok(());
        }
        Err(Error::over(Limit::Rows, MOST_ROWS, format!("a frame has at most {} rows", grouped(MOST_ROWS))))
    }

    pub fn of(batches: impl IntoIterator<Item = Result<Table>>) -> Result<Self> {
        let mut frame = Self::default();
        batches.into_iter().try_for_each(|batch| frame.add(&batch?)).map(|()| frame)
    }

    pub fn of_table(table: Table) -> Result<Self> {
        Self::of([Ok(table)])
    }

    pub fn add(&mut self, batch: &Table) -> Result<()> {
        Self::admit(self.height + batch.height() as u64)?;
        if self.columns.is_empty() {
            self.columns = batch.columns().iter().map(|column| Column::new(column.name(), column.kind())).collect();
        }
        for (column, more) in self.columns.iter_mut().zip(batch.columns()) {
            column.extend(more.cells(), self.height as u32);
        }
        self.height += batch.height() as u64;
        Ok(())
    }

    pub fn into_polars(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let parts = |Column { name, values, missing_rows }| {
            let (array, texts) = match values {
                Values::Counts(values) => (values.into_pyarray(py).into_any(), None),
                Values::Integers(values) => (values.into_pyarray(py).into_any(), None),
                Values::Fractions(values) => (values.into_pyarray(py).into_any(), None),
                Values::Flags(values) => (values.into_pyarray(py).into_any(), None),
                Values::Texts(rows, numbers) => {
                    let mut texts = vec![String::new(); numbers.len()];
                    numbers.into_iter().for_each(|(text, number)| texts[number as usize] = text);
                    (rows.into_pyarray(py).into_any(), Some(texts))
                }
            };
            (name, array, texts, missing_rows.into_pyarray(py))
        };
        let frames = py.import("nimlab._frames")?;
        frames.call_method1("frame", (self.columns.into_iter().map(parts).collect::<Vec<_>>(),))
    }
}

impl Column {
    fn new(name: &str, kind: ColumnKind) -> Self {
        let values = match kind {
            ColumnKind::Count => Values::Counts(Vec::new()),
            ColumnKind::Integer => Values::Integers(Vec::new()),
            ColumnKind::Fraction => Values::Fractions(Vec::new()),
            ColumnKind::Flag => Values::Flags(Vec::new()),
            _ => Values::Texts(Vec::new(), HashMap::new()),
        };
        Self { name: name.into(), values, missing_rows: Vec::new() }
    }

    fn extend<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>, first_row: u32) {
        let mut above = None;
        for (cell, row) in cells.zip(first_row..) {
            self.missing_rows.extend((cell == Cell::Missing).then_some(row));
            match &mut self.values {
                Values::Counts(values) => values.push(if let Cell::Count(value) = cell { value } else { 0 }),
                Values::Integers(values) => values.push(if let Cell::Integer(value) = cell { value } else { 0 }),
                Values::Fractions(values) => values.push(if let Cell::Fraction(value) = cell { value } else { 0.0 }),
                Values::Flags(values) => values.push(cell == Cell::Flag(true)),
                Values::Texts(rows, _) if above == Some(cell) => rows.push(rows[rows.len() - 1]),
                Values::Texts(rows, numbers) => {
                    let (text, next) = (if let Cell::Text(text) = cell { text } else { "" }, numbers.len() as u32);
                    let known = numbers.get(text).copied();
                    rows.push(known.unwrap_or_else(|| *numbers.entry(text.into()).or_insert(next)));
                }
            }
            above = Some(cell);
        }
    }
}
