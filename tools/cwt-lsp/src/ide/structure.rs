//! The shape of a feature: its outline, what folds, and its arguments.

use std::path::Path;
use std::sync::Arc;

use cwt_core::gherkin::ast::{Examples, Row, Scenario, Section, Title};
use cwt_core::placeholder::placeholders;
use cwt_core::source::Location;
use cwt_core::step_table::Capture;
use serde::Serialize;

use super::Analysis;
use super::rename::in_template;
use crate::feature::Feature;
use crate::file::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
    Row,
}

/// A heading or a row of Examples, with all that is under it.
#[derive(Debug, Clone)]
pub struct Node {
    pub kind: NodeKind,
    pub keyword: &'static str,
    pub name: String,
    /// The heading's line, counted from 1.
    pub line: u32,
    /// The path and the line of a row from a data file. Its own `line` only selects it, and its spans are its heading's.
    pub row_in_file: Option<(Arc<str>, u32)>,
    pub heading: Span,
    /// From its first tag to its last step or row.
    pub span: Span,
    pub children: Vec<Self>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Keyword,
    Tag,
    Argument,
    Placeholder,
}

impl Analysis {
    pub fn outline(&self, path: &Path) -> Option<Node> {
        outline(self.features.get(path)?)
    }

    /// The spans that can be folded away, but for their first line.
    pub fn folds(&self, path: &Path) -> Vec<Span> {
        let Some(feature) = self.features.get(path) else { return Vec::new() };
        let mut folds = Vec::new();
        let mut nodes = Vec::from_iter(outline(feature));
        while let Some(node) = nodes.pop() {
            folds.push(node.heading.start..node.span.end);
            nodes.extend(node.children);
        }
        folds.extend(feature.steps().map(|step| feature.span_of(step).start..end_of(feature, step.last_line())));
        folds.retain(|span| feature.file.text.get(span.clone()).is_some_and(|text| text.contains('\n')));
        folds.sort_by_key(|span| span.start);
        folds
    }

    /// In file order. None overlaps another or goes past the end of its line.
    pub fn tokens(&self, path: &Path) -> Vec<(Span, TokenKind)> {
        let Some(feature) = self.features.get(path) else { return Vec::new() };
        let word = |location, text: &str| {
            let rest = feature.rest_of_line(location);
            rest.start..if feature.file.text[rest.clone()].starts_with(text) {
                rest.start + text.len()
            } else {
                rest.start
            }
        };
        let mut tokens = Vec::new();
        for title in feature.document.titles() {
            tokens.push((word(title.location, title.keyword), TokenKind::Keyword));
            tokens.extend(title.tags.iter().map(|tag| (word(tag.location, &tag.name), TokenKind::Tag)));
        }
        for scenario in feature.document.backgrounds_and_scenarios() {
            let columns: Vec<_> =
                scenario.examples.iter().filter_map(|it| it.rows.first()).flat_map(|it| &it.cells).collect();
            tokens.extend(columns.iter().map(|cell| (word(cell.location, &cell.value), TokenKind::Placeholder)));
            for step in &scenario.steps {
                tokens.push((word(step.location, step.keyword.trim_end()), TokenKind::Keyword));
                let text = &feature.file.text
                    [feature.span_of(step).start..end_of(feature, step.last_line()).max(feature.span_of(step).end)];
                for name in placeholders(text).filter(|name| columns.iter().any(|cell| cell.value == *name)) {
                    let start = name.as_ptr().addr() - feature.file.text.as_ptr().addr();
                    tokens.push((start - 1..start + name.len() + 1, TokenKind::Placeholder));
                }
            }
        }
        for uses in self.memberships(path).iter().flat_map(|(_, member)| member.checked().by_step()) {
            let [found] = uses[0].planned.resolution.matches() else { continue };
            for capture in found.captures.iter() {
                let (Capture::Plain { start, end } | Capture::Quoted { start, end }) = capture else { continue };
                let span = in_template(feature, &uses[0], start as usize..end as usize);
                tokens.extend(span.map(|span| (span, TokenKind::Argument)));
            }
        }
        tokens.retain(|(span, _)| !span.is_empty() && !feature.file.text[span.clone()].contains(['\n', '\r']));
        tokens.sort_by_key(|(span, _)| span.start);
        tokens.dedup_by(|(next, _), (previous, _)| next.start < previous.end);
        tokens
    }
}

pub(super) fn outline(feature: &Feature) -> Option<Node> {
    let tree = feature.document.feature.as_ref()?;
    let rules = tree.rules.iter().map(|rule| node(feature, NodeKind::Rule, &rule.title, 0, scenarios(feature, rule)));
    let children = scenarios(feature, &tree.body).into_iter().chain(rules).collect();
    Some(node(feature, NodeKind::Feature, &tree.body.title, 0, children))
}

fn scenarios(feature: &Feature, section: &Section) -> Vec<Node> {
    let scenario = |kind, scenario: &Scenario| {
        let children = scenario.examples.iter().map(|it| examples(feature, it)).collect();
        node(feature, kind, &scenario.title, scenario.steps.last().map_or(0, |step| step.last_line()), children)
    };
    let kind = |it: &Scenario| if it.examples.is_empty() { NodeKind::Scenario } else { NodeKind::Outline };
    let background = section.background.iter().map(|it| scenario(NodeKind::Background, it));
    background.chain(section.scenarios.iter().map(|it| scenario(kind(it), it))).collect()
}

fn examples(feature: &Feature, examples: &Examples) -> Node {
    let row = |row: &Row| {
        let name = row.cells.iter().map(|cell| &*cell.value).collect::<Vec<_>>().join(" | ");
        let line = row.location.line;
        let row_in_file = examples.place_in_file(row);
        let span = feature.rest_of_line(if row_in_file.is_some() { examples.title.location } else { row.location });
        Node {
            kind: NodeKind::Row,
            keyword: "",
            name,
            line,
            row_in_file,
            heading: span.clone(),
            span,
            children: Vec::new(),
        }
    };
    let last_line = examples.rows.last().filter(|_| examples.file.is_none()).map_or(0, |row| row.location.line);
    node(feature, NodeKind::Examples, &examples.title, last_line, examples.body().iter().map(row).collect())
}

fn node(feature: &Feature, kind: NodeKind, title: &Title, last_line: u32, children: Vec<Node>) -> Node {
    let heading = feature.rest_of_line(title.location);
    let start = title.tags.first().map_or(heading.start, |tag| feature.rest_of_line(tag.location).start);
    let prose = title.description.iter().rfind(|prose| !prose.text.trim().is_empty()).map_or(0, |prose| prose.line);
    let own_end = end_of(feature, last_line.max(prose).max(title.location.line)).max(heading.end);
    let span = start.min(heading.start)..children.last().map_or(own_end, |child| child.span.end.max(own_end));
    Node {
        kind,
        keyword: title.keyword,
        name: title.name.clone(),
        line: title.location.line,
        row_in_file: None,
        heading,
        span,
        children,
    }
}

fn end_of(feature: &Feature, line: u32) -> usize {
    feature.rest_of_line(Location { line, column: 1 }).end
}
