//! One game from top to bottom: a row a move, and a lane a pile. docs/timeline.md gives the reasons.

mod layout;
mod legend;
mod piles;
mod symbols;

use layout::{BLUNDER_WIDTH, LABEL, Layout, TRACK_WIDTH};
use legend::Legend;
use piles::Piles;
use symbols::{BLUNDER_ROW, PLAYERS};

use super::theme::{FAINT_INK, GRID, INK, PAPER, blend};
use super::{Canvas, Drawing, NOTE, Text};
use crate::error::{Error, Limit};
use crate::record::{Record, Review};
use crate::text::{counted, grouped, shortened};

/// A move on several piles counts once for each.
const MOST_CHANGES: usize = 100_000;
const OUTCOME_HEIGHT: f64 = 46.0;

/// One game from top to bottom: every pile after every move, who held the win, and each blunder.
pub struct Timeline<'a> {
    review: &'a Review,
    layout: Layout,
    legend: Legend,
}

impl<'a> Timeline<'a> {
    /// The timeline of a game that has been judged.
    pub fn of(review: &'a Review) -> Self {
        Self::laid_out(review, 0.0)
    }

    /// Adds a column with each position's Grundy value, where the game has them and the rows have room.
    #[must_use]
    pub fn with_values(self) -> Self {
        let Some(largest) = (0..=self.plies()).filter_map(|plies| self.review.grundy(plies)).max() else { return self };
        Self::laid_out(self.review, LABEL.bold().width(&grouped(largest)).max(LABEL.width("Value")))
    }

    fn laid_out(review: &'a Review, values_width: f64) -> Self {
        let layout = Layout::of(review.record(), values_width);
        Self { legend: Legend::of(review, &layout), review, layout }
    }

    fn record(&self) -> &Record {
        self.review.record()
    }

    fn plies(&self) -> usize {
        self.record().moves().len()
    }

    fn bottom(&self) -> f64 {
        self.layout.top(self.plies() + 1)
    }

    fn rule(&self, canvas: &Canvas<'_>, y: f64, colour: plotters::style::RGBColor, width: f64) {
        canvas.line([(Canvas::MARGIN, y), (self.layout.width - Canvas::MARGIN, y)], colour, width);
    }

    fn title(&self, canvas: &Canvas<'_>) {
        let record = self.record();
        let [first, second] = record.players().each_ref().map(|name| shortened(name, 40));
        let start = match record.start().piles().len() {
            0..=8 => record.start().to_string(),
            piles => counted(piles as u64, "pile"),
        };
        let (game, moves) = (record.game(), counted(self.plies() as u64, "move"));
        let twist = if game.is_misere() { game.convention().rule() } else { "" };
        canvas.title(&format!("{first} against {second}"), format!("{game}: {moves} from {start}. {twist}").trim_end());
    }

    fn headings(&self, canvas: &Canvas<'_>) {
        let (layout, y) = (&self.layout, Layout::TOP - 13.0);
        canvas.text((Canvas::MARGIN, y), "Move", NOTE);
        canvas.text((layout.movers + 2.0, y), "By", NOTE);
        let in_full = layout.lanes.iter().all(|lane| lane.right - lane.left > LABEL.width("Pile 00"));
        if !in_full {
            canvas.text((layout.lanes[0].left, y - 16.0), "Pile", NOTE);
        }
        let mut free = 0.0;
        for (number, lane) in (1..).zip(&layout.lanes) {
            let heading = if in_full { format!("Pile {number}") } else { number.to_string() };
            let x = lane.origin.min(lane.right - LABEL.width(&heading) - 2.0).max(lane.left);
            if x >= free {
                canvas.text((x, y), &heading, NOTE);
                free = x + LABEL.width(&heading) + 3.0;
            }
        }
        self.rule(canvas, Layout::TOP, INK, 1.0);
    }

