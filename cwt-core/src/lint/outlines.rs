//! Finds outlines that run once as they are written, or lose rows, because their Examples are missing.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::problems::error_at;
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::Heading;
use crate::gherkin::ast::{Document, Scenario, Section, Title};
use crate::gherkin::line::Line;
use crate::placeholder::placeholders;

/// A scenario's heading that was typed for an Examples heading, as `Example:` is for `Examples:`.
pub struct MeantAsExamples<'d> {
    pub heading: &'d Title,
    /// The heading of the scenario whose placeholders the table would fill.
    outline: &'d Title,
}

pub fn missing_examples(document: &Document) -> Vec<Diagnostic> {
    let examples = document.dialect.heading_keyword(Heading::Examples);
    let mut errors = Vec::new();
    for section in document.sections() {
        let mut explained = BTreeSet::new();
        for MeantAsExamples { heading, outline } in meant_as_examples(section) {
            explained.insert(outline.location.line);
            let message = format!("`{}:` starts a new scenario, so the rows under it never run", heading.keyword);
            errors.push(
                error_at(document, heading.location, message, format!("did you mean `{examples}:`?"))
                    .replacing(heading.keyword, examples),
            );
        }
        for scenario in &section.scenarios {
            let tags = scenario.examples.iter().filter(|it| it.rows.is_empty()).flat_map(|it| &it.title.tags);
            for tag in tags.filter(|tag| tag.name.to_lowercase().contains(".csv") && tag.data_file().is_none()) {
                let message = format!("`{}` reads no file, so these examples have no rows", clip(&tag.name));
                errors.push(error_at(document, tag.location, message, "write it as in `@examples(rows.csv)`"));
            }
            if scenario.examples.is_empty()
                && document.dialect.outlines.contains(&scenario.title.keyword)
                && !explained.contains(&scenario.title.location.line)
                && let Some(name) = placeholder_names(scenario).next()
            {
                let message = format!("this outline has no Examples, so `<{}>` is never filled in", clip(name));
                let plain = document.dialect.heading_keyword(Heading::Scenario);
                let help =
                    format!("add `{examples}:` and a table, or make it a `{plain}:` if the text is meant as it is");
                errors.push(error_at(document, scenario.title.location, message, help));
            }
        }
    }
    errors
}

/// The scenarios that have no steps, but a table that names a placeholder of the scenario above.
pub fn meant_as_examples(section: &Section) -> Vec<MeantAsExamples<'_>> {
    let mut found = Vec::new();
    for group in section.scenarios.chunk_by(|_, next| next.steps.is_empty()) {
        let [outline, without_steps @ ..] = group else { continue };
        let names = LazyCell::new(|| placeholder_names(outline).collect::<BTreeSet<_>>());
        for Scenario { title, .. } in without_steps {
            let mut lines = title.description.iter().map(|prose| Line::new(prose.line, &prose.text));
            let header = lines.find(|line| line.text.starts_with('|'));
            if header.is_some_and(|header| header.row().cells.iter().any(|cell| names.contains(&*cell.value))) {
                found.push(MeantAsExamples { heading: title, outline: &outline.title });
            }
        }
    }
    found
}

/// Leaves out what no column could be named, such as the ` b and c ` of `a < b and c > d`.
fn placeholder_names(scenario: &Scenario) -> impl Iterator<Item = &str> {
    let names = scenario.templates().flat_map(|(text, _)| placeholders(text));
    names.filter(|name| !name.is_empty() && name.trim() == *name)
}
