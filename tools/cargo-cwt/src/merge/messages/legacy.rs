//! The little that older files say about the whole: those with version 1 of cwt's notes, and those with no notes.

use std::collections::BTreeSet;

use cwt_plan::{Identity, Selection};
use cwt_results::saved::SavedPlan;
use serde::Deserialize;
use serde_json::Value;

use crate::merge::stream::SavedRun;

/// The fields of a suite's provenance that only version 1 has.
#[derive(Default, Deserialize)]
pub struct OldProvenance {
    shard: Option<OldShard>,
    stop: Option<OldStop>,
}

#[derive(Deserialize)]
struct OldShard {
    index: usize,
    count: usize,
    /// A fingerprint of what was dealt. `None` under nextest.
    selection: Option<String>,
    durations: Option<String>,
}

/// What the run's command has left out if it has stopped at a failure.
#[derive(Deserialize)]
struct OldStop {
    /// Its other targets, each as a package and a program. `None` under nextest, which may leave out any scenario.
    others: Option<Vec<(String, String)>>,
}

impl OldProvenance {
    /// That of the run whose note this is. All the suites of a run have the same, and those of a merged run have none.
    pub fn in_note(note: &Value) -> serde_json::Result<Self> {
        let provenance = &note["run"]["plan"]["suites"][0]["provenance"];
        if provenance.is_null() { Ok(Self::default()) } else { Self::deserialize(provenance) }
    }
}

/// Gives each of a plan's runners a selection that has no count, so that only its shards are checked.
pub fn add_selections(plan: &mut SavedPlan, old: &OldProvenance) {
    for suite in &plan.suites {
        let runner = suite.provenance.identity.of_runner();
        plan.whole.selections.insert(Selection { runner: runner.clone(), ..Selection::default() });
        let Some(OldShard { index, count, selection, durations }) = &old.shard else { continue };
        plan.whole.selections.insert(Selection {
            // nextest starts no process for a target that has nothing in a shard, so its targets count as one.
            runner: if selection.is_some() {
                runner
            } else {
                Identity { platform: runner.platform, ..Identity::default() }
            },
            scenarios: format!("{selection:?} {durations:?}"),
            shard: Some((*index, *count)),
            ..Selection::default()
        });
    }
}

/// A command that has stopped at a failure has left out scenarios, and a rerun of its failures does not run those.
pub fn add_doubts(runs: &mut [SavedRun], old: &[OldProvenance], file: &str) {
    let identities = runs.iter().flat_map(|run| &run.plan.suites).map(|suite| &suite.provenance.identity);
    let present: BTreeSet<_> = identities.map(|it| (it.package.clone(), it.target.clone())).collect();
    for (run, old) in runs.iter_mut().zip(old).filter(|(run, _)| run.shows_failure()) {
        let Some(OldStop { others }) = &old.stop else { continue };
        if others.as_ref().is_none_or(|others| others.iter().any(|target| !present.contains(target))) {
            let doubt = format!("{file} may have stopped at a failure, since its command had no --no-fail-fast");
            run.plan.whole.doubts.insert(doubt);
        }
    }
}
