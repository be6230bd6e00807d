//! The search is held against the definition, on games whose moves come as runs and one at a time.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::memo::Memo;
use super::search::Search;
use super::*;
use crate::job::Budget;
use crate::rules::{About, Mover, Options, PositionGame, PositionRules};
use crate::{Convention, ErrorKind, Game, Job, Position, Result, Rng};

/// The mex of the options, from the list of moves. In misère play a position with no move is worth 1.
pub(crate) fn by_definition(game: &Game, mut position: Position, known: &mut HashMap<Position, u64>) -> u64 {
    game.normalise(&mut position);
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let options: BTreeSet<u64> =
        game.moves(&position).iter().map(|legal| by_definition(game, position.after(legal), known)).collect();
    let value = (u64::from(options.is_empty() && game.is_misere())..).find(|value| !options.contains(value)).unwrap();
    known.insert(position, value);
    value
}

fn assert_follows_the_definition(request: TableRequest) {
    let (table, mut known) = (request.clone().compute(&Job::new()).unwrap(), HashMap::new());
    let game = table.game();
    for (position, value) in table.rows() {
        assert_eq!(value, by_definition(game, position.clone(), &mut known), "{game}: {position}");
    }
    assert!(request.lost_only().compute(&Job::new()).unwrap().lost().eq(table.lost()), "{game}");
}

#[test]
fn the_built_in_games_have_the_values_that_their_moves_give() {
    for (name, piles, last) in [("wythoff", 2, 30), ("moore:2", 3, 8), ("moore:3", 4, 3), ("staircase", 3, 9)] {
        for convention in [Convention::Normal, Convention::Misere] {
            let game = name.parse::<Game>().unwrap().with_convention(convention);
            assert_follows_the_definition(PositionTable::request(&game).pile_count(piles).up_to(last));
        }
    }
}

#[test]
fn wythoffs_own_table_is_what_the_search_gives() {
    let (game, job) = ("wythoff".parse().unwrap(), Job::new());
    let (mut searched, mut budget) = (Reached::default(), Budget::of_steps(u64::MAX, &job));
    searched.explore(&game, [&Position::new([300, 300])], Depth::Values, &mut budget).unwrap();
    let table = PositionTable::request(&game).up_to(300).compute(&job).unwrap();
    assert!(table.rows().all(|(position, value)| searched.value(&position) == Some(value)));
}

#[test]
fn values_far_above_a_block_of_bits_are_right() {
    let table = PositionTable::request(&"moore:1".parse().unwrap()).pile_count(2).from(500).up_to(520);
    let table = table.compute(&Job::new()).unwrap();
    let mut cursor = table.cursor();
    while let Some((piles, value)) = cursor.next_row() {
        assert_eq!(value, piles[0] ^ piles[1]);
    }
    assert_eq!(table.summary().row_count(), 21 * 21);
}

/// Each move goes along a direction that lowers `2a + 3b`, by an amount within a window. Some positions are holes.
#[derive(Debug, Clone)]
struct Slides {
    moves: Vec<([i64; 2], u64, u64)>,
    holes: u64,
}

impl PositionRules for Slides {
    fn pile_count(&self) -> Option<usize> {
        Some(2)
    }

    fn mover(&self, _: usize, _: &Job) -> Result<Box<dyn Mover + '_>> {
        Ok(Box::new(self))
    }

    fn place(&self, _: &[u64], _: Option<&[u64]>) -> String {
        "slides".into()
    }
}

impl Mover for &Slides {
    fn is_position(&mut self, piles: &[u64]) -> Result<bool> {
        Ok((3 * piles[0] + piles[1]) % self.holes != 4)
    }

    fn moves(&mut self, piles: &[u64], next: &mut Options) -> Result<u64> {
        for &(step, least, span) in &self.moves {
            let room = (0..2).filter(|&at| step[at] < 0).map(|at| piles[at] / step[at].unsigned_abs()).min().unwrap();
            let first = [0, 1].map(|at| piles[at].wrapping_add_signed(step[at] * least as i64));
            next.leave_run(&first, &step, (room + 1).saturating_sub(least).min(span));
        }
        Ok(0)
    }
}

fn slides() -> impl Strategy<Value = Game> {
    let step = [-2..2i64, -2..2i64].prop_filter("play ends", |step| 2 * step[0] + 3 * step[1] < 0);
    let moves = prop::collection::vec((step, 1..4u64, prop_oneof![1..14u64, Just(99)]), 1..5);
    (moves, 1..9u64, any::<bool>()).prop_map(|(moves, holes, is_misere)| {
        let game = Game::of_positions(About::new("slides", format!("{moves:?} {holes}"), ""), Slides { moves, holes });
        game.with_convention(if is_misere { Convention::Misere } else { Convention::Normal })
    })
}

