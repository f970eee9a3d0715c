//! `cargo cwt fmt`: formats feature files in place, or shows what would change.

mod finding;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use cwt_core::diagnostic::Diagnostic;
use cwt_core::text::one_line;
use cwt_project::features;

use self::finding::Feature;
use crate::layout::format;
use crate::{diff, files};

#[derive(Args)]
pub struct Arguments {
    /// Write nothing; print a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
    /// Feature files and folders [default: the workspace]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (found, problems) = finding::find(&arguments.paths)?;
    cwt_reports::print_problems(&problems, &Default::default());
    let mut changed = 0;
    let mut refused = 0;
    for feature in &found {
        match format_file(feature, arguments.check) {
            Ok(is_changed) => changed += usize::from(is_changed),
            Err(errors) => {
                cwt_reports::print_problems(&errors, &Default::default());
                refused += 1;
            }
        }
    }
    if !found.is_empty() {
        _ = writeln!(io::stderr(), "{}", summary(found.len(), changed, refused, arguments.check));
    }
    let has_errors = refused > 0 || !problems.is_empty();
    Ok(ExitCode::from(if has_errors { 2 } else { u8::from(arguments.check && changed > 0) }))
}

/// Tells whether the file was in need of formatting.
fn format_file(Feature { path, shown }: &Feature, only_checks: bool) -> Result<bool, Vec<Diagnostic>> {
    let old = features::read(path, shown).map_err(|error| vec![Diagnostic { help: advice(&error), ..error }])?;
    let new = format(shown, &old)?;
    if new == old {
        return Ok(false);
    }
    if only_checks {
        diff::print(shown, Some(&old), &new);
    } else {
        files::replace(path, &old, &new).map_err(|error| vec![Diagnostic::error(error.to_string())])?;
        // A reader that has left, such as `head`, changes neither the work nor the exit status.
        _ = writeln!(io::stdout(), "formatted {}", one_line(shown));
    }
    Ok(true)
}

/// A run's advice may name a flag that this command does not have.
fn advice(error: &Diagnostic) -> Option<String> {
    error.help.clone().filter(|help| !help.contains("--exclude"))
}

fn summary(found: usize, changed: usize, refused: usize, only_checks: bool) -> String {
    let counts = [
        (changed, if only_checks { "to format with `cargo cwt fmt`" } else { "formatted" }),
        (found - changed - refused, "already formatted"),
        (refused, "left with errors"),
    ];
    let parts: Vec<_> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, is)| format!("{count} {is}")).collect();
    format!("{found} feature{}: {}", if found == 1 { "" } else { "s" }, parts.join(", "))
}
