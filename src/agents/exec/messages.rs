//! The protocol's messages.

use std::time::Duration;

use serde_json::{Value, json};

use crate::agents::{Cause, Forfeit, Turn};
use crate::notation::GameSpec;
use crate::rules::{GO_ON, Game, Move, Position, STOP};
use crate::text::{quoted, shortened};

pub(super) const PROTOCOL: u64 = 1;
/// In characters, of an error that a program reports.
pub(super) const LONGEST_ERROR: usize = 200;
/// A request lists the legal moves where they come to at most this many piles in all.
const MOST_LISTED_PILES: usize = 50_000;

/// What a program asked for in its answer to `hello`. One that asks for nothing gets no new kind of message.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    legal: bool,
    pub(super) game_start: bool,
}

impl Wishes {
    pub(super) fn of(reply: &Value) -> Self {
        Self { legal: reply["legal"] != false, game_start: reply["game_start"] == true }
    }
}

pub(super) fn hello(game: &Game, move_time: Duration) -> Value {
    json!({"type": "hello", "protocol": PROTOCOL, "game": GameSpec::of(game), "move_time": move_time.as_secs_f64()})
}

pub(super) fn game_start(start: &Position, moves_first: bool) -> Value {
    showing(start, json!({"type": "game_start", "seat": seat(moves_first)}))
}

pub(super) fn game_over(last: &Position, moved_first: bool, won: bool) -> Value {
    showing(last, json!({"type": "game_over", "won": won, "seat": seat(moved_first)}))
}

pub(super) fn request(id: u64, turn: &mut Turn<'_>, wishes: Wishes) -> Value {
    let written = |results: Vec<Position>| results.iter().map(Position::to_string).collect::<Vec<_>>();
    let mut message = showing(turn.position, json!({"type": "move", "id": id}));
    message["legal"] = wishes.legal.then(|| turn.legal_results()).flatten().map(written).into();
    message["seed"] = turn.rng.below(1 << 31).into();
    message
}

fn seat(moves_first: bool) -> &'static str {
    if moves_first { "first" } else { "second" }
}

fn showing(position: &Position, mut message: Value) -> Value {
    message["position"] = position.to_string().into();
    message["piles"] = position.sizes().collect();
    message["states"] = position.piles().iter().map(|pile| pile.state).collect();
    message
}

/// For agents that pass their turn on to code in another language.
impl Turn<'_> {
    /// What each legal move leaves. None where that comes to more than 50,000 piles.
    pub fn legal_results(&self) -> Option<Vec<Position>> {
        let mut results = Vec::new();
        let listed = self.game.visit_moves(self.position, |legal| {
            results.push(self.position.after(legal));
            if results.len() * self.position.piles().len() > MOST_LISTED_PILES { STOP } else { GO_ON }
        });
        listed.is_continue().then_some(results)
    }

    /// The move to a position that is written as `3 4 5`, or else the forfeit for an illegal move.
    pub fn move_to(&self, result: &str) -> Result<Move, Forfeit> {
        move_to(self.game, self.position, result)
    }
}

impl Forfeit {
    /// The agent's code failed, with this error. A long one is cut short.
    pub fn crash(error: &str) -> Self {
        Self::new(Cause::Crash, shortened(error, LONGEST_ERROR))
    }
}

pub(crate) fn read_reply(reply: &Value, id: u64, game: &Game, position: &Position) -> Result<Move, Forfeit> {
    let garbage = |lack: String| Forfeit::new(Cause::Garbage, format!("{} lacks {lack}", quoted(&reply.to_string())));
    if reply["id"] != id {
        return Err(garbage(format!(r#""id": {id}"#)));
    }
    let text = match &reply["result"] {
        Value::Null if let Some(error) = reply["error"].as_str() => {
            return Err(Forfeit::crash(error));
        }
        Value::String(text) => text.clone(),
        Value::Array(sizes) => sizes.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
        // R writes a vector of one number as that number.
        Value::Number(size) => size.to_string(),
        _ => return Err(garbage(r#"a "result""#.into())),
    };
    move_to(game, position, &text)
}

fn move_to(game: &Game, position: &Position, text: &str) -> Result<Move, Forfeit> {
    text.parse().ok().and_then(|result| game.move_to(position, &result)).ok_or_else(|| {
        let from = shortened(&position.to_string(), 80);
        Forfeit::new(Cause::IllegalMove, format!("no move leads from `{from}` to {}", quoted(text)))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(reply: &str) -> Option<Result<String, Cause>> {
        let position = Position::new([3, 4]);
        let found = read_reply(&reply.parse().ok()?, 7, &"lasker".parse().unwrap(), &position);
        Some(found.map(|chosen| position.after(&chosen).to_string()).map_err(|forfeit| forfeit.cause))
    }

    #[test]
    fn replies_are_read_or_blamed_by_cause() {
        for (reply, wanted) in [
            (r#"{"id": 7, "result": "3 1 3", "extra": 1}"#, Ok("3 1 3")),
            (r#"{"id": 7, "result": [0, 4]}"#, Ok("0 4")),
            (r#"{"id": 6, "result": [0, 4]}"#, Err(Cause::Garbage)),
            (r#"{"id": 7}"#, Err(Cause::Garbage)),
            (r#"{"id": 7, "error": "IndexError"}"#, Err(Cause::Crash)),
            ("[7]", Err(Cause::Garbage)),
            (r#"{"id": 7, "result": [3, 4]}"#, Err(Cause::IllegalMove)),
            (r#"{"id": 7, "result": [-1, 4]}"#, Err(Cause::IllegalMove)),
        ] {
            assert_eq!(read(reply).unwrap(), wanted.map(String::from), "{reply}");
        }
    }

    proptest! {
        #![proptest_config(crate::rng::seeded_cases(512))]

        #[test]
        fn a_reply_passes_just_where_it_names_a_legal_result(sizes in prop::collection::vec(0..5u64, 1..4)) {
            let legal = ["0 4", "1 4", "2 4", "3 0", "3 1", "3 2", "3 3", "1 4 2", "2 4 1", "3 1 3", "3 2 2", "3 3 1"];
            let result = Position::new(sizes.iter().copied()).to_string();
            let wanted = if legal.contains(&result.as_str()) { Ok(result) } else { Err(Cause::IllegalMove) };
            prop_assert_eq!(read(&json!({"id": 7, "result": sizes}).to_string()), Some(wanted));
        }
    }
}
