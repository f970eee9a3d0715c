//! Judges the arguments of a whole command, from what each runner has selected.

use std::collections::BTreeSet;
use std::path::Path;

use cwt_core::diagnostic::Diagnostic;
use cwt_reports::print_notes;
use cwt_results::saved::SavedProblem;
use cwt_results::saved::handover::Selected;

use crate::judge::Ended;
use crate::walk::show;

/// The errors of what selects nothing in any target. It prints a note on what excludes nothing.
pub fn errors(targets: &[Ended]) -> Vec<Diagnostic> {
    let of_targets = match targets.iter().map(|it| Selected::all_in(&it.folder)).collect::<Result<Vec<_>, _>>() {
        Ok(of_targets) => of_targets,
        Err(error) => {
            let problem = Diagnostic::error(format!("cannot read what a target has selected: {error}"));
            return vec![problem.help("use the same version of cargo-cwt and cwt-bdd")];
        }
    };
    // A target that has failed before it could tell may have all that the others lack.
    if targets.iter().zip(&of_targets).any(|(target, selected)| !target.status.success() && selected.is_empty()) {
        return Vec::new();
    }
    let all: Vec<_> = of_targets.into_iter().flatten().collect();
    print_notes(&unused_exclusions(&all));
    let mut errors = unused_arguments(&all);
    errors.extend(files_that_nobody_runs(&all));
    if !errors.is_empty() || all.is_empty() || all.iter().any(|selected| selected.is_enough) {
        return errors;
    }
    let conditions: BTreeSet<_> = all.iter().flat_map(|selected| &selected.conditions).collect();
    if conditions.is_empty() {
        let problem = Diagnostic::error("no scenario is selected in any target");
        return vec![problem.help("if that is expected, pass --allow-empty")];
    }
    conditions.into_iter().map(restore).collect()
}

fn unused_arguments(all: &[Selected]) -> Vec<Diagnostic> {
    let arguments = || all.iter().flat_map(|selected| &selected.arguments);
    let mut settled: BTreeSet<_> = arguments().filter(|(_, error)| error.is_none()).map(|(word, _)| word).collect();
    arguments().filter(|(word, _)| settled.insert(word)).filter_map(|(_, error)| error.as_ref()).map(restore).collect()
}

fn unused_exclusions(all: &[Selected]) -> Vec<String> {
    let patterns: BTreeSet<_> = all.iter().flat_map(|selected| selected.exclusions.keys()).collect();
    let is_used = |pattern: &String| all.iter().any(|selected| selected.exclusions.get(pattern) == Some(&true));
    let note = |pattern| {
        format!("`--exclude {pattern}` leaves out no feature; to leave out a package, give its name and --workspace")
    };
    patterns.into_iter().filter(|pattern| !is_used(pattern)).map(note).collect()
}

fn files_that_nobody_runs(all: &[Selected]) -> Vec<Diagnostic> {
    let left: BTreeSet<_> = all.iter().flat_map(|selected| &selected.left).collect();
    let error = |file: &Path| {
        Diagnostic::error(format!("{} is among the features of no target that this command runs", show(file))).help(
            "to run it with one target's steps, choose that target with -p and --test\n\
             to run it always, add it to that target's features, as in cwt::main!(\"features\", \"../shared\")",
        )
    };
    left.into_iter().filter(|file| !all.iter().any(|it| it.taken.contains(*file))).map(|file| error(file)).collect()
}

fn restore(problem: &SavedProblem) -> Diagnostic {
    problem.restore(&Default::default())
}
