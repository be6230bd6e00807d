use std::collections::{HashMap, HashSet};

use super::*;
use crate::agents::{Agent, Entrant, Forfeit, Turn};
use crate::arena::{Bounds, Practice, Side};
use crate::rules::PileGame;
use crate::solver::Verdict;
use crate::solver::brute_force::BruteForce;
use crate::{Convention, ErrorKind, Game, Job, Move, Pile, Position, Rng};

/// Take one counter, and leave the pile in any of three states. From state 2 a pile may be split in three.
struct Twins;

impl PileGame for Twins {
    fn options(&self, pile: Pile) -> impl Iterator<Item = Position> {
        let states = (0..3).filter(move |_| pile.size() > 0);
        let split = (pile.state() == 2 && pile.size() > 2).then(|| Position::new([1, 1, pile.size() - 2]));
        states.map(move |state| Position::from_iter([Pile::with_state(pile.size() - 1, state)])).chain(split)
    }
}

fn games() -> Vec<Game> {
    let sum = Game::sum(["nim", "lasker"].map(|name| name.parse().unwrap())).unwrap();
    let normal = Game::listed().into_iter().map(|listed| listed.1).chain([sum, Game::from_piles(Twins)]);
    normal.flat_map(|game| [game.clone(), game.with_convention(Convention::Misere)]).collect()
}

fn from(name: &str, start: &[u64]) -> Environment {
    Environment::new(name.parse().unwrap(), vec![Position::new(start.iter().copied())])
}

fn begun(environment: Environment, boards: usize) -> Boards {
    let mut boards = environment.prepare(boards, &Job::new()).unwrap();
    boards.restart(&Job::new()).unwrap();
    boards
}

fn position(boards: &Boards) -> Position {
    boards.positions().next().unwrap().clone()
}

fn marked(mask: &[bool]) -> Vec<usize> {
    (0..mask.len()).filter(|&action| mask[action]).collect()
}

#[test]
fn every_game_has_the_moves_of_its_rules_and_the_verdicts_of_search() {
    for game in games() {
        let (job, mut search) = (Job::new(), BruteForce::new(&game));
        let mut boards = begun(Environment::new(game.clone(), Bounds::of(&game, 0..=4)), 1);
        let (actions, mut meanings) = (boards.actions().clone(), HashMap::new());
        let bounds = actions.observation_bounds();
        for _ in 0..120 {
            let (before, mask, seen) = (position(&boards), boards.masks(), actions.observe(boards.positions()));
            actions.admit(&before).unwrap();
            assert_eq!(seen.len(), bounds.len());
            assert!(seen.iter().zip(&bounds).all(|(&number, &most)| number as u64 <= most), "{game}: {before}");
            assert!(before.sizes().zip(&seen).all(|(size, &shown)| size == shown as u64));

            assert_eq!(mask, actions.mask(&before));
            let chosen = |action| actions.chosen(&before, action);
            assert!((0..=mask.len()).all(|action| chosen(action).is_some() == (mask.get(action) == Some(&true))));
            let moves = |mask: &[bool]| marked(mask).into_iter().filter_map(chosen).collect::<HashSet<_>>();
            assert_eq!(moves(&mask), game.moves(&before).into_iter().collect(), "{game}: {before}");
            assert_eq!(moves(&mask).len(), marked(&mask).len(), "{game}: {before}");
            assert_eq!(moves(&boards.winning_masks().unwrap()), search.winning_moves(&before), "{game}: {before}");
            for action in marked(&mask) {
                let meaning = chosen(action).map(|made| (made.changes()[0].0, made.removed(&before)));
                assert_eq!(*meanings.entry(action).or_insert(meaning), meaning, "{game}: action {action}");
            }

            let action = boards.random_actions()[0];
            let (outcome, after) = (boards.step(&[action], &job).unwrap()[0], position(&boards));
            assert_eq!(after, before.after(&chosen(action).unwrap()));
            assert_eq!(outcome.verdict(), Some(Verdict::of(search.is_won(&before), search.is_won(&after))));
            assert_eq!(outcome.won(), (!game.has_move(&after)).then(|| !game.is_misere()), "{game}: {after}");
            boards.restart(&job).unwrap();
        }
    }
}

#[test]
fn actions_are_numbered_as_the_manual_says() {
    let words = |name, start: &[u64], action| {
        let boards = begun(from(name, start), 1);
        let said = boards.actions().chosen(&position(&boards), action).map(|made| made.in_words(&position(&boards)));
        (boards.actions().count(), boards.actions().observation_bounds().len(), said.unwrap_or_default())
    };
    assert_eq!(words("nim", &[3, 4, 5], 5 + 2), (15, 3, "take 3 from pile 2".into()));
    assert_eq!(words("nim", &[3, 4, 5], 3), (15, 3, String::new()));
    assert_eq!(words("lasker", &[3, 4, 5], 5), (12 * 7, 12, "split pile 1 into 1 and 2".into()));
    assert_eq!(words("zero-move", &[2, 2], 1), (6, 4, "take 1 from pile 1".into()));
    assert_eq!(words("wythoff", &[2, 3], 2), (7, 2, "take 1 from pile 2".into()));
}

