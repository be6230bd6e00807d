//! The working behind an answer: how the values lead to a winning move, or how each move is answered.

#[cfg(test)]
mod tests;
mod values;

use serde::{Serialize, Serializer};

use super::lesson::shown;
use super::{Reach, Solver};
use crate::error::Result;
use crate::job::{Job, within_limits};
use crate::rules::{Convention, Family, GO_ON, Game, Move, Position, STOP};
use crate::tables::{Page, Shown, Table};
use crate::text::counted;

/// The most moves that are followed, and the most piles in what they leave together.
const MOST_MOVES: usize = 1_000;
const MOST_PILES: usize = 5_000_000;
/// A page shows so many moves, and a sentence so many values or piles.
const MOST_ROWS: usize = 24;
pub(super) const MOST_TERMS: usize = 12;

/// How an answer is arrived at.
#[derive(Debug, Clone, Serialize)]
pub struct Working {
    #[serde(rename = "working")]
    steps: Vec<String>,
    /// None for a position that is won.
    #[serde(skip_serializing_if = "Option::is_none")]
    refutations: Option<Vec<Refutation>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_refutations: Option<bool>,
    #[serde(skip)]
    values: Page,
    #[serde(skip)]
    moves: Page,
}

/// A move from a lost position, and the winning answer to it.
#[derive(Debug, Clone, Serialize)]
pub struct Refutation {
    #[serde(rename = "move")]
    words: String,
    #[serde(serialize_with = "as_text")]
    result: Position,
    reply_move: Option<String>,
    #[serde(serialize_with = "as_optional_text")]
    reply: Option<Position>,
}

