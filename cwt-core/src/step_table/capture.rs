//! The arguments that a pattern finds in a step's text.

use std::borrow::Cow;
use std::fmt;

/// Where an argument is in a step's text, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Capture {
    /// The group took no part in the match.
    Absent,
    /// The value is the text as it stands.
    Plain {
        /// The first byte.
        start: u32,
        /// The byte after the last.
        end: u32,
    },
    /// A `{string}`, quotes included.
    Quoted {
        /// The opening quote.
        start: u32,
        /// The byte after the closing quote.
        end: u32,
    },
}

impl Capture {
    /// The argument's value.
    pub fn value(self, text: &str) -> Option<Cow<'_, str>> {
        Some(match self {
            Self::Absent => return None,
            Self::Plain { start, end } => Cow::Borrowed(&text[start as usize..end as usize]),
            Self::Quoted { start, end } => match &text[start as usize + 1..end as usize - 1] {
                inner if inner.as_bytes().contains(&b'\\') => {
                    Cow::Owned(inner.replace("\\\"", "\"").replace("\\'", "'"))
                }
                inner => Cow::Borrowed(inner),
            },
        })
    }
}

/// How many captures a [`Captures`] has room for in itself.
const INLINE: usize = 4;

/// The arguments of one match. A run holds one for each step, so the usual few are packed and need no allocation.
#[derive(Clone, PartialEq, Eq)]
pub struct Captures(Storage);

#[derive(Clone, PartialEq, Eq)]
enum Storage {
    Inline {
        count: u8,
        small: [SmallCapture; INLINE],
    },
    #[expect(clippy::box_collection, reason = "a bare Vec would make every step larger")]
    Allocated(Box<Vec<Capture>>),
}

/// A [`Capture`] that ends within the first 255 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SmallCapture {
    Absent,
    Plain(u8, u8),
    Quoted(u8, u8),
}

impl Captures {
    /// No arguments.
    pub const NONE: Self = Self(Storage::Inline { count: 0, small: [SmallCapture::Absent; INLINE] });

    /// Adds the next argument.
    pub fn push(&mut self, capture: Capture) {
        let packed = match capture {
            Capture::Absent => Some(SmallCapture::Absent),
            Capture::Plain { start: start @ ..256, end: end @ ..256 } => {
                Some(SmallCapture::Plain(start as u8, end as u8))
            }
            Capture::Quoted { start: start @ ..256, end: end @ ..256 } => {
                Some(SmallCapture::Quoted(start as u8, end as u8))
            }
            _ => None,
        };
        match (&mut self.0, packed) {
            (Storage::Inline { count, small }, Some(packed)) if (*count as usize) < INLINE => {
                small[*count as usize] = packed;
                *count += 1;
            }
            (Storage::Inline { .. }, _) => {
                self.0 = Storage::Allocated(Box::new(self.iter().chain([capture]).collect()))
            }
            (Storage::Allocated(all), _) => all.push(capture),
        }
    }

    /// The argument at this position, counted from 0.
    ///
    /// # Panics
    /// If there are not that many.
    pub fn at(&self, position: usize) -> Capture {
        match &self.0 {
            Storage::Inline { count, small } => {
                assert!(position < *count as usize, "the step has no such argument");
                match small[position] {
                    SmallCapture::Absent => Capture::Absent,
                    SmallCapture::Plain(start, end) => Capture::Plain { start: start as u32, end: end as u32 },
                    SmallCapture::Quoted(start, end) => Capture::Quoted { start: start as u32, end: end as u32 },
                }
            }
            Storage::Allocated(all) => all[position],
        }
    }

    /// The arguments in order.
    pub fn iter(&self) -> impl Iterator<Item = Capture> {
        let count = match &self.0 {
            Storage::Inline { count, .. } => usize::from(*count),
            Storage::Allocated(all) => all.len(),
        };
        (0..count).map(|position| self.at(position))
    }
}

impl FromIterator<Capture> for Captures {
    fn from_iter<I: IntoIterator<Item = Capture>>(captures: I) -> Self {
        let mut all = Self::NONE;
        captures.into_iter().for_each(|capture| all.push(capture));
        all
    }
}

impl fmt::Debug for Captures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn captures_come_back_as_they_were_however_many_and_however_far() {
        for count in 0..=2 * INLINE as u32 {
            for first in [0, 240, 250, 254, 255, 256, 70_000] {
                let capture = |number: u32| match number % 3 {
                    0 => Capture::Plain { start: first + number, end: first + number + 1 },
                    1 => Capture::Quoted { start: first + number, end: first + number + 2 },
                    _ => Capture::Absent,
                };
                let given: Vec<_> = (0..count).map(capture).collect();
                assert_eq!(given.iter().copied().collect::<Captures>().iter().collect::<Vec<_>>(), given);
            }
        }
    }
}
