//! Drawing in fractions of a pixel. plotters places everything on whole units, so a pixel is several.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Once;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Chart;
use super::theme::{FAINT_INK, GRID, INK, PAPER};
use crate::error::{Error, Result};
use crate::text::{grouped, printable};

const UNITS_PER_PIXEL: f64 = 8.0;
/// Viewers of an SVG that lack the first font fall back on Verdana, which is as wide.
const FONT_FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";
/// plotters divides a font's size by this when it writes SVG.
const FONT_SIZE_FACTOR: f64 = 1.24;
/// It measures by the line's height instead, which in DejaVu Sans is this many em.
const LINE_HEIGHT: f64 = 1.164;

pub(super) fn embedded_fonts() -> [(FontStyle, &'static [u8]); 2] {
    [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())]
}

pub(crate) type Point = (f64, f64);

fn units((x, y): Point) -> (i32, i32) {
    ((x * UNITS_PER_PIXEL).round() as i32, (y * UNITS_PER_PIXEL).round() as i32)
}

fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width((width * UNITS_PER_PIXEL).round().max(1.0) as u32)
}

impl<E: std::error::Error + Send + Sync> From<DrawingAreaErrorKind<E>> for Error {
    fn from(error: DrawingAreaErrorKind<E>) -> Self {
        Self::failure(format!("cannot draw the chart: {error}"))
    }
}

/// For keys, and the labels of axes.
pub(crate) const NOTE: Text = Text::sized(12.0).coloured(FAINT_INK);

/// How a text is set. It begins at its point unless it is aligned otherwise, and is always centred vertically.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    size: f64,
    colour: RGBColor,
    align: HPos,
    bold: bool,
    upright: bool,
}

impl Text {
    pub(crate) const fn sized(size: f64) -> Self {
        Self { size, colour: INK, align: HPos::Left, bold: false, upright: false }
    }

    pub(crate) const fn coloured(self, colour: RGBColor) -> Self {
        Self { colour, ..self }
    }

    pub(crate) const fn centred(self) -> Self {
        Self { align: HPos::Center, ..self }
    }

    pub(crate) const fn flush_right(self) -> Self {
        Self { align: HPos::Right, ..self }
    }

    pub(crate) const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// Turned to read from bottom to top.
    pub(crate) const fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    pub(crate) fn width(self, text: &str) -> f64 {
        let measured = self.font().box_size(&printable(text)).map_or(0, |(width, _)| width);
        f64::from(measured) / UNITS_PER_PIXEL * LINE_HEIGHT / FONT_SIZE_FACTOR
    }

    /// The text, cut short with an ellipsis where it is wider than `room`.
    pub(crate) fn fitted(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let cuts = text.char_indices().map(|(end, _)| format!("{}…", &text[..end]));
        cuts.take_while(|cut| self.width(cut) <= room).last().unwrap_or_default()
    }

    fn font(self) -> FontDesc<'static> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| {
            for (style, bytes) in embedded_fonts() {
                assert!(plotters::style::register_font(FONT_FAMILY, style, bytes).is_ok(), "the fonts are valid");
            }
        });
        let style = if self.bold { FontStyle::Bold } else { FontStyle::Normal };
        FontDesc::new(FontFamily::Name(FONT_FAMILY), self.size * UNITS_PER_PIXEL * FONT_SIZE_FACTOR, style)
    }

    fn style(self) -> TextStyle<'static> {
        let font = if self.upright { self.font().transform(FontTransform::Rotate270) } else { self.font() };
        font.color(&self.colour).pos(Pos::new(self.align, VPos::Center))
    }
}

/// A rectangle on the canvas.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

/// One axis of a plot.
pub(crate) struct Axis<'a> {
    pub(crate) title: &'a str,
    pub(crate) range: Range<f64>,
    /// The most ticks wanted; 0 for none.
    pub(crate) ticks: usize,
    /// A tick's label; an empty one hides it.
    pub(crate) label: &'a dyn Fn(f64) -> String,
}

impl Axis<'_> {
    /// Labels a share with no more digits than it has.
    pub(crate) fn percentage(share: f64) -> String {
        format!("{}%", (share * 1e8).round() / 1e6)
    }

    /// Labels the whole numbers.
    pub(crate) fn whole(tick: f64) -> String {
        match tick {
            _ if (tick - tick.round()).abs() > 1e-6 => String::new(),
            ..-0.5 => format!("−{}", grouped(-tick.round() as u64)),
            _ => grouped(tick.round() as u64),
        }
    }

    /// Labels the whole numbers from 0.
    pub(crate) fn count(tick: f64) -> String {
        if tick < 0.0 { String::new() } else { Self::whole(tick) }
    }

    /// Labels the powers of ten on a scale of logarithms.
    pub(crate) fn decade(tick: f64) -> String {
        if (tick - tick.round()).abs() < 1e-6 { grouped(10u64.pow(tick.round() as u32)) } else { String::new() }
    }
}

/// Maps data to the canvas.
pub(crate) struct Plot {
    frame: Frame,
    x: Range<f64>,
    y: Range<f64>,
}

impl Plot {
    pub(crate) fn at(&self, x: f64, y: f64) -> Point {
        let share = |value: f64, range: &Range<f64>| (value - range.start) / (range.end - range.start);
        let Frame { left, top, right, bottom } = self.frame;
        (left + (right - left) * share(x, &self.x), bottom - (bottom - top) * share(y, &self.y))
    }
}

