//! Walks a user's own files, and names them.

use std::path::Path;

use ignore::WalkBuilder;

/// Follows links, as a run does, and leaves out what is ignored or is not the user's own.
pub fn walker(folder: &Path) -> WalkBuilder {
    let mut walker = WalkBuilder::new(folder);
    walker.hidden(false).require_git(false).follow_links(true).sort_by_file_name(Ord::cmp);
    walker.filter_entry(|entry| !entry.file_type().is_some_and(|kind| kind.is_dir()) || !is_foreign(entry.path()));
    walker
}

/// Whether the folder holds what a tool has made or fetched: a target folder, a vendored crate and the like.
fn is_foreign(folder: &Path) -> bool {
    ["CACHEDIR.TAG", ".cargo-checksum.json"].iter().any(|mark| folder.join(mark).exists())
        || folder.ends_with(".git")
        || folder.ends_with("node_modules")
        || (folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists())
}

/// From the current folder if it is inside that, and with `/` on every system.
pub fn show(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    // On Windows a real path is spelt in another way.
    let here = here.canonicalize().ok().filter(|real| path.starts_with(real)).unwrap_or(here);
    let short = path.strip_prefix(&here).or_else(|_| path.strip_prefix(".")).unwrap_or(path);
    let short = if short == Path::new("") { path } else { short };
    short.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
