//! Saved games of each version, whole and damaged.

use serde_json::Value;

use crate::notation::sample_games;
use crate::record::samples::{random, through};
use crate::record::stored::is_json;
use crate::record::{Record, SavedGame};
use crate::{Job, Rng};

fn json_of(record: Record) -> String {
    let mut bytes = Vec::new();
    SavedGame { record, agents: [None, Some("optimal".into())], seed: 7 }.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn sample() -> String {
    json_of(through("lasker", &["5 1", "2 1 3", "2 1 0", "0 1 0", "0 0 0"]))
}

#[test]
fn every_game_comes_back_as_it_was_saved() {
    let mut rng = Rng::new(5);
    for game in sample_games() {
        let mut record = random(&game, &mut rng);
        if rng.chance(0.3) && !record.moves.is_empty() {
            record.rewind(record.moves.len() - 1);
            record.forfeit("no \"answer\"");
        }
        let read = SavedGame::from_json(&json_of(record.clone()), &Job::new()).unwrap().record;
        assert_eq!((read.start(), read.moves(), read.ending()), (record.start(), record.moves(), record.ending()));
    }
}

#[test]
fn the_sample_of_version_1_opens() {
    let saved = SavedGame::from_json(include_str!("../../../tests/samples/game-v1.json"), &Job::new()).unwrap();
    assert_eq!((saved.record.moves().len(), saved.record.ending().winner()), (4, Some(1)));
    assert_eq!((saved.agents, saved.seed), ([None, Some("optimal".into())], 7));
}

#[test]
fn the_sample_of_version_2_opens_and_is_written_as_it_was() {
    let text = include_str!("../../../tests/samples/game-v2.json");
    let (saved, mut written) = (SavedGame::from_json(text, &Job::new()).unwrap(), Vec::new());
    let record = saved.record();
    assert_eq!((record.group(), record.help_used(0), record.help_used(1)), (Some("Owls"), (1, 1), (0, 0)));
    saved.write(&mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap(), text);
    for (old, new) in [("Owls", "Larks"), ("\"hints\":1", "\"hints\":0"), ("blunder", "winning"), ("Z\"", "+01\"")] {
        let error = SavedGame::from_json(&text.replace(old, new), &Job::new()).unwrap_err();
        assert!(error.to_string().contains("checksum"), "{error}");
    }
}

#[test]
fn each_kind_of_edit_is_named() {
    for (old, new, said) in [
        ("\"version\": 2", "\"version\": 3", "upgrade nimlab"),
        ("{\"3\":\"0\"}", "{\"3\":\"4\"}", "move 2: `{\"3\":\"4\"}` is not a legal move from 2 1 3"),
        ("{\"3\":\"0\"}", "{\"0\":\"0\"}", "no pile 0"),
        ("\"second\"", "\"first\"", "ending"),
        ("Ann", "Eve", "checksum"),
        ("\"seed\"", "\"sead\"", "missing field `seed`"),
    ] {
        let error = SavedGame::from_json(&sample().replace(old, new), &Job::new()).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_and_a_reformatted_one_is_not() {
    let text = sample();
    for end in 1..text.trim_end().len() {
        assert!(is_json(&text[..end]));
        assert!(SavedGame::from_json(&text[..end], &Job::new()).unwrap_err().to_string().contains("cut short"));
    }
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<Value>(&text).unwrap()).unwrap();
    assert_eq!(SavedGame::from_json(&pretty, &Job::new()).unwrap().record.moves().len(), 4);
}
