//! The parameter types, as a snippet needs them: which text is a value of which type.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use cwt_core::step_table::StepTable;
use cwt_patterns::parameter::{BUILT_IN, STRING};
use regex::{Regex, RegexBuilder};

use super::shape::{ANYTHING, FLOAT, INT, WORD};

/// A value of a custom type is looked for only this far, so that a long step takes no longer than its length.
const MAX_CUSTOM_BYTES: usize = 256;
/// A type that takes one of these takes any word or any string, and so says nothing about a step.
const NONSENSE: [&str; 2] = ["xqzv", "\"xqzv\""];

/// One type's regex. Each form of it is compiled when it is first needed.
struct Matcher {
    source: &'static str,
    is_built_in: bool,
    anywhere: OnceCell<Regex>,
    at_start: OnceCell<Regex>,
    whole: OnceCell<Regex>,
}

impl Matcher {
    fn compiled<'m>(&self, cell: &'m OnceCell<Regex>, before: &str, after: &str) -> &'m Regex {
        let builder = || RegexBuilder::new(&format!("{before}(?:{}){after}", self.source));
        cell.get_or_init(|| builder().size_limit(usize::MAX).build().expect("the attribute has checked its regex"))
    }
}

pub struct Parameters {
    matchers: BTreeMap<&'static str, Matcher>,
    /// The user's types that are particular enough to suggest, in source order.
    suggested: Vec<&'static str>,
}

impl Parameters {
    pub fn new(table: &StepTable) -> Self {
        let custom = table.parameter_types.iter().map(|kind| (kind.name, kind.regex, false));
        let all = custom.chain(BUILT_IN.iter().map(|&(name, regex, _)| (name, regex, true)));
        let matcher = |(name, source, is_built_in)| {
            let [anywhere, at_start, whole] = Default::default();
            (name, Matcher { source, is_built_in, anywhere, at_start, whole })
        };
        let mut parameters = Self { matchers: all.map(matcher).collect(), suggested: Vec::new() };
        let is_particular = |name: &&str| !NONSENSE.iter().any(|text| parameters.takes(name, text));
        parameters.suggested = table.parameter_types.iter().map(|kind| kind.name).filter(is_particular).collect();
        parameters
    }

    /// The name as the table keeps it, if there is such a type.
    pub fn known(&self, name: &str) -> Option<&'static str> {
        self.matchers.keys().copied().find(|known| *known == name)
    }

    /// Whether the whole text is a value of the type.
    pub fn takes(&self, name: &str, text: &str) -> bool {
        let matcher = &self.matchers[name];
        name == ANYTHING || matcher.compiled(&matcher.whole, "^", "$").is_match(text)
    }

    /// The lengths that a value of the type might have at the start of the text, shortest first.
    pub fn possible_lengths(&self, name: &str, text: &str) -> impl DoubleEndedIterator<Item = usize> {
        let matcher = &self.matchers[name];
        let first_match = || matcher.compiled(&matcher.at_start, "^", "").find(text);
        let longest = match name {
            ANYTHING => Some(text.len()),
            // The built-in regexes are greedy, so their first match is their longest.
            _ if matcher.is_built_in => first_match().map(|found| found.end()),
            _ => first_match().map(|found| found.end().max(MAX_CUSTOM_BYTES).min(text.len())),
        };
        longest.into_iter().flat_map(|longest| 0..=longest).filter(|length| text.is_char_boundary(*length))
    }

    /// The narrowest type that takes all these values. A whole number is an `{int}`, whatever else may take it.
    pub fn narrowest(&self, values: &[&str]) -> &'static str {
        if values.iter().all(|value| !value.starts_with('+') && value.parse::<i64>().is_ok()) {
            return INT;
        }
        let mut names = self.suggested.iter().copied().chain([FLOAT, STRING, WORD]);
        names.find(|name| values.iter().all(|value| self.takes(name, value))).unwrap_or(ANYTHING)
    }

    /// Where the text has values of the user's types. `is_edge` says at which bytes a value may start and end.
    pub fn custom_values(&self, text: &str, is_edge: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let mut values = Vec::new();
        for name in &self.suggested {
            let matcher = &self.matchers[name];
            let starts = matcher.compiled(&matcher.anywhere, "", "").find_iter(text).map(|found| found.start());
            for start in starts.filter(|start| is_edge(*start)) {
                let mut ranges = self.possible_lengths(name, &text[start..]).map(|length| start..start + length);
                values.extend(
                    ranges.rfind(|range| {
                        !range.is_empty() && is_edge(range.end) && self.takes(name, &text[range.clone()])
                    }),
                );
            }
        }
        values
    }
}
