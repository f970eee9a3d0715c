//! Makes a scenario again from its feature's text and from what its run has recorded. No step is matched again.
//!
//! A file may have been edited, so each function gives `None` if the record refers to something that is not there.

use cwt_core::plan::{Action, Case, Match, PlannedStep, Resolution};
use cwt_core::step_table::{Capture, DefinitionId, HookId, StepTable};
use cwt_plan::FeatureFile;
use cwt_results::record::Attempt;
use cwt_results::saved::{Glue, SavedMatch};
use cwt_vm::{Hooks, Resolver, compiler};

/// The steps of an entry, with its backgrounds and its row filled in. `no_matching` has no definitions and no hooks.
pub fn as_written(file: &FeatureFile, entry: usize, no_matching: &Resolver) -> Option<Case> {
    let program = compiler::compile(file.document(), &file.entries[entry..=entry], no_matching, Hooks::ALL).ok()?;
    program.cases.first().cloned()
}

/// Gives a scenario the hooks and the matches that it had in its run.
pub fn with_glue(case: Case, glue: &Glue, table: &StepTable) -> Option<Case> {
    let has_hooks = glue.before.iter().chain(&glue.after).all(|hook| (hook.0 as usize) < table.hooks.len());
    if !has_hooks || glue.steps.len() != case.steps.len() {
        return None;
    }
    let step = |(position, planned): (usize, &PlannedStep)| {
        let restore = |saved| restore_match(saved, planned.step.text(), table);
        let resolution = match &glue.steps[position][..] {
            [] => {
                let barred = glue.barred.iter().find(|(step, _)| *step == position);
                Resolution::Undefined { barred: barred.and_then(|(_, number)| definition(*number, table)) }
            }
            [only] => Resolution::Defined(restore(only)?),
            several => Resolution::Ambiguous(several.iter().map(restore).collect::<Option<_>>()?),
        };
        Some(PlannedStep { resolution, ..planned.clone() })
    };
    let steps = case.steps.iter().enumerate().map(step).collect::<Option<_>>()?;
    Some(Case { header: case.header, before: glue.before.clone(), steps, after: glue.after.clone() })
}

fn definition(number: u32, table: &StepTable) -> Option<DefinitionId> {
    ((number as usize) < table.steps.len()).then_some(DefinitionId(number))
}

fn restore_match((number, arguments): &SavedMatch, text: &str, table: &StepTable) -> Option<Match> {
    let definition = definition(*number, table)?;
    let pattern = &table.step(definition).pattern;
    let capture = |(position, bytes): (usize, &Option<(u32, u32)>)| {
        let Some((start, end)) = *bytes else { return Some(Capture::Absent) };
        let value = text.get(start as usize..end as usize)?;
        let has_quotes = value.len() >= 2 && value.starts_with(['"', '\'']) && value.ends_with(['"', '\'']);
        let is_quoted = has_quotes && position < pattern.parameters.len() && pattern.is_quoted(position);
        Some(if is_quoted { Capture::Quoted { start, end } } else { Capture::Plain { start, end } })
    };
    Some(Match { definition, captures: arguments.iter().enumerate().map(capture).collect::<Option<_>>()? })
}

/// Whether all the steps and hooks that a try refers to are there.
pub fn fits(attempt: &Attempt, steps: usize, has_hook: impl Fn(HookId) -> bool) -> bool {
    attempt.actions.iter().all(|result| match result.action {
        Action::Hook(hook) => has_hook(hook),
        Action::Step(position) => (position as usize) < steps,
        _ => true,
    })
}
