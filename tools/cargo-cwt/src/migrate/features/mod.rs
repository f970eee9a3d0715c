//! The workspace's features: which steps they hold, and the edits that keep their meaning.

mod cells;
mod doc_strings;
mod lines;
mod serial;
mod steps;
mod tags;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use cwt_core::gherkin::ast::{Document, Title};
use cwt_core::gherkin::parse_tolerantly;
use cwt_core::source::Source;

pub use self::doc_strings::DocStringForms;
use self::lines::Lines;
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

    /// Whether some step calls this function, and the step after each such one calls one of `followers`.
    pub fn is_always_followed_by(&self, function: &str, followers: &HashSet<String>) -> bool {
        let is_follower =
            |step: &WrittenStep| step.functions().count() > 0 && step.functions().all(|it| followers.contains(it));
        let callers = self.steps.iter().enumerate().filter(|(_, step)| step.functions().any(|it| it == function));
        let mut are_followed =
            callers.map(|(number, step)| !step.is_last && is_follower(&self.steps[number + 1])).peekable();
        are_followed.peek().is_some() && are_followed.all(|is_followed| is_followed)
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

    /// Only what a ported definition matches is edited, since other features may be another program's.
    pub fn port(self, needs: &mut [Needs]) -> Vec<File> {
        let mut ported = Vec::new();
        for (number, (mut file, document)) in self.files.into_iter().enumerate() {
            let own = self.steps[self.steps.partition_point(|it| it.file < number)..].iter();
            let steps: Vec<_> = own.take_while(|it| it.file == number).filter(|it| !it.matches.is_empty()).collect();
            let path = file.path.canonicalize().unwrap_or_default();
            let lines = Lines::of(&file.text);
            let mut edits = Edits::default();
            let definers: BTreeSet<_> = steps.iter().flat_map(|step| &step.matches).map(|it| it.package).collect();
            // A package with no run of its own lends its steps to one that has not been found.
            let may_run = |(package, needs): &(usize, &mut Needs)| {
                needs.may_run(&path) || (needs.run_paths.is_empty() && definers.contains(package))
            };
            let runners = needs.iter_mut().enumerate().filter(may_run).map(|(_, needs)| needs);
            serial::keep_order(&document, runners, &lines, &mut edits);
            port_matched(&document, &path, &steps, needs, &lines, &mut edits);
            file.apply(edits);
            ported.push(file);
        }
        ported
    }
}

/// `steps` are those of the feature that some definition matches, and `path` is its real path.
fn port_matched(
    document: &Document,
    path: &Path,
    steps: &[&WrittenStep],
    needs: &mut [Needs],
    lines: &Lines<'_>,
    edits: &mut Edits,
) {
    let Some(first) = steps.first().map(|step| &step.matches[0]) else { return };
    let has_found_no_run = needs.iter().all(|it| it.run_paths.is_empty());
    if has_found_no_run || needs.iter().any(|it| it.may_run(path)) {
        steps.iter().for_each(|step| step.check_keyword(lines, edits));
        serial::check_inherited(document, first.minor_version, lines, edits);
    }
    for doc_string in steps.iter().filter_map(|step| step.step.doc_string.as_ref()) {
        doc_strings::port(doc_string, lines, edits);
    }
    cells::port(document, first.minor_version, lines, edits);
    // Several packages may define the same step, so the one that runs the file is the better guide.
    let runner = needs.iter().find(|it| it.runs(path)).unwrap_or(&needs[first.package]);
    let retries = (!runner.has_own_retries).then(|| runner.retry.unwrap_or(1));
    if tags::port(document, retries, lines, edits) {
        steps.iter().flat_map(|step| &step.matches).for_each(|it| needs[it.package].include_ignored = true);
    }
}
