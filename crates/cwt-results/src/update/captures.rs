//! Finds where an `Expected<T>` is written, in its step or in an Examples cell, and what would have to stand there.

use std::collections::BTreeMap;
use std::ops::Range;

use cwt_core::edit::{Refusal, Value};
use cwt_core::gherkin::ast::{Document, Examples, Row, Step};
use cwt_core::plan::{PlannedStep, Resolution};
use cwt_core::step_table::Capture;
use cwt_vm::Resolver;
use cwt_vm::compiler::Origin;

use super::findings::Spot;

/// One capture of one scenario's step.
pub struct Captured<'a> {
    pub origin: Origin<'a>,
    pub planned: &'a PlannedStep,
    pub position: usize,
}

/// A placeholder of a step, and the bytes that its value has in the filled text.
struct Filled<'a> {
    column: usize,
    name: &'a str,
    bytes: Range<usize>,
}

impl<'a> Captured<'a> {
    fn capture(&self) -> Capture {
        self.planned.resolution.matches()[0].captures.at(self.position)
    }

    /// Without the quotes of a `{string}`.
    fn bytes(&self) -> Range<usize> {
        match self.capture() {
            Capture::Plain { start, end } => start as usize..end as usize,
            Capture::Quoted { start, end } => start as usize + 1..end as usize - 1,
            Capture::Absent => unreachable!("only a capture that is there can be compared"),
        }
    }

    /// `None` if a value has brought in placeholders of its own.
    fn placeholders(&self) -> Option<Vec<Filled<'a>>> {
        let own = self.origin.scenario.steps.iter().find(|step| step.location.line == self.planned.step.line());
        let Some((step, (examples, row))) = own.zip(self.origin.row) else { return Some(Vec::new()) };
        let mut found = Vec::new();
        let mut filled = String::new();
        let mut rest = &*step.text;
        while let Some((before, after)) = rest.split_once('<') {
            filled += before;
            let is_next = |name: &str| after.strip_prefix(name).is_some_and(|end| end.starts_with('>'));
            let Some(column) = examples.rows[0].cells.iter().position(|cell| is_next(&cell.value)) else {
                filled += "<";
                rest = after;
                continue;
            };
            let name = &*examples.rows[0].cells[column].value;
            let value = &row.cells[column].value;
            found.push(Filled { column, name, bytes: filled.len()..filled.len() + value.len() });
            filled += value;
            rest = &after[name.len() + 1..];
        }
        (filled + rest == self.planned.step.text()).then_some(found)
    }

    /// Where it is written, and the bytes of the filled text that come from there.
    pub fn spot(&self) -> Result<(Spot, Range<usize>), Refusal> {
        let own = self.bytes();
        let placeholders = self.placeholders().ok_or(Refusal::SpansPlaceholders)?;
        let overlaps = |Filled { bytes, .. }: &&Filled<'_>| match bytes.is_empty() || own.is_empty() {
            true => bytes.start <= own.end && own.start <= bytes.end,
            false => bytes.start < own.end && own.start < bytes.end,
        };
        match (&placeholders.iter().filter(overlaps).collect::<Vec<_>>()[..], self.origin.row) {
            ([], _) => {
                let before = placeholders.iter().filter(|it| it.bytes.end <= own.start);
                let start = before.fold(own.start, |start, it| start + it.name.len() + "<>".len() - it.bytes.len());
                Ok((Spot::Text { line: self.planned.step.line(), start, end: start + own.len() }, own))
            }
            ([only], Some((examples, row))) => self.cell(only, examples, row),
            _ => Err(Refusal::SpansPlaceholders),
        }
    }

    fn cell(&self, filled: &Filled<'_>, examples: &Examples, row: &Row) -> Result<(Spot, Range<usize>), Refusal> {
        let placeholder = format!("<{}>", filled.name);
        let texts = self.origin.scenario.steps.iter().flat_map(Step::templates);
        match examples.place_in_file(row) {
            Some((path, line)) => Err(Refusal::InDataFile(format!("{path}:{line}"))),
            // Elsewhere it may be what the product is given.
            None if texts.map(|(text, _)| text.matches(&placeholder).count()).sum::<usize>() > 1 => {
                Err(Refusal::SharedPlaceholder(placeholder))
            }
            None => Ok((Spot::Cell { line: row.location.line, column: filled.column }, filled.bytes.clone())),
        }
    }

    /// What must take the place of these bytes of the filled text, for the capture to have this value.
    pub fn replacement(&self, bytes: Range<usize>, value: &str, resolver: &Resolver) -> Result<String, Refusal> {
        let old = self.planned.step.text();
        let own = self.bytes();
        let written = match self.capture() {
            Capture::Quoted { .. } => value.replace(&old[own.end..=own.end], &format!("\\{}", &old[own.end..=own.end])),
            _ => value.to_owned(),
        };
        let new = [&old[..own.start], &written, &old[own.end..]].concat();
        if !self.gives_only(value, &new, resolver) {
            return Err(Refusal::WouldBeAnotherStep(new));
        }
        let headings = self.origin.row.into_iter().flat_map(|(examples, _)| &examples.rows[0].cells);
        if let Some(name) = headings.map(|cell| format!("<{}>", cell.value)).find(|name| written.contains(name)) {
            return Err(Refusal::WouldBePlaceholder(name));
        }
        let changed = new.strip_prefix(&old[..bytes.start]).and_then(|rest| rest.strip_suffix(&old[bytes.end..]));
        changed.map(String::from).ok_or(Refusal::SpansPlaceholders)
    }

    /// Whether the same definition gets the value from this text, with its other captures as they were.
    fn gives_only(&self, value: &str, text: &str, resolver: &Resolver) -> bool {
        let before = &self.planned.resolution.matches()[0];
        let Resolution::Defined(after) = resolver.resolve(text, self.planned.keyword) else { return false };
        let wanted = before.captures.iter().enumerate().map(|(position, capture)| match position == self.position {
            true => Some(value.into()),
            false => capture.value(self.planned.step.text()),
        });
        after.definition == before.definition && after.captures.iter().map(|capture| capture.value(text)).eq(wanted)
    }
}

/// Puts the new values of captures into the steps and rows that have them, so that each line has one value.
pub fn by_line(document: &Document, wanted: BTreeMap<Spot, Value>) -> BTreeMap<u32, Value> {
    let scenarios = || document.backgrounds_and_scenarios();
    let steps: BTreeMap<_, _> = scenarios().flat_map(|it| &it.steps).map(|step| (step.location.line, step)).collect();
    let rows = scenarios().flat_map(|it| &it.examples).flat_map(Examples::body);
    let rows: BTreeMap<_, _> = rows.map(|row| (row.location.line, row)).collect();
    let mut lines = BTreeMap::new();
    // From the right, so that a change moves no other.
    for (spot, value) in wanted.into_iter().rev() {
        let old = |line: &u32| match spot {
            Spot::Whole(_) => value.clone(),
            Spot::Text { .. } => Value::Text(steps[line].text.to_string()),
            Spot::Cell { .. } => Value::Rows(vec![rows[line].cells.iter().map(|cell| cell.value.clone()).collect()]),
        };
        match (lines.entry(spot.line()).or_insert_with_key(old), spot, value) {
            (Value::Text(text), Spot::Text { start, end, .. }, Value::Text(new)) => {
                text.replace_range(start..end, &new)
            }
            (Value::Rows(row), Spot::Cell { column, .. }, Value::Text(new)) => row[0][column] = new,
            _ => {}
        }
    }
    lines
}
