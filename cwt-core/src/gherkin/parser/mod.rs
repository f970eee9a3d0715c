//! The grammar: one pass over the lines, adding each to the tree or reporting it.

mod errors;

use std::sync::Arc;

use super::ast::{DocString, Document, Examples, Feature, Prose, Row, Scenario, Section, Step, Tag, Title};
use super::line::Line;
use super::space::trim;
use super::syntax::Syntax;
use super::{Dialect, Heading};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_ERRORS_PER_FILE;
use crate::source::Source;

/// Parses a feature file, or gives all of its errors.
pub fn parse(source: &Arc<Source>) -> Result<Document, Vec<Diagnostic>> {
    let (document, errors) = parse_tolerantly(source);
    if errors.is_empty() { Ok(document) } else { Err(errors) }
}

/// Gives the tree of all the lines that make sense, and an error for each of the others. An editor needs both.
pub fn parse_tolerantly(source: &Arc<Source>) -> (Document, Vec<Diagnostic>) {
    let mut parser = Parser {
        source,
        lines: without_blank_tail(&source.text).lines(),
        line_count: 0,
        syntax: Syntax { source, dialect: Dialect::english(), is_markdown: source.is_markdown() },
        position: Position::Start,
        tags: None,
        feature: None,
        comments: Vec::new(),
        markdown_prose: Vec::new(),
        errors: Vec::new(),
        ragged_table: None,
    };
    parser.read_lines();
    let Parser { syntax, feature, comments, markdown_prose, errors, .. } = parser;
    let mut document =
        Document { source: Arc::clone(source), dialect: syntax.dialect, feature, comments, markdown_prose };
    super::data_rows::attach(&mut document);
    (document, errors)
}

/// As in the reference parser, white space after the last line break is no line.
fn without_blank_tail(text: &str) -> &str {
    let (lines, tail) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
    if trim(tail).is_empty() { lines } else { text }
}

/// What the lines so far have opened.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    Start,
    AfterLanguage,
    /// Under a heading. Blank lines count as description once it has begun.
    Title {
        heading: Heading,
        in_description: bool,
    },
    /// Under a step. Its table takes no more rows after a doc string has followed it.
    Step {
        takes_rows: bool,
        takes_doc_string: bool,
    },
    ExamplesTable,
}

struct Parser<'s> {
    source: &'s Arc<Source>,
    lines: std::str::Lines<'s>,
    line_count: u32,
    syntax: Syntax<'s>,
    position: Position,
    /// Tags that wait for their heading. A lone `@` opens the list without adding to it.
    tags: Option<Vec<Tag>>,
    feature: Option<Feature>,
    comments: Vec<Prose>,
    markdown_prose: Vec<Prose>,
    errors: Vec<Diagnostic>,
    /// The first line of the last table that had a row of the wrong width. Each table is reported once.
    ragged_table: Option<u32>,
}

