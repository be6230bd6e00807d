//! An exam as the user asks for it, and its running.

use std::sync::Arc;

use super::answers::{Answer, labels};
use super::board::{Board, MOST_QUESTIONS, Sampling, with_bounds};
use super::{Grade, Grading};
use crate::agents::{AgentSpec, Entrant, Field, Member, ProgramOptions, Setting, Strategy};
use crate::arena::referee::Player;
use crate::arena::waves::in_order;
use crate::arena::{Bounds, Practice, Sink, Starts};
use crate::error::{Error, ErrorKind, Limit, Result};
use crate::job::Job;
use crate::rng::subseed;
use crate::rules::{GO_ON, Game, Position};
use crate::tables::Table;

/// A batch of labelled positions has about this many piles.
const BATCH_PILES: usize = 1 << 15;

/// Shows agents positions, and counts how often each finds a winning move. A *board* is one set of
/// positions; every agent is examined on the same positions of each.
///
/// ```
/// use nimlab::arena::{Bounds, Exam};
/// use nimlab::{Game, Job};
///
/// // A learner that has practised on small piles, tested on those and on larger ones.
/// let nim: Game = "nim".parse()?;
/// let [small, large] = [3, 9].map(|largest| Bounds::of(&nim, 0..=largest));
/// let exam = Exam::new(nim).enter(["qlearn:1000".parse()?]).within(small.clone()).within(large);
/// let grading = exam.practice(Some(small.into())).run(&Job::new())?;
/// let accuracy = |board: usize| grading.grades()[board].marks().accuracy().unwrap().value();
/// assert!(accuracy(0) > 0.9 && accuracy(1) < 0.6);
/// # Ok::<(), nimlab::Error>(())
/// ```
#[must_use]
#[derive(Clone)]
pub struct Exam {
    game: Game,
    entrants: Vec<Entrant>,
    boards: Vec<Starts>,
    sampling: Sampling,
    practice: Option<Practice>,
    seed: u64,
    repeats: u64,
    wrong: usize,
    lists_wins: bool,
    programs: ProgramOptions,
}

impl Exam {
    /// The most positions of one board.
    pub const MOST_POSITIONS: u64 = MOST_QUESTIONS;
    /// The most times that an exam is repeated.
    pub const MOST_REPEATS: u64 = 10_000;

    /// Unless a board is added, the exam is on all positions with three piles of 0 to 9. The seed is 0.
    pub fn new(game: Game) -> Self {
        let (entrants, boards, sampling, practice, seed, lists_wins, programs) = Default::default();
        Self { game, entrants, boards, sampling, practice, seed, repeats: 1, wrong: 10, lists_wins, programs }
    }

    /// The game that it is set in.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Examines these agents too.
    pub fn enter(mut self, entrants: impl IntoIterator<Item = Entrant>) -> Self {
        self.entrants.extend(entrants);
        self
    }

    /// Adds a board: the positions within these bounds.
    pub fn within(mut self, bounds: Bounds) -> Self {
        self.boards.push(Starts::Drawn(bounds));
        self
    }

    /// Adds a board: these positions.
    pub fn positions(mut self, positions: Vec<Position>) -> Self {
        self.boards.push(Starts::Listed(positions));
        self
    }

    /// Draws so many positions from each board's bounds, instead of taking all.
    pub fn sample(self, count: impl Into<Option<u64>>) -> Self {
        Self { sampling: Sampling { count: count.into(), ..self.sampling }, ..self }
    }

    /// Makes half of a sample won positions, and half lost ones.
    pub fn balanced(self, is_balanced: bool) -> Self {
        Self { sampling: Sampling { is_balanced, ..self.sampling }, ..self }
    }

    /// Has learners practise there, and not on each board that they are tested on.
    pub fn practice(self, practice: impl Into<Option<Practice>>) -> Self {
        Self { practice: practice.into(), ..self }
    }

    /// The seed that samples, training and random moves follow from.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Holds the whole exam, training included, under so many seeds. The intervals then cover the mean over seeds.
    pub fn repeats(self, repeats: u64) -> Self {
        Self { repeats, ..self }
    }

    /// Keeps so many of the positions that each agent got wrong; 10 unless set.
    pub fn wrong(self, wrong: usize) -> Self {
        Self { wrong, ..self }
    }

    /// Lists every winning move in the rows of [`run_with`](Self::run_with), and not only the first.
    pub fn all_winning_moves(self, lists_wins: bool) -> Self {
        Self { lists_wins, ..self }
    }

    /// How outside programs are run.
    pub fn programs(self, programs: ProgramOptions) -> Self {
        Self { programs, ..self }
    }

    /// Holds the exam. If `job` is cancelled once it has begun, it gives the marks so far.
    pub fn run(&self, job: &Job) -> Result<Grading> {
        self.hold(None, job)
    }

    /// Also hands `take` a row for each position that an agent was shown, with its labels, in batches.
    pub fn run_with(&self, job: &Job, take: impl FnMut(&Table) -> Result<()> + Send) -> Result<Grading> {
        self.hold(Some(Box::new(take)), job)
    }

