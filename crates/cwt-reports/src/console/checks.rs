//! What the console shows of `--mutate`: its progress, and its findings.

use std::fmt::Write;
use std::time::{Duration, Instant};

use cwt_core::outcome::Status;
use cwt_core::text::visible;
use cwt_results::checks::Checks;

use crate::palette::Palette;

/// How often a line tells of the progress, where there is no bar.
const BETWEEN_LINES: Duration = Duration::from_secs(10);

pub struct Progress {
    pub done: usize,
    pub total: usize,
    pub trials: usize,
    /// When the search began, or a line last told of it.
    pub told: Instant,
}

impl Progress {
    /// What follows the count in the bar.
    pub fn unit(&self) -> String {
        format!("Thens settled, {} changed scenarios run", self.trials)
    }

    /// A line, if one is due.
    pub fn line(&mut self) -> Option<String> {
        (self.told.elapsed() >= BETWEEN_LINES).then(|| {
            self.told = Instant::now();
            format!("mutating: {}/{} {}", self.done, self.total, self.unit())
        })
    }
}

pub fn write_findings(out: &mut String, checks: &Checks, palette: Palette) {
    if !checks.has_findings() {
        return;
    }
    let _ = writeln!(out, "{}", palette.paint(Palette::HEADING, "Weak checks:"));
    for finding in checks.findings() {
        let text = visible(&finding.to_string()).replace('\n', "\n    ");
        let _ = writeln!(out, "  {}", palette.paint(Palette::style_of(Status::Failed), &text));
    }
    out.push_str("Make each step check what it says. If that is not meant, add `unchecked` or `unchecked(NAME)` to its attribute.\n\n");
}
