//! A stable sort that is compiled once.
//!
//! The standard library's is compiled anew for each call, about forty functions at a time, and every user's build waits
//! for that. It allocates on each call, so code that runs for each step should still use the standard one.

use std::cmp::Ordering;

use super::Gather;

/// As `slice::sort_by_key`.
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

/// As `slice::sort_by`.
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    swap_all(items, &sorting_swaps(items.len(), &|a, b| compare(&items[a], &items[b])));
}

/// As `slice::sort_by_cached_key`.
pub fn by_cached_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let keys = items.iter().map_to_vec(key);
    swap_all(items, &sorting_swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
}

/// The positions of that many items, in the order that sorts them. Unoptimized, picking by these is quicker than [`by`].
pub fn positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<_> = (0..length).collect();
    merge_sort(&mut positions, &mut vec![0; length / 2], compare);
    positions
}

fn swap_all<T>(items: &mut [T], swaps: &[(usize, usize)]) {
    for &(a, b) in swaps {
        items.swap(a, b);
    }
}

/// The pairs of positions to swap, in turn.
fn sorting_swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (positions(length, compare), Vec::new());
    for start in 0..length {
        // The item from `start` is handed along a cycle, and each position that it leaves has its own item.
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swaps.push((at, source));
            at = source;
        }
        sources[at] = at;
    }
    swaps
}

/// Unoptimized, this takes half the standard sort's time. `spare` has room for half the positions.
fn merge_sort(positions: &mut [usize], spare: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    let (length, middle) = (positions.len(), positions.len() / 2);
    if middle == 0 {
        return;
    }
    let (first, second) = positions.split_at_mut(middle);
    merge_sort(first, spare, compare);
    merge_sort(second, spare, compare);
    if compare(positions[middle - 1], positions[middle]).is_le() {
        return;
    }
    spare[..middle].copy_from_slice(&positions[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let next = left + right - middle;
        if right < length && matches!(compare(spare[left], positions[right]), Ordering::Greater) {
            (positions[next], right) = (positions[right], right + 1);
        } else {
            (positions[next], left) = (spare[left], left + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn sorts_every_short_list_as_the_standard_library_does() {
        for length in 0..=6 {
            for digits in 0..5_usize.pow(length) {
                // The second field shows whether equal keys have kept their order.
                let mut items: Vec<_> = (0..length).map(|at| (digits / 5_usize.pow(at) % 5, at)).collect();
                let mut expected = items.clone();
                expected.sort_by_key(|(key, _)| *key);
                let mut cached = items.clone();
                super::by_key(&mut items, |(key, _)| *key);
                super::by_cached_key(&mut cached, |(key, _)| *key);
                assert_eq!([&items, &cached], [&expected; 2]);
            }
        }
    }
}
