//! A Grundy table as a chart: a dot for each heap, or for a long table the density of each value.

use std::ops::{Range, RangeInclusive};

use plotters::style::RGBColor;

use super::theme::{BLUE, FAINT_INK, INK, ORANGE, PAPER, VERMILION, blend};
use super::{Axis, Canvas, Drawing, Frame, NOTE};
use crate::error::Result;
use crate::job::Job;
use crate::misere::GenusTable;
use crate::pattern::{HeapValues, Period};
use crate::rules::Game;
use crate::text::grouped;

const MOST_DOTS: u64 = 3_000;
const COLUMNS: u64 = 200;
const MOST_BANDS: u64 = 440;
const SHADES: usize = 16;

const PLOT_WIDTH: f64 = 800.0;
const PLOT_HEIGHT: f64 = 440.0;
const DEVIATION_HEIGHT: f64 = 170.0;
const BELOW_PLOT: f64 = 60.0;
const BETWEEN_PLOTS: f64 = 84.0;

/// Labels of heaps past this count from the first heap, so that they fit and stay exact.
const LARGEST_LABELLED_HEAP: u64 = 9_999_999_999;

/// So many heaps, evenly spread, show whether values without a period rise along a line.
const SAMPLED_HEAPS: u64 = 2_000;

/// The value of each heap: as dots, or for a long table as the density of each value.
///
/// Where the values rise along a line, a second panel shows their distance from it.
pub struct ValuesChart<'a> {
    title: String,
    subtitle: String,
    heaps: RangeInclusive<u64>,
    value: Box<dyn Fn(u64) -> u64 + 'a>,
    largest: u64,
    period: Option<Period>,
}

/// A line through the origin that rises by so much in so many heaps.
#[derive(Clone, Copy)]
struct Trend {
    rise: u64,
    run: u64,
}

impl Trend {
    fn distance(self, heap: u64, value: u64) -> f64 {
        (i128::from(value) * i128::from(self.run) - i128::from(heap) * i128::from(self.rise)) as f64 / self.run as f64
    }

    fn title(self) -> String {
        let common = num_integer::gcd(self.rise, self.run);
        match (self.rise / common, self.run / common) {
            (1, 1) => "G(n) − n".into(),
            (1, run) => format!("G(n) − n/{run}"),
            (rise, 1) => format!("G(n) − {rise}n"),
            (rise, run) => format!("G(n) − {rise}n/{run}"),
        }
    }
}

/// Rare values are pale orange and common ones dark blue, so the scale also reads in grey.
pub(super) fn shade(share: f64) -> RGBColor {
    let stops = [RGBColor(250, 214, 140), ORANGE, BLUE, INK];
    let place = share.clamp(0.0, 0.999) * 3.0;
    blend(stops[place as usize], stops[place as usize + 1], place.fract())
}

/// Where a count lies on the scale of shades, from 0 to 1.
pub(super) fn level(count: u64, fullest: u64) -> f64 {
    ((count as f64).log(fullest as f64) * SHADES as f64).round() / SHADES as f64
}

/// The scale of shades, between the words for its ends.
pub(super) fn draw_scale(canvas: &Canvas<'_>, (x, y): (f64, f64), rare: &str, common: &str) {
    let step = 10.0;
    canvas.text((x, y), rare, NOTE);
    let (left, width) = ((x + NOTE.width(rare) + 8.0).ceil(), step * (SHADES + 1) as f64);
    for level in (0..=SHADES).map(|level| level as f64) {
        canvas.rectangle((left + step * level, y - 6.0), (left + width, y + 6.0), shade(level / SHADES as f64));
    }
    canvas.text((left + width + 8.0, y), common, NOTE);
}

impl<'a> ValuesChart<'a> {
    /// Grundy values, under the statement of their pattern.
    pub fn of(values: &'a HeapValues) -> Self {
        let (largest, period) = (values.summary().largest(), values.pattern().period());
        Self::new(values.game(), values.statement(), values.heaps(), |heap| values.value(heap), largest, period)
    }

    /// The misère values of single heaps.
    pub fn of_misere(table: &'a GenusTable, job: &Job) -> Result<Self> {
        let (pattern, value) = (table.pattern(), |heap| table.misere_value(heap));
        Ok(Self::new(table.game(), pattern.description(), table.heaps(), value, table.peak(job)?.0, pattern.period()))
    }

