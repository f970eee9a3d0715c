//! Groups the scenarios that have failed at the same step for the same reason.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use cwt_core::outcome::Status;
use cwt_core::plan::{Case, Resolution};
use cwt_core::step_table::StepTable;
use cwt_results::record::{ActionResult, Attempt};

use crate::describe::{Label, step_of};

/// How many groups are kept, and how many scenarios of each. The rest are only counted.
const MAX_GROUPS: usize = 25;
const MAX_MEMBERS: usize = 10;

/// The actions that a failed try is blamed on: the first that has its status, and all that have failed after it.
pub fn blamed(attempt: &Attempt) -> impl Iterator<Item = &ActionResult> {
    let culprits = attempt.actions.iter().filter(|result| result.outcome.status == attempt.status);
    culprits.take(if attempt.status == Status::Failed { usize::MAX } else { 1 })
}

/// Why a try has failed. Two are equal if the same functions have failed with the same messages, wherever their steps
/// are written. A step that no function answers is known by its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct FailureCause {
    status: Status,
    /// A message may be huge, and thousands may differ.
    digest: u64,
}

impl FailureCause {
    pub fn of(table: &StepTable, case: &Case, attempt: &Attempt) -> Self {
        let mut digest = DefaultHasher::new();
        for result in blamed(attempt) {
            match step_of(Some(case), result.action).map(|planned| (planned, &planned.resolution)) {
                Some((_, Resolution::Defined(found))) => {
                    let function = &table.step(found.definition).function;
                    (function.name, function.place.file, function.place.line).hash(&mut digest);
                }
                Some((planned, _)) => planned.step.text().hash(&mut digest),
                None => Label::of(table, Some(case), result.action).to_string().hash(&mut digest),
            }
            result.outcome.details.iter().for_each(|detail| (&detail.message, &detail.place).hash(&mut digest));
        }
        Self { status: attempt.status, digest: digest.finish() }
    }
}

/// The same in every process of one program.
impl fmt::Display for FailureCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:x}", self.status, self.digest)
    }
}

/// The scenarios that share a cause.
pub struct Group<Member> {
    status: Status,
    /// The first few, and at least one.
    pub members: Vec<Member>,
    pub count: usize,
}

/// Failures by their cause, in bounded memory. `Member` is what a report keeps of one scenario.
pub struct Causes<Member> {
    groups: Vec<Group<Member>>,
    places: HashMap<FailureCause, usize>,
    count: usize,
}

impl<Member> Default for Causes<Member> {
    fn default() -> Self {
        Self { groups: Vec::new(), places: HashMap::new(), count: 0 }
    }
}

impl<Member> Causes<Member> {
    /// Counts a failure. If it is to be kept, `member` is called with the first of its group, unless it is the first.
    pub fn add(&mut self, cause: FailureCause, member: impl FnOnce(Option<&Member>) -> Member) {
        self.count += 1;
        if let Some(&place) = self.places.get(&cause) {
            let group = &mut self.groups[place];
            group.count += 1;
            if group.members.len() < MAX_MEMBERS {
                group.members.push(member(group.members.first()));
            }
        // Each status has its own room, so that a flood of undefined steps cannot hide a real failure.
        } else if self.groups.iter().filter(|group| group.status == cause.status).count() < MAX_GROUPS {
            self.places.insert(cause, self.groups.len());
            self.groups.push(Group { status: cause.status, members: vec![member(None)], count: 1 });
        }
    }

    /// How many failures there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The groups to show: the worst status first, and then in the order of their first scenarios.
    pub fn groups(&self) -> Vec<&Group<Member>> {
        let mut groups: Vec<_> = self.groups.iter().collect();
        groups.sort_by_key(|group| Reverse(group.status));
        groups.truncate(MAX_GROUPS);
        groups
    }
}
