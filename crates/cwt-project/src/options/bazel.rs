//! The variables that Bazel gives a test, as its test encyclopedia describes them.

use std::env;

use cwt_core::diagnostic::Diagnostic;

use super::asked::Options;
use super::choice::{Choice, Origin};
use super::flags;
use super::values::ReportKind;
use crate::start::{Start, bazel_scratch_folder};

/// Adds Bazel's shard, filter and JUnit file to what the user has asked for.
pub fn adapt(options: &mut Options) -> Result<(), Diagnostic> {
    if !matches!(options.start, Start::Plain) || bazel_scratch_folder().is_none() {
        return Ok(());
    }
    options.positional.extend(variable("TESTBRIDGE_TEST_ONLY"));
    options.reports.extend(variable("XML_OUTPUT_FILE").map(|file| (ReportKind::Junit, file)));
    let Some(count) = variable("TEST_TOTAL_SHARDS") else { return Ok(()) };
    if options.shard.is_some() {
        let message = format!("both Bazel and {} split the scenarios into shards", options.origin("shard"));
        return Err(Diagnostic::error(message).help("keep only `shard_count`"));
    }
    let index = variable("TEST_SHARD_INDEX").and_then(|index| index.parse::<usize>().ok());
    let Some(index) = index.filter(|index| count.parse().is_ok_and(|count: usize| *index < count)) else {
        return Err(Diagnostic::error("TEST_SHARD_INDEX must count from 0, and be less than TEST_TOTAL_SHARDS"));
    };
    let value = Some(format!("{}/{count}", index + 1));
    let shard =
        Choice { flag: "shard", value, origin: Origin::Variable("TEST_SHARD_INDEX and TEST_TOTAL_SHARDS".to_owned()) };
    flags::apply(&shard, options)?;
    options.choices.in_force.push(shard);
    // This tells Bazel that the test has not run all its scenarios in each shard.
    variable("TEST_SHARD_STATUS_FILE").map_or(Ok(()), |file| {
        std::fs::write(&file, "").map_err(|error| Diagnostic::error(format!("cannot write to {file}: {error}")))
    })
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
