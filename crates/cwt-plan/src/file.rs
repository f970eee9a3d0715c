//! One feature file of a plan.

use std::sync::{Arc, OnceLock};

use cwt_core::gherkin;
use cwt_core::gherkin::ast::{Document, Title};
use cwt_core::plan::Case;
use cwt_core::source::Source;
use cwt_vm::compiler::ScenarioEntry;

use crate::names;

pub struct FeatureFile {
    /// Its place in [`Plan::suites`](crate::Plan::suites).
    pub suite: usize,
    /// `NAME::` if its suite has a name.
    prefix: String,
    pub source: Arc<Source>,
    document: OnceLock<Document>,
    /// The heading of the feature, and then of each rule, as [`ScenarioEntry::section`] counts them.
    pub sections: Vec<Title>,
    /// All its scenarios, selected or not.
    pub entries: Vec<ScenarioEntry>,
    /// The selected ones, with their steps resolved. Empty under `--list`.
    pub cases: Arc<Vec<Case>>,
    names: OnceLock<Vec<String>>,
}

impl FeatureFile {
    pub fn new(document: Document, entries: Vec<ScenarioEntry>) -> Self {
        Self {
            suite: 0,
            prefix: String::new(),
            source: Arc::clone(&document.source),
            sections: document.sections().map(|section| section.title.clone()).collect(),
            document: document.into(),
            entries,
            cases: Arc::default(),
            names: OnceLock::new(),
        }
    }

    /// Gives the file to the suite that has this place and this name.
    pub fn in_suite(self, suite: usize, name: &str) -> Self {
        let prefix = if name.is_empty() { String::new() } else { format!("{name}::") };
        Self { suite, prefix, names: OnceLock::new(), ..self }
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
        format!("{}{}", self.prefix, self.source.path)
    }

    /// The test name of each entry. A plain run needs none.
    pub fn names(&self) -> &[String] {
        self.names.get_or_init(|| names::unique_names(&self.label(), &self.entries))
    }

    /// The feature's name.
    pub fn title(&self) -> &str {
        self.sections.first().map_or("", |title| &title.name)
    }
}
