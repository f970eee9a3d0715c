//! Writes the diff of two lists of lines.

use similar::DiffTag;

use crate::text::width;

/// How many equal lines are shown on each side of a change.
const CONTEXT_LINES: usize = 3;
/// In a line that is wider, the change is hard to find by eye, and gets a mark.
const MARKED_WIDTH: usize = 40;
/// A line that is wider would wrap, so its equal ends are cut.
const CUT_WIDTH: usize = 100;
/// How many equal characters are then left on each side of the change.
const CONTEXT_CHARS: usize = 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// Leaves out what is equal and far from any change.
    NearChanges,
}

/// The lines of a diff, without its heading.
pub struct Diff {
    lines: Vec<String>,
    extent: Extent,
    /// Whether something equal is left out.
    pub is_shortened: bool,
}

impl Diff {
    /// Compares `old` with `new`. The `shown` lines are written in their place, position by position.
    pub fn new<Line: Eq + std::hash::Hash>(
        [old, new]: [&[Line]; 2],
        [old_shown, new_shown]: [&[String]; 2],
        extent: Extent,
    ) -> Self {
        let mut diff = Self { lines: Vec::new(), extent, is_shortened: false };
        let changes = super::changes(old, new);
        for (at, change) in changes.iter().enumerate() {
            match change.as_tag_tuple() {
                (DiffTag::Equal, old, _) => diff.equal(&old_shown[old], at > 0, at + 1 < changes.len()),
                (_, old, new) => diff.changed(&old_shown[old], &new_shown[new]),
            }
        }
        diff
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    fn push(&mut self, sign: char, lines: &[String]) {
        self.lines.extend(lines.iter().map(|line| format!("{sign} {line}")));
    }

    fn equal(&mut self, lines: &[String], follows_change: bool, precedes_change: bool) {
        let [head, tail] = [follows_change, precedes_change].map(|is_near| if is_near { CONTEXT_LINES } else { 0 });
        let hidden = lines.len().saturating_sub(head + tail);
        // The note that stands for the lines is a line too, so hiding a few gains nothing.
        if self.extent == Extent::Whole || hidden <= CONTEXT_LINES {
            return self.push(' ', lines);
        }
        self.is_shortened = true;
        self.push(' ', &lines[..head]);
        self.push(' ', &[format!("… {hidden} equal lines")]);
        self.push(' ', &lines[head + hidden..]);
    }

    fn changed(&mut self, old: &[String], new: &[String]) {
        let pairs: Vec<_> = old.iter().zip(new).map(|(old, new)| (old, new, Edit::find(old, new))).collect();
        if old.len() != new.len() || pairs.iter().all(|(.., edit)| edit.is_none()) {
            self.push('-', old);
            return self.push('+', new);
        }
        for (old, new, edit) in pairs {
            match edit {
                Some(edit) => self.marked(&edit),
                None => self.lines.extend([format!("- {old}"), format!("+ {new}")]),
            }
        }
    }

    fn marked(&mut self, &Edit { before, old, new, after }: &Edit<'_>) {
        let changed_width = width(old).max(width(new));
        let mut before = before.to_owned();
        let mut after = after.to_owned();
        if self.extent == Extent::NearChanges && width(&before) + changed_width + width(&after) > CUT_WIDTH {
            if let Some((cut, c)) = before.char_indices().nth_back(CONTEXT_CHARS) {
                before.replace_range(..cut + c.len_utf8(), "…");
                self.is_shortened = true;
            }
            if let Some((cut, _)) = after.char_indices().nth(CONTEXT_CHARS) {
                after.replace_range(cut.., "…");
                self.is_shortened = true;
            }
        }
        let mark = format!("  {}{}", " ".repeat(width(&before)), "^".repeat(changed_width.max(1)));
        self.lines.extend([format!("- {before}{old}{after}"), format!("+ {before}{new}{after}"), mark]);
    }
}

/// Two long lines that are mostly the same, as their equal ends and the parts between those.
struct Edit<'t> {
    before: &'t str,
    old: &'t str,
    new: &'t str,
    after: &'t str,
}

impl<'t> Edit<'t> {
    fn find(old: &'t str, new: &'t str) -> Option<Self> {
        let widest = width(old).max(width(new));
        let (before, old) = old.split_at(equal_bytes(old.chars(), new.chars()));
        let new = &new[before.len()..];
        let (old, after) = old.split_at(old.len() - equal_bytes(old.chars().rev(), new.chars().rev()));
        let new = &new[..new.len() - after.len()];
        (widest > MARKED_WIDTH && 2 * (width(before) + width(after)) >= widest).then_some(Self {
            before,
            old,
            new,
            after,
        })
    }
}

/// The length of the equal start of two texts.
fn equal_bytes(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).map(|(c, _)| c.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn diff(old: &[String], new: &[String]) -> Diff {
        Diff::new([old, new], [old, new], Extent::NearChanges)
    }

    #[test]
    fn lines_far_from_a_change_are_counted() {
        let old: Vec<_> = (1..=14).map(|number| number.to_string()).collect();
        let mut new = old.clone();
        new[8] = "nine".into();
        let diff = diff(&old, &new);
        assert_eq!(diff.text(), "  … 5 equal lines\n  6\n  7\n  8\n- 9\n+ nine\n  10\n  11\n  12\n  13\n  14");
        assert!(diff.is_shortened);
    }

    #[test]
    fn the_mark_stands_under_the_change_also_after_wide_characters() {
        let line = |middle| [format!("{}{middle}{}", "柿".repeat(10), "x".repeat(30))];
        let diff = diff(&line("é"), &line("èè"));
        assert_eq!(diff.lines[2], format!("  {}^^", " ".repeat(20)));
        assert!(!diff.is_shortened);
    }

    #[test]
    fn a_very_long_line_loses_only_its_equal_ends() {
        let line = |middle| [format!("{}{middle}{}", "a".repeat(500), "z".repeat(500))];
        let diff = diff(&line("1"), &line(""));
        let before = "a".repeat(30);
        let after = "z".repeat(30);
        assert_eq!(diff.text(), format!("- …{before}1{after}…\n+ …{before}{after}…\n  {}^", " ".repeat(31)));
        assert!(diff.is_shortened);
    }
}
