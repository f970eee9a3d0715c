//! Points the paths outside of `use`s at cwt. It reads tokens, so that it also reaches those inside macros.

use std::ops::Range;

use super::declarations::implementation;
use super::imports::{counterpart, missing};
use super::names::{is_shadowed, tokens_outside_uses};
use super::source_file::SourceFile;
use super::syntax::{Token, closing, is_separator, items, range};
use crate::migrate::file::Edits;
use crate::migrate::packages::Needs;

/// The types whose stand-in has another name or crate. Each use is written out, and the import goes.
const RENAMED: [(&str, &str); 4] = [
    ("codegen::Regex", "regex::Regex"),
    ("event::ScenarioFinished", "cwt::Status"),
    ("gherkin::Rule", "str"),
    ("step::Context", "cwt::Step"),
];

/// The statuses for each variant of `ScenarioFinished`. Together they are all, so that a `match` stays exhaustive.
const ENDINGS: [(&str, &[&str]); 4] = [
    ("BeforeHookFailed", &["Failed"]),
    ("StepFailed", &["Failed", "Ambiguous", "FailedAsExpected"]),
    ("StepPassed", &["Passed"]),
    ("StepSkipped", &["Undefined", "Pending", "Skipped", "Ignored"]),
];

pub fn port(source: &SourceFile, needs: &mut Needs) -> Edits {
    let mut edits = Edits::default();
    let words = tokens_outside_uses(&source.tree);
    let plugins = list_plugins(source, &mut edits);
    for (at, word) in words.iter().enumerate() {
        let is_listed = || plugins.iter().any(|plugin| plugin.contains(&word.range.start));
        if source.names.has(&word.text) && !is_listed() && starts_path(source, &words, at) {
            port_path(source, &words[at..], needs, &mut edits);
        }
    }
    edits
}

/// Gives one `to do` to each `impl` of a writer, a parser or a runner, which must go as a whole. Returns where they are.
fn list_plugins(source: &SourceFile, edits: &mut Edits) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (_, item) in items(&source.tree) {
        let is_implemented = |name: &&str| implementation(source, item, name).is_some();
        if let Some(name) = ["Parser", "Runner", "Writer"].into_iter().find(is_implemented) {
            let whole = range(item);
            edits.leave_to_user(whole.start, missing(&format!("cucumber::{name}")));
            found.push(whole);
        }
    }
    found
}

fn starts_path(source: &SourceFile, words: &[Token], at: usize) -> bool {
    match &words[..at] {
        // In `::cucumber`, nothing that could be a module or a type touches the colons.
        [.., before, first, _] if is_separator(&words[at - 2..]) => {
            let is_owner = before.range.end == first.range.start && (before.is_word() || before.is(">"));
            !is_owner && source.names.is_crate(&words[at].text)
        }
        [.., before] if before.is(".") || before.is("$") => false,
        _ => {
            let Token { text, range } = &words[at];
            !source.names.is_crate(text) || !is_shadowed(&source.tree.items, text, range.start)
        }
    }
}

/// `words` starts with the path.
fn port_path(source: &SourceFile, words: &[Token], needs: &mut Needs, edits: &mut Edits) {
    let mut segments = vec![words[0].text.clone()];
    while words.get(segments.len() * 3).is_some_and(Token::is_word) && is_separator(&words[segments.len() * 3 - 2..]) {
        segments.push(words[segments.len() * 3].text.clone());
    }
    let start = words[0].range.start;
    // `::str` would name a crate.
    let start_of_all = source.text()[..start].strip_suffix("::").map_or(start, str::len);
    for count in (1..=segments.len()).rev() {
        let Some(inside) = source.names.resolve_segments(&segments[..count]) else { return };
        let last = count * 3 - 3;
        let end = words[last].range.end;
        if let Some(variant) = inside.strip_prefix("event::ScenarioFinished::") {
            return port_ending(variant, start_of_all, &words[last..], edits);
        } else if let Some((_, new)) = RENAMED.iter().find(|(old, _)| *old == inside) {
            needs.regex |= new.starts_with("regex");
            return edits.replace(start_of_all..end, *new);
        } else if let Some(name) = counterpart(&inside) {
            // A single name stays, and gets its meaning from its import.
            if count > 1 {
                edits.replace(start..end, format!("cwt::{name}"));
            }
            return;
        }
    }
    // If the path starts with something imported, its `use` gets the `to do`.
    if segments.len() > 1 && source.names.is_crate(&segments[0]) {
        edits.leave_to_user(start, missing(&format!("cucumber::{}", segments[1..].join("::"))));
    }
}

/// `words` starts with the variant's name.
fn port_ending(variant: &str, start: usize, words: &[Token], edits: &mut Edits) {
    let Some((_, statuses)) = ENDINGS.iter().find(|(name, _)| *name == variant) else { return };
    let last = if words.get(1).is_some_and(|it| it.is("(")) { closing(words, 1) } else { 0 };
    if words[1..=last].iter().any(|word| word.is_word() && !word.text.starts_with('_')) {
        let advice = "Match `cwt::Status::Failed`, and read the message with `scenario.failure()`.";
        return edits.leave_to_user(start, format!("cwt's status holds no details of a failure.\n{advice}"));
    }
    if variant == "BeforeHookFailed" {
        edits.remark(start, "a failed hook and a failed step are now both `Status::Failed`.");
    }
    let pattern: Vec<_> = statuses.iter().map(|status| format!("cwt::Status::{status}")).collect();
    edits.replace(start..words[last].range.end, pattern.join(" | "));
}
