//! Changes a user's files: all of them, or none.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, anyhow};

use crate::walk::show;

/// A file's new text.
#[derive(Clone, Copy)]
pub struct Change<'c> {
    pub path: &'c Path,
    /// What the file must still hold. `None` means that it must not be there yet.
    pub old: Option<&'c str>,
    pub new: &'c str,
}

/// What takes back one step.
enum Undo<'c> {
    RemoveFolder(&'c Path),
    RemoveFile(&'c Path),
    Restore { path: &'c Path, old: &'c str, new: &'c str },
}

/// Writes each file whole. If one cannot be written, those before it are put back.
pub fn write_all(changes: &[Change<'_>]) -> anyhow::Result<()> {
    let mut done = Vec::new();
    let Err(error) = changes.iter().try_for_each(|change| write(*change, &mut done)) else { return Ok(()) };
    let stuck: Vec<_> = done.into_iter().rev().filter_map(|step| undo(step).err()).collect();
    Err(match stuck.first() {
        None => anyhow!("{error:#}\nno file has been changed"),
        Some(cause) => anyhow!("{error:#}\n{} files could not be put back: {cause:#}", stuck.len()),
    })
}

fn write<'c>(Change { path, old, new }: Change<'c>, done: &mut Vec<Undo<'c>>) -> anyhow::Result<()> {
    if let Some(old) = old {
        return replace(path, old, new).map(|()| done.push(Undo::Restore { path, old, new }));
    }
    let cannot_create = || format!("cannot create {}", show(path));
    let missing: Vec<_> = path.ancestors().skip(1).take_while(|it| *it != Path::new("") && !it.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder).with_context(cannot_create)?;
        done.push(Undo::RemoveFolder(folder));
    }
    let mut file = File::create_new(path).with_context(cannot_create)?;
    done.push(Undo::RemoveFile(path));
    file.write_all(new.as_bytes()).with_context(cannot_create)
}

fn undo(step: Undo<'_>) -> anyhow::Result<()> {
    match step {
        Undo::RemoveFolder(path) => fs::remove_dir(path).with_context(|| show(path)),
        Undo::RemoveFile(path) => fs::remove_file(path).with_context(|| show(path)),
        Undo::Restore { path, old, new } => replace(path, new, old),
    }
}

/// Writes `new`, whole or not at all, if the file still holds `old`.
pub fn replace(path: &Path, old: &str, new: &str) -> anyhow::Result<()> {
    cwt_results::update::file::replace_now(path, old, new).map_err(|reason| anyhow!("{}: {reason}", show(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(unix)]
    #[test]
    fn an_edit_keeps_the_owner_the_permissions_and_hard_links() {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};

        let folder = tempfile::tempdir().unwrap();
        let [single, linked, twin] = ["single", "linked", "twin"].map(|name| folder.path().join(name));
        for path in [&single, &linked] {
            fs::write(path, "the old").unwrap();
            fs::set_permissions(path, PermissionsExt::from_mode(0o660)).unwrap();
            // Only root can give a file away.
            let _ = chown(path, Some(1234), Some(5678));
        }
        fs::hard_link(&linked, &twin).unwrap();
        let facts =
            || [&single, &linked].map(|path| path.metadata().map(|it| (it.uid(), it.gid(), it.mode())).unwrap());
        let before = facts();
        write_all(&[&single, &linked].map(|path| Change { path, old: Some("the old"), new: "new" })).unwrap();
        assert_eq!(facts(), before);
        assert_eq!([&single, &linked, &twin].map(|path| fs::read_to_string(path).unwrap()), ["new"; 3]);
    }

    #[test]
    fn a_failure_takes_back_edits_new_files_and_new_folders() {
        let folder = tempfile::tempdir().unwrap();
        let [edited, new, stale] = ["edited", "a/b/new", "stale"].map(|name| folder.path().join(name));
        fs::write(&edited, "old").unwrap();
        fs::write(&stale, "saved meanwhile").unwrap();
        let changes = [(&edited, Some("old")), (&new, None), (&stale, Some("old"))];
        let error = write_all(&changes.map(|(path, old)| Change { path, old, new: "new" })).unwrap_err();
        assert!(error.to_string().ends_with("no file has been changed"), "{error}");
        assert_eq!(fs::read_to_string(edited).unwrap(), "old");
        assert_eq!(fs::read_to_string(stale).unwrap(), "saved meanwhile");
        assert!(!folder.path().join("a").exists());
    }
}
