//! The workspace's features: which steps they hold, and the edits that keep their meaning.

mod cells;
mod doc_strings;
mod tags;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use cwt_core::definition::Keyword;
use cwt_core::gherkin::ast::{Document, Scenario, Step, Title};
use cwt_core::gherkin::{KeywordType, parse_tolerantly};
use cwt_core::source::Source;

pub use self::doc_strings::DocStringForms;
use super::file::{Edits, File};
use super::packages::Needs;
use crate::walk::{show, walker};

pub struct Features {
    files: Vec<(File, Document)>,
    pub steps: Vec<WrittenStep>,
}

/// A step of a feature, as cucumber-rs saw it.
pub struct WrittenStep {
    file: usize,
    pub step: Step,
    keyword: Keyword,
    /// Whether it is `Given` only because nothing says otherwise, as `*` is.
    is_keyword_assumed: bool,
    /// Its text, once for each row of an outline.
    pub texts: BTreeSet<String>,
    /// The definitions whose patterns match it, under any keyword.
    matches: Vec<Match>,
}

/// Where a tag is written. cucumber-rs counted those of an `Examples` table as the scenario's own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Feature,
    Rule,
    Scenario,
}

#[derive(Clone)]
pub struct Match {
    pub keyword: Keyword,
    pub function: String,
    /// The number of the definition's package, and its version of cucumber-rs.
    pub package: usize,
    pub minor_version: Option<u64>,
}

impl Features {
    /// A file that cannot be read is passed over. The closing dry run reports it, if it is one that runs.
    pub fn read(root: &Path) -> Self {
        let (mut features, mut seen) = (Self { files: Vec::new(), steps: Vec::new() }, BTreeSet::new());
        for entry in walker(root).build().flatten() {
            if entry.path().extension().is_some_and(|it| it == "feature")
                && seen.insert(entry.path().canonicalize().ok())
                && let Ok(file) = File::read(entry.path())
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
        let read: BTreeSet<_> = self.files.iter().map(|(file, _)| file.path.canonicalize().ok()).collect();
        let entries = walker(path).standard_filters(false).build().flatten();
        let found: Vec<_> = entries.filter(|it| it.path().extension().is_some_and(|it| it == "feature")).collect();
        !found.is_empty() && found.iter().all(|entry| read.contains(&entry.path().canonicalize().ok()))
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
            let (on_feature, on_rules) =
                (count(&feature.body.title), feature.rules.iter().map(|it| count(&it.title)).sum::<usize>());
            let below = document.titles().into_iter().map(count).sum::<usize>() - on_feature - on_rules;
            let counts = [(Level::Feature, on_feature), (Level::Rule, on_rules), (Level::Scenario, below)];
            levels.extend(counts.into_iter().filter(|(_, count)| *count > 0).map(|(level, _)| level));
        }
        levels
    }

    pub fn has_tagged_rule(&self) -> bool {
        let mut rules = self.files.iter().flat_map(|(_, document)| &document.feature).flat_map(|it| &it.rules);
        rules.any(|rule| !rule.title.tags.is_empty())
    }

    /// Only what a ported definition matches is touched, since other features may be another program's.
    pub fn port(self, needs: &mut [Needs]) -> Vec<File> {
        let mut ported = Vec::new();
        for (number, (mut file, document)) in self.files.into_iter().enumerate() {
            let steps: Vec<_> = self.steps.iter().filter(|it| it.file == number && !it.matches.is_empty()).collect();
            let Some(first) = steps.first().map(|step| &step.matches[0]) else { continue };
            let (lines, mut edits) = (Lines::of(&file.text), Edits::default());
            for step in &steps {
                step.check_keyword(&lines, &mut edits);
                if let Some(doc_string) = &step.step.doc_string {
                    doc_strings::port(doc_string, &lines, &mut edits);
                }
            }
            cells::port(&document, first.minor_version, &lines, &mut edits);
            if tags::port(&document, needs[first.package].retry.unwrap_or(1), &lines, &mut edits) {
                steps.iter().flat_map(|step| &step.matches).for_each(|it| needs[it.package].include_ignored = true);
            }
            file.apply(edits);
            ported.push(file);
        }
        ported
    }
}

fn written_steps(file: usize, scenario: &Scenario) -> impl Iterator<Item = WrittenStep> {
    let mut last = None;
    scenario.steps.iter().map(move |step| {
        last = match step.keyword_type {
            KeywordType::Context => Some(Keyword::Given),
            KeywordType::Action => Some(Keyword::When),
            KeywordType::Outcome => Some(Keyword::Then),
            KeywordType::Conjunction => last,
            KeywordType::Unknown => None,
        };
        let mut texts = BTreeSet::new();
        for examples in &scenario.examples {
            for row in examples.body() {
                let columns = examples.rows[0].cells.iter().zip(&row.cells);
                texts.insert(columns.fold(step.text.to_string(), |text, (heading, cell)| {
                    text.replace(&format!("<{}>", heading.value), &cell.value)
                }));
            }
        }
        texts.extend(scenario.examples.is_empty().then(|| step.text.to_string()));
        let (keyword, is_keyword_assumed) = (last.unwrap_or(Keyword::Given), last.is_none());
        WrittenStep { file, step: step.clone(), keyword, is_keyword_assumed, texts, matches: Vec::new() }
    })
}

impl WrittenStep {
    /// cucumber-rs looked only among the definitions of the step's own keyword, and cwt looks further.
    fn check_keyword(&self, lines: &Lines<'_>, edits: &mut Edits) {
        let at = lines.range(self.step.location.line).start;
        let own = self.matches.iter().find(|it| it.keyword == self.keyword);
        let mut others = self.matches.iter().filter(|it| it.keyword != self.keyword);
        match own {
            Some(own) if self.is_keyword_assumed && others.any(|other| other.function != own.function) => edits.leave_to_user(
                at,
                "cucumber-rs took this step as a `Given`, and cwt may not. Another keyword has a definition for it too.\n\
                 Write `Given` here.",
            ),
            None if self.keyword != Keyword::Then => edits.remark(
                at,
                format!(
                    "cucumber-rs skipped this step and the rest of its scenario, because `{}` has another keyword.\n\
                     cwt runs them.",
                    self.matches[0].function
                ),
            ),
            _ => {}
        }
    }
}

/// A file's lines by their numbers, without their line ends.
struct Lines<'t> {
    whole: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    fn of(whole: &'t str) -> Self {
        Self { whole, starts: [0].into_iter().chain(whole.match_indices('\n').map(|(at, _)| at + 1)).collect() }
    }

    fn text(&self, line: u32) -> &'t str {
        self.whole[self.starts[line as usize - 1]..].lines().next().unwrap_or_default()
    }

    fn range(&self, line: u32) -> Range<usize> {
        let start = self.starts[line as usize - 1];
        start..start + self.text(line).len()
    }
}
