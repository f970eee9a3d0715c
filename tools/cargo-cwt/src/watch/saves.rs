//! Notices which of the files that matter have new content.
//!
//! An event only says where to look. What counts is whether the content differs from what it was, so it does not
//! matter how an editor saves, and a tool that writes the same bytes again starts nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use anyhow::Context;
use cwt_project::features::is_feature;
use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, PathOp, RecommendedWatcher, Watcher};

use crate::walk::walker;

/// What a file is to a run.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Feature,
    /// Rust, a manifest or settings.
    Code,
    /// Code that cargo itself writes as it builds.
    LockFile,
}

pub fn kind_of(path: &Path) -> Option<Kind> {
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
        () if is_feature(path) => Some(Kind::Feature),
        () if is_rust || SETTINGS.iter().any(|name| path.ends_with(name)) => Some(Kind::Code),
        () => path.ends_with("Cargo.lock").then_some(Kind::LockFile),
    }
}

/// Every path here is a real one, with its links resolved.
pub struct Saves {
    /// It watches each folder by itself: a target folder has thousands, and is written all the time.
    watcher: RecommendedWatcher,
    roots: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
    /// A hash of each file that matters, or nothing if it has gone.
    contents: BTreeMap<PathBuf, Option<u64>>,
    /// Those that have come while this was watching.
    newcomers: BTreeSet<PathBuf>,
}

impl Saves {
    /// `tell` is given each path at which something may have changed, or nothing if events have been lost.
    pub fn new(tell: impl Fn(Option<PathBuf>) + Send + 'static) -> anyhow::Result<Self> {
        let handle = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.need_rescan() => tell(None),
            Ok(event) if is_write(event.kind) => event.paths.into_iter().for_each(|path| tell(Some(path))),
            _ => {}
        };
        let watcher = notify::recommended_watcher(handle).context("cannot watch for saves")?;
        Ok(Self {
            watcher,
            roots: BTreeSet::new(),
            folders: BTreeSet::new(),
            contents: BTreeMap::new(),
            newcomers: BTreeSet::new(),
        })
    }

    /// Watches a folder and all under it that is not ignored.
    pub fn add_root(&mut self, root: &Path) -> anyhow::Result<()> {
        let Ok(root) = root.canonicalize() else { return Ok(()) };
        if self.folders.contains(&root) {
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
            self.watch(file.parent().filter(|folder| !self.folders.contains(*folder)).map(Path::to_owned))?;
            self.contents.insert(file.to_owned(), hash_of(file));
        }
        Ok(())
    }

    /// Whether an event at this path is worth a look.
    pub fn may_matter(&self, path: &Path) -> bool {
        kind_of(path).is_some() || self.folders.contains(path) || path.is_dir()
    }

    /// Whether the file was there before the watch began.
    pub fn is_old(&self, file: &Path) -> bool {
        !self.newcomers.contains(file)
    }

    pub fn roots(&self) -> impl Iterator<Item = PathBuf> {
        self.roots.iter().cloned()
    }

    /// Gives the files at or under these paths that have come, gone or changed since the last look.
    pub fn look_at(&mut self, paths: &BTreeSet<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
        let mut files = BTreeSet::new();
        for path in paths {
            let from_here = self.contents.range::<Path, _>((Bound::Included(&**path), Bound::Unbounded));
            files.extend(from_here.map(|(file, _)| file).take_while(|file| file.starts_with(path)).cloned());
            if self.contents.contains_key(path) && !path.is_symlink() {
                continue;
            }
            // A watch ends with its folder, even if another of that name has been made since.
            let was_watched = self.folders.contains(path);
            self.folders.retain(|folder| !folder.starts_with(path));
            if was_watched || self.roots.contains(path) || is_walked(path) {
                files.extend(self.enter(path)?);
            }
        }
        self.newcomers.extend(files.iter().filter(|file| !self.contents.contains_key(*file)).cloned());
        let is_changed = |file: &PathBuf| {
            let new = hash_of(file);
            self.contents.insert(file.clone(), new).flatten() != new
        };
        Ok(files.into_iter().filter(is_changed).collect())
    }

    /// Watches the folders at and under a path, and gives the files there that matter.
    fn enter(&mut self, path: &Path) -> anyhow::Result<BTreeSet<PathBuf>> {
        // A file may come between the walk and the watch, so the last walk is one that finds no new folder.
        loop {
            let (mut folders, mut files) = (BTreeSet::new(), BTreeSet::new());
            for entry in walker(path).build().flatten() {
                if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                    folders.extend(entry.path().canonicalize());
                } else if kind_of(entry.path()).is_some()
                    && let Ok(real) = entry.path().canonicalize()
                {
                    folders.extend(real.parent().map(Path::to_owned));
                    files.insert(real);
                }
            }
            folders.retain(|folder| !self.folders.contains(folder));
            if folders.is_empty() {
                return Ok(files);
            }
            self.watch(folders)?;
        }
    }

    fn watch(&mut self, folders: impl IntoIterator<Item = PathBuf>) -> anyhow::Result<()> {
        let folders = folders.into_iter().inspect(|folder| _ = self.folders.insert(folder.clone()));
        let mut left: Vec<_> = folders.map(PathOp::watch_non_recursive).collect();
        while let Err(error) = self.watcher.update_paths(left) {
            if matches!(error.source.kind, notify::ErrorKind::MaxFilesWatch) {
                anyhow::bail!(
                    "the system lets no more folders be watched\n\
                     name large folders in an .ignore file, or raise fs.inotify.max_user_watches"
                );
            }
            // That folder has gone or cannot be read, so no build or run can use it either.
            left = error.remaining;
        }
        Ok(())
    }
}

fn is_write(kind: EventKind) -> bool {
    !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
}

/// Whether a walk of the folder above would come to this path, which is so unless it is ignored.
fn is_walked(path: &Path) -> bool {
    path.parent().is_some_and(|above| walker(above).max_depth(Some(1)).build().flatten().any(|it| it.path() == path))
}

fn hash_of(file: &Path) -> Option<u64> {
    // Reading a named pipe would wait for ever.
    let bytes = file.is_file().then(|| std::fs::read(file).ok())??;
    let mut hasher = DefaultHasher::new();
    hasher.write(&bytes);
    Some(hasher.finish())
}
