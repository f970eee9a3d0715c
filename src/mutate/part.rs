//! The parts of a step that must matter to it, and where their values stand.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use cwt_core::argument::{Step, Table, pattern_spans};
use cwt_core::definition::Checking;
use cwt_core::diagnostic::clip;
use cwt_core::plan::PlannedStep;
use cwt_core::step_table::{Capture, Captures};
use regex::Regex;
use serde::de::IgnoredAny;

use super::trial::Content;

/// Something of which a change must be able to fail its step.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Capture(usize),
    /// The column that has this in its first row.
    Heading(String),
    /// The column at this position.
    Column(usize),
    Cell {
        row: usize,
        column: usize,
    },
    DocString,
    /// One value in the doc string: its line from 0, the byte at which it starts, and its text.
    Value(usize, usize, String),
}

/// Where one value stands in a step.
#[derive(Clone)]
pub enum Slot {
    Capture(usize),
    Cell {
        row: usize,
        column: usize,
    },
    /// These bytes of the doc string.
    Bytes(Range<usize>),
}

/// How finely tables and doc strings are divided.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    Headings,
    Columns,
    /// Each cell, and each value of a doc string.
    Values,
}

pub fn captures(planned: &PlannedStep) -> &Captures {
    &planned.resolution.matches()[0].captures
}

impl Part {
    /// Those of a step that its definition does not excuse.
    pub fn all(planned: &PlannedStep, checking: &Checking, grain: Grain) -> Vec<Self> {
        let present = captures(planned).iter().enumerate().filter(|(_, capture)| *capture != Capture::Absent);
        let mut parts: Vec<_> = present.map(|(position, _)| Self::Capture(position)).collect();
        if let Some(table) = planned.step.table() {
            let columns = 0..table.column_count();
            match grain {
                Grain::Headings if table.header().iter().collect::<HashSet<_>>().len() == columns.len() => {
                    parts.extend(table.header().iter().cloned().map(Self::Heading));
                }
                Grain::Headings | Grain::Columns => parts.extend(columns.map(Self::Column)),
                Grain::Values => parts
                    .extend(body(table).flat_map(|row| columns.clone().map(move |column| Self::Cell { row, column }))),
            }
        }
        match planned.step.doc_string() {
            Some(text) if grain == Grain::Values => {
                let starts = line_starts(text);
                let line_of = |byte| starts.partition_point(|start| *start <= byte) - 1;
                parts.extend(
                    values_in(text).into_iter().map(|it| Self::Value(line_of(it.start), it.start, text[it].to_owned())),
                );
            }
            Some(_) => parts.push(Self::DocString),
            None => {}
        }
        parts.retain(|part| !checking.excuses(part.parameter(checking).unwrap_or_default()));
        parts
    }

    /// The name of the parameter that takes it. `None` means that the function takes the whole `&Step`.
    fn parameter(&self, checking: &Checking) -> Option<&'static str> {
        match self {
            Self::Capture(position) => checking.captures.get(*position).copied(),
            Self::Heading(_) | Self::Column(_) | Self::Cell { .. } => checking.table,
            Self::DocString | Self::Value(..) => checking.doc_string,
        }
    }

    /// What a finding calls it.
    pub fn name(&self, checking: &Checking) -> String {
        let whole = |unnamed: &str| self.parameter(checking).map_or(unnamed.to_owned(), |name| format!("`{name}`"));
        match self {
            Self::Capture(position)
                if checking.captures.iter().filter(|it| Some(**it) == self.parameter(checking)).count() > 1 =>
            {
                format!("capture {}, in {}", position + 1, whole(""))
            }
            Self::Capture(_) => whole("a capture"),
            Self::Heading(heading) => format!("the column `{}` of {}", clip(heading), whole("the table")),
            Self::Column(column) => format!("column {} of {}", column + 1, whole("the table")),
            Self::Cell { row, column } => format!("row {}, column {} of {}", row + 1, column + 1, whole("the table")),
            Self::DocString => whole("the doc string"),
            Self::Value(line, _, text) => {
                format!("`{}` on line {} of {}", clip(text), line + 1, whole("the doc string"))
            }
        }
    }

    /// Where its values stand in a step. An empty cell comes last, since it does not show what kind of value it takes.
    pub fn slots(&self, step: &Step) -> Vec<Slot> {
        let cells = |table: &Table, column: usize| {
            let mut rows: Vec<_> = body(table).collect();
            rows.sort_by_key(|row| table[*row][column].is_empty());
            rows.into_iter().map(|row| Slot::Cell { row, column }).collect()
        };
        match (self, step.table(), step.doc_string()) {
            (Self::Capture(position), ..) => vec![Slot::Capture(*position)],
            (Self::Heading(heading), Some(table), _) => {
                table.header().iter().position(|it| it == heading).map_or_else(Vec::new, |column| cells(table, column))
            }
            (Self::Column(column), Some(table), _) => cells(table, *column),
            (&Self::Cell { row, column }, ..) => vec![Slot::Cell { row, column }],
            (Self::DocString, _, Some(text)) => {
                // Only free text can be replaced whole, and still be read.
                let whole = (text.media_type().is_none() && !is_json(text)).then_some(0..text.len());
                whole.into_iter().chain(values_in(text)).map(Slot::Bytes).collect()
            }
            (Self::Value(_, start, text), ..) => vec![Slot::Bytes(*start..start + text.len())],
            _ => Vec::new(),
        }
    }
}

