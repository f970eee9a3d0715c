//! One scenario on the list of failures.

use cwt_plan::FeatureFile;
use cwt_project::workspace::fingerprint;
use serde::{Deserialize, Serialize};

/// A scenario, known by what it is and not by where: rows and scenarios of one name come and go.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Failure {
    /// The label of its file, which tells suites apart.
    pub path: String,
    pub name: String,
    /// A fingerprint of its row, or else of its steps.
    pub content: String,
}

impl Failure {
    pub fn of(file: &FeatureFile, entry: usize) -> Self {
        let header = &file.entries[entry].header;
        let origin = file.entries[entry].origin(file.document());
        let content: Vec<&str> = match origin.row {
            Some((_, row)) => row.cells.iter().map(|cell| cell.value.as_str()).collect(),
            None => origin.scenario.steps.iter().flat_map(|step| step.templates()).map(|(text, _)| text).collect(),
        };
        Self { path: file.label(), name: header.name.clone(), content: fingerprint(&content.join("\n")) }
    }
}
