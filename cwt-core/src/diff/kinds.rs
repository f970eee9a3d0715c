//! The diffs of tables, texts and JSON, with what the eye would miss made visible.

use super::lines::{Diff, Extent};
use crate::text::aligned;

pub fn of_rows(expected: &[Vec<String>], actual: &[Vec<String>]) -> String {
    // Padding would hide the spaces at either end of a cell.
    let shown = |cell: &String| {
        let rest = cell.trim_start_matches(' ');
        "·".repeat(cell.len() - rest.len()) + &with_trailing_spaces_shown(rest)
    };
    let rows: Vec<Vec<_>> = expected.iter().chain(actual).map(|row| row.iter().map(shown).collect()).collect();
    let lines = aligned(&rows);
    Diff::new([expected, actual], lines.split_at(expected.len()).into(), Extent::Whole).text()
}

pub fn of_texts(expected: &str, actual: &str) -> String {
    let [old, new] = [expected, actual].map(|text| text.split('\n').collect::<Vec<_>>());
    let [old_shown, new_shown] = [&old, &new].map(|lines| lines.iter().map(|line| shown(line)).collect::<Vec<_>>());
    let note = match (expected.ends_with('\n'), actual.ends_with('\n')) {
        (false, true) => {
            "\nonly the actual text ends with a line break; trim it, or end the doc string with an empty line"
        }
        (true, false) => "\nonly the doc string ends with a line break; remove its empty last line",
        _ => "",
    };
    Diff::new([&old, &new], [&old_shown, &new_shown], Extent::NearChanges).text() + note
}

/// Both values must be laid out over lines in the same way.
pub fn of_json(expected: &str, actual: &str) -> String {
    // Every member ends in a comma here, or else a member would differ just for being the last.
    let with_comma = |line: &str| {
        let is_last_member = line.starts_with(' ') && !line.ends_with([',', '[', '{']);
        shown(line) + if is_last_member { "," } else { "" }
    };
    let [old, new] = [expected, actual].map(|json| json.lines().map(with_comma).collect::<Vec<_>>());
    Diff::new([&old, &new], [&old, &new], Extent::NearChanges).text()
}

/// Spells out the characters that look like a space or like nothing.
fn shown(line: &str) -> String {
    let mut shown = String::with_capacity(line.len());
    // A space before a carriage return is at the end of its line too.
    let (rest, ending) = line.strip_suffix('\r').map_or((line, ""), |rest| (rest, "\\r"));
    for c in with_trailing_spaces_shown(rest).chars() {
        match c {
            '\t' => shown.push('→'),
            ' ' => shown.push(c),
            _ if c.is_control() => shown.extend(c.escape_debug()),
            _ if c.is_whitespace() || is_invisible(c) => {
                shown.extend(c.escape_unicode());
            }
            _ => shown.push(c),
        }
    }
    shown + ending
}

/// The soft hyphen, the zero-width spaces and joiners, the marks of direction, and the byte-order mark.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn with_trailing_spaces_shown(text: &str) -> String {
    let (kept, trailing) = text.split_at(text.trim_end_matches([' ', '\t']).len());
    kept.to_owned() + &trailing.replace(' ', "·")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_that_the_eye_misses_is_shown() {
        assert_eq!(shown("a b\tc\u{a0}d\u{200b}e\u{301} \t \r"), "a b→c\\u{a0}d\\u{200b}e\u{301}·→·\\r");
    }

    #[test]
    fn spaces_at_the_ends_of_a_cell_are_shown() {
        assert_eq!(of_rows(&[vec!["a b".into()]], &[vec![" a b ".into()]]), "- | a b   |\n+ | ·a b· |");
    }
}
