//! What the end of a report says about its runs.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;
use std::time::Duration;

use cwt_core::diagnostic::Kind;
use cwt_results::checks::Checks;
use cwt_results::saved::SavedEnding;
use serde::{Deserialize, Serialize};

use crate::pass_rate::PassRate;
use crate::summary::{FaultKind, RunFault, Summary};

/// How one run has ended, or several together.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ending {
    pub is_success: bool,
    pub faults: Vec<RunFault>,
    /// What is missing and is no failure: what `cargo cwt report --partial` has accepted, and outdated parts.
    pub partial: Vec<String>,
    /// What `--mutate` has found out. Its findings are among the faults too.
    pub checks: Option<Checks>,
    /// `None` without a baseline.
    pub pass_rate: Option<PassRate>,
    /// When the first run began, as time since the Unix epoch.
    pub started: Duration,
    /// When the last run ended.
    pub ended: Duration,
    /// The time of all the runs, added up.
    busy: Duration,
    /// The rest is filled in only by the formats that show it.
    pub titles: BTreeSet<String>,
    pub warnings: Vec<String>,
    pub is_dry_run: bool,
    pub note: Option<SavedEnding>,
}

impl Ending {
    /// `package` is taken for that of each fault that names none.
    pub fn of(summary: &Summary, package: &str) -> Self {
        let mut faults = summary.faults.clone();
        faults.iter_mut().for_each(|fault| _ = fault.package.get_or_insert_with(|| package.to_owned()));
        let partial = summary.problems.iter().filter(|problem| problem.kind == Kind::Partial);
        let partial = partial.map(|problem| problem.message.clone()).collect();
        let checks = summary.checks.clone();
        Self {
            is_success: summary.is_success(),
            faults,
            partial,
            checks,
            pass_rate: summary.pass_rate,
            ..Self::passed(summary.started, summary.ended)
        }
    }

    /// That of a run which has begun at `started`, and has yet to say how it has gone.
    pub fn unfinished(name: &str, package: &str, started: Duration) -> Self {
        let text = format!("{name} has not finished: it is still running, or its process has died");
        let fault = RunFault { kind: FaultKind::Other, text, package: Some(package.to_owned()) };
        Self { is_success: false, faults: vec![fault], ..Self::passed(started, started) }
    }

    fn passed(started: Duration, ended: Duration) -> Self {
        Self {
            is_success: true,
            faults: Vec::new(),
            partial: Vec::new(),
            checks: None,
            pass_rate: None,
            started,
            ended,
            busy: ended.saturating_sub(started),
            titles: BTreeSet::new(),
            warnings: Vec::new(),
            is_dry_run: false,
            note: None,
        }
    }

    /// What a partial result lacks, and the pass rate.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.partial.iter().cloned().chain(self.pass_rate.map(|rate| rate.to_string()))
    }

    /// Runs may overlap, and may be hours apart. Neither should make this longer.
    pub fn duration(&self) -> Duration {
        self.busy.min(self.ended.saturating_sub(self.started))
    }

    /// Adds another run. What both say is said once.
    pub fn add(&mut self, other: &Self) {
        self.started = self.started.min(other.started);
        self.ended = self.ended.max(other.ended);
        self.busy += other.busy;
        self.titles.extend(other.titles.iter().cloned());
        self.is_dry_run &= other.is_dry_run;
        self.pass_rate = PassRate::sum(self.pass_rate, other.pass_rate);
        self.add_verdict(other);
    }

    /// Adds what has gone wrong in another run, but not that run's time.
    pub fn add_verdict(&mut self, other: &Self) {
        self.is_success &= other.is_success;
        add_new(&mut self.faults, &other.faults);
        Checks::add(&mut self.checks, other.checks.as_ref());
        add_new(&mut self.warnings, &other.warnings);
        match (&mut self.note, &other.note) {
            (Some(own), Some(other)) => {
                own.is_interrupted |= other.is_interrupted;
                own.has_gaps |= other.has_gaps;
                add_new(&mut own.problems, &other.problems);
                add_new(&mut own.updated, &other.updated);
            }
            (own @ None, other) => own.clone_from(other),
            (Some(_), None) => {}
        }
    }
}

fn add_new<T: Clone + Eq + Hash>(own: &mut Vec<T>, others: &[T]) {
    if !others.is_empty() {
        let known: HashSet<_> = own.iter().collect();
        let new: Vec<_> = others.iter().filter(|other| !known.contains(other)).cloned().collect();
        own.extend(new);
    }
}
