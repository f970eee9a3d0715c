//! The shell command that runs one scenario again.

use std::cell::OnceCell;
use std::sync::Arc;

use cwt_project::options::{Ignored, Options};
use cwt_project::workspace::{Workspace, shell_word};

use cwt_plan::{Plan, Provenance, Test};

pub struct Rerun {
    workspace: Arc<Workspace>,
    /// What comes before cwt's own arguments. A run with no failure need not work it out.
    start: OnceCell<String>,
    /// The flags without which the scenario might end otherwise.
    flags: Vec<String>,
    /// The flag that lets `@ignore` scenarios run, if they do in this run.
    ignored_flag: Option<&'static str>,
    is_merged: bool,
}

impl Rerun {
    pub fn new(options: &Options, workspace: Arc<Workspace>) -> Self {
        Self {
            ignored_flag: (options.ignored != Ignored::NotRun).then_some("--include-ignored"),
            workspace,
            is_merged: false,
            start: OnceCell::new(),
            flags: options.flags_for_rerun(),
        }
    }

    /// For a merged run, which no one program has made. It is empty if no command would run all of it.
    pub fn starting_with(self, command: &str) -> Self {
        Self { start: command.to_owned().into(), is_merged: true, ..self }
    }

    fn start(&self) -> &String {
        self.start.get_or_init(|| self.workspace.rerun_command())
    }

    /// Whether the commands may lack cargo features. Those of a merged run are not this program's to judge.
    pub fn may_lack_features(&self) -> bool {
        !self.is_merged && self.workspace.may_lack_features()
    }

    /// The command that runs all that have failed, if there is one.
    pub fn all_failed(&self) -> Option<String> {
        let start = Some(self.start()).filter(|start| !start.is_empty())?;
        Some(joined(start, &[Some("--failed"), self.ignored_flag], &self.flags))
    }

    pub fn command(&self, plan: &Plan, test: &Test) -> String {
        let provenance = provenance_of(plan, test);
        let start = provenance.map_or_else(|| self.start(), |provenance| &provenance.command);
        // Only the program that ran it knew its settings. Older saved runs have no flags.
        let flags = provenance.map(|provenance| &provenance.flags).filter(|flags| !flags.is_empty());
        for_scenario(start, plan, test, flags.unwrap_or(&self.flags))
    }

    /// The command as the plan alone tells it, for a report's file. Another Cucumber's stream tells none.
    pub fn recorded(plan: &Plan, test: &Test) -> Option<String> {
        let provenance = provenance_of(plan, test).filter(|provenance| !provenance.command.is_empty())?;
        Some(for_scenario(&provenance.command, plan, test, &provenance.flags))
    }
}

fn provenance_of<'a>(plan: &'a Plan, test: &Test) -> Option<&'a Provenance> {
    plan.suites[plan.files[test.id.file].suite].provenance.as_ref()
}

fn for_scenario(start: &str, plan: &Plan, test: &Test, flags: &[String]) -> String {
    let header = &plan.case(test).header;
    let planned = &plan.suites[plan.files[test.id.file].suite];
    let suite = planned.identity().map_or(&planned.name, |identity| &identity.suite);
    let (path, line) = header.place();
    let not_a_flag = if path.starts_with('-') { "./" } else { "" };
    let place = shell_word(&format!("{not_a_flag}{path}:{line}"));
    let suite = (!suite.is_empty()).then(|| shell_word(&format!("{suite}::")));
    let ignored = test.policy.has_ignore_tag.then_some("--include-ignored");
    joined(start, &[Some(&place), suite.as_deref(), ignored], flags)
}

fn joined(start: &str, selection: &[Option<&str>], flags: &[String]) -> String {
    let mut words = vec![start];
    words.extend(selection.iter().map(|word| word.unwrap_or_default()));
    words.extend(flags.iter().map(String::as_str));
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
