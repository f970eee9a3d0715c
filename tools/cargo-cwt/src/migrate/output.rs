//! Writes the ported files, or shows them, and lists the notes.

use cwt_core::text::{one_line, visible};

use super::file::{File, NoteKind};
use crate::files::Change;
use crate::walk::show;

fn changes(files: &[File]) -> Vec<Change<'_>> {
    let changed = files.iter().filter(|file| file.is_changed());
    changed.map(|file| Change { path: &file.path, old: file.original.as_deref(), new: &file.text }).collect()
}

/// Writes all the files that have changed, or none.
pub fn write(files: &[File]) -> anyhow::Result<()> {
    let changes = changes(files);
    crate::files::write_all(&changes)?;
    changes.iter().for_each(|change| eprintln!("{:>12} {}", "Ported", one_line(&show(change.path))));
    Ok(())
}

pub fn print_diff(files: &[File]) {
    changes(files).iter().for_each(|change| crate::diff::print(&show(change.path), change.old, change.new));
}

/// Returns how many things are left to do.
pub fn print_notes(files: &[File], is_dry_run: bool) -> usize {
    let mut notes = Vec::new();
    for file in files {
        notes.extend(file.notes.iter().map(|it| (it.kind, show(&file.path), file.line_of(it.offset), &it.message)));
    }
    notes.sort();
    notes.dedup();
    for (kind, path, line, message) in &notes {
        let label = if *kind == NoteKind::ToDo { "to do" } else { "note" };
        eprintln!("\n{label}: {}:{line}: {}", one_line(path), visible(message).replace('\n', "\n  "));
    }
    if is_dry_run {
        let lines = if notes.is_empty() { "" } else { " The line numbers are those after the port." };
        eprintln!("\nNothing has been written.{lines}");
    }
    notes.iter().filter(|(kind, ..)| *kind == NoteKind::ToDo).count()
}
