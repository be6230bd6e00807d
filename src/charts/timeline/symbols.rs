//! The timeline's signs. Each player has a shape as well as a colour, so greyscale loses nothing.

use plotters::style::RGBColor;

use crate::charts::theme::{BLUE, INK, ORANGE, PAPER, VERMILION, legible_on};
use crate::charts::{Canvas, Point, Text};

pub(super) const PLAYERS: [RGBColor; 2] = [BLUE, ORANGE];
/// For thin lines, where orange would be too faint in grey.
pub(super) const PENS: [RGBColor; 2] = [BLUE, RGBColor(176, 115, 0)];
pub(super) const COUNTER: RGBColor = RGBColor(190, 196, 203);
pub(super) const BAR: RGBColor = RGBColor(204, 210, 216);
pub(super) const BLUNDER_ROW: RGBColor = RGBColor(253, 236, 226);

/// A disc for whoever began, and a square for the other.
pub(super) fn player(canvas: &Canvas<'_>, seat: usize, at: Point, radius: f64) {
    shape(canvas, seat, at, radius, PLAYERS[seat]);
}

fn shape(canvas: &Canvas<'_>, seat: usize, (x, y): Point, radius: f64, fill: RGBColor) {
    let half = 0.9 * radius;
    match seat {
        0 => canvas.disc((x, y), radius, fill),
        _ => canvas.rectangle((x - half, y - half), (x + half, y + half), fill),
    }
}

/// A counter that left the table: the player's shape, crossed out.
pub(super) fn taken(canvas: &Canvas<'_>, seat: usize, (x, y): Point, radius: f64) {
    player(canvas, seat, (x, y), radius);
    let (arm, ink) = (0.45 * radius, legible_on(PLAYERS[seat]));
    canvas.line([(x - arm, y - arm), (x + arm, y + arm)], ink, 1.4);
    canvas.line([(x - arm, y + arm), (x + arm, y - arm)], ink, 1.4);
}

/// Where a counter was before it went to another pile, or, with a filling, where it arrived.
pub(super) fn moved(canvas: &Canvas<'_>, seat: usize, at: Point, radius: f64, filling: RGBColor) {
    // Large enough to hide the round counter beneath it.
    let radius = if seat == 0 { radius } else { radius / 0.9 };
    shape(canvas, seat, at, radius, PENS[seat]);
    shape(canvas, seat, at, radius - 1.7, filling);
}

pub(super) fn outline(canvas: &Canvas<'_>, (left, top): Point, (right, bottom): Point, colour: RGBColor) {
    let width = ((bottom - top) / 5.0).clamp(0.3, 1.5);
    // It closes in the middle of a side, where no corner is left open.
    let middle = ((left + right) / 2.0, top);
    canvas.line([middle, (right, top), (right, bottom), (left, bottom), (left, top), middle], colour, width);
}

/// The part of a bar that a move took. The lighter colour has a dark edge.
pub(super) fn taken_bar(canvas: &Canvas<'_>, seat: usize, corner: Point, opposite: Point) {
    canvas.rectangle(corner, opposite, PLAYERS[seat]);
    if seat == 1 && opposite.1 - corner.1 >= 4.0 {
        canvas.line([corner, (opposite.0, corner.1), opposite, (corner.0, opposite.1), corner], INK, 0.5);
    }
}

/// A level arrow whose head is `size` long.
pub(super) fn arrow(canvas: &Canvas<'_>, colour: RGBColor, (from, y): Point, to: f64, size: f64) {
    let neck = to - size * (to - from).signum();
    canvas.line([(from, y), (neck, y)], colour, (size / 5.0).max(0.3));
    canvas.polygon([(to, y), (neck, y - size / 2.0), (neck, y + size / 2.0)], colour);
}

/// A warning triangle.
pub(super) fn blunder(canvas: &Canvas<'_>, (x, y): Point, radius: f64) {
    let foot = y + 0.85 * radius;
    canvas.polygon([(x, y - radius), (x + 1.05 * radius, foot), (x - 1.05 * radius, foot)], VERMILION);
    if radius >= 6.0 {
        canvas.text((x, y + 0.25 * radius), "!", Text::sized(1.3 * radius).bold().coloured(PAPER).centred());
    }
}

/// The winner's star.
pub(super) fn star(canvas: &Canvas<'_>, seat: usize, (x, y): Point, radius: f64) {
    let corners = |radius: f64| {
        (0..10).map(move |corner| {
            let (angle, reach) =
                (f64::from(corner) * std::f64::consts::PI / 5.0, [radius, 0.45 * radius][corner as usize % 2]);
            (x + reach * angle.sin(), y - reach * angle.cos())
        })
    };
    canvas.polygon(corners(radius), INK);
    canvas.polygon(corners(radius - 1.8), PLAYERS[seat]);
}
