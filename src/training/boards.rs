//! Many games, each stepped by one action at a time.

use std::sync::Arc;

use super::tables::Indexed;
use super::{Actions, Seat};
use crate::agents::{Agent, Forfeit, Strategy, Traits, Turn};
use crate::arena::Starts;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::rng::Rng;
use crate::rules::{Game, Move, Pile, Position};
use crate::solver::{Solver, Verdict};
use crate::text::grouped;

/// A start is drawn again where the learner would get no turn, up to so many times.
const MOST_DRAWS: u64 = 10_000;

/// What one action led to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    verdict: Option<Verdict>,
    reply: Option<Verdict>,
    won: Option<bool>,
}

impl Outcome {
    /// The verdict on the action. None for an illegal one, which loses the game.
    pub fn verdict(self) -> Option<Verdict> {
        self.verdict
    }

    /// The verdict on the opponent's reply, if it made one.
    pub fn reply(self) -> Option<Verdict> {
        self.reply
    }

    /// Whether the player who acted has won. None while the game goes on.
    pub fn won(self) -> Option<bool> {
        self.won
    }
}

#[derive(Clone)]
struct Board {
    piles: Indexed,
    /// Whether the player to move can force a win, where that is known.
    is_won: bool,
    is_over: bool,
}

pub(super) struct Opponent {
    strategy: Arc<dyn Strategy>,
    traits: Traits,
    agent: Box<dyn Agent>,
    seat: Seat,
    follows_games: bool,
    last_forfeit: Option<Forfeit>,
}

impl Opponent {
    pub(super) fn new(strategy: Arc<dyn Strategy>, seat: Seat, follows_games: bool) -> Result<Self> {
        let (traits, agent) = (strategy.traits(), strategy.agent()?);
        Ok(Self { strategy, traits, agent, seat, follows_games, last_forfeit: None })
    }

    /// False where it forfeits.
    #[inline(never)]
    fn play(&mut self, game: &Game, position: &mut Position, rng: &mut Rng, job: &Job) -> Result<bool> {
        let choice = self.agent.choose(&mut Turn::new(game, position, rng, job));
        job.check()?;
        game.fault()?;
        match choice {
            Ok(chosen) => {
                let is_split = chosen.changes().last().is_some_and(|last| last.0 >= position.piles().len());
                position.apply(&if is_split { ascending(&chosen) } else { chosen });
                return Ok(true);
            }
            Err(forfeit) => self.last_forfeit = Some(forfeit),
        }
        if !self.traits.outlives_forfeits {
            self.agent = self.strategy.agent()?;
        }
        Ok(false)
    }
}

/// A split with its parts in the order that actions have.
fn ascending(split: &Move) -> Move {
    let mut parts: Vec<Pile> = split.changes().iter().map(|change| change.1).collect();
    parts.sort_unstable();
    Move::changing(split.changes().iter().map(|change| change.0).zip(parts))
}

/// All that the boards share.
pub(super) struct Host {
    pub(super) game: Game,
    pub(super) starts: Starts,
    pub(super) actions: Arc<Actions>,
    pub(super) solver: Option<Solver>,
    pub(super) opponent: Option<Opponent>,
    pub(super) rng: Rng,
}

/// The games of an [`Environment`](super::Environment). A seed and the actions decide all that happens on them.
pub struct Boards {
    host: Host,
    boards: Vec<Board>,
}

impl Boards {
    pub(super) fn new(host: Host, count: usize) -> Self {
        Self { host, boards: vec![Board { piles: Indexed::default(), is_won: false, is_over: true }; count] }
    }

    /// The numbering of the moves.
    pub fn actions(&self) -> &Arc<Actions> {
        &self.host.actions
    }