proptest! {
    #![proptest_config(crate::rng::seeded_cases(40))]

    #[test]
    fn a_table_of_any_slides_follows_the_definition(game in slides(), first in 0..16u64) {
        assert_follows_the_definition(PositionTable::request(&game).from(first).up_to(18));
    }

    #[test]
    fn hashed_positions_get_the_values_of_indexed_ones(game in slides(), bound in 0..25u64) {
        let (job, start) = (Job::new(), [24, 21]);
        let [indexed, hashed] = [Memo::new(vec![24; 2], 1_000), Memo::new(vec![bound, 45 - bound], 0)].map(|memo| {
            let mut search = Search::new(&game, memo, Depth::Values, None, &job).unwrap();
            search.explore(&start, &mut Budget::of_steps(u64::MAX, &job)).unwrap();
            search.into_memo()
        });
        for piles in (0..60).flat_map(|one| (0..60).map(move |other| [one, other])) {
            prop_assert_eq!(indexed.get(&piles), hashed.get(&piles));
        }
    }
}

#[test]
fn moves_drawn_from_overlapping_runs_are_uniform() {
    let rules = Slides { moves: vec![([-1, 0], 1, 4_000), ([-1, 0], 1, 1_000), ([0, -1], 1, 1_000)], holes: 5 };
    let (game, start) = (Game::of_positions(About::new("", "", ""), rules), Position::new([5_000, 5_000]));
    let (mut rng, mut shares) = (Rng::new(1), [0; 5]);
    for _ in 0..5_000 {
        let drawn = game.random_move(&start, &mut rng).unwrap();
        assert_eq!(game.legal_move(&start, &drawn).as_ref(), Some(&drawn));
        let (index, left) = drawn.changes()[0];
        shares[if index == 1 { 0 } else { left.size as usize / 1_000 }] += 1;
    }
    assert!(shares.iter().all(|share| (880..1_120).contains(share)), "{shares:?}");
}

struct Faulty(fn(u64, u64) -> Vec<Vec<u64>>);

impl PositionGame for Faulty {
    fn options(&self, piles: &[u64]) -> impl Iterator<Item = Position> {
        self.0(piles[0], piles[1]).into_iter().map(Position::new)
    }
}

#[test]
fn faulty_rules_are_refused_with_the_position() {
    for (rules, said) in [
        (Faulty(|a, b| vec![vec![b, a]]), "position 3 2 leaves position 2 3, which leads back to it: a cycle"),
        (Faulty(|a, b| vec![vec![a, b]]), "position 2 3 leaves it as it is"),
        (Faulty(|a, _| vec![vec![a / 2]]), "position 2 3 leaves `1`"),
        (Faulty(|a, b| vec![vec![a.wrapping_sub(9), b]]), "up to 10^18"),
        (Faulty(|a, b| vec![vec![a + 1, b]]), "from position 2 3 the piles keep growing"),
    ] {
        let (game, start) = (Game::from_positions(rules), Position::new([2, 3]));
        let mut budget = Budget::of_steps(u64::MAX, &Job::new());
        let error = Reached::default().explore(&game, [&start], Depth::Values, &mut budget).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(said), "{error}");
    }
}

#[test]
fn a_fault_met_in_play_is_kept() {
    let game = Game::from_positions(Faulty(|a, b| vec![if a > 1 { vec![a - 1, b] } else { vec![] }]));
    assert!(game.has_move(&Position::new([2, 3])) && game.fault().is_ok());
    assert!(!game.clone().has_move(&Position::new([1, 3])));
    assert!(game.fault().unwrap_err().to_string().contains("position 1 3"));
}

#[test]
fn a_table_that_cannot_be_is_refused_at_once() {
    let request = |name: &str| PositionTable::request(&name.parse().unwrap());
    for (request, said) in [
        (request("nim"), "each pile"),
        (request("wythoff").pile_count(3), "2 piles"),
        (request("wythoff").up_to(8_192), "8,191"),
        (request("staircase").pile_count(0), "from 1 to 64"),
        (request("staircase").from(9).up_to(8), "past"),
        (request("wythoff").from(1 << 50).up_to(1 << 50), "moves"),
    ] {
        let error = request.compute(&Job::new()).unwrap_err();
        assert!(error.to_string().contains(said), "{error}");
    }
}
