//! What `--mutate` has found out about a run's checks.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// The standing of each `Then` that was put to the proof.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Checks {
    /// Whether each step stands by itself, as under `--mutate-all`, and not each definition.
    pub is_by_step: bool,
    /// By a key that is the same in every shard.
    standings: BTreeMap<String, Standing>,
}

/// What is known of one `Then`. Where several runs have it, the greatest counts.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Standing {
    /// Nothing is wrong with it, but not all of it could be tried.
    Untried,
    /// It can fail, and all that it is given matters.
    Proved,
    /// It fails the run.
    Weak(Box<Finding>),
}

/// A definition that nothing has made fail, or its parameters that have never mattered.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    /// The package of the step that shows it. This and `folder` are as in the plan.
    pub package: String,
    /// The way from the workspace's root to where `path` starts.
    pub folder: String,
    /// The step's feature file.
    pub path: String,
    /// The step's line.
    pub line: u32,
    /// `FILE:LINE` in the Rust source.
    pub definition: String,
    /// What is wrong, such as "no change to `total` makes `total_is` fail".
    pub claim: String,
    /// What shows it, such as "also passes with `the total is 999`".
    pub witness: String,
}

impl Standing {
    fn finding(&self) -> Option<&Finding> {
        if let Self::Weak(finding) = self { Some(finding) } else { None }
    }
}

impl Checks {
    /// Enters what a run has found out about one `Then`.
    pub fn enter(&mut self, key: String, standing: Standing) {
        if self.standings.get(&key).is_none_or(|known| *known < standing) {
            self.standings.insert(key, standing);
        }
    }

    /// Adds those of another run, if it has any. No run undoes a finding of another.
    pub fn add(all: &mut Option<Self>, other: Option<&Self>) {
        let Some(other) = other else { return };
        let all = all.get_or_insert_default();
        all.is_by_step |= other.is_by_step;
        other.standings.iter().for_each(|(key, standing)| all.enter(key.clone(), standing.clone()));
    }

    /// In the order of their steps.
    pub fn findings(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.standings.values().filter_map(Standing::finding).collect();
        findings.sort_by_key(|finding| (&finding.folder, &finding.path, finding.line));
        findings
    }

    /// Whether any finding fails the run.
    pub fn has_findings(&self) -> bool {
        self.standings.values().any(|standing| standing.finding().is_some())
    }

    /// The one figure, such as "12 Then definitions (1 weak, 11 proved)".
    pub fn figure(&self) -> String {
        let total = self.standings.len();
        let count = |wanted| self.standings.values().filter(|standing| **standing == wanted).count();
        let untried = count(Standing::Untried);
        let proved = count(Standing::Proved);
        let parts = [(total - untried - proved, "weak"), (untried, "not tried"), (proved, "proved")];
        let parts: Vec<_> =
            parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
        let noun = if self.is_by_step { "step" } else { "definition" };
        let counted = format!("{total} Then {noun}{}", if total == 1 { "" } else { "s" });
        if parts.is_empty() { counted } else { format!("{counted} ({})", parts.join(", ")) }
    }
}

/// Two lines: the claim at its definition, and the witness at its step.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = cwt_plan::names::joined(&self.folder, &self.path);
        write!(f, "{}: {}\n{path}:{} {}", self.definition, self.claim, self.line, self.witness)
    }
}
