//! Finds the streams that would hide scenarios which have not run.

use std::collections::BTreeSet;

use cwt_plan::{Provenance, Stop};
use cwt_results::merge::shows_failure;
use cwt_results::saved::Stream;

/// A command that has stopped at a failure has left out scenarios, and a rerun of its failures does not run those.
pub fn of_stopped_commands(streams: &[Stream]) -> BTreeSet<String> {
    let suites = || streams.iter().flat_map(|stream| &stream.runs).flat_map(|run| &run.plan.suites);
    let has_run = |command: &str, (package, target): &(String, String)| {
        suites().map(|suite| &suite.provenance).any(|Provenance { identity, stop, .. }| {
            stop.as_ref().is_some_and(|stop| stop.command_id == command)
                && (&identity.package, &identity.target) == (package, target)
        })
    };
    let fault = |name: &str, Stop { command_id, others }: &Stop| {
        let gap = match others {
            None => format!("nextest may have stopped at a failure in {name}, with scenarios not run"),
            Some(others) => {
                let left = others.iter().filter(|target| !has_run(command_id, target));
                let left: Vec<_> = left.map(|(package, target)| format!("{package}::{target}")).collect();
                if left.is_empty() {
                    return None;
                }
                format!("cargo has stopped at a failure in {name}, and has not run {}", left.join(", "))
            }
        };
        Some(format!("{gap}\nno retry makes up for that; run the command with --no-fail-fast"))
    };
    let mut faults = BTreeSet::new();
    for stream in streams {
        let failed = stream.runs.iter().filter(|run| shows_failure(run)).flat_map(|run| &run.plan.suites);
        faults.extend(failed.filter_map(|suite| fault(&stream.name, suite.provenance.stop.as_ref()?)));
    }
    faults
}

/// Takes the dry runs out if there is a real one, and gives a fault for each.
pub fn remove_dry_runs(streams: &mut Vec<Stream>) -> Vec<String> {
    let is_real = |stream: &Stream| stream.runs.iter().any(|run| !run.plan.is_dry_run);
    let Some(real) = streams.iter().find(|stream| is_real(stream)).map(|stream| stream.name.clone()) else {
        return Vec::new();
    };
    let fault = |dry: Stream| {
        let is_shard = dry.runs.iter().flat_map(|run| &run.plan.suites).any(|suite| suite.provenance.shard.is_some());
        let parts = if is_shard { "shards" } else { "runs" };
        format!("the {parts} do not fit: {} is a dry run, and {real} is not", dry.name)
    };
    streams.extract_if(.., |stream| !stream.runs.is_empty() && !is_real(stream)).map(fault).collect()
}
