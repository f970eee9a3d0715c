//! Writes a text between the fences of a doc string.

use super::Refusal;
use super::lines::{Replacement, indentation};
use crate::diff::counterparts;
use crate::gherkin::ast::DocString;
use crate::gherkin::markdown;
use crate::source::Source;

pub fn replacements(source: &Source, old: &DocString, text: &str) -> Result<Vec<Replacement>, Refusal> {
    let opening = old.location.line;
    let closing = old.last_line;
    let fence = if source.is_markdown() { markdown_fence(old, text) } else { plain_fence(old, text)? };
    let is_same_fence = fence == old.delimiter;
    let indent = indentation(source.line(opening));
    let write = |line: &str| match line[indentation(line).len()..].strip_prefix(&fence) {
        _ if line.is_empty() => String::new(),
        Some(rest) => format!("{indent}{}{}{rest}", indentation(line), escaped(&fence)),
        None => format!("{indent}{line}"),
    };

    let old_lines: Vec<_> = old.content.split('\n').take((closing - opening - 1) as usize).collect();
    let new_lines: Vec<_> = text.split('\n').filter(|_| !text.is_empty()).collect();
    let mut replacements: Vec<_> = (opening..=closing).map(|line| Replacement { line, with: Vec::new() }).collect();
    for at in [0, old_lines.len() + 1] {
        let Replacement { line, with } = &mut replacements[at];
        with.push(source.line(*line).replacen(&old.delimiter, &fence, 1));
    }
    // A line that is added follows the last one that has been placed, or else the opening fence.
    let mut last_placed = 0;
    for (line, counterpart) in new_lines.iter().zip(counterparts(&old_lines, &new_lines, |_, _| 0)) {
        last_placed = counterpart.map_or(last_placed, |at| at + 1);
        let Replacement { line: number, with } = &mut replacements[last_placed];
        let stays = is_same_fence && counterpart.is_some_and(|at| old_lines[at] == *line);
        with.push(if stays { source.line(*number).to_owned() } else { write(line) });
    }
    Ok(replacements)
}

/// How plain Gherkin writes a fence inside a doc string.
fn escaped(fence: &str) -> String {
    fence.chars().flat_map(|c| ['\\', c]).collect()
}

/// An escape cannot itself be escaped, so a text that has one needs the other fence.
fn plain_fence(old: &DocString, text: &str) -> Result<String, Refusal> {
    let mut fences = [old.delimiter.as_str(), "\"\"\"", "```"].into_iter();
    fences.find(|fence| !text.contains(&escaped(fence))).map(String::from).ok_or(Refusal::EscapedFences)
}

/// Markdown has no escapes here, so the fence must be longer than any in the text.
fn markdown_fence(old: &DocString, text: &str) -> String {
    let inner = text.split('\n').filter_map(|line| markdown::fence(&line[indentation(line).len()..]));
    "`".repeat(inner.map(|fence| fence.len() + 1).fold(old.delimiter.len(), usize::max))
}
