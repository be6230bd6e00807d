//! The game graph of a small position: lost positions filled, winning moves picked out.
//!
//! A position's rank is the length of the longest play from it, so every move leads to a lower
//! rank. Each rank is a row, ordered to keep moves short, and a move passes the rows in its way
//! through the gaps between their positions.

use super::theme::{BLUE, FAINT_INK, INK, PAPER, VERMILION, blend};
use super::{Canvas, Drawing, Point, Text};
use crate::solver::{GameGraph, Node};

const LABEL: Text = Text::sized(13.0).centred();
const VALUE: Text = Text::sized(9.5).centred();
const LEGEND: Text = Text::sized(12.0);
const LEAST_WIDTH: f64 = 680.0;
const LEGEND_HEIGHT: f64 = 44.0;
/// The room between two positions of a rank, and between two ranks.
const GAP: f64 = 46.0;
const RANK_GAP: f64 = 46.0;
/// A winning move counts this many times in placing its ends.
const WINNING_PULL: f64 = 3.0;
/// The points of a curve from one row to the next.
const CURVE_POINTS: u32 = 28;

/// A [`GameGraph`] as a chart.
pub struct GraphChart<'a> {
    graph: &'a GameGraph,
    labels: Vec<String>,
    /// Half the width and half the height of every position's box.
    half: Point,
    centres: Vec<Point>,
    /// Winning moves come last, to lie on top.
    arrows: Vec<Arrow>,
    size: Point,
}

struct Arrow {
    path: Vec<Point>,
    wins: bool,
}

impl<'a> GraphChart<'a> {
    /// Lays the graph out from top to bottom or, where it is long and thin, from left to right.
    pub fn of(graph: &'a GameGraph) -> Self {
        let nodes = graph.nodes();
        let label =
            |node: &Node| if node.position().piles().is_empty() { "end".into() } else { node.position().to_string() };
        let labels: Vec<String> = nodes.iter().map(label).collect();
        let widest = labels.iter().map(|label| LABEL.bold().width(label)).fold(26.0, f64::max);
        let half = (widest / 2.0 + 9.0, if nodes.iter().all(|node| node.grundy().is_some()) { 18.0 } else { 14.0 });
        let rows = ordered_rows(nodes);
        let is_thin = rows.iter().all(|row| row.len() <= 2) && rows.len() <= 20;
        let turned = |(across, along): Point| if is_thin { (along, across) } else { (across, along) };
        let grid = Grid::of(&rows, turned(half));
        let centres: Vec<Point> = (0..nodes.len()).map(|node| turned(grid.centre(node))).collect();
        let mut arrows = Vec::new();
        for (from, node) in nodes.iter().enumerate() {
            for &to in node.options() {
                let wins = !nodes[to].is_won();
                let path = grid
                    .route(from, to, wins)
                    .map(turned)
                    .filter(|&point| clearance(centres[from], half, point) > -6.0);
                arrows.push(Arrow { path: ending_at(centres[to], half, path), wins });
            }
        }
        arrows.sort_by_key(|arrow| arrow.wins);
        let mut chart = Self { graph, labels, half, centres, arrows, size: (0.0, 0.0) };
        chart.fit_to_page();
        chart
    }

    /// Centres the drawing between the title and the legend.
    fn fit_to_page(&mut self) {
        let boxes = self
            .centres
            .iter()
            .flat_map(|&(x, y)| [-1.0, 1.0].map(|way| (x + way * self.half.0, y + way * self.half.1)));
        let points = boxes.chain(self.arrows.iter().flat_map(|arrow| arrow.path.iter().copied()));
        let (least, most) = points.fold(((0.0f64, 0.0f64), (0.0f64, 0.0f64)), |(least, most), (x, y)| {
            ((least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y)))
        });
        let (width, top) =
            (LEAST_WIDTH.max(most.0 - least.0 + 2.0 * Canvas::MARGIN), Canvas::BELOW_TITLE + LEGEND_HEIGHT);
        let shift = ((width - most.0 - least.0) / 2.0, top - least.1);
        let points = self.centres.iter_mut().chain(self.arrows.iter_mut().flat_map(|arrow| &mut arrow.path));
        points.for_each(|point| *point = (point.0 + shift.0, point.1 + shift.1));
        self.size = (width, top + most.1 - least.1 + Canvas::MARGIN);
    }

    fn draw_legend(&self, canvas: &Canvas<'_>) {
        let (mut x, y) = (Canvas::MARGIN, Canvas::BELOW_TITLE + 6.0);
        for (words, is_move, marked) in [
            ("lost for the player to move", false, true),
            ("won", false, false),
            ("winning move", true, true),
            ("other move", true, false),
        ] {
            match is_move {
                true => draw_arrow(canvas, &Arrow { path: vec![(x, y), (x + 28.0, y)], wins: marked }),
                false => draw_box(canvas, (x + 14.0, y), (14.0, 8.0), marked),
            }
            canvas.text((x + 36.0, y), words, LEGEND);
            x += 36.0 + LEGEND.width(words) + 24.0;
        }
    }
}

