//! The keys under which the index knows a text or a skeleton. Letter case and the kind of white space change none.
//!
//! Keys are known only by their hashes: a collision adds a candidate, and never loses one.
// This runs over every byte of every step, unoptimized: slice patterns and operators that cannot
// overflow compile to plain instructions there, where iterators and methods are calls.

use std::sync::atomic::{AtomicU32, Ordering};

use cwt_patterns::HOLE;

pub const BUCKETS: usize = 1 << 14;

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
const SPACE: u32 = ' ' as u32;
/// The bit in which an ASCII letter's two cases differ. It is set in every character that is hashed.
const SMALL: u64 = 0x20;

/// A Bloom filter of keys.
pub type Filter = u128;

/// Takes a text, and whether it is a skeleton. It calls its last argument with the bucket of each key.
pub type Keys = fn(&str, bool, &mut dyn FnMut(usize)) -> Filter;

/// The keys are each word, and each run of words from the start. The filter has only the words.
/// In a skeleton, a word with a hole in it is no key, and ends the run from the start.
pub fn words(text: &str, is_skeleton: bool, visit: &mut dyn FnMut(usize)) -> Filter {
    let mut rest = text.as_bytes();
    let mut filter = 0;
    let mut run = Some(1_u64);
    while let [_, ..] = rest {
        let mut hash = 0_u64;
        let mut has_hole = false;
        while let [byte, after @ ..] = rest {
            rest = after;
            hash = (hash << 5)
                ^ match *byte {
                    b'!'..128 => *byte as u64 | SMALL,
                    b' ' => break,
                    _ => match rare_character(*byte, &mut rest) {
                        SPACE => break,
                        other => {
                            has_hole |= is_skeleton && other == HOLE as u32;
                            other as u64 | SMALL
                        }
                    },
                };
        }
        if has_hole {
            run = None;
        } else if hash != 0 {
            let hash = hash.wrapping_mul(SPREAD);
            filter |= 1 << (hash >> 57);
            visit((hash >> 32) as usize % BUCKETS);
            if let Some(run) = &mut run {
                *run = (*run ^ (hash >> 16)).wrapping_mul(SPREAD);
                visit((*run >> 32) as usize % BUCKETS);
            }
        }
    }
    filter
}

/// The keys are each four characters in a row, with a space before the text and one space for each run of them.
/// In a skeleton, no key spans a hole.
pub fn fragments(text: &str, is_skeleton: bool, visit: &mut dyn FnMut(usize)) -> Filter {
    // The window has the last four characters, in 16 bits each. The bits of those that it lacks are zero.
    let mut rest = text.as_bytes();
    let mut filter = 0;
    let mut window = SPACE as u64;
    let mut last = SPACE;
    while let [byte, after @ ..] = rest {
        rest = after;
        let next = if let b' '..128 = *byte { *byte as u32 } else { rare_character(*byte, &mut rest) };
        if next == SPACE && last == SPACE {
            continue;
        }
        last = next;
        window = if is_skeleton && next == HOLE as u32 { 0 } else { window << 16 | next as u16 as u64 | SMALL };
        if window >> 48 != 0 {
            let hash = (window ^ window >> 29).wrapping_mul(SPREAD);
            filter |= 1 << (hash >> 57);
            visit((hash >> 40) as usize % BUCKETS);
        }
    }
    filter
}

/// Folds the character that starts with `first`, and takes its other bytes from `rest`.
fn rare_character(first: u8, rest: &mut &[u8]) -> u32 {
    /// Folding is slow, and in most languages few characters are ASCII. Zero means that it is not known yet.
    static FOLDED: [AtomicU32; 1 << 16] = [const { AtomicU32::new(0) }; 1 << 16];
    let mut code = match first {
        0 => return 0,
        1..0x80 => first,
        0x80..0xe0 => first & 0x1f,
        0xe0.. => first & 0x0f,
    } as u32;
    while let [byte @ 0x80..0xc0, after @ ..] = *rest {
        code = code << 6 | (*byte & 0x3f) as u32;
        *rest = after;
    }
    let fold = || char::from_u32(code).map_or(code, |c| cwt_patterns::fold(c) as u32);
    if code as usize >= FOLDED.len() {
        return fold();
    }
    match FOLDED[code as usize].load(Ordering::Relaxed) {
        0 => {
            let folded = fold();
            FOLDED[code as usize].store(folded, Ordering::Relaxed);
            folded
        }
        known => known,
    }
}
