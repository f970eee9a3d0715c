//! Tells the tests' own source files from those of the product under test.
//!
//! A panic knows only its file, so a crate is known here by the folder that its definitions are in.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cwt_core::exec::{Culprit, Library};

use super::protocol::Setup;

/// The folders in which cargo looks for a crate's sources.
const SOURCE_FOLDERS: [&str; 4] = ["src", "tests", "examples", "benches"];

pub struct TestCode {
    library: Arc<Library>,
    root: PathBuf,
    caller: String,
    /// Whether the run was started by one `#[test]` among others.
    is_under_libtest: bool,
    /// The files and folders that hold test code. Most runs never ask.
    paths: OnceLock<BTreeSet<PathBuf>>,
}

impl TestCode {
    pub fn new(library: Arc<Library>, setup: &Setup) -> Self {
        let root = setup.root.clone();
        let caller = setup.caller.clone();
        Self { library, root, caller, is_under_libtest: is_libtest_thread(), paths: OnceLock::new() }
    }

    /// Who is behind the current thread's panic in this file. `None` means another test, which libtest reports on.
    pub fn culprit(&self, file: &str) -> Option<Culprit> {
        if self.is_under_libtest && is_libtest_thread() {
            return None;
        }
        let paths = self.paths.get_or_init(|| {
            let files: BTreeSet<_> = self.library.places().map(|place| place.file).chain([&*self.caller]).collect();
            files.into_iter().flat_map(|file| test_paths(&plain(file), &self.root)).collect()
        });
        let is_test_code = plain(file).ancestors().any(|path| paths.contains(path));
        Some(if is_test_code { Culprit::TestCode } else { Culprit::Product })
    }
}

/// libtest names a test's thread after the test.
fn is_libtest_thread() -> bool {
    let is_path = |name: &str| name != "main" && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | ':'));
    std::thread::current().name().is_some_and(is_path)
}

/// Resolves the `..` that `#[path]` leaves in a file's name.
fn plain(file: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for component in Path::new(file).components() {
        match component {
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            Component::CurDir => {}
            component => path.push(component),
        }
    }
    path
}

/// What counts as test code because a definition is in `file`: its whole crate, or only the file
/// and its submodules where the crate's folder also holds the library of the package at `root`.
fn test_paths(file: &Path, root: &Path) -> Vec<PathBuf> {
    let is_source_folder = |folder: &&Path| SOURCE_FOLDERS.iter().any(|name| folder.ends_with(name));
    let own_folder = file.parent().unwrap_or(file);
    let folder = own_folder.ancestors().find(is_source_folder).unwrap_or(own_folder);
    let library = root.join("src/lib.rs");
    // A relative name starts at the workspace's folder, which is the package's or one above it.
    let base = root.ancestors().find(|base| base.join(file).exists()).unwrap_or(root);
    if !(library.starts_with(base.join(folder)) && library.exists()) && folder != Path::new("") {
        return vec![folder.to_owned()];
    }
    let submodules = if file.ends_with("mod.rs") { own_folder.to_owned() } else { file.with_extension("") };
    vec![file.to_owned(), submodules]
}
