//! How Gherkin's lines look in a Markdown file.

use super::ast::Tag;
use super::line::Line;
use super::space::is_space;

/// The text of a `#` heading.
pub fn after_hashes(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches('#');
    (1..=6).contains(&(text.len() - rest.len())).then(|| rest.strip_prefix(is_space))?
}

/// The text of a list item.
pub fn after_bullet(text: &str) -> Option<&str> {
    Some(text.strip_prefix(['*', '+', '-'])?.trim_start_matches(is_space))
}

/// Every `` `@tag` `` on the line.
pub fn tags(line: &Line<'_>) -> Vec<Tag> {
    let mut tags = Vec::new();
    let mut rest = line.text;
    let mut offset = 0;
    while let Some(open) = rest.find("`@") {
        offset += rest[..=open].chars().count();
        rest = &rest[open + 1..];
        match rest.split_once('`') {
            Some(("@", _)) => {}
            Some((name, after)) => {
                tags.push(Tag { location: line.location(offset), name: name.into() });
                offset += name.chars().count() + 1;
                rest = after;
            }
            None => break,
        }
    }
    tags
}

/// Whether the line is the `|---|` under a table's header.
pub fn is_separator(line: &Line<'_>) -> bool {
    let is_rule = |value: &str| {
        let value = value.strip_prefix(':').unwrap_or(value);
        let value = value.strip_suffix(':').unwrap_or(value);
        !value.is_empty() && value.bytes().all(|byte| byte == b'-')
    };
    line.text.starts_with('|') && line.row().cells.iter().any(|cell| is_rule(&cell.value))
}

/// Whether the line is a row of a Gherkin table. Tables that are not indented are prose.
pub fn is_row(line: &Line<'_>) -> bool {
    (2..=5).contains(&line.indent) && line.text.starts_with('|') && !is_separator(line)
}

/// The backticks that open a code block.
pub fn fence(text: &str) -> Option<&str> {
    let length = text.len() - text.trim_start_matches('`').len();
    (length >= 3).then(|| &text[..length])
}
