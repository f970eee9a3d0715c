//! A feature as it is written, for the page's script.

use std::collections::BTreeMap;

use cwt_core::gherkin::ast::{self, Document, Row, Title};
use serde::Serialize;

/// A heading and all under it: a feature, a rule, a background, a scenario or its examples.
#[derive(Serialize)]
pub struct Part<'a> {
    kind: Kind,
    keyword: &'a str,
    name: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<&'a str>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    /// Those of a background or an outline. A plain scenario's steps come with its results.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Step<'a>>,
    /// The table of examples, with its header.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rows: Vec<ExampleRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Step<'a> {
    keyword: &'a str,
    text: &'a str,
    line: u32,
    table: Option<Vec<Vec<&'a str>>>,
    doc_string: Option<DocString<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocString<'a> {
    pub text: &'a str,
    pub media_type: Option<&'a str>,
}

#[derive(Serialize)]
struct ExampleRow<'a> {
    line: u32,
    cells: Vec<&'a str>,
}

/// `None` for a file that has only comments.
pub fn written(document: &Document) -> Option<Part<'_>> {
    let (feature, descriptions) = (document.feature.as_ref()?, Descriptions::of(document));
    let mut part = descriptions.section(Kind::Feature, &feature.body);
    part.parts.extend(feature.rules.iter().map(|rule| descriptions.section(Kind::Rule, rule)));
    Some(part)
}

/// The free text under each heading, by the heading's line.
struct Descriptions(BTreeMap<u32, String>);

impl Descriptions {
    /// Most prose in a Markdown file is no description to Gherkin. It is to a reader, so it joins the heading above it.
    fn of(document: &Document) -> Self {
        let titles = document.titles();
        let mut lines: Vec<_> = titles.iter().map(|title| title.description.iter().collect::<Vec<_>>()).collect();
        for prose in &document.markdown_prose {
            let above = titles.partition_point(|title| title.location.line <= prose.line).saturating_sub(1);
            lines[above].push(prose);
        }
        let described = titles.iter().zip(lines).filter(|(_, lines)| !lines.is_empty());
        Self(described.map(|(title, lines)| (title.location.line, paragraphs(lines))).collect())
    }

    fn heading<'a>(&self, kind: Kind, title: &'a Title) -> Part<'a> {
        Part {
            kind,
            keyword: title.keyword,
            name: &title.name,
            line: title.location.line,
            tags: title.tags.iter().map(|tag| &*tag.name).collect(),
            description: self.0.get(&title.location.line).cloned().unwrap_or_default(),
            steps: Vec::new(),
            rows: Vec::new(),
            parts: Vec::new(),
        }
    }

    fn section<'a>(&self, kind: Kind, section: &'a ast::Section) -> Part<'a> {
        let background = section.background.iter().map(|background| Part {
            steps: background.steps.iter().map(step).collect(),
            ..self.heading(Kind::Background, &background.title)
        });
        let scenarios = section.scenarios.iter().map(|scenario| self.scenario(scenario));
        Part { parts: background.chain(scenarios).collect(), ..self.heading(kind, &section.title) }
    }

    fn scenario<'a>(&self, scenario: &'a ast::Scenario) -> Part<'a> {
        let examples = |examples: &'a ast::Examples| Part {
            rows: examples.rows.iter().map(|row| ExampleRow { line: row.location.line, cells: cells(row) }).collect(),
            ..self.heading(Kind::Examples, &examples.title)
        };
        Part {
            steps: scenario.steps.iter().filter(|_| !scenario.examples.is_empty()).map(step).collect(),
            parts: scenario.examples.iter().map(examples).collect(),
            ..self.heading(Kind::Scenario, &scenario.title)
        }
    }
}

/// Joins lines in the order of the file, with an empty line wherever some are missing.
fn paragraphs(mut lines: Vec<&ast::Prose>) -> String {
    lines.sort_by_key(|prose| prose.line);
    let paragraph = |run: &[&ast::Prose]| run.iter().map(|prose| &*prose.text).collect::<Vec<_>>().join("\n");
    let runs = lines.chunk_by(|above, below| above.line + 1 == below.line);
    runs.map(paragraph).collect::<Vec<_>>().join("\n\n").trim_end().to_owned()
}

fn cells(row: &Row) -> Vec<&str> {
    row.cells.iter().map(|cell| cell.value.as_str()).collect()
}

fn step(step: &ast::Step) -> Step<'_> {
    Step {
        keyword: step.keyword,
        text: &step.text,
        line: step.location.line,
        table: (!step.table.is_empty()).then(|| step.table.iter().map(cells).collect::<Vec<_>>()),
        doc_string: step.doc_string.as_ref().map(|doc| DocString {
            text: &doc.content,
            media_type: Some(doc.media_type.as_str()).filter(|name| !name.is_empty()),
        }),
    }
}
