//! `cargo cwt init`: gives a package the dependency, a test target, a feature and its steps, and a new project its settings.

mod additions;
mod package;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use cargo_metadata::{Edition, Metadata, MetadataCommand};
use clap::Args;
use cwt_project::features::{DEFAULT_FOLDERS, features_of_package};
use cwt_project::options::{SETTINGS_PATH, has_settings};
use toml_edit::InlineTable;

use self::additions::Additions;
use crate::dependency::{PACKAGE, Source};
use crate::lock_file;
use crate::manifest::Manifest;
use crate::walk::show;

const FEATURE: &str = include_str!("box.feature");
const SETTINGS: &str = include_str!("cwt.toml.txt");
const STEPS: &str = include_str!("steps.rs.txt");

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The member of the workspace that gets cwt [default: the package of the current folder]
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// The manifest of that package, or of its workspace
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
    /// The name of the test target, and of its file in tests/
    #[arg(long, default_value = "bdd", value_parser = target_name)]
    name: String,
}

fn target_name(name: &str) -> Result<String, &'static str> {
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    is_name.then(|| name.to_owned()).ok_or("a name starts with a letter, and has only letters, digits, `-` and `_`")
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut command = MetadataCommand::new();
    if let Some(path) = &arguments.manifest_path {
        command.manifest_path(path);
    }
    let metadata = command.no_deps().exec().context("cannot read the package; `cargo new` makes one")?;
    let package = package::choose(&metadata, arguments.package.as_deref(), arguments.manifest_path.as_deref())?;
    let folder = package.manifest_path.with_file_name("").into_std_path_buf();
    let option = if metadata.workspace_members.len() > 1 { format!(" -p {}", package.name) } else { String::new() };

    if let Some(target) = package::cwt_target(package) {
        eprintln!("`{}` has cwt already; run it with `cargo test{option} --test {}`", package.name, target.name);
        return Ok(ExitCode::SUCCESS);
    }
    ensure!(
        !package::depends_on(package, "cucumber"),
        "`{}` uses cucumber-rs; `cargo cwt migrate` ports its steps to cwt",
        package.name
    );
    // In that edition one `[[test]]` also stops cargo from finding the package's other tests.
    ensure!(
        package.edition != Edition::E2015,
        "`{}` is of Rust's 2015 edition, and cwt needs 2018 or later; `cargo fix --edition` helps to move it",
        package.name
    );
    let name = &arguments.name;
    let steps = folder.join("tests").join(format!("{name}.rs"));
    ensure!(
        !exists(&steps) && !package.targets.iter().any(|target| target.is_test() && target.name == *name),
        "`{}` has a test called `{name}` already; choose another name with --name",
        package.name
    );

    let mut additions = Additions::to(Manifest::read(package.manifest_path.as_std_path())?);
    if !package::depends_on(package, PACKAGE) {
        additions.dependency(dependency(&arguments.source, &folder, metadata.workspace_root.as_std_path())?)?;
    }
    additions.test_target(name)?;
    additions.profile(metadata.workspace_root.join("Cargo.toml").as_std_path())?;
    additions.file(steps, STEPS);
    let features = features_folder(&folder);
    let has_features = features_of_package(&features).next().is_some();
    if !exists(&features.join("box.feature")) {
        additions.file(features.join("box.feature"), FEATURE);
    }
    if is_new_project(&metadata) {
        additions.file(metadata.workspace_root.as_std_path().join(SETTINGS_PATH), SETTINGS);
    }
    additions.write()?.iter().for_each(|line| eprintln!("{line}"));
    lock_file::make_room(metadata.workspace_root.as_std_path()).inspect(|line| eprintln!("{line}"));

    eprintln!("\nRun it with `cargo test{option}`.");
    if has_features {
        eprintln!("The features that were already in `{}` will fail until their steps are defined.", show(&features));
        eprintln!("The run prints a function to start from for each of those steps.");
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether settings for the whole workspace can change nothing that is there. Worker processes would split the statics
/// of an existing suite, also of one that is yet to be ported.
fn is_new_project(metadata: &Metadata) -> bool {
    let is_untouched = |member: &&cargo_metadata::Package| {
        !package::depends_on(member, PACKAGE)
            && !package::depends_on(member, "cucumber")
            && !has_settings(member.manifest_path.with_file_name("").as_std_path())
    };
    !has_settings(metadata.workspace_root.as_std_path()) && metadata.workspace_packages().iter().all(is_untouched)
}

/// A link that leads nowhere is in the way too.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The folder that `cwt::main!()` reads. A new `features` would hide the features in `tests/features`.
fn features_folder(package: &Path) -> PathBuf {
    let folders = DEFAULT_FOLDERS.map(|folder| package.join(folder));
    folders.iter().find(|folder| folder.is_dir()).unwrap_or(&folders[0]).clone()
}

fn dependency(source: &Source, folder: &Path, workspace: &Path) -> anyhow::Result<InlineTable> {
    let root = Manifest::read(&workspace.join("Cargo.toml"))?;
    let shared = root.document.get("workspace").and_then(|it| it.get("dependencies")?.get(PACKAGE));
    if shared.is_some() && !source.is_given() {
        return Ok(InlineTable::from_iter([("workspace", true)]));
    }
    source.dependency(folder)
}
