//! The definitions, and the `testCase` that joins each pickle to them.

use std::io;

use cwt_core::plan::{Action, Match};
use cwt_core::step_table::{DefinitionId, HookId, StepTable};
use cwt_plan::{Plan, Test};

use super::groups::{groups, max_groups};
use super::state::Messages;
use super::wire::{self, Envelope, PatternType, write};

impl Messages {
    pub(super) fn hook_id(&self, suite: usize, id: HookId) -> String {
        format!("{}-hook-{suite}-{}", self.definition_prefixes[suite], id.0)
    }

    fn definition_id(&self, suite: usize, id: DefinitionId) -> String {
        format!("{}-step-{suite}-{}", self.definition_prefixes[suite], id.0)
    }

    /// Parameter types first, since steps name them; then steps and hooks in source order.
    pub(super) fn glue(&self, suite: usize, table: &StepTable, out: &mut String) -> io::Result<()> {
        for (number, kind) in table.parameter_types.iter().enumerate() {
            let message = wire::ParameterType {
                id: format!("{}-type-{suite}-{number}", self.definition_prefixes[suite]),
                name: kind.name,
                regular_expressions: [kind.regex],
                prefer_for_regular_expression_match: false,
                use_for_snippets: true,
                source_reference: kind.place.into(),
            };
            write(&Envelope::ParameterType(message), out)?;
        }
        let steps = table.step_ids().map(|id| {
            let (pattern, place) = (table.step(id).pattern, table.step(id).function.place);
            let r#type =
                if pattern.is_regex { PatternType::RegularExpression } else { PatternType::CucumberExpression };
            let pattern = wire::Pattern { source: pattern.source, r#type };
            let message =
                wire::StepDefinition { id: self.definition_id(suite, id), pattern, source_reference: place.into() };
            (place, Envelope::StepDefinition(message))
        });
        let dropped = table.dropped.iter().map(|(step, name)| {
            let message = wire::UndefinedParameterType { name, expression: step.pattern.source };
            (step.function.place, Envelope::UndefinedParameterType(message))
        });
        let hooks = table.hooks.iter().map(|hook| {
            let (definition, place) = (hook.definition, hook.definition.function.place);
            let message = wire::Hook {
                id: self.hook_id(suite, hook.id),
                r#type: definition.kind.into(),
                name: definition.name,
                tag_expression: definition.tags,
                source_reference: place.into(),
            };
            (place, Envelope::Hook(message))
        });
        let mut all: Vec<_> = steps.chain(dropped).chain(hooks).collect();
        all.sort_by_key(|(place, _)| *place);
        all.iter().try_for_each(|(_, envelope)| write(envelope, out))
    }

    pub(super) fn test_case(&self, plan: &Plan, test: &Test, out: &mut String) -> io::Result<()> {
        let (case, case_id, ids) = (plan.case(test), self.case_id(test), &self.files[test.id.file]);
        let suite = plan.files[test.id.file].suite;
        let test_step = |(number, action): (usize, Action)| {
            let mut step = wire::TestStep {
                id: format!("{case_id}-{number}"),
                hook_id: None,
                pickle_step_id: None,
                step_definition_ids: None,
                step_match_arguments_lists: None,
            };
            if let Action::Hook(hook) = action {
                step.hook_id = Some(self.hook_id(suite, hook));
            } else if let Action::Step(position) = action {
                let planned = &case.steps[position as usize];
                let matches = planned.resolution.matches().iter();
                step.pickle_step_id = Some(ids.pickle_step(case, position as usize));
                step.step_definition_ids =
                    Some(matches.clone().map(|found| self.definition_id(suite, found.definition)).collect());
                step.step_match_arguments_lists = Some(
                    matches.map(|found| self.arguments(suite, plan.table(test), found, planned.step.text())).collect(),
                );
            }
            step
        };
        let test_steps: Vec<_> = case.actions().enumerate().map(test_step).collect();
        let message =
            wire::TestCase { id: case_id, pickle_id: ids.pickle_id(case), test_run_started_id: &self.run, test_steps };
        write(&Envelope::TestCase(message), out)
    }

    fn arguments<'a>(&self, suite: usize, table: &StepTable, found: &Match, text: &'a str) -> wire::Arguments<'a> {
        let pattern = &table.step(found.definition).pattern;
        let max = self.max_groups[suite][found.definition.0 as usize].get_or_init(|| max_groups(table, pattern));
        let argument = |(position, group)| wire::Argument {
            group,
            parameter_type_name: pattern.parameters.get::<usize>(position).copied(),
        };
        wire::Arguments {
            step_match_arguments: groups(table, found, *max, text).into_iter().enumerate().map(argument).collect(),
        }
    }
}
