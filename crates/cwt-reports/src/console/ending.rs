//! What the default output ends with: the failures, the counts and libtest's verdict.

use std::fmt::Write as _;
use std::io::{self, Write};

use cwt_core::diagnostic::Diagnostic;
use cwt_core::outcome::Status;
use cwt_core::text::visible;
use cwt_os::platform;
use cwt_project::options::{Format, Options};
use cwt_results::ledger::{Exit, Tally};

use super::failures::Failures;
use crate::diagnostics::print_problems;
use crate::libtest::Totals;
use crate::palette::Palette;
use crate::summary::{FaultKind, Summary};

const MAX_FLAKY: usize = 50;

/// Ends a run that cannot open its reports, and so has no console.
pub fn print_refusal(problem: Diagnostic, options: &Options) -> Exit {
    let exit = print_problems(&[problem], options);
    if !options.start.is_nested() {
        let is_stdout_taken = options.format == Format::Json || options.reports.iter().any(|(_, file)| file == "-");
        let mut out = if is_stdout_taken { platform::unlocked(io::stderr()) } else { platform::unlocked(io::stdout()) };
        let _ = out.write_all(Totals::of_refusal().line("FAILED").as_bytes());
    }
    exit
}

/// The last line, as libtest has it.
pub fn test_result(summary: &Summary, filtered_out: usize, palette: Palette) -> String {
    let (status, word) = if summary.is_success() { (Status::Passed, "ok") } else { (Status::Failed, "FAILED") };
    Totals::of(summary, filtered_out).line(&palette.paint(Palette::style_of(status), word))
}

/// `flaky` has a text for each scenario that has passed on a later try. `folder` goes before the updated paths.
pub fn write(
    out: &mut String,
    summary: &Summary,
    flaky: &[String],
    failures: &Failures,
    folder: &str,
    palette: Palette,
) {
    let red = |text: &str| palette.paint(Palette::style_of(Status::Failed), text);
    if !flaky.is_empty() {
        let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Flaky scenarios:"));
        out.extend(flaky.iter().take(MAX_FLAKY).map(String::as_str));
        out.extend((flaky.len() > MAX_FLAKY).then(|| format!("  and {} more\n", flaky.len() - MAX_FLAKY)));
        out.push('\n');
    }
    failures.write(out, palette);
    if let Some(checks) = &summary.checks {
        super::checks::write_findings(out, checks, palette);
    }
    let count = |wanted: &[FaultKind]| summary.faults.iter().filter(|fault| wanted.contains(&fault.kind)).count();
    if count(&[FaultKind::Other, FaultKind::Gap, FaultKind::Interrupted]) > 0 {
        let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Failures outside any scenario:"));
        for fault in summary.faults.iter().filter(|fault| fault.kind.is_only_in_summary()) {
            let _ = writeln!(out, "  {}", red(&visible(&fault.text).replace('\n', "\n    ")));
        }
        out.push('\n');
    }
    if let errors @ 1.. = count(&[FaultKind::Problem]) {
        let _ = writeln!(out, "{}\n", red(&format!("The run fails for {} on stderr.", counted(errors, "error"))));
    }
    if count(&[FaultKind::RunHook, FaultKind::RunFixture]) > 0 {
        let _ = writeln!(out, "{}\n", red("The run fails for what is shown outside its scenarios."));
    }
    out.push_str(&super::updates::describe(&summary.updates, folder, palette));
    let extras = [(flaky.len(), "flaky"), (summary.not_run, "not run")];
    let total = summary.scenarios.total() + summary.not_run;
    let _ = writeln!(out, "{}", counts(palette, "Scenario", total, &summary.scenarios, &extras));
    let _ = writeln!(out, "{}", counts(palette, "Step", summary.steps.total(), &summary.steps, &[]));
    out.extend(summary.pass_rate.map(|rate| format!("{rate}\n")));
    out.extend(summary.checks.as_ref().map(|checks| checks.figure() + "\n"));
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn counts(palette: Palette, noun: &str, total: usize, tally: &Tally, extras: &[(usize, &str)]) -> String {
    let statuses =
        tally.parts().map(|(status, count)| palette.paint(Palette::style_of(status), &format!("{count} {status}")));
    let extras = extras.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let parts: Vec<_> = statuses.chain(extras).collect();
    if parts.is_empty() { counted(total, noun) } else { format!("{} ({})", counted(total, noun), parts.join(", ")) }
}
