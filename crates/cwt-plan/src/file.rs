//! One feature file of a plan.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use cwt_core::gherkin;
use cwt_core::gherkin::ast::{Document, Title};
use cwt_core::plan::Case;
use cwt_core::source::Source;
use cwt_vm::compiler::ScenarioEntry;

use crate::key::{self, ScenarioKey};
use crate::names;

/// A feature file as one suite has it.
pub struct FeatureFile {
    /// Its place in [`Plan::suites`](crate::Plan::suites).
    pub suite: usize,
    suite_name: String,
    /// Its path and its text.
    pub source: Arc<Source>,
    document: OnceLock<Document>,
    /// The heading of the feature, and then of each rule, as [`ScenarioEntry::section`] counts them.
    pub sections: Vec<Title>,
    /// All its scenarios, selected or not.
    pub entries: Vec<ScenarioEntry>,
    /// The positions of those that its suite's filters leave out.
    pub rejected: HashSet<usize>,
    /// The selected ones, with their steps resolved. Empty under `--list`.
    pub cases: Arc<Vec<Case>>,
    names: OnceLock<Vec<String>>,
    by_line: OnceLock<HashMap<u32, usize>>,
}

impl FeatureFile {
    /// A file with nothing selected, in a first suite that has no name.
    pub fn new(document: Document, entries: Vec<ScenarioEntry>) -> Self {
        Self {
            suite: 0,
            suite_name: String::new(),
            source: Arc::clone(&document.source),
            sections: document.sections().map(|section| section.title.clone()).collect(),
            document: document.into(),
            entries,
            rejected: HashSet::new(),
            cases: Arc::default(),
            names: OnceLock::new(),
            by_line: OnceLock::new(),
        }
    }

    /// Gives the file to the suite that has this place and this name.
    pub fn in_suite(self, suite: usize, name: &str) -> Self {
        Self { suite, suite_name: name.to_owned(), names: OnceLock::new(), ..self }
    }

    /// The syntax tree, which is parsed again if it has been dropped. What every run does must not ask for it.
    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| gherkin::parse_tolerantly(&self.source).0)
    }

    /// The tree is as large as the compiled steps, and scenarios that pass need it no more.
    pub fn drop_document(&mut self) {
        self.document.take();
    }

    /// `[SUITE::]PATH`, which no other file of the plan has.
    pub fn label(&self) -> String {
        names::label(&self.suite_name, &self.source.path)
    }

    /// The test name of each entry. A plain run needs none.
    pub fn names(&self) -> &[String] {
        self.names.get_or_init(|| names::unique_names(&self.label(), &self.entries))
    }

    /// The position of the entry that has this line.
    pub fn entry_at(&self, line: u32) -> Option<usize> {
        let lines = || self.entries.iter().map(|entry| entry.header.location.line).zip(0..).collect();
        self.by_line.get_or_init(lines).get(&line).copied()
    }

    /// The key of each entry. This may have to parse the file again: see [`document`](Self::document).
    pub fn keys(&self) -> Vec<ScenarioKey> {
        key::keys(self.document(), &self.entries)
    }

    /// The feature's name.
    pub fn title(&self) -> &str {
        self.sections.first().map_or("", |title| &title.name)
    }
}
