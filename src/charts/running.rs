//! A win rate as games accumulate, with its interval narrowing on the exact value.

use std::ops::Range;

use super::theme::{BLUE, FAINT_INK, PAPER, VERMILION, blend};
use super::{Axis, Canvas, Drawing, Frame, Text};
use crate::arena::{Pairing, Results};
use crate::stats::Estimate;
use crate::text::percent;

const WIDTH: f64 = 900.0;
/// Of the room under the title, which one panel has to itself and more share in two columns.
const LONE_HEIGHT: f64 = 340.0;
const PANEL_HEIGHT: f64 = 250.0;

struct Curve {
    name: String,
    /// The games so far, and the win rate then. Never empty.
    points: Vec<(u64, Estimate)>,
    exact: Option<f64>,
}

/// The win rate of each pairing that has a [history](Pairing::history), as its games accumulate.
pub struct Running {
    title: String,
    subtitle: String,
    curves: Vec<Curve>,
}

impl Running {
    /// A panel for each pairing, all on the same scales.
    pub fn of(results: &Results) -> Self {
        let names = results.short_names();
        let curve = |pairing: &Pairing| {
            let [a, b] = pairing.agents().map(|agent| &names[agent]);
            // The first games say nothing, and their wide intervals would flatten the rest.
            let first = (pairing.games() / 1000).max(10).min(pairing.games() / 2);
            let points: Vec<_> = pairing.history().filter(|point| point.0 >= first).collect();
            let exact = pairing.exact_win_rate();
            (!points.is_empty()).then(|| Curve { name: format!("{a} against {b}"), points, exact })
        };
        let curves = results.pairings().iter().filter_map(curve).collect();
        let subtitle = results.conditions() + "; with 95% intervals";
        Self { title: format!("Running win rate: {}", results.game()), subtitle, curves }
    }

    /// The panels in a row, and the size of each.
    fn grid(&self) -> (usize, f64, f64) {
        if self.curves.len() == 1 { (1, WIDTH - 72.0, LONE_HEIGHT) } else { (2, (WIDTH - 72.0) / 2.0, PANEL_HEIGHT) }
    }
}

fn log(games: u64) -> f64 {
    (games as f64).log10()
}

fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    values.clone().fold(f64::INFINITY, f64::min)..values.fold(0.0, f64::max)
}

impl Drawing for Running {
    fn size(&self) -> (f64, f64) {
        let (across, _, height) = self.grid();
        (WIDTH, Canvas::BELOW_TITLE + height * self.curves.len().div_ceil(across) as f64 + 8.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let exact = self.curves.iter().filter_map(|curve| curve.exact);
        let rates = span(points().flat_map(|(_, rate)| [rate.low, rate.high]).chain(exact));
        let games = span(points().map(|point| log(point.0)));
        let games = games.start.floor()..games.end.max(games.start.floor() + 1.0);
        let (across, width, height) = self.grid();
        for (index, curve) in self.curves.iter().enumerate() {
            let (left, top) =
                (92.0 + width * (index % across) as f64, Canvas::BELOW_TITLE + height * (index / across) as f64);
            let frame = Frame { left, top: top + 44.0, right: left + width - 60.0, bottom: top + height - 56.0 };
            let (ticks, title) =
                ((games.end - games.start) as usize + 2, if index % across == 0 { "Win rate" } else { "" });
            let plot = canvas.axes(
                frame,
                Axis { title: "Games played (logarithmic)", range: games.clone(), ticks, label: &Axis::decade },
                Axis { title, range: rates.clone(), ticks: 6, label: &Axis::percentage },
            );
            curve.draw(canvas, frame, |games, rate| plot.at(log(games), rate));
        }
    }
}

impl Curve {
    fn draw(&self, canvas: &Canvas<'_>, frame: Frame, at: impl Fn(u64, f64) -> (f64, f64)) {
        let trace = |part: fn(Estimate) -> f64| {
            self.points.iter().map(|&(games, rate)| at(games, part(rate))).collect::<Vec<_>>()
        };
        let band = trace(Estimate::high).into_iter().chain(trace(Estimate::low).into_iter().rev());
        canvas.polygon(band, blend(BLUE, PAPER, 0.8));
        canvas.line(trace(Estimate::value), BLUE, 1.8);

        let (games, last) = self.points[self.points.len() - 1];
        let mut key = format!("{} (shaded: {})", percent(last.value), last.percent_range());
        if let Some(exact) = self.exact {
            let y = at(games, exact).1;
            canvas.dashed_line((frame.left, y), (frame.right, y), VERMILION, 1.6);
            key += &format!("; dashed: exactly {:.3}%", 100.0 * exact);
        }
        let (name, faint) = (Text::sized(13.0).bold(), Text::sized(11.0).coloured(FAINT_INK));
        let room = frame.right - frame.left + 50.0;
        canvas.text((frame.left, frame.top - 34.0), &name.fitted(&self.name, room), name);
        canvas.text((frame.left, frame.top - 16.0), &faint.fitted(&key, room), faint);
    }
}