/// Rows of boxes, with the first coordinate across a row and the second from row to row.
struct Grid {
    /// The distance between neighbours in a row, and between rows.
    pitch: Point,
    lengths: Vec<usize>,
    /// Each position's row, and its place there.
    places: Vec<(usize, usize)>,
}

impl Grid {
    fn of(rows: &[Vec<usize>], half: Point) -> Self {
        let mut places = vec![(0, 0); rows.iter().map(Vec::len).sum()];
        for (depth, row) in rows.iter().enumerate() {
            row.iter().enumerate().for_each(|(place, &node)| places[node] = (depth, place));
        }
        Self {
            pitch: (2.0 * half.0 + GAP, 2.0 * half.1 + RANK_GAP),
            lengths: rows.iter().map(Vec::len).collect(),
            places,
        }
    }

    fn across(&self, depth: usize, place: f64) -> f64 {
        (place - (self.lengths[depth] - 1) as f64 / 2.0) * self.pitch.0
    }

    fn centre(&self, node: usize) -> Point {
        let (depth, place) = self.places[node];
        (self.across(depth, place as f64), depth as f64 * self.pitch.1)
    }

    /// Where the way between two positions that swerves least crosses each row.
    fn crossings(&self, from: usize, to: usize, wins: bool) -> Vec<f64> {
        // Moves to one position share a lane of each gap, and at a tie winning moves keep to one side.
        let lane = ((to as f64 * 0.618).fract() - 0.5) * 0.62 * GAP;
        let lean = if wins { 1.0 } else { -1.0 };
        let mut ways = vec![(0.0, vec![self.centre(from).0])];
        let continued = |ways: &[(f64, Vec<f64>)], next: f64| {
            let cost = |way: &(f64, Vec<f64>)| way.0 + (way.1[way.1.len() - 1] - next).powi(2) + lean * next;
            let best = ways.iter().min_by(|one, other| cost(one).total_cmp(&cost(other))).expect("a row has a gap");
            (cost(best), [&best.1[..], &[next]].concat())
        };
        for depth in self.places[from].0 + 1..self.places[to].0 {
            let gaps = (0..=self.lengths[depth]).map(|gap| self.across(depth, gap as f64 - 0.5));
            ways = gaps.map(|gap| continued(&ways, gap)).collect();
        }
        let mut way = continued(&ways, self.centre(to).0).1;
        let inner = 1..way.len() - 1;
        way[inner].iter_mut().for_each(|crossing| *crossing += lane);
        way
    }

    /// A smooth curve through the [`crossings`](Self::crossings), steep enough at each to miss the boxes.
    fn route(&self, from: usize, to: usize, wins: bool) -> impl Iterator<Item = Point> {
        let (way, top, pitch) = (self.crossings(from, to, wins), self.centre(from).1, self.pitch);
        let slope = |row: usize| {
            let (before, after) = (row.saturating_sub(1), (row + 1).min(way.len() - 1));
            let is_end = after - before < 2;
            let most = if is_end { 0.9 * pitch.1 } else { 0.4 * GAP };
            ((way[after] - way[before]) / (after - before) as f64).clamp(-most, most)
        };
        let slopes: Vec<f64> = (0..way.len()).map(slope).collect();
        (0..way.len() - 1)
            .flat_map(|row| (0..CURVE_POINTS).map(move |step| (row, f64::from(step) / f64::from(CURVE_POINTS))))
            .map(move |(row, t)| {
                let rise = t * t * (3.0 - 2.0 * t) * (way[row + 1] - way[row]);
                let bend = t * (1.0 - t) * ((1.0 - t) * slopes[row] - t * slopes[row + 1]);
                (way[row] + rise + bend, top + (row as f64 + t) * pitch.1)
            })
    }
}

/// How far a point lies outside a box.
fn clearance(centre: Point, half: Point, (x, y): Point) -> f64 {
    ((x - centre.0).abs() - (half.0 - half.1)).max(0.0).hypot(y - centre.1) - half.1
}

/// The path as far as the edge of a box.
fn ending_at(centre: Point, half: Point, path: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for point in path {
        let (room, last) = (clearance(centre, half, point) - 1.0, kept.last().copied().unwrap_or(point));
        if room < 0.0 {
            let share = room / (room - (clearance(centre, half, last) - 1.0));
            kept.retain(|&point| clearance(centre, half, point) > 7.0);
            kept.push((point.0 + share * (last.0 - point.0), point.1 + share * (last.1 - point.1)));
            break;
        }
        kept.push(point);
    }
    kept
}

