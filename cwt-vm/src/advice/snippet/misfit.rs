//! Undefined steps that a definition would answer, but for one word that is no value of a user's parameter type.

use std::ops::Range;

use cwt_core::definition::StepDefinition;
use cwt_core::diagnostic::clip;
use cwt_core::plan::Resolution;
use cwt_core::step_table::{Capture, StepTable};

use super::parameters::Parameters;
use super::steps::Undefined;
use crate::Resolver;
use crate::advice::wordings::regex_source;

/// Each word is tried with each type, so this bounds the work.
const MAX_WORDS: usize = 60;
/// What may stand around a value in a sentence.
const PUNCTUATION: [char; 10] = ['"', '\'', '(', ')', ',', '.', ':', ';', '!', '?'];

/// A text that stands where a definition has a parameter, and that the parameter's type does not take.
pub struct Misfit {
    /// The definition.
    pub definition: &'static StepDefinition,
    value: String,
    /// The type's name and its regex.
    kind: (&'static str, &'static str),
    /// Whether it has digits, as the type's values do. A mere word may well be meant as another step.
    pub(super) is_like_a_value: bool,
}

impl Misfit {
    /// The sentence that the definition follows.
    pub(super) fn complaint(&self) -> String {
        let (name, regex) = self.kind;
        format!("`{}` is no {{{name}}}, which takes /{regex}/. Otherwise this would match:", clip(&self.value))
    }
}

/// One value of each of the user's parameter types, to try in a step.
pub struct Samples(Vec<(&'static str, &'static str, String)>);

impl Samples {
    pub fn new(table: &StepTable) -> Self {
        let kinds = table.parameter_types.iter();
        Self(kinds.filter_map(|it| Some((it.name, it.regex, regex_source(it.regex).into_iter().next()?))).collect())
    }

    pub fn misfit(&self, step: &Undefined<'_>, resolver: &Resolver, parameters: &Parameters) -> Option<Misfit> {
        let keyword = *step.needs.keywords.first()?;
        self.0.iter().find_map(|(name, regex, sample)| {
            spans(step.text, sample.split_whitespace().count()).into_iter().find_map(|span| {
                let value = &step.text[span.clone()];
                let text = [&step.text[..span.start], sample, &step.text[span.end..]].concat();
                let Resolution::Defined(found) = resolver.resolve(&text, keyword) else { return None };
                let definition = resolver.table.step(found.definition);
                let there = Capture::Plain { start: span.start as u32, end: (span.start + sample.len()) as u32 };
                let position = found.captures.iter().position(|capture| capture == there)?;
                let is_misfit =
                    definition.pattern.parameters.get(position) == Some(name) && !parameters.takes(name, value);
                let is_like_a_value = [value, sample].iter().all(|text| text.contains(char::is_numeric));
                is_misfit.then(|| Misfit { definition, value: value.to_owned(), kind: (name, regex), is_like_a_value })
            })
        })
    }
}

/// Each run of up to this many words: first without the punctuation around it, then with that.
fn spans(text: &str, most_words: usize) -> Vec<Range<usize>> {
    let start_of = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let words: Vec<_> = text.split_whitespace().take(MAX_WORDS).collect();
    let mut spans = Vec::new();
    for run in (1..=most_words).flat_map(|length| words.windows(length)) {
        let last = run[run.len() - 1];
        let whole = &text[start_of(run[0])..start_of(last) + last.len()];
        let parts = [whole.trim_matches(PUNCTUATION), whole].into_iter().filter(|part| !part.is_empty());
        spans.extend(parts.map(|part| start_of(part)..start_of(part) + part.len()));
    }
    spans.dedup();
    spans
}
