//! Replaces whole lines of a text, and finds which old lines can stay.

use std::hash::Hash;

use similar::DiffTag;

/// In a larger run of changed lines, each simply takes the place of the old line at its position.
const MAX_PAIRS_WEIGHED: usize = 250_000;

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
    let mut pending_end = "";
    let mut last_end = "\n";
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
    for change in crate::diff::changes(old, new, None) {
        let (tag, olds, news) = change.as_tag_tuple();
        let pairs = if tag == DiffTag::Replace && olds.len().saturating_mul(news.len()) <= MAX_PAIRS_WEIGHED {
            most_alike(&old[olds.clone()], &new[news.clone()], &likeness)
        } else {
            (0..olds.len().min(news.len())).map(|at| (at, at)).collect()
        };
        for (old_at, new_at) in pairs {
            found[news.start + new_at] = Some(olds.start + old_at);
        }
    }
    found
}

/// Pairs the positions of items, in order, so that the pairs are as alike as they can be.
fn most_alike<T>(old: &[T], new: &[T], likeness: impl Fn(&T, &T) -> usize) -> Vec<(usize, usize)> {
    // `best[i][j]` is the most that the items from `i` and from `j` on can score. Any pair is better than none.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let score = |i: usize, j: usize| 2 * likeness(&old[i], &new[j]) + 1;
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = (score(i, j) + best[i + 1][j + 1]).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let mut pairs = Vec::new();
    let mut i = 0;
    let mut j = 0;
    while i < old.len() && j < new.len() {
        if best[i][j] == score(i, j) + best[i + 1][j + 1] {
            pairs.push((i, j));
            i += 1;
            j += 1;
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// The white space that a line starts with.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(crate::gherkin::is_space).len()]
}
