//! Narrows the definitions that may match a text, by the fixed text that each requires.
//!
//! Each skeleton is filed under its rarest [key](super::keys), and carries a Bloom filter of the others. Whole words
//! are the cheapest keys. The skeletons that those cannot tell apart are filed by fragments of words.

use std::ops::Range;

use cwt_core::step_table::{DefinitionId, StepTable};

use super::keys::{self, BUCKETS, Filter, Keys};

/// If more skeletons than this have the same whole words, it is quicker to look at fragments than to try them all.
const MAX_ALIKE: u32 = 5;

pub struct Index {
    by_words: KeyIndex,
    by_fragments: Option<KeyIndex>,
    /// The definitions that have no key.
    always: Vec<DefinitionId>,
}

/// Buffers that one thread reuses from step to step.
#[derive(Default)]
pub struct Scratch {
    lists: Vec<u16>,
    candidates: Vec<DefinitionId>,
}

impl Index {
    pub fn new(table: &StepTable) -> Self {
        let mut skeletons = Vec::with_capacity(table.steps.len());
        let mut alike = vec![0_u32; BUCKETS];
        let mut words = KeyCounts::new(keys::words);
        for id in table.step_ids() {
            let pattern = &table.step(id).pattern;
            let only = [pattern.skeleton];
            for &skeleton in if pattern.variants.is_empty() { &only } else { pattern.variants } {
                let keyed = words.enter(id, skeleton);
                let group = (keyed.filter % (BUCKETS as Filter - 3)) as usize;
                alike[group] += 1;
                skeletons.push((keyed, skeleton, group));
            }
        }
        let mut fragments = KeyCounts::new(keys::fragments);
        let mut vague = Vec::new();
        let mut by_words = KeyIndex::new(keys::words);
        let mut by_fragments = KeyIndex::new(keys::fragments);
        let mut always = Vec::new();
        for (keyed, skeleton, group) in skeletons {
            let is_distinct = keyed.filter != 0 && alike[group] <= MAX_ALIKE;
            if !is_distinct
                && let fragmented = fragments.enter(keyed.id, skeleton)
                && fragmented.filter != 0
            {
                vague.push(fragmented);
            } else if keyed.filter != 0 {
                by_words.file(keyed, &words);
            } else {
                always.push(keyed.id);
            }
        }
        let has_vague = !vague.is_empty();
        vague.into_iter().for_each(|keyed| by_fragments.file(keyed, &fragments));
        Self { by_words, by_fragments: has_vague.then_some(by_fragments), always }
    }

    /// Every definition that may match, in order.
    pub fn candidates<'s>(&self, text: &str, scratch: &'s mut Scratch) -> &'s [DefinitionId] {
        scratch.candidates.clone_from(&self.always);
        self.by_words.find(text, scratch);
        if let Some(index) = &self.by_fragments {
            index.find(text, scratch);
        }
        if scratch.candidates.len() > 1 {
            scratch.candidates.sort_unstable();
            scratch.candidates.dedup();
        }
        &scratch.candidates
    }
}

/// One kind of key of all skeletons, and how common each is.
struct KeyCounts {
    keys: Keys,
    /// The bucket of each key, skeleton after skeleton.
    buckets: Vec<usize>,
    /// By bucket.
    counts: Vec<u32>,
}

/// A skeleton with its keys. Its filter is zero if it has no key.
struct Keyed {
    id: DefinitionId,
    filter: Filter,
    buckets: Range<usize>,
}

impl KeyCounts {
    fn new(keys: Keys) -> Self {
        Self { keys, buckets: Vec::new(), counts: vec![0; BUCKETS] }
    }

    fn enter(&mut self, id: DefinitionId, skeleton: &str) -> Keyed {
        let start = self.buckets.len();
        let counts = self.counts.as_mut_slice();
        let filter = (self.keys)(skeleton, true, &mut |bucket| {
            counts[bucket] += 1;
            self.buckets.push(bucket);
        });
        Keyed { id, filter, buckets: start..self.buckets.len() }
    }
}

struct Filed {
    id: DefinitionId,
    filter: Filter,
}

/// Skeletons, filed by one kind of key.
struct KeyIndex {
    keys: Keys,
    /// For each bucket, the number of its list. List 0 stays empty.
    buckets: Vec<u16>,
    lists: Vec<Vec<Filed>>,
}

impl KeyIndex {
    fn new(keys: Keys) -> Self {
        Self { keys, buckets: vec![0; BUCKETS], lists: vec![Vec::new()] }
    }

    /// The skeleton must have a key.
    fn file(&mut self, Keyed { id, filter, buckets }: Keyed, counts: &KeyCounts) {
        let mut rest = &counts.buckets[buckets];
        let counts = counts.counts.as_slice();
        let mut rarest = rest[0];
        while let [bucket, after @ ..] = rest {
            if counts[*bucket] <= counts[rarest] {
                rarest = *bucket;
            }
            rest = after;
        }
        self.list_of(rarest).push(Filed { id, filter });
    }

    fn list_of(&mut self, bucket: usize) -> &mut Vec<Filed> {
        if self.buckets[bucket] == 0 {
            self.buckets[bucket] = self.lists.len() as u16;
            self.lists.push(Vec::new());
        }
        &mut self.lists[usize::from(self.buckets[bucket])]
    }

    /// Adds the definitions that may match to the candidates.
    fn find(&self, text: &str, Scratch { lists, candidates }: &mut Scratch) {
        let buckets = self.buckets.as_slice();
        let lacking = !(self.keys)(text, false, &mut |bucket| {
            if buckets[bucket] != 0 {
                lists.push(buckets[bucket]);
            }
        });
        if lists.len() > 1 {
            lists.sort_unstable();
            lists.dedup();
        }
        while let Some(list) = lists.pop() {
            let mut rest = self.lists[list as usize].as_slice();
            while let [filed, after @ ..] = rest {
                if filed.filter & lacking == 0 {
                    candidates.push(filed.id);
                }
                rest = after;
            }
        }
    }
}
