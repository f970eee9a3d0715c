//! Measures and changes the white space around a line's text.

use cwt_core::gherkin::is_space;

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The column that a line's text starts in, from 0. Tab stops are four apart, as in Markdown.
pub fn indent_of(line: &str) -> usize {
    line.chars().take_while(|c| is_space(*c)).fold(0, |at, c| if c == '\t' { at / 4 * 4 + 4 } else { at + 1 })
}

pub fn indented(indent: usize, text: &str) -> String {
    if text.is_empty() { String::new() } else { " ".repeat(indent) + text }
}
