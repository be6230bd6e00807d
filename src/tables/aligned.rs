//! A table as aligned text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{Cell, Column, Table};

/// Columns under their names: numbers to the right, text to the left. Each line ends with a newline.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Cells are spelled twice and not kept, since a table may have millions.
        let (mut text, mut line) = (String::new(), String::new());
        let mut lay_out = |column: &Column| {
            let widths = (0..=self.height()).map(|row| spell(column, row, &mut text));
            (widths.fold(1, usize::max), column.holds_figures())
        };
        let layout: Vec<_> = self.columns().iter().map(&mut lay_out).collect();
        let spaces = " ".repeat(layout.iter().map(|column| column.0).max().unwrap_or(0));
        for row in 0..=self.height() {
            line.clear();
            for (column, (width, to_the_right)) in self.columns().iter().zip(&layout) {
                let gap = &spaces[..width - spell(column, row, &mut text)];
                line.extend(if *to_the_right { [gap, &text, "  "] } else { [&text, gap, "  "] });
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Puts the column's name, for row 0, or else a cell in `text`, and gives its width.
fn spell(column: &Column, row: usize, text: &mut String) -> usize {
    row.checked_sub(1).map_or(Cell::Text(column.name()), |row| column.get(row)).show_in(text);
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
}
