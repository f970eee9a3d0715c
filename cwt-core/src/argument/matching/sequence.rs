//! Lines, rows or array items, among which `${...}` may stand.

use std::ops::Range;

use super::bindings::Bindings;
use crate::diff::counterparts;

/// What is expected of one line, row or array item. In a list of them, `None` is a gap.
pub trait Item {
    type Actual;

    /// It adds no binding unless it gives `true`.
    fn fits(&self, actual: &Self::Actual, bindings: &mut Bindings) -> bool;

    /// For an actual item that does not fit: the higher, the more likely that it has taken this one's place.
    fn likeness(&self, actual: &Self::Actual) -> usize;

    /// Items with equal keys belong together. That spares comparing each with each.
    fn key(&self) -> String;

    fn key_of(actual: &Self::Actual) -> String;
}

/// One item of the respelled list. The numbers are positions among the expected and the actual items.
#[derive(Clone, Copy)]
pub enum Slot {
    Gap(usize),
    Pair(usize, usize),
    /// An actual item that nothing expects. `like` is the expected item next to it.
    Extra {
        like: Option<usize>,
        actual: usize,
    },
}

pub fn fits<E: Item>(expected: &[Option<E>], actual: &[E::Actual], bindings: &mut Bindings) -> bool {
    let mut done = 0;
    bindings.only_if(|bindings| {
        runs(expected).all(|run| {
            let start = find(expected, &run, actual, done, bindings);
            start.inspect(|start| done = start + run.len()).is_some()
        })
    })
}

/// The stretches between the gaps.
fn runs<E>(expected: &[Option<E>]) -> impl Iterator<Item = Range<usize>> {
    expected.split(Option::is_none).scan(0, |start, run| {
        let range = *start..*start + run.len();
        *start = range.end + 1;
        Some(range)
    })
}

/// The first place from `from` on at which the run fits. That leaves the most for later runs, so none is ever undone.
fn find<E: Item>(
    expected: &[Option<E>],
    run: &Range<usize>,
    actual: &[E::Actual],
    from: usize,
    bindings: &mut Bindings,
) -> Option<usize> {
    let latest = actual.len().checked_sub(run.len())?;
    let first = if run.end == expected.len() { latest.max(from) } else { from };
    let last = if run.start == 0 { 0 } else { latest };
    (first..=last).find(|start| {
        let mut pairs = expected[run.clone()].iter().flatten().zip(&actual[*start..]);
        bindings.only_if(|bindings| pairs.all(|(expected, actual)| expected.fits(actual, bindings)))
    })
}

/// Pairs up lists that do not fit. A run that fits somewhere stays whole, and an expected item with no pair is left out.
pub fn arrange<E: Item>(expected: &[Option<E>], actual: &[E::Actual], bindings: &mut Bindings) -> Vec<Slot> {
    let mut pairs = Vec::new();
    let mut expected_done = 0;
    let mut actual_done = 0;
    for run in runs(expected).filter(|run| !run.is_empty()) {
        let Some(start) = find(expected, &run, actual, actual_done, &mut Bindings::default()) else { continue };
        pairs.extend(most_alike(expected, expected_done..run.start, actual, actual_done..start));
        expected_done = run.end;
        actual_done = start + run.len();
        pairs.extend(run.zip(start..));
    }
    pairs.extend(most_alike(expected, expected_done..expected.len(), actual, actual_done..actual.len()));
    // A gap takes whatever is left over, so there only an item's likeness shows that another has taken its place.
    if expected.iter().any(Option::is_none) {
        let is_alike = |item: &E, other| item.fits(other, &mut Bindings::default()) || item.likeness(other) > 0;
        let found =
            pairs.iter().filter(|(own, other)| expected[*own].as_ref().is_some_and(|it| is_alike(it, &actual[*other])));
        bindings.checks_less |= found.count() < expected.iter().flatten().count();
    }
    with_the_rest(expected, actual.len(), pairs)
}

fn most_alike<E: Item>(
    expected: &[Option<E>],
    own: Range<usize>,
    actual: &[E::Actual],
    others: Range<usize>,
) -> Vec<(usize, usize)> {
    /// More than any likeness.
    const FITS: usize = 1 << 16;
    let items: Vec<_> = own.filter_map(|at| Some((at, expected[at].as_ref()?))).collect();
    let actual = &actual[others.clone()];
    let fits = |item: usize, other: usize| items[item].1.fits(&actual[other], &mut Bindings::default());
    let mut keys: Vec<_> = items.iter().map(|(_, item)| item.key()).collect();
    let other_keys: Vec<_> = actual.iter().map(E::key_of).collect();
    // A key does not show that a pattern fits, so that is tried directly at both ends.
    let head = (0..keys.len()).zip(0..actual.len()).take_while(|&(item, other)| fits(item, other));
    let tail = (0..keys.len()).rev().zip((0..actual.len()).rev()).take_while(|&(item, other)| fits(item, other));
    for (item, other) in tail.chain(head) {
        keys[item].clone_from(&other_keys[other]);
    }
    let likeness =
        |item: usize, other: usize| if fits(item, other) { FITS } else { items[item].1.likeness(&actual[other]) };
    let found = counterparts(&keys, &other_keys, likeness);
    others.zip(found).filter_map(|(other, item)| Some((items[item?].0, other))).collect()
}

/// Between two pairs, a gap takes the actual items. Where there is none, they are extra.
fn with_the_rest<E>(expected: &[Option<E>], actual_count: usize, pairs: Vec<(usize, usize)>) -> Vec<Slot> {
    let mut slots = Vec::new();
    let mut expected_done = 0;
    let mut actual_done = 0;
    for (own, other) in pairs.into_iter().chain([(expected.len(), actual_count)]) {
        match (expected_done..own).find(|at| expected[*at].is_none()) {
            Some(gap) => slots.push(Slot::Gap(gap)),
            None => {
                let like = expected_done.checked_sub(1).or((own < expected.len()).then_some(own));
                slots.extend((actual_done..other).map(|actual| Slot::Extra { like, actual }));
            }
        }
        slots.extend((own < expected.len()).then_some(Slot::Pair(own, other)));
        expected_done = own + 1;
        actual_done = other + 1;
    }
    slots
}
