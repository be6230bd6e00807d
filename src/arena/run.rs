//! Plays a tournament's rounds in parallel, and hands them in order to all that keeps them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::checkpoint::Progress;
use super::journal::Detail;
use super::pool::Pool;
use super::referee::{Player, Referee, Wanted};
use super::rows::{Played, Ply, Rows};
use super::schedule::Schedule;
use super::tally::Tally;
use super::waves::in_order;
use super::{Arena, Checkpoint, GameLog, Results, Sink};
use crate::error::{Error, Result};
use crate::job::Job;
use crate::record::Record;
use crate::rng::subseed;
use crate::rules::{GO_ON, Position, STOP};
use crate::tables::Table;

/// Progress is reported in steps that grow up to this many rounds.
const LARGEST_PROGRESS_STEP: u64 = 1 << 10;

/// One playing of an [`Arena`], and what it keeps beside the results.
#[must_use]
pub struct Run<'a> {
    arena: &'a Arena,
    games: Option<Sink<'a>>,
    moves: Option<Sink<'a>>,
    recorded: Option<u64>,
    checkpoint: Option<Checkpoint>,
}

impl Arena {
    /// A run that keeps only the results, until it is asked for more.
    pub fn run(&self) -> Run<'_> {
        Run { arena: self, games: None, moves: None, recorded: None, checkpoint: None }
    }
}

impl<'a> Run<'a> {
    /// Hands `take` a row a game, in order and in batches; at least one, which may be empty.
    pub fn games(self, take: impl FnMut(&Table) -> Result<()> + Send + 'a) -> Self {
        Self { games: Some(Box::new(take)), ..self }
    }

    /// Hands `take` a row a move, in the same way.
    pub fn moves(self, take: impl FnMut(&Table) -> Result<()> + Send + 'a) -> Self {
        Self { moves: Some(Box::new(take)), ..self }
    }

    /// Keeps the game of this [number](Arena::game_numbers) for [`Results::record`].
    pub fn record(self, game: impl Into<Option<u64>>) -> Self {
        Self { recorded: game.into(), ..self }
    }

    /// Goes on from this checkpoint, and keeps it up to date. The rows that it hands out include the earlier games.
    pub fn checkpoint(self, checkpoint: impl Into<Option<Checkpoint>>) -> Self {
        Self { checkpoint: checkpoint.into(), ..self }
    }

