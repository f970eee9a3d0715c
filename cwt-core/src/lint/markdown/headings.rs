//! Finds headings that are dropped at the top of a file, or outside any scenario.

use super::tags::is_tag_line;
use crate::diagnostic::Diagnostic;
use crate::gherkin::ast::{Document, Prose, Title};
use crate::gherkin::line::Line;
use crate::gherkin::markdown::after_hashes;
use crate::gherkin::near_miss::near_heading;
use crate::gherkin::syntax::Syntax;
use crate::gherkin::{Dialect, Heading, KeywordType};
use crate::lint::problems::error_at;
use crate::lint::prose::{Marker, split_marker};

pub fn dropped_headings(document: &Document) -> Vec<Diagnostic> {
    let Some(feature) = &document.feature else { return Vec::new() };
    let syntax = Syntax::of(document);
    let titles = document.titles();
    let mut errors = Vec::from_iter(dropped_first_line(document, &feature.body.title));
    let prose = titles.iter().flat_map(|title| &title.description).chain(&document.markdown_prose);
    for line in prose.map(|prose| Line::new(prose.line, &prose.text)) {
        if syntax.title(Heading::Feature, &line).is_some() {
            errors.extend(dropped_feature(document, &titles, &line));
        }
    }
    for section in document.sections() {
        errors.extend(steps_under_prose_heading(document, &section.title));
    }
    errors
}

/// Under a feature or a rule, the steps of a scenario whose heading is mistyped are description.
fn steps_under_prose_heading(document: &Document, section: &Title) -> Option<Diagnostic> {
    let syntax = Syntax::of(document);
    let step_at = |prose: &Prose| syntax.step(&Line::at(&document.source, prose.line));
    let lines: Vec<_> = section.description.iter().filter(|prose| !prose.text.trim().is_empty()).collect();
    lines.chunk_by(|above, below| step_at(above).is_some() && step_at(below).is_some()).find_map(|list| {
        // Prose has items that start with `When`, but seldom a `Given` or a `Then` that is no sentence.
        list.iter().filter_map(|prose| step_at(prose)).find(|step| {
            matches!(step.keyword_type, KeywordType::Context | KeywordType::Outcome) && !step.text.ends_with(['.', ','])
        })?;
        let above = line_above(document, list[0].line).filter(|above| above.number > section.location.line)?;
        let (marker, text) = split_marker(above.text.trim_end(), true);
        (marker == Marker::Heading || near_heading(document.dialect, text).is_some_and(|near| near.has_colon)).then(
            || {
                let message = "this heading is read as prose, so the steps under it never run";
                let help = "start it with `## Scenario:`\nif they are prose, reword them";
                error_at(document, above.location(0), message, help)
            },
        )
    })
}

/// The nearest line above that is not blank.
fn line_above(document: &Document, number: u32) -> Option<Line<'_>> {
    (1..number).map(|number| Line::at(&document.source, number)).rfind(|line| !line.text.is_empty())
}

/// In a file that does not start with `# Feature:`, the first line is the feature's name, whatever it says.
fn dropped_first_line(document: &Document, feature: &Title) -> Option<Diagnostic> {
    let syntax = Syntax::of(document);
    let line = Line::at(&document.source, feature.location.line);
    if !feature.keyword.is_empty() {
        return None;
    }
    if syntax.heading(&line).is_some() || syntax.step(&line).is_some() {
        let message = "the first line is read as the feature's name, and as nothing else";
        return Some(error_at(document, feature.location, message, "put a `# Feature:` line above it"));
    }
    let names_language = Syntax { is_markdown: false, ..syntax }.language(&line).is_some();
    let is_foreign_feature = |text: &str| {
        let mut dialects = Dialect::codes().filter_map(Dialect::named);
        dialects.any(|dialect| dialect.heading_at(Heading::Feature, text).is_some())
    };
    let has_no_scenario = document.backgrounds_and_scenarios().next().is_none();
    (has_no_scenario && (names_language || after_hashes(line.text).is_some_and(is_foreign_feature))).then(|| {
        let message = "Markdown is read with the English keywords, so this file has no scenarios";
        error_at(document, feature.location, message, "use the English keywords, or write it as a `.feature` file")
    })
}

/// A `# Feature:` line below the top of the file is prose. That is harmless if only the name is lost.
fn dropped_feature(document: &Document, titles: &[&Title], line: &Line<'_>) -> Option<Diagnostic> {
    let is_second = !titles[0].keyword.is_empty() || titles.get(1).is_some_and(|next| next.location.line < line.number);
    let (message, help) = if is_second {
        ("this second feature is read as prose, and its scenarios join the first", "move it to a file of its own")
    } else {
        let above = line_above(document, line.number)?;
        if above.number < titles[0].location.line || !is_tag_line(&above) {
            return None;
        }
        (
            "this heading is read as prose, so the feature does not get the tags above it",
            "start the file with the tags, each in backticks, and put this heading right under them",
        )
    };
    Some(error_at(document, line.location(0), message, help))
}
