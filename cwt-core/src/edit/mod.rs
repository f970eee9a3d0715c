//! Gives the tables and doc strings of a feature new values, and keeps every other byte of its text.
//!
//! Nothing here reads or writes a file. An argument is known by its line: that of a table's first row, or of a doc
//! string's opening fence.

mod doc_string;
mod lines;
mod refusal;
mod table;
mod value;
mod verify;

use std::collections::BTreeMap;

use self::lines::Replacement;
pub use self::refusal::Refusal;
pub use self::value::Value;
use self::verify::Verifier;
use crate::gherkin::ast::{Document, Scenario, Step};

/// The lines of a step's table and of its doc string, if it has them.
pub fn argument_lines(step: &Step) -> impl Iterator<Item = u32> {
    let table = step.table.first().map(|row| row.location.line);
    table.into_iter().chain(step.doc_string.as_ref().map(|doc_string| doc_string.location.line))
}

/// Edits the arguments of one document.
pub struct Editor<'d> {
    document: &'d Document,
    /// By line, the step of each argument, and the scenario or background that has that step.
    arguments: BTreeMap<u32, (&'d Scenario, &'d Step)>,
}

/// The result of [`Editor::set`].
pub struct Edited {
    /// The new text, without a byte-order mark. It parses, and trips no lint that the old text did not.
    pub text: String,
    /// By line, the arguments that have stayed as they were.
    pub refused: BTreeMap<u32, Refusal>,
    replacements: Vec<Replacement>,
}

impl Edited {
    /// Where a line of the old text is in the new one.
    pub fn new_line(&self, old_line: u32) -> u32 {
        let above = self.replacements.iter().take_while(|replacement| replacement.line < old_line);
        above.fold(old_line, |line, replacement| line + replacement.with.len() as u32 - 1)
    }
}

/// The changes that give one argument its value.
struct Change<'v> {
    line: u32,
    value: &'v Value,
    replacements: Vec<Replacement>,
}

impl<'d> Editor<'d> {
    /// An editor for this document.
    pub fn new(document: &'d Document) -> Self {
        let mut arguments = Vec::new();
        for scenario in document.backgrounds_and_scenarios() {
            for step in &scenario.steps {
                arguments.extend(argument_lines(step).map(|line| (line, (scenario, step))));
            }
        }
        Self { document, arguments: arguments.into_iter().collect() }
    }

    /// The line of each argument, in file order. No edit changes an argument's position in this list.
    pub fn arguments(&self) -> impl Iterator<Item = u32> {
        self.arguments.keys().copied()
    }

    /// Refuses an argument that cannot be given any value.
    pub fn check(&self, line: u32) -> Result<(), Refusal> {
        let (scenario, step) = self.arguments.get(&line).ok_or(Refusal::NoSuchArgument)?;
        let texts: Vec<&str> = match &step.doc_string {
            Some(doc_string) if doc_string.location.line == line => vec![&doc_string.content],
            _ => step.table.iter().flat_map(|row| &row.cells).map(|cell| &*cell.value).collect(),
        };
        find_placeholder(scenario, &texts).map_or(Ok(()), |found| Err(Refusal::HasPlaceholder(found)))
    }

    /// Gives the argument at each line its value, or refuses that one. `is_defined` is as for [`crate::lint::errors`].
    pub fn set(&self, wanted: &BTreeMap<u32, Value>, is_defined: &dyn Fn(&str) -> bool) -> Edited {
        let mut changes = Vec::new();
        let mut refused = BTreeMap::new();
        for (&line, value) in wanted {
            match self.replacements(line, value) {
                Ok(replacements) => changes.push(Change { line, value, replacements }),
                Err(refusal) => _ = refused.insert(line, refusal),
            }
        }
        let mut edited = Edited { text: self.document.source.text.to_string(), refused, replacements: Vec::new() };
        let verifier = Verifier::new(self.document, is_defined);
        // A batch that fails is halved until the change at fault is alone, so a large file is parsed few times.
        let mut accepted = Vec::new();
        let mut batches = vec![changes.as_slice()];
        while let Some(batch) = batches.pop() {
            let tried = || accepted.iter().copied().chain(batch);
            let mut replacements: Vec<_> = tried().flat_map(|change| change.replacements.iter().cloned()).collect();
            replacements.sort_by_key(|replacement| replacement.line);
            let text = lines::replace(&self.document.source.text, &replacements);
            match (verifier.verify(&text, &tried().map(|change| (change.line, change.value)).collect()), batch) {
                (Ok(()), _) => {
                    edited.text = text;
                    edited.replacements = replacements;
                    accepted.extend(batch);
                }
                (Err(_), []) => {}
                (Err(refusal), [change]) => _ = edited.refused.insert(change.line, refusal),
                (Err(_), _) => batches.extend([&batch[batch.len() / 2..], &batch[..batch.len() / 2]]),
            }
        }
        edited
    }

    fn replacements(&self, line: u32, value: &Value) -> Result<Vec<Replacement>, Refusal> {
        self.check(line)?;
        let (scenario, step) = self.arguments[&line];
        let source = &self.document.source;
        let texts: Vec<&str> = match value {
            Value::Rows(rows) => rows.iter().flatten().map(String::as_str).collect(),
            Value::Text(text) => vec![text],
        };
        if let Some(found) = find_placeholder(scenario, &texts) {
            return Err(Refusal::WouldBePlaceholder(found));
        }
        // Editors and git take a carriage return for part of a line end, and would not keep it.
        if texts.iter().any(|text| text.contains('\r')) {
            return Err(Refusal::CarriageReturn);
        }
        match (value, step.doc_string.as_ref().filter(|doc_string| doc_string.location.line == line)) {
            (Value::Rows(rows), None) => table::replacements(source, &step.table, rows),
            (Value::Text(text), Some(doc_string)) => doc_string::replacements(source, doc_string, text),
            _ => Err(Refusal::NoSuchArgument),
        }
    }
}

/// The first `<column>` of the scenario's examples that one of the texts has.
fn find_placeholder(scenario: &Scenario, texts: &[&str]) -> Option<String> {
    let headings = scenario.examples.iter().filter_map(|examples| examples.rows.first()).flat_map(|row| &row.cells);
    headings.map(|cell| format!("<{}>", cell.value)).find(|name| texts.iter().any(|text| text.contains(name)))
}
