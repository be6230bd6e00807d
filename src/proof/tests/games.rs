//! Theorems against play.

use std::collections::HashMap;

use proptest::prelude::*;

use super::{decided, misere, proved, script, take, variant};
use crate::grundy::GrundyTable;
use crate::job::Job;
use crate::positions::tests::by_definition;
use crate::proof::checker::{Logic, Model};
use crate::proof::guess::tuples;
use crate::proof::{Certificate, Claim, Decision, Numeration, Prover, Theorem, built_in, twin};
use crate::rng::seeded_cases;
use crate::rules::typed::lower;
use crate::rules::{GO_ON, Game, Pile, Position, STOP};

const HUGE: u64 = 1_000_000_000_000_000_000;
const LASKER: &str = "n % 4 == 3 and n + 1 or n % 4 == 0 and n > 0 and n - 1 or n";
const DELETE_NIM: &str = "function position_moves(a, b)
  for x = 0, a - 1 do leave(x, a - 1 - x) end
  for x = 0, b - 1 do leave(x, b - 1 - x) end
end";

fn winning_results(theorem: &Theorem, position: &Position, most: usize) -> Vec<Position> {
    let mut results = Vec::new();
    let _ = theorem.visit_winning_moves(position, |winning| {
        results.push(position.after(winning));
        if results.len() < most { GO_ON } else { STOP }
    });
    results.sort();
    results
}

/// Every position of so many piles below `side` must be covered, and answered as play answers it.
fn assert_agrees_with_play(theorem: &Theorem, piles: usize, side: i64) {
    let (game, job, mut known) = (theorem.game(), Job::new(), HashMap::new());
    for sizes in tuples(0..=side - 1, piles) {
        let position = Position::new(sizes.iter().map(|&size| size as u64));
        if game.admit(&position, &job).is_err() {
            assert_eq!(theorem.is_lost(&position), None);
            continue;
        }
        let value = by_definition(game, position.clone(), &mut known);
        assert_eq!(theorem.is_lost(&position), Some(value == 0), "{game} at {position}");
        assert!(theorem.value(&position).is_none_or(|claimed| claimed == value), "{game} at {position}");
        let mut results: Vec<Position> = game.moves(&position).iter().map(|chosen| position.after(chosen)).collect();
        results.retain(|result| by_definition(game, result.clone(), &mut known) == 0);
        results.sort();
        assert_eq!(winning_results(theorem, &position, usize::MAX), results, "{game} at {position}");
    }
}

fn counterexample(game: &Game, claim: Claim) -> String {
    let verdict = decided(game, claim);
    verdict.counterexample().unwrap_or_else(|| panic!("{game}: {verdict:?}")).to_string()
}

fn reason(game: &Game, steps: u64) -> String {
    Prover::new(game).steps(steps).run(&Job::new()).unwrap().reason().expect("unknown").to_owned()
}

#[test]
fn the_founding_games_are_proved_from_their_rules_in_both_conventions() {
    let statements = [
        ("nim", "G(n) = n."),
        ("lasker", "G(n) = n - 1 where n mod 4 is 0, n where n mod 4 is 1 or 2, n + 1 where n mod 4 is 3."),
        ("zero-move", "G(n) = n - 1 for even n, n + 1 for odd n."),
    ];
    for (name, statement) in statements {
        for game in [variant(name), misere(variant(name))] {
            let theorem = proved(&game);
            assert!(theorem.statement().contains(statement), "{}", theorem.statement());
            assert_agrees_with_play(&theorem, 3, 6);
        }
    }
}

