//! Reads an edited text back, so that a mistake in writing it can never reach a file.

use std::collections::BTreeMap;

use super::{Refusal, Value, table};
use crate::gherkin::ast::{Document, Prose, Row, Step, Title};
use crate::limits::MAX_FILE_BYTES;
use crate::source::Source;
use crate::{gherkin, lint};

pub struct Verifier<'d> {
    old: &'d Document,
    is_defined: &'d dyn Fn(&str) -> bool,
    has_lint_error: bool,
    old_warnings: Vec<String>,
}

impl<'d> Verifier<'d> {
    pub fn new(old: &'d Document, is_defined: &'d dyn Fn(&str) -> bool) -> Self {
        let old_warnings: Vec<_> = lint::warnings(old).into_iter().map(|warning| warning.message).collect();
        Self { old, is_defined, has_lint_error: !lint::errors(old, is_defined).is_empty(), old_warnings }
    }

    /// Checks that `text` says what the old document does, except that the arguments at these lines hold these values.
    pub fn verify(&self, text: &str, wanted: &BTreeMap<u32, &Value>) -> Result<(), Refusal> {
        if self.has_lint_error {
            return Err(Refusal::HasLintError);
        }
        if text.len() as u64 > MAX_FILE_BYTES {
            return Err(Refusal::TooLarge);
        }
        let source = Source::with_data(&self.old.source.path, text.to_owned(), self.old.source.data_files.clone());
        let new = gherkin::parse(&source).map_err(|_| Refusal::WouldBeMisread)?;
        if meaning(&new, &BTreeMap::new()) != meaning(self.old, wanted) {
            return Err(Refusal::WouldBeMisread);
        }
        let warnings = lint::warnings(&new).into_iter().filter(|warning| !self.old_warnings.contains(&warning.message));
        let mut lints = lint::errors(&new, self.is_defined).into_iter().chain(warnings);
        lints.next().map_or(Ok(()), |lint| Err(Refusal::WouldTripLint(lint.message)))
    }
}

/// One thing that a document says, without its place.
#[derive(PartialEq)]
enum Item<'d> {
    Heading { keyword: &'d str, name: &'d str },
    Tag(&'d str),
    Prose(&'d str),
    Step { keyword: &'d str },
    MediaType(&'d str),
    Value(Value),
}

/// All that a document says, with `wanted` in place of the arguments at those lines.
fn meaning<'d>(document: &'d Document, wanted: &BTreeMap<u32, &Value>) -> Vec<Item<'d>> {
    let mut items = Vec::new();
    for section in document.sections() {
        items.extend(of_title(&section.title));
        for scenario in section.background.iter().chain(&section.scenarios) {
            items.extend(of_title(&scenario.title));
            items.extend(scenario.steps.iter().flat_map(|step| of_step(step, wanted)));
            for examples in &scenario.examples {
                let rows = examples
                    .rows
                    .iter()
                    .map(|row| item(wanted, row.location.line, value_of(std::slice::from_ref(row))));
                items.extend(of_title(&examples.title).chain(rows));
            }
        }
    }
    items.extend(of_prose(&document.comments).chain(of_prose(&document.markdown_prose)));
    items
}

fn of_title(title: &Title) -> impl Iterator<Item = Item<'_>> {
    let tags = title.tags.iter().map(|tag| Item::Tag(&tag.name));
    tags.chain([Item::Heading { keyword: title.keyword, name: &title.name }]).chain(of_prose(&title.description))
}

fn of_prose(lines: &[Prose]) -> impl Iterator<Item = Item<'_>> {
    lines.iter().map(|line| Item::Prose(&line.text))
}

fn of_step<'d>(step: &'d Step, wanted: &BTreeMap<u32, &Value>) -> Vec<Item<'d>> {
    let argument = |line, written| item(wanted, line, written);
    let mut items =
        vec![Item::Step { keyword: step.keyword }, argument(step.location.line, Value::Text(step.text.to_string()))];
    items.extend(step.table.first().map(|first| argument(first.location.line, value_of(&step.table))));
    if let Some(doc) = &step.doc_string {
        items.extend([Item::MediaType(&doc.media_type), argument(doc.location.line, Value::Text(doc.content.clone()))]);
    }
    items
}

fn item<'d>(wanted: &BTreeMap<u32, &Value>, line: u32, written: Value) -> Item<'d> {
    Item::Value(wanted.get(&line).map_or(written, |value| Value::clone(value)))
}

fn value_of(rows: &[Row]) -> Value {
    Value::Rows(table::values(rows))
}
