//! Texts, and places in them. Places count bytes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

pub type Span = Range<usize>;

/// One version of a file.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct File {
    /// With links resolved, so that each file has one path.
    pub path: Arc<Path>,
    pub text: String,
}

impl File {
    /// The line that an offset is in, without its line break.
    pub fn line_at(&self, offset: usize) -> Span {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        start..start + self.text[start..].lines().next().unwrap_or_default().len()
    }

    /// The line break that the file uses.
    pub fn line_break(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    /// Whether this name is anywhere in the text, other than as a part of a longer one.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
    }

    pub fn is_rust(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "rs")
    }
}

/// A part of a file.
#[derive(Debug, Clone)]
pub struct Site {
    pub file: Arc<File>,
    pub span: Span,
}

impl Site {
    pub fn new(file: &Arc<File>, span: Span) -> Self {
        Self { file: Arc::clone(file), span }
    }

    /// What sites are sorted and compared by.
    pub fn key(&self) -> (Arc<Path>, usize) {
        (Arc::clone(&self.file.path), self.span.start)
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.span.clone()]
    }
}

/// Puts a text in the place of a site.
#[derive(Debug, Clone)]
pub struct Edit {
    pub site: Site,
    pub text: String,
}

/// The file's text after those of the edits that are for it. They must not overlap.
pub fn edited(file: &File, edits: &[Edit]) -> String {
    let mut own: Vec<_> = edits.iter().filter(|edit| edit.site.file.path == file.path).collect();
    own.sort_by_key(|edit| edit.site.span.start);
    let (mut text, mut done) = (String::new(), 0);
    for edit in own {
        text.extend([&file.text[done..edit.site.span.start], &edit.text]);
        done = edit.site.span.end;
    }
    text + &file.text[done..]
}

/// Whether a cursor is in a span or at either end of it.
pub fn touches(span: &Span, offset: usize) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// The part of `old` that differs from `new`, and what stands in its place there.
pub fn difference<'n>(old: &str, new: &'n str) -> (Span, &'n str) {
    let same = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(same).sum();
    let end: usize = old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(same).sum();
    (start..old.len() - end, &new[start..new.len() - end])
}
