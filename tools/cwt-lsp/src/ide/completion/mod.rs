//! What may be typed at the cursor in a feature.

mod steps;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use cwt_core::gherkin::{Dialect, Heading, policy_tag};

use super::Analysis;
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
            let span = ending(typed[keyword.len()..].trim_start()).start..line.end;
            let step = steps::Line {
                typed: &feature.file.text[span.start..offset],
                whole: feature.file.text[span.clone()].trim_end(),
                span,
                keyword: inherit(keyword_before, meaning),
            };
            self.steps(path, &step)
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
