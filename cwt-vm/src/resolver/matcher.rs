//! A small backtracking matcher for the patterns that steps usually have.
//!
//! The regex crate takes a millisecond to compile a pattern and 20 µs to capture when it is built
//! without optimization, as under `cargo test`. This tries choices in the same order, so it gives
//! the same captures. Its work is bounded by the text's length: past that it gives up, and the
//! regex decides.

use std::sync::Arc;

use cwt_core::step_table::{Capture, Captures};
use regex_syntax::is_word_character;

/// A set of characters.
#[derive(Debug, Clone)]
pub struct Class {
    ascii: [bool; 128],
    /// Sorted, inclusive ranges.
    ranges: Vec<(char, char)>,
}

impl Class {
    pub fn new(ranges: Vec<(char, char)>) -> Self {
        let mut ascii = [false; 128];
        for &(first, last) in ranges.iter().take_while(|(first, _)| first.is_ascii()) {
            ascii[first as usize..=(last as usize).min(127)].fill(true);
        }
        Self { ascii, ranges }
    }

    fn has(&self, c: char) -> bool {
        self.ranges.get(self.ranges.partition_point(|(_, last)| *last < c)).is_some_and(|(first, _)| *first <= c)
    }
}

/// Distances count from the instruction after the one that has them, so code can be moved.
#[derive(Debug, Clone)]
pub enum Op {
    Literal(Box<[u8]>),
    /// One character of a class, such as a letter in any case.
    One(Arc<Class>),
    /// Between `min` and `max` characters of a class.
    Run {
        class: Arc<Class>,
        min: usize,
        max: usize,
        is_greedy: bool,
    },
    /// `{string}`, which can match in only one way.
    Quoted,
    /// Tries what follows, and then what is this far ahead.
    Fork(usize),
    Jump(usize),
    /// Records the position: slot `2n` is where argument `n` starts, and `2n + 1` where it ends.
    Save(usize),
    Start,
    End,
    /// `\b` or one of its kin. It is given whether a word's character is before the position, and whether one is after.
    Boundary(fn(bool, bool) -> bool),
}

pub struct Matcher {
    pub ops: Vec<Op>,
    pub captures: usize,
    /// A bit for each argument that is a `{string}`.
    pub quoted: u32,
}

pub enum Verdict {
    Match(Captures),
    NoMatch,
    GaveUp,
}

/// The most arguments that a matcher can have.
pub const MAX_CAPTURES: usize = 16;

impl Matcher {
    pub fn run(&self, text: &str) -> Verdict {
        let fuel = 1024 + 16 * text.len() as isize;
        let mut search = Search { text, bytes: text.as_bytes(), slots: [0; 2 * MAX_CAPTURES], saved: 0, fuel };
        if !search.matches(&self.ops, 0, 0) {
            return if search.fuel < 0 { Verdict::GaveUp } else { Verdict::NoMatch };
        }
        let mut captures = Captures::NONE;
        let mut position = 0;
        while position < self.captures {
            let start = search.slots[2 * position];
            let end = search.slots[2 * position + 1];
            let took_part = search.saved & 1 << (2 * position) != 0;
            captures.push(match (took_part, self.quoted & 1 << position != 0) {
                (false, _) => Capture::Absent,
                (true, false) => Capture::Plain { start, end },
                (true, true) => Capture::Quoted { start, end },
            });
            position += 1;
        }
        Verdict::Match(captures)
    }
}

struct Search<'t> {
    text: &'t str,
    bytes: &'t [u8],
    slots: [u32; 2 * MAX_CAPTURES],
    /// A bit for each slot that the match has passed. The others hold what failed attempts left.
    saved: u32,
    /// Once this is negative every attempt fails at once, so no later choice can pass for the first.
    fuel: isize,
}