    fn new(
        game: &Game,
        subtitle: String,
        heaps: RangeInclusive<u64>,
        value: impl Fn(u64) -> u64 + 'a,
        largest: u64,
        period: Option<Period>,
    ) -> Self {
        let title = format!("{} values: {game}", if game.is_misere() { "Misère" } else { "Grundy" });
        Self { title, subtitle, heaps, value: Box::new(value), largest, period }
    }

    fn count(&self) -> u64 {
        self.heaps.end() - self.heaps.start() + 1
    }

    /// The heap that stands at 0 on the horizontal axis.
    fn origin(&self) -> u64 {
        if *self.heaps.end() > LARGEST_LABELLED_HEAP { *self.heaps.start() } else { 0 }
    }

    /// Where values rise along a line, their pattern shows only in how they stray from it.
    fn trend(&self) -> Option<Trend> {
        if let Some(Period { period, saltus, .. }) = self.period {
            return (saltus > 0).then_some(Trend { rise: saltus, run: period });
        }
        // An odd step meets heaps of both parities.
        let sample = || self.heaps.clone().step_by((self.count() / SAMPLED_HEAPS) as usize | 1);
        let (values, heaps) =
            sample().fold((0.0, 0.0), |(a, b), heap| (a + (self.value)(heap) as f64, b + heap as f64));
        let trend = Trend { rise: (values / heaps * 1e4).round() as u64, run: 10_000 };
        let is_near = |heap: u64| 10.0 * trend.distance(heap, (self.value)(heap)).abs() < self.largest as f64;
        (trend.rise > 0 && self.largest >= MOST_BANDS / 10 && sample().all(is_near)).then_some(trend)
    }

    fn frame(&self) -> Frame {
        let left = (Canvas::MARGIN + 30.0 + NOTE.width(&grouped(self.largest.max(10)))).ceil();
        let top = Canvas::BELOW_TITLE + 22.0;
        Frame { left, top, right: left + PLOT_WIDTH, bottom: top + PLOT_HEIGHT }
    }

    /// Draws axes for these heights, and returns the way from a heap and a height to the canvas.
    fn axes(
        &self,
        canvas: &Canvas<'_>,
        frame: Frame,
        title: &str,
        range: Range<f64>,
    ) -> impl Fn(u64, f64) -> (f64, f64) + use<> {
        let origin = self.origin();
        let across = if origin == 0 { "Heap n".into() } else { format!("Heap n, counted from {}", grouped(origin)) };
        let margin = if self.count() <= MOST_DOTS { 0.5 + self.count() as f64 / 150.0 } else { 0.0 };
        let heaps = (self.heaps.start() - origin) as f64 - margin..(self.heaps.end() - origin) as f64 + margin;
        let ticks = if heaps.end > 1e7 { 6 } else { 11 };
        let plot = canvas.axes(
            frame,
            Axis { title: &across, range: heaps, ticks, label: &Axis::count },
            Axis { title, range, ticks: ((frame.bottom - frame.top) / 40.0).max(5.0) as usize, label: &Axis::whole },
        );
        move |heap: u64, height: f64| plot.at((heap - origin) as f64, height)
    }

    fn dot(&self, canvas: &Canvas<'_>, heap: u64, at: (f64, f64)) {
        let radius = (0.5 * PLOT_WIDTH / self.count() as f64).clamp(1.5, 4.0);
        if (self.value)(heap) == 0 {
            canvas.ring(at, radius + 0.3, VERMILION, 1.4);
        } else {
            canvas.disc(at, radius, BLUE);
        }
    }

    fn draw_dots(&self, canvas: &Canvas<'_>) {
        let (frame, margin) = (self.frame(), 0.5 + self.largest as f64 / 60.0);
        let at = self.axes(canvas, frame, "Grundy value G(n)", -margin.min(0.9)..self.largest as f64 + margin);
        self.heaps.clone().for_each(|heap| self.dot(canvas, heap, at(heap, (self.value)(heap) as f64)));
        let (x, y) = (frame.left + 4.0, frame.top - 16.0);
        canvas.disc((x, y), 4.0, BLUE);
        canvas.text((x + 10.0, y), "won by the player to move", NOTE);
        canvas.ring((x + 200.0, y), 4.0, VERMILION, 1.4);
        canvas.text((x + 210.0, y), "value 0: lost", NOTE);
        let from = self.period.map(|period| period.preperiod).filter(|from| *from > 1 && self.heaps.contains(from));
        if let Some(from) = from {
            let x = at(from, 0.0).0;
            canvas.dashed_line((x, frame.top), (x, frame.bottom), FAINT_INK, 1.0);
            let label = format!("dashed: the period begins, at heap {}", grouped(from));
            canvas.text((frame.right, y), &label, NOTE.flush_right());
        }
    }

