//! A text file that is edited in memory, and what the user must be told about places in it.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::walk::show;

pub struct File {
    pub path: PathBuf,
    /// The text on disk, without a byte-order mark. A file that is to be made has none.
    pub original: Option<String>,
    pub text: String,
    pub notes: Vec<Note>,
}

pub struct Note {
    /// Where in the text it belongs. Later edits keep this up to date.
    pub offset: usize,
    pub kind: NoteKind,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    /// The port is complete here, but the user would want to know how it was done.
    Remark,
    ToDo,
}

impl File {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", show(path)))?;
        let text = text.trim_start_matches('\u{feff}').to_owned();
        Ok(Self { path: path.to_owned(), original: Some(text.clone()), text, notes: Vec::new() })
    }

    pub fn is_changed(&self) -> bool {
        self.original.as_ref() != Some(&self.text)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.text[..offset].matches('\n').count() + 1
    }

    /// The indentation of the line that holds this offset.
    pub fn margin_at(&self, offset: usize) -> &str {
        let line = &self.text[line_start(&self.text, offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// Makes the edits. New text gets the file's own line ends.
    pub fn apply(&mut self, Edits { mut changes, notes }: Edits) {
        self.notes.extend(notes);
        changes.sort_by_key(|(range, _)| (range.start, range.end));
        let mut seen = HashSet::new();
        changes.retain(|change| seen.insert(change.clone()));
        let has_crlf = self.text.contains("\r\n");
        for (range, new) in changes.into_iter().rev() {
            let new = if has_crlf { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new };
            for note in self.notes.iter_mut().filter(|note| note.offset >= range.start) {
                note.offset = if note.offset < range.end { range.start } else { note.offset - range.len() + new.len() };
            }
            self.text.replace_range(range, &new);
        }
    }
}

/// Where the line starts that holds this offset.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// A range, and the text that takes its place.
type Change = (Range<usize>, String);

/// Changes by byte range, all of which refer to the same text. The ranges must not overlap.
#[derive(Default)]
pub struct Edits {
    changes: Vec<Change>,
    notes: Vec<Note>,
}

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, new: impl Into<String>) {
        self.changes.push((range, new.into()));
    }

    pub fn insert(&mut self, offset: usize, new: impl Into<String>) {
        self.replace(offset..offset, new);
    }

    /// Removes the range and the spaces after it, and its lines too if nothing else is on them.
    pub fn remove(&mut self, text: &str, range: Range<usize>) {
        let start = text[..range.start].trim_end_matches([' ', '\t']).len();
        let rest = text[range.end..].trim_start_matches([' ', '\t']);
        let is_first = start == 0 || text[..start].ends_with('\n');
        match rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')) {
            Some(next_line) if is_first => self.replace(start..text.len() - next_line.len(), ""),
            _ => self.replace(range.start..text.len() - rest.len(), ""),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.notes.extend(other.notes);
    }

    pub fn into_parts(self) -> (Vec<Change>, Vec<Note>) {
        (self.changes, self.notes)
    }

    /// Takes over a note that was made for another text.
    pub fn repeat_at(&mut self, offset: usize, note: Note) {
        self.notes.push(Note { offset, ..note });
    }

    pub fn remark(&mut self, offset: usize, message: impl Into<String>) {
        self.notes.push(Note { offset, kind: NoteKind::Remark, message: message.into() });
    }

    pub fn leave_to_user(&mut self, offset: usize, message: impl Into<String>) {
        self.notes.push(Note { offset, kind: NoteKind::ToDo, message: message.into() });
    }
}
