//! Diffs for `assert_eq!` and `check_eq!`.

use super::LEFT_RIGHT;
use super::debug::lay_out;
use super::lines::{Diff, Extent};
use crate::text::width;

/// Two values that are no wider than this are easy to compare by eye, one above the other.
const SHORT_WIDTH: usize = 60;

const LEFT: &str = "\n  left: ";
const RIGHT: &str = "\n right: ";

/// Rewrites the message of a failed `assert_eq!` whose values are long as a diff. Any other message stays as it is.
pub fn explain_assert_eq(message: String) -> String {
    // If the user's own message or a value has such a label in it, there is no telling where the values start.
    if message.starts_with("assertion `left == right` failed")
        && [LEFT, RIGHT].iter().all(|label| message.matches(label).count() == 1)
        && let Some((heading, values)) = message.split_once(LEFT)
        && let Some((left, right)) = values.split_once(RIGHT)
    {
        return unequal(heading, left, right);
    }
    message
}

/// The message for two values that should be equal, from their `Debug` texts.
///
/// Long values are shown as a diff. If that leaves out equal parts, the whole left value follows it, so that both
/// values can still be worked out.
pub fn unequal(heading: &str, left: &str, right: &str) -> String {
    if [left, right].iter().any(|value| width(value) > SHORT_WIDTH || value.contains('\n')) {
        let old = lay_out(left);
        let new = lay_out(right);
        // Unequal values may print alike, as `NaN` does.
        if old != new {
            let diff = Diff::new([&old, &new], [&old, &new], Extent::NearChanges);
            let whole = if diff.is_shortened { format!("\nleft, in full: {left}") } else { String::new() };
            return format!("{heading}\nthe values differ {LEFT_RIGHT}\n{}{whole}", diff.text());
        }
    }
    format!("{heading}{LEFT}{left}{RIGHT}{right}")
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    /// The real macro's message, so that a change in the standard library shows here.
    fn message_of<T: PartialEq + Debug>(left: T, right: T, note: &str) -> String {
        *catch_unwind(AssertUnwindSafe(|| assert_eq!(left, right, "{note}"))).unwrap_err().downcast().unwrap()
    }

    #[test]
    fn long_values_become_a_diff_and_the_whole_left_one_follows() {
        let left: Vec<_> = (100..130).collect();
        let right: Vec<_> = (100..129).chain([7]).collect();
        assert_eq!(
            explain_assert_eq(message_of(&left, &right, "why")),
            format!(
                "assertion `left == right` failed: why\nthe values differ (- left, + right)\n  \
                 … 27 equal lines\n      126,\n      127,\n      128,\n-     129,\n+     7,\n  ]\n\
                 left, in full: {left:?}"
            )
        );
    }

    #[test]
    fn a_diff_that_shows_everything_is_not_followed_by_a_value() {
        let text = |end| format!("{}\n{end}", "a".repeat(70));
        assert!(explain_assert_eq(message_of(text("b"), text("c"), "")).ends_with("\\n\n- b\"\n+ c\""));
    }

    #[test]
    fn other_messages_stay_as_they_are() {
        for message in [
            message_of(1, 2, "short"),
            message_of([f64::NAN; 30], [f64::NAN; 30], "they print alike"),
            message_of([1; 30], [2; 30], "an inner failure:\n  left: 1\n right: 2"),
            format!("assertion `left != right` failed\n  left: {0:?}\n right: {0:?}", [1; 30]),
        ] {
            assert_eq!(explain_assert_eq(message.clone()), message);
        }
    }
}
