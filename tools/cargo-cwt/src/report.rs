//! `cargo cwt report`: merges Messages files.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ColorChoice};
use cwt_core::diagnostic::Diagnostic;
use cwt_project::options::{self, Format, Options, ReportKind};
use cwt_reports::print_problems;
use cwt_results::ledger::Exit;

use crate::merge::{check_reports, merge, merge_files, publish, real};

#[derive(Args)]
pub struct Arguments {
    /// The files that `--report message:FILE` wrote: of shards, packages or reruns; FILE - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write message, junit, json, html or usage; FILE - is stdout
    #[arg(long = "report", value_name = "KIND:FILE")]
    reports: Vec<String>,
    /// Pass although the files do not prove that every selected scenario of every target has run
    #[arg(long)]
    partial: bool,
    /// Whether the summary is in colour
    #[arg(long, value_name = "WHEN", default_value_t)]
    color: ColorChoice,
}

pub fn run(arguments: Arguments) -> ExitCode {
    let mut options = Options::default();
    options.format = Format::Terse;
    options.color = (arguments.color != ColorChoice::Auto).then_some(arguments.color == ColorChoice::Always);
    let exit = report(&arguments, &options).unwrap_or_else(|problem| print_problems(&[problem], &options));
    (exit as u8).into()
}

fn report(Arguments { files, reports, partial, .. }: &Arguments, options: &Options) -> Result<Exit, Diagnostic> {
    let mut reports = read_reports(reports)?;
    let mut merged = merge_files(files, *partial).or_else(|problem| {
        // An earlier command's reports must not stay to speak for this one.
        let mut nothing = merge(&[])?;
        nothing.ledger.problems.push(problem);
        Ok(nothing)
    })?;
    print_problems(&merged.ledger.problems, options);
    // A mistake in the order of the arguments must not cost the user a run's results.
    if merged.plan.tests.is_empty() {
        reports.retain(|(_, path)| !files.iter().any(|file| real(file) == real(path)));
    }
    Ok(publish(&mut merged, &reports, options, ""))
}

fn read_reports(values: &[String]) -> Result<Vec<(ReportKind, PathBuf)>, Diagnostic> {
    let read = |value: &String| match options::report(value) {
        Ok((kind, file)) => Ok((kind, file.into())),
        Err(reason) => Err(Diagnostic::error(format!("`{value}` will not do for --report: {reason}"))),
    };
    let reports = values.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    check_reports(&reports).map(|()| reports)
}
