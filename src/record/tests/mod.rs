//! Typed games: each gives the game that its author meant, or a refusal with its line.

mod exercise;
mod layouts;
mod learning;
mod saved;
#[cfg(feature = "workbooks")]
mod workbooks;

use super::{Record, Scoresheet};
use crate::notation::Assumed;
use crate::{Job, Result};

fn read(bytes: &[u8]) -> Result<Scoresheet> {
    Scoresheet::from_bytes(bytes, &Assumed::default(), &Job::new())
}

/// Each game as `3 4/1 4: Ann, Bob`, with a star after the winner; or the refusal.
fn told(bytes: &[u8]) -> String {
    let tell = |record: &Record| {
        let positions: Vec<String> =
            (0..=record.moves().len()).map(|plies| record.position_after(plies).to_string()).collect();
        let [first, second] = [0, 1]
            .map(|seat| record.name(seat).to_owned() + if record.ending().winner() == Some(seat) { "*" } else { "" });
        format!("{}: {first}, {second}", positions.join("/"))
    };
    read(bytes)
        .map_or_else(|error| error.to_string(), |sheet| sheet.records().map(tell).collect::<Vec<_>>().join(" + "))
}

#[track_caller]
fn assert_all_give(wanted: &str, texts: &[&str]) {
    let misread: Vec<_> =
        texts.iter().map(|text| (text, told(text.as_bytes()))).filter(|read| read.1 != wanted).collect();
    assert!(misread.is_empty(), "not {wanted}: {misread:#?}");
}