    /// Plays the games. If `job` is cancelled, it gives the results of those so far.
    pub fn play(self, job: &Job) -> Result<Results> {
        let Self { arena, recorded, .. } = self;
        let Arena { plan, game, shard, .. } = arena;
        let (schedule, numbers, rounds) = (&Schedule::new(plan), arena.game_numbers(), plan.rounds(*shard));
        if let Some(number) = recorded.filter(|number| !numbers.contains(number)) {
            let (first, last) = (numbers.start, numbers.end - 1);
            return Err(Error::input(format!("game `{number}` is not among games {first} to {last}")));
        }
        let start_of = |round: u64| {
            let (slot, mut start) = (schedule.slot(round), Position::default());
            arena.starts.set_up(slot.round, schedule.seeds(slot).0, &mut start);
            start
        };
        let wanted = self.moves.as_ref().map(|_| Detail::Moves).or(self.games.as_ref().map(|_| Detail::Games));
        let mut games = self.games.map(|sink| Rows::<Played<'_>>::new(schedule, game, sink));
        let mut moves = self.moves.map(|sink| Rows::<Ply<'_>>::new(schedule, game, sink));
        let mut hand_out = |round: u64, logs: &[GameLog]| {
            games.iter_mut().try_for_each(|rows| rows.add_games(round, start_of(round), logs))?;
            moves.iter_mut().try_for_each(|rows| rows.add_moves(round, &start_of(round), logs))
        };
        let mut progress = Progress { next_round: rounds.start, tally: Tally::new(plan), recorded: None };
        let resume = |file: Checkpoint| file.resume((plan, *shard), &mut progress, wanted, job, &mut hand_out);
        let mut saver = self.checkpoint.map(resume).transpose()?;

        let courts = Courts {
            arena,
            schedule,
            referee: Referee { game, solver: arena.solver.as_ref(), job },
            pool: Pool::new(arena.most_idle_programs()),
            detail: saver.as_ref().map_or(wanted, |saver| saver.detail()),
            recorded,
            counts_distinct: schedule.pairings.iter().map(|_| true.into()).collect(),
        };
        let (first, legs) = (progress.next_round, plan.games_per_round());
        let left = first..if progress.tally.is_decided(plan) { first } else { rounds.end };
        let (stage, mut reported) = (job.stage("games", Some((left.end - first) * legs)), first);
        let consume = |round: u64, logs: &mut [GameLog; 2]| {
            let (logs, slot) = (&logs[..legs as usize], schedule.slot(round));
            if progress.tally.add(schedule, slot, logs) {
                courts.counts_distinct[slot.pairing].store(false, Relaxed);
            }
            progress.next_round = round + 1;
            if let Some(number) = recorded.filter(|number| (number - 1) / legs == round) {
                progress.recorded = Some((number, logs[((number - 1) % legs) as usize].clone()));
            }
            hand_out(round, logs)?;
            saver.iter_mut().try_for_each(|saver| saver.add(logs, &progress))?;
            if round - reported >= ((round - first) / 256).min(LARGEST_PROGRESS_STEP) {
                stage.advance((round + 1 - std::mem::replace(&mut reported, round + 1)) * legs);
            }
            Ok(if progress.tally.is_decided(plan) { STOP } else { GO_ON })
        };
        let play = |worker: &mut Worker, round, logs: &mut _| courts.play_round(worker, round, logs);
        in_order(left, arena.one_process, job, || courts.new_worker(), play, consume)?;
        saver.map_or(Ok(()), |mut saver| saver.save(&progress))?;
        games.map_or(Ok(()), |mut rows| rows.flush())?;
        moves.map_or(Ok(()), |mut rows| rows.flush())?;

        let record = progress.recorded.filter(|kept| Some(kept.0) == recorded).map(|(number, log)| {
            let (round, leg) = ((number - 1) / legs, ((number - 1) % legs) as usize);
            log.written_into(Record::new(game.clone(), start_of(round), schedule.seated(round, leg).map(String::from)))
        });
        Ok(Results::new(game, plan, &progress.tally, record))
    }
}

/// What the workers share.
struct Courts<'a> {
    arena: &'a Arena,
    schedule: &'a Schedule<'a>,
    referee: Referee<'a>,
    pool: Pool,
    detail: Option<Detail>,
    recorded: Option<u64>,
    /// By pairing. Workers run ahead of the count, so they take more fingerprints than it needs, never fewer.
    counts_distinct: Vec<AtomicBool>,
}

/// A player of each agent, a start and the position in play.
type Worker = (Vec<Player>, Position, Position);

impl Courts<'_> {
    fn new_worker(&self) -> Worker {
        (self.arena.strategies.iter().map(Player::new).collect(), Position::default(), Position::default())
    }

    #[inline]
    fn play_round(&self, (players, start, position): &mut Worker, round: u64, logs: &mut [GameLog; 2]) -> Result<()> {
        let (plan, slot) = (&self.arena.plan, self.schedule.slot(round));
        let ((start_seed, seed), agents) = (self.schedule.seeds(slot), self.schedule.pairings[slot.pairing]);
        let [a, b] = players.get_disjoint_mut(agents).expect("a pairing has two agents");
        // A program that cannot start ends the run, even if it would never be asked to move.
        a.wake_from(&self.pool, agents[0])?;
        b.wake_from(&self.pool, agents[1])?;
        self.arena.starts.set_up(slot.round, start_seed, start);
        let takes_fingerprints = self.detail.is_some() || self.counts_distinct[slot.pairing].load(Relaxed);
        // Seeding is a long chain, which a game's unpredictable end would hold up.
        let seeds = [subseed(seed, 0), subseed(seed, 1)];
        for (leg, log) in logs.iter_mut().enumerate().take(plan.games_per_round() as usize) {
            let seats = if leg == 0 { [&mut *a, &mut *b] } else { [&mut *b, &mut *a] };
            let wanted = Wanted {
                moves: self.detail == Some(Detail::Moves) || self.recorded == Some(plan.game_number(round, leg)),
                fingerprint: takes_fingerprints.then_some(leg as u64),
            };
            self.referee.play((start, position), seats, seeds[leg], wanted, log)?;
        }
        a.rest_in(&self.pool, agents[0]);
        b.rest_in(&self.pool, agents[1]);
        Ok(())
    }
}
