//! Who beat whom, as a heat map.

use plotters::style::RGBColor;

use super::theme::{BLUE, FAINT_INK, GRID, ORANGE, PAPER, VERMILION, blend, legible_on};
use super::{Canvas, Drawing, NOTE, Text};
use crate::arena::Results;
use crate::text::{grouped, percent};

/// Each cell is a shape, and each row needs room for its name.
const MOST_AGENTS: usize = 150;
const GRID_SIDE: f64 = 760.0;
const SMALLEST_CELL: f64 = 12.0;
const LARGEST_CELL: f64 = 72.0;
const WIDEST_LABEL: f64 = 420.0;
const KEY_WIDTH: f64 = 240.0;

/// How often each agent of a tournament beat each other one.
pub struct CrossTable {
    title: String,
    subtitle: String,
    /// Best first, each with the games that it forfeited.
    agents: Vec<(String, u64)>,
    /// By row and column.
    shares: Vec<Vec<Option<f64>>>,
}

/// An even score has no tint.
fn tint(share: f64) -> RGBColor {
    blend(PAPER, if share < 0.5 { ORANGE } else { BLUE }, (2.0 * share - 1.0).abs())
}

impl CrossTable {
    /// With the best agent first. Of more than 150 it shows the best.
    pub fn of(results: &Results) -> Self {
        let (mut ranked, names) = (results.ranked(), results.short_names());
        let cut = if ranked.len() > MOST_AGENTS { format!("; the best {MOST_AGENTS} agents") } else { String::new() };
        ranked.truncate(MOST_AGENTS);
        let row =
            |agent: usize| ranked.iter().map(|other| Some(results.win_rate_between(agent, other.0)?.value)).collect();
        Self {
            title: format!("How often each row beat each column: {}", results.game()),
            subtitle: results.conditions() + &cut,
            agents: ranked.iter().map(|(agent, standing)| (names[*agent].clone(), standing.forfeits())).collect(),
            shares: ranked.iter().map(|entry| row(entry.0)).collect(),
        }
    }

    fn side(&self) -> f64 {
        (GRID_SIDE / self.agents.len() as f64).clamp(SMALLEST_CELL, LARGEST_CELL).floor()
    }

    fn label(&self) -> Text {
        Text::sized((self.side() - 2.0).min(12.0))
    }

    /// Where names do not fit above their columns, rows and columns are numbered instead.
    fn is_numbered(&self) -> bool {
        self.agents.iter().any(|(name, _)| self.label().width(name) + 2.0 > self.side())
    }

    /// The grid's top left corner, and the room that the rows' numbers take before it.
    fn origin(&self) -> (f64, f64, f64) {
        let names = self.agents.iter().map(|(name, _)| self.label().width(name)).fold(0.0, f64::max).min(WIDEST_LABEL);
        let numbers = if self.is_numbered() { self.label().width(&self.agents.len().to_string()) + 8.0 } else { 0.0 };
        ((Canvas::MARGIN + names + numbers + 8.0).ceil(), Canvas::BELOW_TITLE + 20.0, numbers)
    }

    fn draw_labels(&self, canvas: &Canvas<'_>) {
        let ((left, top, numbers), side, label) = (self.origin(), self.side(), self.label());
        let step = if label.width(&self.agents.len().to_string()) + 4.0 > side { 5 } else { 1 };
        for (index, (name, forfeits)) in self.agents.iter().enumerate() {
            let (middle, number) = ((index as f64 + 0.5) * side, (index + 1).to_string());
            canvas.text((left - numbers - 8.0, top + middle), &label.fitted(name, WIDEST_LABEL), label.flush_right());
            if numbers > 0.0 {
                canvas.text((left - 6.0, top + middle), &number, label.coloured(FAINT_INK).flush_right());
            }
            if numbers == 0.0 || (index + 1) % step == 0 || index == 0 {
                canvas.text((left + middle, top - 12.0), if numbers > 0.0 { &number } else { name }, label.centred());
            }
            if *forfeits > 0 {
                let at = (left + side * self.agents.len() as f64 + 6.0, top + middle);
                canvas.text(at, &forfeited(*forfeits), label.coloured(VERMILION));
            }
        }
    }
}

fn forfeited(games: u64) -> String {
    if games > 0 { format!("{} forfeited", grouped(games)) } else { String::new() }
}

fn draw_key(canvas: &Canvas<'_>, top: f64) {
    let lost = "the row always lost";
    canvas.text((Canvas::MARGIN, top + 6.0), lost, NOTE);
    let left = (Canvas::MARGIN + NOTE.width(lost) + 8.0).ceil();
    for offset in (0..KEY_WIDTH as u32).step_by(4).map(f64::from) {
        canvas.rectangle((left + offset, top), (left + KEY_WIDTH, top + 12.0), tint(offset / (KEY_WIDTH - 4.0)));
    }
    canvas.text((left + KEY_WIDTH + 8.0, top + 6.0), "the row always won", NOTE);
}

impl Drawing for CrossTable {
    fn size(&self) -> (f64, f64) {
        let ((left, top, _), grid) = (self.origin(), self.side() * self.agents.len() as f64);
        let notes = self.agents.iter().map(|agent| self.label().width(&forfeited(agent.1))).fold(0.0, f64::max);
        let title = Text::sized(18.0).bold().width(&self.title).min(900.0) + Canvas::MARGIN + 2.0;
        ((left + grid + notes).max(title).max(560.0) + Canvas::MARGIN, top + grid + 56.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        self.draw_labels(canvas);
        let ((left, top, _), side) = (self.origin(), self.side());
        let (grid, inner) = (side * self.agents.len() as f64, side - 1.0);
        canvas.rectangle((left - 1.0, top - 1.0), (left + grid, top + grid), GRID);
        let figure = Text::sized((side * 0.26).min(13.0)).centred();
        for (row, shares) in self.shares.iter().enumerate() {
            for (column, share) in shares.iter().enumerate().filter_map(|(column, share)| Some((column, (*share)?))) {
                let (x, y) = (left + column as f64 * side, top + row as f64 * side);
                canvas.rectangle((x, y), (x + inner, y + inner), tint(share));
                if side >= 32.0 {
                    let style = figure.coloured(legible_on(tint(share)));
                    canvas.text((x + inner / 2.0, y + inner / 2.0), &percent(share), style);
                }
            }
        }
        draw_key(canvas, top + grid + 20.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_even_score_is_white() {
        assert_eq!([0.0, 0.49, 0.5, 0.51].map(|share| tint(share) == PAPER), [false, false, true, false]);
    }
}
