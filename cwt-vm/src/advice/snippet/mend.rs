//! Undefined steps that need no new definition, but a change to one that is there.

use std::collections::BTreeSet;

use crate::Resolver;
use cwt_core::definition::Pattern;
use cwt_core::plan::Resolution;
use cwt_core::step_table::{Capture, DefinitionId, StepTable};
use cwt_patterns::expression::{self, Piece, escape};

use super::arguments::decimals;
use super::parameters::Parameters;
use super::shape::{INT, Part, Shape};
use super::shape_set::ShapeSet;
use super::steps::Undefined;

/// The definition that would answer if some of its whole numbers could be decimals, and the positions of those.
pub fn too_narrow(
    step: &Undefined<'_>,
    resolver: &Resolver,
    parameters: &Parameters,
) -> Option<(DefinitionId, BTreeSet<usize>)> {
    let decimals: Vec<_> = decimals(step.text, parameters).collect();
    if decimals.is_empty() {
        return None;
    }
    // Each whole number is as long as the decimal that it stands for, so that the captures fit both texts.
    let mut whole = step.text.to_owned();
    decimals.iter().for_each(|range| whole.replace_range(range.clone(), &"1".repeat(range.len())));
    let mut resolutions = step.needs.keywords.iter().map(|keyword| resolver.resolve(&whole, *keyword));
    let first = resolutions.next().filter(|first| resolutions.all(|other| other == *first));
    let Some(Resolution::Defined(found)) = first else { return None };
    let pattern = &resolver.table.step(found.definition).pattern;
    let mut positions = BTreeSet::new();
    for range in decimals {
        let covers = |capture: Capture| matches!(capture, Capture::Plain { start, end } if start as usize <= range.start && range.end <= end as usize);
        let position = found.captures.iter().position(covers)?;
        if !pattern.is_regex {
            let name = pattern.parameters[position];
            let value = found.captures.at(position).value(step.text)?;
            if parameters.takes(name, &value) {
                continue;
            }
            if resolver.table.parameter_regex(name) != resolver.table.parameter_regex(INT) {
                return None;
            }
        }
        positions.insert(position);
    }
    Some((found.definition, positions))
}

/// The expression with `{float}` for the parameters at these positions.
pub fn widened(source: &str, positions: &BTreeSet<usize>) -> String {
    let mut position = 0;
    let widen = |token| {
        let is_parameter = parameter_name(token).is_some();
        position += usize::from(is_parameter);
        if is_parameter && positions.contains(&(position - 1)) { "{float}" } else { token }
    };
    tokens(source).map(widen).collect()
}

/// Cuts an expression into parameters, escaped characters and other characters.
fn tokens(mut source: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match source.chars().next()? {
            '{' => source.find('}').map_or(source.len(), |at| at + 1),
            '\\' => source.chars().take(2).map(char::len_utf8).sum(),
            first => first.len_utf8(),
        };
        let (token, rest) = source.split_at(end);
        source = rest;
        Some(token)
    })
}

fn parameter_name(token: &str) -> Option<&str> {
    token.strip_prefix('{')?.strip_suffix('}')
}

/// The definition whose very pattern the text is, and the pattern that would match the text.
pub fn escaped_exactly(table: &StepTable, text: &str) -> Option<(DefinitionId, String)> {
    let may_be_pattern = text.contains(|c| c == '/' || regex_syntax::is_meta_character(c));
    may_be_pattern.then(|| table.step_ids().find_map(|id| Some((id, escaped(&table.step(id).pattern, text)?))))?
}

fn escaped(pattern: &Pattern, text: &str) -> Option<String> {
    if !pattern.is_regex {
        return (pattern.source == text).then(|| escape(text));
    }
    let rest = pattern.source.strip_prefix('^');
    let start = if rest.is_some() { "^" } else { "" };
    let end = rest.unwrap_or(pattern.source).strip_prefix(text).filter(|end| matches!(*end, "" | "$"))?;
    Some(format!("{start}{}{end}", regex::escape(text)))
}

/// Finds the definitions that would match a step if their `(` and `/` were plain text.
pub struct Unescaped<'p> {
    readings: Vec<(DefinitionId, Shape)>,
    set: ShapeSet<'p>,
}

impl<'p> Unescaped<'p> {
    pub fn new(table: &StepTable, parameters: &'p Parameters) -> Self {
        let reading = |id| {
            let pattern = table.step(id).pattern;
            let is_special = |piece: &Piece| matches!(piece, Piece::Optional(_) | Piece::Alternation(_));
            if pattern.is_regex || !expression::parse(pattern.source).ok()?.iter().any(is_special) {
                return None;
            }
            let part = |token| match parameter_name(token) {
                Some(name) => parameters.known(name).map(Part::Parameter),
                None => Some(Part::Text(token.strip_prefix('\\').unwrap_or(token).to_owned())),
            };
            Some((id, Shape::new(tokens(pattern.source).map(part).collect::<Option<Vec<_>>>()?)))
        };
        let readings: Vec<_> = table.step_ids().filter_map(reading).collect();
        Self { set: ShapeSet::new(readings.iter().map(|(_, shape)| shape), parameters), readings }
    }

    /// Such a definition, and its pattern with the escapes that it needs.
    pub fn find(&self, table: &StepTable, step: &Undefined<'_>) -> Option<(DefinitionId, String)> {
        let read = self.set.matching(step.text).into_iter().min().map(|number| &self.readings[number]);
        read.map(|(id, shape)| (*id, shape.expression())).or_else(|| escaped_exactly(table, step.text))
    }
}
