//! All that comes before a tournament's first game.

use std::ops::Range;
use std::sync::Arc;

use super::exact::exact_win_rate;
use super::{Plan, Seats, Shard, Starts, Tournament};
use crate::agents::{Disqualified, Entrant, Field, Setting, Strategy};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::notation::GameSpec;
use crate::rng::subseed;
use crate::rules::Game;
use crate::solver::Solver;
use crate::text::quoted;

/// More agents than this play in heats, as do more function agents than one heat has.
const MOST_WITHOUT_HEATS: usize = 64;
const GROUP_SIZE: usize = 12;

/// A [`Tournament`] that is ready to be played: its game is solved, and its agents have practised.
pub struct Arena {
    pub(super) plan: Plan,
    pub(super) game: Game,
    pub(super) shard: Shard,
    pub(super) solver: Option<Solver>,
    pub(super) starts: Starts,
    pub(super) strategies: Vec<Arc<dyn Strategy>>,
    pub(super) one_process: bool,
}

impl Tournament {
    /// Does all that comes before the first game. Use it for a run that saves its games.
    pub fn prepare(&self, job: &Job) -> Result<Arena> {
        let Tournament { game, mut entrants, seats, seed, shard, programs, .. } = self.clone();
        let benchmark = self.against.as_deref().map(|name| benchmark_among(&mut entrants, name)).transpose()?;
        let mut starts = self.starts.clone().checked(&game, job)?;
        let practice = self.practice.clone().map(|practice| practice.checked(&game, job)).transpose()?;
        let field = Field::assemble(&entrants, &game, &programs, job)?;
        let members = &field.members;
        let against = benchmark.map(|entered| members.iter().position(|member| member.entered == entered));
        if against == Some(None) || members.len() < 2 && !field.disqualified.is_empty() {
            return Err(field.refusal("no pairing is left to play:"));
        }
        let outside =
            members.iter().filter(|member| member.spec.as_ref().is_some_and(|spec| spec.is_outside_program()));
        if programs.one_process && against.is_none() && outside.count() > MOST_WITHOUT_HEATS {
            let message =
                format!("a round robin keeps one process of each program for at most {MOST_WITHOUT_HEATS} programs");
            return Err(Error::over(Limit::Agents, MOST_WITHOUT_HEATS as u64, message));
        }
        let functions = members.iter().filter(|member| member.is_function()).count();
        let mut plan = Plan {
            game: GameSpec::of(&game),
            agents: members.iter().map(|member| member.name.clone()).collect(),
            starts: String::new(),
            seats,
            games: self.games.saturating_add(if seats == Seats::Swap { self.games % 2 } else { 0 }),
            seed,
            ungraded: None,
            sprt: self.sprt,
            exact: None,
            identities: members
                .iter()
                .filter(|member| member.identity != member.name)
                .map(|member| (member.name.clone(), member.identity.clone()))
                .collect(),
            against: against.flatten(),
            same_starts: self.same_starts,
            group_size: (members.len() > MOST_WITHOUT_HEATS || functions > 2 * GROUP_SIZE).then_some(GROUP_SIZE),
            practice: practice.as_ref().map(Starts::to_string),
            disqualified: field.disqualified.clone(),
        };
        plan.check(shard)?;
        let solver = Solver::prepare(&game, starts.reach(), job);
        match &solver {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error.clone()),
            solver => plan.ungraded = solver.as_ref().err().map(ToString::to_string),
        }
        if let Some(side) = self.only {
            starts =
                starts.only(side, &solver.clone().map_err(|error| error.at("cannot tell which starts are won"))?)?;
        }
        plan.starts = starts.to_string();

        let draw_start = |rng: &mut _| starts.sample(rng);
        let draw_practice = |rng: &mut _| practice.as_ref().unwrap_or(&starts).sample(rng);
        let prepare = |member: &crate::agents::Member| {
            // Counting down keeps these seeds apart from the pairings'.
            let setting =
                Setting::new(&game, &solver, &draw_start, subseed(seed, u64::MAX - member.entered as u64), job);
            member.prepare(&setting.with_programs(programs.clone()).within(starts.reach(), &draw_practice))
        };
        let strategies: Vec<_> = members.iter().map(prepare).collect::<Result<_>>()?;
        let solver = solver.ok();
        if self.exact {
            let exact = |pair: &[usize; 2]| {
                exact_win_rate(&game, solver.as_ref(), pair.map(|agent| &*strategies[agent]), &starts, &plan, job)
            };
            let rates = plan.pairings().iter().map(exact).collect::<Result<_>>();
            plan.exact = Some(rates.map_err(|error| error.at("exact odds"))?);
        }
        game.fault()?;
        Ok(Arena { plan, game, shard, solver, starts, strategies, one_process: programs.one_process })
    }
}

impl Arena {
    /// The game that is played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The games of each pairing, after any rounding.
    pub fn games_per_pairing(&self) -> u64 {
        self.plan.games
    }

    /// Why moves are not graded, where the game is too large to solve.
    pub fn ungraded(&self) -> Option<&str> {
        self.plan.ungraded.as_deref()
    }

    /// The entries that could not start.
    pub fn disqualified(&self) -> &[Disqualified] {
        &self.plan.disqualified
    }

    /// The numbers of the games that it plays, which count from 1 across all pairings and shards.
    pub fn game_numbers(&self) -> Range<u64> {
        self.plan.game_numbers(self.shard)
    }

    /// Enough for two copies of each program in a heat, and for what the workers have just handed back.
    pub(super) fn most_idle_programs(&self) -> usize {
        let in_a_heat = match self.plan.group_size {
            _ if self.one_process => return MOST_WITHOUT_HEATS,
            Some(size) if self.plan.against.is_some() => size + 1,
            Some(size) => 2 * size,
            None => self.strategies.len(),
        };
        2 * (in_a_heat + rayon::current_num_threads())
    }
}

/// The index of the agent that `name` means: one that the user named, or else one that is entered now, or
/// else an entry. So a student's `optimal.py` cannot stand in for `optimal`.
fn benchmark_among(entrants: &mut Vec<Entrant>, name: &str) -> Result<usize> {
    let parsed = name.parse::<Entrant>();
    let meant = parsed.as_ref().map_or(name, Entrant::name);
    let find = |is_entry| entrants.iter().position(|entrant| entrant.is_entry == is_entry && entrant.name() == meant);
    match (find(false), find(true), parsed) {
        (Some(named), ..) => Ok(named),
        (None, _, Ok(entrant)) => {
            entrants.push(entrant);
            Ok(entrants.len() - 1)
        }
        (None, entry, Err(error)) => entry.ok_or_else(|| error.at(format!("the benchmark {}", quoted(name)))),
    }
}
