//! The order in which scenarios start, so that no long one is left to run alone at the end.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cwt_plan::Plan;

use super::Micros;

/// Scenarios that are moved as one.
struct Block<'a> {
    positions: &'a [usize],
    longest: Micros,
    has_serial: bool,
    has_lock: bool,
}

/// Each position in the plan once. With `keeps_files_whole`, a file's scenarios stay together, so that no more feature
/// fixtures are alive at once than in file order.
pub fn longest_first(plan: &Plan, mut times: Vec<Micros>, keeps_files_whole: bool) -> Vec<usize> {
    let in_file_order: Vec<_> = (0..plan.tests.len()).collect();
    plan.tests.iter().zip(&mut times).filter(|(test, _)| test.is_ignored).for_each(|(_, time)| *time = 0);
    let file = |position: &usize| plan.tests[*position].id.file;
    let sorter = Sorter { plan, times: &times };
    let mut order = Vec::with_capacity(in_file_order.len());
    // Suites run one after another, and keep their turns.
    for suite in in_file_order.chunk_by(|one, other| plan.files[file(one)].suite == plan.files[file(other)].suite) {
        if keeps_files_whole {
            for positions in sorter.sort(suite.chunk_by(|one, other| file(one) == file(other))) {
                order.extend(sorter.sort(positions.chunks(1)).flatten());
            }
        } else {
            order.extend(sorter.sort(suite.chunks(1)).flatten());
        }
    }
    order
}

struct Sorter<'a> {
    plan: &'a Plan,
    times: &'a [Micros],
}

impl Sorter<'_> {
    /// Scenarios that exclude one another may share something, so they keep their order among themselves.
    fn sort<'p>(&self, blocks: impl Iterator<Item = &'p [usize]>) -> impl Iterator<Item = &'p [usize]> {
        let mut blocks = blocks.map(|positions| self.block(positions)).peekable();
        // A serial scenario waits for all that have started, so none may stand between a long one and the short ones.
        let opening: Vec<_> = std::iter::from_fn(|| blocks.next_if(|block| block.has_serial)).collect();
        let (serial, mut others): (Vec<_>, Vec<_>) = blocks.partition(|block| block.has_serial);
        let of_locks = self.time_of_locks(&others);
        let time = |block: &Block<'_>| if block.has_lock { of_locks } else { block.longest };
        let mut long: Vec<_> = others.extract_if(.., |block| time(block) > 0).collect();
        long.sort_by_key(|block| Reverse(time(block)));
        [opening, long, others, serial].into_iter().flatten().map(|block| block.positions)
    }

    fn block<'p>(&self, positions: &'p [usize]) -> Block<'p> {
        let mut block = Block { positions, longest: 0, has_serial: false, has_lock: false };
        for &position in positions {
            let test = &self.plan.tests[position];
            block.longest = block.longest.max(self.times[position]);
            block.has_serial |= test.policy.is_serial && !test.is_ignored;
            block.has_lock |= !test.policy.locks.is_empty();
        }
        block
    }

    /// The scenarios of one lock run one after another, so together they are as bad as one long scenario.
    fn time_of_locks(&self, blocks: &[Block<'_>]) -> Micros {
        let mut totals = BTreeMap::<&str, Micros>::new();
        let mut longest = 0;
        for block in blocks.iter().filter(|block| block.has_lock) {
            longest = longest.max(block.longest);
            for &position in block.positions {
                for name in &self.plan.tests[position].policy.locks {
                    *totals.entry(name).or_default() += self.times[position];
                }
            }
        }
        totals.values().fold(longest, |longest, total| longest.max(*total))
    }
}
