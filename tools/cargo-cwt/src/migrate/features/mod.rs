//! The workspace's features: which steps they hold, and the edits that keep their meaning.

mod cells;
mod doc_strings;
mod lines;
mod serial;
mod steps;
mod tags;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cwt_core::gherkin::ast::{Document, Title};
use cwt_core::gherkin::parse_tolerantly;
use cwt_core::source::Source;

pub use self::doc_strings::DocStringForms;
use self::lines::Lines;
use self::serial::SerialOrder;
pub use self::steps::Match;
use self::steps::{WrittenStep, written_steps};
use super::file::{Edits, File};
use super::packages::Needs;
use crate::walk::{show, walker};

pub struct Features {
    files: Vec<(File, Document)>,
    real_paths: BTreeSet<Option<PathBuf>>,
    /// In the order of their files.
    pub steps: Vec<WrittenStep>,
}

/// Where a tag is written. cucumber-rs counted those of an `Examples` table as the scenario's own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Feature,
    Rule,
    Scenario,
}

impl Features {
    /// A file that cannot be read is passed over. The closing dry run reports it, if it is one that runs.
    pub fn read(root: &Path) -> Self {
        let mut features = Self { files: Vec::new(), real_paths: BTreeSet::new(), steps: Vec::new() };
        for entry in walker(root).build().flatten() {
            if entry.path().extension().is_some_and(|it| it == "feature")
                && let Ok(file) = File::read(entry.path())
                && features.real_paths.insert(entry.path().canonicalize().ok())
            {
                let (document, _) = parse_tolerantly(&Source::new(&show(&file.path), file.text.clone()));
                let number = features.files.len();
                features.steps.extend(document.backgrounds_and_scenarios().flat_map(|it| written_steps(number, it)));
                features.files.push((file, document));
            }
        }
        features
    }

    /// Records a definition, and returns the numbers of the steps that will call it.
    pub fn define(&mut self, definition: &Match, is_match: impl Fn(&str) -> bool) -> Vec<usize> {
        let mut callers = Vec::new();
        for (number, step) in self.steps.iter_mut().enumerate() {
            if step.texts.iter().any(|text| is_match(text)) {
                step.matches.push(definition.clone());
                callers.extend((step.keyword == definition.keyword).then_some(number));
            }
        }
        callers
    }

    /// Whether there are features at this path, and all of them have been read.
    pub fn has_all_at(&self, path: &Path) -> bool {
        let entries = walker(path).standard_filters(false).build().flatten();
        let found: Vec<_> = entries.filter(|it| it.path().extension().is_some_and(|it| it == "feature")).collect();
        !found.is_empty() && found.iter().all(|entry| self.real_paths.contains(&entry.path().canonicalize().ok()))
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The levels at which some feature writes this tag.
    pub fn levels_of(&self, tag: &str) -> BTreeSet<Level> {
        let count = |title: &Title| title.tags.iter().filter(|it| &*it.name == tag).count();
        let mut levels = BTreeSet::new();
        for (_, document) in &self.files {
            let Some(feature) = &document.feature else { continue };
            let on_feature = count(&feature.body.title);
            let on_rules = feature.rules.iter().map(|it| count(&it.title)).sum::<usize>();
            let below = document.titles().into_iter().map(count).sum::<usize>() - on_feature - on_rules;
            let counts = [(Level::Feature, on_feature), (Level::Rule, on_rules), (Level::Scenario, below)];
            levels.extend(counts.into_iter().filter(|(_, count)| *count > 0).map(|(level, _)| level));
        }
        levels
    }

    pub fn has_background(&self) -> bool {
        let features = self.files.iter().flat_map(|(_, document)| &document.feature);
        features.flat_map(|it| it.sections()).any(|section| section.background.is_some())
    }

    pub fn has_tagged_rule(&self) -> bool {
        let mut rules = self.files.iter().flat_map(|(_, document)| &document.feature).flat_map(|it| &it.rules);
        rules.any(|rule| !rule.title.tags.is_empty())
    }

    /// Only what a ported definition matches is touched, since other features may be another program's.
    pub fn port(self, needs: &mut [Needs]) -> Vec<File> {
        let mut ported = Vec::new();
        let run_paths = || needs.iter().flat_map(|it| &it.run_paths);
        let are_runs_known = run_paths().next().is_some() && run_paths().all(Option::is_some);
        let mut orders = BTreeMap::<usize, SerialOrder>::new();
        for (number, (mut file, document)) in self.files.into_iter().enumerate() {
            let own = self.steps[self.steps.partition_point(|it| it.file < number)..].iter();
            let steps: Vec<_> = own.take_while(|it| it.file == number).filter(|it| !it.matches.is_empty()).collect();
            let Some(first) = steps.first().map(|step| &step.matches[0]) else { continue };
            let lines = Lines::of(&file.text);
            let mut edits = Edits::default();
            let real = file.path.canonicalize().unwrap_or_default();
            let runner = needs.iter().position(|it| it.run_paths.iter().flatten().any(|path| real.starts_with(path)));
            // Several packages may define the same step, so the one that runs the file is the better guide.
            let package = runner.unwrap_or(first.package);
            if runner.is_some() || !are_runs_known {
                steps.iter().for_each(|step| step.check_keyword(&lines, &mut edits));
                orders.entry(package).or_default().check(&document, &lines, &mut edits);
            }
            for step in &steps {
                if let Some(doc_string) = &step.step.doc_string {
                    doc_strings::port(doc_string, &lines, &mut edits);
                }
            }
            cells::port(&document, first.minor_version, &lines, &mut edits);
            let own = &needs[package];
            let retries = (!own.has_own_retries).then(|| own.retry.unwrap_or(1));
            if tags::port(&document, retries, &lines, &mut edits) {
                steps.iter().flat_map(|step| &step.matches).for_each(|it| needs[it.package].include_ignored = true);
            }
            file.apply(edits);
            ported.push(file);
        }
        ported
    }
}
