//! A table as aligned text.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::{Cell, Column, Table};

/// Columns under their names: numbers to the right, text to the left. Each line ends with a newline.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Cells are not kept as text, since a table may have millions. Counts are measured without being spelled.
        let (mut text, mut line) = (String::new(), String::new());
        let mut lay_out = |column: &Column| {
            let widths = (0..=self.height()).map(|row| match headed(column, row) {
                Cell::Count(count) => digits(count),
                other => spell(other, &mut text),
            });
            (widths.fold(1, usize::max), column.holds_figures())
        };
        let layout: Vec<_> = self.columns().iter().map(&mut lay_out).collect();
        let spaces = " ".repeat(layout.iter().map(|column| column.0).max().unwrap_or(0));
        for row in 0..=self.height() {
            line.clear();
            for (column, (width, to_the_right)) in self.columns().iter().zip(&layout) {
                match headed(column, row) {
                    Cell::Count(count) => {
                        line.push_str(&spaces[..width - digits(count)]);
                        write!(line, "{count}")?;
                    }
                    other => {
                        let gap = &spaces[..width - spell(other, &mut text)];
                        line.extend(if *to_the_right { [gap, &text] } else { [&text, gap] });
                    }
                }
                line.push_str("  ");
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// The column's name, for row 0, or else a cell.
#[inline]
fn headed(column: &Column, row: usize) -> Cell<'_> {
    row.checked_sub(1).map_or(Cell::Text(column.name()), |row| column.get(row))
}

fn digits(count: u64) -> usize {
    count.max(1).ilog10() as usize + 1
}

/// Puts a cell in `text`, and gives its width.
fn spell(cell: Cell<'_>, text: &mut String) -> usize {
    cell.show_in(text);
    if text.is_ascii() { text.len() } else { text.width() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_go_right_and_wide_letters_count_twice() {
        let table = Table::new().with("who", ["李", "Anna"]).with("rate", ["5%", "100%"]).with("at", ["3 4", "1"]);
        assert_eq!(table.to_string(), "who   rate  at\n李      5%  3 4\nAnna  100%  1\n");
    }

    #[test]
    fn counts_take_the_room_of_their_digits() {
        let table = Table::new().with("n", [Some(0u64), None, Some(99), Some(100)]).with("m", [9u64, 10, 0, 1]);
        assert_eq!(table.to_string(), "  n   m\n  0   9\n     10\n 99   0\n100   1\n");
    }
}
