//! Replaces whole lines of a text, and finds which old lines can stay.

use std::hash::Hash;

use similar::{Algorithm, DiffTag};

/// One line of the old text, and the lines that take its place. None has a line end.
#[derive(Clone)]
pub struct Replacement {
    pub line: u32,
    pub with: Vec<String>,
}

/// New lines end as the line that they replace does. The replacements must be in file order.
pub fn replace(text: &str, replacements: &[Replacement]) -> String {
    let mut replacements = replacements.iter().peekable();
    let mut result = String::with_capacity(text.len());
    // A line end is written only when another line follows, since the last line may have none.
    let (mut pending_end, mut last_end) = ("", "\n");
    for (number, (whole, line)) in (1..).zip(text.split_inclusive('\n').zip(text.lines())) {
        if whole.len() > line.len() {
            last_end = &whole[line.len()..];
        }
        let mut push = |line: &str| result.extend([std::mem::replace(&mut pending_end, last_end), line]);
        match replacements.next_if(|replacement| replacement.line == number) {
            Some(replacement) => replacement.with.iter().for_each(|line| push(line)),
            None => push(line),
        }
    }
    result + if text.ends_with('\n') { pending_end } else { "" }
}

/// For each new item, the position of the old one that it equals or takes the place of. The positions only rise.
pub fn counterparts<T: Ord + Hash>(old: &[T], new: &[T], likeness: impl Fn(&T, &T) -> usize) -> Vec<Option<usize>> {
    let mut found = vec![None; new.len()];
    for change in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, mut olds, mut news) = change.as_tag_tuple();
        while !olds.is_empty() && !news.is_empty() {
            // Where one side has items to spare, one is passed over if the next is a better match.
            let is_better = |old_at: usize, new_at: usize| {
                tag != DiffTag::Equal
                    && likeness(&old[old_at], &new[new_at]) > likeness(&old[olds.start], &new[news.start])
            };
            if olds.len() > news.len() && is_better(olds.start + 1, news.start) {
                olds.start += 1;
            } else if news.len() > olds.len() && is_better(olds.start, news.start + 1) {
                news.start += 1;
            } else {
                found[news.start] = olds.next();
                news.start += 1;
            }
        }
    }
    found
}

/// The white space that a line starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(crate::gherkin::line::is_space).len()]
}
