//! What one run adds to a report.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use cwt_plan::Plan;
use cwt_project::workspace::fingerprint;
use serde::{Deserialize, Serialize};

use super::text::{Span, Storage, Text};

/// The index of the text that one run has rendered.
#[derive(Default, Serialize, Deserialize)]
pub struct Part {
    /// What goes into the report as it is, after the body of the part before.
    pub body: Vec<Piece>,
    /// What the format needs when it writes the end of the report.
    pub aside: Vec<Piece>,
    /// For the formats that group scenarios by their files.
    pub features: BTreeMap<FeatureKey, Feature>,
}

#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub condition: Condition,
    pub span: Span,
}

/// Whether a piece is in the report. This is how text that many parts have is written once.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The piece has this key, and is left out if an earlier part has a piece with the same.
    pub key: Option<String>,
    /// The piece is left out unless an earlier part has a piece with this key.
    pub after: Option<String>,
}

impl Condition {
    pub const ALWAYS: Self = Self { key: None, after: None };

    /// Only in the first part that has this key.
    pub fn once(key: &str) -> Self {
        Self { key: Some(key.to_owned()), after: None }
    }

    /// Only if an earlier part has this key.
    pub fn after(key: &str) -> Self {
        Self { key: None, after: Some(key.to_owned()) }
    }

    pub fn holds(&self, earlier_keys: &BTreeSet<String>) -> bool {
        self.key.as_ref().is_none_or(|key| !earlier_keys.contains(key))
            && self.after.as_ref().is_none_or(|key| earlier_keys.contains(key))
    }
}

/// Who has run a file. The processes that nextest starts for one runner have the same.
#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Runner {
    pub package: String,
    pub target: String,
    /// Under libtest, this is the name of the `#[test]`.
    pub thread: String,
    /// How many runs that thread has started before.
    pub number: u32,
    pub stress_iteration: Option<u32>,
    /// `None` under nextest. Any other run shares its features with no other, and this is its id.
    pub only_run: Option<u64>,
}

/// The scenarios of all parts that have the same key are shown as one feature. Reports are in the order of these keys.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FeatureKey {
    pub runner: Runner,
    /// Its place in the plan.
    pub file: usize,
    pub package: String,
    pub suite: String,
    /// From the workspace's root.
    pub path: String,
}

/// The results of one feature file.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Feature {
    /// What the format needs to know of the file. It is the same in every part.
    pub heading: String,
    /// What is said about scenarios in the feature's heading.
    pub remarks: Text,
    pub scenarios: Text,
    pub counts: Counts,
}

/// The totals of some scenarios.
#[derive(Default, Clone, Copy, Serialize, Deserialize)]
pub struct Counts {
    pub tests: usize,
    pub failures: usize,
    pub errors: usize,
    pub skipped: usize,
    pub time: Duration,
    /// When the first of them began, as time since the Unix epoch.
    pub started: Option<Duration>,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.tests += other.tests;
        self.failures += other.failures;
        self.errors += other.errors;
        self.skipped += other.skipped;
        self.time += other.time;
        self.started = self.started.into_iter().chain(other.started).min();
    }
}

/// What a format must know of the report that a run is part of.
#[derive(Default)]
pub struct Context {
    /// The same in every part of the report.
    pub report_id: String,
    /// Where the report goes. `None` means a stream, such as stdout.
    pub file: Option<PathBuf>,
    pub runner: Runner,
    /// When nextest's first process began, as time since the Unix epoch.
    pub command_started: Option<Duration>,
    /// When nextest's first attempt at this test began, if this is a later one.
    pub first_attempt_started: Option<Duration>,
    /// The keys of pieces that are sure to come before this run's. Only nextest's earlier processes leave such.
    pub settled_keys: BTreeSet<String>,
}

impl Context {
    /// Whether a piece with this key could get into the report. If not, it need not be rendered.
    pub fn lacks(&self, key: &str) -> bool {
        !self.settled_keys.contains(key)
    }

    /// The time from which those of the run's tries count.
    pub fn started(&self, plan: &Plan) -> Duration {
        self.first_attempt_started.map_or(plan.started, |first| first.min(plan.started))
    }

    pub fn feature_key(&self, plan: &Plan, file: usize) -> FeatureKey {
        let suite = &plan.suites[plan.files[file].suite];
        let path = suite.path_in_workspace(&plan.files[file].source.path);
        FeatureKey {
            runner: self.runner.clone(),
            file,
            package: suite.package.clone(),
            suite: suite.name.clone(),
            path,
        }
    }

    /// An id for the definitions of a suite, which the other processes of this runner have too.
    pub fn definitions_id(&self, plan: &Plan, suite: usize) -> String {
        // Under nextest, a suite that a process does not need has no definitions.
        let table = &plan.suites[suite].table;
        let runner = Runner { stress_iteration: None, ..self.runner.clone() };
        fingerprint(&format!("{} {runner:?} {suite} {} {}", self.report_id, table.steps.len(), table.hooks.len()))
    }
}

/// Takes the text that a format renders.
pub struct PartWriter<'a> {
    pub context: &'a Context,
    pub part: &'a mut Part,
    pub storage: &'a mut dyn Storage,
    /// A report that is written as the run goes, and the keys that it had before this run.
    pub live: Option<(&'a mut dyn Write, &'a BTreeSet<String>)>,
    /// Whether the body will be needed again, or is only written live.
    pub keeps_body: bool,
}

impl PartWriter<'_> {
    pub fn body(&mut self, condition: Condition, text: &str) -> io::Result<()> {
        if let Some((out, earlier_keys)) = &mut self.live
            && condition.holds(earlier_keys)
        {
            out.write_all(text.as_bytes())?;
        }
        if self.keeps_body {
            push(&mut self.part.body, condition, self.storage.put(text)?);
        }
        Ok(())
    }

    pub fn aside(&mut self, condition: Condition, text: &str) -> io::Result<()> {
        push(&mut self.part.aside, condition, self.storage.put(text)?);
        Ok(())
    }
}

fn push(pieces: &mut Vec<Piece>, condition: Condition, span: Span) {
    if !pieces.last_mut().is_some_and(|last| last.condition == condition && last.span.join(span)) {
        pieces.push(Piece { condition, span });
    }
}
