//! Narrows the definitions that may match a text, by the whole words that each requires.
//!
//! A text's *keys* are its words, and each run of words from its start. A definition is filed
//! under its rarest key, and carries a Bloom filter of its words. Keys are known only by their
//! hashes: a collision adds a candidate, and never loses one.

use cwt_core::step_table::{DefinitionId, StepTable};
use cwt_syntax::HOLE;

const BUCKETS: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Filed {
    id: DefinitionId,
    words: u64,
}

pub struct Index {
    /// For each bucket, the number of its list. List 0 stays empty.
    buckets: Vec<u16>,
    lists: Vec<Vec<Filed>>,
    /// The definitions that require no whole word.
    always: Vec<DefinitionId>,
}

/// Buffers that one thread reuses from step to step.
#[derive(Default)]
pub struct Scratch {
    lists: Vec<u16>,
    candidates: Vec<DefinitionId>,
}

/// Calls `visit` with the bucket of each key, and gives the Bloom filter of the words. In a
/// skeleton, a word with a hole in it is no key, and ends the run from the start.
// This runs over every byte of every step, unoptimized: slice patterns and operators that cannot
// overflow compile to plain instructions there, where iterators and methods are calls.
fn keys(text: &str, is_skeleton: bool, mut visit: impl FnMut(usize)) -> u64 {
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let (mut rest, mut words, mut run) = (text.as_bytes(), 0, Some(1_u64));
    while !rest.is_empty() {
        let (word, mut hash) = (rest, 0_u64);
        while let [byte, after @ ..] = rest {
            rest = after;
            match *byte {
                b' ' => break,
                byte => hash = (hash << 5) ^ byte as u64,
            }
        }
        if is_skeleton && word[..word.len() - rest.len()].contains(&(HOLE as u8)) {
            run = None;
            continue;
        }
        let hash = hash.wrapping_mul(SPREAD);
        words |= 1 << (hash >> 58);
        visit((hash >> 32) as usize % BUCKETS);
        if let Some(run) = &mut run {
            *run = (*run ^ (hash >> 16)).wrapping_mul(SPREAD);
            visit((*run >> 32) as usize % BUCKETS);
        }
    }
    words
}

impl Index {
    pub fn new(table: &StepTable) -> Self {
        let mut frequency = vec![0_u32; BUCKETS];
        for step in &table.steps {
            keys(step.pattern.skeleton, true, |bucket| frequency[bucket] += 1);
        }
        let mut index = Self { buckets: vec![0; BUCKETS], lists: vec![Vec::new()], always: Vec::new() };
        for id in table.step_ids() {
            let mut rarest = None::<usize>;
            let words = keys(table.step(id).pattern.skeleton, true, |bucket| {
                if rarest.is_none_or(|rarest| frequency[bucket] <= frequency[rarest]) {
                    rarest = Some(bucket);
                }
            });
            match rarest {
                Some(bucket) => index.list_of(bucket).push(Filed { id, words }),
                None => index.always.push(id),
            }
        }
        index
    }

    fn list_of(&mut self, bucket: usize) -> &mut Vec<Filed> {
        if self.buckets[bucket] == 0 {
            self.buckets[bucket] = self.lists.len() as u16;
            self.lists.push(Vec::new());
        }
        &mut self.lists[usize::from(self.buckets[bucket])]
    }

    /// Every definition that may match, in order.
    pub fn candidates<'s>(&self, text: &str, Scratch { lists, candidates }: &'s mut Scratch) -> &'s [DefinitionId] {
        let buckets = self.buckets.as_slice();
        let words = keys(text, false, |bucket| {
            if buckets[bucket] != 0 {
                lists.push(buckets[bucket]);
            }
        });
        if lists.len() > 1 {
            lists.sort_unstable();
            lists.dedup();
        }
        candidates.clone_from(&self.always);
        while let Some(list) = lists.pop() {
            let mut rest = self.lists[list as usize].as_slice();
            while let [filed, after @ ..] = rest {
                if filed.words & !words == 0 {
                    candidates.push(filed.id);
                }
                rest = after;
            }
        }
        if candidates.len() > 1 {
            candidates.sort_unstable();
        }
        candidates
    }
}
