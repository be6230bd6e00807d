//! What was proved of a game, and the answers that follow from it.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::checker::tracks::{FIRST_COUNTER, OTHER, PART_VALUE, VALUE};
use super::checker::{Automaton, Linear, Logic, Model, Numeration, Shape, Solved, Subject, Track, on};
use super::solutions::{Function, Options, first_members};
use super::statement::Finding;
use super::{Certificate, Claim, statement};
use crate::error::Result;
use crate::rules::{Convention, Flow, GO_ON, Game, Move, Pile, Position, Source};

/// A proved statement about a game, for piles of every size. Only the checker's success makes one.
///
/// It may cover less than all positions: one number of coupled piles, or lone piles where only the
/// lost ones are known. Outside that, its answers are None.
#[derive(Clone)]
pub struct Theorem(Arc<Known>);

struct Known {
    game: Game,
    source: Source,
    solved: Solved,
    claims: Vec<Claim>,
    statement: String,
    lost: Automaton,
    values: Option<Function>,
    /// The values that add up by XOR.
    normal_values: Option<Function>,
    /// A position writes a pile that is gone as 0, so positions mean nothing if an empty pile has a move.
    empty_pile_moves: bool,
    aims: Vec<Aims>,
}

/// What picks out the wanted moves of one shape. Each list begins with the moves themselves.
struct Aims {
    /// To parts that are worth `VALUE` together where values add up, and else to a lost position.
    usual: Vec<Automaton>,
    /// In a tame game, to parts that make a lost sum with small piles that are worth `VALUE`. Else empty.
    beside_small: Vec<Automaton>,
}

impl Theorem {
    pub(super) fn new(logic: &mut Logic, game: &Game, source: &Source, finding: Finding) -> Result<Self> {
        let (solved, model) = (&finding.solved, finding.solved.model());
        let lost = solved.lost(logic)?;
        let adds_up = !model.is_coupled()
            && (solved.subject() == Subject::Tame || (solved.subject() == Subject::Values && !game.is_misere()));
        let aims = model
            .shapes()
            .iter()
            .map(|shape| Aims::new(logic, solved, shape, &lost, adds_up))
            .collect::<Result<_>>()?;
        Ok(Self(Arc::new(Known {
            game: game.clone(),
            source: source.clone(),
            statement: statement::of(&finding, &lost),
            values: solved.values(logic)?.as_ref().map(Function::new),
            normal_values: adds_up.then(|| Function::new(solved.automaton())),
            empty_pile_moves: !model.is_coupled() && has_live_empty_pile(logic, model)?,
            claims: finding.claims.into_iter().map(|guess| guess.claim).collect(),
            solved: finding.solved,
            lost,
            aims,
        })))
    }

    /// The game that it is about.
    pub fn game(&self) -> &Game {
        &self.0.game
    }

    /// What it says, in a few sentences.
    pub fn statement(&self) -> &str {
        &self.0.statement
    }

    /// The claims that it includes. There is none where only an automaton is known.
    pub fn claims(&self) -> &[Claim] {
        &self.0.claims
    }

    /// How its automaton spells numbers.
    pub fn numeration(&self) -> Numeration {
        self.model().numeration()
    }

    /// The states of its automaton, apart from the one that accepts nothing.
    pub fn states(&self) -> usize {
        statement::live_states(self.0.solved.automaton())
    }

    /// Whether it gives values, and not only the lost positions.
    pub fn has_values(&self) -> bool {
        self.0.values.is_some()
    }

    /// The smallest lost positions, by their largest pile. Of independent piles, those that are lost alone.
    pub fn first_lost(&self, count: usize) -> Vec<Position> {
        first_members(&self.0.lost, count).iter().map(|point| position_of(self.model(), point)).collect()
    }

    /// All that is needed to check it again.
    pub fn certificate(&self) -> Certificate {
        Certificate::new(&self.0.game, &self.0.source, &self.0.solved, &self.0.claims)
    }

    /// Whether the player to move loses.
    pub fn is_lost(&self, position: &Position) -> Option<bool> {
        if self.0.normal_values.is_some() {
            let values = self.normal_values(position)?;
            let is_swapped = self.0.game.is_misere() && values.iter().all(|&value| value <= 1);
            return Some(xor(&values) == u64::from(is_swapped));
        }
        let (_, point) = self.lone(position)?;
        Some(self.0.lost.contains(|track| point[track]))
    }

