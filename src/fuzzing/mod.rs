//! What must hold of each parser, whatever it is given. `fuzz/run.sh` searches for bytes that
//! break it, and the tests try seeded mutations.

#[cfg(test)]
mod tests;

use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::sync::LazyLock;

use crate::agents::{AgentSpec, read_reply};
use crate::grundy::read_checkpoint;
use crate::notation::{Assumed, PositionList, read_move};
use crate::record::{SavedGame, Scoresheet};
use crate::{Game, Job, Move, Position, Rng};

/// A parser under test.
pub struct Parser {
    /// What `fuzz/run.sh` calls it.
    pub name: &'static str,
    /// Inputs that it accepts.
    pub seeds: &'static [&'static [u8]],
    /// Whether the bytes were accepted. Panics where what was read is wrong.
    pub check: fn(&[u8]) -> bool,
}

/// Every parser that nimlab has of its own.
pub const PARSERS: [Parser; 9] = [
    Parser {
        name: "game",
        seeds: &[b"lasker", b"0.137", b"4.3F[17]", b"subtract:1,3-6", b"allbut:2 7", b"subtract:primes", b"moore:2"],
        check: game_name,
    },
    Parser { name: "agent", seeds: &[b"noisy:0.25", b"mcts:1e3", b"exec:run 'a b'"], check: reads_back::<AgentSpec> },
    Parser { name: "position", seeds: &[b"3 4 5", b"5:1,10^18, 1_000 2e3"], check: reads_back::<Position> },
    Parser {
        name: "move",
        seeds: &[
            b"\x001 2",
            b"\x00to 7 2 0",
            b"\x02split 1 into 3 4",
            b"\x03pass 2",
            b"\x04take 1 from pile 1 and split it into 2 and 4",
            b"\x0atake 2 from both",
            b"\x0bmove 3 from pile 2 to pile 1",
            b"\x12take 2 from 1 and 3 from 2",
        ],
        check: typed_move,
    },
    Parser {
        name: "typed",
        seeds: &[
            b"game: lasker\nplayers: Ann, Bob\n(5, 1)\n(2, 3, 1)\n(2, 1)\n(1)\n(0)\nBob wins",
            b"Final\nMove;Player;Pile 1;Pile 2;Notes\n0;;3;4;\n1;Ann;3;;\"a;b\"\n2;Bob;0;0;",
            b"game: zero-move\nMove Who A B\n0 start 2 2\n1 Ann Lee 2:1 2\n2 Player 2 2",
            b"game: staircase\nStart: 0 1 2\nAnn: 0 3\n2. 3",
            b"game: moore:2\nply,player,move,before,after\n1,A,x,3 4 5,3 4\n2,B,x,3 4,1",
            b"Misere\nstart: 3 4\nGame,Player,Pile,Taken,Left\n1,Ann,A,3,0\n1,Bob,2,4,0\nWinner: Ann",
            b"Game 1\nA: 1 B: 2 start\nAnn takes 2 from B -> 1 0\nGame 2\n3-4\n3-0 (Bob)",
            b"\xff\xfe3\0 \x004\0\r\0\n\x003\0",
        ],
        check: typed_game,
    },
    Parser {
        name: "list",
        seeds: &[b"Question,A,B,Total\n1,3,4,7\n2,NA,1,1", b"Lasker\n7x3 2 # two\n(1, 2)", br#"[{"position": "3 4"}]"#],
        check: position_list,
    },
    Parser { name: "saved", seeds: &[SAVED_GAME], check: saved_game },
    Parser { name: "checkpoint", seeds: &[CHECKPOINT], check: checkpoint },
    Parser {
        name: "reply",
        seeds: &[b"\x00{\"id\": 1, \"result\": \"7 2 0\"}", b"\x02{\"result\": [3, 5, 0, 4], \"id\": 1}"],
        check: agent_reply,
    },
];

const SAVED_GAME: &[u8] = include_bytes!("../../tests/samples/game-v1.json");
const CHECKPOINT: &[u8] = include_bytes!("../../tests/samples/table-v1.checkpoint");

fn parsed<T: FromStr>(bytes: &[u8]) -> Option<T> {
    String::from_utf8_lossy(bytes).parse().ok()
}

fn start_of(game: &Game) -> Position {
    Position::new([7, 5, 0].into_iter().take(if game.name() == "wythoff" { 2 } else { 3 }))
}

/// The first byte chooses the game that the others are read in.
fn game_and_text(bytes: &[u8]) -> Option<(&'static Game, String)> {
    static GAMES: LazyLock<Vec<(&str, Game)>> = LazyLock::new(Game::listed);
    let (&choice, text) = bytes.split_first()?;
    Some((&GAMES[usize::from(choice) % GAMES.len()].1, String::from_utf8_lossy(text).into_owned()))
}

fn assert_listed(game: &Game, position: &Position, chosen: &Move) {
    // The parts of a split may be written in any order.
    let sorted_result = |made: &Move| {
        let mut result = position.after(made);
        result.piles_mut().sort_unstable();
        result
    };
    assert!(game.moves(position).iter().any(|legal| sorted_result(legal) == sorted_result(chosen)));
}

fn game_name(bytes: &[u8]) -> bool {
    let Some(game) = parsed::<Game>(bytes) else { return false };
    let (again, start) = (game.name().parse::<Game>().expect("a game's name selects it"), start_of(&game));
    assert_eq!((again.name(), again.moves(&start)), (game.name(), game.moves(&start)));
    game.random_move(&start, &mut Rng::new(0)).inspect(|drawn| assert_listed(&game, &start, drawn));
    true
}

fn reads_back<T: FromStr + Display + Debug + PartialEq>(bytes: &[u8]) -> bool {
    parsed::<T>(bytes).inspect(|read| assert_eq!(parsed(read.to_string().as_bytes()).as_ref(), Some(read))).is_some()
}

fn typed_move(bytes: &[u8]) -> bool {
    let Some((game, text)) = game_and_text(bytes) else { return false };
    let start = start_of(game);
    read_move(game, &start, &text).inspect(|chosen| assert_listed(game, &start, chosen)).is_ok()
}

fn agent_reply(bytes: &[u8]) -> bool {
    let Some((game, Ok(reply))) = game_and_text(bytes).map(|(game, text)| (game, text.parse())) else { return false };
    let start = start_of(game);
    read_reply(&reply, 1, game, &start).inspect(|chosen| assert_listed(game, &start, chosen)).is_ok()
}

fn typed_game(bytes: &[u8]) -> bool {
    let Ok(sheet) = Scoresheet::from_bytes(bytes, &Assumed::default(), &Job::new()) else { return false };
    for record in sheet.records() {
        record.visit_steps(|step| {
            assert_eq!(record.game().legal_move(step.before, step.chosen).as_ref(), Some(step.chosen));
        });
    }
    true
}

fn position_list(bytes: &[u8]) -> bool {
    let Ok(list) = PositionList::from_bytes(bytes, &Assumed::default(), &Job::new()) else { return false };
    assert!(!list.positions().is_empty() && list.positions().iter().all(|read| !read.piles().is_empty()));
    true
}

/// The checksum lets only the sample's own game through.
fn saved_game(bytes: &[u8]) -> bool {
    let read = |bytes| SavedGame::from_json(&String::from_utf8_lossy(bytes), &Job::new()).map(|saved| saved.record);
    let Ok(record) = read(bytes) else { return false };
    let sample = read(SAVED_GAME).expect("the sample opens");
    assert_eq!((record.players(), record.start(), record.moves()), (sample.players(), sample.start(), sample.moves()));
    true
}

/// Any bytes are given a checksum that fits, or a search would never get past it.
fn checkpoint(bytes: &[u8]) -> bool {
    let contents = &bytes[..bytes.len().saturating_sub(4)];
    let sealed = [contents, &crc32fast::hash(contents).to_le_bytes()].concat();
    let Ok((values, _)) = read_checkpoint(&sealed[..], sealed.len() as u64, "0.77", 1_000) else { return false };
    let header = contents.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
    assert_eq!(header.len() + values.len() * values.bytes_per_heap(), contents.len());
    true
}
