//! The piles as rows of counters. Marks carry the meaning, and colour only repeats it.

use console::{Style, measure_text_width};

use super::console::Window;
use nimlab::record::Step;
use nimlab::rules::{Game, Pile, Position};
use nimlab::text::{counted, grouped};

/// The lines that a turn needs besides its board.
const OTHER_LINES: usize = 5;
const NARROWEST_PICTURE: usize = 8;
const LONGEST_BAR: usize = 50;

/// Blue and yellow, which colour-blind players can tell apart.
pub(super) fn player_style(seat: usize) -> Style {
    [Style::new().cyan(), Style::new().yellow()][seat].clone().bold()
}

struct Row {
    number: usize,
    pile: Pile,
    /// Counters that the last move took away, and whether they are still on the table.
    gone: u64,
    moved: bool,
    /// What the last move did here; empty where it did nothing.
    mark: String,
    remark: String,
}

pub(super) fn draw(game: &Game, position: &Position, last: Option<Step<'_>>, window: Window) -> String {
    let mut rows: Vec<Row> = position.piles().iter().enumerate().map(|(index, &pile)| row(game, index, pile)).collect();
    if let Some(last) = last {
        mark(&mut rows, last);
    }
    let style = last.map_or_else(Style::new, |last| player_style(last.seat()));
    let height = window.rows.saturating_sub(OTHER_LINES).max(3);
    let mut footer = Vec::new();
    if rows.len() > height {
        rows.retain(|row| row.pile.size() > 0 || !row.mark.is_empty());
        let hidden = (position.piles().len() - rows.len()) as u64;
        footer.extend((hidden > 0).then(|| format!("  ({} hidden)", counted(hidden, "empty pile"))));
    }
    let height = height - footer.len();
    let pictures = (rows.len() <= height).then(|| as_pictures(&rows, window.columns, &style)).flatten();
    let lines = pictures.unwrap_or_else(|| as_grid(&rows, window.columns, height, &style));
    lines.iter().chain(&footer).fold(String::new(), |board, line| board + line.trim_end() + "\n")
}

fn row(game: &Game, index: usize, pile: Pile) -> Row {
    let remark = game.pile_remark(index, pile).map(|remark| format!("({remark})")).unwrap_or_default();
    Row { number: index + 1, pile, gone: 0, moved: false, mark: String::new(), remark }
}

fn mark(rows: &mut [Row], last: Step<'_>) {
    let was = |index: usize| last.before().piles().get(index).map(|was| was.size());
    let gain = |&(index, pile): &(usize, Pile)| i128::from(pile.size()) - i128::from(was(index).unwrap_or(0));
    let stay_on_the_table = last.chosen().changes().iter().map(gain).sum::<i128>() >= 0;
    let is_split = last.chosen().changes().iter().any(|change| change.0 >= last.before().piles().len());
    for &(index, pile) in last.chosen().changes() {
        let (row, was) = (&mut rows[index], was(index));
        row.gone = was.unwrap_or(0).saturating_sub(pile.size());
        row.moved = stay_on_the_table;
        row.mark = match was {
            None => "← new".into(),
            Some(_) if is_split => "← split".into(),
            Some(was) if was == pile.size() => "← pass".into(),
            Some(was) if was < pile.size() => format!("← +{}", grouped(pile.size() - was)),
            Some(_) => format!("← -{}", grouped(row.gone)),
        };
    }
}

fn widest(rows: &[Row], text: impl Fn(&Row) -> String) -> usize {
    rows.iter().map(|row| measure_text_width(&text(row))).max().unwrap_or(0)
}

/// A row a pile: counters in fives, closer together if need be, and bars for what cannot be counted.
fn as_pictures(rows: &[Row], columns: usize, style: &Style) -> Option<Vec<String>> {
    let spaced = |note: &str| if note.is_empty() { String::new() } else { format!("  {note}") };
    let notes = |row: &Row| spaced(&row.remark) + &spaced(&row.mark);
    let (number_width, size_width) =
        (widest(rows, |row| row.number.to_string()), widest(rows, |row| grouped(row.pile.size())));
    let label =
        |row: &Row| format!("  pile {:>number_width$}: {:>size_width$}  ", row.number, grouped(row.pile.size()));
    let room =
        columns.checked_sub(widest(rows, label) + widest(rows, notes) + 1).filter(|&room| room >= NARROWEST_PICTURE)?;
    let longest = rows.iter().map(|row| row.pile.size() + row.gone).max().unwrap_or(0);
    let gap = [" ", ""].into_iter().find(|gap| longest * (1 + gap.len() as u64) + longest / 5 <= room as u64);
    let line = |row: &Row| {
        let (size, total) = (row.pile.size(), row.pile.size() + row.gone);
        let (kept, gone) = match gap {
            Some(gap) => (counters(0..size, '●', gap), counters(size..total, if row.moved { '○' } else { '×' }, gap)),
            None => {
                let cells = |count: u64| (count as f64 / longest as f64 * room.min(LONGEST_BAR) as f64) as usize;
                let kept = if size > 0 && cells(size) == 0 { "▏".into() } else { "█".repeat(cells(size)) };
                (kept, "░".repeat(cells(row.gone).max(usize::from(row.gone > 0))))
            }
        };
        let remark = spaced(&row.remark);
        match row.mark.as_str() {
            "" => format!("{}{kept}{remark}", label(row)),
            mark => format!("{}{kept}{}{remark}  {}", label(row), style.apply_to(gone), style.apply_to(mark)),
        }
    };
    Some(rows.iter().map(line).collect())
}

