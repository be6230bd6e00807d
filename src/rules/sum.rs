//! A sum of games: each pile is played by the rules of its own game.

use std::sync::Arc;

use super::{About, Flow, Game, Move, MoveKind, PileRules, Position, Rules};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::text::{counted, shortened};

const LONGEST_TITLE: usize = 120;

#[derive(Clone)]
pub(crate) struct Sum {
    games: Arc<[Game]>,
    /// The further parts of a split go to the end, where their place says nothing of their game. So that is known
    /// only where a single game may split: this one. Otherwise they show no move.
    heir: Option<usize>,
}

impl Game {
    /// The game in which pile 1 is played by the first of `games`, pile 2 by the second, and so on. They must have
    /// independent piles and one convention. The name of a sum is such as `kayles + nim`.
    pub fn sum(games: impl IntoIterator<Item = Self>) -> Result<Self> {
        let games: Arc<[Self]> = games.into_iter().collect();
        let convention = games.first().ok_or_else(|| Error::input("a sum needs at least one game"))?.convention();
        if let Some(coupled) = games.iter().find(|game| !game.has_independent_piles()) {
            let title = coupled.title();
            return Err(Error::input(format!("{title} cannot be part of a sum: it is no game of one pile")));
        }
        if games.iter().any(|game| game.convention() != convention) {
            return Err(Error::input("a sum is played under one convention, but only some of these games are misère"));
        }
        let is_named = games.iter().all(|game| game.is_named());
        let is_same = |one: &Self, other: &Self| is_named && one.name() == other.name();
        let heir = games
            .iter()
            .position(Self::may_split)
            .filter(|&heir| games[heir + 1..].iter().all(|other| !other.may_split() || is_same(other, &games[heir])));
        let sum = Self::of(Sum { games, heir }).with_convention(convention);
        Ok(if is_named { sum } else { sum.unnamed() })
    }

    pub(crate) fn may_split(&self) -> bool {
        self.allows(MoveKind::Split) || self.allows(MoveKind::TakeAndSplit)
    }
}

impl Sum {
    pub(crate) fn games(&self) -> &[Game] {
        &self.games
    }

    /// Whose game the further parts of splits have, where that is known.
    pub(crate) fn heir(&self) -> Option<usize> {
        self.heir
    }

    /// Refuses a start that has not one pile for each game.
    pub(crate) fn check_start(&self, position: &Position) -> Result<()> {
        let (games, piles) = (self.games.len() as u64, position.piles().len() as u64);
        if games == piles {
            return Ok(());
        }
        let (games, piles) = (counted(games, "game"), counted(piles, "pile"));
        Err(Error::input(format!("a sum has one game for each pile, but here are {games} and {piles}")))
    }

    /// The game of each pile in turn.
    fn in_turn(&self) -> impl Iterator<Item = &Game> {
        self.games.iter().chain(self.heir.map(|heir| &self.games[heir]).into_iter().cycle())
    }

    fn rules(&self) -> impl Iterator<Item = &dyn PileRules> {
        self.in_turn().filter_map(Game::pile_rules)
    }
}

impl Rules for Sum {
    fn about(&self) -> About {
        let name = self.games.iter().map(Game::name).collect::<Vec<_>>().join(" + ");
        let title = format!("The sum {}", shortened(&name, LONGEST_TITLE));
        About::new(name, title, "Move in one pile, by the rules of that pile's game.")
    }

    fn move_kinds(&self) -> &'static [MoveKind] {
        MoveKind::ON_ONE_PILE
    }

    fn pile_count(&self) -> Option<usize> {
        Some(self.games.len())
    }

    fn visit_moves(&self, position: &Position, visit: &mut dyn FnMut(&Move) -> Flow) -> Flow {
        self.rules().zip(position.piles()).enumerate().try_for_each(|(index, (rules, &pile))| {
            rules.visit_options(pile, &mut |leaves| visit(&Move::replacing(position, index, leaves)))
        })
    }

    fn admit(&self, position: &Position, job: &Job) -> Result<()> {
        if self.heir.is_none() || position.piles().len() < self.games.len() {
            self.check_start(position)?;
        }
        self.rules().zip(position.piles()).try_for_each(|(rules, &pile)| rules.admit_pile(pile, job))
    }

    fn legal_move(&self, position: &Position, proposal: &Move) -> Option<Move> {
        let (index, _) = proposal.as_replacement(position)?;
        self.in_turn().nth(index)?.legal_move(position, proposal)
    }
}