#[test]
fn the_text_of_each_built_in_game_has_its_moves() {
    let single = "nim lasker zero-move grundy fibonacci kayles 0.3F 4.[3] 0.1[72] 4.F8 subtract:1,3-6,9 allbut:2,3,7 \
                  subtract:fibonacci subtract:powers-of-2";
    let coupled = [("wythoff", 2), ("moore:1", 2), ("moore:2", 3), ("moore:3", 2), ("staircase", 4)];
    for (name, piles) in single.split_whitespace().map(|name| (name, 1)).chain(coupled) {
        let game = variant(name);
        let (job, source) = (Job::new(), built_in::source_of(&game, piles).unwrap());
        let numeration = if name == "subtract:fibonacci" { Numeration::Zeckendorf } else { Numeration::BINARY };
        let rules = lower(&source, Some(piles)).unwrap().ok().unwrap();
        let model = Model::new(&mut Logic::new(numeration, u64::MAX, &job), &rules).unwrap();
        let count = if model.arity() == 1 { 40 } else { 400 };
        assert_eq!(twin::disagreement(&model, &game, count, &job).unwrap(), None, "{name}");
        if name == "lasker" {
            assert_eq!(twin::disagreement(&model, &variant("nim"), count, &job).unwrap(), Some(Position::new([2])));
        }
    }
}

#[test]
fn coupled_games_are_learned_and_stated() {
    let theorem = proved(&script(DELETE_NIM));
    assert!(theorem.statement().contains("lost exactly when a and b are both even"), "{}", theorem.statement());
    assert_agrees_with_play(&theorem, 2, 12);
    for game in [variant("wythoff"), misere(variant("wythoff"))] {
        let theorem = proved(&game);
        assert_eq!(theorem.numeration(), Numeration::Zeckendorf);
        assert_agrees_with_play(&theorem, 2, 20);
    }
    for (name, piles) in [("moore:2", 3), ("staircase", 4)] {
        let verdict = Prover::new(&variant(name)).pile_count(piles).run(&Job::new()).unwrap();
        assert_agrees_with_play(verdict.theorem().unwrap(), piles, 4);
    }
}

#[test]
fn huge_positions_get_winning_moves() {
    // Consecutive Fibonacci numbers, the smaller of even index, are a lost pair.
    let (small, large) = (259_695_496_911_122_585, 420_196_140_727_489_673);
    let wythoff = proved(&variant("wythoff"));
    let (lost, won) = (Position::new([large, small + large]), Position::new([large + 77, small + large + 77]));
    assert_eq!([&lost, &won].map(|position| wythoff.is_lost(position)), [Some(true), Some(false)]);
    assert!(winning_results(&wythoff, &won, 9).contains(&lost));

    let (game, position) = (variant("lasker"), Position::new([HUGE - 1, 12_345_678_901_234_568]));
    let lasker = proved(&game);
    assert_eq!(lasker.value(&position), Some(HUGE ^ 12_345_678_901_234_567));
    let results = winning_results(&lasker, &position, 50);
    assert!(!results.is_empty());
    assert!(
        results.iter().all(|result| game.move_to(&position, result).is_some() && lasker.is_lost(result) == Some(true))
    );
}

#[test]
fn a_theorem_answers_only_what_it_covers() {
    let halving = proved(&take("k <= n // 2"));
    assert_eq!(halving.is_lost(&Position::new([0, (1 << 59) - 1])), Some(true));
    assert_eq!(halving.is_lost(&Position::new([3, 7])), None);
    assert_eq!(halving.value(&Position::new([3])), None);
    assert_eq!(proved(&variant("zero-move")).pile_value(Pile::with_state(5, 2)), None);
    assert_eq!(proved(&variant("nim")).pile_value(Pile::with_state(5, 1)), None);
    assert_eq!(proved(&script(DELETE_NIM)).is_lost(&Position::new([2, 2, 2])), None);
}

#[test]
fn a_false_claim_is_refuted_where_it_is_false() {
    let lasker = variant("lasker");
    assert_eq!(decided(&lasker, Claim::value(LASKER)).status(), Decision::Proved);
    assert_eq!(decided(&lasker, Claim::losing("n == 0")).status(), Decision::Proved);
    assert_eq!(counterexample(&lasker, Claim::value("n")), "3");
    assert_eq!(counterexample(&lasker, Claim::value("n - 1")), "0");
    assert_eq!(counterexample(&lasker, Claim::value(format!("n == 987654321012 and 0 or ({LASKER})"))), "987654321012");
    assert_eq!(counterexample(&lasker, Claim::losing("n == 0 or n == 987654321012")), "987654321012");
    assert_eq!(counterexample(&misere(lasker), Claim::losing("n == 0")), "0");
    assert_eq!(counterexample(&take("k <= 1000"), Claim::losing("n == 0")), "1001");
    assert_eq!(counterexample(&variant("grundy"), Claim::losing("n < 3")), "4");
    for (a, b) in [(14, 2), (987_654_321_013u64, 123_456_789_012u64)] {
        let claim = Claim::losing(format!("(a % 2 + b % 2 == 0) ~= (a == {a} and b == {b})"));
        assert_eq!(counterexample(&script(DELETE_NIM), claim), format!("{a} {b}"));
    }
    // Play counts upwards here, so the check also fails at 96, where the claim is right.
    let race = script("function moves(n) for k = 1, 3 do if n + k <= 100 then leave(n + k) end end end");
    assert_eq!(counterexample(&race, Claim::losing("n >= 100 or n % 4 == 0 or n == 97")), "97");
}

