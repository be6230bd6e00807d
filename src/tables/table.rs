//! Named columns, each of one type.

use std::fmt::{Display, Write};

use serde::{Serialize, Serializer};

use crate::error::{Error, Result};
use crate::rules::Game;
use crate::text::{is_plain, listed, printable, quoted};

/// Named columns of equal length. It serialises as an array of rows, and displays aligned.
#[derive(Debug, Clone, Default)]
pub struct Table {
    columns: Vec<Column>,
}

/// One column of a [`Table`].
#[derive(Debug, Clone)]
pub struct Column {
    name: String,
    kind: ColumnKind,
    /// The bits of each cell; for a text, where it ends in `texts`. So a cell needs no allocation.
    pub(super) bits: Vec<u64>,
    /// It ends at the last missing cell.
    pub(super) is_missing: Vec<bool>,
    texts: String,
    /// How many rows there are, where one cell stands for all.
    pub(super) repeats: Option<usize>,
    pub(super) is_mathematical: bool,
}

/// What a [`Column`] holds, even where all its cells are missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Whole numbers from 0.
    Count,
    /// Whole numbers of either sign.
    Integer,
    /// Floating-point numbers.
    Fraction,
    /// True or false.
    Flag,
    /// Text.
    Text,
}

/// One value in a [`Column`].
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Cell<'a> {
    /// Not known, or not applicable.
    Missing,
    /// A whole number from 0.
    Count(u64),
    /// A whole number of either sign.
    Integer(i64),
    /// A floating-point number.
    Fraction(f64),
    /// True or false.
    Flag(bool),
    /// Text.
    Text(&'a str),
}

/// A value of which a column can be made: a number, a `bool`, a text, or an `Option` of one.
pub trait Entry: Stored {}

impl<T: Stored> Entry for T {}

pub trait Stored {
    const KIND: ColumnKind;

    /// Its bits, or None if it is missing. A text is added to `texts`.
    fn store(self, texts: &mut String) -> Option<u64>;
}

impl<T: Stored> Stored for Option<T> {
    const KIND: ColumnKind = T::KIND;

    fn store(self, texts: &mut String) -> Option<u64> {
        self?.store(texts)
    }
}

/// An entry that is the text which it displays as.
pub(crate) struct Shown<T>(pub(crate) T);

impl<T: Display> Stored for Shown<T> {
    const KIND: ColumnKind = ColumnKind::Text;

    fn store(self, texts: &mut String) -> Option<u64> {
        write!(texts, "{}", self.0).ok().map(|()| texts.len() as u64)
    }
}

macro_rules! stored_as {
    ($kind:ident: $($entry:ty),* => |$value:ident, $texts:pat_param| $bits:expr) => {$(
        impl Stored for $entry {
            const KIND: ColumnKind = ColumnKind::$kind;

            #[inline]
            fn store(self, $texts: &mut String) -> Option<u64> {
                let $value = self;
                Some($bits)
            }
        }
    )*};
}

stored_as!(Count: u64, u32, usize => |count, _| count as u64);
stored_as!(Integer: i64, i32 => |integer, _| integer as u64);
stored_as!(Fraction: f64 => |fraction, _| fraction.to_bits());
stored_as!(Flag: bool => |flag, _| flag.into());
stored_as!(Text: &str, String, &String, std::borrow::Cow<'_, str> => |text, texts| {
    texts.push_str(text.as_ref());
    texts.len() as u64
});

impl Table {
    /// A table without columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column at the right.
    ///
    /// # Panics
    /// If it is not as long as the others.
    #[must_use]
    pub fn with<T: Entry>(self, name: impl Into<String>, values: impl IntoIterator<Item = T>) -> Self {
        self.with_column(Column::of(name.into(), values.into_iter()))
    }

    /// Adds a column with the same text in every row.
    #[must_use]
    pub fn with_constant(self, name: impl Into<String>, text: &str) -> Self {
        self.with_repeated(name, text)
    }

    /// Adds a column with the same value in every row.
    #[must_use]
    pub(crate) fn with_repeated(self, name: impl Into<String>, value: impl Entry) -> Self {
        let repeats = Some(self.height());
        self.with_column(Column { repeats, ..Column::of(name.into(), std::iter::once(value)) })
    }

    fn with_column(mut self, column: Column) -> Self {
        assert!(self.columns.is_empty() || column.len() == self.height(), "`{}` has another length", column.name);
        self.columns.push(column);
        self
    }

    /// Adds the `variant` and `convention` columns by which rows name their game.
    #[must_use]
    pub fn naming_game(self, game: &Game) -> Self {
        self.with_constant("variant", game.name()).with_constant("convention", game.convention().name())
    }

