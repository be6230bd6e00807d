//! Win rates as bars, each with its interval. Many players stand in panels side by side.

use super::theme::{BLUE, FAINT_INK, GRID, INK, PAPER, VERMILION, blend};
use super::{Axis, Canvas, Drawing, Frame, Text};
use crate::arena::{Results, short_names};
use crate::record::Class;
use crate::stats::{Estimate, wilson};
use crate::text::{counted, grouped, percent};

/// Of a class.
const MOST_PLAYERS: usize = 500;
const MOST_ROOMY_ROWS: usize = 16;
const PANEL_ROWS: usize = 40;
const PANELS_ACROSS: usize = 3;
/// Above and below a panel, for the labels of its axis.
const AXIS_ROOM: f64 = 22.0;
const WIDEST_NAME: f64 = 420.0;

struct Bar {
    name: String,
    rate: Estimate,
    games: u64,
    forfeits: u64,
}

/// Each player's share of games won, as a bar with its interval and its number of games.
pub struct WinRates {
    title: String,
    subtitle: String,
    bars: Vec<Bar>,
}

impl WinRates {
    /// The agents of a tournament, best first, with the games that each forfeited.
    pub fn of(results: &Results) -> Self {
        let names = results.short_names();
        let bars = results.ranked().into_iter().filter_map(|(agent, row)| {
            let (name, rate) = (names[agent].clone(), row.win_rate()?);
            Some(Bar { name, rate, games: row.games(), forfeits: row.forfeits() })
        });
        let repeats = results.pairings().iter().any(|pairing| pairing.is_repetitive());
        let subtitle = results.conditions() + if repeats { "; some pairings only repeat a few games" } else { "" };
        Self { title: format!("Win rates: {}", results.game()), subtitle, bars: bars.collect() }
    }

    /// The win rate of each player who has finished a game, or of the best 500.
    pub fn of_class(class: &Class) -> Self {
        let standings = class.standings();
        let players = || standings.wins().filter(|&(_, _, games)| games > 0);
        let cut =
            if players().count() > MOST_PLAYERS { format!("; the best {MOST_PLAYERS} players") } else { String::new() };
        let best = players().take(MOST_PLAYERS).map(|(name, wins, games)| (name.to_owned(), wins, games));
        Self::from_counts(class.subject() + &cut, best)
    }

    /// Players of independent games, from top to bottom: each with its name, its wins and its games.
    ///
    /// # Panics
    /// If a player has more wins than games.
    pub fn from_counts(subtitle: impl Into<String>, players: impl IntoIterator<Item = (String, u64, u64)>) -> Self {
        let (names, counts): (Vec<_>, Vec<_>) =
            players.into_iter().map(|(name, wins, games)| (name, (wins, games))).unzip();
        let bar = |(name, (wins, games))| Bar { name, rate: wilson(wins, games), games, forfeits: 0 };
        let bars = short_names(&names).into_iter().zip(counts).map(bar).collect();
        Self { title: "Win rates".into(), subtitle: subtitle.into(), bars }
    }

    fn layout(&self) -> Layout {
        let (count, is_roomy) = (self.bars.len().max(1), self.bars.len() <= MOST_ROOMY_ROWS);
        let panels = count.div_ceil(PANEL_ROWS);
        let text = Text::sized(if is_roomy { 13.0 } else { 11.5 });
        let widest =
            |words: &dyn Fn(&Bar) -> String| self.bars.iter().map(|bar| text.width(&words(bar))).fold(0.0, f64::max);
        Layout {
            text,
            rows: count.div_ceil(panels),
            across: panels.min(PANELS_ACROSS),
            down: panels.div_ceil(PANELS_ACROSS),
            row_height: if is_roomy { 34.0 } else { 18.0 },
            names: widest(&|bar| bar.name.clone()).min(WIDEST_NAME).ceil() + 10.0,
            plot: if panels == 1 { 460.0 } else { 180.0 },
            rates: widest(&|bar| percent(bar.rate.value)) * 1.15 + 10.0,
            intervals: if panels == 1 { widest(&|bar| bar.rate.percent_range()) + 14.0 } else { 0.0 },
            counts: widest(&Bar::counts) + 10.0,
        }
    }
}

impl Bar {
    fn counts(&self) -> String {
        let forfeits =
            if self.forfeits > 0 { format!(", {} forfeited", grouped(self.forfeits)) } else { String::new() };
        counted(self.games, "game") + &forfeits
    }
}

