//! Feeds a merged run to the same reports that a live run has.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use cwt_project::options::{Options, ReportKind};
use cwt_reports::{Report, RunEvent, Summary, console_for, report_for_file, report_of};

use super::merged::Merged;

/// A file is replaced whole. If that fails it is emptied, which takes no room, so that no earlier success stays in it.
pub fn write_report(merged: &Merged, kind: ReportKind, path: &Path) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return replay(merged, report_of(kind), Box::new(File::create(&path)?));
    }
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    cwt_os::whole_file::write_with(&path, &mut |file| {
        replay(merged, report_for_file(kind, &path), Box::new(file.try_clone()?))
    })
    .inspect_err(|_| _ = File::options().write(true).truncate(true).open(&path))
}

pub fn print_report(merged: &Merged, kind: ReportKind) -> io::Result<()> {
    replay(merged, report_of(kind), Box::new(io::stdout()))
}

/// Prints only what the console ends with. `command` would run it all again, or is empty.
pub fn print_summary(merged: &Merged, options: &Options, command: &str, is_on_stderr: bool) -> io::Result<()> {
    let (is_terminal, stream): (_, Box<dyn Write + Send>) = match is_on_stderr {
        true => (io::stderr().is_terminal(), Box::new(io::stderr())),
        false => (io::stdout().is_terminal(), Box::new(io::stdout())),
    };
    let mut console = console_for(options, command, is_terminal);
    let nowhere = &mut BufWriter::new(Box::new(io::sink()) as Box<dyn Write + Send>);
    console.handle_all(&merged.plan, &events(merged), nowhere)?;
    console.pause(nowhere)?;
    let out = &mut BufWriter::new(stream);
    console.complete(&summary(merged), out)?;
    out.flush()
}

fn replay(merged: &Merged, mut report: Box<dyn Report>, stream: Box<dyn Write + Send>) -> io::Result<()> {
    let out = &mut BufWriter::new(stream);
    report.handle_all(&merged.plan, &events(merged), out)?;
    report.complete(&summary(merged), out)?;
    out.flush()
}

fn events(merged: &Merged) -> Vec<RunEvent> {
    let run_hooks = |is_after| {
        let chosen = merged.run_hooks.iter().filter(move |it| it.is_after_scenarios == is_after);
        chosen.map(|it| RunEvent::RunHooks { suite: it.suite, hooks: it.hooks.clone() })
    };
    let finished = |(position, attempts)| RunEvent::Finished { position, attempts: Arc::clone(attempts) };
    std::iter::once(RunEvent::Began)
        .chain(run_hooks(false))
        .chain(merged.has_started.then_some(RunEvent::Planned))
        .chain(merged.attempts.iter().enumerate().filter(|_| !merged.plan.is_broken).map(finished))
        .chain(run_hooks(true))
        .collect()
}

fn summary(merged: &Merged) -> Summary {
    let mut summary = Summary::of(&merged.ledger, &merged.plan, merged.duration);
    for fault in summary.faults.iter_mut().filter(|fault| fault.package.is_none()) {
        fault.package = merged.packages.of(&fault.text);
    }
    summary
}
