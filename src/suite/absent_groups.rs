//! Finds, for a dry run, the steps that a real run would fail because a group of their regex took no part.

use std::collections::BTreeSet;

use cwt_core::diagnostic::Diagnostic;
use cwt_core::plan::{Match, Resolution};
use cwt_core::step_table::{Capture, StepTable};
use cwt_plan::Plan;

/// One error for each such step, however many scenarios share it.
pub fn problems(plan: &Plan) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for file in &plan.files {
        let table = &plan.suites[file.suite].table;
        let mut found = BTreeSet::new();
        for step in file.cases.iter().flat_map(|case| case.steps.iter()) {
            if let Resolution::Defined(matched) = &step.resolution {
                found.extend(absent_group(table, matched).map(|group| (step.step.line(), group, matched.definition)));
            }
        }
        for (line, group, definition) in found {
            let mut written = file.document().backgrounds_and_scenarios().flat_map(|scenario| &scenario.steps);
            let Some(step) = written.find(|step| step.location.line == line) else { continue };
            let error = Diagnostic::error(format!("this step would fail: group {group} takes no part in the match"));
            let help = format!("take the group as an `Option` in {}", table.step(definition).function);
            problems.push(error.at(&file.source, step.location).help(help));
        }
    }
    problems
}

/// The number of the first group that took no part, and that the function does not take as an `Option`.
fn absent_group(table: &StepTable, matched: &Match) -> Option<usize> {
    // Reading the signature is slow, and in nearly every step all groups take part.
    matched.captures.iter().find(|capture| *capture == Capture::Absent)?;
    let is_optional = table.step(matched.definition).signature.iter().flat_map(|written| captures_of(written));
    let position = matched.captures.iter().zip(is_optional).position(|(it, may)| it == Capture::Absent && !may)?;
    Some(position + 1)
}

/// For each capture that a parameter of this type takes, whether it is optional. Like the attributes, this goes by how
/// the type is written.
fn captures_of(written: &str) -> impl Iterator<Item = bool> {
    let (each, count) = match referent(written).and_then(|it| it.strip_prefix('[')?.strip_suffix(']')) {
        Some(each) => (each, usize::MAX),
        None => (written, 1),
    };
    let in_option = each.split_once('<').filter(|(wrapper, _)| last_name(wrapper) == "Option");
    let inner = in_option.and_then(|(_, rest)| rest.strip_suffix('>'));
    let ty = inner.unwrap_or(each);
    let is_capture = match referent(ty) {
        Some(target) => last_name(target) == "str",
        None => !matches!(last_name(ty), "Table" | "DocString"),
    };
    std::iter::repeat_n(inner.is_some(), if is_capture { count } else { 0 })
}

/// The `T` of `&T` or `&'a T`.
fn referent(ty: &str) -> Option<&str> {
    let rest = ty.trim().strip_prefix('&')?;
    Some(
        rest.strip_prefix('\'')
            .map_or(rest, |named| named.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'))
            .trim(),
    )
}

fn last_name(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path).trim()
}

#[cfg(test)]
mod tests {
    use super::captures_of;

    #[test]
    fn a_parameter_takes_captures_as_its_type_is_written() {
        let taken = |written| captures_of(written).take(2).collect::<Vec<_>>();
        for state in ["&mut Bank", "&Step", "Option<&mut Bank>", "cwt::Table", "Option<DocString>", "&'a Bank"] {
            assert!(taken(state).is_empty(), "{state}");
        }
        for plain in ["u8", "&str", "&'a str", "Wrapper<Option<u8>>", "my::OptionList<u8>"] {
            assert_eq!(taken(plain), [false], "{plain}");
        }
        for optional in ["Option<u8>", "Option<&str>", "std::option::Option<Vec<u8>>"] {
            assert_eq!(taken(optional), [true], "{optional}");
        }
        assert_eq!(taken("&[String]"), [false, false]);
        assert_eq!(taken("&'a [Option<&str>]"), [true, true]);
    }
}
