//! A table in a file, from which a run goes on: a line of JSON, the values, a window's marks, and a checksum.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::vector::Vectors;
use super::window::StoredWindow;
use super::{Cell, GrundyTable, Values, Window, with_cells};
use crate::error::{Error, Result};
use crate::rules::{Game, Structure};
use crate::store::{self, Draft, Format, shown};
use crate::text::{grouped, quoted};

const FORMAT: Format = Format { name: "nimlab-table", version: 2 };

/// Room for a subtraction set that lists half a million amounts.
const LONGEST_HEADER: u64 = 1 << 23;
const CELLS_PER_CHUNK: usize = 1 << 16;

impl GrundyTable {
    /// The table that `path` holds, which must be of this game.
    pub(crate) fn load(game: &Game, path: &Path) -> Result<Self> {
        let empty = Self::empty(game)?;
        let (rules, file) = (empty.rules_name()?, store::open(path)?);
        let bytes = file.metadata()?.len();
        let restored =
            read_checkpoint(BufReader::new(file), bytes, &rules, empty.limit()).and_then(|(values, window)| {
                let mut table = Self::continuing(game, values, Vectors::best())?;
                if let Some((stored, marks)) = window {
                    let scheme = table.scheme();
                    let restore = |scheme| Window::restored(scheme, table.values(), (stored, &marks), Vectors::best());
                    let window = scheme.and_then(restore);
                    table.window = Some(window.ok_or_else(|| damaged("its window does not follow from its table"))?);
                }
                Ok(table)
            });
        restored.map_err(|error| error.at(format!("checkpoint {}", shown(path))))
    }

    pub(crate) fn save(&self, mut draft: Draft) -> Result<()> {
        let width = self.values().bytes_per_heap();
        let (window, marks) = self.window().map(Window::stored).unzip();
        let mut header = json!({
            "format": FORMAT.name,
            // Without a window it is a file that the first release reads too.
            "version": if window.is_some() { FORMAT.version } else { 1 },
            "variant": self.rules_name()?,
            "heaps": self.values().len(),
            "bytes_per_heap": width,
        });
        window.into_iter().for_each(|window| header["window"] = json!(window));
        let mut checksum = crc32fast::Hasher::new();
        let mut write = |bytes: &[u8]| {
            checksum.update(bytes);
            draft.write_all(bytes)
        };
        write(format!("{header}\n").as_bytes())?;
        with_cells!(self.values(), |cells| cells.chunks(CELLS_PER_CHUNK).try_for_each(|chunk| write(&encoded(chunk))))?;
        write(&marks.unwrap_or_default())?;
        draft.write_all(&checksum.finalize().to_le_bytes())?;
        draft.commit()
    }

    /// One name for all spellings of the rules. Fails for rules whose table cannot be resumed.
    pub(crate) fn rules_name(&self) -> Result<String> {
        match self.structure() {
            Structure::Code(code) => Ok(code.to_string()),
            Structure::Unknown => {
                Err(Error::input(format!("{} cannot go on from a table of values", self.game().title())))
            }
            _ => Ok(self.game().name().into()),
        }
    }
}

fn encoded<C: Cell>(cells: &[C]) -> Vec<u8> {
    let mut bytes = vec![0; size_of_val(cells)];
    for (bytes, cell) in bytes.chunks_exact_mut(size_of::<C>()).zip(cells) {
        bytes.copy_from_slice(&cell.index().to_le_bytes()[..size_of::<C>()]);
    }
    bytes
}

fn damaged(how: &str) -> Error {
    Error::input(format!("it is damaged: {how}; delete it, or name another file"))
}

/// The values that are kept, and any window with its marks.
type Contents = (Values, Option<(StoredWindow, Vec<u8>)>);

