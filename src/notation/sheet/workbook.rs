//! The rows of an `.xlsx` or `.ods` workbook. A small file can unpack to any size, so each way in
//! which it grows is measured first.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, Xlsx};

use super::LARGEST_TYPED_FILE;
use super::lines::Line;
use crate::error::{Error, Limit, Result};
use crate::text::{quoted, shortened};

/// Up to the last cell that holds anything, blank ones included.
const MOST_CELLS: u64 = 10_000_000;
/// A spreadsheet keeps fifteen digits.
const LARGEST_EXACT: f64 = 1e15;

type Rows = Vec<Line<'static>>;

fn damaged(error: impl Display) -> Error {
    let why = shortened(&error.to_string(), 200);
    Error::input(format!("it cannot be read as a workbook ({why}); save it as .xlsx, .ods or CSV"))
}

/// What a workbook has unpacked to so far.
#[derive(Default)]
struct Size {
    cells: u64,
    bytes: u64,
}

impl Size {
    fn add(&mut self, cells: u64, bytes: u64) -> Result<()> {
        (self.cells, self.bytes) = (self.cells.saturating_add(cells), self.bytes.saturating_add(bytes));
        match (self.cells > MOST_CELLS, self.bytes > LARGEST_TYPED_FILE) {
            (true, _) => Err(Error::past(Limit::Input, MOST_CELLS, "a workbook unpacks to at most {} cells")),
            (_, true) => Err(Error::past(Limit::Input, LARGEST_TYPED_FILE, "a workbook unpacks to at most {} bytes")),
            _ => Ok(()),
        }
    }
}

/// Shows each worksheet's name and rows.
pub(super) fn visit(bytes: &[u8], visit: &mut dyn FnMut(&str, Rows) -> Result<()>) -> Result<()> {
    let (mut archive, mut size) = (zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?, Size::default());
    size.add(0, archive.decompressed_size().map_or(0, |declared| declared.min(u64::MAX.into()) as u64))?;
    // The sizes that it declares may be false.
    size = Size::default();
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?.take(LARGEST_TYPED_FILE + 1 - size.bytes);
        size.add(0, io::copy(&mut part, &mut io::sink()).map_err(damaged)?)?;
    }
    let Ok(content) = archive.by_name("content.xml") else { return visit_xlsx(bytes, visit) };
    check_repeats(&io::read_to_string(content).map_err(damaged)?)?;
    for (name, range) in Ods::new(Cursor::new(bytes)).map_err(damaged)?.worksheets() {
        let (top, left) = range.start().unwrap_or_default();
        let margin = || std::iter::repeat_n(String::new(), left as usize);
        let rows = range.rows().zip(top as usize + 1..).filter(|(row, _)| row.iter().any(|cell| *cell != Data::Empty));
        visit(&name, rows.map(|(row, number)| Line::of_cells(number, margin().chain(row.iter().map(text)))).collect())?;
    }
    Ok(())
}

/// Cell by cell, because a range would hold every blank cell up to the furthest.
fn visit_xlsx(bytes: &[u8], visit: &mut dyn FnMut(&str, Rows) -> Result<()>) -> Result<()> {
    let (mut book, mut size) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, Size::default());
    let worksheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    for name in worksheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut reader = book.worksheet_cells_reader(&name).map_err(damaged)?;
        let mut rows = std::collections::BTreeMap::<usize, Vec<String>>::new();
        while let Some(cell) = reader.next_cell_with_formula().map_err(damaged)? {
            let (number, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize);
            let value = match (Data::from(cell.value), cell.formula) {
                // A formula that no spreadsheet has worked out yet is not a blank.
                (Data::Empty, Some(formula)) => format!("={formula}"),
                (value, _) => text(&value),
            };
            if !value.is_empty() {
                let row = rows.entry(number).or_default();
                size.add((column + 1).saturating_sub(row.len()) as u64, value.len() as u64)?;
                row.resize(row.len().max(column + 1), String::new());
                row[column] = value;
            }
        }
        visit(&name, rows.into_iter().map(|(number, cells)| Line::of_cells(number, cells)).collect())?;
    }
    Ok(())
}

/// OpenDocument writes a run of equal cells or rows once, with a count, and calamine copies them out.
fn check_repeats(content: &str) -> Result<()> {
    let mut size = Size::default();
    let repeats = |element: &str, attribute: &str| -> Result<u64> {
        let Some((_, rest)) = element.split('>').next().and_then(|tag| tag.split_once(attribute)) else { return Ok(1) };
        let count = rest.split(['"', '\'']).nth(1).unwrap_or_default();
        count.parse::<u32>().map(u64::from).map_err(|_| damaged(format!("{} is no count", quoted(count))))
    };
    for table in content.split("</table:table>") {
        let (mut row_end, mut height, mut width) = (0, 0, 0);
        for row in table.split("<table:table-row").skip(1) {
            let (rows, mut column_end) = (repeats(row, "number-rows-repeated")?, 0);
            row_end += rows;
            let is_cell = |part: &&str| part.starts_with("table-cell") || part.starts_with("covered-table-cell");
            for cell in row.split("<table:").filter(is_cell) {
                let columns = repeats(cell, "number-columns-repeated")?;
                column_end += columns;
                if cell.contains("value") || cell.contains("formula") {
                    (height, width) = (row_end, column_end.max(width));
                    // A run of spaces has a count too, which calamine caps for each cell.
                    let spaces = if cell.contains("text:c=") { i16::MAX as u64 } else { 0 };
                    size.add(0, (cell.len() as u64 + spaces).saturating_mul(rows.saturating_mul(columns)))?;
                }
            }
        }
        size.add(u64::saturating_mul(height, width), 0)?;
    }
    Ok(())
}

fn text(cell: &Data) -> String {
    match cell {
        // With its exponent, a number that has lost digits is refused as a pile.
        Data::Float(number) if number.abs() >= LARGEST_EXACT => format!("{number:E}"),
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (.., hour, minute, _, _) if moment.is_duration() || moment.as_f64() < 1.0 => format!("{hour}h{minute:02}"),
            (year, month, day, ..) => format!("{year}-{month:02}-{day:02}"),
        },
        other => other.to_string(),
    }
}