    /// The Grundy value under the game's convention. In misère play, sums of piles have none here.
    pub fn value(&self, position: &Position) -> Option<u64> {
        if self.0.normal_values.is_some() && !self.0.game.is_misere() {
            return self.normal_values(position).as_deref().map(xor);
        }
        self.0.values.as_ref()?.at(&self.lone(position)?.1)
    }

    /// The Grundy value of a lone pile under the game's convention, where piles are independent.
    pub fn pile_value(&self, pile: Pile) -> Option<u64> {
        self.0.values.as_ref()?.at(&self.point_of(pile)?)
    }

    /// Shows each winning move once, until `visit` breaks. None where the position is not covered.
    pub fn visit_winning_moves(&self, position: &Position, mut visit: impl FnMut(&Move) -> Flow) -> Option<Flow> {
        let mut show = |index: usize, left: &[Pile]| match self.model().is_coupled() {
            true => Move::between(position, &left.iter().copied().collect()).map_or(GO_ON, |winning| visit(&winning)),
            false => visit(&Move::replacing(position, index, left)),
        };
        let mut usual = self.listers(|aims| &aims.usual);
        if self.0.normal_values.is_none() {
            let (index, point) = self.lone(position)?;
            return Some(self.visit_options(&mut usual, &point, 0, |left| show(index, left)));
        }
        let values = self.normal_values(position)?;
        let (total, large) = (xor(&values), values.iter().filter(|&&value| value > 1).count());
        let mut beside_small = self.listers(|aims| &aims.beside_small);
        Some(position.piles().iter().zip(&values).enumerate().try_for_each(|(index, (&pile, &value))| {
            let others_are_small = self.0.game.is_misere() && large == usize::from(value > 1);
            let listers = if others_are_small { &mut beside_small } else { &mut usual };
            self.point_of(pile)
                .map_or(GO_ON, |point| self.visit_options(listers, &point, total ^ value, |left| show(index, left)))
        }))
    }

    /// The automaton of the proof, if it has at most `most_states`; or else that of the lost positions.
    /// Also whether it is the one for values.
    #[cfg(feature = "charts")]
    pub(crate) fn diagram(&self, most_states: usize) -> Option<(super::Diagram, bool)> {
        let Known { solved, lost, .. } = &*self.0;
        let automaton =
            [solved.automaton(), lost].into_iter().find(|one| statement::live_states(one) <= most_states)?;
        let mut tracks = self.model().names().to_vec();
        let has_values = automaton.tracks().len() > tracks.len();
        if has_values {
            tracks.push(if solved.subject() == Subject::Tame { "normal value" } else { "value" }.into());
        }
        Some((super::Diagram::of(automaton, tracks), has_values))
    }

    fn model(&self) -> &Model {
        self.0.solved.model()
    }

    fn listers(&self, aim: impl Fn(&Aims) -> &Vec<Automaton>) -> Vec<Options> {
        let given: Vec<Track> = self.model().position().into_iter().chain([VALUE]).collect();
        let shapes = self.model().shapes().iter().zip(&self.0.aims).filter(|(_, aims)| !aim(aims).is_empty());
        shapes.map(|(shape, aims)| Options::new(&shape.parts, aim(aims), &given)).collect()
    }

    fn visit_options(
        &self,
        listers: &mut [Options],
        point: &[u64],
        target: u64,
        mut visit: impl FnMut(&[Pile]) -> Flow,
    ) -> Flow {
        let (given, mut shown) = ([point, &[target]].concat(), FxHashSet::default());
        listers.iter_mut().try_for_each(|options| {
            options.visit(&given, |parts| {
                let left = comparable(self.model(), piles_of(self.model(), parts).collect());
                if shown.insert(left.clone()) { visit(&left) } else { GO_ON }
            })
        })
    }

    /// The coordinates of an independent pile, if the theorem speaks of it.
    fn point_of(&self, pile: Pile) -> Option<Vec<u64>> {
        let (model, point) = (self.model(), [pile.size(), pile.state()]);
        let is_covered =
            if model.has_states() { model.domain().contains(|track| point[track]) } else { pile.state() == 0 };
        (is_covered && !model.is_coupled()).then(|| point[..model.arity()].to_vec())
    }