    fn hold(&self, sink: Option<Sink<'_>>, job: &Job) -> Result<Grading> {
        if !(1..=Self::MOST_REPEATS).contains(&self.repeats) {
            return Err(Error::over(Limit::Setting, Self::MOST_REPEATS, "an exam is held 1 to 10,000 times"));
        }
        let usual = [Starts::Drawn(Bounds::of(&self.game, 0..=9))];
        let boards = if self.boards.is_empty() { &usual[..] } else { &self.boards };
        let boards = boards
            .iter()
            .map(|starts| Board::prepare(&self.game, starts, self.sampling, job))
            .collect::<Result<Vec<_>>>()?;
        let practice = self.practice.clone().map(|practice| practice.checked(&self.game, job)).transpose()?;
        let field = Field::assemble(&self.entrants, &self.game, &self.programs, job)?;
        if field.members.is_empty() {
            return Err(field.refusal("there is no agent to examine"));
        }
        let piles = boards.iter().map(|board| *board.extent.counts.end() as usize).max().unwrap_or(0);
        let mut hall = Hall { exam: self, practice, piles, sink, job };
        let mut grades = Vec::new();
        for member in &field.members {
            let first = grades.len();
            grades.extend(boards.iter().map(|board| Grade::new(member, &board.extent, hall.practice.as_ref())));
            match hall.examine(member, &boards, &mut grades[first..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted && grades[0].positions() > 0 => break,
                outcome => outcome?,
            }
        }
        let is_complete = !job.is_cancelled();
        grades.retain(|grade| is_complete || grade.positions() > 0);
        let Self { seed, repeats, .. } = *self;
        Ok(Grading { game: self.game.clone(), seed, repeats, is_complete, grades, disqualified: field.disqualified })
    }
}

/// An exam under way.
struct Hall<'a, 's> {
    exam: &'a Exam,
    practice: Option<Starts>,
    /// The most in any position.
    piles: usize,
    sink: Option<Sink<'s>>,
    job: &'a Job,
}

impl Hall<'_, '_> {
    fn examine(&mut self, member: &Member, boards: &[Board], grades: &mut [Grade]) -> Result<()> {
        let trains_once = self.practice.is_some() && matches!(member.spec, Some(AgentSpec::QLearn(_)));
        for repeat in 0..self.exam.repeats {
            // Below 2³¹, like any seed that nimlab picks. An exam with that seed gives this repeat.
            let seed = if repeat == 0 { self.exam.seed } else { subseed(!self.exam.seed, repeat) >> 33 };
            let mut trained = None;
            for (board, grade) in boards.iter().zip(&mut *grades) {
                let strategy = trained.take().map_or_else(|| self.prepare(member, board, seed), Ok)?;
                self.ask_all(&strategy, board, seed, grade)?;
                self.job.check()?;
                trained = trains_once.then_some(strategy);
            }
        }
        Ok(())
    }

    fn prepare(&self, member: &Member, board: &Board, seed: u64) -> Result<Arc<dyn Strategy>> {
        let (solver, draw_start) = (Ok(board.solver.clone()), |rng: &mut _| board.starts.sample(rng));
        let draw_practice = |rng: &mut _| self.practice.as_ref().unwrap_or(&board.starts).sample(rng);
        let setting = Setting::new(&self.exam.game, &solver, &draw_start, subseed(seed, u64::MAX), self.job);
        member.prepare(&setting.with_programs(self.exam.programs.clone()).within(board.starts.reach(), &draw_practice))
    }

    fn ask_all(&mut self, strategy: &Arc<dyn Strategy>, board: &Board, seed: u64, grade: &mut Grade) -> Result<()> {
        let Self { exam, piles, job, .. } = *self;
        let (agent, stage) = (grade.agent().to_owned(), job.stage("positions", Some(board.count)));
        let (mut batch, mut batch_piles, keeps_rows) = (Vec::new(), 0, self.sink.is_some());
        let mut flush = |batch: Vec<Answer>| {
            let Some(sink) = &mut self.sink else { return Ok(()) };
            let rows = labels(&batch, piles).naming_game(&exam.game).with_constant("agent", &agent);
            let mut rows = with_bounds(rows.with_repeated("seed", seed), batch.iter().map(|_| &board.extent))
                .with("forfeit", batch.iter().map(|answer| Some(answer.forfeit()?.cause.name())));
            if exam.lists_wins {
                rows = rows.with("winning_results", batch.iter().map(Answer::winning_results));
            }
            sink(&rows)
        };
        grade.seeds.push(seed);
        let ask = |player: &mut Player, number, answer: &mut _| {
            board.ask(player, seed, number, exam.lists_wins, job).map(|given| *answer = given)
        };
        let mark = |_, answer: &mut Option<Answer>| {
            stage.advance(1);
            let Some(answer) = answer.take() else { return Ok(GO_ON) };
            grade.add(&answer, exam.wrong);
            if keeps_rows {
                batch_piles += piles * answer.wins.len().max(1);
                batch.push(answer);
            }
            if batch_piles >= BATCH_PILES {
                batch_piles = 0;
                flush(std::mem::take(&mut batch))?;
            }
            Ok(GO_ON)
        };
        in_order(0..board.count, exam.programs.one_process, job, || Player::new(strategy), ask, mark)?;
        flush(batch)
    }
}
