//! Which theorem a growing table is held to, and when.

use super::theorems::{Austin, prove_all_but};
use super::{GuySmith, Proof};
use crate::grundy::{ClosedForm, GrundyTable, with_cells};
use crate::rules::{Pile, Structure, SubtractionSet};

#[derive(Debug, Clone, Copy)]
enum Route {
    ClosedForm(ClosedForm),
    GuySmith(GuySmith, Option<Austin>),
    AllBut { largest_barred: u64 },
}

/// Looks for a proof each time that a table has grown by half, so all looks together take linear time.
pub(super) struct Examiner {
    route: Option<Route>,
    /// The table is examined next when it holds this many values.
    next_look: u64,
}

impl Examiner {
    pub(super) fn of(table: &GrundyTable) -> Self {
        let route = match (ClosedForm::of(table.game()), table.structure()) {
            (Some(form), _) => Some(Route::ClosedForm(form)),
            (_, Structure::Subtraction(SubtractionSet::AllBut(barred))) => {
                barred.last().map(|&largest_barred| Route::AllBut { largest_barred })
            }
            (_, structure) => GuySmith::of(structure).map(|theorem| Route::GuySmith(theorem, Austin::of(structure))),
        };
        let first_look = match route {
            None => u64::MAX,
            Some(Route::ClosedForm(_)) => 101,
            Some(_) => 4,
        };
        Self { route, next_look: table.len().max(first_look) }
    }

    /// Waits for every heap up to `last` before it looks.
    pub(super) fn not_before(self, last: u64) -> Self {
        Self { next_look: self.next_look.max(last + 1), ..self }
    }

    pub(super) fn without_austin(mut self) -> Self {
        if let Some(Route::GuySmith(_, austin)) = &mut self.route {
            *austin = None;
        }
        self
    }

    /// Whether any table of this game could prove a pattern.
    pub(super) fn can_prove(&self) -> bool {
        self.route.is_some()
    }

    /// The heap after which it wants to look again.
    pub(super) fn next_heap(&self) -> u64 {
        self.next_look - 1
    }

    /// Tries for a proof, and settles when to try again.
    pub(super) fn look(&mut self, table: &GrundyTable) -> Option<Proof> {
        let (len, route) = (table.len(), self.route?);
        if let Some(window) = table.window() {
            self.next_look = len + window.heaps_between_searches();
            return window.recurrence(table.values()).map(Proof::of_recurrence);
        }
        self.next_look = len + len / 2 + 1;
        with_cells!(table.values(), |cells| match route {
            Route::ClosedForm(form) => {
                let agrees = (0..len).all(|heap| table.get(heap) == Some(form.value(Pile::new(heap))));
                agrees.then(|| Proof::of_closed_form(form))
            }
            Route::AllBut { largest_barred } => prove_all_but(cells, largest_barred),
            Route::GuySmith(theorem, austin) => {
                let Some(needed) = theorem.foresee(cells).map(|period| theorem.values_needed(period)) else {
                    return austin?.proof(cells);
                };
                if needed > len {
                    // A table that nearly repeats may promise a proof again and again.
                    self.next_look = self.next_look.min(needed.max(len + len / 64));
                }
                theorem.proof(cells)
            }
        })
    }
}
