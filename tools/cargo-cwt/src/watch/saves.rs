//! Notices which of the files that matter have new content.
//!
//! An event only says where to look. What counts is whether the content differs from what it was, so it does not
//! matter how an editor saves, and a tool that writes the same bytes again starts nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use cwt_project::features::{is_data_file, is_feature, users_of};

use super::watcher::{Reach, Watcher};
use crate::walk::walker;

/// What a file is to a run.
#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Feature,
    /// Rust, a manifest or settings.
    Code,
    /// Code that cargo itself writes as it builds.
    LockFile,
}

pub fn kind_of(path: &Path) -> Option<FileKind> {
    const SETTINGS: [&str; 6] = [
        "Cargo.toml",
        ".config/cwt.toml",
        ".cargo/config.toml",
        ".cargo/config",
        "rust-toolchain.toml",
        "rust-toolchain",
    ];
    // Editors keep files such as `.#steps.rs` beside the real one.
    let is_rust = path.extension().is_some_and(|extension| extension == "rs")
        && !path.file_name()?.to_string_lossy().starts_with('.');
    match () {
        () if is_feature(path) => Some(FileKind::Feature),
        () if is_rust || SETTINGS.iter().any(|name| path.ends_with(name)) => Some(FileKind::Code),
        () => path.ends_with("Cargo.lock").then_some(FileKind::LockFile),
    }
}

fn is_watched(path: &Path) -> bool {
    kind_of(path).is_some() || is_data_file(path)
}

/// Every path here is a real one, with its links resolved.
pub struct Saves {
    watcher: Watcher,
    roots: BTreeSet<PathBuf>,
    /// A hash of each file that matters. `None` means that it has gone.
    contents: BTreeMap<PathBuf, Option<u64>>,
    /// Those that have come while this was watching.
    new_files: BTreeSet<PathBuf>,
}

impl Saves {
    /// `tell` is given each path at which something may have changed, and `None` if events have been lost.
    pub fn new(reach: Reach, tell: impl Fn(Option<PathBuf>) + Send + 'static) -> anyhow::Result<Self> {
        let watcher = Watcher::new(reach, tell)?;
        Ok(Self { watcher, roots: BTreeSet::new(), contents: BTreeMap::new(), new_files: BTreeSet::new() })
    }

    /// Watches a folder and all under it that is not ignored.
    pub fn add_root(&mut self, root: &Path) -> anyhow::Result<()> {
        let Ok(root) = root.canonicalize() else { return Ok(()) };
        if self.watcher.has(&root) {
            return Ok(());
        }
        for file in self.enter(&root)? {
            self.contents.entry(file).or_insert_with_key(|file| hash_of(file));
        }
        self.roots.insert(root);
        Ok(())
    }

    /// Watches a file that a run has used, even if it is ignored or far away.
    pub fn add_file(&mut self, file: &Path) -> anyhow::Result<()> {
        if !self.contents.contains_key(file) {
            let folder = file.parent().filter(|folder| !self.watcher.has(folder));
            self.watcher.add(folder.into_iter().map(Path::to_owned).collect())?;
            self.contents.insert(file.to_owned(), hash_of(file));
        }
        Ok(())
    }

    /// Whether an event at this path is worth a look.
    pub fn may_matter(&self, path: &Path) -> bool {
        self.watcher.wants(path) && (is_watched(path) || self.watcher.has(path) || path.is_dir())
    }

    /// Whether the file was there before the watch began.
    pub fn is_old(&self, file: &Path) -> bool {
        !self.new_files.contains(file)
    }

