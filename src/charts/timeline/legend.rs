//! The key to the signs that this game's timeline uses.

use super::layout::Layout;
use super::piles::Change;
use super::symbols::{self, BAR, COUNTER, PLAYERS};
use crate::charts::theme::PAPER;
use crate::charts::{Canvas, NOTE, Point};
use crate::record::Review;
use crate::rules::MoveKind;

const LINE_HEIGHT: f64 = 24.0;
const RADIUS: f64 = 6.5;
const WIDEST_NAME: f64 = 440.0;

#[derive(Debug, Clone, Copy)]
enum Sign {
    Player(usize),
    Kept,
    Taken,
    Moved,
    Pass,
    Holder,
    Blunder,
    /// A remark, with no sign.
    None,
}

impl Sign {
    fn width(self) -> f64 {
        match self {
            Self::None => 0.0,
            Self::Taken | Self::Holder | Self::Pass => 36.0,
            Self::Moved => 56.0,
            _ => 20.0,
        }
    }
}

pub(super) struct Legend {
    /// Each entry with its place below the legend's top.
    entries: Vec<(Point, Sign, String)>,
    counters: bool,
}

impl Legend {
    pub(super) fn of(review: &Review, layout: &Layout) -> Self {
        let record = review.record();
        let (mut takes, mut moves, mut passes, mut states) = (false, false, false, false);
        record.visit_steps(|step| {
            for change in Change::all_of(step) {
                takes |= change.taken > 0;
                moves |= change.arrived > 0;
                passes |= change.is_pass();
                states |= step.after.piles()[change.index].state > 0;
            }
        });
        let game = record.game();
        let moved = match (game.allows(MoveKind::MoveDown), game.has_independent_piles()) {
            (true, _) => "moved down a step",
            (_, true) => "split off as a new pile",
            _ => "moved or added to a pile",
        };
        let values = "Value: the Grundy value after the move. At 0 the next player is lost";
        let judged = review.holder(0).is_some();
        let signs = [
            (true, Sign::Kept, "still in the pile"),
            (takes, Sign::Taken, "taken by this move"),
            (moves, Sign::Moved, moved),
            (passes, Sign::Pass, "pass on this pile"),
            (judged, Sign::Holder, "can force a win from here"),
            (judged, Sign::Blunder, "blunder: a win thrown away"),
            (!judged, Sign::None, "The game is too large to solve, so moves are not judged"),
            (states && layout.numbers.is_some(), Sign::None, game.state_example()),
            (layout.values.is_some(), Sign::None, values),
            (layout.logarithmic, Sign::None, "Bars are on a logarithmic scale"),
        ];
        let players = [(0, "first"), (1, "second")].map(|(seat, turn)| {
            (Sign::Player(seat), format!("{} moves {turn}", NOTE.fitted(&record.players()[seat], WIDEST_NAME)))
        });
        let used = signs.into_iter().filter(|sign| sign.0).map(|(_, sign, words)| (sign, words.to_owned()));

        let (mut x, mut y) = (Canvas::MARGIN, LINE_HEIGHT / 2.0);
        let place = |(sign, words): (Sign, String)| {
            let width = sign.width() + NOTE.width(&words);
            if x + width > layout.width - Canvas::MARGIN {
                (x, y) = (Canvas::MARGIN, y + LINE_HEIGHT);
            }
            let at = (x, y);
            x += width + 24.0;
            (at, sign, words)
        };
        Self { entries: players.into_iter().chain(used).map(place).collect(), counters: layout.counters }
    }

    pub(super) fn height(&self) -> f64 {
        self.entries.last().map_or(0.0, |((_, y), ..)| y + LINE_HEIGHT / 2.0)
    }

    pub(super) fn draw(&self, canvas: &Canvas<'_>, top: f64) {
        for &((x, y), sign, ref words) in &self.entries {
            self.sign(canvas, sign, (x + RADIUS, top + y));
            canvas.text((x + sign.width(), top + y), words, NOTE);
        }
    }

    fn sign(&self, canvas: &Canvas<'_>, sign: Sign, (x, y): Point) {
        let corners = |x: f64| ((x - RADIUS, y - 5.5), (x + RADIUS, y + 5.5));
        let beside = |seat: usize| x + 16.0 * seat as f64;
        match sign {
            Sign::Player(seat) => symbols::player(canvas, seat, (x, y), RADIUS - 1.0),
            Sign::Kept if self.counters => canvas.disc((x, y), RADIUS, COUNTER),
            Sign::Kept => canvas.rectangle(corners(x).0, corners(x).1, BAR),
            Sign::Taken => (0..2).for_each(|seat| match self.counters {
                true => symbols::taken(canvas, seat, (beside(seat), y), RADIUS),
                false => symbols::taken_bar(canvas, seat, corners(beside(seat)).0, corners(beside(seat)).1),
            }),
            Sign::Moved => {
                for (x, filling) in [(x, PAPER), (x + 36.0, if self.counters { COUNTER } else { BAR })] {
                    if self.counters {
                        symbols::moved(canvas, 0, (x, y), RADIUS, filling);
                    } else {
                        canvas.rectangle(corners(x).0, corners(x).1, filling);
                        symbols::outline(canvas, corners(x).0, corners(x).1, PLAYERS[0]);
                    }
                }
                symbols::arrow(canvas, PLAYERS[0], (x + 9.0, y), x + 27.0, 6.0);
            }
            Sign::Pass => {
                self.sign(canvas, Sign::Kept, (x + 12.0, y));
                symbols::outline(canvas, (x - RADIUS, y - 9.0), (x + 22.0, y + 9.0), PLAYERS[0]);
            }
            Sign::Holder => (0..2).for_each(|seat| {
                canvas.line([(beside(seat), y - 8.0), (beside(seat), y + 8.0)], PLAYERS[seat], 7.0);
            }),
            Sign::Blunder => symbols::blunder(canvas, (x, y), RADIUS + 0.5),
            Sign::None => {}
        }
    }
}
