//! Plays one game and grades its moves. Every game and agent shares one loop, which has a twin for random Nim.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::pool::Pool;
use crate::agents::{Agent, Forfeit, Strategy, Traits, Turn};
use crate::error::{Error, Limit, Result};
use crate::job::Job;
use crate::record::Record;
use crate::rng::{Rng, subseed};
use crate::rules::{Family, Game, LONGEST_GAME, MOST_PILES, Move, MoveCount, Nim, Position};
use crate::solver::{Solver, Verdict};
use crate::text::grouped;

/// How one player moved in one game. All zero where the game is not graded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Grades {
    /// Moves made from a position that the player could win.
    pub(super) chances: u32,
    pub(super) blunders: u32,
    /// The ply, from 1; 0 for none.
    pub(super) first_blunder: u32,
}

/// Both players' grades as a game goes.
struct Marks {
    /// Whether the mover can force a win.
    won: bool,
    /// For the mover and then the other: blunders, winning positions, and turns before the first blunder. Each
    /// has [`COUNT_BITS`], from the lowest up, so that all three fit in one register.
    counts: [u64; 2],
}

const COUNT_BITS: u32 = 21;
const LARGEST_COUNT: u64 = (1 << COUNT_BITS) - 1;
const _: () = assert!(LONGEST_GAME <= LARGEST_COUNT);

impl Marks {
    fn new(won: bool) -> Self {
        Self { won, counts: [0; 2] }
    }

    /// Grades a move, after which the other player has `won` or not.
    #[inline(always)]
    fn note(&mut self, won: bool) -> Verdict {
        let (could_win, [mover, other]) = (self.won, self.counts);
        // Arithmetic and no branch: whether a random move blunders cannot be predicted.
        let mover = mover + u64::from(could_win & won) + (u64::from(could_win) << COUNT_BITS);
        let mover = mover + (u64::from(mover & LARGEST_COUNT == 0) << (2 * COUNT_BITS));
        *self = Self { won, counts: [other, mover] };
        Verdict::of(could_win, won)
    }

    /// By seat.
    #[inline(always)]
    fn grades(self, plies: u32) -> [Grades; 2] {
        let grades = |seat: u32| {
            let counts = select_unpredictable(plies & 1 == seat, self.counts[0], self.counts[1]);
            let count = |place: u32| (counts >> (place * COUNT_BITS) & LARGEST_COUNT) as u32;
            let first_blunder = u32::from(count(0) > 0) * (2 * count(2) + seat + 1);
            Grades { chances: count(1), blunders: count(0), first_blunder }
        };
        [grades(0), grades(1)]
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct GameLog {
    pub(super) first_won: bool,
    /// Whether the first player could force a win; None where the game is not graded.
    pub(super) start_won: Option<bool>,
    pub(super) plies: u32,
    /// By seat.
    pub(super) grades: [Grades; 2],
    /// Tells games of one pairing apart, by who began and by each position. 0 where it was not taken.
    pub(super) fingerprint: u64,
    /// The loser's.
    pub(super) forfeit: Option<Box<Forfeit>>,
    /// Empty unless they were asked for.
    pub(super) moves: Vec<(Move, Verdict)>,
}

impl GameLog {
    /// Adds its moves, which must have been kept, to a record of its start.
    pub(super) fn written_into(&self, mut record: Record) -> Record {
        self.moves.iter().for_each(|(chosen, _)| record.push(chosen.clone()));
        self.forfeit.iter().for_each(|forfeit| record.forfeit(forfeit.to_string()));
        record
    }
}

/// One worker's player of a strategy. It is made when it is first needed, and anew after a forfeit.
pub(super) struct Player {
    strategy: Arc<dyn Strategy>,
    traits: Traits,
    agent: Option<Box<dyn Agent>>,
}

impl Player {
    pub(super) fn new(strategy: &Arc<dyn Strategy>) -> Self {
        Self { strategy: Arc::clone(strategy), traits: strategy.traits(), agent: None }
    }

    #[inline]
    pub(super) fn wake(&mut self) -> Result<&mut Box<dyn Agent>> {
        match &mut self.agent {
            Some(agent) => Ok(agent),
            absent => Ok(absent.insert(self.strategy.agent()?)),
        }
    }

    /// Like [`wake`](Self::wake), but a program that is idle in `pool` serves before a new one is started.
    #[inline]
    pub(super) fn wake_from(&mut self, pool: &Pool, index: usize) -> Result<()> {
        if self.traits.is_program && self.agent.is_none() {
            self.agent = pool.lend(index);
        }
        self.wake().map(drop)
    }

    #[inline]
    pub(super) fn rest_in(&mut self, pool: &Pool, index: usize) {
        if self.traits.is_program {
            pool.take_back(index, self.agent.take());
        }
    }

    pub(super) fn can_forfeit(&self) -> bool {
        self.traits.is_foreign
    }

    pub(super) fn choose(&mut self, turn: &mut Turn<'_>) -> Result<std::result::Result<Move, Forfeit>> {
        let choice = self.wake()?.choose(turn);
        if choice.is_err() && !self.traits.outlives_forfeits {
            self.agent = None;
        }
        Ok(choice)
    }
}

/// What is kept of a game beside its result and grades.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) moves: bool,
    /// What its fingerprint begins from.
    pub(super) fingerprint: Option<u64>,
}

pub(super) struct Referee<'a> {
    pub(super) game: &'a Game,
    pub(super) solver: Option<&'a Solver>,
    pub(super) job: &'a Job,
}

