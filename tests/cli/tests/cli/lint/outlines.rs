//! Outlines whose Examples are missing.

use crate::project::Project;

#[test]
fn an_outline_with_a_placeholder_and_no_examples_runs_as_it_is_written_and_fails_the_run() {
    let project = Project::with("Feature: F\n  Scenario Outline: S\n    * I note <tune>");
    project.run(&[]).exits(2).warns("features/a.feature:2:3").warns("so `<tune>` is never filled in");
    assert_eq!(project.journal(), "<tune>");
    for text in [
        "Feature: F\nScenario Template: S\n* I note a table\n| <tune> |",
        "Feature: F\nScenario Outline: S\n* I note a text\n```\n<tune>\n```",
        "# language: fr\nFonctionnalité: F\nPlan du scénario: S\n* I note <tune>",
    ] {
        Project::with(text).run(&[]).exits(2).warns("this outline has no Examples");
    }
}

#[test]
fn angle_brackets_that_are_no_placeholder_are_left_alone() {
    for scenario in [
        "Scenario: S\n* I note <b>bold</b>",
        "Scenario Outline: S\n* I note 1 < 2 and 3 > 2, so 1 <> 3",
        "Scenario: S\n* I note <b>\nExample: T\n| b |\n* I note a table in a description",
    ] {
        Project::with(&format!("Feature: F\n{scenario}")).run(&[]).exits(0).never_warns();
    }
}

#[test]
fn a_scenario_keyword_typed_for_examples_is_the_one_thing_reported() {
    for (start, typed, meant) in [
        ("Feature: F\nScenario Outline: S\n* I note <n>", "Example", "Examples"),
        ("Feature: F\nScenario: S\n* I note <n>", "Scenario", "Examples"),
        ("Feature: F\nScenario Outline: S\n* I note <n>\nExamples:\n| n |\n| 1 |", "Example", "Examples"),
        ("# language: de\nFunktion: F\nSzenariogrundriss: S\n* I note <n>", "Beispiel", "Beispiele"),
        ("# language: ru\nФункция: F\nСтруктура сценария: S\n* I note <n>", "Пример", "Примеры"),
    ] {
        let ran = Project::with(&format!("{start}\n{typed}:\n| n |\n| 2 |"))
            .run(&[])
            .exits(2)
            .warns(&format!("features/a.feature:{}:1", start.lines().count() + 1))
            .warns(&format!("did you mean `{meant}:`?"))
            .never_says("warning:");
        assert_eq!(ran.stderr.matches("error:").count(), 1);
    }
}
