//! The shell command that runs one scenario again.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::options::{EngineChoice, Ignored, Options};
use crate::plan::{Plan, Test};
use crate::workspace::{Workspace, shell_word};

pub struct Rerun {
    workspace: Arc<Workspace>,
    /// What comes before cwt's own arguments. A run with no failure need not work it out.
    start: OnceCell<String>,
    /// The flags without which the scenario might end otherwise.
    flags: Vec<String>,
    /// The flag that lets `@ignore` scenarios run, if they do in this run.
    ignored_flag: Option<&'static str>,
}

impl Rerun {
    pub fn new(options: &Options, workspace: Arc<Workspace>) -> Self {
        let flags = [
            options.isolate.then(|| "--isolate".to_owned()),
            options.timeout.map(|limit| format!("--timeout {}", limit.as_secs_f64())),
            options.execution.step_delay.map(|delay| format!("--step-delay {}", delay.as_millis())),
            (options.execution.engine == EngineChoice::Both).then(|| "--engine both".to_owned()),
        ];
        Self {
            ignored_flag: (options.ignored != Ignored::NotRun).then_some("--include-ignored"),
            workspace,
            start: OnceCell::new(),
            flags: options.settings_for_rerun().into_iter().chain(flags.into_iter().flatten()).collect(),
        }
    }

    /// The command that runs all that have failed.
    pub fn all_failed(&self) -> String {
        self.with_flags(["--failed"].into_iter().chain(self.ignored_flag))
    }

    pub fn command(&self, plan: &Plan, test: &Test) -> String {
        let header = &plan.case(test).header;
        let not_a_flag = if header.path.starts_with('-') { "./" } else { "" };
        let place = shell_word(&format!("{not_a_flag}{}:{}", header.path, header.location.line));
        let suite = plan.suite_name(test).map(|name| shell_word(&format!("{name}::")));
        let ignored = test.policy.has_ignore_tag.then_some("--include-ignored");
        self.with_flags([place.as_str()].into_iter().chain(suite.as_deref()).chain(ignored))
    }

    fn with_flags<'a>(&'a self, selection: impl Iterator<Item = &'a str>) -> String {
        let start = self.start.get_or_init(|| self.workspace.rerun_command());
        let flags = self.flags.iter().map(String::as_str);
        [start.as_str()].into_iter().chain(selection).chain(flags).collect::<Vec<_>>().join(" ")
    }
}
