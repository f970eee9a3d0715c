//! `--report html`: the page, then each scenario as JSON when it ends, then the script that shows them.

mod data;

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use super::summary::FaultKind;
use super::{Output, Report, RunEvent, Summary, diagnostics};
use crate::plan::Plan;

const HEAD: &str = concat!(include_str!("head.html"), "<style>\n", include_str!("style.css"), "</style>\n");
const SCRIPT: &str = concat!(
    "<script>\n",
    include_str!("text.js"),
    include_str!("model.js"),
    include_str!("attachments.js"),
    include_str!("scenario.js"),
    include_str!("list.js"),
    include_str!("timing.js"),
    include_str!("app.js"),
    "</script>\n",
);

#[derive(Default)]
pub struct Html {
    title: String,
    /// When the first run on the page began, as time since the Unix epoch.
    started: Option<Duration>,
    run_hooks: Vec<serde_json::Value>,
}

fn write_data(attribute: &str, data: &impl Serialize, out: &mut Output) -> io::Result<()> {
    // With no `<` in it, nothing can end the element or open a comment.
    let json = serde_json::to_string(data)?.replace('<', r"\u003c");
    writeln!(out, r#"<script type="application/json" {attribute}>{json}</script>"#)
}

impl Report for Html {
    fn handle(&mut self, plan: &Plan, event: &RunEvent, out: &mut Output) -> io::Result<()> {
        match (event, self.started) {
            (RunEvent::Began, None) => {
                (self.title, self.started) = (plan.title.clone(), Some(plan.started));
                out.write_all(HEAD.as_bytes())
            }
            (RunEvent::RunHooks { suite, hooks }, _) => {
                data::entries(&plan.suites[*suite].table, None, hooks).iter().try_for_each(|entry| {
                    self.run_hooks.push(serde_json::to_value(entry)?);
                    Ok(())
                })
            }
            (_, Some(started)) if let Some(tried) = event.tried(plan) => write_data(
                r#"class="scenario""#,
                &data::scenario(plan, tried, plan.started.saturating_sub(started)),
                out,
            ),
            _ => Ok(()),
        }
    }

    fn complete(&mut self, summary: &Summary, out: &mut Output) -> io::Result<()> {
        let problems = summary.problems.iter().map(|problem| diagnostics::render(problem, false));
        let faults = summary.faults.iter().filter(|fault| fault.kind == FaultKind::Other);
        let run = data::Run {
            title: &self.title,
            started_ms: summary.started.as_millis() as u64,
            duration_ms: data::millis(summary.duration()),
            success: summary.is_success(),
            problems: problems.chain(faults.map(|fault| fault.text.clone())).collect(),
            hooks: &self.run_hooks,
        };
        write_data(r#"id="run""#, &run, out)?;
        out.write_all(SCRIPT.as_bytes())
    }
}
