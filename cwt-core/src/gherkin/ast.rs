//! A parsed feature file. It holds everything that Cucumber's `gherkinDocument` does.

use std::sync::Arc;

use super::{Dialect, KeywordType};
use crate::source::{Location, Source, Text};

/// A whole file.
#[derive(Debug, Clone)]
pub struct Document {
    /// The text it was parsed from.
    pub source: Arc<Source>,
    /// The language of its keywords.
    pub dialect: &'static Dialect,
    /// The feature, unless the file holds only comments.
    pub feature: Option<Feature>,
    /// Every comment line.
    pub comments: Vec<Prose>,
    /// The lines of a Markdown file that are neither Gherkin nor a description.
    pub markdown_prose: Vec<Prose>,
}

impl Document {
    /// The feature's own section, then its rules.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.feature.iter().flat_map(Feature::sections)
    }

    /// Every background, scenario and outline, in file order.
    pub fn backgrounds_and_scenarios(&self) -> impl Iterator<Item = &Scenario> {
        self.sections().flat_map(|section| section.background.iter().chain(&section.scenarios))
    }

    /// Every heading, in file order.
    pub fn titles(&self) -> Vec<&Title> {
        let mut titles = Vec::new();
        for section in self.sections() {
            titles.push(&section.title);
            titles.extend(section.background.as_ref().map(|background| &background.title));
            for scenario in &section.scenarios {
                titles.push(&scenario.title);
                for examples in &scenario.examples {
                    titles.push(&examples.title);
                }
            }
        }
        titles
    }
}

/// `Feature:` and all under it.
#[derive(Debug, Clone)]
pub struct Feature {
    /// The heading, and what stands before the first rule.
    pub body: Section,
    /// The rules.
    pub rules: Vec<Section>,
}

impl Feature {
    /// The feature's own section, then its rules.
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        [&self.body].into_iter().chain(&self.rules)
    }
}

/// A feature's or a rule's heading, background and scenarios.
#[derive(Debug, Clone)]
pub struct Section {
    /// The heading.
    pub title: Title,
    /// The background, which is a scenario that can have neither tags nor examples.
    pub background: Option<Scenario>,
    /// The scenarios.
    pub scenarios: Vec<Scenario>,
}

/// A heading line, with the tags above it and the description below it.
#[derive(Debug, Clone)]
pub struct Title {
    /// Where the keyword starts.
    pub location: Location,
    /// The keyword, without its colon. Empty for a Markdown feature that has no heading.
    pub keyword: &'static str,
    /// The text after the colon.
    pub name: String,
    /// The tags.
    pub tags: Vec<Tag>,
    /// The lines of the description, blank ones included.
    pub description: Vec<Prose>,
}

impl Title {
    /// The description as one text, without blank lines at its end.
    pub fn description_text(&self) -> String {
        let end = self.description.iter().rposition(|line| !super::space::trim(&line.text).is_empty());
        let lines = &self.description[..end.map_or(0, |last| last + 1)];
        lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    /// The line of the first tag, or else of the heading.
    pub fn first_line(&self) -> u32 {
        self.tags.first().map_or(self.location.line, |tag| tag.location.line)
    }
}

/// A line of free text, with its indentation.
#[derive(Debug, Clone)]
pub struct Prose {
    /// The line's number.
    pub line: u32,
    /// The whole line.
    pub text: String,
}

/// `@name`
#[derive(Debug, Clone)]
pub struct Tag {
    /// Where the `@` is.
    pub location: Location,
    /// The name, with its `@`.
    pub name: Arc<str>,
}

/// A scenario, an outline or a background.
#[derive(Debug, Clone)]
pub struct Scenario {
    /// The heading.
    pub title: Title,
    /// The steps.
    pub steps: Vec<Step>,
    /// The tables that make it an outline.
    pub examples: Vec<Examples>,
}

impl Scenario {
    /// Every text of the steps, and then the name, in which placeholders are replaced, with its place.
    pub fn templates(&self) -> impl Iterator<Item = (&str, Location)> {
        self.steps.iter().flat_map(Step::templates).chain([(&*self.title.name, self.title.location)])
    }
}

/// `Examples:` and its table.
#[derive(Debug, Clone)]
pub struct Examples {
    /// The heading.
    pub title: Title,
    /// The header row, then a row for each scenario.
    pub rows: Vec<Row>,
    /// Where the rows are from, if `@examples(FILE)` has brought them in.
    pub file: Option<RowFile>,
}

/// A file that has the rows of some Examples.
#[derive(Debug, Clone)]
pub struct RowFile {
    /// The path as it is shown to the user.
    pub path: Arc<str>,
    /// A row's [`Location`] has its line in the file, plus this.
    pub lines_before: u32,
}

impl Examples {
    /// The path and the line of a row below the header, unless it is written in the feature.
    pub fn place_in_file(&self, row: &Row) -> Option<(Arc<str>, u32)> {
        self.file.as_ref().map(|file| (Arc::clone(&file.path), row.location.line - file.lines_before))
    }

    /// The rows below the header.
    pub fn body(&self) -> &[Row] {
        self.rows.get(1..).unwrap_or_default()
    }
}

/// A step line and its arguments.
#[derive(Debug, Clone)]
pub struct Step {
    /// Where the keyword starts.
    pub location: Location,
    /// The keyword, with its trailing space if it has one.
    pub keyword: &'static str,
    /// What the keyword means.
    pub keyword_type: KeywordType,
    /// The text after the keyword.
    pub text: Text,
    /// The data table; no rows means no table.
    pub table: Vec<Row>,
    /// The doc string.
    pub doc_string: Option<Box<DocString>>,
}

impl Step {
    /// Every text of the step in which an outline's placeholders are replaced, with its place.
    pub fn templates(&self) -> impl Iterator<Item = (&str, Location)> {
        let cells = self.table.iter().flat_map(|row| &row.cells).map(|cell| (&*cell.value, cell.location));
        let doc =
            self.doc_string.iter().flat_map(|doc| [(&*doc.content, doc.location), (&*doc.media_type, doc.location)]);
        [(&*self.text, self.location)].into_iter().chain(cells).chain(doc)
    }

    /// The last line that the step or one of its arguments takes.
    pub fn last_line(&self) -> u32 {
        let table = self.table.last().map_or(self.location.line, |row| row.location.line);
        self.doc_string.as_ref().map_or(table, |doc| doc.last_line.max(table))
    }
}

/// A row of a table.
#[derive(Debug, Clone)]
pub struct Row {
    /// Where the first `|` is.
    pub location: Location,
    /// The cells.
    pub cells: Vec<Cell>,
    /// Whether text other than a comment follows the last `|`. The grammar drops it.
    pub has_trailing_text: bool,
}

/// A cell of a table.
#[derive(Debug, Clone)]
pub struct Cell {
    /// Where the value starts.
    pub location: Location,
    /// The value, trimmed and unescaped.
    pub value: String,
}

/// A fenced block of text.
#[derive(Debug, Clone)]
pub struct DocString {
    /// Where the opening fence is.
    pub location: Location,
    /// The line of the closing fence.
    pub last_line: u32,
    /// The fence.
    pub delimiter: String,
    /// The text after the opening fence; often empty.
    pub media_type: String,
    /// The lines between the fences, less the opening fence's indentation.
    pub content: String,
    /// The whole block as the file has it, with the lines of both fences.
    pub as_written: Text,
    /// Whether a line starts to the left of the opening fence, or has text after a fence.
    pub has_odd_line: bool,
}
