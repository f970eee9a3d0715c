//! What is legal, but runs less than it seems to.

use super::REST;
use crate::project::Project;

#[test]
fn warnings_pass_unless_they_are_denied() {
    let outline = |step: &str, rows: &str| {
        format!("Feature: F\n  Scenario Outline: S\n    * I note {step}\n    Examples:\n{rows}\n{REST}")
    };
    for (text, warning) in [
        (format!("Feature: F\n  Scenario: S\n{REST}"), "this scenario has no steps, so it counts as skipped"),
        ("Feature: F".to_owned(), "this file has no scenarios"),
        (String::new(), "this file has no scenarios"),
        (outline("<tune>", "| tune |"), "these examples have no rows"),
        (outline("<Tune>", "| tune |\n| a |"), "did you mean `<tune>`?"),
        (outline("<tune>", "| tune | key |\n| a | b |"), "no step uses the column `key`"),
        (outline("<tune>", "| tune | tune |\n| a | b |"), "also named `tune`"),
        (outline("<tune>", "| tune | key\n| a | b"), "is in no cell"),
    ] {
        let project = Project::with(&text).and("features/b.feature", format!("Feature: G{REST}"));
        project.run(&[]).exits(0).warns("warning: ").warns(warning).warns("features/a.feature:");
        project.run(&["--deny-warnings"]).exits(2).warns(warning);
    }
    let project = Project::of(&["A: a step that skips", "@ignore B: x"]);
    project.run(&[]).exits(0).warns("every scenario was skipped");
    project.run(&["--deny-warnings"]).exits(2);
}

#[test]
fn a_column_with_a_blank_heading_is_not_called_unused() {
    let rows = "| | tune | |\n| slow | waltz | in three |";
    let project = Project::with(&format!("Feature: F\nScenario Outline: S\n* I note <tune>\nExamples:\n{rows}"));
    project.run(&["--deny-warnings"]).exits(0).never_warns();
    assert_eq!(project.journal(), "waltz");
}
