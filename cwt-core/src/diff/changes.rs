//! Finds what differs between two lists.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// The search for the fewest changes is quadratic, so huge lists settle for more after this time.
const PATIENCE: Duration = Duration::from_secs(2);

/// The runs of equal and of changed items.
pub fn changes<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let deadline = Instant::now().checked_add(PATIENCE);
    // Equal items get equal numbers, so that the algorithm, which is large, is compiled for one type only.
    let mut known = HashMap::new();
    let mut numbers = Vec::new();
    for item in old.iter().chain(new) {
        let next = known.len();
        numbers.push(*known.entry(item).or_insert(next));
    }
    let (old, new) = numbers.split_at(old.len());
    // `similar::capture_diff` does the same, but has all its other algorithms compiled too.
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut found, old, 0..old.len(), new, 0..new.len(), deadline);
    found.into_inner().into_inner().into_ops()
}
