//! Tokens from Rust that may be half typed.

use proc_macro2::TokenStream;

use crate::file::Span;

const MAX_REPAIRS: usize = 40;

/// Blanks out what cannot be read, so that all other tokens keep their places.
pub fn tokens(text: &str) -> TokenStream {
    let mut text = text.to_owned();
    if text.starts_with('\u{feff}') {
        blank(&mut text, 0..'\u{feff}'.len_utf8());
    }
    if let Ok(tokens) = text.parse() {
        return tokens;
    }
    // An open string would turn the rest of the file inside out, and the error would be far from it.
    let mut start = 0;
    for line in text.clone().split_inclusive('\n') {
        let plain = line.replace(r"\\", "").replace(r#"\""#, "").replace(r#"'"'"#, "");
        if plain.matches('"').count() % 2 == 1 && !line.contains("r#\"") && !line.contains("\"#") {
            blank(&mut text, start..start + line.len());
        }
        start += line.len();
    }
    for _ in 0..MAX_REPAIRS {
        let at = match text.parse::<TokenStream>() {
            Ok(tokens) => return tokens,
            Err(error) => error.span().byte_range().start,
        };
        let Some(culprit) = text.get(at..).and_then(|rest| rest.chars().next()) else { break };
        // A `}` that closes a `(` is nearly always right, and the `(` is what is being typed.
        let at = if culprit == '}' { last_unclosed(&text[..at]).unwrap_or(at) } else { at };
        blank(&mut text, at..at + culprit.len_utf8());
    }
    TokenStream::new()
}

/// The place of the innermost open delimiter at the end of a text.
fn last_unclosed(text: &str) -> Option<usize> {
    let at = text.parse::<TokenStream>().err()?.span().byte_range().start;
    text.get(at..)?.starts_with(['(', '[']).then_some(at)
}

fn blank(text: &mut String, span: Span) {
    text.replace_range(span.clone(), &" ".repeat(span.len()));
}
