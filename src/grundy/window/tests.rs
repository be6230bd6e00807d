//! Windows against whole tables, which other tests hold equal to mex from the moves.

use super::trail::PAGE;
use super::*;
use crate::store::Draft as FileDraft;
use crate::{GrundyTable, Job, Rng};

fn whole(code: &str, len: u64) -> GrundyTable {
    GrundyTable::compute(&code.parse().unwrap(), len - 1, &Job::new()).unwrap()
}

/// A table of `kept` heaps that goes on in a window, whether or not its rare heaps seem to have died out.
fn windowed(code: &str, kept: u64, vectors: Vectors) -> Option<GrundyTable> {
    let table = whole(code, kept);
    let mut table = GrundyTable::continuing(table.game(), table.values().clone(), vectors).unwrap();
    table.window = Some(Window::open(table.scheme()?, table.values(), vectors)?);
    Some(table)
}

fn extended(code: &str, kept: u64, len: u64) -> GrundyTable {
    let mut table = windowed(code, kept, Vectors::best()).unwrap();
    table.extend_to(len - 1, &Job::new()).unwrap();
    table
}

/// Extends it in uneven steps.
fn assert_goes_on_as(mut table: GrundyTable, wanted: &GrundyTable) -> GrundyTable {
    let mut rng = Rng::new(wanted.len());
    while table.len() < wanted.len() {
        table.extend_to((table.len() + rng.below(wanted.len() / 2)).min(wanted.len() - 1), &Job::new()).unwrap();
    }
    let wrong = (0..=wanted.len()).find(|&heap| table.get(heap) != wanted.get(heap));
    assert_eq!(wrong, None, "{}", table.game());
    table
}

#[test]
fn a_window_gives_the_values_of_a_table_on_any_vectors_and_threads() {
    for (code, kept) in [("0.106", 20_001), ("0.104", 8_192), ("0.054", 16_000), ("0.454", 5_001), ("0.354", 60_000)] {
        let wanted = whole(code, PAGE as u64 + 150_000);
        for (vectors, threads) in Vectors::available().into_iter().zip([3, 1, 2]) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let table = pool.install(|| assert_goes_on_as(windowed(code, kept, vectors).unwrap(), &wanted));
            assert_eq!(table.values().len() as u64, kept, "{code} fell back");
        }
    }
}

#[test]
fn a_window_that_opens_too_soon_widens_or_falls_back() {
    let (mut rng, mut fell_back, mut deepened) = (Rng::new(1), 0, 0);
    let mut digit = |digits: &[u8]| char::from(digits[rng.below(digits.len() as u64) as usize]);
    let random = (0..300).map(|_| [&b"04"[..], b".", b"01234567", b"01234567", b"01234567", b"4567"].map(&mut digit));
    for code in random.map(String::from_iter).chain(["0.16", "0.127", "0.106", "0.054", "0.454"].map(String::from)) {
        let Some(table) = windowed(&code, 8_192, Vectors::best()) else { continue };
        let depth = |table: &GrundyTable| table.window().map(|window| window.witnesses.depth());
        let (first, last) = (depth(&table), depth(&assert_goes_on_as(table, &whole(&code, 40_000))));
        (fell_back, deepened) = (fell_back + u32::from(last.is_none()), deepened + u32::from(last > first));
    }
    assert!(fell_back > 0 && deepened > 0, "{fell_back} fell back, and {deepened} became deeper");
}

/// In 0.56 the first value of 64 is that of heap 22,778.
#[test]
fn a_value_with_a_new_bit_ends_a_window() {
    for vectors in Vectors::available() {
        let table = assert_goes_on_as(windowed("0.56", 22_700, vectors).unwrap(), &whole("0.56", 22_800));
        assert_eq!((table.values().len(), table.get(22_778)), (22_800, Some(64)));
    }
}

