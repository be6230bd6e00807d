//! A batch of a survey's results.

use serde::{Serialize, Serializer};

use super::sweep::Parameter;
use crate::pattern::Finding;
use crate::tables::{Page, Table};

/// The findings for some games of a survey, in order. It serialises as an array of rows.
#[derive(Debug, Clone)]
pub struct Findings {
    pub(super) findings: Vec<Finding>,
    pub(super) parameters: Vec<Parameter>,
}

impl Findings {
    /// One for each game.
    pub fn as_slice(&self) -> &[Finding] {
        &self.findings
    }

    /// A row for each game, which ends with its parameters.
    pub fn table(&self) -> Table {
        self.parameters.iter().fold(Finding::rows(&self.findings), |table, parameter| {
            table.with(parameter.name(), self.findings.iter().map(|finding| parameter.of(finding.game())))
        })
    }

    /// A short row for each game, and under those what no column can say.
    pub fn page(&self) -> Page {
        let conventions = self.findings.iter().map(|finding| finding.game().convention().name());
        let remarks = self.findings.iter().flat_map(|finding| {
            let pattern = finding.pattern();
            let formula = (pattern.kind().is_some() && pattern.period().is_none()).then(|| pattern.description());
            let remarks = formula.into_iter().chain(pattern.broken().map(|broken| broken.to_string()));
            remarks.map(|remark| format!("{}: {remark}\n", finding.game().name()))
        });
        let table = Finding::brief_rows(&self.findings).with("convention", conventions);
        Page::new().table("", table).sentence(remarks.collect::<String>())
    }
}

impl Serialize for Findings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table().serialize(serializer)
    }
}
