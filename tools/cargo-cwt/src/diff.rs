//! Shows what a command would change in a file, as a unified diff.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use clap::builder::styling::{AnsiColor, Style};
use cwt_core::text::{one_line, visible};
use similar::{Algorithm, ChangeTag, capture_diff_slices, group_diff_ops};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// `None` for `old` means that the file is new.
pub fn print(name: &str, old: Option<&str>, new: &str) {
    // The reader may be `head`.
    _ = io::stdout().write_all(unified(name, old, new, io::stdout().is_terminal()).as_bytes());
}

/// Away from a terminal the diff has the file's exact bytes, so that `git apply` takes it.
fn unified(name: &str, old: Option<&str>, new: &str, is_for_terminal: bool) -> String {
    let name = one_line(name);
    let old_name = if old.is_some() { format!("a/{name}") } else { "/dev/null".to_owned() };
    let mut text = format!("--- {old_name}\n+++ b/{name}\n");
    // For git, only a line feed ends a line.
    let old: Vec<_> = old.unwrap_or_default().split_inclusive('\n').collect();
    let new: Vec<_> = new.split_inclusive('\n').collect();
    for hunk in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT) {
        let Some((first, last)) = hunk.first().zip(hunk.last()) else { continue };
        let old_lines = span(first.old_range().start..last.old_range().end);
        let new_lines = span(first.new_range().start..last.new_range().end);
        text += &format!("@@ -{old_lines} +{new_lines} @@\n");
        for change in hunk.iter().flat_map(|operation| operation.iter_changes(&old, &new)) {
            text += &line(change.tag(), change.value(), is_for_terminal);
        }
    }
    text
}

/// Lines count from 1, but an empty span is named by the line before it.
fn span(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

fn line(tag: ChangeTag, line: &str, is_for_terminal: bool) -> String {
    let (sign, colour) = match tag {
        ChangeTag::Equal => (' ', None),
        ChangeTag::Delete => ('-', Some(AnsiColor::Red)),
        ChangeTag::Insert => ('+', Some(AnsiColor::Green)),
    };
    if !is_for_terminal {
        let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        return format!("{sign}{line}{end}");
    }
    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let style = Style::new().fg_color(colour.filter(|_| wants_colour).map(Into::into));
    format!("{style}{sign}{}{style:#}\n", visible(line.lines().next().unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_file_and_a_lone_carriage_return_are_shown_as_git_takes_them() {
        assert_eq!(unified("f", None, "a\rb\n", false), "--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+a\rb\n");
    }
}
