//! The values of all positions whose piles lie in a range.

use std::ops::RangeInclusive;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::memo::{MOST_CELLS, Memo, advance, volume};
use super::search::{Depth, Search, rules_of};
use crate::error::{Error, Limit, Result};
use crate::grundy::Working;
use crate::job::{Budget, Job};
use crate::rules::{Family, Game, LARGEST_PILE, Pile, Position};
use crate::tables::Table;
use crate::text::{counted, grouped};

const MOST_PILES: usize = 64;
const ROWS_A_BATCH: usize = 1 << 16;

/// What a [`PositionTable`] is to hold.
#[derive(Debug, Clone)]
#[must_use]
pub struct TableRequest {
    game: Game,
    first: u64,
    last: Option<u64>,
    piles: usize,
    lost_only: bool,
}

impl TableRequest {
    /// The largest pile. By default the table is one that a person can take in: to 20 for two piles.
    pub fn up_to(self, last: u64) -> Self {
        Self { last: Some(last), ..self }
    }

    /// The smallest pile; 0 by default.
    pub fn from(self, first: u64) -> Self {
        Self { first, ..self }
    }

    /// The number of piles; the game's [usual one](Game::usual_pile_count) by default.
    pub fn pile_count(self, piles: usize) -> Self {
        Self { piles, ..self }
    }

    /// Keeps only the lost positions. That is quicker, as the values of the others are not needed.
    pub fn lost_only(self) -> Self {
        Self { lost_only: true, ..self }
    }

    /// The sizes that each pile ranges over.
    pub fn sizes(&self) -> RangeInclusive<u64> {
        let usual = [100, 20, 7, 4, 3, 2].get(self.piles.saturating_sub(1)).copied().unwrap_or(1);
        self.first..=self.last.unwrap_or(usual)
    }

    #[cfg(feature = "charts")]
    pub(crate) fn piles(&self) -> usize {
        self.piles
    }

    #[cfg(feature = "charts")]
    pub(crate) fn is_lost_only(&self) -> bool {
        self.lost_only
    }

    pub(super) fn is_wythoff(&self) -> bool {
        matches!(self.game.family(), Family::Wythoff(_))
    }

    /// The number of sizes of a pile, and of all the combinations of those.
    pub(crate) fn extent(&self) -> Result<(u64, u64)> {
        let (game, piles, (first, last)) = (&self.game, self.piles, self.sizes().into_inner());
        rules_of(game)?;
        if let Some(fixed) = game.pile_count().filter(|&fixed| fixed != piles) {
            let fixed = counted(fixed as u64, "pile");
            return Err(Error::input(format!("a position of {} has {fixed}, not `{piles}`", game.name())));
        }
        if !(1..=MOST_PILES).contains(&piles) {
            let message = format!("a table has from 1 to {MOST_PILES} piles, not `{piles}`");
            return Err(Error::over(Limit::Piles, MOST_PILES as u64, message));
        }
        Position::new([last]).check_size()?;
        let span = last
            .checked_sub(first)
            .ok_or_else(|| Error::input(format!("the smallest pile, `{first}`, is past the largest, {last}")))?;
        let cells = |span: u64| volume(vec![span; piles]).filter(|&cells| cells <= MOST_CELLS);
        cells(span).map(|cells| (span + 1, cells)).ok_or_else(|| {
            let root = (MOST_CELLS as f64).powf(1.0 / piles as f64) as u64;
            let widest = (0..=root).rfind(|&span| cells(span).is_some()).unwrap_or(0);
            let (piles, most, fitting) =
                (counted(piles as u64, "pile"), grouped(MOST_CELLS), (first + widest).min(LARGEST_PILE));
            let message = format!(
                "`{last}` is too large for a table of {piles}: the limit is {}, or {most} positions",
                grouped(fitting)
            );
            Error::over(Limit::Positions, MOST_CELLS, message)
        })
    }

    /// Values every position in the range, and all that those lead to.
    pub fn compute(self, job: &Job) -> Result<PositionTable> {
        let (_, cells) = self.extent()?;
        let last = *self.sizes().end();
        if self.is_wythoff() && volume([last; 2]).is_some_and(|cells| cells <= MOST_CELLS) {
            let memo = super::wythoff::values(last, self.game.is_misere(), job)?;
            return Ok(PositionTable { memo, request: self });
        }
        let depth = if self.lost_only { Depth::Outcomes } else { Depth::Values };
        let mut search =
            Search::new(&self.game, Memo::new(vec![last; self.piles], MOST_CELLS), depth, Some(cells), job)?;
        search.explore_all(self.sizes(), &mut Budget::of_steps(u64::MAX, job))?;
        Ok(PositionTable { memo: search.into_memo(), request: self })
    }
}

/// The value of each position whose piles lie in a range, under the game's convention.
///
/// Its rows are `pile_1,pile_2,…,grundy`, the last pile counting fastest. It serialises as those under `rows`.
pub struct PositionTable {
    request: TableRequest,
    memo: Memo,
}

/// Goes through a table's rows, lending each position.
pub(crate) struct Cursor<'a> {
    table: &'a PositionTable,
    piles: Vec<u64>,
    is_fresh: bool,
    is_done: bool,
}

impl Cursor<'_> {
    #[inline]
    pub(crate) fn next_row(&mut self) -> Option<(&[u64], u64)> {
        let (first, last) = self.table.sizes().into_inner();
        while !self.is_done {
            self.is_done = !std::mem::take(&mut self.is_fresh) && !advance(&mut self.piles, first, last);
            if let Some(value) = self.table.value(&self.piles).filter(|_| !self.is_done) {
                return Some((&self.piles, value));
            }
        }
        None
    }
}

