//! Walks a document, and gives each of its lines a new indentation and spacing.

use cwt_core::gherkin::ast::{DocString, Document, Row, Scenario, Section, Step, Title};
use cwt_core::gherkin::{Dialect, is_space};

use super::white_space::{indent_of, indented, trim};
use super::{comments, table};

/// One level of indentation.
const LEVEL: usize = 2;

/// Where descriptions and doc strings go.
#[derive(Clone, Copy, PartialEq)]
pub enum FreeText {
    /// One level under their heading or step.
    Indented,
    /// As far from the steps beside them as they were.
    KeepsItsOffset,
}

/// A new line for each of the document's, without its line end.
pub fn lines(document: &Document, free_text: FreeText) -> Vec<String> {
    let old: Vec<_> = document.source.text.lines().collect();
    let mut layout = Layout { dialect: document.dialect, free_text, new: vec![None; old.len()], old: &old };
    if document.source.is_markdown() {
        document.backgrounds_and_scenarios().flat_map(tables_of).for_each(|rows| layout.markdown_table(rows));
        return layout.new.into_iter().zip(&old).map(|(new, old)| new.unwrap_or_else(|| (*old).to_owned())).collect();
    }
    for (position, section) in document.sections().enumerate() {
        layout.section(section, if position == 0 { 0 } else { LEVEL });
    }
    comments::place(&old, layout.new)
}

fn tables_of(scenario: &Scenario) -> impl Iterator<Item = &[Row]> {
    scenario.steps.iter().map(|step| &*step.table).chain(scenario.examples.iter().map(|examples| &*examples.rows))
}

struct Layout<'d> {
    dialect: &'static Dialect,
    free_text: FreeText,
    old: &'d [&'d str],
    /// The lines that have been laid out so far.
    new: Vec<Option<String>>,
}

impl<'d> Layout<'d> {
    fn old(&self, line: u32) -> &'d str {
        self.old[line as usize - 1]
    }

    fn put(&mut self, line: u32, indent: usize, text: &str) {
        self.new[line as usize - 1] = Some(indented(indent, text));
    }

    /// How far to the right a line moves if it gets this indentation.
    fn shift_of(&self, line: u32, indent: usize) -> isize {
        indent.cast_signed() - indent_of(self.old(line)).cast_signed()
    }

    fn section(&mut self, section: &Section, indent: usize) {
        self.title(&section.title, indent, None);
        for scenario in section.background.iter().chain(&section.scenarios) {
            self.scenario(scenario, indent + LEVEL);
        }
    }

    fn scenario(&mut self, scenario: &Scenario, indent: usize) {
        self.title(&scenario.title, indent, scenario.steps.first());
        for step in &scenario.steps {
            self.step(step, indent + LEVEL);
        }
        for examples in &scenario.examples {
            self.title(&examples.title, indent + LEVEL, None);
            self.table(&examples.rows, indent + 2 * LEVEL);
        }
    }

    fn title(&mut self, title: &Title, indent: usize, first_step: Option<&Step>) {
        for tags in title.tags.chunk_by(|one, next| one.location.line == next.location.line) {
            let line = tags[0].location.line;
            self.put(line, indent, &tag_line(trim(self.old(line))));
        }
        self.put(title.location.line, indent, trim(&format!("{}: {}", title.keyword, title.name)));

        // A description is Markdown, in which lines' indents against each other, and spaces at their ends, have meaning.
        let written = title.description.iter().filter(|prose| !trim(&prose.text).is_empty());
        let Some(margin) = written.map(|prose| indent_of(&prose.text)).min() else { return };
        let new_margin = match (self.free_text, first_step) {
            (FreeText::Indented, _) => indent + LEVEL,
            (_, Some(step)) => margin.saturating_add_signed(self.shift_of(step.location.line, indent + LEVEL)),
            (_, None) => margin.saturating_add_signed(self.shift_of(title.location.line, indent)),
        };
        for prose in &title.description {
            let depth = indent_of(&prose.text).saturating_sub(margin);
            self.put(prose.line, new_margin + depth, prose.text.trim_start_matches(is_space));
        }
    }

    fn step(&mut self, step: &Step, indent: usize) {
        let line = step.location.line;
        let written = self.old(line).trim_start_matches(is_space);
        // Some keywords, as in Chinese, need no space after them, and the author chooses whether to have one.
        let has_own_gap = !step.keyword.ends_with(' ') && written[step.keyword.len()..].starts_with(is_space);
        let gap = if has_own_gap && !step.text.is_empty() { " " } else { "" };
        let tidy = format!("{}{gap}{}", step.keyword, step.text);
        // Closing the gap in `Sachant  que…` would make a longer keyword of it.
        let keeps_keyword = self.dialect.step_at(&tidy).is_some_and(|(keyword, _)| keyword == step.keyword);
        self.put(line, indent, if keeps_keyword { &tidy } else { trim(written) });

        self.table(&step.table, indent + LEVEL);
        if let Some(doc_string) = &step.doc_string {
            let old_fence = indent_of(self.old(doc_string.location.line));
            let fence = match self.free_text {
                FreeText::Indented => indent + LEVEL,
                FreeText::KeepsItsOffset => old_fence.saturating_add_signed(self.shift_of(line, indent)),
            };
            self.doc_string(doc_string, fence);
        }
    }

    /// The text moves with its opening fence, since only what is to the right of that is part of it.
    fn doc_string(&mut self, doc_string: &DocString, indent: usize) {
        let first = doc_string.location.line;
        let last = doc_string.last_line;
        let margin = doc_string.location.column as usize - 1;
        let shift = self.shift_of(first, indent);
        for line in first + 1..last {
            let old = self.old(line);
            let outside = old.chars().take(margin).take_while(|c| is_space(*c));
            let text = &old[outside.clone().map(char::len_utf8).sum()..];
            let stays_left = self.free_text == FreeText::KeepsItsOffset && outside.count() < margin;
            let own = if stays_left { indent_of(old).saturating_add_signed(shift).min(indent) } else { indent };
            self.put(line, own, text);
        }
        for line in [first, last] {
            self.put(line, indent, trim(self.old(line)));
        }
    }

    fn table(&mut self, rows: &[Row], indent: usize) {
        let aligned = table::aligned(rows.iter().map(|row| self.old(row.location.line)));
        for (row, text) in rows.iter().zip(aligned) {
            self.put(row.location.line, indent, &text);
        }
    }

    /// In Markdown, indentation decides what is a table, a list or code. So each row keeps its own.
    fn markdown_table(&mut self, rows: &[Row]) {
        let mut lines: Vec<_> = rows.iter().map(|row| row.location.line).collect();
        if let Some(&header) = lines.first()
            && !lines.contains(&(header + 1))
            && self.old.get(header as usize).is_some_and(|line| table::is_markdown_rule(line))
        {
            lines.insert(1, header + 1);
        }
        for (line, text) in lines.iter().zip(table::aligned(lines.iter().map(|line| self.old(*line)))) {
            let old = self.old(*line);
            let indent = &old[..old.len() - old.trim_start_matches(is_space).len()];
            self.put(*line, 0, &format!("{indent}{text}"));
        }
    }
}

/// Puts one space between tags, and before a comment that follows them.
fn tag_line(line: &str) -> String {
    let comment = line.match_indices('#').find(|(at, _)| line[..*at].ends_with(is_space));
    let (tags, comment) = line.split_at(comment.map_or(line.len(), |(at, _)| at));
    tags.split(is_space).chain([comment]).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
