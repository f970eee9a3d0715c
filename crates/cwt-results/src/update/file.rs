//! Gives a feature file its new text, whole or not at all.

use std::fs;
use std::io;
use std::path::Path;

use cwt_project::store::{LOCKS, Lock, Store};

use super::Reason;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Writes `new` if the file still holds `old`. Neither has the file's byte-order mark, which stays.
pub fn replace(path: &Path, old: &str, new: &str) -> Result<(), Reason> {
    // A target folder that cannot be written is no reason to refuse, since a second process is rare.
    let _turn = take_turn();
    replace_now(path, old, new)
}

/// As [`replace`], without waiting for other shards.
pub fn replace_now(path: &Path, old: &str, new: &str) -> Result<(), Reason> {
    let unwritable = |error: io::Error| Reason::Unwritable(error.to_string());
    // A rename would replace a link, and not the file that it leads to.
    let path = path.canonicalize().map_err(unwritable)?;
    match fs::read(&path).map_err(unwritable)?.strip_suffix(old.as_bytes()) {
        Some(mark @ (&[] | BYTE_ORDER_MARK)) => {
            cwt_os::whole_file::edit(&path, &[mark, new.as_bytes()].concat()).map_err(unwritable)
        }
        _ => Err(Reason::FileChanged),
    }
}

/// Keeps two shards that end together from both finding a file unchanged, after which one's update would be lost.
fn take_turn() -> io::Result<Lock> {
    Store::of_this_program().file(LOCKS, "update").lock()
}
