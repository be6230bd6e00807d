//! Where the rows and the lanes go, and how much detail they have room for.

use crate::charts::{Canvas, Text};
use crate::record::Record;
use crate::rules::{Move, Pile};
use crate::text::grouped;

/// The rows together are no taller than this, which fills a portrait page.
const TALLEST: f64 = 1440.0;
const TALLEST_ROW: f64 = 30.0;
/// Lower rows have no words, and a number only where a pile changes.
const LOWEST_WORDED_ROW: f64 = 17.0;
const LOWEST_NUMBERED_ROW: f64 = 8.0;
/// The lanes together aim at the first width, and lose their numbers past the second.
const USUAL_WIDTH: f64 = 780.0;
const WIDEST: f64 = 1500.0;
const LONGEST_BAR: f64 = 130.0;
const WIDEST_NAME: f64 = 110.0;
const WIDEST_WORDS: f64 = 300.0;
const NARROWEST_CHART: f64 = 700.0;
/// Up to this size a linear scale can show a single counter.
const LARGEST_LINEAR: u64 = 300;

pub(super) const LABEL: Text = Text::sized(12.0);
pub(super) const TRACK_WIDTH: f64 = 44.0;
pub(super) const BLUNDER_WIDTH: f64 = 74.0;

/// One pile's column: its number ends at `origin`, where its counters begin.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lane {
    pub(super) left: f64,
    pub(super) origin: f64,
    pub(super) right: f64,
}

pub(super) struct Layout {
    pub(super) row_height: f64,
    pub(super) lanes: Vec<Lane>,
    /// Whether each counter is drawn. Otherwise a pile is a bar.
    pub(super) counters: bool,
    pub(super) logarithmic: bool,
    /// The length of a counter, or of one step of the logarithm.
    pub(super) unit: f64,
    /// The type of the piles' sizes, where they fit.
    pub(super) numbers: Option<Text>,
    pub(super) worded: bool,
    /// Where the players' marks begin, and the room for a name after them.
    pub(super) movers: f64,
    pub(super) name_width: f64,
    pub(super) words: f64,
    pub(super) words_width: f64,
    /// The right edge of the column of values, and its type.
    pub(super) values: Option<(f64, Text)>,
    pub(super) track: f64,
    pub(super) width: f64,
}

/// A pile's size as a lane prints it.
pub(super) fn pile_label(pile: Pile) -> String {
    if pile.state == 0 { grouped(pile.size) } else { pile.to_string() }
}

impl Layout {
    pub(super) const TOP: f64 = Canvas::BELOW_TITLE + 34.0;

