//! Which package a run is in, and which workspace.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::layout::program_name;
use super::manifest::{Manifest, TargetKind};
use super::spelling::{real_path, way, without_verbatim_prefix};

/// A package, and the cargo workspace that it is in.
///
/// Parsing a manifest would be a good part of a short run, so each is read only when it is needed.
pub struct Workspace {
    /// The package's folder, which paths and test names start from.
    pub root: PathBuf,
    manifest: OnceLock<Option<Manifest>>,
    top_folder: OnceLock<PathBuf>,
}

impl Workspace {
    /// That of the package in this folder.
    pub fn at(root: PathBuf) -> Self {
        Self { root, manifest: OnceLock::new(), top_folder: OnceLock::new() }
    }

    /// Cargo and nextest start a test in its package's folder, so that is nearly always the root.
    pub fn of_current_folder() -> Self {
        Self::at(without_verbatim_prefix(&std::env::current_dir().unwrap_or_default()))
    }

    /// The package that `CARGO_MANIFEST_DIR` names, if it should be the root in place of this folder.
    ///
    /// A debugger or `cargo run` sets the variable and starts the program elsewhere. But whatever a test or a build
    /// script starts inherits the variable too, so it is only a hint.
    pub fn package_elsewhere(&self, has_features_here: impl FnOnce() -> bool) -> Option<Self> {
        let named = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?);
        if named == self.root {
            return None;
        }
        let package = real_path(&named).filter(|package| Some(package) != real_path(&self.root).as_ref())?;
        let builds_this_program = |kinds: &[TargetKind]| {
            let manifest = Manifest::read(&package)?;
            Some(kinds.iter().any(|kind| manifest.target(*kind, &program_name()).is_some()))
        };
        let is_meant = if has_features_here() {
            // Editors start a member's test in the workspace's folder, whose own features are another package's.
            package.starts_with(&self.root) && builds_this_program(&[TargetKind::Test]) == Some(true)
        } else {
            // Cargo never names a folder that has no manifest, so the user has chosen such a one.
            builds_this_program(&TargetKind::ALL).unwrap_or(true)
        };
        is_meant.then(|| Self::at(package))
    }

    pub(super) fn manifest(&self) -> Option<&Manifest> {
        self.manifest.get_or_init(|| Manifest::read(&self.root)).as_ref()
    }

    /// The folder that the package's manifest names as its workspace's. It need not be above the package.
    fn named_top_folder(&self) -> Option<PathBuf> {
        real_path(&self.manifest()?.named_workspace()?)
    }

    /// The workspace's folder, or the package's if it is in none.
    pub fn top_folder(&self) -> &Path {
        let above = || {
            if self.manifest()?.is_workspace() {
                return None;
            }
            let mut manifests = self.root.ancestors().skip(1).filter_map(Manifest::read);
            Some(manifests.find(|top| top.is_workspace() && !top.excludes(&self.root))?.folder().to_owned())
        };
        self.top_folder.get_or_init(|| self.named_top_folder().or_else(above).unwrap_or_else(|| self.root.clone()))
    }

    /// The package's name, and the way from the workspace's folder to its own. Either may be empty.
    pub fn package_and_folder(&self) -> (String, String) {
        let name = self.manifest().and_then(Manifest::package_name).unwrap_or_default();
        (name.to_owned(), way(self.top_folder(), &self.root).unwrap_or_default())
    }

    /// The folders that a relative path is looked up from: the package's, then those up to the workspace's.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        let outside = std::iter::once_with(|| Some(self.top_folder()).filter(|top| !self.root.starts_with(top)));
        self.root.ancestors().take_while(|folder| self.is_base(folder)).chain(outside.flatten())
    }

    /// All the [`bases`](Self::bases), and maybe more. Finding these reads no manifest but the package's own.
    pub(crate) fn possible_bases(&self) -> impl Iterator<Item = PathBuf> {
        let outside = self.named_top_folder().filter(|top| !self.root.starts_with(top));
        self.root.ancestors().map(Path::to_owned).chain(outside)
    }

    /// Whether one of the [`possible_bases`](Self::possible_bases) really is one.
    pub(crate) fn is_base(&self, folder: &Path) -> bool {
        folder == self.root || folder.starts_with(self.top_folder())
    }
}
