//! Warns of each `#[then]` with an empty body, at the first selected step that it answers.

use std::collections::HashMap;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::Resolution;
use cwt_plan::Plan;

pub fn warnings(plan: &Plan) -> Vec<Diagnostic> {
    let mut waiting = HashMap::new();
    for (suite, planned) in plan.suites.iter().enumerate() {
        for definition in &planned.table.steps {
            if let Some(warning) = definition.empty_body_warning() {
                waiting.insert((suite, definition.function_id), warning);
            }
        }
    }
    let mut warnings = Vec::new();
    for test in plan.tests.iter().filter(|test| !test.is_ignored) {
        if waiting.is_empty() {
            break;
        }
        let file = &plan.files[test.id.file];
        for planned in file.cases.get(test.id.case).iter().flat_map(|case| case.steps.iter()) {
            let Resolution::Defined(found) = &planned.resolution else { continue };
            let definition = plan.table(test).step(found.definition);
            if definition.answers_then(planned.keyword)
                && let Some(mut warning) = waiting.remove(&(file.suite, definition.function_id))
            {
                warning.message.insert_str(0, &format!("{}: ", definition.function.place));
                warnings.push(warning.at(&file.source, file.source.start_of(planned.step.line())));
            }
        }
    }
    warnings
}
