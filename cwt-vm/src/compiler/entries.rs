//! Lists a document's scenarios, one for each row of an outline.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::feature::feature_at;
use cwt_core::gherkin::ast::{Document, Examples, Feature, Row, Scenario, Section, Step, Tag};
use cwt_core::limits::MAX_EXPANDED_STEPS;
use cwt_core::plan::Header;

use super::interpolate::{self, Interpolator};

/// A scenario that can be chosen and compiled.
#[derive(Debug, Clone)]
pub struct ScenarioEntry {
    /// Its name, place and tags.
    pub header: Arc<Header>,
    /// The line of its heading, which for a row is the outline's.
    pub heading_line: u32,
    /// Its place among the feature's sections: 0 for the feature's own, and then the rules.
    pub section: u32,
    scenario: u32,
    /// The examples, and the row among all of theirs.
    pub(super) row: Option<(u32, u32)>,
}

/// The parts of a document that a scenario is made from.
#[derive(Clone, Copy)]
pub struct Origin<'d> {
    /// The feature.
    pub feature: &'d Feature,
    /// The rule that it is in.
    pub rule: Option<&'d Section>,
    /// The scenario or outline.
    pub scenario: &'d Scenario,
    /// Its row, and the examples that have it.
    pub row: Option<(&'d Examples, &'d Row)>,
}

impl ScenarioEntry {
    /// Finds the scenario in the document that it was listed from.
    pub fn origin<'d>(&self, document: &'d Document) -> Origin<'d> {
        let feature = document.feature.as_ref().expect("a document with a scenario has a feature");
        let rule = self.section.checked_sub(1).map(|rule| &feature.rules[rule as usize]);
        let scenario = &rule.unwrap_or(&feature.body).scenarios[self.scenario as usize];
        let row = self.row.map(|(examples, row)| {
            let examples = &scenario.examples[examples as usize];
            (examples, &examples.rows[row as usize])
        });
        Origin { feature, rule, scenario, row }
    }
}

impl<'d> Origin<'d> {
    fn backgrounds(&self) -> [&'d [Step]; 2] {
        // As in Cucumber, a scenario with no steps gets no background either.
        let steps_of = |section: Option<&'d Section>| match section {
            Some(Section { background: Some(background), .. }) if !self.scenario.steps.is_empty() => {
                background.steps.as_slice()
            }
            _ => &[],
        };
        [steps_of(Some(&self.feature.body)), steps_of(self.rule)]
    }

    /// The steps that run before the scenario's own.
    pub fn background_steps(&self) -> impl Iterator<Item = &'d Step> + use<'d> {
        let [feature, rule] = self.backgrounds();
        feature.iter().chain(rule)
    }

    /// The tags of the feature, the rule, the scenario and the examples.
    pub fn tags(&self) -> [&'d [Tag]; 4] {
        let rule = self.rule.map_or(&[][..], |rule| &rule.title.tags);
        let examples = self.row.map_or(&[][..], |(examples, _)| &examples.title.tags);
        [&self.feature.body.title.tags, rule, &self.scenario.title.tags, examples]
    }
}

/// Lists the scenarios in file order, or refuses a file that would expand past the limits.
pub fn entries(document: &Document) -> Result<Vec<ScenarioEntry>, Diagnostic> {
    let Some(feature) = &document.feature else { return Ok(Vec::new()) };
    check_size(document, &AtomicUsize::new(0))?;
    let shared = Arc::new(feature_at(Arc::clone(&document.source.path), &feature.body.title));
    let mut interpolator = Interpolator::default();
    let mut entries = Vec::new();
    for (section, scenario, origin) in templates(feature) {
        let rule: Option<Arc<str>> = origin.rule.map(|rule| rule.title.name.as_str().into());
        let mut add = |origin: Origin<'_>, name, row| {
            let title = &origin.scenario.title;
            let mut tags = Vec::new();
            for tag in origin.tags().into_iter().flatten() {
                tags.push(Arc::clone(&tag.name));
            }
            let location = origin.row.map_or(title.location, |(_, row)| row.location);
            for added in document.source.tags_added_at(location.line) {
                tags.extend_from_slice(&added.tags);
            }
            let header = Header {
                path: Arc::clone(&document.source.path),
                feature: Arc::clone(&shared),
                rule: rule.clone(),
                keyword: title.keyword,
                name,
                location,
                row_in_file: origin.row.and_then(|(examples, row)| examples.place_in_file(row)),
                tags,
            };
            entries.push(ScenarioEntry {
                header: Arc::new(header),
                heading_line: title.location.line,
                section,
                scenario,
                row,
            });
        };
        let name = &origin.scenario.title.name;
        if origin.scenario.examples.is_empty() {
            add(origin, name.clone(), None);
        }
        for (block, examples) in (0..).zip(&origin.scenario.examples) {
            for (position, row) in (1..).zip(examples.body()) {
                interpolator.select(Some((examples, row)));
                let name = interpolator.fill(name).map_err(|too_large| too_large.at(document, row.location))?;
                add(Origin { row: Some((examples, row)), ..origin }, name, Some((block, position)));
            }
        }
    }
    entries.shrink_to_fit();
    Ok(entries)
}

/// Each scenario or outline, with the number of its section and its own number in that.
fn templates(feature: &Feature) -> impl Iterator<Item = (u32, u32, Origin<'_>)> {
    (0..).zip(feature.sections()).flat_map(move |(position, section)| {
        let origin = move |scenario| Origin { feature, rule: (position > 0).then_some(section), scenario, row: None };
        (0..).zip(&section.scenarios).map(move |(number, scenario)| (position, number, origin(scenario)))
    })
}

/// Adds the steps that the document expands to to `total`, which files may share, and refuses it
/// if that passes the limit. Nothing is expanded, so a refusal is quick and takes no memory.
pub fn check_size(document: &Document, total: &AtomicUsize) -> Result<(), Diagnostic> {
    for (_, _, origin) in document.feature.iter().flat_map(templates) {
        let size = expanded_size(&origin).min(MAX_EXPANDED_STEPS + 1);
        if total.fetch_add(size, Ordering::Relaxed) + size > MAX_EXPANDED_STEPS {
            let message =
                format!("by here the features expand to more than {MAX_EXPANDED_STEPS} steps, which is the limit");
            let help = "use fewer rows, or run fewer files at a time";
            return Err(Diagnostic::error(message).at(&document.source, origin.scenario.title.location).help(help));
        }
    }
    Ok(())
}

/// How many steps the document expands to, counted as for the limit.
pub fn expanded_steps(document: &Document) -> usize {
    let sizes = document.feature.iter().flat_map(templates).map(|(_, _, origin)| expanded_size(&origin));
    sizes.fold(0, usize::saturating_add)
}

fn expanded_size(origin: &Origin<'_>) -> usize {
    let Scenario { steps, examples, .. } = origin.scenario;
    let [first, second] = origin.backgrounds();
    let [feature, rule, own, _] = origin.tags();
    let size = (first.len() + second.len() + steps.len()).max(1) + feature.len() + rule.len() + own.len();
    if examples.is_empty() {
        return size;
    }
    let copied = steps.iter().filter(|step| interpolate::may_vary(step)).flat_map(|step| &step.table);
    let size = size + copied.map(|row| row.cells.len()).sum::<usize>();
    let blocks = examples.iter().map(|examples| examples.body().len().saturating_mul(size + examples.title.tags.len()));
    blocks.fold(0, usize::saturating_add)
}
