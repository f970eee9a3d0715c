//! The groups that a step's arguments are made of.
//!
//! The plan keeps only whole arguments. The regex is asked only where there may be groups inside them, since it takes
//! a millisecond to compile when unoptimized.

use cwt_core::definition::Pattern;
use cwt_core::plan::Match;
use cwt_core::step_table::{Capture, StepTable};
use cwt_patterns::parameter::STRING;
use cwt_patterns::regex::Group;

use super::wire;
use crate::describe::utf16_offset;

/// How many groups the pattern has at most, without those inside a `{string}`. Too many only cost the regex.
pub fn max_groups(table: &StepTable, pattern: &Pattern) -> usize {
    let max_in = |regex: &str| regex.matches('(').count() - regex.matches("(?:").count();
    if pattern.is_regex {
        return max_in(pattern.source);
    }
    let others = pattern.parameters.iter().filter(|name| **name != STRING);
    pattern.parameters.len() + others.filter_map(|name| table.parameter_regex(name)).map(max_in).sum::<usize>()
}

/// One for each argument. `max_groups` is that of the definition.
pub fn groups<'a>(table: &StepTable, found: &Match, max_groups: usize, text: &'a str) -> Vec<wire::Group<'a>> {
    let from_plan: Option<Vec<_>> = found.captures.iter().map(|capture| from_plan(capture, text)).collect();
    from_plan.filter(|groups| groups.len() == max_groups).unwrap_or_else(|| from_regex(table, found, text))
}

fn group<'a>(text: &'a str, bytes: Option<(usize, usize)>, children: Option<Vec<wire::Group<'a>>>) -> wire::Group<'a> {
    let Some((start, end)) = bytes else { return wire::Group { start: None, value: None, children } };
    wire::Group { start: Some(utf16_offset(text, start)), value: Some(&text[start..end]), children }
}

/// `None` for a `{string}` with an escape in it.
fn from_plan(capture: Capture, text: &str) -> Option<wire::Group<'_>> {
    let (start, end) = match capture {
        Capture::Absent => return Some(group(text, None, None)),
        Capture::Plain { start, end } => return Some(group(text, Some((start as usize, end as usize)), None)),
        Capture::Quoted { start, end } => (start as usize, end as usize),
    };
    if text[start..end].contains('\\') {
        return None;
    }
    // It has a group for each kind of quotes, and in each of those one for the last escape.
    let inside = |quote| {
        let bytes = (text.as_bytes()[start] == quote).then_some((start + 1, end - 1));
        group(text, bytes, Some(vec![group(text, None, None)]))
    };
    Some(group(text, Some((start, end)), Some(vec![inside(b'"'), inside(b'\'')])))
}

fn from_regex<'a>(table: &StepTable, found: &Match, text: &'a str) -> Vec<wire::Group<'a>> {
    fn with_children<'a>(own: &Group, captures: Option<&regex::Captures<'a>>, text: &'a str) -> wire::Group<'a> {
        let bytes = captures.and_then(|captures| captures.get(own.index)).map(|span| (span.start(), span.end()));
        let children = || own.children.iter().map(|child| with_children(child, captures, text)).collect();
        group(text, bytes, (!own.children.is_empty()).then(children))
    }
    let compiled = table.compiled(found.definition);
    let captures = compiled.regex.captures(text);
    compiled.groups.iter().map(|top| with_children(top, captures.as_ref(), text)).collect()
}
