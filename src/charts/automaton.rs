//! A theorem's automaton, as states and arrows.

use std::f64::consts::TAU;

use super::theme::{BLUE, FAINT_INK, INK, PAPER, blend};
use super::{Canvas, Drawing, NOTE, Point, Text};
use crate::error::{Error, Limit, Result};
use crate::proof::{Diagram, Theorem};
use crate::text::listed;

const MOST_STATES: usize = 40;
const MOST_LETTERS_SHOWN: usize = 4;
const RADIUS: f64 = 17.0;
const COLUMN_WIDTH: f64 = 170.0;
const ROW_HEIGHT: f64 = 130.0;
const LEAST_WIDTH: f64 = 760.0;
const CURVE_POINTS: usize = 60;
const LABEL: Text = Text::sized(11.5).centred().coloured(BLUE);

/// The automaton of a [`Theorem`]: that of its values where it is small enough to read, or else that of its
/// lost positions.
pub struct AutomatonDiagram {
    title: String,
    subtitle: String,
    accepted: &'static str,
    diagram: Diagram,
    centres: Vec<Point>,
    size: Point,
}

impl AutomatonDiagram {
    /// Fails beyond 40 states.
    pub fn of(theorem: &Theorem) -> Result<Self> {
        let (diagram, has_values) = theorem.diagram(MOST_STATES).ok_or_else(|| {
            let message =
                format!("the automaton has {} states, and a chart shows at most {MOST_STATES}", theorem.states());
            Error::over(Limit::Chart, MOST_STATES as u64, message)
        })?;
        let columns = columns(&diagram);
        let tallest = columns.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let size = (
            (COLUMN_WIDTH * columns.len() as f64 + 60.0).max(LEAST_WIDTH),
            Canvas::BELOW_TITLE + ROW_HEIGHT * tallest + 130.0,
        );
        let mut centres = vec![(0.0, 0.0); diagram.accepting.len()];
        for (depth, column) in columns.iter().enumerate() {
            let x = size.0 / 2.0 + COLUMN_WIDTH * (depth as f64 - (columns.len() - 1) as f64 / 2.0);
            for (row, &state) in column.iter().enumerate() {
                let offset = row as f64 + (tallest - column.len() as f64 + 1.0) / 2.0;
                centres[state] = (x, Canvas::BELOW_TITLE + 40.0 + ROW_HEIGHT * offset);
            }
        }
        let what = if diagram.tracks.len() == 1 { "a digit of" } else { "one digit each of" };
        Ok(Self {
            title: format!("{}: {}", theorem.game(), if has_values { "values" } else { "lost positions" }),
            subtitle: format!(
                "An arrow reads {what} {}, in {}, highest digits first.",
                listed(&diagram.tracks, "and"),
                theorem.numeration()
            ),
            accepted: if has_values { "the value is right" } else { "the position is lost" },
            diagram,
            centres,
            size,
        })
    }

    /// The points of a curve from one state to another, from rim to rim.
    fn traced(&self, from: usize, to: usize, at: impl Fn(f64) -> Point) -> Vec<Point> {
        let points = (0..=CURVE_POINTS).map(|index| at(index as f64 / CURVE_POINTS as f64));
        points.filter(|&point| nearest(point, &[self.centres[from], self.centres[to]]) >= RADIUS).collect()
    }

    /// An arrow back to its state, and the place of its label: above, unless the `others` leave more room below.
    fn looped(&self, state: usize, others: &[Point]) -> (Vec<Point>, Point) {
        let (x, y) = self.centres[state];
        let room = |side: f64| nearest((x, y + 36.0 * side), others).min(RADIUS);
        let side = if room(1.0) > room(-1.0) { 1.0 } else { -1.0 };
        let around = |share: f64| (x - 14.0 * (TAU * share).sin(), y + side * (24.0 - 14.0 * (TAU * share).cos()));
        (self.traced(state, state, around), (x, y + 48.0 * side))
    }

    /// An arrow to another state. It bends to its left, as little as clears the other states.
    fn path(&self, from: usize, to: usize) -> Vec<Point> {
        let (start, end) = (self.centres[from], self.centres[to]);
        let length = distance(start, end);
        let curve = |bend: f64| -> Vec<Point> {
            let at = |share: f64| {
                let aside = 4.0 * bend * share * (1.0 - share) / length;
                let (across, down) = (end.0 - start.0, end.1 - start.1);
                (start.0 + across * share + down * aside, start.1 + down * share - across * aside)
            };
            self.traced(from, to, at)
        };
        let clearance = |path: &Vec<Point>| {
            let others = (0..self.centres.len()).filter(|&state| state != from && state != to);
            others.map(|state| nearest(self.centres[state], path)).fold(2.0 * RADIUS, f64::min)
        };
        let straightest = if self.diagram.arrows.contains_key(&(to, from)) { 16.0 } else { 0.0 };
        let paths = [straightest, 30.0, 45.0, -45.0, 65.0, -65.0, 90.0].map(curve);
        paths.into_iter().rev().max_by(|a, b| clearance(a).total_cmp(&clearance(b))).unwrap_or_default()
    }

