//! How often agents find a winning move, beside chance: by the size of the position, or by their effort.

use plotters::style::RGBColor;

use super::theme::{BLUE, FAINT_INK, INK, ORANGE, VERMILION};
use super::{Axis, Canvas, Drawing, Frame, NOTE, Text};
use crate::agents::AgentSpec;
use crate::arena::{Grade, Grading, Marks};
use crate::error::{Error, Result};
use crate::stats::Estimate;
use crate::text::counted;

const FRAME: Frame = Frame { left: 88.0, top: Canvas::BELOW_TITLE + 8.0, right: 688.0, bottom: 420.0 };
const KEY: Text = Text::sized(12.0);
const WIDEST_KEY: f64 = 420.0;
/// Okabe and Ito's hues. With four shapes they tell this many lines apart.
const COLOURS: [RGBColor; 7] =
    [BLUE, ORANGE, RGBColor(0, 158, 115), VERMILION, RGBColor(204, 121, 167), RGBColor(86, 180, 233), INK];
const MOST_LINES: usize = 14;

/// What accuracy is drawn against.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AccuracyBy {
    /// The counters in a position, with a line for each agent and board.
    Counters,
    /// The size of the board, with a line for each agent.
    Board,
    /// The playouts of the `mcts` agents, with a line for each board.
    Playouts,
    /// The practice games of the `qlearn` agents, with a line for each board.
    Training,
    /// The depth of the `minimax` agents, with a line for each board.
    Depth,
}

