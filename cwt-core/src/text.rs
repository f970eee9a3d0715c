//! Users' text on a terminal.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

use crate::gherkin::escape_cell;

/// Spells out control characters other than tabs and line breaks, so that they cannot act.
pub fn visible(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| c.is_control() && c != '\t' && c != '\n')
}

/// As [`visible`], and on one line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    spell_out(text, |c| c.is_control() && c != '\t')
}

/// The longest start of the text that has whole characters and at most `max_bytes`.
pub fn start_within(text: &str, max_bytes: usize) -> &str {
    (0..=max_bytes.min(text.len())).rev().find_map(|end| text.get(..end)).unwrap_or_default()
}

/// The text as a Rust string literal. Unlike `{:?}`, it leaves the marks of scripts such as Hindi and Thai as they are.
pub fn string_literal(text: &str) -> String {
    format!("\"{}\"", one_line_in_order(&text.replace('\\', r"\\").replace('"', "\\\"")).replace('\t', r"\t"))
}

/// The text as a line of comment in Rust.
pub fn comment(text: &str) -> String {
    format!("// {}", one_line_in_order(text))
}

/// As [`one_line`], and with the characters that turn the direction of text around spelt out too. rustc refuses those in
/// literals and in comments.
pub fn one_line_in_order(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in one_line(text).chars() {
        match c {
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => safe.extend(c.escape_unicode()),
            _ => safe.push(c),
        }
    }
    safe
}

fn spell_out(text: &str, is_hidden: fn(char) -> bool) -> Cow<'_, str> {
    // Every step's text passes through here, so printable ASCII is skipped eight bytes at a time.
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let mut rest = text.as_bytes();
    while let &[a, b, c, d, e, f, g, h, ref after @ ..] = rest {
        let bytes = u64::from_ne_bytes([a, b, c, d, e, f, g, h]);
        // With no high bit set nothing carries; then a byte below a space stays under 0x80, and DEL reaches it.
        if bytes & (0x80 * EACH) != 0 || (!(bytes + 0x60 * EACH) | (bytes + EACH)) & (0x80 * EACH) != 0 {
            break;
        }
        rest = after;
    }
    while let [byte, after @ ..] = rest
        && (matches!(byte, b' '..=b'~' | 0x80..=0xc1 | 0xc3..) || (*byte == b'\n' && !is_hidden('\n')))
    {
        rest = after;
    }
    if rest.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) { shown.extend(c.escape_debug()) } else { shown.push(c) }
    }
    Cow::Owned(shown)
}

/// How many terminal cells the text takes.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// The widest that a table's column is padded to. One huge cell must not pad every other row to its size.
pub const MAX_PADDED: usize = 200;

/// The rows as Gherkin table lines whose bars line up.
pub fn aligned<Row: AsRef<[String]>>(rows: &[Row]) -> Vec<String> {
    static SPACES: &str = match str::from_utf8(&[b' '; MAX_PADDED]) {
        Ok(spaces) => spaces,
        Err(_) => unreachable!(),
    };
    let mut widths = Vec::new();
    let mut cells = Vec::new();
    for row in rows {
        for (column, value) in row.as_ref().iter().enumerate() {
            let shown = shown_cell(value);
            let width = width(&shown);
            match widths.get_mut(column) {
                Some(widest) if *widest < width => *widest = width.min(MAX_PADDED),
                Some(_) => {}
                None => widths.push(width.min(MAX_PADDED)),
            }
            cells.push((shown, width));
        }
    }
    let mut cells = cells.iter();
    let line = |row: &Row| {
        let mut line = String::from("|");
        for (widest, (shown, width)) in widths[..row.as_ref().len()].iter().zip(&mut cells) {
            line.push(' ');
            line.push_str(shown);
            line.push_str(&SPACES[..widest.saturating_sub(*width)]);
            line.push_str(" |");
        }
        line
    };
    rows.iter().map(line).collect()
}

fn shown_cell(value: &str) -> Cow<'_, str> {
    let mut rest = value.as_bytes();
    while let [b' '..=b'[' | b']'..=b'{' | b'}' | b'~', after @ ..] = rest {
        rest = after;
    }
    if rest.is_empty() { Cow::Borrowed(value) } else { Cow::Owned(one_line(&escape_cell(value)).into_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_and_escapes_line_up() {
        let rows = [["名前", "a|b"], ["x", "y"]].map(|row| row.map(String::from));
        assert_eq!(aligned(&rows), [r"| 名前 | a\|b |", "| x    | y    |"]);
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(visible("a\x1b[31m\n\u{9b}é"), "a\\u{1b}[31m\n\\u{9b}é");
        assert_eq!(one_line("a\nb"), r"a\nb");
        for c in ('\0'..='\u{a0}').filter(|c| *c != '\t') {
            for at in 0..16 {
                let text = format!("{}{c}{}", " ".repeat(at), "~".repeat(16 - at));
                assert_eq!(one_line(&text) != text, c.is_control(), "{text:?}");
            }
        }
    }
}
