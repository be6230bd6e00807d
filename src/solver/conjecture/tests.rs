use super::*;
use crate::rules::Source;
use crate::solver::Solver;
use crate::solver::brute_force::BruteForce;
use crate::{Convention, ErrorKind, Job, Rng, Solution};

const HUGE: u64 = 720_000_000_000_000_000;

/// The conjecture from a table up to heap `last`, with no proof tried.
fn guessing(game: &Game, positions: &[Position], last: u64) -> Result<Solver> {
    let request = Request { game, reach: Reach::Answer(positions), last_heap: Some(last), job: &Job::new() };
    Ok(Solver { game: game.clone(), method: prepare(request, None, Error::over(Limit::PileSize, 0, "too large"))? })
}

fn conjecture(source: &Source, size: u64) -> Result<Solver> {
    guessing(&source.game()?, &[Position::new([size])], 200)
}

fn solve(source: &Source, sizes: &[u64]) -> Result<(Solution, Vec<Position>)> {
    let positions = [Position::new(sizes.iter().copied())];
    let solution = guessing(&source.game()?, &positions, 150)?.solve(&positions[0], 1_000);
    let results = solution.winning_moves().iter().map(|winning| positions[0].after(winning)).collect();
    Ok((solution, results))
}

#[test]
fn conjectures_agree_with_a_longer_table_and_find_a_real_winning_move() {
    let mut rng = Rng::new(4);
    for rule in ["k <= n // 2", "k <= n // 3", "k < n && n % k == 0", "k >= 3 && k <= 7", "gcd(n, k) == 1", "k != 2"] {
        let (game, job) = (Source::take(rule).game().unwrap(), Job::new());
        let positions: Vec<_> = (0..12).map(|_| Position::new([501 + rng.below(500), rng.below(1_000)])).collect();
        let guessed = guessing(&game, &positions, 124).unwrap();
        let exact = Solver::prepare(&game, Reach::PlayFrom(&positions), &job).unwrap();
        for position in &positions {
            let (guess, truth) = (guessed.solve(position, usize::MAX), exact.solve(position, usize::MAX));
            assert_eq!((guess.grundy(), guess.status()), (truth.grundy(), Status::Conjectured), "{rule}: {position}");
            assert_eq!(guess.winning_moves().is_empty(), !truth.first_player_wins(), "{rule}: {position}");
            assert!(guess.winning_moves().iter().all(|found| truth.winning_moves().contains(found)), "{rule}");
        }
    }
}

#[test]
fn a_huge_pile_is_halved_to_the_one_losing_pile_in_reach() {
    let (solution, results) = solve(&Source::take("k <= n // 2"), &[HUGE]).unwrap();
    assert_eq!((solution.grundy(), results), (Some(HUGE / 2), vec![Position::new([(1 << HUGE.ilog2()) - 1])]));
    assert!(!solution.lists_every_move());
}

#[test]
fn a_script_vouches_for_the_moves_of_a_huge_pile() {
    let source = Source::script("function moves(n) for k = 1, min(n, 3) do leave(n - k) end end");
    let (solution, results) = solve(&source, &[HUGE + 3, 1]).unwrap();
    assert_eq!((solution.status(), results), (Status::Conjectured, vec![Position::new([HUGE + 1, 1])]));
}

#[test]
fn losing_piles_alone_settle_one_pile_but_not_two() {
    let source = Source::take("k == n % 7 || k < n % 7 && is_prime(n + k)");
    let (solution, results) = solve(&source, &[HUGE]).unwrap();
    assert_eq!((solution.first_player_wins(), solution.grundy()), (true, None));
    assert_eq!(results, [Position::new([HUGE / 7 * 7])]);
    assert_eq!(solve(&source, &[HUGE / 7 * 7, 1]).unwrap().0.grundy(), Some(1));
    assert!(solve(&source, &[HUGE, 1]).unwrap_err().to_string().contains("does not settle"));
}

#[test]
fn where_only_the_smallest_piles_lose_a_huge_one_is_won() {
    let (solution, results) = solve(&Source::take("n % k != 0"), &[HUGE]).unwrap();
    assert_eq!((solution.grundy(), results), (None, vec![Position::new([2]), Position::new([1])]));
}

