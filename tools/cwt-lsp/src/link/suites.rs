//! Which suites a target runs. Its source is newer than any record, so the source decides whenever it says all.

use cwt_project::records::SuiteRecord;

use super::modules::{CrateSource, ModuleFile};
use crate::project::{Dependency, Target};
use crate::rust::{MODULE_PATH, Runner};

pub struct DeclaredSuite {
    pub record: SuiteRecord,
    /// Whether the program's command line chooses its scenarios.
    pub is_selectable: bool,
}

/// `crates` are the target's own, and then the libraries that it links.
pub fn find(crates: &[CrateSource<'_>], target: &Target) -> Vec<DeclaredSuite> {
    let Some((own, libraries)) = crates.split_first() else { return Vec::new() };
    let mut runners = runners_of(own);
    if !own.files.first().is_some_and(|root| root.rust.items.has_main) {
        // The command line is libtest's, so a `#[test]` gives its runner other arguments.
        runners.retain(|(_, runner)| runner.is_exact && runner.has_fixed_arguments);
        return suites_of(&runners);
    }
    if runners.iter().any(|(_, runner)| runner.is_in_main()) {
        runners.retain(|(_, runner)| runner.is_in_main());
    }
    let is_exact = !runners.is_empty() && runners.iter().all(|(_, runner)| runner.is_exact && runner.is_in_main());
    if runners.is_empty() {
        let is_called = |name: &String| own.files.iter().any(|file| file.is_enabled && file.rust.file.mentions(name));
        runners = libraries.iter().flat_map(runners_of).collect();
        runners.retain(|(_, runner)| runner.scope.function.as_ref().is_some_and(is_called));
    }
    // A record does not have the paths among a runner's own arguments.
    let has_paths_in_arguments = |(_, runner): &(_, &Runner)| runner.is_exact && runner.has_fixed_arguments;
    if is_exact || target.recorded_suites.is_empty() || runners.iter().any(has_paths_in_arguments) {
        return suites_of(&runners);
    }
    let is_selectable = runners.iter().all(|(_, runner)| !runner.has_fixed_arguments);
    target.recorded_suites.iter().map(|record| DeclaredSuite { record: record.clone(), is_selectable }).collect()
}

/// Other crates have a `Runner` or a `main!` too, so the source must name cwt, or a library that may pass it on.
fn runners_of<'s>(source: &'s CrateSource<'_>) -> Vec<(&'s ModuleFile, &'s Runner)> {
    let mut dependencies = source.described.dependencies.iter();
    if !dependencies.any(|(name, dependency)| *dependency != Dependency::Other && source.names(name)) {
        return Vec::new();
    }
    let files = source.files.iter().filter(|file| file.is_enabled);
    let runners = files.flat_map(|file| file.rust.items.runners.iter().map(move |runner| (file, runner)));
    runners.filter(|(_, runner)| runner.scope.is_enabled(&source.described.cfg)).collect()
}

fn suites_of(runners: &[(&ModuleFile, &Runner)]) -> Vec<DeclaredSuite> {
    let mut suites = Vec::new();
    for (file, runner) in runners {
        for suite in &runner.suites {
            let module = suite.module.as_ref().map(|it| it.replace(MODULE_PATH, &runner.scope.module_in(&file.module)));
            let record = SuiteRecord { module, ..suite.clone() };
            suites.push(DeclaredSuite { record, is_selectable: !runner.has_fixed_arguments });
        }
    }
    suites
}
