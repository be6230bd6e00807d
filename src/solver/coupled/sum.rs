//! Sums of different games. In normal play the piles' values XOR, whichever games they come from. In misère play
//! misère Nim's rule serves where it holds for every game, and otherwise the sum is searched as one game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fibonacci;
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::rules::{Family, Flow, GO_ON, Game, MOST_OPTIONS, Move, Pile, PileGame, PileRules, Position, STOP, Sum};
use crate::solver::nim_sum::{PileValues, reason_from_sum};
use crate::solver::{Evidence, Method, Reach, Request, Solver, misere, normal};

/// The different games of a sum, and which of them each pile has.
#[derive(Clone)]
struct Parts {
    games: Vec<Game>,
    of_pile: Vec<usize>,
    /// The game of all further piles.
    heir: Option<usize>,
}

pub(super) fn prepare(request: Request<'_>, sum: &Sum) -> Result<Arc<dyn Method>> {
    if let Reach::Answer(positions) = request.reach {
        positions.iter().try_for_each(|position| sum.check_start(position))?;
    } else if sum.heir().is_none() && sum.games().iter().any(Game::may_split) {
        let why = "several of its games split piles, and a position does not say which game a new pile has";
        return Err(Error::input(format!("`{}` can be solved but not played out: {why}", request.game.name())));
    }
    let parts = Parts::of(sum);
    let mut piles = vec![Position::default(); parts.games.len()];
    for position in request.reach.positions() {
        parts.piles(position).for_each(|(part, pile)| piles[part].piles_mut().push(pile));
    }
    let requests = parts.games.iter().zip(&piles).map(|(game, piles)| {
        let reach = match request.reach {
            Reach::PlayWithin { largest, .. } => Reach::PlayWithin { piles: 1, largest },
            _ => Reach::PlayFrom(std::slice::from_ref(piles)),
        };
        Request { game, reach, ..request }
    });
    let is_misere = request.game.is_misere();
    for part in requests.clone().filter(|_| is_misere) {
        if !misere::is_tame(part)? {
            return Ok(Arc::new(AsOneGame::prepare(request, parts.clone())?));
        }
    }
    let values = requests.map(|part| match part.game.family() {
        Family::Fibonacci(_) => Ok(fibonacci::values_up_to(part.reach.largest(), part.job)? as _),
        _ => normal::values(part),
    });
    Ok(Arc::new(ByValues { values: values.collect::<Result<_>>()?, parts, is_misere }))
}

impl Parts {
    fn of(sum: &Sum) -> Self {
        let (mut games, mut by_name) = (Vec::new(), FxHashMap::default());
        let mut part_of = |game| {
            let game: &Game = game;
            let part = if game.is_named() { *by_name.entry(game.name()).or_insert(games.len()) } else { games.len() };
            games.extend((part == games.len()).then(|| game.clone()));
            part
        };
        let of_pile: Vec<_> = sum.games().iter().map(&mut part_of).collect();
        Self { games, heir: sum.heir().map(|heir| of_pile[heir]), of_pile }
    }

    fn rules(&self, part: usize) -> &dyn PileRules {
        self.games[part].pile_rules().expect("the games of a sum have independent piles")
    }

    /// Each pile with its game's number.
    fn piles<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = (usize, Pile)> + 'a {
        self.of_pile.iter().copied().chain(self.heir.into_iter().cycle()).zip(position.piles().iter().copied())
    }

    fn fits(&self, position: &Position) -> bool {
        self.piles(position).count() == position.piles().len().max(self.of_pile.len())
    }
}

struct ByValues {
    parts: Parts,
    values: Vec<Box<dyn PileValues>>,
    is_misere: bool,
}

impl ByValues {
    fn values<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = u64> + 'a {
        self.parts.piles(position).map(|(part, pile)| self.values[part].value(pile))
    }

    /// The XOR of the piles' values, and how many of those are above 1.
    fn tally(&self, position: &Position) -> (u64, usize) {
        self.values(position).fold((0, 0), |(sum, large), value| (sum ^ value, large + usize::from(value > 1)))
    }

    /// What the values of a lost position XOR to.
    fn lost_sum(&self, has_large: bool) -> u64 {
        u64::from(self.is_misere && !has_large)
    }
}

