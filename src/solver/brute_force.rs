//! The second opinion for tests: search over whole positions, with no theory.

use std::collections::{HashMap, HashSet};

use super::{Reach, Solver};
use crate::{Convention, Game, Job, Move, Pile, Position, Rng};

pub(crate) struct BruteForce {
    game: Game,
    known: HashMap<Position, bool>,
}

impl BruteForce {
    pub(crate) fn new(game: &Game) -> Self {
        Self { game: game.clone(), known: HashMap::new() }
    }

    pub(crate) fn is_won(&mut self, position: &Position) -> bool {
        let mut key = position.clone();
        if self.game.pile_rules().is_some_and(|rules| !rules.has_option(Pile::EMPTY)) {
            key.piles_mut().retain(|pile| pile.size > 0);
            key.piles_mut().sort();
        }
        if let Some(&won) = self.known.get(&key) {
            return won;
        }
        let moves = self.game.moves(&key);
        let won =
            if moves.is_empty() { self.game.is_misere() } else { moves.iter().any(|m| !self.is_won(&key.after(m))) };
        self.known.insert(key, won);
        won
    }

    pub(crate) fn winning_moves(&mut self, position: &Position) -> HashSet<Move> {
        self.game.moves(position).into_iter().filter(|legal| !self.is_won(&position.after(legal))).collect()
    }
}

pub(crate) fn in_both_conventions(name: &str) -> [Game; 2] {
    [Convention::Normal, Convention::Misere].map(|convention| name.parse::<Game>().unwrap().with_convention(convention))
}

/// Holds the winner and all winning moves against search, along random games from random starts.
pub(crate) fn assert_solves_like_search(game: &Game, piles: usize, largest: u64) {
    let solver = Solver::prepare(game, Reach::PlayWithin { piles, largest }, &Job::new()).unwrap();
    let (mut search, mut rng) = (BruteForce::new(game), Rng::new(7));
    for _ in 0..60 {
        let mut position = Position::new((0..piles).map(|_| rng.below(largest + 1)));
        loop {
            let solution = solver.solve(&position, usize::MAX);
            let wanted = search.winning_moves(&position);
            assert_eq!(solution.first_player_wins(), search.is_won(&position), "{game}: {position}");
            assert_eq!(solution.winning_moves().len(), wanted.len(), "{game}: {position}");
            assert_eq!(solution.winning_moves().iter().cloned().collect::<HashSet<_>>(), wanted, "{game}: {position}");
            let Some(chosen) = game.random_move(&position, &mut rng) else { break };
            position.apply(&chosen);
        }
    }
}
