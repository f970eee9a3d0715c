//! Finds which item of a new list has taken the place of which old one.

use std::hash::Hash;
use std::ops::Range;

use similar::DiffTag;

/// In a larger run of changed items, each simply takes the place of the old one at its position.
const MAX_PAIRS_WEIGHED: usize = 250_000;

/// For each new item, the position of the old one that it equals or takes the place of. The positions only rise.
///
/// `likeness` takes an old and a new position.
pub fn counterparts<T: Eq + Hash>(
    old: &[T],
    new: &[T],
    likeness: impl Fn(usize, usize) -> usize,
) -> Vec<Option<usize>> {
    let mut found = vec![None; new.len()];
    for change in super::changes(old, new) {
        let (tag, olds, news) = change.as_tag_tuple();
        let pairs = if tag == DiffTag::Replace && olds.len().saturating_mul(news.len()) <= MAX_PAIRS_WEIGHED {
            most_alike(olds.clone(), news.clone(), &likeness)
        } else {
            (0..olds.len().min(news.len())).map(|at| (at, at)).collect()
        };
        for (old_at, new_at) in pairs {
            found[news.start + new_at] = Some(olds.start + old_at);
        }
    }
    found
}

/// Pairs items, counted from the start of each range and in order, so that the pairs are as alike as they can be.
fn most_alike(old: Range<usize>, new: Range<usize>, likeness: &dyn Fn(usize, usize) -> usize) -> Vec<(usize, usize)> {
    // `best[i][j]` is the most that the items from `i` and from `j` on can score. Any pair is better than none.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    let score = |i: usize, j: usize| 2 * likeness(old.start + i, new.start + j) + 1;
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
