//! Finds tags that were meant to change how a scenario is run, and do not.

use super::problems::error_at;
use crate::diagnostic::{Diagnostic, clip};
use crate::gherkin::ast::{Document, Tag};
use crate::gherkin::policy_tag::{DEFINITIONS, Definition, PolicyTag, Value};

/// Words that are one slip from a policy tag's name, and make sense as tags of their own.
const ORDINARY_WORDS: [&str; 7] = ["lack", "lick", "loc", "look", "luck", "retro", "serials"];

/// What may follow the number in a tag such as `@timeout-3s`.
const UNITS: [&str; 11] = ["", "s", "ms", "m", "sec", "secs", "seconds", "min", "minutes", "x", "times"];

const BRACKETS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '（', '）'];

/// The errors for policy tags whose value cannot be read. [`errors`](super::errors) includes them.
pub fn unreadable_tags(document: &Document) -> Vec<Diagnostic> {
    first_of_each_heading(document, |tag| Some(unreadable(document, tag, PolicyTag::read(&tag.name)?.err()?)))
}

/// The errors for unreadable policy tags, and for those written in another case or with other separators.
pub fn unusable_tags(document: &Document) -> Vec<Diagnostic> {
    first_of_each_heading(document, |tag| match PolicyTag::read(&tag.name) {
        Some(result) => Some(unreadable(document, tag, result.err()?)),
        None => {
            let (definition, value) = intended(&tag.name, |typed, name| typed == name)?;
            Some(with_spelling(
                Diagnostic::error(no_effect(tag)).at(&document.source, tag.location),
                tag,
                definition,
                value,
            ))
        }
    })
}

/// The warnings for tags whose name is one slip from a policy tag's.
pub fn likely_typos(document: &Document) -> Vec<Diagnostic> {
    first_of_each_heading(document, |tag| {
        let (definition, value) = intended(&tag.name, is_typo)?;
        Some(with_spelling(
            Diagnostic::warning(no_effect(tag)).at(&document.source, tag.location),
            tag,
            definition,
            value,
        ))
    })
}

/// One line may hold any number of tags, and each report quotes the line, so a heading gets only one.
fn first_of_each_heading(document: &Document, check: impl Fn(&Tag) -> Option<Diagnostic>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for title in document.titles() {
        for tag in &title.tags {
            if let Some(problem) = check(tag) {
                found.push(problem);
                break;
            }
        }
    }
    found
}

fn unreadable(document: &Document, tag: &Tag, expected: String) -> Diagnostic {
    error_at(document, tag.location, format!("cannot read `{}`", clip(&tag.name)), expected)
}

fn no_effect(tag: &Tag) -> String {
    format!("`{}` is an ordinary tag, and does not change how a scenario runs", clip(&tag.name))
}

/// The policy tag and its value, if the tag has the shape of a policy tag and `is_near` accepts its letters.
fn intended(tag: &str, is_near: fn(typed: &str, name: &str) -> bool) -> Option<(&'static Definition, &str)> {
    let [b'@', first, second, third, ..] = *tag.as_bytes() else { return None };
    let first = first.to_ascii_lowercase();
    let second = second.to_ascii_lowercase();
    let third = third.to_ascii_lowercase();
    for definition in DEFINITIONS {
        // Another first letter makes another word, as in `@mock` and `@block`. One slip also leaves
        // one of the next two letters among the next two, which quickly rules out most tags.
        if let [a, b, c, ..] = *definition.name.as_bytes()
            && first == a
            && (second == b || second == c || third == b || third == c)
            && let (typed, rest) = split_name(&tag[1..])
            && is_near(&typed, &split_name(definition.name).0)
            && let Some(value) = intended_value(definition, rest)
        {
            return Some((definition, value));
        }
    }
    None
}

/// The letters of the name in lower case, without the separators between them, and the text after it.
fn split_name(tag: &str) -> (String, &str) {
    let mut letters = String::new();
    let mut rest = tag.as_bytes();
    let mut after_name = tag.len();
    while let [byte @ (b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'_' | b'.'), after @ ..] = rest {
        rest = after;
        if byte.is_ascii_alphabetic() {
            letters.push(byte.to_ascii_lowercase() as char);
            after_name = rest.len();
        }
    }
    (letters, &tag[tag.len() - after_name..])
}

fn is_typo(typed: &str, name: &str) -> bool {
    let is_plural = typed.strip_suffix("ies").is_some_and(|stem| name.strip_suffix('y') == Some(stem));
    is_plural
        || (typed.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(typed, name) == 1
            && !ORDINARY_WORDS.contains(&typed))
}

/// The value that the text after a name was meant to give, or `None` if the tag is an ordinary one.
fn intended_value<'t>(definition: &Definition, rest: &'t str) -> Option<&'t str> {
    let value = rest.trim_matches(|c| BRACKETS.contains(&c) || matches!(c, '=' | ':' | '-' | '_' | '.' | ',' | ';'));
    let is_assigned = rest.starts_with(['=', ':']);
    let is_meant = rest.starts_with(BRACKETS)
        || match definition.value {
            Value::Optional => value.is_empty() || is_assigned,
            Value::Names => !value.is_empty() && is_assigned,
            Value::Number => {
                let unit = value.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                unit != value && (is_assigned || UNITS.contains(&unit.trim_start_matches(['-', '_'])))
            }
        };
    is_meant.then_some(value)
}

fn with_spelling(problem: Diagnostic, tag: &Tag, definition: &Definition, value: &str) -> Diagnostic {
    let name = definition.name;
    let meant = if value.is_empty() { format!("@{name}") } else { format!("@{name}({value})") };
    let (problem, advice) = match PolicyTag::read(&meant) {
        Some(Ok(_)) => (problem.replacing(&tag.name, &meant), format!("did you mean `{}`?", clip(&meant))),
        _ => (problem, format!("write it as in `{}`", definition.example)),
    };
    problem.help(format!("{advice}\nif it is a tag of your own, rename it"))
}