    /// Each arrow's points, the place of its label, and the label. Those of loops have no choice, so they come first.
    fn arrows(&self) -> Vec<(Vec<Point>, Point, String)> {
        let (loops, links): (Vec<_>, Vec<_>) = self.diagram.arrows.iter().partition(|((from, to), _)| from == to);
        let paths: Vec<Vec<Point>> = links.iter().map(|&(&(from, to), _)| self.path(from, to)).collect();
        let (all, mut taken, mut arrows) = (paths.concat(), self.centres.clone(), Vec::new());
        for (&(state, _), letters) in loops {
            let (path, at) = self.looped(state, &all);
            taken.push(at);
            arrows.push((path, at, label(letters)));
        }
        for (index, (path, (_, letters))) in paths.iter().zip(links).enumerate() {
            let others = [&paths[..index], &paths[index + 1..]].concat().concat();
            let room = |point: &Point| nearest(*point, &others).min(nearest(*point, &taken) / 2.5);
            let middle = path[path.len() / 4..path.len() / 2 * 3 / 2].iter().copied();
            let at = middle.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
            taken.push(at);
            arrows.push((path.clone(), at, label(letters)));
        }
        arrows
    }
}

fn label(letters: &[String]) -> String {
    match letters.len() {
        ..=MOST_LETTERS_SHOWN => letters.join(", "),
        count => format!("{} and {} more", letters[..2].join(", "), count - 2),
    }
}

impl Drawing for AutomatonDiagram {
    fn size(&self) -> (f64, f64) {
        self.size
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        let start = self.centres[0];
        arrow(canvas, &[(start.0 - RADIUS - 30.0, start.1), (start.0 - RADIUS, start.1)]);
        let arrows = self.arrows();
        arrows.iter().for_each(|(path, ..)| arrow(canvas, path));
        for (_, at, label) in arrows {
            let half = LABEL.width(&label) / 2.0 + 2.0;
            canvas.rectangle((at.0 - half, at.1 - 7.0), (at.0 + half, at.1 + 7.0), PAPER);
            canvas.text(at, &label, LABEL);
        }
        for (state, (&centre, &accepts)) in self.centres.iter().zip(&self.diagram.accepting).enumerate() {
            canvas.disc(centre, RADIUS, if accepts { blend(BLUE, PAPER, 0.8) } else { PAPER });
            canvas.ring(centre, RADIUS, INK, 1.2);
            if accepts {
                canvas.ring(centre, RADIUS - 3.5, INK, 1.0);
            }
            canvas.text(centre, &state.to_string(), Text::sized(12.0).centred());
        }
        let note =
            format!("Start at 0. If the digits end in a double ring, {}; if no arrow fits, it is not.", self.accepted);
        canvas.text((Canvas::MARGIN, self.size.1 - Canvas::MARGIN), &note, NOTE);
    }
}

/// The states, by their distance from the start.
fn columns(diagram: &Diagram) -> Vec<Vec<usize>> {
    let mut columns = vec![vec![0]];
    loop {
        let mut next = Vec::new();
        for &(from, to) in diagram.arrows.keys() {
            if columns[columns.len() - 1].contains(&from)
                && !columns.iter().chain([&next]).any(|column| column.contains(&to))
            {
                next.push(to);
            }
        }
        if next.is_empty() {
            return columns;
        }
        columns.push(next);
    }
}

fn distance(a: Point, b: Point) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

fn nearest(point: Point, others: &[Point]) -> f64 {
    others.iter().map(|&other| distance(point, other)).fold(f64::INFINITY, f64::min)
}

fn arrow(canvas: &Canvas<'_>, path: &[Point]) {
    let [.., before, tip] = *path else { return };
    let heading = (tip.1 - before.1).atan2(tip.0 - before.0);
    let barb = |turn: f64| (tip.0 - 9.0 * (heading + turn).cos(), tip.1 - 9.0 * (heading + turn).sin());
    canvas.line(path.iter().copied(), FAINT_INK, 1.1);
    canvas.polygon([tip, barb(0.38), barb(-0.38)], FAINT_INK);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Job, proof::Prover};

    #[test]
    fn no_label_hides_another() {
        for name in ["nim", "lasker", "subtract:1,2"] {
            let verdict = Prover::new(&name.parse().unwrap()).run(&Job::new()).unwrap();
            let arrows = AutomatonDiagram::of(verdict.theorem().unwrap()).unwrap().arrows();
            for (index, (_, at, label)) in arrows.iter().enumerate() {
                for (_, other, words) in &arrows[..index] {
                    let reach = (LABEL.width(label) + LABEL.width(words)) / 2.0 + 4.0;
                    assert!((at.0 - other.0).abs() >= reach || (at.1 - other.1).abs() >= 14.0, "{name}: {at:?}");
                }
            }
        }
    }
}
