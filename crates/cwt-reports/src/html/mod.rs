//! `--report html`: the page, then the features and each scenario as JSON, then the script that shows them.
//!
//! Each feature and scenario is two elements. The script reads the short one at once, for its counts and lists, and
//! the long one that follows it only when it is shown or searched.

mod assets;
mod data;
mod document;
mod entry;

use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use self::entry::Entries;
use super::causes::FailureCause;
use super::summary::FaultKind;
use super::{Output, Report, RunEvent, Summary, Tried, problem_text};
use cwt_plan::Plan;

#[derive(Default)]
pub struct Html {
    title: String,
    /// When the first run on the page began, as time since the Unix epoch.
    started: Option<Duration>,
    /// Whether any run on the page is more than a dry run.
    has_results: bool,
    /// The page numbers the files of all its runs. These are the numbers of the current run's.
    files: std::ops::Range<usize>,
    entries: Entries,
    /// The number that each cause has on the page.
    causes: HashMap<FailureCause, usize>,
    run_hooks: Vec<Box<RawValue>>,
}

fn write_data(attribute: &str, data: &impl Serialize, out: &mut Output) -> io::Result<()> {
    // With no `<` in it, nothing can end the element or open a comment.
    let json = serde_json::to_string(data)?.replace('<', r"\u003c");
    writeln!(out, r#"<script type="application/json" {attribute}>{json}</script>"#)
}

impl Html {
    fn begin(&mut self, plan: &Plan, out: &mut Output) -> io::Result<()> {
        if self.started.is_none() {
            (self.title, self.started) = (plan.title.clone(), Some(plan.started));
            out.write_all(assets::HEAD.as_bytes())?;
        }
        self.has_results |= !plan.is_dry_run;
        self.files = self.files.end..self.files.end + plan.files.len();
        self.entries = Entries::new(plan);
        for (id, file) in self.files.clone().zip(&plan.files) {
            // A feature that has no scenarios yet is documentation too, unless only some scenarios were asked for.
            let is_shown = !file.cases.is_empty() || (file.entries.is_empty() && plan.filtered_out == 0);
            if is_shown && let Some(written) = document::written(file.document()) {
                write_data(r#"class="feature""#, &data::feature(id, plan, file), out)?;
                write_data(r#"class="written""#, &written, out)?;
            }
        }
        Ok(())
    }

    fn write_scenario(&mut self, plan: &Plan, tried: Tried<'_>, out: &mut Output) -> io::Result<()> {
        let offset = plan.started.saturating_sub(self.started.unwrap_or(plan.started));
        let cause = tried.attempts.last().filter(|attempt| attempt.status.is_failure()).map(|attempt| {
            let next = self.causes.len();
            *self.causes.entry(FailureCause::of(plan.table(tried.test), tried.case, attempt)).or_insert(next)
        });
        let feature = self.files.start + tried.test.id.file;
        write_data(r#"class="scenario""#, &data::scenario(feature, tried, cause, offset), out)?;
        write_data(r#"class="results""#, &data::results(plan, tried, &self.entries), out)
    }
}

impl Report for Html {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match event {
            RunEvent::Began => self.begin(plan, out),
            RunEvent::RunHooks { suite, hooks } => {
                for entry in self.entries.of(plan, *suite, None, &hooks.actions) {
                    self.run_hooks.push(to_raw_value(&entry)?);
                }
                Ok(())
            }
            _ => event.tried(plan).map_or(Ok(()), |tried| self.write_scenario(plan, tried, out)),
        }
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let problems = summary
            .problems
            .iter()
            .map(|problem| data::Problem { text: problem_text::render(problem, false), is_error: problem.is_error() });
        let faults = (summary.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Other | FaultKind::Gap)))
            .map(|fault| data::Problem { text: fault.text.clone(), is_error: true });
        let run = data::Run {
            title: &self.title,
            started_ms: summary.started.as_millis() as u64,
            duration_ms: data::millis(summary.duration()),
            success: summary.is_success(),
            is_dry_run: !self.has_results,
            problems: problems.chain(faults).collect(),
            hooks: &self.run_hooks,
        };
        write_data(r#"id="run""#, &run, out)?;
        assets::write_script(out)
    }
}