#[test]
fn positions_are_read_with_whatever_stands_around_them() {
    assert_all_give(
        "2 3/2 2/0 2/0 0: Ann*, Bob",
        &[
            "players: Ann, Bob\n2 3 start\n2 2\n0 2\n0 0",
            "players: Ann, Bob\n2 3  Ann takes 1\n2 2  Bob takes 2\n0 2  Ann takes 2\n0 0",
            "players: Bob, Ann\n2 3\n2 2 (Ann)\n0 2 (Bob)\n0 0 (Ann)",
            "2 3\n2 2 Ann\n0 2 Bob\n0 0 Ann",
            "players: Ann, Bob\n2,3,first go\n2,2,good!\n0,2 <- forced\n0,0,the end",
            "Players: Ann vs Bob\nWe started with 2 and 3\n2 2\n0 2\n0 0\nAnn wins!",
            "Nim 2-3\nfirst: Ann\nsecond: Bob\n2-3\n2-2\n0-2\n0-0\nWinner: Ann",
            "players: Bob, Ann\nAnn goes first\n2 3\n2 2\n0 2\n- -\nBob lost",
            "players: Bob, Ann (Ann starts)\n(2, 3) start\n(2, 2)\n(0, 2)\n(0, 0)",
            "players: Bob (second), Ann (first)\n2 3\n2 2\n- 2\n-",
            "players: Bob, Ann\nStart: 2 3\nAnn: 2 2\nBob: 0 2\nAnn: 0 0",
            "players: Bob, Ann\nStart: 2,3\nA: 2,2\nB: 0,2\nA: 0,0",
            "Ann vs Bob\nA:2 B:3 start\nA:2 B:2 Ann\nA:0 B:2 Bob\nA:0 B:0 Ann\nGame over",
            "players: Bob, Ann\n2 3 Ann to move\n2 2\n0 2\n0 0",
            "Move 0: 2 3\nMove 1 (Ann): 2 2\nMove 2 (Bob): 0 2\nMove 3 (Ann): 0 0",
            "Tuesday 10:30\nplayers: Ann, Bob\n[2,3]\n[2,2]\n[-,2]\n[-,-]",
            "who|position\n|2 3\nAnn|2 2\n\"Bob\"|- 2\nAnn|- -",
            "# Player A B Notes\n0 2 3 good luck\n1 Ann 2 2\n2 Bob 0 2 oh dear\n3 Ann 0 0",
            "A B Name Notes\n2 3 good luck\n2 2 Ann\n0 2 Bob oh dear\n0 0 Ann",
            "Start: 2 3\nPlayer,A,B\n,2,3\nAnn,2,2\nBob,0,2\nAnn,0,0",
            "2 3\nAnn: 2 2\nBob: 0 2\nAnn: 0 0",
            "Ann: 2 3\nBob: 2 2\nAnn: 0 2\nBob: 0 0",
            "Start 2 3\n1. Ann 2 2\n2. Bob 0 2\n3. Ann 0 0",
            ",2,3\nAnn,2,2\nBob,,2\nAnn,0,0",
            "Start,2,3\nAnn,2,2\nBob,0,2\nAnn,0,0",
            "2 3\nplayers: Ann, Bob\nMove 1: 2 2\nMove 2: 0 2\nMove 3: 0 0",
            "players: Ann, Bob\n2 3 -> 2 2\n2 2 -> 0 2\n0 2 -> 0 0",
            "players: Ann, Bob\n- 2 3\n- 2 2\n- 0 2\n- 0 0",
            "Start: A: 2 B: 3\nAnn: A: 2 B: 2\nBob: B: 2\nAnn: A: 0, B: 0",
            "players: Ann, Bob\nPile 1: 2, Pile 2: 3\nPile 1: 2, Pile 2: 2\nPile 2: 2, Pile 1: 0\nPile 1: 0, Pile 2: 0",
            "move,player,a,b\n0,,2,3\n1,Ann,2,2\n2,Bob,,2\n3,ann,,\n4,,,\n,,,",
            "Player;Pile 1;Pile 2\nAnn;2;3\nBob;2;2\nAnn;0;2\nBob;0;0\nAnn wins;;",
            "Turn,A,B\nstart,2,3\nAnn,2,2\nBob,0,2\nAnn,0,0",
            "Move Player Pile 1 Pile 2\n0 start 2 3\n1 Ann 2 2\n2 Bob 0 2\n3 Ann 0 0",
            "Start: 2 3\nMove,Player,Pile 1,Pile 2\n0,,2,3\n1,Ann,2,2\n2,Bob,0,2\n3,Ann,0,0\nTotal,,4,7",
            "Start: 2 3\nMove,Player,Pile 1,Pile 2\n1,Ann,2,2\n2,Bob,0,2\n3,Ann,0,0\nWinner:,Ann,,",
            "Move,Player,Piles,\n,,A,B\n0,,2,3\n1,Ann,2,2\n2,Bob,0,2\n3,Ann,0,0",
            "Player,A,B,Notes,Winner\n,2,3,start; Ann first,\nAnn,2,2,Bob wins?,\nBob,0,2,Bob wins,\nAnn,0,0,wins,Ann",
            "| Player | A | B |\n|-|-|-|\n| - | 2 | 3 |\n| Ann | 2 | 2 |\n| Bob | - | 2 |\n| Ann | - | - |",
            "# we thought of misère\nDate: 4/3/2026\nGroup 3, week 12\nplayers: Ann, Bob # friends\n2 3\n# Bob wins if she slips\n2 2\n0 2\n0 0",
        ],
    );
    assert_all_give(
        "3/1/0: Ann, Ji-won*",
        &["Maths 101\nplayer,pile 1\n,3\nAnn,1\nJi-won,0", "Start: 3\nAnn: 1\nJi-won: 0\nJi-won won"],
    );
    assert_all_give(
        "3/1/0: Team #1, Ji Won*",
        &["who,a\n,3\nTeam #1,1\nJi Won,0", "players: Team #1, Ji Won\n3\nTeam #1: 1\nJi Won: 0\nJi Won wins"],
    );
    assert_all_give("2 3/2 2/0 2: 1, 2", &["Who A B\n2 3\n1 2 2\n2 0 2", "A B Who\n2 3\n2 2 1\n0 2 2"]);
    assert_all_give("2 2/2 0/1 0: Player 1, Player 2", &["a,b\n2,2\n2,\n1,", "2;2\n2;\n1;"]);
    assert_all_give("1 1/0 1/0 0: Player 1, Bob*", &["1 1\n0 1\n0 0\nWinner: Bob"]);
    assert_all_give("2 2/1 2: Ann*, Bob", &["players: Ann, Bob\n2 2\n1 2\nBob resigns"]);
}

