//! `cargo cwt migrate`: ports a workspace from cucumber-rs.
//!
//! Everything is worked out in memory before anything is written. The rule throughout is that a step gets the values
//! that cucumber-rs gave it. Where that cannot be arranged, the place is listed for the user.

mod check;
mod features;
mod file;
mod manifests;
mod markers;
mod output;
mod packages;
mod rust;
mod settings;
mod vcs;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use cargo_metadata::{Metadata, MetadataCommand};
use clap::Args;

use self::features::Features;
use self::file::File;
use self::packages::Package;
use crate::dependency::Source;
use crate::lock_file;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Write nothing, and print the changes as a diff
    #[arg(long)]
    dry_run: bool,
    /// Do not end by building the tests and matching their steps
    #[arg(long)]
    no_build: bool,
    #[command(flatten)]
    allowed: vcs::Allowed,
    /// The manifest of the workspace, or of any of its packages
    #[arg(long, value_name = "PATH")]
    manifest_path: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut command = MetadataCommand::new();
    if let Some(path) = &arguments.manifest_path {
        command.manifest_path(path);
    }
    let metadata = command.no_deps().exec().context("cannot read the workspace")?;
    let packages = packages::to_port(&metadata)?;
    let root = metadata.workspace_root.as_std_path();
    if packages.is_empty() {
        eprintln!("There is nothing to port: no package of this workspace depends on `cucumber`.");
        if metadata.packages.iter().flat_map(|it| &it.dependencies).any(|it| it.name.starts_with("rstest-bdd")) {
            eprintln!(
                "It uses rstest-bdd, which is ported by hand. In cwt's repository, docs/porting-rstest-bdd.md shows how."
            );
        }
        return Ok(conclude(output::print_notes(&markers::settle(root, Vec::new()), false), true));
    }
    if !arguments.dry_run {
        vcs::ensure_recoverable(root, &arguments.allowed)?;
    }
    let files = markers::settle(root, port(&metadata, &packages, &arguments.source)?);
    if arguments.dry_run {
        output::print_diff(&files);
    } else {
        output::write(&files)?;
        lock_file::make_room(root).inspect(|line| eprintln!("{line}"));
    }
    let to_do = output::print_notes(&files, arguments.dry_run);
    let has_passed = arguments.dry_run || arguments.no_build || check::dry_run(&metadata, &packages)?;
    Ok(conclude(to_do, has_passed))
}

fn conclude(to_do: usize, has_passed: bool) -> ExitCode {
    if to_do > 0 {
        eprintln!("\n{to_do} {} to do by hand; see `to do` above.", if to_do == 1 { "thing is" } else { "things are" });
        eprintln!("A `{}` comment marks each place. Remove it when you have dealt with it.", markers::MARK);
    }
    ExitCode::from(u8::from(to_do > 0 || !has_passed))
}

/// Every file that was looked at, changed or not.
fn port(metadata: &Metadata, packages: &[Package<'_>], source: &Source) -> anyhow::Result<Vec<File>> {
    let root = metadata.workspace_root.as_std_path();
    let mut features = Features::read(root);
    let (mut files, mut needs) = rust::port(packages, &mut features)?;
    files.extend(features.port(&mut needs));
    files.extend(settings::port(packages, &needs)?);
    files.extend(manifests::port(root, packages, &needs, source)?);
    Ok(files)
}
