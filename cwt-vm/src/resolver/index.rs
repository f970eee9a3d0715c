//! Narrows the definitions that may match a text, by the whole words that each requires.
//!
//! A definition is filed under its rarest word, and carries a Bloom filter of all of them. Words
//! are known only by their hashes: a collision adds a candidate, and never loses one.

use cwt_core::step_table::{DefinitionId, StepTable};
use cwt_syntax::HOLE;

const BUCKETS: usize = 1 << 12;

#[derive(Clone, Copy)]
struct Filed {
    id: DefinitionId,
    words: u128,
}

pub struct Index {
    buckets: Vec<Vec<Filed>>,
    /// The definitions that require no whole word.
    always: Vec<DefinitionId>,
}

/// Calls `visit` with the hash of each space-separated word that has no hole in it.
// This runs over every byte of every step, unoptimized: slice patterns and operators that cannot
// overflow compile to plain instructions there, where iterators and methods are calls.
fn for_each_word(text: &str, visit: &mut dyn FnMut(u64)) {
    const HOLE_BYTE: u8 = HOLE as u8;
    let (mut rest, mut hash, mut has_hole) = (text.as_bytes(), 0_u64, false);
    loop {
        match rest {
            [] | [b' ', ..] => {
                if hash != 0 && !has_hole {
                    visit(hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32);
                }
                (hash, has_hole) = (0, false);
            }
            [HOLE_BYTE, ..] => has_hole = true,
            [byte, ..] => hash = (hash << 7) ^ (hash >> 57) ^ *byte as u64,
        }
        let [_, after @ ..] = rest else { return };
        rest = after;
    }
}

const fn bucket(hash: u64) -> usize {
    hash as usize % BUCKETS
}

const fn bit(hash: u64) -> u128 {
    1 << (hash >> 25)
}

impl Index {
    pub fn new(table: &StepTable) -> Self {
        let mut frequency = vec![0_u32; BUCKETS];
        for step in &table.steps {
            for_each_word(step.pattern.skeleton, &mut |hash| frequency[bucket(hash)] += 1);
        }
        let mut index = Self { buckets: vec![Vec::new(); BUCKETS], always: Vec::new() };
        for id in table.step_ids() {
            let (mut words, mut rarest) = (0, None::<usize>);
            for_each_word(table.step(id).pattern.skeleton, &mut |hash| {
                words |= bit(hash);
                if rarest.is_none_or(|rarest| frequency[bucket(hash)] < frequency[rarest]) {
                    rarest = Some(bucket(hash));
                }
            });
            match rarest {
                Some(bucket) => index.buckets[bucket].push(Filed { id, words }),
                None => index.always.push(id),
            }
        }
        index
    }

    /// Every definition that may match, in order.
    pub fn candidates(&self, text: &str) -> Vec<DefinitionId> {
        let buckets = self.buckets.as_slice();
        let (mut words, mut hit) = (0, Vec::new());
        let mut seen = [false; BUCKETS];
        for_each_word(text, &mut |hash| {
            let bucket = bucket(hash);
            words |= bit(hash);
            if !seen[bucket] && !buckets[bucket].is_empty() {
                seen[bucket] = true;
                hit.push(buckets[bucket].as_slice());
            }
        });
        let mut candidates = self.always.clone();
        while let Some(mut rest) = hit.pop() {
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
