//! A map and a set that keep their items in order, in a `Vec`. They are serialized as `BTreeMap` and `BTreeSet` are.
//!
//! A lookup is a binary search, but an insertion or a removal moves all the items after it. So one that grows with the
//! number of scenarios must be filled in order or with `collect`, and not emptied item by item. Otherwise use a `HashMap`.

mod map;
mod set;

use std::cmp::Ordering;

pub use self::map::SortedMap;
pub use self::set::SortedSet;
use super::sort;

/// As `slice::binary_search_by`.
fn search<T>(items: &[T], compare: impl Fn(&T) -> Ordering) -> Result<usize, usize> {
    let (mut start, mut end) = (0, items.len());
    // Items often come in order, so the last is tried first.
    let mut next = end.saturating_sub(1);
    while start < end {
        match compare(&items[next]) {
            Ordering::Less => start = next + 1,
            Ordering::Equal => return Ok(next),
            Ordering::Greater => end = next,
        }
        next = start.midpoint(end);
    }
    Err(start)
}

/// Of the items that are equal, the last is kept.
fn sort_without_repeats<T>(items: &mut Vec<T>, compare: fn(&T, &T) -> Ordering) {
    sort::by(items, compare);
    let mut kept = 0;
    for next in 0..items.len() {
        if next + 1 == items.len() || compare(&items[next], &items[next + 1]).is_ne() {
            items.swap(kept, next);
            kept += 1;
        }
    }
    items.truncate(kept);
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::{SortedMap, SortedSet};

    /// Every list of up to six keys out of four. Each has its position as its value.
    fn lists() -> impl Iterator<Item = Vec<(usize, u32)>> {
        let list = |length, digits| (0..length).map(|at| (digits / 4_usize.pow(at) % 4, at)).collect();
        (0..=6).flat_map(move |length| (0..4_usize.pow(length)).map(move |digits| list(length, digits)))
    }

    #[test]
    fn a_map_behaves_as_a_btree_map() {
        for list in lists() {
            let (mut map, mut model) = (SortedMap::new(), BTreeMap::new());
            for &(key, value) in &list {
                match value % 3 {
                    0 => assert_eq!(map.insert(key, value), model.insert(key, value)),
                    1 => assert_eq!(map.get_or_insert_with(key, || value), model.entry(key).or_insert(value)),
                    _ => assert_eq!(map.remove(&key), model.remove(&key)),
                }
                assert_eq!(*map, Vec::from_iter(model.clone()));
                assert!((0..5).all(|key| map.get(&key) == model.get(&key)));
            }
            assert_eq!(*SortedMap::from_iter(list.clone()), Vec::from_iter(BTreeMap::from_iter(list)));
        }
    }

    #[test]
    fn a_set_behaves_as_a_btree_set() {
        for list in lists() {
            let (mut set, mut model) = (SortedSet::new(), BTreeSet::new());
            for &(key, position) in &list {
                match position % 3 {
                    2 => assert_eq!(set.remove(&key), model.remove(&key)),
                    _ => assert_eq!(set.insert(key), model.insert(key)),
                }
                assert_eq!(set[..], Vec::from_iter(model.clone()));
                assert!((0..5).all(|key| set.contains(&key) == model.contains(&key)));
            }
            let keys = list.iter().map(|(key, _)| *key);
            assert_eq!(SortedSet::from_iter(keys.clone())[..], Vec::from_iter(BTreeSet::from_iter(keys)));
        }
    }

    #[test]
    fn what_is_read_is_put_in_order() {
        let map: SortedMap<String, SortedSet<u8>> = serde_json::from_str(r#"{"b":[0],"a":[2,1,2],"b":[3]}"#).unwrap();
        assert_eq!(serde_json::to_string(&map).unwrap(), r#"{"a":[1,2],"b":[3]}"#);
    }
}
