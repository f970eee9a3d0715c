//! Which package each error and fault of a merged run has come from.

use std::collections::HashMap;

/// By the text that the reports show.
#[derive(Default)]
pub struct FaultPackages(HashMap<String, String>);

impl FaultPackages {
    /// What several packages say is none's own.
    pub fn enter(&mut self, text: String, package: &str) {
        let known = self.0.entry(text).or_insert_with(|| package.to_owned());
        if known != package {
            known.clear();
        }
    }

    pub fn of(&self, text: &str) -> Option<String> {
        self.0.get(text).cloned()
    }
}
