//! Finds tags that Markdown does not read, and text that it takes for tags.

use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::ast::{Document, Tag, Title};
use crate::gherkin::line::Line;
use crate::gherkin::markdown;
use crate::gherkin::policy_tag::PolicyTag;
use crate::gherkin::syntax::Syntax;
use crate::lint::problems::error_at;

pub fn dropped_tags(document: &Document) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for title in document.titles() {
        errors.extend(tag_without_backticks(document, title));
        if title.tags.is_empty() {
            continue;
        }
        errors.extend(tags_above_prose_heading(document, title));
        for tags in title.tags.chunk_by(|a, b| a.location.line == b.location.line) {
            errors.extend(misread_tag_line(document, tags));
        }
    }
    errors
}

/// Whether the line holds tags and nothing else, with or without their backticks.
pub fn is_tag_line(line: &Line<'_>) -> bool {
    line.text.as_bytes().contains(&b'@') && {
        let mut words = words(line.text).peekable();
        words.peek().is_some() && words.all(|word| word.len() > 1 && word.starts_with('@'))
    }
}

/// Whether the line has nothing but tags in backticks. Nearly all do, so this walks bytes to be quick.
pub fn is_blank_or_well_formed(line: &Line<'_>) -> bool {
    let mut rest = line.text.as_bytes();
    let mut is_in_tag = false;
    loop {
        (rest, is_in_tag) = match (rest, is_in_tag) {
            ([b' ', after @ ..], false) | ([b'`', after @ ..], true) => (after, false),
            ([b'`', b'@', after @ ..], false) | ([b'!'..=b'~', after @ ..], true) => (after, true),
            _ => return rest.is_empty() && !is_in_tag,
        };
    }
}

/// The words before any `#` comment, without the marks that may be put around a tag.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || c == '`');
    let bare = words.map(|word| word.trim_matches([',', '*', '_', '-', '\'', '"', '‘', '’', '´', '\\']));
    bare.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with('#'))
}

/// Looks only right above a heading, because elsewhere `@name` may be a person or a piece of code.
fn tag_without_backticks(document: &Document, title: &Title) -> Option<Diagnostic> {
    let above = (1..title.location.line).rev().map(|number| Line::at(&document.source, number));
    above.filter(|line| !is_blank_or_well_formed(line)).take_while(is_tag_line).find_map(|line| {
        let read = markdown::tags(&line);
        let mut read = read.iter().flat_map(|tag| words(&tag.name)).peekable();
        let dropped = words(line.text).find(|word| read.next_if_eq(word).is_none())?;
        let message = format!("{} is read as prose, and tags nothing", clip(dropped));
        let help = format!("in Markdown, put each tag in backticks: `{}`", clip(dropped));
        Some(error_at(document, line.location(0), message, help))
    })
}

/// Tags pass over a heading that is not Gherkin's, such as a mistyped `Rule:`, and reach only the next that is.
fn tags_above_prose_heading(document: &Document, title: &Title) -> Option<Diagnostic> {
    let mut between = (title.first_line() + 1..title.location.line).map(|number| Line::at(&document.source, number));
    let heading = between.find(|line| markdown::after_hashes(line.text).is_some())?;
    let message = format!("this heading is read as prose, so the tags above it go to line {}", title.location.line);
    let help = "start it with `Rule:` to tag all the scenarios under it, or move the tags down";
    Some(error_at(document, heading.location(0), message, help))
}

/// A line that has a tag in backticks anywhere gives its tags to the next heading, and the rest of it is dropped.
fn misread_tag_line(document: &Document, tags: &[Tag]) -> Option<Diagnostic> {
    let line = Line::at(&document.source, tags[0].location.line);
    if is_blank_or_well_formed(&line) {
        return None;
    }
    if Syntax::of(document).heading(&line).is_some() {
        let message = "a line with a tag in backticks is read as tags alone, so this heading is dropped";
        return Some(error_at(document, line.location(0), message, "put the tag on a line above the heading"));
    }
    if let Some(tag) = tags.iter().find(|tag| tag.name.contains(char::is_whitespace)) {
        let message = format!("`{}` is read as one tag, with its white space", clip(&tag.name));
        return Some(error_at(document, tag.location, message, "put each tag in backticks of its own, with no spaces"));
    }
    // A label, as in "Tags: `@serial`", shows that the tags are meant.
    let is_sentence = words(line.text).any(|word| !word.starts_with('@') && !word.ends_with(':'));
    let tag = tags.iter().find(|tag| is_sentence && PolicyTag::read(&tag.name).is_some())?;
    let message = format!("`{}` stands in a sentence, but it still applies to the next heading", clip(&tag.name));
    Some(error_at(document, tag.location, message, "put it on a line of its own, or take its backticks away"))
}
