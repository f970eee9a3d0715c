//! The `name` of each `<testcase>`.

use cwt_core::text::one_line;
use cwt_plan::FeatureFile;
use cwt_vm::compiler::ScenarioEntry;
use cwt_vm::names::{numbered, scenario_name};

/// `RULE - SCENARIO - EXAMPLES` for each of the file's scenarios, selected or not, and no two alike.
pub fn case_names(file: &FeatureFile) -> Vec<String> {
    let name = |entry: &ScenarioEntry| {
        let rule = (entry.section > 0).then(|| &file.sections[entry.section as usize]);
        // Only an outline is worth parsing the file again.
        let is_row = entry.header.location.line != entry.heading_line;
        let examples = is_row.then(|| entry.origin(file.document()).row).flatten().map(|(examples, _)| &examples.title);
        let [rule, examples] = [rule, examples].map(|title| one_line(title.map_or("", |title| title.name.trim())));
        let scenario = scenario_name(entry);
        [rule, scenario, examples].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" - ")
    };
    numbered(&file.entries.iter().map(name).collect::<Vec<_>>())
}
