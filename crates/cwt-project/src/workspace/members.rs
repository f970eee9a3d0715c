//! The other packages of the workspace. Cargo hands each argument to their tests too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Workspace;
use super::manifest::{DependencyKind, Manifest, TargetKind};
use super::spelling::real_path;

const CWT_PACKAGE: &str = "cwt-bdd";

/// Another member of the workspace.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub folder: PathBuf,
    /// Whether its manifest shows that `cargo test` runs features there. When in doubt, this is false.
    pub has_cwt_target: bool,
}

/// Finds the member that a path is in, and reads each folder's manifest only once.
pub struct Members<'a> {
    workspace: &'a Workspace,
    known: BTreeMap<PathBuf, Option<Member>>,
}

impl<'a> Members<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace, known: BTreeMap::new() }
    }

    /// Gives nothing for a path that is in this package, or in no member.
    pub fn other_owner(&mut self, path: &Path) -> Option<Member> {
        let mut folders = path.ancestors().take_while(|folder| *folder != self.workspace.root);
        let nearest = folders.find(|folder| folder.join("Cargo.toml").exists())?;
        self.known.entry(nearest.to_owned()).or_insert_with(|| member_in(nearest, self.workspace)).clone()
    }
}

fn member_in(folder: &Path, workspace: &Workspace) -> Option<Member> {
    // A link or a `..` may lead back to this package, and then no other would run the path.
    if real_path(folder) == real_path(&workspace.root) {
        return None;
    }
    let top = workspace.top_manifest().filter(|top| folder.starts_with(top.folder()) && !top.excludes(folder))?;
    let manifest = Manifest::read(folder).filter(Manifest::is_package)?;
    // A package with a workspace of its own, as under `target`, is no member.
    if manifest.is_workspace() && folder != top.folder() {
        return None;
    }
    let always_runs_own_main = manifest
        .declared_targets(TargetKind::Test)
        .any(|target| !target.has_harness && !target.is_opted_out && target.required_features.is_empty());
    Some(Member { folder: folder.to_owned(), has_cwt_target: always_runs_own_main && tests_link_cwt(&manifest, top) })
}

/// Whether a package's tests depend on cwt, directly or through step libraries that are given by a path.
pub fn tests_link_cwt(package: &Manifest, top: &Manifest) -> bool {
    let mut waiting = package.dependencies(DependencyKind::Normal, top);
    waiting.extend(package.dependencies(DependencyKind::Dev, top));
    let mut visited = BTreeSet::new();
    while let Some(dependency) = waiting.pop() {
        if dependency.package == CWT_PACKAGE {
            return true;
        }
        if let Some(folder) = dependency.folder.and_then(|folder| real_path(&folder))
            && visited.insert(folder.clone())
            && let Some(library) = Manifest::read(&folder)
        {
            waiting.extend(library.dependencies(DependencyKind::Normal, top));
        }
    }
    package.package_name() == Some(CWT_PACKAGE)
}
