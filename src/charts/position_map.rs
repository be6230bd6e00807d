//! A table of whole positions as a map: one square a position, and one panel for each size of pile 1 of three.

use plotters::style::RGBColor;

use super::theme::{BLUE, GRID, ORANGE, PAPER, VERMILION, blend, legible_on};
use super::{Canvas, Drawing, NOTE, Point, Text};
use crate::error::{Error, Limit, Result};
use crate::positions::{PositionTable, TableRequest};
use crate::text::{counted, grouped};

/// Each square is a shape, and so is each lost position.
const MOST_SQUARES: u64 = 301 * 301;
const MOST_LOST: u64 = 250_000;
const MOST_PANELS: u64 = 101;

const LONE_PANEL: f64 = 760.0;
const ALL_PANELS: f64 = 1040.0;
const LARGEST_SQUARE: f64 = 48.0;
const SMALLEST_LABELLED: f64 = 15.0;
const SMALLEST_MARK: f64 = 1.6;
const KEY_WIDTH: f64 = 200.0;

/// A heat map of a table's values or, where it keeps only the lost positions, a map of those.
#[derive(Debug)]
pub struct PositionMap<'a> {
    table: &'a PositionTable,
    largest: u64,
    /// The sizes of pile 1 that have a position, where there are three piles.
    slices: Vec<Option<u64>>,
}

impl<'a> PositionMap<'a> {
    /// Refuses what cannot be drawn, before the table is computed.
    pub fn admit(request: &TableRequest) -> Result<()> {
        let ((side, squares), piles, last) = (request.extent()?, request.piles(), *request.sizes().end());
        let refusal = |most: u64, message: String| Err(Error::over(Limit::Chart, most, message));
        if piles > 3 {
            refusal(3, format!("a chart shows at most 3 piles, not {piles}"))
        } else if !request.is_lost_only() && squares > MOST_SQUARES {
            let most = (1..).take_while(|side: &u64| side.pow(piles as u32) <= MOST_SQUARES).count() as u64;
            let sizes = grouped(most);
            refusal(most, format!("`{last}` is too large for a chart of values: it shows {sizes} sizes a pile"))
        } else if piles == 3 && side > MOST_PANELS {
            let message = format!("`{last}` is too large for a chart of 3 piles: it shows {MOST_PANELS} sizes a pile");
            refusal(MOST_PANELS, message)
        } else {
            Ok(())
        }
    }

    /// The map of a table of up to three piles.
    pub fn of(table: &'a PositionTable) -> Result<Self> {
        Self::admit(table.asked())?;
        let summary = table.summary();
        if summary.lost_count() > MOST_LOST {
            let (lost, most) = (grouped(summary.lost_count()), grouped(MOST_LOST));
            let message = format!("a chart shows at most {most} lost positions, not {lost}");
            return Err(Error::over(Limit::Chart, MOST_LOST, message));
        }
        let has_position = |&one: &u64| {
            table.sizes().any(|two| table.sizes().any(|three| table.is_lost(&[one, two, three]).is_some()))
        };
        let slices =
            if table.pile_count() == 3 { table.sizes().filter(has_position).map(Some).collect() } else { vec![None] };
        Ok(Self { table, largest: summary.peak().map_or(0, |peak| peak.0).max(2), slices })
    }

    /// The squares across a panel, and down it.
    fn squares(&self) -> (u64, u64) {
        let side = self.table.sizes().end() - self.table.sizes().start() + 1;
        (side, if self.table.pile_count() == 1 { 1 } else { side })
    }

    fn panels_across(&self) -> usize {
        (self.slices.len() as f64 * 1.5).sqrt().ceil().clamp(1.0, 8.0).min(self.slices.len().max(1) as f64) as usize
    }

    /// The room to the left of a panel and above it.
    fn surround(&self) -> Point {
        let caption = if self.table.pile_count() == 3 { 18.0 } else { 0.0 };
        ((NOTE.width(&self.table.sizes().end().to_string()) + 18.0).ceil(), 26.0 + caption)
    }

    fn square(&self) -> f64 {
        let across = self.panels_across() as f64;
        let room = (ALL_PANELS / across - self.surround().0).min(LONE_PANEL);
        let side = (room / self.squares().0 as f64).min(LARGEST_SQUARE);
        // Whole pixels leave no seams between squares.
        if side >= 2.0 { side.floor() } else { side }
    }

    fn panel(&self) -> Point {
        let (across, down) = self.squares();
        ((self.square() * across as f64).ceil(), (self.square() * down as f64).ceil().max(8.0))
    }

    fn corner(&self, number: usize) -> Point {
        let ((left, top), (wide, high)) = (self.surround(), self.panel());
        let (column, row) = (number % self.panels_across(), number / self.panels_across());
        (12.0 + left + column as f64 * (left + wide), Canvas::BELOW_TITLE - 6.0 + top + row as f64 * (top + high))
    }

    fn key_top(&self) -> f64 {
        self.corner(self.slices.len().saturating_sub(1)).1 + self.panel().1 + 20.0
    }

    fn lost_colour(&self) -> RGBColor {
        if self.table.is_lost_only() { VERMILION } else { ORANGE }
    }

    fn shade(share: f64) -> RGBColor {
        blend(blend(PAPER, BLUE, 0.08), BLUE, share)
    }

