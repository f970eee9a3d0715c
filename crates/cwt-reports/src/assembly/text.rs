//! Text that has been rendered and put away.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

/// Some bytes of one of a [`Storage`]'s files.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub file: u64,
    pub start: u64,
    pub end: u64,
}

/// Where rendered text waits until its report is written.
pub trait Storage {
    fn put(&mut self, text: &str) -> io::Result<Span>;

    fn copy(&self, span: Span, out: &mut dyn Write) -> io::Result<()>;
}

/// The bytes of these spans, one after another.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Text(Vec<Span>);

impl Span {
    pub fn len(self) -> u64 {
        self.end - self.start
    }

    /// Takes in the next span, if that starts where this one ends.
    pub fn join(&mut self, next: Self) -> bool {
        let is_adjacent = self.file == next.file && self.end == next.start;
        if is_adjacent {
            self.end = next.end;
        }
        is_adjacent
    }
}

impl Text {
    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|span| span.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, span: Span) {
        if span.len() > 0 && !self.0.last_mut().is_some_and(|last| last.join(span)) {
            self.0.push(span);
        }
    }

    /// The text without this many bytes at its start.
    pub fn skip(&self, mut bytes: u64) -> Self {
        let mut rest = Self::default();
        for span in &self.0 {
            let skipped = bytes.min(span.len());
            bytes -= skipped;
            rest.push(Span { start: span.start + skipped, ..*span });
        }
        rest
    }

    /// How many bytes at their start two texts are known to share.
    pub fn common_start(&self, other: &Self) -> u64 {
        let mut bytes = 0;
        for (own, other) in self.0.iter().zip(&other.0) {
            if own.file == other.file && own.start == other.start {
                bytes += own.len().min(other.len());
            }
            if own != other {
                break;
            }
        }
        bytes
    }

    pub fn copy(&self, storage: &dyn Storage, out: &mut dyn Write) -> io::Result<()> {
        self.0.iter().try_for_each(|span| storage.copy(*span, out))
    }

    pub fn read(&self, storage: &dyn Storage) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.copy(storage, &mut bytes)?;
        String::from_utf8(bytes).map_err(io::Error::other)
    }

    /// Copies the text with `new` in place of each `old`.
    pub fn copy_renamed(&self, old: &str, new: &str, storage: &dyn Storage, out: &mut dyn Write) -> io::Result<()> {
        if old == new {
            self.copy(storage, out)
        } else {
            out.write_all(self.read(storage)?.replace(old, new).as_bytes())
        }
    }
}

#[test]
fn texts_share_their_start_up_to_the_first_span_that_differs() {
    let text = |spans: &[(u64, u64, u64)]| {
        let mut text = Text::default();
        spans.iter().for_each(|&(file, start, end)| text.push(Span { file, start, end }));
        text
    };
    let shown = text(&[(1, 0, 4), (1, 4, 10), (2, 0, 5), (3, 0, 5)]);
    assert_eq!(shown.common_start(&text(&[(1, 0, 10), (2, 0, 9), (3, 0, 5)])), 15);
    assert_eq!(shown.common_start(&text(&[(1, 0, 10), (4, 0, 5), (3, 0, 5)])), 10);
    assert_eq!(shown.common_start(&text(&[(1, 1, 10), (2, 0, 5)])), 0);
    assert_eq!(shown.skip(12), text(&[(2, 2, 5), (3, 0, 5)]));
}
