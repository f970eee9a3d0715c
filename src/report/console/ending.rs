//! What the default output ends with: snippets, the failures and the counts.

use std::fmt::Write;

use cwt_core::outcome::Status;
use cwt_core::text::visible;

use super::{Console, Palette};
use crate::ledger::Tally;
use crate::options::Format;
use crate::report::Summary;
use crate::report::summary::FaultKind;

impl Console {
    pub(super) fn ending(&mut self, summary: &Summary) {
        let (out, palette) = (&mut self.buffer, self.renderer.palette);
        let red = |text: &str| palette.paint(Palette::style_of(Status::Failed), text);
        if self.format == Format::Terse && self.reported > 0 {
            out.push_str("\n\n");
        }
        out.push_str(&self.failures);
        out.push_str(&self.undefined.advice());
        for (heading, lines) in [("Flaky scenarios:", &self.flaky), ("Failed scenarios:", &self.failed)] {
            if !lines.is_empty() {
                let _ = writeln!(out, "{}\n{lines}", palette.paint(Palette::HEADING, heading));
            }
        }
        let count = |wanted: &[FaultKind]| summary.faults.iter().filter(|fault| wanted.contains(&fault.kind)).count();
        if count(&[FaultKind::Other]) > 0 {
            let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Failures outside any scenario:"));
            for fault in summary.faults.iter().filter(|fault| fault.kind == FaultKind::Other) {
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
        out.push_str(&super::updates::describe(&summary.updates, palette));
        let extras = [(self.flaky.lines().count(), "flaky"), (summary.not_run, "not run")];
        let total = summary.scenarios.total() + summary.not_run;
        let _ = writeln!(out, "{}", counts(palette, "Scenario", total, &summary.scenarios, &extras));
        let _ = writeln!(out, "{}", counts(palette, "Step", summary.steps.total(), &summary.steps, &[]));
    }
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
