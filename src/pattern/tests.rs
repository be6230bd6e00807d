use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::formula::Language;
use crate::rng::seeded_cases;
use crate::{Game, GrundyTable, Job};

fn game(name: &str) -> Game {
    name.parse().unwrap()
}

/// What the theorems on tables make of it, without the prover.
fn search(name: &str, last: u64) -> Pattern {
    PatternSearch::new(&game(name)).up_to(last).sequence(&Job::new()).unwrap().pattern()
}

/// A proved period holds in a longer table, and starts no earlier.
fn assert_lasts(name: &str, pattern: &Pattern, last: u64) {
    let Period { preperiod, period, saltus } = pattern.period().unwrap();
    let table = GrundyTable::compute(&game(name), last, &Job::new()).unwrap();
    let holds = |heap: u64| table.get(heap + period) == table.get(heap).map(|value| value + saltus);
    assert!((preperiod..=last - period).all(holds), "{name}");
    assert!(preperiod == 0 || !holds(preperiod - 1), "{name}");
}

/// The figures are those of OEIS A002186, A002187 and A071434.
#[test]
fn published_periods_are_proved_with_no_heap_to_spare() {
    for (name, preperiod, period, digits) in [("0.77", 71, 12, 2), ("0.137", 52, 34, 3), ("0.1377", 141, 24, 4)] {
        let pattern = search(name, 10_000);
        assert_eq!(pattern.period(), Some(Period { preperiod, period, saltus: 0 }));
        assert_eq!(pattern.checked_to(), 2 * (preperiod + period) + digits - 1);
        assert!(pattern.is_proved() && !search(name, pattern.checked_to() - 1).is_proved());
    }
}

fn games_with_a_theorem() -> impl Strategy<Value = String> {
    let set = |largest: u64| {
        vec(1..=largest, 1..=4).prop_map(|set| set.iter().map(|one| format!("{one},")).collect::<String>())
    };
    prop_oneof![
        "[04]\\.[0-7]{1,4}",
        "[048C]\\.[0-9A-F]{1,4}",
        set(20).prop_map(|set| format!("subtract:{set}")),
        set(12).prop_map(|set| format!("allbut:{set}")),
    ]
}

proptest! {
    #![proptest_config(seeded_cases(400))]

    #[test]
    fn whatever_is_proved_goes_on_holding(name in games_with_a_theorem()) {
        let pattern = search(&name, 200);
        // Half the games at least have a proof so soon, or proptest gives up.
        prop_assume!(pattern.is_proved());
        assert_lasts(&name, &pattern, 600);
    }
}

#[test]
fn periods_that_break_later_are_not_proved() {
    for (name, last) in [("0.4", 2), ("0.00000007", 7), ("subtract:1,50", 45), ("allbut:50", 45)] {
        assert!(!search(name, last).is_proved(), "{name}");
    }
    assert_eq!(search("subtract:factorials", 1000).certainty(), Certainty::Conjectured);
}

#[test]
fn austins_theorem_proves_arithmetic_periods_that_last() {
    for (name, period, saltus) in [("0.F8", 6, 4), ("0.B8", 7, 4), ("0.28", 53, 16), ("0.9C", 36, 16)] {
        let pattern = search(name, 4_096);
        assert_eq!(pattern.certainty(), Certainty::Proved(Theorem::Austin), "{name}");
        assert_eq!(pattern.period().map(|found| (found.period, found.saltus)), Some((period, saltus)), "{name}");
        assert_lasts(name, &pattern, 2 * pattern.checked_to());
    }
    let mut proofs = 0;
    for name in (0..1024).map(|code| format!("{:X}.{:02X}", code >> 8 << 2, code & 255)) {
        let pattern = PatternSearch::new(&game(&name)).up_to(200).sequence(&Job::new()).unwrap().proof();
        if let Some(proof) = pattern.filter(|proof| proof.theorem() == Theorem::Austin) {
            assert_lasts(&name, &Pattern::proved(proof, 0), 700);
            proofs += 1;
        }
    }
    assert!(proofs > 30, "only {proofs} proofs");
}

#[test]
fn a_period_that_breaks_late_is_never_proved_and_its_end_is_named() {
    let false_period = Period { preperiod: 604, period: 43, saltus: 32 };
    let early = search("0.F6", 1_928);
    assert_eq!((early.period(), early.certainty()), (Some(false_period), Certainty::Conjectured));
    for last in [1_929, 2_500] {
        assert_eq!(search("0.F6", last).broken(), Some(&Break::of_period(false_period, 1_929)));
    }
    assert_eq!(search("subtract:factorials", 6_000).broken().map(|broken| broken.heap()), Some(5_050));
    assert_eq!(search("subtract:squares", 3_000).broken(), None);
}

#[test]
fn a_longer_period_is_cut_down_to_the_least() {
    let table = GrundyTable::compute(&game("allbut:2,3,7"), 200, &Job::new()).unwrap();
    let proof = PatternSearch::new(table.game()).towards(u64::MAX, &Job::new()).unwrap().proof().unwrap();
    assert_eq!(proof.of_tame_values().least(|heap| table.get(heap).unwrap()).period(), proof.period());
    let halved = proof.least(|heap| table.get(heap).unwrap() / 2 * 2 + heap % 4 / 2);
    assert_eq!(halved.period(), Period { preperiod: 0, period: 2, saltus: 1 });
    let lasker = search("lasker", 200).period();
    assert_eq!(
        [search("nim", 200).period(), lasker].map(|found| found.unwrap().to_string()),
        ["G(n + 1) = G(n) + 1 for n ≥ 0", "G(n + 4) = G(n) + 4 for n ≥ 1"]
    );
}

