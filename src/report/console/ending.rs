//! What the default output ends with: snippets, the failures and the counts.

use std::fmt::Write;

use cwt_core::outcome::Status;
use cwt_core::text::one_line;

use super::{Console, Palette};
use crate::options::Format;
use crate::report::{Summary, Tally};
use crate::suite::Suite;

impl Console {
    pub(super) fn ending(&mut self, suite: &Suite, summary: &Summary) {
        let (out, palette) = (&mut self.buffer, self.renderer.palette);
        if self.format == Format::Terse && self.reported > 0 {
            out.push_str("\n\n");
        }
        out.push_str(&self.failures);
        out.push_str(&self.snippets.advice(&suite.table));

        let name = |position: usize| {
            let header = &suite.case(&suite.tests[position]).header;
            format!("{}  {}:{}", one_line(&header.name), one_line(&header.path), header.location.line)
        };
        if !summary.flaky.is_empty() {
            let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Flaky scenarios:"));
            for (position, tries) in &summary.flaky {
                let _ = writeln!(out, "  {} (passed on try {tries})", name(*position));
            }
            out.push('\n');
        }
        if !summary.failed.is_empty() {
            let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Failed scenarios:"));
            let command = self.rerun.command(suite);
            for &position in &summary.failed {
                let _ = writeln!(out, "  {}\n    {}", name(position), command(&suite.tests[position]));
            }
            out.push('\n');
        }
        let errors = summary.problems.iter().filter(|problem| problem.is_error()).count();
        if errors > 0 {
            let text = format!("The run fails for {} on stderr.", counted(errors, "error"));
            let _ = writeln!(out, "{}\n", palette.paint(Palette::style_of(Status::Failed), &text));
        }
        if summary.has_failed_hook() {
            let _ = writeln!(
                out,
                "{}\n",
                palette
                    .paint(Palette::style_of(Status::Failed), "The run fails for what is shown outside its scenarios.")
            );
        }
        let extras = [(summary.flaky.len(), "flaky"), (summary.not_run, "not run")];
        let _ = writeln!(
            out,
            "{}",
            counts(palette, "Scenario", summary.scenarios.total() + summary.not_run, &summary.scenarios, &extras)
        );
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
