//! The packages that use cucumber-rs, and what their ported code needs from their manifests and settings.

use std::path::{Path, PathBuf};

use anyhow::bail;
use cargo_metadata::{Dependency, DependencyKind, Metadata};

/// The package's name on crates.io.
pub const CUCUMBER: &str = "cucumber";

pub struct Package<'m> {
    pub metadata: &'m cargo_metadata::Package,
    cucumber: &'m Dependency,
    root: &'m Path,
    /// The packages of the workspace that can call its library: itself, and those that depend on it.
    pub users: Vec<&'m cargo_metadata::Package>,
    /// The packages of the workspace that it depends on, and that do not depend on cucumber-rs themselves.
    pub helpers: Vec<&'m cargo_metadata::Package>,
}

impl Package<'_> {
    pub fn folder(&self) -> &Path {
        self.metadata.manifest_path.as_std_path().parent().expect("a manifest is in a folder")
    }

    /// The folder whose `.config/cwt.toml` gets the package's settings.
    pub fn settings_folder(&self) -> &Path {
        // A library of steps is run by other packages, which all read the workspace's file.
        let is_lent = self.cucumber.kind == DependencyKind::Normal && self.users.len() > 1;
        let has_tests = self.metadata.targets.iter().any(|target| target.is_test());
        if has_tests && !is_lent { self.folder() } else { self.root }
    }

    /// Whether the runs of the other package read this one's settings.
    pub fn settings_reach(&self, other: &Self) -> bool {
        [self.root, other.folder()].contains(&self.settings_folder())
    }

    /// What the package's code calls cucumber-rs.
    pub fn crate_name(&self) -> String {
        crate_name(self.cucumber)
    }

    pub fn has_crate(&self, name: &str) -> bool {
        self.metadata.dependencies.iter().any(|dependency| crate_name(dependency) == name)
    }

    /// The `N` of version `0.N`. A dependency on a git repository need not name one.
    pub fn minor_version(&self) -> Option<u64> {
        self.cucumber.req.comparators.first().filter(|bound| bound.major == 0)?.minor
    }
}

fn crate_name(dependency: &Dependency) -> String {
    dependency.rename.as_ref().unwrap_or(&dependency.name).replace('-', "_")
}

/// What the ported code of one package asks for.
#[derive(Default)]
pub struct Needs {
    pub tokio: bool,
    pub tracing: bool,
    /// The `regex` crate.
    pub regex: bool,
    /// Whether its scenarios change something that the whole process shares.
    pub is_single_threaded: bool,
    pub test_threads: Option<i64>,
    pub retry: Option<i64>,
    /// Whether a run keeps its number of retries in its code.
    pub has_own_retries: bool,
    pub tags: Option<String>,
    pub fail_fast: bool,
    pub include_ignored: bool,
    /// Whether its scenarios must start in cucumber-rs's order.
    pub keeps_order: bool,
    /// The real path of each run's features. `None` stands for one that is not known.
    pub run_paths: Vec<Option<PathBuf>>,
}

impl Needs {
    /// Whether one of the package's runs is known to have the feature at this real path.
    pub fn runs(&self, feature: &Path) -> bool {
        self.run_paths.iter().flatten().any(|path| feature.starts_with(path))
    }

    pub fn may_run(&self, feature: &Path) -> bool {
        self.runs(feature) || self.run_paths.contains(&None)
    }
}

fn depends_on(package: &cargo_metadata::Package, name: &str) -> bool {
    package.dependencies.iter().any(|dependency| dependency.name == name)
}

pub fn to_port(metadata: &Metadata) -> anyhow::Result<Vec<Package<'_>>> {
    let mut packages = Vec::new();
    let root = metadata.workspace_root.as_std_path();
    for package in &metadata.packages {
        let named = |name: &str| package.dependencies.iter().find(|dependency| dependency.name == name);
        let found = named(CUCUMBER).map(|cucumber| {
            let all = || metadata.packages.iter();
            let users = all().filter(|it| it.id == package.id || depends_on(it, &package.name)).collect();
            let helpers = all().filter(|it| depends_on(package, &it.name) && !depends_on(it, CUCUMBER)).collect();
            Package { metadata: package, cucumber, root, users, helpers }
        });
        if named("cucumber_rust").is_some() || found.as_ref().and_then(Package::minor_version).is_some_and(|it| it < 10)
        {
            bail!("`{}` uses a cucumber-rs from before 0.10; move it to `cucumber` 0.10 or later first", package.name);
        }
        packages.extend(found);
    }
    Ok(packages)
}
