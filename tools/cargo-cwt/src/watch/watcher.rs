//! Has the system tell of the changes in some folders, in the way that suits it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, PathOp, RecommendedWatcher, Watcher as _};

/// On macOS, notify refuses more than a twelfth of the limit on open files. That limit is 256 by default.
const MAX_TREES: usize = 16;

/// What one watch of the system's covers.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// One folder. Linux has only this, and a whole tree would cost it a watch for each folder under `target/`.
    Folder,
    /// A folder and all under it, at the price of one.
    Tree,
}

impl Reach {
    pub const OF_THIS_SYSTEM: Self = if cfg!(any(target_os = "macos", windows)) { Self::Tree } else { Self::Folder };
}

pub struct Watcher {
    system: RecommendedWatcher,
    reach: Reach,
    /// The folders whose changes are wanted.
    folders: BTreeSet<PathBuf>,
    /// With [`Reach::Tree`], the few folders that the system watches.
    trees: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `tell` is given each path at which something may have changed, and `None` if events have been lost.
    pub fn new(reach: Reach, tell: impl Fn(Option<PathBuf>) + Send + 'static) -> anyhow::Result<Self> {
        let handle = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.need_rescan() => tell(None),
            Ok(event) if is_write(event.kind) => event.paths.into_iter().for_each(|path| tell(Some(path))),
            _ => {}
        };
        let system = notify::recommended_watcher(handle).context("cannot watch for saves")?;
        Ok(Self { system, reach, folders: BTreeSet::new(), trees: BTreeSet::new() })
    }

    pub fn has(&self, folder: &Path) -> bool {
        self.folders.contains(folder)
    }

    /// Whether the path is a wanted folder or directly in one. A tree also tells of others, such as those in `target/`.
    pub fn wants(&self, path: &Path) -> bool {
        path.ancestors().take(2).any(|folder| self.has(folder))
    }

    /// Forgets the folders at and under a path. A watch may end with its folder, even if another has its name by now.
    pub fn forget(&mut self, path: &Path) {
        self.folders.retain(|folder| !folder.starts_with(path));
    }

    pub fn add(&mut self, folders: BTreeSet<PathBuf>) -> anyhow::Result<()> {
        let mut left = match self.reach {
            Reach::Folder => folders.iter().map(PathOp::watch_non_recursive).collect(),
            Reach::Tree => self.cover(&folders),
        };
        self.folders.extend(folders);
        while let Err(error) = self.system.update_paths(left) {
            if matches!(error.source.kind, notify::ErrorKind::MaxFilesWatch) {
                let help = match self.reach {
                    Reach::Folder => "name large folders in an .ignore file, or raise fs.inotify.max_user_watches",
                    Reach::Tree => "raise the limit on open files, with `ulimit -n`",
                };
                bail!("the system lets no more folders be watched\n{help}");
            }
            // That folder has gone or cannot be read, so no build or run can use it either.
            left = error.remaining;
        }
        Ok(())
    }

    /// What to tell the system so that the trees hold these folders too.
    fn cover(&mut self, folders: &BTreeSet<PathBuf>) -> Vec<PathOp> {
        let trees = fewest_trees(&self.trees | folders);
        let gone = self.trees.difference(&trees).map(PathOp::unwatch);
        // A tree's own folder comes here again if it may have been replaced.
        let new = trees.iter().filter(|tree| !self.trees.contains(*tree) || folders.contains(*tree));
        let changes = gone.chain(new.map(PathOp::watch_recursive)).collect();
        self.trees = trees;
        changes
    }
}

/// Folders that hold all of these, with none inside another. Above [`MAX_TREES`], the closest give way to their parent.
fn fewest_trees(folders: BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    // In this order, what is under a folder comes directly after it.
    let mut trees = Vec::from_iter(folders);
    loop {
        trees.dedup_by(|inner, outer| inner.starts_with(outer));
        let shared = trees.windows(2).filter_map(|pair| pair[0].ancestors().find(|above| pair[1].starts_with(above)));
        match shared.max_by_key(|above| above.components().count()).map(Path::to_owned) {
            Some(closest) if trees.len() > MAX_TREES => trees.push(closest),
            _ => return trees.into_iter().collect(),
        }
        trees.sort();
    }
}

fn is_write(kind: EventKind) -> bool {
    !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_folders_are_a_few_trees() {
        let members = (0..100).map(|number| format!("/home/shop/crates/{number}/src"));
        let libraries = (0..40).map(|number| format!("/home/libraries/{number}"));
        let others = ["/home/shop", "/home/shop-2", "/far/features"].map(String::from);
        let trees = fewest_trees(members.chain(libraries).chain(others).map(PathBuf::from).collect());
        let expected = ["/far/features", "/home/libraries", "/home/shop", "/home/shop-2"];
        assert_eq!(trees, expected.map(PathBuf::from).into());
    }
}