impl PositionTable {
    /// Begins to ask for the table of a game with coupled piles.
    pub fn request(game: &Game) -> TableRequest {
        TableRequest { game: game.clone(), first: 0, last: None, piles: game.usual_pile_count(), lost_only: false }
    }

    pub(crate) fn asked(&self) -> &TableRequest {
        &self.request
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.request.game
    }

    /// The number of piles in each position.
    pub fn pile_count(&self) -> usize {
        self.request.piles
    }

    /// The sizes that each pile ranges over.
    pub fn sizes(&self) -> RangeInclusive<u64> {
        self.request.sizes()
    }

    /// Whether only the lost positions are kept.
    pub fn is_lost_only(&self) -> bool {
        self.request.lost_only
    }

    /// The value of a position in the table, or of one that those lead to. None where these piles are no such
    /// position, and for a won one where only the lost are kept.
    #[inline]
    pub fn value(&self, piles: &[u64]) -> Option<u64> {
        self.stored(piles).filter(|&value| value == 0 || !self.request.lost_only)
    }

    /// Whether the player to move loses. None where these piles are no position that the table leads to.
    #[inline]
    pub fn is_lost(&self, piles: &[u64]) -> Option<bool> {
        self.stored(piles).map(|value| value == 0)
    }

    #[inline]
    fn stored(&self, piles: &[u64]) -> Option<u64> {
        (piles.len() == self.pile_count()).then(|| self.memo.get(piles).value().map(u64::from))?
    }

    fn value_of(&self, piles: &[Pile]) -> Option<u64> {
        self.value(&piles.iter().map(|pile| pile.size).collect::<Vec<_>>())
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor { table: self, piles: vec![self.request.first; self.pile_count()], is_fresh: true, is_done: false }
    }

    /// Each position with its value.
    pub fn rows(&self) -> impl Iterator<Item = (Position, u64)> {
        let mut cursor = self.cursor();
        std::iter::from_fn(move || {
            cursor.next_row().map(|(piles, value)| (Position::new(piles.iter().copied()), value))
        })
    }

    /// The lost positions.
    pub fn lost(&self) -> impl Iterator<Item = Position> {
        self.rows().filter(|row| row.1 == 0).map(|row| row.0)
    }

    /// How each row's value follows from the moves.
    pub fn working(&self, job: &Job) -> Result<Working> {
        Working::admit(*self.sizes().end())?;
        let all = TableRequest { lost_only: false, ..self.request.clone() };
        let all = self.is_lost_only().then(|| all.compute(job)).transpose()?;
        let changed = || Error::input("the rules gave other moves than before");
        let value = |piles: &[Pile]| all.as_ref().unwrap_or(self).value_of(piles).ok_or_else(changed);
        let working = Working::of_positions(self.game(), self.rows().map(|row| row.0), || self.table(), value, job);
        self.game().fault().and(working)
    }

    /// How the value of one position in a table of all values follows from its moves.
    pub fn working_at(&self, position: &Position, job: &Job) -> Result<Working> {
        let missing = || Error::input(format!("the table does not value `{}`", position.abridged()));
        let value = |piles: &[Pile]| self.value_of(piles).ok_or_else(missing);
        let own = value(position.piles())?;
        let sizes = |table: Table, (number, size)| table.with(format!("pile_{number}"), [size]);
        let row = || (1..).zip(position.sizes()).fold(Table::new(), sizes).with("grundy", [own]);
        let working = Working::of_positions(self.game(), [position.clone()], row, value, job);
        self.game().fault().and(working)
    }

    /// All rows at once.
    pub fn table(&self) -> Table {
        self.next_rows(&mut self.cursor(), usize::MAX)
    }

    /// The rows, some at a time. There is at least one batch.
    pub fn batches(&self, job: &Job) -> impl Iterator<Item = Result<Table>> {
        let mut cursor = self.cursor();
        let batch = move |number: usize| {
            let rows = self.next_rows(&mut cursor, ROWS_A_BATCH);
            (number == 0 || rows.height() > 0).then(|| job.check().map(|()| rows))
        };
        (0..).map_while(batch)
    }

    fn next_rows(&self, cursor: &mut Cursor<'_>, most: usize) -> Table {
        let (mut sizes, mut values) = (vec![Vec::new(); self.pile_count()], Vec::new());
        while values.len() < most
            && let Some((piles, value)) = cursor.next_row()
        {
            sizes.iter_mut().zip(piles).for_each(|(column, &size)| column.push(size));
            values.push(value);
        }
        let with_piles = |table: Table| {
            (1..)
                .zip(&sizes)
                .fold(table, |table, (number, sizes)| table.with(format!("pile_{number}"), sizes.iter().copied()))
        };
        if self.request.is_wythoff() {
            // Readers of Wythoff's table rely on these names and places.
            let pairs = Table::new().with("m", sizes[0].iter().copied()).with("n", sizes[1].iter().copied());
            return with_piles(pairs.with("grundy", values).naming_game(self.game()));
        }
        with_piles(Table::new()).with("grundy", values).naming_game(self.game())
    }
}

impl Serialize for PositionTable {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(Some(3))?;
        fields.serialize_entry("variant", self.game().name())?;
        fields.serialize_entry("convention", &self.game().convention())?;
        fields.serialize_entry("rows", &self.table())?;
        fields.end()
    }
}

impl std::fmt::Debug for PositionTable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("PositionTable").field(&self.request).finish()
    }
}
