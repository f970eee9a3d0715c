//! What a run that is part of a larger one says about itself.

use std::fmt::Write;

use cwt_core::diagnostic::Diagnostic;
use cwt_plan::{Identity, Part, Plan, Provenance, Stop};
use cwt_project::options::{Options, Shard};
use cwt_project::workspace::invocation::{self, Invocation};
use cwt_project::workspace::{fingerprint, program_name};
use cwt_results::saved::SavedProblem;
use cwt_results::saved::handover::{self, Selected};

use super::{Loaded, paths};
use crate::durations::{ShardTimes, fingerprint_for_nextest};

impl Loaded {
    /// Under `cargo cwt test`, a target that selects nothing leaves it to the tool whether that is an error.
    pub(super) fn hand_over_selection(&mut self, emptiness: &mut Vec<Diagnostic>, options: &Options) {
        let Some(cwt_project::start::Handover { folder, .. }) = options.start.handover() else { return };
        let scenarios = self.plan.tests.len();
        // A line is asked for in one file, so no other target can make up for a wrong one.
        let is_open =
            |problem: &mut Diagnostic| scenarios == 0 && !problem.message.starts_with("there is no scenario at ");
        let handed: Vec<_> = emptiness.extract_if(.., is_open).collect();
        let may_be_empty = options.allow_empty || options.shard.is_some();
        let is_missing = |argument: &&String| {
            handover::is_from_tool(argument)
                && paths::is_path(argument, options.exact, &self.workspace)
                && paths::resolve(argument, &self.workspace).is_ok_and(|target| target.paths.is_empty())
        };
        let missing: Vec<_> =
            options.positional.iter().filter(|_| !options.allow_empty).filter(is_missing).cloned().collect();
        let selected = Selected { scenarios, may_be_empty, emptiness: SavedProblem::all(&handed), missing };
        if let Err(error) = selected.leave_in(folder) {
            emptiness.push(Diagnostic::error(format!("cannot write to {}: {error}", folder.display())));
        }
    }

    fn stop(&self, options: &Options) -> Option<Stop> {
        let is_own_run = !options.start.is_nested() && options.start.handover().is_none();
        let command = is_own_run.then(Invocation::of_this_process)?.filter(|_| !invocation::goes_on_after_failure())?;
        let targets = || self.workspace.company().targets.into_iter().map(|it| (it.package.clone(), it.program_name()));
        Some(Stop { others: (!command.is_nextest).then(|| targets().collect::<Vec<_>>()), command_id: command.id })
    }

    pub(super) fn add_provenance(&mut self, options: &Options, runner: &str, times: Option<&ShardTimes>) {
        let (package, folder) = self.workspace.package_and_folder();
        let command = self.workspace.rerun_command();
        let shard = options.shard.or(options.listed_shard).map(|Shard { index, count }| Part {
            index,
            count,
            selection: (options.start.nextest_test().is_none()).then(|| selection(&self.plan, options)),
            durations: if options.start.nextest_test().is_some() {
                fingerprint_for_nextest(options, &self.workspace)
            } else {
                times.map(ShardTimes::fingerprint)
            },
        });
        let stop = self.stop(options);
        for suite in &mut self.plan.suites {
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
                stop: stop.clone(),
                command: command.clone(),
                flags: options.flags_for_rerun(),
            });
            (suite.package, suite.folder) = (package.clone(), folder.clone());
        }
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
