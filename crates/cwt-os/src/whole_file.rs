//! Writes a file whole or not at all, so that no reader and no crash ever finds a part of it.
//!
//! The content goes into a draft beside the file, which is then renamed.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

/// Creates or replaces the file.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with(path, &mut |mut file| file.write_all(bytes))
}

/// As [`write()`], but the content is what `fill` writes.
pub fn write_with(path: &Path, fill: &mut dyn FnMut(&File) -> io::Result<()>) -> io::Result<()> {
    publish(path, &mut File::options(), fill).map(drop)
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