    /// The rows' backgrounds, numbers, players and words.
    fn rows(&self, canvas: &Canvas<'_>) {
        let layout = &self.layout;
        for ply in self.review.blunder_plies() {
            let right = layout.width - Canvas::MARGIN;
            canvas.rectangle((Canvas::MARGIN, layout.top(ply)), (right, layout.top(ply + 1)), BLUNDER_ROW);
        }
        let mut steps = (0..6).flat_map(|power| [1, 5].map(|lead| lead * 10_usize.pow(power)));
        let every =
            steps.find(|&step| step as f64 * layout.row_height >= if step == 1 { 14.0 } else { 30.0 }).unwrap_or(1);
        for row in (0..=self.plies()).step_by(every) {
            let label = if row == 0 { "start".into() } else { row.to_string() };
            canvas.text((layout.movers - 10.0, layout.middle(row)), &label, NOTE.flush_right());
            if layout.worded || layout.numbers.is_none() {
                self.rule(canvas, layout.top(row + 1), GRID, 0.6);
            }
        }
        self.record().visit_steps(|step| {
            let (y, radius) = (layout.middle(step.ply), (0.55 * layout.row_height).min(5.5));
            if !layout.worded {
                // Each player keeps to one side, which tells them apart when the shapes are too small to.
                let x = layout.movers + 5.0 + 12.0 * step.seat as f64;
                if radius < 1.0 {
                    return;
                }
                // A hairline leads the eye from the player to the pile.
                let lane = layout.lanes[step.chosen.changes()[0].0];
                if layout.numbers.is_some() {
                    canvas.line([(x, y), (lane.left, y)], blend(PLAYERS[step.seat], PAPER, 0.65), 0.6);
                }
                return symbols::player(canvas, step.seat, (x, y), radius.min(4.0));
            }
            symbols::player(canvas, step.seat, (layout.movers + 7.0, y), radius);
            let name = LABEL.fitted(&self.record().players()[step.seat], layout.name_width);
            canvas.text((layout.movers + 19.0, y), &name, LABEL);
            if layout.words_width > 0.0 {
                let words = LABEL.fitted(&step.chosen.in_words(step.before), layout.words_width);
                canvas.text((layout.words, y), &words, LABEL);
            }
        })
    }

    /// A value of 0, which leaves the next player lost, stands out.
    fn values(&self, canvas: &Canvas<'_>) {
        let Some((right, style)) = self.layout.values else { return };
        canvas.text((right, Layout::TOP - 13.0), "Value", NOTE.flush_right());
        for (row, value) in (0..=self.plies()).filter_map(|row| Some((row, self.review.grundy(row)?))) {
            let style = if value == 0 { style.bold() } else { style.coloured(FAINT_INK) };
            canvas.text((right, self.layout.middle(row)), &grouped(value), style.flush_right());
        }
    }

    fn rail(&self, seat: usize) -> f64 {
        self.layout.track + TRACK_WIDTH * [0.25, 0.75][seat]
    }

    /// Two rails, one a player. The win runs down one of them, and crosses over at each blunder.
    fn track(&self, canvas: &Canvas<'_>) {
        let (layout, Some(mut holder)) = (&self.layout, self.review.holder(0)) else { return };
        canvas.text((layout.track + 4.0, Layout::TOP - 30.0), "Holds the win", NOTE);
        for seat in 0..2 {
            symbols::player(canvas, seat, (self.rail(seat), Layout::TOP - 13.0), 5.5);
            canvas.line([(self.rail(seat), Layout::TOP), (self.rail(seat), self.bottom())], GRID, 1.0);
        }
        let (mut since, mut free) = (Layout::TOP, 0.0);
        for ply in self.review.blunder_plies() {
            let (y, reach) = (layout.middle(ply), (layout.row_height / 2.0).min(3.5));
            canvas.line([(self.rail(holder), since), (self.rail(holder), y + reach)], PLAYERS[holder], 7.0);
            let (from, to) = (self.rail(holder), self.rail(1 - holder));
            let side = 3.5 * (to - from).signum();
            symbols::arrow(canvas, INK, (from + side, y), to - side, layout.row_height.min(6.0));
            (holder, since) = (1 - holder, y - reach);

            let x = layout.track + TRACK_WIDTH + 10.0;
            symbols::blunder(canvas, (x, y), (0.5 * layout.row_height).clamp(1.5, 7.0));
            if y >= free {
                let label = if layout.worded { "blunder".into() } else { format!("move {ply}") };
                let style = Text::sized(if layout.worded { 12.0 } else { 9.0 });
                canvas.text((x + 11.0, y), &style.fitted(&label, BLUNDER_WIDTH - 12.0), style);
                free = y + 9.0;
            }
        }
        canvas.line([(self.rail(holder), since), (self.rail(holder), self.bottom())], PLAYERS[holder], 7.0);
    }

