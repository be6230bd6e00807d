//! A game in progress. Each call is one step and returns at once, unless an agent has to think.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::conduct::{self, Undone};
use super::player::{self, Player, checked_name};
use super::{Ending, Hint, Record, Review, SavedGame, Step, hint};
use crate::agents::{Agent, AgentSpec, ProgramOptions, Setting, Strategy, Turn};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::notation::read_move;
use crate::rng::{Rng, fresh_seed, subseed};
use crate::rules::{Game, Move, Position, STOP};
use crate::solver::{Reach, Solver, Verdict, Working};
use crate::text::{printable, quoted};

/// What is settled before play begins, or goes on.
#[derive(Clone)]
pub struct Setup {
    saved: SavedGame,
    players: [Option<Player>; 2],
    programs: ProgramOptions,
}

impl Setup {
    /// A new game between two people without names, with a fresh seed.
    pub fn new(game: Game, start: Position) -> Self {
        let mut record = Record::new(game, start, Default::default());
        record.conduct.began = Some(conduct::now());
        Self::resuming(SavedGame { record, agents: [None, None], seed: fresh_seed() })
    }

    /// A saved game, with its own players and seed. An outside program that only the file names is
    /// never started, since the file may come from anyone: [seat](Self::first) it again.
    pub fn resuming(saved: SavedGame) -> Self {
        Self { saved, players: [None, None], programs: ProgramOptions::default() }
    }

    /// Who begins.
    #[must_use]
    pub fn first(mut self, player: Player) -> Self {
        self.players[0] = Some(player);
        self
    }

    /// Who moves second.
    #[must_use]
    pub fn second(mut self, player: Player) -> Self {
        self.players[1] = Some(player);
        self
    }

    /// Where the agents' random choices come from.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.saved.seed = seed;
        self
    }

    /// The group of a class in which the game is played.
    pub fn group(mut self, name: &str) -> Result<Self> {
        self.saved.record.conduct.group = Some(checked_name(name)?);
        Ok(self)
    }

    /// How outside programs are run.
    #[must_use]
    pub fn programs(self, programs: ProgramOptions) -> Self {
        Self { programs, ..self }
    }

    /// Solves the game where that is possible, and prepares the agents.
    pub fn begin(mut self, job: &Job) -> Result<Sitting> {
        let players = player::seat(&mut self.saved, self.players)?;
        let (record, seed) = (&self.saved.record, self.saved.seed);
        let (game, start) = (record.game(), record.start());
        start.check_playable()?;
        game.admit(start, job)?;
        let solver = match Solver::prepare(game, Reach::PlayFrom(std::slice::from_ref(start)), job) {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            prepared => prepared,
        };
        let draw_start = |_: &mut Rng| start.clone();
        let setting = Setting::new(game, &solver, &draw_start, seed, job).with_programs(self.programs);
        let computer = |spec: &AgentSpec, seat: usize| {
            let strategy = spec.prepare(&setting).map_err(|error| match error.kind() {
                ErrorKind::Limit if solver.is_err() => {
                    error.advise("play with smaller piles, or against `random` or `human`")
                }
                _ => error,
            })?;
            let mut agent = strategy.agent()?;
            agent.game_begins(start, seat == 0);
            Ok::<_, Error>(Computer { agent, strategy, follows_the_theory: *spec == AgentSpec::Optimal })
        };
        let is_open = record.ending() == Ending::Unfinished;
        let [first, second] =
            [0, 1].map(|seat| players[seat].agent().filter(|_| is_open).map(|spec| computer(spec, seat)).transpose());
        let before = record.position_after(record.moves().len().saturating_sub(1));
        Ok(Sitting { computers: [first?, second?], solver: solver.ok(), saved: self.saved, before })
    }
}

struct Computer {
    strategy: Arc<dyn Strategy>,
    agent: Box<dyn Agent>,
    follows_the_theory: bool,
}

/// A game being played, by people, agents or both. A step that is refused changes nothing.
/// Its record gets the time of each person's move, and the hints and undos used.
pub struct Sitting {
    saved: SavedGame,
    /// The position before the last move.
    before: Position,
    computers: [Option<Computer>; 2],
    solver: Option<Solver>,
}

impl Sitting {
    /// The game so far.
    pub fn record(&self) -> &Record {
        &self.saved.record
    }

    /// All that is needed to go on later, to be put in a [`SaveFile`](super::SaveFile).
    pub fn saved(&self) -> &SavedGame {
        &self.saved
    }

    /// Whether it has a winner.
    pub fn is_over(&self) -> bool {
        self.record().ending() != Ending::Unfinished
    }

    /// Whether an agent sits in this seat.
    pub fn is_agent(&self, seat: usize) -> bool {
        self.saved.agents.get(seat).is_some_and(Option::is_some)
    }

