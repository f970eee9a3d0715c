//! Finds the test targets that may be cwt's. Only the built program shows which are.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Context;
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use super::cargo::tree;
use super::flags::CargoFlags;

/// The workspace's members, as cargo describes them.
pub struct Workspace {
    pub metadata: Metadata,
}

/// A test target that has to be built to see what it is.
pub struct Candidate<'w> {
    pub package: &'w Package,
    pub target: &'w Target,
    /// Whether it has `harness = false`. Without that, it can only be a cwt target by mistake.
    pub has_own_main: bool,
    /// Whether a target of its name, in any chosen package, has `required-features`.
    pub may_lack_features: bool,
}

impl Candidate<'_> {
    /// The folder of its package.
    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }
}

impl Workspace {
    pub fn read(flags: &CargoFlags) -> anyhow::Result<Self> {
        let options = flags.words(|flag| matches!(flag, "--manifest-path" | "--config" | "--offline"));
        let metadata = MetadataCommand::new().no_deps().other_options(options).exec();
        Ok(Self { metadata: metadata.context("cannot read the workspace")? })
    }

    pub fn member_folders(&self) -> Vec<PathBuf> {
        self.metadata.packages.iter().map(|package| package.manifest_path.with_file_name("").into()).collect()
    }

    /// Takes the values of `--exclude` that name no member out of cargo's flags, and gives them as cwt's arguments.
    pub fn take_cwt_exclusions(&self, flags: &mut CargoFlags) -> anyhow::Result<Vec<std::ffi::OsString>> {
        let mut packages = Vec::new();
        for spec in flags.values("--exclude").filter(|_| flags.has("--workspace")) {
            match self.members_chosen_by(flags, vec![format!("--package={spec}")]) {
                Ok(_) => packages.push(spec.to_owned()),
                // The spec is only to blame if cargo can answer without it.
                Err(_) => _ = self.members_chosen_by(flags, vec!["--workspace".to_owned()])?,
            }
        }
        Ok(flags.take_cwt_exclusions(|spec| packages.iter().any(|package| package == spec)))
    }

    /// The packages that `cargo test` would take with these flags.
    fn chosen(&self, flags: &CargoFlags) -> anyhow::Result<Vec<&Package>> {
        if flags.has("--package") || flags.has("--exclude") {
            self.members_chosen_by(flags, flags.words(|flag| matches!(flag, "--package" | "--workspace" | "--exclude")))
        } else if flags.has("--workspace") {
            Ok(self.metadata.workspace_packages())
        } else {
            Ok(self.metadata.workspace_default_packages())
        }
    }

    fn members_chosen_by(&self, flags: &CargoFlags, mut choice: Vec<String>) -> anyhow::Result<Vec<&Package>> {
        choice.push("--depth=0".to_owned());
        let member = |line: &String| {
            let is_named = |it: &&Package| line.starts_with(&format!("{} v{} (", it.name, it.version));
            let outsider = || format!("{line} is not a member of this workspace; test it from its own folder");
            self.metadata.packages.iter().find(is_named).with_context(outsider)
        };
        tree(flags, &choice)?.iter().map(member).collect()
    }

    /// Those in the packages that the flags choose.
    pub fn candidates(&self, flags: &CargoFlags) -> anyhow::Result<Vec<Candidate<'_>>> {
        let is_wanted = |target: &&Target| match flags.has("--test") {
            true => flags.values("--test").any(|name| fits(name, &target.name)),
            false => target.test,
        };
        let packages = self.chosen(flags)?;
        let all = packages.iter().flat_map(|package| &package.targets);
        let with_features: Vec<_> = all.filter(|it| it.is_test() && !it.required_features.is_empty()).collect();
        let mut candidates = Vec::new();
        for package in packages {
            let names =
                tests_with_own_main(package).with_context(|| format!("cannot read {}", package.manifest_path))?;
            for target in package.targets.iter().filter(|target| target.is_test()).filter(is_wanted) {
                let has_own_main = names.contains(&target.name);
                let may_lack_features = with_features.iter().any(|other| other.name == target.name);
                if has_own_main || may_call_main_macro(target) {
                    candidates.push(Candidate { package, target, has_own_main, may_lack_features });
                }
            }
        }
        Ok(candidates)
    }
}

/// The folders of the packages on this machine that the build uses, however indirectly, or through `[patch]`.
pub fn local_dependencies(flags: &CargoFlags) -> anyhow::Result<BTreeSet<PathBuf>> {
    let choosing = ["--package", "--workspace", "--exclude", "--features", "--all-features", "--no-default-features"];
    let folder = |line: &String| {
        let (_, source) = line.trim_end_matches(" (*)").split_once(" (")?;
        Some(PathBuf::from(source.trim_start_matches("proc-macro) (").strip_suffix(')')?))
    };
    let lines = tree(flags, &flags.words(|flag| choosing.contains(&flag)))?;
    Ok(lines.iter().filter_map(folder).filter(|folder| folder.is_absolute()).collect())
}

fn fits(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

/// This spares the build of all the ordinary integration tests.
fn may_call_main_macro(target: &Target) -> bool {
    std::fs::read_to_string(&target.src_path).is_ok_and(|source| source.contains("main!"))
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
