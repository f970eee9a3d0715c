//! The program's definitions as plain data, for the language server.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use cwt_core::definition::Place;
use cwt_core::exec::Registry;
use cwt_project::records::{RecordedParameter, RecordedPlace, RecordedStep, StepRecord};
use cwt_project::workspace::Workspace;

pub fn of_this_program(workspace: &Workspace) -> StepRecord {
    // This is where rustc's paths start from.
    let top = workspace.top_folder();
    let Registry { mut steps, mut parameter_types, .. } = Registry::all();
    // Link order is not stable, and must not look like a change.
    steps.sort_by(|one, other| one.definition.source_order(&other.definition));
    parameter_types.sort_by_key(|kind| (kind.place, kind.name));
    let mut files = BTreeMap::<_, (PathBuf, Vec<String>)>::new();
    let mut recorded = |Place { file, line, module }| {
        let (path, lines) = files.entry(file).or_insert_with(|| {
            let text = fs::read_to_string(top.join(file)).unwrap_or_default();
            (top.join(file), text.trim_start_matches('\u{feff}').lines().map(String::from).collect())
        });
        let text = lines.get((line as usize).wrapping_sub(1)).map_or("", |text| text.trim()).to_owned();
        RecordedPlace { file: path.to_string_lossy().into_owned(), line, text, module: module.to_owned() }
    };
    let mut numbers = HashMap::new();
    let steps = steps.iter().map(|step| &step.definition).map(|step| {
        let next = numbers.len();
        RecordedStep {
            attribute: step.attribute().to_owned(),
            pattern: step.pattern.source.to_owned(),
            is_regex: step.pattern.is_regex,
            function: step.function.name.to_owned(),
            function_number: *numbers.entry(step.function_id).or_insert(next),
            signature: step.signature.iter().copied().map(String::from).collect(),
            doc: step.doc.to_owned(),
            place: recorded(step.function.place),
        }
    });
    let steps: Vec<_> = steps.collect();
    let parameter_types = parameter_types.iter().map(|kind| RecordedParameter {
        name: kind.name.to_owned(),
        regex: kind.regex.to_owned(),
        description: kind.description.to_owned(),
        type_name: kind.type_name.to_owned(),
        place: recorded(kind.place),
    });
    StepRecord { steps, parameter_types: parameter_types.collect() }
}
