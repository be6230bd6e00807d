//! A survey as a chart: for each parameter, how many games have each period.

use super::grundy::{draw_scale, level, shade};
use super::theme::GRID;
use super::{Axis, Canvas, Drawing, Frame, NOTE};
use crate::survey::{LEVELS_PER_DOUBLING, Scatter, Tally};
use crate::text::grouped;

const WIDTH: f64 = 880.0;
const PLOT_HEIGHT: f64 = 190.0;
const BELOW_PLOT: f64 = 62.0;
const TOP: f64 = Canvas::BELOW_TITLE + 22.0;

/// The periods that a survey found, against each amount or digit of its games.
pub struct PeriodsChart<'a>(&'a Tally);

impl<'a> PeriodsChart<'a> {
    /// A panel for each parameter, all on one logarithmic scale of periods.
    pub fn of(tally: &'a Tally) -> Self {
        Self(tally)
    }

    fn cells(&self) -> impl Iterator<Item = (u32, u64)> {
        self.0.scatters.iter().flat_map(|scatter| &scatter.counts).map(|(&(_, level), &count)| (level, count))
    }

    /// How many times the scale doubles from a period of 1.
    fn doublings(&self) -> u32 {
        let highest = self.cells().map(|(level, _)| level).max().unwrap_or(0);
        (f64::from(highest) / LEVELS_PER_DOUBLING).ceil().max(2.0) as u32
    }

    fn draw_panel(&self, canvas: &Canvas<'_>, scatter: &Scatter, frame: Frame, fullest: u64) {
        let (width, doublings) = (scatter.column_width as f64, self.doublings());
        let title =
            scatter.parameter.map_or("The game's number in the survey".into(), |one| one.name().replace('_', " "));
        let across = -0.5..(scatter.largest - scatter.largest % scatter.column_width) as f64 + width - 0.5;
        let plot = canvas.axes(
            frame,
            Axis { title: &title, range: across, ticks: 11, label: &Axis::count },
            Axis { title: "Period", range: -0.3..f64::from(doublings) + 0.3, ticks: 0, label: &Axis::count },
        );
        for doubling in (0..=doublings).step_by(doublings.div_ceil(7) as usize) {
            let y = plot.at(0.0, doubling.into()).1;
            canvas.line([(frame.left, y), (frame.right, y)], GRID, 1.0);
            canvas.text((frame.left - 8.0, y), &grouped(1 << doubling), NOTE.flush_right());
        }
        let half = 0.5 / LEVELS_PER_DOUBLING;
        for (&(first, height), &count) in &scatter.counts {
            let (left, middle) = (first as f64 - 0.5, f64::from(height) / LEVELS_PER_DOUBLING);
            let ((left, top), (right, bottom)) = (plot.at(left, middle + half), plot.at(left + width, middle - half));
            // Few columns stand apart, and no mark is too thin to see.
            let (gap, bulge) =
                (if right - left > 12.0 { 0.15 * (right - left) } else { 0.0 }, (2.0 - (bottom - top)).max(0.0) / 2.0);
            canvas.rectangle((left + gap, top - bulge), (right - gap, bottom + bulge), shade(level(count, fullest)));
        }
    }
}

impl Drawing for PeriodsChart<'_> {
    fn size(&self) -> (f64, f64) {
        (WIDTH, TOP + self.0.scatters.len() as f64 * (PLOT_HEIGHT + BELOW_PLOT))
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title("Periods of Grundy values", &format!("{} Games without a period are not drawn.", self.0));
        let left = (Canvas::MARGIN + 26.0 + NOTE.width(&grouped(1 << self.doublings()))).ceil();
        let fullest = self.cells().map(|(_, count)| count).fold(2, u64::max);
        for (index, scatter) in self.0.scatters.iter().enumerate() {
            let top = TOP + index as f64 * (PLOT_HEIGHT + BELOW_PLOT);
            let frame = Frame { left, top, right: WIDTH - 2.0 * Canvas::MARGIN, bottom: top + PLOT_HEIGHT };
            self.draw_panel(canvas, scatter, frame, fullest);
        }
        draw_scale(canvas, (left, TOP - 16.0), "1 game", &format!("{} games (logarithmic)", grouped(fullest)));
    }
}