    /// Has LaTeX set the formulas in this column, such as `2^20` or `G(3) = 4`, as mathematics.
    #[must_use]
    pub fn mathematical(mut self, name: &str) -> Self {
        self.columns.iter_mut().filter(|column| column.name == name).for_each(|column| column.is_mathematical = true);
        self
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, Column::len)
    }

    /// The columns, from the left.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// One row, counting from 0. Past the last, every cell is missing.
    pub fn row(&self, index: usize) -> Row<'_> {
        Row { table: self, index }
    }

    /// Only these columns, in this order.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let mut columns: Vec<Column> = Vec::new();
        for name in names.iter().map(|name| name.as_ref().trim()) {
            let column =
                self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
                    let known = listed(self.columns.iter().map(Column::name), "and");
                    Error::input(format!("there is no column {}; the columns are {known}", quoted(name)))
                })?;
            if columns.iter().any(|chosen| chosen.name == column.name) {
                return Err(Error::input(format!("the column {} is named twice", quoted(name))));
            }
            columns.push(column.clone());
        }
        Ok(Self { columns })
    }
}

impl Column {
    fn of<T: Entry>(name: String, values: impl Iterator<Item = T>) -> Self {
        let (mut texts, mut is_missing) = (String::new(), Vec::new());
        let store = |(row, value): (usize, T)| {
            value.store(&mut texts).unwrap_or_else(|| {
                is_missing.resize(row, false);
                is_missing.push(true);
                texts.len() as u64
            })
        };
        // `collect` would keep the larger allocation of a `Vec` of options.
        let mut bits = Vec::with_capacity(values.size_hint().0);
        bits.extend(values.enumerate().map(store));
        Self { name, kind: T::KIND, bits, is_missing, texts, repeats: None, is_mathematical: false }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn kind(&self) -> ColumnKind {
        self.kind
    }

    /// The cell in one row, counting from 0; missing past the last.
    #[inline]
    pub fn get(&self, row: usize) -> Cell<'_> {
        let Some(index) = self.place_of(row) else { return Cell::Missing };
        let bits = self.bits[index];
        match self.kind {
            ColumnKind::Count => Cell::Count(bits),
            ColumnKind::Integer => Cell::Integer(bits as i64),
            ColumnKind::Fraction => Cell::Fraction(f64::from_bits(bits)),
            ColumnKind::Flag => Cell::Flag(bits != 0),
            ColumnKind::Text => {
                let start = index.checked_sub(1).map_or(0, |above| self.bits[above]);
                Cell::Text(&self.texts[start as usize..bits as usize])
            }
        }
    }

    /// Where a row's cell is in `bits`, unless it is missing.
    #[inline]
    pub(super) fn place_of(&self, row: usize) -> Option<usize> {
        let index = self.repeats.map_or(row, |rows| usize::from(row >= rows));
        (index < self.bits.len() && self.is_missing.get(index) != Some(&true)).then_some(index)
    }

    #[inline]
    pub(super) fn text(&self, row: usize) -> Option<&str> {
        if let Cell::Text(text) = self.get(row) { Some(text) } else { None }
    }

    /// Its cells, from the top.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell<'_>> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// Those of its cells that are texts.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).filter_map(|row| self.text(row))
    }

    fn len(&self) -> usize {
        self.repeats.unwrap_or(self.bits.len())
    }

    /// Whether it is set to the right. Counts and percentages are often text, but line up like numbers.
    pub(super) fn holds_figures(&self) -> bool {
        match self.kind {
            ColumnKind::Text => self.texts().all(is_figure),
            ColumnKind::Flag => self.cells().all(|cell| cell == Cell::Missing),
            _ => true,
        }
    }
}

fn is_figure(text: &str) -> bool {
    let is_position = text.contains(' ') && text.chars().all(|c| c.is_ascii_digit() || " :".contains(c));
    !is_position && text.trim_start_matches(['+', '-']).chars().next().is_none_or(|c| c.is_ascii_digit())
}

impl Cell<'_> {
    /// As people read it: fractions to four places, and nothing for a missing value.
    pub(super) fn for_people(self) -> String {
        let mut text = String::new();
        self.show_in(&mut text);
        text
    }

    /// Like [`for_people`](Self::for_people), in place of what `text` held.
    pub(super) fn show_in(self, text: &mut String) {
        text.clear();
        let _ = match self {
            Self::Count(number) => write!(text, "{number}"),
            Self::Integer(number) => write!(text, "{number}"),
            Self::Fraction(number) if number.is_finite() => write!(text, "{number:.4}"),
            Self::Flag(flag) => write!(text, "{flag}"),
            Self::Text(words) if is_plain(words) => text.write_str(words),
            Self::Text(words) => text.write_str(&printable(words)),
            Self::Missing | Self::Fraction(_) => Ok(()),
        };
    }
}

/// One row of a [`Table`]. It serialises as an object with a field for each column.
#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    index: usize,
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.table.columns.iter().map(|column| (&column.name, column.get(self.index))))
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.height()).map(|index| self.row(index)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_chosen_by_name() {
        let table = Table::new().with("n", [1u64, 2]).with("name", [Some("a"), None]).with_constant("game", "nim");
        let chosen = table.select(&["Game", " name"]).unwrap();
        assert_eq!(
            serde_json::to_string(&chosen).unwrap(),
            r#"[{"game":"nim","name":"a"},{"game":"nim","name":null}]"#
        );
        assert!(table.select(&["m"]).unwrap_err().to_string().contains("n, name and game"));
        assert!(table.select(&["n", "N"]).unwrap_err().to_string().contains("twice"));
    }
}