#[test]
fn moves_may_stand_for_positions() {
    assert_all_give(
        "3 4 5/1 4 5/1 4 0/1 1 0: Ann, Bob",
        &[
            "players: Ann, Bob\n3 4 5\ntake 2 from pile 1\ntake 5 from pile 3\nTake 3 from pile 2",
            "3 4 5\nAnn takes 2 from pile A.\nBob took all from pile 3 (oops)\nAnn: to 1 1 0",
            "piles: 3, 4, 5\n1. Ann: take 2 from 1 -> 1 4 5\n2. Bob: 5 from 3\nMove 3, Ann: take 3 from pile 2",
            "players: Ann, Bob\n3 4 5\nFirst: take 2 from 1, good\nSecond: take 5 from 3  oh no\nFirst: take 3 from 2",
            "players: Ann, Bob\n3 4 5\n1 2\n3 5\n2 3",
            "players: Ann, Bob\n3 4 5\ntake 2 from 1\n1 4 0\ntake 3 from 2",
            "start: 3 4 5\nMove,Player,Pile,Taken\n1,Ann,1,2\n2,Bob,3,5\n3,Ann,2,3",
            "Move,Player,Pile,Taken\nstart: 3,4,5\n1,Ann,A,2\n2,Bob,C,5\n3,Ann,B,3",
            "Start,3,4,5\nWho;Count;From pile;Left\nAnn;2;1;1\nBob;5;3;0\nAnn;3;2;1",
            "start: 3 4 5\nOur log\nPlayer Heap Removed\nAnn 1 2\nBob 3 5\nAnn 2 3",
            "start: 3 4 5\nPlayer,Pile,Before,After\nAnn,1,3,1\nBob,3,5,0\nAnn,2,4,1",
            "start: 3 4 5\nPlayer,Move\nAnn,take 2 from pile 1\nBob,3 5\nAnn,to 1 1 0",
            "Move,Player,Pile,Taken\nstart,3 4 5\n1,Ann,1,2\n2,Bob,3,5\n3,Ann,2,3",
            "Red: 3 Green: 4 Blue: 5\nAnn takes 2 from red\nBob takes 5 from blue\nAnn takes 3 from green",
            "Start,Player,Pile,Taken\n3 4 5,Ann,1,2\n,Bob,3,5\n,Ann,2,3",
            "Player,Pile,Taken,A,B,C\n,,,3,4,5\nAnn,A,2,1,4,5\nBob,C,5,1,4,0\nAnn,B,3,1,1,0",
            "Player,Position,Pile,Taken\nAnn,3 4 5,1,2\nBob,1 4 5,3,5\nAnn,1 4 0,2,3",
            "Player,Position,Move\nAnn,3 4 5,take 2 from 1\nBob,1 4 5,take 5 from 3\nAnn,1 4 0,take 3 from 2",
        ],
    );
    assert_all_give("3 4/3 0/0 0: Player 1, Player 2*", &["3 4\nMoves:\n2 4\n1 3"]);
    assert_all_give(
        "5/2 3/2 0: Player 1, Player 2",
        &["Lasker's Nim\nstart: 5\nAction,Pile,Taken,Into\nsplit,1,,2+3\ntake,2,3,"],
    );
    assert_all_give(
        "2 2/2 2:1: Player 1, Player 2",
        &["game: zero-move\n2 2\npass 2", "game: zero-move\nposition,move\n2 2,\n2 2,pass on pile 2"],
    );
}