impl Method for ByValues {
    fn name(&self) -> &'static str {
        if self.is_misere { "tame rule" } else { "sum of values" }
    }

    fn evidence(&self, _: &Position) -> Evidence {
        Evidence::Theorem(if self.is_misere { "the tame rule" } else { "the Sprague–Grundy theorem" })
    }

    fn covers(&self, position: &Position) -> bool {
        self.parts.fits(position) && self.parts.piles(position).all(|(part, pile)| self.values[part].knows(pile))
    }

    fn is_won(&self, position: &Position) -> bool {
        let (sum, large) = self.tally(position);
        sum != self.lost_sum(large > 0)
    }

    fn reason(&self, position: &Position) -> String {
        let (sum, large) = self.tally(position);
        if !self.is_misere {
            return reason_from_sum(sum);
        }
        let (some, lost) = (if large > 0 { "Some" } else { "No" }, self.lost_sum(large > 0));
        format!(
            "Each of these games follows misère Nim's rule on its normal-play values. {some} value is above 1, so the position is lost just when they XOR to {lost}; they XOR to {sum}."
        )
    }

    fn visit_winning_moves(&self, _: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        if !self.is_won(position) {
            return GO_ON;
        }
        let (sum, large) = self.tally(position);
        for (index, (part, pile)) in self.parts.piles(position).enumerate() {
            let (values, value) = (&self.values[part], self.values[part].value(pile));
            let others_large = large > usize::from(value > 1);
            // In misère play a move may leave either sort of lost position.
            for lost in 0..=self.lost_sum(others_large) {
                values.visit_options_worth(self.parts.rules(part), pile, sum ^ value ^ lost, &mut |leaves| {
                    let has_large = others_large || leaves.iter().any(|&left| values.value(left) > 1);
                    if self.lost_sum(has_large) == lost {
                        visit(&Move::replacing(position, index, leaves))
                    } else {
                        GO_ON
                    }
                })?;
            }
        }
        GO_ON
    }

    fn grundy(&self, position: &Position) -> Option<u64> {
        (!self.is_misere).then(|| self.tally(position).0)
    }

    fn pile_values(&self, position: &Position) -> Option<Vec<u64>> {
        Some(self.values(position).collect())
    }
}

/// As one game, whose piles carry their game's number in their state.
impl PileGame for Parts {
    fn options(&self, marked: Pile) -> impl Iterator<Item = Position> {
        let (part, mut options) = ((marked.state % self.games.len() as u64) as usize, Vec::new());
        let _ = self.rules(part).visit_options(self.unmarked(marked), &mut |leaves| {
            options.push(leaves.iter().map(|&left| self.marked(part, left)).collect());
            if options.len() > MOST_OPTIONS { STOP } else { GO_ON }
        });
        options.into_iter()
    }
}

impl Parts {
    /// Where the state has no room for the mark, it is a pile too large for any game to admit.
    fn marked(&self, part: usize, pile: Pile) -> Pile {
        match pile.state.checked_mul(self.games.len() as u64).and_then(|state| state.checked_add(part as u64)) {
            _ if pile.size == 0 => Pile::EMPTY,
            Some(state) => Pile::with_state(pile.size, state),
            None => Pile::new(u64::MAX),
        }
    }

    fn unmarked(&self, pile: Pile) -> Pile {
        Pile::with_state(pile.size, pile.state / self.games.len() as u64)
    }

    fn marked_position(&self, position: &Position) -> Position {
        self.piles(position).map(|(part, pile)| self.marked(part, pile)).collect()
    }
}

struct AsOneGame {
    parts: Parts,
    solver: Solver,
}

impl AsOneGame {
    fn prepare(request: Request<'_>, parts: Parts) -> Result<Self> {
        let game = Game::from_piles(parts.clone()).with_convention(request.game.convention());
        let beyond_reach = |most: u64| {
            let why = "some of its games do not follow misère Nim's rule, and a search of all play takes too long";
            let message =
                format!("{}: piles up to `{}` are beyond reach: {why}", request.game, request.reach.largest());
            Error::over(Limit::Work, most, message)
        };
        let starts: Vec<_> = request.reach.positions().iter().map(|start| parts.marked_position(start)).collect();
        match Solver::for_request(Request { game: &game, reach: Reach::PlayFrom(&starts), ..request }) {
            _ if matches!(request.reach, Reach::PlayWithin { .. }) => Err(beyond_reach(0)),
            Err(error) if error.kind() == ErrorKind::Limit => Err(beyond_reach(error.most_allowed().unwrap_or(0))),
            solver => Ok(Self { parts, solver: solver? }),
        }
    }
}