impl Referee<'_> {
    /// Plays from `start`, with `position` as its board, into an empty `log`: returning one would cost a copy.
    /// `players` are by seat.
    #[inline]
    pub(super) fn play(
        &self,
        (start, position): (&Position, &mut Position),
        players: [&mut Player; 2],
        seed: u64,
        wanted: Wanted,
        log: &mut GameLog,
    ) -> Result<()> {
        let is_bare = players[0].traits.is_uniform && players[1].traits.is_uniform && !wanted.moves;
        let is_nim = matches!(self.game.family(), Family::Nim(_)) && !self.game.is_misere() && self.solver.is_some();
        if is_bare && is_nim && wanted.fingerprint.is_none() {
            // A few piles stay in registers, and empty ones change no move.
            let size = |index: usize| start.piles().get(index).map_or(0, |pile| pile.size());
            match start.piles().len() {
                ..=4 => play_random_nim(std::array::from_fn::<_, 4, _>(size), seed, log),
                5..=6 => play_random_nim(std::array::from_fn::<_, 6, _>(size), seed, log),
                _ => play_random_nim(start.sizes().collect::<Vec<_>>(), seed, log),
            }
            return if u64::from(log.plies) > LONGEST_GAME { Err(too_long()) } else { Ok(()) };
        }
        position.clone_from(start);
        self.play_any(position, players, seed, wanted, log)
    }

    #[inline(never)]
    fn play_any(
        &self,
        position: &mut Position,
        mut players: [&mut Player; 2],
        seed: u64,
        wanted: Wanted,
        log: &mut GameLog,
    ) -> Result<()> {
        let (mut rng, keeps_moves) = (Rng::new(seed), wanted.moves);
        let mut trail = wanted.fingerprint.map(|leg| traced(leg, position));
        for (seat, player) in players.iter_mut().enumerate().filter(|(_, player)| player.traits.is_foreign) {
            player.wake()?.game_begins(position, seat == 0);
        }
        let start_won = self.solver.map(|solver| solver.is_won(position));
        log.start_won = start_won;
        let unasked = [0, 1].map(|seat| players[seat].traits.is_uniform && !keeps_moves);
        let (mut plies, mut count, mut marks) = (0, MoveCount::default(), Marks::new(start_won == Some(true)));
        loop {
            let seat = (plies & 1) as usize;
            let moved = if unasked[seat] {
                self.game.play_at_random(position, &mut rng, &mut count)
            } else {
                count = MoveCount::default();
                self.ask(players[seat], position, &mut rng, log, keeps_moves)?
            };
            if !moved {
                break;
            }
            plies += 1;
            if u64::from(plies) > LONGEST_GAME || position.piles().len() > MOST_PILES {
                return Err(too_long());
            }
            if let Some(trail) = &mut trail {
                *trail = traced(*trail, position);
            }
            if let Some(solver) = self.solver {
                let verdict = marks.note(solver.is_won(position));
                if let Some(kept) = log.moves.last_mut() {
                    kept.1 = verdict;
                }
            }
        }
        self.game.fault()?;
        log.plies = plies;
        // 15 digits, which every reader of the rows holds exactly.
        log.fingerprint = trail.map_or(0, |trail| subseed(trail, 0) >> 16 | 1 << 48);
        log.grades = marks.grades(plies);
        let mover_wins = log.forfeit.is_none() && self.game.is_misere();
        log.first_won = (log.plies & 1 == 0) == mover_wins;
        for (player, won) in players.iter_mut().zip([log.first_won, !log.first_won]) {
            if let Some(agent) = player.agent.as_mut().filter(|_| player.traits.is_foreign) {
                agent.game_ends(position, won);
            }
        }
        Ok(())
    }

    /// Has `player` move. False where the game is over, or forfeited.
    #[inline(never)]
    fn ask(
        &self,
        player: &mut Player,
        position: &mut Position,
        rng: &mut Rng,
        log: &mut GameLog,
        keeps_moves: bool,
    ) -> Result<bool> {
        if !self.game.has_move(position) {
            return Ok(false);
        }
        self.job.check()?;
        match &player.choose(&mut Turn::new(self.game, position, rng, self.job))? {
            Ok(chosen) => {
                position.apply(chosen);
                if keeps_moves {
                    log.moves.push((chosen.clone(), Verdict::Unknown));
                }
            }
            Err(forfeit) => log.forfeit = Some(Box::new(forfeit.clone())),
        }
        Ok(log.forfeit.is_none())
    }
}

/// What [`Referee::play_any`] does for random moves in normal Nim. Such a move costs less than a call, and here
/// there is none.
#[inline(never)]
fn play_random_nim(mut sizes: impl AsMut<[u64]>, seed: u64, log: &mut GameLog) {
    let (mut count, mut xor) = sizes.as_mut().iter().fold((0, 0), |(sum, xor), size| (sum + size, xor ^ size));
    let (mut rng, mut marks, mut plies) = (Rng::new(seed), Marks::new(xor != 0), 0);
    log.start_won = Some(marks.won);
    while count > 0 && u64::from(plies) <= LONGEST_GAME {
        (count, xor) = Nim::take_nth(sizes.as_mut().iter_mut(), rng.below(count));
        marks.note(xor != 0);
        plies += 1;
    }
    (log.plies, log.first_won, log.grades) = (plies, plies & 1 == 1, marks.grades(plies));
}

/// A trail of positions with one more.
#[inline(never)]
fn traced(trail: u64, position: &Position) -> u64 {
    let step = |trail: u64, word: u64| (trail ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    position
        .piles()
        .iter()
        .fold(step(trail, u64::MAX), |trail, pile| step(trail, pile.size() ^ pile.state().rotate_left(32)))
}

#[cold]
fn too_long() -> Error {
    let (moves, piles) = (grouped(LONGEST_GAME), grouped(MOST_PILES as u64));
    let message = format!("a game passed the limit of {moves} moves or {piles} piles; use smaller piles");
    Error::over(Limit::Moves, LONGEST_GAME, message)
}