    fn draw_deviation(&self, canvas: &Canvas<'_>, trend: Trend) {
        let top = self.frame().bottom + BETWEEN_PLOTS;
        let frame = Frame { top, bottom: top + DEVIATION_HEIGHT, ..self.frame() };
        let distance = |heap: u64| trend.distance(heap, (self.value)(heap));
        let (least, most) = self.heaps.clone().map(distance).fold((0.0, 0.0), |(a, b), y| (y.min(a), y.max(b)));
        if self.count() > MOST_DOTS {
            let step = ((most - least) / (DEVIATION_HEIGHT / 2.0)).max(0.1);
            let band = |heap: u64| ((distance(heap) - least) / step).round() as u64;
            let bands = ((most - least) / step).round() as u64 + 1;
            let at = self.axes(canvas, frame, &trend.title(), least - 0.6 - step..most + 0.6 + step);
            return self.shade_bands(canvas, frame, bands, band, |heap, band| at(heap, least + band * step));
        }
        let at = self.axes(canvas, frame, &trend.title(), least - 0.6..most + 0.6);
        canvas.line(self.heaps.clone().map(|heap| at(heap, distance(heap))), blend(BLUE, PAPER, 0.65), 1.0);
        self.heaps.clone().for_each(|heap| self.dot(canvas, heap, at(heap, distance(heap))));
    }

    fn draw_density(&self, canvas: &Canvas<'_>) {
        let (frame, step) = (self.frame(), (self.largest + 1).div_ceil(MOST_BANDS));
        let bands = self.largest / step + 1;
        let at = self.axes(canvas, frame, "Grundy value G(n)", -0.5..(bands * step) as f64 - 0.5);
        let place = |heap: u64, band: f64| at(heap, (band + 0.5) * step as f64 - 0.5);
        self.shade_bands(canvas, frame, bands, |heap| (self.value)(heap) / step, place);
    }

    /// Shades each column by how many of its heaps fall in each band, and draws the scale above.
    /// `at` places a heap and a height, on which the middle of each band has that band's number.
    fn shade_bands(
        &self,
        canvas: &Canvas<'_>,
        frame: Frame,
        bands: u64,
        band_of: impl Fn(u64) -> u64,
        at: impl Fn(u64, f64) -> (f64, f64),
    ) {
        let edge = |column: u64| self.heaps.start() + self.count() * column / COLUMNS;
        let count_column = |column: u64| {
            let mut counts = vec![0u64; bands as usize];
            (edge(column)..edge(column + 1)).for_each(|heap| counts[band_of(heap) as usize] += 1);
            counts
        };
        let counts: Vec<_> = (0..COLUMNS).map(count_column).collect();
        let fullest = counts.iter().flatten().copied().fold(2, u64::max);
        for band in 0..bands as usize {
            let levels: Vec<_> =
                counts.iter().map(|column| (column[band] > 0).then(|| level(column[band], fullest))).collect();
            let (low, high, mut column) = (band as f64 - 0.5, band as f64 + 0.5, 0);
            for run in levels.chunk_by(|a, b| a == b) {
                let (left, right) = (edge(column), edge(column + run.len() as u64).min(*self.heaps.end()));
                if let Some(level) = run[0] {
                    canvas.rectangle(at(left, high), at(right, low), shade(level));
                }
                column += run.len() as u64;
            }
        }
        let (most, all) = (grouped(fullest), grouped(self.count() / COLUMNS));
        let common = format!("common: {most} of a column's {all} heaps (logarithmic)");
        draw_scale(canvas, (frame.left, frame.top - 16.0), "rare: 1", &common);
    }
}

impl Drawing for ValuesChart<'_> {
    fn size(&self) -> (f64, f64) {
        let deviation = self.trend().map_or(0.0, |_| DEVIATION_HEIGHT + BETWEEN_PLOTS);
        (self.frame().right + 2.0 * Canvas::MARGIN, self.frame().bottom + BELOW_PLOT + deviation)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        if self.count() > MOST_DOTS {
            self.draw_density(canvas)
        } else {
            self.draw_dots(canvas)
        };
        if let Some(trend) = self.trend() {
            self.draw_deviation(canvas, trend);
        }
    }
}