impl<'s> Parser<'s> {
    fn next_line(&mut self) -> Option<Line<'s>> {
        let text = self.lines.next()?;
        self.line_count += 1;
        Some(Line::new(self.line_count, text))
    }

    fn read_lines(&mut self) {
        while let Some(line) = self.next_line() {
            if !(self.read_content(&line) || self.read_heading(&line) || self.read_text(&line)) {
                self.report_unexpected(&line);
            }
            if self.errors.len() >= MAX_ERRORS_PER_FILE {
                return self.report(line.location(0), "too many errors: the rest of this file is not read", None);
            }
        }
        if self.tags.is_some() || self.position == Position::AfterLanguage {
            self.report_early_end(&self.expected(), None);
        }
    }

    /// Takes a step, a table row or a doc string, where one may stand.
    fn read_content(&mut self, line: &Line<'s>) -> bool {
        use Heading::{Background, Examples, Scenario};
        if self.tags.is_some() {
            return false;
        }
        match self.position {
            Position::Step { takes_rows: true, .. } if self.syntax.is_row(line) => self.add_row(line),
            Position::Title { heading: Examples, .. } | Position::ExamplesTable if self.syntax.is_row(line) => {
                self.position = Position::ExamplesTable;
                self.add_row(line);
            }
            Position::Step { .. } | Position::Title { heading: Background | Scenario, .. } => {
                if matches!(self.position, Position::Step { takes_doc_string: true, .. })
                    && let Some(fence) = self.syntax.fence(line)
                {
                    let doc_string = self.read_doc_string(line, fence);
                    let step = self.step();
                    step.doc_string = Some(Box::new(doc_string));
                    self.position = Position::Step { takes_rows: step.table.is_empty(), takes_doc_string: false };
                } else {
                    let Some(step) = self.syntax.step(line) else { return false };
                    self.scenario().steps.push(step);
                    self.position = Position::Step { takes_rows: true, takes_doc_string: true };
                }
            }
            _ => return false,
        }
        true
    }

    /// The headings that may come next.
    fn allowed_headings(&self) -> &'static [Heading] {
        use Heading::*;
        let Some(feature) = &self.feature else { return &[Feature] };
        match self.position {
            Position::Title { heading: Feature | Rule, .. } if self.tags.is_none() => &[Background, Scenario, Rule],
            _ if feature.rules.last().unwrap_or(&feature.body).scenarios.is_empty() => &[Scenario, Rule],
            _ => &[Examples, Scenario, Rule],
        }
    }

    /// Takes a language line, tags or a heading.
    fn read_heading(&mut self, line: &Line<'s>) -> bool {
        if self.position == Position::Start
            && self.tags.is_none()
            && let Some(code) = self.syntax.language(line)
        {
            match Dialect::named(code) {
                Some(dialect) => (self.syntax.dialect, self.position) = (dialect, Position::AfterLanguage),
                None => self.report_language(line, code),
            }
            return true;
        }
        match self.syntax.tags(line) {
            Some(Ok(tags)) => self.tags.get_or_insert_default().extend(tags),
            Some(Err(location)) => {
                self.report(location, "a tag cannot hold white space", Some("start each tag with `@`".into()));
            }
            None => {
                let found =
                    self.allowed_headings().iter().find_map(|kind| Some((*kind, self.syntax.title(*kind, line)?)));
                let Some((heading, title)) = found.or_else(|| self.untitled_feature(line)) else { return false };
                self.open(heading, title);
            }
        }
        true
    }

    /// In Markdown the first line names the feature, heading or not.
    fn untitled_feature(&self, line: &Line<'_>) -> Option<(Heading, Title)> {
        (self.syntax.is_markdown && self.feature.is_none()).then(|| {
            let name = line.text.to_owned();
            (
                Heading::Feature,
                Title { location: line.location(0), keyword: "", name, tags: vec![], description: vec![] },
            )
        })
    }

    fn open(&mut self, heading: Heading, mut title: Title) {
        title.tags = self.tags.take().unwrap_or_default();
        let section = |title| Section { title, background: None, scenarios: Vec::new() };
        let scenario = |title| Scenario { title, steps: Vec::new(), examples: Vec::new() };
        match heading {
            Heading::Feature => self.feature = Some(Feature { body: section(title), rules: Vec::new() }),
            Heading::Rule => self.feature().rules.push(section(title)),
            Heading::Background => self.section().background = Some(scenario(title)),
            Heading::Scenario => self.section().scenarios.push(scenario(title)),
            Heading::Examples => self.scenario().examples.push(Examples { title, rows: Vec::new(), file: None }),
        }
        self.position = Position::Title { heading, in_description: false };
    }

    /// Takes a comment, a blank line or a line of description.
    fn read_text(&mut self, line: &Line<'s>) -> bool {
        let prose = || Prose { line: line.number, text: line.whole.to_owned() };
        let (described, in_description) = match self.position {
            Position::Title { heading, in_description } if self.tags.is_none() => (Some(heading), in_description),
            _ => (None, false),
        };
        if self.syntax.is_comment(line) {
            if !self.syntax.is_markdown {
                self.comments.push(prose());
            }
        } else if !in_description && self.syntax.is_blank(line) {
            if !line.text.is_empty() {
                self.markdown_prose.push(prose());
            }
            return true;
        } else {
            let title = match described {
                Some(Heading::Feature | Heading::Rule) => &mut self.section().title,
                Some(Heading::Background | Heading::Scenario) => &mut self.scenario().title,
                Some(Heading::Examples) => &mut self.examples().title,
                None => return false,
            };
            title.description.push(prose());
        }
        if let Some(heading) = described {
            self.position = Position::Title { heading, in_description: true };
        }
        true
    }

    fn add_row(&mut self, line: &Line<'s>) {
        let row = line.row();
        let rows: &mut Vec<Row> =
            if self.position == Position::ExamplesTable { &mut self.examples().rows } else { &mut self.step().table };
        let width = rows.first().map_or(row.cells.len(), |first| first.cells.len());
        let location = row.location;
        let found = row.cells.len();
        let table = rows.first().map(|first| first.location.line);
        // A row that does not fit is left out, so that the tree's tables are always rectangular.
        if found == width {
            rows.push(row);
        } else if std::mem::replace(&mut self.ragged_table, table) != table {
            let message = format!("expected {width} cells, as in the table's first row, but found {found}");
            self.report(location, &message, Some(r"end every row with `|`, and write `\|` for a `|` in a cell".into()));
        }
    }

    fn read_doc_string(&mut self, opening: &Line<'s>, fence: &str) -> DocString {
        let mut lines = Vec::new();
        let mut has_odd_line = false;
        let closing = loop {
            match self.next_line() {
                Some(line) if self.syntax.closes(fence, &line) => break line,
                Some(line) => {
                    has_odd_line |= line.indent < opening.indent && !line.text.is_empty();
                    has_odd_line |= self.syntax.is_markdown && line.text.starts_with(fence);
                    lines.push(line.dedented(opening.indent));
                }
                None => {
                    self.report_unclosed(opening, fence);
                    break *opening;
                }
            }
        };
        let mut content = lines.join("\n");
        let mut media_type = &opening.text[fence.len()..];
        if !self.syntax.is_markdown {
            media_type = trim(media_type);
            if content.as_bytes().contains(&b'\\') {
                content = content.replace(&format!("\\{}", &fence[..1]).repeat(3), fence);
            }
        }
        let offset = |line: &Line<'_>| line.whole.as_ptr().addr() - self.source.text.as_ptr().addr();
        DocString {
            location: opening.location(0),
            last_line: self.line_count,
            delimiter: fence.to_owned(),
            media_type: media_type.to_owned(),
            content,
            as_written: self.source.share(&self.source.text[offset(opening)..offset(&closing) + closing.whole.len()]),
            has_odd_line: has_odd_line || closing.text.len() > fence.len(),
        }
    }

    fn feature(&mut self) -> &mut Feature {
        self.feature.as_mut().expect("only a feature may come first")
    }

    fn section(&mut self) -> &mut Section {
        let Feature { body, rules } = self.feature();
        rules.last_mut().unwrap_or(body)
    }

    fn scenario(&mut self) -> &mut Scenario {
        let Section { scenarios, background, .. } = self.section();
        scenarios.last_mut().or(background.as_mut()).expect("the position is in a scenario or background")
    }

    fn examples(&mut self) -> &mut Examples {
        self.scenario().examples.last_mut().expect("the position is in examples")
    }

    fn step(&mut self) -> &mut Step {
        self.scenario().steps.last_mut().expect("the position is after a step")
    }
}
