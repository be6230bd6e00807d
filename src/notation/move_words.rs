//! A move in words.

use std::fmt;

use crate::rules::{Move, Pile, Position};
use crate::text::listed;

impl Move {
    /// Says what the move does to `position`, as an imperative: `take 2 from pile 1`.
    pub fn in_words(&self, position: &Position) -> String {
        self.words(position).to_string()
    }

    /// The same, to be written where it is wanted.
    pub(crate) fn words(&self, position: &Position) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let Some((index, leaves)) = self.as_replacement(position) else {
                return f.write_str(&on_several_piles(position, self));
            };
            let number = index + 1;
            let parts = fmt::from_fn(|f| match &leaves[..] {
                [first, second] => write!(f, "{first} and {second}"),
                _ => f.write_str(&listed(&leaves, "and")),
            });
            match (leaves.len(), self.removed(position)) {
                (0 | 1, removed @ 1..) => write!(f, "take {removed} from pile {number}"),
                (1, 0) => write!(f, "pass on pile {number}"),
                (0, _) => write!(f, "remove pile {number}"),
                (_, 0) => write!(f, "split pile {number} into {parts}"),
                (_, removed @ 1..) => write!(f, "take {removed} from pile {number} and split it into {parts}"),
                _ => write!(f, "replace the {} of pile {number} with {parts}", position.piles()[index].size),
            }
        })
    }
}

fn on_several_piles(position: &Position, chosen: &Move) -> String {
    let taken = |&(index, pile): &(usize, Pile)| {
        (index + 1, i128::from(position.piles().get(index).map_or(0, |was| was.size)) - i128::from(pile.size))
    };
    match chosen.changes().iter().map(taken).collect::<Vec<_>>()[..] {
        [(to, gained), (from, count @ 1..)] | [(from, count @ 1..), (to, gained)] if count == -gained => {
            format!("move {count} from pile {from} to pile {to}")
        }
        ref takes if takes.iter().any(|&(_, count)| count <= 0) => {
            let changes = chosen.changes().iter().map(|(index, pile)| format!("pile {} to {pile}", index + 1));
            format!("change {}", listed(changes, "and"))
        }
        [(_, one), (_, other)] if one == other && position.piles().len() == 2 => format!("take {one} from both piles"),
        ref takes => {
            format!("take {}", listed(takes.iter().map(|(number, count)| format!("{count} from pile {number}")), "and"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;

    #[test]
    fn each_kind_of_move_has_its_wording() {
        for (game, before, after, words) in [
            ("nim", "3 4", "3 0", "take 4 from pile 2"),
            ("lasker", "5 1", "2 1 3", "split pile 1 into 2 and 3"),
            ("kayles", "7", "1 4", "take 2 from pile 1 and split it into 1 and 4"),
            ("zero-move", "2:1 2", "2:1 2:1", "pass on pile 2"),
            ("wythoff", "5 7", "2 4", "take 3 from both piles"),
            ("moore:2", "5 7 1", "4 7 0", "take 1 from pile 1 and 1 from pile 3"),
            ("staircase", "0 1 5", "0 3 3", "move 2 from pile 3 to pile 2"),
        ] {
            let before: Position = before.parse().unwrap();
            let chosen = game.parse::<Game>().unwrap().move_to(&before, &after.parse().unwrap()).unwrap();
            assert_eq!(chosen.in_words(&before), words);
        }
    }

    #[test]
    fn a_move_that_makes_a_pile_grow_says_what_changed() {
        let before = Position::new([9, 2, 5]);
        for (after, words) in [
            ([6, 2, 8], "move 3 from pile 1 to pile 3"),
            ([4, 4, 5], "change pile 1 to 4 and pile 2 to 4"),
            ([9, 7, 5], "replace the 2 of pile 2 with 7"),
        ] {
            assert_eq!(Move::between(&before, &Position::new(after)).unwrap().in_words(&before), words);
        }
    }
}