impl Slot {
    pub fn value(&self, planned: &PlannedStep) -> String {
        let step = &planned.step;
        match self {
            Self::Capture(position) => captures(planned).at(*position).value(step.text()).map(String::from),
            Self::Cell { row, column } => step.table().map(|table| table[*row][*column].clone()),
            Self::Bytes(bytes) => step.doc_string().map(|text| text[bytes.clone()].to_owned()),
        }
        .unwrap_or_default()
    }

    /// The step with another value here. `None` if that would spoil its JSON.
    pub fn replaced(&self, planned: &PlannedStep, value: &str) -> Option<Content> {
        let mut content = Content::of(&planned.step);
        match self {
            Self::Capture(position) => match captures(planned).at(*position) {
                Capture::Absent => return None,
                Capture::Plain { start, end } => content.text.replace_range(start as usize..end as usize, value),
                Capture::Quoted { start, end } => {
                    content.text.replace_range(start as usize + 1..end as usize - 1, value)
                }
            },
            Self::Cell { row, column } => value.clone_into(&mut content.table[*row][*column]),
            Self::Bytes(bytes) => {
                let text = content.doc_string.as_mut()?;
                let was_json = is_json(text);
                text.replace_range(bytes.clone(), value);
                if was_json && !is_json(text) {
                    return None;
                }
            }
        }
        Some(content)
    }
}

/// The step with a row or a line less, and with one more.
pub fn resized(step: &Step) -> Vec<Content> {
    let content = Content::of(step);
    let mut resized = Vec::new();
    if let [rest @ .., last] = &content.table[..] {
        let tables = [rest.to_vec(), [&content.table[..], std::slice::from_ref(last)].concat()];
        resized
            .extend(tables.into_iter().filter(|it| !it.is_empty()).map(|table| Content { table, ..content.clone() }));
    }
    if let Some(text) = content.doc_string.as_ref().filter(|text| !is_json(text)) {
        let (rest, last) = text.rsplit_once('\n').unwrap_or(("", text));
        let texts = [rest.to_owned(), format!("{text}\n{last}")];
        resized.extend(texts.map(|text| Content { doc_string: Some(text), ..content.clone() }));
    }
    resized
}

/// The rows that hold values. The first of several is taken for headings, whose change would only break a look-up.
fn body(table: &Table) -> Range<usize> {
    usize::from(table.row_count() > 1)..table.row_count()
}

fn line_starts(text: &str) -> Vec<usize> {
    [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        && serde_json::from_str::<IgnoredAny>(&with_patterns_as_numbers(text)).is_ok()
}

/// Each `${…}` becomes a number of its length, which is one word, and is JSON both inside quotes and outside.
fn with_patterns_as_numbers(text: &str) -> String {
    let mut masked = text.to_owned();
    for span in pattern_spans(text) {
        masked.replace_range(span.clone(), &"1".repeat(span.len()));
    }
    masked
}

/// The leaves of JSON. In other text it is the last word or number of each line, which spares the keys of YAML and TOML.
fn values_in(text: &str) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|[-+.0-9a-zA-Z]+|\[\]|\{\}"#).expect("this is a valid regex"));
    let text = &*with_patterns_as_numbers(text);
    if is_json(text) {
        let leaves = TOKEN.find_iter(text).filter(|token| !text[token.end()..].trim_start().starts_with(':'));
        let inside = |token: regex::Match<'_>| {
            let quote = usize::from(token.as_str().starts_with('"'));
            token.start() + quote..token.end() - quote
        };
        return leaves.map(inside).collect();
    }
    let last_word = |(start, line): (usize, &str)| {
        let up_to_end = line.trim_end_matches(|it: char| !it.is_alphanumeric());
        let before = up_to_end.trim_end_matches(char::is_alphanumeric);
        (!up_to_end.is_empty()).then_some(start + before.len()..start + up_to_end.len())
    };
    line_starts(text).into_iter().zip(text.split('\n')).filter_map(last_word).collect()
}

#[cfg(test)]
mod tests {
    fn values(text: &str) -> Vec<&str> {
        super::values_in(text).into_iter().map(|bytes| &text[bytes]).collect()
    }

    #[test]
    fn the_values_of_json_are_its_leaves() {
        assert_eq!(
            values(r#"{"a" : [1, -2.5e3, "x \" y"], "b": {"c": null, "d": "", "e": []}}"#),
            ["1", "-2.5e3", r#"x \" y"#, "null", "", "[]"]
        );
    }

    #[test]
    fn a_pattern_is_one_value() {
        assert_eq!(values(r#"{"a": ${id:int}, "b": "${_:uuid}"}"#), ["${id:int}", "${_:uuid}"]);
        assert_eq!(values("took ${_:float}\n${...}"), ["${_:float}", "${...}"]);
    }

    #[test]
    fn other_text_has_the_last_word_of_each_line() {
        assert_eq!(values("name = \"Zoë\"\n---\n\ntotal: 12."), ["Zoë", "12"]);
    }
}
