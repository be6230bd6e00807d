use super::*;
use crate::solver::brute_force::BruteForce;
use crate::{Convention, ErrorKind, Game, Job, Position, Rng};

fn attempt(name: &str, last: u64, steps: u64) -> (QuotientSoFar, Result<()>) {
    let (game, mut search) = (name.parse::<Game>().unwrap(), GrowingQuotient::default());
    let outcome = search.extend_to(game.pile_rules().unwrap(), last, &mut Budget::of_steps(steps, &Job::new()));
    (search.quotient, outcome)
}

fn quotient(name: &str, last: u64) -> QuotientSoFar {
    let (quotient, outcome) = attempt(name, last, u64::MAX);
    outcome.unwrap();
    quotient
}

/// The figures here and for 0.07 are those of Plambeck and Siegel, as Siegel's MisereSolver gives them.
#[test]
fn whole_quotients_have_their_published_sizes() {
    for (name, order, p_count) in [("0.123", 20, 5), ("0.77", 40, 9), ("0.75", 8, 2), ("0.15", 42, 12)] {
        let found = quotient(name, 1000);
        assert_eq!((found.order(), found.p_portion().count()), (order, p_count), "{name}");
        assert!(found.period().is_some(), "{name}");
    }
}

#[test]
fn dawsons_kayles_grows_as_published() {
    let found = quotient("0.07", 30);
    assert!(found.growth.ends_with(&[(25, 144), (27, 176), (30, 360)]), "{:?}", found.growth);
    assert_eq!((found.p_portion().count(), found.period()), (65, None));
}

#[test]
fn outcomes_agree_with_plain_search_on_random_codes() {
    let (mut rng, mut wild, mut whole) = (Rng::new(6), 0, 0);
    for round in 0..120 {
        let base = if round % 4 == 0 { 16 } else { 8 };
        let digits: String = (0..2 + rng.below(2)).map(|_| format!("{:X}", rng.below(base))).collect();
        let name = format!("{}.{digits}", if round % 5 == 0 { 4 } else { 0 });
        // A quotient that ran out of budget must be right too, as far as it goes.
        let (found, outcome) = attempt(&name, 40, 100_000);
        assert!(outcome.err().is_none_or(|error| error.kind() == ErrorKind::Limit), "{name}");
        let mut search = BruteForce::new(&name.parse::<Game>().unwrap().with_convention(Convention::Misere));
        let reach = if found.period().is_some() { 20 } else { found.heaps() };
        for _ in 0..40 {
            let (mut position, mut left) = (Position::default(), 20);
            while left > 0 && position.piles().len() < 6 {
                let size = rng.below(reach.min(left + 1));
                position.piles_mut().push(Pile::new(size));
                left -= size;
            }
            assert_eq!(!found.in_p(found.image(position.piles())), search.is_won(&position), "{name}: {position}");
        }
        wild += usize::from(found.p_portion().count() > 2);
        whole += usize::from(found.period().is_some());
    }
    assert!(wild > 20 && whole > 20, "only {wild} wild and {whole} whole quotients");
}

#[test]
fn the_table_is_a_reduced_commutative_monoid() {
    let monoid = quotient("0.07", 26).verified.monoid;
    for (x, y) in monoid.elements().flat_map(|x| monoid.elements().map(move |y| (x, y))) {
        assert_eq!(monoid.times(x, y), monoid.times(y, x));
        assert_eq!(x == y, monoid.contexts(x) == monoid.contexts(y));
        assert!(monoid.elements().all(|z| monoid.times(monoid.times(x, y), z) == monoid.times(x, monoid.times(y, z))));
    }
}

#[test]
fn verification_accepts_only_the_right_image_for_each_heap() {
    let (right, mut failed_second) = (quotient("0.77", 30), 0);
    let (monoid, kinds) = (&right.verified.monoid, &right.piles.kinds);
    let mut budget = Budget::of_steps(u64::MAX, &Job::new());
    let mut so_far = Verified::of_no_kinds(monoid.clone());
    for kind in 0..kinds.len() as u32 {
        let right_image = right.verified.image(&[kind]);
        // Beside small heaps alone, elements that differ later may still act alike.
        let outcomes = |image: Element| {
            let smaller = 0..kind.checked_sub(1).map_or(1, |before| monoid.span(before)) as Element;
            let sums = smaller.flat_map(|z| std::iter::successors(Some(z), |&x| Some(monoid.times(x, image))).take(6));
            sums.map(|sum| right.in_p(sum)).collect::<Vec<_>>()
        };
        for image in 0..monoid.span(kind) as Element {
            let heap = so_far.next_as(kinds, image);
            let passed = so_far.clone().admit(heap.clone(), &mut budget).unwrap();
            assert_eq!(passed, outcomes(image) == outcomes(right_image), "kind {kind} as {image}");
            failed_second += usize::from(!passed && heap.never_moves_within_p(monoid));
        }
        assert!(so_far.admit(so_far.next_as(kinds, right_image), &mut budget).unwrap());
    }
    assert!(failed_second > 20, "only {failed_second} images failed just the second condition");
}

#[test]
fn nim_has_the_known_presentation() {
    let found = quotient("nim", 3);
    let presentation = found.presentation();
    assert_eq!(presentation.relations(), ["a^2 = 1", "b^3 = b"]);
    assert_eq!(found.p_portion().map(|element| presentation.name(element)).collect::<Vec<_>>(), ["a", "b^2"]);
}
