//! Makes one run of Messages files, and writes its reports.

mod messages;
mod proof;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::Identity;
use cwt_project::features::is_feature_name;
use cwt_project::options::{self, Format, Options, ReportKind};
use cwt_reports::replay::Replay;
use cwt_reports::{print_notes, print_problems};
use cwt_results::ledger::{Exit, Fault};
use cwt_results::merge::{Merged, merge};
use cwt_results::saved::Stream;

use self::proof::Gap;

/// The name of a report that goes to standard output.
const STDOUT: &str = "-";

/// Merges Messages files, writes the reports, each given as `KIND:FILE`, prints the summary and gives the exit status.
pub fn report(files: &[PathBuf], reports: &[String], accepts_partial: bool, color: Option<bool>) -> u8 {
    let mut options = Options::default();
    options.format = Format::Terse;
    options.color = color;
    let run = || {
        let reports = read_reports(reports)?;
        let mut merged = merge_files(files, accepts_partial).or_else(|problem| {
            // An earlier command's reports must not stay to speak for this one.
            let mut nothing = merge(&[])?;
            nothing.ledger.problems.push(problem);
            Ok(nothing)
        })?;
        print_problems(&merged.ledger.problems, &options);
        // A mistake in the order of the arguments must not cost the user a run's results.
        let is_input = |path: &Path| files.iter().any(|file| real(file) == real(path));
        let reports: Vec<_> =
            reports.into_iter().filter(|(_, path)| !merged.plan.tests.is_empty() || !is_input(path)).collect();
        Ok(publish(&mut merged, &reports, &options, ""))
    };
    run().unwrap_or_else(|problem| print_problems(&[problem], &options)) as u8
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

fn merge_files(files: &[PathBuf], accepts_partial: bool) -> Result<Merged, Diagnostic> {
    let mut streams = read_files(files)?;
    let dry_runs = remove_dry_runs(&mut streams);
    let mut merged = merge(&streams.iter().collect::<Vec<_>>())?;
    merged.ledger.faults.extend(dry_runs.into_iter().map(Fault::Crash));
    let gaps = proof::gaps(&streams);
    if accepts_partial {
        merged.ledger.accept_partial(gaps.into_iter().map(|gap| gap.what).collect());
    } else {
        let ledger = &merged.ledger;
        let has_failed = ledger.scenarios.failures() > 0 || !ledger.faults.is_empty() || merged.plan.is_broken;
        // The failure that has stopped a run says enough about the scenarios after it.
        for Gap { what, help, .. } in gaps.into_iter().filter(|gap| !(gap.is_listed && has_failed)) {
            let lines = [&what, &help, "to accept less than the whole, pass --partial"];
            let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).collect();
            merged.ledger.faults.push(Fault::Gap(lines.join("\n")));
        }
    }
    if let names @ [_, ..] = &proof::with_less_proof(&streams)[..] {
        print_notes(&[format!(
            "a missing scenario or target may go unnoticed, since an earlier cwt or another Cucumber has written \
             results in {}",
            names.join(", ")
        )]);
    }
    Ok(merged)
}

/// A file that is given twice, or a copy of one, counts once.
fn read_files(files: &[PathBuf]) -> Result<Vec<Stream>, Diagnostic> {
    let mut seen = BTreeSet::new();
    let mut streams = Vec::new();
    for file in files {
        let name = file.display().to_string();
        let bytes = std::fs::read(file).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
        if bytes.is_empty() || seen.insert((bytes.len(), BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes))) {
            streams.push(messages::read(&name, &mut &bytes[..])?);
        }
    }
    Ok(streams)
}

/// Takes the dry runs out if there is a real one, and gives a fault for each.
fn remove_dry_runs(streams: &mut Vec<Stream>) -> Vec<String> {
    let is_real = |stream: &Stream| stream.runs.iter().any(|run| !run.plan.is_dry_run);
    let Some(real) = streams.iter().find(|stream| is_real(stream)).map(|stream| stream.name.clone()) else {
        return Vec::new();
    };
    let fault = |dry: Stream| format!("the runs do not fit: {} is a dry run, and {real} is not", dry.name);
    streams.extract_if(.., |stream| !stream.runs.is_empty() && !is_real(stream)).map(fault).collect()
}

/// Has a command's Messages report say that these targets make the whole. Each is `PACKAGE::TARGET`.
pub fn name_targets<'a>(merged: &mut Merged, targets: impl IntoIterator<Item = &'a String>) {
    let whole = &mut merged.plan.whole;
    // One command builds for one platform, which need not be the tool's own.
    let platform = whole.selections.first().map(|selection| selection.runner.platform.clone()).unwrap_or_default();
    for name in targets {
        let (package, target) = name.split_once("::").unwrap_or(("", name));
        whole.targets.insert(Identity {
            package: package.to_owned(),
            target: target.replace('-', "_"),
            platform: platform.clone(),
            ..Identity::default()
        });
    }
}

fn read_reports(values: &[String]) -> Result<Vec<(ReportKind, PathBuf)>, Diagnostic> {
    let read = |value: &String| match options::report(value) {
        Ok((kind, file)) => Ok((kind, file.into())),
        Err(reason) => Err(Diagnostic::error(format!("`{value}` will not do for --report: {reason}"))),
    };
    let reports = values.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    check_reports(&reports).map(|()| reports)
}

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
        .find_map(|(position, (kind, path))| Some((position, Replay(merged).write_report(*kind, path).err()?)))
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
    let printed = (on_stdout.map_or(Ok(()), |(kind, _)| Replay(merged).print_report(*kind))).and_then(|()| {
        Replay(merged).print_summary(options, command, on_stdout.is_some() || options.format == Format::Json)
    });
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
