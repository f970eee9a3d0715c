//! Writes a file whole or not at all, so that no reader and no crash ever finds a part of it.
//!
//! The content goes into a draft beside the file, which is then renamed.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::Path;

/// Creates or replaces the file.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, &mut |mut file| file.write_all(bytes))
}

/// As [`write()`], but the content is what `fill` writes.
pub fn write_with(path: &Path, fill: &mut dyn FnMut(&File) -> io::Result<()>) -> io::Result<()> {
    publish(path, &mut File::options(), fill).map(drop)
}

/// Gives a user's file new content. It keeps its owner, group, permissions and hard links. `path` must be no symbolic link.
///
/// Where a draft cannot stand in for the file, the file itself is written, and put back if that fails. Only a crash
/// at that moment leaves a part of it.
pub fn edit(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata()?;
    // A rename asks only for the folder's permission.
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut can_stand_in = true;
    let replaced = write_with(path, &mut |mut draft| {
        crate::platform::stand_in_for(draft, &old).inspect_err(|_| can_stand_in = false)?;
        draft.write_all(bytes)?;
        draft.sync_all()
    });
    if can_stand_in { replaced } else { overwrite(path, bytes) }
}

fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::read(path)?;
    // The file is not emptied first, so that the old content keeps its room on a full disk.
    let mut file = File::options().write(true).open(path)?;
    let mut put = |bytes: &[u8]| {
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.sync_all()
    };
    put(bytes).inspect_err(|_| _ = put(&old))
}

/// For a file that only its user may read. The handle goes on writing where `fill` has stopped.
pub fn write_private(path: &Path, fill: &mut dyn FnMut(&File) -> io::Result<()>) -> io::Result<File> {
    publish(path, crate::platform::private(&mut File::options()), fill)
}

fn publish(path: &Path, options: &mut OpenOptions, fill: &mut dyn FnMut(&File) -> io::Result<()>) -> io::Result<File> {
    // Several processes may write the same file at once, as under nextest.
    let draft = path.with_file_name(format!(".cwt-{}-{:x}.tmp", std::process::id(), fastrand::u64(..)));
    let file = options.write(true).create_new(true).open(&draft)?;
    fill(&file).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))?;
    Ok(file)
}
