//! A table of genera as data and for people.

use serde::{Serialize, Serializer};

use super::table::PATIENT_STEPS;
use super::{Genus, GenusSearch, GenusTable, MisereValue, independent_piles, is_nim_in_disguise};
use crate::error::Result;
use crate::grundy::Working;
use crate::job::{Budget, Job};
use crate::rules::Pile;
use crate::tables::{Page, Shown, Table};
use crate::text::grouped;

const HEAPS_A_BATCH: u64 = 1 << 16;

impl GenusTable {
    /// The heaps that have rows, a batch at a time.
    fn genera(&self) -> impl Iterator<Item = Vec<(u64, Genus)>> {
        self.heaps().step_by(HEAPS_A_BATCH as usize).map(|first| {
            let heaps = (first..=*self.heaps().end()).take(HEAPS_A_BATCH as usize);
            let listed = heaps.filter(|&heap| !self.only_losing || self.misere_value(heap) == 0);
            listed.map(|heap| (heap, self.genus_of(heap))).collect()
        })
    }

    /// A row a heap: `n`, its misère value as `grundy`, `normal_grundy` and `genus`.
    pub fn batches(&self, job: &Job) -> impl Iterator<Item = Result<Table>> {
        self.genera().map(|rows| job.check().map(|()| self.data(&rows)))
    }

    /// The rows with what they show, however many they are.
    pub fn page(&self) -> Page {
        self.parts().fold(Page::new(), Page::and)
    }

    /// The [`page`](Self::page) in parts, for a table too long to hold.
    pub fn pages(&self, job: &Job) -> impl Iterator<Item = Result<Page>> {
        self.parts().map(|part| job.check().map(|()| part))
    }

    fn parts(&self) -> impl Iterator<Item = Page> {
        let rows = self.genera().map(|rows| {
            let mut table = columns(&rows, ["heap", "misère", "normal"]);
            if self.first_wild().is_some() {
                table = table.with("", rows.iter().map(|row| if row.1.looks_tame() { "" } else { "(wild)" }));
            }
            Page::new().table("", table)
        });
        [self.opening()].into_iter().chain(rows).chain([self.closing()])
    }

    /// How each misère value follows from the moves. What a split leaves is searched as a whole: it has no XOR.
    pub fn working(&self, job: &Job) -> Result<Working> {
        Working::admit(*self.heaps().end())?;
        let (rules, rows) = (independent_piles(self.game())?, self.genera().flatten().collect::<Vec<_>>());
        let (mut search, mut budget) = (GenusSearch::default(), Budget::of_steps(PATIENT_STEPS, job));
        let value = |piles: &[Pile]| {
            search.explore(rules, piles, &mut budget).map(|()| search.genus(piles).misere_value().get())
        };
        Working::of_heaps(self.game(), rows.iter().map(|row| row.0), || self.data(&rows), value, job)
    }

    fn data(&self, rows: &[(u64, Genus)]) -> Table {
        columns(rows, ["n", "grundy", "normal_grundy"]).naming_game(self.game())
    }

    /// The largest and the last value, in place of the rows.
    pub fn summary(&self, job: &Job) -> Result<GenusSummary> {
        let ((max_value, max_value_at), (from, max)) = (self.peak(job)?, self.heaps().into_inner());
        let facts = format!(
            "The largest misère value is {}, first at heap {}.\nHeap {} has genus {}.",
            grouped(max_value),
            grouped(max_value_at),
            grouped(max),
            self.genus_of(max)
        );
        let row = Table::new()
            .with("from", [from])
            .with("max", [max])
            .with("max_value", [max_value])
            .with("max_value_at", [max_value_at])
            .with("last_value", [self.misere_value(max)])
            .with("first_wild", [self.first_wild()])
            .with("method", [self.method()])
            .with("pattern", [self.pattern().description()])
            .naming_game(self.game());
        let page = self.opening().sentence(facts).and(self.closing());
        Ok(GenusSummary { largest: (MisereValue(max_value), max_value_at), row, page })
    }

    fn opening(&self) -> Page {
        let (first, last) = self.heaps().into_inner();
        let which = if self.only_losing { "the lost ones of heaps" } else { "heaps" };
        Page::new().title(format!("{}: {which} {} to {}", self.game(), grouped(first), grouped(last)))
    }

    fn closing(&self) -> Page {
        let tameness = match self.first_wild() {
            Some(heap) => {
                format!("The game stops being tame at heap {heap}: from there on, Nim's misère rule may fail.")
            }
            None if is_nim_in_disguise(self.game()) => format!(
                "Every heap is tame, by a theorem that search confirmed to heap {}.\n\
                 A sum is lost when its normal values XOR to 0, but to 1 where none of them is above 1.",
                self.searched_to()
            ),
            None => format!(
                "Every heap up to {} is tame: their sums play as Nim positions do.",
                grouped(*self.heaps().end())
            ),
        };
        let warning = "Misère values do not XOR: they do not say who wins a sum of piles.";
        Page::new().sentence(format!("{warning}\n{tameness}\n{}", self.pattern().description()))
    }
}

fn columns(rows: &[(u64, Genus)], [heap, misere, normal]: [&str; 3]) -> Table {
    Table::new()
        .with(heap, rows.iter().map(|row| row.0))
        .with(misere, rows.iter().map(|row| row.1.misere_value().get()))
        .with(normal, rows.iter().map(|row| row.1.normal_value()))
        .with("genus", rows.iter().map(|row| Shown(&row.1)))
        .mathematical("genus")
}

/// What a [`GenusTable`] comes to. It serialises as its one row.
#[derive(Debug, Clone)]
pub struct GenusSummary {
    largest: (MisereValue, u64),
    row: Table,
    page: Page,
}

impl GenusSummary {
    /// The largest misère value, and the first heap that has it.
    pub fn largest(&self) -> (MisereValue, u64) {
        self.largest
    }

    /// Its one row.
    pub fn table(&self) -> Table {
        self.row.clone()
    }

    /// The same in sentences.
    pub fn page(&self) -> Page {
        self.page.clone()
    }
}

impl Serialize for GenusSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.row.row(0).serialize(serializer)
    }
}
