//! A table of values in a few numbers.

use super::Values;
use crate::error::Result;
use crate::job::Job;
use crate::misere::GenusSummary;
use crate::pattern::HeapValues;
use crate::positions::PositionSummary;
use crate::tables::{Page, Table};

/// The largest and the last of some [`Values`].
pub struct ValuesSummary<'a>(Sort<'a>);

enum Sort<'a> {
    /// Worked out when it is asked for, since only its page needs the pattern.
    Normal(&'a HeapValues),
    Misere(GenusSummary),
    Coupled(PositionSummary<'a>),
}

impl Values {
    /// The largest and the last value, in place of the rows.
    pub fn summary(&self, job: &Job) -> Result<ValuesSummary<'_>> {
        Ok(ValuesSummary(match self {
            Self::Normal(values) => Sort::Normal(values),
            Self::Misere(table) => Sort::Misere(table.summary(job)?),
            Self::Coupled(table) => Sort::Coupled(table.summary()),
        }))
    }
}

impl ValuesSummary<'_> {
    /// Its one row, which is also its JSON.
    pub fn table(&self) -> Table {
        match &self.0 {
            Sort::Normal(values) => values.summary().table(),
            Sort::Misere(summary) => summary.table(),
            Sort::Coupled(summary) => summary.table(),
        }
    }

    /// The same in sentences.
    pub fn page(&self) -> Page {
        match &self.0 {
            Sort::Normal(values) => values.summary_page(),
            Sort::Misere(summary) => summary.page(),
            Sort::Coupled(summary) => summary.page(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_of_normal_play_is_the_json_of_its_own_summary() {
        let job = Job::new();
        let values = Values::request(&"kayles".parse().unwrap()).up_to(10u64.pow(18)).compute(&job).unwrap();
        let Values::Normal(own) = &values else { panic!("Kayles has single heaps") };
        let row = serde_json::to_string(&values.summary(&job).unwrap().table().row(0)).unwrap();
        assert_eq!(row, serde_json::to_string(&own.summary()).unwrap());
    }
}
