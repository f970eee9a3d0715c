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

    /// For a merged run, which no one program has made. It is empty if no command would run all of it.
    #[cfg(feature = "__tool")]
    pub fn starting_with(self, command: &str) -> Self {
        Self { start: command.to_owned().into(), ..self }
    }

    fn start(&self) -> &String {
        self.start.get_or_init(|| self.workspace.rerun_command())
    }

    /// The command that runs all that have failed, if there is one.
    pub fn all_failed(&self) -> Option<String> {
        let start = Some(self.start()).filter(|start| !start.is_empty())?;
        Some(self.with_flags(start, ["--failed"].into_iter().chain(self.ignored_flag)))
    }

    pub fn command(&self, plan: &Plan, test: &Test) -> String {
        let header = &plan.case(test).header;
        let planned = &plan.suites[plan.files[test.id.file].suite];
        let (start, suite) = match &planned.provenance {
            Some(provenance) => (&provenance.command, &provenance.identity.suite),
            None => (self.start(), &planned.name),
        };
        let not_a_flag = if header.path.starts_with('-') { "./" } else { "" };
        let place = shell_word(&format!("{not_a_flag}{}:{}", header.path, header.location.line));
        let suite = (!suite.is_empty()).then(|| shell_word(&format!("{suite}::")));
        let ignored = test.policy.has_ignore_tag.then_some("--include-ignored");
        self.with_flags(start, [place.as_str()].into_iter().chain(suite.as_deref()).chain(ignored))
    }

    fn with_flags<'a>(&'a self, start: &'a str, selection: impl Iterator<Item = &'a str>) -> String {
        let flags = self.flags.iter().map(String::as_str);
        let words = [start].into_iter().chain(selection).chain(flags);
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    }
}
