//! Shows what formatting would change, as a unified diff.

use clap::builder::styling::{AnsiColor, Style};
use cwt_core::text::{one_line, visible};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

/// Formatting adds and removes no line, so the two texts are compared line by line. Away from a terminal the diff has
/// the files' exact bytes, so that `git apply` takes it.
pub fn unified(name: &str, old: &str, new: &str, is_for_terminal: bool) -> String {
    let pairs: Vec<_> = old.split_inclusive('\n').zip(new.split_inclusive('\n')).collect();
    let changed: Vec<_> = (0..pairs.len()).filter(|at| pairs[*at].0 != pairs[*at].1).collect();
    let mut diff = Diff { text: format!("--- a/{0}\n+++ b/{0}\n", one_line(name)), is_for_terminal };
    for hunk in changed.chunk_by(|one, next| next - one <= 2 * CONTEXT + 1) {
        let (start, end) = (hunk[0].saturating_sub(CONTEXT), (hunk[hunk.len() - 1] + CONTEXT + 1).min(pairs.len()));
        diff.text += &format!("@@ -{0},{1} +{0},{1} @@\n", start + 1, end - start);
        for run in pairs[start..end].chunk_by(|one, next| (one.0 == one.1) == (next.0 == next.1)) {
            if run[0].0 == run[0].1 {
                run.iter().for_each(|(line, _)| diff.push(' ', None, line));
            } else {
                run.iter().for_each(|(line, _)| diff.push('-', Some(AnsiColor::Red), line));
                run.iter().for_each(|(_, line)| diff.push('+', Some(AnsiColor::Green), line));
            }
        }
    }
    diff.text
}

struct Diff {
    text: String,
    is_for_terminal: bool,
}

impl Diff {
    fn push(&mut self, sign: char, colour: Option<AnsiColor>, line: &str) {
        if self.is_for_terminal {
            let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            let style = Style::new().fg_color(colour.filter(|_| wants_colour).map(Into::into));
            self.text += &format!("{style}{sign}{}{style:#}\n", visible(line.lines().next().unwrap_or_default()));
        } else {
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            self.text += &format!("{sign}{line}{end}");
        }
    }
}