/// The origin is at the top left.
pub struct Canvas<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    width: f64,
    /// The first reason why the chart cannot be drawn.
    failure: OnceCell<Error>,
}

impl Canvas<'_> {
    /// The space that titles keep from the edge.
    pub(crate) const MARGIN: f64 = 24.0;
    /// Where the room below [`title`](Self::title) begins.
    pub(crate) const BELOW_TITLE: f64 = 76.0;

    pub(super) fn svg(chart: &dyn Chart) -> Result<String> {
        let (width, height) = chart.size();
        let (width, height) = (width.ceil(), height.ceil());
        let ((wide, high), mut svg) = (units((width, height)), String::new());
        {
            let area = SVGBackend::with_string(&mut svg, (wide as u32, high as u32)).into_drawing_area();
            area.fill(&PAPER)?;
            let mut canvas = Canvas { area, width, failure: OnceCell::new() };
            chart.draw(&canvas);
            canvas.failure.take().map_or(Ok(()), Err)?;
            canvas.area.present()?;
        }
        // The view box keeps the fine units.
        let in_units = format!(r#"width="{wide}" height="{high}""#);
        Ok(svg.replacen(&in_units, &format!(r#"width="{width}" height="{height}""#), 1))
    }

    /// Makes this the chart's error, unless it has one already.
    pub(crate) fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
    }

    fn check(&self, drawn: std::result::Result<(), impl Into<Error>>) {
        drawn.unwrap_or_else(|error| self.fail(error.into()));
    }

    pub(crate) fn title(&self, title: &str, subtitle: &str) {
        let room = self.width - 2.0 * Self::MARGIN;
        let (large, small) = (Text::sized(18.0).bold(), Text::sized(12.5).coloured(FAINT_INK));
        self.text((Self::MARGIN, 28.0), &large.fitted(title, room), large);
        self.text((Self::MARGIN, 52.0), &small.fitted(subtitle, room), small);
    }

    pub(crate) fn text(&self, at: Point, text: &str, style: Text) {
        self.check(self.area.draw_text(&printable(text), &style.style(), units(at)));
    }

    pub(crate) fn line(&self, points: impl IntoIterator<Item = Point>, colour: RGBColor, width: f64) {
        let points: Vec<_> = points.into_iter().map(units).collect();
        self.check(self.area.draw(&PathElement::new(points, stroke(colour, width))));
    }

    pub(crate) fn dashed_line(&self, from: Point, to: Point, colour: RGBColor, width: f64) {
        let (dash, gap) = units((5.0, 4.0));
        let path = DashedPathElement::new([units(from), units(to)], dash, gap, stroke(colour, width));
        self.check(self.area.draw(&path));
    }

    /// A filled rectangle between two opposite corners.
    pub(crate) fn rectangle(&self, corner: Point, opposite: Point, fill: RGBColor) {
        self.check(self.area.draw(&Rectangle::new([units(corner), units(opposite)], fill.filled())));
    }

    pub(crate) fn polygon(&self, points: impl IntoIterator<Item = Point>, fill: RGBColor) {
        self.check(self.area.draw(&Polygon::new(points.into_iter().map(units).collect::<Vec<_>>(), fill.filled())));
    }

    pub(crate) fn disc(&self, centre: Point, radius: f64, fill: RGBColor) {
        self.check(self.area.draw(&Circle::new(units(centre), units((radius, 0.0)).0, fill.filled())));
    }

    pub(crate) fn ring(&self, centre: Point, radius: f64, colour: RGBColor, width: f64) {
        self.check(self.area.draw(&Circle::new(units(centre), units((radius, 0.0)).0, stroke(colour, width))));
    }

    /// Draws a grid in `frame`, with labels below it (48 pixels) and to its left (up to the margin).
    pub(crate) fn axes(&self, frame: Frame, x: Axis<'_>, y: Axis<'_>) -> Plot {
        self.check(self.grid(frame, &x, &y));
        let caption = Text::sized(12.5).centred();
        self.text(((frame.left + frame.right) / 2.0, frame.bottom + 38.0), x.title, caption);
        self.text((Self::MARGIN + 4.0, (frame.top + frame.bottom) / 2.0), y.title, caption.upright());
        Plot { frame, x: x.range, y: y.range }
    }

    fn grid(&self, frame: Frame, x: &Axis<'_>, y: &Axis<'_>) -> Result<()> {
        let label_height = 24.0;
        let corner = units((0.0, frame.top));
        let (wide, high) = units((frame.right, frame.bottom - frame.top + label_height));
        let (left_labels, bottom_labels) = units((frame.left, label_height));
        let area = self.area.clone().shrink(corner, (wide, high));
        let mut chart = ChartBuilder::on(&area)
            .y_label_area_size(left_labels)
            .x_label_area_size(bottom_labels)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        chart
            .configure_mesh()
            .x_labels(x.ticks)
            .y_labels(y.ticks)
            .x_label_formatter(&|value| (x.label)(*value))
            .y_label_formatter(&|value| (y.label)(*value))
            .max_light_lines(0)
            .set_all_tick_mark_size(units((4.0, 0.0)).0)
            .bold_line_style(stroke(GRID, 1.0))
            .axis_style(stroke(FAINT_INK, 1.0))
            .label_style(NOTE.style())
            .draw()?;
        Ok(())
    }
}