#[test]
fn a_claim_without_a_state_is_about_fresh_piles() {
    let (game, fresh) = (variant("zero-move"), "n == 0 and 0 or n % 2 == 1 and n + 1 or n - 1");
    assert_eq!(decided(&game, Claim::value(fresh)).status(), Decision::Proved);
    assert_eq!(decided(&game, Claim::value(format!("state == 1 and n or ({fresh})"))).status(), Decision::Proved);
    assert_eq!(counterexample(&game, Claim::value(format!("state == 7 and n or ({fresh})"))), "1:1");
    let theorem = decided(&variant("fibonacci"), Claim::losing("is_fibonacci(n)"));
    assert_agrees_with_play(theorem.theorem().unwrap(), 1, 40);
}

#[test]
fn hexadecimal_periods_are_proved_and_a_long_coincidence_is_not() {
    let job = Job::new();
    let claim = |name: &str, preperiod: u64, period: u64, saltus| {
        let table = GrundyTable::compute(&variant(name), preperiod + period, &job).unwrap();
        let values: Vec<u64> = (0..preperiod + period).filter_map(|size| table.get(size)).collect();
        Claim::period(&values, preperiod, saltus)
    };
    assert_eq!(decided(&variant("0.F8"), claim("0.F8", 7, 6, 4)).status(), Decision::Proved);
    assert!(proved(&variant("0.B8")).statement().contains("G(n + 7) = G(n) + 4 for n ≥ 9"));
    assert_eq!(decided(&variant("0.F8"), claim("0.F8", 6, 6, 4)).status(), Decision::Refuted);
    let prover = Prover::new(&variant("0.F6")).claim(claim("0.F6", 604, 43, 32)).steps(5_000_000);
    assert_ne!(prover.run(&job).unwrap().status(), Decision::Proved);
}

#[test]
fn what_cannot_be_proved_says_why() {
    let cases = [
        ("function moves(n)\n for k = 1, n do\n  if k * k <= n then leave(n - k) end end end", "line 3"),
        ("function moves(n) for k = 1, n do if gcd(n, k) == 1 then leave(n - k) end end end", "`gcd`"),
        ("function moves(n) if n > 10^9 then leave(n + 1) elseif n > 0 then leave(n - 1) end end", "never end"),
        ("function moves(n) if n == 5000 then leave(n, 1) elseif n > 0 then leave(n - 1) end end", "never end"),
        ("function moves(n) if n > 0 then leave(n == 777777 and -1 or n - 1) end end", "pile 777777"),
        ("function moves(n) assert(n ~= 10^12) if n > 0 then leave(n - 1) end end", "pile 1000000000000"),
        (
            "function moves(n) for k = 1, n do if is_power(k, 3) and k & n == 0 then leave(n - k) end end end",
            "needs base",
        ),
    ];
    for (text, why) in cases {
        let reason = reason(&script(text), Prover::USUAL_STEPS);
        assert!(reason.contains(why), "{text}: {reason}");
    }
    assert!(reason(&variant("officers"), 2_000_000).contains("passed the check"));
    assert!(reason(&misere(variant("kayles")), 20_000_000).contains("as in Nim"));
    assert!(reason(&variant("lasker"), 100).contains("more steps"));
}

