//! `cargo cwt rename`: gives a step definition a new pattern, and rewords its steps in every feature.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;
use cwt_core::text::one_line;

use crate::diff;
use crate::files::{self, Change};
use crate::walk::show;

#[derive(Args)]
pub struct Arguments {
    /// Write nothing, and print the changes as a diff
    #[arg(long)]
    dry_run: bool,
    /// The pattern in the attribute, such as 'I buy {int} pear(s)'
    old: String,
    /// The new pattern, with the same parameters in the same order
    new: String,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let folder = std::env::current_dir().context("cannot read the current folder")?;
    let renamed = cwt_lsp::rename(&folder, &arguments.old, &arguments.new)?;
    if renamed.is_empty() {
        _ = writeln!(io::stderr(), "nothing to change");
    } else if arguments.dry_run {
        renamed.iter().for_each(|file| diff::print(&show(&file.path), Some(&file.old), &file.new));
    } else {
        let changes = renamed.iter().map(|file| Change { path: &file.path, old: Some(&file.old), new: &file.new });
        files::write_all(&changes.collect::<Vec<_>>())?;
        for file in &renamed {
            // A reader that has left, such as `head`, changes neither the work nor the exit status.
            _ = writeln!(io::stdout(), "changed {}", one_line(&show(&file.path)));
        }
    }
    Ok(ExitCode::SUCCESS)
}
