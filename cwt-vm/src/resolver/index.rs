//! Narrows the definitions that may match a text, by the fixed text that each requires.
//!
//! Each skeleton is filed under its rarest [key](super::keys), and carries a Bloom filter of the others. Whole words
//! are the cheapest keys. The skeletons that those cannot tell apart are filed by fragments of words.

use cwt_core::step_table::{DefinitionId, StepTable};

use super::keys::{self, BUCKETS, Filter, Keys};

/// If more skeletons than this have the same whole words, it is quicker to look at fragments than to try them all.
const MAX_ALIKE: u32 = 5;

type Skeleton = (DefinitionId, &'static str);

pub struct Index {
    by_words: Shelf,
    by_fragments: Option<Shelf>,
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
        let (mut skeletons, mut alike) = (Vec::with_capacity(table.steps.len()), vec![0_u32; BUCKETS]);
        let (word_counts, fragment_counts) = (&mut *vec![0_u32; BUCKETS], &mut *vec![0_u32; BUCKETS]);
        for id in table.step_ids() {
            let pattern = &table.step(id).pattern;
            let only = [pattern.skeleton];
            for &skeleton in if pattern.variants.is_empty() { &only } else { pattern.variants } {
                let words = keys::words(skeleton, true, &mut |bucket| word_counts[bucket] += 1);
                let group = (words % (BUCKETS as Filter - 3)) as usize;
                alike[group] += 1;
                skeletons.push(((id, skeleton), words, group));
            }
        }
        let (mut distinct, mut vague) = (Vec::with_capacity(skeletons.len()), Vec::new());
        for (skeleton, words, group) in skeletons {
            if words != 0 && alike[group] <= MAX_ALIKE { &mut distinct } else { &mut vague }.push(skeleton);
        }
        for (_, skeleton) in &vague {
            keys::fragments(skeleton, true, &mut |bucket| fragment_counts[bucket] += 1);
        }
        let by_fragments = Shelf::new(keys::fragments, fragment_counts, &vague, &mut distinct);
        let by_fragments = Some(by_fragments).filter(|it| it.lists.len() > 1);
        let mut keyless = Vec::new();
        let by_words = Shelf::new(keys::words, word_counts, &distinct, &mut keyless);
        Self { by_words, by_fragments, always: keyless.into_iter().map(|(id, _)| id).collect() }
    }

    /// Every definition that may match, in order.
    pub fn candidates<'s>(&self, text: &str, scratch: &'s mut Scratch) -> &'s [DefinitionId] {
        scratch.candidates.clone_from(&self.always);
        self.by_words.find(text, scratch);
        if let Some(shelf) = &self.by_fragments {
            shelf.find(text, scratch);
        }
        if scratch.candidates.len() > 1 {
            scratch.candidates.sort_unstable();
            scratch.candidates.dedup();
        }
        &scratch.candidates
    }
}

struct Filed {
    id: DefinitionId,
    filter: Filter,
}

/// Skeletons, filed by one kind of key.
struct Shelf {
    keys: Keys,
    /// For each bucket, the number of its list. List 0 stays empty.
    buckets: Vec<u16>,
    lists: Vec<Vec<Filed>>,
}

impl Shelf {
    /// `frequency` says how common each bucket's keys are. The skeletons that have no such key are added to `keyless`.
    fn new(keys: Keys, frequency: &[u32], skeletons: &[Skeleton], keyless: &mut Vec<Skeleton>) -> Self {
        let mut shelf = Self { keys, buckets: vec![0; BUCKETS], lists: vec![Vec::new()] };
        for &(id, skeleton) in skeletons {
            let (mut rarest, mut least) = (None, u32::MAX);
            let filter = keys(skeleton, true, &mut |bucket| {
                if frequency[bucket] <= least {
                    (rarest, least) = (Some(bucket), frequency[bucket]);
                }
            });
            match rarest {
                Some(bucket) => shelf.list_of(bucket).push(Filed { id, filter }),
                None => keyless.push((id, skeleton)),
            }
        }
        shelf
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
