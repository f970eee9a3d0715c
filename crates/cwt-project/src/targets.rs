//! The workspace's cwt targets, as `cargo metadata` describes them.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use cwt_core::diagnostic::Diagnostic;
use serde::Deserialize;

use crate::store::{self, Store};
use crate::workspace::{Manifest, TargetKind, Workspace, real_path};

const CWT_PACKAGE: &str = "cwt-bdd";

/// A `[[test]]` with `harness = false` that has run features before, or whose package depends on cwt.
#[derive(Debug, Clone)]
pub struct CwtTarget {
    /// Its package's name.
    pub package: String,
    /// Its own name, as cargo's `--test` takes it.
    pub name: String,
    /// Its package's folder.
    pub folder: PathBuf,
    /// The file with its `main`.
    pub source: PathBuf,
    /// The cargo features without which cargo leaves it out.
    pub required_features: Vec<String>,
}

impl CwtTarget {
    /// What [`program_name`](crate::workspace::program_name) gives in that target.
    pub fn program_name(&self) -> String {
        self.name.replace('-', "_")
    }
}

impl fmt::Display for CwtTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.package, self.name)
    }
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` for a normal dependency.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    test: bool,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// Those that `cargo test --workspace --all-features` would run. Outside a cargo package there are none.
///
/// This starts cargo, so it is for rare paths only.
pub fn cwt_targets(workspace: &Workspace) -> Result<Vec<CwtTarget>, Diagnostic> {
    if !workspace.root.join("Cargo.toml").exists() {
        return Ok(Vec::new());
    }
    let members = members(&workspace.root)
        .map_err(|reason| Diagnostic::error(format!("cannot ask cargo for the workspace's targets: {reason}")))?;
    let libraries = libraries_with_cwt(&members);
    let store = Store::of_this_program();
    let mut targets = Vec::new();
    for package in &members {
        let folder = package.manifest_path.with_file_name("");
        // A test knows its package by its current folder, in which Unix has resolved the links.
        let folder = real_path(&folder).filter(|_| cfg!(unix)).unwrap_or(folder);
        let Some(manifest) = Manifest::read(&folder) else { continue };
        let links_cwt = package.name == CWT_PACKAGE || package.depends_on(&libraries, &[None, Some("dev")]);
        for test in package.targets.iter().filter(|target| target.test && target.kind == ["test"]) {
            let target = CwtTarget {
                package: package.name.clone(),
                name: test.name.clone(),
                folder: folder.clone(),
                source: test.src_path.clone(),
                required_features: test.required_features.clone(),
            };
            let program = target.program_name();
            // Cargo's answer does not say which targets have a harness.
            let has_own_main = manifest.target(TargetKind::Test, &program).is_some_and(|it| !it.has_harness);
            let has_run = || store.file_of_target(&program, &folder, store::RUNNERS).path.exists();
            if has_own_main && (links_cwt || has_run()) {
                targets.push(target);
            }
        }
    }
    Ok(targets)
}

fn members(folder: &Path) -> Result<Vec<Package>, String> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(folder)
        .output()
        .map_err(|error| error.to_string())?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    }
    serde_json::from_slice(&output.stdout).map(|it: Metadata| it.packages).map_err(|error| error.to_string())
}

/// cwt itself, and the members whose libraries lead to it.
fn libraries_with_cwt(members: &[Package]) -> BTreeSet<&str> {
    let mut names = BTreeSet::from([CWT_PACKAGE]);
    while let Some(next) = members.iter().find(|it| !names.contains(&*it.name) && it.depends_on(&names, &[None])) {
        names.insert(&next.name);
    }
    names
}

impl Package {
    fn depends_on(&self, names: &BTreeSet<&str>, kinds: &[Option<&str>]) -> bool {
        self.dependencies.iter().any(|it| names.contains(&*it.name) && kinds.contains(&it.kind.as_deref()))
    }
}
