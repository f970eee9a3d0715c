//! Lays out the text of a feature. Nothing here reads or writes a file.
//!
//! Only white space within lines changes. No line is added or removed, so `FILE:LINE` still names the same scenario.

mod check;
mod comments;
mod lines;
mod table;
#[cfg(test)]
mod tests;
mod white_space;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::gherkin;
use cwt_core::source::Source;

use self::check::check;
use self::lines::FreeText;

/// Gives the formatted text, or the errors that keep it from being formatted.
///
/// `name` is what the errors call the file. It also chooses the syntax: Markdown if it ends in `.md`.
pub fn format(name: &str, text: &str) -> Result<String, Vec<Diagnostic>> {
    let source = Source::new(name, text.to_owned());
    let document = gherkin::parse(&source)?;
    let byte_order_mark = &text[..text.len() - source.text.len()];
    let attempt = |free_text| {
        let formatted = assemble(byte_order_mark, &source.text, &lines::lines(&document, free_text));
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
