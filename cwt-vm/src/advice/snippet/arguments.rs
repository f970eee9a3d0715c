//! Finds the arguments in a step's text, or in an outline's.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use cwt_core::placeholder::placeholders;
use cwt_patterns::parameter::STRING;
use regex::Regex;

use super::parameters::Parameters;
use super::shape::{FLOAT, Part, Shape};
use super::shape_set::ShapeSet;

/// A quoted string, or a word with the punctuation inside it, as in `2.5kg`, `v1.2` and `2024-01-31`. Only letters that
/// have a case join a word, since scripts without one often put no space around a number.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#""(?:[^"\\]|\\.)*"|(?-u:\B)'(?:[^'\\]|\\.)*'(?-u:\B)"#;
    let word = r"(?:(?-u:\B)-?\.?[0-9]|[_\p{LC}0-9])(?:[-+.,:/']?[_\p{LC}0-9])*";
    Regex::new(&format!("{quoted}|{word}")).expect("the regex is valid")
});

/// A stretch of text, and what stands for it in the pattern.
type Argument = (Range<usize>, Part);

fn is_quoted(token: &str) -> bool {
    token.starts_with(['"', '\''])
}

/// Where the text has numbers that are not whole.
pub fn decimals<'t>(text: &'t str, parameters: &'t Parameters) -> impl Iterator<Item = Range<usize>> {
    let is_decimal = |token: &str| token.contains('.') && parameters.takes(FLOAT, token);
    TOKEN.find_iter(text).filter(move |token| is_decimal(token.as_str())).map(|token| token.range())
}

/// The numbers, strings and values of the user's types in the text. They may overlap.
fn arguments(text: &str, parameters: &Parameters) -> Vec<Argument> {
    let tokens: Vec<_> = TOKEN.find_iter(text).collect();
    let is_edge = |at: usize| {
        let next = tokens.partition_point(|token| token.end() <= at);
        tokens.get(next).is_none_or(|token| token.start() >= at)
    };
    let typed = |range: Range<usize>| (range.clone(), Part::Parameter(parameters.narrowest(&[&text[range]])));
    let mut found: Vec<_> = parameters.custom_values(text, is_edge).into_iter().map(typed).collect();
    found.extend(tokens.iter().filter_map(|token| match token.as_str() {
        word if is_quoted(word) => Some((token.range(), Part::Parameter(STRING))),
        word if !word.contains(|c: char| c.is_ascii_digit()) => None,
        word if parameters.takes(FLOAT, word) => Some(typed(token.range())),
        word => Some((token.range(), Part::Code(word.to_owned()))),
    }));
    found
}

/// Of arguments that overlap, the one that starts first wins, then the longest, then the first in the list.
fn assemble(text: &str, mut arguments: Vec<Argument>) -> Shape {
    arguments.sort_by_key(|(range, _)| (range.start, Reverse(range.end)));
    let mut parts = Vec::new();
    let mut end = 0;
    for (range, part) in arguments {
        if range.start >= end {
            parts.extend([Part::Text(text[end..range.start].to_owned()), part]);
            end = range.end;
        }
    }
    parts.push(Part::Text(text[end..].to_owned()));
    Shape::new(parts)
}

pub fn shape_of_text(text: &str, parameters: &Parameters) -> Shape {
    assemble(text, arguments(text, parameters))
}

/// A step of an outline, with the rows in which it is undefined.
pub struct OutlineStep<'a> {
    /// The text as it is written, with its placeholders.
    pub template: &'a str,
    pub rows: Vec<FilledRow<'a>>,
}

pub struct FilledRow<'a> {
    /// The step's text in this row.
    pub text: &'a str,
    /// For each of the template's [`placeholders`], its value if a column has that name.
    pub values: Vec<Option<&'a str>>,
}

impl OutlineStep<'_> {
    /// One shape for all the rows. There is none if the template has no word of its own, since each row then holds
    /// another step.
    pub fn shape(&self, parameters: &Parameters) -> Option<Shape> {
        let template = self.template;
        let mut columns = Vec::new();
        let mut end = 0;
        for (number, name) in placeholders(template).enumerate() {
            let placeholder = format!("<{name}>");
            let start = end + template[end..].find(&placeholder)?;
            end = start + placeholder.len();
            if let Some(values) = self.rows.iter().map(|row| row.values[number]).collect::<Option<Vec<_>>>() {
                columns.push((start..end, Part::Parameter(parameters.narrowest(&values))));
            }
        }
        let fits = |shape: &Shape| {
            let has_word = |part: &Part| matches!(part, Part::Text(text) if text.contains(char::is_alphabetic));
            let set = ShapeSet::new([shape], parameters);
            shape.parts().iter().any(has_word) && self.rows.iter().all(|row| !set.matching(row.text).is_empty())
        };
        // `"<name>"` is a string, unless some value has a quote in it.
        let with_arguments = assemble(template, [columns.clone(), arguments(template, parameters)].concat());
        [with_arguments, assemble(template, columns)].into_iter().find(fits)
    }
}