#[test]
fn any_one_wrong_draft_of_too_large_a_value_is_caught() {
    let table = extended("0.106", 1 << 16, 1 << 17);
    let (window, mut draft, mut rng) = (table.window().unwrap(), Draft::default(), Rng::new(2));
    window.draft(&mut draft, &window.latest, window.len()..window.len() + BLOCK as u64);
    let (scheme, history, first) = (&window.trail.scheme, window.history(), window.len());
    let (truth, mut caught) = (whole("0.106", first + BLOCK as u64), 0);
    for count in (0..300).map(|_| 1 + rng.below(BLOCK as u64) as usize) {
        // The last heap claims the largest symbol, which is right only if all smaller rare values are options.
        let (heap, mut symbols) = (first + count as u64 - 1, draft.symbols.clone());
        symbols[history + count - 1] = 15;
        let value = |heap: u64| truth.get(heap).unwrap();
        let parts = 0..=window.witnesses.depth() as u64;
        let options = parts.fold(0u64, |set, part| set | 1 << (value(part) ^ value(heap - 3 - part)));
        let lacks = (0..scheme.value(heap, 15)).any(|rare| !scheme.is_common(heap, rare) && options >> rare & 1 == 0);
        assert_eq!(window.witnesses.check(scheme, (&symbols, history), first, count).is_none(), lacks, "heap {heap}");
        caught += u32::from(lacks);
    }
    assert!(caught > 0);
}

/// The periods are those of OEIS A002186 and A071430, and Czajka's for 0.56 and 0.156.
#[test]
fn a_window_that_recurs_gives_the_published_period_and_none_before() {
    for (code, kept, preperiod, period) in [
        ("0.77", 5_000, 71, 12),
        ("0.56", 40_000, 326_640, 144),
        ("0.16", 140_001, 105_351, 149_459),
        ("0.156", 20_000, 3_479, 349),
    ] {
        let mut table = extended(code, kept, (preperiod + period).max(kept + 1));
        let found = |table: &GrundyTable| table.window().unwrap().recurrence(table.values());
        assert_eq!(found(&table), None, "{code}");
        table.extend_to(6 * PAGE as u64, &Job::new()).unwrap();
        for _ in 0..2 {
            assert_eq!(found(&table).map(Recurrence::preperiod_and_period), Some((preperiod, period)), "{code}");
            table.window.as_mut().unwrap().trail.thin();
        }
    }
}

#[test]
fn a_thinned_or_cut_trail_still_knows_its_values_and_their_largest() {
    let (len, mut rng) = (5 * PAGE as u64, Rng::new(3));
    let (mut table, wanted) = (extended("0.104", 9_001, 3 * PAGE as u64), whole("0.104", len));
    table.window.as_mut().unwrap().trail.thin();
    let table = assert_goes_on_as(assert_goes_on_as(table, &wanted).cut_after(len / 2).unwrap(), &wanted);
    for first in (0..40).map(|_| rng.below(len)).collect::<Vec<_>>().into_iter().chain([0, 9_000, 9_001]) {
        let heaps = first..first + rng.below(len - first).min(1 << rng.below(22)) + 1;
        assert_eq!(table.largest(heaps.clone()), wanted.largest(heaps.clone()), "{heaps:?}");
    }
    let short = table.cut_after(20_000).unwrap();
    assert_eq!(short.values(), whole("0.104", 20_001).values());
}

#[test]
fn a_checkpoint_with_a_window_goes_on_and_so_does_that_of_version_2() {
    let folder = tempfile::tempdir().unwrap();
    let (path, wanted) = (folder.path().join("window"), whole("0.104", 4 * PAGE as u64));
    extended("0.104", 5_000, 600_001).save(FileDraft::new(&path).unwrap()).unwrap();
    for path in [&path, std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/table-v2.checkpoint"))]
    {
        let table = GrundyTable::load(wanted.game(), path).unwrap();
        assert_eq!((table.values().len(), table.len()), (5_000, 600_001));
        assert_eq!(assert_goes_on_as(table, &wanted).values().len(), 5_000);
    }
    let bytes = std::fs::read(&path).unwrap();
    for damaged in
        [&bytes[..bytes.len() - 1], &[&bytes[..bytes.len() - 9], b"\x07\x07", &bytes[bytes.len() - 7..]].concat()]
    {
        std::fs::write(&path, damaged).unwrap();
        assert!(GrundyTable::load(wanted.game(), &path).err().unwrap().to_string().contains("damaged"));
    }
}