impl Method for AsOneGame {
    fn name(&self) -> &'static str {
        self.solver.method.name()
    }

    fn evidence(&self, position: &Position) -> Evidence {
        self.solver.method.evidence(&self.parts.marked_position(position))
    }

    fn covers(&self, position: &Position) -> bool {
        self.parts.fits(position) && self.solver.method.covers(&self.parts.marked_position(position))
    }

    fn is_won(&self, position: &Position) -> bool {
        self.solver.is_won(&self.parts.marked_position(position))
    }

    fn reason(&self, position: &Position) -> String {
        self.solver.reason(&self.parts.marked_position(position))
    }

    fn visit_winning_moves(&self, _: &Game, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        self.solver.visit_winning_moves(&self.parts.marked_position(position), |winning| {
            visit(&Move::changing(winning.changes().iter().map(|&(index, pile)| (index, self.parts.unmarked(pile)))))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use proptest::prelude::*;

    use super::*;
    use crate::{Convention, Job, Solution};

    const GAMES: [&str; 8] = ["nim", "lasker", "zero-move", "kayles", "subtract:2,3", "fibonacci", "0.123", "grundy"];

    /// Piles, each with its game's place in `GAMES`.
    type Piles = Vec<(usize, Pile)>;

    struct Plain {
        games: [Game; 8],
        is_misere: bool,
        known: HashMap<Piles, bool>,
    }

    impl Plain {
        /// Each move as a pile's index and what it leaves, and whether it wins.
        fn moves(&mut self, piles: &Piles) -> Vec<(usize, Vec<Pile>, bool)> {
            let mut moves = Vec::new();
            for (index, &(game, pile)) in piles.iter().enumerate() {
                for leaves in self.games[game].pile_rules().unwrap().sample_options(pile, 1_000).unwrap().0 {
                    let mut after = piles.clone();
                    after.splice(index..=index, leaves.iter().map(|&left| (game, left)));
                    after.sort();
                    moves.push((index, leaves.to_vec(), !self.is_won(after)));
                }
            }
            moves
        }

        fn is_won(&mut self, piles: Piles) -> bool {
            if !self.known.contains_key(&piles) {
                let moves = self.moves(&piles);
                self.known.insert(piles.clone(), moves.iter().any(|one| one.2) || moves.is_empty() && self.is_misere);
            }
            self.known[&piles]
        }
    }

    proptest! {
        #![proptest_config(crate::rng::seeded_cases(120))]

        #[test]
        fn a_sum_is_solved_as_by_plain_search(drawn in prop::collection::vec((0..8usize, 0..8u64), 1..4), is_misere: bool) {
            let convention = if is_misere { Convention::Misere } else { Convention::Normal };
            let name = drawn.iter().map(|&(game, _)| GAMES[game]).collect::<Vec<_>>().join(" + ");
            let game = name.parse::<Game>().unwrap().with_convention(convention);
            let position = Position::new(drawn.iter().map(|pile| pile.1));
            let solution = Solution::find(&game, &position, 1_000, &Job::new()).unwrap();

            let piles: Piles = drawn.iter().map(|&(game, size)| (game, Pile::new(size))).collect();
            let mut plain = Plain { games: GAMES.map(|name| name.parse().unwrap()), is_misere, known: HashMap::new() };
            let winning = plain.moves(&piles).into_iter().filter(|one| one.2);
            let winning: HashSet<_> = winning.map(|(index, leaves, _)| Move::replacing(&position, index, &leaves)).collect();
            prop_assert_eq!(solution.first_player_wins(), plain.is_won(piles));
            prop_assert_eq!(solution.winning_moves().len(), winning.len());
            prop_assert_eq!(solution.winning_moves().iter().cloned().collect::<HashSet<_>>(), winning);
        }
    }

    #[test]
    fn a_sum_is_played_out_only_where_new_piles_have_a_known_game() {
        let prepare = |name: &str| {
            Solver::prepare(&name.parse().unwrap(), Reach::PlayWithin { piles: 2, largest: 9 }, &Job::new())
        };
        assert!(!prepare("nim + subtract:1,2").unwrap().first_player_wins(&Position::new([2, 8])).unwrap());
        let (with_kayles, after_a_split) = (prepare("nim + kayles").unwrap(), Position::new([2, 1, 4, 2]));
        assert!(!with_kayles.first_player_wins(&after_a_split).unwrap());
        assert_eq!(prepare("lasker + kayles").unwrap_err().kind(), ErrorKind::Input);
    }
}
