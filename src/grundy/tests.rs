//! Every kernel, on every instruction set, against the values that the moves alone give.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, prop_oneof, proptest};

use super::vector::Vectors;
use super::{ClosedForm, GrundyTable, Values, ValuesByCap, ValuesFromMoves};
use crate::notation::sample_games;
use crate::rng::seeded_cases;
use crate::{Game, Job, Pile, Rng};

fn from_moves(game: &Game, last: u64) -> Vec<u64> {
    let (mut piles, job) = (ValuesFromMoves::default(), Job::new());
    (0..=last).map(|size| piles.compute(game.pile_rules().unwrap(), Pile::new(size), &job).unwrap()).collect()
}

fn assert_kernels_give(game: &Game, wanted: &[u64]) {
    assert_kernels_go_on(game, wanted, 0);
}

/// Starts from the first `given` values, extends in uneven steps, and now and then hands the values
/// to a new kernel as a checkpoint does.
fn assert_kernels_go_on(game: &Game, wanted: &[u64], given: usize) {
    let (mut rng, last) = (Rng::new(wanted.len() as u64), wanted.len() as u64 - 1);
    for vectors in Vectors::available() {
        let mut values = Values::default();
        wanted[..given].iter().for_each(|&value| values.push(value as usize));
        let mut table = GrundyTable::continuing(game, values, vectors).unwrap();
        while table.len() <= last {
            table.extend_to(last.min(table.len() + rng.below((last - given as u64) / 2)), &Job::new()).unwrap();
            if rng.chance(0.3) {
                table = GrundyTable::continuing(game, table.values().clone(), vectors).unwrap();
            }
        }
        let wrong = (0..=last).find(|&heap| table.get(heap) != Some(wanted[heap as usize]));
        assert_eq!((wrong, table.len()), (None, last + 1), "{game} on {vectors:?}");
    }
}

#[test]
fn every_listed_game_has_the_values_of_its_moves() {
    for game in sample_games().iter().filter(|game| game.pile_rules().is_some()) {
        assert_kernels_give(game, &from_moves(game, 90));
    }
}

/// A game for each kernel, and the last heap that its moves can quickly be listed to.
fn codes_and_sets() -> impl Strategy<Value = (String, u64)> {
    let amounts = || vec(1..=14u64, 1..=6).prop_map(|set| set.iter().map(|one| format!("{one},")).collect::<String>());
    prop_oneof![
        ("[04]\\.[0-7]{1,4}", Just(300)),
        ("0\\.[0-3]{1,8}", Just(300)),
        ("0\\.[0-3]{0,4}\\[[0-3]{1,4}\\]", Just(300)),
        ("[04]\\.[0-7]{1,3}\\[[23]\\]", Just(300)),
        ("[04]\\.[0-7]{1,2}\\[[0-7]{1,3}\\]", Just(70)),
        ("[048C]\\.[0-9A-F]{1,3}", Just(70)),
        ("0\\.\\[[0-9A-F]{1,2}\\]", Just(30)),
        (amounts().prop_map(|set| format!("subtract:{set}")), Just(300)),
        (amounts().prop_map(|set| format!("allbut:{set}")), Just(300)),
    ]
}

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn random_codes_and_sets_have_the_values_of_their_moves((name, last) in codes_and_sets()) {
        let game = name.parse().unwrap();
        assert_kernels_give(&game, &from_moves(&game, last));
    }
}

#[test]
fn the_closed_forms_hold_past_one_byte_and_two() {
    for (name, last) in [("nim", 70_000), ("zero-move", 70_000), ("lasker", 3_000)] {
        let game = name.parse().unwrap();
        let form = ClosedForm::of(&game).unwrap();
        assert_kernels_give(&game, &(0..=last).map(|size| form.value(Pile::new(size))).collect::<Vec<_>>());
    }
}

/// The textbook loop over every option, for tables too long to make from the moves.
fn by_textbook(name: &str, last: usize) -> Vec<u64> {
    by_textbook_after(Vec::new(), name, last)
}

fn by_textbook_after(mut values: Vec<u64>, name: &str, last: usize) -> Vec<u64> {
    let digits = name.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
    let (digits, unequal) = if name == "grundy" { (vec![4], 1) } else { (digits.collect(), 0) };
    for heap in values.len()..=last {
        let mut seen = [false; 4096];
        for (left, digit) in (0..=heap).rev().zip(&digits) {
            if left == 0 {
                seen[0] |= digit & 1 != 0;
            } else if digit & 2 != 0 {
                seen[values[left] as usize] = true;
            }
            if left > 0 && digit & 4 != 0 {
                for part in 1..(left - unequal) / 2 + 1 {
                    seen[(values[part] ^ values[left - part]) as usize] = true;
                }
            }
        }
        values.push(seen.iter().position(|&seen| !seen).unwrap() as u64);
    }
    values
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn random_octal_codes_agree_with_the_textbook_across_blocks_and_epochs(name in "[04]\\.[0-7]{1,4}[4-7]") {
        assert_kernels_give(&name.parse().unwrap(), &by_textbook(&name, 4_500));
    }
}

#[test]
fn long_tables_agree_with_the_textbook_on_one_thread_and_several() {
    // Sparse with late rare heaps, sparse by parity, dense past a byte, and with unequal parts.
    // The last two are dense past a page of values, with several splitting amounts.
    for name in ["0.6", "0.127", "0.376", "0.06", "grundy", "0.0404", "0.764"] {
        let (game, wanted) = (name.parse().unwrap(), by_textbook(name, 24_000));
        // Below heap 16,384 several threads do just what one does.
        for (threads, given) in [(1, 0), (3, 1 << 14)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| assert_kernels_go_on(&game, &wanted, given));
        }
    }
}

#[test]
fn drafted_heaps_agree_with_the_textbook_on_one_thread_and_several() {
    // A late rare heap at 40,172, which the audit must catch. Then wide values, a mask with parity, and unequal parts.
    for (name, given) in [("0.444", 38_000), ("0.6", 34_000), ("0.104", 34_000), ("grundy", 125_000)] {
        let game = name.parse().unwrap();
        let table = GrundyTable::compute(&game, given as u64 - 1, &Job::new()).unwrap();
        let wanted = by_textbook_after((0..).map_while(|heap| table.get(heap)).collect(), name, given + 3_000);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| assert_kernels_go_on(&game, &wanted, given));
        }
    }
}

#[test]
fn fibonacci_nim_has_the_values_of_its_moves_at_every_cap() {
    let (game, job): (Game, _) = ("fibonacci".parse().unwrap(), Job::new());
    let (mut by_cap, mut by_moves) = (ValuesByCap::default(), ValuesFromMoves::default());
    by_cap.extend_to(250, &job).unwrap();
    for pile in (0..=250).flat_map(|size| (0..=size + 1).map(move |cap| Pile::with_state(size, cap))) {
        assert_eq!(by_cap.get(pile), by_moves.compute(game.pile_rules().unwrap(), pile, &job).unwrap(), "{pile:?}");
    }
}

#[test]
fn endless_sets_agree_with_their_moves_past_a_word_of_values() {
    for (name, last) in [("squares", 90_000), ("primes", 20_000), ("fibonacci", 4_000), ("factorials", 6_000)] {
        let game = format!("subtract:{name}").parse().unwrap();
        let wanted = from_moves(&game, last);
        assert!(name != "squares" || wanted.iter().any(|&value| value > 64));
        assert_kernels_give(&game, &wanted);
    }
}
