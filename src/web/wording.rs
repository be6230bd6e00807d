//! Games, piles and moves as the page gets them. Sizes are text, since JavaScript rounds large numbers.

use nimlab::rules::MoveKind;
use nimlab::{Game, Move, Pile, Position};
use serde_json::{Value, json};

pub(super) fn about(game: &Game) -> Value {
    json!({
        "title": game.title(),
        "rule": game.rule(),
        "ending": game.convention().rule(),
        "misere": game.is_misere(),
        "kinds": game.move_kinds().iter().filter_map(|&kind| kind_name(kind)).collect::<Value>(),
    })
}

fn kind_name(kind: MoveKind) -> Option<&'static str> {
    Some(match kind {
        MoveKind::Take => "take",
        MoveKind::Split => "split",
        MoveKind::TakeAndSplit => "takeAndSplit",
        MoveKind::Pass => "pass",
        MoveKind::TakeFromBoth => "takeFromBoth",
        MoveKind::TakeFromSeveral => "takeFromSeveral",
        MoveKind::MoveDown => "moveDown",
        _ => return None,
    })
}

fn pile(game: &Game, index: usize, pile: Pile) -> Value {
    json!({"size": pile.size().to_string(), "remark": game.pile_remark(index, pile)})
}

pub(super) fn piles(game: &Game, position: &Position) -> Value {
    position.piles().iter().enumerate().map(|(index, &each)| pile(game, index, each)).collect()
}

/// For a position that is being played.
pub(super) fn legal_move(game: &Game, position: &Position, chosen: &Move) -> Value {
    with(described_move(game, position, chosen), json!({"typed": chosen.as_typed(game, position)}))
}

pub(super) fn described_move(game: &Game, position: &Position, chosen: &Move) -> Value {
    let change = |&(index, becomes): &(usize, Pile)| with(pile(game, index, becomes), json!({"index": index}));
    json!({
        "words": chosen.in_words(position),
        "changes": chosen.changes().iter().map(change).collect::<Value>(),
    })
}

/// The fields of two objects.
pub(super) fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}