    fn normal_values(&self, position: &Position) -> Option<Vec<u64>> {
        let values = self.0.normal_values.as_ref().filter(|_| !self.0.empty_pile_moves)?;
        position.piles().iter().map(|&pile| values.at(&self.point_of(pile)?)).collect()
    }

    /// The coordinates of coupled piles; or the index and coordinates of the one pile that is not empty.
    fn lone(&self, position: &Position) -> Option<(usize, Vec<u64>)> {
        let (model, piles) = (self.model(), position.piles());
        if model.is_coupled() {
            let fits = piles.len() == model.arity() && piles.iter().all(|pile| pile.state() == 0);
            return (fits && model.domain().contains(|track| piles[track].size()))
                .then(|| (0, position.sizes().collect()));
        }
        let mut filled = piles.iter().copied().enumerate().filter(|(_, pile)| pile.size() > 0);
        let (index, pile) = filled.next().unwrap_or((0, Pile::EMPTY));
        let is_covered = filled.next().is_none()
            && !self.0.empty_pile_moves
            && piles.iter().all(|&pile| self.point_of(pile).is_some());
        Some((index, self.point_of(pile).filter(|_| is_covered)?))
    }
}

impl fmt::Debug for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Theorem").field(&self.0.game).field(&self.0.statement).finish()
    }
}

impl Aims {
    fn new(logic: &mut Logic, solved: &Solved, shape: &Shape, lost: &Automaton, adds_up: bool) -> Result<Self> {
        let (mut facts, mut beside_small) = (vec![shape.moves.clone()], Vec::new());
        if !adds_up {
            facts.push(match shape.parts.first() {
                Some(part) => logic.renamed(lost, |track| part[track])?,
                None => logic.truth(solved.convention() == Convention::Normal),
            });
            return Ok(Self { usual: facts, beside_small });
        }
        let (mut together, mut are_small) = (logic.equal(Linear::of(VALUE), 0)?, logic.truth(true));
        for (value, part) in (FIRST_COUNTER..).zip(&shape.parts) {
            facts.push(on(logic, solved.automaton(), part, value)?);
            are_small = logic.less(Linear::of(value), 2).and_then(|is_small| logic.and(&are_small, &is_small))?;
            together = if value == FIRST_COUNTER {
                logic.equal(Linear::of(VALUE), Linear::of(value))?
            } else {
                let sum = [
                    logic.renamed(&together, |track| if track == VALUE { OTHER } else { track })?,
                    logic.bitwise([OTHER, value, VALUE], |a, b| a != b)?,
                ];
                logic.exists(|track| track == OTHER, &sum)?
            };
        }
        if solved.subject() == Subject::Tame {
            let opposite = [
                logic.renamed(&together, |track| if track == VALUE { PART_VALUE } else { track })?,
                logic.equal(Linear::of(PART_VALUE) + Linear::of(VALUE), 1)?,
                are_small.clone(),
            ];
            let ways = [logic.exists(|track| track == PART_VALUE, &opposite)?, logic.without(&together, &are_small)?];
            beside_small = [&facts[..], &[logic.any(&ways)?]].concat();
        }
        Ok(Self { usual: [facts, vec![together]].concat(), beside_small })
    }
}

fn has_live_empty_pile(logic: &mut Logic, model: &Model) -> Result<bool> {
    let (ends, is_empty) = (model.ends(logic)?, logic.equal(Linear::of(0), 0)?);
    let empty_piles = logic.and(model.domain(), &is_empty)?;
    Ok(!logic.without(&empty_piles, &ends)?.is_empty())
}

fn xor(values: &[u64]) -> u64 {
    values.iter().fold(0, |total, value| total ^ value)
}

/// The piles with these coordinates, one position after another.
pub(super) fn piles_of(model: &Model, coordinates: &[u64]) -> impl Iterator<Item = Pile> {
    coordinates
        .chunks(1 + usize::from(model.has_states()))
        .map(|pile| Pile::with_state(pile[0], pile.get(1).copied().unwrap_or(0)))
}

/// What a move leaves, as games list it: the parts of a split ascend, and empty ones are gone.
pub(super) fn comparable(model: &Model, mut left: Vec<Pile>) -> Vec<Pile> {
    if !model.is_coupled() {
        left.retain(|pile| pile.size() > 0);
        left.sort_unstable();
    }
    left
}

pub(super) fn position_of(model: &Model, point: &[u64]) -> Position {
    piles_of(model, point).collect()
}
