//! Definitions to paste for undefined steps.

use std::collections::HashMap;
use std::fmt::Write;

use cwt_core::definition::attribute_for;
use cwt_core::outcome::Status;
use cwt_core::plan::{Case, PlannedStep};
use cwt_core::step_table::StepTable;
use cwt_core::text::one_line;
use cwt_syntax::expression::escape;

use super::describe::step_of;
use super::nearest::nearest;
use crate::record::Attempt;

/// Looking for a near definition is slow, and past this many shapes a typo is not the cause.
const MAX_COMPARED: usize = 50;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Part {
    Text(String),
    Number,
    Quoted,
}

/// One function, for all the steps that differ only in their numbers and quoted strings.
struct Shape {
    parts: Vec<Part>,
    /// For each number, whether some step has one there that is no `i64`.
    decimals: Vec<bool>,
    attributes: Vec<&'static str>,
    steps: usize,
    with_table: usize,
    with_doc_string: usize,
    /// The first step's text.
    example: String,
}

#[derive(Default)]
pub struct Snippets {
    shapes: Vec<Shape>,
    positions: HashMap<Vec<Part>, usize>,
}

impl Snippets {
    pub fn add_undefined(&mut self, case: &Case, attempt: &Attempt) {
        let undefined = attempt.actions.iter().filter(|entry| entry.outcome.status == Status::Undefined);
        undefined.filter_map(|entry| step_of(Some(case), entry.action)).for_each(|planned| self.add(planned));
    }

    pub(super) fn add(&mut self, PlannedStep { step, keyword, .. }: &PlannedStep) {
        let (parts, decimals) = split(step.text());
        let position = *self.positions.entry(parts.clone()).or_insert(self.shapes.len());
        if position == self.shapes.len() {
            let (decimals, example) = (decimals.clone(), step.text().to_owned());
            self.shapes.push(Shape {
                parts,
                decimals,
                attributes: Vec::new(),
                steps: 0,
                with_table: 0,
                with_doc_string: 0,
                example,
            });
        }
        let shape = &mut self.shapes[position];
        shape.decimals.iter_mut().zip(decimals).for_each(|(some, this)| *some |= this);
        shape.steps += 1;
        shape.with_table += usize::from(step.table().is_some());
        shape.with_doc_string += usize::from(step.doc_string().is_some());
        if !shape.attributes.contains(&attribute_for(*keyword)) {
            shape.attributes.push(attribute_for(*keyword));
        }
    }

    /// The code of each shape.
    pub(super) fn functions(&self, table: &StepTable) -> Vec<String> {
        let mut names = table.steps.iter().map(|step| (step.function.name.to_owned(), 1)).collect();
        self.shapes.iter().map(|shape| shape.function(table, &mut names)).collect()
    }

    /// All that there is to say about the undefined steps.
    pub fn advice(&self, table: &StepTable) -> String {
        if self.shapes.is_empty() {
            return String::new();
        }
        let mut text = if table.steps.is_empty() { "No step definition is registered. " } else { "" }.to_owned();
        text += "Steps in another crate are linked only if this one names it: `use that_crate as _;`.\n";
        text += "To define the undefined steps, start from these:\n\n";
        for (position, (shape, function)) in self.shapes.iter().zip(self.functions(table)).enumerate() {
            if position < MAX_COMPARED
                && let Some(near) = nearest(table, &shape.example)
            {
                let _ =
                    writeln!(text, "// nearest definition: {}  {}", one_line(&near.to_string()), near.function.place);
            }
            let _ = writeln!(text, "{function}\n");
        }
        text
    }
}

impl Shape {
    fn function(&self, table: &StepTable, taken: &mut HashMap<String, usize>) -> String {
        let (mut expression, mut words, mut parameters) = (String::new(), String::new(), Vec::new());
        let mut decimals = self.decimals.iter();
        for part in &self.parts {
            let (kind, name, rust_type) = match part {
                Part::Text(text) => {
                    expression += &escape(text);
                    words += text;
                    continue;
                }
                Part::Quoted => ("string", "text", "&str"),
                Part::Number if decimals.next() == Some(&true) => ("float", "number", "f64"),
                Part::Number => ("int", "number", "i64"),
            };
            let _ = write!(expression, "{{{kind}}}");
            parameters.push(format!("_{name}{}: {rust_type}", parameters.len() + 1));
        }
        for (count, name, rust_type) in
            [(self.with_table, "table", "&cwt::Table"), (self.with_doc_string, "doc_string", "&cwt::DocString")]
        {
            match count {
                0 => {}
                _ if count == self.steps => parameters.push(format!("_{name}: {rust_type}")),
                _ => parameters.push(format!("_{name}: Option<{rust_type}>")),
            }
        }
        let key = if expression.starts_with('^') { "expr = " } else { "" };
        let attributes = self.attributes.iter().map(|attribute| {
            // An attribute that nothing uses yet may well not be imported.
            let path = if table.steps.iter().any(|step| step.attribute() == *attribute) { "" } else { "cwt::" };
            format!("#[{path}{attribute}({key}{expression:?})]\n")
        });
        format!(
            "{}fn {}({}) {{\n    cwt::pending!();\n}}",
            attributes.collect::<String>(),
            function_name(&words, taken),
            parameters.join(", ")
        )
    }
}

/// `taken` has each name in use, with the last number that was put after it.
fn function_name(text: &str, taken: &mut HashMap<String, usize>) -> String {
    // Some symbols count as letters, and still may not be in an identifier.
    let is_letter = |c: char| {
        c.is_ascii_alphanumeric() || (c.is_alphabetic() && matches!(c, 'À'..='ӿ' | 'ぁ'..='鿿' | '가'..='힣'))
    };
    let lower = text.to_lowercase().replace(['\'', '’'], "");
    let words: Vec<_> = lower.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).take(8).collect();
    // One word alone might be a keyword, or `main`.
    let is_safe = words.len() > 1 && !words[0].starts_with(|c: char| c.is_ascii_digit());
    let name = (!is_safe).then_some("the_step").into_iter().chain(words).collect::<Vec<_>>().join("_");
    let mut candidate = name.clone();
    while taken.contains_key(&candidate) {
        let number = taken.entry(name.clone()).and_modify(|number| *number += 1).or_default();
        candidate = format!("{name}_{number}");
    }
    taken.insert(candidate.clone(), 1);
    candidate
}

/// Cuts a step's text at its numbers and quoted strings, and says which numbers are no `i64`.
fn split(text: &str) -> (Vec<Part>, Vec<bool>) {
    static ARGUMENT: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let pattern =
            r#""(?:[^"\\]|\\.)*"|(?-u:\B)'(?:[^'\\]|\\.)*'(?-u:\B)|(?:(?-u:\B)-)?(?-u:\b)[0-9]+(?:\.[0-9]+)?(?-u:\b)"#;
        regex::Regex::new(pattern).expect("the pattern is valid")
    });
    let (mut parts, mut decimals, mut end) = (Vec::new(), Vec::new(), 0);
    for found in ARGUMENT.find_iter(text) {
        parts.push(Part::Text(text[end..found.start()].to_owned()));
        if found.as_str().starts_with(['"', '\'']) {
            parts.push(Part::Quoted);
        } else {
            parts.push(Part::Number);
            decimals.push(found.as_str().parse::<i64>().is_err());
        }
        end = found.end();
    }
    parts.push(Part::Text(text[end..].to_owned()));
    (parts, decimals)
}
