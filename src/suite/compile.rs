//! The last step of loading: the chosen scenarios become programs and tests.

use std::sync::Arc;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::exec::Library;
use cwt_os::parallel::in_parallel;
use cwt_plan::{FeatureFile, Plan, Policy, ScenarioId, Test};
use cwt_project::options::{Ignored, Options};
use cwt_vm::{Hooks, Program, Resolver, compiler};

/// Compiles all of a file before it is known what is chosen, and drops its tree to make room for the next file's.
/// An error may be in a scenario that is not chosen, so it is left for [`compile`] to find.
pub fn compile_early(file: &mut FeatureFile, resolver: &Resolver) -> Option<Program> {
    // A file that expands a lot waits too: the files together may yet be over the limit, and a refusal must be quick.
    if compiler::expanded_steps(file.document()) > file.source.text.len() {
        return None;
    }
    compiler::compile(file.document(), &file.entries, resolver, Hooks::ALL).ok().inspect(|_| file.drop_document())
}

/// Gives each file's program, and gives the plan their cases and errors.
pub fn compile(
    plan: &mut Plan,
    chosen: &[Vec<usize>],
    early: Vec<Option<Program>>,
    resolvers: &[Resolver],
    threads: usize,
) -> Vec<Program> {
    let work = plan.files.iter_mut().zip(chosen).zip(early);
    let compiled = in_parallel(work, threads, |((file, chosen), early)| match early {
        Some(program) if program.cases.len() == chosen.len() => Ok(program),
        _ => compile_chosen(file, chosen, &resolvers[file.suite]),
    });
    let mut programs = Vec::new();
    for (file, program) in plan.files.iter_mut().zip(compiled) {
        let program = program.map_err(|error| plan.problems.push(error)).unwrap_or_default();
        file.cases = Arc::clone(&program.cases);
        programs.push(program);
    }
    programs
}

fn compile_chosen(file: &mut FeatureFile, chosen: &[usize], resolver: &Resolver) -> Result<Program, Diagnostic> {
    if chosen.is_empty() {
        return Ok(Program::default());
    }
    let entries: Vec<_> = chosen.iter().map(|entry| file.entries[*entry].clone()).collect();
    compiler::compile(file.document(), &entries, resolver, Hooks::ALL).inspect(|_| file.drop_document())
}

/// Adds an error for each value that a compiled scenario needs and cannot get.
pub fn check_state(plan: &mut Plan, libraries: &[Arc<Library>]) {
    let Plan { tests, files, problems, .. } = plan;
    for (suite, library) in libraries.iter().enumerate() {
        let wanted = tests.iter().filter(|test| !test.is_ignored && files[test.id.file].suite == suite);
        problems.extend(library.unmet_needs(wanted.filter_map(|test| files[test.id.file].cases.get(test.id.case))));
    }
}

pub fn add_tests(plan: &mut Plan, chosen: &[Vec<usize>], options: &Options) {
    let is_bench = options.bench && !options.test;
    let untagged = Arc::new(Policy::of(&[], options));
    plan.tests.reserve_exact(chosen.iter().map(Vec::len).sum());
    for (number, (file, chosen)) in plan.files.iter().zip(chosen).enumerate() {
        plan.filtered_out += file.entries.len() - chosen.len();
        for (case, &entry) in chosen.iter().enumerate() {
            let policy = match &file.entries[entry].header.tags[..] {
                [] => Arc::clone(&untagged),
                tags => Arc::new(Policy::of(tags, options)),
            };
            let is_ignored = is_bench || (policy.has_ignore_tag && options.ignored == Ignored::NotRun);
            plan.tests.push(Test { id: ScenarioId { file: number, entry, case }, policy, is_ignored });
        }
    }
}
