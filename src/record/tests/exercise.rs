//! The roster, the groups and the games that they owe.

use std::collections::HashSet;

use crate::record::Exercise;
use crate::{Game, Job, Limit, Position};

/// Students 1, 2… in the group Owls.
fn owls(names: &[&str]) -> Exercise {
    let mut exercise = Exercise::new(&[Position::new([1, 2]), Position::new([3, 4])]).unwrap();
    for name in names {
        let student = exercise.join(name).unwrap();
        exercise.enter_group(student, if student == 1 { "Owls" } else { " owls" }).unwrap();
    }
    exercise
}

fn labels<'a>(exercise: &'a Exercise, group: &str) -> Vec<Option<&'a str>> {
    exercise.fixtures(group).iter().map(|fixture| fixture.label()).collect()
}

#[test]
fn each_pair_owes_one_game_with_each_beginning() {
    let mut exercise = owls(&["Ann", "Bob", "Cai", "Dee"]);
    let owed: Vec<_> = exercise.fixtures("Owls").iter().map(|fixture| fixture.players()).collect();
    let ordered_pairs =
        (1..=4).flat_map(|one| (1..=4).map(move |other| [one, other])).filter(|[one, other]| one != other);
    assert_eq!((owed.len(), HashSet::from_iter(owed.clone())), (12, ordered_pairs.collect::<HashSet<_>>()));
    for (at, players) in owed.into_iter().enumerate() {
        let sitting = exercise.setup(Game::default(), players).unwrap().begin(&Job::new()).unwrap();
        let record = sitting.record();
        assert_eq!((record.name(0), record.group()), (exercise.name(players[0]), Some("Owls")));
        assert_eq!(record.start().to_string(), ["1 2", "3 4"][at / 2 % 2]);
        exercise.begin(players, "game").unwrap();
        assert!(exercise.begin(players, "again").unwrap_err().to_string().contains("already"));
    }
    let latecomer = exercise.join("Eve").unwrap();
    assert!(exercise.begin([1, latecomer], "early").is_err() && exercise.begin([1, 1], "alone").is_err());
    exercise.enter_group(latecomer, "Owls").unwrap();
    assert_eq!(labels(&exercise, "Owls"), [&[Some("game"); 12][..], &[None; 8]].concat());
}

#[test]
fn whichever_of_a_pair_asks_gets_the_same_game() {
    let mut exercise = owls(&["Ann", "Bob"]);
    let next = |exercise: &Exercise, over: &[&str]| {
        let [one, other] = [[1, 2], [2, 1]].map(|pair| exercise.next_game(pair, |label| over.contains(&label)).ok());
        assert_eq!(one, other);
        one.map(|game| game.players())
    };
    assert_eq!(next(&exercise, &[]), Some([1, 2]));
    exercise.begin([2, 1], "b").unwrap();
    assert_eq!((next(&exercise, &[]), next(&exercise, &["b"])), (Some([2, 1]), Some([1, 2])));
    exercise.begin([1, 2], "a").unwrap();
    assert_eq!(next(&exercise, &["a", "b"]), None);
    exercise.strike_out("b");
    assert_eq!(next(&exercise, &["a", "b"]), Some([2, 1]));
}

#[test]
fn a_pair_keeps_its_games_and_its_start_through_a_change_of_group() {
    let mut exercise = owls(&["Ann", "Bob", "Cai"]);
    exercise.begin([1, 3], "game").unwrap();
    exercise.enter_group(1, "Larks").unwrap();
    assert_eq!((labels(&exercise, "Owls"), exercise.begun().next().unwrap().group()), (vec![None; 2], "Owls"));
    exercise.enter_group(3, "Larks").unwrap();
    assert_eq!(labels(&exercise, "Larks"), [Some("game"), None]);
    let second = exercise.setup(Game::default(), [3, 1]).unwrap().begin(&Job::new()).unwrap();
    assert_eq!(second.record().start().to_string(), "3 4");
}

#[test]
fn no_two_students_share_a_name_or_inherit_results() {
    let mut exercise = owls(&["Zoë Li", "Bob", "Cai"]);
    for name in ["zoe\u{308}  li ", "BOB", " "] {
        assert!(exercise.join(name).is_err() && exercise.rename(3, name).is_err(), "{name}");
    }
    assert_eq!(exercise.student_named("ZOE\u{308} LI"), Some(1));
    exercise.rename(2, "BOB").unwrap();
    exercise.begin([1, 2], "game").unwrap();
    [2, 3].into_iter().for_each(|student| exercise.remove(student).unwrap());
    assert!(exercise.join("Bob").is_err() && exercise.enter_group(2, "Owls").is_err());
    assert_eq!((exercise.join("Cai").unwrap(), exercise.name(2), exercise.begun().count()), (4, "BOB", 1));
}

#[test]
fn a_full_group_or_class_refuses_one_more() {
    let mut exercise = owls(&["A", "B", "C", "D", "E", "F", "G", "H"]);
    (9..=300).for_each(|number| assert_eq!(exercise.join(&number.to_string()).unwrap(), number));
    exercise.enter_group(8, "Owls").unwrap();
    for (error, most) in [(exercise.enter_group(9, "Owls").unwrap_err(), 8), (exercise.join("Z").unwrap_err(), 300)] {
        assert_eq!((error.limit_passed(), error.most_allowed()), (Some(Limit::Setting), Some(most)));
    }
    assert_eq!((exercise.group_of(9), exercise.students().count()), (None, 300));
}
