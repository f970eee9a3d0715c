//! Finds the cargo packages that a folder holds.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

/// An editor may be opened on a whole home folder.
const MAX_DEPTH: usize = 5;

/// The nearest manifest in or above a folder.
pub fn above(path: &Path) -> Option<PathBuf> {
    path.ancestors().map(|folder| folder.join("Cargo.toml")).find(|manifest| manifest.is_file())
}

/// The manifests below a folder that name cwt or a test without libtest, the outermost first.
pub fn below(folder: &Path) -> Vec<PathBuf> {
    let is_own = |entry: &DirEntry| {
        let is_made = || ["CACHEDIR.TAG", ".cargo-checksum.json"].iter().any(|mark| entry.path().join(mark).exists());
        match entry.file_type() {
            Some(kind) if kind.is_dir() => entry.file_name() != "node_modules" && !is_made(),
            _ => entry.file_name() == "Cargo.toml",
        }
    };
    let walk = WalkBuilder::new(folder).max_depth(Some(MAX_DEPTH)).require_git(false).filter_entry(is_own).build();
    // To ask cargo about every workspace of a large repository would take long.
    let may_use_cwt = |path: &PathBuf| {
        path.is_file() && std::fs::read_to_string(path).is_ok_and(|it| it.contains("cwt") || it.contains("harness"))
    };
    let mut found: Vec<_> = walk.flatten().map(DirEntry::into_path).filter(may_use_cwt).collect();
    found.sort_by_cached_key(|path| (path.components().count(), path.clone()));
    found
}