#[test]
fn an_emptied_pile_may_keep_a_state() {
    let game =
        script("function moves(n, last) for k = 1, min(n, 5) do if k ~= last then leave({n - k, k}) end end end");
    assert_agrees_with_play(&proved(&game), 2, 12);
    let live =
        script("function moves(n, s) if s > 0 then leave({n, s - 1}) elseif n > 0 then leave({n - 1, 1}) end end");
    assert_eq!(proved(&live).is_lost(&Position::new([3])), None);
}

#[test]
fn a_short_loop_may_use_its_counter_as_a_constant() {
    let game =
        script("function moves(n) for k = 1, 3 do if n >= k * k and n % k == 0 then leave(n - k * k) end end end");
    assert_agrees_with_play(&proved(&game), 2, 25);
}

#[test]
fn splits_that_depend_on_their_parts_are_proved() {
    let game = script(
        "function moves(n)
           for left = 0, n - 1 do leave(left) end
           for a = 1, n - 1, 2 do leave(a, n - a) end
         end",
    );
    let theorem = proved(&game);
    let table = GrundyTable::compute(&game, 300, &Job::new()).unwrap();
    assert!((0..=300).all(|size| theorem.pile_value(Pile::new(size)) == table.get(size)));
}

fn random_code() -> impl Strategy<Value = Game> {
    let digits = prop::collection::vec(prop::sample::select(vec!['0', '1', '2', '3', '3', '5', '7']), 1..4);
    (digits, any::<bool>()).prop_map(|(digits, repeats)| {
        variant(&format!("0.{}{}", String::from_iter(digits), if repeats { "[3]" } else { "1" }))
    })
}

fn random_coupled_rules() -> impl Strategy<Value = String> {
    let moves = prop::sample::select(vec![
        "for k = 1, a do leave(a - k, b) end",
        "for k = 1, b do leave(a, b - k) end",
        "for k = min(a, 3), 1, -1 do leave(a - k, b) end",
        "for k = 2, b, 2 do leave(a, b - k) end",
        "if a > 0 then leave(b, a - 1) end",
        "if a > 1 then leave(a - 2, b + 1) end",
        "if a > 0 and b > 0 then leave(a - 1, b - 1) end",
        "if b > a then leave(a, a) end",
        "if b % 3 == 1 then leave(a, b // 2) end",
        "for x = 0, a - 1 do leave(x, a - 1 - x) end",
    ]);
    let positions = prop::sample::select(vec!["true", "true", "a >= b", "a + b ~= 5"]);
    (prop::collection::vec(moves, 1..4), positions).prop_map(|(moves, positions)| {
        format!(
            "function position_moves(a, b) {} end function is_position(a, b) return {positions} end",
            moves.join(" ")
        )
    })
}

fn quickly_proved(game: Game, is_misere: bool) -> Option<Theorem> {
    let (game, job) = (if is_misere { misere(game) } else { game }, Job::new());
    let theorem = Prover::new(&game).steps(3_000_000).run(&job).unwrap().theorem()?.clone();
    theorem.certificate().check(Certificate::USUAL_STEPS, &job).unwrap();
    Some(theorem)
}

proptest! {
    #![proptest_config(seeded_cases(24))]

    #[test]
    fn a_proved_code_agrees_with_a_long_table(game in random_code(), is_misere: bool) {
        let theorem = quickly_proved(game, is_misere);
        prop_assume!(theorem.is_some());
        let theorem = theorem.unwrap();
        let covers_sums = theorem.is_lost(&Position::new([1, 1])).is_some();
        assert_agrees_with_play(&theorem, 1 + usize::from(covers_sums), if covers_sums { 10 } else { 60 });
        if covers_sums && !is_misere {
            let table = GrundyTable::compute(theorem.game(), 3000, &Job::new()).unwrap();
            prop_assert!((0..=3000).all(|size| theorem.pile_value(Pile::new(size)) == table.get(size)));
        }
    }

    #[test]
    fn proved_coupled_rules_agree_with_play(rules in random_coupled_rules(), is_misere: bool) {
        let theorem = quickly_proved(script(&rules), is_misere);
        prop_assume!(theorem.is_some());
        assert_agrees_with_play(&theorem.unwrap(), 2, 20);
    }
}
