//! A game: a family's rules and who wins at the end.

use std::fmt;
use std::sync::Arc;

use super::pile_rules::PLAIN_STATE_EXAMPLE;
use super::{About, Dialect, Flow, GO_ON, Move, MoveKind, Pile, PileRules, Position, PositionRules, Rules, Source};
use crate::error::Result;
use crate::job::Job;
use crate::rng::Rng;

/// Who wins when no move is left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Convention {
    /// Whoever makes the last move wins.
    #[default]
    Normal,
    /// Whoever makes the last move loses.
    Misere,
}

impl Convention {
    /// The name in data files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normal => "normal",
            Self::Misere => "misere",
        }
    }

    /// Who wins, in one sentence.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Normal => "Whoever makes the last move wins.",
            Self::Misere => "Whoever makes the last move loses.",
        }
    }
}

/// Declares the families. An enum and not a trait object, so that the loop of a tournament
/// inlines the rules.
macro_rules! families {
    ($($(#[$only:meta])? $family:ident),* $(,)?) => {
        #[derive(Clone)]
        pub(crate) enum Family {
            $($(#[$only])? $family(super::$family)),*
        }

        $($(#[$only])? impl From<super::$family> for Family {
            fn from(rules: super::$family) -> Self {
                Self::$family(rules)
            }
        })*

        macro_rules! with_rules {
            ($game:expr, |$rules:ident| $body:expr) => {
                match &$game.family {
                    $($(#[$only])? Family::$family($rules) => $body),*
                }
            };
        }
    };
}

families!(
    Nim,
    Lasker,
    ZeroMove,
    Code,
    SubtractionSet,
    UnequalSplits,
    Fibonacci,
    Wythoff,
    Moore,
    Staircase,
    OwnPiles,
    Whole,
    Sum,
    #[cfg(feature = "lua")]
    Conditions,
    #[cfg(feature = "lua")]
    Script
);

/// A rule set and a [`Convention`]. Parse one from a name, such as `lasker`, `0.77` or `subtract:1,3,4`.
#[derive(Clone)]
pub struct Game {
    family: Family,
    convention: Convention,
    about: Arc<About>,
    source: Option<Arc<(Source, Dialect)>>,
    /// Whether parsing its name gives this game.
    is_named: bool,
}

impl Game {
    pub(crate) fn of(rules: impl Rules + Into<Family>) -> Self {
        Self {
            about: Arc::new(rules.about()),
            family: rules.into(),
            convention: Convention::Normal,
            source: None,
            is_named: true,
        }
    }

    pub(super) fn unnamed(self) -> Self {
        Self { is_named: false, ..self }
    }

    /// Whether parsing its name gives this game.
    pub(crate) fn is_named(&self) -> bool {
        self.is_named
    }

    pub(super) fn defined_by(self, source: Source, dialect: Dialect) -> Self {
        Self { source: Some(Arc::new((source, dialect))), ..self.unnamed() }
    }

    /// The text of the rules, where they are the user's own.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_deref().map(|own| &own.0)
    }

    #[cfg(feature = "lua")]
    pub(crate) fn is_plain_lua(&self) -> bool {
        self.source.as_deref().is_some_and(|own| own.1 == Dialect::Plain)
    }

    /// The same game under a name of its own, as Kayles is for 0.77.
    pub(crate) fn known_as(self, name: &str, title: &str) -> Self {
        let about = About::new(name, format!("{title} ({})", self.name()), self.rule());
        Self { about: Arc::new(about), ..self }
    }

    /// The same rules under another convention.
    #[must_use]
    pub fn with_convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// Who wins when no move is left.
    #[inline]
    pub fn convention(&self) -> Convention {
        self.convention
    }

    /// The name of the rules, such as `lasker` or `0.77`.
    pub fn name(&self) -> &str {
        &self.about.name
    }

    /// Whether the player to move has any move.
    #[inline]
    pub fn has_move(&self, position: &Position) -> bool {
        with_rules!(self, |rules| rules.has_move(position))
    }

    /// Shows each legal move once, until `visit` breaks. The moves are never listed, because a
    /// pile of 10¹⁸ has 10¹⁸ of them.
    pub fn visit_moves(&self, position: &Position, mut visit: impl FnMut(&Move) -> Flow) -> Flow {
        with_rules!(self, |rules| rules.visit_moves(position, &mut visit))
    }

    /// The legal move from `position` to `result`, if there is one. States may be left out of `result`.
    pub fn move_to(&self, position: &Position, result: &Position) -> Option<Move> {
        let proposal = Move::between(position, result)?;
        if !proposal.changes().is_empty() {
            return self.legal_move(position, &proposal);
        }
        // No size changes, so only a state can have: take the lowest pile that allows it.
        let mut piles = result.piles().iter().enumerate();
        piles.find_map(|(index, &pile)| self.legal_move(position, &Move::setting(index, pile)))
    }

    /// What people call the rules, such as `Lasker's Nim`.
    pub fn title(&self) -> &str {
        &self.about.title
    }

    /// What a move is, in one sentence.
    pub fn rule(&self) -> &str {
        &self.about.rule
    }

    /// Whether whoever makes the last move loses.
    #[inline]
    pub fn is_misere(&self) -> bool {
        self.convention == Convention::Misere
    }

    /// Roughly the bytes that the rules themselves take: a set's amounts, or the index of own rules' listed moves.
    pub fn bytes_held(&self) -> u64 {
        use super::SubtractionSet::{AllBut, Finite};
        match &self.family {
            Family::SubtractionSet(Finite(amounts) | AllBut(amounts)) => size_of_val(&**amounts) as u64,
            Family::Sum(sum) => sum.games().iter().map(Self::bytes_held).sum(),
            _ => self.source().map_or(0, |_| 4_000_000),
        }
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// Whether a move replaces one pile and looks at no other. Then each pile has a Grundy value of its own.
    pub fn has_independent_piles(&self) -> bool {
        self.pile_rules().is_some()
    }

    /// The number of piles in every position, or None where any number will do.
    pub fn pile_count(&self) -> Option<usize> {
        with_rules!(self, |rules| Rules::pile_count(rules))
    }

    /// How many piles to start with, where nobody says.
    pub fn usual_pile_count(&self) -> usize {
        with_rules!(self, |rules| rules.usual_pile_count())
    }

    /// The sorts of move that the game may have.
    pub fn move_kinds(&self) -> &'static [MoveKind] {
        with_rules!(self, |rules| rules.move_kinds())
    }

    /// Whether `kind` is among its [`move_kinds`](Self::move_kinds).
    pub fn allows(&self, kind: MoveKind) -> bool {
        self.move_kinds().contains(&kind)
    }

    /// What a player should know of the pile at `index` besides its size, such as `pass spent` or `floor`.
    pub fn pile_remark(&self, index: usize, pile: Pile) -> Option<String> {
        with_rules!(self, |rules| rules.pile_remark(index, pile))
    }

    /// What a pile's state means, by example: `5:1 is a pile of 5 whose pass is spent`.
    pub fn state_example(&self) -> &'static str {
        self.pile_rules().map_or(PLAIN_STATE_EXAMPLE, PileRules::state_example)
    }

    /// Why an illegal move is so, where the game has a reason of its own.
    pub(crate) fn objection(&self, position: &Position, proposal: &Move) -> Option<String> {
        with_rules!(self, |rules| rules.objection(position, proposal))
    }

    /// Whether the game has a position of these sizes: their number is right, and its own rules accept them.
    pub fn is_position(&self, position: &Position, job: &Job) -> Result<bool> {
        let piles = position.piles().len();
        match self.position_rules() {
            _ if self.pile_count().is_some_and(|wanted| wanted != piles) => Ok(false),
            Some(rules) => {
                Ok(piles > 0 && rules.mover(piles, job)?.is_position(&position.sizes().collect::<Vec<_>>())?)
            }
            None => Ok(true),
        }
    }

    /// The piles as they are, or else descending, or else ascending: the first of those that is a position.
    pub fn arranged(&self, position: &Position, job: &Job) -> Option<Position> {
        let mut ascending = position.piles().to_vec();
        ascending.sort_unstable();
        let orders = [position.clone(), ascending.iter().rev().copied().collect(), ascending.into_iter().collect()];
        orders.into_iter().find(|order| self.is_position(order, job).unwrap_or(false))
    }

    /// The first error that users' rules over whole positions met while their moves were visited. A position where
    /// they fail shows no move, so ask this before taking a game for over.
    pub fn fault(&self) -> Result<()> {
        with_rules!(self, |rules| rules.fault()).map_or(Ok(()), |error| Err(error.clone()))
    }

    /// The rules as tables of whole positions read them, where piles are coupled.
    pub(crate) fn position_rules(&self) -> Option<&dyn PositionRules> {
        with_rules!(self, |rules| rules.position_rules())
    }

    /// The rules of one pile, where piles are independent.
    pub(crate) fn pile_rules(&self) -> Option<&dyn PileRules> {
        with_rules!(self, |rules| rules.pile_rules())
    }

    /// Refuses a position that is too large, or that this game does not have. Admit a position before visiting its moves.
    pub fn admit(&self, position: &Position, job: &Job) -> Result<()> {
        position.check_size()?;
        with_rules!(self, |rules| rules.admit(position, job))
    }

    /// The legal move that `proposal` means. A state of 0 in it stands for whatever the rules give.
    pub(crate) fn legal_move(&self, position: &Position, proposal: &Move) -> Option<Move> {
        with_rules!(self, |rules| rules.legal_move(position, proposal))
    }

    /// A legal move from a [playable](Position::check_playable) position, each equally likely.
    pub fn random_move(&self, position: &Position, rng: &mut Rng) -> Option<Move> {
        with_rules!(self, |rules| rules.random_move(position, rng))
    }

    /// Numbers the legal moves of a playable position from 0; None past the last.
    #[inline]
    pub(crate) fn nth_move(&self, position: &Position, rank: u64) -> Option<Move> {
        with_rules!(self, |rules| rules.nth_move(position, rank))
    }

    /// Makes a [`random_move`](Self::random_move), if there is one.
    #[inline(always)]
    pub(crate) fn play_at_random(&self, position: &mut Position, rng: &mut Rng, count: &mut super::MoveCount) -> bool {
        with_rules!(self, |rules| rules.play_at_random(position, rng, count))
    }

    /// The number of legal moves from a playable position, or `most` if there are more.
    pub(crate) fn move_count_up_to(&self, position: &Position, most: u64) -> u64 {
        if let Some(rules) = self.pile_rules() {
            return position.piles().iter().map(|&pile| rules.option_count(pile)).sum::<u128>().min(most.into()) as u64;
        }
        let mut count = 0;
        let _ = self.visit_moves(position, |_| {
            count += 1;
            if count < most { GO_ON } else { super::STOP }
        });
        count
    }

    /// Where piles are independent, drops those without a move and sorts the rest: the same game.
    pub(crate) fn normalise(&self, position: &mut Position) {
        if let Some(rules) = self.pile_rules() {
            position.piles_mut().retain(|&pile| rules.has_option(pile));
            position.piles_mut().sort_unstable();
        }
    }

    /// Every legal move of a position that is known to be small.
    pub(crate) fn moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = Vec::new();
        let _ = self.visit_moves(position, |legal| {
            moves.push(legal.clone());
            GO_ON
        });
        moves
    }
}

/// The game and its convention for people: `Lasker's Nim, misère play`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} play", self.title(), if self.is_misere() { "misère" } else { "normal" })
    }
}

/// Nim, in normal play.
impl Default for Game {
    fn default() -> Self {
        Self::of(super::Nim)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.name()).field(&self.convention).finish()
    }
}
