//! Lays the one-line `Debug` text of a value out over lines, much as `{:#?}` would have.

use std::ops::Range;

/// A piece that is no longer than this stays on one line.
const LINE_BYTES: usize = 50;
/// Brackets that are nested deeper stay on one line, which bounds the work and the indentation.
const MAX_DEPTH: usize = 32;

pub fn lay_out(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    // A hand-written `Debug` may have lines of its own.
    for line in text.split('\n') {
        write(line, "", 0, &mut lines);
    }
    lines
}

fn write(text: &str, ending: &str, depth: usize, lines: &mut Vec<String>) {
    let indent = "    ".repeat(depth);
    let shape = Some(text).filter(|text| text.len() > LINE_BYTES && depth < MAX_DEPTH).and_then(Shape::scan);
    let Shape { widest_group, string_breaks, .. } = shape.unwrap_or_default();
    if let Some(group) = widest_group.filter(|group| !text[group.clone()].trim().is_empty()) {
        let opening = &text[..group.start];
        let closing = &text[group.end..];
        let mut items = split(text[group].trim_matches(' '));
        // Maps and sets print in braces with no name. Equal ones may print in different orders.
        if opening.strip_suffix('{').is_some_and(|before| !before.trim_end().ends_with(char::is_alphanumeric)) {
            items.sort();
        }
        lines.push(format!("{indent}{opening}"));
        for item in items {
            write(item, ",", depth + 1, lines);
        }
        lines.push(format!("{indent}{closing}{ending}"));
    } else {
        let mut start = 0;
        for end in string_breaks {
            lines.push(format!("{indent}{}", &text[start..end]));
            start = end;
        }
        lines.push(format!("{indent}{}{ending}", &text[start..]));
    }
}

/// The items of a comma-separated list.
fn split(list: &str) -> Vec<&str> {
    let commas = Shape::scan(list).unwrap_or_default().commas;
    let starts = [0].into_iter().chain(commas.iter().map(|comma| comma + ", ".len()));
    starts.zip(commas.iter().copied().chain([list.len()])).map(|(start, end)| &list[start..end]).collect()
}

/// The positions in a text, outside all of its brackets, at which it can be broken.
#[derive(Default)]
struct Shape {
    /// The inside of the longest pair of brackets.
    widest_group: Option<Range<usize>>,
    commas: Vec<usize>,
    /// Just after each `\n` in a string.
    string_breaks: Vec<usize>,
}

impl Shape {
    /// `None` means that the brackets or quotes are not balanced, as a hand-written `Debug` may leave them.
    fn scan(text: &str) -> Option<Self> {
        let mut shape = Self::default();
        let mut depth = 0_usize;
        let mut group_start = 0;
        let mut is_in_string = false;
        let mut at = 0;
        while at < text.len() {
            let mut length = 1;
            match (is_in_string, &text.as_bytes()[at..]) {
                (true, [b'\\', escaped, after @ ..]) => {
                    length = 2;
                    if *escaped == b'n' && depth == 0 && !after.starts_with(b"\"") {
                        shape.string_breaks.push(at + length);
                    }
                }
                (_, [b'"', ..]) => is_in_string = !is_in_string,
                (true, _) => {}
                (_, [b'\'', b'\\', _, b'\'', ..]) => length = 4,
                (_, [b'\'', _, b'\'', ..]) => length = 3,
                (_, [b',', b' ', ..]) if depth == 0 => shape.commas.push(at),
                (_, [b'(' | b'[' | b'{', ..]) => {
                    if depth == 0 {
                        group_start = at + 1;
                    }
                    depth += 1;
                }
                (_, [b')' | b']' | b'}', ..]) => {
                    depth = depth.checked_sub(1)?;
                    if depth == 0 && shape.widest_group.as_ref().is_none_or(|widest| widest.len() < at - group_start) {
                        shape.widest_group = Some(group_start..at);
                    }
                }
                _ => {}
            }
            at += length;
        }
        (depth == 0 && !is_in_string).then_some(shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LONG: &str = "a text that is too long to share a line with others";

    #[test]
    fn only_what_is_too_long_is_broken() {
        let lines = lay_out(&format!("Order {{ id: 7, lines: [Some((1, 2)), {LONG:?}], notes: [] }}"));
        let expected = format!(
            "Order {{\n    id: 7,\n    lines: [\n        Some((1, 2)),\n        {LONG:?},\n    ],\n    notes: [],\n}}"
        );
        assert_eq!(lines.join("\n"), expected);
    }

    #[test]
    fn brackets_and_commas_in_strings_and_characters_are_text() {
        let lines = lay_out(&format!("{:?}", ('(', '"', '\'', ',', "a\", [b\\", LONG)));
        assert_eq!(lines[1..6], ["    '(',", "    '\"',", r"    '\'',", "    ',',", r#"    "a\", [b\\","#]);
    }

    #[test]
    fn a_string_is_broken_at_its_line_breaks() {
        let lines = lay_out(&format!("{:?}", format!("{LONG}\nC:\\new\n")));
        assert_eq!(lines, [format!("\"{LONG}\\n"), r#"C:\\new\n""#.into()]);
    }

    #[test]
    fn maps_are_sorted_and_structs_are_not() {
        assert_eq!(lay_out(&format!("{{2: {LONG:?}, 1: 0}}"))[1], "    1: 0,");
        assert_eq!(lay_out(&format!("Point {{ y: 0, x: {LONG:?} }}"))[1], "    y: 0,");
    }

    #[test]
    fn unbalanced_text_stays_as_it_is() {
        for text in [format!("(a, {LONG}"), format!("[a, {LONG}]]"), format!("[a, \"{LONG}]")] {
            assert_eq!(lay_out(&text), [text]);
        }
    }

    #[test]
    fn deep_nesting_is_not_followed() {
        let text = format!("{}{}", "(".repeat(10_000), ")".repeat(10_000));
        assert_eq!(lay_out(&text).len(), 2 * MAX_DEPTH + 1);
    }
}
