//! Decides which reports a run has, and opens their files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use cwt_core::diagnostic::Diagnostic;

use super::console::{Console, Stream};
use super::{Output, Report, html, json, junit, last_run, libtest, message, usage};
use crate::options::{Format, Options, ReportKind};
use crate::platform;
use crate::record::Clock;
use crate::suite::workspace::fingerprint;
use crate::suite::{Suite, is_feature_name};

pub const STDOUT: &str = "stdout";

pub struct Opened {
    pub reports: Vec<(String, Box<dyn Report>)>,
    /// The real standard output, if a report has taken it.
    pub stdout: Option<File>,
}

pub fn open(options: &Options, suite: &Suite, clock: Clock) -> Result<Opened, Diagnostic> {
    let is_json = options.format == Format::Json;
    let on_stdout = options.reports.iter().filter(|(_, file)| file == "-").count() + usize::from(is_json);
    if on_stdout > 1 {
        return Err(Diagnostic::error("only one report can go to stdout").help("give the others a file each"));
    }
    let files = open_files(options, suite)?;
    let cannot_take = |error| Diagnostic::error(format!("cannot write to stdout: {error}"));
    // From here on, what steps print goes to stderr, so that the report stays valid.
    let stdout = (on_stdout == 1).then(platform::take_stdout).transpose().map_err(cannot_take)?;
    let output = |file: Option<File>| -> Result<Output, Diagnostic> {
        let file = file
            .map(Ok)
            .or_else(|| stdout.as_ref().map(File::try_clone))
            .unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()));
        Ok(BufWriter::new(Box::new(file.map_err(cannot_take)?) as Box<dyn Write + Send>))
    };

    let stream = if stdout.is_some() { Stream::Stderr } else { Stream::Stdout };
    let mut reports: Vec<(String, Box<dyn Report>)> =
        vec![(STDOUT.to_owned(), Box::new(Console::new(options, stream)))];
    if is_json {
        reports.push((STDOUT.to_owned(), Box::new(libtest::Events::new(output(None)?, options))));
    }
    for ((kind, name), file) in options.reports.iter().zip(files) {
        let name = if file.is_some() { name } else { STDOUT };
        let output = output(file)?;
        reports.push((
            name.to_owned(),
            match kind {
                ReportKind::Message => Box::new(message::Messages::new(output, clock)),
                ReportKind::Junit => Box::new(junit::Junit::new(output)),
                ReportKind::Json => Box::new(json::ClassicJson::new(output)),
                ReportKind::Html => Box::new(html::Html::new(output, clock)),
                ReportKind::Usage => Box::new(usage::Usage::new(output)),
            },
        ));
    }
    if !options.dry_run {
        reports.push(("the list for --failed".to_owned(), Box::new(last_run::LastRun::default())));
    }
    Ok(Opened { reports, stdout })
}

/// Gives a file for each report, or nothing for `-`. None is emptied until all are known to be good.
fn open_files(options: &Options, suite: &Suite) -> Result<Vec<Option<File>>, Diagnostic> {
    let mut taken = Vec::new();
    let mut open = |name: &str| {
        let refuse =
            |reason: &dyn std::fmt::Display| Diagnostic::error(format!("cannot write the report {name}: {reason}"));
        let path = own_path(name, options);
        let real = || path.canonicalize().unwrap_or_else(|_| path.clone());
        if is_feature_name(name) || is_feature_name(&real().to_string_lossy()) || suite.paths.contains(&real()) {
            return Err(
                refuse(&"that is a feature file").help("a report is KIND:FILE, where FILE is the file to write")
            );
        }
        let file =
            File::options().write(true).create(true).truncate(false).open(&path).map_err(|error| refuse(&error))?;
        if taken.contains(&real()) && path.is_file() {
            return Err(refuse(&"another report goes there"));
        }
        taken.push(real());
        Ok(file)
    };
    let files = options
        .reports
        .iter()
        .map(|(_, name)| (name != "-").then(|| open(name)).transpose())
        .collect::<Result<Vec<_>, _>>()?;
    for file in files.iter().flatten().filter(|file| file.metadata().is_ok_and(|metadata| metadata.is_file())) {
        file.set_len(0).map_err(|error| Diagnostic::error(format!("cannot empty a report's file: {error}")))?;
    }
    Ok(files)
}

/// Under nextest each scenario has a process, and so must have a file: `run.xml` becomes `run-HASH.xml`.
fn own_path(name: &str, options: &Options) -> PathBuf {
    let path = Path::new(name);
    if !options.is_nextest_run {
        return path.to_owned();
    }
    let test = format!("{} {:?}", std::env::var("NEXTEST_BINARY_ID").unwrap_or_default(), options.positional);
    let extension = path.extension().map_or(String::new(), |extension| format!(".{}", extension.display()));
    path.with_file_name(format!("{}-{}{extension}", path.file_stem().unwrap_or_default().display(), fingerprint(&test)))
}
