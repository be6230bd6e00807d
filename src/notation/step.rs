//! The move between two written positions, where the writer may leave emptied piles out and put
//! the parts of a split side by side.

use crate::error::{Error, Result};
use crate::rules::{Game, Leaves, Move, Pile, Position};
use crate::text::{listed, shortened};

/// How many ways to put omitted piles back are tried where one move may change several.
const MOST_READINGS: usize = 10_000;
/// The most piles that are compared in trying readings, so that a long line takes linear time.
const MOST_WORK: usize = 1_000_000;

/// Which pile each number of a written position stands for; None for a 0.
type Columns = Vec<Option<usize>>;

/// A move, and the columns of the line that it leads to.
type Reading = (Move, Columns);

fn columns_of(position: &Position) -> Columns {
    position.sizes().enumerate().map(|(index, size)| (size > 0).then_some(index)).collect()
}

/// How the last position was written.
#[derive(Debug, Clone)]
pub(crate) struct PileOrder {
    columns: Columns,
    /// Once a writer gives states, a pile without one is fresh.
    gives_states: bool,
}

impl PileOrder {
    /// The order of a position as nimlab writes it.
    pub(crate) fn of(position: &Position) -> Self {
        Self { columns: columns_of(position), gives_states: false }
    }

    /// `written` with the blank cells at its right, if it is narrower than the last line.
    pub(crate) fn padded(&self, written: &Position) -> Option<Position> {
        let missing = self.columns.len().checked_sub(written.piles().len()).filter(|&missing| missing > 0)?;
        Some(written.piles().iter().copied().chain(std::iter::repeat_n(Pile::EMPTY, missing)).collect())
    }

    /// The legal move from `before` to `written`. Of equal piles it takes the lowest.
    pub(crate) fn read_step(&mut self, game: &Game, before: &Position, written: &Position) -> Result<Move> {
        self.gives_states |= written.piles().iter().any(|pile| pile.state > 0);
        let as_nimlab_writes = || {
            let chosen = self.columns.iter().flatten().is_sorted().then(|| game.move_to(before, written))??;
            Some((chosen, columns_of(written)))
        };
        let reading = as_nimlab_writes().or_else(|| match game.pile_rules() {
            Some(_) => {
                self.in_the_same_columns(game, before, written).or_else(|| self.closed_up(game, before, written))
            }
            None => with_piles_put_back(game, before, written),
        });
        let Some((chosen, order)) = reading else {
            let (from, to, why) = (before.abridged(), written.abridged(), self.objection(game, before, written));
            return Err(Error::input(format!("no move leads from {from} to {to}: {why}. The rule: {}", game.rule())));
        };
        self.columns = order;
        Ok(chosen)
    }

    /// The columns that differ from the last line, each with what it held. None unless they line up.
    fn differences(&self, before: &Position, written: &Position) -> Option<Vec<(usize, Pile)>> {
        let held = self.columns.iter().map(|slot| slot.map_or(Pile::EMPTY, |index| before.piles()[index]));
        let differing = held.enumerate().filter(|&(column, was)| !was.fits(written.piles()[column]));
        (self.columns.len() == written.piles().len()).then(|| differing.collect())
    }

    fn in_the_same_columns(&self, game: &Game, before: &Position, written: &Position) -> Option<Reading> {
        let [(column, _)] = self.differences(before, written)?[..] else { return None };
        let left = written.piles()[column];
        let chosen = game.legal_move(before, &Move::setting(self.columns[column]?, left))?;
        let mut order = self.columns.clone();
        order[column].take_if(|_| left.size == 0);
        Some((chosen, order))
    }

