//! What a table suggests where it proves nothing.

use super::{Break, Pattern, Shape};
use crate::formula::{Formula, Period, discover};
use crate::grundy::{GrundyTable, with_cells};

const MOST_FITTED_HEAPS: u64 = 1 << 16;

/// A period counts as long-lived if it lasted for this many heaps, and this many times round.
const LONG_LIFE: usize = 100;
const MANY_LAPS: usize = 3;
/// Such a period is sought in this many first heaps, and then followed through the whole table.
const MOST_SEARCHED_FOR_A_BREAK: usize = 1 << 20;

/// The period or else the formula that `table` follows.
pub(super) fn conjecture(table: &GrundyTable) -> Pattern {
    let mut pattern = with_cells!(table.values(), |cells| Pattern::conjectured(cells));
    if table.window().is_some() {
        // Any period that such a long run follows has been proved.
        (pattern.shape, pattern.checked_to) = (Shape::None, table.len() - 1);
    } else if let Some(formula) = pattern.period().is_none().then(|| formula_for(table)).flatten() {
        (pattern.shape, pattern.broken) = (Shape::Formula(formula), None);
    }
    pattern
}

/// A formula that is fitted to the start of the table, and holds in all of it.
fn formula_for(table: &GrundyTable) -> Option<Formula> {
    let value = |heap: u64| table.values().at(heap as usize) as u64;
    let fitted = table.len().min(MOST_FITTED_HEAPS);
    let formula = discover(&(0..fitted).map(value).collect::<Vec<_>>())?;
    let holds = |heap: u64| match formula.value(heap) {
        Some(predicted) => predicted == value(heap),
        None => formula.is_losing(heap) == Some(value(heap) == 0),
    };
    (fitted..table.len()).all(holds).then_some(formula)
}

/// The latest long-lived period that a shorter table would have suggested, and that `values` refute.
///
/// It tries tables that shrink by a fifth each time, so all tries together take linear time.
pub(super) fn broken_period<T: Copy + Into<u64>>(values: &[T]) -> Option<Break> {
    let lengths = std::iter::successors(Some(values.len().min(MOST_SEARCHED_FOR_A_BREAK)), |len| Some(len / 5 * 4));
    let mut lasting = None;
    lengths.take_while(|&len| len >= LONG_LIFE).find_map(|len| {
        let period = Period::observed(&values[..len]).filter(|&period| lasting.replace(period) != Some(period))?;
        let (first, step) = (period.preperiod as usize, period.period as usize);
        let heap =
            (len..values.len()).find(|&heap| values[heap].into() != values[heap - step].into() + period.saltus)?;
        (heap - first >= LONG_LIFE.max(MANY_LAPS * step)).then(|| Break::of_period(period, heap as u64))
    })
}
