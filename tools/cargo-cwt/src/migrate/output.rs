//! Writes the ported files, or shows them, and lists the notes.

use std::io::{self, IsTerminal, Write};

use crate::files::replace;
use anyhow::{Context, anyhow};
use cwt_core::text::{one_line, visible};
use similar::TextDiff;

use super::file::{File, NoteKind};
use crate::walk::show;

/// Writes each file whole. If one cannot be written, those before it are put back.
pub fn write(files: &[File]) -> anyhow::Result<()> {
    let changed: Vec<_> = files.iter().filter(|file| file.is_changed()).collect();
    for (number, file) in changed.iter().enumerate() {
        if let Err(error) = write_one(file) {
            let stuck: Vec<_> = changed[..number].iter().filter_map(|file| undo(file).err()).collect();
            return Err(match stuck.first() {
                None => anyhow!("{error:#}\nno file has been changed"),
                Some(cause) => anyhow!("{error:#}\n{} files could not be put back: {cause:#}", stuck.len()),
            });
        }
    }
    changed.iter().for_each(|file| eprintln!("{:>12} {}", "Ported", one_line(&show(&file.path))));
    Ok(())
}

fn write_one(file: &File) -> anyhow::Result<()> {
    let Some(original) = &file.original else {
        return create(file).with_context(|| format!("cannot write {}", show(&file.path)));
    };
    replace(&file.path, &show(&file.path), original, &file.text).map_err(|problem| anyhow!(problem.message))
}

fn create(file: &File) -> io::Result<()> {
    std::fs::create_dir_all(file.path.with_file_name(""))?;
    let mut new = std::fs::File::create_new(&file.path)?;
    new.write_all(file.text.as_bytes()).inspect_err(|_| drop(std::fs::remove_file(&file.path)))
}

fn undo(file: &File) -> anyhow::Result<()> {
    match &file.original {
        Some(original) => {
            replace(&file.path, &show(&file.path), &file.text, original).map_err(|it| anyhow!(it.message))
        }
        None => Ok(std::fs::remove_file(&file.path)?),
    }
}

pub fn print_diff(files: &[File]) {
    for file in files.iter().filter(|file| file.is_changed()) {
        let name = one_line(&show(&file.path)).into_owned();
        let old_name = if file.original.is_some() { format!("a/{name}") } else { "/dev/null".to_owned() };
        let diff = TextDiff::from_lines(file.original.as_deref().unwrap_or_default(), &file.text);
        let mut diff = diff.unified_diff().header(&old_name, &format!("b/{name}")).to_string();
        if io::stdout().is_terminal() {
            diff = diff.lines().map(|line| format!("{}\n", visible(line))).collect();
        }
        // The reader may be `head`.
        _ = io::stdout().write_all(diff.as_bytes());
    }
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