#[test]
fn whatever_says_misere_is_heeded() {
    assert_all_give(
        "1 1/0 1/0 0: Ann*, Bob",
        &[
            "Misère\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "# MISERE NIM\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "Our misère game - Ann vs Bob\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "Game 2 (misère)\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "Whoever takes the last counter loses.\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "Nim-Misère\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "players: Ann, Bob\nMisère: 1 1\n0 1\n0 0",
            "misère: yes\nplayers: Ann, Bob\n1 1\n0 1\n0 0",
            "players: Ann, Bob\n1 1\n0 1\n0 0\n(misère)",
            "players: Ann, Bob\n1 1 misère\n0 1\n0 0",
            "Misère,,\nPlayer,A,B\n,1,1\nAnn,0,1\nBob,0,0",
            "Player,A,B,Misere\n,1,1,TRUE\nAnn,0,1,TRUE\nBob,0,0,TRUE",
            "Player,A,B,Type\n,1,1,misère\nAnn,0,1,misère\nBob,0,0,misère",
            "ply,player,move,before,after,verdict,variant,convention\n1,Ann,take 1 from pile 1,1 1,0 1,winning,nim,misere\n2,Bob,take 1 from pile 2,0 1,0 0,already_lost,nim,misere",
        ],
    );
}

#[test]
fn one_sheet_holds_many_games() {
    assert_all_give(
        "1 1/0 1/0 0: Ann, Bob* + 2/1/0: Cai, Ann*",
        &[
            "Game,Player,Pile 1,Pile 2\n1,,1,1\n1,Ann,0,1\n1,Bob,0,0\n2,,2\n2,Cai,1\n2,Ann,0",
            "Game,Player,Pile 1,Pile 2\nfinal,,1,1\n,Ann,0,1\n,Bob,0,0\nreturn,,2\n,Cai,1\n,Ann,0",
            "Player,Game,Position\n,1,1 1\n,2,2\nAnn,1,0 1\nCai,2,1\nBob,1,0 0\nAnn,2,0",
            "Game,Start,Player,Pile,Taken,Winner\n1,1 1,Ann,1,1,Bob\n1,1 1,Bob,2,1,Bob\n2,2,Cai,1,1,Ann\n2,2,Ann,1,1,Ann",
            "Game 1\nplayers: Ann, Bob\n1 1\n0 1\n0 0\nBob wins\n\nGame 2\nplayers: Cai, Ann\n2\n1\n0",
            "players: Ann, Bob\n1 1\n0 1\n0 0\nWinner: Bob\nplayers: Cai, Ann\n2\n1\n0",
            "Game 1\nMove,Player,A,B\n0,,1,1\n1,Ann,0,1\n2,Bob,0,0\n\nGame 2\nMove,Player,A,B\n0,,2\n1,Cai,1\n2,Ann,0",
            "Start: 1 1\nAnn: 0 1\nBob: 0 0\nStart: 2\nCai: 1\nAnn: 0",
        ],
    );
    assert_all_give(
        "1/0: Ann, Player 2* + 1/0: Cai*, Player 2",
        &["game,who,pile 1,convention\n1,,1,misere\n1,Ann,0,misere\n2,,1,normal\n2,Cai,0,normal"],
    );
    assert_all_give("1/0: Player 1, Player 2* + 1/0: Player 1, Player 2*", &["Misère\nGame 1\n1\n0\nGame 2\n1\n0"]);
}

