//! The definitions, and the `testCase` that joins each pickle to them.

use std::io;

use cwt_core::definition::{HookKind, Place};
use cwt_core::plan::{Action, Match};
use cwt_core::step_table::{DefinitionId, HookId, StepTable};
use cwt_syntax::regex::Group;
use serde_json::{Value, json};

use super::Messages;
use crate::report::describe::utf16_offset;
use crate::suite::{Suite, Test};

fn reference(place: Place) -> Value {
    json!({ "uri": place.file.replace('\\', "/"), "location": { "line": place.line } })
}

impl Messages {
    pub(super) fn hook_id(&self, id: HookId) -> String {
        format!("{}-hook-{}", self.run, id.0)
    }

    fn definition_id(&self, id: DefinitionId) -> String {
        format!("{}-step-{}", self.run, id.0)
    }

    /// Parameter types first, since steps name them; then steps and hooks in source order.
    pub(super) fn glue(&mut self, table: &StepTable) -> io::Result<()> {
        for (number, kind) in table.parameter_types.iter().enumerate() {
            self.write("parameterType", json!({
                "id": format!("{}-type-{number}", self.run), "name": kind.name, "regularExpressions": [kind.regex],
                "preferForRegularExpressionMatch": false, "useForSnippets": true, "sourceReference": reference(kind.place),
            }))?;
        }
        let steps = table.step_ids().map(|id| {
            let (pattern, place) = (table.step(id).pattern, table.step(id).function.place);
            let pattern = json!({ "source": pattern.source, "type": if pattern.is_regex { "REGULAR_EXPRESSION" } else { "CUCUMBER_EXPRESSION" } });
            (place, "stepDefinition", json!({ "id": self.definition_id(id), "pattern": pattern, "sourceReference": reference(place) }))
        });
        let dropped = table.dropped.iter().map(|(step, name)| {
            (step.function.place, "undefinedParameterType", json!({ "name": name, "expression": step.pattern.source }))
        });
        let hooks = table.hooks.iter().map(|hook| {
            let (definition, place) = (hook.definition, hook.definition.function.place);
            let kind = match definition.kind {
                HookKind::BeforeAll => "BEFORE_TEST_RUN",
                HookKind::Before => "BEFORE_TEST_CASE",
                HookKind::BeforeStep => "BEFORE_TEST_STEP",
                HookKind::AfterStep => "AFTER_TEST_STEP",
                HookKind::After => "AFTER_TEST_CASE",
                HookKind::AfterAll => "AFTER_TEST_RUN",
            };
            let message = json!({ "id": self.hook_id(hook.id), "type": kind, "name": definition.name, "tagExpression": definition.tags, "sourceReference": reference(place) });
            (place, "hook", message)
        });
        let mut all: Vec<_> = steps.chain(dropped).chain(hooks).collect();
        all.sort_by_key(|(place, ..)| *place);
        all.into_iter().try_for_each(|(_, kind, message)| self.write(kind, message))
    }

    pub(super) fn test_case(&mut self, suite: &Suite, test: &Test) -> io::Result<()> {
        let (case, case_id, ids) = (suite.case(test), self.case_id(test), &self.files[test.file]);
        let test_step = |(number, action): (usize, Action)| {
            let mut step = json!({ "id": format!("{case_id}-{number}") });
            if let Action::Hook(hook) = action {
                step["hookId"] = self.hook_id(hook).into();
            } else if let Action::Step(position) = action {
                let planned = &case.steps[position as usize];
                let matches = planned.resolution.matches();
                step["pickleStepId"] = ids.pickle_step(case, position as usize).into();
                step["stepDefinitionIds"] = matches.iter().map(|found| self.definition_id(found.definition)).collect();
                step["stepMatchArgumentsLists"] =
                    matches.iter().map(|found| arguments(&suite.table, found, &planned.step.text)).collect();
            }
            step
        };
        let mut message = json!({ "id": case_id, "pickleId": ids.pickle_id(case), "testRunStartedId": self.run });
        message["testSteps"] = case.actions().enumerate().map(test_step).collect();
        self.write("testCase", message)
    }
}

/// The plan keeps only whole arguments, so the regex is asked for the groups inside them.
fn arguments(table: &StepTable, found: &Match, text: &str) -> Value {
    if found.captures.is_empty() {
        return json!({ "stepMatchArguments": [] });
    }
    let (compiled, types) = (table.compiled(found.definition), table.step(found.definition).pattern.parameters);
    let captures = compiled.regex.captures(text);
    let argument = |(position, top): (usize, &Group)| json!({ "group": group(top, captures.as_ref(), text), "parameterTypeName": types.get(position) });
    json!({ "stepMatchArguments": compiled.groups.iter().enumerate().map(argument).collect::<Value>() })
}

fn group(own: &Group, captures: Option<&regex::Captures<'_>>, text: &str) -> Value {
    let span = captures.and_then(|captures| captures.get(own.index));
    let children = (!own.children.is_empty())
        .then(|| own.children.iter().map(|child| group(child, captures, text)).collect::<Value>());
    let start = span.map(|span| utf16_offset(text, span.start()));
    json!({ "start": start, "value": span.map(|span| span.as_str()), "children": children })
}