    /// Ignores every 0: the other piles keep their order, and one gives way to what is left of it.
    fn closed_up(&self, game: &Game, before: &Position, written: &Position) -> Option<Reading> {
        let live: Vec<usize> = self.columns.iter().flatten().copied().collect();
        let columns: Vec<usize> =
            (0..written.piles().len()).filter(|&column| written.piles()[column].size > 0).collect();
        let parts = (columns.len() + 1).checked_sub(live.len())?;
        // Where the columns line up, a number that moved to another column is a mistake.
        if parts < 2 && self.differences(before, written).is_some_and(|differing| !differing.is_empty()) {
            return None;
        }
        let gone = vanished_size(before, written);
        let mut candidates = live.clone();
        candidates.retain(|&index| gone.is_none_or(|size| before.piles()[index].size == size));
        if candidates.len().saturating_mul(columns.len()) > MOST_WORK {
            // Among very many piles, only the first that differs is tried, and the run of equal ones before it.
            let pile = |rank: usize| before.piles()[live[rank]];
            let agreeing =
                (0..live.len().min(columns.len())).take_while(|&rank| pile(rank).fits(written.piles()[columns[rank]]));
            let differing = agreeing.count().min(live.len() - 1);
            let run = (0..differing).rev().take_while(|&rank| pile(rank) == pile(differing)).count();
            candidates = vec![live[differing - run], live[differing]];
        }
        candidates.sort_unstable();
        let read = |(moved, exactly): (usize, bool)| {
            let is = |pile: Pile, written: Pile| if exactly { pile == written } else { pile.fits(written) };
            let mut order = vec![None; written.piles().len()];
            let mut waiting = live.iter().copied().filter(|&index| index != moved || parts > 0).peekable();
            let (mut leaves, mut further) = (Leaves::new(), Leaves::new());
            for &column in &columns {
                let pile = written.piles()[column];
                let known = waiting.next_if(|&index| index == moved || is(before.piles()[index], pile));
                order[column] = known.or(Some(before.piles().len() + further.len()));
                match known {
                    Some(index) if index == moved => leaves.push(pile),
                    Some(_) => {}
                    None if further.len() + 1 < parts => further.push(pile),
                    None => return None,
                }
            }
            leaves.extend(further);
            Some((game.legal_move(before, &Move::replacing(before, moved, &leaves))?, order))
        };
        [self.gives_states, false]
            .into_iter()
            .find_map(|exactly| candidates.iter().map(|&moved| (moved, exactly)).find_map(read))
    }

    fn objection(&self, game: &Game, before: &Position, written: &Position) -> String {
        let total = |position: &Position| position.sizes().map(u128::from).sum::<u128>();
        if !game.has_move(before) {
            return "the game was already over".into();
        }
        let Some(differing) = self.differences(before, written) else {
            let piles = |position: &Position| position.sizes().filter(|&size| size > 0).count();
            // Own rules may let the total grow.
            return match (game.source().is_none() && total(written) > total(before), piles(written) > piles(before)) {
                (true, _) => "there are more counters than before".into(),
                (_, true) => "there are more piles than before, and no legal split gives them".into(),
                _ => "more changed than one move allows".into(),
            };
        };
        let number = |column: usize| self.columns[column].unwrap_or(column) + 1;
        let size = |column: usize| written.piles()[column].size;
        match differing[..] {
            [] if before.piles().iter().any(|pile| pile.state > 0) => {
                "nothing changed. If an earlier step was meant on another pile, write states, such as `2:1`".into()
            }
            [] => "nothing changed".into(),
            [(column, was)] => {
                let verb = if size(column) > was.size { "grow" } else { "go" };
                format!("pile {} cannot {verb} from {was} to {}", number(column), written.piles()[column])
            }
            _ if differing.len() > 6 => format!("{} piles changed at once", differing.len()),
            _ => format!("piles {} changed at once", listed(differing.iter().map(|change| number(change.0)), "and")),
        }
    }
}

/// A size that `before` has more often than `written`.
fn vanished_size(before: &Position, written: &Position) -> Option<u64> {
    let mut kept = written.sorted_sizes().into_iter().peekable();
    before.sorted_sizes().into_iter().find(|size| {
        while kept.next_if(|other| other < size).is_some() {}
        kept.next_if_eq(size).is_none()
    })
}

/// For coupled piles: the placing of the written numbers that changes the fewest piles.
fn with_piles_put_back(game: &Game, before: &Position, written: &Position) -> Option<Reading> {
    let count = written.piles().len();
    let placed_at = |places: &[usize]| {
        let mut piles = vec![Pile::EMPTY; before.piles().len()];
        places.iter().zip(written.piles()).for_each(|(&index, &pile)| piles[index] = pile);
        let order = places.iter().zip(written.sizes()).map(|(&index, size)| (size > 0).then_some(index));
        Some((game.move_to(before, &piles.into_iter().collect())?, order.collect()))
    };
    // An empty pile can fill again, as on a staircase, so those are places too if all else fails.
    let live = (0..before.piles().len()).filter(|&index| before.piles()[index].size > 0).collect();
    [live, (0..before.piles().len()).collect()].into_iter().find_map(|places: Vec<usize>| {
        let spare = places.len().checked_sub(count)?;
        let choices = std::iter::successors(Some((0..count).collect()), |ranks: &Vec<usize>| {
            let raised = (0..count).rfind(|&at| ranks[at] < at + spare)?;
            Some(ranks[..raised].iter().copied().chain(ranks[raised] + 1..).take(count).collect())
        });
        let readings = choices
            .take(MOST_READINGS.min(MOST_WORK / before.piles().len().max(1) + 1))
            .filter_map(|ranks| placed_at(&ranks.iter().map(|&rank| places[rank]).collect::<Vec<_>>()));
        readings.min_by_key(|(chosen, _)| (chosen.changes().len(), chosen.changes().first().map(|change| change.0)))
    })
}