fn counters(places: std::ops::Range<u64>, sign: char, gap: &str) -> String {
    let counter = |place: u64| match place {
        0 => sign.to_string(),
        _ => format!("{gap}{}{sign}", if place.is_multiple_of(5) { " " } else { "" }),
    };
    places.map(counter).collect()
}

/// For more piles than lines, or a narrow window: `[number] size`, several to a line.
fn as_grid(rows: &[Row], columns: usize, height: usize, style: &Style) -> Vec<String> {
    let digits = |number: u64| number.checked_ilog10().unwrap_or(0) as usize + 1;
    let width = |pile: Pile| digits(pile.size()) + if pile.state() > 0 { 1 + digits(pile.state()) } else { 0 };
    let number_width = rows.last().map_or(1, |row| digits(row.number as u64));
    let size_width = rows.iter().map(|row| width(row.pile)).max().unwrap_or(1);
    let cell = |row: &Row| {
        let text = format!("[{:>number_width$}] {:>size_width$}", row.number, row.pile.to_string());
        if row.mark.is_empty() { format!(" {text} ") } else { format!(" {}", style.apply_to(text + "←")) }
    };
    let across = (columns.saturating_sub(1) / (number_width + size_width + 5)).max(1);
    let lines: Vec<&[Row]> = rows.chunks(across).collect();
    if lines.len() <= height {
        return lines.iter().map(|line| line.iter().map(cell).collect()).collect();
    }
    // Show the part where the last move was.
    let marked = lines.iter().position(|line| line.iter().any(|row| !row.mark.is_empty())).unwrap_or(0);
    let shown = &lines[marked.saturating_sub(height / 2).min(lines.len() + 1 - height)..][..height - 1];
    let more = rows.len() - shown.iter().map(|line| line.len()).sum::<usize>();
    let footer = format!("  ({} more: `board`)", grouped(more as u64));
    shown.iter().map(|line| line.iter().map(cell).collect()).chain([footer]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use nimlab::notation::Assumed;
    use nimlab::record::Scoresheet;
    use nimlab::{Job, Rng};

    /// The board after a typed game of one move.
    fn board(typed: &str, window: Window) -> String {
        let sheet = Scoresheet::from_bytes(typed.as_bytes(), &Assumed::default(), &Job::new()).unwrap();
        let (record, mut drawn) = (sheet.into_record(None).unwrap(), String::new());
        record.visit_steps(|step| drawn = draw(record.game(), step.after(), Some(step), window));
        console::strip_ansi_codes(&drawn).into_owned()
    }

    #[test]
    fn the_last_move_reads_without_colour() {
        let board = |game, before, after| board(&format!("game: {game}\n{before}\n{after}"), Window::PLAIN);
        assert_eq!(board("nim", "3 7", "3 4"), "  pile 1: 3  ● ● ●\n  pile 2: 4  ● ● ● ● ×  × ×  ← -3\n");
        assert_eq!(board("lasker", "3", "1 2"), "  pile 1: 1  ● ○ ○  ← split\n  pile 2: 2  ● ●  ← new\n");
        assert_eq!(board("zero-move", "1", "1"), "  pile 1: 1  ●  (pass spent)  ← pass\n");
    }

    #[test]
    fn a_board_fits_any_window() {
        let mut rng = Rng::new(4);
        for _ in 0..500 {
            let (piles, largest) = ([3, 50, 900][rng.below(3) as usize], [2, 40, 10_000_000][rng.below(3) as usize]);
            let before = Position::new((0..piles).map(|index| rng.below(largest) + u64::from(index == 0)));
            let mut later = before.sizes().zip(1..).skip(rng.below(piles) as usize);
            let pile = later.find(|pile| pile.0 > 0).map_or(1, |pile| pile.1);
            let window =
                Window { columns: 30 + rng.below(90) as usize, rows: 10 + rng.below(50) as usize, wraps: true };
            let drawn = board(&format!("game: lasker\n{before}\ntake 1 from {pile}"), window);
            let fits = drawn.lines().all(|line| measure_text_width(line) <= window.columns);
            let is_low = drawn.lines().count() <= window.rows - OTHER_LINES;
            assert!(fits && is_low && drawn.contains('←'), "{window:?}\n{drawn}");
        }
    }
}
