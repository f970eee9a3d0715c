//! Which package gets cwt, and what it has already.

use std::path::Path;

use anyhow::Context;
use cargo_metadata::{DependencyKind, Metadata, Package, Target};

use crate::dependency::PACKAGE;

/// The package with that name, or else the innermost one around the manifest or the current folder.
pub fn choose<'m>(metadata: &'m Metadata, name: Option<&str>, manifest: Option<&Path>) -> anyhow::Result<&'m Package> {
    let members = || metadata.packages.iter().map(|package| package.name.as_str()).collect::<Vec<_>>().join(", ");
    if let Some(name) = name {
        let named = metadata.packages.iter().find(|package| package.name.as_str() == name);
        return named.with_context(|| format!("the workspace has no package `{name}`; it has {}", members()));
    }
    let place = manifest.unwrap_or(Path::new(".")).canonicalize()?;
    let is_around = |package: &&Package| {
        package.manifest_path.with_file_name("").canonicalize().is_ok_and(|folder| place.starts_with(folder))
    };
    let innermost = metadata.packages.iter().filter(is_around).max_by_key(|it| it.manifest_path.as_str().len());
    innermost.with_context(|| format!("this is a workspace; choose one of its packages with -p: {}", members()))
}

/// Whether the package's tests can use `name`.
pub fn depends_on(package: &Package, name: &str) -> bool {
    package.dependencies.iter().any(|it| it.name == name && it.kind != DependencyKind::Build && !it.optional)
}

pub fn cwt_target(package: &Package) -> Option<&Target> {
    let starts_cwt = |target: &&Target| {
        let source = std::fs::read_to_string(&target.src_path).unwrap_or_default();
        target.is_test() && source.contains("cwt::") && (source.contains("main!") || source.contains("Runner"))
    };
    package.targets.iter().find(starts_cwt).filter(|_| depends_on(package, PACKAGE))
}
