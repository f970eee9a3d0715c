//! Temporary files that leave nothing behind.

use std::fs::File;
use std::io;
use std::path::PathBuf;

/// A name for a new file, which its maker must remove.
pub fn path() -> PathBuf {
    std::env::temp_dir().join(format!("cwt-{}-{:x}", std::process::id(), fastrand::u64(..)))
}

/// A file with no name: a handle that appends to it, and one that reads it from a place of its own.
pub fn file() -> io::Result<(File, File)> {
    let path = path();
    let writer = crate::platform::private(File::options().append(true).create_new(true)).open(&path)?;
    let reader = File::open(&path);
    std::fs::remove_file(&path)?;
    Ok((writer, reader?))
}
