//! Refuses to edit files that version control could not bring back, as `cargo fix` does.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use clap::Args;
use cwt_core::text::one_line;

#[derive(Args)]
pub struct Allowed {
    /// Port even if there are uncommitted changes
    #[arg(long)]
    allow_dirty: bool,
    /// Port even if there are staged changes
    #[arg(long)]
    allow_staged: bool,
    /// Port even if the workspace is not in a git repository
    #[arg(long)]
    allow_no_vcs: bool,
}

pub fn ensure_recoverable(root: &Path, allowed: &Allowed) -> anyhow::Result<()> {
    if allowed.allow_no_vcs {
        return Ok(());
    }
    let git = |arguments: &[&str]| Command::new("git").args(arguments).current_dir(root).output();
    let status = git(&["status", "--porcelain", "--untracked-files=normal", "--", "."])
        .context("cannot run git to look for uncommitted changes; to port without that check, pass --allow-no-vcs")?;
    ensure!(
        status.status.success() && !git(&["check-ignore", "--quiet", "Cargo.toml"])?.status.success(),
        "git does not track this workspace, so the edits could not be undone\n\
         commit it first, or pass --allow-no-vcs; --dry-run only shows the edits"
    );
    // The second column compares the file with what is staged.
    let is_allowed =
        |line: &str| allowed.allow_dirty || (allowed.allow_staged && line.as_bytes().get(1) == Some(&b' '));
    let listing = String::from_utf8_lossy(&status.stdout);
    let changes: Vec<_> =
        listing.lines().filter(|line| !is_allowed(line)).map(|line| format!("  {}\n", one_line(line))).collect();
    ensure!(
        changes.is_empty(),
        "the workspace has uncommitted changes, which the edits would be mixed with:\n{}\
         commit them first, or pass --allow-dirty (or --allow-staged); --dry-run only shows the edits",
        changes.concat()
    );
    Ok(())
}
