//! Completes a step. Editors accept a suggestion on Tab and on Enter, so none may cost the user what they have typed.

use std::path::Path;

use cwt_core::definition::Keyword;
use cwt_core::step_table::StepTable;
use cwt_patterns::parameter::STRING;
use regex::Regex;

use super::{Completion, CompletionKind};
use crate::file::Span;
use crate::ide::navigation::describe;
use crate::ide::wording::{Part, parts};
use crate::ide::{Analysis, Suite};
use crate::link::Definition;

/// A step that is being typed, without its keyword.
pub struct Line<'t> {
    /// Its text before the cursor.
    pub typed: &'t str,
    /// All its text, without white space at the end.
    pub whole: &'t str,
    /// From its start to the end of the line.
    pub span: Span,
    pub keyword: Option<Keyword>,
}

/// A part of a pattern that the cursor may be in.
#[derive(Clone, Copy)]
struct Stop {
    /// The part's position, or the number of parts if all are typed.
    part: usize,
    /// Where it starts in the typed text.
    start: usize,
}

impl Analysis {
    pub(super) fn steps(&self, path: &Path, line: &Line<'_>) -> Vec<Completion> {
        let mut suites: Vec<&Suite> = self.memberships(path).into_iter().map(|(suite, _)| suite).collect();
        if suites.is_empty() {
            suites.extend(&self.suites);
        }
        let mut values = Vec::new();
        let mut own = Vec::new();
        let mut others = Vec::new();
        let mut is_finished = false;
        for suite in suites {
            let resolution = suite.resolver.resolve(line.whole, line.keyword);
            for (id, definition) in suite.numbered() {
                let step = definition.step;
                if line.keyword == Some(Keyword::Then) && matches!(step.keyword, Some(Keyword::Given | Keyword::When)) {
                    continue;
                }
                let parts = parts(&step.pattern, &suite.resolver.table);
                let stops = stops(line.typed, &parts, &suite.resolver.table);
                // The resolver does not know what a placeholder stands for.
                let fits_an_outline = line.typed.contains('<') && stops.iter().any(|stop| stop.part == parts.len());
                if fits_an_outline || resolution.matches().iter().any(|found| found.definition == id) {
                    is_finished = true;
                    continue;
                }
                values.extend(stops.iter().flat_map(|stop| line.values(&parts, *stop)));
                let list = if step.keyword == line.keyword { &mut own } else { &mut others };
                list.extend(line.step(definition, &parts, &stops));
            }
        }
        // After a finished step, Enter must start a new line. A space shows that the user wants a longer step.
        if is_finished && line.typed == line.whole { Vec::new() } else { [values, own, others].concat() }
    }
}

impl Line<'_> {
    /// The values that fit, if the stop is at an argument that has few.
    fn values(&self, parts: &[Part], stop: Stop) -> Vec<Completion> {
        let Some(Part::Argument { values, .. }) = parts.get(stop.part) else { return Vec::new() };
        let begun = self.typed[stop.start..].to_lowercase();
        let span = self.span.start + stop.start..self.span.start + self.typed.len();
        let fitting = values.iter().filter(|value| !value.is_empty() && value.to_lowercase().starts_with(&begun));
        fitting.map(|value| Completion::plain(CompletionKind::Value, &span, value)).collect()
    }

    /// The whole step, with the arguments that are typed already. `None` if it would overwrite one.
    fn step(&self, definition: &Definition, parts: &[Part], stops: &[Stop]) -> Option<Completion> {
        // What follows the cursor may be the rest of a snippet that is being filled in.
        if self.typed.len() < self.whole.len() {
            return None;
        }
        let pattern = &definition.step.pattern;
        let label = if pattern.is_regex { written("", parts).0 } else { pattern.source.to_owned() };
        let follows_an_argument = |stop: &&Stop| parts[..stop.part].iter().any(is_argument);
        let resumed = stops.last().filter(follows_an_argument);
        let unknown: Vec<_> = self.typed.split_whitespace().filter(|word| !label.contains(word)).collect();
        let is_value = |word: &&str| word.contains(|c: char| c.is_ascii_digit() || "\"'<".contains(c));
        let (text, snippet) = match resumed {
            Some(stop) => written(&self.typed[..stop.start], &parts[stop.part..]),
            None if unknown.iter().any(is_value) => return None,
            None => written("", parts),
        };
        Some(Completion {
            kind: CompletionKind::Step,
            // A label has `{int}` where the step has a number, and an editor would drop it for that.
            filter: (resumed.is_some() || unknown.is_empty()).then(|| format!("{}{label}", self.typed)),
            label,
            span: self.span.clone(),
            text,
            snippet: Some(snippet),
            documentation: Some(describe(definition)),
        })
    }
}

