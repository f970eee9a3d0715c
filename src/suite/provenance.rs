//! What a run that is part of a larger one says about itself.

use std::collections::BTreeSet;

use cwt_plan::{FeatureFile, Identity, Plan, Policy, Provenance, Selection, Whole};
use cwt_project::options::{Ignored, Options, ReportKind};
use cwt_project::start::Start;
use cwt_project::targets::{CwtTarget, cwt_targets};
use cwt_project::workspace::{Workspace, fingerprint, program_name};
use cwt_results::saved::source_id;

use super::listings;

/// Tells a plan which suites it has, and what it is a part of. Its tests must have been added.
///
/// `unsharded` has, for each file, the entries that are selected before `--shard` and `--failed` narrow that.
pub fn add(
    plan: &mut Plan,
    unsharded: &[Vec<usize>],
    runner: &str,
    has_report: bool,
    workspace: &Workspace,
    options: &Options,
) {
    let is_listing = matches!(options.start, Start::NextestListing { .. });
    let has_tool = options.start.handover().is_some();
    // Reading the manifests would be a good part of a short run.
    if !has_report && !has_tool && !is_listing {
        return;
    }
    let (package, folder) = workspace.package_and_folder();
    let platform = format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS);
    let runner =
        Identity { package, target: program_name(), runner: runner.to_owned(), suite: String::new(), platform };
    let command = workspace.rerun_command();
    for suite in &mut plan.suites {
        suite.package.clone_from(&runner.package);
        suite.folder.clone_from(&folder);
        suite.provenance = Some(Provenance {
            identity: Identity { suite: suite.name.clone(), ..runner.clone() },
            command: command.clone(),
            flags: options.flags_for_rerun(),
            stress_iteration: options.start.nextest_test().and_then(|test| test.stress_iteration),
        });
    }
    let wants_messages = options.reports.iter().any(|(kind, _)| *kind == ReportKind::Message);
    let own = || Whole { selections: [selection(plan, unsharded, &runner, options)].into(), ..Whole::default() };
    plan.whole = match &options.start {
        Start::NextestListing { run: Some(run), is_of_ignored: false } => {
            // A target that writes no Messages report is still a part of the whole for those that do.
            let targets = (unsharded.iter().any(|entries| !entries.is_empty())).then(|| runner.of_target());
            let share = if wants_messages {
                own()
            } else {
                Whole { targets: targets.into_iter().collect(), ..Whole::default() }
            };
            // If this fails, the test processes find nothing, and their reports say so.
            let _ = listings::leave(run, &runner, &share);
            share
        }
        Start::NextestListing { .. } => return,
        // The tool names the targets. Another target's settings may have it write a Messages report.
        Start::Tool(_) => own(),
        _ if !wants_messages => return,
        Start::NextestTest(test) => of_listings(plan, &test.run, &runner),
        Start::Plain => with_all_targets(own(), &runner, workspace),
        Start::Nested => own(),
    };
}

/// A program cannot know which targets its cargo command runs, so it takes all of them for the whole.
fn with_all_targets(mut whole: Whole, runner: &Identity, workspace: &Workspace) -> Whole {
    match cwt_targets(workspace) {
        Ok(targets) => {
            let identity = |it: &CwtTarget| Identity {
                package: it.package.clone(),
                target: it.program_name(),
                ..runner.of_target()
            };
            let targets: BTreeSet<_> = targets.iter().map(identity).collect();
            // `cargo test` does not run any other program, so such a one is a whole by itself.
            if targets.contains(&runner.of_target()) {
                whole.targets = targets;
            }
        }
        Err(problem) => {
            let doubt = format!("{runner} could not tell which targets make the whole: {}", problem.message);
            whole.doubts.insert(doubt + "\n`cargo cwt test` can tell");
        }
    }
    whole
}

fn of_listings(plan: &Plan, run: &str, runner: &Identity) -> Whole {
    let Some(mut whole) = listings::read(run, runner) else {
        let doubt = format!(
            "nextest's listing of {runner} has not recorded what was selected\n\
             that needs a writable target folder, and a nextest that gives its listings NEXTEST_RUN_ID"
        );
        return Whole { doubts: [doubt].into(), ..Whole::default() };
    };
    // Every process writes this into its report, so it keeps only the extras that are its own.
    let own: BTreeSet<_> =
        plan.tests.iter().map(|test| label_and_line(&plan.files[test.id.file], test.id.entry)).collect();
    let trimmed = |mut selection: Selection| {
        selection.extras.retain(|extra| selection.runner == *runner && own.contains(extra));
        selection
    };
    whole.selections = whole.selections.into_iter().map(trimmed).collect();
    whole
}

fn selection(plan: &Plan, unsharded: &[Vec<usize>], runner: &Identity, options: &Options) -> Selection {
    let is_run = |file: &FeatureFile, entry: usize| {
        options.ignored != Ignored::NotRun || !Policy::of(&file.entries[entry].header.tags, options).has_ignore_tag
    };
    let mut features = BTreeSet::new();
    let mut selected = BTreeSet::new();
    for (file, entries) in plan.files.iter().zip(unsharded) {
        let before = selected.len();
        selected.extend(entries.iter().filter(|entry| is_run(file, **entry)).map(|entry| label_and_line(file, *entry)));
        if selected.len() > before {
            features.insert(source_id(&file.source));
        }
    }
    // Only under nextest can a scenario that counts as ignored here still be run.
    let is_listing = matches!(options.start, Start::NextestListing { .. });
    let may_run = plan.tests.iter().filter(|test| is_listing || !test.is_ignored);
    let may_run = may_run.map(|test| label_and_line(&plan.files[test.id.file], test.id.entry));
    let scenarios: String = selected.iter().map(|(label, line)| format!("{label}:{line}\n")).collect();
    Selection {
        runner: runner.clone(),
        features: fingerprint(&String::from_iter(features)),
        scenarios: fingerprint(&scenarios),
        count: Some(selected.len()),
        shard: options.shard.map(|shard| (shard.index, shard.count)),
        extras: may_run.filter(|scenario| !selected.contains(scenario)).collect(),
    }
}

fn label_and_line(file: &FeatureFile, entry: usize) -> (String, u32) {
    (file.label(), file.entries[entry].header.location.line)
}
