//! Writes the reports of a merged run, and prints its summary.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_project::features::is_feature_name;
use cwt_project::options::{Format, Options, ReportKind};
use cwt_reports::print_problems;
use cwt_results::ledger::Exit;

use super::merged::Merged;
use super::replay::{print_report, print_summary, write_report};

/// The name of a report that goes to standard output.
const STDOUT: &str = "-";

/// The path by which to tell whether two names are one file. It need not exist.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// Refuses a report that would replace a feature or another report.
pub fn check_reports(reports: &[(ReportKind, PathBuf)]) -> Result<(), Diagnostic> {
    let mut taken = BTreeSet::new();
    for (_, path) in reports {
        let reason = match () {
            () if [path, &real(path)].iter().any(|it| is_feature_name(&it.to_string_lossy())) => {
                "that is a feature file"
            }
            () if !taken.insert(real(path)) => "another report goes there",
            () => continue,
        };
        return Err(cannot_write(path, &reason));
    }
    Ok(())
}

fn cannot_write(path: &Path, reason: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write the report {}: {reason}", path.display()))
}

/// A report that cannot be written changes the verdict, so those before it are written again.
pub fn write_files(merged: &mut Merged, reports: &[(ReportKind, PathBuf)], options: &Options) {
    let mut files: Vec<_> = reports.iter().filter(|(_, path)| path.as_os_str() != STDOUT).collect();
    while let Some((position, error)) = (files.iter().enumerate())
        .find_map(|(position, (kind, path))| Some((position, write_report(merged, *kind, path).err()?)))
    {
        let problem = cannot_write(&files.remove(position).1, &error);
        print_problems(std::slice::from_ref(&problem), options);
        merged.ledger.problems.push(problem);
    }
}

/// Writes the reports and prints the summary.
pub fn publish(merged: &mut Merged, reports: &[(ReportKind, PathBuf)], options: &Options, command: &str) -> Exit {
    write_files(merged, reports, options);
    let on_stdout = reports.iter().find(|(_, path)| path.as_os_str() == STDOUT);
    let printed = (on_stdout.map_or(Ok(()), |(kind, _)| print_report(merged, *kind)))
        .and_then(|()| print_summary(merged, options, command, on_stdout.is_some() || options.format == Format::Json));
    if let Err(error) = printed
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        // This changes the verdict, and the reports must agree with it.
        let problem = Diagnostic::error(format!("cannot write to stdout: {error}"));
        print_problems(std::slice::from_ref(&problem), options);
        merged.ledger.problems.push(problem);
        write_files(merged, reports, options);
    }
    merged.ledger.verdict()
}