fn as_text<S: Serializer>(position: &Position, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

fn as_optional_text<S: Serializer>(reply: &Option<Position>, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    reply.as_ref().map(Position::to_string).serialize(serializer)
}

impl Refutation {
    /// The position after the move.
    pub fn result(&self) -> &Position {
        &self.result
    }

    /// The position after the answer. None where the move ended a misère game, or a conjecture finds no answer.
    pub fn reply(&self) -> Option<&Position> {
        self.reply.as_ref()
    }
}

impl Working {
    /// The argument, a sentence or two at a time.
    pub fn steps(&self) -> &[String] {
        &self.steps
    }

    /// For a lost position, its first 1,000 moves with their answers.
    pub fn refutations(&self) -> &[Refutation] {
        self.refutations.as_deref().unwrap_or_default()
    }

    /// The values in binary, the steps, and the moves. Long lists are folded.
    pub fn page(&self) -> Page {
        self.values.clone().sentence(self.steps.join("\n")).and(self.moves.clone())
    }

    /// What a solution does not show already.
    pub(super) fn beyond_the_reason(&self) -> Page {
        Page::new().sentence(self.steps[1..].join("\n")).and(self.moves.clone())
    }
}

/// A move, what it leaves, and a solver that covers that.
struct Followed {
    chosen: Move,
    result: Position,
    solver: Solver,
}

impl Solver {
    /// The working for a position that it [covers](Self::covers).
    pub fn explain(&self, position: &Position, job: &Job) -> Result<Working> {
        let mut steps = vec![self.solution(position, 0)?.reason()];
        let (won, (options, lists_all)) = (self.is_won(position), self.options(position)?);
        let is_over = options.is_empty() && lists_all;
        steps.extend(if is_over { Vec::new() } else { self.method.working(position) });
        let winning = self.telling_move(position);
        let line = self.follow(position, winning.as_slice(), job)?.pop();
        let arithmetic = line.as_ref().and_then(|line| self.by_values(position, line));
        let wanted = arithmetic.as_ref().map_or(if won { MOST_ROWS } else { MOST_MOVES }, |_| 0).min(options.len());
        let followed = self.follow(position, &options[..wanted], job)?;
        match (arithmetic, line) {
            (Some(arithmetic), _) => steps.extend(arithmetic),
            (None, Some(Followed { chosen, result, solver })) => {
                steps.push(format!("The move: {}, leaving {}.", chosen.in_words(position), shown(&result)));
                steps.extend(Some(solver.solve(&result, 0).reason()).filter(|reason| *reason != steps[0]));
            }
            _ if is_over => {}
            _ if followed.is_empty() => steps.push("The piles are too large for their moves to be followed.".into()),
            _ => steps.extend((!won).then(|| "So every move leaves a position that the other player wins.".into())),
        }
        if self.game.is_misere() && self.pile_values(position).is_none() && !is_over {
            steps.extend(self.beside_normal_play(position, winning.as_ref(), job)?);
        }
        let (values, total) = (self.value_columns(position), lists_all.then_some(options.len()));
        let table = moves_table(position, &followed);
        if won {
            let wins = followed.iter().map(|one| if one.solver.is_won(&one.result) { "loses" } else { "wins" });
            let moves = folded("Each move:", table.with("outcome", wins), total);
            return Ok(Working { steps, refutations: None, more_refutations: None, values, moves });
        }
        let refutations = followed.iter().map(|one| job.check().map(|()| refute(position, one)));
        let refutations = refutations.collect::<Result<Vec<_>>>()?;
        let rows = refutations.iter().zip(&followed).take(MOST_ROWS);
        let answers = rows.clone().map(|(refutation, one)| match &refutation.reply_move {
            Some(words) => words,
            None if one.solver.method.finds_every_winning_move(&one.result) => "none: that was the last move",
            None => "not found",
        });
        let table = table
            .with("answer", answers)
            .with("which leaves", rows.map(|row| row.0.reply.as_ref().map(shown).map(Shown)));
        let (moves, more) = (folded("Each move and its answer:", table, total), total != Some(refutations.len()));
        Ok(Working { steps, refutations: Some(refutations), more_refutations: Some(more), values, moves })
    }

    /// The first moves, and whether they are all.
    fn options(&self, position: &Position) -> Result<(Vec<Move>, bool)> {
        let (most, mut moves) = (MOST_MOVES.min(MOST_PILES / position.piles().len().max(1)), Vec::new());
        let mut add = |legal: &Move| {
            if moves.len() == most {
                return STOP;
            }
            moves.push(legal.clone());
            GO_ON
        };
        let Some(rules) = self.game.pile_rules().filter(|_| !self.method.is_admitted(position)) else {
            let are_all = self.game.visit_moves(position, add).is_continue();
            return self.game.fault().map(|()| (moves, are_all));
        };
        let mut are_all = position.piles().len() <= MOST_TERMS;
        for (index, &pile) in position.piles().iter().enumerate().take(MOST_TERMS).filter(|(_, pile)| pile.size > 0) {
            let (options, is_whole) = rules.sample_options(pile, most)?;
            let added = options.iter().try_for_each(|leaves| add(&Move::replacing(position, index, leaves)));
            are_all &= is_whole && added.is_continue();
        }
        Ok((moves, are_all))
    }

    /// The moves up to the first whose result cannot be solved.
    fn follow(&self, position: &Position, moves: &[Move], job: &Job) -> Result<Vec<Followed>> {
        let mut followed: Vec<Followed> = Vec::new();
        for chosen in moves {
            let (result, index) = (position.after(chosen), chosen.changes()[0].0);
            let earlier = followed.last().filter(|last| last.chosen.changes()[0].0 == index).map(|last| &last.solver);
            let solver =
                match ([self].into_iter().chain(earlier).find(|one| one.method.covers(&result)), self.game.family()) {
                    (Some(solver), _) => Some(solver.clone()),
                    // In a sum, the further parts of a split are played by the game of the pile that they came from.
                    (None, Family::Sum(sum)) => {
                        let games =
                            sum.games().iter().chain(std::iter::repeat(&sum.games()[index])).take(result.piles().len());
                        let game = Game::sum(games.cloned())?.with_convention(self.game.convention());
                        within_limits(Self::prepare(&game, Reach::Answer(std::slice::from_ref(&result)), job))?
                    }
                    (None, _) => None,
                };
            let Some(solver) = solver else { break };
            followed.push(Followed { chosen: chosen.clone(), result, solver });
        }
        Ok(followed)
    }

    /// Whether normal play would do the same here, if that is known.
    fn beside_normal_play(&self, position: &Position, winning: Option<&Move>, job: &Job) -> Result<Option<String>> {
        let (game, start) = (self.game.clone().with_convention(Convention::Normal), std::slice::from_ref(position));
        let normal = within_limits(Self::prepare(&game, Reach::Answer(start), job))?;
        let is_known = |normal: &Self| {
            let after = winning.map(|chosen| position.after(chosen));
            normal.method.finds_every_winning_move(position) && after.is_none_or(|after| normal.method.covers(&after))
        };
        let Some(normal) = normal.filter(is_known) else { return Ok(None) };
        let alike = "The strategy has not turned here:";
        let turn = "Here the strategy turns:";
        Ok(match (winning, normal.is_won(position).then(|| normal.winning_move(position)).flatten()) {
            (None, _) if self.is_won(position) => None,
            (None, None) => Some(format!("{alike} the position is lost in normal play too.")),
            (Some(_), None) => Some(format!("{turn} in normal play the position is lost.")),
            (Some(chosen), _) if !normal.is_won(&position.after(chosen)) => {
                Some(format!("{alike} that move wins in normal play too."))
            }
            (chosen, Some(usual)) => {
                let instead =
                    if chosen.is_some() { "that move loses, and the mover would" } else { "the mover wins, and would" };
                Some(format!("{turn} in normal play {instead} {}.", usual.in_words(position)))
            }
        })
    }
}

fn refute(position: &Position, Followed { chosen, result, solver }: &Followed) -> Refutation {
    let answer = solver.winning_move(result);
    Refutation {
        words: chosen.in_words(position),
        result: result.clone(),
        reply_move: answer.as_ref().map(|answer| answer.in_words(result)),
        reply: answer.map(|answer| result.after(&answer)),
    }
}

/// The first moves and what they leave, with those positions' values where all are known.
fn moves_table(position: &Position, followed: &[Followed]) -> Table {
    let rows = followed.iter().take(MOST_ROWS);
    let table = Table::new()
        .with("move", rows.clone().map(|one| one.chosen.in_words(position)))
        .with("leaves", rows.clone().map(|one| Shown(shown(&one.result))));
    match rows.map(|one| one.solver.grundy(&one.result)).collect::<Option<Vec<_>>>() {
        Some(values) => table.with("value", values),
        None => table,
    }
}

/// The table of some moves, out of a `total` if that is known.
fn folded(caption: &str, table: Table, total: Option<usize>) -> Page {
    let rest = match total.map(|total| total - table.height()) {
        _ if table.height() == 0 => return Page::new(),
        Some(0) => String::new(),
        Some(hidden) => format!("… and {}.", counted(hidden as u64, "more move")),
        None => "… and so on, for any other move.".to_owned(),
    };
    Page::new().table(caption, table).text(rest)
}