    /// The colour of a square and its value; None where there is no position.
    fn look(&self, slice: Option<u64>, row: u64, column: u64) -> Option<(RGBColor, Option<u64>)> {
        let first = *self.table.sizes().start();
        let piles = &[slice.unwrap_or(0), first + row, first + column][3 - self.table.pile_count()..];
        let value = self.table.value(piles).filter(|_| !self.table.is_lost_only());
        let colour = match self.table.is_lost(piles)? {
            true => self.lost_colour(),
            false => Self::shade(value.map_or(0.0, |value| (value - 1) as f64 / (self.largest - 1) as f64)),
        };
        Some((colour, value))
    }

    fn draw_squares(&self, canvas: &Canvas<'_>, slice: Option<u64>, (left, top): Point) {
        let ((across, down), side) = (self.squares(), self.square());
        let high = if down == 1 { self.panel().1 } else { side };
        let gap = if side >= SMALLEST_LABELLED { 1.0 } else { 0.0 };
        let figure = Text::sized((side * 0.5).min(13.0)).centred();
        let mut marks = Vec::new();
        for row in 0..down {
            let looks: Vec<_> = (0..across).map(|column| self.look(slice, row, column)).collect();
            let (mut x, y) = (left, top + row as f64 * side);
            // Small squares of one colour are drawn as one shape, which overlaps the next so that no seam shows.
            for stretch in looks.chunk_by(|one, next| gap == 0.0 && one == next) {
                let (from, to) = ((x, y), (x + side * stretch.len() as f64 - gap, y + high - gap));
                x += side * stretch.len() as f64;
                let Some((fill, value)) = stretch[0] else { continue };
                if fill == self.lost_colour() && side < SMALLEST_MARK {
                    marks.push((from, to));
                }
                canvas.rectangle(from, (to.0, to.1 + if side.fract() > 0.0 { 0.6 } else { 0.0 }), fill);
                let text = value.filter(|_| gap > 0.0).map(|value| value.to_string());
                if let Some(text) = text.filter(|text| figure.width(text) < side) {
                    let middle = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
                    canvas.text(middle, &text, figure.coloured(legible_on(fill)));
                }
            }
        }
        let spread = (SMALLEST_MARK - side) / 2.0;
        for (from, to) in marks {
            canvas.rectangle((from.0 - spread, from.1 - spread), (to.0 + spread, to.1 + spread), self.lost_colour());
        }
    }

    fn draw_surround(&self, canvas: &Canvas<'_>, slice: Option<u64>, (left, top): Point) {
        let ((wide, high), side, sizes) = (self.panel(), self.square(), self.table.sizes());
        let (right, bottom) = (left + wide, top + high);
        let corners = [(left - 1.0, top - 1.0), (right, top - 1.0), (right, bottom), (left - 1.0, bottom)];
        canvas.line(corners.into_iter().chain([corners[0]]), GRID, 1.0);
        if let Some(size) = slice {
            canvas.text((left, top - 27.0), &format!("pile 1 = {size}"), Text::sized(12.0).bold());
        }
        let room = NOTE.width(&sizes.end().to_string()) + if side >= SMALLEST_LABELLED { 3.0 } else { 16.0 };
        let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.find(|&step| step as f64 * side >= room).unwrap_or(1);
        for size in (sizes.start().next_multiple_of(step)..=*sizes.end()).step_by(step as usize) {
            let middle = ((size - sizes.start()) as f64 + 0.5) * side;
            canvas.text((left + middle, top - 10.0), &size.to_string(), NOTE.centred());
            if self.table.pile_count() > 1 {
                canvas.text((left - 6.0, top + middle), &size.to_string(), NOTE.flush_right());
            }
        }
    }

    fn draw_key(&self, canvas: &Canvas<'_>, has_blanks: bool) {
        let (mut x, top) = (Canvas::MARGIN, self.key_top());
        let mut entry = |width: f64, colour: &dyn Fn(f64) -> RGBColor, words: &str| {
            for offset in (0..width as u32).step_by(4).map(f64::from) {
                canvas.rectangle((x + offset, top), (x + width, top + 12.0), colour(offset / (width - 4.0)));
            }
            let at = (x + width + 6.0, top + 6.0);
            x = (at.0 + NOTE.width(words) + 22.0).ceil();
            canvas.text(at, words, NOTE);
        };
        if self.table.is_lost_only() {
            entry(12.0, &|_| self.lost_colour(), "lost for the mover");
            entry(12.0, &|_| Self::shade(0.0), "won");
        } else {
            entry(12.0, &|_| self.lost_colour(), "value 0: lost for the mover");
            entry(KEY_WIDTH, &Self::shade, &format!("values 1 to {}", grouped(self.largest)));
        }
        if has_blanks {
            entry(0.0, &|_| PAPER, "blank: no such position");
        }
    }
}

impl Drawing for PositionMap<'_> {
    fn size(&self) -> (f64, f64) {
        let right = self.corner(self.panels_across() - 1).0 + self.panel().0;
        ((right + Canvas::MARGIN).max(720.0), self.key_top() + 36.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        let piles = self.table.pile_count();
        let what = if self.table.is_lost_only() { "The lost positions" } else { "The value of each position" };
        let ways = if piles == 1 { String::new() } else { format!(": pile {} down, pile {piles} across", piles - 1) };
        canvas.title(&self.table.game().to_string(), &format!("{what} of {}{ways}", counted(piles as u64, "pile")));
        for (number, &slice) in self.slices.iter().enumerate() {
            self.draw_surround(canvas, slice, self.corner(number));
            self.draw_squares(canvas, slice, self.corner(number));
        }
        let (across, down) = self.squares();
        let is_blank = |slice| (0..down).any(|row| (0..across).any(|column| self.look(slice, row, column).is_none()));
        self.draw_key(canvas, self.slices.iter().copied().any(is_blank));
    }
}
