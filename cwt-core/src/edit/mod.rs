//! Gives the tables, doc strings, steps and Examples rows of a feature new values, and keeps every other byte of its text.
//!
//! Nothing here reads or writes a file. Each of them is known by its line. For a table that is its first row's, and for
//! a doc string its opening fence's.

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
use crate::gherkin::ast::{Document, Examples, Scenario, Step};

/// The lines of a step's table and of its doc string, if it has them.
pub fn argument_lines(step: &Step) -> impl Iterator<Item = u32> {
    let table = step.table.first().map(|row| row.location.line);
    table.into_iter().chain(step.doc_string.as_ref().map(|doc_string| doc_string.location.line))
}

/// Edits the arguments of one document.
pub struct Editor<'d> {
    document: &'d Document,
    targets: BTreeMap<u32, Target<'d>>,
}

/// What is at a line.
#[derive(Clone, Copy)]
enum Target<'d> {
    /// A step's table or doc string, with the scenario or background that has the step.
    Argument(&'d Scenario, &'d Step),
    Text(&'d Step),
    Row(&'d Examples),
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
    /// Empty for a row of Examples, since the layout of its table depends on the other rows that change.
    replacements: Vec<Replacement>,
}

impl<'d> Editor<'d> {
    /// An editor for this document.
    pub fn new(document: &'d Document) -> Self {
        let mut targets = BTreeMap::new();
        for scenario in document.backgrounds_and_scenarios() {
            for step in &scenario.steps {
                targets.insert(step.location.line, Target::Text(step));
                targets.extend(argument_lines(step).map(|line| (line, Target::Argument(scenario, step))));
            }
            for examples in scenario.examples.iter().filter(|examples| examples.file.is_none()) {
                targets.extend(examples.body().iter().map(|row| (row.location.line, Target::Row(examples))));
            }
        }
        Self { document, targets }
    }

    /// Each line that can be given a value, in file order. No edit changes a position in this list.
    pub fn lines(&self) -> impl Iterator<Item = u32> {
        self.targets.keys().copied()
    }

    /// Refuses an argument that cannot be given any value.
    pub fn check(&self, line: u32) -> Result<(), Refusal> {
        let Target::Argument(scenario, step) = self.targets.get(&line).ok_or(Refusal::NoSuchArgument)? else {
            return Ok(());
        };
        let texts: Vec<&str> = match &step.doc_string {
            Some(doc_string) if doc_string.location.line == line => vec![&doc_string.content],
            _ => step.table.iter().flat_map(|row| &row.cells).map(|cell| &*cell.value).collect(),
        };
        find_placeholder(scenario, &texts).map_or(Ok(()), |found| Err(Refusal::HasPlaceholder(found)))
    }

    /// Gives each line its value, or refuses that one. A step takes its text, and a row of Examples a table of one row.
    ///
    /// `is_defined` is as for [`crate::lint::errors`].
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
            replacements.extend(self.of_rows(tried()));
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

    /// Writes each table of Examples that has a changed row.
    fn of_rows<'c>(&self, changes: impl Iterator<Item = &'c Change<'c>>) -> Vec<Replacement> {
        let mut tables = BTreeMap::new();
        for Change { line, value, .. } in changes {
            let (Target::Row(Examples { rows: old, .. }), Value::Rows(new)) = (self.targets[line], value) else {
                continue;
            };
            let (_, rows) = tables.entry(old[0].location.line).or_insert_with(|| (old, table::values(old)));
            rows[old.partition_point(|row| row.location.line < *line)].clone_from(&new[0]);
        }
        tables.values().flat_map(|(old, rows)| table::replacements(&self.document.source, old, rows)).collect()
    }

    fn replacements(&self, line: u32, value: &Value) -> Result<Vec<Replacement>, Refusal> {
        self.check(line)?;
        let source = &self.document.source;
        let texts: Vec<&str> = match value {
            Value::Rows(rows) => rows.iter().flatten().map(String::as_str).collect(),
            Value::Text(text) => vec![text],
        };
        if let Target::Argument(scenario, _) = self.targets[&line]
            && let Some(found) = find_placeholder(scenario, &texts)
        {
            return Err(Refusal::WouldBePlaceholder(found));
        }
        // Editors and git take a carriage return for part of a line end, and would not keep it.
        if texts.iter().any(|text| text.contains('\r')) {
            return Err(Refusal::CarriageReturn);
        }
        if let Value::Rows(rows) = value {
            table::check(rows, source.is_markdown())?;
        }
        match (value, self.targets[&line]) {
            (_, Target::Argument(_, step)) => {
                match (value, step.doc_string.as_ref().filter(|it| it.location.line == line)) {
                    (Value::Rows(rows), None) => Ok(table::replacements(source, &step.table, rows)),
                    (Value::Text(text), Some(doc_string)) => doc_string::replacements(source, doc_string, text),
                    _ => Err(Refusal::NoSuchArgument),
                }
            }
            (Value::Text(text), Target::Text(step)) => {
                let (before, after) = source.line(line).rsplit_once(&*step.text).ok_or(Refusal::WouldBeMisread)?;
                Ok(vec![Replacement { line, with: vec![[before, text, after].concat()] }])
            }
            (Value::Rows(rows), Target::Row(examples))
                if rows.len() == 1 && rows[0].len() == examples.rows[0].cells.len() =>
            {
                Ok(Vec::new())
            }
            _ => Err(Refusal::NoSuchArgument),
        }
    }
}

/// The first `<column>` of the scenario's examples that one of the texts has.
fn find_placeholder(scenario: &Scenario, texts: &[&str]) -> Option<String> {
    let headings = scenario.examples.iter().filter_map(|examples| examples.rows.first()).flat_map(|row| &row.cells);
    headings.map(|cell| format!("<{}>", cell.value)).find(|name| texts.iter().any(|text| text.contains(name)))
}