/// The positions of each rank, from the start's down. Each in turn moves to the mean place of its neighbours.
fn ordered_rows(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut ranks = vec![0; nodes.len()];
    for _ in nodes {
        for (index, node) in nodes.iter().enumerate().rev() {
            ranks[index] = node.options().iter().map(|&option| ranks[option] + 1).max().unwrap_or(0);
        }
    }
    let of_rank = |rank| (0..nodes.len()).filter(|&node| ranks[node] == rank).collect::<Vec<_>>();
    let mut rows: Vec<_> = (0..=ranks[0]).rev().map(of_rank).collect();
    let mut neighbours = vec![Vec::new(); nodes.len()];
    for (from, node) in nodes.iter().enumerate() {
        for &to in node.options() {
            let pull = if nodes[to].is_won() { 1.0 } else { WINNING_PULL } / (ranks[from] - ranks[to]) as f64;
            neighbours[from].push((to, pull));
            neighbours[to].push((from, pull));
        }
    }
    let mut places = vec![0.0; nodes.len()];
    for _ in 0..12 {
        for row in &mut rows {
            let mean = |node: usize| {
                let weighted = neighbours[node].iter().map(|&(other, pull)| places[other] * pull).sum::<f64>();
                weighted / neighbours[node].iter().map(|neighbour| neighbour.1).sum::<f64>()
            };
            row.sort_by(|&one, &other| mean(one).total_cmp(&mean(other)));
            for (place, &node) in row.iter().enumerate() {
                places[node] = place as f64 - (row.len() - 1) as f64 / 2.0;
            }
        }
    }
    rows
}

fn draw_arrow(canvas: &Canvas<'_>, arrow: &Arrow) {
    let [ref shaft @ .., before, tip] = arrow.path[..] else { return };
    let (colour, width, head) =
        if arrow.wins { (VERMILION, 1.8, 8.5) } else { (blend(PAPER, FAINT_INK, 0.32), 0.8, 5.5) };
    let length = (tip.0 - before.0).hypot(tip.1 - before.1);
    let (along, down) = ((tip.0 - before.0) / length, (tip.1 - before.1) / length);
    let behind = |back: f64, aside: f64| (tip.0 - back * along - aside * down, tip.1 - back * down + aside * along);
    canvas.line(shaft.iter().copied().chain([before, behind(0.6 * head, 0.0)]), colour, width);
    canvas.polygon([tip, behind(head, 0.42 * head), behind(head, -0.42 * head)], colour);
}

/// A box with round ends.
fn draw_box(canvas: &Canvas<'_>, (x, y): Point, (wide, high): Point, is_lost: bool) {
    let outline = |radius: f64| {
        [1.0, -1.0].into_iter().flat_map(move |side: f64| {
            (-10..=10).map(move |step| {
                let (sine, cosine) = (f64::from(step) * std::f64::consts::PI / 20.0).sin_cos();
                (x + side * (wide - high + radius * cosine), y + side * radius * sine)
            })
        })
    };
    canvas.polygon(outline(high), if is_lost { BLUE } else { FAINT_INK });
    if !is_lost {
        canvas.polygon(outline(high - 1.1), PAPER);
    }
}

impl Drawing for GraphChart<'_> {
    fn size(&self) -> (f64, f64) {
        self.size
    }

    fn draw(&self, canvas: &Canvas<'_>) {
        let nodes = self.graph.nodes();
        let winner = if nodes[0].is_won() { "first" } else { "second" };
        let has_values = nodes.iter().all(|node| node.grundy().is_some());
        let values = if has_values { " G is the Grundy value." } else { "" };
        let subtitle = format!("{}. The {winner} player wins.{values}", self.graph.game());
        canvas.title(&format!("Game graph of {}", self.labels[0]), &subtitle);
        self.draw_legend(canvas);
        self.arrows.iter().for_each(|arrow| draw_arrow(canvas, arrow));
        for ((node, label), &(x, y)) in nodes.iter().zip(&self.labels).zip(&self.centres) {
            draw_box(canvas, (x, y), self.half, !node.is_won());
            let (style, faint) =
                if node.is_won() { (LABEL.coloured(INK), FAINT_INK) } else { (LABEL.bold().coloured(PAPER), PAPER) };
            canvas.text((x, if has_values { y - 4.5 } else { y + 1.0 }), label, style);
            if let Some(value) = node.grundy().filter(|_| has_values) {
                canvas.text((x, y + 9.5), &format!("G = {value}"), VALUE.coloured(faint));
            }
        }
    }
}