impl Position {
    /// The sizes of the piles that are not empty, smallest first.
    pub(crate) fn sorted_sizes(&self) -> Vec<u64> {
        let mut sizes: Vec<u64> = self.sizes().filter(|&size| size > 0).collect();
        sizes.sort_unstable();
        sizes
    }

    /// The position for a sentence: past a few dozen piles it ends with an ellipsis.
    pub fn abridged(&self) -> String {
        shortened(&self.piles().iter().copied().take(61).collect::<Self>().to_string(), 120)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;
    use crate::notation::sample_games;

    fn follow(game: &str, lines: &str) -> Result<String> {
        let game: Game = game.parse().unwrap();
        let mut lines = lines.split('/').map(|line| line.parse::<Position>().unwrap());
        let mut position = lines.next().unwrap();
        let mut order = PileOrder::of(&position);
        for written in lines {
            position.apply(&order.read_step(&game, &position, &written)?);
        }
        Ok(position.to_string())
    }

    #[test]
    fn piles_keep_their_numbers_however_they_are_written() {
        for (game, lines, last) in [
            ("nim", "3 4 5/3 5/3 2", "3 0 2"),
            ("nim", "2 2 2/2 2", "0 2 2"),
            ("nim", "2 2 2/2 2/2 0", "0 2 0"),
            ("nim", "2 1 2/2 1", "2 1 0"),
            ("nim", "1 3 1/1 1/1 0 0", "1 0 0"),
            ("lasker", "5 1/2 3 1/2 1 1/2 0 1", "2 1 0"),
            ("lasker", "5 1 0/2 1 3/2 1 1", "2 1 0 1"),
            ("kayles", "7 3/1 4 3/4 3", "0 3 4"),
            ("zero-move", "2 2/2 2/2 2", "2:1 2:1"),
            ("zero-move", "1 2/2/2", "0 2:1"),
            ("fibonacci", "9/7/3", "3:8"),
            ("wythoff", "3 5/2/0", "0 0"),
            ("moore:2", "3 4 5/3 4/1 4", "1 4 0"),
            ("staircase", "0 1 2/0 3/3", "3 0 0"),
        ] {
            assert_eq!(follow(game, lines).unwrap(), last, "{game}: {lines}");
        }
    }

    #[test]
    fn an_impossible_step_says_why() {
        for (game, lines, why) in [
            ("nim", "3 4 5/3 4 5", "nothing changed"),
            ("nim", "3 4 5/3 6 5", "pile 2 cannot grow from 4 to 6"),
            ("nim", "3 4 5/0 3 5", "piles 1 and 2 changed at once"),
            ("nim", "3 4 5/4", "more changed"),
            ("nim", "5/2 3", "more piles"),
            ("nim", "1/0/0", "already over"),
            ("kayles", "7/4", "pile 1 cannot go from 7 to 4"),
            ("zero-move", "2/2/2", "nothing changed"),
        ] {
            let said = follow(game, lines).unwrap_err().to_string();
            assert!(said.contains(why), "{said}");
        }
    }

    #[test]
    fn random_games_are_followed_without_their_empty_piles() {
        let mut rng = Rng::new(11);
        let live = |position: &Position| position.piles().iter().copied().filter(|pile| pile.size > 0).collect();
        for game in sample_games().iter().filter(|game| game.name() != "staircase") {
            for _ in 0..30 {
                let mut played =
                    Position::new((0..if game.name() == "wythoff" { 2 } else { 4 }).map(|_| 1 + rng.below(9)));
                let (mut read, mut order) = (played.clone(), PileOrder::of(&played));
                while let Some(chosen) = game.random_move(&played, &mut rng) {
                    played.apply(&chosen);
                    read.apply(&order.read_step(game, &read, &live(&played)).unwrap());
                    assert_eq!(read.sorted_sizes(), played.sorted_sizes(), "{game}");
                }
            }
        }
    }
}