#[test]
fn a_built_in_game_with_a_saltus_is_won_by_an_even_split() {
    let (game, positions) = ("0.3F".parse().unwrap(), [Position::new([HUGE])]);
    let solver = guessing(&game, &positions, 40).unwrap();
    let result = positions[0].after(&solver.winning_move(&positions[0]).unwrap());
    assert_eq!(result, Position::new([HUGE / 2 - 1; 2]));
}

#[test]
fn a_product_that_wraps_around_makes_no_move_legal() {
    let game = Source::take("k * k <= n").game().unwrap();
    let allows = |k: u64| game.pile_rules().unwrap().confirms(Pile::new(HUGE), &[Pile::new(HUGE - k)]);
    assert!(allows(1 << 29) && !allows(1 << 32));
}

#[test]
fn without_a_pattern_the_refusal_stands() {
    let refusal = solve(&Source::take("is_square(k)"), &[HUGE]).unwrap_err();
    assert!(refusal.kind() == ErrorKind::Limit && refusal.to_string().contains("no pattern"), "{refusal}");
}

#[test]
fn a_lone_pile_in_misere_play_agrees_with_search() {
    for rule in ["k <= n // 2", "k <= 4", "k < n && n % k == 0"] {
        let game = Source::take(rule).game().unwrap().with_convention(Convention::Misere);
        let positions: Vec<_> = (250..260).chain([1, 2, 3]).map(|size| Position::new([0, size])).collect();
        let guessed = guessing(&game, &positions, 60).unwrap();
        let mut search = BruteForce::new(&game);
        for position in &positions {
            let guess = guessed.solve(position, usize::MAX);
            assert_eq!((guess.first_player_wins(), guess.grundy()), (search.is_won(position), None), "{rule}");
            assert_eq!(search.winning_moves(position), guess.winning_moves().iter().cloned().collect(), "{rule}");
        }
        assert!(guessing(&game, &[Position::new([300, 300])], 60).is_err());
    }
}

#[test]
fn a_bound_that_no_table_shows_is_not_guessed_past() {
    for bound in ["10 ^ 6", "1e+6", "1000 * 1000", "0xF4240"] {
        let refusal = conjecture(&Source::take(&format!("k <= {bound}")), 1_000_001).unwrap_err();
        assert!(refusal.to_string().contains("1,000,000"), "{refusal}");
        assert_eq!(refusal.limit_passed(), Some(Limit::PileSize), "no last heap would help");
    }
}

#[test]
fn a_pattern_that_the_moves_of_the_pile_contradict_is_refused() {
    for source in [
        Source::take("popcount(k) <= 12"),
        Source::take("k == 1 || k == 2 && popcount(n) > 12"),
        Source::script(
            "function moves(n) if n > 0 then leave(n - 1) end if popcount(n) > 12 then leave(n - 2) end end",
        ),
    ] {
        let refusal = conjecture(&source, HUGE).unwrap_err();
        assert!(refusal.to_string().contains(&format!("fails by pile {HUGE}")), "{refusal}");
    }
}

#[test]
fn a_pattern_is_held_against_larger_piles_that_are_cheap_to_prove() {
    // The named pile follows the pattern, but most large piles have no move.
    let moves = "if n > 0 and popcount(n) <= 12 then leave(n - 1) end";
    let refusal = conjecture(&Source::script(&format!("function moves(n) {moves} end")), (1 << 59) + 1).unwrap_err();
    assert!(refusal.to_string().contains("fails by pile"), "{refusal}");
    // The pattern of the first 200 heaps changes at heap 256, which is cheap to reach.
    let solver = conjecture(&Source::take("k == 1 || k == 2 && bit_length(n) > 8"), HUGE).unwrap();
    assert!(solver.reason(&Position::new([HUGE])).contains("G(n + 3) = G(n)"));
}

#[test]
fn a_fault_of_the_rules_at_the_named_pile_is_reported() {
    let source = Source::script(
        "function moves(n) if n > 0 then leave(n - 1) end if bit_length(n) > 40 then leave(n * 4) end end",
    );
    assert_eq!(conjecture(&source, HUGE).unwrap_err().kind(), ErrorKind::Input);
}