#[test]
fn a_checkpoint_is_locked_and_one_longer_than_the_last_heap_tells_nothing_more() {
    let (folder, kayles, job) = (tempfile::tempdir().unwrap(), game("kayles"), Job::new());
    let path = folder.path().join("table");
    let mut checkpoint = Checkpoint::open(&path, &kayles).unwrap();
    assert!(PatternSearch::new(&kayles).checkpoint(&mut checkpoint).run(&job).unwrap().pattern().is_proved());
    assert!(Checkpoint::open(&path, &kayles).is_err_and(|error| error.to_string().contains("another run")));
    assert!(PatternSearch::new(&game("0.6")).checkpoint(&mut checkpoint).run(&job).is_err());
    drop(checkpoint);

    let (whole, mut checkpoint) = (std::fs::read(&path).unwrap(), Checkpoint::open(&path, &kayles).unwrap());
    let short = PatternSearch::new(&kayles).up_to(100).checkpoint(&mut checkpoint).run(&job).unwrap();
    assert_eq!(short.pattern().description(), search("kayles", 100).description());
    let values = PatternSearch::new(&kayles).checkpoint(&mut checkpoint).values(0..=50, &job).unwrap();
    assert_eq!((values.get(51), values.pattern().checked_to()), (None, 50));
    assert_eq!((checkpoint.heaps(), std::fs::read(&path).unwrap()), (168, whole));
}

#[test]
fn code_says_whether_it_is_proved_and_how_far_it_was_checked() {
    for language in [Language::Cpp, Language::Python] {
        let code =
            |name: &str, last| PatternSearch::new(&game(name)).up_to(last).run(&Job::new()).unwrap().code(language);
        let (proved, guessed) = (code("kayles", 500).unwrap(), code("subtract:factorials", 500).unwrap());
        assert!(proved.contains("proved for every pile, by the Guy–Smith") && proved.contains("0 to 167"), "{proved}");
        assert!(guessed.contains("conjectured") && guessed.contains("0 to 500 only"), "{guessed}");
        assert!(code("0.6", 200).is_err());
    }
}

#[test]
fn a_closed_form_continues_a_table_that_ends_within_its_first_period() {
    let job = Job::new();
    for (name, first) in [("lasker", [0, 1, 2, 4, 3, 5, 6, 8, 7]), ("zero-move", [0, 2, 1, 4, 3, 6, 5, 8, 7])] {
        let game = game(name);
        let code = |last| PatternSearch::new(&game).up_to(last).run(&job).unwrap().code(Language::Python).unwrap();
        for last in 0..5 {
            assert_eq!(code(last), code(8).replace("0 to 8", &format!("0 to {last}")));
            let values = PatternSearch::new(&game).up_to(last).values(0..=8, &job).unwrap();
            assert!((0..=8).map(|heap| values.get(heap)).eq(first.map(Some)), "{name} to {last}");
            assert_eq!((values.summary().largest(), values.summary().largest_at()), (8, 7), "{name} to {last}");
        }
    }
}

#[test]
fn normal_values_are_not_given_for_a_misere_game() {
    assert!(PatternSearch::new(&game("misere")).values(0..=5, &Job::new()).is_err());
}

#[cfg(feature = "lua")]
#[test]
fn the_prover_settles_a_conjecture_about_own_rules_either_way() {
    let found = |rule: &str| {
        let game = Game::take(rule).unwrap();
        PatternSearch::new(&game).up_to(400).run(&Job::new()).unwrap().pattern().clone()
    };
    for rule in ["k >= 3 and k <= 7", "k % 2 == 1 or k == n", "n % 2 == 1 or k % 2 == 0 and k < n"] {
        assert_eq!(found(rule).certainty(), Certainty::Proved(Theorem::Automata), "{rule}");
    }
    let bounded = found("k <= 1000000");
    assert_eq!((bounded.certainty(), bounded.broken().map(Break::heap)), (Certainty::Unknown, Some(1_000_001)));
    assert_eq!(found("k <= n // 2").certainty(), Certainty::Conjectured);
}

/// A claim that differed from the formula would be proved in its place.
#[cfg(feature = "lua")]
#[test]
fn a_formula_and_its_claim_agree() {
    let tables: [fn(u64) -> u64; 5] = [
        |n| if n < 3 { 9 } else { [n, 0, 2 * n + 1][n as usize % 3] },
        |n| n & n.wrapping_neg(),
        |n| if n > 9 && [0, 2].contains(&(n % 7)) { 0 } else { 1 + n * n * n % 1009 },
        |n| if (n + 1).is_power_of_two() { 0 } else { 1 + n * n * n % 1009 },
        |n| if n % 3 == 2 && (n / 3 + 1).is_power_of_two() { 0 } else { 1 + n * n * n % 1009 },
    ];
    for value in tables {
        let formula = crate::formula::discover(&(0..1_000).map(value).collect::<Vec<_>>()).unwrap();
        let (is_value, lua) = formula.lua().unwrap();
        // From a pile of n, taking k is allowed where the claim gives n the value k − 1, or calls it lost.
        let rule = if is_value { format!("k - 1 == ({lua})") } else { format!("k == 1 and ({lua})") };
        let game = Game::take(&rule).unwrap();
        for size in 1..400 {
            let position = crate::Position::new([size]);
            game.admit(&position, &Job::new()).unwrap();
            let taken: Vec<i128> = game.moves(&position).iter().map(|chosen| chosen.removed(&position)).collect();
            let wanted = Some(value(size)).filter(|&value| value < size && (is_value || value == 0));
            assert_eq!(taken, Vec::from_iter(wanted.map(|value| i128::from(value) + 1)), "{lua} at {size}");
        }
    }
}
