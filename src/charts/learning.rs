//! A class's accuracy game after game, above that of each group in its earlier and its later games.

use super::theme::{BLUE, FAINT_INK, GRID, INK, PAPER, blend};
use super::{Axis, Canvas, Drawing, Frame, Text};
use crate::record::{Learner, Learning};
use crate::text::{counted, grouped};

const WIDTH: f64 = 960.0;
const CURVE: Frame = Frame { left: 88.0, top: Canvas::BELOW_TITLE + 8.0, right: WIDTH - 40.0, bottom: 300.0 };
const ROWS_TOP: f64 = 432.0;
const ROW_HEIGHT: f64 = 30.0;
const MOST_IN_ONE_COLUMN: usize = 10;
const MOST_ROWS: usize = 150;
const NAME: Text = Text::sized(12.5);
const SMALL: Text = Text::sized(11.0).coloured(FAINT_INK);

/// Who learnt: accuracy in winning positions, with its chances and its 95% interval.
pub struct LearningCurve<'a> {
    learning: &'a Learning,
    kind: &'static str,
    rows: &'a [Learner],
}

impl<'a> LearningCurve<'a> {
    /// Over time and by group; by player where there are not two groups.
    pub fn of(learning: &'a Learning) -> Self {
        match learning.groups() {
            [] | [_] => Self { learning, kind: "player", rows: learning.players() },
            rows => Self { learning, kind: "group", rows },
        }
    }

    fn shown(&self) -> &[Learner] {
        &self.rows[..self.rows.len().min(MOST_ROWS)]
    }

    fn columns(&self) -> usize {
        if self.rows.len() > MOST_IN_ONE_COLUMN { 2 } else { 1 }
    }

    fn column_length(&self) -> usize {
        self.shown().len().div_ceil(self.columns()).max(1)
    }

    fn draw_curve(&self, canvas: &Canvas<'_>) {
        let periods: Vec<_> = self.learning.periods().zip(self.learning.class().periods).collect();
        let range = -0.5..periods.len().max(1) as f64 - 0.5;
        let plot = canvas.axes(
            CURVE,
            Axis { title: "", range, ticks: 0, label: &|_| String::new() },
            Axis { title: "Winning move found", range: 0.0..1.0, ticks: 6, label: &Axis::percentage },
        );
        let rates = periods.iter().zip(0..).filter_map(|(period, at)| Some((f64::from(at), period.1.accuracy()?)));
        canvas.line(rates.clone().map(|(at, rate)| plot.at(at, rate.value)), BLUE, 2.0);
        for (at, rate) in rates {
            canvas.line([plot.at(at, rate.low), plot.at(at, rate.high)], BLUE, 1.4);
            canvas.disc(plot.at(at, rate.value), 4.5, BLUE);
        }
        for ((games, chances), at) in periods.iter().zip(0..) {
            let (x, counts) = (plot.at(f64::from(at), 0.0).0, counts(chances.found(), chances.count()));
            canvas.text((x, CURVE.bottom + 14.0), games, NAME.centred());
            canvas.text((x, CURVE.bottom + 31.0), &counts, SMALL.centred());
        }
        let caption = "Each player's game, with the winning moves found / the chances";
        canvas.text(((CURVE.left + CURVE.right) / 2.0, CURVE.bottom + 54.0), caption, NAME.centred());
    }

    fn draw_column(&self, canvas: &Canvas<'_>, left: f64, width: f64, rows: &[Learner]) {
        let names = self.shown().iter().map(|row| NAME.width(row.name())).fold(40.0, f64::max).min(width * 0.3);
        let (from, to) = (left + names + 14.0, left + width - 90.0);
        let (x, bottom) = (|share: f64| from + (to - from) * share, ROWS_TOP + ROW_HEIGHT * rows.len() as f64);
        for top in (0..rows.len()).step_by(2).map(|index| ROWS_TOP + ROW_HEIGHT * index as f64) {
            canvas.rectangle((left - 6.0, top), (left + width - 14.0, top + ROW_HEIGHT), blend(GRID, PAPER, 0.65));
        }
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            canvas.line([(x(share), ROWS_TOP), (x(share), bottom)], GRID, 1.0);
            canvas.text((x(share), ROWS_TOP - 10.0), &Axis::percentage(share), SMALL.centred());
        }
        for (index, row) in rows.iter().enumerate() {
            let middle = ROWS_TOP + ROW_HEIGHT * (index as f64 + 0.5);
            canvas.text((left, middle), &NAME.fitted(row.name(), names), NAME);
            for (half, is_later, y) in [(row.halves[0], false, middle - 6.0), (row.halves[1], true, middle + 6.0)] {
                let style = SMALL.coloured(if is_later { INK } else { FAINT_INK });
                canvas.text((to + 12.0, y), &counts(half.found(), half.count()), style);
                if let Some(rate) = half.accuracy() {
                    mark(canvas, [rate.low, rate.value, rate.high].map(x), y, is_later);
                }
            }
        }
    }
}

fn counts(found: u64, chances: u64) -> String {
    format!("{}/{}", grouped(found), grouped(chances))
}

/// An interval with its figure: hollow for the earlier games, and filled for the later.
fn mark(canvas: &Canvas<'_>, [low, value, high]: [f64; 3], y: f64, is_later: bool) {
    let colour = if is_later { BLUE } else { FAINT_INK };
    canvas.line([(low, y), (high, y)], colour, 1.4);
    canvas.disc((value, y), 4.2, colour);
    if !is_later {
        canvas.disc((value, y), 2.8, PAPER);
    }
}

impl Drawing for LearningCurve<'_> {
    fn size(&self) -> (f64, f64) {
        (WIDTH, ROWS_TOP + ROW_HEIGHT * self.column_length() as f64 + Canvas::MARGIN)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        let all = self.learning.class().chances();
        let (chances, helped) = (counted(all.count(), "chance"), counted(all.helped(), "helped move"));
        let subtitle = format!("{}; {chances}, and {helped} left out; lines are 95% intervals", self.learning.subject);
        canvas.title("Who learnt: accuracy in winning positions", &subtitle);
        self.draw_curve(canvas);

        let cut = format!(": the first {MOST_ROWS} of {}", grouped(self.rows.len() as u64));
        let heading = format!("By {}{}", self.kind, if self.rows.len() > MOST_ROWS { &cut } else { "" });
        let y = ROWS_TOP - 38.0;
        canvas.text((Canvas::MARGIN, y), &heading, Text::sized(14.0).bold());
        for (x, is_later, words) in
            [(WIDTH - 420.0, false, "earlier half of a player's games"), (WIDTH - 150.0, true, "later half")]
        {
            mark(canvas, [x - 14.0, x, x + 14.0], y, is_later);
            canvas.text((x + 22.0, y), words, NAME);
        }
        let width = (WIDTH - Canvas::MARGIN - 10.0) / self.columns() as f64;
        for (rows, at) in self.shown().chunks(self.column_length()).zip(0..) {
            self.draw_column(canvas, Canvas::MARGIN + width * f64::from(at), width, rows);
        }
    }
}