#[test]
fn what_may_be_another_game_is_refused_with_its_line() {
    let doubts = [
        ("players: Ann, Bob\n1 1\n0 1\n0 0\nWinner: Ann", "line 5: `Winner: Ann` contradicts"),
        ("Ann won\nplayers: Ann, Bob\n1 1\n0 1\n0 0", "line 1: `Ann won` contradicts"),
        ("players: Ann, Bob\n1 1\n0 1\n0 0 Ann wins", "line 4: `Ann wins` contradicts"),
        ("who,a,winner\n,2,\nAnn,1,\nBob,0,Ann", "line 4"),
        ("players: Ann, Bob\n1 1\n0 1\n0 0\nWinner: Cai", "line 5: `Winner: Cai` names neither"),
        ("players: Ann, Bob\n2 2\n1 2\nAnn wins", "line 4: `Ann wins` gives a result"),
        ("Misère is what Mr Gray told us to try\n1\n0", "line 1: `Misère is what"),
        ("players: Ann, Bob\n1\n0\nAnn took the last counter, so Bob wins", "line 4"),
        ("game: nim\nAvoid the last match\n1\n0", "line 2"),
        ("two two\n1 2\n1 1", "line 1"),
        ("A,B\ntwo,two\n1,2", "line 2"),
        ("Note: 2 2\n1 2", "line 1"),
        ("Two piles of two\n1 2", "line 1"),
        ("Player,A,Result\n,2,\nAnn,1,\nBob,0,Ann", "line 4"),
        ("A2 B2\n1 2\n1 1", "line 1"),
        ("Player,Pile,Number\nAnn,3,2\nBob,2,2", "line 2"),
        ("Not misère\n1\n0", "line 1"),
        ("Take 1, 2 or 3\n7\n4", "line 1"),
        ("You may split a pile\n7\n4", "line 1"),
        ("Misère\ngame: nim, normal\n1\n0", "line 2"),
        ("Our piles were 2 x 2\n1 2\n1 1", "line 1"),
        ("2 two\n1 2\n1 1", "line 1"),
        ("Final\n\n3 4 5\n2 4 5\n1 4 4", "line 5: no move leads from 2 4 5 to 1 4 4: piles 1 and 3"),
        ("1 4 5\n1 4 tow", "line 2: `tow`"),
        ("1 4 5\n1 4 ?", "line 2: `?`"),
        ("start: 2 2\nAnn grabbed some\n0 2", "line 2"),
        ("1 1\n0 1\nand so on\n0 0", "line 3"),
        ("3 4\n2 4\n1 3", "line 3"),
        ("who,a\n,3\nAnn,2\nAnn,1", "line 4: it is not the turn of `Ann`"),
        ("who,a\n,3\nAnn,2\nBob,1\nCai,0", "line 5: it is the turn of `Ann`"),
        ("first: Bob\nwho,a\n,3\nAnn,2\nBob,1", "line 1: `first: Bob` contradicts"),
        ("Move,A,B\n0,3,3\n1,3,2\n3,3,0", "line 4: move 3 follows move 1"),
        ("Move,Player,A,B\n0,,1,1\n1,Ann,0,1\n2,Bob,,", "line 4: its piles are all blank"),
        ("Move,Player,Pile,Taken\n1,Ann,3,2\n2,Bob,2,3", "line 2: there are moves but no start"),
        ("Move,Player,Pile,Matches gone\n1,Ann,3,2\n2,Bob,2,2", "line 2: `Pile` and"),
        ("take 2 from pile 1\ntake 1 from pile 2", "line 1: there are moves but no start"),
        ("Pile,Taken,A,B\n,,3,4\n1,2,2,4", "line 3: `take 2 from 1` leaves 1 4, not 2 4"),
        ("start: 3 4\nPile,Taken,Left\n1,2,2", "line 3: it says that 2 are left"),
        ("before,after\n3 4,3 3\n3 2,3 1", "line 3: it goes on from 3 2"),
        ("1\n0\n2\n0", "line 3: the game was already over"),
        ("players: Ann, Bob\n3\n2\nplayers: Ann, Bob\n1\n0", "line 5: a new game seems"),
        ("Game 1\ngame: misère\n1\n0\nGame 2\n1\n0", "line 6: the game above is"),
        ("first,second,start,moves,ending\nAnn,Bob,3,1,win\nAnn,Bob,2,1,win", "line 1: it heads a table of results"),
    ];
    for (text, why) in doubts {
        let said = told(text.as_bytes());
        assert!(said.starts_with(why), "{text:?}: {said}");
    }
}

#[test]
fn the_file_names_its_game_before_the_options_do() {
    let assumed = Assumed::new("kayles".parse().ok(), false);
    let sheet = Scoresheet::from_bytes(b"game: lasker, misere\n5\n2 3", &assumed, &Job::new()).unwrap();
    assert!(sheet.notes()[0].contains("its own game"));
    assert_eq!(sheet.into_record(None).unwrap().game().to_string(), "Lasker's Nim, misère play");
}

#[test]
fn a_step_among_very_many_equal_piles_is_found_or_refused_at_once() {
    let record = read(b"7x200000 3\n7x199999 3").unwrap().into_record(None).unwrap();
    assert_eq!(record.moves()[0].in_words(record.start()), "take 7 from pile 1");
    assert!(told(b"7x200000 3\n3 7x199999").starts_with("line 2: no move"));
}
