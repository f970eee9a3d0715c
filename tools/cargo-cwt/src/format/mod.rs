//! Lays out the text of a feature. Nothing here reads or writes a file.
//!
//! Only white space within lines changes. No line is added or removed, so `FILE:LINE` still names the same scenario.

mod check;
mod comments;
mod layout;
mod table;
#[cfg(test)]
mod tests;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin::{self, is_space};
use cwt_core::source::Source;

use self::check::check;
use self::layout::FreeText;

/// Gives the formatted text, or the errors that keep it from being formatted.
///
/// `name` is what the errors call the file. It also chooses the syntax: Markdown if it ends in `.md`.
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let source = Source::new(name, text.to_owned());
    let document = gherkin::parse(&source)?;
    let byte_order_mark = &text[..text.len() - source.text.len()];
    let attempt = |free_text| {
        let formatted = assemble(byte_order_mark, &source.text, &layout::lines(&document, free_text));
        if formatted == text { Ok(formatted) } else { check(&document, &formatted).map(|()| formatted) }
    };
    // The lints tell a lost step from prose partly by its indentation, so in a few files free text has to stay put.
    attempt(FreeText::Indented).or_else(|_| attempt(FreeText::KeepsItsOffset))
}

/// Gives each new line the end that the old one had.
fn assemble(byte_order_mark: &str, old: &str, lines: &[String]) -> String {
    let mut text = byte_order_mark.to_owned();
    for ((whole, old_line), line) in old.split_inclusive('\n').zip(old.lines()).zip(lines) {
        match &whole[old_line.len()..] {
            // Emptying this last line would remove it.
            "" if line.is_empty() => text.push_str(old_line),
            end => text.extend([line, end]),
        }
    }
    text
}

fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// The column that a line's text starts in, from 0. Tab stops are four apart, as in Markdown.
fn indent_of(line: &str) -> usize {
    line.chars().take_while(|c| is_space(*c)).fold(0, |at, c| if c == '\t' { at / 4 * 4 + 4 } else { at + 1 })
}

fn indented(indent: usize, text: &str) -> String {
    if text.is_empty() { String::new() } else { " ".repeat(indent) + text }
}