    fn outcome(&self, canvas: &Canvas<'_>) {
        self.rule(canvas, self.bottom(), INK, 1.0);
        let (y, style) = (self.bottom() + 21.0, Text::sized(14.0).bold().flush_right());
        if let Some(winner) = self.record().ending().winner() {
            symbols::star(canvas, winner, (self.rail(winner), y), 12.0);
        }
        let right = self.layout.track - 8.0;
        let outcome = style.fitted(&self.record().outcome(), right - Canvas::MARGIN);
        canvas.text((right, y), &outcome, style);
    }
}

impl Drawing for Timeline<'_> {
    fn size(&self) -> (f64, f64) {
        (self.layout.width, self.bottom() + OUTCOME_HEIGHT + self.legend.height() + 16.0)
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        if self.record().moves().iter().map(|chosen| chosen.changes().len()).sum::<usize>() > MOST_CHANGES {
            let (most, moves) = (grouped(MOST_CHANGES as u64), counted(self.plies() as u64, "move"));
            let message = format!("a timeline shows at most {most} changes to piles, and {moves} make more");
            return canvas.fail(Error::over(Limit::Chart, MOST_CHANGES as u64, message));
        }
        self.title(canvas);
        self.rows(canvas);
        self.headings(canvas);
        Piles { canvas, layout: &self.layout }.draw(self.record());
        self.values(canvas);
        self.track(canvas);
        self.outcome(canvas);
        self.legend.draw(canvas, self.bottom() + OUTCOME_HEIGHT);
    }
}

#[cfg(test)]
mod tests {
    use super::piles::Change;
    use super::*;
    use crate::notation::sample_games;
    use crate::record::samples::{random, through};
    use crate::{Job, Rng};

    fn texts(record: &Record) -> Vec<String> {
        let review = record.review(&Job::new()).unwrap();
        let timeline = Timeline::of(&review).with_values();
        let svg = Canvas::svg(&timeline).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        texts.map(|node| node.text().unwrap().trim().to_owned()).collect()
    }

    #[test]
    fn each_blunder_is_marked_and_the_winner_is_named() {
        let texts = texts(&through("nim", &["3 4 5", "2 4 5", "2 4 0", "2 2 0", "0 2 0", "0 0 0"]));
        assert_eq!(texts.iter().filter(|text| *text == "blunder").count(), 2);
        assert!(texts.contains(&"Ann wins by making the last move.".into()));
    }

    #[test]
    fn the_values_run_down_their_column() {
        let texts = texts(&through("lasker", &["3 4", "3 3", "3 0"]));
        assert_eq!(
            texts.iter().skip_while(|text| *text != "Value").take(4).collect::<Vec<_>>(),
            ["Value", "7", "0", "4"]
        );
    }

    #[test]
    fn counters_are_told_apart_as_kept_moved_and_taken() {
        through("kayles", &["7", "1 4"]).visit_steps(|step| {
            let parent = Change { index: 0, kept: 1, arrived: 0, moved: 4, taken: 2 };
            assert_eq!(Change::all_of(step), [parent, Change { index: 1, kept: 0, arrived: 4, moved: 0, taken: 0 }]);
        });
    }

    #[test]
    fn every_move_of_every_game_is_worded() {
        let mut rng = Rng::new(2);
        for game in sample_games() {
            let record = random(&game, &mut rng);
            let texts = texts(&record);
            record.visit_steps(|step| {
                let words = step.chosen.in_words(step.before);
                assert!(
                    texts.iter().any(|text| words.starts_with(text.trim_end_matches('…')) && text.len() > 9),
                    "{game}: {words}"
                );
            });
        }
    }
}