#[test]
fn winning_actions_beat_every_opponent_from_either_seat() {
    for (name, opponent) in [("nim", "random"), ("misere", "optimal"), ("lasker", "mcts:5"), ("wythoff", "greedy")] {
        for (seat, side) in [(Seat::First, Side::Won), (Seat::Second, Side::Lost)] {
            let (game, job): (Game, _) = (name.parse().unwrap(), Job::new());
            let environment = Environment::new(game.clone(), Bounds::of(&game, 1..=5)).seat(seat).only(Some(side));
            let mut boards = begun(environment.opponent(Some(opponent.parse().unwrap())), 8);
            let mut results = Vec::new();
            for _ in 0..15 {
                let masks = boards.winning_masks().unwrap();
                let actions: Vec<_> = masks.chunks(boards.actions().count()).map(|mask| marked(mask)[0]).collect();
                for outcome in boards.step(&actions, &job).unwrap() {
                    assert!(outcome.reply().is_none_or(|reply| reply == Verdict::AlreadyLost));
                    results.extend(outcome.won());
                }
                boards.restart(&job).unwrap();
            }
            assert!(results.len() >= 8 && results.iter().all(|&won| won), "{name}");
        }
    }
}

#[test]
fn random_play_wins_as_often_as_it_should() {
    // From 1 2 only taking 1 from pile 2 wins by force, and against chance emptying pile 1 wins half the time.
    let (mut boards, job) = (begun(from("nim", &[1, 2]).opponent(Some("random".parse().unwrap())), 6_000), Job::new());
    let actions = boards.random_actions();
    let outcomes = boards.step(&actions, &job).unwrap();
    let share = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count() as f64 / 6e3;
    assert!((share(|outcome| outcome.verdict() == Some(Verdict::Winning)) - 1.0 / 3.0).abs() < 0.025);
    assert!((share(|outcome| outcome.won() == Some(false)) - 0.5).abs() < 0.025);
}

#[test]
fn an_illegal_action_and_a_forfeit_end_the_game() {
    struct Quitter;
    impl Agent for Quitter {
        fn choose(&mut self, _: &mut Turn<'_>) -> Result<Move, Forfeit> {
            Err(Forfeit::resign("it is late"))
        }
    }
    let (against, job) = (from("nim", &[3, 4, 5]).opponent(Some(Entrant::own("quitter", || Quitter))), Job::new());
    let mut boards = begun(against.clone(), 3);
    let outcomes = boards.step(&[3, usize::MAX, 0], &job).unwrap();
    let ends: Vec<_> = outcomes.iter().map(|outcome| (outcome.verdict(), outcome.won())).collect();
    assert_eq!(ends, [(None, Some(false)), (None, Some(false)), (Some(Verdict::Blunder), Some(true))]);
    assert!(boards.take_forfeit().is_some() && boards.take_forfeit().is_none());
    assert!(boards.step(&[0; 3], &job).unwrap_err().to_string().contains("over"));
    let error = against.seat(Seat::Second).prepare(1, &job).unwrap().restart(&job).unwrap_err();
    assert!(error.to_string().contains("it is late"), "{error}");
}

#[test]
fn too_many_actions_are_refused() {
    let wide = |name: &str, largest| (name.parse().unwrap(), Bounds::of(&name.parse().unwrap(), 0..=largest).into());
    let cases: [(Game, Practice); 3] = [wide("nim", 10_000_000), wide("moore:2", 1_000), wide("lasker", 200)];
    for (game, starts) in cases {
        let refusal = Environment::new(game, starts).prepare(1, &Job::new()).err().unwrap();
        assert_eq!(refusal.kind(), ErrorKind::Limit, "{refusal}");
    }
}

#[test]
fn labels_are_those_of_search() {
    for game in games() {
        let (piles, mut rng, mut search) = (game.usual_pile_count(), Rng::new(3), BruteForce::new(&game));
        let sizes: Vec<_> = (0..40 * piles).map(|_| rng.below(5)).collect();
        let labels = Labels::of(&game, &sizes, piles, &Job::new()).unwrap();
        for ((row, won), grundy) in sizes.chunks(piles).zip(labels.won()).zip(labels.grundy()) {
            assert_eq!(won, search.is_won(&Position::new(row.iter().copied())), "{game}: {row:?}");
            assert!(grundy.is_none_or(|value| !game.is_misere() && (value > 0) == won), "{game}: {row:?}");
        }
    }
    let huge = Labels::of(&Game::default(), &[10u64.pow(18), 1], 2, &Job::new()).unwrap();
    assert!(huge.grundy().eq([Some(10u64.pow(18) + 1)]));
}