/// The panels, and the widths of one panel's columns from left to right.
struct Layout {
    text: Text,
    rows: usize,
    across: usize,
    down: usize,
    row_height: f64,
    names: f64,
    plot: f64,
    rates: f64,
    intervals: f64,
    counts: f64,
}

impl Layout {
    fn panel_size(&self) -> (f64, f64) {
        let width = self.names + self.plot + self.rates + self.intervals + self.counts + Canvas::MARGIN;
        (width.ceil(), self.row_height * self.rows as f64 + 2.0 * AXIS_ROOM + 8.0)
    }

    fn frame(&self, panel: usize) -> Frame {
        let (width, height) = self.panel_size();
        let left = Canvas::MARGIN + width * (panel % self.across) as f64 + self.names;
        let top = Canvas::BELOW_TITLE + height * (panel / self.across) as f64 + AXIS_ROOM - 8.0;
        Frame { left, top, right: left + self.plot, bottom: top + self.row_height * self.rows as f64 + 8.0 }
    }

    fn draw_panel(&self, canvas: &Canvas<'_>, frame: Frame, bars: &[Bar]) {
        let (x, faint) = (|share: f64| frame.left + self.plot * share, self.text.coloured(FAINT_INK));
        let ticks = if self.across == 1 { 10 } else { 4 };
        for share in (0..=ticks).map(|tick| f64::from(tick) / f64::from(ticks)) {
            let colour = if share == 0.0 { FAINT_INK } else { GRID };
            canvas.line([(x(share), frame.top), (x(share), frame.bottom)], colour, 1.0);
            let above = (self.rows > MOST_ROOMY_ROWS).then_some(frame.top - 10.0);
            for y in above.into_iter().chain([frame.bottom + 11.0]) {
                canvas.text((x(share), y), &Axis::percentage(share), Text::sized(11.5).coloured(FAINT_INK).centred());
            }
        }
        canvas.dashed_line((x(0.5), frame.top), (x(0.5), frame.bottom), FAINT_INK, 1.0);
        let half = self.row_height * 0.33;
        for (index, bar) in bars.iter().enumerate() {
            let (y, rate) = (frame.top + 4.0 + self.row_height * (index as f64 + 0.5), bar.rate);
            canvas.text((frame.left - 10.0, y), &self.text.fitted(&bar.name, WIDEST_NAME), self.text.flush_right());
            canvas.rectangle((frame.left, y - half), (x(rate.value), y + half), blend(BLUE, PAPER, 0.45));
            if bar.forfeits > 0 {
                let from = x(1.0 - bar.forfeits as f64 / bar.games as f64).min(frame.right - 2.0);
                canvas.dashed_line((frame.right, y), (from, y), VERMILION, 3.0);
            }
            canvas.line([(x(rate.low), y), (x(rate.high), y)], INK, 1.4);
            for end in [rate.low, rate.high] {
                canvas.line([(x(end), y - half / 2.0), (x(end), y + half / 2.0)], INK, 1.4);
            }
            let after_rates = frame.right + self.rates;
            canvas.text((after_rates, y), &percent(rate.value), self.text.bold().flush_right());
            if self.intervals > 0.0 {
                canvas.text((after_rates + 12.0, y), &rate.percent_range(), faint);
            }
            let style = if bar.forfeits > 0 { faint.coloured(VERMILION) } else { faint };
            canvas.text((after_rates + self.intervals + 10.0, y), &bar.counts(), style);
        }
    }
}

impl Drawing for WinRates {
    fn size(&self) -> (f64, f64) {
        let layout = self.layout();
        let (width, height) = layout.panel_size();
        (Canvas::MARGIN + width * layout.across as f64, Canvas::BELOW_TITLE + height * layout.down as f64 + 26.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        canvas.title(&self.title, &self.subtitle);
        let layout = self.layout();
        for (panel, bars) in self.bars.chunks(layout.rows).enumerate() {
            layout.draw_panel(canvas, layout.frame(panel), bars);
        }
        let any_forfeit = self.bars.iter().any(|bar| bar.forfeits > 0);
        let forfeits = if any_forfeit { "; the dashes from the right are the share forfeited" } else { "" };
        let (caption, (width, height)) = (format!("Share of games won, with its 95% interval{forfeits}"), self.size());
        canvas.text((width / 2.0, height - 22.0), &caption, Text::sized(12.5).centred());
    }
}
