//! Reads a tournament's Parquet file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use polars::prelude::{
    ChunkedArray, DataFrame, DataType, ParquetReader, PolarsDataType, PolarsResult, SerReader, polars_err,
};

use super::seal::{BLANK, digits_in, spelled};
use super::stored_game::StoredGame;
use super::{VisitStored, changed, damaged};
use crate::error::Result;
use crate::store;
use crate::tables::Heading;

const SLICE_ROWS: usize = 1 << 18;
/// The metadata is the last large part of the footer, and the checksum the last part of the metadata.
const TAIL_BYTES: u64 = 1 << 16;

/// The JSON in its metadata; None where the layout is damaged.
pub(super) fn fields(path: &Path) -> Option<String> {
    store::checked_metadata(&store::open(path).ok()?, Heading::PARQUET_KEY)
}

/// Its [`fields`] and whether it [is whole](is_whole). A wrong checksum is an error.
pub(super) fn heading(path: &Path) -> Result<(String, Option<bool>)> {
    let is_whole = is_whole(&store::open(path)?)?;
    if is_whole == Some(false) {
        return Err(changed());
    }
    Ok((fields(path).ok_or_else(|| damaged("the sizes in its Parquet layout do not add up"))?, is_whole))
}

pub(super) fn visit_games(path: &Path, needs_starts: bool, is_sealed: bool, visit: VisitStored<'_>) -> Result<()> {
    let rows = read_parquet(path, |mut reader| reader.num_rows())?;
    for first in (0..rows).step_by(SLICE_ROWS) {
        let frame = read_parquet(path, |reader| {
            let reader = reader.with_columns(Some(column_names(needs_starts || !is_sealed, !is_sealed)));
            reader.set_rechunk(true).with_slice(Some((first, SLICE_ROWS.min(rows - first)))).finish()
        })?;
        games_of(&frame).map_err(damaged)?.iter().try_for_each(&mut *visit)?;
    }
    Ok(())
}

/// polars panics on some damage that only a checksum would show.
fn read_parquet<T>(path: &Path, read: impl FnOnce(ParquetReader<File>) -> PolarsResult<T>) -> Result<T> {
    let reader = ParquetReader::new(store::open(path)?);
    catch_unwind(AssertUnwindSafe(|| read(reader)))
        .map_err(|_| damaged("its Parquet data cannot be decoded"))?
        .map_err(damaged)
}

/// Whether its checksum is right; None if it has none. Nothing is decoded.
fn is_whole(mut file: &File) -> Result<Option<bool>> {
    let (body, mut tail) = (file.metadata()?.len().saturating_sub(TAIL_BYTES), Vec::new());
    file.seek(SeekFrom::Start(body))?;
    file.take(TAIL_BYTES).read_to_end(&mut tail)?;
    let Some(digits) = digits_in(&mut tail) else { return Ok(None) };
    let (mut stated, mut sum) = (*BLANK, crc32fast::Hasher::new());
    digits.swap_with_slice(&mut stated);
    file.rewind()?;
    let mut bytes = BufReader::with_capacity(1 << 20, file.take(body).chain(&tail[..]));
    while let chunk @ [_, ..] = bytes.fill_buf()? {
        sum.update(chunk);
        let length = chunk.len();
        bytes.consume(length);
    }
    Ok(Some(spelled(sum) == stated))
}

const COUNTS: [&str; 7] = [
    "moves",
    "first_winning_positions",
    "first_blunders",
    "first_earliest_blunder",
    "second_winning_positions",
    "second_blunders",
    "second_earliest_blunder",
];
const TEXTS: [&str; 4] = ["first", "second", "winner", "start"];

fn column_names(with_texts: bool, is_version_1: bool) -> Vec<String> {
    let later = ["fingerprint", "forfeit"].into_iter().filter(|_| !is_version_1);
    let texts = TEXTS.into_iter().filter(|_| with_texts).chain(later);
    ["game", "first_won", "ending", "start_won"].into_iter().chain(COUNTS).chain(texts).map(String::from).collect()
}

/// Whole numbers may be stored signed or unsigned, at any width.
fn games_of(frame: &DataFrame) -> PolarsResult<Vec<StoredGame<&str>>> {
    fn cell<'a, T: PolarsDataType>(column: Option<&'a ChunkedArray<T>>, row: usize) -> Option<T::Physical<'a>> {
        column?.get(row)
    }
    let wide = |name| PolarsResult::Ok(frame.column(name)?.strict_cast(&DataType::UInt64)?.u64()?.clone());
    let text = |name| frame.column(name).ok()?.str().ok();
    let (numbers, fingerprints, forfeits) = (wide("game")?, wide("fingerprint").ok(), text("forfeit"));
    let count = |name| Ok(frame.column(name)?.strict_cast(&DataType::UInt32)?.u32()?.clone());
    let counts = COUNTS.into_iter().map(count).collect::<PolarsResult<Vec<_>>>()?;
    let (first_won, start_won) = (frame.column("first_won")?.bool()?, frame.column("start_won")?.bool()?);
    let (endings, texts) = (frame.column("ending")?.str()?, TEXTS.map(text));
    let row = |row: usize| {
        Some(StoredGame {
            game: numbers.get(row)?,
            first: cell(texts[0], row),
            second: cell(texts[1], row),
            winner: cell(texts[2], row),
            start: cell(texts[3], row),
            first_won: first_won.get(row)?,
            moves: counts[0].get(row)?,
            ending: endings.get(row)?,
            start_won: start_won.get(row),
            first_winning_positions: counts[1].get(row),
            first_blunders: counts[2].get(row),
            first_earliest_blunder: counts[3].get(row),
            second_winning_positions: counts[4].get(row),
            second_blunders: counts[5].get(row),
            second_earliest_blunder: counts[6].get(row),
            fingerprint: cell(fingerprints.as_ref(), row),
            forfeit: cell(forfeits, row),
        })
    };
    (0..frame.height()).map(row).collect::<Option<_>>().ok_or_else(|| polars_err!(ComputeError: "a game has no result"))
}
