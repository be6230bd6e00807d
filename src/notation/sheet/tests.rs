//! Lists of positions and of games. Typed games are tested in `record`.

use super::*;

fn list(bytes: &[u8]) -> Result<PositionList> {
    PositionList::from_bytes(bytes, &Assumed::default(), &Job::new())
}

fn positions(text: &str) -> String {
    let read = |list: PositionList| list.positions().iter().map(Position::to_string).collect::<Vec<_>>().join("/");
    list(text.as_bytes()).map_or_else(|error| error.to_string(), read)
}

#[test]
fn a_list_for_normal_play_that_is_read_in_misere_play_says_so() {
    let read = |text: &str| PositionList::from_bytes(text.as_bytes(), &Assumed::new(None, true), &Job::new()).unwrap();
    let list = read("game: nim, normal play\n1 1\n");
    assert!(list.game().is_misere());
    assert!(matches!(list.notes(), [note] if note.starts_with("it is for normal play")), "{:?}", list.notes());
    assert!(read("1 1\n").notes().is_empty());
}

#[test]
fn every_layout_gives_the_same_positions() {
    let layouts = [
        "3 4 5\n1 0 5\n",
        "\u{feff}3,4,5\r\n\r\n1, 0, 5",
        "3;4;5;\r1;;5;\r;;;\r\u{1a}",
        "\t3\t4\t5 \n\t1\t-\t5\n",
        "(3, 4, 5)\n[1 0 5],\n",
        "c(3,4,5)\n{1;0;5}",
        "'3','4','5'\n\"1 0 5\"",
        "\"3\" \"4\" \"5\"\n\"1,0,5\"",
        "3\u{a0}4\u{a0}5 # the start\n# then\n1 0 5\nAnn wins!",
        "sep=;\n\"3\";\"4\";\"5\"\n1,0;0,00;5,0\n",
        "Round two\n3 March 2026\n3 4 5\n1 0 5",
        "```\n３，４，５\r\r\n1 0 5\n```",
        "who,a,b,c,note\n,3,4,5,\"two\r\nlines\"\nAnn :(,1,0,5,6\" tall",
        "who, a, b, c\n\"Lee, Ann\", 3, 4, 5\nBob, 1, 0, 5 # good",
        "n, note, a, b, c\n1, \"x, y\", 3, 4, 5\n2, , 1, 0, 5",
        "Our game\n3 4 5\n1 0 5",
        "Game 1 positions\n3 4 5\n1 0 5",
        "Round 2, Ann, Bob\n3,4,5\n1,0,5",
        "Start: 3 4 5\nAnn: 1 0 5",
        "1. 3 4 5\n2) 1 0 5",
        "a) 3 4 5\nQuestion 2: 1 0 5 (hard)",
        "Move,Player,Pile 1,Pile 2,Pile 3,Notes\n0,,3,4,5,\n1,\"Lee, Ann\",1,NA,5,took 2\n2,,,,,\n",
        "Move Player Pile 1 Pile 2 Pile 3\n3 4 5\n1 Player 1 1 0 5",
        "Turn A B C Who\n0 3 4 5\n1 1 0 5 Ann Lee",
        "# A B C\n0 3 4 5\n1 1 0 5",
        "# A B C\n3 4 5\n1 0 5",
        "#,A,B,C\n1,3,4,5\n2,1,0,5",
        "move\tposition\n0\t3,4,5\n1\t(1, 0, 5)",
        "move,position,note\n0,(3, 4, 5),a\n1,1-0-5,b",
        "position\n3,4,5\n1 0 5",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",3,4,5\n\"2\",1,0,5\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 3 4 5\n\"2\" 1 0 5\n",
        "     [,1] [,2] [,3]\n[1,] 3 4 5\n[2,] 1 0 5",
        ",0,1,2\n0,3,4,5\n1,1,0,5\n",
        "Move,1,2,3\n0,3,4,5\n1,1,0,5\n",
        "| Move | A | B | C |\n|---|--:|--:|--:|\n| 0 | 3 | 4 | 5 |\n| 1 | 1 | 0 | 5 |",
        "ply,player,move,before,after,verdict\n1,Ann,take 2,3 4 5,1 0 5,winning",
        "position,winner,status,grundy,move,result\n3 4 5,first,proved,2,take 2 from pile 1,1 4 5\n1 0 5,first,proved,4,,",
        "[{\"position\": \"3 4 5\"}, {\"position\": [1, 0, 5]}]",
        "a,b,c\n3,4,5\na,b,c\n1,0,5",
        "Question,A,B,C,Total\n1,3,4,5,12\n2,1,0,5,6\nTotal,4,4,10,18",
        "Q,A,B,C,Weight\n1,3,4,5,12\n2,1,0,5,6",
        "Exercise;Red;Green;Blue;Nim-sum\n1;3;4;5;2\n2;1;0;5;4",
        "L,M,R\n3,4,5\n1,0,5",
        "Left,Middle,Right\n3,4,5\n1,0,5",
        "Pile 3,Pile 2,Pile 1,Number of piles\n5,4,3,3\n5,0,1,2",
        "pile 1,note,pile 2,pile 3\n3,\"try #2\",4,5\n1,a; b; 1; 2; 3; 4; 5,0,5",
        "pile 1,pile 2,pile 3,note\n3,4,5,\"said\n\"\"hi\"\"\n7\"\n1,0,5,\"open",
        "A: 3  B: 4  C: 5\nC=5, A=1, B=0",
        "3-4-5\n1/0/5",
        "3 - 4 - 5\n1 - 5",
        "3 stones, 4 stones and 5 stones\n1x1 0 5",
    ];
    let misread: Vec<_> =
        layouts.map(|text| (text, positions(text))).into_iter().filter(|read| read.1 != "3 4 5/1 0 5").collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn row_names_from_r_leave_each_heading_over_its_column() {
    assert_eq!(positions("\"who\" \"pile\"\n\"1\" \"Ann\" 3\n\"2\" \"Bob\" 1"), "3/1");
    assert_eq!(positions("\"red\" \"green\"\n\"1\" 3 4\n\"2\" 1 5"), "3 4/1 5");
    assert_eq!(positions("\"red\",\"green\"\n\"1\",3,4\n\"2\",1,5"), "3 4/1 5");
    assert!(positions("\"pile\" \"gone\"\n\"1\" 2 3").starts_with("line 2: `pile` and `gone`"));
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "players: Zoë, Bob\r\n3 4\r\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for marked in [text, &format!("\u{feff}{text}")] {
        for bytes in [utf16(marked, u16::to_le_bytes), utf16(marked, u16::to_be_bytes), marked.into()] {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
    }
    let western = "Zoë Misère José Müller Søren Åsa François Niño Chloé Ângela Þór O’Neil André Björk Æsa Noël Loïc Gaëlle João Œdipe Jürß € à";
    let wrong: Vec<_> = western
        .split(' ')
        .flat_map(|name| [format!("players: {name}, Bob\n3 4"), format!("{name}\n3")])
        .filter(|text| decode(&encoding_rs::WINDOWS_1252.encode(text).0).unwrap() != *text)
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_title_or_a_guess_earns_a_note_and_an_ordinary_header_none() {
    let notes = |text: &str| list(text.as_bytes()).unwrap().notes().join("/");
    assert_eq!(notes("Move;Player;Pile 1;Pile 2;Total;Notes\n1;Ann;2;3;5;good"), "");
    assert_eq!(
        notes("Our list\n\nA,B,Weight\n1,2,3\nNA,2,3"),
        "line 1: skipped `Our list` as a title/line 4: read no piles under `Weight`/line 5: read `NA` as an empty pile"
    );
    assert_eq!(notes("Red,Green\n1,2"), "line 1: read `Red` and `Green` as piles");
}

#[test]
fn a_slip_or_an_ambiguity_is_refused_with_its_line() {
    let slips = [
        ("3 x 5\n1 2 3", "line 1: `3 x 5`"),
        ("3 four 5\n1 2 3", "line 1: `3 four 5`"),
        ("7 easy\n1 2 3", "line 1: `7 easy`"),
        ("Try 3 4 5\n1 2 3", "line 1: `Try 3 4 5`"),
        ("3 4 5\nabc\n", "line 2: `abc`"),
        ("3 4 5\n3,4,abc\n", "line 2: `abc`"),
        ("3 4 5\n\n1 -2 3", "line 3: `-2`"),
        ("#DIV/0!,4,5\n1,2,3", "line 1: `#DIV/0!`"),
        ("a,b\n1,#REF!", "line 2: `#REF!`"),
        ("a,b\n1,2\n3,NaN", "line 3: a pile is `NaN`"),
        ("1 NaN 2", "line 1: a pile is `NaN`"),
        ("a,note\n1,\"x\ny\"\r\nz,", "line 4: `z`"),
        ("a,b,note\n1,2,\"\n3,4,\"\n", "looks like a row"),
        ("a,b,note\n1,2,\"oops\n3,4,\"so\"\n", "line 2: a cell opens"),
        ("a,b,note\n1,2,,3", "line 2: `3` stands under no heading"),
        ("note,a,b\n# one,1,2\nx,3,4", "line 2: `# one,1,2` may be a row"),
        ("1;1 500", "line 1: `1 500`"),
        ("[[3,4],[1,4]]", "several positions"),
        ("3 4 -> 1 4", "several positions"),
        ("a,b,c\nx,4,5", "line 2: `x`"),
        ("2.5 1", "line 1: `2.5`"),
        ("1;2,5", "line 1: `2,5`"),
        ("1'000 2", "line 1: `1'000 2`"),
        ("1 000 2", "line 1: `000`"),
        (",4,5\n1,2,7", "line 2: the first position"),
        ("inf,4,5\n1,2,7", "line 1"),
        ("about 3,4,5\n1,2,7", "line 1"),
        ("1.000;2", "line 1: `1.000`"),
        ("1,000,000", "`1000000`"),
        ("a,b\n1,000,2", "`1,000`"),
        ("1,234 5,678", "`1234`"),
        ("\"2,500\"", "`2,500`"),
        ("\"2,500\",3", "`2,500`"),
        ("position,note\n\"2,500\",x", "`2,500`"),
        ("Pile,Size\n1,3\n2,4", "line 2: `Pile` and `Size`"),
        ("Pile 1: 3\nPile 2: 4", "line 1: `Pile 1`"),
        ("Pile,Taken\n1,3", "line 2: it is a move"),
        ("3/4/2005\n1-4-0", "line 1: `3/4/2005` may be a position"),
        ("game: laskr\n3", "`lasker`"),
        ("game: lasker\n3\ngame: nim\n3", "line 3: `game: nim` contradicts"),
        ("a,b,note\n1,2,\n3,4,misère", "line 3: `misère` speaks of the rules"),
        ("players: Ann\n3", "two names"),
        ("Only words", "no position"),
        ("PK\u{3}\u{4}", "CSV"),
        ("1x1000001", "1,000,000 piles"),
    ];
    for (text, why) in slips {
        assert!(positions(text).contains(why), "{text:?}: {}", positions(text));
    }
}

#[test]
fn a_game_is_named_as_people_name_it() {
    for line in [
        "game: lasker misere",
        "# Variant = Lasker’s Nim, misère play",
        "Game;Misère Lasker Nim;;",
        "Lasker's Nim (misère)",
        "rules: lasker, last move loses",
    ] {
        let read = list(format!("{line}\n3").as_bytes()).unwrap();
        assert_eq!(read.game().to_string(), "Lasker's Nim, misère play", "{line}");
    }
    for game in crate::notation::sample_games() {
        assert_eq!(game_and_convention(&game.to_string()).unwrap().0.unwrap().to_string(), game.to_string());
    }
}

#[test]
fn a_list_of_games_may_be_a_column() {
    for text in [
        "kayles\nsubtract:1,3,4 # the second\n",
        "variant\n\"Kayles\",,\nsubtract:1;3;4\n",
        "period,variant,convention\n12,kayles,normal\n7,\"subtract:1,3,4\",normal",
    ] {
        let games = list::games_in(text.as_bytes()).unwrap();
        assert_eq!(games.iter().map(|game| game.name()).collect::<Vec<_>>(), ["kayles", "subtract:1,3,4"], "{text}");
    }
    assert!(list::games_in(b"nim\n\nlaskr").unwrap_err().to_string().starts_with("line 3"));
}