    /// The last move, between its two positions.
    pub fn last_step(&self) -> Option<Step<'_>> {
        let (record, ply) = (self.record(), self.record().moves().len());
        let chosen = record.moves().last()?;
        Some(Step { ply, seat: (ply - 1) % 2, chosen, before: &self.before, after: record.position() })
    }

    /// Makes a person's move, as they type it: `take 2 from pile 1`, `1 2` or `to 1 4 5`.
    pub fn play(&mut self, words: &str) -> Result<()> {
        self.check_turn(false)?;
        self.push(read_move(self.record().game(), self.record().position(), words)?)
    }

    /// Makes a person's move, which is checked against the rules.
    pub fn make(&mut self, chosen: &Move) -> Result<()> {
        self.check_turn(false)?;
        let (game, position) = (self.record().game(), self.record().position());
        let legal = game.legal_move(position, chosen);
        self.push(legal.ok_or_else(|| {
            Error::input(format!("that is no move from {}. The rule: {}", position.abridged(), game.rule()))
        })?)
    }

    /// Corrects the name in seat 0 or 1.
    pub fn rename(&mut self, seat: usize, name: &str) -> Result<()> {
        let name = checked_name(name)?;
        if name == self.record().name(1 - seat) {
            return Err(Error::input(format!("{} is the other player's name", quoted(&name))));
        }
        self.saved.record.rename(seat, &name);
        Ok(())
    }

    /// Corrects the players' group.
    pub fn regroup(&mut self, name: &str) -> Result<()> {
        checked_name(name).map(|name| self.saved.record.conduct.group = Some(name))
    }

    /// Ends the game against the person to move.
    pub fn resign(&mut self) -> Result<()> {
        self.check_turn(false)?;
        self.saved.record.forfeit("resigned");
        self.announce_end();
        Ok(())
    }

    /// Has the agent whose turn it is move. If it fails to, it forfeits the game.
    pub fn agent_turn(&mut self, job: &Job) -> Result<()> {
        self.check_turn(true)?;
        let SavedGame { record, seed, .. } = &mut self.saved;
        let seat = record.seat_to_move();
        let computer = self.computers[seat].as_mut().ok_or_else(|| Error::input("its agent has left the game"))?;
        // A generator for each move, so that a resumed game goes on as it would have.
        let mut rng = Rng::new(subseed(*seed, record.moves().len() as u64));
        let choice = computer.agent.choose(&mut Turn::new(record.game(), record.position(), &mut rng, job));
        job.check()?;
        record.game().fault()?;
        choice.map(|chosen| self.push(chosen)).unwrap_or_else(|forfeit| {
            self.saved.record.forfeit(forfeit.to_string());
            self.computers[seat] = None;
            self.announce_end();
            Ok(())
        })
    }

    /// Why an agent made the last move. None if a person did.
    pub fn agent_reason(&self) -> Option<String> {
        let step = self.last_step()?;
        let computer = self.computers[step.seat].as_ref()?;
        let solver = self.solver.as_ref().filter(|_| computer.follows_the_theory);
        let sums = solver.map(|solver| hint::arithmetic(solver, step.before, Some(step.chosen)));
        let reason = computer.strategy.explain(self.record().game(), step.before, step.chosen);
        Some(printable(&reason) + &sums.unwrap_or_default())
    }

    /// Goes back to before the last move that a person made, and gives the numbers of the moves that are gone.
    /// The record keeps that move among those taken back.
    pub fn undo(&mut self) -> Option<RangeInclusive<usize>> {
        let moves = self.record().moves().len();
        let kept = (0..moves).rfind(|made| !self.is_agent(made % 2))?;
        let (record, ply) = (&mut self.saved.record, kept + 1);
        let (chosen, time) = (record.moves[kept].clone(), record.conduct.times.get(&ply).copied());
        record.rewind(kept);
        let before = record.position();
        let judge = |solver: &Solver| Verdict::of(solver.is_won(before), solver.is_won(&before.after(&chosen)));
        let verdict = self.solver.as_ref().map_or(Verdict::Unknown, judge);
        let (words, before, hints) = (chosen.in_words(before), before.abridged(), record.hints(ply));
        record.conduct.undone.entry(ply).or_default().push(Undone { words, before, verdict, time, hints });
        self.before = self.record().position_after(kept.saturating_sub(1));
        Some(ply..=moves)
    }

    /// A [`hint`](Self::hint) for the person to move, which the record counts.
    pub fn ask_hint(&mut self) -> Hint {
        self.count_hint();
        self.hint()
    }

    /// The [`working`](Self::working) for the person to move, which the record counts as a hint.
    pub fn ask_working(&mut self, job: &Job) -> Result<Option<Working>> {
        Ok(self.working(job)?.inspect(|_| self.count_hint()))
    }

    /// Records that the person to move has had help with this move.
    pub fn count_hint(&mut self) {
        if self.check_turn(false).is_ok() {
            let record = &mut self.saved.record;
            let seen = record.conduct.hints.entry(record.moves.len() + 1).or_default();
            *seen = seen.saturating_add(1);
        }
    }

    /// A winning move, and the reason in brief, for an onlooker.
    pub fn hint(&self) -> Hint {
        Hint::at(self.solver.as_ref(), self.record().position())
    }

    /// The whole working for the position as it stands. None where the game is too large to solve.
    pub fn working(&self, job: &Job) -> Result<Option<Working>> {
        self.solver.as_ref().map(|solver| solver.explain(self.record().position(), job)).transpose()
    }

    /// One legal move, to show how moves are typed: if possible, one that takes a single counter.
    pub fn example(&self) -> Option<Move> {
        let (game, position) = (self.record().game(), self.record().position());
        let pile = position.sizes().position(|size| size > 0);
        let mut found = pile.and_then(|index| read_move(game, position, &format!("{} 1", index + 1)).ok());
        let _ = game.visit_moves(position, |legal| {
            found.get_or_insert_with(|| legal.clone());
            STOP
        });
        found
    }

    /// The verdicts on the moves so far.
    pub fn review(&self) -> Review {
        Review::of(self.record(), self.solver.as_ref())
    }

    fn check_turn(&self, is_agent: bool) -> Result<()> {
        let seat = self.record().seat_to_move();
        match (self.is_over(), self.is_agent(seat) == is_agent) {
            (true, _) => Err(Error::input(format!("the game is over: {}", self.record().outcome()))),
            (_, false) => Err(Error::input(format!("it is the turn of {}", self.record().name(seat)))),
            _ => Ok(()),
        }
    }

    fn push(&mut self, chosen: Move) -> Result<()> {
        let before = self.record().position().clone();
        self.saved.record.push_within_limits(chosen)?;
        // Own rules that fail in the new position show no move there, which must not pass for a win.
        let is_over = self.is_over();
        if let Err(fault) = self.record().game().fault() {
            self.saved.record.rewind(self.record().moves().len() - 1);
            return Err(fault);
        }
        self.before = before;
        let ply = self.record().moves().len();
        if !self.is_agent((ply - 1) % 2) {
            self.saved.record.conduct.times.insert(ply, conduct::now());
        }
        if is_over {
            self.announce_end();
        }
        Ok(())
    }

    fn announce_end(&mut self) {
        let record = &self.saved.record;
        for (seat, computer) in self.computers.iter_mut().enumerate() {
            let won = record.ending().winner() == Some(seat);
            computer.iter_mut().for_each(|computer| computer.agent.game_ends(record.position(), won));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_out_of_turn_is_refused_and_changes_nothing() {
        let job = Job::new();
        let setup = Setup::new(Game::default(), Position::new([1, 2])).second("optimal".parse().unwrap());
        let mut sitting = setup.begin(&job).unwrap();
        assert!(sitting.agent_turn(&job).unwrap_err().to_string().contains("turn of human"));
        assert!(sitting.play("2 3").is_err() && sitting.undo().is_none());
        sitting.play("1 1").unwrap();
        assert!(sitting.play("2 1").is_err() && sitting.resign().is_err());
        sitting.agent_turn(&job).unwrap();
        assert!(sitting.play("2 1").unwrap_err().to_string().contains("over: optimal wins"));
        assert_eq!((sitting.undo(), sitting.record().position()), (Some(1..=2), &Position::new([1, 2])));
        sitting.make(&sitting.hint().winning_move().unwrap().clone()).unwrap();
        assert_eq!(sitting.last_step().unwrap().after().to_string(), "1 1");
        // A server keeps games behind a lock, on any thread.
        let _: &dyn Send = &sitting;
    }

    #[test]
    fn help_is_counted_at_its_move_and_outlasts_an_undo() {
        let mut sitting = Setup::new(Game::default(), Position::new([1, 2])).begin(&Job::new()).unwrap();
        sitting.hint();
        sitting.play("2 2").unwrap();
        sitting.ask_hint();
        sitting.undo();
        sitting.ask_working(&Job::new()).unwrap();
        ["2 1", "1 1", "2 1"].iter().for_each(|words| sitting.play(words).unwrap());
        sitting.ask_hint();
        let record = sitting.record();
        assert_eq!([1, 2, 3, 4].map(|ply| (record.hints(ply), record.undos(ply))), [(1, 1), (1, 0), (0, 0), (0, 0)]);
        assert_eq!((record.help_used(0), record.help_used(1)), ((1, 1), (1, 0)));
        let first_try = &record.conduct.undone[&1][0];
        assert_eq!(first_try.words, "take 2 from pile 2");
        assert_eq!((first_try.verdict, first_try.hints), (Verdict::Blunder, 0));
        assert!(record.conduct.began <= first_try.time && first_try.time <= Some(record.conduct.times[&1]));
    }
}