    /// What is on each board.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.boards.iter().map(|board| board.piles.position())
    }

    /// For each board in turn, whether each action is legal.
    pub fn masks(&self) -> Vec<bool> {
        self.host.actions.tables.masks(self.boards.iter().map(|board| &board.piles))
    }

    /// Gives all games up, and with a seed starts the generator anew.
    pub fn clear(&mut self, seed: Option<u64>) {
        self.boards.iter_mut().for_each(|board| board.is_over = true);
        seed.into_iter().for_each(|seed| self.host.rng = Rng::new(seed));
    }

    /// Begins a game on each board that has none. An opponent who begins makes its move.
    pub fn restart(&mut self, job: &Job) -> Result<()> {
        self.boards.iter_mut().filter(|board| board.is_over).try_for_each(|board| self.host.begin(board, job))
    }

    /// Takes an action on each board, and has the opponent reply. A game that ends stays until it is
    /// [restarted](Self::restart).
    pub fn step(&mut self, actions: &[usize], job: &Job) -> Result<Vec<Outcome>> {
        if actions.len() != self.boards.len() {
            let (boards, actions) = (self.boards.len(), actions.len());
            return Err(Error::input(format!("each board takes one action: {boards} in all, not {actions}")));
        }
        if self.boards.iter().any(|board| board.is_over) {
            return Err(Error::input("a game is over, or has not begun; reset it first"));
        }
        let mut outcomes = Vec::with_capacity(actions.len());
        for (board, &action) in self.boards.iter_mut().zip(actions) {
            outcomes.push(self.host.step(board, action, job)?);
        }
        Ok(outcomes)
    }

    /// A legal action for each board, each equally likely; 0 where there is none.
    pub fn random_actions(&mut self) -> Vec<usize> {
        // A copy of the generator stays in registers.
        let (tables, mut rng) = (&self.host.actions.tables, self.host.rng.clone());
        let draw = |board: &Board| tables.draw(&board.piles, &mut rng).map_or(0, |found| tables.action(found));
        let actions = self.boards.iter().map(draw).collect();
        self.host.rng = rng;
        actions
    }

    /// For each board in turn, whether each action keeps a win. None where the game is too large to solve.
    pub fn winning_masks(&self) -> Option<Vec<bool>> {
        let (solver, tables, mut after) = (self.host.solver.as_ref()?, &self.host.actions.tables, Position::default());
        let mut masks = vec![false; self.boards.len() * tables.action_count()];
        for (board, mask) in self.boards.iter().zip(masks.chunks_mut(tables.action_count())) {
            for (action, wins) in mask.iter_mut().enumerate().take_while(|_| board.is_won) {
                let Some(found) = tables.find(&board.piles, action) else { continue };
                after.clone_from(board.piles.position());
                after.apply(&Move::changing(tables.changes(&after, found)));
                *wins = !solver.is_won(&after);
            }
        }
        Some(masks)
    }

    /// The opponent's latest forfeit since this was last asked. A forfeit wins the learner that game.
    pub fn take_forfeit(&mut self) -> Option<Forfeit> {
        self.host.opponent.as_mut()?.last_forfeit.take()
    }
}

impl Host {
    #[inline]
    fn begin(&mut self, board: &mut Board, job: &Job) -> Result<()> {
        for _ in 0..MOST_DRAWS {
            let seed = self.rng.below(u64::MAX);
            self.actions.tables.rewrite(&mut board.piles, |position| self.starts.set_up(seed, seed, position));
            if !board.piles.has_move() {
                continue;
            }
            self.judge(board);
            let seat = self.opponent.as_ref().map_or(Seat::First, |opponent| opponent.seat);
            let waits = seat == Seat::Second || seat == Seat::Random && self.rng.below(2) == 0;
            self.follower().into_iter().for_each(|agent| agent.game_begins(board.piles.position(), waits));
            match if waits { self.reply(board, job)?.1 } else { None } {
                Some(won) => self.end(board, won),
                None => {
                    board.is_over = false;
                    return Ok(());
                }
            }
        }
        let cause = self.opponent.as_ref().and_then(|opponent| opponent.last_forfeit.as_ref());
        let cause = cause.map_or(String::new(), |forfeit| format!("; the opponent forfeited by {forfeit}"));
        Err(Error::input(format!("{} games in a row ended before the learner's turn{cause}", grouped(MOST_DRAWS))))
    }

    #[inline(always)]
    fn step(&mut self, board: &mut Board, action: usize, job: &Job) -> Result<Outcome> {
        // A game that an error cuts short between two moves cannot go on.
        board.is_over = true;
        let mut outcome = Outcome { verdict: None, reply: None, won: Some(false) };
        if let Some(found) = self.actions.tables.find(&board.piles, action) {
            self.actions.tables.play(&mut board.piles, found);
            outcome.verdict = Some(self.judge(board));
            (outcome.reply, outcome.won) = match board.piles.has_move() {
                true => self.reply(board, job)?,
                false => (None, Some(!self.game.is_misere())),
            };
        }
        board.is_over = outcome.won.is_some();
        outcome.won.into_iter().for_each(|won| self.end(board, won));
        Ok(outcome)
    }

    /// The verdict on the opponent's move, and whether the learner has won if that ends the game.
    #[inline(always)]
    fn reply(&mut self, board: &mut Board, job: &Job) -> Result<(Option<Verdict>, Option<bool>)> {
        let Some(opponent) = &mut self.opponent else { return Ok((None, None)) };
        let (tables, rng) = (&self.actions.tables, &mut self.rng);
        if opponent.traits.is_uniform {
            let found = tables.draw(&board.piles, rng).expect("a turn has a move");
            tables.play(&mut board.piles, found);
        } else if !tables.rewrite(&mut board.piles, |position| opponent.play(&self.game, position, rng, job))? {
            return Ok((None, Some(true)));
        }
        Ok((Some(self.judge(board)), (!board.piles.has_move()).then(|| self.game.is_misere())))
    }

    /// Notes who wins now, and gives the verdict on the move that led here.
    #[inline(always)]
    fn judge(&self, board: &mut Board) -> Verdict {
        let Some(solver) = &self.solver else { return Verdict::Unknown };
        let could_win = std::mem::replace(&mut board.is_won, solver.is_won(board.piles.position()));
        Verdict::of(could_win, board.is_won)
    }

    #[inline]
    fn end(&mut self, board: &Board, learner_won: bool) {
        self.follower().into_iter().for_each(|agent| agent.game_ends(board.piles.position(), !learner_won));
    }

    #[inline]
    fn follower(&mut self) -> Option<&mut Box<dyn Agent>> {
        self.opponent.as_mut().filter(|opponent| opponent.follows_games).map(|opponent| &mut opponent.agent)
    }
}
