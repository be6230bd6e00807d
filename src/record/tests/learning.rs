//! Who learnt, against counts that are kept while the games are played and judged by Bouton's rule.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::notation::Assumed;
use crate::record::samples::through;
use crate::record::{Class, Player, Reading, SaveFile, Setup, Sitting};
use crate::tables::Table;
use crate::{Game, Job, Position, Rng};

fn rows(table: &Table) -> Vec<Value> {
    serde_json::from_value(json!(table)).unwrap()
}

fn is_won(position: &Position) -> bool {
    position.sizes().fold(0, |sum, size| sum ^ size) != 0
}

/// Plays at random, with hints and undos. Gives each seat's chances, finds and helped moves.
fn play_out(sitting: &mut Sitting, rng: &mut Rng) -> [[u64; 3]; 2] {
    let (mut counts, mut is_helped) = ([[0; 3]; 2], [false; 30]);
    while !sitting.is_over() {
        let (before, made) = (sitting.record().position().clone(), sitting.record().moves().len());
        if rng.chance(0.15) {
            sitting.ask_hint();
            is_helped[made] = true;
        }
        if rng.chance(0.25) && sitting.undo().is_some() {
            continue;
        }
        sitting.make(&Game::default().random_move(&before, rng).unwrap()).unwrap();
        let [chances, found, helped] = &mut counts[made % 2];
        if is_won(&before) {
            *(if is_helped[made] { helped } else { chances }) += 1;
            *found += u64::from(!is_helped[made] && !is_won(sitting.record().position()));
        }
        // Whatever is played here next is a second try.
        is_helped[made] = true;
    }
    counts
}

#[test]
fn every_count_agrees_with_one_kept_during_play() {
    let (folder, job, mut rng) = (tempfile::tempdir().unwrap(), Job::new(), Rng::new(18));
    let (mut wanted, mut files) = (BTreeMap::<String, [u64; 3]>::new(), Vec::new());
    for (game, (round, group)) in (0..5).flat_map(|round| [(round, "Owls"), (round, "Larks")]).enumerate() {
        let names = [round % 2, 1 - round % 2].map(|member| format!("{group} {member}"));
        let [first, second] = names.each_ref().map(|name| Player::named(name).unwrap());
        let setup = Setup::new(Game::default(), Position::new([4, 6, 9])).first(first).second(second);
        let mut sitting = setup.group(group).unwrap().begin(&job).unwrap();
        for (name, counts) in names.iter().zip(play_out(&mut sitting, &mut rng)) {
            for period in ["all", if round < 3 { "earlier" } else { "later" }, &format!("game {}", round + 1)] {
                for who in ["", group, name] {
                    let total = wanted.entry(format!("{who}/{period}")).or_default();
                    *total = [0, 1, 2].map(|at| total[at] + counts[at]);
                }
            }
        }
        let mut saved = sitting.saved().clone();
        saved.record.conduct.times.insert(1, Timestamp::from_second(game as i64).unwrap());
        // The files' order is the reverse of the games'.
        files.insert(0, folder.path().join(format!("{game}.json")));
        SaveFile::new(&files[0]).unwrap().save(&saved).unwrap();
    }
    let class = Reading::new().keep_moves(true).read(&files, &Assumed::default(), &job).unwrap();
    let counted = rows(&class.learning().table()).into_iter().map(|row| {
        let key = format!("{}/{}", row["name"].as_str().unwrap_or(""), row["period"].as_str().unwrap());
        (key, ["chances", "found", "helped"].map(|field| row[field].as_u64().unwrap()))
    });
    assert_eq!(counted.collect::<BTreeMap<_, _>>(), wanted);

    let moves = rows(&class.moves().unwrap());
    let count = |test: &dyn Fn(&Value) -> bool| moves.iter().filter(|row| test(row)).count() as u64;
    let in_second_games = |field: &str| count(&|row| row["player_game"] == 2 && row[field] == true);
    assert_eq!([in_second_games("chance"), in_second_games("found")], wanted["/game 2"][..2]);
    assert!(count(&|row| row["undone"] == true && row["found"] == false) > 0 && wanted["/all"][2] > 0);
    assert!(Class::read(&files, &Assumed::default(), &job).unwrap().moves().is_err());
}

#[test]
fn the_computer_is_left_out_beside_people() {
    let job = Job::new();
    let setup = Setup::new(Game::default(), Position::new([2])).second("optimal".parse().unwrap());
    let mut sitting = setup.begin(&job).unwrap();
    sitting.play("1 1").unwrap();
    sitting.agent_turn(&job).unwrap();
    let learning = Class::of([&sitting.review()]).learning();
    let chances = learning.class().chances();
    assert_eq!((learning.players().len(), chances.count(), chances.found()), (1, 1, 0));
}

#[test]
fn a_long_run_is_cut_into_periods_and_typed_games_claim_no_help() {
    let review = through("nim", &["2", "0"]).review(&Job::new()).unwrap();
    let class = Class::of(std::iter::repeat_n(&review, 25));
    let periods: Vec<_> = class.learning().periods().collect();
    assert_eq!((periods.len(), &*periods[0], &*periods[8]), (9, "1-3", "25"));
    assert_eq!(class.learning().class().periods.map(|period| period.found())[7..10], [3, 1, 0]);
    assert_eq!(rows(&class.moves().unwrap())[0]["hints"], Value::Null);
    assert_eq!(Class::of([]).learning().table().height(), 3);
}