pub(crate) fn read_checkpoint(mut file: impl BufRead, file_bytes: u64, rules: &str, limit: u64) -> Result<Contents> {
    let mut line = Vec::new();
    file.by_ref().take(LONGEST_HEADER).read_until(b'\n', &mut line)?;
    let header: Value = serde_json::from_slice(&line)
        .map_err(|_| Error::input("it is damaged, or no checkpoint at all; name another file"))?;
    FORMAT.version_of(&header)?;
    let (mut values, heaps) = match (header["bytes_per_heap"].as_u64(), header["heaps"].as_u64()) {
        (Some(1), Some(heaps)) => (Values::Bytes(Vec::new()), heaps),
        (Some(2), Some(heaps)) => (Values::Shorts(Vec::new()), heaps),
        (Some(4), Some(heaps)) => (Values::Words(Vec::new()), heaps),
        _ => return Err(damaged("its first line is incomplete")),
    };
    let variant = header["variant"].as_str().unwrap_or_default();
    if variant != rules {
        return Err(Error::input(format!("it is for {}, not {}; name another file", quoted(variant), quoted(rules))));
    }
    let window: Option<StoredWindow> =
        serde_json::from_value(header["window"].clone()).map_err(|_| damaged("its first line is incomplete"))?;
    let table_end = (heaps <= limit + 1).then(|| line.len() as u64 + heaps * values.bytes_per_heap() as u64);
    let mark_bytes = table_end.and_then(|end| file_bytes.checked_sub(end + 4));
    let Some(mark_bytes) =
        mark_bytes.filter(|&bytes| window.map_or(Some(0), |window| window.bytes(heaps)) == Some(bytes))
    else {
        return Err(damaged(&format!("its size does not fit {} heaps", grouped(heaps))));
    };
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&line);
    with_cells!(&mut values, |cells| read_cells(&mut file, heaps as usize, cells, &mut checksum))?;
    let (mut marks, mut stored) = (Vec::new(), [0; 4]);
    read_cells(&mut file, mark_bytes as usize, &mut marks, &mut checksum)?;
    file.read_exact(&mut stored)?;
    let is_whole = u32::from_le_bytes(stored) == checksum.finalize();
    is_whole.then(|| (values, window.zip(Some(marks)))).ok_or_else(|| damaged("its checksum is wrong"))
}

fn read_cells<C: Cell>(
    file: &mut impl Read,
    len: usize,
    cells: &mut Vec<C>,
    checksum: &mut crc32fast::Hasher,
) -> Result<()> {
    let mut bytes = Vec::new();
    while cells.len() < len {
        bytes.resize((len - cells.len()).min(CELLS_PER_CHUNK) * size_of::<C>(), 0);
        file.read_exact(&mut bytes)?;
        checksum.update(&bytes);
        let decoded =
            |bytes: &[u8]| C::narrow(bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)));
        cells.extend(bytes.chunks_exact(size_of::<C>()).map(decoded));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Job;

    const SAMPLE: &[u8] = include_bytes!("../../tests/samples/table-v1.checkpoint");

    fn opened(bytes: &[u8]) -> Result<Values> {
        read_checkpoint(bytes, bytes.len() as u64, "0.77", 1_000).map(|(values, _)| values)
    }

    #[test]
    fn tables_of_every_width_come_back_the_same() {
        let folder = tempfile::tempdir().unwrap();
        for last in [0, 200, 300, 70_000] {
            let (game, path) = ("nim".parse().unwrap(), folder.path().join("nim"));
            let table = GrundyTable::compute(&game, last, &Job::new()).unwrap();
            table.save(Draft::new(&path).unwrap()).unwrap();
            assert_eq!(GrundyTable::load(&game, &path).unwrap().values(), table.values());
        }
    }

    #[test]
    fn version_1_opens_and_no_cut_or_changed_copy_does() {
        let table = GrundyTable::compute(&"kayles".parse().unwrap(), 40, &Job::new()).unwrap();
        assert_eq!(&opened(SAMPLE).unwrap(), table.values());
        for index in 0..SAMPLE.len() {
            let mut changed = SAMPLE.to_vec();
            changed[index] ^= 1;
            assert!(opened(&changed).is_err() && opened(&SAMPLE[..index]).is_err(), "byte {index}");
        }
    }
}
