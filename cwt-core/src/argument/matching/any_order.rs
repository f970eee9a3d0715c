//! Sorts actual rows into the order of the expected ones.
//!
//! This decides nothing: the sorted rows are then compared in order.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, VecDeque};

use super::bindings::Bindings;
use super::pattern::Pattern;
use super::rows::Row;
use super::sequence::Item;
use crate::argument::actual_cell::{ActualCell, rough_key};

/// Each row that differs is compared with no more missing rows than this, which bounds the work.
const MAX_CANDIDATES: usize = 100;

type ActualRow = Vec<ActualCell>;

/// A row that fits none takes the place of the missing row that is most like it, so that a diff shows them together.
/// Any others go to the first gap, or else come last. The order of `actual` has no effect.
pub fn in_order_of(expected: &[Option<Row<'_>>], actual: &[ActualRow]) -> Vec<ActualRow> {
    let mut actual: Vec<_> = actual.iter().collect();
    actual.sort_by_cached_key(|row| Row::key_of(row));
    let owners = Assignment::of(expected, &actual).owners;
    let owned: BTreeSet<_> = owners.iter().flatten().copied().collect();
    let rows = expected.iter().enumerate().filter_map(|(at, row)| Some((at, row.as_ref()?)));
    let mut missing: VecDeque<_> = rows.filter(|(at, _)| !owned.contains(at)).collect();
    let mut most_alike = |row: &ActualRow| {
        let candidates = 0..missing.len().min(MAX_CANDIDATES);
        let best = candidates.min_by_key(|at| Reverse(missing[*at].1.likeness(row)))?;
        missing.remove(best).map(|(position, _)| position)
    };
    let rest = expected.iter().position(Option::is_none).unwrap_or(usize::MAX);
    let place =
        |(row, owner): (&ActualRow, Option<usize>)| (owner.or_else(|| most_alike(row)).unwrap_or(rest), row.clone());
    let mut placed: Vec<_> = actual.into_iter().zip(owners).map(place).collect();
    placed.sort_by_key(|(position, _)| *position);
    placed.into_iter().map(|(_, row)| row).collect()
}

/// Gives as many expected rows as can be an actual row of their own. With wildcards, the first that fits may be the
/// only one for a later row, so this is a maximum bipartite matching.
struct Assignment<'a> {
    expected: &'a [Option<Row<'a>>],
    actual: &'a [&'a ActualRow],
    /// For each actual row, the expected one that has it.
    owners: Vec<Option<usize>>,
    buckets: Vec<Bucket>,
    /// For each expected row that has had its turn, the bucket of its candidates.
    bucket_of: HashMap<usize, usize>,
}

/// The actual rows that roughly agree in some columns.
#[derive(Default)]
struct Bucket {
    rows: Vec<usize>,
    /// All before this have an owner, and a row never loses that.
    first_free: usize,
}

impl<'a> Assignment<'a> {
    fn of(expected: &'a [Option<Row<'a>>], actual: &'a [&'a ActualRow]) -> Self {
        let owners = vec![None; actual.len()];
        let mut assignment = Self { expected, actual, owners, buckets: Vec::new(), bucket_of: HashMap::new() };
        let mut indexes = HashMap::new();
        // With both sides sorted, the first free row is mostly the one that fits.
        let mut rows: Vec<_> =
            expected.iter().enumerate().filter_map(|(at, row)| Some((row.as_ref()?.key(), at))).collect();
        rows.sort();
        let mut last_unassigned = None;
        for (key, position) in rows {
            let Some(Row(cells)) = expected[position].as_ref().filter(|_| last_unassigned.as_ref() != Some(&key))
            else {
                continue;
            };
            let texts: Vec<_> = cells.iter().map(Pattern::text).collect();
            let is_fixed: Vec<_> = texts.iter().map(Option::is_some).collect();
            let index = indexes.entry(is_fixed).or_insert_with_key(|is_fixed| assignment.index_by(is_fixed));
            if let Some(bucket) = index.get(&texts.iter().flatten().map(|text| rough_key(text)).collect::<String>()) {
                assignment.bucket_of.insert(position, *bucket);
                last_unassigned = (!assignment.assign(position)).then_some(key);
            }
        }
        assignment
    }

    /// Sorts the actual rows into new buckets, by their cells in these columns.
    fn index_by(&mut self, is_fixed: &[bool]) -> HashMap<String, usize> {
        let mut index = HashMap::new();
        for (position, row) in self.actual.iter().enumerate() {
            let cells = row.iter().zip(is_fixed).filter(|(_, is_fixed)| **is_fixed);
            let bucket =
                *index.entry(cells.map(|(cell, _)| rough_key(&cell.text)).collect()).or_insert(self.buckets.len());
            self.buckets.resize_with(self.buckets.len().max(bucket + 1), Bucket::default);
            self.buckets[bucket].rows.push(position);
        }
        index
    }

    fn fits(&self, expected: usize, actual: usize) -> bool {
        self.expected[expected].as_ref().is_some_and(|row| row.fits(self.actual[actual], &mut Bindings::default()))
    }

    fn free_row_for(&mut self, expected: usize) -> Option<usize> {
        let bucket = &mut self.buckets[self.bucket_of[&expected]];
        while bucket.rows.get(bucket.first_free).is_some_and(|row| self.owners[*row].is_some()) {
            bucket.first_free += 1;
        }
        let Bucket { rows, first_free } = &self.buckets[self.bucket_of[&expected]];
        rows[*first_free..].iter().copied().find(|row| self.owners[*row].is_none() && self.fits(expected, *row))
    }

    /// Finds a row for one more, by a breadth-first search through the owners that could move to another.
    fn assign(&mut self, newcomer: usize) -> bool {
        // For each owner that is asked to move: who wants its row, and that row.
        let mut asked = HashMap::new();
        let mut queue = VecDeque::from([newcomer]);
        while let Some(mut mover) = queue.pop_front() {
            if let Some(free) = self.free_row_for(mover) {
                self.owners[free] = Some(mover);
                while let Some(&(asker, row)) = asked.get(&mover) {
                    self.owners[row] = Some(asker);
                    mover = asker;
                }
                return true;
            }
            let key = self.expected[mover].as_ref().map(Row::key);
            for &row in &self.buckets[self.bucket_of[&mover]].rows {
                // An owner that is written the same has no more choices than this one.
                if let Some(owner) = self.owners[row]
                    && !asked.contains_key(&owner)
                    && self.expected[owner].as_ref().map(Row::key) != key
                    && self.fits(mover, row)
                {
                    asked.insert(owner, (mover, row));
                    queue.push_back(owner);
                }
            }
        }
        false
    }
}