    pub(super) fn of(record: &Record, values_width: f64) -> Self {
        let row_height = (TALLEST / (record.moves().len() + 1) as f64).min(TALLEST_ROW);
        let worded = row_height >= LOWEST_WORDED_ROW;
        let extents = extents(record);
        let logarithmic = needs_logarithms(record, extents.iter().map(|extent| extent.0).max().unwrap_or(0));
        let spans: Vec<f64> = extents.iter().map(|extent| scaled(extent.0, logarithmic)).collect();
        let (total, longest) = (spans.iter().sum::<f64>().max(1.0), spans.iter().copied().fold(1.0, f64::max));

        let type_size = if worded { 11.5 } else { row_height.min(10.5) };
        let digit = Text::sized(type_size).bold().width("0");
        let mut gutters: Vec<f64> =
            extents.iter().map(|extent| digit * extent.1 as f64 + if worded { 8.0 } else { 5.0 }).collect();
        let count = spans.len() as f64;
        let numbered = row_height >= LOWEST_NUMBERED_ROW && gutters.iter().sum::<f64>() + 14.0 * count <= WIDEST;
        let gap = match numbered {
            true if worded && count <= 8.0 => 16.0,
            true => 5.0,
            false => (200.0 / count).min(6.0),
        };
        if !numbered {
            gutters.fill(0.0);
        }
        let room = (USUAL_WIDTH - gutters.iter().sum::<f64>() - gap * count).max((30.0 * count).min(600.0));
        let pitch = (room / total).min(0.6 * row_height);
        let counters = worded && !logarithmic && pitch >= 10.0;
        let unit =
            if counters { pitch } else { (room / total).min(LONGEST_BAR.max(room / 2.0 / count) / longest).min(12.0) };

        let movers = Canvas::MARGIN + LABEL.width(&record.moves().len().to_string()).max(LABEL.width("Move")) + 10.0;
        let widest_name = record.players().iter().map(|name| LABEL.width(name)).fold(LABEL.width("By"), f64::max);
        let name_width = if worded { widest_name.min(WIDEST_NAME) + 0.5 } else { 0.0 };
        let mut x = movers + name_width + 34.0;
        let least = match spans.len() {
            ..=12 => LABEL.width("Pile 00"),
            _ if numbered => 16.0,
            _ => 0.0,
        };
        let mut lanes = Vec::with_capacity(spans.len());
        for (span, gutter) in spans.iter().zip(gutters) {
            let lane = Lane { left: x, origin: x + gutter, right: x + (gutter + span * unit).max(least) + gap };
            x = lane.right;
            lanes.push(lane);
        }

        let mut words_width: f64 = 0.0;
        if worded && x < 1.3 * USUAL_WIDTH {
            let mut widen = |words: String| words_width = words_width.max(LABEL.width(&words).min(WIDEST_WORDS) + 0.5);
            record.visit_steps(|step| widen(step.chosen.in_words(step.before)));
        }
        let has_values = values_width > 0.0 && row_height >= LOWEST_NUMBERED_ROW;
        let values = has_values.then_some((x + words_width + 24.0 + values_width, Text::sized(type_size)));
        let (words, track) = (x + 10.0, values.map_or(x + words_width + 28.0, |values| values.0 + 18.0));
        Self {
            row_height,
            lanes,
            counters,
            logarithmic,
            unit,
            numbers: numbered.then_some(Text::sized(type_size)),
            worded,
            movers,
            name_width,
            words,
            words_width,
            values,
            track,
            width: (track + TRACK_WIDTH + BLUNDER_WIDTH + Canvas::MARGIN).max(NARROWEST_CHART),
        }
    }

    /// The top of the row that shows the position after `plies` moves.
    pub(super) fn top(&self, plies: usize) -> f64 {
        // The start always has room for its label.
        plies
            .checked_sub(1)
            .map_or(Self::TOP, |moves| Self::TOP + self.row_height.max(20.0) + self.row_height * moves as f64)
    }

    pub(super) fn middle(&self, plies: usize) -> f64 {
        (self.top(plies) + self.top(plies + 1)) / 2.0
    }

    /// Where a pile of `size` ends in the lane with this index.
    pub(super) fn end(&self, index: usize, size: u64) -> f64 {
        self.lanes[index].origin + self.unit * scaled(size, self.logarithmic)
    }
}

/// Whether a linear scale would make slivers of the piles in a quarter of the moves.
fn needs_logarithms(record: &Record, largest: u64) -> bool {
    let is_sliver = |chosen: &&Move| chosen.changes().iter().all(|change| change.1.size < largest / 30);
    largest > LARGEST_LINEAR && 4 * record.moves().iter().filter(is_sliver).count() > record.moves().len()
}

fn scaled(size: u64, logarithmic: bool) -> f64 {
    if logarithmic { (size as f64).ln_1p() } else { size as f64 }
}

/// For each pile, the most counters and the longest label that it ever has.
fn extents(record: &Record) -> Vec<(u64, usize)> {
    let mut extents = vec![(0, 0); record.position().piles().len()];
    let changes = record.moves().iter().flat_map(|chosen| chosen.changes().iter().copied());
    for (index, pile) in record.start().piles().iter().copied().enumerate().chain(changes) {
        let (size, label) = extents[index];
        extents[index] = (pile.size.max(size), pile_label(pile).len().max(label));
    }
    extents
}