impl AccuracyBy {
    /// Fails if it would show none of these agents.
    pub fn check<'a>(self, mut agents: impl Iterator<Item = &'a AgentSpec>) -> Result<()> {
        let example = match self {
            Self::Playouts => "mcts:10 mcts:100 mcts:1000",
            Self::Training => "qlearn:100 qlearn:1000 qlearn:10000",
            Self::Depth => "minimax:1 minimax:3 minimax:5",
            Self::Counters | Self::Board => return Ok(()),
        };
        let refusal = || Error::input(format!("that chart needs agents such as `{example}`"));
        agents.any(|agent| self.effort_of(agent).is_some()).then_some(()).ok_or_else(refusal)
    }

    fn effort_of(self, agent: &AgentSpec) -> Option<u64> {
        match (self, agent) {
            (Self::Playouts, AgentSpec::Mcts(_))
            | (Self::Training, AgentSpec::QLearn(_))
            | (Self::Depth, AgentSpec::Minimax(_)) => agent.effort(),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Line {
    name: String,
    /// Ascending: a place on the axis, the accuracy there, and that of chance.
    points: Vec<(f64, Estimate, f64)>,
    forfeits: u64,
}

/// The accuracy of an exam's agents, with 95% intervals, beside that of a move at random.
pub struct Accuracy {
    title: String,
    subtitle: String,
    axis: &'static str,
    is_logarithmic: bool,
    lines: Vec<Line>,
}

impl Accuracy {
    /// By the size of the board where there are several, and otherwise by the counters in a position.
    pub fn of(grading: &Grading) -> Self {
        Self::by(grading, if grading.has_one_board() { AccuracyBy::Counters } else { AccuracyBy::Board })
    }

    /// Against a measure of your choice.
    pub fn by(grading: &Grading, measure: AccuracyBy) -> Self {
        let grades = grading.grades();
        let varies = |bound: fn(&Grade) -> u64| grades.iter().any(|grade| bound(grade) != bound(&grades[0]));
        let piles: fn(&Grade) -> u64 = |grade| *grade.pile_counts().end();
        let size: fn(&Grade) -> u64 = |grade| *grade.pile_sizes().end();
        let (subject, axis) = match measure {
            AccuracyBy::Counters => ("position size", "Counters in the position"),
            AccuracyBy::Board if varies(piles) && !varies(size) => ("board size", "Piles on the board"),
            AccuracyBy::Board => ("board size", "Largest pile on the board"),
            AccuracyBy::Playouts => ("playouts", "Playouts a move (logarithmic)"),
            AccuracyBy::Training => ("training", "Practice games (logarithmic)"),
            AccuracyBy::Depth => ("depth", "Moves searched ahead"),
        };
        let is_logarithmic = matches!(measure, AccuracyBy::Playouts | AccuracyBy::Training);
        let mut lines: Vec<Line> = Vec::new();
        let mut add = |name: &str, at: f64, marks: &Marks| {
            let index = lines.iter().position(|line| line.name == name).unwrap_or(lines.len());
            lines.resize_with(lines.len().max(index + 1), || Line { name: name.into(), ..Line::default() });
            lines[index].points.extend(marks.accuracy().zip(marks.chance()).map(|(found, chance)| (at, found, chance)));
            lines[index].forfeits += marks.forfeits();
        };
        for (grade, agent) in grades.iter().zip(grading.short_names()) {
            let (board, marks) = (grade.board_in_brief(), grade.marks());
            match (measure, grade.spec().and_then(|spec| measure.effort_of(spec))) {
                (AccuracyBy::Counters, _) => {
                    let name = if grading.has_one_board() { agent } else { format!("{agent}, {board}") };
                    grade.by_size().for_each(|(band, marks)| {
                        add(&name, f64::midpoint(*band.start() as f64, *band.end() as f64), marks)
                    });
                }
                (AccuracyBy::Board, _) if !varies(piles) => add(&agent, size(grade) as f64, marks),
                (AccuracyBy::Board, _) if !varies(size) => add(&agent, piles(grade) as f64, marks),
                (AccuracyBy::Board, _) => {
                    add(&format!("{agent}, {}", counted(piles(grade), "pile")), size(grade) as f64, marks)
                }
                (_, Some(effort)) if is_logarithmic => add(&board, (effort as f64).log10(), marks),
                (_, Some(effort)) => add(&board, effort as f64, marks),
                (_, None) => {}
            }
        }
        lines.iter_mut().for_each(|line| line.points.sort_by(|one, other| one.0.total_cmp(&other.0)));
        let count = lines.len();
        let cut = if count > MOST_LINES { format!("; the first {MOST_LINES} of {count} lines") } else { String::new() };
        lines.truncate(MOST_LINES);
        let (title, subtitle) = (format!("Accuracy by {subject}: {}", grading.game()), grading.conditions() + &cut);
        Self { title, subtitle, axis, is_logarithmic, lines }
    }
}

impl Line {
    fn key(&self) -> String {
        if self.forfeits == 0 {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, counted(self.forfeits, "forfeit"))
        }
    }
}

fn mark(canvas: &Canvas<'_>, (x, y): (f64, f64), index: usize) {
    let colour = COLOURS[index % COLOURS.len()];
    match index % 4 {
        0 => canvas.disc((x, y), 3.8, colour),
        1 => canvas.rectangle((x - 3.4, y - 3.4), (x + 3.4, y + 3.4), colour),
        2 => canvas.polygon([(x, y - 5.0), (x + 4.6, y + 3.4), (x - 4.6, y + 3.4)], colour),
        _ => canvas.polygon([(x, y - 5.0), (x + 4.6, y), (x, y + 5.0), (x - 4.6, y)], colour),
    }
}

impl Drawing for Accuracy {
    fn size(&self) -> (f64, f64) {
        let key = self.lines.iter().map(|line| KEY.width(&line.key())).fold(130.0, f64::max).min(WIDEST_KEY);
        (FRAME.right + 56.0 + key + Canvas::MARGIN, FRAME.bottom + 60.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        let places = || self.lines.iter().flat_map(|line| &line.points).map(|point| point.0);
        let largest = places().fold(1.0, f64::max);
        let (range, ticks) = match self.is_logarithmic {
            true => (places().fold(largest, f64::min).floor() - 0.15..largest.ceil() + 0.15, largest as usize + 3),
            false => (0.0..largest * 1.02 + 0.5, 10),
        };
        let label = if self.is_logarithmic { Axis::decade } else { Axis::count };
        let plot = canvas.axes(
            FRAME,
            Axis { title: self.axis, range, ticks, label: &label },
            Axis { title: "Winning move found", range: 0.0..1.0, ticks: 6, label: &Axis::percentage },
        );
        let mut chances: Vec<Vec<_>> = Vec::new();
        for line in &self.lines {
            let path = line.points.iter().map(|&(at, _, chance)| plot.at(at, chance)).collect();
            chances.extend((!chances.contains(&path)).then_some(path));
        }
        for path in chances {
            path.windows(2).for_each(|pair| canvas.dashed_line(pair[0], pair[1], FAINT_INK, 1.2));
            path.iter().for_each(|&point| canvas.ring(point, 2.2, FAINT_INK, 1.0));
        }
        let key_at = |index: usize| (FRAME.right + 34.0, FRAME.top + 8.0 + 21.0 * index as f64);
        for (index, line) in self.lines.iter().enumerate() {
            let (colour, (x, y)) = (COLOURS[index % COLOURS.len()], key_at(index));
            canvas.line(line.points.iter().map(|(at, found, _)| plot.at(*at, found.value)), colour, 2.0);
            for &(at, found, _) in &line.points {
                canvas.line([plot.at(at, found.low), plot.at(at, found.high)], colour, 1.2);
                mark(canvas, plot.at(at, found.value), index);
            }
            canvas.line([(x - 12.0, y), (x + 12.0, y)], colour, 2.0);
            mark(canvas, (x, y), index);
            canvas.text((x + 20.0, y), &KEY.fitted(&line.key(), WIDEST_KEY), KEY);
        }
        let (x, y) = key_at(self.lines.len());
        canvas.dashed_line((x - 12.0, y), (x + 12.0, y), FAINT_INK, 1.2);
        canvas.text((x + 20.0, y), "a move at random", NOTE);
        canvas.line([(x, y + 14.0), (x, y + 28.0)], FAINT_INK, 1.2);
        canvas.text((x + 20.0, y + 21.0), "95% interval", NOTE);
    }
}