impl Search<'_> {
    /// Whether `ops` match from byte `at` on. Each call inside takes fewer ops, which bounds the depth.
    fn matches(&mut self, mut ops: &[Op], mut at: usize, mut saved: u32) -> bool {
        while let [op, rest @ ..] = ops {
            self.fuel -= 1;
            if self.fuel < 0 {
                return false;
            }
            ops = rest;
            match op {
                Op::Literal(literal) => {
                    let end = at + literal.len();
                    if end > self.bytes.len()
                        || self.bytes[at] != literal[0]
                        || (literal.len() > 1 && self.bytes[at..end] != **literal)
                    {
                        return false;
                    }
                    at = end;
                }
                Op::One(_) if at == self.bytes.len() => return false,
                Op::One(class) => match self.bytes[at] {
                    byte @ 0..128 if class.ascii[byte as usize] => at += 1,
                    0..128 => return false,
                    _ => match self.text[at..].chars().next() {
                        Some(c) if class.has(c) => at += c.len_utf8(),
                        _ => return false,
                    },
                },
                Op::Run { class, min, max, is_greedy } => {
                    return self.run(class, (*min, *max), *is_greedy, rest, at, saved);
                }
                Op::Quoted => match self.closing_quote(at) {
                    Some(quote) => at = quote + 1,
                    None => return false,
                },
                Op::Fork(_) if self.matches(rest, at, saved) => return true,
                Op::Fork(distance) | Op::Jump(distance) => ops = &rest[*distance..],
                Op::Save(slot) => (self.slots[*slot], saved) = (at as u32, saved | 1 << *slot),
                Op::Start if at == 0 => {}
                Op::End if at == self.bytes.len() => {}
                Op::Boundary(holds) if holds(self.is_word_before(at), self.is_word_after(at)) => {}
                Op::Start | Op::End | Op::Boundary(_) => return false,
            }
        }
        self.saved = saved;
        self.fuel >= 0
    }

    fn run(
        &mut self,
        class: &Class,
        (min, max): (usize, usize),
        is_greedy: bool,
        rest: &[Op],
        mut at: usize,
        saved: u32,
    ) -> bool {
        let bytes = self.bytes;
        let length = self.bytes.len();
        let mut count = 0;
        if is_greedy && max == usize::MAX {
            // The usual run is open-ended and ASCII, and needs none of the tests in the loop below.
            let mut ahead = &bytes[at..];
            while let [byte @ 0..128, after @ ..] = ahead
                && class.ascii[*byte as usize]
            {
                ahead = after;
            }
            count = length - ahead.len() - at;
            at += count;
        }
        loop {
            if !is_greedy && count >= min && self.matches(rest, at, saved) {
                return true;
            }
            if count == max || at == length {
                break;
            }
            match bytes[at] {
                byte @ 0..128 if class.ascii[byte as usize] => at += 1,
                128.. => match self.text[at..].chars().next() {
                    Some(c) if class.has(c) => at += c.len_utf8(),
                    _ => break,
                },
                _ => break,
            }
            count += 1;
        }
        self.fuel -= count as isize;
        while is_greedy && count >= min {
            if self.matches(rest, at, saved) {
                return true;
            }
            if count == 0 || self.fuel < 0 {
                break;
            }
            count -= 1;
            at -= 1;
            while bytes[at] & 0xc0 == 0x80 {
                at -= 1;
            }
        }
        false
    }

    fn is_word_before(&self, at: usize) -> bool {
        match at {
            0 => false,
            _ if self.bytes[at - 1] < 128 => self.is_word_after(at - 1),
            _ => self.text[..at].chars().next_back().is_some_and(is_word_character),
        }
    }

    fn is_word_after(&self, at: usize) -> bool {
        at < self.bytes.len()
            && match self.bytes[at] {
                128.. => self.text[at..].chars().next().is_some_and(is_word_character),
                byte => matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_'),
            }
    }

    fn closing_quote(&mut self, opening: usize) -> Option<usize> {
        let [quote @ (b'"' | b'\''), inside @ ..] = &self.bytes[opening..] else { return None };
        let mut rest = inside;
        let is_closed = loop {
            rest = match rest {
                [] | [b'\\'] | [b'\\', b'\n', ..] => break false,
                [byte, ..] if *byte == *quote => break true,
                [b'\\', _, after @ ..] | [_, after @ ..] => after,
            };
        };
        self.fuel -= (inside.len() - rest.len()) as isize;
        is_closed.then_some(self.bytes.len() - rest.len())
    }
}
