//! Keeps each `to do` as a comment at its place, so that every later run lists it until the user removes it.

use std::collections::BTreeSet;
use std::path::Path;

use super::file::{Edits, File, Note, NoteKind, line_start};
use super::rust::line_start_outside_tokens;
use crate::walk::walker;

pub const MARK: &str = "TODO(cwt migrate):";

/// What stands between the comment's sign and each further line of a message.
const CONTINUATION: &str = "   ";

fn comment_sign(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "rs" => Some("//"),
        "feature" | "toml" => Some("#"),
        _ => None,
    }
}

/// Writes the new `to do`s into their files. The result also has the files in which an earlier run left some.
pub fn settle(root: &Path, mut files: Vec<File>) -> Vec<File> {
    files.iter_mut().for_each(write);
    let mut seen: BTreeSet<_> = files.iter().map(|file| file.path.canonicalize().ok()).collect();
    let others = walker(root).build().flatten().map(ignore::DirEntry::into_path);
    let others = others.filter(|path| comment_sign(path).is_some() && seen.insert(path.canonicalize().ok()));
    files.extend(others.filter_map(|path| File::read(&path).ok()).filter(|file| file.text.contains(MARK)));
    files.iter_mut().for_each(read);
    files
}

fn write(file: &mut File) {
    let Some(sign) = comment_sign(&file.path) else { return };
    let mut edits = Edits::default();
    let to_do: Vec<_> = file.notes.extract_if(.., |note| note.kind == NoteKind::ToDo).collect();
    for note in to_do {
        let start = match sign {
            "//" => line_start_outside_tokens(&file.text, note.offset),
            _ => line_start(&file.text, note.offset),
        };
        let margin = file.margin_at(start);
        let lines: Vec<_> = note.message.lines().map(cwt_core::text::visible).collect();
        let message = lines.join(&format!("\n{margin}{sign}{CONTINUATION}"));
        edits.insert(start, format!("{margin}{sign} {MARK} {message}\n"));
    }
    file.apply(edits);
}

fn read(file: &mut File) {
    let Some(sign) = comment_sign(&file.path) else { return };
    let mut offset = 0;
    let mut is_in_marker = false;
    for line in file.text.split_inclusive('\n') {
        let comment = line.trim().strip_prefix(sign).unwrap_or_default();
        if let Some(message) = comment.trim_start().strip_prefix(MARK) {
            file.notes.push(Note { offset, kind: NoteKind::ToDo, message: message.trim().to_owned() });
            is_in_marker = true;
        } else if let Some(more) = comment.strip_prefix(CONTINUATION).filter(|_| is_in_marker)
            && let Some(note) = file.notes.last_mut()
        {
            note.message += &format!("\n{more}");
        } else {
            is_in_marker = false;
        }
        offset += line.len();
    }
}
