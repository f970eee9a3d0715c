//! What may be typed at the cursor in a feature.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use cwt_core::definition::Keyword;
use cwt_core::gherkin::{Dialect, Heading, policy_tag};
use cwt_core::step_table::StepTable;
use cwt_patterns::parameter::STRING;

use super::Analysis;
use super::navigation::describe;
use super::wording::{Part, parts};
use crate::feature::{Feature, inherit};
use crate::file::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Tag,
    Step,
    Value,
}

#[derive(Debug, Clone)]
pub struct Completion {
    pub kind: CompletionKind,
    pub label: String,
    /// What an editor compares the typed text with, if not the label.
    pub filter: Option<String>,
    /// What it replaces.
    pub span: Span,
    pub text: String,
    /// The text with a tab stop for each argument, in TextMate's syntax.
    pub snippet: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
}

impl Completion {
    fn plain(kind: CompletionKind, span: &Span, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            kind,
            label: text.trim_end().to_owned(),
            filter: None,
            span: span.clone(),
            text,
            snippet: None,
            documentation: None,
        }
    }
}

impl Analysis {
    /// The best come first.
    pub fn completions(&self, path: &Path, offset: usize) -> Vec<Completion> {
        let Some(feature) = self.features.get(path) else { return Vec::new() };
        let (document, number) = (&feature.document, feature.line_number(offset));
        let line = feature.file.line_at(offset);
        let offset = offset.min(line.end);
        let is_markdown = document.source.is_markdown();
        let is_lead = |c: char| c.is_whitespace() || c == '\u{feff}' || (is_markdown && "#*-+`".contains(c));
        let typed = feature.file.text[line.start..offset].trim_start_matches(is_lead);
        let ending = |part: &str| offset - part.len()..offset;
        let is_in_doc_string = (feature.steps().filter_map(|step| step.doc_string.as_ref()))
            .any(|doc| (doc.location.line..=doc.last_line).contains(&number));

        let mut found = if let Some(name) = typed.rsplit_once('<').map(|(_, name)| name).filter(|it| !it.contains('>'))
            && let columns @ [_, ..] = &columns(feature, number)[..]
        {
            let end = if feature.file.text[offset..].starts_with('>') { "" } else { ">" };
            let complete = |column| Completion::plain(CompletionKind::Value, &ending(name), format!("{column}{end}"));
            columns.iter().map(complete).collect()
        } else if is_in_doc_string || typed.starts_with('|') {
            Vec::new()
        } else if let Some((_, code)) = typed.strip_prefix('#').and_then(|rest| rest.split_once("language:")) {
            Dialect::codes()
                .map(|it| Completion::plain(CompletionKind::Value, &ending(code.trim_start()), it))
                .collect()
        } else if typed.starts_with('@') {
            self.tags(feature, &ending(typed.rsplit([' ', '\t', '`']).next().unwrap_or_default()))
        } else if let Some((keyword, meaning)) = document.dialect.step_at(typed) {
            let earlier = feature.steps().take_while(|step| step.location.line < number);
            let keyword_before = earlier.fold(None, |keyword, step| inherit(keyword, step.keyword_type));
            let text = typed[keyword.len()..].trim_start();
            self.steps(path, text, ending(text).start..line.end, inherit(keyword_before, meaning))
        } else if typed.contains([':', '#']) {
            Vec::new()
        } else {
            keywords(feature, number, &ending(typed))
        };
        let mut seen = HashSet::new();
        found.retain(|completion| seen.insert((completion.label.clone(), completion.span.clone())));
        found
    }

    fn tags(&self, feature: &Feature, span: &Span) -> Vec<Completion> {
        let titles =
            self.features.values().flat_map(|other| other.document.titles().into_iter().map(move |it| (other, it)));
        let mut names = BTreeSet::new();
        for (other, title) in titles {
            let is_being_typed =
                |location| std::ptr::eq(&**other, feature) && feature.rest_of_line(location).start == span.start;
            names.extend(title.tags.iter().filter(|tag| !is_being_typed(tag.location)).map(|tag| &*tag.name));
        }
        names
            .into_iter()
            .chain(policy_tag::examples())
            .map(|it| Completion::plain(CompletionKind::Tag, span, it))
            .collect()
    }

