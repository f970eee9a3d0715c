//! Where this program stands among cargo's packages.

mod cargo_line;
mod command;
mod company;
pub mod invocation;
mod layout;
mod manifest;
mod members;
mod spelling;
mod targets;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use self::command::shell_word;
pub use self::company::{Company, TestTarget};
pub use self::layout::{profile_folder, program_name, state_folder};
use self::manifest::{Manifest, TargetKind};
pub use self::members::{Member, Members};
pub use self::spelling::real_path;
use self::spelling::without_verbatim_prefix;
pub use self::targets::{CwtTarget, cwt_targets};

/// Parsing a manifest would be a good part of a short run, so each is read only when it is needed.
pub struct Workspace {
    /// The package's folder, which paths and test names start from.
    pub root: PathBuf,
    top_manifest: OnceLock<Option<Manifest>>,
}

impl Workspace {
    pub fn at(root: PathBuf) -> Self {
        Self { root, top_manifest: OnceLock::new() }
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

    /// The manifest of the workspace that the package is in.
    fn top_manifest(&self) -> Option<&Manifest> {
        let find = || {
            let is_package = self.root.join("Cargo.toml").exists();
            let manifests = self.root.ancestors().take_while(|_| is_package).filter_map(Manifest::read);
            manifests.filter(Manifest::is_workspace).find(|top| !top.excludes(&self.root))
        };
        self.top_manifest.get_or_init(find).as_ref()
    }

    /// The workspace's folder, or the package's if it is in none.
    pub fn top_folder(&self) -> &Path {
        self.top_manifest().map_or(&self.root, Manifest::folder)
    }

    /// The package's name, and the way from the workspace's folder to its own. Either may be empty.
    pub fn package_and_folder(&self) -> (String, String) {
        let name = Manifest::read(&self.root).and_then(|manifest| manifest.package_name().map(str::to_owned));
        (name.unwrap_or_default(), way_down(self.top_folder(), &self.root).unwrap_or_default())
    }

    /// Whether a relative path is looked up from this folder, which is the root or a folder above it.
    pub fn is_base(&self, folder: &Path) -> bool {
        folder == self.root || self.top_manifest().is_some_and(|top| folder.starts_with(top.folder()))
    }

    /// The folders that a relative path is looked up from, nearest first.
    pub fn bases(&self) -> impl Iterator<Item = &Path> {
        self.root.ancestors().take_while(|folder| self.is_base(folder))
    }
}

/// The way from a folder to one inside it, with `/` on every system.
pub fn way_down(outer: &Path, inner: &Path) -> Option<String> {
    let names = inner.strip_prefix(outer).ok()?.iter().map(|name| name.to_string_lossy());
    Some(names.collect::<Vec<_>>().join("/"))
}

/// A short name for a text, the same in every run and release (FNV-1a).
pub fn fingerprint(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}
