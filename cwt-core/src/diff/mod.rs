//! Diffs in the messages of failures.
//!
//! A diff is plain text, so that every report has it. It is a heading that ends in `(- expected, + actual)` or
//! `(- left, + right)`, and then lines that start with `- `, `+ ` or two spaces. The first other line ends it.

mod assertion;
mod changes;
mod debug;
mod kinds;
mod lines;
mod pairs;

pub use assertion::{explain_assert_eq, unequal};
use changes::changes;
pub(crate) use kinds::{of_json, of_rows, of_texts};
pub(crate) use pairs::counterparts;

pub(crate) const EXPECTED_ACTUAL: &str = "(- expected, + actual)";
const LEFT_RIGHT: &str = "(- left, + right)";

/// What a line of a message is, for a report that has colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    /// A line of a diff that only the expected or left value has.
    Removed,
    /// A line of a diff that only the actual or right value has.
    Added,
    /// A line of a diff that both values have.
    Unchanged,
    /// A line that is in no diff.
    Other,
}

/// Each line of a message, with its kind. A line that starts with `- ` outside a diff is not a removed one.
pub fn classify_lines(message: &str) -> impl Iterator<Item = (LineKind, &str)> {
    let mut is_in_diff = false;
    message.lines().map(move |line| {
        let kind = match line.get(..2) {
            Some("- ") if is_in_diff => LineKind::Removed,
            Some("+ ") if is_in_diff => LineKind::Added,
            Some("  ") if is_in_diff => LineKind::Unchanged,
            _ => {
                is_in_diff = line.ends_with(EXPECTED_ACTUAL) || line.ends_with(LEFT_RIGHT);
                LineKind::Other
            }
        };
        (kind, line)
    })
}

#[cfg(test)]
mod tests {
    use super::LineKind::{Added, Other, Removed, Unchanged};
    use super::*;

    #[test]
    fn only_lines_under_a_heading_are_removed_or_added() {
        let message = "- a list\nit differs (- left, + right)\n  - same\n- old\n+ \nthe end\n+ 1\n\
                       again (- expected, + actual)\n+ é";
        let kinds: Vec<_> = classify_lines(message).map(|(kind, _)| kind).collect();
        assert_eq!(kinds, [Other, Other, Unchanged, Removed, Added, Other, Other, Other, Added]);
    }
}