    /// Where to look if events have been lost.
    pub fn everything(&self) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().chain(self.contents.keys()).cloned()
    }

    /// Gives the files at or under these paths that have come, gone or changed since the last look. For a data file, it
    /// gives the features that name it.
    pub fn look_at(&mut self, paths: &BTreeSet<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
        let mut files = BTreeSet::new();
        for path in paths {
            let from_here = self.contents.range::<Path, _>((Bound::Included(&**path), Bound::Unbounded));
            files.extend(from_here.map(|(file, _)| file).take_while(|file| file.starts_with(path)).cloned());
            if self.contents.contains_key(path) && !path.is_symlink() {
                continue;
            }
            let was_watched = self.watcher.has(path);
            let used = files
                .iter()
                .filter_map(|file: &PathBuf| file.parent())
                .filter(|folder| folder.starts_with(path) && folder.is_dir());
            self.watcher.forget(path);
            // The walk would not come back to an ignored folder whose files a run has used.
            self.watcher.add(used.map(Path::to_owned).collect())?;
            if was_watched || self.roots.contains(path) || is_walked(path) {
                files.extend(self.enter(path)?);
            }
        }
        self.new_files.extend(files.iter().filter(|file| !self.contents.contains_key(*file)).cloned());
        let is_changed = |file: &PathBuf| {
            let new = hash_of(file);
            self.contents.insert(file.clone(), new).flatten() != new
        };
        let (data_files, mut saved): (BTreeSet<_>, _) =
            files.into_iter().filter(is_changed).partition(|it| is_data_file(it));
        saved.extend(data_files.iter().flat_map(|file| users_of(file)).map(|user| user.feature));
        Ok(saved.into_iter().collect())
    }

    /// Watches the folders at and under a path, and gives the files there that matter.
    fn enter(&mut self, path: &Path) -> anyhow::Result<BTreeSet<PathBuf>> {
        // A file may come between the walk and the watch, so the last walk is one that finds no new folder.
        loop {
            let mut folders = BTreeSet::new();
            let mut files = BTreeSet::new();
            for entry in walker(path).build().flatten() {
                if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                    folders.extend(entry.path().canonicalize());
                } else if is_watched(entry.path())
                    && let Ok(real) = entry.path().canonicalize()
                {
                    folders.extend(real.parent().map(Path::to_owned));
                    files.insert(real);
                }
            }
            folders.retain(|folder| !self.watcher.has(folder));
            if folders.is_empty() {
                return Ok(files);
            }
            self.watcher.add(folders)?;
        }
    }
}

/// Whether a walk of the folder above would come to this path, which is so unless it is ignored.
fn is_walked(path: &Path) -> bool {
    path.parent().is_some_and(|above| walker(above).max_depth(Some(1)).build().flatten().any(|it| it.path() == path))
}

fn hash_of(file: &Path) -> Option<u64> {
    // Reading a named pipe would wait for ever.
    let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
    let mut hasher = DefaultHasher::new();
    if is_data_file(file) {
        // A project may have gigabytes of these that no feature names.
        (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    } else {
        hasher.write(&std::fs::read(file).ok()?);
    }
    Some(hasher.finish())
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;
    use std::time::Duration;

    use super::*;

    /// Linux can watch trees too, though at a higher price.
    #[test]
    fn the_same_saves_are_noticed_whether_folders_or_trees_are_watched() {
        for reach in [Reach::OF_THIS_SYSTEM, Reach::Tree] {
            let folder = tempfile::tempdir().unwrap();
            let top = folder.path().canonicalize().unwrap();
            let path = |name: &str| name.split('/').fold(top.clone(), |path, name| path.join(name));
            let write = |name: &str, text: &str| {
                std::fs::create_dir_all(path(name).parent().unwrap()).unwrap();
                std::fs::write(path(name), text).unwrap();
            };
            for name in ["shop/Cargo.toml", "shop/target/debug/a.rs", "shop/src/deep/a.rs", "shop/made/a.feature"] {
                write(name, "");
            }
            write("shop/.gitignore", "made/\n");
            let (sender, events) = channel();
            let mut saves = Saves::new(reach, move |path| _ = sender.send(path)).unwrap();
            saves.add_root(&path("shop")).unwrap();
            saves.add_file(&path("shop/made/a.feature")).unwrap();
            for number in 0..30 {
                write(&format!("libraries/{number}/lib.rs"), "");
                saves.add_root(&path(&format!("libraries/{number}"))).unwrap();
            }
            saves.look_at(&saves.everything().collect()).unwrap();
            write("libraries/unused/lib.rs", "");
            for name in ["shop/src/deep/a.rs", "shop/new/er/a.feature", "shop/made/a.feature", "libraries/3/lib.rs"] {
                write("shop/target/debug/a.rs", name);
                write("libraries/unused/lib.rs", name);
                write(name, "saved");
                let mut saved = Vec::new();
                while !saved.contains(&path(name)) {
                    let event = events.recv_timeout(Duration::from_secs(60)).expect(name);
                    let touched = event.into_iter().filter(|path| saves.may_matter(path)).collect();
                    saved.extend(saves.look_at(&touched).unwrap());
                }
                let is_noise = |file: &PathBuf| {
                    file.starts_with(path("shop/target")) || file.starts_with(path("libraries/unused"))
                };
                assert!(!saved.iter().any(is_noise), "{saved:?}");
            }
        }
    }
}
