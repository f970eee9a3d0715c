//! A random command, and what the manual says that it selects.

use std::collections::BTreeSet;
use std::process::Command;

use fastrand::Rng;

use super::workspace::{FILES, Key, MEMBERS, Scenario, TAGS, files_of};
use crate::TOOL;
use crate::project::Project;
use crate::workspace::command;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Launcher {
    Cargo,
    Alias,
    /// Cargo under another name, as Nix installs it.
    RenamedCargo,
    Nextest,
    Tool,
}

impl Launcher {
    pub fn is_plain_cargo(self) -> bool {
        !matches!(self, Self::Nextest | Self::Tool)
    }
}

#[derive(Debug, Clone, Copy)]
enum Selection {
    All,
    Variable(&'static str),
    Flag(&'static str),
    Path(&'static str),
}

#[derive(Debug)]
pub struct Plan {
    pub launcher: Launcher,
    pub members: Vec<&'static str>,
    pub is_isolated: bool,
    selection: Selection,
    is_wrapped: bool,
    goes_on_after_failure: bool,
}

impl Plan {
    pub fn random(rng: &mut Rng) -> Self {
        use Launcher::*;
        let launcher = rng.choice([Cargo, Alias, RenamedCargo, Nextest, Nextest, Tool, Tool]).unwrap();
        let tag = rng.choice(TAGS).unwrap();
        let selections = [
            Selection::All,
            Selection::All,
            Selection::Variable(tag),
            Selection::Flag(tag),
            Selection::Path(rng.choice(FILES).unwrap()),
        ];
        // nextest passes no arguments on.
        let selection = selections[rng.usize(..if launcher == Nextest { 3 } else { 5 })];
        let mut members = MEMBERS.to_vec();
        rng.shuffle(&mut members);
        members.truncate(rng.usize(1..=5));
        let [is_isolated, is_wrapped, goes_on_after_failure] = [4, 3, 2].map(|odds| rng.usize(..odds) == 0);
        Self { launcher, members, is_isolated, selection, is_wrapped, goes_on_after_failure }
    }

    pub fn command(&self, project: &Project) -> Command {
        let mut words = vec![match self.launcher {
            Launcher::Cargo | Launcher::RenamedCargo => "test",
            Launcher::Alias => "check-all",
            Launcher::Nextest => "nextest run --no-tests=pass",
            Launcher::Tool => "cwt test",
        }];
        words.extend(self.members.iter().flat_map(|member| ["-p", member]));
        words.extend((self.goes_on_after_failure && self.launcher != Launcher::Tool).then_some("--no-fail-fast"));
        match self.selection {
            Selection::Flag(tag) => words.extend(["--test bdd -- --tags", tag]),
            Selection::Path(path) => words.extend(["--test bdd --", path]),
            Selection::All | Selection::Variable(_) => {}
        }
        let mut command = self.start(project, &words.join(" "));
        if let Selection::Variable(tag) = self.selection {
            command.env("CWT_TAGS", tag);
        }
        if self.is_wrapped {
            command.env(runner_variable(project), format!("sh {}", project.path("wrapper").display()));
        }
        command.env("CWT_ISOLATE", self.is_isolated.to_string());
        command
    }

    fn start(&self, project: &Project, words: &str) -> Command {
        let usual = command(project, words);
        let program = match self.launcher {
            Launcher::Tool => TOOL.clone(),
            Launcher::RenamedCargo => project.path(".cargo-wrapped"),
            _ => return usual,
        };
        let mut other = project.command_for(&program);
        other.args(usual.get_args()).envs(usual.get_envs().filter_map(|(name, value)| Some((name, value?))));
        other
    }

    pub fn selected(&self, member: &str, scenarios: &[Scenario]) -> BTreeSet<Key> {
        let is_own = |scenario: &Scenario| files_of(member).contains(&scenario.file);
        let runs_every_path = self.launcher != Launcher::Tool || self.members.len() == 1;
        let is_selected = |scenario: &&Scenario| match self.selection {
            Selection::All => is_own(scenario),
            Selection::Variable(tag) | Selection::Flag(tag) => is_own(scenario) && scenario.tag == tag,
            Selection::Path(path) => scenario.file == path && (runs_every_path || is_own(scenario)),
        };
        scenarios.iter().filter(is_selected).map(|scenario| (member.to_owned(), scenario.id.clone())).collect()
    }

    pub fn all_selected(&self, scenarios: &[Scenario]) -> BTreeSet<Key> {
        self.members.iter().flat_map(|member| self.selected(member, scenarios)).collect()
    }

    /// Whether the selection is an error for this member, when its turn comes.
    pub fn is_refused_by(&self, member: &str, scenarios: &[Scenario]) -> bool {
        let is_empty = |member: &str| self.selected(member, scenarios).is_empty();
        match (self.launcher, self.selection) {
            (Launcher::Tool, _) => self.members.iter().copied().all(is_empty),
            (_, Selection::Variable(_)) => MEMBERS.into_iter().all(is_empty),
            _ => is_empty(member),
        }
    }
}

fn runner_variable(project: &Project) -> String {
    let version = crate::run(&mut command(project, "-vV")).stdout;
    let host = version.lines().find_map(|line| line.strip_prefix("host: ")).unwrap();
    format!("CARGO_TARGET_{}_RUNNER", host.to_uppercase().replace(['-', '.'], "_"))
}
