//! Who held the win at each point of a game, and where it was decided.

use super::{Ending, Record};
use crate::error::{ErrorKind, Result};
use crate::job::Job;
use crate::rules::Position;
use crate::solver::{Reach, Solver, Verdict};
use crate::text::counted;

/// A game held against perfect play. It serialises as its [`heading`](Self::heading)'s fields and its `rows`.
#[derive(Clone)]
pub struct Review {
    record: Record,
    solver: Option<Solver>,
    /// After 0, 1, 2… moves: whether the player to move can force a win, and the Grundy value. Empty without a solver.
    judged: Vec<(bool, Option<u64>)>,
}

impl Record {
    /// Judges every move. Where the game is too large to solve, the verdicts are unknown.
    pub fn review(&self, job: &Job) -> Result<Review> {
        match Solver::prepare(&self.game, Reach::PlayFrom(std::slice::from_ref(&self.start)), job) {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(Review::of(self, None)),
            prepared => Ok(Review::of(self, Some(&prepared?))),
        }
    }
}

impl Review {
    pub(crate) fn of(record: &Record, solver: Option<&Solver>) -> Self {
        let mut judged = Vec::new();
        if let Some(solver) = solver {
            let judge = |position: &Position| match solver.grundy(position) {
                Some(value) => (value > 0, Some(value)),
                None => (solver.is_won(position), None),
            };
            judged.push(judge(record.start()));
            record.visit_steps(|step| judged.push(judge(step.after)));
        }
        Self { record: record.clone(), solver: solver.cloned(), judged }
    }

    /// The game that was judged.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The seat that can force a win after this many moves.
    pub fn holder(&self, plies: usize) -> Option<usize> {
        self.judged.get(plies).map(|&(is_won, _)| (plies + usize::from(!is_won)) % 2)
    }

    /// The Grundy value after this many moves. Misère play has none.
    pub fn grundy(&self, plies: usize) -> Option<u64> {
        self.judged.get(plies)?.1
    }

    /// The verdict on move `ply`, counted from 1.
    pub fn verdict(&self, ply: usize) -> Verdict {
        let around = self.judged.get(ply.wrapping_sub(1)).zip(self.judged.get(ply));
        around.map_or(Verdict::Unknown, |(before, after)| Verdict::of(before.0, after.0))
    }

    /// The moves that threw a win away, in order.
    pub(crate) fn blunder_plies(&self) -> impl Iterator<Item = usize> + '_ {
        (1..self.judged.len()).filter(|&ply| self.verdict(ply) == Verdict::Blunder)
    }

    /// How many wins each seat threw away.
    pub fn blunders(&self) -> Option<[u64; 2]> {
        let by = |seat| self.blunder_plies().filter(|ply| (ply - 1) % 2 == seat).count() as u64;
        self.solver.as_ref().map(|_| [by(0), by(1)])
    }

    /// A few sentences on where the game was decided, and on the better move.
    pub fn sentences(&self) -> Vec<String> {
        let record = &self.record;
        let (Some(solver), Some(holder), Some(blunders)) =
            (&self.solver, self.holder(record.moves().len()), self.blunders())
        else {
            return vec!["This game is too large to solve, so its moves are not judged.".into()];
        };
        let played_out = matches!(record.ending(), Ending::Win { .. });
        let (ahead, behind) = (record.name(holder), record.name(1 - holder));
        let Some(ply) = self.blunder_plies().last() else {
            let held = format!("{ahead} could force a win");
            return vec![match played_out {
                true => format!("Decided at the start: {held} and never let go. {behind} had no better move."),
                false => format!("{held} from the start, and has not let go."),
            }];
        };
        let before = record.position_after(ply - 1);
        let mut sentences = vec![format!(
            "{} at move {ply}: {behind} could force a win from {}, but chose to {}.",
            if played_out { "Decided" } else { "The win last changed hands" },
            before.abridged(),
            record.moves()[ply - 1].in_words(&before)
        )];
        sentences.extend(solver.winning_move(&before).map(|better| {
            format!("Better: {}, leaving {}.", better.in_words(&before), before.after(&better).abridged())
        }));
        let tally = |seat: usize| format!("{} by {}", counted(blunders[seat], "blunder"), record.name(seat));
        sentences.push(format!("In all, {} and {}.", tally(0), tally(1)));
        sentences
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::samples::{random, through};
    use crate::solver::brute_force::BruteForce;
    use crate::{Game, Rng};

    #[test]
    fn verdicts_agree_with_search() {
        let mut rng = Rng::new(3);
        for name in ["nim", "misere", "zero-move"] {
            let game: Game = name.parse().unwrap();
            let mut search = BruteForce::new(&game);
            let record = random(&game, &mut rng);
            let review = record.review(&Job::new()).unwrap();
            record.visit_steps(|step| {
                let winning = search.winning_moves(step.before);
                let wanted = match (winning.is_empty(), winning.contains(step.chosen)) {
                    (true, _) => Verdict::AlreadyLost,
                    (_, true) => Verdict::Winning,
                    _ => Verdict::Blunder,
                };
                assert_eq!(review.verdict(step.ply), wanted, "{game}: {}", step.before);
            });
            assert_eq!(review.holder(record.moves().len()), record.ending().winner());
        }
    }

    #[test]
    fn the_last_blunder_decides() {
        let record = through("nim", &["3 4 5", "2 4 5", "2 4 0", "2 2 0", "0 2 0", "0 0 0"]);
        assert_eq!(
            record.review(&Job::new()).unwrap().sentences(),
            [
                "Decided at move 2: Bob could force a win from 2 4 5, but chose to take 5 from pile 3.",
                "Better: take 1 from pile 1, leaving 1 4 5.",
                "In all, 1 blunder by Ann and 1 blunder by Bob."
            ]
        );
    }

    #[test]
    fn without_a_solver_nothing_is_claimed() {
        let review = Review::of(&through("nim", &["2", "1"]), None);
        assert_eq!((review.verdict(1), review.holder(0), review.blunders()), (Verdict::Unknown, None, None));
    }
}
