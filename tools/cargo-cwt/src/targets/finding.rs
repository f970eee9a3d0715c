//! Finds the targets that may be cwt's: those with a `main` of their own. Only the built program shows which are.

use anyhow::{Context, bail};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use super::CargoFlags;

pub struct Workspace {
    pub metadata: Metadata,
}

pub struct Candidate<'w> {
    pub package: &'w Package,
    pub target: &'w Target,
}

impl Workspace {
    pub fn read(flags: &CargoFlags) -> anyhow::Result<Self> {
        let options = flags.words(|flag| matches!(flag, "--manifest-path" | "--config" | "--offline"));
        let metadata = MetadataCommand::new().no_deps().other_options(options).exec();
        Ok(Self { metadata: metadata.context("cannot read the workspace")? })
    }

    pub fn has_package(&self, specification: &str) -> bool {
        self.metadata.packages.iter().any(|package| is_named(package, specification))
    }

    /// Those in the packages that the flags choose, as they would for `cargo test`.
    pub fn candidates(&self, flags: &CargoFlags) -> anyhow::Result<Vec<Candidate<'_>>> {
        if let Some(unknown) = flags.values("--package").find(|name| !self.has_package(name)) {
            bail!("the workspace has no package `{unknown}`");
        }
        let is_chosen = |package: &&Package| match () {
            () if flags.has("--workspace") => !flags.values("--exclude").any(|name| is_named(package, name)),
            () if flags.has("--package") => flags.values("--package").any(|name| is_named(package, name)),
            () => self.metadata.workspace_default_members.contains(&package.id),
        };
        let is_wanted = |target: &&Target| match flags.has("--test") {
            true => flags.values("--test").any(|name| fits(name, &target.name)),
            false => target.test,
        };
        let mut candidates = Vec::new();
        for package in self.metadata.packages.iter().filter(is_chosen) {
            let names =
                tests_with_own_main(package).with_context(|| format!("cannot read {}", package.manifest_path))?;
            let targets = package.targets.iter().filter(|target| target.is_test() && names.contains(&target.name));
            candidates.extend(targets.filter(is_wanted).map(|target| Candidate { package, target }));
        }
        Ok(candidates)
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

fn is_named(package: &Package, specification: &str) -> bool {
    package.id.repr == specification || fits(specification.split('@').next().unwrap_or_default(), &package.name)
}

/// `cargo metadata` does not say which targets have `harness = false`.
pub fn tests_with_own_main(package: &Package) -> anyhow::Result<Vec<String>> {
    #[derive(serde::Deserialize)]
    struct Manifest {
        #[serde(default)]
        test: Vec<Test>,
    }
    #[derive(serde::Deserialize)]
    struct Test {
        name: Option<String>,
        harness: Option<bool>,
    }
    let manifest: Manifest = toml::from_str(&std::fs::read_to_string(&package.manifest_path)?)?;
    Ok(manifest.test.into_iter().filter(|test| test.harness == Some(false)).filter_map(|test| test.name).collect())
}
