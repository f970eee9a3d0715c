//! What a run that is part of a larger one says about itself.

use std::fmt::Write;

use cwt_plan::{Identity, Part, Plan, Provenance};
use cwt_project::options::{Options, Shard};
use cwt_project::workspace::{Workspace, fingerprint, program_name};

use crate::durations::{ShardTimes, fingerprint_for_nextest};

pub fn add(plan: &mut Plan, options: &Options, workspace: &Workspace, runner: &str, times: Option<&ShardTimes>) {
    // Reading the manifests would be a good part of a short run.
    if options.reports.is_empty() && options.start.handover().is_none() {
        return;
    }
    let (package, folder) = workspace.package_and_folder();
    let command = workspace.rerun_command();
    let shard = options.shard.or(options.listed_shard).map(|Shard { index, count }| Part {
        index,
        count,
        selection: (options.start.nextest_test().is_none()).then(|| selection(plan, options)),
        durations: if options.start.nextest_test().is_some() {
            fingerprint_for_nextest(options, workspace)
        } else {
            times.map(ShardTimes::fingerprint)
        },
    });
    for suite in &mut plan.suites {
        let identity = Identity {
            package: package.clone(),
            target: program_name(),
            runner: runner.to_owned(),
            suite: suite.name.clone(),
            platform: format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS),
        };
        suite.provenance = Some(Provenance {
            identity,
            shard: shard.clone(),
            stop: None,
            command: command.clone(),
            flags: options.flags_for_rerun(),
        });
        (suite.package, suite.folder) = (package.clone(), folder.clone());
    }
}

/// A fingerprint of all that decides which scenarios are dealt to the shards.
fn selection(plan: &Plan, options: &Options) -> String {
    let tags: Vec<_> = options.tags.iter().map(ToString::to_string).collect();
    let names: Vec<_> = options.names.iter().map(|name| name.as_str()).collect();
    let mut text = format!("{tags:?} {names:?} {:?} {:?} {}", options.positional, options.skip, options.exact);
    text.extend(options.dry_run.then_some(" dry"));
    for file in &plan.files {
        for (name, entry) in file.names().iter().zip(&file.entries) {
            let _ = write!(text, "\n{} {name} {}", file.suite, entry.header.tags.join(" "));
        }
    }
    fingerprint(&text)
}
