//! Reads a tournament's Parquet file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use polars::prelude::{DataFrame, DataType, ParquetReader, PolarsResult, SerReader};

use super::seal::{BLANK, digits_in, spelled};
use super::stored_game::StoredGame;
use super::{VisitStored, changed, damaged};
use crate::error::Result;
use crate::store;
use crate::tables::Heading;

const SLICE_ROWS: usize = 1 << 16;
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
    let metadata = read_parquet(path, |mut reader| reader.get_metadata().cloned())?;
    for first in (0..metadata.num_rows).step_by(SLICE_ROWS) {
        let frame = read_parquet(path, |mut reader| {
            reader.set_metadata(metadata.clone());
            let reader = reader.with_columns(Some(column_names(needs_starts || !is_sealed, !is_sealed)));
            reader.with_slice(Some((first, SLICE_ROWS.min(metadata.num_rows - first)))).finish().and_then(narrowed)
        })?;
        for game in games_of(&frame).map_err(damaged)? {
            visit(&game.ok_or_else(|| damaged("a game has no result"))?)?;
        }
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
fn narrowed(mut frame: DataFrame) -> PolarsResult<DataFrame> {
    let wide = ["game"].into_iter().chain(frame.column("fingerprint").ok().map(|_| "fingerprint"));
    for (name, kind) in wide.map(|name| (name, DataType::UInt64)).chain(COUNTS.map(|name| (name, DataType::UInt32))) {
        frame.with_column(frame.column(name)?.strict_cast(&kind)?)?;
    }
    Ok(frame)
}

/// None for a row without a result.
fn games_of(frame: &DataFrame) -> PolarsResult<impl Iterator<Item = Option<StoredGame<&str>>>> {
    let text = |name| Some(frame.column(name).ok()?.str().ok()?.iter());
    let counts = COUNTS.into_iter().map(|name| Ok(frame.column(name)?.u32()?.iter()));
    let (mut counts, mut texts) = (counts.collect::<PolarsResult<Vec<_>>>()?, TEXTS.map(text));
    let mut fingerprints = frame.column("fingerprint").and_then(|column| Ok(column.u64()?.iter())).ok();
    let (mut first_won, mut start_won) =
        (frame.column("first_won")?.bool()?.iter(), frame.column("start_won")?.bool()?.iter());
    let (mut endings, mut forfeits) = (frame.column("ending")?.str()?.iter(), text("forfeit"));
    Ok(frame.column("game")?.u64()?.iter().map(move |number| {
        let [first, second, winner, start] = texts.each_mut().map(|cells| cells.as_mut()?.next()?);
        Some(StoredGame {
            game: number?,
            first,
            second,
            winner,
            start,
            first_won: first_won.next()??,
            moves: counts[0].next()??,
            ending: endings.next()??,
            start_won: start_won.next()?,
            first_winning_positions: counts[1].next()?,
            first_blunders: counts[2].next()?,
            first_earliest_blunder: counts[3].next()?,
            second_winning_positions: counts[4].next()?,
            second_blunders: counts[5].next()?,
            second_earliest_blunder: counts[6].next()?,
            fingerprint: fingerprints.as_mut().and_then(|cells| cells.next()?),
            forfeit: forfeits.as_mut().and_then(|cells| cells.next()?),
        })
    }))
}