fn is_argument(part: &Part) -> bool {
    matches!(part, Part::Argument { .. })
}

/// Each way to read the typed text as the pattern's beginning, from its first argument on. The furthest comes last.
fn stops(typed: &str, parts: &[Part], table: &StepTable) -> Vec<Stop> {
    if matches!(parts.first(), Some(Part::Words(words)) if !words.iter().any(|word| typed.starts_with(word))) {
        return Vec::new();
    }
    let one_of = |texts: &[String]| texts.iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|");
    let first_argument = parts.iter().position(is_argument).unwrap_or(usize::MAX);
    let mut before = String::new();
    let mut found = Vec::new();
    for part in 0..=parts.len() {
        // A regex is slow to compile, and most patterns are ruled out by their words.
        if part >= first_argument
            && let Ok(regex) = Regex::new(&format!("^{before}$"))
        {
            let start = possible_starts(typed, parts.get(part)).find(|start| regex.is_match(&typed[..*start]));
            found.extend(start.map(|start| Stop { part, start }));
        }
        let regex = match parts.get(part) {
            Some(Part::Words(words)) if words.iter().any(|word| typed.contains(word)) => one_of(words),
            Some(Part::Words(_)) | None => break,
            Some(Part::Open(hir)) => hir.to_string(),
            Some(Part::Argument { name, values }) => match name.as_ref().and_then(|name| table.parameter_regex(name)) {
                Some(regex) => format!("(?:{regex})|<[^>]*>"),
                None if values.is_empty() => ".+".to_owned(),
                None => one_of(values) + "|<[^>]*>",
            },
        };
        before += &format!("(?:{regex})");
    }
    found
}

/// The places from which the rest of the typed text begins one of the part's texts.
fn possible_starts<'a>(typed: &'a str, part: Option<&'a Part>) -> impl Iterator<Item = usize> + 'a {
    let texts = match part {
        Some(Part::Words(texts) | Part::Argument { values: texts, .. }) => &texts[..],
        Some(Part::Open(_)) | None => &[],
    };
    let begins_a_text = move |start: &usize| {
        let rest = &typed[*start..];
        texts.iter().any(|text| text.len() > rest.len() && text.to_lowercase().starts_with(&rest.to_lowercase()))
    };
    typed.char_indices().map(|(start, _)| start).filter(begins_a_text).chain([typed.len()])
}

/// `kept` and then the parts, as plain text and as a snippet.
fn written(kept: &str, parts: &[Part]) -> (String, String) {
    let escaped = |text: &str, marks: &str| {
        text.chars().flat_map(|c| marks.contains(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    let (mut text, mut snippet, mut stops) = (kept.to_owned(), escaped(kept, r"\$}"), 1..);
    for part in parts {
        let mut stop = |rest: String| format!("${{{}{rest}}}", stops.next().unwrap_or_default());
        let (plain, code) = match part {
            Part::Words(words) if words.len() == 1 => (words[0].clone(), escaped(&words[0], r"\$}")),
            // A choice cannot be empty, so optional text is a stop that one key deletes.
            Part::Words(words) | Part::Argument { values: words, .. } if words.iter().any(String::is_empty) => {
                let longest = words.last().cloned().unwrap_or_default();
                let code = stop(format!(":{}", escaped(&longest, r"\$}")));
                (longest, code)
            }
            Part::Words(words) | Part::Argument { values: words, .. } if !words.is_empty() => {
                let choices: Vec<_> = words.iter().map(|word| escaped(word, r"\,|")).collect();
                (words[0].clone(), stop(format!("|{}|", choices.join(","))))
            }
            Part::Argument { name: Some(name), .. } if name == STRING => {
                ("\"\"".to_owned(), format!("\"{}\"", stop(String::new())))
            }
            Part::Argument { name: Some(name), .. } if !name.is_empty() => {
                (format!("{{{name}}}"), stop(format!(":{}", escaped(name, r"\$}"))))
            }
            Part::Argument { .. } => ("{}".to_owned(), stop(":value".to_owned())),
            Part::Words(_) | Part::Open(_) => (" ".to_owned(), stop(": ".to_owned())),
        };
        text += &plain;
        snippet += &code;
    }
    (text, snippet)
}