    /// `span` is the step's whole text, of which `typed` is before the cursor.
    fn steps(&self, path: &Path, typed: &str, span: Span, keyword: Option<Keyword>) -> Vec<Completion> {
        let mut suites: Vec<_> = self.memberships(path).into_iter().map(|(suite, _)| suite).collect();
        if suites.is_empty() {
            suites.extend(&self.suites);
        }
        let (mut values, mut own, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for suite in suites {
            for (_, definition) in suite.numbered() {
                let step = definition.step;
                if keyword == Some(Keyword::Then) && matches!(step.keyword, Some(Keyword::Given | Keyword::When)) {
                    continue;
                }
                let parts = parts(&step.pattern, &suite.resolver.table);
                for (start, value) in values_after(typed, &parts, &suite.resolver.table) {
                    let span = span.start + start..span.start + typed.len();
                    values.push(Completion::plain(CompletionKind::Value, &span, value));
                }
                let (text, snippet) = written(&parts);
                let label = if step.pattern.is_regex { text.clone() } else { step.pattern.source.to_owned() };
                let (snippet, documentation) = (Some(snippet), Some(describe(definition)));
                // A label has `{int}` where the step has a number, and an editor would drop it for that.
                let filter = has_words_of(&label, typed).then(|| format!("{typed}{label}"));
                let list = if step.keyword == keyword { &mut own } else { &mut others };
                list.push(Completion {
                    kind: CompletionKind::Step,
                    label,
                    filter,
                    span: span.clone(),
                    text,
                    snippet,
                    documentation,
                });
            }
        }
        [values, own, others].concat()
    }
}

/// Whether a label has all the typed words that are no numbers and are outside quotes.
fn has_words_of(label: &str, typed: &str) -> bool {
    let mut words = typed.split('"').step_by(2).flat_map(str::split_whitespace);
    words.all(|word| word.contains(|c: char| c.is_ascii_digit() || c == '<') || label.contains(word))
}

/// The columns of the outline that a line is in.
fn columns(feature: &Feature, line: u32) -> Vec<&str> {
    let scenario = feature.document.backgrounds_and_scenarios().filter(|it| it.title.location.line <= line).last();
    let headers = scenario.iter().flat_map(|it| &it.examples).filter_map(|examples| examples.rows.first());
    headers.flat_map(|header| &header.cells).map(|cell| &*cell.value).collect()
}

fn keywords(feature: &Feature, line: u32, span: &Span) -> Vec<Completion> {
    let (document, is_above) = (&feature.document, |it: &cwt_core::gherkin::ast::Title| it.location.line < line);
    let has_feature = document.sections().next().is_some_and(|section| is_above(&section.title));
    let section = document.sections().filter(|section| is_above(&section.title)).last();
    let has_scenario = section.is_some_and(|it| it.scenarios.iter().any(|scenario| is_above(&scenario.title)));
    let takes_steps = has_scenario || section.is_some_and(|it| it.background.iter().any(|it| is_above(&it.title)));
    let fits = |heading| match heading {
        Heading::Feature => !has_feature,
        Heading::Background => has_feature && !takes_steps,
        Heading::Examples => has_scenario,
        Heading::Rule | Heading::Scenario => has_feature,
    };
    let steps = document.dialect.steps.iter().filter(|_| takes_steps).map(|(keyword, _)| (*keyword).to_owned());
    let headings = document.dialect.headings.iter().filter(|(_, heading)| fits(*heading));
    let texts = steps.chain(headings.map(|(keyword, _)| format!("{keyword}: ")));
    texts.map(|text| Completion::plain(CompletionKind::Keyword, span, text)).collect()
}

/// If what is typed reaches an argument that has few values: where that starts, with each value that fits.
fn values_after(typed: &str, parts: &[Part], table: &StepTable) -> Vec<(usize, String)> {
    let first_word = if let Some(Part::Words(words)) = parts.first() { &words[..] } else { &[] };
    if !first_word.is_empty() && !first_word.iter().any(|word| typed.starts_with(word)) {
        return Vec::new();
    }
    let one_of = |texts: &[String]| texts.iter().map(|text| regex::escape(text)).collect::<Vec<_>>().join("|");
    let (mut before, mut found) = (String::new(), Vec::new());
    for part in parts {
        let regex = match part {
            Part::Words(words) if !words.iter().any(|word| typed.contains(word)) => break,
            Part::Words(words) => one_of(words),
            Part::Open(hir) => hir.to_string(),
            Part::Argument { name, values } => {
                let regex = (!values.is_empty()).then(|| regex::Regex::new(&format!("^{before}")).ok()).flatten();
                if let Some(start) = regex.and_then(|regex| Some(regex.find(typed)?.end())) {
                    let fitting =
                        values.iter().filter(|it| it.to_lowercase().starts_with(&typed[start..].to_lowercase()));
                    found.extend(fitting.filter(|value| !value.is_empty()).map(|value| (start, value.clone())));
                }
                name.as_ref().and_then(|name| table.parameter_regex(name)).unwrap_or(".*?").to_owned()
            }
        };
        before += &format!("(?:{regex})");
    }
    found
}

/// A step for the pattern, as plain text and as a snippet.
fn written(parts: &[Part]) -> (String, String) {
    let escaped = |text: &str, marks: &str| {
        text.chars().flat_map(|c| marks.contains(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    let (mut text, mut snippet, mut stops) = (String::new(), String::new(), 1..);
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
